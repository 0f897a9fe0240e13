import { isAscii } from "node:buffer";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { cached, passingFirst } from "../model/collections";
import { LIMITS } from "../model/limits";
import { type Source, SourceFile } from "../model/source";
import type { FileListing } from "./file-listing";
import type { FileSystem } from "./file-system";
import { sourceFrom } from "./source-text";

const LONGEST_SHORT_TEXT = 512 * 1024;

/** A file that could not be read, or not in full. */
export interface FileProblem {
  readonly file: string;
  readonly reason: string;
  /** It is worth naming, but no kernel, launch or layout has gone unchecked for it. */
  readonly isMinor?: boolean;
}

/** The files of a run: those that were asked for, and the project around them, where headers are looked for. */
export class Files {
  /** Named one by one, as opposed to found in a folder. */
  readonly named: ReadonlySet<string>;
  readonly selected: readonly string[];
  readonly roots: readonly string[];
  private readonly problemsByKey = new Map<string, FileProblem>();
  private readonly sources = new Map<string, Source | null>();

  constructor(
    private readonly fs: FileSystem,
    readonly listing: FileListing,
    /** Contents that stand in for those on disk. */
    readonly changed: ReadonlyMap<string, Uint8Array> = new Map(),
    /** As first read, so that an edit goes into the very bytes that were analysed. An ASCII file's text stands for them. */
    private readonly onDisk = new Map<string, Uint8Array | string>(),
  ) {
    ({ named: this.named, selected: this.selected, roots: this.roots } = listing);
  }

  /** The same files with new contents for some. The others keep their sources, and so all that is known of them. */
  with(changes: ReadonlyMap<string, Uint8Array>): Files {
    const files = new Files(this.fs, this.listing, new Map([...this.changed, ...changes]), this.onDisk);
    for (const [path, source] of this.sources)
      if (source && !changes.has(source.file.path)) files.sources.set(path, source);
    return files;
  }

  /**
   * The files as they are now, where only those that pass the test may have changed; the same object if none has.
   * With `paths`, files may have come and gone too.
   */
  reread(isStale: (path: string) => boolean, paths?: readonly string[]): Files {
    const listing = paths && this.listing.again(paths);
    const isListedAlike = !listing || listing.equals(this.listing);
    const onDisk = new Map([...this.onDisk].filter(([path]) => !isStale(path)));
    const files = new Files(this.fs, isListedAlike ? this.listing : listing, this.changed, onDisk);
    // A file that could not be read is tried again, or its problem would be forgotten.
    const unreadable = new Set(this.problems.map(({ file }) => file));
    const keeps = (path: string, source: Source | null): boolean =>
      !isStale(path) && (source ? !isStale(source.file.path) : !unreadable.has(path));
    let isSame = isListedAlike;
    // Links come last, so that each finds the source that is kept for its real path.
    for (const [path, source] of passingFirst(this.sources, ([path, source]) => source?.file.path === path)) {
      const now = keeps(path, source) ? source : (files.source(path) ?? null);
      const isUnchanged = now?.file.path === source?.file.path && now?.file.text === source?.file.text;
      files.sources.set(path, isUnchanged ? source : now);
      isSame &&= isUnchanged;
    }
    return isSame ? this : files;
  }

  covers(path: string): boolean {
    return this.listing.covers(path);
  }

  bytes(path: string): Uint8Array {
    const kept = this.changed.get(path) ?? cached(this.onDisk, path, () => this.fs.read(path));
    return typeof kept === "string" ? new TextEncoder().encode(kept) : kept;
  }

  get problems(): FileProblem[] {
    return [...this.listing.problems, ...this.problemsByKey.values()];
  }

  report(file: string, reason: string): void {
    this.problemsByKey.set(file + reason, { file, reason });
  }

  /** Every file of the projects that the paths lie in. */
  get project(): readonly string[] {
    return this.listing.project;
  }

  /** Ignores case, since code written on Windows often does. */
  withName(name: string): readonly string[] {
    return this.listing.withName(name);
  }

  /** The names in a folder, ignored ones too; undefined if it is no folder or cannot be read. */
  namesIn(directory: string): readonly string[] | undefined {
    try {
      return this.fs.stat(directory)?.kind === "directory" ? this.fs.list(directory) : undefined;
    } catch {
      return undefined;
    }
  }

  /** The text of a short file that is no part of the project. Nothing is kept, or reported. */
  peek(path: string): string | undefined {
    try {
      const stats = this.fs.stat(path);
      const isShort = stats?.kind === "file" && stats.size <= LONGEST_SHORT_TEXT;
      return isShort ? Buffer.from(this.fs.read(path)).toString("latin1") : undefined;
    } catch {
      return undefined;
    }
  }

  /** Undefined if there is no such file, or it cannot be read; the latter is reported. */
  source(path: string): Source | undefined {
    return cached(this.sources, path, () => this.load(path) ?? null) ?? undefined;
  }

  /** For a name that other formats use too: whether the file is a short text. Nothing is reported if it is not. */
  isShortText(path: string): boolean {
    if (this.sources.get(path)) return true;
    const stats = this.fs.stat(path);
    try {
      return stats?.kind === "file" && stats.size <= LONGEST_SHORT_TEXT && !this.fs.read(path).includes(0);
    } catch {
      return false;
    }
  }

  /** What is in a file that was refused as no text, with a character for each byte. */
  unreadableText(path: string): string | undefined {
    const kept = this.onDisk.get(path);
    return kept === undefined || typeof kept === "string" ? kept : Buffer.from(kept).toString("latin1");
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
      const bytes = this.bytes(path);
      const text = legacyHookDecode(bytes);
      if (!this.changed.has(path) && isAscii(bytes)) this.onDisk.set(path, text);
      // Compilers pass over a stray NUL, but several mean that this is no text.
      if (text.split("\0", 4).length > 3)
        throw new Error("it holds NUL bytes, so it is binary or UTF-16 with no byte order mark");
      return sourceFrom(new SourceFile(path, text), bytes);
    } catch (error) {
      this.report(path, (error as Error).message);
      return undefined;
    }
  }
}
