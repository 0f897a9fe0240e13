import { cached } from "../../model/collections";
import { endOf, type Measurer, type Member } from "../../model/layout";
import { type RecordType, type Type, withoutAliases } from "../../model/types";
import { isPadding } from "./leaves";
import { membersIn, type Shape } from "./shape";

/** What the comparison has to know of a shader's records, whose packing moves members that C would leave alone. */

/** The numbers in a type, wherever they lie. */
export interface Scalars {
  /** That of the first. */
  readonly kind: string;
  readonly count: number;
}

const neededByRecord = new WeakMap<RecordType, number>();
const scalarsByRecord = new WeakMap<RecordType, Scalars>();

export function isInShader({ layout }: Shape): boolean {
  return layout.record.packing !== undefined;
}

export function scalarsIn(type: Type, measurer: Measurer): Scalars {
  const bare = withoutAliases(type);
  if ("element" in bare) {
    const { kind, count } = scalarsIn(bare.element, measurer);
    return { kind, count: count * ("count" in bare ? (bare.count ?? 0) : 1) };
  }
  if (bare.kind !== "record") return { kind: bare.kind === "float" ? "float" : "integer", count: 1 };
  return cached(scalarsByRecord, bare, () => {
    let [kind, count, endBits] = ["", 0, 0];
    for (const member of dataIn(measurer.membersOf(bare))) {
      // Of a union's alternatives, the first counts.
      if (member.offsetBits < endBits) continue;
      const own = scalarsIn(member.field.type, measurer);
      kind ||= own.kind;
      count += own.count;
      endBits = endOf(member);
    }
    return { kind, count };
  });
}

export function dataIn(members: readonly Member[]): Member[] {
  return members.filter(({ name }) => !isPadding(name));
}

export function holdSameNumbers(ours: Member, host: Shape, theirs: Member, device: Shape): boolean {
  const [a, b] = [scalarsIn(ours.field.type, host.measurer), scalarsIn(theirs.field.type, device.measurer)];
  return a.kind === b.kind && a.count === b.count;
}

/** Whether the two hold the same numbers, and the shader's packing spreads them out where the host does not. */
export function isSpreadOut(ours: Member, host: Shape, theirs: Member, device: Shape): boolean {
  const { type } = theirs.field;
  if (type.kind !== "array" || !theirs.sizeCause || !holdSameNumbers(ours, host, theirs, device)) return false;
  // Only what lies before the last element's own padding moves a number.
  const hasOneElement = type.count === 1 && type.element.kind !== "array";
  return !hasOneElement && ours.sizeBits < theirs.sizeBits;
}

/**
 * The members that stand for each other by their places in the two lists, whatever they are called. The lists are
 * followed for as long as they hold the same numbers, and no name says otherwise.
 */
export function inOrder(host: Shape, device: Shape, namesakes: ReadonlyMap<Member, Member>): [Member, Member][] {
  const [hosts, devices] = [membersIn(host), membersIn(device)];
  const named = new Set(namesakes.values());
  const pairs: [Member, Member][] = [];
  for (const [index, theirs] of devices.entries()) {
    const ours = hosts[index];
    if (!ours || host.layout.record.isUnion || isPadding(ours.name) || theirs.rule === "offset") break;
    if (namesakes.get(ours) !== theirs && (namesakes.has(ours) || named.has(theirs))) break;
    if (!holdSameNumbers(ours, host, theirs, device)) break;
    pairs.push([ours, theirs]);
  }
  // A host may fill a hole with members of its own, and have the shader's next member after those.
  const isFilled = ([ours, theirs]: [Member, Member]): boolean =>
    ours.offsetBits < theirs.offsetBits &&
    hosts.some((each) => each.offsetBits === theirs.offsetBits && holdSameNumbers(each, host, theirs, device));
  const end = pairs.findIndex(isFilled);
  return end < 0 ? pairs : pairs.slice(0, end);
}

/** Whether the host chooses how many elements a member has. */
export function isOpenArray({ field: { type } }: Member): boolean {
  return type.kind === "array" && (type.count === undefined || type.isSpecialised === true);
}

/** How far a host's record has to go to fill a block. */
export function neededBitsOf(block: Shape): number {
  return cached(neededByRecord, block.layout.record, () => lastUsedBitOf(block));
}

function lastUsedBitOf(block: Shape): number {
  const members = dataIn(membersIn(block));
  const fixed = members.filter((member) => member !== members.at(-1) || !isOpenArray(member));
  return fixed.reduce((end, member) => Math.max(end, member.offsetBits + usedBitsOf(member, block.measurer)), 0);
}

/** A member's size, less the padding at its end. */
export function usedBitsOf({ field, sizeBits }: Member, measurer: Measurer): number {
  const within = (type: Type): number => {
    if (type.kind === "record") return neededBitsOf({ layout: measurer.layoutOf(type), measurer });
    if (type.kind !== "array") return measurer.extentOf(type).sizeBits;
    return type.count ? (type.count - 1) * (type.strideBits ?? 0) + within(type.element) : 0;
  };
  return Math.min(sizeBits, within(field.type));
}
