import { Unresolved } from "../model/certainty";
import { flatMapped, groupBy } from "../model/collections";
import type { Measurer, Member, Placement, RecordLayout } from "../model/layout";
import { LIMITS } from "../model/limits";
import { integer, type RecordType, recordIn, type Type } from "../model/types";
import { traitsOf } from "./subobjects";

/** A member, with the classes from the whole record down to the one that declares it. */
interface Found {
  readonly member: Member;
  readonly path: readonly RecordType[];
}

const TABLE_POINTER: Type = { kind: "pointer", pointee: () => ({ kind: "void" }) };
const DESCRIPTIONS: Readonly<Record<string, string>> = {
  vtable: "virtual function table *",
  vbtable: "virtual base table *",
  vtordisp: "virtual base displacement",
};

export function membersIn(layout: RecordLayout, measurer: Measurer): readonly Member[] {
  const { record: whole, parts } = layout;
  if (!parts || parts.bases.length + parts.virtualBases.length + parts.tablePointers.length === 0)
    return ownMembers(layout, measurer);
  const found: Found[] = [];
  const addImplicit = (word: string, type: Type, offsetBits: number, path: readonly RecordType[]): void => {
    const name = `(${word})`;
    const { span } = path.at(-1) ?? whole;
    const field = { name, type, typeText: DESCRIPTIONS[word] ?? word, span, packed: false, isImplicit: true };
    found.push({ member: { ...measurer.extentOf(type), field, name, offsetBits, rule: "type" }, path });
  };
  const visit = (path: readonly RecordType[], offsetBits: number): void => {
    const own = measurer.layoutOf(path.at(-1) ?? whole);
    const { bases = [], tablePointers = [] } = own.parts ?? {};
    for (const part of [...tablePointers, ...bases].sort((a, b) => a.offsetBits - b.offsetBits)) {
      if ("record" in part) visit([...path, part.record], offsetBits + part.offsetBits);
      else addImplicit(part.name, TABLE_POINTER, offsetBits + part.offsetBits, path);
    }
    for (const member of ownMembers(own, measurer))
      found.push({ member: { ...member, offsetBits: offsetBits + member.offsetBits }, path });
  };
  visit([whole], 0);
  for (const { record, offsetBits, hasDisplacement } of parts.virtualBases.toSorted(
    (a, b) => a.offsetBits - b.offsetBits,
  )) {
    if (hasDisplacement) addImplicit("vtordisp", integer("int", true), offsetBits - 32, [whole, record]);
    visit([whole, record], offsetBits);
  }
  const byName = groupBy(found, ({ member }) => member.name);
  return found.map((each) => ({ ...each.member, name: nameOf(each, byName.get(each.member.name) ?? []) }));
}

function ownMembers({ placements }: RecordLayout, measurer: Measurer): readonly Member[] {
  if (placements.every(isNamed)) return placements;
  return flatMapped(placements, (placement): readonly Member[] => {
    if (isNamed(placement)) return [placement];
    const { type, widthBits } = placement.field;
    const anonymous = widthBits === undefined ? recordIn(type) : undefined;
    const inner = anonymous ? measurer.membersOf(anonymous) : [];
    return inner.map((member) => ({ ...member, offsetBits: placement.offsetBits + member.offsetBits }));
  });
}

function isNamed(placement: Placement): placement is Member {
  return placement.name !== undefined;
}

/** The bare name for a member that hides all its namesakes, and otherwise as much of its path as tells it from them. */
function nameOf(found: Found, namesakes: readonly Found[]): string {
  const { member, path } = found;
  const others = namesakes.filter((other) => other !== found);
  const holder = path.at(-1) as RecordType;
  const hides = (other: Found): boolean =>
    other.path.slice(0, -1).includes(holder) || isVirtualBaseOf(holder, other.path[1]);
  if (path.length === 1 || others.every(hides)) return member.name;
  const isAlone = others.every((other) => other.path.at(-1) !== holder);
  return [...(isAlone ? [holder] : path.slice(1)).map(({ name }) => name), member.name].join("::");
}

function isVirtualBaseOf(derived: RecordType, base: RecordType | undefined): boolean {
  const reached = new Set([derived]);
  for (const record of reached) {
    for (const each of traitsOf(record).bases) {
      if (each.isVirtual && each.record === base) return true;
      reached.add(each.record);
    }
  }
  return false;
}

const counts = new WeakMap<RecordType, number>();

/** Classes that each derive from the one before twice double their bases at every level. */
export function refuseTooManyBases(record: RecordType): number {
  const count =
    counts.get(record) ?? traitsOf(record).bases.reduce((sum, base) => sum + 1 + refuseTooManyBases(base.record), 0);
  counts.set(record, count);
  if (count > LIMITS.instances) throw new Unresolved(`it has more than ${LIMITS.instances} base classes`);
  return count;
}
