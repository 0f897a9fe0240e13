import type { Assumption } from "./certainty";
import type { Source, SourceFile, Span } from "./source";

/** A `block` stands for a whole `{ ... }` that was stepped over. */
export type TokenKind = "word" | "number" | "string" | "char" | "punctuation" | "block";

/** The `#pragma` state that a record picks up from its braces. */
export interface Packing {
  readonly maxAlignBits?: number;
  /** gcc's packing, where it reads a pragma in another way: it expands no macros there. */
  readonly underGcc?: { readonly maxAlignBits: number | undefined };
  readonly msStruct?: boolean;
  /** `vtordisp` or `pointers_to_members`, which change Microsoft's classes in ways that are not followed. */
  readonly microsoftPragma?: string;
  /** Why the packing is not known, if it is not. */
  readonly doubt?: string;
  readonly assumed?: readonly Assumption[];
}

/** Text inside a block whose macros are expanded only if something asks for the block. */
export interface SkippedText {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
  /** In C++, the definitions of the project's macros that it uses, so that a search of its text finds what they hold. */
  readonly macroText?: string | undefined;
}

export interface TokenDetail {
  /** On a brace. */
  readonly packing?: Packing;
  /** On a block: what lies between its braces. */
  readonly contents?: readonly (Token | SkippedText)[];
  /** On a string made by `#`: the tokens that it spells. */
  readonly stringised?: readonly Token[];
}

const SPACE_BEFORE = 1;
const PAINTED = 2;
const MARK_BITS = 2;

/** A large project has millions of these, so they are kept small, and their fields are set only once. */
export class Token {
  declare readonly kind: TokenKind;
  declare readonly text: string;
  declare readonly source: Source;
  /** The outermost macro call that produced this token, if its text comes from a macro's body. */
  declare site: Token | undefined;
  declare detail: TokenDetail | undefined;
  declare private offsetAndMarks: number;

  constructor(kind: TokenKind, text: string, source: Source, offset: number, spaceBefore: boolean) {
    this.kind = kind;
    this.text = text;
    this.source = source;
    this.site = undefined;
    this.detail = undefined;
    this.offsetAndMarks = (offset << MARK_BITS) | (spaceBefore ? SPACE_BEFORE : 0);
  }

  get offset(): number {
    return this.offsetAndMarks >>> MARK_BITS;
  }

  get spaceBefore(): boolean {
    return (this.offsetAndMarks & SPACE_BEFORE) !== 0;
  }

  set spaceBefore(isSet: boolean) {
    this.offsetAndMarks = (this.offsetAndMarks & ~SPACE_BEFORE) | (isSet ? SPACE_BEFORE : 0);
  }

  /** Met inside its own expansion, so never expanded again. */
  get painted(): boolean {
    return (this.offsetAndMarks & PAINTED) !== 0;
  }

  set painted(isSet: boolean) {
    this.offsetAndMarks = (this.offsetAndMarks & ~PAINTED) | (isSet ? PAINTED : 0);
  }

  /** A token at the same place, by default with the same text. */
  copy(kind: TokenKind = this.kind, text: string = this.text): Token {
    const token = new Token(kind, text, this.source, 0, false);
    token.offsetAndMarks = this.offsetAndMarks;
    token.site = this.site;
    token.detail = this.detail;
    return token;
  }

  /** Where the text is written, which may be inside a `#define`. */
  get writtenAt(): Span {
    return this.source.spanAt(this.offset, this.text.length);
  }

  /** The file of its span, which is quicker to find than the span. */
  get file(): SourceFile {
    return (this.site ?? this).source.file;
  }

  /** Where a reader meets it: the macro call, for a token out of a macro's body. */
  get span(): Span {
    return (this.site ?? this).writtenAt;
  }
}

export function spell(tokens: readonly Token[]): string {
  if (tokens.length === 1) return (tokens[0] as Token).text;
  return tokens.map((token, index) => (index > 0 && token.spaceBefore ? ` ${token.text}` : token.text)).join("");
}

export function isOpener(token: Token | undefined): boolean {
  return token?.kind === "punctuation" && (token.text === "(" || token.text === "[" || token.text === "{");
}

export function isCloser(token: Token | undefined): boolean {
  return token?.kind === "punctuation" && (token.text === ")" || token.text === "]" || token.text === "}");
}

/** The index of the bracket that closes the one at `open`, or the list's length if none does. */
export function closerOf(tokens: readonly Token[], open: number): number {
  let depth = 0;
  for (let index = open; index < tokens.length; index++) {
    const token = tokens[index] as Token;
    if (token?.kind !== "punctuation") continue;
    // Written out, since this is the hottest loop of the parsers.
    const { text } = token;
    if (text === "(" || text === "[" || text === "{") depth++;
    else if ((text === ")" || text === "]" || text === "}") && --depth === 0) return index;
  }
  return tokens.length;
}

/** How deep the brackets go. */
export function depthOf(tokens: readonly Token[]): number {
  let [depth, deepest] = [0, 0];
  for (const token of tokens) {
    if (isOpener(token)) deepest = Math.max(deepest, ++depth);
    else if (isCloser(token)) depth--;
  }
  return deepest;
}

/** The index of the bracket still open just before `position`, or -1. */
export function openerBefore(tokens: readonly Token[], position: number): number {
  let depth = 0;
  for (let index = position - 1; index >= 0; index--) {
    if (isCloser(tokens[index])) depth++;
    else if (isOpener(tokens[index]) && depth-- === 0) return index;
  }
  return -1;
}

/** The index after the token at `index`, or after the whole bracketed group that it opens. */
export function stepOver(tokens: readonly Token[], index: number): number {
  return (isOpener(tokens[index]) ? closerOf(tokens, index) : index) + 1;
}

/** The first index from `start`, outside any brackets, whose token passes the test; else the list's length. */
export function findOutsideBrackets(tokens: readonly Token[], start: number, test: (token: Token) => boolean): number {
  let index = start;
  while (index < tokens.length && !test(tokens[index] as Token)) index = stepOver(tokens, index);
  return Math.min(index, tokens.length);
}

export function splitAtCommas(tokens: readonly Token[]): Token[][] {
  const parts: Token[][] = [];
  for (let start = 0; start < tokens.length; ) {
    const end = findOutsideBrackets(tokens, start, (token) => token.text === ",");
    parts.push(tokens.slice(start, end));
    start = end + 1;
  }
  return parts;
}

export function insideBrackets(tokens: readonly Token[], open: number): Token[] {
  return tokens.slice(open + 1, closerOf(tokens, open));
}
