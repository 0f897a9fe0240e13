import path from "node:path";
import { bestBy } from "../model/collections";

export const { basename } = path.posix;

/** A root is its own folder, and that holds for `C:/` and `//server/share/` too, so that a search upwards ends there. */
export function dirname(file: string): string {
  return /^([A-Za-z]:\/|\/\/)/.test(file) ? path.win32.dirname(file) : path.posix.dirname(file);
}

export function resolvePath(from: string, to: string): string {
  return path.resolve(from, to).replaceAll(path.sep, "/");
}

export function isUnder(directory: string, file: string): boolean {
  return file === directory || file.startsWith(directory.endsWith("/") ? directory : `${directory}/`);
}

/** Relative to the working directory when it lies under it. */
export function displayPath(file: string, cwd: string): string {
  return isUnder(cwd, file) ? path.posix.relative(cwd, file) || "." : file;
}

export function extensionOf(file: string): string {
  return path.posix.extname(file).toLowerCase();
}

export function stemOf(file: string): string {
  return basename(file).replace(/\..*$/, "");
}

/** How many folders two files are both in. */
export function sharedFolderCount(first: string, second: string): number {
  return sharedLength(dirname(first).split("/"), dirname(second).split("/"));
}

function sharedLength(a: readonly string[], b: readonly string[]): number {
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  return shared;
}

/** More than any path has folders, so that one more shared folder outweighs any depth. */
const SHARED_FOLDER_SCORE = 1000;

/** Higher for files that are closer: first by the folders that they share, then by how much deeper `to` lies. */
export function nearness(from: string, to: string): number {
  const folders = dirname(to).split("/");
  const shared = sharedLength(dirname(from).split("/"), folders);
  return shared * SHARED_FOLDER_SCORE - (folders.length - shared);
}

export function nearest<Item>(from: string, items: Iterable<Item>, pathOf: (item: Item) => string): Item[] {
  return bestBy(items, (item) => nearness(from, pathOf(item)));
}

const VENDORED_FOLDER =
  /^_*((third|3rd)[-_ ]?party|vendor(s|ed)?|extern(als?)?|ext|deps|dependencies|contrib|subprojects|submodules|upstream|prebuilt|vcpkg_installed|Pods|PackageCache)$/i;

/** Whether a folder of this name usually holds copies of other projects. */
export function isVendoredName(folder: string): boolean {
  return VENDORED_FOLDER.test(folder);
}
