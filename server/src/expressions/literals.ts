import { Unresolved } from "../model/certainty";
import { countAtMost } from "../model/collections";
import type { Token } from "../model/token";

export interface IntegerLiteral {
  readonly kind: "integer";
  readonly value: bigint;
  readonly unsigned: boolean;
  /** How many `l`s the suffix has. */
  readonly longs: number;
  readonly decimal: boolean;
}

export interface FloatLiteral {
  readonly kind: "float";
  readonly value: number;
  readonly suffix: string;
}

const LONGEST_NUMBER = 1024;
const INTEGER = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?(?:ll|l|i64|i32)?|(?:ll|l)u)$/;
const FLOAT = /^((?:\d+\.\d*|\.\d+)(?:e[-+]?\d+)?|\d+e[-+]?\d+)([fl]?)$/;

export function readNumber(spelling: string): IntegerLiteral | FloatLiteral {
  // No integer type holds one so long, and reading it takes more than linear time.
  if (spelling.length > LONGEST_NUMBER) throw new Unresolved(`a number has more than ${LONGEST_NUMBER} characters`);
  const text = spelling.toLowerCase().replaceAll("'", "");
  const [, digits, suffix = ""] = INTEGER.exec(text) ?? [];
  if (digits !== undefined) {
    return {
      kind: "integer",
      value: BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits),
      unsigned: suffix.includes("u"),
      longs: longsIn(suffix),
      decimal: !digits.startsWith("0"),
    };
  }
  const [, real, realSuffix = ""] = FLOAT.exec(text) ?? [];
  if (real === undefined) throw new Unresolved(`cannot read the number '${spelling}'`);
  return { kind: "float", value: Number(real), suffix: realSuffix };
}

const ESCAPES: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 };
const ESCAPE = /\\(?:[0-7]{1,3}|x[\da-fA-F]+|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)/gsu;
/** It is one element of the array, where a character may take several. */
const NUMERIC_ESCAPE = /^\\([0-7]|x.)/;
/** All that a raw string changes. */
const LINE_END = /\r\n/g;

/** `L`, `u`, `U`, `u8` or nothing. */
export function encodingOf(literal: Token): string {
  return /^(?:u8|[LuU])?/.exec(literal.text)?.[0] ?? "";
}

/** The text between a literal's quotes, how far into the token it starts, and what in it stands for something else. */
function bodyOf({ text }: Token): { body: string; start: number; escapes: RegExp } {
  const rawOpening = /^\w*R"([^(]*)\(/.exec(text);
  const start = rawOpening ? rawOpening[0].length : text.search(/["']/) + 1;
  const body = text.slice(start, rawOpening ? -(rawOpening[1] ?? "").length - 2 : -1);
  return { body, start, escapes: rawOpening ? LINE_END : ESCAPE };
}

function codeOf(written: string): number {
  const letter = written.charAt(1);
  if (letter >= "0" && letter <= "7") return Number.parseInt(written.slice(1), 8);
  if (written.length > 2 && "xuU".includes(letter)) return Number.parseInt(written.slice(2), 16);
  return ESCAPES[letter] ?? written.codePointAt(1) ?? 0;
}

const unescaped = (written: string): string => String.fromCodePoint(Math.min(codeOf(written), 0x10ffff));

/** A string literal's value, for reading names and options. */
export function stringValue(literal: Token): string {
  const { body, escapes } = bodyOf(literal);
  // Kernels in strings are long, and have little but line ends to unescape.
  const plain = escapes === ESCAPE && !body.includes("\\\\") && body.replaceAll("\\n", "\n");
  return plain !== false && !plain.includes("\\") ? plain : body.replace(escapes, unescaped);
}

/** For each UTF-16 unit of a literal's value, how far into the token it is written. */
export function offsetsIn(literal: Token): (index: number) => number {
  const { body, start, escapes } = bodyOf(literal);
  // After each escape: the length of the value so far, and by how much the token is longer.
  const [ends, excesses] = [[0], [start]];
  let saved = 0;
  for (const { 0: written, index } of body.matchAll(escapes)) {
    saved += written.length - (codeOf(written) > 0xffff ? 2 : 1);
    ends.push(index + written.length - saved);
    excesses.push(start + saved);
  }
  return (index) => index + (excesses[countAtMost(ends, index) - 1] ?? 0);
}

/** How many array elements of the given width a literal takes, without a terminator. */
export function elementCount(literal: Token, elementBits: number): number {
  const { body, escapes } = bodyOf(literal);
  const text = body.replace(escapes, (written) => (NUMERIC_ESCAPE.test(written) ? "0" : unescaped(written)));
  if (elementBits === 32) return text.replace(/[\u{10000}-\u{10ffff}]/gu, "0").length;
  if (text.includes("\ufffd")) throw new Unresolved("a string holds bytes that are not UTF-8");
  return elementBits === 16 ? text.length : new TextEncoder().encode(text).length;
}

/** The code of each character of a character literal. */
export function charactersOf(literal: Token): number[] {
  const written = bodyOf(literal).body.match(new RegExp(`${ESCAPE.source}|.`, "gsu")) ?? [];
  return written.map((each) => (each.startsWith("\\") ? codeOf(each) : (each.codePointAt(0) ?? 0)));
}

export function characterValue(literal: Token, charIsSigned: boolean): bigint {
  if (literal.text.length > LONGEST_NUMBER) throw new Unresolved(`a number has more than ${LONGEST_NUMBER} characters`);
  const characters = charactersOf(literal);
  const [first] = characters;
  const plain = encodingOf(literal) === "";
  if (first === undefined || (plain && elementCount(literal, 8) > characters.length)) {
    throw new Unresolved(`the value of ${literal.text} depends on the compiler`);
  }
  if (!plain) return BigInt(first);
  const packed = characters.reduce((value, code) => (value << 8n) | BigInt(code & 0xff), 0n);
  if (characters.length > 1) return BigInt.asIntN(32, packed);
  return charIsSigned ? BigInt.asIntN(8, packed) : packed;
}

function longsIn(suffix: string): number {
  if (/ll|i64/.test(suffix)) return 2;
  return suffix.includes("l") ? 1 : 0;
}
