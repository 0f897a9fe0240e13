import { pinLayout } from "../fixes/pin";
import { type Declined, reorderMembers } from "../fixes/reorder";
import { type Analysis, verifiedFixes } from "../fixes/verify";
import type { SideShape } from "../link/pair";
import { Unresolved } from "../model/certainty";
import { cached, uniqueBy } from "../model/collections";
import { type Fix, isSafe } from "../model/edit";
import type { Finding } from "../model/finding";
import { type Span, spanKey } from "../model/source";
import type { RecordType } from "../model/types";
import { type Family, familiesOf } from "../rules/member-order";
import type { Defined, OpenFile } from "./open-file";
import type { Problem } from "./problems";

export interface Action {
  readonly kind: "fix" | "rewrite";
  readonly change: Fix | Declined;
  readonly mends?: Problem | undefined;
  readonly isPreferred?: boolean;
}

/** Verification reads programs again, and an editor asks at every move of the cursor. */
const fixesByFinding = new WeakMap<Finding, readonly Fix[]>();
const reordersByAnalysis = new WeakMap<Analysis, WeakMap<RecordType, Fix | Declined | null>>();

/** `problems` are those of the file. Rewrites that mend none of them are offered only with `withRewrites`. */
export function actionsAt(
  stretch: Span,
  problems: readonly Problem[],
  withRewrites: boolean,
  open: OpenFile,
  analysis: Analysis,
): Action[] {
  const lineOf = (offset: number): number => open.file.positionAt(offset).line;
  const [first, last] = [lineOf(stretch.offset), lineOf(stretch.offset + stretch.length)];
  const here = problems.filter(({ span }) => first <= lineOf(span.offset) && lineOf(span.offset) <= last);
  const fixes = uniqueBy(here, ({ finding }) => finding).flatMap((mends) => {
    const { finding } = mends;
    const changes = cached(fixesByFinding, finding, () => verifiedFixes(finding, analysis));
    return changes.map(
      (change, index): Action => ({
        kind: "fix",
        change: titled(change),
        mends,
        isPreferred: index === 0 && isSafe(change),
      }),
    );
  });

  const hint = here.find(({ finding }) => finding.code === "wasted-padding");
  const defined = hint || withRewrites ? open.definedAround(hint?.span.offset ?? stretch.offset) : undefined;
  if (!defined || !open.project.workspace.languageOf(open.source).family.hasRewrites) return fixes;
  const { pairs, shapes } = movableShapes(defined, open);
  const reorders = cached(reordersByAnalysis, analysis, () => new WeakMap());
  const reorder = cached(reorders, defined.record, () => reorderMembers(shapes, pairs, analysis) ?? null);
  const pins = withRewrites ? pinLayout(defined, shapesOf(defined), open.project.workspace) : [];
  return [
    ...fixes,
    ...(reorder
      ? [
          {
            kind: hint ? "fix" : "rewrite",
            change: "edits" in reorder ? titled(reorder) : reorder,
            mends: hint,
          } as const,
        ]
      : []),
    ...pins.map((change): Action => ({ kind: "rewrite", change })),
  ];
}

/** An editor shows nothing of an action but its title. */
function titled(fix: Fix): Fix {
  return isSafe(fix) ? fix : { ...fix, title: `${fix.title} (unsafe: ${fix.risk})` };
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
