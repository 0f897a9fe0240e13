import { type Assumption, describeAssumption } from "../model/certainty";
import { groupBy, unique } from "../model/collections";
import { listOf, shortListOf } from "../model/text";

const ABOUT_LIBRARY = /^the \S+ library is /;

/**
 * What a type assumes on all its targets, as clauses to follow "assumes that": one for the macros, and one for each
 * library that the targets choose for themselves.
 */
export function assumedClauses(assumed: readonly Assumption[]): string[] {
  const clauses = unique(assumed.map(describeAssumption));
  const groups = groupBy(clauses, (clause) => ABOUT_LIBRARY.exec(clause)?.[0] ?? "");
  return Array.from(groups, ([start, same]) =>
    start ? start + listOf(same.map((clause) => clause.slice(start.length))) : shortListOf(same),
  );
}
