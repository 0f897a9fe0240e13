import { NO_ASSUMPTIONS } from "../../model/certainty";
import { bestBy, uniqueBy } from "../../model/collections";
import { type NamedRecord, namedRecordIn } from "../../model/types";
import { agreement } from "../judge";
import { definitionKey } from "../pair";
import type { Crossing } from "../ports";
import type { Tie } from "../search";
import { isTwinOfAnother, type Twin } from "./choose";
import { holdAlike } from "./contents";
import { likenessOf, nearnessOf } from "./likeness";
import { possibleArgumentsFor } from "./passed";

export interface Leftover {
  readonly tie: Tie;
  readonly twin: Twin;
}

/**
 * The last resort for a type with no twin: a host's record that is nothing else's twin, and that holds much the same.
 * Names, or the place at which it is passed, must speak for it too, and for no other record as much.
 */
export function leftoverFor(
  crossing: Crossing,
  ties: readonly Tie[],
  isFree: (named: NamedRecord) => boolean,
): Leftover | undefined {
  const passed = ties.flatMap(({ host }) => possibleArgumentsFor(crossing, host.passed));
  const found = ties.flatMap((tie) => {
    const { host, device } = tie;
    const seen = possibleArgumentsFor(crossing, host.passed).filter(({ supplier }) => supplier === undefined);
    const records = [...seen.flatMap(({ type }) => namedRecordIn(type, NO_ASSUMPTIONS) ?? []), ...host.ownRecords];
    return records.flatMap((named) => {
      const key = definitionKey(named);
      const place = passed.find(({ type }) => {
        const record = namedRecordIn(type, NO_ASSUMPTIONS);
        return record !== undefined && definitionKey(record) === key;
      })?.index;
      const { sharedNames, overlap, nearCount } = likenessOf(named.record, crossing.named.record);
      const nearness = nearnessOf(host.namesOf(named), device.namesOf(crossing.named));
      const isRelated = nearness !== "unrelated";
      const isAlike = isRelated ? sharedNames > 0 || nearCount : sharedNames > 1 && overlap >= 0.5;
      if (place === undefined && !isAlike) return [];
      const isMeasured = place !== undefined || host.measures(named);
      if (!isMeasured && (nearness !== "near" || sharedNames === 0)) return [];
      if (named.span.file.builtIn || !isFree(named) || host.isBoundToHost(named)) return [];
      const twins = { host, device, hostType: named, deviceType: crossing.named };
      if (isTwinOfAnother(twins)) return [];
      const fits = agreement(twins);
      // With no layout to go by, the names must do it alone.
      if (fits === undefined ? !(isRelated && isMeasured && sharedNames > 1) : !fits && !holdAlike(twins)) return [];
      const clue = place === undefined ? "like names" : `passed as argument ${place} of some kernel`;
      const evidence = `${clue}, and like contents; the host ${tie.how}`;
      const score = [place !== undefined, isMeasured, isRelated, fits].filter(Boolean).length + overlap;
      return { key, score, tie, twin: { named, evidence, sure: false, proven: false } };
    });
  });
  const [best, rival] = bestBy(
    uniqueBy(found, ({ key }) => key),
    ({ score }) => score,
  );
  return rival ? undefined : best;
}
