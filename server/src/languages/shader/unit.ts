import { attempt, Unresolved } from "../../model/certainty";
import { unique } from "../../model/collections";
import type { PackingName, ShaderBlock, ShaderStruct } from "../../model/shader";
import type { Source } from "../../model/source";
import { insideBrackets, type Token } from "../../model/token";
import { type CachedInclude, includesIn, type Note, type Produced } from "../../preprocessor/cached-include";

/** The words of a shader's code, and those among the arguments of the functions that take a number's bits. */
interface CodeWords {
  readonly words: ReadonlySet<string>;
  readonly reinterpreted: ReadonlySet<string>;
}

/** A preprocessed shader with all that it includes, in whichever language. */
export abstract class ShaderUnit {
  readonly blocks: ShaderBlock[] = [];
  readonly structs: ShaderStruct[] = [];
  readonly notes: readonly Note[];
  readonly sources: readonly Source[];
  private codeWords: CodeWords | Unresolved | undefined;

  /** A file that holds several programs has a root for each. `takesBits` matches the functions that take a number's bits. */
  constructor(
    readonly roots: readonly CachedInclude<unknown>[],
    private readonly takesBits: RegExp,
  ) {
    const includes = roots.flatMap((root) => [...includesIn(root)]);
    this.notes = includes.flatMap(({ notes }) => notes);
    this.sources = unique(includes.map(({ source }) => source));
  }

  /** Whether any code names a member or a variable. Code that is too long to read may name anything. */
  uses(word: string): boolean {
    return this.code instanceof Unresolved || this.code.words.has(word);
  }

  /** Whether code hands a member to a function that takes its bits for another kind of number. */
  takesBitsOf(word: string): boolean {
    return !(this.code instanceof Unresolved) && this.code.reinterpreted.has(word);
  }

  get takesAnyBits(): boolean {
    return !(this.code instanceof Unresolved) && this.code.reinterpreted.size > 0;
  }

  /** The packing that the compiler's options put in place of a usual one. */
  packingFor(usual: PackingName): PackingName {
    return usual;
  }

  /** All but the declarations of blocks and structs, with the functions' bodies expanded. */
  protected abstract codeTokens(): Token[];

  private get code(): CodeWords | Unresolved {
    this.codeWords ??= attempt(() => {
      const tokens = this.codeTokens();
      const operands = tokens.flatMap(({ text }, at) =>
        this.takesBits.test(text) ? insideBrackets(tokens, at + 1) : [],
      );
      const wordsOf = (some: readonly Token[]): Set<string> => new Set(some.map(({ text }) => text));
      return { words: wordsOf(tokens), reinterpreted: wordsOf(operands) };
    });
    return this.codeWords;
  }
}

/** A file's statements in order, with those of the files that it includes. */
export function statementsIn<Item>(include: CachedInclude<Item>, all: Produced<Item>[] = []): Produced<Item>[] {
  for (const entry of include.output) {
    if (entry.kind === "item") all.push(entry);
    else statementsIn(entry, all);
  }
  return all;
}

export function missingHeadersIn(notes: readonly Note[]): string[] {
  return notes.flatMap((note) => (note.kind === "missing-include" ? note.name : []));
}

export function notDeclared(name: string, [missing]: readonly string[]): Unresolved {
  return new Unresolved(`'${name}' is not declared${missing ? `, and ${missing} was not found` : ""}`, name);
}
