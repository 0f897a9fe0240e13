import type { FileSystem } from "./file-system";
import { InputError, suggestion } from "./input-error";
import { basename, dirname, resolvePath } from "./paths";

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
