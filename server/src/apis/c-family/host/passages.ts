import { blockText } from "../../../languages/c-family/translation-unit";
import type { Source } from "../../../model/source";
import type { Token } from "../../../model/token";
import type { Scope } from "../../../semantics/scopes";
import { openOrSkip } from "../../../workspace/skipped";
import type { View } from "../../../workspace/view";

/** The expanded tokens of a function's body or of a declaration with its initialiser. */
export interface Passage {
  readonly tokens: readonly Token[];
  /** For a body, the function's result, name and parameters. */
  readonly head?: readonly Token[];
  scopeAt(index: number): Scope;
}

/** The code that one source contributes to a view, less the blocks whose text, as written, fails the test. */
export function passagesIn(view: View, source: Source, isWanted: (text: string) => boolean): Passage[] {
  const { unit } = view;
  const opened = (block: Token): Token[] => {
    const inside = isWanted(blockText(block))
      ? (openOrSkip(view, block.span, "an initialiser", () => unit.expand(block)) ?? [])
      : [];
    return [block.copy("punctuation", "{"), ...inside, block.copy("punctuation", "}")];
  };
  return unit.entriesIn(source).flatMap((entry): Passage[] => {
    const definition = unit.functionOf(entry);
    if (definition) {
      const body = isWanted(blockText(definition.block)) ? view.bodyOf(definition) : undefined;
      return body
        ? [{ tokens: body.tokens, head: entry.item.tokens, scopeAt: (index) => view.scopeIn(body, index) }]
        : [];
    }
    const tokens = entry.item.tokens.flatMap((token) => (token.kind === "block" ? opened(token) : token));
    return [{ tokens, scopeAt: () => view.scopeOf(entry) }];
  });
}
