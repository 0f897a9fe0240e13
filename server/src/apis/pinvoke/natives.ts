import { addTo, bestBy, cached, unique, uniqueBy } from "../../model/collections";
import type { Source } from "../../model/source";
import { buildableViews, type Hosts } from "../../workspace/buildable";
import { nearness } from "../../workspace/paths";
import { wordsIn } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { needsCpp, switchesOfFunction, switchesOfType } from "./headers";
import { type Import, namesTriedOn } from "./imports";
import { bearsName, isFromSystem, Libraries, libraryStemOf } from "./libraries";
import { functionsCalled, type NativeFunction } from "./native-function";

/** How many of the files that mention a name are read for it. */
const FILES_TRIED = 8;

interface Found {
  readonly functions: NativeFunction[];
  readonly views: readonly View[];
}

/** Finds the C and C++ functions that imports name. */
export class Natives {
  /** For each file that was read, its views on the hosts for which it can be built. */
  private readonly views = new Map<Source, readonly View[]>();
  private readonly readers = new Map<Source, readonly View[]>();
  private readonly switched = new Map<readonly View[], Map<string, readonly View[]>>();
  private readonly switches = new Map<View, readonly string[]>();
  private readonly sources: ReadonlySet<Source>;
  private readonly libraries: Libraries;
  private byWord: Map<string, Source[]> | undefined;

  /** `imports` are all that are known. Which of them a file has says whether it belongs to their library. */
  constructor(
    private readonly workspace: Workspace,
    private readonly hosts: Hosts,
    imports: readonly Import[] = [],
  ) {
    this.sources = new Set(workspace.sources.filter((source) => workspace.hasRole(source, "host")));
    this.libraries = new Libraries(workspace, imports, (name) => this.sourcesMentioning(name));
  }

  /** The function on each host that has it, and all the views of the file that declares it. */
  find(entry: Import): Found | undefined {
    const names = unique(this.hosts.targets.flatMap((host) => namesTriedOn(host, entry)));
    const byName = new Map(names.map((name) => [name, this.findNamed(name, entry)]));
    const functions = this.hosts.targets.flatMap((host) =>
      namesTriedOn(host, entry)
        .flatMap((name) => byName.get(name)?.functions.filter(({ view }) => view.target === host) ?? [])
        .slice(0, 1),
    );
    const views = byName.get(functions[0]?.name.text ?? "")?.views;
    return views && { functions, views };
  }

  private findNamed(name: string, entry: Import): Found | undefined {
    const { workspace } = this;
    const stem = libraryStemOf(entry);
    const ranks = new Map<Source, number>();
    const rank = (source: Source): number => {
      const { path } = source.file;
      return cached(
        ranks,
        source,
        () => (bearsName(path, stem) ? 1e6 : 0) + nearness(entry.scope.file.file.path, path),
      );
    };
    const mentions = this.sourcesMentioning(name)
      .filter(({ file }) => !isFromSystem(entry) || workspace.files.named.has(file.path))
      .sort((a, b) => rank(b) - rank(a));
    // A header says what the library exports, where a source file may only call it.
    const [headers = [], compiled = []] = [true, false].map((areHeaders) =>
      mentions.filter((source) => workspace.isHeader(source) === areHeaders).slice(0, FILES_TRIED),
    );
    const asItIs = (source: Source): readonly View[] => this.viewsOf(source);
    // That C# imports a function shows that the library is built with it.
    const switchedOn = (source: Source): readonly View[] =>
      this.withSwitches(this.viewsOf(source), switchesOfFunction(name, source));
    for (const [files, read] of [
      [headers, asItIs],
      [compiled, asItIs],
      [headers, switchedOn],
    ] as const) {
      const found = files
        .filter((source) => !this.libraries.isForeign(source, name, entry))
        .flatMap((source) => this.declaredWithTypes(source, read(source), name, entry) ?? []);
      const best = bestBy(found, ({ source }) => rank(source));
      const signatures = uniqueBy(
        best,
        ({ functions }) => `${functions[0]?.view.target.name} ${signatureOf(functions[0])}`,
      );
      if (best.length > 0) return signatures.length === 1 ? best[0] : undefined;
    }
    return undefined;
  }

  sourcesMentioning(name: string): readonly Source[] {
    if (!this.byWord) {
      this.byWord = new Map();
      for (const source of this.sources) for (const word of wordsIn(source)) addTo(this.byWord, word, source);
    }
    return this.byWord.get(name) ?? [];
  }

  /** A header is read through a file that includes it, and one that was read already serves. */
  viewsOf(source: Source): readonly View[] {
    return cached(this.readers, source, () => {
      const includes = (views: readonly View[]): boolean => views.some(({ unit }) => unit.sources.includes(source));
      const [reader = source] = this.workspace.readersOf(source).filter((each) => this.sources.has(each));
      return includes(this.read(reader)) ? this.read(reader) : this.read(source);
    });
  }

  private read(main: Source): readonly View[] {
    return cached(this.views, main, () => {
      const { workspace } = this;
      const asGuessed = buildableViews(workspace, main, this.hosts, true);
      const isCpp = asGuessed[0]?.unit.language === "c" && workspace.isHeader(main) && needsCpp(main, workspace);
      const views = isCpp
        ? asGuessed.flatMap(({ compileOptions }) => workspace.view({ ...compileOptions, language: "cpp" }) ?? [])
        : asGuessed;
      for (const { unit } of views) for (const source of unit.sources) cached(this.readers, source, () => views);
      return views;
    });
  }

  /** The macros that were defined to turn a view's declarations on. */
  switchesOf(view: View): readonly string[] {
    return this.switches.get(view) ?? [];
  }

  /** None where the macros are not ours to set. */
  private withSwitches(views: readonly View[], macros: readonly string[], main?: Source): readonly View[] {
    const { workspace } = this;
    const [first] = views;
    if (!first || macros.length === 0 || macros.some((macro) => workspace.settles(macro, first))) return [];
    const known = cached(this.switched, views, () => new Map());
    return cached(known, [main?.file.path, ...macros].join(), () =>
      views.flatMap((usual) => {
        const options = usual.compileOptions;
        const defines = [...(options.defines ?? []), ...macros.map((name) => ({ name, value: "1" }))];
        const view = workspace.view({ ...options, main: main ?? options.main, defines });
        if (view) this.switches.set(view, [...this.switchesOf(usual), ...macros]);
        return view ?? [];
      }),
    );
  }

  /** A header may declare the types of its functions only under a macro that its users are to define. */
  private declaredWithTypes(source: Source, views: readonly View[], name: string, entry: Import) {
    const found = this.declaredIn(source, views, name, entry);
    const missing = missingNamesIn(found);
    if (missing.length === 0 || !this.workspace.isHeader(source)) return found;
    const macros = missing.map((each) => switchesOfType(each, source, this.workspace)).find(({ length }) => length > 0);
    const switched = this.declaredIn(source, this.withSwitches(views, macros ?? [], source), name, entry);
    return switched && missingNamesIn(switched).length < missing.length ? switched : found;
  }

  private declaredIn(source: Source, views: readonly View[], name: string, { method }: Import) {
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

function missingNamesIn(found: Found | undefined): string[] {
  const values = found?.functions.flatMap(({ result, parameters }) => [result, ...parameters]) ?? [];
  return unique(values.flatMap(({ missingName }) => missingName ?? []));
}

function signatureOf(native: NativeFunction | undefined): string {
  return native
    ? [native.result, ...native.parameters].map(({ typeText }) => typeText.replace(/\bconst\b|\s/g, "")).join()
    : "";
}
