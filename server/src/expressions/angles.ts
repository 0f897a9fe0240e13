import { LIMITS } from "../model/limits";
import { isCloser, stepOver, type Token } from "../model/token";

/** Angle brackets, found without a symbol table. */

export interface Angles {
  readonly inside: readonly Token[];
  /** The index after the closing bracket. */
  readonly end: number;
}

const STARTS_TEMPLATED_THING = /^(struct|class|union|using)$/;
const TOO_DEEP = -2;
const MOST_COMPARISONS_TRIED = 16;

/** Reads the brackets that the `<` at an index opens. Undefined if nothing closes them. */
export function readAngles(tokens: readonly Token[], open: number): Angles | undefined {
  const inner: number[] = [];
  let close = closeOf(tokens, open, -1, inner);
  // Some `<` inside must compare, as in `Choose<N < 256, char, int>`.
  for (const comparison of close === -1 ? inner.slice(0, MOST_COMPARISONS_TRIED) : []) {
    close = Math.max(close, closeOf(tokens, open, comparison, []));
  }
  const closer = close < 0 ? undefined : tokens[close];
  if (!closer) return undefined;
  const inside = tokens.slice(open + 1, close);
  return { inside: closer.text === ">>" ? [...inside, closer.copy("punctuation", ">")] : inside, end: close + 1 };
}

function closeOf(tokens: readonly Token[], open: number, comparison: number, inner: number[]): number {
  const openers = [open];
  for (let index = open + 1; index < tokens.length; index = stepOver(tokens, index)) {
    const token = tokens[index] as Token;
    const { text } = token;
    if (text === ";" || isCloser(token)) break;
    if (text === "<" && tokens[index - 1]?.kind === "word" && index !== comparison) {
      if (openers.push(index) > LIMITS.nesting) return TOO_DEEP;
      inner.push(index);
    } else if (text === ">" || text === ">>") {
      const [closed = open] = openers.splice(-text.length);
      if (openers.length === 0) return index;
      const isParameter = tokens[closed - 1]?.text === "template";
      if (!isParameter && STARTS_TEMPLATED_THING.test(tokens[index + 1]?.text ?? "")) break;
    }
  }
  return -1;
}

/** The index after the token at `index`, or after all the brackets, angle brackets too, that it opens. */
export function stepOverAngles(tokens: readonly Token[], index: number): number {
  const opens = tokens[index]?.text === "<" && tokens[index - 1]?.kind === "word";
  return (
    (opens ? (readAngles(tokens, index)?.end ?? afterTooDeep(tokens, index)) : undefined) ?? stepOver(tokens, index)
  );
}

/** The end of a run such as `A<B<C<` that passes the limit. Trying each of its signs in turn would take long. */
function afterTooDeep(tokens: readonly Token[], open: number): number | undefined {
  let end = open;
  while (tokens[end]?.text === "<" && tokens[end + 1]?.kind === "word") end += 2;
  return end - open > 2 * LIMITS.nesting ? end : undefined;
}

/** Splits at the commas outside all brackets. `step` gives the index after what starts at another. */
export function splitList(tokens: readonly Token[], step = stepOverAngles): Token[][] {
  const parts: Token[][] = [];
  for (let start = 0; start < tokens.length; ) {
    let end = start;
    while (end < tokens.length && tokens[end]?.text !== ",") end = step(tokens, end);
    parts.push(tokens.slice(start, end));
    start = end + 1;
  }
  return parts;
}

/** As `stepOverAngles`, among initialisers: in `a = x < y, b = z > w` the signs compare. */
export function stepOverInitialiser(tokens: readonly Token[], index: number): number {
  const end = stepOverAngles(tokens, index);
  return tokens[index]?.text === "<" && tokens.slice(index, end).some(({ text }) => text === "=") ? index + 1 : end;
}
