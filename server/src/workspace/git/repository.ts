import type { FileSystem } from "../file-system";
import { readText } from "../json-file";
import { dirname, resolvePath } from "../paths";
import { trackedPaths } from "./index-file";

/** The top of the git repository that holds a directory. */
export function repositoryOf(directory: string, fs: FileSystem): string | undefined {
  for (let current = directory; ; current = dirname(current)) {
    if (fs.stat(resolvePath(current, ".git"))) return current;
    if (dirname(current) === current) return undefined;
  }
}

export type OnProblem = (path: string, error: Error) => void;

/** A checkout, read from git's own files. `git` is never run, since a repository can configure commands for it to run. */
export class Repository {
  private readonly gitFolder: string;
  /** What the worktrees of one repository share. */
  private readonly commonFolder: string;
  private tracked: { files: Set<string>; folders: Set<string> } | undefined;

  constructor(
    readonly top: string,
    private readonly fs: FileSystem,
    private readonly onProblem: OnProblem,
  ) {
    // In a worktree or a submodule, `.git` is a file that names the folder.
    const dotGit = resolvePath(top, ".git");
    const named = /^gitdir: (.+)/.exec(this.textOf(dotGit))?.[1];
    this.gitFolder = named ? resolvePath(top, named.trim()) : dotGit;
    this.commonFolder = resolvePath(this.gitFolder, this.textOf(`${this.gitFolder}/commondir`).trim());
  }

  get excludeFile(): string {
    return `${this.commonFolder}/info/exclude`;
  }

  /** A submodule and a link count as files. */
  tracksFile(path: string): boolean {
    return this.index.files.has(this.relative(path));
  }

  tracksAnythingIn(folder: string): boolean {
    return this.index.folders.has(this.relative(folder));
  }

  private relative(path: string): string {
    // On macOS, git composes the accents of names that the disk keeps apart.
    return path.slice(this.top.length).replace(/^\//, "").normalize();
  }

  private get index(): { files: Set<string>; folders: Set<string> } {
    if (this.tracked) return this.tracked;
    const files = new Set(this.readIndex().map((path) => path.normalize()));
    const folders = new Set<string>();
    for (const file of files)
      for (let end = file.indexOf("/"); end > 0; end = file.indexOf("/", end + 1)) folders.add(file.slice(0, end));
    this.tracked = { files, folders };
    return this.tracked;
  }

  private readIndex(): string[] {
    const { fs, gitFolder } = this;
    const read = (name: string): Uint8Array => {
      if (fs.stat(`${gitFolder}/${name}`)?.kind !== "file") throw new Error(`'${name}' is not a regular file`);
      return fs.read(`${gitFolder}/${name}`);
    };
    if (!fs.stat(`${gitFolder}/index`)) return [];
    const usesSha256 = /^\s*objectformat\s*=\s*"?sha256/im.test(this.textOf(`${this.commonFolder}/config`));
    try {
      return trackedPaths(read, usesSha256 ? 32 : 20);
    } catch (error) {
      const cause = error instanceof RangeError ? "it is cut short" : (error as Error).message;
      this.onProblem(`${gitFolder}/index`, new Error(`${cause}, so tracked files that git ignores may be missed`));
      return [];
    }
  }

  private textOf(path: string): string {
    try {
      return this.fs.stat(path)?.kind === "file" ? readText(path, this.fs) : "";
    } catch {
      this.onProblem(path, new Error("it cannot be read"));
      return "";
    }
  }
}
