import { stringValue } from "../../expressions/literals";
import type { Expression } from "../../index/summary";
import { blockText } from "../../languages/c-family/translation-unit";
import { ifCertain } from "../../model/certainty";
import { cached } from "../../model/collections";
import { withoutComments } from "../../model/text";
import { closerOf, splitAtCommas, type Token } from "../../model/token";
import type { DeclaredObject } from "../../semantics/declared";
import type { Scope } from "../../semantics/scopes";
import type { View } from "../../workspace/view";

const known = new WeakMap<View, ReadonlyMap<string, readonly string[]>>();

const tables = new WeakMap<View, Map<DeclaredObject["declarator"], Expression>>();
const NULL = /^(NULL|nullptr|0|\(\(void\*\)0\))$/;

/** What a global starts with, if that is a string or a table with some in it, where kernels' names are kept. */
export function textsIn({ declarator }: DeclaredObject, scope: Scope, view: View): Expression | undefined {
  const list = (tokens: readonly Token[]): Expression => {
    const items = splitAtCommas(tokens)
      .filter(({ length }) => length > 0)
      .map((item) => designated(item, scope, view));
    if (items.includes(undefined)) return { kind: "unknown" };
    return {
      kind: "list",
      items: items.map((item) => read(item?.value ?? [])),
      designators: items.map((item) => item?.designator),
    };
  };
  const read = (tokens: readonly Token[]): Expression => {
    const [first] = tokens;
    if (first?.kind === "block" && /["#]/.test(blockText(first)))
      return list(ifCertain(() => view.unit.expand(first)) ?? []);
    if (first?.text === "{") return list(tokens.slice(1, -1));
    if (first && tokens.every(({ kind }) => kind === "string"))
      return { kind: "text", text: tokens.map(stringValue).join("") };
    return { kind: NULL.test(tokens.map(({ text }) => text).join("")) ? "null" : "unknown" };
  };
  const initial = cached(
    cached(tables, view, () => new Map()),
    declarator,
    () => read(declarator.initialiser ?? []),
  );
  return initial.kind === "unknown" || initial.kind === "null" ? undefined : initial;
}

/** Splits `.name = value` and `[index] = value`. Undefined if the item's place is not known. */
function designated(
  tokens: readonly Token[],
  scope: Scope,
  { semantics }: View,
): { designator?: number | string; value: readonly Token[] } | undefined {
  const [first, second] = tokens;
  if (first?.text !== "." && first?.text !== "[") return { value: tokens };
  const end = first.text === "." ? 1 : closerOf(tokens, 0);
  const designator = first.text === "." ? second?.text : ifCertain(() => semantics.count(tokens.slice(1, end), scope));
  return designator !== undefined && tokens[end + 1]?.text === "="
    ? { designator, value: tokens.slice(end + 2) }
    : undefined;
}

/**
 * The names whose addresses the file's own initialisers take, each with the words that are quoted in its row. Any code
 * may fill such a variable through that table.
 */
export function addressedByTables(view: View): ReadonlyMap<string, readonly string[]> {
  return cached(known, view, () => {
    const { unit, compileOptions } = view;
    const declarations = unit.entriesIn(compileOptions.main).filter((entry) => !unit.functionOf(entry));
    const blocks = declarations.flatMap(({ item: { tokens } }) =>
      tokens.filter(({ kind }, at) => kind === "block" && tokens[at - 1]?.text === "="),
    );
    const texts = blocks.map(blockText).filter((text) => text.includes("&"));
    const rows = texts.flatMap((text) => withoutComments(text).split(/[{}]/));
    return new Map(
      rows.flatMap((row) => {
        const matches = (pattern: RegExp): string[] => Array.from(row.matchAll(pattern), ([, word = ""]) => word);
        const names = matches(/&\s*(\w+)/g);
        return names.map((name) => [name, names.length === 1 ? matches(/"(\w+)"/g) : []] as const);
      }),
    );
  });
}
