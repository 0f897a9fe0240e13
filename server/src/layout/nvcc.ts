import { certain, Unportable } from "../model/certainty";
import { endOf, type Placement } from "../model/layout";
import { type Field, type RecordBody, type RecordType, recordIn } from "../model/types";
import { itaniumRules } from "./itanium";
import type { Arrangement, MemberTypes } from "./rule-set";
import { overlappingClassOf, partsOf, traitsOf } from "./subobjects";

/** The classes for which nvcc's device pass has rules of its own. No number is given for them. */

/** NVIDIA's programming guide says that device code keeps to the Itanium ABI under Microsoft's host compiler. */
export function leftOpenOnWindows(what: string): Unportable {
  return new Unportable(`on Windows, nvcc may lay out ${what} differently on the device and on the host`);
}

export function refuseWhatNvccLeavesOpen(
  record: RecordType,
  body: RecordBody,
  own: Arrangement,
  types: MemberTypes,
): void {
  if (!body.cpp) return;
  if (types.target.family === "itanium") {
    const quirk = quirkOnLinux(body, own, types);
    if (!quirk) return;
    throw new Unportable(
      `nvcc may lay out '${record.name}', which has ${quirk}, differently on the device and on the host`,
    );
  }
  const trouble = troubleWith(body, types);
  if (!trouble) return;
  const itanium = itaniumRules(record, body, {
    ...boundMethods(types),
    compiler: "clang",
    target: { ...types.target, family: "itanium", msBitFields: true },
  });
  if (body.cpp.hasVirtualBases || placesOf(itanium) !== placesOf(own))
    throw leftOpenOnWindows(`'${record.name}', which has ${trouble},`);
}

/** Found by comparing nvcc 13 with clang on random classes. */
function quirkOnLinux(
  body: RecordBody,
  { placements, parts, alignBits }: Arrangement,
  types: MemberTypes,
): string | undefined {
  const bases = [...(parts?.bases ?? []), ...(parts?.virtualBases ?? [])].map(({ record }) => record);
  const isPacked = body.packed || body.maxFieldAlignBits !== undefined;
  if (body.packed && bases.some((base) => types.layoutOf(base).alignBits > 8)) return "the packed attribute and a base";
  if (isPacked && body.fields.some(({ name, widthBits }) => name === undefined && widthBits !== undefined))
    return "packing and an unnamed bit-field";
  if (body.fields.some((field) => field.widthBits !== undefined && field.alignBits !== undefined))
    return "a bit-field with an alignment of its own";
  if (body.packed && body.alignBits !== undefined && body.alignBits < alignBits)
    return "the packed attribute and a member that is more aligned than itself";
  const isDynamic = body.cpp?.isPolymorphic || body.cpp?.hasVirtualBases;
  if (isPacked && isDynamic) return "packing and a virtual table";
  if (body.cpp?.hasVirtualBases) {
    if (parts?.largestEmptyBits) return "a virtual base and an empty class";
    if (bases.some((base) => certain(base.body()).alignBits)) return "a virtual base and an aligned one";
  }
  if (isPacked && bases.some((base) => partsOf(base, types).isEmpty && types.layoutOf(base).alignBits > 8))
    return "packing and an aligned empty base";
  if (parts?.bases.some(({ record, offsetBits }) => offsetBits > 0 && partsOf(record, types).isEmpty))
    return "an empty base that cannot lie at offset 0";
  const hasOnlyGaps = (record: RecordType): boolean =>
    !traitsOf(record).hasData && certain(record.body()).fields.length > 0;
  const overlapping = body.fields.flatMap((field) => overlappingClassOf(field, types) ?? []);
  if ([...bases, ...overlapping].some(hasOnlyGaps)) {
    return "a part with nothing but unnamed bit-fields";
  }
  const holdsClass = ({ type }: Field): boolean => {
    const record = recordIn(type);
    return (
      record !== undefined &&
      (!traitsOf(record).plainData || traitsOf(record).isDisputedPlain) &&
      types.layoutOf(record).alignBits > 8
    );
  };
  if (body.packed && body.fields.some(holdsClass)) return "the packed attribute and a member that is not plain data";
  const hasTail = (record: RecordType): boolean => {
    const { sizeBits, placements: own } = types.layoutOf(record);
    return own.length > 0 && Math.ceil(Math.max(...own.map(endOf)) / 8) * 8 < sizeBits;
  };
  if (bases.some((base) => traitsOf(base).plainData && traitsOf(base).isDisputedPlain && hasTail(base))) {
    return "a base that is plain data but for a move assignment or a deleted function";
  }
  const overlapsWithin = (base: RecordType): boolean =>
    types.layoutOf(base).placements.some(({ field, sizeBits }) => sizeBits > 0 && overlappingClassOf(field, types)) ||
    traitsOf(base).bases.some(({ record }) => overlapsWithin(record));
  if (bases.length > 1 && bases.some(overlapsWithin)) return "several bases, one with a [[no_unique_address]] member";
  const overlapsOddly = ({ field, offsetBits }: Placement): boolean => {
    const record = overlappingClassOf(field, types);
    if (!record) return false;
    if (isDynamic || body.fields.some(({ widthBits }) => widthBits === 0)) return true;
    const { sizeBits, placements: inner } = types.layoutOf(record);
    if (partsOf(record, types).isEmpty) return offsetBits > 0 || sizeBits > 8;
    const traits = traitsOf(record);
    const holdsOnlyScalars = inner.every(({ field }) => field.widthBits === undefined && !recordIn(field.type));
    return (
      bases.length + traits.bases.length > 0 || traits.isPolymorphic || traits.isDisputedPlain || !holdsOnlyScalars
    );
  };
  return placements.some(overlapsOddly) ? "a [[no_unique_address]] member" : undefined;
}

function boundMethods(types: MemberTypes): Omit<MemberTypes, "target" | "compiler"> {
  return {
    extentOf: (type) => types.extentOf(type),
    preferredAlignBits: (type) => types.preferredAlignBits(type),
    sizeBitsOf: (type) => types.sizeBitsOf(type),
    layoutOf: (record) => types.layoutOf(record),
    hasExplicitAlignment: (type) => types.hasExplicitAlignment(type),
  };
}

function troubleWith({ cpp, fields }: RecordBody, types: MemberTypes): string | undefined {
  if (cpp?.hasVirtualBases) return "a virtual base";
  if (cpp?.isPolymorphic) return "virtual functions";
  if (fields.some(({ overlaps }) => overlaps)) return "a [[no_unique_address]] member";
  const bases = (cpp?.bases ?? []).map(({ record }) => partsOf(record, types));
  const withEmpty = bases.filter(({ isEmpty, largestEmptyBits }) => isEmpty || largestEmptyBits > 0);
  if (withEmpty.length > 1) return "several empty bases";
  if (withEmpty.length > 0 && bases.length > 1) return "an empty base among others";
  return withEmpty.length > 0 && fields[0] && recordIn(fields[0].type)
    ? "an empty base that its first member has too"
    : undefined;
}

function placesOf({ sizeBits, alignBits, placements, parts }: Arrangement): string {
  const bases = parts?.bases.map(({ record, offsetBits }) => `${record.name} ${offsetBits}`).sort();
  return [sizeBits, alignBits, placements.map(({ offsetBits }) => offsetBits), bases].join(";");
}
