import ignore from "ignore";
import { bestBy, cached } from "../../model/collections";
import { ILGPU_VERSIONS } from "../../targets/dotnet";
import type { Files } from "../files";
import { dirname, isUnder, resolvePath } from "../paths";
import { type Framework, frameworkNamed } from "./frameworks";
import { Evaluation, type ProjectItem } from "./msbuild";

const IMPLICIT_USINGS =
  "System System.Collections.Generic System.IO System.Linq System.Threading System.Threading.Tasks";

export const implicitUsings = IMPLICIT_USINGS.split(" ").map((name) => `global using ${name};`);

/** What a `.csproj` says, for the newest of its target frameworks or for the runtime that was asked for. */
export class Project {
  readonly directory: string;
  readonly framework: Framework | undefined;
  readonly evaluation: Evaluation;
  /** It is built for 32-bit x86, and no configuration names a 64-bit platform. */
  readonly isX86: boolean;
  private readonly matchers = new Map<string, (path: string) => boolean>();

  constructor(
    readonly path: string,
    files: Files,
    runtime: number | undefined,
  ) {
    this.directory = dirname(path);
    const outer = new Evaluation(path, files);
    const names = [
      ...listIn(outer.property("TargetFramework") || outer.property("TargetFrameworks")),
      outer.property("TargetFrameworkVersion").replace("v", "net"),
    ].map((name) => name.toLowerCase());
    const [newest = ""] = bestBy(names, (name) => frameworkNamed(name)?.rank ?? -1);
    const chosen = runtime ? `net${runtime}.0${/-.*/.exec(newest)?.[0] ?? ""}` : newest;
    this.framework = frameworkNamed(chosen);
    this.evaluation = chosen === outer.property("TargetFramework") ? outer : new Evaluation(path, files, chosen);
    this.isX86 =
      ["PlatformTarget", "RuntimeIdentifier"].some((name) => /^(win\d*-)?x86$/i.test(this.evaluation.property(name))) &&
      !/(x|arm)64/i.test(files.source(path)?.text ?? "");
  }

  get symbols(): string[] {
    const { evaluation } = this;
    const own = evaluation.symbols;
    return evaluation.isSdkStyle ? [...own, "DEBUG", "TRACE", ...(this.framework?.symbols ?? [])] : own;
  }

  /** The major version of C#. Unless the project names one, its framework decides. */
  get languageVersion(): number {
    const named = this.evaluation.property("LangVersion");
    if (/^(latest|preview)/i.test(named)) return Number.POSITIVE_INFINITY;
    const { framework } = this;
    return Number.parseInt(named, 10) || (framework?.symbols.includes("NET") ? framework.runtime + 4 : 7);
  }

  get references(): string[] {
    return this.itemsOf("ProjectReference")
      .flatMap(({ values }) => listIn(values.get("include")))
      .map((path) => resolvePath(this.directory, path));
  }

  /** The C# that the SDK would generate for it. */
  get generatedSource(): string {
    const removed = this.itemsOf("Using").map(({ values }) => `global using ${values.get("remove")};`);
    const implicit = /^(enable|true)$/i.test(this.evaluation.property("ImplicitUsings")) ? implicitUsings : [];
    const usings = this.itemsOf("Using").flatMap(({ values }) => {
      const prefix = values.has("alias")
        ? `${values.get("alias")} = `
        : /true/i.test(values.get("static") ?? "")
          ? "static "
          : "";
      return listIn(values.get("include")).map((name) => `global using ${prefix}${name};`);
    });
    const attributes = this.itemsOf("AssemblyAttribute").map(({ values }) => `[assembly: ${values.get("include")}]`);
    if (/true/i.test(this.evaluation.property("DisableRuntimeMarshalling")))
      attributes.push("[assembly: DisableRuntimeMarshalling]");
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

  /** The runtime identifiers or the platform that it is limited to, such as `win-x64`. */
  get platforms(): string[] {
    const identifiers = listIn(
      this.evaluation.property("RuntimeIdentifiers") || this.evaluation.property("RuntimeIdentifier"),
    );
    const isDesktop =
      ["UseWPF", "UseWindowsForms"].some((name) => /true/i.test(this.evaluation.property(name))) ||
      this.itemsOf("Reference").some(({ values }) =>
        /^(System\.Windows\.Forms|PresentationFramework)\b/.test(values.get("include") ?? ""),
      );
    if (isDesktop) return ["windows"];
    return this.framework?.system ? [this.framework.system] : identifiers;
  }

  /** `isNearest` says that no other project lies between it and the file. */
  compiles(path: string, isNearest: boolean): boolean {
    const { evaluation, directory } = this;
    const byDefault =
      evaluation.isSdkStyle &&
      !["EnableDefaultItems", "EnableDefaultCompileItems"].some((name) => /false/i.test(evaluation.property(name)));
    let isIn = byDefault && isNearest && !isUnder(`${directory}/bin`, path) && !isUnder(`${directory}/obj`, path);
    for (const { values } of this.itemsOf("Compile")) {
      if (this.matches(values.get("include"), path) && !this.matches(values.get("exclude"), path)) isIn = true;
      else if (this.matches(values.get("remove"), path)) isIn = false;
    }
    return isIn;
  }

  private matches(patterns: string | undefined, path: string): boolean {
    return patterns !== undefined && cached(this.matchers, patterns, () => this.matcherFor(patterns))(path);
  }

  private matcherFor(patterns: string): (path: string) => boolean {
    const relative = (path: string): string => path.replace(/^(\w:)?\//, "");
    const full = listIn(patterns).map((pattern) => resolvePath(this.directory, pattern).toLowerCase());
    if (!patterns.includes("*")) return (path) => full.includes(path.toLowerCase());
    const globs = ignore().add(
      full.map((pattern) => `/${relative(pattern).replace(/[[\]]/g, "\\$&").replace("**.", "**/*.")}`),
    );
    return (path) => globs.ignores(relative(path));
  }

  private itemsOf(type: string): ProjectItem[] {
    return this.evaluation.items.filter((item) => item.type === type);
  }
}

function listIn(text = ""): string[] {
  return text
    .split(";")
    .map((each) => each.trim())
    .filter(Boolean);
}
