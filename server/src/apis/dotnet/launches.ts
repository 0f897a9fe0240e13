import { CSharpFacts } from "../../extract/csharp/facts";
import { type ClassType, isNumber, type Place, type TypeFact } from "../../index/types";
import type { DotnetEngine } from "../../layout/dotnet/engine";
import type { ArgumentFault } from "../../link/argument-fault";
import { ArgumentCheck } from "../../link/arguments/check";
import type { Boundary } from "../../link/boundary";
import type { Given } from "../../link/calls/effects";
import { type Kernel, type LinkedBinding, Linker } from "../../link/calls/linker";
import type { CallModel } from "../../link/calls/model";
import type { Ledger } from "../../link/coverage/ledger";
import type { Argument } from "../../link/ports";
import { cached, unique } from "../../model/collections";
import type { Token } from "../../model/token";
import { integer, type Type } from "../../model/types";
import type { Instance } from "../../semantics/csharp/types";
import type { DotnetTarget } from "../../targets/dotnet";
import type { Target } from "../../targets/target";
import { filesMentioning } from "../../workspace/dotnet/mentions";
import type { Workspace } from "../../workspace/workspace";
import { interfaceOf } from "../c-family/device/crossings";
import type { DeviceBuild } from "../c-family/device/device-build";
import { argumentFaultsOf } from "../c-family/launches/check";
import { DeviceKernels, type LaunchingHosts, type MeasuredRecord } from "../c-family/launches/device";
import { kernelsIn } from "../c-family/launches/kernel-finder";
import { typePassed } from "../c-family/launches/passed";
import { callsIn } from "../declared-calls";
import { dotnetOpenclCalls, managedCudaCalls } from "./calls";
import { demangled } from "./kernel-programs";
import type { Reach } from "./platforms/reach";
import type { Runtime } from "./survey";

const links = new WeakMap<Workspace, Map<CallModel, Map<DotnetTarget, CSharpLink>>>();

/** What the C# of a workspace hands to OpenCL's or CUDA's kernels, on one runtime. */
export class CSharpLink {
  private readonly facts: CSharpFacts;
  private readonly linker: Linker | undefined;

  /** Pairing, the check of arguments and fixes all ask for a link, and like runtimes share one. */
  static of(workspace: Workspace, runtime: Runtime, { dialect }: Pick<Target, "dialect">): CSharpLink {
    const model = dialect ? managedCudaCalls : dotnetOpenclCalls;
    const byModel = cached(links, workspace, () => new Map());
    const known = cached(byModel, model, () => new Map());
    const { managed } = runtime;
    const alike = (): CSharpLink | undefined => [...known.values()].find(({ facts }) => facts.holdsOn(managed));
    return cached(
      known,
      managed,
      () => alike() ?? new CSharpLink(workspace, managed, callsIn(workspace, model, dialect)),
    );
  }

  private constructor(
    private readonly workspace: Workspace,
    target: DotnetTarget,
    model: CallModel,
  ) {
    this.facts = new CSharpFacts(workspace, target);
    // Any program has calls of a `Run`, and only one that loads a kernel is worth reading.
    const mayLoad =
      model.takes === "sizes" ||
      ["CudaKernel", ...model.otherWords].some((word) => filesMentioning(word, workspace).length > 0);
    this.linker = mayLoad ? new Linker(this.facts, model) : undefined;
  }

  /** The files in which the names of kernels that get arguments are written. */
  get namingPaths(): string[] {
    return unique(this.bindings.flatMap(({ kernels = [] }) => kernels.map(({ unit }) => unit)));
  }

  /** False if arguments are set for the kernels that a file names, and only in code that cannot run here. */
  mayLaunchFrom(path: string, reach: Reach): boolean {
    const bindings = this.bindingsFor(path);
    return bindings.length === 0 || bindings.some(({ places }) => this.runs(places.at(-1) ?? places[0], reach));
  }

  /** The types that go to the kernels that a file names. */
  argumentsFor(path: string, device: DeviceBuild, engine: DotnetEngine): Argument[] {
    return this.bindingsFor(path).flatMap(({ kernels = [], index, given }) => {
      const [name, other] = unique(kernels.map((kernel) => kernel.name));
      const [kernel] = name !== undefined && other === undefined ? kernelsIn(device.view, name) : [];
      const parameter =
        kernel && interfaceOf(device.view).parameters.find((each) => each.kernel === kernel && each.index === index);
      // A value that is given for a pointer is a handle, and says nothing of what lies behind it.
      if (!parameter || given.isBuffer === (parameter.space === "value")) return [];
      const type = this.modelled(passedIn(given), engine);
      return type ? { kernel: parameter.kernel.name.text, index: parameter.index, type } : [];
    });
  }

  /** The structs that the call at a word passes, alone or in a buffer. It has no kernels where they are not known. */
  structsPassedAt({
    file,
    offset,
  }: Token): { type: Instance; kernels: string[] | undefined; index: number | undefined }[] {
    return this.bindings.flatMap(({ places: [place], kernels, index, given }) => {
      const passed = place.path === file.path && place.offset === offset ? passedIn(given) : undefined;
      if (passed?.kind !== "class") return [];
      return {
        type: this.facts.types.instanceBehind(passed),
        kernels: kernels?.map(({ name }) => demangled(name)),
        index,
      };
    });
  }

  /** `buildsOf` gives the programs that a file is tied to, on that device. */
  faultsOn(
    target: DotnetTarget,
    device: Target,
    buildsOf: (path: string) => readonly DeviceBuild[],
    pairs: Boundary["pairs"],
    reach: Reach,
    ledger: Ledger,
  ): ArgumentFault[] {
    const { linker, workspace, facts } = this;
    if (!linker) return [];
    const code: LaunchingHosts = {
      kernelsFor: ({ kind, name, unit }: Kernel) =>
        (kind === "named" ? buildsOf(unit) : []).flatMap(({ view, options }) =>
          kernelsIn(view, name).map((kernel) => ({ kernel, view, options })),
        ),
      restsOnGuess: () => false,
      recordOf: (type) => this.recordOf(type, target),
    };
    const host = { linker, pointerBytes: target.pointerBits / 8 };
    const check = new ArgumentCheck(host, new DeviceKernels(workspace, pairs, code));
    const unset = check.unsetArguments();
    // Code that was not read may set any argument.
    const faults = [...check.wrongArguments(), ...(facts.hasUnreadCode ? [] : unset)];
    for (const [{ name, place }, cause] of linker.cutShort) {
      const reader = facts.readerAt(place.path);
      reader?.compilation.report(
        reader.file.file,
        place.offset,
        `the launches in '${name}' were checked only in part: ${cause}`,
      );
    }
    const running = faults.filter(({ place }) => this.runs(place, reach));
    ledger.noteLaunches(check, running);
    // A program is listed under the C# file that names its kernel.
    return argumentFaultsOf(running, target, device, workspace).map((fault) => ({
      ...fault,
      program: fault.host.span.file.path,
    }));
  }

  private get bindings(): readonly LinkedBinding[] {
    return this.linker?.bindings ?? [];
  }

  private bindingsFor(path: string): LinkedBinding[] {
    return this.bindings.filter(({ kernels }) => kernels?.some(({ unit }) => unit === path));
  }

  private runs({ path, offset }: Place, reach: Reach): boolean {
    const reader = this.facts.readerAt(path);
    return !reader || reach.runsAny([offset], reader);
  }

  private recordOf(type: ClassType, target: DotnetTarget): MeasuredRecord {
    const { types } = this.facts;
    const instance = types.instanceBehind(type);
    const measurer = types.engineFor(instance, target);
    return { record: measurer.recordOf(instance), measurer };
  }

  private modelled(type: TypeFact | undefined, engine: DotnetEngine): Type | undefined {
    if (type?.kind === "class") return engine.recordOf(this.facts.types.instanceBehind(type));
    return isNumber(type) ? integer(type.bytes === 1 ? "char" : "int", true) : undefined;
  }
}

/** A value's own type, whatever size is stated for it, or what a buffer holds. */
function passedIn(given: Given): TypeFact | undefined {
  return typePassed({ ...given, size: undefined }, false);
}
