import { type Assumption, attempt, certain, mergeAssumptions, NO_ASSUMPTIONS, Unresolved } from "../../model/certainty";
import { cached, unique } from "../../model/collections";
import { SourceFile, sourceOf } from "../../model/source";
import type { Chunk, Entry } from "../../model/unit";
import type { LibraryInclude, Note } from "../../preprocessor/cached-include";
import { tokenize } from "../../preprocessor/lexer";
import type { Library, Platform, Spelling } from "../../targets/libraries/library";
import { declarationsOf, LIBRARIES } from "../../targets/libraries/registry";
import { isCommonlySet, isSystemSetting, settingsReadBy } from "../../targets/libraries/settings";
import type { Target } from "../../targets/target";
import { LazyChunk } from "./chunk";
import type { DeclarationReader } from "./declaration-reader";
import { Splitter } from "./splitter";

const NO_ENTRIES: readonly Entry[] = [];
const chunksByText = new WeakMap<DeclarationReader, Map<string, readonly Chunk[]>>();

/** The declarations that one unit gets from the built-in libraries. None is read until its name is asked for. */
export class LibraryTypes {
  private readonly includes: readonly LibraryInclude[];
  private readonly entries = new Map<string, readonly Entry[] | Unresolved>();
  private key: string | undefined;

  constructor(
    notes: readonly Note[],
    private readonly target: Target,
    private readonly reader: DeclarationReader,
  ) {
    this.includes = notes.filter((note) => note.kind === "library-include");
  }

  /** Throws `Unresolved` where a library has the name, and the build's settings leave its layout open. */
  entriesNamed(namespace: string, name: string): readonly Entry[] {
    if (this.includes.length === 0) return NO_ENTRIES;
    return certain(cached(this.entries, namespace + name, () => this.read(namespace, name)));
  }

  /** Whether the header of a library that a macro changes is included. */
  dependsOn(macro: string): boolean {
    return this.includes.some(({ header }) => settingsReadBy(header).includes(macro));
  }

  /** Equal for two units of one target that get the same declarations. */
  get fingerprint(): string {
    this.key ??= JSON.stringify([
      unique(this.includes.map(({ defined, assumed, isPacked }) => JSON.stringify([defined, assumed, isPacked]))),
      LIBRARIES.map((library) => this.includesOf(library).length > 0),
    ]);
    return this.key;
  }

  private includesOf({ header, rival }: Library): readonly LibraryInclude[] {
    if (rival && this.includes.some((include) => rival.test(include.header))) return [];
    return header ? this.includes.filter((include) => header.test(include.header)) : this.includes;
  }

  private read(namespace: string, name: string): readonly Entry[] | Unresolved {
    for (const library of LIBRARIES) {
      if (library.namespace !== namespace || !library.isOn(this.target)) continue;
      const spelling = this.includesOf(library).length > 0 ? declarationsOf(library).get(name) : undefined;
      if (spelling === undefined) continue;
      const settings = new Settings(library, this.includesOf(library), this.target, this.reader.language === "cpp");
      const text = attempt(() => settings.textOf(spelling, namespace + name));
      if (text instanceof Unresolved) return text;
      if (text !== undefined)
        return this.chunksOf(text.replaceAll("$", name), namespace).map((item) => ({
          item,
          assumed: settings.assumed,
        }));
    }
    return NO_ENTRIES;
  }

  /** Names that share a text share its declarations, as a tag and its typedef must. */
  private chunksOf(text: string, namespace: string): readonly Chunk[] {
    const { reader } = this;
    const known = cached(chunksByText, reader, () => new Map());
    return cached(known, namespace + text, () => {
      const source = sourceOf(new SourceFile(`<library type ${known.size}>`, text));
      const path = namespace.split("::").slice(0, -1);
      return new Splitter(reader.language, (tokens) => new LazyChunk(tokens, path, reader)).splitAll(tokenize(source));
    });
  }
}

/** A library's settings in one unit. It keeps what the declaration that consults them rests on. */
class Settings implements Platform {
  assumed: readonly Assumption[] = NO_ASSUMPTIONS;
  readonly processor: string;
  readonly is64Bit: boolean;
  private readonly consulted: string[] = [];

  constructor(
    private readonly library: Library,
    private readonly includes: readonly LibraryInclude[],
    readonly target: Target,
    readonly isCpp: boolean,
  ) {
    this.processor = target.dialect ? "x86_64" : target.name.replace(/-.*/, "");
    this.is64Bit = target.pointerBits === 64;
  }

  readonly setting = (macro: string): string | undefined => {
    const readers = this.includes.filter(({ header }) => settingsReadBy(header).includes(macro));
    // Which of a system's headers is the first to read a setting is not known.
    const counted = isSystemSetting(macro) ? readers : readers.slice(0, 1);
    const [value, ...others] = unique(counted.map(({ defined }) => defined[macro]));
    if (others.length > 0) throw new Unresolved(`${macro} changes between the system headers that are included`);
    for (const { assumed } of counted) this.assumed = mergeAssumptions(this.assumed, assumed[macro] ?? NO_ASSUMPTIONS);
    if (value === undefined) this.consulted.push(macro);
    return value;
  };

  textOf(spelling: Spelling, name: string): string | undefined {
    const text = typeof spelling === "string" ? spelling : spelling(this);
    if (text === undefined) return undefined;
    if (/\b(struct|class|union)\b[^;]*\{/.test(text)) this.refuseOtherRules(name);
    const library = this.library.assumption?.(this);
    const unset = this.consulted.flatMap((macro): Assumption[] => {
      if (!library) return isCommonlySet(macro) ? [{ macro }] : [];
      return [{ macro, library: isCommonlySet(macro) ? `${macro} is not defined` : library }];
    });
    this.assumed = mergeAssumptions(this.assumed, [...(library ? [{ macro: library, library }] : []), ...unset]);
    return text;
  }

  /** Only some libraries shield their types from packing, and their members are not all written out here. */
  private refuseOtherRules(name: string): void {
    const packed = this.includes.find(({ isPacked }) => isPacked);
    if (packed) throw new Unresolved(`#pragma pack is in force at <${packed.header}>, which may change '${name}'`);
    const { packBits, shortEnums, alignsDouble } = this.target.options ?? {};
    if (packBits || shortEnums || (alignsDouble && !this.is64Bit))
      throw new Unresolved(`the build's flags for packing, enums or alignment may change '${name}'`);
  }
}
