import { type Assumption, mergeAssumptions, NO_ASSUMPTIONS, Unresolved } from "../model/certainty";
import { cached, countAtMost } from "../model/collections";
import { LIMITS, TooCostly } from "../model/limits";
import type { Source } from "../model/source";
import { spell, type Token } from "../model/token";
import { systemsWithHeader } from "../targets/headers/system";
import { type ConditionScope, decide } from "./condition";
import { Expander, type TokenInput } from "./expander";
import { ExpansionBudget } from "./expansion-budget";
import { computedHeaderName, type HeaderName, literalHeaderName } from "./includes";
import { Lexer } from "./lexer";
import { type Macro, parseMacro } from "./macro";
import { continuesConditional, type Directive, type Outline, opensConditional, outlineOf } from "./outline";
import { assumptionsKey, type ViewRun } from "./view-run";

interface Conditional {
  /** Whether one of its branches has been read. */
  taken: boolean;
  /** Those of enclosing conditionals and of each test made so far. */
  assumed: readonly Assumption[];
}

const STARTS_PACKING = /pack(ed|ing)?[_-]?(begin|start|push|on|\d)\b|(begin|start|push|psh)[_-]?pack/i;
const ENDS_PACKING = /pack(ed|ing)?[_-]?(end|stop|pop|off)\b|(end|stop|pop)[_-]?pack/i;

const LEAST_SHARED_LENGTH = 4000;
const LEAST_PARAGRAPHED_LENGTH = 20_000;

const macros = new WeakMap<Directive, Macro | null>();

/** Walks one file: sends its text on, and carries out its directives. */
export class FileReader<Item> implements TokenInput {
  private readonly outline: Outline;
  private readonly lexer: Lexer;
  private readonly conditionals: Conditional[] = [];
  private readonly budget = new ExpansionBudget();
  private readonly conditionScope: ConditionScope;
  /** The directive that ends the text being read. */
  private upcoming = 0;
  /** The end of some text in a block whose macros hide too much, so that it cannot be stepped over. */
  private expandsUpTo = 0;

  constructor(
    private readonly source: Source,
    private readonly run: ViewRun<Item>,
    private readonly inherited: readonly Assumption[],
  ) {
    this.outline = outlineOf(source);
    this.lexer = new Lexer(source, 0, this.outline.directives[0]?.start ?? source.text.length);
    this.conditionScope = {
      budget: this.budget,
      lookup: (name) => run.environment.lookup(name),
      computed: (word) => run.environment.computed(word),
      target: () => run.target(),
      hasInclude: (operand, next) => {
        const header = this.headerNamedBy(spell(operand), operand);
        return header !== undefined && run.hasHeader(header, source, next);
      },
    };
  }

  read(): void {
    const { run, source } = this;
    if (!this.readWhile(() => !this.isAtSharedRest)) {
      const conditionals = this.conditionals.map(({ taken, assumed }) => `${taken}${assumptionsKey(assumed)}`);
      const context = `${this.upcoming} ${conditionals.join()} ${assumptionsKey(this.inherited)}`;
      run.shareRest(source, context, () => this.readWhile(() => true));
    }
  }

  /**
   * What a file includes differs from target to target, and with it the file's reading. The text after its last
   * include seldom does, so where that is long it is a reading of its own, which the targets share.
   */
  private get isAtSharedRest(): boolean {
    const { lexer, outline, source, run } = this;
    const isPastIncludes = outline.lastInclude >= 0 && this.upcoming > outline.lastInclude;
    const isLong = source.text.length - lexer.position > LEAST_SHARED_LENGTH;
    // Only outside the conditionals around the includes have all targets come to the same place.
    return (
      isPastIncludes && isLong && run.betweenItems && this.conditionals.length <= Number(outline.guard !== undefined)
    );
  }

  /** Reads the text between one directive and the next, for as long as the test holds. True at the end of the file. */
  private readWhile(test: () => boolean): boolean {
    const { run, source, outline } = this;
    const expander = new Expander(run.environment, this, this.budget);
    // A kernel in a string shares its file with others, and is short.
    const isLongFile =
      source.text.length > LEAST_PARAGRAPHED_LENGTH && source.text.length * 2 > source.file.text.length;
    const keepsParagraphs = isLongFile && !outline.changesStateInText && run.startParagraphs();
    do {
      if (!test()) return false;
      while (keepsParagraphs ? this.readParagraph(expander) : this.readToken(expander));
    } while (this.resume());
    if (this.conditionals.length > 0) this.malformed(this.source.text.length, "an #if has no #endif");
    return true;
  }

  /** False at the next directive. */
  private readToken(expander: Expander): boolean {
    const { run } = this;
    const canSkip = run.block && expander.drained && !this.outline.changesStateInText;
    if (canSkip && this.lexer.position >= this.expandsUpTo && this.skipBlockText()) return false;
    const token = run.environment.next(expander, this.assumed);
    if (token) run.emit(token, this.assumed);
    return token !== undefined;
  }

  /** False at the next directive. */
  private readParagraph(expander: Expander): boolean {
    const { run, lexer, source, upcoming } = this;
    if (!run.betweenItems || !expander.drained) return this.readToken(expander);
    const start = lexer.position;
    const context = assumptionsKey(this.assumed);
    const length = run.pasteParagraph(start, lexer.end, context);
    lexer.position += length;
    if (length > 0) return true;
    let goesOn = true;
    run.recordParagraph(start, context, (mayGoOn) => {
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
    this.run.countTokens(1);
    const { environment } = this.run;
    const assumedSoFar = environment.assumed;
    const enclosing = this.assumed;
    environment.assumed = NO_ASSUMPTIONS;
    const skipsBranch = this.carryOut(directive) === "skip";
    // A declaration that a conditional cuts through rests on that conditional too.
    environment.assumed = this.run.betweenItems
      ? NO_ASSUMPTIONS
      : mergeAssumptions(mergeAssumptions(assumedSoFar, enclosing), this.assumed);

    const following = skipsBranch ? (directive.branchEnd ?? directives.length) : this.upcoming + 1;
    if (skipsBranch) this.doubtSkipped(directives.slice(this.upcoming + 1, following));
    this.upcoming = following;
    this.lexer.end = directives[following]?.start ?? this.source.text.length;
    this.lexer.position = skipsBranch ? this.lexer.end : directive.end;
    return true;
  }

  private get assumed(): readonly Assumption[] {
    return this.conditionals.at(-1)?.assumed ?? this.inherited;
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
    if (!run.block || !used) {
      this.expandsUpTo = end;
      return false;
    }
    run.block.depth = depth;
    lexer.position = end;
    const macroText = run.isCpp && used.length > 0 ? used.map(({ spelling }) => spelling).join(";\n") : undefined;
    run.skip({ kind: "skipped", source, start, end, macroText });
    return lexer.position === lexer.end;
  }

  private carryOut(directive: Directive): "skip" | undefined {
    const { name } = directive;
    const { environment } = this.run;
    if (opensConditional(name)) this.conditionals.push({ taken: false, assumed: this.assumed });
    if (this.conditionals.length > LIMITS.nesting) throw new Unresolved(`#if nests more than ${LIMITS.nesting} deep`);
    if (opensConditional(name) || continuesConditional(name)) return this.entersBranch(directive) ? undefined : "skip";
    switch (name) {
      case "endif":
        if (!this.conditionals.pop()) this.malformed(directive.start, "an #endif has no #if");
        break;
      case "define": {
        const macro = cached(macros, directive, () => parseMacro(directive.operands) ?? null);
        if (macro) environment.bind(macro.name, macro, this.assumed);
        break;
      }
      case "undef":
        environment.bind(directive.operands[0]?.text ?? "", undefined, this.assumed);
        break;
      case "include":
      case "include_next":
      case "import":
        this.include(directive);
        break;
      case "pragma":
        if (directive.operands[0]?.text === "once") this.run.markOnce(this.source);
        else environment.pragma(directive.operands, this.assumed);
        break;
      case "line": {
        const [number] = Expander.over(directive.operands, environment).rest();
        if (number?.kind === "number") environment.renumberAfter(number);
        break;
      }
      case "error": {
        const span = this.source.spanAt(directive.start, directive.end - directive.start);
        this.run.note({ kind: "error-directive", message: directive.operandText, span });
        break;
      }
      case "embed":
        this.run.emitUnknown(directive.operands[0], "#embed");
        break;
    }
    return undefined;
  }

  private entersBranch(directive: Directive): boolean {
    const conditional = this.conditionals.at(-1);
    if (!conditional) this.malformed(directive.start, `an #${directive.name} has no #if`);
    if (!conditional || conditional.taken) return !conditional;
    if (directive.name === "else") {
      conditional.taken = true;
      return true;
    }
    const { holds, assumed } = decide(directive.name, directive.operands, this.conditionScope);
    if (holds instanceof Unresolved) {
      this.malformed(directive.start, `in an #${directive.name}, ${holds.reason}`);
      if (!this.run.betweenItems) this.run.emitUnknown(directive.operands[0], `#${directive.name}`);
    }
    const isGuard = this.upcoming === 0 && this.outline.guard !== undefined;
    if (!isGuard)
      conditional.assumed = [assumed, this.run.environment.assumed].reduce(mergeAssumptions, conditional.assumed);
    if (conditional.assumed.length > LIMITS.undefinedMacros)
      throw new TooCostly(`one branch of an #if rests on more than ${LIMITS.undefinedMacros} undefined macros`);
    conditional.taken = holds === true;
    return conditional.taken;
  }

  /** What a skipped branch would have defined or packed stays as it is only under the assumptions that skipped it. */
  private doubtSkipped(directives: readonly Directive[]): void {
    const outer = this.conditionals.at(-2)?.assumed ?? this.inherited;
    const assumed = this.assumed.slice(outer.length);
    if (assumed.length === 0) return;
    for (const { name, firstOperand: subject } of directives.filter(({ name }) =>
      /^(define|undef|pragma)$/.test(name),
    )) {
      if (name !== "pragma") this.run.environment.doubt(subject, assumed);
      else if (subject === "pack") this.run.environment.doubtPacking(assumed);
    }
  }

  private include(directive: Directive): void {
    const header = this.headerNamedBy(directive.operandText, directive.operands);
    const systems = header?.angled ? systemsWithHeader(header.name) : undefined;
    if (header && systems && !this.source.file.builtIn)
      this.run.note({ kind: "system-header", name: header.name, systems });
    const found = header ? this.run.findHeader(header, this.source, directive.name === "include_next") : "missing";
    if (typeof found !== "string") {
      // A built-in header means the same whichever branch brought it in.
      this.run.include(found, found.file.builtIn ? NO_ASSUMPTIONS : this.assumed);
      return;
    }
    const name = header?.name ?? spell(directive.operands);
    this.run.note({ kind: "missing-include", name, angled: header?.angled ?? false, ambiguous: found === "ambiguous" });
    if (STARTS_PACKING.test(name))
      this.run.environment.obscurePacking(`${name} may set its packing, and was not found`);
    else if (ENDS_PACKING.test(name)) this.run.environment.obscurePacking(undefined);
    // Inside a declaration, the header would have supplied part of it.
    if (!this.run.betweenItems) this.run.emitUnknown(directive.operands[0], `#include ${name}`);
  }

  private headerNamedBy(text: string, operands: readonly Token[]): HeaderName | undefined {
    return literalHeaderName(text) ?? computedHeaderName(Expander.over(operands, this.run.environment).rest());
  }

  private malformed(offset: number, message: string): void {
    this.run.note({ kind: "malformed", message, span: this.source.spanAt(offset, 0) });
  }
}
