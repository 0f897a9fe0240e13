import type { Assumption } from "../model/certainty";
import { cached } from "../model/collections";
import type { Source, Span } from "../model/source";
import type { SkippedText, Token } from "../model/token";
import type { IncludeSearch } from "./includes";
import type { Change } from "./state";

/** An `#error` in a branch that was taken. */
export interface ErrorDirective {
  readonly kind: "error-directive";
  readonly message: string;
  readonly span: Span;
  /** Those that led to it. In a build that works, one of them is false. */
  readonly assumed: readonly Assumption[];
  /** A test on the way went by a version, the language or a missing header, in which the real build may differ. */
  readonly restsOnDefaults: boolean;
}

/** An `#include` of a header that the project does not supply. */
export interface OutsideHeader {
  readonly kind: "outside-header";
  readonly name: string;
  /** Those that led to it. */
  readonly assumed: readonly Assumption[];
}

/** The state in which a header that is not read in full is included, which decides the types that it would declare. */
export interface LibraryInclude {
  readonly kind: "library-include";
  readonly header: string;
  /** The library's settings that are defined there, and what that rests on. */
  readonly defined: Readonly<Record<string, string>>;
  readonly assumed: Readonly<Record<string, readonly Assumption[]>>;
  readonly isPacked: boolean;
}

/** Something that a compiler would stop at, or that tells where a file can be built. */
export type Note =
  | { readonly kind: "missing-include"; readonly name: string; readonly angled: boolean; readonly ambiguous: boolean }
  | { readonly kind: "malformed"; readonly message: string; readonly span: Span }
  | ErrorDirective
  | LibraryInclude
  | OutsideHeader;

/** What the consumer made of a run of tokens, such as one declaration. */
export interface Produced<Item> {
  readonly kind: "item";
  readonly item: Item;
  readonly assumed: readonly Assumption[];
}

/**
 * Everything that came of preprocessing one file in one state. Views that include the file in the same state share it.
 * The main file of a view is one too.
 */
export interface CachedInclude<Item> {
  readonly kind: "include";
  readonly source: Source;
  /** It is only a part of its file, and lies in the cached include of the whole. */
  readonly isStretch: boolean;
  readonly output: (Produced<Item> | CachedInclude<Item>)[];
  /** Changes of state in order, among the text that was skipped, so that its macros can be expanded later. */
  readonly journal: (Change | Skipped | CachedInclude<Item>)[];
  readonly notes: Note[];
  /** The headers that it looked for. It holds only while each gives the same answer. */
  readonly lookups: Lookup[];
}

export interface Lookup {
  readonly question: Parameters<IncludeSearch["find"]>;
  readonly found: ReturnType<IncludeSearch["find"]>;
}

export interface Skipped extends SkippedText {
  readonly kind: "skipped";
}

/** Takes the preprocessor's tokens and makes items of them. */
export interface Consumer<Item> {
  push(token: Token): Item | undefined;
  /** Asked at each `{`: should everything up to its partner arrive as one block token? */
  skipsBlock(): boolean;
  /** Whether it is between items. */
  readonly idle: boolean;
  /** How many namespaces and linkage blocks are open. */
  readonly scopeDepth: number;
  /** Whatever else decides what it makes of tokens. */
  readonly context: string;
  /** Items out of tokens that are left at the end. */
  finish(): Item[];
}

export function newInclude<Item>(source: Source, isStretch = false): CachedInclude<Item> {
  return { kind: "include", source, isStretch, output: [], journal: [], notes: [], lookups: [] };
}

/** The journal with those of included files written out. */
export function flatJournal<Item>(include: CachedInclude<Item>, flat: (Change | Skipped)[] = []): (Change | Skipped)[] {
  for (const entry of include.journal) {
    if (entry.kind === "include") flatJournal(entry, flat);
    else flat.push(entry);
  }
  return flat;
}

const changesByInclude = new WeakMap<CachedInclude<unknown>, readonly Change[]>();

export function changesOf<Item>(include: CachedInclude<Item>): readonly Change[] {
  return cached(changesByInclude, include, () => flatJournal(include).filter((entry) => entry.kind === "change"));
}

/** A cached include and all that it includes, each once. */
export function includesIn<Item>(root: CachedInclude<Item>): Set<CachedInclude<Item>> {
  const includes = new Set([root]);
  for (const include of includes) {
    for (const entry of include.output) if (entry.kind === "include") includes.add(entry);
  }
  return includes;
}

/** The items of a cached include's own text, in order. */
export function itemsOf<Item>(include: CachedInclude<Item>, items: Produced<Item>[] = []): Produced<Item>[] {
  for (const entry of include.output) {
    if (entry.kind === "item") items.push(entry);
    else if (entry.isStretch) itemsOf(entry, items);
  }
  return items;
}

const verdicts = new WeakMap<IncludeSearch, WeakMap<CachedInclude<unknown>, boolean>>();

/** Whether a cached include, which may be from before some files changed, would find the same headers now. */
export function holdsUnder(include: CachedInclude<unknown>, search: IncludeSearch): boolean {
  return cached(
    cached(verdicts, search, () => new WeakMap()),
    include,
    () =>
      include.lookups.every(({ question, found }) => search.find(...question) === found) &&
      include.output.every((entry) => entry.kind === "item" || holdsUnder(entry, search)),
  );
}
