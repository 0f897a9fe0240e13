import { isPadding } from "../boundary/compare/leaves";
import { membersIn } from "../boundary/compare/shape";
import type { SideShape } from "../boundary/pair";
import { bestBy, groupBy } from "../model/collections";
import type { Finding } from "../model/finding";
import type { Member } from "../model/layout";
import { countOf, listOf } from "../model/text";
import {
  type CrossingType,
  type Lock,
  type LockedLayout,
  type LockedMember,
  type LockedType,
  lockedMember,
} from "./lock";

interface Change {
  readonly clause: string;
  readonly member?: Member | undefined;
}

const CODE = "layout-changed";
const ADVICE = "If that is meant, run 'structlens lock'.";

/** A layout differs from the one in the lock. A member that is only renamed is no change. */
export function layoutChanges(
  lock: Lock,
  variant: string | undefined,
  types: readonly CrossingType[],
  wasChecked: (path: string) => boolean,
): Finding[] {
  const byName = groupBy(types, ({ name }) => name);
  const lockedPlaces = new Set(lock.types.map((locked) => `${lock.pathOf(locked)} ${locked.name}`));
  return lock.types.flatMap((locked, index): Finding[] => {
    const at = lock.json?.spanAt(["types", index, "name"]);
    // A lock from before there were variants holds for each.
    if ((locked.variant ?? variant) !== variant || !at) return [];
    const namesakes = byName.get(locked.name) ?? [];
    const inPlace = namesakes.filter(({ span }) => span.file.path === lock.pathOf(locked));
    const moved = namesakes.filter(({ span, name }) => !lockedPlaces.has(`${span.file.path} ${name}`));
    const candidates = inPlace.length > 0 ? inPlace : wasChecked(lock.pathOf(locked)) ? moved : [];
    // One file can define a name twice, in two branches of a conditional or in two strings.
    const [best] = bestBy(
      candidates.map((type) => ({ type, changes: changesOf(type, locked) })),
      ({ type, changes }) => type.shapes.filter((shape) => layoutFor(shape, locked)).length - 2 * changes.length,
    );
    if (!best) {
      const message = `'${locked.name}' of ${locked.file} is locked, and no longer found to cross. ${ADVICE}`;
      const gone = {
        code: CODE,
        severity: "info",
        span: at,
        type: locked.name,
        targets: [],
        message,
        related: [],
      } as const;
      return wasChecked(lock.pathOf(locked)) ? [gone] : [];
    }
    const [first] = best.changes;
    if (!first) return [];
    const alike = best.changes.filter(({ clause }) => clause === first.clause).map(({ target }) => target);
    return [
      {
        code: CODE,
        severity: "error",
        span: first.member?.field.span ?? best.type.span,
        type: locked.name,
        member: first.member?.name,
        targets: best.changes.map(({ target }) => target),
        message: `'${locked.name}' has changed on ${listOf(alike)}: ${first.clause}. ${ADVICE}`,
        related: [{ span: at, message: "it is locked here" }],
      },
    ];
  });
}

function layoutFor({ target }: SideShape, { layouts }: LockedType): LockedLayout | undefined {
  return layouts.find(({ targets }) => targets.includes(target.name));
}

function changesOf({ shapes }: CrossingType, locked: LockedType): (Change & { target: string })[] {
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
