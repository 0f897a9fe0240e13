import { type Crossing, interfaceOf } from "../../../apis/c-family/device/crossings";
import { kernelUseOf } from "../../../apis/c-family/device/kernel-use";
import { scanOf } from "../../../languages/csharp/scan";
import type { DotnetEngine } from "../../../layout/dotnet/engine";
import { harmOf } from "../../../link/harm";
import { likenessOf, nearName } from "../../../link/twins/likeness";
import { ifCertain } from "../../../model/certainty";
import { bestBy, unique, uniqueBy } from "../../../model/collections";
import type { SourceFile } from "../../../model/source";
import type { NamedRecord } from "../../../model/types";
import { Expressions } from "../../../semantics/csharp/expressions";
import { type Instance, structIn } from "../../../semantics/csharp/types";
import { type Assembly, solutionOf } from "../../../workspace/dotnet/solution";
import { isDoubtful } from "../../../workspace/doubt";
import { nearness } from "../../../workspace/paths";
import { unqualified, type View } from "../../../workspace/view";
import { csharpReader, diverges, nativeReader } from "../comparer";
import { lessSure } from "../pinvoke/harm";
import { hostsOfAssembly } from "../platforms/hosts";
import type { Reach } from "../platforms/reach";
import { Runtimes } from "../platforms/runtimes";
import type { DotnetSurvey } from "../survey";
import { type Argument, kernelArgumentsIn } from "./arguments";
import { type KernelProgram, MAY_EMBED_KERNEL, programFilesIn, programsEmbeddedIn, tieOf } from "./programs";
import { differenceOf } from "./values";

const MAY_LAUNCH = /Kernel|Cuda|Cloo|OpenCL|\.(cl|cu|ptx|cubin)"/;

/** Compares C# structs with those of the OpenCL and CUDA kernels that C# launches. */
export function checkKernelLaunches(survey: DotnetSurvey): void {
  const { workspace, sides } = survey;
  const solution = solutionOf(workspace);
  const outlineOf = (file: SourceFile) => solution.assemblyOf(file).compilation.outline(file);
  const inStrings = survey.files
    .filter(({ text }) => MAY_EMBED_KERNEL.test(text))
    .flatMap((file) => programsEmbeddedIn(outlineOf(file)));
  const programs = [...programFilesIn(workspace), ...inStrings];
  if (programs.length === 0) return;
  const reaches = new Runtimes(survey);

  for (const file of survey.files.filter(
    ({ path, text }) => survey.isWanted(path) && (MAY_LAUNCH.test(text) || MAY_EMBED_KERNEL.test(text)),
  )) {
    workspace.memory.pause();
    const strings = outlineOf(file).tokens.flatMap(({ kind, text }) =>
      kind === "string" ? text.replace(/^[$@]*"|"$/g, "") : [],
    );
    const strength = (program: KernelProgram): number => (program.source.file === file ? 2 : tieOf(strings, program));
    const tied = programs.filter((program) => strength(program) > 0);
    // Of the programs that share a kernel's name, the one that the file names wins, and then the nearest.
    const score = (program: KernelProgram): number =>
      strength(program) * 1e6 + nearness(file.path, program.source.file.path);
    const rivalsOf = ({ kernelNames }: KernelProgram) =>
      tied.filter((other) => other.kernelNames.some((name) => kernelNames.includes(name)));
    const all = sides.runtimes.map(({ native }) => native);
    const hosts = sides.hosts.areDefaults ? hostsOfAssembly(solution.assemblyOf(file), all) : all;
    const meant = sides.runtimes.filter(
      ({ native, managed }) => hosts.includes(native) && !solutionOf(workspace, managed).leavesOut(file),
    );
    const options = strings.filter((text) => /(^|\s)-D/.test(text)).join(" ");

    for (const { source: main, language } of tied.filter((program) =>
      bestBy(rivalsOf(program), score).includes(program),
    )) {
      const devices = sides.devices.filter(({ dialect = "opencl" }) => dialect === language);
      for (const target of devices) {
        const view = workspace.deviceView(main, target, definesIn(options));
        const runtimes = meant.filter(
          ({ native, managed }) =>
            language === "opencl" ||
            !sides.devicesAreDefaults ||
            (native.system === target.system && managed.processor === "x64"),
        );
        for (const runtime of view ? runtimes : []) {
          const { managed } = runtime;
          const own = solutionOf(workspace, managed);
          const assembly = own.assemblyOf(file);
          new Launches(survey, file, assembly, own.engineFor(assembly, managed), view as View, options).check(
            reaches.reachOn(runtime),
          );
        }
      }
    }
  }
}

/** Those with a plain value. Any other macro that the options mention is in doubt. */
function definesIn(options: string): { name: string; value: string }[] {
  const found = Array.from(options.matchAll(/(?:^|\s)-D ?(\w+)(?:=(\w+))?(?=\s|$)/g), ([, name = "", value = "1"]) => ({
    name,
    value,
  }));
  return found.filter(({ name, value }) => found.every((other) => other.name !== name || other.value === value));
}

const ownName = ({ definition }: Instance): string => definition.parts[0].name.text;

/** One C# file and one program, on one host and one device. */
class Launches {
  constructor(
    private readonly survey: DotnetSurvey,
    private readonly file: SourceFile,
    private readonly assembly: Assembly,
    private readonly engine: DotnetEngine,
    private readonly view: View,
    private readonly options: string,
  ) {}

  check(reach: Reach): void {
    const { compilation } = this.assembly;
    const { kernels, crossings } = interfaceOf(this.view);
    this.survey.kernels.push(...kernels.map(({ name }) => name.span));
    const quoted = new Set(kernels.map(({ name }) => `"${name.text}"`));
    const expressions = new Expressions(compilation, compilation.outline(this.file));
    const args = ifCertain(() => kernelArgumentsIn(expressions, new Set(kernels.map(({ name }) => name.text)))) ?? [];
    const loads = expressions.tokens.filter(({ text }) => quoted.has(text)).map(({ offset }) => offset);
    const launches = args.map(({ span }) => span.offset);
    if (!reach.runsAny(loads, expressions) || !reach.runsAny(launches, expressions)) return;
    for (const crossing of crossings) this.pair(crossing, args);
    for (const argument of args) this.weigh(argument);
  }

  private pair(crossing: Crossing, args: readonly Argument[]): void {
    const { survey, engine, view, assembly } = this;
    // A value that is given for a pointer is a handle, and says nothing of what lies behind it.
    const own = args.filter(({ kernel, index, isBuffer }) =>
      crossing.uses.some(
        ({ parameter, cast }) =>
          !cast &&
          parameter.index === index &&
          parameter.kernel.name.text === kernel &&
          isBuffer !== (parameter.space === "value"),
      ),
    );
    const passed = own.flatMap(({ type, kernel, index }) => {
      const twin = structIn(type);
      return twin && !twin.isBuiltIn ? { twin, evidence: `passed as argument ${index} of kernel '${kernel}'` } : [];
    });
    const named =
      own.length > 0
        ? []
        : this.namesakesOf(crossing).map((twin) => ({
            twin,
            evidence: "a like name and like members, in a project that names the kernel",
          }));
    if (passed.length + named.length === 0) survey.unpaired.push(crossing.named);
    for (const { twin, evidence } of uniqueBy([...passed, ...named], (each) => each.twin)) {
      const isSure = passed.length > 0 || likenessOf(engine.recordOf(twin), crossing.named.record).sameOrder;
      survey.comparer.enter({
        host: csharpReader(engine, assembly),
        device: nativeReader(view, survey.workspace, (macro) => this.maySet(macro)),
        hostType: engine.named(twin),
        deviceType: crossing.named,
        evidence,
        program: this.file.path,
        use: view.recipe.main.file.path,
        harmOf(divergence, host, device) {
          const harm = harmOf(divergence, host, device, crossing, "fills", kernelUseOf(crossing.uses, view));
          return isSure ? harm : lessSure(harm, "The two were paired by their names.");
        },
      });
    }
  }

  private namesakesOf({ named }: Crossing): Instance[] {
    const { compilation } = this.assembly;
    const wanted = nearName(unqualified(named.name));
    const candidates = [compilation, ...compilation.input.references()].flatMap((each) =>
      unique(
        each.input.files().flatMap((file) => [...scanOf(file).typeNames].filter((name) => nearName(name) === wanted)),
      )
        .flatMap((name) => each.definitionsNamed(name))
        .filter(({ keyword, typeParameters }) => keyword === "struct" && typeParameters.length === 0)
        .map(({ parts }) => each.instanceOf(parts[0])),
    );
    const likeness = (type: Instance) => likenessOf(this.engine.recordOf(type), named.record);
    // A program may keep its own `Light` beside the `GpuLight` that it sends.
    const distance = (type: Instance): number => nearness(this.file.path, this.engine.recordOf(type).span.file.path);
    const alike = candidates.filter((type) => likeness(type).overlap > 0.5);
    const isSent = (type: Instance): boolean =>
      alike.every((other) => other === type || ownName(other) !== ownName(type)) &&
      likeness(type).oneHoldsTheOther &&
      this.agrees(type, named);
    const sent = candidates.filter(isSent);
    const isExact = ({ fullName }: Instance): boolean => `.${fullName}`.endsWith(`.${unqualified(named.name)}`);
    const best = bestBy(sent.length > 0 ? sent : alike, (type) => distance(type) + Number(!isExact(type)) / 2);
    return best.length === 1 ? best : [];
  }

  private agrees(type: Instance, deviceType: NamedRecord): boolean {
    const { engine, view, survey } = this;
    const [host, device] = [csharpReader(engine), nativeReader(view, survey.workspace)];
    return !diverges({ host, device, hostType: engine.named(type), deviceType });
  }

  private weigh(argument: Argument): void {
    const { engine, view } = this;
    const { kernel, index, span } = argument;
    const parameter = interfaceOf(view).parameters.find(
      (each) => each.index === index && each.kernel.name.text === kernel,
    );
    const difference = parameter && differenceOf(argument, parameter, engine, view);
    if (!parameter || !difference) return;
    if (parameter.assumed.some((each) => this.maySet(each.macro) || isDoubtful(each, view, this.survey.workspace)))
      return;
    const { ours, theirs, ...harm } = difference;
    this.survey.argumentFaults.push({
      ...harm,
      callee: `kernel '${kernel}'`,
      subject: `parameter '${parameter.name}'`,
      host: { target: engine.target, span, is: ours },
      device: { target: view.target, span: parameter.span, is: theirs },
      program: this.file.path,
    });
  }

  /** Whether build options that are put together at run time may define a macro. */
  private maySet(macro: string): boolean {
    return this.options.includes(macro) || /-D ?(\{|$)/.test(this.options);
  }
}
