import { lex } from "../../../languages/csharp/lexer";
import { withHoles } from "../../../languages/csharp/parser-text";
import { type FileSyntax, nameOf } from "../../../languages/csharp/syntax";
import { afterTypeArguments, isIdentifier } from "../../../languages/csharp/words";
import { addTo } from "../../../model/collections";
import { SourceFile } from "../../../model/source";
import { isCloser, isOpener, type Token } from "../../../model/token";
import { type Expressions, expressionsIn } from "../../../semantics/csharp/expressions";
import type { Assembly } from "../../../workspace/dotnet/solution";

/** One token of a file, by its index. */
export interface Place {
  readonly code: Code;
  readonly at: number;
}

/** Some tokens of a file. `to` is the index after the last. */
export interface Stretch {
  readonly code: Code;
  readonly from: number;
  readonly to: number;
}

export function tokensIn({ code, from, to }: Stretch): Token[] {
  return code.tokens.slice(from, to);
}

/** Without spaces. */
export function textOf(stretch: Stretch): string {
  return tokensIn(stretch).map(nameOf).join("");
}

/** One C# file's tokens, with those in interpolated strings, indexed by word and by bracket. `<` and `>` around type arguments count as brackets. */
export class Code {
  readonly file: FileSyntax;
  readonly tokens: readonly Token[];
  readonly expressions: Expressions;
  private readonly partners = new Map<number, number>();
  private readonly openers: number[] = [];
  private readonly words = new Map<string, number[]>();
  private inactive: readonly Token[] | undefined;

  constructor(
    source: SourceFile,
    readonly assembly: Assembly,
  ) {
    this.file = assembly.compilation.outline(source);
    this.expressions = expressionsIn(assembly.compilation, this.file);
    this.tokens = withWholeOperators(withHoles(this.file.tokens));
    const open: number[] = [];
    for (const [at, token] of this.tokens.entries()) {
      if (isCloser(token) || this.partners.has(at)) this.join(open.pop() ?? at, at);
      this.openers.push(open.at(-1) ?? -1);
      const afterAngles = afterTypeArguments(this.tokens, at);
      const opensAngles = afterAngles !== undefined && this.tokens[afterAngles]?.kind !== "number";
      if (opensAngles) this.join(at, afterAngles - 1);
      if (opensAngles || isOpener(token)) open.push(at);
      if (token.kind === "word") addTo(this.words, nameOf(token), at);
    }
  }

  text(at: number): string {
    const token = this.tokens[at];
    return token ? nameOf(token) : "";
  }

  isName(at: number): boolean {
    return isIdentifier(this.tokens[at]);
  }

  /** The indexes at which a word is written. */
  occurrences(word: string): readonly number[] {
    return this.words.get(word) ?? [];
  }

  /** The index of a word that the outline gave, or -1. */
  indexOf(word: Token): number {
    return this.occurrences(nameOf(word)).find((at) => this.tokens[at]?.offset === word.offset) ?? -1;
  }

  /** The other bracket of a pair. Any other token is its own partner. */
  partner(at: number): number {
    return this.partners.get(at) ?? at;
  }

  /** The innermost bracket around a token, or -1. */
  opener(at: number): number {
    return this.openers[at] ?? -1;
  }

  /** Whether a bracket opens a hole of an interpolated string. */
  opensHole(open: number): boolean {
    let at = open;
    while (this.text(at) === "(" && this.text(at - 1) === ")") at = this.start(at - 1);
    return this.text(at) === "(" && this.tokens[at - 1]?.kind === "string";
  }

  /** The index after a token, or after the group that it opens. */
  after(at: number): number {
    return Math.max(at, this.partner(at)) + 1;
  }

  /** The index of a token, or of the start of the group that it closes. */
  start(at: number): number {
    return Math.min(at, this.partner(at));
  }

  /** The index after a name and its type arguments. */
  afterName(at: number): number {
    return this.text(at + 1) === "<" && this.partner(at + 1) > at + 1 ? this.after(at + 1) : at + 1;
  }

  /** The index of the name that ends just before `end`, where it may have type arguments. */
  nameBefore(end: number): number {
    return this.text(end - 1) === ">" && this.partner(end - 1) < end - 1 ? this.partner(end - 1) - 1 : end - 1;
  }

  /** The first index from `from` whose text matches, outside inner brackets; else that of the bracket that closes around it. */
  find(from: number, pattern: RegExp): number {
    let at = from;
    while (at < this.tokens.length && this.partner(at) >= at && !pattern.test(this.text(at))) at = this.after(at);
    return at;
  }

  /** What lies between the commas in a pair of brackets. */
  items(open: number): Stretch[] {
    const items: Stretch[] = [];
    for (let from = open + 1; from < this.partner(open); ) {
      const to = this.find(from, /^,$/);
      items.push({ code: this, from, to });
      from = to + 1;
    }
    return items;
  }

  /** The tokens that `#if` leaves out of this build. */
  get inactiveTokens(): readonly Token[] {
    const { file, conditionals } = this.file;
    if (conditionals.length === 0) return [];
    if (!this.inactive) {
      const active = new Set(withHoles(this.file.tokens).map(({ offset }) => offset));
      const text = file.text.replace(/^[ \t]*#.*/gm, (line) => " ".repeat(line.length));
      const { tokens } = lex(new SourceFile(file.path, text), () => ({ isDefined: false, isAssumed: false }));
      this.inactive = withHoles(tokens).filter(({ offset }) => !active.has(offset));
    }
    return this.inactive;
  }

  private join(open: number, close: number): void {
    this.partners.set(open, close).set(close, open);
  }
}

const JOINED = /^(\+\+|--|\?\?|\.\.|([-+*/%&|^]|\?\?|<<)=)$/;

/** Joins the operators that the lexer leaves in pieces. `->` and `?.` become `.`, and the marks about null are dropped. */
function withWholeOperators(tokens: readonly Token[]): Token[] {
  const whole: Token[] = [];
  for (const [at, token] of tokens.entries()) {
    const last = whole.at(-1);
    const touches = last !== undefined && token.kind === "punctuation" && !token.spaceBefore;
    const pair = touches ? last.text + token.text : "";
    const next = tokens[at + 1]?.text ?? "";
    if (last && (pair === "->" || pair === "?.")) whole[whole.length - 1] = last.copy("punctuation", ".");
    else if (last?.text === "." && token.kind === "number")
      whole[whole.length - 1] = last.copy("number", `0.${token.text}`);
    else if (last && JOINED.test(pair)) whole[whole.length - 1] = last.copy("punctuation", pair);
    else if (pair === "?[" && !last?.spaceBefore && next !== "]") whole[whole.length - 1] = token;
    else if (token.text !== "!" || !/^[.[),;]$/.test(next)) whole.push(token);
  }
  return whole;
}
