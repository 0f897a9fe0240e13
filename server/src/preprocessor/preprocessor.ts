import { NO_ASSUMPTIONS, Unresolved } from "../model/certainty";
import { cached } from "../model/collections";
import { LIMITS, TooCostly } from "../model/limits";
import { type Source, SourceFile, sourceOf } from "../model/source";
import { depthOf, type SkippedText, Token } from "../model/token";
import { OPTIONAL_EXTENSIONS } from "../targets/opencl";
import { predefinedMacros, standInMacros } from "../targets/predefined";
import type { Target } from "../targets/target";
import { type CachedInclude, type Consumer, flatJournal, newInclude, type Skipped } from "./cached-include";
import { Environment } from "./environment";
import { Expander, type TokenInput } from "./expander";
import { isFeatureQuestion } from "./features";
import type { IncludeSearch } from "./includes";
import { Lexer, tokenize } from "./lexer";
import { type Macro, parseMacro } from "./macro";
import type { Paragraphs } from "./paragraphs";
import { type Change, State } from "./state";
import { type IncludeCache, ViewRun } from "./view-run";

/** A `-D` option. */
export interface Define {
  /** With its parameters, for a function-like macro. */
  readonly name: string;
  /** Undefined takes a definition away. */
  readonly value: string | undefined;
  /** The real build may do otherwise, so a layout that uses it records the assumption. */
  readonly assumed?: boolean;
  /** No `#undef` takes it away. */
  readonly isKept?: boolean;
}

export interface Request<Item> {
  /** Read first, as if the main text included them. */
  readonly prefix: readonly Source[];
  readonly main: Source;
  /** Whether other views are likely to read the main text in the same state. */
  readonly rememberMain: boolean;
  readonly target: Target;
  readonly cpp: boolean;
  readonly defines: readonly Define[];
  readonly search: IncludeSearch;
  readonly consumer: Consumer<Item>;
  readonly paragraphs?: Paragraphs<Item> | undefined;
}

interface JournalCursor {
  readonly root: CachedInclude<unknown>;
  readonly entries: readonly (Change | Skipped)[];
  position: number;
}

/** Preprocesses views one after another, sharing what their files have in common. */
export class Preprocessor<Item> {
  private readonly state = new State();
  private readonly store: IncludeCache<Item> = new WeakMap();
  private readonly optionMacros = new Map<string, Macro | null>();
  private readonly predefined = new Map<string, CachedInclude<Item>>();
  /** How far the state has been wound through a finished view, for expanding its blocks. */
  private cursor: JournalCursor | undefined;

  /** Throws `Unresolved` when the input passes a limit. */
  run(request: Request<Item>): CachedInclude<Item> {
    const { main, target, cpp } = request;
    this.cursor = undefined;
    this.state.reset();
    const root = newInclude<Item>(main);
    const run = new ViewRun(root, this.state, this.store, request.consumer, request);
    const predefined = cached(this.predefined, `${target.name} ${cpp}`, () => this.predefinedFor(target, cpp));
    for (const change of predefined.journal) if (change.kind === "change") this.state.write(change.slot, change.value);
    root.journal.push(predefined);
    for (const define of request.defines) this.apply(define, run.environment);
    for (const source of request.prefix) run.include(source, NO_ASSUMPTIONS);
    run.include(main, NO_ASSUMPTIONS, request.rememberMain);
    run.finish();
    return root;
  }

  /** The tokens inside a block of a finished view, expanded with the macros that were in force there. */
  expandBlock(root: CachedInclude<Item>, block: Token): Token[] {
    const parts = block.detail?.contents ?? [];
    const length = parts.reduce((sum, part) => sum + (part instanceof Token ? 1 : part.end - part.start), 0);
    if (length > LIMITS.blockCharacters)
      throw new TooCostly(`a function body or an initialiser has more than ${LIMITS.blockCharacters} characters`);
    const tokens: Token[] = [];
    let changedState = false;
    const environment = new Environment(this.state, () => {
      changedState = true;
    });
    let index = 0;
    let lexer: Lexer | undefined;
    const input: TokenInput = {
      next: () => lexer?.next(),
      resume: () => {
        let part = parts[index++];
        for (; part instanceof Token; part = parts[index++]) tokens.push(part);
        if (!part) return false;
        this.windTo(root, part);
        lexer = new Lexer(part.source, part.start, part.end);
        return true;
      },
    };
    const expander = new Expander(environment, input);
    try {
      while (input.resume?.()) {
        for (let token = environment.next(expander, []); token; token = environment.next(expander, []))
          tokens.push(token);
      }
    } finally {
      if (changedState) this.cursor = undefined;
    }
    if (depthOf(tokens) > LIMITS.nesting) throw new Unresolved(`brackets nest more than ${LIMITS.nesting} deep`);
    return tokens;
  }

  private windTo(root: CachedInclude<Item>, text: SkippedText): void {
    const sameView = this.cursor?.root === root ? this.cursor : undefined;
    let cursor = sameView;
    let end = cursor?.entries.indexOf(text as Skipped, cursor.position) ?? -1;
    if (!cursor || end < 0) {
      this.state.reset();
      cursor = { root, entries: sameView?.entries ?? flatJournal(root), position: 0 };
      end = cursor.entries.indexOf(text as Skipped);
    }
    for (; cursor.position < end; cursor.position++) {
      const entry = cursor.entries[cursor.position];
      if (entry?.kind === "change") this.state.write(entry.slot, entry.value);
    }
    this.cursor = cursor;
  }

  private predefinedFor(target: Target, cpp: boolean): CachedInclude<Item> {
    const include = newInclude<Item>(sourceOf(new SourceFile("<predefined>", "")));
    const environment = new Environment(this.state, (change) => include.journal.push(change));
    for (const [name, value] of Object.entries(standInMacros(target))) {
      const macro = this.macroFor(name, value);
      if (macro) environment.bind(macro.name, { ...macro, isStandIn: true }, NO_ASSUMPTIONS);
    }
    for (const [name, value] of Object.entries(predefinedMacros(target, cpp))) this.apply({ name, value }, environment);
    if (target.system === "opencl") {
      for (const name of OPTIONAL_EXTENSIONS) this.apply({ name, value: "1", assumed: true }, environment);
    }
    return include;
  }

  private apply({ name, value, assumed, isKept }: Define, environment: Environment): void {
    const macro = value === undefined ? undefined : this.macroFor(name, value);
    const bareName = macro && !isFeatureQuestion(name) ? macro.name : name;
    environment.bind(bareName, macro, assumed ? [{ macro: bareName, value }] : NO_ASSUMPTIONS);
    if (isKept) environment.keep(bareName);
  }

  private macroFor(name: string, value: string): Macro | undefined {
    const text = `${name} ${value}`;
    const parse = (): Macro | null => parseMacro(tokenize(sourceOf(new SourceFile("<command line>", text)))) ?? null;
    return cached(this.optionMacros, text, parse) ?? undefined;
  }
}
