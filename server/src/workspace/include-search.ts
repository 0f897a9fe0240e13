import { cached } from "../model/collections";
import type { Source } from "../model/source";
import type { HeaderName, IncludeSearch } from "../preprocessor/includes";
import { builtInHeader, isSystemHeader } from "../targets/headers/built-in";
import type { Files } from "./files";
import { basename, dirname, isUnder, nearest, resolvePath } from "./paths";
import { definedNamesIn } from "./text-scan";

type Found = Source | "missing" | "ambiguous";

/** Looks for a header as a compiler would, then by its path's ending among the project's files. */
export class WorkspaceIncludeSearch implements IncludeSearch {
  private readonly found = new Map<string, Found>();

  constructor(
    private readonly files: Files,
    private readonly directories: readonly string[],
  ) {}

  find(header: HeaderName, from: Source, next: boolean): Found {
    if (from.file.builtIn) return builtInHeader(header.name) ?? "missing";
    const { path } = from.file;
    const key = `${next || basename(path) === basename(header.name) ? path : dirname(path)}\n${header.angled}${next}${header.name}`;
    return cached(this.found, key, () => this.search(header, path, next));
  }

  private search({ name, angled, computed }: HeaderName, from: string, next: boolean): Found {
    const after = next ? this.directories.findIndex((directory) => isUnder(directory, from)) + 1 : 0;
    for (const directory of [...(angled || next ? [] : [dirname(from)]), ...this.directories.slice(after)]) {
      const source = this.files.source(resolvePath(directory, name));
      if (source && !(next && source.file.path === from)) return source;
    }
    const inProject = next || isSystemHeader(name, angled) ? undefined : this.byEnding(name, from);
    const builtIn = builtInHeader(name);
    if (angled && builtIn && typeof inProject === "object" && isMereNamesake(inProject, builtIn)) return builtIn;
    const byFileName = (): Found | undefined => (computed ? this.byEnding(basename(name), from) : undefined);
    return inProject ?? builtIn ?? byFileName() ?? "missing";
  }

  private byEnding(name: string, from: string): Found | undefined {
    const ending = `/${name.replace(/^(\.{0,2}\/)+/, "")}`;
    const named = this.files.withName(basename(name)).filter((path) => path !== from);
    const exact = named.filter((path) => path.endsWith(ending));
    const matching =
      exact.length > 0 ? exact : named.filter((path) => path.toLowerCase().endsWith(ending.toLowerCase()));
    const [first, ...others] = nearest(from, matching, (path) => path).flatMap((path) => this.files.source(path) ?? []);
    return others.some((other) => other.text !== first?.text) ? "ambiguous" : first;
  }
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
