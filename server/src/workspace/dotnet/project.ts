import { bestBy } from "../../model/collections";
import { ILGPU_VERSIONS } from "../../targets/dotnet";
import type { System } from "../../targets/target";
import type { Files } from "../files";
import { dirname } from "../paths";
import { CompiledFiles } from "./compiled-files";
import { choicesFor, configurationsOf } from "./configurations";
import { type Framework, frameworkNamed } from "./frameworks";
import { booleanIn } from "./msbuild/conditions";
import { Evaluation, type ProjectItem } from "./msbuild/evaluation";
import { listIn, UNKNOWN } from "./msbuild/expansion";
import { pathsMatching } from "./msbuild/globs";
import { systemsIn } from "./systems";

const IMPLICIT_USINGS =
  "System System.Collections.Generic System.IO System.Linq System.Threading System.Threading.Tasks";

export const implicitUsings = IMPLICIT_USINGS.split(" ").map((name) => `global using ${name};`);

/** What a `.csproj` says, for the newest of its target frameworks or for the runtime that was asked for. */
export class Project {
  readonly directory: string;
  readonly framework: Framework | undefined;
  readonly evaluation: Evaluation;
  /** All of its target frameworks that are known. */
  readonly frameworks: readonly Framework[];
  readonly compiled: CompiledFiles;
  /** It is built for 32-bit x86, and no configuration names a 64-bit platform. */
  readonly isX86: boolean;
  /** Whether a build on another system may come out otherwise. */
  readonly readsSystem: boolean;
  private readonly otherNames: readonly string[];
  private isMapped: boolean | undefined;
  private others: readonly Project[] | undefined;

  constructor(
    readonly path: string,
    private readonly files: Files,
    private readonly runtime: number | undefined,
    private readonly system: System = "linux",
    /** Builds it for this one of its target frameworks alone. */
    only?: string,
  ) {
    this.directory = dirname(path);
    const usual = new Evaluation(path, files, system);
    const choices = choicesFor(system, usual);
    const outer = choices ? new Evaluation(path, files, system, choices) : usual;
    const named = listIn(only || outer.property("TargetFramework") || outer.property("TargetFrameworks"));
    const names = (named.length > 0 ? named : [outer.property("TargetFrameworkVersion").replace("v", "net")]).map(
      (name) => name.toLowerCase(),
    );
    this.frameworks = names.flatMap((name) => frameworkNamed(name) ?? []);
    const best = bestBy(names, (name) => frameworkNamed(name)?.rank ?? -1);
    const newest = best.find((name) => !name.includes("-")) ?? best[0] ?? "";
    const chosen = runtime ? `net${runtime}.0${/-.*/.exec(newest)?.[0] ?? ""}` : newest;
    this.otherNames = names.filter((name) => name !== newest);
    this.framework = frameworkNamed(chosen);
    const isEvaluated = chosen === outer.property("TargetFramework").toLowerCase() || (named.length === 0 && !runtime);
    this.evaluation = isEvaluated ? outer : new Evaluation(path, files, system, { ...choices, framework: chosen });
    this.readsSystem =
      outer.readsSystem || this.evaluation.readsSystem || systemsIn(configurationsOf(usual).join(" ")).length > 0;
    this.compiled = new CompiledFiles(this.evaluation);
    this.isX86 =
      ["PlatformTarget", "RuntimeIdentifier", "RuntimeIdentifiers"].some((name) =>
        /^(win\d*-)?x86$/i.test(this.evaluation.property(name)),
      ) && !/(x|arm)64/i.test(files.source(path)?.text ?? "");
  }

  /** Its builds for its other target frameworks. */
  get variants(): readonly Project[] {
    const { path, files, runtime, system } = this;
    this.others ??= runtime ? [] : this.otherNames.map((name) => new Project(path, files, runtime, system, name));
    return this.others;
  }

  /** Equal for two builds of the project that give the compiler the same. */
  get key(): string {
    const { symbols, compiled, references, generatedSource, runtimeIdentifiers } = this;
    return [symbols, compiled.key, references, generatedSource, runtimeIdentifiers].join("\n");
  }

  /** Those that its files define, without the ones that the SDK adds at the end. */
  get ownSymbols(): string[] {
    return this.evaluation
      .property("DefineConstants")
      .split(/[;,\s]+/)
      .filter(Boolean);
  }

  get symbols(): string[] {
    const { evaluation, ownSymbols } = this;
    if (!evaluation.isSdkStyle) return ownSymbols;
    const configuration = evaluation.property("Configuration").toUpperCase().replace(/[-. ]/g, "_");
    return [
      ...ownSymbols,
      ...(this.isOn("DisableImplicitConfigurationDefines") ? [] : [configuration]),
      ...(this.isOn("DisableImplicitFrameworkDefines") ? [] : (this.framework?.symbols ?? [])),
    ];
  }

  /** Whether it names a target framework that cannot be worked out, so that the framework's symbols are a guess. */
  get hasUnknownFramework(): boolean {
    const named = this.evaluation.property("TargetFramework") + this.evaluation.property("TargetFrameworks");
    return named.includes(UNKNOWN) || (!this.framework && named !== "");
  }

  /** Whether it builds a program, whose public members nothing else calls. */
  get isProgram(): boolean {
    return /exe$/i.test(this.evaluation.property("OutputType"));
  }

  get references(): string[] {
    return this.itemsOf("ProjectReference")
      .filter(({ values }) => booleanIn(values.get("referenceoutputassembly")) !== false)
      .flatMap(({ values }) => listIn(values.get("include")))
      .flatMap((pattern) => (pattern.includes(UNKNOWN) ? [] : pathsMatching(pattern, this.directory, this.files)));
  }

  /** The C# that the SDK would generate for it. */
  get generatedSource(): string {
    const removed = this.itemsOf("Using").map(({ values }) => `global using ${values.get("remove")};`);
    const implicit = /^(enable|true)$/i.test(this.evaluation.property("ImplicitUsings")) ? implicitUsings : [];
    const usings = this.itemsOf("Using").flatMap(({ values }) => {
      const modifier = /true/i.test(values.get("static") ?? "") ? "static " : "";
      const prefix = values.has("alias") ? `${values.get("alias")} = ` : modifier;
      return listIn(values.get("include")).map((name) => `global using ${prefix}${name};`);
    });
    const attributes = this.itemsOf("AssemblyAttribute").map(({ values }) => {
      const argument = values.has("_parameter1") ? JSON.stringify(values.get("_parameter1")) : "";
      return `[assembly: ${values.get("include")}(${argument})]`;
    });
    if (this.isOn("DisableRuntimeMarshalling")) attributes.push("[assembly: DisableRuntimeMarshalling]");
    if (this.itemsOf("InternalsVisibleTo").length > 0) attributes.push("[assembly: InternalsVisibleTo]");
    return [...implicit, ...usings]
      .filter((line) => !removed.includes(line))
      .concat(attributes)
      .join("\n");
  }

  /** Undefined unless it refers to the package. A version that is not known counts as the nearest that is. */
  get ilgpuVersion(): string | undefined {
    const isIlgpu = ({ values }: ProjectItem): boolean =>
      /^ILGPU(\.Algorithms)?$/i.test(values.get("include") ?? values.get("update") ?? "");
    const references = this.itemsOf("PackageReference").filter(isIlgpu);
    if (references.length === 0) return undefined;
    const given = [
      ...references.map(({ values }) => values.get("versionoverride") ?? values.get("version")),
      ...(references.some(({ values }) => values.has("versionoverride"))
        ? []
        : this.itemsOf("PackageVersion").filter(isIlgpu)
      ).map(({ values }) => values.get("version")),
    ].flatMap((version) => /\d[\d.*]*/.exec(version ?? "")?.[0].replaceAll("*", "999") ?? []);
    const isReached = (known: string): boolean =>
      given.some((version) => version.localeCompare(known, "en", { numeric: true }) >= 0);
    return given.length > 0 ? (ILGPU_VERSIONS.findLast(isReached) ?? ILGPU_VERSIONS[0]) : ILGPU_VERSIONS.at(-1);
  }

  /** The runtime identifiers, such as `win-x64`, that it is published for. */
  get runtimeIdentifiers(): string[] {
    const given = ["RuntimeIdentifiers", "RuntimeIdentifier"].flatMap(
      (name) => this.evaluation.properties.get(name) ?? [],
    );
    const usual = given.flatMap(({ text }) => listIn(text));
    // What another configuration names counts too, as far as its system goes.
    return usual.length > 0 ? [...usual, ...given.flatMap(({ openWords }) => [...openWords])] : [];
  }

  /** Whether a `.config` file beside it tells Mono what its libraries are called on other systems. */
  get hasDllMap(): boolean {
    const isMap = (path: string): boolean =>
      path.endsWith(".config") &&
      dirname(path) === this.directory &&
      this.files.source(path)?.text.includes("<dllmap") === true;
    this.isMapped ??= this.files.project.some(isMap);
    return this.isMapped;
  }

  /** Whether it uses WPF, Windows Forms or WinUI. */
  get isWindowsDesktop(): boolean {
    return (
      ["UseWPF", "UseWindowsForms", "UseWinUI"].some((name) => this.isOn(name)) ||
      this.itemsOf("FrameworkReference").some(({ values }) => values.get("include")?.includes("WindowsDesktop")) ||
      this.itemsOf("Reference").some(({ values }) =>
        /^(System\.Windows\.Forms|PresentationFramework)\b/.test(values.get("include") ?? ""),
      )
    );
  }

  private isOn(property: string): boolean {
    return booleanIn(this.evaluation.property(property)) === true;
  }

  private itemsOf(type: string): ProjectItem[] {
    return this.evaluation.items.filter((item) => item.holds && item.type === type.toLowerCase());
  }
}
