import { cached } from "../../model/collections";
import { endOf, type Measurer, type Member } from "../../model/layout";
import { type RecordType, withoutAliases } from "../../model/types";
import { membersIn, type Shape, shapeOf } from "./shape";

/**
 * Each struct of a union of events may start with the same tag. The other side may write the tag once, and start its
 * structs after it.
 */

const tails = new WeakMap<RecordType, Map<number, Shape>>();

/** What is left of the device's member without such a tag, if the host's member stands for that. */
export function tailAfterTag(ours: Member, theirs: Member, host: Shape, device: Shape): Shape | undefined {
  const [ourType, theirType] = [ours, theirs].map(({ field }) => withoutAliases(field.type));
  const tagBits = ours.offsetBits - theirs.offsetBits;
  if (tagBits <= 0 || ourType?.kind !== "record" || theirType?.kind !== "record") return undefined;
  const startsWithTag = (member: Member): boolean => member !== theirs && member.offsetBits === theirs.offsetBits;
  const hasOwnTag = membersIn(host).some((member) => startsWithTag(member) && endOf(member) <= ours.offsetBits);
  const whole = shapeOf(theirType, device);
  const isCutThere = membersIn(whole).some(({ offsetBits }) => offsetBits === tagBits);
  if (!hasOwnTag || !isCutThere || !membersIn(device).some(startsWithTag)) return undefined;
  const known = cached(tails, theirType, () => new Map());
  return cached(known, tagBits, () => tailOf(whole, tagBits));
}

function tailOf(whole: Shape, tagBits: number): Shape {
  const { measurer: usual } = whole;
  const record = { ...whole.layout.record };
  const placements = membersIn(whole)
    .filter(({ offsetBits }) => offsetBits >= tagBits)
    .map((member) => ({ ...member, offsetBits: member.offsetBits - tagBits }));
  const layout = { ...whole.layout, record, placements, sizeBits: whole.layout.sizeBits - tagBits };
  const measurer: Measurer = {
    extentOf: (type) => usual.extentOf(type),
    preferredAlignBits: (type) => usual.preferredAlignBits(type),
    layoutOf: (each) => (each === record ? layout : usual.layoutOf(each)),
    membersOf: (each) => (each === record ? placements : usual.membersOf(each)),
  };
  return { layout, measurer };
}
