import { Unportable } from "../model/certainty";
import { groupBy, unique } from "../model/collections";
import { spanKey } from "../model/source";
import { listOf } from "../model/text";
import type { Rule } from "./rule";

/** One side of a pair could not be laid out, so the pair was not checked. That is no fault of the code, so it is `info`. */
export const unresolvedLayout: Rule = {
  code: "unresolved-layout",

  *check({ boundary: { pairs } }) {
    // `unportable-type` reports what a compiler leaves open.
    const gaps = pairs.flatMap((pair) =>
      pair.gaps.filter(({ why }) => !(why instanceof Unportable)).map((gap) => ({ pair, ...gap })),
    );
    // A declaration that both sides read, and that lacks the same name on both, is one finding.
    const causeOf = ({ pair, side, why }: (typeof gaps)[number]): string => {
      const isShared = spanKey(pair.host.span) === spanKey(pair.device.span);
      return `${(isShared && why.missingName) || side} ${spanKey(pair[side].span)} ${pair[side].name}`;
    };
    for (const group of groupBy(gaps, causeOf).values()) {
      const [{ pair, side, why }] = group;
      const targets = unique(group.map(({ target }) => target.name));
      const twins = unique(group.map((gap) => gap.pair[side === "host" ? "device" : "host"]));
      yield {
        severity: "info",
        span: pair[side].span,
        type: pair.host.name,
        targets,
        message: `'${pair[side].name}' was not checked on ${listOf(targets)}: ${why.reason}.`,
        related: twins.map(({ name, span }) => ({ span, message: `its twin '${name}'` })),
      };
    }
  },
};
