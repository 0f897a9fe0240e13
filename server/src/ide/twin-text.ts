import { placeOf } from "../display/layout-table";
import { bytesIn } from "../display/numbers";
import { briefly, worstFirst } from "../display/verdict";
import { namesakesOf } from "../link/compare/compare";
import { membersIn } from "../link/compare/shape";
import type { Comparison } from "../link/pair";
import { groupBy, unique } from "../model/collections";
import type { Member } from "../model/layout";
import type { Span } from "../model/source";
import { countOf, listOf } from "../model/text";
import type { RecordType } from "../model/types";
import { basename } from "../workspace/paths";
import { twinsIn } from "./digest";
import type { Markup } from "./markup";
import type { OpenFile } from "./open-file";
import type { Pairing } from "./pair-index";
import { isShared, sideOfTwin, writtenPlaceOfTwin } from "./twins";

const MOST_TWINS = 3;

export function placeOfTwin(pairing: Pairing, open: OpenFile): Span | undefined {
  return open.now(writtenPlaceOfTwin(pairing, open.project.workspace.files));
}

/** A hover's words on the other side of a record, or of one of its members. */
export function twinLines(open: OpenFile, record: RecordType, member: string | undefined, markup: Markup): string[] {
  const { project } = open;
  if (!project.isAnalysed) {
    // What the last analysis found may no longer be so, and then only the link is given.
    const twins = project.digest ? twinsIn(project.digest, record, project.workspace.files) : [];
    return firstOf(twins, ({ side, name, place }) => place && linkTo(side, name, place, record, markup));
  }
  return firstOf(open.pairingsOf(record), (pairing) => {
    const theirs = member === undefined || isShared(pairing) ? [] : counterparts(pairing, member);
    const place = theirs[0]?.member.field.span ?? placeOfTwin(pairing, open);
    if (!place || place.file.builtIn) return undefined;
    const name = theirs[0] ? `${pairing.twin.name}.${theirs[0].member.name}` : pairing.twin.name;
    const link = linkTo(sideOfTwin(pairing), name, place, record, markup);
    const places = Array.from(
      groupBy(theirs, (each) => placeOf(each.member, open.settings.numbers).join(", size ")),
      ([figures, same]) => `offset ${figures} on ${listOf(unique(same.map(({ target }) => target)))}`,
    );
    if (places.length === 0) return `${link} · ${verdictOn(pairing, open, markup)}`;
    return `${link} · ${theirs.some(({ differs }) => differs) ? `${markup.bold("differs")}: ` : ""}${markup.prose(places.join("; "))}`;
  });
}

function firstOf<Twin>(twins: readonly Twin[], lineOf: (twin: Twin) => string | undefined): string[] {
  const lines = twins.slice(0, MOST_TWINS).flatMap((twin) => lineOf(twin) ?? []);
  const more = twins.length - MOST_TWINS;
  return more > 0 ? [...lines, `And ${countOf(more, "more twin")}.`] : lines;
}

function linkTo(side: string | undefined, name: string, place: Span, own: RecordType, markup: Markup): string {
  if (side === undefined && place.file.path === own.span.file.path) return "Shared by host and device";
  const file = basename(place.file.path);
  if (side === undefined) return `Shared with ${markup.link(markup.prose(file), place)}`;
  const where = markup.prose(`${file}:${place.file.positionAt(place.offset).line}`);
  return `${markup.prose(side)} twin ${markup.link(`${markup.code(name)} in ${where}`, place)}`;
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
