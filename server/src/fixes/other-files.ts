import { cached } from "../model/collections";
import type { Source, Span } from "../model/source";
import type { Files } from "../workspace/files";
import { isBuildScript } from "../workspace/languages/registry";
import { basename, extensionOf, isUnder } from "../workspace/paths";
import { wordPattern } from "../workspace/text-scan";
import { type Step, stepsOf } from "./build-steps";
import { type FileRole, roleOf } from "./file-roles";

/** Languages in which the case of a name does not count. Fortran's symbols also end in an underscore. */
const CASELESS = /^\.(f(or|77|9[05]|0[38])?|pas|ad[bs]|vb|ps1|cob|cbl)$/i;
const RUNS_COMPILER =
  /(\.(sh|bash|bat|cmd|ps1|py|lua|ya?ml|toml|nix|gradle|gypi|gni)|^(justfile|Justfile|BUILD|Tupfile|Jamfile|Rakefile|wscript|configure|build|build\.(rs|zig)))$/;
const BUILDS_SHARED =
  /-shared\b|-rdynamic\b|-export-dynamic\b|ENABLE_EXPORTS|BUILD_SHARED_LIBS|-dynamiclib\b|\/LD\b|\badd_library\s*\([^)]*\b(SHARED|MODULE)\b|\bshared_(library|module)\s*\(|DynamicLibrary|SharedLib/;

/** The files of a project that are not C or C++. They are only searched for words, and any hit counts against a fix. */
export class OtherFiles {
  private readonly mentions = new Map<string, Span | null>();
  private readonly lists = new Map<string, readonly Source[]>();

  private allSteps: readonly Step[] | undefined;

  constructor(private readonly files: Files) {}

  /** Those that may hold a compiler's flags or a generator's rule. */
  get scripts(): readonly Source[] {
    return this.list("scripts", (path) => isBuildScript(path) || RUNS_COMPILER.test(basename(path)));
  }

  get buildsSharedLibrary(): boolean {
    return this.scripts.some(({ text }) => BUILDS_SHARED.test(text));
  }

  get steps(): readonly Step[] {
    this.allSteps ??= this.withRole("make", "shell", "cmake", "list").flatMap(stepsOf);
    return this.allSteps;
  }

  withRole(...roles: FileRole[]): readonly Source[] {
    return this.list(roles.join(), (path) => roles.includes(roleOf(path)));
  }

  /** Where a program in another language first has a name, or a script measures it or makes a macro or a symbol of it. */
  mentionOf(name: string, folder?: string): Span | undefined {
    const search = (): Span | null => {
      const exact = new RegExp(`(?<![\\w$])_?${name}(?![\\w$])`);
      const caseless = new RegExp(wordPattern(name.replace(/(?<=.)_$/, "")), "i");
      const programs = [
        ...this.withRole("program"),
        ...this.withRole("data").filter(({ text }) => text.startsWith("#!")),
      ];
      const inCommand = new RegExp(
        `(?<=([-/]D|[Dd]efinitions\\b.*|defsym[=, ])\\w+=["']?|sizeof ?\\((struct )?)${name}\\b`,
      );
      const searches = [
        ...programs.map((source) => ({
          source,
          pattern: CASELESS.test(extensionOf(source.file.path)) ? caseless : exact,
        })),
        ...this.scripts.filter(({ text }) => text.includes(name)).map((source) => ({ source, pattern: inCommand })),
      ];
      for (const { source, pattern } of searches) {
        if (folder && !isUnder(folder, source.file.path)) continue;
        const offset = source.text.search(pattern);
        if (offset >= 0) return source.spanAt(offset, 0);
      }
      return null;
    };
    return /^\w+$/.test(name) ? (cached(this.mentions, `${name} ${folder}`, search) ?? undefined) : undefined;
  }

  private list(name: string, isWanted: (path: string) => boolean): readonly Source[] {
    const { files } = this;
    return cached(this.lists, name, () => files.project.filter(isWanted).flatMap((path) => files.source(path) ?? []));
  }
}
