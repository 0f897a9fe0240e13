import type { Assumption } from "../model/certainty";
import { countAtMost } from "../model/collections";
import type { Source } from "../model/source";
import type { Token } from "../model/token";
import { Directives } from "./directives";
import { Expander, type TokenInput } from "./expander";
import { ExpansionBudget } from "./expansion-budget";
import { Lexer } from "./lexer";
import type { Macro } from "./macro";
import { type Outline, outlineOf } from "./outline";
import type { ParagraphRun } from "./paragraph-run";
import { assumptionsKey, type ViewRun } from "./view-run";

const LEAST_SHARED_LENGTH = 2000;
const LEAST_PARAGRAPHED_LENGTH = 20_000;

/** Walks one file: sends its text on, and has its directives carried out. */
export class FileReader<Item> implements TokenInput {
  private readonly outline: Outline;
  private readonly lexer: Lexer;
  private readonly expander: Expander;
  private readonly budget = new ExpansionBudget();
  private readonly directives: Directives<Item>;
  /** The directive that ends the text being read. */
  private upcoming = 0;
  /** The end of some text in a block whose macros hide too much, so that it cannot be stepped over. */
  private expandsUpTo = 0;

  constructor(
    private readonly source: Source,
    private readonly run: ViewRun<Item>,
    inherited: readonly Assumption[],
  ) {
    this.outline = outlineOf(source);
    this.lexer = new Lexer(source, 0, this.startOf(0));
    this.expander = new Expander(run.environment, this, this.budget);
    this.directives = new Directives(source, run, inherited, this.budget);
  }

  read(): void {
    do {
      if (this.isAtSharedStretch) this.shareStretch();
      else this.readText();
    } while (this.resume());
    this.directives.finish();
  }

  /** The index of the directive that ends the stretch being read. */
  private get stretchEnd(): number {
    return this.outline.directives[this.upcoming]?.stretchEnd ?? this.upcoming;
  }

  /**
   * What a file includes differs from view to view, and with it the file's cached include. The text between its includes
   * seldom does, so a long stretch of that is a cached include of its own, which the views share.
   */
  private get isAtSharedStretch(): boolean {
    const length = this.startOf(this.stretchEnd) - this.lexer.position;
    return this.outline.hasIncludes && length > LEAST_SHARED_LENGTH && this.run.betweenItems;
  }

  private shareStretch(): void {
    const { lexer, stretchEnd } = this;
    let isPastEnd = false;
    this.run.shareStretch(this.source, `${lexer.position} ${this.directives.context}`, () => {
      do this.readText();
      while (this.upcoming < stretchEnd && this.resume());
      // A macro's arguments may run on through the directive at the end.
      isPastEnd = this.upcoming > stretchEnd;
      return !isPastEnd;
    });
    if (isPastEnd) return;
    this.upcoming = stretchEnd;
    lexer.end = this.startOf(stretchEnd);
    lexer.position = lexer.end;
  }

  private startOf(directive: number): number {
    return this.outline.directives[directive]?.start ?? this.source.text.length;
  }

  /** Reads up to the next directive. */
  private readText(): void {
    const { run, source, outline } = this;
    // A kernel in a string shares its file with others, and is short.
    const isLongFile =
      source.text.length > LEAST_PARAGRAPHED_LENGTH && source.text.length * 2 > source.file.text.length;
    const paragraphs = isLongFile && !outline.changesStateInText ? run.startParagraphs() : undefined;
    while (paragraphs ? this.readParagraph(paragraphs) : this.readToken());
  }

  /** False at the next directive. */
  private readToken(): boolean {
    const { run, expander } = this;
    const canSkip = run.block && expander.drained && !this.outline.changesStateInText;
    if (canSkip && this.lexer.position >= this.expandsUpTo && this.skipBlockText()) return false;
    const token = run.environment.next(expander, this.directives.assumed);
    if (token) run.emit(token, this.directives.assumed);
    return token !== undefined;
  }

  /** False at the next directive. */
  private readParagraph(paragraphs: ParagraphRun<Item>): boolean {
    const { run, lexer, expander, source, upcoming } = this;
    if (!run.betweenItems || !expander.drained) return this.readToken();
    const start = lexer.position;
    const context = assumptionsKey(this.directives.assumed);
    const length = paragraphs.paste(start, lexer.end, context);
    lexer.position += length;
    if (length > 0) return true;
    let goesOn = true;
    paragraphs.record(start, context, (mayGoOn) => {
      for (goesOn = this.readToken(); goesOn; goesOn = this.readToken()) {
        const end = lexer.position;
        // Nothing that follows these two can make another token of them.
        if (!run.betweenItems || !expander.drained || !/[;}]/.test(source.text.charAt(end - 1))) continue;
        if (this.upcoming !== upcoming) return undefined;
        if (!mayGoOn(end, lexer.end)) return end;
      }
      return undefined;
    });
    return goesOn;
  }

  next(): Token | undefined {
    return this.lexer.next();
  }

  /** Carries out the directive after the current text, and moves to the text that follows it. */
  resume(): boolean {
    const { directives } = this.outline;
    const directive = directives[this.upcoming];
    if (!directive) return false;
    const skipsBranch = this.directives.carryOutAt(this.upcoming) === "skip";
    this.upcoming = skipsBranch ? (directive.branchEnd ?? directives.length) : this.upcoming + 1;
    this.lexer.end = this.startOf(this.upcoming);
    this.lexer.position = skipsBranch ? this.lexer.end : directive.end;
    return true;
  }

  /** Steps over the open block's text by its braces alone. True if the block goes on past the next directive. */
  private skipBlockText(): boolean {
    const { lexer, source, run } = this;
    const { braces } = this.outline;
    const start = lexer.position;
    let end = lexer.end;
    let depth = run.block?.depth ?? 0;
    for (let index = countAtMost(braces, start - 1); index < braces.length; index++) {
      const offset = braces[index] as number;
      if (offset >= end) break;
      const opens = source.text[offset] === "{";
      if (!opens && depth === 1) end = offset;
      else depth += opens ? 1 : -1;
    }
    const used = run.environment.macrosIn(source.text, start, end, run.isCpp);
    if (!run.block || !used || stringisesKernel(used, source.text.slice(start, end))) {
      this.expandsUpTo = end;
      return false;
    }
    run.block.depth = depth;
    lexer.position = end;
    const macroText = run.isCpp && used.length > 0 ? used.map(({ spelling }) => spelling).join(";\n") : undefined;
    run.skip({ kind: "skipped", source, start, end, macroText });
    return lexer.position === lexer.end;
  }
}

/** A kernel that is stringised in pieces may open a brace in a literal and close it in a macro's argument. */
function stringisesKernel(used: readonly Macro[], text: string): boolean {
  return used.some(({ body }) => body.some((token) => token.text === "#")) && /kernel\s+void|__global__\s/.test(text);
}
