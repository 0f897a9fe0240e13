import { namesakesOf } from "../boundary/compare/compare";
import { membersIn } from "../boundary/compare/shape";
import type { Comparison } from "../boundary/pair";
import { placeOf } from "../display/layout-table";
import { bytesIn } from "../display/numbers";
import { briefly, worstFirst } from "../display/verdict";
import { groupBy, unique } from "../model/collections";
import type { Member } from "../model/layout";
import { type Span, spanKey } from "../model/source";
import { countOf, listOf } from "../model/text";
import type { RecordType } from "../model/types";
import { basename } from "../workspace/paths";
import type { Markup } from "./markup";
import type { OpenFile, Pairing } from "./open-file";

const MOST_TWINS = 3;

export function isShared({ pair }: Pairing): boolean {
  return spanKey(pair.host.span) === spanKey(pair.device.span);
}

/** Where the other side is: its own definition, or for a shared one a kernel file that reads it. */
export function placeOfTwin(pairing: Pairing, open: OpenFile): Span | undefined {
  const { pair, twin } = pairing;
  const program = isShared(pairing) ? [...pair.programs].find((path) => path !== twin.span.file.path) : undefined;
  const file = program === undefined ? undefined : open.project.workspace.files.source(program)?.file;
  return file ? { file, offset: 0, length: 0 } : open.now(twin.span);
}

/** A hover's words on the other side of a record, or of one of its members. */
export function twinLines(open: OpenFile, record: RecordType, member: string | undefined, markup: Markup): string[] {
  const pairings = open.pairingsOf(record);
  const lines = pairings.slice(0, MOST_TWINS).flatMap((pairing) => {
    // What the last analysis found may no longer be so, and then only the link is given.
    const { isAnalysed } = open.project;
    const theirs = member === undefined || !isAnalysed || isShared(pairing) ? [] : counterparts(pairing, member);
    const place = theirs[0]?.member.field.span ?? placeOfTwin(pairing, open);
    if (!place || place.file.builtIn) return [];
    const name = theirs[0] ? `${pairing.twin.name}.${theirs[0].member.name}` : pairing.twin.name;
    const file = basename(place.file.path);
    const link = isShared(pairing)
      ? `Shared with ${markup.link(markup.prose(file), place)}`
      : `${markup.prose(sideOfTwin(pairing))} twin ${markup.link(`${markup.code(name)} in ${markup.prose(`${file}:${place.file.positionAt(place.offset).line}`)}`, place)}`;
    if (!isAnalysed) return link;
    const places = Array.from(
      groupBy(theirs, (each) => placeOf(each.member, open.settings.numbers).join(", size ")),
      ([figures, same]) => `offset ${figures} on ${listOf(unique(same.map(({ target }) => target)))}`,
    );
    if (places.length === 0) return `${link} · ${verdictOn(pairing, open, markup)}`;
    return `${link} · ${theirs.some(({ differs }) => differs) ? `${markup.bold("differs")}: ` : ""}${markup.prose(places.join("; "))}`;
  });
  const more = pairings.length - MOST_TWINS;
  return more > 0 ? [...lines, `And ${countOf(more, "more twin")}.`] : lines;
}

function sideOfTwin({ pair, side }: Pairing): string {
  const name = pair.nouns[side === "host" ? "device" : "host"].replace(/^the | side$/g, "");
  return name.charAt(0).toUpperCase() + name.slice(1);
}

function verdictOn(pairing: Pairing, open: OpenFile, markup: Markup): string {
  const { pair, side } = pairing;
  const [worst] = worstFirst(pair);
  if (worst?.divergence) {
    const member = worst.divergence.kind === "size" ? undefined : worst.divergence[side];
    const figures = (["host", "device"] as const).map((each) => briefly(pair, worst, each, open.settings.numbers));
    return markup.bold("differs") + markup.prose(`${member ? ` at '${member.name}'` : ""}: ${figures.join(", ")}`);
  }
  const [gap] = pair.gaps;
  if (gap) return markup.prose(`not checked on ${gap.target.name}: ${gap.why.reason}.`);
  const others = [...pair.comparisons.values()].map((each) => each[side === "host" ? "device" : "host"]);
  const sizes = unique(others.map(({ layout }) => bytesIn(open.settings.numbers, layout.sizeBits / 8)));
  return markup.prose(`matches: ${sizes.join(" or ")} on ${listOf(unique(others.map(({ target }) => target.name)))}`);
}

/** The other side's member on each of its targets: the one of that name, or else the one in that position. */
function counterparts({ pair, side }: Pairing, name: string): { member: Member; target: string; differs: boolean }[] {
  const other = side === "host" ? "device" : "host";
  return [...pair.comparisons.values()].flatMap((comparison: Comparison) => {
    const [ours, theirs] = [membersIn(comparison[side]), membersIn(comparison[other])];
    const own = ours.find((each) => each.name === name);
    const namesakes = namesakesOf(comparison[side], comparison[other]);
    const inPosition = own && ours.length === theirs.length ? theirs[ours.indexOf(own)] : undefined;
    const member =
      (own && namesakes.get(own)) ?? ([...namesakes.values()].includes(inPosition as Member) ? undefined : inPosition);
    if (!own || !member) return [];
    const isElsewhere = own.offsetBits !== member.offsetBits || comparison.divergence?.[side] === own;
    return {
      member,
      target: comparison[other].target.name,
      differs: comparison.divergence !== undefined && isElsewhere,
    };
  });
}
