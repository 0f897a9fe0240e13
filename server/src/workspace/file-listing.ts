import { cached, groupBy, unique } from "../model/collections";
import { existingPath } from "./discovery";
import type { FileSystem } from "./file-system";
import { type FoundFiles, filesUnder } from "./folder-search";
import { repositoryOf } from "./git/repository";
import { basename, dirname, isUnder, resolvePath } from "./paths";

const WIDE_FOLDER = /^(\w:)?(\/(home|Users)(\/[^/]+)?|\/root|\/tmp|\/usr|\/)?$/;
const TEMPLATE_ENDINGS = [".in", ".cmake", ".cmakein", ".cmake.in", ".meson", ".template"];

/** Which files there are: under the paths that were asked for, and in the projects around those. */
export class FileListing {
  readonly named: ReadonlySet<string>;
  readonly selected: readonly string[];
  /** Each path that is a folder, and the folder of each that is not. */
  readonly folders: readonly string[];
  readonly roots: readonly string[];
  readonly problems: { file: string; reason: string }[] = [];
  private readonly selection: ReadonlySet<string>;
  private readonly paths: readonly string[];
  private readonly listed = new Map<string, FoundFiles>();
  private projectFiles: readonly string[] | undefined;
  private byName: Map<string, readonly string[]> | undefined;

  constructor(
    private readonly fs: FileSystem,
    private readonly cwd: string,
    paths: readonly string[],
    private readonly isExcluded: (path: string) => boolean,
  ) {
    const resolved = paths.map((path) => existingPath(path, cwd, fs));
    this.paths = resolved;
    const isDirectory = (path: string): boolean => fs.stat(path)?.kind === "directory";
    this.named = new Set(resolved.filter((path) => !isDirectory(path)));
    // Where files tie, the first wins, and that must not depend on the order in which they were named.
    this.selected = unique(resolved.toSorted().flatMap((path) => this.selectedUnder(path)));
    this.selection = new Set(this.selected);
    this.folders = unique(resolved.map((path) => (isDirectory(path) ? path : dirname(path))));
    this.roots = unique(this.folders.map((folder) => projectAround(folder, cwd, fs)));
  }

  again(paths: readonly string[]): FileListing {
    return new FileListing(this.fs, this.cwd, paths, this.isExcluded);
  }

  /** What one of the paths adds to the selection. */
  selectedUnder(path: string): readonly string[] {
    if (this.named.has(path)) return [path];
    const { files, output } = this.under(path, true);
    return files.filter((each) => !output.has(each) && !this.isExcluded(each));
  }

  /** The build output under the paths, each file with the top folder of its output. */
  get passedOver(): [file: string, folder: string][] {
    const output = this.paths.flatMap((path) => (this.named.has(path) ? [] : [...this.under(path, true).output]));
    return output.filter(([file]) => !this.selection.has(file) && !this.isExcluded(file));
  }

  /** The files that a run on a folder would select, and this one does not. */
  leftOutOf(folder: string): string[] {
    if (this.paths.some((each) => isUnder(each, folder))) return [];
    const { files, output } = this.under(folder, !WIDE_FOLDER.test(folder));
    return files.filter((path) => !this.selection.has(path) && !output.has(path) && !this.isExcluded(path));
  }

  /** Whether a path is a folder whose files could not be listed. */
  isUnsearched(path: string): boolean {
    return this.problems.some(({ file }) => file === path) && this.fs.stat(path)?.kind === "directory";
  }

  /** Whether a file at a path would be checked, be it there or not. */
  covers(path: string): boolean {
    return this.paths.some((each) => isUnder(each, path)) && !this.isExcluded(path);
  }

  get project(): readonly string[] {
    // A file that lies in a home folder does not make a project of everything below that.
    const aroundRoot = (root: string): readonly string[] => this.under(root, !WIDE_FOLDER.test(root)).files;
    this.projectFiles ??= unique([...this.selected, ...this.roots.toSorted().flatMap(aroundRoot)]);
    return this.projectFiles;
  }

  withName(name: string): readonly string[] {
    this.byName ??= groupBy(this.project, (path) => basename(path).toLowerCase());
    const all = this.byName.get(name.toLowerCase()) ?? [];
    const written = all.filter((path) => !this.isOutput(path));
    // A build's file is a copy of its namesake among the sources, unless there is a template to generate it from.
    const isGenerated = TEMPLATE_ENDINGS.some((ending) => this.byName?.has(name.toLowerCase() + ending));
    return written.length === 0 || isGenerated ? all : written;
  }

  private isOutput(path: string): boolean {
    return !this.selection.has(path) && [...this.listed.values()].some(({ output }) => output.has(path));
  }

  /** Whether this gives all the answers that an earlier listing has been asked for. */
  equals(earlier: FileListing): boolean {
    const isSame = (a: Iterable<string>, b: Iterable<string>): boolean => [...a].join("\n") === [...b].join("\n");
    return (
      isSame(this.named, earlier.named) &&
      isSame(this.selected, earlier.selected) &&
      isSame(this.roots, earlier.roots) &&
      (!earlier.projectFiles || isSame(this.project, earlier.projectFiles))
    );
  }

  private under(directory: string, isDeep: boolean): FoundFiles {
    const { fs } = this;
    const report = (file: string, { message }: Error): void => void this.problems.push({ file, reason: message });
    return cached(this.listed, directory, (): FoundFiles => {
      try {
        if (isDeep) return filesUnder(directory, fs, report);
        const paths = fs.list(directory).map((name) => resolvePath(directory, name));
        return { files: paths.filter((path) => fs.stat(path)?.kind === "file").sort(), output: new Map() };
      } catch (error) {
        report(directory, error as Error);
        return { files: [], output: new Map() };
      }
    });
  }
}

/** The repository that holds a folder; failing that the working directory, if it holds the folder and is not too wide. */
function projectAround(directory: string, cwd: string, fs: FileSystem): string {
  const candidates = [repositoryOf(directory, fs), isUnder(cwd, directory) ? cwd : undefined];
  return candidates.find((candidate) => candidate !== undefined && !WIDE_FOLDER.test(candidate)) ?? directory;
}
