import { routinesIn } from "../../flow/routines";
import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { declaredNamesIn, usesDeclaredFunction } from "../../workspace/configuration/declared-names";
import { basename, nearest, stemOf } from "../../workspace/paths";
import { mayMatter, scanText, wordsIn } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { isOptixProgram } from "./interface";
import { variablesOf } from "./symbols";

const LOADS_MODULES = /\b(cu|hip)(Module|Library)[A-Z]\w*\s*\(|\b(nv|hip)rtc[A-Z]|\bjitify\b|\boptixModuleCreate/;
const MODULE_HANDLES = ["CUmodule", "CUfunction", "CUlibrary", "hipModule_t", "hipFunction_t", "OptixModule"];
const MADE_FROM_SOURCE = /\.(cu|hip|ptx|cubin|fatbin|hsaco|co|optixir)$/;

/** A file that loads a program, launches its kernels or fills its variables, by their names. */
export interface Loader {
  readonly source: Source;
  /** Completes "the host ...". */
  readonly how: string;
  /** The program's variables that it names. */
  readonly variables: readonly string[];
  readonly namesFile: boolean;
  /** Otherwise it names only variables. */
  readonly namesCode: boolean;
}

/** Finds the hosts that reach CUDA and HIP files through the driver's API. */
export class Modules {
  private candidates: readonly { source: Source; names: readonly string[] }[] | undefined;
  private readonly loaders = new Map<Source, readonly Loader[]>();

  constructor(
    private readonly workspace: Workspace,
    private readonly files: ReadonlySet<Source>,
  ) {}

  /** `view` is any pass over the program. */
  loadersOf(view: View): readonly Loader[] {
    const program = view.compileOptions.main;
    return cached(this.loaders, program, () => {
      const candidates = this.driverUsers.filter(({ source }) => source !== program);
      if (candidates.length === 0) return [];
      const kernels = new Set(view.unit.functions("kernel").map(({ name }) => name.text));
      const variables = new Set(variablesOf(view));
      return candidates.flatMap(({ source, names }) => {
        const isMeant = (name: string): boolean => this.isNearest(program, source, (rival) => this.has(rival, name));
        const file = names.find(
          (name) => isMadeFrom(program, name) && this.isNearest(program, source, (rival) => isMadeFrom(rival, name)),
        );
        // Programs often share the names of their kernels, and a host that names a file means that one's.
        const namesOther = !file && names.some((name) => this.isFileWithAny(name, names, program));
        const code = file ?? (namesOther ? undefined : names.find((name) => kernels.has(name) && isMeant(name)));
        const own = file || !namesOther ? names.filter((name) => variables.has(name) && (file || isMeant(name))) : [];
        const named = code ?? own[0];
        if (named === undefined) return [];
        return { source, how: `names '${basename(named)}'`, variables: own, namesFile: !!file, namesCode: !!code };
      });
    });
  }

  /** Whether only a compiler of device code is given a file, so that there is no host pass over it. */
  isForDeviceOnly(view: View): boolean {
    const { main } = view.compileOptions;
    if (isOptixProgram(view)) return true;
    const isLoaded = this.loadersOf(view).some(({ namesFile }) => namesFile);
    return isLoaded && routinesIn(main, view).every((routine) => !routine.text.includes("<<") || routine.runsOnDevice);
  }

  /** The files that use the driver's modules, themselves or through the classes of a header, with their strings. */
  private get driverUsers(): readonly { source: Source; names: readonly string[] }[] {
    const { workspace } = this;
    if (this.candidates) return this.candidates;
    const mayUse = workspace.sources.filter(({ text }) =>
      mayMatter(() => /odule|ibrary|rtc|jitify|unction/.test(text)),
    );
    const direct = mayUse.filter((source) => LOADS_MODULES.test(scanText(source).code));
    const wrappers = direct.length > 0 ? mayUse.filter((each) => workspace.isHeader(each) && holdsHandles(each)) : [];
    const users = new Set([
      ...workspace.sources.filter((source) => usesDeclaredFunction(source, workspace)),
      ...direct,
      ...wrappers.flatMap((header) => [...workspace.graph.reaching(header)]),
    ]);
    this.candidates = Array.from(users, (source) => ({
      source,
      names: [...new Set([...declaredNamesIn(source, workspace), ...scanText(source).strings])],
    }));
    return this.candidates;
  }

  private isNearest(program: Source, loader: Source, isRival: (file: Source) => boolean): boolean {
    const rivals = [...this.files].filter(isRival);
    return !rivals.includes(program) || nearest(loader.file.path, rivals, ({ file }) => file.path).includes(program);
  }

  private has(program: Source, word: string): boolean {
    return [...this.workspace.graph.reachedFrom(program)].some((source) => wordsIn(source).has(word));
  }

  /** Whether a name is that of another program's file, which has whichever of the names this program has. */
  private isFileWithAny(name: string, names: readonly string[], program: Source): boolean {
    if (!MADE_FROM_SOURCE.test(name)) return false;
    const wanted = names.filter((each) => wordsIn(program).has(each));
    return [...this.files].some((other) => isMadeFrom(other, name) && wanted.every((each) => this.has(other, each)));
  }
}

function holdsHandles(header: Source): boolean {
  return MODULE_HANDLES.some((word) => mayMatter(() => header.text.includes(word)) && wordsIn(header).has(word));
}

function isMadeFrom({ file }: Source, name: string): boolean {
  return MADE_FROM_SOURCE.test(name) && stemOf(name).replace(/(32|64)$/, "") === stemOf(file.path);
}
