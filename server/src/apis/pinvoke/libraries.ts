import { cached, groupBy } from "../../model/collections";
import type { Source } from "../../model/source";
import { systemsOfLibrary } from "../../workspace/dotnet/systems";
import { dirname, isUnder, stemOf } from "../../workspace/paths";
import { scanText, wordPattern, wordsIn } from "../../workspace/text-scan";
import type { Workspace } from "../../workspace/workspace";
import type { Import } from "./imports";

const MAIN = /\b(?:w?main|_tmain|w?WinMain)\s*\([^;{}]{0,400}\)\s*(?:try\s*)?\{/;
const EXPORTS = /\bdllexport\b|\bvisibility\s*\(|\w(?:EXPORT|_API)\b|\bEXPORT/;

/** So many functions in common are no coincidence. */
const MANY = 3;

/** Its file's name, without `lib`, a folder, a version or an extension. */
export function libraryStemOf({ library }: Import): string {
  return stemOf(library.toLowerCase().replaceAll("\\", "/")).replace(/^lib/, "");
}

/** A function of the workspace that has the same name as one of the system's is another function. */
export function isFromSystem(entry: Import): boolean {
  return systemsOfLibrary(libraryStemOf(entry)).length > 0;
}

/** Whether a folder or a file on a path bears a library's name. */
export function bearsName(path: string, stem: string): boolean {
  const parts = path.toLowerCase().split(/[/.]/);
  return stem !== "" && (parts.includes(stem) || parts.includes(`lib${stem}`));
}

/** Tells the functions of an imported library from their namesakes in other programs and libraries. */
export class Libraries {
  private readonly entryPoints: ReadonlyMap<string, ReadonlySet<string>>;
  private readonly counts = new Map<string, number>();
  private readonly mains = new Map<Source, boolean>();

  constructor(
    private readonly workspace: Workspace,
    imports: readonly Import[],
    private readonly sourcesMentioning: (name: string) => readonly Source[],
  ) {
    const groups = groupBy(imports, libraryStemOf);
    this.entryPoints = new Map(
      Array.from(groups, ([stem, all]) => [stem, new Set(all.map(({ entryPoint }) => entryPoint))]),
    );
  }

  /** Whether nothing ties a file's function to the import's library, and something says that it is another's. */
  isForeign(source: Source, name: string, entry: Import): boolean {
    const stem = libraryStemOf(entry);
    if (stem === "" || stem === "__internal" || name.toLowerCase().startsWith(`${stem}_`)) return false;
    const shared = this.countImportedIn(source, stem);
    if (shared >= MANY || this.isTied(source, stem)) return false;
    const definers = this.definersOf(name, source);
    if (definers.some((each) => this.isTied(each, stem) || EXPORTS.test(scanText(each).code))) return false;
    if (definers.length > 0 && definers.every((each) => this.hasMain(each))) return true;
    if (shared > 1) return false;
    return (
      this.isLoneMatch(stem) ||
      this.isMangled(source) ||
      [...this.entryPoints.keys()].some((other) => bearsName(this.pathWithin(source), other)) ||
      (definers.length > 0 && definers.every((each) => this.servesProgram(each, name)))
    );
  }

  /** Whether, of several functions that are imported from a library, the workspace mentions but one. */
  private isLoneMatch(stem: string): boolean {
    const imported = this.entryPoints.get(stem) ?? new Set();
    const count = (): number => [...imported].filter((name) => this.sourcesMentioning(name).length > 0).length;
    return imported.size > MANY && cached(this.counts, stem, count) === 1;
  }

  /** By the user, who named it, by its path, or by a build script that has the library's name. */
  private isTied(source: Source, stem: string): boolean {
    const { workspace } = this;
    if (workspace.files.named.has(source.file.path)) return true;
    const word = new RegExp(`(?<![a-z\\d])(lib)?${stem.replace(/[^a-z\d]/g, ".?")}(?![a-z\\d])`, "i");
    return (
      word.test(this.pathWithin(source)) ||
      workspace.scriptsOf(source).some(({ statements }) => statements.some(({ text }) => word.test(text)))
    );
  }

  private pathWithin({ file: { path } }: Source): string {
    return path.slice(this.workspace.files.roots.find((root) => isUnder(root, path))?.length ?? 0);
  }

  /** The file itself, or for a header those that define the function. */
  private definersOf(name: string, source: Source): Source[] {
    const { workspace } = this;
    if (!workspace.isHeader(source)) return [source];
    const definition = new RegExp(`${wordPattern(name)}\\s*\\([^;{}()]{0,2000}\\)\\s*\\{`);
    const compiled = this.sourcesMentioning(name).filter((each) => !workspace.isHeader(each));
    // The search is costly, and what it finds matters only where there is a program.
    return compiled.some((each) => this.hasMain(each))
      ? compiled.filter((each) => definition.test(scanText(each).code))
      : [];
  }

  /** C++ exports a plain name only under `extern "C"`, which a macro or a header with an extension may supply. */
  private isMangled(source: Source): boolean {
    const { workspace } = this;
    const isCpp = workspace.languageOf(source).syntax === "cpp" && !workspace.isHeader(source);
    return isCpp && !/\bextern\b|#\s*include\s*["<][^">\n]*\.|\b[A-Z][A-Z_]{2,}\b/.test(source.text);
  }

  private hasMain(source: Source): boolean {
    return cached(this.mains, source, () => MAIN.test(scanText(source).code));
  }

  /** Whether a program in the file's folder calls the function. */
  private servesProgram({ file }: Source, name: string): boolean {
    return this.sourcesMentioning(name).some(
      (each) => dirname(each.file.path) === dirname(file.path) && this.hasMain(each),
    );
  }

  /** How many of the functions that are imported from a library a file mentions. */
  private countImportedIn(source: Source, stem: string): number {
    return cached(this.counts, `${stem} ${source.file.path}`, () => {
      const imported = this.entryPoints.get(stem);
      return [...wordsIn(source)].filter((word) => imported?.has(word)).length;
    });
  }
}
