import { formatPatch, OMIT_HEADERS, structuredPatch } from "diff";
import type { FileChange } from "../request";
import { dirname, displayPath, isUnder } from "../workspace/paths";

/** One character for each byte. */
const asBytes = (content: Uint8Array | string): string => Buffer.from(content).toString("latin1");

/** Where a patch is to be applied: the working directory, unless a file lies outside, which neither reader would take. */
export function patchFolder(changes: readonly FileChange[], cwd: string): string {
  let folder = cwd;
  while (dirname(folder) !== folder && !changes.every(({ path }) => isUnder(folder, path))) folder = dirname(folder);
  return folder;
}

/** For `patch -p1` and `git apply` in a folder. It keeps each file's own encoding, or it would not apply. */
export function patchOf(changes: readonly FileChange[], folder: string): Buffer {
  const patches = changes.map(({ path, before, after }) => {
    const name = asBytes(displayPath(path, folder));
    const patch = structuredPatch("", "", asBytes(before), asBytes(after), undefined, undefined, { context: 3 });
    return `--- ${headerName(`a/${name}`)}\n+++ ${headerName(`b/${name}`)}\n${formatPatch(patch, OMIT_HEADERS)}`;
  });
  return Buffer.from(patches.join(""), "latin1");
}

/** As git writes it. A tab shows where a name with a space ends, and quotes take what a line cannot hold. */
function headerName(name: string): string {
  const escaped = name.replace(
    /["\\]|[^ -~\x80-\xff]/g,
    (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  if (escaped !== name || name.endsWith(" ")) return `"${escaped}"`;
  return name.includes(" ") ? `${name}\t` : name;
}
