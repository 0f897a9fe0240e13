import { cached } from "../model/collections";
import type { Source, Span } from "../model/source";
import type { Files } from "../workspace/files";
import { isBuildScript } from "../workspace/languages/registry";
import { basename, extensionOf } from "../workspace/paths";
import { wordPattern } from "../workspace/text-scan";

/** Languages that can share a C struct, by a copy of its definition or by its header. */
const OTHER_LANGUAGE =
  /^\.(cs|fs|vb|m|mm|py|pyx|pxd|rs|go|java|kt|swift|zig|d|nim|jl|lua|rb|pl|pm|r|js|mjs|cjs|ts|dart|hs|hsc|ml|tcl|f|f90|f95|f03|f08|pas|adb|ads|s|asm|i|ispc|metal|hlsl|glsl|comp|vert|frag|wgsl|slang)$/;
const RUNS_COMPILER =
  /(\.(sh|bash|bat|cmd|ps1|py|lua|ya?ml|toml|nix|gradle|gypi|gni)|^(justfile|Justfile|BUILD|Tupfile|Jamfile|Rakefile|wscript|configure|build|build\.(rs|zig)))$/;
const BUILDS_SHARED =
  /-shared\b|-dynamiclib\b|\/LD\b|\badd_library\s*\([^)]*\b(SHARED|MODULE)\b|\bshared_(library|module)\s*\(|DynamicLibrary|SharedLib/;

/** The files of a project that are not C or C++. They are only searched for words, and any hit counts against a fix. */
export class OtherFiles {
  private readonly mentions = new Map<string, Span | null>();
  private readonly lists = new Map<string, readonly Source[]>();

  constructor(private readonly files: Files) {}

  /** Those that may hold a compiler's flags or a generator's rule. */
  get scripts(): readonly Source[] {
    return this.list("scripts", (path) => isBuildScript(path) || RUNS_COMPILER.test(basename(path)));
  }

  get buildsSharedLibrary(): boolean {
    return this.scripts.some(({ text }) => BUILDS_SHARED.test(text));
  }

  /** Where a program in another language first has a word. */
  mentionOf(word: string): Span | undefined {
    const search = (): Span | null => {
      const pattern = new RegExp(wordPattern(word).replaceAll(".", "\\."));
      for (const source of this.list("programs", (path) => OTHER_LANGUAGE.test(extensionOf(path)))) {
        const offset = source.text.search(pattern);
        if (offset >= 0) return source.spanAt(offset, word.length);
      }
      return null;
    };
    return /^[\w.-]+$/.test(word) ? (cached(this.mentions, word, search) ?? undefined) : undefined;
  }

  private list(name: string, isWanted: (path: string) => boolean): readonly Source[] {
    const { files } = this;
    return cached(this.lists, name, () => files.project.filter(isWanted).flatMap((path) => files.source(path) ?? []));
  }
}
