import { closerOf, openerBefore, type Token } from "../../../model/token";
import type { ComposedString } from "./strings";
import { buildArgumentsIn, writtenCallsOf } from "./written-calls";

/** Whether a string of options is sure to reach the device's compiler, going by the code around it. */

/**
 * `direct`: the statement is a branch of an `if`, a `switch` or a `?:`. `outer`: some block around it is, or another
 * string may take its place.
 */
export type Condition = "none" | "outer" | "direct";

const BUILDS = /^(\w*([bB]uild|[cC]ompile)Program|build)$|\.cl"$/;
const PRINTS = /^(f?puts|f?printf|perror|cout|cerr|clog)$/;
const WRITES_TEXT = /printf|format|str\w*(cat|cpy|dup)|^(append|string|push_back|emplace_back)$/i;

/** A message may tell of an option. */
export function isPrinted({ passage: { tokens }, start }: ComposedString): boolean {
  return statementBefore(tokens, start).some(({ text }) => PRINTS.test(text));
}

export function conditionOf(string: ComposedString): Condition {
  const condition = branchAround(string.passage.tokens, string.start);
  return condition === "none" && hasRival(string) ? "outer" : condition;
}

function statementBefore(tokens: readonly Token[], position: number): readonly Token[] {
  let start = position;
  while (start > 0 && !/^[;{}]$/.test(tokens[start - 1]?.text ?? "")) start--;
  return tokens.slice(start, position);
}

/** It is one of several results, values of a variable, elements of a table, or arguments of one helper. */
function hasRival({ passage: { tokens }, start }: ComposedString): boolean {
  const { source } = tokens[start] as Token;
  const [before, name = ""] = [tokens[start - 1]?.text, tokens[start - 2]?.text];
  if (before === "return") return tokens.filter(({ text }) => text === "return").length > 1;
  if (before === "=") return tokens.some(({ text }, at) => at > start && text === name && tokens[at + 1]?.text === "=");
  const open = openerBefore(tokens, start);
  const isElement = tokens[open]?.text === "{" && (before === "{" || before === ",");
  if (isElement)
    return buildArgumentsIn(source)
      .flat(2)
      .some(({ text }) => text === "[");
  const callee = tokens[open]?.text === "(" ? (tokens[open - 1]?.text ?? "") : "";
  if (!/^\w+$/.test(callee) || BUILDS.test(callee) || WRITES_TEXT.test(callee)) return false;
  // One of them is the helper's own definition.
  return writtenCallsOf(callee, source).length > 2;
}

function branchAround(tokens: readonly Token[], position: number): Condition {
  for (let index = position; index >= 0 && !/^[;{}]$/.test(tokens[index]?.text ?? ""); index--) {
    if (/^(\?|if|else|case|default)$/.test(tokens[index]?.text ?? "")) return "direct";
  }
  let condition: Condition = "direct";
  for (let open = openerBefore(tokens, position); open >= 0; open = openerBefore(tokens, open)) {
    if (tokens[open]?.text !== "{") continue;
    // A block that goes on to build the program is no choice between options.
    if (tokens.slice(open, closerOf(tokens, open)).some(({ text }) => BUILDS.test(text))) break;
    const keyword = tokens[open - 1]?.text === ")" ? tokens[openerBefore(tokens, open - 1) - 1] : tokens[open - 1];
    if (/^(if|else|switch)$/.test(keyword?.text ?? "")) return condition;
    condition = "outer";
  }
  return "none";
}
