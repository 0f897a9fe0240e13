import { unique } from "../model/collections";
import type { FileSystem } from "../workspace/file-system";
import { isUnder } from "../workspace/paths";

/** The disk, with an editor's unsaved texts laid over it. They need not be on the disk at all. */
export class OpenFiles implements FileSystem {
  private readonly contents = new Map<string, Uint8Array>();

  constructor(private readonly disk: FileSystem) {}

  get paths(): string[] {
    return [...this.contents.keys()];
  }

  has(path: string): boolean {
    return this.contents.has(path);
  }

  set(path: string, text: string | undefined): void {
    // Decoding takes one byte order mark away, which must not be one that the editor counts as a character.
    if (text !== undefined) this.contents.set(path, Buffer.from(text.startsWith("\ufeff") ? `\ufeff${text}` : text));
    else this.contents.delete(path);
  }

  isOnDisk(path: string): boolean {
    return this.disk.stat(path) !== undefined;
  }

  stat(path: string): ReturnType<FileSystem["stat"]> {
    const bytes = this.contents.get(path);
    if (bytes) return { kind: "file", size: bytes.length };
    return this.disk.stat(path) ?? (this.namesIn(path).length > 0 ? { kind: "directory", size: 0 } : undefined);
  }

  list(directory: string): string[] {
    return unique([...(this.isOnDisk(directory) ? this.disk.list(directory) : []), ...this.namesIn(directory)]);
  }

  entries(directory: string): Map<string, "file" | "directory" | undefined> {
    const open = this.namesIn(directory);
    const entries = open.length === 0 || this.isOnDisk(directory) ? this.disk.entries?.(directory) : undefined;
    if (!entries) return new Map(this.list(directory).map((name) => [name, undefined]));
    for (const name of open) entries.set(name, undefined);
    return entries;
  }

  read(path: string): Uint8Array {
    return this.contents.get(path) ?? this.disk.read(path);
  }

  realPath(path: string): string {
    return this.contents.has(path) || !this.isOnDisk(path) ? path : this.disk.realPath(path);
  }

  private namesIn(directory: string): string[] {
    const inside = this.paths.filter((path) => path !== directory && isUnder(directory, path));
    return inside.map((path) => path.slice(directory.length).split("/").find(Boolean) ?? "");
  }
}
