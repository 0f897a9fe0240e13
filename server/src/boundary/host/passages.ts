import { ifCertain } from "../../model/certainty";
import type { Source } from "../../model/source";
import type { Token } from "../../model/token";
import type { Scope } from "../../semantics/scopes";
import type { View } from "../../workspace/view";

/** The expanded tokens of a function's body or of a declaration with its initialiser. */
export interface Passage {
  readonly tokens: readonly Token[];
  scopeAt(index: number): Scope;
}

/** A table of numbers can run to megabytes, and holds neither text nor a call. */
const ONLY_NUMBERS = /^[\s\d,{}.+\-xXa-fA-FuUlL]*$/;

/** All the code that one source contributes to a view. */
export function passagesIn(view: View, source: Source): Passage[] {
  const { unit } = view;
  const opened = (block: Token): Token[] => {
    const isTable = block.detail?.contents?.every(
      (part) => "end" in part && ONLY_NUMBERS.test(part.source.text.slice(part.start, part.end)),
    );
    const inside = isTable ? [] : (ifCertain(() => unit.expand(block)) ?? []);
    return [block.copy("punctuation", "{"), ...inside, block.copy("punctuation", "}")];
  };
  return unit.entriesIn(source).map((entry) => {
    const definition = unit.functionOf(entry);
    const body = definition && view.bodyOf(definition);
    if (body) return { tokens: body.tokens, scopeAt: (index) => view.scopeIn(body, index) };
    const tokens = entry.item.tokens.flatMap((token) => (token.kind === "block" ? opened(token) : token));
    return { tokens, scopeAt: () => view.scopeOf(entry) };
  });
}
