import type { SideShape, TypeName } from "../link/pair";
import { bestBy, unique } from "../model/collections";
import type { Finding } from "../model/finding";
import { spanKey } from "../model/source";
import { listOf } from "../model/text";
import { familiesOf, tighterOrder } from "./member-order";
import type { Rule } from "./rule";

/** Another member order makes a type smaller. It is only a hint, and `check` gives it only when asked. */
export const wastedPadding: Rule = {
  code: "wasted-padding",
  *check({ boundary, wastedPadding: leastBytes }) {
    if (leastBytes === undefined) return;
    for (const { pairs, shapes } of new Set(familiesOf(boundary.pairs).values())) {
      const [pair] = pairs;
      const hint = pair && paddingHint(pair.host, shapes, leastBytes);
      if (!hint) continue;
      const twins = pairs.map(({ device }) => device).filter(({ span }) => spanKey(span) !== spanKey(hint.span));
      yield { ...hint, related: twins.map(({ name, span }) => ({ span, message: `its twin '${name}'` })) };
    }
  },
};

/** `shapes` are the type and all its twins, on every target. */
export function paddingHint(
  { name, span }: TypeName,
  shapes: readonly SideShape[],
  leastBytes: number,
): Omit<Finding, "code"> | undefined {
  const order = tighterOrder(shapes.map(({ layout }) => layout));
  const outcomes = shapes.map((shape, index) => {
    const [before, after] = [shape.layout.sizeBits / 8, (order?.sizesBits[index] ?? shape.layout.sizeBits) / 8];
    return { ...shape, before, after };
  });
  const [best] = bestBy(outcomes, ({ before, after }) => before - after);
  if (!order || !best || best.before - best.after < leastBytes) return undefined;
  const alike = outcomes.filter(({ before, after }) => before === best.before && after === best.after);
  const targets = unique(alike.map(({ target }) => target.name));
  const own = shapes.find(({ layout }) => spanKey(layout.record.span) === spanKey(span)) ?? best;
  const members = order.runs.flatMap(({ first, last }) => own.layout.placements.slice(first, last + 1));
  const names = members.map(({ field }) => field.name);
  return {
    severity: "hint",
    span,
    type: name,
    targets,
    message: `'${name}' would take ${best.after} bytes, not ${best.before}, on ${listOf(targets)} with its members in this order: ${names.join(", ")}.`,
    related: [],
  };
}
