import { isPadding } from "../link/compare/leaves";
import type { Pair, SideShape } from "../link/pair";
import { bestBy, cached, groupBy, unique } from "../model/collections";
import { type Placement, type RecordLayout, roundUp } from "../model/layout";
import { spanKey } from "../model/source";
import { recordIn, withoutAliases } from "../model/types";
import { isDotnet } from "../targets/dotnet";

/** The members from `first` to `last`, which some side declares together and so move together. */
export interface Run {
  readonly first: number;
  readonly last: number;
}

export interface MemberOrder {
  readonly runs: readonly Run[];
  /** The size that each layout would have, in the order in which they were given. */
  readonly sizesBits: readonly number[];
}

const MOST_MEMBERS = 500;

/** An order that makes a record smaller on some target and larger on none, and in which twins still agree. */
export function tighterOrder(layouts: readonly RecordLayout[]): MemberOrder | undefined {
  const count = layouts[0]?.placements.length ?? 0;
  if (count < 3 || count > MOST_MEMBERS || !layouts.every((layout) => isMovable(layout, count))) return undefined;
  const left = runsOf(layouts, count);
  // `data[]`, `data[0]` and `data[1]` all mean that more follows.
  const tail = layouts.some(endsOpen) ? left.splice(-1) : [];
  // A record at the start is C's way of inheriting, and pointers to the two are cast into each other.
  const isDerived = layouts.some(
    ({ placements: [first] }) =>
      first && withoutAliases(first.field.type).kind === "record" && !recordIn(first.field.type)?.span.file.builtIn,
  );
  const runs = isDerived ? left.splice(0, 1) : [];
  let ends = layouts.map((layout) => place(layout, runs).endBits);
  while (left.length > 0) {
    const waste = ({ first }: Run): number =>
      layouts.reduce((sum, layout, at) => sum + roundUp(ends[at] ?? 0, alignOf(layout, first)) - (ends[at] ?? 0), 0);
    const strictness = ({ first }: Run): number => layouts.reduce((sum, layout) => sum + alignOf(layout, first), 0);
    const [next] = bestBy(
      bestBy(left, (run) => -waste(run)),
      strictness,
    ) as [Run];
    runs.push(...left.splice(left.indexOf(next), 1));
    ends = layouts.map((layout, at) => place(layout, [next], ends[at]).endBits);
  }
  runs.push(...tail);

  const placed = layouts.map((layout) => ({ layout, ...place(layout, runs) }));
  const placesBefore = ({ layout }: (typeof placed)[number]): string =>
    [layout.sizeBits, ...layout.placements.map(({ offsetBits }) => offsetBits)].join();
  const staysAlike = [...groupBy(placed, placesBefore).values()].every(
    (alike) => unique(alike.map(({ sizeBits, offsets }) => [sizeBits, ...offsets].join())).length === 1,
  );
  const savings = placed.map(({ layout, sizeBits }) => layout.sizeBits - sizeBits);
  if (!staysAlike || Math.min(...savings) < 0 || Math.max(...savings) === 0) return undefined;
  return { runs, sizesBits: placed.map(({ sizeBits }) => sizeBits) };
}

/** Bit-fields and explicit padding are arranged on purpose, and a base or a hidden pointer is no member to move. */
function isMovable(layout: RecordLayout, count: number): boolean {
  const { record, placements } = layout;
  const isPlain = ({ field }: Placement): boolean =>
    field.written !== undefined && field.widthBits === undefined && !isPadding(field.name ?? "pad");
  if (record.isUnion || placements.length !== count || !placements.every(isPlain)) return false;
  const body = record.body();
  // Constructors run, and a defaulted comparison compares, in the members' order.
  const isOrdered =
    "reason" in body ||
    body.cpp?.declaresConstructorOrDestructor ||
    record.span.file.text.slice(record.span.offset, record.end.offset).includes("<=>");
  if (isOrdered) return false;
  const { offsets, sizeBits } = place(layout, [{ first: 0, last: count - 1 }]);
  return sizeBits === layout.sizeBits && placements.every(({ offsetBits }, index) => offsetBits === offsets[index]);
}

function place(layout: RecordLayout, runs: readonly Run[], startBits = 0) {
  const offsets: number[] = [];
  let endBits = startBits;
  for (const { alignBits, sizeBits } of runs.flatMap(({ first, last }) => layout.placements.slice(first, last + 1))) {
    offsets.push(roundUp(endBits, alignBits));
    endBits = roundUp(endBits, alignBits) + sizeBits;
  }
  return { offsets, endBits, sizeBits: roundUp(endBits, layout.alignBits) };
}

function alignOf({ placements }: RecordLayout, index: number): number {
  return placements[index]?.alignBits ?? 8;
}

function runsOf(layouts: readonly RecordLayout[], count: number): Run[] {
  const startsDeclaration = (index: number): boolean =>
    layouts.every(({ placements }) => placements[index]?.field.written?.index === 0);
  const starts = Array.from({ length: count }, (_, index) => index).filter(startsDeclaration);
  return starts.map((first, at) => ({ first, last: (starts[at + 1] ?? count) - 1 }));
}

function endsOpen({ placements }: RecordLayout): boolean {
  const last = placements.at(-1);
  const type = last && withoutAliases(last.field.type);
  return type?.kind === "array" && (type.count ?? 0) <= 1;
}

/** Pairs that share a definition, at any remove. They can only be reordered all together. */
export interface Family {
  readonly pairs: readonly Pair[];
  /** Empty unless every pair agrees, member for member. */
  readonly shapes: readonly SideShape[];
}

const familiesByPairs = new WeakMap<readonly Pair[], ReadonlyMap<Pair, Family>>();

export function familiesOf(all: readonly Pair[]): ReadonlyMap<Pair, Family> {
  return cached(familiesByPairs, all, () => {
    const keysOf = ({ host, device }: Pair): string[] => [host, device].map(({ span }) => spanKey(span));
    const byDefinition = groupBy(
      all.flatMap((pair) => keysOf(pair).map((key) => ({ key, pair }))),
      ({ key }) => key,
    );
    const families = new Map<Pair, Family>();
    for (const start of all) {
      if (families.has(start)) continue;
      const keys = new Set(keysOf(start));
      for (const key of keys)
        for (const each of byDefinition.get(key) ?? [])
          keys.add(keysOf(each.pair)[0] ?? key).add(keysOf(each.pair)[1] ?? key);
      const pairs = unique([...keys].flatMap((key) => byDefinition.get(key)?.map(({ pair }) => pair) ?? []));
      const comparisons = pairs.flatMap((pair) => [...pair.comparisons.values()]);
      const offsetsOf = ({ layout }: SideShape): string => layout.placements.map((each) => each.offsetBits).join();
      const corresponds =
        pairs.every(({ status }) => status === "agree") &&
        // Orders are worked out by C's rules alone.
        comparisons.every(({ host, device }) => !isDotnet(host.target) && offsetsOf(host) === offsetsOf(device));
      const family = { pairs, shapes: corresponds ? comparisons.flatMap(({ host, device }) => [host, device]) : [] };
      for (const pair of pairs) families.set(pair, family);
    }
    return families;
  });
}
