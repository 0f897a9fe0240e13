import type { SymbolTable } from "../../languages/csharp/directives";
import { DotnetEngine } from "../../layout/dotnet/engine";
import { cached, groupBy } from "../../model/collections";
import { SourceFile } from "../../model/source";
import { Compilation } from "../../semantics/csharp/compilation";
import { type DotnetTarget, ILGPU_VERSIONS } from "../../targets/dotnet";
import { libraryFiles } from "../../targets/dotnet-library";
import { dirname, extensionOf, isUnder, nearness } from "../paths";
import type { Workspace } from "../workspace";
import { FRAMEWORK_SYMBOL, frameworkNamed, NEWEST_RUNTIME } from "./frameworks";
import { implicitUsings, Project } from "./project";
import { csharpFilesAmong, isCSharp } from "./sources";

/** The files that are compiled together, with the project that says so, if there is one. */
export interface Assembly {
  readonly project: Project | undefined;
  readonly compilation: Compilation;
}

const GUESSED_USINGS = new SourceFile("<implicit usings>", implicitUsings.join("\n"));

const solutions = new WeakMap<Workspace, Map<number | undefined, Solution>>();

/** The C# of a workspace, as it is built for a target's runtime or else for each project's own. */
export function solutionOf(workspace: Workspace, target?: DotnetTarget): Solution {
  const runtime = target?.version && target.scheme !== "ilgpu" ? Number.parseInt(target.version, 10) : undefined;
  const known = cached(solutions, workspace, () => new Map());
  return cached(known, runtime, () => new Solution(workspace, runtime));
}

export class Solution {
  private readonly projectPaths: ReadonlyMap<string, readonly string[]>;
  private readonly projects = new Map<string, Project>();
  private readonly assemblies = new Map<Project | undefined, Assembly>();
  private readonly libraries = new Map<number, Compilation>();
  private readonly engines = new Map<Assembly, Map<DotnetTarget, DotnetEngine>>();
  private readonly owners = new Map<string, Project | null>();

  constructor(
    private readonly workspace: Workspace,
    private readonly runtime: number | undefined,
  ) {
    this.projectPaths = groupBy(
      workspace.files.project.filter((path) => extensionOf(path) === ".csproj"),
      dirname,
    );
  }

  assemblyOf({ path }: SourceFile): Assembly {
    return this.assemblyFor(this.ownerOf(path));
  }

  engineFor(assembly: Assembly, target: DotnetTarget): DotnetEngine {
    const ilgpu = (target.scheme === "ilgpu" && target.version) || this.ilgpuVersionOf(assembly);
    const known = cached(this.engines, assembly, () => new Map());
    return cached(
      known,
      target,
      () => new DotnetEngine(target, assembly.compilation.runtime, ilgpu ?? (ILGPU_VERSIONS.at(-1) as string)),
    );
  }

  /** Undefined unless its project, or one that it refers to, has the package or is ILGPU itself. */
  ilgpuVersionOf({ project }: Assembly): string | undefined {
    const projects = project ? [project, ...this.referencesOf(project)] : [];
    const isIlgpu = projects.some(({ path }) => path.endsWith("/ILGPU.csproj"));
    return (
      projects.flatMap(({ ilgpuVersion }) => ilgpuVersion ?? [])[0] ?? (isIlgpu ? ILGPU_VERSIONS.at(-1) : undefined)
    );
  }

  private projectAt(path: string): Project {
    return cached(this.projects, path, () => new Project(path, this.workspace.files, this.runtime));
  }

  private nearestProjects(path: string): readonly string[] {
    const directory = dirname(path);
    return this.projectPaths.get(directory) ?? (directory === path ? [] : this.nearestProjects(directory));
  }

  /** The nearest project that compiles the file, or else one that links it in from elsewhere. */
  private ownerOf(path: string): Project | undefined {
    const find = (): Project | null => {
      const nearest = this.nearestProjects(path).map((each) => this.projectAt(each));
      const own = bestFirst(nearest).find((project) => project.compiles(path, true));
      const all = own ? [] : [...this.projectPaths.values()].flat().map((each) => this.projectAt(each));
      return own ?? bestFirst(all).find((project) => project.compiles(path, false)) ?? null;
    };
    return cached(this.owners, path, find) ?? undefined;
  }

  private referencesOf(project: Project): Project[] {
    const reached = new Set([project]);
    for (const { references } of reached)
      for (const path of references) if (this.workspace.files.source(path)) reached.add(this.projectAt(path));
    return [...reached].slice(1);
  }

  private assemblyFor(project: Project | undefined): Assembly {
    return cached(this.assemblies, project, () => {
      const runtime = project?.framework?.runtime ?? this.runtime ?? NEWEST_RUNTIME;
      let files: readonly SourceFile[] | undefined;
      let references: readonly Compilation[] | undefined;
      const compilation = new Compilation({
        runtime,
        symbols: this.symbolsOf(project, runtime),
        library: this.libraryFor(runtime),
        defaultsFields: (project?.languageVersion ?? 0) >= 11,
        nearness: project ? undefined : nearness,
        files: () => (files ??= this.filesOf(project)),
        references: () =>
          (references ??= (project ? this.referencesOf(project) : []).map(
            (each) => this.assemblyFor(each).compilation,
          )),
        report: (path, reason) => this.workspace.files.report(path, reason),
        hasTemplates: () =>
          this.workspace.files.project.some(
            (path) => extensionOf(path) === ".tt" && isUnder(project?.directory ?? "/", path),
          ),
      });
      return { project, compilation };
    });
  }

  private filesOf(project: Project | undefined): SourceFile[] {
    const { workspace } = this;
    const belongs = (path: string): boolean =>
      project ? project.compiles(path, this.nearestProjects(path).includes(project.path)) : !this.ownerOf(path);
    const own = csharpFilesAmong(
      workspace.files.project.filter((path) => isCSharp(workspace, path) && belongs(path)),
      workspace,
    );
    return [...own, project ? new SourceFile("<project>", project.generatedSource) : GUESSED_USINGS];
  }

  private symbolsOf(project: Project | undefined, runtime: number): SymbolTable {
    const { flags } = this.workspace;
    const given = new Set([...flags.project.commonDefines, ...flags.defines].map(({ name }) => name));
    // A symbol that some variant defines is certain not to be defined in the others.
    const settled = Object.keys(flags.project.configuration.written.variants ?? {})
      .flatMap((variant) => flags.project.forVariant(variant).commonDefines)
      .map(({ name }) => name)
      .concat(...given);
    const isUnsure = (name: string): boolean =>
      name === "DEBUG" || project?.evaluation.unsureSymbols.has(name) === true;
    const byFramework =
      project?.framework || project?.evaluation.isSdkStyle === false
        ? []
        : (frameworkNamed(`net${runtime}.0`)?.symbols ?? []);
    const defined = new Set([...given, ...(project?.symbols ?? []), ...byFramework]);
    return (name) => ({
      isDefined: defined.has(name),
      isAssumed: !settled.includes(name) && !FRAMEWORK_SYMBOL.test(name) && (!defined.has(name) || isUnsure(name)),
    });
  }

  private libraryFor(runtime: number): Compilation {
    return cached(this.libraries, runtime, () => {
      const defined = frameworkNamed(`net${runtime}.0`)?.symbols ?? [];
      const symbols: SymbolTable = (name) => ({ isDefined: defined.includes(name), isAssumed: false });
      return new Compilation({ runtime, symbols, files: () => libraryFiles, references: () => [] });
    });
  }
}

function bestFirst(projects: readonly Project[]): Project[] {
  return projects.toSorted((a, b) => (b.framework?.rank ?? 0) - (a.framework?.rank ?? 0));
}
