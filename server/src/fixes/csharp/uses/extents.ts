import { TYPE_KEYWORDS } from "../../../languages/csharp/words";
import type { Code, Stretch } from "./code";

/** Where types and expressions start and end among a file's tokens. */

export const ASSIGNMENT = /^([-+*/%&|^]|\?\?|<<)?=$/;
export const STATEMENT_HEAD = /^(if|while|for|foreach|using|fixed|lock|catch|switch)$/;

const BINARY = /^([-+*/%&|^<>]|[=!<>]=|&&|\|\||<<)$/;
const PREFIX = /^([-+*&!~^]|\+\+|--|await)$/;
const CALLED_KEYWORD = /^(this|base|new|sizeof|typeof|default|checked|unchecked)$/;
const OPERATOR_WORD = /^(await|when|and|or|not|with|select|where|group|by|on|equals|orderby|into|is|as|switch)$/;

export function isTypeWord(code: Code, at: number): boolean {
  return code.isName(at) || TYPE_KEYWORDS.has(code.text(at));
}

function isRank(code: Code, open: number): boolean {
  return code.text(open) === "[" && /^[\],]$/.test(code.text(open + 1));
}

/** The index after the type that starts at `from`, which is `from` if none does. */
export function typeEnd(code: Code, from: number): number {
  if (!isTypeWord(code, from)) return from;
  let at = code.afterName(from);
  while (/^(\.|::)$/.test(code.text(at)) && code.isName(at + 1)) at = code.afterName(at + 1);
  return suffixEnd(code, at);
}

/** The index after any `*`, `?` and `[]`. */
export function suffixEnd(code: Code, from: number): number {
  let at = from;
  while (/^[*?]$/.test(code.text(at)) || isRank(code, at)) at = code.after(at);
  return at;
}

/** The index at which the type that ends just before `end` starts, which is `end` if none does. */
export function typeStart(code: Code, end: number): number {
  let at = end;
  while (/^[*?]$/.test(code.text(at - 1)) || (code.text(at - 1) === "]" && isRank(code, code.partner(at - 1))))
    at = code.start(at - 1);
  for (at = code.nameBefore(at); /^(\.|::)$/.test(code.text(at - 1)); ) at = code.nameBefore(at - 1);
  return isTypeWord(code, at) && !OPERATOR_WORD.test(code.text(at)) ? at : end;
}

/** Whether the brackets that open here make a cast. */
export function isCast(code: Code, open: number): boolean {
  const close = code.partner(open);
  if (code.text(open) !== "(" || close === open + 1 || typeEnd(code, open + 1) !== close) return false;
  const [before, next] = [code.text(open - 1), code.text(close + 1)];
  if (code.isName(code.nameBefore(open)) || CALLED_KEYWORD.test(before) || STATEMENT_HEAD.test(before)) return false;
  if (code.opensHole(open)) return false;
  if (code.tokens[close + 1]?.kind !== "punctuation") return !OPERATOR_WORD.test(next);
  return next === "(" || (PREFIX.test(next) && (close > open + 2 || !code.isName(open + 1) || next === "&"));
}

/** Whether a token can be the last of an operand, so that a bracket or an operator after it applies to that. */
export function endsOperand(code: Code, at: number): boolean {
  const [text, open] = [code.text(at), code.partner(at)];
  if (text === ")") return !STATEMENT_HEAD.test(code.text(open - 1)) && !isCast(code, open);
  if (code.tokens[at]?.kind === "punctuation") return text === "]" || (text === ">" && open < at);
  if (code.tokens[at]?.kind !== "word") return at >= 0;
  if (OPERATOR_WORD.test(text)) return false;
  return isTypeWord(code, at) || CALLED_KEYWORD.test(text) || /^(null|true|false)$/.test(text);
}

/** The start of the chain of members, elements and calls that ends just before `end`. */
export function chainStart(code: Code, end: number): number {
  let at = code.start(end - 1);
  for (;;) {
    const isGroup = code.partner(at) > at;
    if (isGroup && endsOperand(code, at - 1)) at = code.start(at - 1);
    else if (/^(\.|::)$/.test(code.text(at - 1))) at = code.start(at - 2);
    else return /^(new|stackalloc)$/.test(code.text(at - 1)) ? at - 1 : at;
  }
}

/** The index after the members, elements and calls that follow from `from`. */
export function chainEnd(code: Code, from: number): number {
  let at = from;
  for (;;) {
    if (/^(\.|::)$/.test(code.text(at))) at = code.afterName(at + 1);
    else if (/^[([]$/.test(code.text(at))) at = code.after(at);
    else return at;
  }
}

/** Whether the operator here takes one operand, which follows it. */
export function isPrefix(code: Code, at: number): boolean {
  return PREFIX.test(code.text(at)) && !endsOperand(code, at - 1);
}

export function isBinary(code: Code, at: number): boolean {
  return BINARY.test(code.text(at)) && code.partner(at) === at && endsOperand(code, at - 1);
}

/** The start of the operand that ends just before `end`, with its casts and signs. */
export function operandStart(code: Code, end: number): number {
  let at = chainStart(code, end);
  while (isPrefix(code, at - 1) || (code.text(at - 1) === ")" && isCast(code, code.partner(at - 1))))
    at = code.start(at - 1);
  return at;
}

export function operandEnd(code: Code, from: number): number {
  let at = from;
  while (PREFIX.test(code.text(at)) || isCast(code, at)) at = code.after(at);
  if (/^(new|stackalloc)$/.test(code.text(at))) return creationEnd(code, typeEnd(code, at + 1));
  return chainEnd(code, isTypeWord(code, at) ? code.afterName(at) : code.after(at));
}

/** The index after the arguments, bounds and initialiser that follow the type in a `new`. */
export function creationEnd(code: Code, from: number): number {
  let at = from;
  while (/^[([{]$/.test(code.text(at))) at = code.after(at);
  return at;
}

/** Operands with the binary operators between them. */
export interface Operation {
  readonly whole: Stretch;
  readonly operands: readonly Stretch[];
  readonly operators: readonly string[];
}

/** The run of binary operators of which an operand is a part. */
export function operationAround(operand: Stretch): Operation {
  const { code } = operand;
  let { from, to } = operand;
  const operands = [operand];
  const operators: string[] = [];
  while (isBinary(code, from - 1)) {
    const end = from - 1;
    from = operandStart(code, end);
    operators.unshift(code.text(end));
    operands.unshift({ code, from, to: end });
  }
  while (isBinary(code, to)) {
    const start = to + 1;
    operators.push(code.text(to));
    to = operandEnd(code, start);
    operands.push({ code, from: start, to });
  }
  return { whole: { code, from, to }, operands, operators };
}

/** The terms of a sum, or undefined if it has operators other than `+`, `-` and `*`. */
export function termsOf({ operands, operators }: Operation): Stretch[] | undefined {
  if (!operators.every((operator) => /^[-+*]$/.test(operator))) return undefined;
  const terms: Stretch[] = [];
  for (const [index, operand] of operands.entries()) {
    const factors = operators[index - 1] === "*" ? terms.pop() : undefined;
    terms.push({ ...operand, from: factors?.from ?? operand.from });
  }
  return terms;
}

/** The expression that starts at `from` and runs to the end of its statement or of its item in a list. */
export function expressionFrom(code: Code, from: number): Stretch {
  return { code, from, to: code.find(from, /^[,;]$/) };
}

/** An expression without the brackets, casts and overflow checks around it, and an argument without its label. */
export function bare(stretch: Stretch): Stretch {
  const { code } = stretch;
  let { from, to } = stretch;
  if (code.text(from + 1) === ":") from += 2;
  for (;;) {
    if (/^(un)?checked$/.test(code.text(from))) from++;
    if (code.text(from) === "(" && code.after(from) === to) [from, to] = [from + 1, to - 1];
    else if (isCast(code, from) && operandEnd(code, from) === to) from = code.after(from);
    else return { code, from, to };
  }
}
