import { cached, countAtMost } from "../../model/collections";
import { endOf, type Member } from "../../model/layout";

export interface Range {
  readonly offsetBits: number;
  readonly sizeBits: number;
}

/** Members are in order but for unions and bases. These two lists ascend all the same, so they can be searched. */
interface Bounds {
  readonly lastEndSoFar: readonly number[];
  readonly firstStartToCome: readonly number[];
}

const boundsByList = new WeakMap<readonly Member[], Bounds>();

/** The members that overlap a range of bits, in a record that starts at `baseBits`. With no range, all of them. */
export function membersWithin(members: readonly Member[], range: Range | undefined, baseBits = 0): readonly Member[] {
  if (!range) return members;
  const start = range.offsetBits - baseBits;
  const end = start + range.sizeBits;
  const { lastEndSoFar, firstStartToCome } = cached(boundsByList, members, () => boundsOf(members));
  return members
    .slice(countAtMost(lastEndSoFar, start), countAtMost(firstStartToCome, end - 1))
    .filter((member) => member.offsetBits < end && endOf(member) > start);
}

function boundsOf(members: readonly Member[]): Bounds {
  let [end, start] = [0, Number.POSITIVE_INFINITY];
  return {
    lastEndSoFar: members.map((member) => (end = Math.max(end, endOf(member)))),
    firstStartToCome: members
      .toReversed()
      .map(({ offsetBits }) => (start = Math.min(start, offsetBits)))
      .reverse(),
  };
}
