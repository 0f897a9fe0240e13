import type { Hole } from "../layout/padding";
import { alignmentOf } from "../link/compare/explain";
import { endOf, type Member, roundUp } from "../model/layout";
import { type Column, isTail } from "./columns";

/** A hole, with the members on either side of it. */
export interface PlacedHole extends Hole {
  readonly previous: Member | undefined;
  /** Undefined for the tail. */
  readonly next: Member | undefined;
  /** A clause that completes "because". Undefined where no alignment accounts for the hole. */
  readonly cause: string | undefined;
}

export function placedHoles(column: Column): PlacedHole[] {
  const { members, holes } = column;
  if (holes.length === 0) return [];
  const byEnd = new Map(members.map((member) => [Math.ceil(endOf(member) / 8), member]));
  const byStart = new Map(members.toReversed().map((member) => [Math.floor(member.offsetBits / 8), member]));
  return holes.map((hole) => {
    const next = isTail(hole, column) ? undefined : byStart.get(hole.offset + hole.size);
    const cause = next ? causeBefore(next, hole) : causeOfTail(hole, column);
    return { ...hole, previous: byEnd.get(hole.offset), next, cause };
  });
}

function causeBefore(next: Member, { offset }: Hole): string | undefined {
  if (next.cause) return next.cause;
  if (next.field.widthBits !== undefined) return "this bit-field starts a new storage unit";
  return roundUp(offset * 8, next.alignBits) === next.offsetBits ? alignmentOf(next) : undefined;
}

function causeOfTail({ offset }: Hole, { layout, members }: Column): string | undefined {
  if (members.length === 0 || roundUp(offset * 8, layout.alignBits) !== layout.sizeBits) return undefined;
  const strictest = members.find(({ alignBits }) => alignBits === layout.alignBits);
  const origin = strictest ? `, set by '${strictest.name}'` : "";
  return `the size is rounded up to the alignment, ${layout.alignBits / 8}${origin}`;
}
