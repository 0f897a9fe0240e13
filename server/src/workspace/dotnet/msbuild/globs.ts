import picomatch from "picomatch";
import type { Files } from "../../files";
import { resolvePath } from "../../paths";

/** MSBuild takes either slash on every system. */
export function pathFrom(directory: string, path: string): string {
  return resolvePath(directory, path.trim().replaceAll("\\", "/"));
}

/** Tests paths against the patterns of an item, in which only `*`, `?` and a whole `**` are wild. */
export function matcherOf(patterns: readonly string[], directory: string): (path: string) => boolean {
  const full = patterns.map((pattern) => pathFrom(directory, pattern));
  const literal = new Set(full.filter((pattern) => !isWild(pattern)).map((path) => path.toLowerCase()));
  const globs = full.filter(isWild).map((pattern) => pattern.replace(/[[\]{}()!+@|^$"]/g, "\\$&"));
  const isMatch = picomatch(globs, { dot: true, nocase: true, windows: false });
  return (path) => literal.has(path.toLowerCase()) || isMatch(path);
}

/** The paths that a pattern names, in the order in which MSBuild imports them. */
export function pathsMatching(pattern: string, directory: string, files: Files): string[] {
  const full = pathFrom(directory, pattern);
  if (!isWild(full)) return [full];
  const [, base = "", rest = ""] = /^([^*?]*)\/(.*)$/.exec(full) ?? [];
  // A search at any depth keeps to the project's own files, so that no link can lead it in a circle.
  const candidates = rest.includes("/") ? files.project : files.namesIn(base)?.map((name) => `${base}/${name}`);
  const byName = (a: string, b: string): number => (a.toUpperCase() < b.toUpperCase() ? -1 : 1);
  return (candidates ?? []).filter(matcherOf([full], directory)).sort(byName);
}

/** A `**` that is not a whole part of the path makes the pattern a plain name. */
function isWild(pattern: string): boolean {
  return /[*?]/.test(pattern) && !/[^/]\*\*|\*\*[^/]/.test(pattern);
}
