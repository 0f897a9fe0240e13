import type { AllSides } from "../apis/dotnet/survey";
import { findBoundary, findPairs } from "../apis/registry";
import type { ArgumentFault } from "../link/argument-fault";
import { type Boundary, SILENT } from "../link/boundary";
import type { Pair } from "../link/pair";
import { cached, type Group, groupBy, unique, uniqueBy } from "../model/collections";
import { type Edit, type Fix, isSafe } from "../model/edit";
import { type Finding, SEVERITY_RANK } from "../model/finding";
import { spanKey } from "../model/source";
import { runRules } from "../rules/all";
import { isCSharp } from "../workspace/dotnet/sources";
import type { Workspace } from "../workspace/workspace";
import { addressFixes, isAboutAddress, type Trial } from "./addresses";
import { failingArrayAssertions } from "./array-assertions";
import { canEditBytes, editBytes } from "./bytes";
import { candidateFixes } from "./candidates";
import { pairsAffectedBy } from "./csharp/affected";
import { csharpFixes } from "./csharp/candidates";
import { importFixes } from "./csharp/imports";
import { whyNotOurs } from "./foreign-files";

/** A workspace, under one variant, with all that the rules found in it. */
export interface VariantAnalysis {
  readonly workspace: Workspace;
  readonly sides: AllSides;
  readonly boundary: Boundary;
  readonly findings: readonly Finding[];
}

/** The variants together. Its findings are those to report. */
export interface Analysis extends VariantAnalysis {
  readonly variants: Group<VariantAnalysis>;
  readonly baseline?: { readonly hidden: number; readonly gone: number };
}

/** Each try reads the affected programs again, so one run offers only so many fixes. `--fix` goes round until none is left. */
const FIXES_PER_RUN = 20;

export function withEdits(workspace: Workspace, edits: readonly Edit[]): Workspace {
  // Several fixes may each ask for the same `using`.
  const distinct = uniqueBy(edits, ({ span, text }) => `${spanKey(span)} ${span.length} ${text}`);
  const changed = Array.from(
    groupBy(distinct, ({ span }) => span.file),
    ([{ path, text }, own]) => [path, editBytes(workspace.files.bytes(path), text, own)] as const,
  );
  return workspace.withFiles(workspace.files.with(new Map(changed)));
}

/** What a fix for a finding has to mend. */
interface Job {
  /** Equal for two findings that one fix serves. */
  readonly key: string;
  readonly pairs: readonly Pair[];
  readonly faults: readonly ArgumentFault[];
  /** With `isUnattended`, only those that `--fix` may apply. */
  readonly candidates: (isUnattended: boolean) => Fix[];
}

export function jobFor(finding: Finding, { variants }: Analysis): Job | undefined {
  const variant =
    variants.find((each) => each.workspace.flags.project.variant === finding.variants?.[0]) ?? variants[0];
  const { boundary, workspace, sides } = variant;
  const key = spanKey(finding.span);
  if (isAboutAddress(finding)) {
    const trial: Trial = (edits, programs) => {
      const after = withEdits(workspace, edits);
      return { workspace: after, sides, boundary: findPairs(after, sides, SILENT, (path) => programs.has(path)) };
    };
    return {
      key,
      pairs: [],
      faults: [],
      candidates: (isUnattended) => addressFixes(finding, variant, trial, isUnattended),
    };
  }
  if (finding.code === "argument-mismatch") {
    // An import's faults are one finding, and are mended one at a time.
    const places = [finding, ...finding.related].map(({ span }) => span);
    const place = places.find((span) => importFixes(span, variant).length > 0) ?? finding.span;
    const faults = boundary.argumentFaults.filter(({ host }) => spanKey(host.span) === spanKey(place));
    const own = faults.flatMap(({ fixes = [] }) => fixes).filter(({ edits }) => edits.every(canEditBytes));
    return { key, pairs: [], faults, candidates: () => [...own, ...importFixes(place, variant)] };
  }
  const pair = finding.code === "layout-mismatch" ? pairOf(finding, boundary) : undefined;
  if (!pair) return undefined;
  const candidates = (): Fix[] =>
    isCSharp(workspace, pair.host.span.file.path) ? csharpFixes(pair, variant) : candidateFixes(pair, variant);
  return { key: spanKey(pair.host.span), pairs: [pair], faults: [], candidates };
}

/** Every candidate for one finding that passes verification, best first. */
export function verifiedFixes(finding: Finding, analysis: Analysis): Fix[] {
  const job = jobFor(finding, analysis);
  if (!job) return [];
  return safestFirst(job, false, analysis).filter(({ edits }) => holds(edits, job.pairs, analysis, job.faults));
}

/** A job's candidates, with the risks that do not depend on the language. */
function safestFirst(job: Job, isUnattended: boolean, { workspace }: Analysis): Fix[] {
  const unsure = job.pairs.find(({ isSure }) => !isSure);
  const doubt = unsure && `'${unsure.host.name}' may not be the twin of '${unsure.device.name}'`;
  const candidates = job.candidates(isUnattended).map((fix) => {
    const owned = fix.edits.map(({ span }) => whyNotOurs(span.file, workspace)).find(Boolean);
    return { ...fix, risk: owned ?? doubt ?? fix.risk };
  });
  return [...candidates.filter(isSafe), ...candidates.filter((fix) => !isSafe(fix))];
}

/** For each mismatch that does harm, the first candidate that passes verification. */
export function fixesFor(analysis: Analysis): Map<Finding, Fix> {
  const { workspace, findings } = analysis;
  const fixes = new Map<Finding, Fix>();
  const tried = new Map<Pair | Finding, Fix | null>();
  // Counted apart, or unsafe fixes would keep `--fix` from ever reaching the safe ones behind them.
  const triesLeft = { safe: FIXES_PER_RUN, unsafe: FIXES_PER_RUN };
  const firstThatHolds = (job: Job): Fix | null => {
    const candidates = safestFirst(job, true, analysis);
    const kind = candidates.some(isSafe) ? "safe" : "unsafe";
    if (candidates.length === 0 || triesLeft[kind] === 0) return null;
    triesLeft[kind]--;
    return candidates.find(({ edits }) => holds(edits, job.pairs, analysis, job.faults)) ?? null;
  };
  const selected = new Set(workspace.allSources.map(({ file }) => file));
  for (const finding of findings.filter(isLoud)) {
    const job = triesLeft.safe > 0 ? jobFor(finding, analysis) : undefined;
    if (!job || !selected.has((job.pairs[0]?.host ?? finding).span.file)) continue;
    const fix = cached(tried, job.pairs[0] ?? finding, () => firstThatHolds(job));
    if (fix) fixes.set(finding, fix);
  }
  return fixes;
}

/** One fix for each host record or parameter, if they hold together; otherwise the first alone. */
export function compatibleFixes(fixes: ReadonlyMap<Finding, Fix>, analysis: Analysis): [Finding, Fix][] {
  const distinct: [Finding, Fix][] = [];
  for (const next of uniqueBy(fixes, ([finding]) => jobFor(finding, analysis)?.key))
    if (!distinct.some(([, fix]) => collide(fix, next[1]))) distinct.push(next);
  const jobs = distinct.flatMap(([finding]) => jobFor(finding, analysis) ?? []);
  const edits = distinct.flatMap(([, fix]) => fix.edits);
  const together =
    distinct.length === 1 ||
    holds(
      edits,
      jobs.flatMap(({ pairs }) => pairs),
      analysis,
      jobs.flatMap(({ faults }) => faults),
    );
  return together ? distinct : distinct.slice(0, 1);
}

/** Two changes to the same text. The later waits for the next round, which sees the result of the first. */
function collide(first: Fix, second: Fix): boolean {
  const overlap = ({ span: a, text }: Edit, { span: b, text: other }: Edit): boolean =>
    a.file === b.file &&
    a.offset < b.offset + b.length &&
    b.offset < a.offset + a.length &&
    (spanKey(a) !== spanKey(b) || a.length !== b.length || text !== other);
  return first.edits.some((edit) => second.edits.some((other) => overlap(edit, other)));
}

function pairOf({ span, type }: Finding, { pairs }: Boundary): Pair | undefined {
  const isAt = ({ host, mismatches }: Pair): boolean =>
    mismatches.some(({ divergence }) => spanKey(divergence.host?.field.span ?? host.span) === spanKey(span));
  return pairs.find((pair) => pair.host.name === type && isAt(pair));
}

/** Whether, with the edits, the mended pairs agree on every target, no other pair is lost or worse, and no rule has a new finding. */
export function holds(
  edits: readonly Edit[],
  mended: readonly Pair[],
  { variants }: Analysis,
  mendedFaults: readonly ArgumentFault[] = [],
): boolean {
  return variants.every((variant) => holdsIn(variant, edits, mended, mendedFaults));
}

function holdsIn(
  { workspace, sides, boundary, findings }: VariantAnalysis,
  edits: readonly Edit[],
  mended: readonly Pair[],
  mendedFaults: readonly ArgumentFault[],
): boolean {
  const inCSharp = edits.some(({ span }) => isCSharp(workspace, span.file.path));
  const edited = edits.flatMap(({ span }) => workspace.files.source(span.file.path) ?? []);
  const readers = new Set(
    (inCSharp ? [] : edited).flatMap((source) => [...workspace.graph.reaching(source)].map(({ file }) => file)),
  );
  const affected = inCSharp
    ? pairsAffectedBy(edits, mended, boundary.pairs)
    : boundary.pairs.filter(({ host, device }) => readers.has(host.span.file) || readers.has(device.span.file));
  const programs = new Set([
    ...affected.flatMap((pair) => [...pair.programs]),
    ...mendedFaults.map(({ program }) => program),
  ]);

  const after = withEdits(workspace, edits);
  const isWanted = (path: string): boolean => programs.has(path);
  const boundaryAfter = findBoundary(after, sides, SILENT, isWanted);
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

  const faultsBefore = new Set(
    boundary.argumentFaults.filter((fault) => !mendedFaults.includes(fault)).map(faultIdentityOf),
  );
  if (!boundaryAfter.argumentFaults.filter(isLoud).every((fault) => faultsBefore.has(faultIdentityOf(fault))))
    return false;
  const findingsAfter = runRules({ workspace: after, sides, boundary: boundaryAfter, progress: SILENT });
  // Mending a member's type brings to light what else is wrong with the record that holds it.
  const diverging = new Set(boundary.pairs.filter(({ status }) => status === "diverge").map(({ host }) => host.name));
  const wasHidden = ({ code, type = "" }: Finding): boolean => code === "layout-mismatch" && diverging.has(type);
  const unexplained = findingsAfter.filter((finding) => !wasHidden(finding));
  if (hasNewFinding(findings, unexplained)) return false;
  if (inCSharp) return true;

  const paths = unique(edited.map(({ file }) => file.path));
  const broken = [...failingArrayAssertions(paths, after, sides, boundaryAfter)];
  const brokenBefore = broken.length > 0 ? failingArrayAssertions(paths, workspace, sides, boundary) : undefined;
  return broken.every((each) => brokenBefore?.has(each));
}

/** Edits move places, so findings are counted by kind and type. */
function hasNewFinding(before: readonly Finding[], after: readonly Finding[]): boolean {
  const kindOf = ({ code, type, span }: Finding): string => [code, type, span.file.path].join("\n");
  const known = groupBy(before, kindOf);
  return Array.from(groupBy(after, kindOf)).some(([kind, now]) => {
    const earlier = known.get(kind) ?? [];
    return now.length > earlier.length || now.filter(isLoud).length > earlier.filter(isLoud).length;
  });
}

function isLoud({ severity }: Pick<Finding, "severity">): boolean {
  return SEVERITY_RANK[severity] >= SEVERITY_RANK.warning;
}

function faultIdentityOf({ host, callee, subject }: ArgumentFault): string {
  return [host.span.file.path, host.is, callee, subject].join("\n");
}

/** Edits move definitions, so a pair is known again by its names and files. */
function identityOf({ host, device }: Pair): string {
  return [host.name, host.span.file.path, device.name, device.span.file.path].join("\n");
}
