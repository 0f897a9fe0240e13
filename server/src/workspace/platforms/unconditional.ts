import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { type Directive, outlineOf } from "../../preprocessor/outline";
import { scanText } from "../text-scan";

/** What a file holds outside every `#if` but its include guard. */
export interface UnconditionalParts {
  readonly includes: readonly Directive[];
  readonly ranges: readonly (readonly [start: number, end: number])[];
}

const partsBySource = new WeakMap<Source, UnconditionalParts>();

export function unconditionalPartsOf(source: Source): UnconditionalParts {
  return cached(partsBySource, source, () => {
    const { directives, guard } = outlineOf(source);
    const includes: Directive[] = [];
    const ranges: [number, number][] = [];
    let [depth, start] = [0, 0];
    for (const directive of guard === undefined ? directives : directives.slice(1, -1)) {
      if (depth === 0) ranges.push([start, directive.start]);
      if (depth === 0 && directive.name === "include") includes.push(directive);
      if (directive.name.startsWith("if")) depth++;
      if (directive.name === "endif") depth--;
      start = directive.end;
    }
    return { includes, ranges: [...ranges, [start, source.text.length]] };
  });
}

/** Without directives, comments and strings. */
export function unconditionalCodeOf(source: Source): string {
  const { code } = scanText(source);
  return unconditionalPartsOf(source)
    .ranges.map(([start, end]) => code.slice(start, end))
    .join(" ");
}
