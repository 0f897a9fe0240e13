import { LIMITS } from "../model/limits";
import { depthChange } from "../model/text";
import type { Token } from "../model/token";
import { ExpansionBudget } from "./expansion-budget";
import type { Macro } from "./macro";
import { substitute } from "./substitution";

export interface TokenInput {
  next(): Token | undefined;
  /** Moves on after `next` ran out in the middle of a macro's arguments. False if nothing follows. */
  resume?(): boolean;
}

export interface MacroScope {
  lookup(name: string, at?: Token): Macro | undefined;
  /** The replacement of `__LINE__` and its kind; undefined for any other word. */
  computed(word: Token): Token | undefined;
}

interface Context {
  readonly tokens: readonly Token[];
  readonly macro: string | undefined;
  index: number;
}

/** Shared with the expanders of a call's arguments. */
interface Progress {
  readonly expanding: Set<string>;
  depth: number;
}

const NO_INPUT: TokenInput = { next: () => undefined };

/**
 * Expands macros in a stream of tokens. Each replacement is a context on a stack, and its macro is switched off
 * until that context is used up; a name met while its macro is off is painted, and stays as it is for good.
 */
export class Expander {
  private readonly contexts: Context[] = [];

  constructor(
    private readonly scope: MacroScope,
    private readonly input: TokenInput,
    private readonly budget = new ExpansionBudget(),
    private readonly progress: Progress = { expanding: new Set(), depth: 0 },
  ) {}

  static over(tokens: readonly Token[], scope: MacroScope, budget?: ExpansionBudget, progress?: Progress): Expander {
    const expander = new Expander(scope, NO_INPUT, budget, progress);
    expander.contexts.push({ tokens, macro: undefined, index: 0 });
    return expander;
  }

  /** Whether the next token comes straight from the input. */
  get drained(): boolean {
    return this.contexts.every((context) => context.index >= context.tokens.length);
  }

  next(): Token | undefined {
    const { budget, progress } = this;
    for (;;) {
      const token = this.nextUnexpanded();
      if (token?.kind !== "word" || token.painted) return token;
      const macro = this.scope.lookup(token.text, token);
      if (!macro) return this.scope.computed(token) ?? token;
      const isWritten = progress.depth === 0 && progress.expanding.size === 0;
      const args = macro.parameters ? this.readArguments(macro) : [];
      if (!args) return token;
      if (isWritten) budget.startCall(macro, args, this.scope);
      else budget.enter(macro);
      const expand = (argument: readonly Token[]): readonly Token[] => this.expandArgument(argument);
      const tokens = substitute({ macro, name: token, args, budget, expand });
      budget.spend(tokens.length + 1);
      progress.expanding.add(macro.name);
      this.contexts.push({ tokens, macro: macro.name, index: 0 });
    }
  }

  rest(): Token[] {
    const tokens: Token[] = [];
    for (let token = this.next(); token; token = this.next()) tokens.push(token);
    return tokens;
  }

  nextUnexpanded(): Token | undefined {
    const { expanding } = this.progress;
    for (let context = this.contexts.at(-1); context; context = this.contexts.at(-1)) {
      const token = context.tokens[context.index++];
      if (token) {
        if (token.kind !== "word" || token.painted || !expanding.has(token.text)) return token;
        const painted = token.copy();
        painted.painted = true;
        return painted;
      }
      this.contexts.pop();
      if (context.macro !== undefined) expanding.delete(context.macro);
    }
    return this.input.next();
  }

  /** Undefined if the name is not followed by a call that fits the macro; the tokens are then read again. */
  private readArguments({ parameters = [], variadic }: Macro): Token[][] | undefined {
    const opener = this.nextUnexpanded();
    if (!opener) return undefined;
    const consumed = [opener];
    let argument: Token[] = [];
    const args = [argument];
    let depth = opener.text === "(" ? 1 : 0;
    while (depth > 0) {
      let token = this.nextUnexpanded();
      while (!token && this.input.resume?.()) token = this.nextUnexpanded();
      if (!token) break;
      consumed.push(token);
      depth += depthChange(token.text, "(", ")");
      if (depth === 0) {
        if (variadic && args.length === parameters.length - 1) args.push([]);
        if (args.length === parameters.length || (parameters.length === 0 && consumed.length === 2)) return args;
      } else if (depth === 1 && token.text === "," && !(variadic && args.length === parameters.length)) {
        argument = [];
        args.push(argument);
      } else {
        argument.push(token);
      }
    }
    // Charged like an expansion, or a run of unclosed calls would be read once for each of them.
    this.budget.spendOnFile(consumed.length);
    this.contexts.push({ tokens: consumed, macro: undefined, index: 0 });
    return undefined;
  }

  private expandArgument(argument: readonly Token[]): readonly Token[] {
    if (++this.progress.depth > LIMITS.nesting) this.budget.refuse(`macro calls nest more than ${LIMITS.nesting} deep`);
    const expanded = Expander.over(argument, this.scope, this.budget, this.progress).rest();
    this.progress.depth--;
    return expanded;
  }
}

/** Takes tokens up to the `)` that closes a `(` already read, and gives those in between. */
export function readUpToCloser(next: () => Token | undefined): Token[] {
  const tokens: Token[] = [];
  let depth = 1;
  for (let token = next(); token; token = next()) {
    depth += depthChange(token.text, "(", ")");
    if (depth === 0) break;
    tokens.push(token);
  }
  return tokens;
}
