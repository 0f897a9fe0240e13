import { addTo, cached, flatMapped, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import type { Declaration, Declarator, Language } from "../../model/syntax";
import { Token } from "../../model/token";
import {
  type Chunk,
  type Entry,
  type FunctionBody,
  type FunctionDefinition,
  functionKey,
  INDEX_KEYS,
  type Unit,
} from "../../model/unit";
import { type CachedInclude, includesIn, itemsOf, type Note } from "../../preprocessor/cached-include";
import type { Preprocessor } from "../../preprocessor/preprocessor";
import type { Target } from "../../targets/target";
import type { DeclarationReader } from "./declaration-reader";
import { Definition } from "./definition";
import { signatureOf } from "./functions";
import { keywordOf } from "./keywords";
import { LibraryTypes } from "./library-types";
import { localsIn } from "./locals";
import { outerTokensOf } from "./packed-parameters";
import type { Bodies, RecentBodies, RecentBody } from "./recent-bodies";
import { type EntryIndex, firstUnitWithSameMeaning } from "./shared-entries";
import { Splitter } from "./splitter";

/** A cached include's own entries by name. Like the cached include, it is shared between views. */
const indexes = new WeakMap<CachedInclude<Chunk>, Map<string, Entry[]>>();
const definitions = new WeakMap<Entry, FunctionDefinition>();

const NO_ENTRIES: readonly Entry[] = [];
/** With so few, a search is cheaper than remembering its answer. */
const MOST_INDEXES_SEARCHED = 4;

function indexOf(include: CachedInclude<Chunk>): Map<string, Entry[]> {
  return cached(indexes, include, () => {
    const index = new Map<string, Entry[]>();
    for (const entry of include.output) {
      if (entry.kind === "item") for (const name of entry.item.names) addTo(index, name, entry);
    }
    return index;
  });
}

function isWrittenIn({ item }: Entry, source: Source): boolean {
  const last = outerTokensOf(item).at(-1);
  return (last?.site ?? last)?.source === source;
}

/** The declarations of one view, found by name and parsed on demand. */
export class TranslationUnit implements Unit {
  readonly language: Language;
  readonly notes: readonly Note[];
  readonly sources: readonly Source[];
  readonly missingHeaders: readonly string[];
  readonly ambiguousHeaders: readonly string[];
  readonly indexes: readonly EntryIndex[];
  private readonly includes: readonly CachedInclude<Chunk>[];
  private readonly canonical = new Map<Entry, Unit>();
  private readonly bodies: Bodies = new Map();
  private readonly entries = new Map<string, readonly Entry[]>();
  private libraryTypes: LibraryTypes | undefined;
  private order: Map<Entry, number> | undefined;

  constructor(
    readonly root: CachedInclude<Chunk>,
    private readonly reader: DeclarationReader,
    private readonly preprocessor: Preprocessor<Chunk>,
    private readonly recentBodies: RecentBodies,
    private readonly target: Target,
  ) {
    const includes = [...includesIn(root)];
    this.includes = includes;
    this.language = reader.language;
    this.notes = flatMapped(includes, (include) => include.notes);
    this.sources = unique(includes.map((include) => include.source));
    this.indexes = includes.map(indexOf).filter((index) => index.size > 0);
    const missing = this.notes.filter((note) => note.kind === "missing-include");
    this.missingHeaders = unique(missing.map(({ name }) => name));
    this.ambiguousHeaders = missing.filter(({ ambiguous }) => ambiguous).map(({ name }) => name);
  }

  get library(): LibraryTypes {
    this.libraryTypes ??= new LibraryTypes(this.notes, this.target, this.reader);
    return this.libraryTypes;
  }

  libraryEntries(namespace: string, name: string): readonly Entry[] {
    return this.library.entriesNamed(namespace, name);
  }

  canonicalFor(entry: Entry): Unit {
    // In C++ a name's meaning also depends on order and on `using`.
    if (this.language === "cpp" || isWrittenIn(entry, this.root.source)) return this;
    return cached(this.canonical, entry, () => firstUnitWithSameMeaning(entry, this));
  }

  entriesNamed(name: string): readonly Entry[] {
    return this.indexes.length <= MOST_INDEXES_SEARCHED
      ? this.search(name)
      : cached(this.entries, name, () => this.search(name));
  }

  private search(name: string): readonly Entry[] {
    let entries: readonly Entry[] = NO_ENTRIES;
    for (const index of this.indexes) {
      const found = index.get(name);
      if (found) entries = entries.length > 0 ? entries.concat(found) : found;
    }
    return entries;
  }

  positionOf(entry: Entry): number {
    if (!this.order) {
      const order = new Map<Entry, number>();
      const visit = (include: CachedInclude<Chunk>): void => {
        for (const next of include.output) {
          if (next.kind === "include") visit(next);
          else if (!order.has(next)) order.set(next, order.size);
        }
      };
      visit(this.root);
      this.order = order;
    }
    return this.order.get(entry) ?? -1;
  }

  /** The entries written in one source, whatever they declare. */
  entriesIn(source: Source): Entry[] {
    const includes = this.includes.filter((include) => include.source === source && !include.isStretch);
    return flatMapped(includes, (include) => itemsOf(include));
  }

  readTypeName(tokens: readonly Token[]): Declarator | undefined {
    return this.reader.typeDeclarator(tokens);
  }

  readParameter(tokens: readonly Token[]): Declaration {
    return this.reader.parameter(tokens);
  }

  readDeclaration(tokens: readonly Token[]): Declaration {
    const [whole = []] = new Splitter(this.language, (declaration) => declaration).splitAll(tokens);
    return this.reader.declaration(whole);
  }

  isTypeKeyword(word: string): boolean {
    const role = keywordOf(word, this.language)?.role;
    return role !== undefined && role !== "attribute" && word !== "__extension__";
  }

  functions(kind: "function" | "kernel" = "function"): FunctionDefinition[] {
    return this.functionsAmong(this.entriesNamed(INDEX_KEYS[kind]));
  }

  functionsIn(source: Source): FunctionDefinition[] {
    return this.functionsAmong(this.entriesIn(source));
  }

  private functionsAmong(entries: readonly Entry[]): FunctionDefinition[] {
    return entries.map((entry) => this.functionOf(entry)).filter((definition) => definition !== undefined);
  }

  functionNamed(name: string): FunctionDefinition | undefined {
    const [entry] = this.entriesNamed(functionKey(name));
    return entry && this.functionOf(entry);
  }

  functionOf(entry: Entry): FunctionDefinition | undefined {
    const known = definitions.get(entry);
    const signature = known ? undefined : signatureOf(outerTokensOf(entry.item), this.language);
    if (!signature) return known;
    const definition = new Definition(signature, entry, this.reader);
    definitions.set(entry, definition);
    return definition;
  }

  /** Expanding a body is the costly step; `blockText` tells cheaply whether it can be worth it. */
  bodyOf(definition: FunctionDefinition): FunctionBody {
    return this.recentBodyOf(definition).body;
  }

  /** What is keyed by this goes when the unit lets the body go, even if a scope still holds that. */
  recentBodyOf(definition: FunctionDefinition): RecentBody {
    const known = this.bodies.get(definition);
    if (known) return known;
    const tokens = this.expand(definition.block);
    const body = { definition, tokens, locals: localsIn(tokens, definition.entry.item.namespace, this.reader) };
    return this.recentBodies.add(body, this.bodies);
  }

  expand(block: Token): Token[] {
    return this.preprocessor.expandBlock(this.root, block);
  }
}

const blockTexts = new WeakMap<Token, string>();

/** A block's text as it is written. In C++, the definitions of the macros that it uses follow. */
export function blockText(block: Token): string {
  return cached(blockTexts, block, () => {
    const parts = block.detail?.contents ?? [];
    const written = parts.map((part) =>
      part instanceof Token ? part.text : part.source.text.slice(part.start, part.end),
    );
    const macros = flatMapped(parts, (part) =>
      part instanceof Token || !part.macroText ? [] : [`\n;${part.macroText}`],
    );
    return [...written, ...macros].join(" ");
  });
}
