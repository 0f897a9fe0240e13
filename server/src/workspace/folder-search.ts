import { unique } from "../model/collections";
import { signOfBuildOutput } from "./build-output";
import type { FileSystem } from "./file-system";
import { IgnoreRules } from "./git/ignore-rules";
import { type OnProblem, Repository, repositoryOf } from "./git/repository";
import { basename, dirname, isUnder } from "./paths";

/** The files under a folder that git tracks or would not ignore, in a fixed order. */
export interface FoundFiles {
  readonly files: readonly string[];
  /** Those of them that a build has written, each with the top folder of that output. */
  readonly output: ReadonlyMap<string, string>;
}

/** What holds in a folder, from the folders around it. */
interface Surroundings {
  readonly repository: Repository | undefined;
  readonly rules: IgnoreRules;
  /** The folder is ignored, and is searched only for what git tracks. */
  readonly isIgnored: boolean;
  /** `isCommitted` where the output itself was added to git, so that being tracked does not make a file a source. */
  readonly output: { readonly folder: string; readonly isCommitted: boolean } | undefined;
}

const NEVER_SEARCHED = new Set([".git", ".hg", ".svn", "node_modules"]);

/** The folder itself is searched even if it is ignored or is build output, since it was asked for by name. */
export function filesUnder(root: string, fs: FileSystem, onProblem: OnProblem): FoundFiles {
  return new FolderSearch(fs, onProblem).run(root);
}

class FolderSearch {
  private readonly files: string[] = [];
  private readonly output = new Map<string, string>();
  private readonly committedOutput = new Map<string, string>();
  private readonly visited = new Set<string>();

  constructor(
    private readonly fs: FileSystem,
    private readonly onProblem: OnProblem,
  ) {}

  run(root: string): FoundFiles {
    const { output, committedOutput } = this;
    this.visit(root, this.fs.realPath(root), this.above(root), undefined);
    // A project may keep its only copy of a kernel beside the program that loads it.
    const originals = committedOutput.size > 0 ? this.files.filter((path) => !committedOutput.has(path)) : [];
    const names = new Set(originals.filter((path) => !output.has(path)).map((path) => basename(path)));
    for (const [path, folder] of committedOutput) if (names.has(basename(path))) output.set(path, folder);
    return { files: unique(this.files), output };
  }

  private above(root: string): Surroundings {
    const top = repositoryOf(root, this.fs) ?? root;
    const way: string[] = [];
    for (let folder = root; folder !== top; folder = dirname(folder)) way.unshift(folder);
    let around: Surroundings = { repository: undefined, rules: new IgnoreRules(), isIgnored: false, output: undefined };
    for (const folder of way) {
      const parent = dirname(folder);
      const { rules, repository } = this.withGitFiles(
        parent,
        parent === top ? [".git", ".gitignore"] : [".gitignore"],
        around,
      );
      const asFolder = `${folder}/`;
      const inner = rules.ignores(asFolder) ? rules.withoutThoseIgnoring(asFolder) : rules.inside(asFolder);
      around = { ...around, repository, rules: inner };
    }
    return around;
  }

  private withGitFiles(folder: string, names: readonly string[], outer: Surroundings): Surroundings {
    const { fs, onProblem } = this;
    let { repository, rules } = outer;
    // No rule of an outer repository reaches into another.
    if (names.includes(".git")) {
      repository = new Repository(folder, fs, onProblem);
      rules = new IgnoreRules().with(repository.excludeFile, folder, fs, onProblem);
    }
    if (names.includes(".gitignore")) rules = rules.with(inside(folder, ".gitignore"), folder, fs, onProblem);
    return { ...outer, repository, rules };
  }

  private visit(folder: string, real: string, outer: Surroundings, siblings: readonly string[] | undefined): void {
    const { fs } = this;
    if (this.visited.has(real)) return;
    this.visited.add(real);
    // Asking the disk about each file would take most of the time.
    const known = fs.entries?.(folder);
    const names = (known ? [...known.keys()] : fs.list(folder)).sort();
    const output = outer.output ?? (siblings && this.outputAt(folder, names, siblings, outer));
    const here = this.withGitFiles(folder, names, { ...outer, output });
    for (const name of names) {
      const path = inside(folder, name);
      const plainKind = known?.get(name);
      const kind = NEVER_SEARCHED.has(name) ? undefined : (plainKind ?? fs.stat(path)?.kind);
      if (kind === undefined) continue;
      const realPath = (): string => (plainKind ? inside(real, name) : fs.realPath(path));
      try {
        const inner = kind === "directory" ? surroundingsIn(path, here) : undefined;
        if (inner) this.visit(path, realPath(), inner, names);
        else if (kind !== "directory" && isListed(path, here)) this.add(path, realPath(), here);
      } catch (error) {
        this.onProblem(path, error as Error);
      }
    }
  }

  private outputAt(
    path: string,
    names: readonly string[],
    siblings: readonly string[],
    { repository }: Surroundings,
  ): Surroundings["output"] {
    const sign = names.includes(".git") ? undefined : signOfBuildOutput({ path, names, siblings }, this.fs);
    if (sign === undefined) return undefined;
    const marker = sign ? inside(path, sign) : path;
    const isCommitted =
      repository !== undefined && (repository.tracksFile(marker) || repository.tracksAnythingIn(marker));
    return { folder: path, isCommitted };
  }

  private add(path: string, real: string, { repository, output }: Surroundings): void {
    this.files.push(real);
    // A build often links to the sources, which stay what they are.
    if (!output || (real !== path && !isUnder(this.fs.realPath(output.folder), real))) return;
    // What a build has cloned into its output, as FetchContent does, is tracked by another repository.
    const isTracked = repository && isUnder(repository.top, output.folder) && repository.tracksFile(path);
    if (!isTracked) this.output.set(real, output.folder);
    else if (output.isCommitted) this.committedOutput.set(real, output.folder);
  }
}

function isListed(file: string, { repository, rules, isIgnored }: Surroundings): boolean {
  return !(isIgnored || rules.ignores(file)) || repository?.tracksFile(file) === true;
}

/** Undefined where there is nothing to find in the folder. */
function surroundingsIn(folder: string, outer: Surroundings): Surroundings | undefined {
  const { rules, repository } = outer;
  // Git tracks a submodule, or a link to a folder, as one file.
  if ((!outer.isIgnored && !rules.ignores(`${folder}/`)) || repository?.tracksFile(folder))
    return { ...outer, isIgnored: false, rules: rules.inside(`${folder}/`) };
  return repository?.tracksAnythingIn(folder) ? { ...outer, isIgnored: true } : undefined;
}

function inside(directory: string, name: string): string {
  return directory.endsWith("/") ? directory + name : `${directory}/${name}`;
}
