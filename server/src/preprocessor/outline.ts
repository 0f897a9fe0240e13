import { cached } from "../model/collections";
import type { Source } from "../model/source";
import type { Token } from "../model/token";
import {
  APOSTROPHE,
  commentEnd,
  isDigit,
  isSpace,
  isWordCharacter,
  literalEnd,
  NEWLINE,
  numberEnd,
  QUOTE,
  SLASH,
  wordEnd,
} from "./characters";
import { Lexer, tokenize } from "./lexer";
import { MAY_COUNT } from "./macro";

export class Directive {
  /** For a branch of a conditional, the index of the directive that ends the branch. */
  branchEnd: number | undefined = undefined;
  /** The index of the first directive from this one on that includes a file, encloses one that does, or ends this branch. */
  stretchEnd = 0;
  readonly name: string;
  private readonly operandsStart: number;
  private tokens: readonly Token[] | undefined = undefined;

  constructor(
    readonly source: Source,
    readonly start: number,
    readonly end: number,
  ) {
    const lexer = new Lexer(source, start + 1, end);
    this.name = lexer.next()?.text ?? "";
    this.operandsStart = lexer.position;
  }

  get operands(): readonly Token[] {
    this.tokens ??= tokenize(this.source, this.operandsStart, this.end);
    return this.tokens;
  }

  /** The name that a `#define` defines, without tokenising its body. */
  get firstOperand(): string {
    return (this.tokens?.[0] ?? new Lexer(this.source, this.operandsStart, this.end).next())?.text ?? "";
  }

  get operandText(): string {
    return this.source.text.slice(this.operandsStart, this.end).trim();
  }
}

/**
 * Where a file's directives and braces are. With these, inactive branches and function bodies
 * are stepped over without being tokenised.
 */
export interface Outline {
  readonly directives: readonly Directive[];
  /** Offsets of the braces outside directives, comments and literals. */
  readonly braces: readonly number[];
  /** Its text may change the packing or the counter, so its blocks cannot be stepped over. */
  readonly changesStateInText: boolean;
  /** The macro of an include guard that encloses the whole file. */
  readonly guard: string | undefined;
  readonly hasIncludes: boolean;
}

const CHANGES_STATE = new RegExp(`_[pP]ragma\\s*\\(\\s*"?pack|${MAY_COUNT.source}`, "g");

const outlines = new WeakMap<Source, Outline>();

export function outlineOf(source: Source): Outline {
  return cached(outlines, source, () => {
    const { directives, braces } = scan(source);
    linkBranches(directives);
    markStretches(directives);
    const isInText = ({ index }: RegExpExecArray): boolean =>
      !directives.some(({ start, end }) => start <= index && index < end);
    const changesStateInText = [...source.text.matchAll(CHANGES_STATE)].some(isInText);
    const hasIncludes = directives.some(({ name }) => includesFile(name));
    return { directives, braces, changesStateInText, guard: guardOf(source, directives), hasIncludes };
  });
}

function scan(source: Source): { directives: Directive[]; braces: number[] } {
  const { text } = source;
  const directives: Directive[] = [];
  const braces: number[] = [];
  let atLineStart = true;
  let directiveStart = -1;
  for (let index = 0; index < text.length; ) {
    const code = text.charCodeAt(index);
    if (isSpace(code)) {
      if (code === NEWLINE) {
        if (directiveStart >= 0) directives.push(new Directive(source, directiveStart, index));
        directiveStart = -1;
        atLineStart = true;
      }
      index++;
      continue;
    }
    const afterComment = code === SLASH ? commentEnd(text, index) : index;
    if (afterComment > index) {
      index = afterComment;
      continue;
    }
    if (isDigit(code)) index = numberEnd(text, index);
    else if (isWordCharacter(code)) index = wordEnd(text, index);
    else if (code === QUOTE || code === APOSTROPHE) index = literalEnd(text, index);
    else {
      if (code === 35 && atLineStart) directiveStart = index;
      else if ((code === 123 || code === 125) && directiveStart < 0) braces.push(index);
      index++;
    }
    atLineStart = false;
  }
  if (directiveStart >= 0) directives.push(new Directive(source, directiveStart, text.length));
  return { directives, braces };
}

export function opensConditional(name: string): boolean {
  return name === "if" || name === "ifdef" || name === "ifndef";
}

export function continuesConditional(name: string): boolean {
  return name === "else" || name === "elif" || name === "elifdef" || name === "elifndef";
}

function linkBranches(directives: readonly Directive[]): void {
  const open: Directive[] = [];
  directives.forEach((directive, index) => {
    const continues = continuesConditional(directive.name);
    if (continues || directive.name === "endif") {
      const ended = open.pop();
      if (ended) ended.branchEnd = index;
    }
    if (continues || opensConditional(directive.name)) open.push(directive);
  });
}

function includesFile(name: string): boolean {
  return name === "include" || name === "include_next" || name === "import";
}

function markStretches(directives: readonly Directive[]): void {
  let nextInclude = directives.length;
  for (let index = directives.length - 1; index >= 0; index--) {
    const directive = directives[index] as Directive;
    const { name } = directive;
    if (includesFile(name)) nextInclude = index;
    const last = opensConditional(name) ? endifOf(index, directives) : index;
    const endsStretch = last >= nextInclude || continuesConditional(name) || name === "endif";
    directive.stretchEnd = endsStretch ? index : (directives[last + 1]?.stretchEnd ?? directives.length);
  }
}

/** The index of the `#endif` of a conditional, or the list's length if it has none. */
function endifOf(opening: number, directives: readonly Directive[]): number {
  let index = opening;
  while (index < directives.length && directives[index]?.name !== "endif")
    index = directives[index]?.branchEnd ?? directives.length;
  return index;
}

function guardOf(source: Source, directives: readonly Directive[]): string | undefined {
  // `#pragma once` often stands in front of a guard.
  const once = directives[0]?.name === "pragma" && directives[0].firstOperand === "once" ? directives[0] : undefined;
  const first = directives[once ? 1 : 0];
  const last = directives.at(-1);
  if (!first || last?.name !== "endif" || first.branchEnd !== directives.length - 1) return undefined;
  if (once && new Lexer(source, 0, once.start).next()) return undefined;
  if (new Lexer(source, once?.end ?? 0, first.start).next() || new Lexer(source, last.end, source.text.length).next())
    return undefined;
  const test = [first.name, ...first.operands.map((token) => token.text)].join(" ");
  const [, tested, bracketed] = /^(?:ifndef|if ! defined) (?:(\w+)|\( (\w+) \))$/.exec(test) ?? [];
  const macro = tested ?? bracketed;
  const defines = (directive: Directive): boolean => directive.name === "define" && directive.firstOperand === macro;
  return directives.some(defines) ? macro : undefined;
}
