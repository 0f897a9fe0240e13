import { bestBy, cached } from "../model/collections";
import type { Source } from "../model/source";
import type { HeaderName, IncludeSearch } from "../preprocessor/includes";
import { builtInHeader, isSystemHeader } from "../targets/headers/built-in";
import { isSystemsOwn } from "../targets/omitted-macros";
import type { Files } from "./files";
import { BACK_END_SUFFIX } from "./languages/registry";
import { basename, dirname, isUnder, nearest, resolvePath } from "./paths";
import { definedNamesIn } from "./text-scan";

type Found = Source | "missing" | "ambiguous";

/** Where headers are looked for, in order. */
export interface IncludeFolders {
  /** For `#include "..."` alone. */
  readonly quoted: readonly string[];
  readonly ordinary: readonly string[];
  /** After the toolchain's own headers. */
  readonly last: readonly string[];
  /** This machine's, for what nothing else supplies. Its system headers would be wrong for other targets. */
  readonly installed: readonly string[];
}

/** Looks for a header as a compiler would, then by its path's ending among the project's files. */
export class WorkspaceIncludeSearch implements IncludeSearch {
  private readonly found = new Map<string, Found>();

  constructor(
    private readonly files: Files,
    private readonly folders: IncludeFolders,
  ) {}

  find(header: HeaderName, from: Source, next: boolean): Found {
    if (from.file.builtIn) return builtInHeader(header.name) ?? "missing";
    const { path } = from.file;
    const dependsOnFile = next || basename(path) === basename(header.name) || BACK_END_SUFFIX.test(path);
    const key = `${dependsOnFile ? path : dirname(path)}\n${header.angled}${next}${header.name}`;
    return cached(this.found, key, () => this.search(header, path, next));
  }

  private search({ name, angled, computed }: HeaderName, from: string, next: boolean): Found {
    const { quoted, ordinary, last } = this.folders;
    const chain = [...(angled ? [] : quoted), ...ordinary, ...(isSystemHeader(name, true) ? [] : last)];
    const after = next ? positionOf(from, chain) + 1 : 0;
    for (const directory of [...(angled || next ? [] : [dirname(from)]), ...chain.slice(after)]) {
      const source = this.files.source(resolvePath(directory, name));
      if (source && !(next && source.file.path === from)) return source;
    }
    const inProject = next || isSystemHeader(name, angled) ? undefined : this.byEnding(name, from);
    const builtIn = builtInHeader(name);
    if (angled && builtIn && typeof inProject === "object" && isMereNamesake(inProject, builtIn)) return builtIn;
    const byFileName = (): Found | undefined => (computed ? this.byEnding(basename(name), from) : undefined);
    const suffix = BACK_END_SUFFIX.exec(from)?.[0];
    const forBackEnd = (): Found | undefined => (suffix ? this.byEnding(name + suffix, from) : undefined);
    // Unity's paths start at a project's root or at a package's name, and a repository may hold only what is under that.
    const inPackage = /^(?:Assets|Packages\/(?!com\.unity\.)[^/]+)\/(.+)/.exec(name)?.[1];
    const inOwnPackage = (): Found | undefined => (inPackage ? this.byEnding(inPackage, from) : undefined);
    return (
      inProject ?? builtIn ?? byFileName() ?? forBackEnd() ?? inOwnPackage() ?? this.installed(name, from) ?? "missing"
    );
  }

  private installed(name: string, from: string): Source | undefined {
    for (const directory of isSystemsOwn(name) ? [] : this.folders.installed) {
      const source = this.files.source(resolvePath(directory, name));
      if (source && source.file.path !== from) return source;
    }
    return undefined;
  }

  private byEnding(name: string, from: string): Found | undefined {
    const ending = `/${name.replace(/^(\.{0,2}\/)+/, "")}`;
    const named = this.files.withName(basename(name)).filter((path) => path !== from);
    // Code that is written on Windows may have the wrong case, even for a file beside it.
    const beside = resolvePath(dirname(from), name).toLowerCase();
    const isBeside = (path: string): boolean => path.toLowerCase() === beside;
    const exact = named.some(isBeside) ? named.filter(isBeside) : named.filter((path) => path.endsWith(ending));
    const matching =
      exact.length > 0 ? exact : named.filter((path) => path.toLowerCase().endsWith(ending.toLowerCase()));
    const [first, ...others] = nearest(from, matching, (path) => path).flatMap((path) => this.files.source(path) ?? []);
    return others.some((other) => other.text !== first?.text) ? "ambiguous" : first;
  }
}

/** Of the folders that hold a file, the innermost is the likeliest to have supplied it. */
function positionOf(file: string, chain: readonly string[]): number {
  const holders = chain.filter((directory) => isUnder(directory, file));
  return chain.indexOf(bestBy(holders, ({ length }) => length)[0] ?? "");
}

/**
 * A project's `builder/cuda.h` is not the toolkit's `<cuda.h>`. A copy or a stand-in defines some name that the
 * real one does. A folder in the name, as in `CL/cl.h`, rules chance out.
 */
function isMereNamesake(own: Source, builtIn: Source): boolean {
  if (builtIn.file.path.includes("/")) return false;
  const { macros, types } = definedNamesIn(builtIn);
  const defined = definedNamesIn(own);
  const names = [...macros, ...types];
  return names.length > 0 && !names.some((name) => defined.macros.has(name) || defined.types.has(name));
}
