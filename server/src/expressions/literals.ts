import { Unresolved } from "../model/certainty";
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
      longs: /ll|i64/.test(suffix) ? 2 : Number(suffix.includes("l")),
      decimal: !digits.startsWith("0"),
    };
  }
  const [, real, realSuffix = ""] = FLOAT.exec(text) ?? [];
  if (real === undefined) throw new Unresolved(`cannot read the number '${spelling}'`);
  return { kind: "float", value: Number(real), suffix: realSuffix };
}

/** One character of a string or character literal. */
export interface LiteralCharacter {
  readonly code: number;
  /** A numeric escape is one element of the array, where a character may take several. */
  readonly isElement: boolean;
  /** Where it is written, counted from the token's start. */
  readonly offset: number;
}

const ESCAPES: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 };
const CHARACTER = /\\(?:([0-7]{1,3})|x([\da-fA-F]+)|u([\da-fA-F]{4})|U([\da-fA-F]{8})|(.))|./gsu;

/** `L`, `u`, `U`, `u8` or nothing. */
export function encodingOf(literal: Token): string {
  return /^(?:u8|[LuU])?/.exec(literal.text)?.[0] ?? "";
}

export function charactersOf({ text }: Token): LiteralCharacter[] {
  const rawOpening = /^\w*R"([^(]*)\(/.exec(text);
  const start = rawOpening ? rawOpening[0].length : text.search(/["']/) + 1;
  const body = text.slice(start, rawOpening ? -(rawOpening[1] ?? "").length - 2 : -1);
  return Array.from(body.matchAll(rawOpening ? /\r\n|./gsu : CHARACTER), (match) => {
    const [whole, octal, hex, short, long, escaped] = match;
    const offset = start + match.index;
    if (octal ?? hex) return { code: Number.parseInt(octal ?? hex ?? "", octal ? 8 : 16), isElement: true, offset };
    if (short ?? long) return { code: Number.parseInt(short ?? long ?? "", 16), isElement: false, offset };
    const code = whole === "\r\n" ? 10 : (ESCAPES[escaped ?? ""] ?? (escaped ?? whole).codePointAt(0) ?? 0);
    return { code, isElement: false, offset };
  });
}

/** A string literal's value, for reading names and options. */
export function stringValue(literal: Token): string {
  const { text } = literal;
  // Kernels in strings are long, and have little but line ends to unescape.
  const plain = text.startsWith('"') && !text.includes("\\\\") && text.slice(1, -1).replaceAll("\\n", "\n");
  if (plain !== false && !plain.includes("\\")) return plain;
  return charactersOf(literal)
    .map(({ code }) => String.fromCodePoint(Math.min(code, 0x10ffff)))
    .join("");
}

/** How many array elements of the given width the characters take, without a terminator. */
export function elementCount(characters: readonly LiteralCharacter[], elementBits: number): number {
  let count = 0;
  for (const { code, isElement } of characters) {
    if (isElement || code < 0x80 || elementBits === 32) count += 1;
    else if (code === 0xfffd) throw new Unresolved("a string holds bytes that are not UTF-8");
    else if (elementBits === 16) count += code > 0xffff ? 2 : 1;
    else count += 2 + Number(code > 0x7ff) + Number(code > 0xffff);
  }
  return count;
}

export function characterValue(literal: Token, charIsSigned: boolean): bigint {
  const characters = charactersOf(literal);
  const [first] = characters;
  const plain = encodingOf(literal) === "";
  if (!first || (plain && elementCount(characters, 8) > characters.length)) {
    throw new Unresolved(`the value of ${literal.text} depends on the compiler`);
  }
  if (!plain) return BigInt(first.code);
  const packed = characters.reduce((value, { code }) => (value << 8n) | BigInt(code & 0xff), 0n);
  if (characters.length > 1) return BigInt.asIntN(32, packed);
  return charIsSigned ? BigInt.asIntN(8, packed) : packed;
}
