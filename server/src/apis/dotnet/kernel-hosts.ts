import { type Argument, kernelArgumentsIn } from "../../boundary/dotnet/kernels/arguments";
import { differenceOf } from "../../boundary/dotnet/kernels/values";
import { hostsOfAssembly } from "../../boundary/dotnet/platforms/hosts";
import { Runtimes } from "../../boundary/dotnet/platforms/runtimes";
import type { BuildOptions } from "../../link/build";
import type { Parameter } from "../../link/ports";
import type { Program, Tie } from "../../link/search";
import { ifCertain } from "../../model/certainty";
import { bestBy, unique } from "../../model/collections";
import type { SourceFile } from "../../model/source";
import { expressionsIn } from "../../semantics/csharp/expressions";
import { structIn } from "../../semantics/csharp/types";
import type { Target } from "../../targets/target";
import { solutionOf } from "../../workspace/dotnet/solution";
import { selectedCSharp } from "../../workspace/dotnet/sources";
import { isDoubtful } from "../../workspace/doubt";
import { nearest } from "../../workspace/paths";
import { mayMatter } from "../../workspace/text-scan";
import { interfaceOf } from "../c-family/device/crossings";
import { DeviceBuild } from "../c-family/device/device-build";
import { NO_OPTIONS } from "../c-family/host/build-options";
import { CSharpHost } from "./host";
import { type KernelProgram, MAY_EMBED_KERNEL, programFilesIn, programsEmbeddedIn, tieOf } from "./kernel-programs";
import type { DotnetSurvey, Runtime } from "./survey";

const MAY_LAUNCH = /Kernel|Cuda|Cloo|OpenCL|\.(cl|cu|ptx|cubin)"/;

/** The OpenCL and CUDA programs that C# launches. Each is listed under the C# file that does so. */
export function programsLaunchedFromCSharp(survey: DotnetSurvey): Program[] {
  const { workspace } = survey;
  const files = selectedCSharp(workspace);
  const hosts = files.filter(
    ({ path, text }) => survey.isWanted(path) && mayMatter(() => MAY_LAUNCH.test(text) || MAY_EMBED_KERNEL.test(text)),
  );
  if (hosts.length === 0) return [];
  const outlineOf = (file: SourceFile) => solutionOf(workspace).assemblyOf(file).compilation.outline(file);
  const inStrings = files
    .filter(({ text }) => mayMatter(() => MAY_EMBED_KERNEL.test(text)))
    .flatMap((file) => programsEmbeddedIn(outlineOf(file)));
  const programs = [...programFilesIn(workspace), ...inStrings];
  if (programs.length === 0) return [];

  const runtimes = new Runtimes(survey);
  return hosts.flatMap((file) => {
    workspace.memory.pause();
    const strings = outlineOf(file).tokens.flatMap(({ kind, text }) =>
      kind === "string" ? text.replace(/^[$@]*"|"$/g, "") : [],
    );
    const launcher = new Launcher(file, optionsAmong(strings), runtimes, survey);
    return programsNamedBy(file, strings, programs).map((program) => launcher.launching(program));
  });
}

/** Of the programs that share a kernel's name, the one that the file names wins, and then the nearest. */
function programsNamedBy(file: SourceFile, strings: readonly string[], all: readonly KernelProgram[]): KernelProgram[] {
  const strength = (program: KernelProgram): number => (program.source.file === file ? 2 : tieOf(strings, program));
  const tied = all.filter((program) => strength(program) > 0);
  return tied.filter((program) => {
    const rivals = tied.filter(({ kernelNames }) => kernelNames.some((name) => program.kernelNames.includes(name)));
    return nearest(file.path, bestBy(rivals, strength), ({ source }) => source.file.path).includes(program);
  });
}

/** A macro with one plain value is defined. Any other that the options mention is in doubt. */
function optionsAmong(strings: readonly string[]): BuildOptions {
  const text = strings.filter((each) => /(^|\s)-D/.test(each)).join(" ");
  const found = Array.from(text.matchAll(/(?:^|\s)-D ?(\w+)(?:=(\w+))?(?=\s|$)/g), ([, name = "", value = "1"]) => ({
    name,
    value,
  }));
  return {
    ...NO_OPTIONS,
    defines: found.filter(({ name, value }) => found.every((other) => other.name !== name || other.value === value)),
    unsure: new Map(Array.from(text.matchAll(/(?:-D)?(\w+)/g), ([, name = ""]) => [name, []])),
    mayDefineAnything: /-D ?(\{|$)/.test(text),
  };
}

/** A C# file that launches kernels. */
class Launcher {
  constructor(
    private readonly file: SourceFile,
    private readonly options: BuildOptions,
    private readonly runtimes: Runtimes,
    private readonly survey: DotnetSurvey,
  ) {}

  launching({ source, language }: KernelProgram): Program {
    const { workspace, sides } = this.survey;
    const ties = sides.devices
      .filter(({ dialect = "opencl" }) => dialect === language)
      .flatMap((target) => workspace.deviceView(source, target, this.options.defines) ?? [])
      .map((view) => new DeviceBuild(view, workspace, this.options))
      .flatMap((device) => this.runtimesBeside(device.target).flatMap((runtime) => this.tie(device, runtime) ?? []));
    return { path: this.file.path, ties: () => ties, builds: () => unique(ties.map(({ device }) => device)) };
  }

  private runtimesBeside(device: Target): Runtime[] {
    const { file } = this;
    const { workspace, sides } = this.survey;
    const all = sides.runtimes.map(({ native }) => native);
    const hosts = sides.hosts.areDefaults ? hostsOfAssembly(solutionOf(workspace).assemblyOf(file), all) : all;
    const suits = ({ native, managed }: Runtime): boolean =>
      !device.dialect || !sides.devicesAreDefaults || (native.system === device.system && managed.processor === "x64");
    return sides.runtimes.filter(
      (each) => hosts.includes(each.native) && suits(each) && !solutionOf(workspace, each.managed).leavesOut(file),
    );
  }

  /** Undefined if the launches cannot run there. */
  private tie(device: DeviceBuild, runtime: Runtime): (Tie & { device: DeviceBuild }) | undefined {
    const { file } = this;
    const solution = solutionOf(this.survey.workspace, runtime.managed);
    const assembly = solution.assemblyOf(file);
    const engine = solution.engineFor(assembly, runtime.managed);
    const kernels = new Set(device.kernels.map(({ name }) => name));
    const expressions = expressionsIn(assembly.compilation, assembly.compilation.outline(file));
    const args = ifCertain(() => kernelArgumentsIn(expressions, kernels)) ?? [];
    const quoted = new Set(Array.from(kernels, (name) => `"${name}"`));
    const loads = expressions.file.tokens.filter(({ text }) => quoted.has(text)).map(({ offset }) => offset);
    const launches = args.map(({ span }) => span.offset);
    const reach = this.runtimes.reachOn(runtime);
    if (!reach.runsAny(loads, expressions) || !reach.runsAny(launches, expressions)) return undefined;

    const { parameters } = interfaceOf(device.view);
    const bound = args.flatMap((argument) => {
      const { index, kernel } = argument;
      const parameter = parameters.find((each) => each.index === index && each.kernel.name.text === kernel);
      return parameter ? { argument, parameter } : [];
    });
    // A value that is given for a pointer is a handle, and says nothing of what lies behind it.
    const passed = bound
      .filter(({ argument, parameter }) => argument.isBuffer !== (parameter.space === "value"))
      .flatMap(({ argument: { kernel, index, type: given } }) => {
        const struct = structIn(given);
        const type = struct ? engine.recordOf(struct) : ifCertain(() => engine.itemOf(given).type);
        return type ? { kernel, index, type } : [];
      });
    const host = new CSharpHost(file, assembly, engine, passed);
    for (const { argument, parameter } of bound) this.weigh(argument, parameter, host, device);
    return { host, device, how: "names the kernel" };
  }

  private weigh(argument: Argument, parameter: Parameter, host: CSharpHost, { view }: DeviceBuild): void {
    const { workspace, argumentFaults } = this.survey;
    const { unsure, mayDefineAnything } = this.options;
    const difference = differenceOf(argument, parameter, host.measurer, view);
    const isInDoubt = parameter.assumed.some(
      (each) => mayDefineAnything || unsure.has(each.macro) || isDoubtful(each, view, workspace),
    );
    if (!difference || isInDoubt) return;
    const { ours, theirs, ...harm } = difference;
    argumentFaults.push({
      ...harm,
      callee: `kernel '${argument.kernel}'`,
      subject: `parameter '${parameter.name}'`,
      host: { target: host.target, span: argument.span, is: ours },
      device: { target: view.target, span: parameter.span, is: theirs },
      program: this.file.path,
    });
  }
}
