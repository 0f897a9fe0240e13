import { ANY_TEMPLATE, readQualifiedName } from "../../expressions/names";
import { findOutsideBrackets, isCloser, isOpener, type Token } from "../../model/token";
import type { LocalDeclaration } from "../../model/unit";
import { LazyChunk } from "./chunk";
import type { DeclarationReader } from "./declaration-reader";
import { isAssertionKeyword, keywordOf } from "./keywords";
import { boundNamesIn, lambdaAt, ofUnknownType } from "./lambdas";
import { Splitter } from "./splitter";

const STATEMENT_WORDS = /^(return|else|do|goto|case|default|if|while|for|switch|delete|throw|new|try|sizeof)$/;

/** The declarations in a function's body, each with the stretch of tokens in which it is visible. */
export function localsIn(
  tokens: readonly Token[],
  namespace: readonly string[],
  reader: DeclarationReader,
): LocalDeclaration[] {
  const cpp = reader.language === "cpp";
  const locals: LocalDeclaration[] = [];
  const splitter = new Splitter(reader.language, (declaration) => new LazyChunk(declaration, namespace, reader));
  const blockEnds = [tokens.length];
  const closers = pairBrackets(tokens);
  const closerAt = (open: number): number => closers[open] || tokens.length;
  const declare = (declaration: readonly Token[], from: number, to: number): void => {
    const names = cpp ? boundNamesIn(declaration) : [];
    const [chunk] = names.length > 0 ? [ofUnknownType(names, namespace)] : splitter.splitAll(declaration);
    if (chunk) locals.push({ chunk, from, to });
  };
  let atStatement = true;
  for (let index = 0; index < tokens.length; index++) {
    const { text } = tokens[index] as Token;
    const heading = index > 1 && tokens[index - 1]?.text === "(" ? (tokens[index - 2]?.text ?? "") : "";
    const inHeading = heading === "for" || (cpp && heading !== "" && /^(if|while|switch|catch)$/.test(heading));
    const lambda = cpp && text === "[" ? lambdaAt(tokens, index) : undefined;
    if ((atStatement || inHeading) && startsDeclaration(tokens, index, reader)) {
      const end = findOutsideBrackets(tokens, index, (token) => token.text === ";" || isCloser(token));
      const declaration = tokens.slice(index, end);
      // `if (a & b)` has a declaration's shape, but no value.
      const isTest =
        /^(if|while|switch)$/.test(heading) &&
        findOutsideBrackets(declaration, 0, (each) => each.text === "=") === declaration.length;
      const to = inHeading ? endOfStatement(tokens, closerAt(index - 1) + 1, closerAt) : blockEnds.at(-1);
      if (!isTest) declare(declaration, index, to ?? tokens.length);
      // A lambda among its initialisers has declarations of its own.
      const inner = cpp ? declaration.findIndex((_, at) => at > 0 && lambdaAt(tokens, index + at)) : -1;
      index = inner > 0 ? index + inner - 1 : Math.max(end - 1, index);
    } else if (lambda) {
      const to = closerAt(lambda.body);
      if (lambda.captured.length > 0)
        locals.push({ chunk: ofUnknownType(lambda.captured, namespace), from: lambda.body, to });
      for (const parameter of lambda.parameters) declare(parameter, index, to);
    } else if (text === "{") blockEnds.push(closerAt(index));
    else if (text === "}" && blockEnds.length > 1) blockEnds.pop();
    atStatement = text === ";" || text === "{" || text === "}";
  }
  return locals;
}

/** The last token of the statement that a loop or a condition governs. */
function endOfStatement(tokens: readonly Token[], start: number, closerAt: (open: number) => number): number {
  for (let index = start; index < tokens.length; index++) {
    const { text } = tokens[index] as Token;
    if (isOpener(tokens[index])) index = closerAt(index);
    if ((text === ";" || text === "{") && tokens[index + 1]?.text !== "else") return index;
  }
  return tokens.length;
}

/** By the index of each opening bracket, that of its closer, or 0. */
function pairBrackets(tokens: readonly Token[]): Int32Array {
  const closers = new Int32Array(tokens.length);
  const open: number[] = [];
  tokens.forEach((token, index) => {
    if (isOpener(token)) open.push(index);
    else if (isCloser(token) && open.length > 0) closers[open.pop() as number] = index;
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
  return tokens[next]?.kind === "word" || first.text === "auto";
}
