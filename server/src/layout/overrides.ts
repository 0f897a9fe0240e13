import type { ClassTraits, Method, RecordType } from "../model/types";
import { traitsOf } from "./subobjects";

/** Which virtual functions a class brings in and which it overrides. Only Microsoft's layouts depend on that. */

/** The bases that first declare the virtual functions which a method overrides. */
function introducersOf(method: Method, { bases }: ClassTraits): RecordType[] {
  const isSame = (other: Method): boolean =>
    other.isVirtual && other.name === method.name && (other.name === "~" || other.signature() === method.signature());
  const known = new Map<RecordType, RecordType[]>();
  const search = (record: RecordType): RecordType[] => {
    const traits = traitsOf(record);
    let found = known.get(record);
    if (!found) {
      const deeper = traits.isPolymorphic ? [...new Set(traits.bases.flatMap((base) => search(base.record)))] : [];
      found = deeper.length === 0 && traits.methods.some(isSame) ? [record] : deeper;
      known.set(record, found);
    }
    return found;
  };
  return bases.flatMap(({ record }) => search(record));
}

export function bringsNewVirtualFunction(traits: ClassTraits): boolean {
  return traits.methods.some((method) => method.isVirtual && introducersOf(method, traits).length === 0);
}

/** Whether a constructor or destructor could call an override through a virtual base, which then needs a displacement. */
export function needsDisplacement(base: RecordType, traits: ClassTraits): boolean {
  if (!traits.declaresConstructorOrDestructor || !traitsOf(base).isPolymorphic) return false;
  const within = new Set([base]);
  for (const record of within) for (const each of traitsOf(record).bases) if (!each.isVirtual) within.add(each.record);
  const names = new Set([...within].flatMap((record) => traitsOf(record).methods.map(({ name }) => name)));
  return traits.methods.some(
    (method) =>
      method.name !== "~" &&
      !method.isPure &&
      names.has(method.name) &&
      introducersOf(method, traits).some((record) => within.has(record)),
  );
}
