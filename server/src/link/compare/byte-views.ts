import { endOf, type Member } from "../../model/layout";
import { elementOf, type Field, type RecordType, withoutAliases } from "../../model/types";
import type { Conflict } from "./conflicts";
import { type Leaf, leavesOf } from "./leaves";
import { membersWithin } from "./overlap";
import { membersIn, type Shape } from "./shape";

/** What code does with a scalar: nothing but copy it, take its bits for another kind of number, or go by its type. */
export type SlotUse = "unused" | "bits" | "number";

/** How one side's code uses the members of its records. */
export interface MemberUses {
  of(leaf: Leaf): SlotUse;
  isNamed(field: Field): boolean;
  /** Whether a list in braces may give a record's members their values without naming them. */
  hasInitialiser(record: RecordType): boolean;
  /** Whether a word is only ever taken apart, by shifts and masks. */
  isUnpacked(field: Field): boolean;
  /** Whether a member is compared with a size or an offset, as that of a size-prefixed record is. */
  isComparedWithSize(field: Field): boolean;
}

/** The code of both sides, which can show that two unlike members are one set of bits seen in two ways. */
export interface Code {
  readonly host: Pick<MemberUses, "of">;
  readonly device: MemberUses;
}

/** Whether two kinds of scalar share bytes on purpose. `namesakes` goes from the host's members to the device's. */
export function isByteView(
  conflict: Conflict,
  host: Shape,
  device: Shape,
  namesakes: ReadonlyMap<Member, Member>,
  code: Code | undefined,
): boolean {
  const { hostLeaf, deviceLeaf } = conflict;
  const hostNamesake = [...namesakes].find(([, theirs]) => theirs === conflict.device)?.[0];
  const deviceNamesake = namesakes.get(conflict.host);
  if (isWordArray(conflict.host, device, deviceNamesake) || isWordArray(conflict.device, host, hostNamesake))
    return true;
  if (!code || !fitTogether(hostLeaf, deviceLeaf)) return false;
  const deviceUse = code.device.of(deviceLeaf);
  // Where both sides reinterpret it, they are at odds again.
  if ((deviceUse === "bits") !== (code.host.of(hostLeaf) === "bits")) return true;

  // A member that the kernels pass over, among others that they use, is filler unless both sides call it the same.
  const isFiller =
    deviceUse === "unused" &&
    !hostNamesake &&
    !deviceNamesake &&
    hostLeaf.sizeBits === deviceLeaf.sizeBits &&
    deviceLeaf.field === conflict.device.field;
  return (
    isFiller &&
    membersIn(device).some(({ field }) => code.device.isNamed(field)) &&
    !code.device.hasInitialiser(device.layout.record)
  );
}

/** Whether one is the other's bytes exactly, or a word of a wider one, as each half of a `uint2` is of a `double`. */
function fitTogether(a: Leaf, b: Leaf): boolean {
  const [narrow, wide] = a.sizeBits <= b.sizeBits ? [a, b] : [b, a];
  if (narrow.sizeBits === wide.sizeBits) return narrow.offsetBits === wide.offsetBits;
  const isInside =
    narrow.offsetBits >= wide.offsetBits && narrow.offsetBits + narrow.sizeBits <= wide.offsetBits + wide.sizeBits;
  return narrow.kind === "integer" && isInside;
}

/** An array of integers that lies over whole members of several kinds can only be their storage. */
function isWordArray(member: Member, other: Shape, namesake: Member | undefined): boolean {
  const isArray = ({ field }: Member): boolean => withoutAliases(field.type).kind === "array";
  if (!isArray(member) || elementOf(member.field.type).kind !== "integer") return false;
  if (namesake && (isArray(namesake) || namesake.sizeBits !== member.sizeBits)) return false;
  const covered = membersWithin(membersIn(other), member);
  if (covered.some((each) => each.offsetBits < member.offsetBits || endOf(each) > endOf(member))) return false;
  const kinds = covered
    .flatMap((each) => leavesOf(each, other.measurer))
    .map(({ kind, sizeBits }) => (kind === "any" ? "" : kind + sizeBits));
  return new Set(kinds.filter(Boolean)).size > 1;
}

/** Whether a host's member is a part of the device's word of that name, which the kernels take apart themselves. */
export function isPartOfWord(host: Member, device: Member, code: Code | undefined): boolean {
  const areIntegers = [host, device].every(({ field }) => withoutAliases(field.type).kind === "integer");
  const isInside = host.offsetBits >= device.offsetBits && endOf(host) <= endOf(device);
  return areIntegers && isInside && code?.device.isUnpacked(device.field) === true;
}
