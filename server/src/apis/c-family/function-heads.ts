import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { openerBefore, stepOver, type Token } from "../../model/token";
import { tokenize } from "../../preprocessor/lexer";
import { outlineOf } from "../../preprocessor/outline";
import { codeOf } from "../../workspace/text-scan";

/** What stands before a function's body, as it is written. */
export interface FunctionHead {
  readonly name: string;
  /** Where the name is in the source's text. */
  readonly offset: number;
  /** The words in front of the name, outside any brackets. */
  readonly specifiers: readonly string[];
}

const STATEMENTS = new Set(["if", "for", "while", "switch", "catch"]);

const heads = new WeakMap<Source, readonly FunctionHead[]>();

/** The functions that a file defines, in whichever branch of a conditional, and so whatever options it is built with. */
export function functionHeadsIn(source: Source): readonly FunctionHead[] {
  return cached(heads, source, () => {
    const { braces, directives } = outlineOf(source);
    const code = codeOf(source);
    const found: FunctionHead[] = [];
    let firstDirective = 0;
    for (const [index, brace] of braces.entries()) {
      if (code[brace] !== "{") continue;
      const since = (braces[index - 1] ?? -1) + 1;
      let start = since + code.slice(since, brace).lastIndexOf(";") + 1;
      if (!code.slice(start, brace).includes("(")) continue;
      while ((directives[firstDirective]?.end ?? brace) < start) firstDirective++;
      const tokens: Token[] = [];
      for (let next = firstDirective; start < brace; next++) {
        const directive = directives[next];
        for (const token of tokenize(source, start, Math.min(directive?.start ?? brace, brace))) tokens.push(token);
        start = directive?.end ?? brace;
      }
      const head = headIn(tokens);
      if (head) found.push(head);
    }
    return found;
  });
}

function headIn(tokens: readonly Token[]): FunctionHead | undefined {
  const close = tokens.length - (tokens.at(-1)?.text === "const" ? 2 : 1);
  const at = tokens[close]?.text === ")" ? openerBefore(tokens, close) - 1 : -1;
  const name = tokens[at];
  if (name?.kind !== "word" || STATEMENTS.has(name.text)) return undefined;
  if (name.text === "__attribute__") return headIn(tokens.slice(0, at));
  const specifiers: string[] = [];
  for (let index = 0; index < at; index = stepOver(tokens, index))
    if (tokens[index]?.kind === "word") specifiers.push((tokens[index] as Token).text);
  return specifiers.length > 0 ? { name: name.text, offset: name.offset, specifiers } : undefined;
}
