import { Unresolved } from "../../model/certainty";
import { roundUp } from "../../model/layout";
import { integer } from "../../model/types";
import { withoutEnum } from "../../semantics/csharp/names";
import { type Storage, storageOf } from "../../semantics/csharp/storage";
import { type CsType, describe, type Instance, isNamed, structIn } from "../../semantics/csharp/types";
import { isView } from "./intrinsics";
import type { Item, Placed } from "./placing";
import { ADDRESS, BYTE, type Engine, primitiveType, type Rules, repeated, scalarItem, structItem } from "./scheme";

export const NATURAL = { kind: "Sequential", pack: 0, size: 0 } as const;

/** On the device and in a launch, a view is a pointer and a length. */
export function viewItem(engine: Engine): Item {
  return repeated(scalarItem(integer("long long", true), engine), 2);
}

/** Why ILGPU cannot put a type on the device at all, whatever its members are. */
export function refusalOf(type: CsType): string | undefined {
  if (type.kind === "primitive") return /^nu?int$/.test(type.name) ? `ILGPU cannot compile '${type.name}'` : undefined;
  if (type.kind === "pointer" || type.kind === "unknown") return undefined;
  const struct = structIn(type);
  if (!struct) return `ILGPU refuses '${describe(type)}', which is no value type`;
  const { kind } = storageOf(struct);
  if (kind === "Sequential" || isNamed(struct, "System.ValueTuple")) return undefined;
  return `ILGPU refuses '${struct.name}', since its layout is ${kind}`;
}

/** How ILGPU's IR and PTX lay a struct out. */
export const ilgpuRules: Rules = {
  itemOf(given, engine) {
    const type = withoutEnum(given);
    if (type.kind === "unknown") throw type.why;
    if (type.kind === "pointer") return scalarItem(ADDRESS, engine);
    if (type.kind === "named" && type.keyword === "struct")
      return isView(type) ? viewItem(engine) : structItem(type, engine);
    const refusal = refusalOf(type);
    if (refusal || type.kind !== "primitive") throw new Unresolved(refusal ?? "");
    // Its one-bit integer takes four bytes, and it takes a char for an empty struct.
    if (type.name === "char") return scalarItem(BYTE, engine);
    return scalarItem(type.name === "bool" ? integer("int", false) : primitiveType(type.name, engine), engine);
  },

  arrange(type, storage, engine) {
    const refusal = refusalOf(type);
    if (refusal) throw new Unresolved(refusal);
    const { fields, isInlineArray, pack } = storage;
    const isPadded = fields.length === 1 && storage.size > 4;
    if (fields.some(({ type, syntax }) => (syntax.bound || isPadded) && describe(type) === "bool"))
      throw new Unresolved("ILGPU cannot pad a lone 'bool', as a fixed buffer or a Size asks it to");
    const items = fields.map(({ type, count }) =>
      count === undefined || isInlineArray
        ? engine.itemOf(type)
        : repeated(engine.itemOf(type), describe(type) === "char" ? count * 2 : count),
    );
    const placed = isNamed(type, "System.ValueTuple")
      ? placeTuple(type, items, engine)
      : placeStruct(items, storage, engine);
    const causeOf = (index: number): string | undefined => {
      const align = items[index]?.align ?? 0;
      return pack > 0 && pack < align ? `ILGPU ignores Pack and aligns it to ${align}` : undefined;
    };
    const shown = isInlineArray ? fields.map((field) => ({ ...field, typeText: field.syntax.typeText })) : fields;
    return { ...placed, fields: shown, items, causeOf };
  },
};

function placeStruct(items: readonly Item[], { size, fields }: Storage, engine: Engine): Placed {
  const placed = flatten(items, size);
  if (engine.ilgpu !== "1.5.2" || items.length < 2 || !fields.some(({ type }) => isBareView(type))) return placed;
  // 1.5.2 keeps the alignment that the struct had before its views were lowered, when each counted as 4.
  const align = Math.max(...items.map((item, index) => (isBareView(fields[index]?.type) ? 4 : item.align)));
  return { ...placed, align, size: roundUp(placed.scalars?.end ?? 0, align) };
}

/** ILGPU keeps a struct as one list of scalars, and meets a Size by adding more of them. */
function flatten(items: readonly Item[], leastSize: number): Placed {
  let [next, end, count, align] = [0, 0, 0, 1];
  const offsets = items.map((item) => {
    const own = item.scalars ?? { count: item.type.kind === "array" ? (item.type.count ?? 1) : 1, end: item.size };
    const offset = roundUp(next, item.align);
    end = offset + own.end;
    // What a member has beyond its last scalar is counted from before the gap in front of it.
    next = Math.max(roundUp(end, item.align), next + item.size);
    [count, align] = [count + own.count, Math.max(align, item.align)];
    return offset;
  });
  const missing = Math.max(leastSize, 1) - roundUp(next, align);
  if (missing > 0) {
    // A lone scalar is padded with more of its kind, and anything else with bytes.
    end = next = count === 1 ? roundUp(leastSize, align) : next + missing;
    count += missing;
  }
  return { offsets, align, size: Math.max(roundUp(next, align), leastSize), scalars: { count, end } };
}

/** A struct of one field is that field to ILGPU. */
function isBareView(type: CsType | undefined): boolean {
  const struct = structIn(type);
  if (!struct || isView(struct)) return struct !== undefined;
  const { fields } = storageOf(struct);
  return fields.length === 1 && isBareView(fields[0]?.type);
}

/** The runtime's order and size, with ILGPU's own alignments. */
function placeTuple(type: Instance, items: readonly Item[], engine: Engine): Placed {
  if (type.args.some((arg) => isNamed(arg, "System.Nullable")))
    throw new Unresolved("ILGPU refuses a tuple of a nullable");
  const managed = engine.under("managed").arrangementOf(type);
  const order = [...items.keys()].sort((a, b) => (managed.offsets[a] ?? 0) - (managed.offsets[b] ?? 0));
  const placed = flatten(
    order.map((index) => items[index] as Item),
    managed.size,
  );
  return { ...placed, offsets: items.map((_, index) => placed.offsets[order.indexOf(index)] ?? 0) };
}
