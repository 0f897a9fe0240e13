import type { ArgumentFault } from "../../link/argument-fault";
import type { BuildOptions } from "../../link/build";
import type { Program, Tie } from "../../link/search";
import { bestBy, cached, groupBy, unique } from "../../model/collections";
import type { SourceFile } from "../../model/source";
import type { Target } from "../../targets/target";
import { declaredNamesIn } from "../../workspace/configuration/declared-names";
import { readerOf } from "../../workspace/dotnet/mentions";
import { solutionOf } from "../../workspace/dotnet/solution";
import { selectedCSharp } from "../../workspace/dotnet/sources";
import { nearest } from "../../workspace/paths";
import { mayMatter } from "../../workspace/text-scan";
import { DeviceBuild } from "../c-family/device/device-build";
import { NO_OPTIONS } from "../c-family/host/build-options";
import { CSharpHost } from "./host";
import { type KernelProgram, MAY_EMBED_KERNEL, programFilesIn, programsEmbeddedIn, tieOf } from "./kernel-programs";
import { CSharpLink } from "./launches";
import { hostsOfAssembly } from "./platforms/hosts";
import { Runtimes } from "./platforms/runtimes";
import { RUN_TIME_WORD } from "./strings";
import type { DotnetSurvey, Runtime } from "./survey";

const MAY_LAUNCH = /Kernel|Cuda|Cloo|OpenCL|\.(cl|cu|ptx|cubin)"/;

/** No argument can be tied to a kernel whose name is put together at run time. */
const isWritten = (name: string): boolean => name !== RUN_TIME_WORD;

const launchesBySurvey = new WeakMap<DotnetSurvey, Launches>();

/** The OpenCL and CUDA programs that C# launches. Each is listed under the C# file that does so. */
export function programsLaunchedFromCSharp(survey: DotnetSurvey): Program[] {
  const { workspace } = survey;
  const files = selectedCSharp(workspace);
  if (files.length === 0) return [];
  const outlineOf = (file: SourceFile) => solutionOf(workspace).assemblyOf(file).compilation.outline(file);
  const inStrings = files
    .filter(({ text }) => mayMatter(() => MAY_EMBED_KERNEL.test(text)))
    .flatMap((file) => programsEmbeddedIn(outlineOf(file)));
  const programs = [...programFilesIn(workspace), ...inStrings];
  if (programs.length === 0) return [];

  const launches = cached(launchesBySurvey, survey, () => new Launches(survey));
  const [runtime] = survey.sides.runtimes;
  const devices = survey.sides.devices.filter(({ dialect = "opencl" }) =>
    programs.some(({ language, kernelNames }) => language === dialect && kernelNames.some(isWritten)),
  );
  const naming = new Set(
    devices.flatMap((device) => (runtime ? CSharpLink.of(workspace, runtime, device).namingPaths : [])),
  );
  const hosts = files.filter(
    ({ path, text }) =>
      survey.isWanted(path) &&
      (naming.has(path) || mayMatter(() => MAY_LAUNCH.test(text) || MAY_EMBED_KERNEL.test(text))),
  );
  return hosts.flatMap((file) => {
    workspace.cache.pause();
    const strings = outlineOf(file).tokens.flatMap(({ kind, text }) =>
      kind === "string" ? text.replace(/^[$@]*"|"$/g, "") : [],
    );
    const launcher = new Launcher(file, optionsAmong(strings), launches, survey);
    const source = workspace.files.source(file.path);
    const names = [...strings, ...(source ? declaredNamesIn(source, workspace) : [])];
    return programsNamedBy(file, names, programs).map((program) => launcher.launching(program));
  });
}

/** Compares the arguments that C# passes with the parameters of those programs' kernels, once they are paired. */
export function checkCSharpLaunches(survey: DotnetSurvey): void {
  for (const fault of launchesBySurvey.get(survey)?.faults ?? []) survey.argumentFaults.push(fault);
}

/** A program that a C# file launches. */
interface Launched {
  readonly runtime: Runtime;
  readonly path: string;
  readonly build: DeviceBuild;
  /** Whether the tests of the platform let it do so. */
  runs(): boolean;
}

/** The programs that each file is found to launch, in one survey. */
class Launches {
  readonly runtimes: Runtimes;
  private readonly ties: Launched[] = [];

  constructor(private readonly survey: DotnetSurvey) {
    this.runtimes = new Runtimes(survey);
  }

  noteTie(tie: Launched): void {
    this.ties.push(tie);
  }

  get faults(): ArgumentFault[] {
    const { workspace, boundary, ledger } = this.survey;
    return [...groupBy(this.ties, ({ runtime }) => runtime)].flatMap(([runtime, own]) =>
      [...groupBy(own, ({ build }) => build.target)].flatMap(([device, all]) => {
        const faultsAmong = (ties: readonly Launched[]): ArgumentFault[] => {
          const buildsOf = (path: string): DeviceBuild[] => ties.flatMap((tie) => (tie.path === path ? tie.build : []));
          const link = CSharpLink.of(workspace, runtime, device);
          return link.faultsOn(
            runtime.managed,
            device,
            buildsOf,
            boundary.pairs,
            this.runtimes.reachOn(runtime),
            ledger,
          );
        };
        const faults = faultsAmong(all);
        const isBlamed = ({ build }: Launched): boolean =>
          faults.some((fault) => build.view.unit.sources.some(({ file }) => file === fault.device.span.file));
        const running = all.filter((tie) => !isBlamed(tie) || tie.runs());
        return running.length < all.length ? faultsAmong(running) : faults;
      }),
    );
  }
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
    private readonly launches: Launches,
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
    const expressions = readerOf(file, solution);
    const quoted = new Set(device.kernels.map(({ name }) => `"${name}"`));
    const loads = expressions.file.tokens.filter(({ text }) => quoted.has(text)).map(({ offset }) => offset);
    const hasNames = device.kernels.some(({ name }) => isWritten(name));
    const link = hasNames ? CSharpLink.of(this.survey.workspace, runtime, device.target) : undefined;
    const reach = this.launches.runtimes.reachOn(runtime);
    const runs = (): boolean => reach.runsAny(loads, expressions) && link?.mayLaunchFrom(file.path, reach) !== false;
    // Following the callers is costly, and is put off while there is nothing to compare.
    if (device.crossings.length > 0 && !runs()) return undefined;
    if (link) this.launches.noteTie({ runtime, path: file.path, build: device, runs });
    const host = new CSharpHost(file, assembly, engine, link?.argumentsFor(file.path, device, engine) ?? []);
    return { host, device, how: "names the kernel" };
  }
}
