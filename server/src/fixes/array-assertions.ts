import { outerTokensOf } from "../languages/c-family/packed-parameters";
import type { Boundary, Sides } from "../link/boundary";
import { ifCertain } from "../model/certainty";
import { unique } from "../model/collections";
import type { Declaration } from "../model/syntax";
import { spell, type Token } from "../model/token";
import { ABOUT_LAYOUT } from "../rules/assertion-scan";
import { buildableViews } from "../workspace/buildable";
import type { View } from "../workspace/view";
import type { Workspace } from "../workspace/workspace";

const MOST_READERS = 32;

/**
 * Older code asserts with `typedef char check[sizeof(T) == 20 ? 1 : -1]`, or with such a bit-field. This names those
 * that fail in the files which read the given ones.
 */
export function failingArrayAssertions(
  paths: readonly string[],
  workspace: Workspace,
  sides: Sides,
  { builds }: Boundary,
): Set<string> {
  const sources = paths.flatMap((path) => workspace.files.source(path) ?? []);
  const hostViews = unique(sources.flatMap((source) => workspace.readersOf(source)))
    .filter((reader) => workspace.hasRole(reader, "host"))
    .slice(0, MOST_READERS)
    .flatMap((reader) => buildableViews(workspace, reader, sides.hosts));
  const deviceViews = builds
    .map(({ view }) => view)
    .filter(({ unit }) => sources.some((source) => unit.sources.includes(source)));
  return new Set([...hostViews, ...deviceViews.slice(0, MOST_READERS)].flatMap(failingIn));
}

function failingIn(view: View): string[] {
  const { unit, semantics, target } = view;
  const measures = (tokens: readonly Token[]): boolean => tokens.some(({ text }) => ABOUT_LAYOUT.test(text));
  return unit.sources
    .flatMap((source) => (source.file.builtIn ? [] : unit.entriesIn(source)))
    .filter((entry) => measures(outerTokensOf(entry.item)) && !unit.functionOf(entry))
    .flatMap((entry) =>
      lengthsIn(entry.item.declaration).filter((length) => {
        const value = ifCertain(() => semantics.evaluate(length, view.scopeOf(entry)).value);
        return typeof value === "bigint" && value <= 0n;
      }),
    )
    .map((length) => `${target.name} ${spell(length)}`);
}

function lengthsIn(declaration: Declaration): (readonly Token[])[] {
  if (declaration.kind !== "declarators") return [];
  const { base, declarators } = declaration;
  return [
    ...(base.kind === "record" ? base.members.flatMap(lengthsIn) : []),
    ...declarators.map(({ type, bitWidth }) => (type.kind === "array" ? type.bound : (bitWidth ?? []))),
  ].filter(({ length }) => length > 0);
}
