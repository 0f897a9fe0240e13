import { cached, groupBy, unique } from "../model/collections";
import { existingPath, filesUnder, repositoryOf } from "./discovery";
import type { FileSystem } from "./file-system";
import { basename, dirname, isUnder, resolvePath } from "./paths";

const WIDE_FOLDER = /^(\w:)?(\/(home|Users)(\/[^/]+)?|\/root|\/tmp|\/usr|\/)?$/;

/** Which files there are: under the paths that were asked for, and in the projects around those. */
export class FileListing {
  readonly named: ReadonlySet<string>;
  readonly selected: readonly string[];
  /** Each path that is a folder, and the folder of each that is not. */
  readonly folders: readonly string[];
  readonly roots: readonly string[];
  readonly problems: { file: string; reason: string }[] = [];
  private readonly paths: readonly string[];
  private readonly listed = new Map<string, readonly string[]>();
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
    this.selected = unique(
      resolved
        .toSorted()
        .flatMap((path) => (isDirectory(path) ? this.under(path, true).filter((each) => !isExcluded(each)) : [path])),
    );
    this.folders = unique(resolved.map((path) => (isDirectory(path) ? path : dirname(path))));
    this.roots = unique(this.folders.map((folder) => projectAround(folder, cwd, fs)));
  }

  again(paths: readonly string[]): FileListing {
    return new FileListing(this.fs, this.cwd, paths, this.isExcluded);
  }

  /** Whether a file at a path would be checked, be it there or not. */
  covers(path: string): boolean {
    return this.paths.some((each) => isUnder(each, path)) && !this.isExcluded(path);
  }

  get project(): readonly string[] {
    // A file that lies in a home folder does not make a project of everything below that.
    const aroundRoot = (root: string): readonly string[] => this.under(root, !WIDE_FOLDER.test(root));
    this.projectFiles ??= unique([...this.selected, ...this.roots.toSorted().flatMap(aroundRoot)]);
    return this.projectFiles;
  }

  withName(name: string): readonly string[] {
    this.byName ??= groupBy(this.project, (path) => basename(path).toLowerCase());
    return this.byName.get(name.toLowerCase()) ?? [];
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

  private under(directory: string, isDeep: boolean): readonly string[] {
    const { fs } = this;
    const report = (file: string, { message }: Error): void => void this.problems.push({ file, reason: message });
    return cached(this.listed, directory, () => {
      try {
        if (isDeep) return filesUnder(directory, fs, report);
        const paths = fs.list(directory).map((name) => resolvePath(directory, name));
        return paths.filter((path) => fs.stat(path)?.kind === "file").sort();
      } catch (error) {
        report(directory, error as Error);
        return [];
      }
    });
  }
}

/** The repository that holds a folder; failing that the working directory, if it holds the folder and is not too wide. */
function projectAround(directory: string, cwd: string, fs: FileSystem): string {
  const candidates = [repositoryOf(directory, fs), isUnder(cwd, directory) ? cwd : undefined];
  return candidates.find((candidate) => candidate !== undefined && !WIDE_FOLDER.test(candidate)) ?? directory;
}
