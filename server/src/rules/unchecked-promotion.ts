import { bestBy, cached, groupBy, unique, uniqueBy } from "../model/collections";
import { spanKey } from "../model/source";
import { listOf } from "../model/text";
import { type Promotion, promotionsIn } from "./addresses/promotions";
import { deviceCode, type Subject } from "./addresses/searched-code";
import { alignedBase } from "./addresses/shortfall";
import type { Rule } from "./rule";

const known = new WeakMap<Subject["boundary"], readonly (readonly Promotion[])[]>();

/** Those of each function that chooses a width, the widest first. */
export function promotionsOf(subject: Subject): readonly (readonly Promotion[])[] {
  return cached(known, subject.boundary, () => {
    const targets = deviceCode(subject).filter(({ target }) => target.dialect);
    // What one compiler's first target does not show, its others will not.
    const all = [...groupBy(targets, ({ target }) => target.dialect).values()].flatMap(([first, ...others]) => {
      const found = promotionsIn(first, subject.workspace);
      const suspects = new Set(found.map(({ holder }) => holder.key));
      return [...found, ...others.flatMap((code) => promotionsIn(code, subject.workspace, suspects))];
    });
    // A function that only passes its pointers on to the one that chooses has no fault of its own.
    const choosers = groupBy(all, ({ origin }) => origin);
    const own = all.filter(({ origin, depth }) => choosers.get(origin)?.every((other) => other.depth >= depth));
    return Array.from(groupBy(own, ({ holder }) => holder.key).values(), (group) =>
      group.sort((a, b) => b.needBytes - a.needBytes),
    );
  });
}

/** A caller's pointer is widened to a vector type because a length allows it, and nothing tests its address. */
export const uncheckedPromotion: Rule = {
  code: "unchecked-promotion",

  *check(context) {
    for (const all of promotionsOf(context)) {
      const widest = bestBy(all, ({ needBytes }) => needBytes);
      const { holder, test, testText, pointer, elementBytes, needBytes, typeText, testedBytes } =
        widest[0] as Promotion;
      const pointers = unique(widest.map((each) => `'${each.pointer}'`));
      const addresses = pointers.length > 1 ? "their addresses" : "its address";
      const sentences = [
        `'${holder.name}' widens ${listOf(pointers)} to ${needBytes} bytes when ${testText ? `'${testText}'` : "a length"} allows,`,
        testedBytes ? `and tests ${addresses} only against ${testedBytes}.` : `and nothing tests ${addresses}.`,
        `A caller's '${pointer} + 1' is at offset ${elementBytes} from ${alignedBase(needBytes)}; '${typeText}' needs ${needBytes}.`,
      ];
      yield {
        severity: "warning",
        span: test,
        targets: unique(all.map(({ view }) => view.target.name)),
        message: sentences.join(" "),
        related: uniqueBy(all, ({ cast }) => spanKey(cast)).map(({ cast, pointer }) => ({
          span: cast,
          message: `'${pointer}' is widened here`,
        })),
      };
    }
  },
};
