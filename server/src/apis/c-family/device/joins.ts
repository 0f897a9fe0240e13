import { keywordOf } from "../../../languages/c-family/keywords";
import { Unresolved } from "../../../model/certainty";
import { cached, groupBy, unique } from "../../../model/collections";
import type { Source } from "../../../model/source";
import { elementOf } from "../../../model/types";
import { isBuildScript, kindOf } from "../../../workspace/languages/registry";
import { basename, dirname, extensionOf, nearest, stemOf } from "../../../workspace/paths";
import { definedNamesIn } from "../../../workspace/text-scan";
import type { CompileOptions, View } from "../../../workspace/view";
import type { Workspace } from "../../../workspace/workspace";
import { traitsOf } from "../host/host-file";
import { interfaceOf, undeclaredPointeesIn } from "./crossings";

const MOST_JOINED_SOURCES = 12;

type Definers = (name: string) => readonly Source[];

/** A program that is joined by its build or at run time uses names that it never includes. This finds the source that has them. */
export class Joins {
  private byFolder: Map<string, Source[]> | undefined;
  private readonly neighbours = new Map<string, readonly Source[]>();
  /** The words of each build script and shell script. They are only searched, never run. */
  private scriptWords: readonly ReadonlySet<string>[] | undefined;
  private readonly scripted = new Map<string, readonly Source[]>();

  constructor(private readonly workspace: Workspace) {}

  /**
   * Reads a program with the sources in front of it that it needs. `companions` are the other sources that the host
   * hands to the compiler. `elsewhere` is asked last, for those that other hosts may put in front.
   */
  read(compileOptions: CompileOptions, companions: readonly Source[], elsewhere?: Definers): View | undefined {
    let guessed: Source[] = [];
    const movedFor = new Set<string>();
    for (let tries = 0; ; tries++) {
      const view = this.workspace.view({ ...compileOptions, prefix: [...guessed, ...(compileOptions.prefix ?? [])] });
      if (!view || tries === MOST_JOINED_SOURCES) return view;
      const names = missingNames(view);
      let provider = this.provider(names, view, companions) ?? (elsewhere && onlyNew(names, elsewhere, view));
      // One that was joined for another name may be needed further in front.
      for (const name of names.filter((each) => !movedFor.has(each))) {
        if (provider) break;
        provider = guessed.slice(1).find((source) => defines(source, name));
        if (provider) movedFor.add(name);
      }
      if (!provider) return view;
      guessed = unique([provider, ...guessed]);
    }
  }

  private provider(names: readonly string[], view: View, companions: readonly Source[]): Source | undefined {
    const { workspace } = this;
    const { path } = view.compileOptions.main.file;
    const isNew = (source: Source): boolean => !view.unit.sources.includes(source);
    const isPiece = (source: Source): boolean =>
      workspace.languageOf(source).id === "opencl" && !traitsOf(source).holdsKernelText;
    for (const name of names) {
      const near = this.definersIn(dirname(path), name);
      const tiers = [
        () => companions.filter((source) => defines(source, name)),
        () => near.filter((source) => stemOf(source.file.path) === stemOf(path) && workspace.isHeader(source)),
        () => near.filter(isPiece),
        () =>
          this.namedBeside(path).filter((each) => (workspace.isHeader(each) || isPiece(each)) && defines(each, name)),
      ];
      for (const tier of tiers) {
        const [only, ...others] = tier().filter(isNew);
        if (only && others.length === 0) return only;
      }
    }
    return undefined;
  }

  /** The sources that a script names along with an OpenCL file, and may join to it. */
  private namedBeside(path: string): readonly Source[] {
    const { files } = this.workspace;
    return cached(this.scripted, path, () => {
      const main = files.source(path);
      if (!main || this.workspace.languageOf(main).id !== "opencl") return [];
      this.scriptWords ??= files.project
        .filter((each) => isBuildScript(each) || extensionOf(each) === ".sh")
        .map((each) => new Set(files.source(each)?.text.match(/[\w.+-]+/g)));
      const names = unique(this.scriptWords.flatMap((words) => (words.has(basename(path)) ? [...words] : [])));
      const paths = names.flatMap((name) => nearest(path, files.withName(name), (each) => each));
      return paths.flatMap((each) => (kindOf(each) ? (files.source(each) ?? []) : []));
    });
  }

  private definersIn(folder: string, name: string): readonly Source[] {
    this.byFolder ??= groupBy(this.workspace.sources, ({ file }) => dirname(file.path));
    const sources = this.byFolder.get(folder) ?? [];
    return cached(this.neighbours, `${folder} ${name}`, () => sources.filter((source) => defines(source, name)));
  }
}

function onlyNew(names: readonly string[], definersOf: Definers, { unit }: View): Source | undefined {
  for (const name of names) {
    const [only, other] = definersOf(name);
    if (only && !other && !unit.sources.includes(only)) return only;
  }
  return undefined;
}

function defines(source: Source, name: string): boolean {
  const { macros, types } = definedNamesIn(source);
  return macros.has(name) || types.has(name);
}

/** The types and macros that a program's kernels need and nothing defines. */
export function missingNames(view: View): string[] {
  const { kernels, parameters, crossings } = interfaceOf(view);
  const failures = [
    ...parameters.map(({ type }) => elementOf(type)).map((type) => (type.kind === "unknown" ? type.why : undefined)),
    ...crossings.map(({ named }) => view.layoutOf(named)),
  ];
  const names = failures.map((failure) => (failure instanceof Unresolved ? failure.missingName : undefined));
  // With no kernel in sight, the word in front of `void` may be the macro that makes one.
  for (const { entry } of kernels.length > 0 ? [] : view.unit.functions()) {
    const [first, second] = entry.item.tokens;
    if (second?.text === "void" && first?.kind === "word" && !keywordOf(first.text, view.unit.language))
      names.push(first.text);
  }
  names.push(...undeclaredPointeesIn(view));
  return unique(names).filter((name) => name !== undefined);
}
