import { LIMITS } from "../../model/limits";
import type { Source, SourceFile } from "../../model/source";
import { Token, type TokenKind } from "../../model/token";
import { Directives, type SymbolTable } from "./directives";
import type { Conditional } from "./syntax";

const WORD = /@?[\p{L}\p{Nl}_][\p{L}\p{N}\p{M}\p{Pc}]*/uy;
const NUMBER = /\d\w*(?:\.\d\w*)?/y;
const CHARACTER = /'(?:\\[^\r\n][^'\r\n]{0,8}|[^'\r\n])'/y;
const STRING_START = /(?:\$+@?|@\$*)?"/y;
const PUNCTUATION = /=>|[=!<>]=|<<|&&|\|\||::|[\s\S]/y;
const REST_OF_LINE = /[^\r\n\u0085\u2028\u2029]*/y;
const ENDS_CODE = /^(public|private|internal|protected|struct|class|enum|namespace)$/;
const NEXT_DIRECTIVE = /[\r\n][ \t]*#/g;
const SOME_NUMBERS = /(?:\s*-?\d[\w.]*\s*,){1,1000}/y;
/** The rest of a longer table of numbers is stepped over: nothing counts its items, and it may have millions. */
const TABLE_TOKENS_KEPT = 1000;

export interface Lexed {
  readonly tokens: Token[];
  readonly conditionals: readonly Conditional[];
  readonly damage: number[];
  /** Where it stopped, if it has more tokens than the limit. */
  readonly cutAt: number | undefined;
}

/** The tokens of a file's active lines. An interpolated string's holes, each in brackets, are its `detail.contents`. */
export function lex(file: SourceFile, symbols: SymbolTable): Lexed {
  return new Lexer(file, symbols).run();
}

class Lexer {
  private readonly text: string;
  /** Not the file's usual source, whose lines are joined at a backslash as C wants. */
  private readonly source: Source;
  private readonly damage: number[] = [];
  private readonly directives: Directives;
  private at = 0;
  private holeDepth = 0;

  constructor(file: SourceFile, symbols: SymbolTable) {
    this.text = file.text;
    this.source = { file, text: file.text, spanAt: (offset, length) => ({ file, offset, length }) };
    this.directives = new Directives(symbols, this.damage);
  }

  run(): Lexed {
    const tokens: Token[] = [];
    let inTable = 0;
    let token = this.next();
    for (; token && tokens.length < LIMITS.tokensPerView; token = this.next()) {
      tokens.push(token);
      inTable = token.kind === "number" || token.text === "," || token.text === "-" ? inTable + 1 : 0;
      if (inTable > TABLE_TOKENS_KEPT && token.text === ",") while (this.take(SOME_NUMBERS));
    }
    this.directives.finish();
    return { tokens, conditionals: this.directives.conditionals, damage: this.damage, cutAt: token?.offset };
  }

  private take(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return false;
    this.at = pattern.lastIndex;
    return true;
  }

  private next(): Token | undefined {
    const previousEnd = this.at;
    this.skipTrivia();
    const start = this.at;
    if (start >= this.text.length) return undefined;
    const holes: Token[] = [];
    const kind = this.scan(holes);
    const token = new Token(kind, this.text.slice(start, this.at), this.source, start, start > previousEnd);
    if (holes.length > 0) token.detail = { contents: holes };
    return token;
  }

  private scan(holes: Token[]): TokenKind {
    const start = this.at;
    if (this.take(WORD)) return "word";
    if (this.take(NUMBER)) return "number";
    if (this.take(CHARACTER)) return "char";
    if (this.take(STRING_START)) {
      if (!this.finishString(this.text.slice(start, this.at - 1), holes)) this.damage.push(start);
      return "string";
    }
    this.take(PUNCTUATION);
    return "punctuation";
  }

  private skipTrivia(): void {
    const { text } = this;
    while (this.at < text.length) {
      const start = this.at;
      const character = text[start] as string;
      if (character <= " " || (character > "~" && /[\s\u0085]/.test(character))) this.at++;
      else if (character === "/" && text[start + 1] === "/") this.take(REST_OF_LINE);
      else if (character === "/" && text[start + 1] === "*") {
        const end = text.indexOf("*/", start + 2);
        if (end < 0) this.damage.push(start);
        this.at = end < 0 ? text.length : end + 2;
      } else if (character === "#" && this.holeDepth === 0) {
        this.take(REST_OF_LINE);
        this.directives.read(text.slice(start, this.at), start);
        if (!this.directives.isActive) this.at = this.take(NEXT_DIRECTIVE) ? this.at - 1 : text.length;
      } else return;
    }
  }

  /** Goes on from after the first quote. False if the string is never closed. */
  private finishString(prefix: string, holes: Token[]): boolean {
    const { text } = this;
    const isVerbatim = prefix.includes("@");
    const dollars = prefix.length - Number(isVerbatim);
    const quotes = isVerbatim ? 1 : this.runOf('"', this.at - 1);
    const isRaw = quotes >= 3;
    if (isRaw) this.at += quotes - 1;
    while (this.at < text.length) {
      const character = text[this.at];
      if (character === '"') {
        const run = isRaw || isVerbatim ? this.runOf('"', this.at) : 1;
        this.at += run;
        if (isRaw ? run >= quotes : run % 2 === 1) return true;
      } else if (character === "{" && dollars > 0) {
        const run = this.runOf("{", this.at);
        this.at += run;
        if ((isRaw ? run >= dollars : run % 2 === 1) && !this.finishHole(holes)) return false;
      } else if (isRaw || isVerbatim) this.at++;
      else if (character === "\n" || character === "\r") return false;
      else this.at += character === "\\" ? 2 : 1;
    }
    return false;
  }

  /** A hole that is never closed ends at a semicolon or the next declaration, so that the rest of the file is kept. */
  private finishHole(holes: Token[]): boolean {
    if (this.holeDepth >= LIMITS.nesting) return false;
    this.holeDepth++;
    const bracket = (text: string): Token => new Token("punctuation", text, this.source, this.at, false);
    holes.push(bracket("("));
    let depth = 0;
    let token = this.next();
    for (; token && !ENDS_CODE.test(token.text) && (depth > 0 || !/^[}:;]$/.test(token.text)); token = this.next()) {
      if (token.kind === "punctuation")
        depth += Number("([{".includes(token.text)) - Number(")]}".includes(token.text));
      holes.push(token);
    }
    holes.push(bracket(")"));
    this.holeDepth--;
    if (!token || /^[}:]$/.test(token.text)) return token !== undefined;
    this.at = token.offset;
    return false;
  }

  private runOf(character: string, start: number): number {
    let end = start;
    while (this.text[end] === character) end++;
    return end - start;
  }
}
