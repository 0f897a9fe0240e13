import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import ignore, { type Ignore } from "ignore";
import type { FileSystem } from "./file-system";
import { InputError, suggestion } from "./input-error";
import { basename, dirname, resolvePath } from "./paths";

interface IgnoreRules {
  readonly directory: string;
  readonly rules: Ignore;
}

type OnProblem = (path: string, error: Error) => void;

const NEVER_SEARCHED = new Set([".git", ".hg", ".svn", "node_modules"]);

/** Resolves a path that the user gave, or says that it is not there and what is. */
export function existingPath(given: string, cwd: string, fs: FileSystem): string {
  const path = resolvePath(cwd, given);
  if (fs.stat(path)) {
    try {
      return fs.realPath(path);
    } catch {
      // A shell's `<(command)` and `/dev/stdin` are links to a pipe, which has no path.
      throw new InputError(`'${given}' is not a regular file. Save the text to one first.`);
    }
  }
  let missing = path;
  while (!fs.stat(dirname(missing)) && dirname(missing) !== missing) missing = dirname(missing);
  const siblings = fs.stat(dirname(missing))?.kind === "directory" ? fs.list(dirname(missing)) : [];
  if (siblings.includes(basename(missing))) throw new InputError(`'${given}' is a link that leads nowhere.`);
  const at = given.lastIndexOf(basename(missing));
  const replaced = (name: string): string => given.slice(0, at) + name + given.slice(at + basename(missing).length);
  const hint = suggestion(basename(missing), siblings, replaced);
  throw new InputError(`'${given}' does not exist.${hint}`);
}

/** The top of the git repository that holds a directory. */
export function repositoryOf(directory: string, fs: FileSystem): string | undefined {
  for (let current = directory; ; current = dirname(current)) {
    if (fs.stat(`${current}/.git`)) return current;
    if (dirname(current) === current) return undefined;
  }
}

/** Every file under a directory that git would not ignore, in a fixed order. */
export function filesUnder(root: string, fs: FileSystem, onProblem: OnProblem): string[] {
  const files: string[] = [];
  const visited = new Set<string>();
  const visit = (directory: string, real: string, inherited: readonly IgnoreRules[]): void => {
    if (visited.has(real)) return;
    visited.add(real);
    // Asking the disk about each file would take most of the time.
    const known = fs.entries?.(directory);
    const names = (known ? [...known.keys()] : fs.list(directory)).sort();
    const rules = names.includes(".gitignore")
      ? [...inherited, ...rulesIn(directory, ".gitignore", fs, onProblem)]
      : inherited;
    for (const name of names) {
      const path = inside(directory, name);
      const plainKind = known?.get(name);
      const kind = NEVER_SEARCHED.has(name) ? undefined : (plainKind ?? fs.stat(path)?.kind);
      if (kind === undefined || isIgnored(kind === "directory" ? `${path}/` : path, rules)) continue;
      try {
        const realPath = plainKind ? inside(real, name) : fs.realPath(path);
        if (kind === "directory") visit(path, realPath, rules);
        else files.push(realPath);
      } catch (error) {
        onProblem(path, error as Error);
      }
    }
  };
  // A folder that was asked for by name is searched even if a rule above it ignores it.
  visit(
    root,
    fs.realPath(root),
    rulesAbove(root, fs, onProblem).filter((rules) => !isIgnored(`${root}/`, [rules])),
  );
  return [...new Set(files)];
}

function inside(directory: string, name: string): string {
  return directory.endsWith("/") ? directory + name : `${directory}/${name}`;
}

function rulesAbove(directory: string, fs: FileSystem, onProblem: OnProblem): IgnoreRules[] {
  const repository = repositoryOf(directory, fs);
  if (repository === undefined) return [];
  const rules: IgnoreRules[] = [];
  for (let current = directory; current !== repository; current = dirname(current)) {
    rules.unshift(...rulesIn(dirname(current), ".gitignore", fs, onProblem));
  }
  return [...rulesIn(repository, ".git/info/exclude", fs, onProblem), ...rules];
}

function rulesIn(directory: string, name: string, fs: FileSystem, onProblem: OnProblem): IgnoreRules[] {
  const file = resolvePath(directory, name);
  if (fs.stat(file)?.kind !== "file") return [];
  try {
    const text = legacyHookDecode(fs.read(file));
    return [{ directory, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }];
  } catch (error) {
    onProblem(file, error as Error);
    return [];
  }
}

/** The innermost rule that speaks of a path decides. */
function isIgnored(path: string, levels: readonly IgnoreRules[]): boolean {
  for (const { directory, rules } of levels.toReversed()) {
    const relative = path.slice(directory.length).replace(/^\//, "");
    const verdict = relative ? rules.test(relative) : undefined;
    if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
  }
  return false;
}
