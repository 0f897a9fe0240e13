import { type Hole, holesIn } from "../layout/padding";
import { Unresolved } from "../model/certainty";
import { groupBy, unique } from "../model/collections";
import { endOf, type Measurer, type Member, type RecordLayout } from "../model/layout";
import type { Target } from "../targets/target";

/** One record on one target. */
export interface Answer {
  readonly target: Target;
  readonly measurer: Measurer;
  readonly layout: RecordLayout | Unresolved;
  /** Where it is unresolved, those whose places are certain all the same. */
  readonly members?: readonly Member[];
}

/** The targets on which a record has one and the same layout. */
export interface Column {
  readonly targets: readonly string[];
  readonly measurer: Measurer;
  readonly layout: RecordLayout;
  readonly members: readonly Member[];
  readonly holes: readonly Hole[];
}

/** The targets on which something is unresolved for one reason. */
export interface Failure {
  readonly targets: readonly string[];
  readonly reason: string;
}

export function columnsOf(answers: readonly Answer[]): { columns: Column[]; failures: Failure[] } {
  const columns: Column[] = [];
  const failures: Failure[] = [];
  for (const same of groupBy(answers, signatureOf).values()) {
    const [{ layout, measurer }] = same;
    const targets = unique(same.map(({ target }) => target.name));
    if (layout instanceof Unresolved) failures.push({ targets, reason: layout.reason });
    else columns.push(columnOf(layout, measurer, targets));
  }
  return { columns, failures };
}

/** A column for each target. Those that share a layout may still owe it to different alignments. */
export function columnsApart(answers: readonly Answer[]): Column[] {
  return answers.flatMap(({ layout, measurer, target }) =>
    layout instanceof Unresolved ? [] : columnOf(layout, measurer, [target.name]),
  );
}

export function columnOf(layout: RecordLayout, measurer: Measurer, targets: readonly string[]): Column {
  const members = measurer.membersOf(layout.record);
  return { targets, measurer, layout, members, holes: holesIn(members, layout.sizeBits) };
}

/** Equal for answers that would be shown alike. */
export function signatureOf({ layout, measurer }: Answer): string {
  if (layout instanceof Unresolved) return layout.reason;
  const places = measurer.membersOf(layout.record).map((each) => `${each.name} ${each.offsetBits} ${endOf(each)}`);
  return [layout.sizeBits, layout.alignBits, ...places].join();
}

export function paddingOf({ holes }: Column): number {
  return holes.reduce((sum, { size }) => sum + size, 0);
}

export function isTail({ offset, size }: Hole, { layout }: Column): boolean {
  return (offset + size) * 8 === layout.sizeBits;
}

/** Every column's member names in one order, where conditionals give the targets different members. */
export function mergedNames(columns: readonly Column[]): string[] {
  const names = columns[0]?.members.map(({ name }) => name) ?? [];
  const known = new Set(names);
  for (const { members } of columns) {
    members.forEach(({ name }, index) => {
      if (known.has(name)) return;
      known.add(name);
      names.splice(names.indexOf(members[index - 1]?.name ?? "") + 1, 0, name);
    });
  }
  return names;
}
