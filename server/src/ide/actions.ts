import { declinedFix } from "../fixes/declined";
import { pinLayout } from "../fixes/pin";
import { type Declined, reorderMembers } from "../fixes/reorder";
import { type Analysis, verifiedFixes } from "../fixes/verify";
import type { SideShape } from "../link/pair";
import { Unresolved } from "../model/certainty";
import { cached, unique, uniqueBy } from "../model/collections";
import { type Edit, type Fix, isSafe } from "../model/edit";
import type { Finding } from "../model/finding";
import { type Span, spanKey } from "../model/source";
import { shortListOf } from "../model/text";
import type { RecordType } from "../model/types";
import { type Family, familiesOf } from "../rules/member-order";
import { basename } from "../workspace/paths";
import { unqualified } from "../workspace/view";
import { type Decision, decisionsAbout } from "./decisions";
import type { Defined, OpenFile } from "./open-file";
import type { Problem } from "./problems";

export interface Action {
  readonly kind: "fix" | "rewrite";
  readonly change: Fix | Declined;
  readonly mends?: Problem | undefined;
  readonly isPreferred?: boolean;
}

/** Verification reads programs again, and an editor asks at every move of the cursor. */
const fixesByFinding = new WeakMap<Finding, readonly (Fix | Declined)[]>();
const reordersByAnalysis = new WeakMap<Analysis, WeakMap<RecordType, Fix | Declined | null>>();

/** `problems` are those of the file. Rewrites that mend none of them are offered only with `withRewrites`. */
export function actionsAt(
  stretch: Span,
  problems: readonly Problem[],
  withRewrites: boolean,
  open: OpenFile,
  analysis: Analysis,
): Action[] {
  const here = onLinesOf(stretch, problems);
  const fixes = uniqueBy(here, ({ finding }) => finding).flatMap((mends) => fixesFor(mends, open, analysis));
  if (!open.project.workspace.languageOf(open.source).family.hasRewrites) return fixes;

  const hint = here.find(({ finding }) => finding.code === "wasted-padding");
  const failed = here.find(({ finding }) => finding.code === "assertion-failed");
  const defined = hint || withRewrites ? open.definedAround(hint?.span.offset ?? stretch.offset) : undefined;
  const reorder = defined && reorderOf(defined, open, analysis);
  const pins = defined && withRewrites ? pinLayout(defined, shapesOf(defined), open.project.workspace) : [];
  return [
    ...fixes,
    ...(failed ? newPinsFor(failed, open) : []),
    ...(reorder ? [{ kind: hint ? "fix" : "rewrite", change: titled(reorder, open), mends: hint } as const] : []),
    ...pins.map((change): Action => ({ kind: "rewrite", change })),
  ];
}

/** What the user can decide about the type at a place. Unless `isAsked`, only where it is marked as not checked. */
export function decisionsAt(stretch: Span, problems: readonly Problem[], isAsked: boolean, open: OpenFile): Decision[] {
  const note = onLinesOf(stretch, problems).find(({ finding }) => finding.code === "unresolved-layout");
  const defined = note || isAsked ? open.definedAround(note?.span.offset ?? stretch.offset) : undefined;
  return defined ? decisionsAbout(defined, open) : [];
}

function onLinesOf({ file, offset, length }: Span, problems: readonly Problem[]): Problem[] {
  const lineOf = (at: number): number => file.positionAt(at).line;
  const [first, last] = [lineOf(offset), lineOf(offset + length)];
  return problems.filter(({ span }) => first <= lineOf(span.offset) && lineOf(span.offset) <= last);
}

/** The verified fixes of a problem, or else why there is none. */
function fixesFor(mends: Problem, open: OpenFile, analysis: Analysis): Action[] {
  const { finding } = mends;
  const changes = cached(fixesByFinding, finding, () => {
    const verified = verifiedFixes(finding, analysis);
    return verified.length > 0 ? verified : [declinedFix(finding, analysis) ?? []].flat();
  });
  return changes.map((change, index) => ({
    kind: "fix",
    change: titled(change, open),
    mends,
    isPreferred: index === 0 && "edits" in change && isSafe(change),
  }));
}

function reorderOf(defined: Defined, open: OpenFile, analysis: Analysis): Fix | Declined | null {
  const reorders = cached(reordersByAnalysis, analysis, () => new WeakMap());
  const { pairs, shapes } = movableShapes(defined, open);
  return cached(reorders, defined.record, () => reorderMembers(shapes, pairs, analysis) ?? null);
}

/** For a false assertion that pinning wrote. It is never preferred, since the assertion may be the one that is right. */
function newPinsFor(mends: Problem, open: OpenFile): Action[] {
  const { file, offset } = mends.span;
  const statement = file.text.slice(offset, file.text.indexOf(";", offset));
  const words = new Set(statement.match(/\w+/g));
  const before = open.definedIn({ file, offset: 0, length: offset });
  const defined = before.findLast(({ name }) => words.has(unqualified(name)));
  const replacesIt = ({ span }: Edit): boolean => span.offset <= offset && offset < span.offset + span.length;
  return (defined ? pinLayout(defined, shapesOf(defined), open.project.workspace) : [])
    .filter((change) => "edits" in change && change.edits.some(replacesIt))
    .map((change) => ({ kind: "fix", change, mends }));
}

/** An editor shows nothing of an action but its title, so that names the other files that it edits, and its risk. */
function titled(change: Fix | Declined, open: OpenFile): Fix | Declined {
  if (!("edits" in change)) return change;
  const files = unique(change.edits.map(({ span }) => span.file));
  const others = files.filter((file) => file !== open.file).map(({ path }) => basename(path));
  const here = others.length < files.length ? ["this file"] : [];
  const where = others.length > 0 ? `, in ${shortListOf([...here, ...others], 3)}` : "";
  const risk = isSafe(change) ? "" : ` (unsafe: ${change.risk})`;
  return { ...change, title: change.title + where + risk };
}

/** A record with all its twins. There are no shapes where one of those is not known, or does not agree. */
export function movableShapes(defined: Defined, open: OpenFile): Family {
  const { record, answers } = defined;
  const [pairing] = open.pairingsOf(record);
  const family = pairing && familiesOf(open.project.boundary?.pairs ?? []).get(pairing.pair);
  if (family) return family;
  const crosses = open.pairs
    .unpairedIn(record.span.file.path)
    .some(({ span }) => spanKey(span) === spanKey(record.span));
  const shapes = shapesOf(defined);
  return { pairs: [], shapes: crosses || shapes.length < answers.length ? [] : shapes };
}

function shapesOf({ answers }: Defined): SideShape[] {
  return answers.flatMap(({ layout, ...rest }) => (layout instanceof Unresolved ? [] : { ...rest, layout }));
}
