import { closerOf, insideBrackets, type Token } from "../../model/token";

/** The insides of each `[...]` from `start` on, and the index after the last. */
export function readBounds(tokens: readonly Token[], start: number): { bounds: Token[][]; end: number } {
  const bounds: Token[][] = [];
  let end = start;
  for (; tokens[end]?.text === "["; end = closerOf(tokens, end) + 1) bounds.push(insideBrackets(tokens, end));
  return { bounds, end };
}
