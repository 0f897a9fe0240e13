import type { Source } from "../model/source";
import { Token, type TokenKind } from "../model/token";
import {
  APOSTROPHE,
  commentEnd,
  isDigit,
  isSpace,
  isWordCharacter,
  literalEnd,
  numberEnd,
  QUOTE,
  SLASH,
} from "./characters";

const LONG_PUNCTUATION = /\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|::|[-+*/%&|^<>=!]=/y;
const ALWAYS_ALONE = new Set([..."(){}[];,?~"].map((character) => character.charCodeAt(0)));
const LITERAL_PREFIX = /^(?:u8|[LuU])?R?$/;

/** Cuts a stretch of text into preprocessing tokens, one at a time. */
export class Lexer {
  constructor(
    readonly source: Source,
    public position: number,
    public end: number,
  ) {}

  next(): Token | undefined {
    const { text } = this.source;
    const before = this.position;
    let start = before;
    while (start < this.end) {
      const code = text.charCodeAt(start);
      const skipped = code === SLASH ? commentEnd(text, start) : start + Number(isSpace(code));
      if (skipped === start) break;
      start = skipped;
    }
    if (start >= this.end) {
      this.position = this.end;
      return undefined;
    }
    const kind = this.scan(text, start);
    return new Token(kind, text.slice(start, this.position), this.source, start, start > before);
  }

  private scan(text: string, start: number): TokenKind {
    const code = text.charCodeAt(start);
    if (isDigit(code) || (code === 46 && isDigit(text.charCodeAt(start + 1)))) {
      this.position = numberEnd(text, start);
      return "number";
    }
    let index = start;
    while (isWordCharacter(text.charCodeAt(index))) index++;
    const following = text.charCodeAt(index);
    if ((following === QUOTE || following === APOSTROPHE) && LITERAL_PREFIX.test(text.slice(start, index))) {
      this.position = literalEnd(text, index);
      if (this.position > index + 1) return following === QUOTE ? "string" : "char";
    }
    if (index > start) {
      this.position = index;
      return "word";
    }
    LONG_PUNCTUATION.lastIndex = start;
    this.position = !ALWAYS_ALONE.has(code) && LONG_PUNCTUATION.test(text) ? LONG_PUNCTUATION.lastIndex : start + 1;
    return "punctuation";
  }
}

export function tokenize(source: Source, start = 0, end: number = source.text.length): Token[] {
  const lexer = new Lexer(source, start, end);
  const tokens: Token[] = [];
  for (let token = lexer.next(); token; token = lexer.next()) tokens.push(token);
  return tokens;
}

/** Tokens of text that is written nowhere, such as the result of `##`. They all point at `anchor`. */
export function tokenizeAt(anchor: Token, text: string): Token[] {
  return tokenize({ file: anchor.source.file, text, spanAt: () => anchor.span });
}
