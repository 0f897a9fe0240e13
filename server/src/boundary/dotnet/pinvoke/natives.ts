import { bestBy, cached, unique, uniqueBy } from "../../../model/collections";
import type { Source } from "../../../model/source";
import { buildableViews, type Hosts } from "../../../workspace/buildable";
import { nearness } from "../../../workspace/paths";
import { wordsIn } from "../../../workspace/text-scan";
import type { View } from "../../../workspace/view";
import type { Workspace } from "../../../workspace/workspace";
import type { Import } from "./imports";
import { functionsCalled, type NativeFunction } from "./native-function";
import { isFromSystem, libraryStemOf } from "./platforms";

/** How many of the files that mention a name are read for it. */
const FILES_TRIED = 8;

/** Finds the C and C++ functions that imports name. */
export class Natives {
  /** For each file that was read, its views on the hosts for which it can be built. */
  private readonly views = new Map<Source, readonly View[]>();
  private readonly readers = new Map<Source, readonly View[]>();
  private readonly sources: readonly Source[];

  constructor(
    private readonly workspace: Workspace,
    private readonly hosts: Hosts,
  ) {
    this.sources = workspace.sources.filter((source) => workspace.languageOf(source) !== "opencl");
  }

  /** The function on each host that has it, and all the views of the file that declares it. */
  find(entry: Import): { functions: NativeFunction[]; views: readonly View[] } | undefined {
    const { workspace } = this;
    const stem = libraryStemOf(entry);
    const isNamed = ({ file }: Source): boolean => workspace.files.named.has(file.path);
    const rank = ({ file: { path } }: Source): number => {
      const words = path.toLowerCase().split(/[/.]/);
      return (
        Number(words.includes(stem) || words.includes(`lib${stem}`)) * 1e6 + nearness(entry.scope.file.file.path, path)
      );
    };
    for (const name of entry.entryPoints) {
      const mentions = this.sources
        .filter((source) => wordsIn(source).has(name) && (!isFromSystem(entry) || isNamed(source)))
        .sort((a, b) => rank(b) - rank(a));
      // A header says what the library exports, where a source file may only call it.
      for (const areHeaders of [true, false]) {
        const files = mentions.filter((source) => workspace.isHeader(source) === areHeaders).slice(0, FILES_TRIED);
        const found = files.flatMap((source) => this.declaredIn(source, name, entry) ?? []);
        const best = bestBy(found, ({ source }) => rank(source));
        const signatures = uniqueBy(
          best,
          ({ functions }) => `${functions[0]?.view.target.name} ${signatureOf(functions[0])}`,
        );
        if (best.length > 0) return signatures.length === 1 ? best[0] : undefined;
      }
    }
    return undefined;
  }

  /** A header is read through a file that includes it, and one that was read already serves. */
  viewsOf(source: Source): readonly View[] {
    return cached(this.readers, source, () => {
      const includes = (views: readonly View[]): boolean => views.some(({ unit }) => unit.sources.includes(source));
      const known = [...this.views.values()].find(includes);
      if (known) return known;
      const [reader = source] = this.workspace.readersOf(source).filter((each) => this.sources.includes(each));
      return includes(this.read(reader)) ? this.read(reader) : this.read(source);
    });
  }

  private read(main: Source): readonly View[] {
    return cached(this.views, main, () => buildableViews(this.workspace, main, this.hosts, true));
  }

  private declaredIn(source: Source, name: string, { method }: Import) {
    const views = this.viewsOf(source);
    const count = method.parameters().length;
    const functions = views.flatMap((view) => {
      const own = functionsCalled(name, view, source.file);
      // Of C++ overloads, only one can be exported under the plain name.
      const fitting = own.length > 1 ? own.filter(({ parameters }) => parameters.length === count) : own;
      return unique(fitting.map(signatureOf)).length > 1 ? [] : (fitting[0] ?? own[0] ?? []);
    });
    return functions.length > 0 ? { source, functions, views } : undefined;
  }
}

function signatureOf(native: NativeFunction | undefined): string {
  return native
    ? [native.result, ...native.parameters].map(({ typeText }) => typeText.replace(/\bconst\b|\s/g, "")).join()
    : "";
}
