import { stringValue } from "../../../expressions/literals";
import { cached } from "../../../model/collections";
import type { Source } from "../../../model/source";
import { findOutsideBrackets, isCloser, type Token } from "../../../model/token";
import { mayMatter, wordPattern } from "../../../workspace/text-scan";
import type { View } from "../../../workspace/view";
import { passagesIn } from "./passages";
import { RUN_TIME_VALUE, textOfExpression } from "./strings";

const quoted = new WeakMap<Source, Map<string, boolean>>();

/**
 * The values that a host writes next to a macro's name, for a helper or a table to make a definition of:
 * `define(code, "COUNT", 4)`, `{"COUNT", 4}` or `defines["COUNT"] = 4`. Undefined stands for one made at run time.
 */
export function valuesNamed(macro: string, view: View): (string | undefined)[] {
  const sources = view.unit.sources.filter(
    (source) => !source.file.builtIn && mayMatter(() => mayQuote(source, macro)),
  );
  const passages = sources.flatMap((source) => passagesIn(view, source, (text) => text.includes(macro)));
  return passages.flatMap((passage) =>
    passage.tokens.flatMap((token, at) => {
      if (token.kind !== "string" || stringValue(token) !== macro) return [];
      const value = valueAfter(passage.tokens, at);
      const text = value ? textOfExpression(value, passage, at, view) : RUN_TIME_VALUE;
      return [text === "" || text.includes(RUN_TIME_VALUE) ? undefined : text];
    }),
  );
}

/** Whether the name stands in quotes, or as an argument that a macro may put in them. Every host asks this of its headers. */
function mayQuote(source: Source, macro: string): boolean {
  const name = wordPattern(macro);
  const scan = (): boolean =>
    source.text.includes(macro) && new RegExp(`"${name}"|[(,]\\s*${name}\\s*[,)]`).test(source.text);
  return cached(
    cached(quoted, source, () => new Map()),
    macro,
    scan,
  );
}

/** It must be the last argument or element, or what is assigned. */
function valueAfter(tokens: readonly Token[], name: number): readonly Token[] | undefined {
  const isAssigned = tokens[name + 1]?.text === "]" && tokens[name + 2]?.text === "=";
  if (!isAssigned && tokens[name + 1]?.text !== ",") return undefined;
  const start = name + (isAssigned ? 3 : 2);
  const end = findOutsideBrackets(
    tokens,
    start,
    (token) => token.text === "," || token.text === ";" || isCloser(token),
  );
  return tokens[end]?.text === "," ? undefined : tokens.slice(start, end);
}
