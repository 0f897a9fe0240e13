import { Unresolved } from "../../model/certainty";
import { roundUp } from "../../model/layout";
import { integer } from "../../model/types";
import { withoutEnum } from "../../semantics/csharp/names";
import { type Storage, storageOf } from "../../semantics/csharp/storage";
import { type CsType, describe, type Instance, isNamed, structIn } from "../../semantics/csharp/types";
import { isView } from "./intrinsics";
import { type Item, type Placed, placeAsDeclared } from "./placing";
import { ADDRESS, type Engine, primitiveType, type Rules, repeated, scalarItem, structItem } from "./scheme";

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
    // Its one-bit integer takes four bytes.
    return scalarItem(type.name === "bool" ? integer("int", false) : primitiveType(type.name, engine), engine);
  },

  arrange(type, storage, engine) {
    const refusal = refusalOf(type);
    if (refusal) throw new Unresolved(refusal);
    const { fields, isInlineArray, pack } = storage;
    const items = fields.map(({ type, count }) =>
      count === undefined || isInlineArray ? engine.itemOf(type) : repeated(engine.itemOf(type), count),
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
  const placed = placeAsDeclared(items, NATURAL);
  // 1.5.2 keeps the alignment that the struct had before its views were lowered, when each counted as 4.
  const early = (item: Item, index: number): number => (isBareView(fields[index]?.type) ? 4 : item.align);
  const align = engine.ilgpu === "1.5.2" && items.length > 1 ? Math.max(...items.map(early)) : placed.align;
  const end = (placed.offsets.at(-1) ?? 0) + (items.at(-1)?.size ?? 1);
  const rounded = roundUp(end, align);
  if (size > rounded && size % align !== 0)
    throw new Unresolved(`ILGPU pads unevenly where Size is no multiple of the alignment, here ${align}`);
  return { ...placed, align, size: Math.max(rounded, size) };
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
  const managed = engine.under("managed").arrangementOf(type);
  const order = [...items.keys()].sort((a, b) => (managed.offsets[a] ?? 0) - (managed.offsets[b] ?? 0));
  const placed = placeAsDeclared(
    order.map((index) => items[index] as Item),
    NATURAL,
  );
  const offsets = items.map((_, index) => placed.offsets[order.indexOf(index)] ?? 0);
  return { offsets, align: placed.align, size: Math.max(placed.size, managed.size) };
}
