import type { Source } from "../../../model/source";
import { outlineOf } from "../../../preprocessor/outline";

/** The words and numbers of the conditionals around a place. A branch depends on the conditions of those before it too. */
export function guardsAt(offset: number, source: Source): string[] {
  const { directives } = outlineOf(source);
  return directives.flatMap((directive) => {
    let last = directive;
    for (let next = directives[last.branchEnd ?? -1]; next; next = directives[next.branchEnd ?? -1]) last = next;
    const isAround = directive.start < offset && offset < last.start;
    return isAround
      ? directive.operands.flatMap(({ kind, text }) => (kind === "word" || kind === "number" ? text : []))
      : [];
  });
}
