import type { Source } from "../model/source";
import { Token, type TokenKind } from "../model/token";
import { APOSTROPHE, commentEnd, isDigit, isSpace, literalEnd, numberEnd, QUOTE, SLASH, wordEnd } from "./characters";
import { ownCopyOf } from "./packed-tokens";

const LONG_PUNCTUATION = /\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|::|[-+*/%&|^<>=!]=/y;
const ALWAYS_ALONE = new Set([..."(){}[];,?~"].map((character) => character.charCodeAt(0)));
const LITERAL_PREFIX = /^(?:u8|[LuU])?R?$/;

const RECENT_TEXTS = 1 << 15;
const recentTexts = new Array<string>(RECENT_TEXTS).fill("");

/** Tokens that are spelled alike mostly get one string, which saves memory and is hashed only once. */
function sharedText(text: string, start: number, end: number): string {
  if (end === start + 1) return text.charAt(start);
  let hash = 0;
  for (let index = start; index < end; index++) hash = (hash * 33 + text.charCodeAt(index)) & (RECENT_TEXTS - 1);
  const recent = recentTexts[hash] as string;
  if (recent.length === end - start && text.startsWith(recent, start)) return recent;
  // A plain slice would keep the whole file's text alive, in each of its edited versions.
  const own = ownCopyOf(text.slice(start, end));
  recentTexts[hash] = own;
  return own;
}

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
      if (isSpace(code)) {
        start++;
        continue;
      }
      const afterComment = code === SLASH ? commentEnd(text, start) : start;
      if (afterComment === start) break;
      start = afterComment;
    }
    if (start >= this.end) {
      this.position = this.end;
      return undefined;
    }
    const kind = this.scan(text, start);
    const own = kind === "string" ? text.slice(start, this.position) : sharedText(text, start, this.position);
    return new Token(kind, own, this.source, start, start > before);
  }

  private scan(text: string, start: number): TokenKind {
    const code = text.charCodeAt(start);
    if (isDigit(code) || (code === 46 && isDigit(text.charCodeAt(start + 1)))) {
      this.position = numberEnd(text, start);
      return "number";
    }
    const index = wordEnd(text, start);
    const following = index < text.length ? text.charCodeAt(index) : 0;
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
