import { outerTokensOf } from "../../../languages/c-family/packed-parameters";
import { blockText } from "../../../languages/c-family/translation-unit";
import type { Source } from "../../../model/source";
import { findOutsideBrackets, type Token } from "../../../model/token";
import type { Entry } from "../../../model/unit";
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
    if (block.kind !== "block") return [block];
    const inside = isWanted(blockText(block))
      ? (openOrSkip(view, block.span, "an initialiser", () => unit.expand(block)) ?? [])
      : [];
    return [block.copy("punctuation", "{"), ...inside, block.copy("punctuation", "}")];
  };
  return unit.entriesIn(source).flatMap((entry): Passage[] => {
    const definition = unit.functionOf(entry);
    if (definition) {
      const body = isWanted(blockText(definition.block)) ? view.bodyOf(definition) : undefined;
      const own = body
        ? [{ tokens: body.tokens, head: entry.item.tokens, scopeAt: (index: number) => view.scopeIn(body, index) }]
        : [];
      const initialisers = definition.holder ? initialisersOf(entry).flatMap(opened) : [];
      if (initialisers.length === 0) return own;
      return [{ tokens: initialisers, head: entry.item.tokens, scopeAt: () => view.scopeAround(definition) }, ...own];
    }
    const tokens = entry.item.tokens.flatMap(opened);
    return [{ tokens, scopeAt: () => view.scopeOf(entry) }];
  });
}

/** What stands between a constructor's `:` and its body. */
function initialisersOf({ item }: Entry): readonly Token[] {
  const head = outerTokensOf(item);
  const colon = findOutsideBrackets(head, 0, ({ text }) => text === ":");
  return head.slice(colon + 1, -1);
}
