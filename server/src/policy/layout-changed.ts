import { isPadding } from "../link/compare/leaves";
import { membersIn } from "../link/compare/shape";
import type { SideShape } from "../link/pair";
import type { Member } from "../model/layout";
import { countOf } from "../model/text";
import { type CrossingType, type LockedLayout, type LockedMember, type LockedType, lockedMember } from "./lock";

interface Change {
  readonly clause: string;
  readonly member?: Member | undefined;
}

export function layoutFor({ target }: SideShape, { layouts }: LockedType): LockedLayout | undefined {
  return layouts.find(({ targets }) => targets.includes(target.name));
}

/** The first difference from the lock on each target. A member that is only renamed is no change. */
export function changesOf({ shapes }: CrossingType, locked: LockedType): (Change & { target: string })[] {
  return shapes.flatMap((shape) => {
    const before = layoutFor(shape, locked);
    const change = before && firstChange(shape, before);
    return change ? { ...change, target: shape.target.name } : [];
  });
}

function firstChange(shape: SideShape, before: LockedLayout): Change | undefined {
  const placeOf = ({ offset, size, bit, bits }: LockedMember): string =>
    size === undefined
      ? `${countOf(bits ?? 0, "bit")} at offset ${offset}, bit ${bit}`
      : `${countOf(size, "byte")} at offset ${offset}`;
  const members = membersIn(shape).filter(({ name }) => !isPadding(name));
  const names = new Set(members.map(({ name }) => name));
  const byName = new Map(before.members.map((each) => [each.name, each]));
  const lost = before.members.filter(({ name }) => !names.has(name) && !isPadding(name));
  for (const member of members) {
    const [now, old] = [placeOf(lockedMember(member)), byName.get(member.name)];
    const renamed = old ? -1 : lost.findIndex((each) => placeOf(each) === now);
    if (renamed >= 0) lost.splice(renamed, 1);
    else if (!old) return { member, clause: `'${member.name}' is new, with ${now}` };
    else if (placeOf(old) !== now) return { member, clause: `'${member.name}' takes ${now}, and took ${placeOf(old)}` };
  }
  const [size, align] = [shape.layout.sizeBits / 8, shape.layout.alignBits / 8];
  if (lost[0]) return { clause: `'${lost[0].name}' is gone, which took ${placeOf(lost[0])}` };
  if (size !== before.size) return { clause: `it takes ${countOf(size, "byte")}, and took ${before.size}` };
  return align === before.align ? undefined : { clause: `it aligns to ${align}, and aligned to ${before.align}` };
}
