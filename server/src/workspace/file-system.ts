import fs from "node:fs";

export type EntryKind = "file" | "directory" | "other";

/** All that the core knows of the disk. Paths are absolute, with forward slashes. Failures throw. */
export interface FileSystem {
  /** Follows links. Undefined if nothing is there. */
  stat(path: string): { kind: EntryKind; size: number } | undefined;
  list(directory: string): string[];
  read(path: string): Uint8Array;
  realPath(path: string): string;
}

export const diskFileSystem: FileSystem = {
  stat(path) {
    try {
      const stats = fs.statSync(path, { throwIfNoEntry: false });
      return stats && { kind: stats.isFile() ? "file" : stats.isDirectory() ? "directory" : "other", size: stats.size };
    } catch {
      // A link that loops, or a path through a file.
      return undefined;
    }
  },
  list: (directory) => fs.readdirSync(directory),
  read: (path) => fs.readFileSync(path),
  realPath: (path) => fs.realpathSync.native(path).replaceAll("\\", "/"),
};
