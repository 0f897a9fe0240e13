import { Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import { roundUp } from "../../model/layout";
import { withoutEnum } from "../../semantics/csharp/names";
import { type Storage, type StoredField, storageOf } from "../../semantics/csharp/storage";
import { type CsType, isReference, structIn } from "../../semantics/csharp/types";
import { isBlittable } from "./blittable";
import { type Item, placeAsDeclared, placeAutomatically, requireLoadable } from "./placing";
import {
  ADDRESS,
  type Arrangement,
  declaredCause,
  type Engine,
  managedItems,
  primitiveType,
  type Rules,
  scalarItem,
  structItem,
} from "./scheme";

/** How the runtime stores a struct. */
export const managedRules: Rules = {
  itemOf(given: CsType, engine: Engine): Item {
    const type = withoutEnum(given);
    if (type.kind === "unknown") throw type.why;
    if (type.kind === "primitive") return scalarItem(primitiveType(type.name, engine), engine);
    if (type.kind === "pointer") return scalarItem(ADDRESS, engine);
    if (type.kind === "byref") throw new Unresolved("the place of a 'ref' field is not worked out");
    const struct = structIn(type);
    return struct ? structItem(struct, engine) : { ...scalarItem(ADDRESS, engine), sort: "reference", references: [0] };
  },

  arrange(type, storage, engine) {
    if (type.keyword !== "struct")
      throw new Unresolved("a class is held by reference, and only its marshalled layout is fixed");
    return arrangeFields(storage, engine);
  },
};

function arrangeFields(storage: Storage, engine: Engine): Arrangement {
  const { fields, kind } = storage;
  const pointer = engine.target.pointerBits / 8;
  const items = managedItems(storage, engine);
  const holdsReferences = items.some(({ references }) => references.length > 0);
  // Before .NET 7, a struct that was not sequential through and through kept its layout only if it was blittable.
  const isLegacy = engine.runtime < 7 && !isSequential(storage) && !isBlittable(storage, engine);
  const isAutomatic = kind === "Auto" || (kind === "Sequential" && (holdsReferences || isLegacy));

  if (storage.isInlineArray) {
    if (storage.size > 0) throw new Unresolved("runtimes differ on an inline array that has a Size");
    // The runtime lays the struct out with one element, and then repeats the whole.
    const elements = fields.map(({ type }) => engine.itemOf(type));
    const one = isAutomatic
      ? placeAutomatically(elements, pointer, engine.runtime)
      : placeAsDeclared(elements, storage);
    return { ...one, size: one.size * (fields[0]?.count ?? 0), fields, items };
  }
  if (isAutomatic) {
    const placed = placeAutomatically(items, pointer, engine.runtime);
    const causeOf = (): string => "the runtime chooses the order of this struct's members";
    return { ...placed, align: isLegacy ? pointer : placed.align, fields, items, causeOf };
  }
  const placed = placeAsDeclared(items, isLegacy ? { ...storage, pack: 1 } : storage);
  const arranged = { ...placed, fields, items, causeOf: declaredCause(storage, items) };
  if (!holdsReferences) return isLegacy ? { ...arranged, align: pointer } : arranged;
  requireLoadable(items, pointer);
  return { ...arranged, size: roundUp(placed.size, pointer), align: pointer };
}

const sequential = new WeakMap<Storage, boolean>();

function isSequential(storage: Storage): boolean {
  const keepsOrder = ({ type }: StoredField): boolean => {
    const struct = structIn(type);
    return struct ? isSequential(storageOf(struct)) : !isReference(type);
  };
  return cached(sequential, storage, () => storage.kind === "Sequential" && storage.fields.every(keepsOrder));
}
