import { addTo, cached, groupBy, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { outlineOf } from "../../preprocessor/outline";
import { ownCopyOf } from "../../preprocessor/packed-tokens";
import type { IncludeGraph } from "../include-graph";
import { basename, dirname, nearest, stemOf } from "../paths";
import { scanText } from "../text-scan";
import { unconditionalCodeOf, unconditionalPartsOf } from "./unconditional";

const OPENS_NAMESPACE = /\b(namespace\s+[\w:]+|extern)\s*$/;
/** Of a method, the class is what other files name. */
const FUNCTION_HEAD = /^[^(=]*?\b(\w+)(?:\s*::\s*~?\w+)?\s*\(/;
const LONGEST_HEAD = 2000;
const ENTRY = /^(w?main|_tmain|(w|_t)?WinMain)$/;

/** A function or a class whose code a file holds. */
interface Definition {
  readonly name: string;
  /** Other files can link to it. */
  readonly isExported: boolean;
}

const definitions = new WeakMap<Source, readonly Definition[]>();

function definitionsIn(source: Source): readonly Definition[] {
  return cached(definitions, source, () => {
    const { code } = scanText(source);
    const found: Definition[] = [];
    let [depth, previous] = [0, 0];
    for (const at of outlineOf(source).braces) {
      if (code[at] === "}") depth = Math.max(depth - 1, 0);
      else if (depth > 0) depth++;
      else {
        const head =
          code
            .slice(Math.max(previous, at - LONGEST_HEAD), at)
            .replace(/^\s*#.*/gm, "")
            .split(";")
            .at(-1) ?? "";
        const name = FUNCTION_HEAD.exec(head)?.[1];
        if (name && !/^(__attribute__|__declspec|alignas)$/.test(name))
          found.push({ name: ownCopyOf(name), isExported: !/\b(static|inline)\b/.test(head) });
        if (!OPENS_NAMESPACE.test(head)) depth++;
      }
      previous = at + 1;
    }
    return found;
  });
}

const WORD = /(?<![\w.>])[A-Za-z_]\w*/g;
const CALL_OR_TYPE = /(?<![\w.>])[A-Za-z_]\w*(?=\s*(?:\(|::)|\s+[A-Za-z_])/g;
const NAMES_PLATFORM =
  /(^|[^a-z])(win|win32|windows|msvc|linux|posix|unix|mac|macos|osx|apple|darwin|x86|x64|sse|avx|neon|arm|aarch64|compat)([^a-z]|$)/i;

/** Which compiled files are linked together, as far as their text shows. */
export class Links {
  /** The files that hold a program's `main`. */
  readonly entries = new Set<Source>();
  /** Those, and the files that they may use. */
  readonly inPrograms: ReadonlySet<Source>;
  private readonly libraryCode: ReadonlySet<Source>;
  private readonly definers = new Map<string, Source[]>();
  private readonly users = new Map<Source, Source[]>();
  private readonly needs = new Map<Source, readonly Source[]>();

  constructor(
    sources: readonly Source[],
    private readonly graph: IncludeGraph,
  ) {
    for (const source of sources) {
      const names = unique(definitionsIn(source).flatMap(({ name, isExported }) => (isExported ? name : [])));
      if (names.some((name) => ENTRY.test(name))) this.entries.add(source);
      else for (const name of names) addTo(this.definers, name, source);
    }
    const others = sources.filter((source) => !this.entries.has(source));
    this.libraryCode = new Set(others);
    const byStem = groupBy(others, ({ file }) => stemOf(file.path));
    const implementers = new Map<Source, Source[]>();
    const implementersOf = (header: Source): Source[] =>
      cached(implementers, header, () =>
        (byStem.get(stemOf(header.file.path)) ?? []).filter((each) => graph.reachedFrom(each).has(header)),
      );
    const used = new Map<Source, Source[]>();
    for (const source of this.entries.size > 0 ? sources : []) {
      const byName = this.foreignNamesIn(source, scanText(source).code.match(WORD)).flatMap((name) =>
        this.nearestDefiners(name, source),
      );
      used.set(source, unique([...byName, ...[...graph.reachedFrom(source)].flatMap(implementersOf)]));
      for (const provider of used.get(source) ?? []) addTo(this.users, provider, source);
    }
    const inPrograms = new Set(this.entries);
    for (const source of inPrograms) for (const provider of used.get(source) ?? []) inPrograms.add(provider);
    this.inPrograms = inPrograms;
  }

  /** Whether it is compiled, and holds no `main`. */
  isLibraryCode(source: Source): boolean {
    return this.libraryCode.has(source);
  }

  /** The file and all that may use it, at any remove. */
  usersOf(source: Source): Source[] {
    const reached = new Set([source]);
    for (const each of reached) for (const user of this.users.get(each) ?? []) reached.add(user);
    return [...reached];
  }

  /** The files that it cannot do without: each alone defines something that it uses outside every `#if`. */
  needsOf(source: Source): readonly Source[] {
    return cached(this.needs, source, () => {
      const reached = this.graph.reachedFrom(source);
      const needed = this.foreignNamesIn(source, unconditionalCodeOf(source).match(CALL_OR_TYPE)).flatMap((name) => {
        const [provider, another] = this.definers.get(name) ?? [];
        if (!provider || another) return [];
        // Otherwise it may be a namesake in another program.
        const isBeside = dirname(provider.file.path) === dirname(source.file.path);
        const declares = (header: Source | undefined): boolean =>
          header !== undefined && reached.has(header) && header.text.includes(name);
        const { includes } = unconditionalPartsOf(provider);
        return isBeside || includes.some((each) => declares(this.graph.includedAt(each))) ? provider : [];
      });
      return unique(needed).filter((provider) => !this.isVariant(provider));
    });
  }

  /** Whether it is one platform's part: another file chooses to include it, or its name or its folder's says so. */
  isVariant(source: Source): boolean {
    const { path } = source.file;
    return (
      this.graph.includersOf(source).length > 0 || NAMES_PLATFORM.test(`${basename(dirname(path))}/${stemOf(path)}`)
    );
  }

  private nearestDefiners(name: string, user: Source): Source[] {
    const all = this.definers.get(name) ?? [];
    return all.length > 1 ? nearest(user.file.path, all, ({ file }) => file.path) : all;
  }

  /** Those of a file's words that only other files define. */
  private foreignNamesIn(source: Source, words: readonly string[] | null): string[] {
    const own = new Set(definitionsIn(source).map(({ name }) => name));
    return unique(words?.filter((word) => this.definers.has(word) && !own.has(word)) ?? []);
  }
}
