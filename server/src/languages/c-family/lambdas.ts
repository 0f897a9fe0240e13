import { splitList } from "../../expressions/angles";
import { closerOf, findOutsideBrackets, insideBrackets, isCloser, splitAtCommas, type Token } from "../../model/token";
import type { Chunk } from "../../model/unit";

/** The names that lambdas and structured bindings declare, which hide those around them. */

export interface Lambda {
  /** The captures that are given a value of their own. */
  readonly captured: readonly Token[];
  readonly parameters: readonly (readonly Token[])[];
  /** The index of its opening brace. */
  readonly body: number;
}

export function lambdaAt(tokens: readonly Token[], at: number): Lambda | undefined {
  if (
    tokens[at]?.text !== "[" ||
    !/^([=(,{;?:]|return)$/.test(tokens[at - 1]?.text ?? ";") ||
    tokens[at + 1]?.text === "["
  )
    return undefined;
  const after = closerOf(tokens, at) + 1;
  const body = findOutsideBrackets(tokens, after, (token) => /^[{;=]$/.test(token.text) || isCloser(token));
  if (tokens[body]?.text !== "{") return undefined;
  const open = findOutsideBrackets(tokens, after, ({ text }) => text === "(" || text === "{");
  const captured = splitAtCommas(insideBrackets(tokens, at)).flatMap((capture) => {
    const [name, next] = capture.filter(({ text }, index) => index > 0 || text !== "&");
    return name?.kind === "word" && next ? [name] : [];
  });
  return { captured, parameters: open < body ? splitList(insideBrackets(tokens, open)) : [], body };
}

/** The `a` and `b` of `auto &[a, b] = ...`. */
export function boundNamesIn(tokens: readonly Token[]): Token[] {
  const open = tokens.slice(0, 6).findIndex(({ text }) => text === "[");
  const isBinding = open > 0 && tokens.slice(0, open).every(({ text }) => /^(auto|const|static|&|&&)$/.test(text));
  return isBinding ? insideBrackets(tokens, open).filter(({ kind }) => kind === "word") : [];
}

export function ofUnknownType(tokens: readonly Token[], namespace: readonly string[]): Chunk {
  const problem = { reason: "structlens does not deduce the type of a capture or a structured binding" };
  return {
    tokens,
    namespace,
    names: tokens.map(({ text }) => text),
    declaration: { kind: "unreadable", problem, names: tokens, isTypedef: false, definitions: [] },
    withTokens: (others) => ofUnknownType(others, namespace),
  };
}
