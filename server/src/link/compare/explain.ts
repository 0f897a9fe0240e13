import { endOf, type Member } from "../../model/layout";
import { countOf } from "../../model/text";
import { namedRecordIn } from "../../model/types";
import { type Divergence, namesakesOf } from "./compare";
import { tailAfterTag } from "./hoisted";
import { isPadding, type Leaf } from "./leaves";
import { membersIn, type Shape, shapeOf } from "./shape";

/** A shape with the words for the targets that it stands for. */
export interface LabelledShape extends Shape {
  readonly label: string;
  /** Such as "the host". */
  readonly noun: string;
}

const bytes = (bits: number): string => countOf(bits / 8, "byte");
const offset = (bits: number): string => (bits % 8 === 0 ? `${bits / 8}` : `${Math.floor(bits / 8)}, bit ${bits % 8},`);

/** One sentence, without its full stop: the member, its place on each side, and the cause. */
export function explain(divergence: Divergence, typeName: string, host: LabelledShape, device: LabelledShape): string {
  switch (divergence.kind) {
    case "offset": {
      const { host: ours, device: theirs } = divergence;
      const places = `at offset ${offset(ours.offsetBits)} on ${host.label} but ${offset(theirs.offsetBits)} on ${device.label}`;
      return `'${ours.name}' is ${places}: ${causeOfShift(ours, theirs, host, device)}`;
    }
    case "width": {
      const { host: ours, device: theirs } = divergence;
      const widths = `takes ${bytes(ours.sizeBits)} on ${host.label} but ${theirs.sizeBits / 8} on ${device.label}`;
      return `'${ours.name}' is at offset ${offset(ours.offsetBits)} on both sides, and ${widths}: ${theirs.sizeCause ?? typesOf(ours, theirs, host, device)}`;
    }
    case "content": {
      const { host: ours, device: theirs, hostLeaf, deviceLeaf } = divergence;
      const other = theirs.name === ours.name ? "" : `'${theirs.name}' has `;
      const contents = `has ${describe(hostLeaf)} on ${host.label} but ${other}${describe(deviceLeaf)} on ${device.label}`;
      return `'${ours.name}' ${contents}: ${typesOf(ours, theirs, host, device)}`;
    }
    case "inner": {
      const inside = ({ field }: Member, outer: LabelledShape): LabelledShape => {
        const record = namedRecordIn(field.type, [])?.record ?? outer.layout.record;
        return { ...shapeOf(record, outer), label: outer.label, noun: outer.noun };
      };
      const { host: ours, device: theirs, inner } = divergence;
      const detail = explain(inner, ours.field.typeText.replace(/\[.*/, ""), inside(ours, host), {
        ...inside(theirs, device),
        ...tailAfterTag(ours, theirs, host, device),
      });
      return `inside '${ours.name}', at offset ${offset(ours.offsetBits)}, ${detail}`;
    }
    case "size": {
      const sizes = `${bytes(host.layout.sizeBits)} on ${host.label} but ${device.layout.sizeBits / 8} on ${device.label}`;
      return `'${typeName}' is ${sizes}: ${causeOfSize(divergence, host, device)}`;
    }
  }
}

function describe({ kind, sizeBits, offsetBits }: Leaf): string {
  const article = sizeBits === 64 ? "an" : "a";
  return `${article} ${sizeBits / 8}-byte ${kind === "half" ? "float" : kind} at offset ${offset(offsetBits)}`;
}

function typesOf(
  { field: ours }: Member,
  { field: theirs }: Member,
  host: LabelledShape,
  device: LabelledShape,
): string {
  if (ours.typeText === theirs.typeText && device.layout.record.packing)
    return `a shader's '${theirs.typeText}' is not the host's`;
  if (ours.typeText === theirs.typeText) return `'${ours.typeText}' differs between the two compilers`;
  return `it is '${ours.typeText}' on ${host.noun} and '${theirs.typeText}' on ${device.noun}`;
}

function causeOfShift(ours: Member, theirs: Member, host: LabelledShape, device: LabelledShape): string {
  const before = (member: Member, shape: Shape): readonly Member[] =>
    membersIn(shape).slice(0, membersIn(shape).indexOf(member));
  const [hostEarlier, deviceEarlier] = [before(ours, host), before(theirs, device)];
  const endOfAll = (members: readonly Member[]): number =>
    members.reduce((end, member) => Math.max(end, endOf(member)), 0);
  if (endOfAll(hostEarlier) === endOfAll(deviceEarlier))
    return `${alignmentOf(ours)} on ${host.noun}, and ${alignmentOf(theirs)}${device.layout.record.packing ? "" : ` on ${device.noun}`}`;

  const namesakes = namesakesOf(host, device);
  const reordered = [...namesakes].some(
    ([mine, other]) => hostEarlier.includes(mine) !== deviceEarlier.includes(other),
  );
  if (reordered) return "the members are in another order";
  const resized = hostEarlier.findLast(
    (member) => (namesakes.get(member)?.sizeBits ?? member.sizeBits) !== member.sizeBits,
  );
  const resizedNamesake = resized && namesakes.get(resized);
  if (resized && resizedNamesake) return `${sizesOf(resized, resizedNamesake, host, device)}, and comes before it`;

  const hostIsLater = endOfAll(hostEarlier) > endOfAll(deviceEarlier);
  const matched = new Set([...namesakes].flat());
  const extras = (hostIsLater ? hostEarlier : deviceEarlier).filter((member) => !matched.has(member));
  const extra = extras.find(({ name }) => !isPadding(name)) ?? extras[0];
  const otherSideHasOwn = (hostIsLater ? deviceEarlier : hostEarlier).some((member) => !matched.has(member));
  if (extra && !otherSideHasOwn) return `only ${(hostIsLater ? host : device).noun} has '${extra.name}' before it`;
  return `the members before it end at ${offset(endOfAll(hostEarlier))} on ${host.noun} and ${offset(endOfAll(deviceEarlier))} on ${device.noun}`;
}

function sizesOf(ours: Member, theirs: Member, host: LabelledShape, device: LabelledShape): string {
  const side = ({ sizeBits, field }: Member): string => `${bytes(sizeBits)} as '${field.typeText}'`;
  const cause = theirs.sizeCause ? ` (${theirs.sizeCause})` : "";
  return `'${ours.name}' takes ${side(ours)} on ${host.noun} and ${side(theirs)} on ${device.noun}${cause}`;
}

export function alignmentOf({ rule, cause, alignBits, field }: Member): string {
  const align = alignBits / 8;
  const clauses = {
    type: `'${field.typeText}' aligns to ${align}`,
    attribute: `an attribute aligns it to ${align}`,
    packed: "it is packed",
    "pragma-pack": `#pragma pack caps its alignment at ${align}`,
    "bit-field": "it is a bit-field",
    offset: "its offset is given",
  };
  return cause ?? clauses[rule];
}

function causeOfSize({ host: ours, device: theirs }: Divergence, host: LabelledShape, device: LabelledShape): string {
  const member = ours ?? theirs;
  if (member) {
    const namesakes = [...namesakesOf(host, device)].find((pair) => pair.includes(member));
    if (namesakes) return sizesOf(...namesakes, host, device);
    const [longer, shorter] = ours ? [host, device] : [device, host];
    const place = `'${member.name}', at offset ${offset(member.offsetBits)}`;
    if (membersIn(shorter).some((other) => endOf(other) > member.offsetBits && !isPadding(other.name)))
      return `${longer.noun}'s ${place}, runs past the end of what ${shorter.noun} has`;
    return `only ${longer.noun} has ${place}`;
  }
  const [hostAlign, deviceAlign] = [host.layout.alignBits / 8, device.layout.alignBits / 8];
  if (hostAlign === deviceAlign) return "the padding at its end differs";
  return `its end is padded to its alignment, which is ${hostAlign} on ${host.noun} and ${deviceAlign} on ${device.noun}`;
}
