import { ANY_TEMPLATE, readQualifiedName } from "../../expressions/names";
import { findOutsideBrackets, isCloser, isOpener, type Token } from "../../model/token";
import type { LocalDeclaration } from "../../model/unit";
import { LazyChunk } from "./chunk";
import type { DeclarationReader } from "./declaration-reader";
import { isAssertionKeyword, keywordOf } from "./keywords";
import { Splitter } from "./splitter";

const STATEMENT_WORDS = /^(return|else|do|goto|case|default|if|while|for|switch|delete|throw|new|try|sizeof)$/;

/** The declarations in a function's body, each with the stretch of tokens in which it is visible. */
export function localsIn(
  tokens: readonly Token[],
  namespace: readonly string[],
  reader: DeclarationReader,
): LocalDeclaration[] {
  const locals: LocalDeclaration[] = [];
  const splitter = new Splitter(reader.language, (declaration) => new LazyChunk(declaration, namespace, reader));
  const blockEnds = [tokens.length];
  const closers = pairBrackets(tokens);
  let atStatement = true;
  for (let index = 0; index < tokens.length; index++) {
    const { text } = tokens[index] as Token;
    if (atStatement && startsDeclaration(tokens, index, reader)) {
      const end = findOutsideBrackets(tokens, index, (token) => token.text === ";" || isCloser(token));
      const [chunk] = splitter.splitAll(tokens.slice(index, end));
      if (chunk) locals.push({ chunk, from: index, to: blockEnds.at(-1) ?? tokens.length });
      index = end - 1;
    } else if (text === "{") blockEnds.push(closers.get(index) ?? tokens.length);
    else if (text === "}" && blockEnds.length > 1) blockEnds.pop();
    atStatement = text === ";" || text === "{" || text === "}" || (text === "(" && tokens[index - 1]?.text === "for");
  }
  return locals;
}

function pairBrackets(tokens: readonly Token[]): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  tokens.forEach((token, index) => {
    if (isOpener(token)) open.push(index);
    else if (isCloser(token)) closers.set(open.pop() ?? -1, index);
  });
  return closers;
}

/** A keyword, or a name that another name follows: `T x`, `T *x =`, `ns::T<A> &x`. */
function startsDeclaration(tokens: readonly Token[], index: number, { language }: DeclarationReader): boolean {
  const first = tokens[index];
  if (first?.kind !== "word" || STATEMENT_WORDS.test(first.text)) return false;
  if (keywordOf(first.text, language) || isAssertionKeyword(first.text)) return true;
  let next = readQualifiedName(tokens, index, language === "cpp" ? ANY_TEMPLATE : undefined)?.end ?? index + 1;
  while (tokens[next]?.text === "*" || tokens[next]?.text === "&") next++;
  return tokens[next]?.kind === "word";
}
