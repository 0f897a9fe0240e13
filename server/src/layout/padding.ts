import { endOf, type Placement } from "../model/layout";

export interface Hole {
  readonly offset: number;
  readonly size: number;
}

/** The runs of whole bytes that no member touches, the tail included. */
export function holesIn(members: readonly Placement[], sizeBits: number): Hole[] {
  const holes: Hole[] = [];
  let covered = 0;
  const reach = (offset: number): void => {
    if (offset > covered) holes.push({ offset: covered, size: offset - covered });
  };
  for (const member of members.toSorted((a, b) => a.offsetBits - b.offsetBits)) {
    const start = Math.floor(member.offsetBits / 8);
    reach(start);
    covered = Math.max(covered, start, Math.ceil(endOf(member) / 8));
  }
  reach(sizeBits / 8);
  return holes;
}
