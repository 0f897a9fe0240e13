import { Unresolved } from "../../model/certainty";
import { roundUp } from "../../model/layout";
import type { Type } from "../../model/types";
import type { Storage } from "../../semantics/csharp/storage";

/** The runtime's ways of placing fields. Everything here counts bytes. */

/** A field, as far as placing it goes. */
export interface Item {
  readonly type: Type;
  readonly size: number;
  readonly align: number;
  /** A primitive, a pointer or an enum is `scalar`. */
  readonly sort: "scalar" | "reference" | "struct";
  /** The offsets within it at which the collector finds references. */
  readonly references: readonly number[];
  /** From `[FieldOffset]`. */
  readonly offset?: number;
  readonly scalars?: Scalars;
}

/** For ILGPU: how many scalars a struct flattens into, and where the last of them ends. */
export interface Scalars {
  readonly count: number;
  readonly end: number;
}

export interface Placed {
  readonly offsets: readonly number[];
  readonly size: number;
  readonly align: number;
  /** Set where the declared order or offsets did not decide. */
  readonly isAutomatic?: boolean;
  readonly scalars?: Scalars;
}

export function packed(align: number, pack: number): number {
  return pack > 0 ? Math.min(align, pack) : align;
}

/** Sequential and explicit layout. `base` is the part that a base class takes. */
export function placeAsDeclared(
  items: readonly Item[],
  { kind, pack, size }: Pick<Storage, "kind" | "pack" | "size">,
  base = { size: 0, align: 1 },
): Placed {
  let end = base.size;
  let align = packed(base.align, pack);
  const offsets = items.map((item) => {
    const own = packed(item.align, pack);
    const offset = kind === "Explicit" ? base.size + (item.offset ?? 0) : roundUp(end, own);
    end = Math.max(end, offset + item.size);
    align = Math.max(align, own);
    return offset;
  });
  // Size is a lower bound, and turns the final rounding off.
  return { offsets, size: Math.max(1, size > 0 ? Math.max(base.size + size, end) : roundUp(end, align)), align };
}

/** References, then primitives from the widest to the narrowest, then structs as declared. */
export function placeAutomatically(items: readonly Item[], pointer: number, runtime: number): Placed {
  const ofSort = (sort: Item["sort"]): [number, Item][] =>
    [...items.entries()].filter(([, item]) => item.sort === sort);
  const widestFirst = [...ofSort("reference"), ...ofSort("scalar")].sort(([, a], [, b]) => b.size - a.size);
  const offsets: number[] = [];
  let end = 0;
  let strictest = 1;
  for (const [index, item] of [...widestFirst, ...ofSort("struct")]) {
    const structAlign = runtime < 7 || item.references.length > 0 ? pointer : item.align;
    const offset = roundUp(end, item.sort === "struct" ? structAlign : Math.min(item.size, pointer));
    offsets[index] = offset;
    end = offset + (runtime < 7 && item.sort === "struct" ? roundUp(item.size, 4) : item.size);
    strictest = Math.max(strictest, item.sort === "struct" ? structAlign : pointer);
  }
  const holdsReferences = items.some(({ references }) => references.length > 0);
  const whenSmall = 2 ** Math.ceil(Math.log2(Math.max(end, 1)));
  const whenLarge = holdsReferences ? pointer : strictest;
  const align = end <= pointer ? whenSmall : whenLarge;
  return { offsets, size: roundUp(Math.max(end, 1), align), align, isAutomatic: true };
}

/** The collector must be able to tell, for every word, whether it holds a reference. */
export function requireLoadable(items: readonly Item[], pointer: number): void {
  const references = items.flatMap(({ references, offset = 0 }) => references.map((at) => at + offset));
  const clashes = (reference: number): boolean =>
    reference % pointer !== 0 ||
    items.some((item) => {
      const within = reference - (item.offset ?? 0);
      return within > -pointer && within < item.size && !item.references.includes(within);
    });
  if (references.some(clashes))
    throw new Unresolved("the runtime refuses to load it, since a reference is misaligned or overlaps a value");
}
