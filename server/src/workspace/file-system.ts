import fs from "node:fs";
import { sep } from "node:path";

export type EntryKind = "file" | "directory" | "other";

/** All that the core knows of the disk. Paths are absolute, with forward slashes. Failures throw. */
export interface FileSystem {
  /** Follows links. Undefined if nothing is there. */
  stat(path: string): { kind: EntryKind; size: number } | undefined;
  list(directory: string): string[];
  /** The names of `list`, with the kind of each that is known to be a file or a folder and no link. */
  entries?(directory: string): Map<string, "file" | "directory" | undefined>;
  read(path: string): Uint8Array;
  realPath(path: string): string;
}

function kindOfEntry(entry: fs.Stats | fs.Dirent): "file" | "directory" | undefined {
  if (entry.isFile()) return "file";
  return entry.isDirectory() ? "directory" : undefined;
}

export const diskFileSystem: FileSystem = {
  stat(path) {
    try {
      const stats = fs.statSync(path, { throwIfNoEntry: false });
      return stats && { kind: kindOfEntry(stats) ?? "other", size: stats.size };
    } catch {
      // A link that loops, or a path through a file.
      return undefined;
    }
  },
  list: (directory) => fs.readdirSync(directory),
  entries(directory) {
    const all = fs.readdirSync(directory, { withFileTypes: true });
    return new Map(all.map((each) => [each.name, kindOfEntry(each)]));
  },
  read: (path) => fs.readFileSync(path),
  realPath: (path) => fs.realpathSync.native(path).replaceAll(sep, "/"),
};
