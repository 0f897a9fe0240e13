import type { Pair } from "../link/pair";
import { Unresolved } from "../model/certainty";
import { cached, unique } from "../model/collections";
import { endOf, type Measurer, type Member } from "../model/layout";
import type { Span } from "../model/source";
import { capitalised, listOf } from "../model/text";
import { type RecordType, recordIn, withoutAliases } from "../model/types";
import { assumedClauses } from "./assumptions";
import { type Answer, type Column, columnOf, columnsOf, mergedNames } from "./columns";
import type { Box, Picture, Place, Side, Verdict } from "./picture-data";
import { describeDivergence, sideName, worstFirst } from "./verdict";

export interface PictureOptions {
  readonly cacheLine: number;
  /** Undefined for a place that cannot be opened. */
  readonly placeOf: (span: Span) => Place | undefined;
}

interface Drawn {
  readonly name: string;
  readonly column: Column;
  readonly role: Side["role"];
  readonly heading?: string;
  readonly diverging?: Member | undefined;
}

/** A record on its targets, and beside it the twin of the pair that it is in. */
export function pictureOf(
  name: string,
  answers: readonly Answer[],
  pair: Pair | undefined,
  options: PictureOptions,
): Picture {
  const { columns, failures } = columnsOf(answers);
  const compared = pair && pair.comparisons.size > 0 ? pair : undefined;
  const { drawn, verdict } = compared ? acrossPair(compared) : acrossTargets(name, columns);
  const assumed = assumedClauses(drawn.flatMap(({ column }) => column.layout.assumed));
  const gaps = (pair?.gaps ?? []).map(({ side, why }) => `The ${side}'s type was not checked: ${why.reason}.`);
  return {
    name,
    verdict,
    notes: unique([
      ...failures.map(({ targets, reason }) => `Unresolved on ${listOf(targets)}: ${reason}.`),
      ...(failures.length > 0 ? [] : gaps),
      ...assumed.map((clause) => `Assumes that ${clause}.`),
    ]),
    cacheLine: options.cacheLine,
    sides: drawn.map((each) => sideOf(each, options)),
  };
}

/** The host and device that part come first, so that they lie next to each other. */
function acrossPair(pair: Pair): { drawn: Drawn[]; verdict: Picture["verdict"] } {
  const all = worstFirst(pair);
  const drawnFor = (role: "host" | "device"): Drawn[] =>
    columnsOf(all.map((each) => each[role])).columns.map((column) => {
      const own = all.find((each) => each[role].layout === column.layout);
      return { name: pair[role].name, column, role, heading: sideName(pair, role), diverging: own?.divergence?.[role] };
    });
  const [hosts, devices] = [drawnFor("host"), drawnFor("device")];
  const drawn = [...hosts.slice(0, 1), ...devices, ...hosts.slice(1)];
  return { drawn, verdict: verdictOn(pair) };
}

function verdictOn(pair: Pair): Verdict {
  const divergence = describeDivergence(pair);
  if (divergence) return { agrees: false, text: divergence };
  const unchecked = unique(pair.gaps.map(({ target }) => target.name));
  if (unchecked.length > 0)
    return { agrees: false, isPartial: true, text: `Checked only in part: not on ${listOf(unchecked)}.` };
  return { agrees: true, text: `${capitalised(sideName(pair, "host"))} and ${sideName(pair, "device")} agree.` };
}

function acrossTargets(name: string, columns: readonly Column[]): { drawn: Drawn[]; verdict: undefined } {
  const byName = columns.map(({ members }) => new Map(members.map((member) => [member.name, member])));
  const placeIn = (member: Member | undefined): string => (member ? `${member.offsetBits} ${endOf(member)}` : "");
  const first = mergedNames(columns).find((each) => unique(byName.map((side) => placeIn(side.get(each)))).length > 1);
  const drawn = columns.map((column, index) => ({
    name,
    column,
    role: undefined,
    diverging: byName[index]?.get(first ?? ""),
  }));
  return { drawn, verdict: undefined };
}

function sideOf({ name, column, role, heading, diverging }: Drawn, { placeOf }: PictureOptions): Side {
  const { measurer, layout, targets } = column;
  const indexes = new Map<RecordType, number>([[layout.record, 0]]);
  const records: Box[][] = [];
  // The map grows while it is walked, so each record is listed once however often it is held.
  for (const record of indexes.keys()) {
    const { members, holes } = record === layout.record ? column : columnOf(measurer.layoutOf(record), measurer, []);
    const boxes = members.map((member): Box => {
      const held = openableIn(member, measurer);
      return {
        name: member.name,
        type: member.field.typeText,
        offsetBits: member.offsetBits,
        sizeBits: endOf(member) - member.offsetBits,
        place: placeOf(member.field.span),
        holds: held && cached(indexes, held, () => indexes.size),
        diverges: member === diverging || undefined,
      };
    });
    const padding = holes.map(({ offset, size }): Box => ({ offsetBits: offset * 8, sizeBits: size * 8 }));
    records.push([...boxes, ...padding].sort((a, b) => a.offsetBits - b.offsetBits));
  }
  const place = placeOf(layout.record.span);
  return { name, role, heading, targets, place, size: layout.sizeBits / 8, align: layout.alignBits / 8, records };
}

/** The record that a member is, or has at the start of its array. A built-in vector's insides would only be noise. */
function openableIn({ field, sizeBits }: Member, measurer: Measurer): RecordType | undefined {
  const record = sizeBits > 0 ? recordIn(field.type) : undefined;
  const isVector = record?.span.file.builtIn && record.isUnion && withoutAliases(field.type) === record;
  if (!record || isVector || record.body() instanceof Unresolved) return undefined;
  return measurer.membersOf(record).length > 0 ? record : undefined;
}
