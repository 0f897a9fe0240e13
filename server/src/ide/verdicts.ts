import type { Boundary } from "../link/boundary";
import type { Entry } from "../link/coverage/entry";
import type { Pair } from "../link/pair";
import { groupBy } from "../model/collections";
import type { Finding } from "../model/finding";
import { type Span, spanKey } from "../model/source";
import type { FullAnalysis } from "../service";
import type { Typing } from "./typing";

/** What the editor shows of a check. While something is half typed, parts of it are kept from an earlier one. */
export interface Verdicts {
  /** Of the variant that hovers and hints are of. */
  readonly boundary: Boundary;
  readonly findings: readonly Finding[];
  /** The parts that are kept. Their places are in earlier states of the files. */
  readonly stale: ReadonlySet<Pair | Finding>;
  /** The check whose account is shown: the last in which nothing was hidden. */
  readonly accounted: FullAnalysis;
}

/** The findings that say no more than that something could not be read. */
const ABOUT_UNREAD = new Set(["unresolved-layout", "unchecked-pair", "layout-changed", "unread-source"]);

export function verdictsOf(analysis: FullAnalysis): Verdicts {
  return {
    boundary: analysis.variants[0].boundary,
    findings: analysis.findings,
    stale: new Set(),
    accounted: analysis,
  };
}

/** A new check's verdicts, with those of the last that the typing has only hidden. Undefined if it has hidden none. */
export function withHiddenVerdicts(fresh: Verdicts, last: Verdicts, typing: Typing): Verdicts | undefined {
  const hidden = hiddenPairs(fresh.boundary.pairs, last.boundary.pairs, typing);
  const calls = hiddenCalls(fresh.accounted, last.accounted, typing);
  const paths = new Set([
    ...calls.map(({ place }) => place.path),
    ...hidden.flatMap(({ host, device }) => [host.span.file.path, device.span.file.path]),
    ...typing.halfTypedPaths(),
  ]);
  if (paths.size === 0) return undefined;

  const isAffected = ({ span, related }: Finding): boolean =>
    [span, ...related.map((each) => each.span)].some(({ file }) => paths.has(file.path));
  const hiddenTypes = new Set(hidden.map(({ host }) => host.name));
  const kept = lackingIn(fresh.findings, last.findings).filter(isAffected);
  const noise = lackingIn(last.findings, fresh.findings).filter(
    (finding) => ABOUT_UNREAD.has(finding.code) || (isAffected(finding) && hiddenTypes.has(finding.type ?? "")),
  );

  const hiddenKeys = new Set(hidden.map(pairKey));
  const hiddenTwins = new Set(hidden.map(({ device }) => typeKey(device)));
  return {
    boundary: {
      ...fresh.boundary,
      pairs: [...fresh.boundary.pairs.filter((pair) => !hiddenKeys.has(pairKey(pair))), ...hidden],
      unpaired: fresh.boundary.unpaired.filter((named) => !hiddenTwins.has(typeKey(named))),
    },
    findings: [...fresh.findings.filter((finding) => !noise.includes(finding)), ...kept],
    stale: new Set([...hidden, ...kept]),
    accounted: hidden.length + calls.length > 0 ? last.accounted : fresh.accounted,
  };
}

/** Those that are now compared on fewer targets, or are lost although both types are still written. */
function hiddenPairs(fresh: readonly Pair[], last: readonly Pair[], typing: Typing): Pair[] {
  const byKey = groupBy(fresh, pairKey);
  const placesOf = ({ host, device }: Pair): string =>
    [host, device].map(({ span }) => spanKey(typing.now(span) ?? span)).join();
  const byPlaces = groupBy(fresh, placesOf);
  return last.filter((pair) => {
    // A type that is being renamed is known by its place.
    const now = byKey.get(pairKey(pair)) ?? byPlaces.get(placesOf(pair));
    if (now) return now.every(({ gaps, comparisons }) => gaps.length > 0 && comparisons.size < pair.comparisons.size);
    return typing.isStillCode(pair.host.span) && typing.isStillCode(pair.device.span);
  });
}

/** The kernels and imports that were checked or at fault, and are now lost, or unchecked for a new reason. */
function hiddenCalls(fresh: FullAnalysis, last: FullAnalysis, typing: Typing): Entry[] {
  const keyOf = ({ kind, name, place }: Entry): string => [kind, name, place.path].join("\n");
  const byKey = groupBy(fresh.boundary.account, keyOf);
  return last.boundary.account.filter((entry) => {
    if (entry.kind === "type" || entry.status === "unchecked") return false;
    const now = byKey.get(keyOf(entry));
    if (now)
      return now.every(({ status, omission }) => status === "unchecked" && omission?.cause !== entry.omission?.cause);
    const file = last.workspace.files.source(entry.place.path)?.file;
    return file !== undefined && typing.isStillCode({ file, offset: entry.place.offset, length: entry.place.length });
  });
}

/** Edits move places, so a type is known again by its name and its file. */
function typeKey({ name, span }: { readonly name: string; readonly span: Span }): string {
  return `${span.file.path}\n${name}`;
}

export function pairKey({ host, device }: Pair): string {
  return `${typeKey(host)}\n${typeKey(device)}`;
}

/** The findings of `all` that have no counterpart among `others`. */
function lackingIn(others: readonly Finding[], all: readonly Finding[]): Finding[] {
  const kindOf = ({ code, type, span }: Finding): string => [code, type, span.file.path].join("\n");
  const known = groupBy(others, kindOf);
  return Array.from(groupBy(all, kindOf)).flatMap(([kind, same]) => {
    const counterparts = known.get(kind) ?? [];
    const unlike = same.filter(({ message }) => !counterparts.some((each) => each.message === message));
    const surplus = Math.max(same.length - counterparts.length, 0);
    return [...unlike, ...same.filter((each) => !unlike.includes(each))].slice(0, surplus);
  });
}
