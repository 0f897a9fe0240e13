import { blockText } from "../languages/c-family/translation-unit";
import { ifCertain } from "../model/certainty";
import { spanKey } from "../model/source";
import type { Assertion } from "../model/syntax";
import type { Token } from "../model/token";
import { type Entry, INDEX_KEYS } from "../model/unit";
import type { Scope } from "../semantics/scopes";
import { instancesRequiredBy, type Required } from "../semantics/templates/required";
import { namesLeadingTo } from "../semantics/templates/uses";
import type { View } from "../workspace/view";

export interface InstanceAssertion {
  readonly assertion: Assertion;
  readonly scope: Scope;
  /** `key` is the same on every target, where `name` need not be. */
  readonly instance: { readonly name: string; readonly key: string };
}

/** The assertions in the class templates that a view's plain code instantiates. */
export function instanceAssertions(
  view: View,
  matters: (condition: readonly Token[]) => boolean,
  isWanted: (entry: Entry) => boolean,
): InstanceAssertion[] {
  const { unit, semantics } = view;
  if (unit.language !== "cpp") return [];
  const asserts = (tokens: readonly Token[]): boolean =>
    tokens.some(({ text }, at) => text === "static_assert" && matters(statementAt(tokens, at)));
  const templates = unit.entriesNamed(INDEX_KEYS.template).filter(({ item }) => asserts(item.tokens));
  if (templates.length === 0) return [];
  const names = namesLeadingTo(
    templates.flatMap(({ item }) => item.names),
    unit,
  );
  const entries = unit.sources
    .flatMap((source) => (source.file.builtIn ? [] : unit.entriesIn(source)))
    .sort((a, b) => unit.positionOf(a) - unit.positionOf(b));
  return entries.flatMap((entry) =>
    requiredIn(entry, names, view, isWanted).flatMap(({ record, use }, index) => {
      const instance = { name: record.name, key: `${spanKey(use.span)} ${index}` };
      const own = ifCertain(() => semantics.membersOf(record).assertions()) ?? [];
      return own.map((each) => ({ ...each, instance }));
    }),
  );
}

function statementAt(tokens: readonly Token[], start: number): readonly Token[] {
  let end = start;
  while (end < tokens.length && tokens[end]?.text !== ";") end++;
  return tokens.slice(start, end);
}

/** An alias of what `names` holds joins them. */
function requiredIn(entry: Entry, names: Set<string>, view: View, isWanted: (entry: Entry) => boolean): Required[] {
  const { tokens } = entry.item;
  if (tokens[0]?.text === "template") return [];
  const definition = view.unit.functionOf(entry);
  const written = definition ? (blockText(definition.block).match(/\w+/g) ?? []) : [];
  if (!tokens.some(({ text }) => names.has(text)) && !written.some((word) => names.has(word))) return [];
  if (/^(typedef|using)$/.test(tokens[0]?.text ?? "")) for (const name of entry.item.names) names.add(name);
  if (!isWanted(entry)) return [];
  if (!definition) return instancesRequiredBy(entry.item.declaration, view.scopeOf(entry), view.semantics);
  const body = view.bodyOf(definition);
  return [
    ...definition.parameters.flatMap((each) => instancesRequiredBy(each, view.scopeAround(definition), view.semantics)),
    ...(body?.locals.flatMap(({ chunk, from }) =>
      instancesRequiredBy(chunk.declaration, view.scopeIn(body, from), view.semantics),
    ) ?? []),
  ];
}
