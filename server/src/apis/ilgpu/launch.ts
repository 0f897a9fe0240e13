import type { DotnetEngine } from "../../layout/dotnet/engine";
import { NATURAL, viewItem } from "../../layout/dotnet/ilgpu";
import { isView } from "../../layout/dotnet/intrinsics";
import { type Item, placeAsDeclared } from "../../layout/dotnet/placing";
import { ifCertain, Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import { type StoredField, storageOf } from "../../semantics/csharp/storage";
import { type CsType, type Instance, structIn } from "../../semantics/csharp/types";

/** On CUDA the launcher fills one sequential .NET struct with the arguments, and the PTX places them by ILGPU's rules. */

/** The first of some values that the two sides put in different places. */
export interface Shift {
  readonly index: number;
  /** The names that lead to a member inside that value, if it is the member that moves. */
  readonly path: readonly string[];
  readonly host: { readonly offset: number; readonly align: number };
  readonly device: { readonly offset: number; readonly align: number };
}

const holders = new WeakMap<Instance, boolean>();

export function fieldsOf(type: Instance): readonly StoredField[] {
  return ifCertain(() => storageOf(type).fields) ?? [];
}

export function holdsView(type: CsType): boolean {
  const struct = structIn(type);
  if (!struct || isView(struct)) return struct !== undefined;
  return cached(holders, struct, () => {
    // In case it contains itself.
    holders.set(struct, false);
    return fieldsOf(struct).some((field) => holdsView(field.type));
  });
}

/** Throws `Unresolved` if one of the types has no layout on either side. */
export function firstShift(types: readonly CsType[], managed: DotnetEngine, ilgpu: DotnetEngine): Shift | undefined {
  const items = types.map((type) => ilgpu.itemOf(type));
  return shiftAmong(types, undefined, items, placeAsDeclared(items, NATURAL).offsets, managed, ilgpu);
}

function shiftAmong(
  types: readonly CsType[],
  holder: Instance | undefined,
  deviceItems: readonly Item[],
  deviceOffsets: readonly number[],
  managed: DotnetEngine,
  ilgpu: DotnetEngine,
): Shift | undefined {
  const items = holder ? copiedFields(holder, managed) : types.map((type) => copied(type, managed));
  const { offsets } = placeAsDeclared(items, NATURAL);
  for (const [index, type] of types.entries()) {
    const host = { offset: offsets[index] ?? 0, align: items[index]?.align ?? 1 };
    const device = { offset: deviceOffsets[index] ?? 0, align: deviceItems[index]?.align ?? 1 };
    if (host.offset !== device.offset) return { index, path: [], host, device };
    const struct = structIn(type);
    if (!struct || isView(struct) || !holdsView(struct) || struct.fullName === "System.ValueTuple") continue;
    const { fields, items: inner, offsets: innerOffsets } = ilgpu.arrangementOf(struct);
    const shift = shiftAmong(
      fields.map((field) => field.type),
      struct,
      inner,
      innerOffsets,
      managed,
      ilgpu,
    );
    if (shift) return { ...shift, index, path: [fields[shift.index]?.name ?? "", ...shift.path] };
  }
  return undefined;
}

/** A struct that holds a view is copied member by member into a sequential twin. */
function copied(type: CsType, managed: DotnetEngine): Item {
  const struct = structIn(type);
  if (struct && !holdsView(struct) && managed.runtime < 7 && managed.arrangementOf(struct).isAutomatic)
    throw new Unresolved("before .NET 7, an automatic struct reorders the arguments around it");
  if (!struct || !holdsView(struct)) return managed.itemOf(type);
  if (isView(struct)) return viewItem(managed);
  const { size, align } = placeAsDeclared(copiedFields(struct, managed), NATURAL);
  return { ...viewItem(managed), size, align };
}

function copiedFields(struct: Instance, managed: DotnetEngine): Item[] {
  return storageOf(struct).fields.map(({ type, count = 1 }) => {
    const item = copied(type, managed);
    return { ...item, size: item.size * count };
  });
}
