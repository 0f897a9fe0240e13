import { NO_ASSUMPTIONS } from "../../model/certainty";
import { bestBy, uniqueBy } from "../../model/collections";
import { type NamedRecord, namedRecordIn } from "../../model/types";
import { agreement } from "../judge";
import { definitionKey } from "../pair";
import type { Argument, Crossing } from "../ports";
import type { Tie } from "../search";
import { isTwinOfAnother, type Twin } from "./choose";
import { holdAlike } from "./contents";
import { likenessOf, nearnessOf } from "./likeness";
import { possibleArgumentsFor } from "./passed";

export interface Leftover {
  readonly tie: Tie;
  readonly twin: Twin;
}

interface Candidate extends Leftover {
  readonly score: number;
}

type Place = Argument["index"];

/**
 * The last resort for a type with no twin: a host's record that is nothing else's twin, and that holds much the same.
 * Names, or the place at which it is passed, must speak for it too, and for no other record as much.
 */
export function leftoverFor(
  crossing: Crossing,
  ties: readonly Tie[],
  isFree: (named: NamedRecord) => boolean,
): Leftover | undefined {
  const places = new Map<string, Place>();
  for (const { type, index } of ties.flatMap(({ host }) => possibleArgumentsFor(crossing, host.passed))) {
    const named = namedRecordIn(type, NO_ASSUMPTIONS);
    if (named) places.set(definitionKey(named), index);
  }
  const found = ties.flatMap((tie) =>
    recordsOf(tie, crossing)
      .filter((named) => !named.span.file.builtIn && isFree(named))
      .flatMap((named) => candidateOf(named, places.get(definitionKey(named)), crossing, tie) ?? []),
  );
  const distinct = uniqueBy(found, ({ twin }) => definitionKey(twin.named));
  const [best, rival] = bestBy(distinct, ({ score }) => score);
  return rival ? undefined : best;
}

/** Those that a host names, and those that it passes without naming them. */
function recordsOf({ host }: Tie, crossing: Crossing): NamedRecord[] {
  const seen = possibleArgumentsFor(crossing, host.passed).filter(({ supplier }) => supplier === undefined);
  return [...seen.flatMap(({ type }) => namedRecordIn(type, NO_ASSUMPTIONS) ?? []), ...host.ownRecords];
}

/** `place` is set if the record is passed where a kernel takes the crossing type. */
function candidateOf(
  named: NamedRecord,
  place: Place | undefined,
  crossing: Crossing,
  tie: Tie,
): Candidate | undefined {
  const { host, device } = tie;
  const isPassed = place !== undefined;
  const { sharedNames, overlap, nearCount } = likenessOf(named.record, crossing.named.record);
  const nearness = nearnessOf(host.namesOf(named), device.namesOf(crossing.named));
  const isRelated = nearness !== "unrelated";
  const hasLikeNames = isRelated ? sharedNames > 0 || nearCount : sharedNames > 1 && overlap >= 0.5;
  if (!isPassed && !hasLikeNames) return undefined;

  const isMeasured = isPassed || host.measures(named);
  const isNamesake = nearness === "near" && sharedNames > 0;
  const twins = { host, device, hostType: named, deviceType: crossing.named };
  if (!(isMeasured || isNamesake) || host.isBoundToHost(named) || isTwinOfAnother(twins)) return undefined;

  const fits = agreement(twins);
  // With no layout to go by, the names must do it alone.
  const isLikely = fits === undefined ? isRelated && isMeasured && sharedNames > 1 : fits || holdAlike(twins);
  if (!isLikely) return undefined;
  const clue = isPassed ? `passed as argument ${place} of some kernel` : "like names";
  const twin = { named, evidence: `${clue}, and like contents; the host ${tie.how}`, sure: false, proven: false };
  return { tie, twin, score: [isPassed, isMeasured, isRelated, fits].filter(Boolean).length + overlap };
}
