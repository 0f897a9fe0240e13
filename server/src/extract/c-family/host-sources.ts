import { isLibraryHeader } from "../../flow/routines";
import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { mayMatter, scanText, wordPattern } from "../../workspace/text-scan";
import type { Workspace } from "../../workspace/workspace";

const everyHost = new WeakMap<Workspace, HostSources>();

/** Some files of C and C++ hosts. Their text is the same on every target, so all links share the searches of it. */
export class HostSources {
  private readonly seers = new Map<string, HostSources>();
  private readonly found = new Map<string, readonly Source[]>();

  static of(workspace: Workspace): HostSources {
    const isHost = (source: Source): boolean => !isLibraryHeader(source.file) && workspace.hasRole(source, "host");
    return cached(everyHost, workspace, () => new HostSources(workspace, workspace.sources.filter(isHost)));
  }

  private constructor(
    private readonly workspace: Workspace,
    private readonly all: readonly Source[],
  ) {}

  /** Those that can use what some files declare. With no paths, all of them. */
  seeing(paths: readonly string[] | undefined): HostSources {
    if (!paths) return this;
    return cached(this.seers, paths.join("\n"), () => {
      const { files, graph } = this.workspace;
      const declaring = paths.flatMap((path) => files.source(path) ?? []);
      const reaching = new Set(declaring.flatMap((source) => [...graph.reaching(source)]));
      // A header may use what its includer has included before it.
      for (const source of reaching) for (const header of graph.includedBy(source)) reaching.add(header);
      return new HostSources(
        this.workspace,
        this.all.filter((source) => reaching.has(source)),
      );
    });
  }

  withWord(word: string): readonly Source[] {
    return cached(this.found, word, () => {
      const pattern = new RegExp(wordPattern(word));
      return this.all.filter(({ text }) => mayMatter(() => text.includes(word) && pattern.test(text)));
    });
  }

  /** Those that name a class, or something that is declared with it, or that have a template which could take it. */
  ableToHold(className: string): readonly Source[] {
    return cached(this.found, `of ${className}`, () => {
      const words = new Set([className]);
      // A subclass or a typedef has variables of its own.
      for (let round = 0; round < 2; round++)
        for (const word of [...words])
          for (const source of this.withWord(word)) for (const name of namesDeclaredWith(word, source)) words.add(name);
      const namers = new Set([...words].flatMap((word) => this.withWord(word)));
      return this.all.filter((source) => namers.has(source) || mayMatter(() => /\btemplate\s*</.test(source.text)));
    });
  }

  /** Those that pass a test. `question` must tell it from every other test. */
  passing(question: string, test: (source: Source) => boolean): readonly Source[] {
    return cached(this.found, `? ${question}`, () => this.all.filter(test));
  }
}

/** The `x` of `T *x;`, `list<T> x(...)`, `using x = T` and `class x : T`. */
function namesDeclaredWith(word: string, source: Source): string[] {
  const type = wordPattern(word);
  const declares = new RegExp(
    `${type}(?:\\s*<[^;{}()]*>)?[\\s*&>]+([\\w\\s*&,]+)[;([={]|\\b(?:using|class|struct)\\s+(\\w+)[^;{}()]*[=:][^;{}()]*${type}`,
    "g",
  );
  const lists = Array.from(scanText(source).code.matchAll(declares), ([, names, name]) => names ?? name ?? "");
  return lists.flatMap((list) => list.match(/\w+/g) ?? []).filter((name) => name !== "const");
}
