import { stepOverAngles } from "../../expressions/angles";
import type { Language } from "../../model/syntax";
import { closerOf, findOutsideBrackets, stepOver, type Token } from "../../model/token";
import { readAttributeRun, readAttributes } from "./attributes";
import { keywordOf } from "./keywords";
import { looksLikeMacro } from "./problems";

const AFTER_A_NAME = /^[,[=():]$/;

/** The words outside any body that stand where a declarator's name can. It may list too many, never too few. */
export function declaredWords(tokens: readonly Token[], language: Language): Token[] {
  const words: Token[] = [];
  for (let index = 0; index < tokens.length; ) {
    const token = tokens[index] as Token;
    const attribute = readAttributes(tokens, index, language);
    const isParameterList = token.text === "(" && tokens[index - 1]?.text === ")" && tokens[index + 1]?.text !== "*";
    if (attribute) index = attribute.end;
    else if (token.text === "<" && language === "cpp") index = stepOverAngles(tokens, index);
    else if (token.text === "=") index = findOutsideBrackets(tokens, index, ({ text }) => text === ",");
    else if (token.text === "{" || token.text === "[" || isParameterList) index = stepOver(tokens, index);
    else {
      const next = tokens[++index];
      const followed =
        !next ||
        next.kind === "block" ||
        AFTER_A_NAME.test(next.text) ||
        looksLikeMacro(next) ||
        readAttributes(tokens, index, language);
      if (token.kind === "word" && followed && !keywordOf(token.text, language)) words.push(token);
    }
  }
  return words;
}

/** The tags and enumerators that the tokens may declare, at any depth. */
export function declaredTags(tokens: readonly Token[], language: Language): string[] {
  const names: string[] = [];
  let enumEnd = -1;
  tokens.forEach((token, index) => {
    if (token.kind !== "word") return;
    if (index < enumEnd && /^[{,]$/.test(tokens[index - 1]?.text ?? "")) names.push(token.text);
    const next = tokens[index + 1]?.text;
    if (next === "{" || next === ":" || next === "final") names.push(token.text);
    // A class may give a record its only name, in `typedef struct {...} Name;`.
    if (next === ";" && language === "cpp" && tokens[index - 1]?.text === "}" && index + 2 < tokens.length)
      names.push(token.text);
    if (keywordOf(token.text, language)?.role !== "tag") return;
    // An attribute on a mere mention of a tag has to be found from its definition.
    const { end } = readAttributeRun(tokens, index + 1, language);
    if (end > index + 1) names.push(tokens[end]?.text ?? "");
    if (token.text !== "enum") return;
    const open = findOutsideBrackets(tokens, index, ({ text }) => text === "{" || text === ";");
    if (tokens[open]?.text === "{") enumEnd = closerOf(tokens, open);
  });
  return names;
}
