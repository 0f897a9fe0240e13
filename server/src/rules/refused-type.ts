import { groupBy, unique, uniqueBy } from "../model/collections";
import { spanKey } from "../model/source";
import type { Rule } from "./rule";

const PLACES_SHOWN = 5;

/** The part of `unportable-type` that is about ILGPU and the interop marshaller, which refuse some types only when the program runs. */
export const refusedType: Rule = {
  code: "unportable-type",

  *check({ boundary: { refusals } }) {
    for (const group of groupBy(refusals, ({ span, member }) => `${spanKey(span)} ${member}`).values()) {
      const [{ span, type, member, reason, severity }] = group;
      const places = uniqueBy(
        group.map(({ crossesAt }) => crossesAt),
        spanKey,
      ).filter((each) => spanKey(each) !== spanKey(span));
      yield {
        severity: severity ?? "error",
        span,
        type,
        member,
        targets: unique(group.map(({ target }) => target.name)),
        message: severity ? `${reason}.` : `${reason}. That shows only at run time.`,
        related: places.slice(0, PLACES_SHOWN).map((each) => ({ span: each, message: "it crosses here" })),
      };
    }
  },
};
