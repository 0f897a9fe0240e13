import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { cached, groupBy, unique } from "../model/collections";
import { LIMITS } from "../model/limits";
import { type Source, SourceFile, sourceOf } from "../model/source";
import { existingPath, filesUnder, repositoryOf } from "./discovery";
import type { FileSystem } from "./file-system";
import { basename, dirname, isUnder } from "./paths";

/** A file that could not be read, or not in full. */
export interface FileProblem {
  readonly file: string;
  readonly reason: string;
}

/** The files of a run: those that were asked for, and the project around them, where headers are looked for. */
export class Files {
  /** Named one by one, as opposed to found in a folder. */
  readonly named: ReadonlySet<string>;
  readonly selected: readonly string[];
  readonly roots: readonly string[];
  private readonly problemsByKey = new Map<string, FileProblem>();
  private readonly listings: Map<string, readonly string[]>;
  /** As first read, so that an edit goes into the very bytes that were analysed. */
  private readonly onDisk: Map<string, Uint8Array>;
  private readonly sources = new Map<string, Source | null>();
  private projectFiles: readonly string[] | undefined;
  private byName: Map<string, readonly string[]> | undefined;

  constructor(
    private readonly fs: FileSystem,
    private readonly cwd: string,
    private readonly paths: readonly string[],
    /** Contents that stand in for those on disk. */
    readonly changed: ReadonlyMap<string, Uint8Array> = new Map(),
    earlier?: Files,
  ) {
    this.listings = earlier?.listings ?? new Map();
    this.onDisk = earlier?.onDisk ?? new Map();
    const resolved = paths.map((path) => existingPath(path, cwd, fs));
    const isDirectory = (path: string): boolean => fs.stat(path)?.kind === "directory";
    this.named = new Set(resolved.filter((path) => !isDirectory(path)));
    this.selected = unique(resolved.flatMap((path) => (isDirectory(path) ? this.listing(path) : [path])));
    this.roots = unique(resolved.map((path) => projectAround(isDirectory(path) ? path : dirname(path), cwd, fs)));
  }

  /** The same files with new contents for some. The others keep their sources, and so all that is known of them. */
  with(changes: ReadonlyMap<string, Uint8Array>): Files {
    const files = new Files(this.fs, this.cwd, this.paths, new Map([...this.changed, ...changes]), this);
    for (const [path, source] of this.sources)
      if (source && !changes.has(source.file.path)) files.sources.set(path, source);
    return files;
  }

  bytes(path: string): Uint8Array {
    return this.changed.get(path) ?? cached(this.onDisk, path, () => this.fs.read(path));
  }

  get problems(): FileProblem[] {
    return [...this.problemsByKey.values()];
  }

  report(file: string, reason: string): void {
    this.problemsByKey.set(file + reason, { file, reason });
  }

  /** Every file of the projects that the paths lie in. */
  get project(): readonly string[] {
    this.projectFiles ??= unique([...this.selected, ...this.roots.flatMap((root) => this.listing(root))]);
    return this.projectFiles;
  }

  /** Ignores case, since code written on Windows often does. */
  withName(name: string): readonly string[] {
    this.byName ??= groupBy(this.project, (path) => basename(path).toLowerCase());
    return this.byName.get(name.toLowerCase()) ?? [];
  }

  /** Undefined if there is no such file, or it cannot be read; the latter is reported. */
  source(path: string): Source | undefined {
    return cached(this.sources, path, () => this.load(path) ?? null) ?? undefined;
  }

  private load(path: string): Source | undefined {
    const stats = this.fs.stat(path);
    if (!stats || stats.kind === "directory") return undefined;
    try {
      const real = this.fs.realPath(path);
      if (real !== path) return this.source(real);
      if (stats.kind !== "file") throw new Error("it is not a regular file");
      if (stats.size > LIMITS.fileBytes)
        throw new Error(`it is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MiB`);
      const text = legacyHookDecode(this.bytes(path));
      // Compilers pass over a stray NUL, but several mean that this is no text.
      if (text.split("\0", 4).length > 3)
        throw new Error("it holds NUL bytes, so it is binary or UTF-16 with no byte order mark");
      return sourceOf(new SourceFile(path, text));
    } catch (error) {
      this.report(path, (error as Error).message);
      return undefined;
    }
  }

  private listing(directory: string): readonly string[] {
    const report = (path: string, error: Error): void => this.report(path, error.message);
    return cached(this.listings, directory, () => {
      try {
        return filesUnder(directory, this.fs, report);
      } catch (error) {
        report(directory, error as Error);
        return [];
      }
    });
  }
}

/** The repository that holds a folder; failing that the working directory, if it holds the folder and is not too wide. */
function projectAround(directory: string, cwd: string, fs: FileSystem): string {
  const isWide = (path: string): boolean => /^(\w:)?(\/(home|Users)(\/[^/]+)?|\/root|\/tmp|\/usr|\/)?$/.test(path);
  const candidates = [repositoryOf(directory, fs), isUnder(cwd, directory) ? cwd : undefined];
  return candidates.find((candidate) => candidate !== undefined && !isWide(candidate)) ?? directory;
}
