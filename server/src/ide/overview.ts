import { describeDivergence } from "../display/verdict";
import { type Entry, keyOf, locationOf, reasonOf } from "../link/coverage/entry";
import type { Pair, TypeName } from "../link/pair";
import { groupBy, uniqueBy } from "../model/collections";
import type { Finding } from "../model/finding";
import { type Span, spanKey } from "../model/source";
import { capitalised } from "../model/text";
import type { FullAnalysis } from "../service";
import { type Decision, unsettledIn } from "./decisions";

/** An entry of the account, with all that the editor says about it. */
export interface Listed {
  readonly entry: Entry;
  readonly twins: readonly TypeName[];
  /** Whole sentences. One that agrees has neither. */
  readonly reason: string | undefined;
  readonly nextStep: string | undefined;
  /** Where the finding about it is. */
  readonly problem: Span | undefined;
  readonly decisions: readonly Decision[];
}

const NO_FINDING = "It has no problem of its own: the fault is reported elsewhere, or is ignored.";

/** The account speaks of the command line's options. */
const IN_THE_EDITOR: readonly [RegExp, string][] = [
  [/\b(with|to) -I\b/g, 'under "includePaths" in structlens.json'],
  [/\bwith -D\b/g, 'under "defines" in structlens.json'],
  [/\bwith --(host|device)\b/g, 'under "$1s" in structlens.json'],
  [/\bto the paths\b/g, "to the workspace"],
];

export function overviewOf({ boundary, findings }: FullAnalysis): Listed[] {
  const keyOfType = ({ name, span }: TypeName): string => keyOf({ name, place: locationOf(span) });
  const pairsByType = groupBy(boundary.pairs, ({ device }) => keyOfType(device));
  const unpaired = new Set(boundary.unpaired.map(({ name, record: { span } }) => keyOfType({ name, span })));
  const findingsByPlace = groupBy(findings, ({ span }) => spanKey(span));
  const findingAt = (spans: readonly Span[]): Finding | undefined =>
    spans.flatMap((span) => findingsByPlace.get(spanKey(span)) ?? []).find(({ code }) => code.endsWith("-mismatch"));

  return boundary.account.map((entry) => {
    const pairs = entry.kind === "type" ? (pairsByType.get(keyOf(entry)) ?? []) : [];
    const { omission, status } = entry;
    const reasons: string[] = [];
    const steps: string[] = [];
    let finding: Finding | undefined;
    if (status === "differ") {
      finding = findingAt(entry.kind === "type" ? faultsOfPairs(pairs) : faultsOfCalls(entry, boundary));
      const divergence = pairs.map((pair) => describeDivergence(pair)).find(Boolean);
      reasons.push(finding?.message ?? divergence ?? "The two sides do not fit.");
      steps.push(finding ? "Go to the problem, and see its quick-fixes." : NO_FINDING);
    }
    if (omission) {
      reasons.push(`${omission.isPartial ? "Checked only in part: " : ""}${reasonOf(omission)}.`);
      steps.push(omission.nextStep);
    }
    const twinDecisions: Decision[] = unpaired.has(keyOf(entry)) ? [{ kind: "twin", name: entry.name }] : [];
    return {
      entry,
      twins: uniqueBy(pairs, ({ host }) => keyOfType(host))
        .map(({ host }) => host)
        .filter((host) => keyOfType(host) !== keyOf(entry) && !host.span.file.builtIn),
      reason: textOf(reasons),
      nextStep: textOf(steps),
      problem: finding?.span,
      decisions: [...twinDecisions, ...unsettledIn(pairs)],
    };
  });
}

function faultsOfPairs(pairs: readonly Pair[]): Span[] {
  return pairs.flatMap(({ host, mismatches }) =>
    mismatches.map(({ divergence }) => divergence.host?.field.span ?? host.span),
  );
}

/** A kernel is listed on the device's side, and an import on the host's. A fault names its callee in quotes. */
function faultsOfCalls({ kind, name, place }: Entry, { argumentFaults }: FullAnalysis["boundary"]): Span[] {
  const side = kind === "kernel" ? "device" : "host";
  const named = argumentFaults.filter(({ callee }) => callee.includes(`'${name}'`));
  const inFile = named.filter((fault) => fault[side].span.file.path === place.path);
  return (inFile.length > 0 ? inFile : named).map(({ host }) => host.span);
}

function textOf(sentences: readonly string[]): string | undefined {
  const text = sentences.map(capitalised).join(" ");
  return IN_THE_EDITOR.reduce((sofar, [pattern, words]) => sofar.replace(pattern, words), text) || undefined;
}
