import { stringValue } from "../../../expressions/literals";
import { readQualifiedName } from "../../../expressions/names";
import { ifCertain } from "../../../model/certainty";
import { LIMITS } from "../../../model/limits";
import {
  closerOf,
  findOutsideBrackets,
  insideBrackets,
  isCloser,
  openerBefore,
  splitAtCommas,
  type Token,
} from "../../../model/token";
import type { View } from "../../../workspace/view";
import type { Passage } from "./passages";

/** Stands in a composed string for a part that only the running program knows. It is a word, so that it reads as a name. */
export const RUN_TIME_VALUE = "value_set_at_run_time";

export interface StringPiece {
  readonly text: string;
  /** The literal that it is cut from, or the start of the expression that gives it. */
  readonly token: Token;
  /** For a literal's own text, how far into its value the piece starts. */
  readonly from: number | undefined;
}

/** Text that a host puts together from literals and constants: adjacent, joined by operators, or formatted. */
export interface ComposedString {
  readonly text: string;
  readonly pieces: readonly StringPiece[];
  readonly passage: Passage;
  readonly start: number;
}

/** `std::string`, `std::to_string`, and what projects call their own versions of it. */
const WRITES_AS_TEXT = /^(string|(int_?)?to_?str(ing)?)$/i;
const CONVERSION = /%(?:%|[-+ #0]*\d*(?:\.\d+)?(?:hh?|ll?|z|j|t|I64)?[a-zA-Z])/g;

/** `onTooLong` is told where a string starts that is left out for its length. */
export function composedStringsIn(passage: Passage, view: View, onTooLong: (first: Token) => void): ComposedString[] {
  const strings: ComposedString[] = [];
  const { tokens } = passage;
  for (let start = 0; start < tokens.length; start++) {
    if (tokens[start]?.kind !== "string") continue;
    const first = tokens[start] as Token;
    let [end, length] = [start, 0];
    for (; tokens[end]?.kind === "string"; end++) length += (tokens[end] as Token).text.length;
    if (length > LIMITS.blockCharacters) {
      onTooLong(first);
      start = end;
      continue;
    }
    const composer = new Composer(passage, view, start);
    const pieces = composer.compose();
    strings.push({ text: pieces.map((piece) => piece.text).join(""), pieces, passage, start });
    start = composer.index - 1;
  }
  return strings;
}

/** The text that an expression at a position gives, if it is written into a string. */
export function textOfExpression(expression: readonly Token[], passage: Passage, at: number, view: View): string {
  const pieces = new Composer(passage, view, at).valueOf(expression);
  return pieces.map(({ text }) => text).join("");
}

function literalPiece(token: Token): StringPiece {
  return { text: stringValue(token), token, from: 0 };
}

class Composer {
  index: number;
  private readonly tokens: readonly Token[];
  private pieces: StringPiece[] = [];

  constructor(
    private readonly passage: Passage,
    private readonly view: View,
    private readonly start: number,
  ) {
    this.tokens = passage.tokens;
    this.index = start;
  }

  compose(): StringPiece[] {
    this.takeLiterals();
    const formatArguments = this.formatArguments();
    if (formatArguments) return this.formatted(formatArguments);
    // `std::string("a") + "b"`
    const [callee, open] = [this.tokens[this.start - 2]?.text, this.tokens[this.start - 1]?.text];
    if (callee === "string" && open === "(" && this.tokens[this.index]?.text === ")") this.index++;
    while (this.takeJoined());
    return this.pieces;
  }

  private takeLiterals(): void {
    for (let token = this.tokens[this.index]; token?.kind === "string"; token = this.tokens[++this.index]) {
      this.pieces.push(literalPiece(token));
    }
  }

  private takeJoined(): boolean {
    const { tokens, index, start } = this;
    const text = tokens[index]?.text;
    const isElementList = text === "," && tokens[index + 1]?.kind === "string" && tokens[start - 1]?.text === "{";
    const appendsAgain =
      text === ";" &&
      tokens[index + 1]?.text === tokens[start - 2]?.text &&
      /^(\+=|<<)$/.test(tokens[index + 2]?.text ?? "");
    if (text !== "+" && text !== "<<" && !isElementList && !appendsAgain) return false;
    this.index += appendsAgain ? 3 : 1;
    const end = findOutsideBrackets(tokens, this.index, (token) => /^(\+|<<|;|,)$/.test(token.text) || isCloser(token));
    if (tokens[this.index]?.kind === "string") this.takeLiterals();
    else {
      this.pieces.push(...this.valueOf(tokens.slice(this.index, end)));
      this.index = end;
    }
    return true;
  }

  /** The arguments after the literals, if those are the format of a `printf` or its kin. */
  private formatArguments(): Token[][] | undefined {
    const { tokens, index } = this;
    if (!this.pieces.some(({ text }) => text.includes("%")) || tokens[index]?.text !== ",") return undefined;
    const open = openerBefore(tokens, this.start);
    if (tokens[open]?.text !== "(" || !/printf|format/i.test(tokens[open - 1]?.text ?? "")) return undefined;
    return splitAtCommas(tokens.slice(index + 1, findOutsideBrackets(tokens, index, isCloser)));
  }

  private formatted(args: Token[][]): StringPiece[] {
    const whole = this.pieces.map((piece) => piece.text).join("");
    const result: StringPiece[] = [];
    const copy = (from: number, to: number): void => {
      let offset = 0;
      for (const { text, token } of this.pieces) {
        const start = Math.max(from - offset, 0);
        if (start < text.length && offset < to)
          result.push({ text: text.slice(start, to - offset), token, from: start });
        offset += text.length;
      }
    };
    let copied = 0;
    for (const { 0: conversion, index } of whole.matchAll(CONVERSION)) {
      copy(copied, conversion === "%%" ? index + 1 : index);
      copied = index + conversion.length;
      if (conversion === "%%") continue;
      const argument = args.shift() ?? [];
      // Padding or another base would change the text, and a number that is spelled wrongly is a wrong number.
      result.push(...(/^%[hlzjtI64]*[dius]$/.test(conversion) ? this.valueOf(argument) : [this.unknown(argument)]));
    }
    copy(copied, whole.length);
    return result;
  }

  valueOf(expression: readonly Token[]): StringPiece[] {
    const [first] = expression;
    if (!first) return [this.unknown(expression)];
    if (expression.every((token) => token.kind === "string")) return expression.map(literalPiece);
    const read = readQualifiedName(expression, 0);
    if (read?.name.name === "endl") return [{ text: "\n", token: first, from: undefined }];
    const isWholeCall =
      read && expression[read.end]?.text === "(" && closerOf(expression, read.end) === expression.length - 1;
    if (isWholeCall && WRITES_AS_TEXT.test(read.name.name)) return this.valueOf(insideBrackets(expression, read.end));

    const { semantics } = this.view;
    const scope = this.passage.scopeAt(this.start);
    const declared =
      read?.end === expression.length ? semantics.lookup(read.name, "ordinary", scope)[0]?.declared : undefined;
    const isFixedText =
      declared?.kind === "variable" && declared.declaration.isConstant && declared.declarator.type.kind !== "pointer";
    const literals = isFixedText ? declared.declarator.initialiser : undefined;
    if (literals?.every((token) => token.kind === "string")) return literals.map(literalPiece);
    const value = ifCertain(() => semantics.evaluate(expression, scope).value);
    return [
      typeof value === "bigint" ? { text: String(value), token: first, from: undefined } : this.unknown(expression),
    ];
  }

  private unknown(expression: readonly Token[]): StringPiece {
    return { text: RUN_TIME_VALUE, token: expression[0] ?? (this.tokens[this.start] as Token), from: undefined };
  }
}
