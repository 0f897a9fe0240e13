import type { Member } from "../../model/layout";
import { compatible, type Leaf, leavesOf, sampledLeavesOf } from "./leaves";
import { membersWithin } from "./overlap";
import { contentsOf, membersIn, type Shape } from "./shape";

/** Two scalars that share bytes and are not the same kind of thing. */
export interface Conflict {
  readonly host: Member;
  readonly device: Member;
  readonly hostLeaf: Leaf;
  readonly deviceLeaf: Leaf;
}

interface MemberLeaf {
  readonly member: Member;
  readonly leaf: Leaf;
}

/** Both sides are walked, since each samples its own arrays. */
export function firstConflict(
  host: Shape,
  device: Shape,
  isMeant: (conflict: Conflict) => boolean,
): Conflict | undefined {
  const conflictOf = (ours: MemberLeaf, theirs: MemberLeaf): Conflict => ({
    host: ours.member,
    device: theirs.member,
    hostLeaf: ours.leaf,
    deviceLeaf: theirs.leaf,
  });
  const fromHost = firstUnmatched(host, device, (ours, theirs) => isMeant(conflictOf(ours, theirs)));
  const fromDevice = firstUnmatched(device, host, (theirs, ours) => isMeant(conflictOf(ours, theirs)))?.toReversed();
  const deviceComesFirst =
    (fromDevice?.[0]?.leaf.offsetBits ?? Number.POSITIVE_INFINITY) <
    (fromHost?.[0]?.leaf.offsetBits ?? Number.POSITIVE_INFINITY);
  const [ours, theirs] = (deviceComesFirst ? fromDevice : fromHost) ?? [];
  return ours && theirs && conflictOf(ours, theirs);
}

/** One side's first scalar that the other does not match, and what the other has there. */
function firstUnmatched(
  own: Shape,
  other: Shape,
  isMeant: (own: MemberLeaf, other: MemberLeaf) => boolean,
): [MemberLeaf, MemberLeaf] | undefined {
  // A block's size says nothing, since its twin may be longer.
  const sameSize =
    own.layout.sizeBits === other.layout.sizeBits || [own, other].some(({ layout }) => layout.record.isBlock);
  const keyOf = ({ offsetBits, field }: Member, { measurer }: Shape): string =>
    `${offsetBits} ${field.widthBits} ${contentsOf(field.type, measurer)}`;
  const theirs = new Set(membersIn(other).map((member) => keyOf(member, other)));
  // A member that the other side has too need not be opened, and may hold more scalars than could be counted.
  for (const member of membersIn(own).filter((each) => !theirs.has(keyOf(each, own)))) {
    for (const leaf of sampledLeavesOf(member, own.measurer)) {
      if (leaf.kind === "any") continue;
      const others = overlapping(other, leaf);
      const opponent = others.find((each) => each.leaf.kind !== "any");
      if (!opponent || others.some((each) => covers(each.leaf, leaf))) continue;
      // In a union, it is enough that one alternative matches.
      const isMatched = ({ leaf: mine }: MemberLeaf): boolean =>
        mine.kind === "any" || others.some((each) => compatible(mine, each.leaf));
      if (overlapping(own, leaf).some(isMatched)) continue;
      const isPacking =
        tiles(leaf, others) || (others.length === 1 && tiles(opponent.leaf, overlapping(own, opponent.leaf)));
      if (sameSize && isPacking) continue;
      const unmeant = others.find((each) => each.leaf.kind !== "any" && !isMeant({ member, leaf }, each));
      if (unmeant) return [{ member, leaf }, unmeant];
    }
  }
  return undefined;
}

function overlapping(shape: Shape, range: Leaf): MemberLeaf[] {
  return membersWithin(membersIn(shape), range).flatMap((member) =>
    leavesOf(member, shape.measurer, range).map((leaf) => ({ member, leaf })),
  );
}

function covers(wildcard: Leaf, leaf: Leaf): boolean {
  return (
    wildcard.kind === "any" &&
    wildcard.offsetBits <= leaf.offsetBits &&
    wildcard.offsetBits + wildcard.sizeBits >= leaf.offsetBits + leaf.sizeBits
  );
}

/** Whether smaller integers exactly fill a larger one, as `r, g, b, a` do a packed colour. That is done on purpose. */
function tiles(whole: Leaf, parts: readonly MemberLeaf[]): boolean {
  let reached = whole.offsetBits;
  for (const { leaf } of parts) {
    if (leaf.kind === "float" || leaf.kind === "pointer" || leaf.offsetBits !== reached) return false;
    reached += leaf.sizeBits;
  }
  return whole.kind === "integer" && reached === whole.offsetBits + whole.sizeBits;
}
