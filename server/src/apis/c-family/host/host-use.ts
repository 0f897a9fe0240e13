import { isAssertionKeyword } from "../../../languages/c-family/keywords";
import { cached } from "../../../model/collections";
import type { Source } from "../../../model/source";
import { Lexer } from "../../../preprocessor/lexer";
import { scanText, wordsIn } from "../../../workspace/text-scan";

/** How often a file names a type, in whichever branch of a conditional, leaving its definition aside. */
export interface Mentions {
  /** As the operand of `sizeof`. */
  measured: number;
  other: number;
  /** The members whose offsets it takes, other than to assert them. */
  readonly cutAt: string[];
  /** The templates that get it as their first argument. */
  readonly templates: string[];
}

const BEFORE_TYPE_NAME = new Set(["(", "const", "struct", "union"]);

const ATTRIBUTE = /^__|^[A-Z_\d]+$/;

const known = new WeakMap<Source, ReadonlyMap<string, Mentions>>();

export function mentionsIn(sources: Iterable<Source>, names: readonly string[]): Mentions {
  const all = noMentions();
  for (const source of sources) {
    for (const name of names.filter((each) => wordsIn(source).has(each))) {
      const mentions = cached(known, source, () => mentionsByWord(source)).get(name);
      all.measured += mentions?.measured ?? 0;
      all.other += mentions?.other ?? 0;
      all.cutAt.push(...(mentions?.cutAt ?? []));
      all.templates.push(...(mentions?.templates ?? []));
    }
  }
  return all;
}

function noMentions(): Mentions {
  return { measured: 0, other: 0, cutAt: [], templates: [] };
}

function mentionsByWord(source: Source): Map<string, Mentions> {
  const byWord = new Map<string, Mentions>();
  const { code } = scanText(source);
  const lexer = new Lexer({ file: source.file, text: code, spanAt: source.spanAt }, 0, code.length);
  let before = "";
  /** The word in whose brackets a type would stand here. */
  let operator = "";
  /** The type of an `offsetof` whose member comes next. */
  let cut: Mentions | undefined;
  /** The template whose first argument would stand here. */
  let template = "";
  let isInAssertion = false;
  /** For each open brace, the record that it defines, unless that is in a typedef. */
  const defined: (string | undefined)[] = [];
  let tag: string | undefined;
  let isInTypedef = false;
  for (let token = lexer.next(); token; ) {
    const { text, kind } = token;
    token = lexer.next();
    // `struct Name {`, `} Name;` or `} __attribute__((packed)) Name;`
    const isDefinition = token?.text === "{" || (token?.text === ";" && (before === "}" || before === ")"));
    if (kind === "word" && !isDefinition) {
      const mentions = cached(byWord, text, noMentions);
      if (template && !mentions.templates.includes(template)) mentions.templates.push(template);
      mentions[operator === "sizeof" ? "measured" : "other"]++;
      cut?.cutAt.push(text);
      cut = operator === "offsetof" && !isInAssertion && !BEFORE_TYPE_NAME.has(text) ? mentions : undefined;
    }
    if (text === "{") defined.push(isInTypedef ? undefined : tag);
    const closed = text === "}" ? defined.pop() : undefined;
    // `struct Name {...} variable;`
    if (closed && token?.kind === "word" && !ATTRIBUTE.test(token.text)) cached(byWord, closed, noMentions).other++;
    tag = before === "struct" || before === "class" ? text : undefined;
    isInTypedef = text === "typedef" || (isInTypedef && text !== ";" && text !== "{");
    if (!BEFORE_TYPE_NAME.has(text)) operator = text;
    isInAssertion = text !== ";" && (isInAssertion || isAssertionKeyword(text) || text === "assert");
    if (text === "<") template = before;
    else if (kind !== "word" && text !== "::") template = "";
    before = text;
  }
  return byWord;
}
