import { type Assumption, describeAssumption, mergeAssumptions, NO_ASSUMPTIONS, Unresolved } from "../model/certainty";
import { cached } from "../model/collections";
import { LIMITS, TooCostly } from "../model/limits";
import type { Source } from "../model/source";
import { shortListOf } from "../model/text";
import { spell, type Token } from "../model/token";
import { type ConditionScope, decide } from "./condition";
import { Expander } from "./expander";
import type { ExpansionBudget } from "./expansion-budget";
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
  /** Whether one of those tests may go otherwise in the real build, though it assumed nothing. */
  restsOnDefaults: boolean;
}

export const MATRIX_PRAGMA = "#pragma pack_matrix";

const STARTS_PACKING = /pack(ed|ing)?[_-]?(begin|start|push|on|\d)\b|(begin|start|push|psh)[_-]?pack/i;
const ENDS_PACKING = /pack(ed|ing)?[_-]?(end|stop|pop|off)\b|(end|stop|pop)[_-]?pack/i;

const macros = new WeakMap<Directive, Macro | null>();

/** Carries out the directives of one file, and keeps track of its open conditionals. */
export class Directives<Item> {
  private readonly outline: Outline;
  private readonly conditionals: Conditional[] = [];
  private readonly conditionScope: ConditionScope;

  constructor(
    private readonly source: Source,
    private readonly run: ViewRun<Item>,
    private readonly inherited: readonly Assumption[],
    budget: ExpansionBudget,
  ) {
    this.outline = outlineOf(source);
    this.conditionScope = {
      budget,
      lookup: (name) => run.environment.lookup(name),
      isDefined: (name) => run.environment.isDefined(name),
      computed: (word) => run.environment.computed(word),
      target: () => run.target(),
      hasInclude: (operand, next) => {
        const header = this.headerNamedBy(spell(operand), operand);
        return header !== undefined && run.hasHeader(header, source, next);
      },
    };
  }

  /** What the text at this point rests on. */
  get assumed(): readonly Assumption[] {
    return this.conditionals.at(-1)?.assumed ?? this.inherited;
  }

  /** Equal wherever the open conditionals would treat the rest of the file alike. */
  get context(): string {
    const conditionals = this.conditionals.map(
      ({ taken, assumed, restsOnDefaults }) => `${taken}${restsOnDefaults}${assumptionsKey(assumed)}`,
    );
    return `${conditionals.join()} ${assumptionsKey(this.inherited)}`;
  }

  /** Tells whether the branch that the directive starts is to be skipped. */
  carryOutAt(index: number): "skip" | undefined {
    const { directives } = this.outline;
    const directive = directives[index] as Directive;
    this.run.countTokens(1);
    const { environment } = this.run;
    const assumedSoFar = environment.assumed;
    const enclosing = this.assumed;
    environment.assumed = NO_ASSUMPTIONS;
    const outcome = this.carryOut(directive);
    // A declaration that a conditional cuts through rests on that conditional too.
    environment.assumed = this.run.betweenItems
      ? NO_ASSUMPTIONS
      : mergeAssumptions(mergeAssumptions(assumedSoFar, enclosing), this.assumed);
    if (outcome === "skip") this.doubtSkipped(directives.slice(index + 1, directive.branchEnd));
    return outcome;
  }

  finish(): void {
    if (this.conditionals.length > 0) this.malformed(this.source.text.length, "an #if has no #endif");
  }

  private carryOut(directive: Directive): "skip" | undefined {
    const { name } = directive;
    const { environment } = this.run;
    if (opensConditional(name)) this.conditionals.push({ taken: false, assumed: this.assumed, restsOnDefaults: false });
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
        if (environment.isKept(directive.firstOperand)) break;
        environment.bind(directive.operands[0]?.text ?? "", undefined, this.assumed);
        break;
      case "include":
      case "include_next":
      case "import":
        this.include(directive);
        break;
      case "pragma":
        if (directive.operands[0]?.text === "once") this.run.markOnce(this.source);
        else if (directive.operands[0]?.text === "pack_matrix") this.passOnMatrixOrder(directive.operands);
        else environment.pragma(directive.operands, this.assumed);
        break;
      case "line": {
        const [number] = Expander.over(directive.operands, environment).rest();
        if (number?.kind === "number") environment.renumberAfter(number);
        break;
      }
      case "error":
        this.error(directive);
        break;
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
    const { holds, assumed, restsOnDefaults } = decide(directive.name, directive.operands, this.conditionScope);
    conditional.restsOnDefaults ||= restsOnDefaults || holds instanceof Unresolved;
    if (holds instanceof Unresolved) {
      const hint = assumed.length > 0 ? ` (${shortListOf(assumed.map(describeAssumption))})` : "";
      this.malformed(directive.start, `in an #${directive.name}, ${holds.reason}${hint}`);
      if (!this.run.betweenItems) this.run.emitUnknown(directive.operands[0], `#${directive.name}`);
    }
    const isGuard =
      this.outline.guard !== undefined && directive === this.outline.directives.find(({ name }) => name !== "pragma");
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
    for (const directive of directives) {
      const { name } = directive;
      if (name === "define" || name === "undef") this.run.environment.doubt(directive.firstOperand, assumed);
      else if (name === "pragma" && directive.firstOperand === "pack") this.run.environment.doubtPacking(assumed);
    }
  }

  /** It holds from its line on, so a shader's front end gets it as a token. */
  private passOnMatrixOrder([name, ...operands]: readonly Token[]): void {
    const order = Expander.over(operands, this.run.environment).rest()[1]?.text ?? "";
    if (name && /^(row|column)_major$/.test(order) && this.run.target().system === "shader")
      this.run.emit(name.copy("punctuation", `${MATRIX_PRAGMA} ${order}`), this.assumed);
  }

  private error({ start, end, operandText: message }: Directive): void {
    const { assumed, run, source } = this;
    const restsOnDefaults = this.conditionals.some((conditional) => conditional.restsOnDefaults);
    run.note({ kind: "error-directive", message, span: source.spanAt(start, end - start), assumed, restsOnDefaults });
    // Inside a declaration, it stands where another branch has members.
    if (!run.betweenItems && !run.block) run.emitUnknown(new Lexer(source, start, end).next(), `#error ${message}`);
  }

  private include(directive: Directive): void {
    const header = this.headerNamedBy(directive.operandText, directive.operands);
    const found = header ? this.run.findHeader(header, this.source, directive.name === "include_next") : "missing";
    const isOutside = typeof found === "string" ? found === "missing" : found.file.builtIn;
    if (header && isOutside && !this.source.file.builtIn)
      this.run.note({ kind: "outside-header", name: header.name, assumed: this.assumed });
    // What a built-in header includes adds nothing, but a prelude's includes come before the file's own.
    if (header && isOutside && (!this.source.file.builtIn || header.name === "bits/stdc++.h"))
      this.run.note(this.run.environment.stateAt(header.name));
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
