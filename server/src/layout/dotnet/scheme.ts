import { Unresolved } from "../../model/certainty";
import type { Extent } from "../../model/layout";
import { integer, type RecordType, type Type } from "../../model/types";
import { BITS, isSignedName } from "../../semantics/csharp/integers";
import type { Storage, StoredField } from "../../semantics/csharp/storage";
import type { CsType, Instance, PrimitiveName } from "../../semantics/csharp/types";
import type { Scheme } from "../../targets/dotnet";
import type { Platform } from "./intrinsics";
import type { Item, Placed } from "./placing";

/** A struct's fields, placed. */
export interface Arrangement extends Placed {
  readonly fields: readonly StoredField[];
  readonly items: readonly Item[];
  /** Says what decided the place of the field at an index, where its type's alignment did not. */
  readonly causeOf?: (index: number) => string | undefined;
}

/** What a scheme may ask of the engine. Every method throws `Unresolved` where the answer is not certain. */
export interface Engine extends Platform {
  extentOf(type: Type): Extent;
  recordOf(type: Instance): RecordType;
  arrangementOf(type: Instance): Arrangement;
  /** A type as this scheme stores it, where no attribute says otherwise. */
  itemOf(type: CsType): Item;
  under(scheme: Scheme): Engine;
}

export interface Rules {
  itemOf(type: CsType, engine: Engine): Item;
  arrange(type: Instance, storage: Storage, engine: Engine): Arrangement;
}

export const ADDRESS: Type = { kind: "pointer", pointee: () => ({ kind: "void" }) };
export const BYTE = integer("char", false);

const INTEGERS = { 8: "char", 16: "short", 32: "int", 64: "long long" } as const;

export function primitiveType(name: PrimitiveName, { target }: Platform): Type {
  if (name === "void") throw new Unresolved("'void' has no size");
  if (name === "bool") return integer("bool", false);
  if (name === "float" || name === "double") return { kind: "float", name };
  const bits = name === "nint" || name === "nuint" ? (target.pointerBits as 32 | 64) : BITS[name];
  return integer(INTEGERS[bits], isSignedName(name));
}

export function scalarItem(type: Type, engine: Engine): Item {
  const { sizeBits, alignBits } = engine.extentOf(type);
  return { type, size: sizeBits / 8, align: alignBits / 8, sort: "scalar", references: [] };
}

export function structItem(type: Instance, engine: Engine): Item {
  const { size, align, items, offsets, scalars } = engine.arrangementOf(type);
  const references = items.flatMap((item, index) => item.references.map((at) => at + (offsets[index] ?? 0)));
  return { type: engine.recordOf(type), size, align, sort: "struct", references: few(references), scalars };
}

/** Elements in place, as in a fixed buffer. The runtime sees a struct in that. */
export function repeated(element: Item, count: number): Item {
  const size = element.size * count;
  if (size >= 2 ** 31) throw new Unresolved("it is larger than the 2 GiB that .NET allows");
  const copies = element.references.length > 0 ? Math.min(count, MOST_REFERENCES + 1) : 0;
  const references = Array.from({ length: copies }, (_, index) =>
    element.references.map((at) => at + index * element.size),
  );
  return {
    ...element,
    type: { kind: "array", element: element.type, count },
    size,
    sort: "struct",
    references: few(references.flat()),
  };
}

export function managedItems({ fields }: Storage, managed: Engine): Item[] {
  return fields.map(({ type, count, offset }) => {
    const item = managed.itemOf(type);
    return { ...(count === undefined ? item : repeated(item, count)), offset };
  });
}

const MOST_REFERENCES = 1024;

function few(references: readonly number[]): readonly number[] {
  const distinct = [...new Set(references)];
  if (distinct.length > MOST_REFERENCES) throw new Unresolved(`it holds more than ${MOST_REFERENCES} references`);
  return distinct;
}

export function declaredCause({ kind, pack }: Storage, items: readonly Item[]): Arrangement["causeOf"] {
  return (index) => {
    if (kind === "Explicit") return "[FieldOffset] places it";
    return pack > 0 && pack < (items[index]?.align ?? 0) ? `Pack caps its alignment at ${pack}` : undefined;
  };
}
