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

const LEAST_SHARED_LENGTH = 4000;
const LEAST_PARAGRAPHED_LENGTH = 20_000;

/** Walks one file: sends its text on, and has its directives carried out. */
export class FileReader<Item> implements TokenInput {
  private readonly outline: Outline;
  private readonly lexer: Lexer;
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
    this.lexer = new Lexer(source, 0, this.outline.directives[0]?.start ?? source.text.length);
    this.directives = new Directives(source, run, inherited, this.budget);
  }

  read(): void {
    const { run, source } = this;
    if (!this.readWhile(() => !this.isAtSharedRest)) {
      run.shareRest(source, `${this.upcoming} ${this.directives.context}`, () => this.readWhile(() => true));
    }
  }

  /**
   * What a file includes differs from target to target, and with it the file's cached include. The text after its last
   * include seldom does, so where that is long it is a cached include of its own, which the targets share.
   */
  private get isAtSharedRest(): boolean {
    const { lexer, outline, source, run } = this;
    const isPastIncludes = outline.lastInclude >= 0 && this.upcoming > outline.lastInclude;
    const isLong = source.text.length - lexer.position > LEAST_SHARED_LENGTH;
    // Only outside the conditionals around the includes have all targets come to the same place.
    const guardDepth = outline.guard === undefined ? 0 : 1;
    return isPastIncludes && isLong && run.betweenItems && this.directives.depth <= guardDepth;
  }

  /** Reads the text between one directive and the next, for as long as the test holds. True at the end of the file. */
  private readWhile(test: () => boolean): boolean {
    const { run, source, outline } = this;
    const expander = new Expander(run.environment, this, this.budget);
    // A kernel in a string shares its file with others, and is short.
    const isLongFile =
      source.text.length > LEAST_PARAGRAPHED_LENGTH && source.text.length * 2 > source.file.text.length;
    const paragraphs = isLongFile && !outline.changesStateInText ? run.startParagraphs() : undefined;
    do {
      if (!test()) return false;
      while (paragraphs ? this.readParagraph(expander, paragraphs) : this.readToken(expander));
    } while (this.resume());
    this.directives.finish();
    return true;
  }

  /** False at the next directive. */
  private readToken(expander: Expander): boolean {
    const { run } = this;
    const canSkip = run.block && expander.drained && !this.outline.changesStateInText;
    if (canSkip && this.lexer.position >= this.expandsUpTo && this.skipBlockText()) return false;
    const token = run.environment.next(expander, this.directives.assumed);
    if (token) run.emit(token, this.directives.assumed);
    return token !== undefined;
  }

  /** False at the next directive. */
  private readParagraph(expander: Expander, paragraphs: ParagraphRun<Item>): boolean {
    const { run, lexer, source, upcoming } = this;
    if (!run.betweenItems || !expander.drained) return this.readToken(expander);
    const start = lexer.position;
    const context = assumptionsKey(this.directives.assumed);
    const length = paragraphs.paste(start, lexer.end, context);
    lexer.position += length;
    if (length > 0) return true;
    let goesOn = true;
    paragraphs.record(start, context, (mayGoOn) => {
      for (goesOn = this.readToken(expander); goesOn; goesOn = this.readToken(expander)) {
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
    this.lexer.end = directives[this.upcoming]?.start ?? this.source.text.length;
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
