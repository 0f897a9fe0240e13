import { explain, type LabelledShape } from "../link/compare/explain";
import { fingerprintOf } from "../link/compare/shape";
import type { Comparison, Pair } from "../link/pair";
import { passingFirst, unique } from "../model/collections";
import { listOf } from "../model/text";
import { placeOf } from "./layout-table";
import { bytesIn, type NumberStyle } from "./numbers";
import { groupLabel } from "./target-groups";

/** A pair's comparisons, those that diverge first. */
export function worstFirst({ comparisons }: Pair): Comparison[] {
  return passingFirst(comparisons.values(), ({ divergence }) => divergence !== undefined);
}

/** The targets on which a pair diverges in the same way as in one comparison. */
function targetsAlike(pair: Pair, like: Comparison, side: "host" | "device"): string[] {
  const alike = [...pair.comparisons.values()].filter(
    ({ host, device }) =>
      fingerprintOf(host) === fingerprintOf(like.host) && fingerprintOf(device) === fingerprintOf(like.device),
  );
  return unique(alike.map((each) => each[side].target.name));
}

/** One side's part in a divergence, in a few words: "offset 16 on opencl64". */
export function briefly(pair: Pair, comparison: Comparison, side: "host" | "device", numbers: NumberStyle): string {
  const { divergence } = comparison;
  const member = divergence?.kind === "size" ? undefined : divergence?.[side];
  let figure = `${bytesIn(numbers, comparison[side].layout.sizeBits / 8)} in all`;
  if (member && divergence?.kind === "offset") figure = `offset ${placeOf(member, numbers)[0]}`;
  else if (member)
    figure = divergence?.kind === "width" ? bytesIn(numbers, member.sizeBits / 8) : member.field.typeText;
  const compared = Array.from(pair.targets, ({ name }) => name);
  const unchecked = pair.gaps.map(({ target }) => target.name);
  return `${figure} on ${groupLabel(targetsAlike(pair, comparison, side), [...compared, ...unchecked])}`;
}

/** A side's name as a heading: "host", "native". */
export function sideName({ nouns }: Pair, side: "host" | "device"): string {
  return nouns[side].replace(/^the | side$/g, "");
}

/** A sentence on where a pair parts; undefined if it agrees wherever it was compared. */
export function describeDivergence(pair: Pair, comparison = worstFirst(pair)[0]): string | undefined {
  if (!comparison?.divergence) return undefined;
  const labelled = (side: "host" | "device"): LabelledShape => ({
    ...comparison[side],
    noun: pair.nouns[side],
    label: listOf(targetsAlike(pair, comparison, side)),
  });
  return `${explain(comparison.divergence, pair.host.name, labelled("host"), labelled("device"))}.`;
}
