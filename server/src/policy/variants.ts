import type { VariantAnalysis } from "../fixes/verify";
import type { Boundary } from "../link/boundary";
import { keyOf, merged } from "../link/coverage/entry";
import type { Pair } from "../link/pair";
import { bestBy, groupBy, unique, uniqueBy } from "../model/collections";
import type { Finding } from "../model/finding";
import { compareSpans, spanKey } from "../model/source";
import { listOf } from "../model/text";

const STATUS_RANK: Readonly<Record<Pair["status"], number>> = { agree: 0, unresolved: 1, diverge: 2 };

/** What every variant says alike is said once. Any other finding names its variants. */
export function mergedFindings(variants: readonly VariantAnalysis[]): Finding[] {
  const all = variants.flatMap(({ workspace, findings }) =>
    findings.map((finding) => ({ finding, name: workspace.flags.project.variant })),
  );
  const groups = groupBy(all, ({ finding: { span, code, message } }) => `${spanKey(span)} ${code} ${message}`);
  const findings = Array.from(groups.values(), (same): Finding => {
    const [{ finding }] = same;
    const names = unique(same.flatMap(({ name }) => name ?? []));
    if (names.length === 0) return finding;
    const scope = ` That is in the variant${names.length > 1 ? "s" : ""} ${listOf(names.map((name) => `'${name}'`))}.`;
    return { ...finding, variants: names, message: finding.message + (names.length < variants.length ? scope : "") };
  });
  return findings.sort((a, b) => compareSpans(a.span, b.span));
}

/** Each pair and each entry of the account as it is in the variant where it fares worst. */
export function mergedBoundary([first, ...others]: readonly [Boundary, ...Boundary[]]): Boundary {
  if (others.length === 0) return first;
  const pairs = groupBy(
    [first, ...others].flatMap((each) => each.pairs),
    ({ host, device }) => [spanKey(host.span), host.name, spanKey(device.span), device.name].join(),
  );
  return {
    ...first,
    account: merged([first, ...others].flatMap(({ account }) => account)),
    narrowDifferences: uniqueBy(
      [first, ...others].flatMap(({ narrowDifferences }) => narrowDifferences),
      keyOf,
    ),
    pairs: Array.from(pairs.values(), (same) => bestBy(same, ({ status }) => STATUS_RANK[status])[0] ?? same[0]),
  };
}
