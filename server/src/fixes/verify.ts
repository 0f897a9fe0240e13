import { type Boundary, SILENT } from "../boundary/boundary";
import type { Pair } from "../boundary/pair";
import { type AllSides, findWholeBoundary, type WholeBoundary } from "../boundary/whole";
import { cached, groupBy, uniqueBy } from "../model/collections";
import type { Edit, Fix } from "../model/edit";
import { type Finding, SEVERITY_RANK } from "../model/finding";
import { spanKey } from "../model/source";
import { assertionFailed } from "../rules/assertion-failed";
import type { Workspace } from "../workspace/workspace";
import { editBytes } from "./bytes";
import { candidateFixes } from "./candidates";

/** A workspace with what was found in it. */
export interface Analysis {
  readonly workspace: Workspace;
  readonly sides: AllSides;
  readonly boundary: WholeBoundary;
  readonly findings: readonly Finding[];
}

/** Each try reads the affected programs again, so one run offers only so many fixes. `--fix` goes round until none is left. */
const FIXES_PER_RUN = 20;

export function withEdits(workspace: Workspace, edits: readonly Edit[]): Workspace {
  const changed = Array.from(
    groupBy(edits, ({ span }) => span.file),
    ([{ path, text }, own]) => [path, editBytes(workspace.files.bytes(path), text, own)] as const,
  );
  return workspace.withFiles(workspace.files.with(new Map(changed)));
}

/** Every candidate for one finding that passes verification, best first. */
export function verifiedFixes(finding: Finding, analysis: Analysis): Fix[] {
  const pair = finding.code === "layout-mismatch" ? pairOf(finding, analysis.boundary) : undefined;
  return pair ? candidateFixes(pair, analysis.workspace).filter(({ edits }) => holds(edits, [pair], analysis)) : [];
}

/** For each mismatch that does harm, the first candidate that passes verification. */
export function fixesFor(analysis: Analysis): Map<Finding, Fix> {
  const fixes = new Map<Finding, Fix>();
  const byPair = new Map<Pair, Fix | null>();
  const selected = new Set(analysis.workspace.sources.map(({ file }) => file));
  for (const finding of analysis.findings.filter((each) => each.code === "layout-mismatch" && isLoud(each))) {
    const pair = pairOf(finding, analysis.boundary);
    if (!pair || !selected.has(pair.host.span.file) || byPair.size >= FIXES_PER_RUN) continue;
    const candidates = candidateFixes(pair, analysis.workspace);
    const fix =
      candidates.length > 0 &&
      cached(byPair, pair, () => candidates.find(({ edits }) => holds(edits, [pair], analysis)) ?? null);
    if (fix) fixes.set(finding, fix);
  }
  return fixes;
}

/** One fix for each host record, if they hold together; otherwise the first alone. */
export function compatibleFixes(fixes: ReadonlyMap<Finding, Fix>, analysis: Analysis): [Finding, Fix][] {
  const pairFor = ([finding]: [Finding, Fix]): Pair[] => [pairOf(finding, analysis.boundary) ?? []].flat();
  const distinct = uniqueBy(fixes, (entry) =>
    pairFor(entry)
      .map(({ host }) => spanKey(host.span))
      .join(),
  );
  const together =
    distinct.length === 1 ||
    holds(
      distinct.flatMap(([, { edits }]) => edits),
      distinct.flatMap(pairFor),
      analysis,
    );
  return together ? distinct : distinct.slice(0, 1);
}

export function pairOf({ span, type }: Finding, { pairs }: Boundary): Pair | undefined {
  const isAt = ({ host, mismatches }: Pair): boolean =>
    mismatches.some(({ divergence }) => spanKey(divergence.host?.field.span ?? host.span) === spanKey(span));
  return pairs.find((pair) => pair.host.name === type && isAt(pair));
}

/** Whether, with the edits, the mended pairs agree on every target, no other pair is lost or worse, and no assertion starts to fail. */
export function holds(
  edits: readonly Edit[],
  mended: readonly Pair[],
  { workspace, sides, boundary, findings }: Analysis,
): boolean {
  const edited = edits.flatMap(({ span }) => workspace.files.source(span.file.path) ?? []);
  const readers = new Set(edited.flatMap((source) => [...workspace.graph.reaching(source)].map(({ file }) => file)));
  const affected = boundary.pairs.filter(
    ({ host, device }) => readers.has(host.span.file) || readers.has(device.span.file),
  );
  const programs = new Set(affected.flatMap((pair) => [...pair.programs]));

  const after = withEdits(workspace, edits);
  const boundaryAfter = findWholeBoundary(after, sides, SILENT, (path) => programs.has(path));
  const pairsAfter = groupBy(boundaryAfter.pairs, identityOf);
  const isNoWorse = (pair: Pair): boolean => {
    const now = pairsAfter.get(identityOf(pair));
    const mustAgree = mended.includes(pair) || pair.status === "agree";
    return (
      now?.every(({ status }) =>
        mustAgree ? status === "agree" : status !== "unresolved" || pair.status === status,
      ) ?? false
    );
  };
  if (!affected.every(isNoWorse) || after.files.problems.length > workspace.files.problems.length) return false;

  const failingAfter = [
    ...assertionFailed.check({ workspace: after, sides, boundary: boundaryAfter, progress: SILENT }),
  ];
  return failingAfter.length <= findings.filter(({ code }) => code === assertionFailed.code).length;
}

function isLoud({ severity }: Finding): boolean {
  return SEVERITY_RANK[severity] >= SEVERITY_RANK.warning;
}

/** Edits move definitions, so a pair is known again by its names and files. */
function identityOf({ host, device }: Pair): string {
  return [host.name, host.span.file.path, device.name, device.span.file.path].join("\n");
}
