import type { Pair, SideShape } from "../link/pair";
import { unique, uniqueBy } from "../model/collections";
import type { Edit, Fix } from "../model/edit";
import type { RecordLayout } from "../model/layout";
import { type Span, spanKey } from "../model/source";
import { countOf } from "../model/text";
import { type Run, tighterOrder } from "../rules/member-order";
import { whyNotOurs } from "./foreign-files";
import { unionHolding } from "./holders";
import { positionalInitialiser } from "./initialisers";
import { placeOf, riskOf } from "./risk";
import { type Analysis, holds } from "./verify";

/** An action that would be possible, but for a reason that the user can remove. */
export interface Declined {
  readonly title: string;
  readonly reason: string;
}

/** Puts the members of a type and of all its twins in a tighter order. Undefined if there is none. */
export function reorderMembers(
  shapes: readonly SideShape[],
  pairs: readonly Pair[],
  analysis: Analysis,
): Fix | Declined | undefined {
  const layouts = shapes.map(({ layout }) => layout);
  const order = tighterOrder(layouts);
  if (!order) return undefined;
  const saved = layouts.map(({ sizeBits }, index) => (sizeBits - (order.sizesBits[index] ?? 0)) / 8);
  const amount = `${Math.min(...saved) < Math.max(...saved) ? "up to " : ""}${countOf(Math.max(...saved), "byte")}`;
  const definitions = uniqueBy(layouts, ({ record }) => spanKey(record.span));
  const title = `reorder the members${definitions.length > 1 ? " on both sides" : ""} to save ${amount}`;

  const { workspace, boundary } = analysis;
  const edits: Edit[] = [];
  for (const layout of definitions) {
    const { record } = layout;
    const builds = boundary.builds.filter(({ view }) =>
      view.unit.sources.some(({ file }) => file === record.span.file),
    );
    const joined = unique(builds.flatMap(({ view }) => view.unit.sources)).filter(({ file }) => !file.builtIn);
    const definer = workspace.files.source(record.span.file.path);
    const union = definer && unionHolding(record, [...workspace.graph.reaching(definer), ...joined]);
    if (union)
      return { title, reason: `the union at ${placeOf(union.span, workspace)} may read its members by their places` };
    const initialiser = positionalInitialiser(record, workspace, { byName: true, joined });
    if (initialiser)
      return { title, reason: `${placeOf(initialiser, workspace)} may initialise it in the members' order` };
    const own = editsFor(layout, order.runs);
    if (!own)
      return {
        title,
        reason: `the members at ${placeOf(layout.record.span, workspace)} are not plain, independent declarations in a row`,
      };
    edits.push(...own);
  }
  // Verification edits bytes, which takes ASCII. What else is moved stands in comments.
  const inAscii = edits.map(({ span, text }) => ({ span, text: text.replace(/[^\s!-~]/g, "?") }));
  return holds(inAscii, pairs, analysis)
    ? { title, edits, risk: definitions.map((layout) => riskOfMoving(layout, definitions, analysis)).find(Boolean) }
    : { title, reason: "another pair or an assertion would break" };
}

function riskOfMoving(
  { record, placements }: RecordLayout,
  all: readonly RecordLayout[],
  analysis: Analysis,
): string | undefined {
  const members = placements.map(({ field }) => field.span);
  const twins = all.map((layout) => layout.record.span);
  return whyNotOurs(record.span.file, analysis.workspace) ?? riskOf({ members, twins }, record, analysis);
}

const COMMENT = String.raw`\/\/[^\r\n]*|\/\*(?:[^*]|\*(?!\/))*\*\/`;
const DECLARATION_END = new RegExp(`(?:${COMMENT}|[^;#"\\\\/]|/(?![/*]))*;`, "y");
const TRAILING_COMMENTS = new RegExp(`(?:[ \\t]*(?:${COMMENT}))*`, "y");
const ONLY_COMMENTS = new RegExp(`^(?:\\s|${COMMENT})*$`);

/** Each run, with the comments above it and at the end of its line, takes the place of another. */
function editsFor({ record, placements }: RecordLayout, order: readonly Run[]): Edit[] | undefined {
  const { file } = record.span;
  const { text } = file;
  const matchEnd = (pattern: RegExp, from: number): number => {
    pattern.lastIndex = from;
    return pattern.test(text) ? pattern.lastIndex : Number.NaN;
  };
  const slots = new Map<Run, Span>();
  let previousEnd: number | undefined;
  for (const run of order.toSorted((a, b) => a.first - b.first)) {
    const fields = placements.slice(run.first, run.last + 1).map(({ field }) => field);
    const [start, last] = [fields[0]?.written?.start, fields.at(-1)];
    // A macro may stand for a member's type, but not for its name, which then may bring more with it.
    const isWritten = fields.every(({ span, name }) => span.file === file && text.startsWith(name ?? "", span.offset));
    if (!start || !last || !isWritten || start.span.file !== file) return undefined;
    previousEnd ??= matchEnd(TRAILING_COMMENTS, text.lastIndexOf("{", start.span.offset) + 1);
    const gap = text.slice(previousEnd, start.span.offset);
    const codeEnd = matchEnd(DECLARATION_END, last.span.offset);
    const end = withContinuation(text, codeEnd, matchEnd(TRAILING_COMMENTS, codeEnd));
    // A type that is defined in a member, or a default that reads another member, has to come before its use.
    const words = text.slice(start.span.offset, codeEnd).replace(new RegExp(COMMENT, "g"), "");
    const defaults =
      words
        .match(/[={][^;]*/g)
        ?.join()
        .match(/\w+/g) ?? [];
    if (
      /\b(enum|struct|union|class)\b[^;=]*\{/.test(words) ||
      defaults.some((word) => word === "this" || record.memberNames().includes(word))
    )
      return undefined;
    const offset = previousEnd + gap.length - gap.trimStart().length;
    if (!ONLY_COMMENTS.test(gap) || !(end > last.span.offset) || /^\s*#/m.test(text.slice(offset, end)))
      return undefined;
    slots.set(run, { file, offset, length: end - offset });
    previousEnd = end;
  }
  const textOf = ({ offset, length }: Span): string => text.slice(offset, offset + length);
  const edits = Array.from(slots.values(), (span, index) => ({
    span,
    text: textOf(slots.get(order[index] as Run) as Span),
  }));
  // A `//` comment would swallow whatever follows it on its new line.
  const swallows = ({ span, text: moved }: Edit): boolean =>
    /\/\/[^\r\n]*$/.test(moved) &&
    !/^[ \t]*[\r\n]/.test(text.slice(span.offset + span.length, span.offset + span.length + 200));
  return edits.some(swallows) ? undefined : edits.filter((edit) => edit.text !== textOf(edit.span));
}

/** A comment at the end of a line goes on in those that are indented further than its member on the lines below. */
function withContinuation(text: string, codeEnd: number, end: number): number {
  const comment = text.slice(codeEnd, end).search(/\/[/*]/);
  if (comment < 0) return end;
  const indent = (/[^\r\n]*$/.exec(text.slice(Math.max(0, codeEnd - 400), codeEnd + comment))?.[0] ?? "").length;
  const line = new RegExp(`(?:\\r\\n|\\n|\\r)([ \\t]+)(?:${COMMENT})`, "y");
  const own = /^[ \t]*/.exec(text.slice(codeEnd + comment - indent, codeEnd))?.[0].length ?? 0;
  let reached = end;
  for (line.lastIndex = end; (line.exec(text)?.[1]?.length ?? 0) > own; ) reached = line.lastIndex;
  return reached;
}
