import { cached, unique } from "../../../model/collections";
import type { SourceFile } from "../../../model/source";
import { type DotnetTarget, dotnetOn, nativeHostOf } from "../../../targets/dotnet";
import type { Target } from "../../../targets/target";
import { type Assembly, type Solution, solutionOf } from "../../../workspace/dotnet/solution";
import { selectedCSharp } from "../../../workspace/dotnet/sources";
import { type Import, MAY_IMPORT } from "../../pinvoke/imports";
import type { DotnetSurvey, Runtime } from "../survey";
import { buildsFor } from "./builds";
import { hostsOfAssembly, hostsOfImport } from "./hosts";
import { Reach } from "./reach";
import { refusesToLoad } from "./resolver";

/** The runtimes of a P/Invoke check, and which of them each import and struct is checked on. */
export class Runtimes {
  readonly all: readonly Runtime[];
  readonly hosts: readonly Target[];
  private readonly solutions = new Map<Runtime, readonly Solution[]>();
  private readonly reaches = new Map<Runtime, Map<Solution, Reach>>();
  private readonly calledLibraries = new Map<Reach, Map<string, boolean>>();

  constructor(private readonly survey: DotnetSurvey) {
    const { sides, workspace } = survey;
    const files = selectedCSharp(workspace);
    const isX86 = (file: SourceFile): boolean =>
      MAY_IMPORT.test(file.text) && solutionOf(workspace).assemblyOf(file).project?.isX86 === true;
    // A project that is built for x86 alone adds its own runtime to the default ones.
    const native = nativeHostOf({ processor: "x86" });
    const x86 = { native, managed: dotnetOn(native, "managed") as DotnetTarget };
    this.all = sides.hosts.areDefaults && files.some(isX86) ? [...sides.runtimes, x86] : sides.runtimes;
    this.hosts = unique(this.all.map(({ native }) => native));
  }

  /** The runtimes that an import is meant for, by the signs that need no call to be followed. */
  meantFor(entry: Import, runtimes: readonly Runtime[], possible = this.hosts): Runtime[] {
    const meant = this.survey.sides.hosts.areDefaults ? hostsOfImport(entry, possible, this.hosts) : possible;
    return runtimes.filter((runtime) => this.builds(runtime, entry) && meant.includes(runtime.native));
  }

  /** A host that the user names is left out only where the code itself keeps the import from being called. */
  calling(entry: Import, runtimes: readonly Runtime[], others: readonly Import[]): Runtime[] {
    const { workspace, sides } = this.survey;
    const possible = runtimes.filter((runtime) => !this.builds(runtime, entry) || this.mayCall(entry, runtime, others));
    const loading = possible.filter((runtime) => !refusesToLoad(entry.assembly, this.reachOn(runtime), workspace));
    const left = sides.hosts.areDefaults && loading.length > 0 ? loading : possible;
    const hosts = left.map(({ native }) => native);
    return this.meantFor(entry, left, hosts);
  }

  /** Whether the import was read with the symbols of a runtime. */
  builds(runtime: Runtime, { assembly }: Import): boolean {
    return this.buildsOn(runtime).includes(assembly.solution);
  }

  /** The usual build comes first. */
  buildsOn(runtime: Runtime): readonly Solution[] {
    const { workspace } = this.survey;
    return cached(this.solutions, runtime, () => {
      const files = selectedCSharp(workspace).filter(({ text }) => MAY_IMPORT.test(text));
      return buildsFor(runtime.native.system, solutionOf(workspace, runtime.managed), files);
    });
  }

  /** An import that nothing calls yet is for the platforms on which the rest of its library is called. */
  private mayCall(entry: Import, runtime: Runtime, others: readonly Import[]): boolean {
    const reach = this.reachOn(runtime, entry.assembly.solution);
    if (!reach.callsImport(entry)) return false;
    const { assembly, library } = entry;
    const known = cached(this.calledLibraries, reach, () => new Map());
    const isLibraryCalled = cached(known, `${assembly.project?.path} ${library}`, () => {
      const siblings = others.filter((each) => each.assembly === assembly && each.library === library);
      const isCalled = (each: Import): boolean => reach.callsImport(each) && !reach.isSpare(each);
      return siblings.some(isCalled) || siblings.every((each) => reach.isSpare(each));
    });
    return isLibraryCalled || !reach.isSpare(entry);
  }

  isMeant(assembly: Assembly, { native }: Runtime): boolean {
    return !this.survey.sides.hosts.areDefaults || hostsOfAssembly(assembly, this.hosts).includes(native);
  }

  reachOn(runtime: Runtime, solution = solutionOf(this.survey.workspace, runtime.managed)): Reach {
    const known = cached(this.reaches, runtime, () => new Map());
    return cached(known, solution, () => new Reach(this.survey.workspace, solution, runtime.native));
  }
}
