import type { VariantAnalysis } from "../fixes/verify";
import { Unportable } from "../model/certainty";
import { unique } from "../model/collections";
import type { Finding } from "../model/finding";
import { spanKey } from "../model/source";
import { listOf } from "../model/text";
import type { RunScope } from "./run-scope";

const CODE = "unchecked-pair";
const SIDES = ["host", "device"] as const;

/** A declared pair has a side that cannot be laid out, in one variant. */
export function unresolvedPairs(
  { boundary, workspace }: Omit<VariantAnalysis, "findings">,
  scope: RunScope,
): Finding[] {
  const { configuration } = workspace.flags.project;
  return (boundary.declared ?? []).flatMap(({ pairs }, index) =>
    pairs.flatMap((pair): Finding[] => {
      // `unportable-type` reports what a compiler leaves open.
      const gaps = pair.gaps.filter(({ why }) => !(why instanceof Unportable));
      const [first] = gaps;
      if (!first || scope.mayExplain(first.why, configuration.root)) return [];
      const { name, span } = pair[first.side];
      const targets = unique(gaps.filter(({ side }) => side === first.side).map(({ target }) => target.name));
      const entry = configuration.spanAt(["pairs", index]);
      return [
        {
          code: CODE,
          severity: "error",
          span,
          type: pair.host.name,
          targets,
          message: `'${name}' is in a declared pair, and was not checked on ${listOf(targets)}: ${first.why.reason}.`,
          related: entry ? [{ span: entry, message: "the pair is declared here" }] : [],
        },
      ];
    }),
  );
}

/** A declared pair is found in no variant. That is only a note where the rest may lie outside the run. */
export function lostPairs(variants: readonly VariantAnalysis[], scope: RunScope): Finding[] {
  const { configuration } = scope.workspace.flags.project;
  const isNarrowed = scope.choosesTargets || scope.variant !== undefined;
  const isOutside = (name: string): boolean =>
    scope.leftOutOf(configuration.root).some((path) => scope.mentions(path, name));
  const isGone = (name: string): boolean =>
    !isOutside(name) && !(isNarrowed && scope.sources.some((path) => scope.mentions(path, name)));

  return (configuration.written.pairs ?? []).flatMap((entry, index): Finding[] => {
    const outcomes = variants.flatMap(({ boundary }) => boundary.declared?.[index] ?? []);
    const missing = SIDES.filter((side) => outcomes.every(({ found }) => !found[side]));
    const span = configuration.spanAt(["pairs", index, ...missing.slice(0, 1)]);
    if (!span || outcomes.some(({ pairs }) => pairs.length > 0)) return [];
    const isAboutOtherPart = missing.length === 2 && missing.some((side) => isOutside(entry[side]));
    if (isAboutOtherPart) return [];

    const isSure = missing.length > 0 ? missing.some((side) => isGone(entry[side])) : !isNarrowed;
    const names = missing.map((side) => `the ${side}'s '${entry[side]}'`);
    const verb = missing.length > 1 ? "were" : "was";
    const cause = missing.length > 0 ? `${listOf(names)} ${verb} not found` : "they have no targets in common";
    const ending = isSure ? ". If that is meant, change or remove the entry." : " in this partial run.";
    const message = `The declared pair '${entry.host}' and '${entry.device}' was not compared: ${cause}${ending}`;
    const severity = isSure ? "error" : "info";
    return [{ code: CODE, severity, span, type: entry.host, targets: [], message, related: [] }];
  });
}

/** The note that a type is unresolved says nothing more than the error that the lock or a declared pair makes of that. */
export function withoutRepeatedNotes(findings: readonly Finding[]): Finding[] {
  const raised = findings.filter(({ code }) => code === CODE || code === "layout-changed");
  const places = new Set(raised.map(({ span }) => spanKey(span)));
  return findings.filter(({ code, span }) => code !== "unresolved-layout" || !places.has(spanKey(span)));
}
