import type { SymbolTable } from "../../languages/csharp/directives";
import { DotnetEngine } from "../../layout/dotnet/engine";
import type { Assumption } from "../../model/certainty";
import { cached, groupBy, unique } from "../../model/collections";
import { SourceFile } from "../../model/source";
import { Compilation } from "../../semantics/csharp/compilation";
import { type DotnetTarget, ILGPU_VERSIONS } from "../../targets/dotnet";
import { libraryFiles } from "../../targets/dotnet-library";
import type { System } from "../../targets/target";
import { dirname, extensionOf, isUnder, nearness } from "../paths";
import type { Workspace } from "../workspace";
import { FRAMEWORK_SYMBOL, frameworkNamed, NEWEST_RUNTIME } from "./frameworks";
import { implicitUsings, Project } from "./project";
import { csharpFilesAmong, isCSharp } from "./sources";
import { Unity } from "./unity";

/** The files that are compiled together, with the project that says so, if there is one. */
export interface Assembly {
  readonly project: Project | undefined;
  readonly compilation: Compilation;
  readonly solution: Solution;
  /** The conditional symbols that the project or the user defines in every build. */
  readonly ownSymbols: readonly string[];
}

/** What is assumed of a file that a project compiles under a condition that is not certain. */
export const UNSURE_FILE: Assumption = { macro: "its file", value: "among those that the project compiles" };

const GUESSED_USINGS = new SourceFile("<implicit usings>", implicitUsings.join("\n"));

/** The build that a solution stands for. */
interface Setting {
  /** Undefined leaves the runtime to each project. */
  readonly runtime: number | undefined;
  readonly system: System;
  /** The conditional symbols that are set otherwise than in the usual build. */
  readonly flipped: readonly string[];
  /** Each project is built for its oldest target framework, and not for its newest. */
  readonly isOldest?: boolean;
}

const USUAL_SYSTEM = "linux";
const SYSTEMS: readonly System[] = ["linux", "windows", "macos"];

const solutions = new WeakMap<Workspace, Map<string, Solution>>();

/** The C# of a workspace, as it is built on a target's system, for its runtime or else for each project's own. */
export function solutionOf(workspace: Workspace, target?: DotnetTarget): Solution {
  const runtime = target?.version && target.scheme !== "ilgpu" ? Number.parseInt(target.version, 10) : undefined;
  return solutionFor(workspace, { runtime, system: USUAL_SYSTEM, flipped: [] }).on(target?.system ?? USUAL_SYSTEM);
}

function solutionFor(workspace: Workspace, setting: Setting): Solution {
  const known = cached(solutions, workspace, () => new Map());
  const { runtime, system, flipped, isOldest = false } = setting;
  return cached(known, [runtime, system, isOldest, ...flipped].join(), () => new Solution(workspace, setting));
}

export class Solution {
  /** The same build with no symbol flipped, which has evaluated the projects. */
  private readonly base: Solution;
  private readonly unity: Unity | undefined;
  private readonly projectPaths: ReadonlyMap<string, readonly string[]>;
  private readonly projects = new Map<string, Project>();
  private readonly assemblies = new Map<Project | undefined, Assembly>();
  private readonly libraries = new Map<number, Compilation>();
  private readonly engines = new Map<Assembly, Map<DotnetTarget, DotnetEngine>>();
  private readonly owners = new Map<string, Project | null>();
  private readonly bySystem = new Map<System, Solution>();

  constructor(
    private readonly workspace: Workspace,
    private readonly setting: Setting,
  ) {
    this.base = setting.flipped.length > 0 ? solutionFor(workspace, { ...setting, flipped: [] }) : this;
    this.unity = this.base === this ? Unity.in(workspace.files) : this.base.unity;
    this.projectPaths = groupBy(
      workspace.files.project.filter((path) => extensionOf(path) === ".csproj"),
      dirname,
    );
  }

  /** The build on a system. It is this very one unless some project then gives the compiler something else. */
  on(system: System): Solution {
    return cached(this.bySystem, system, () => {
      const other = solutionFor(this.workspace, { ...this.setting, system });
      const differs = ({ readsSystem, key, path }: Project): boolean =>
        readsSystem && other.projectAt(path).key !== key;
      return other !== this && (this.unity || this.allProjects.some(differs)) ? other : this;
    });
  }

  /** The same build, for the oldest of each project's target frameworks. Undefined where no project has several. */
  get oldest(): Solution | undefined {
    const hasSeveral = !this.setting.runtime && this.allProjects.some(({ frameworks }) => frameworks.length > 1);
    return hasSeveral ? solutionFor(this.workspace, { ...this.setting, isOldest: true }) : undefined;
  }

  /** The build in which some more conditional symbols are set the other way. */
  flipping(symbols: readonly string[]): Solution {
    return solutionFor(this.workspace, {
      ...this.setting,
      flipped: unique([...this.setting.flipped, ...symbols]).sort(),
    });
  }

  /** Whether the projects leave a file out of this build, and it is not merely one that has no project. */
  leavesOut({ path }: SourceFile): boolean {
    if (this.ownerOf(path)) return false;
    const isRemoved = this.nearestProjects(path).some((each) => this.projectAt(each).compiled.alwaysRemoves(path));
    return (
      (isRemoved && !this.workspace.files.named.has(path)) || SYSTEMS.some((system) => this.on(system).ownerOf(path))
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
    const { runtime, system, isOldest } = this.setting;
    return cached(this.base.projects, path, () => {
      const newest = new Project(path, this.workspace.files, runtime, system);
      return isOldest ? (bestFirst(newest.variants).at(-1) ?? newest) : newest;
    });
  }

  private get allProjects(): Project[] {
    return [...this.projectPaths.values()].flat().map((path) => this.projectAt(path));
  }

  private nearestProjects(path: string): readonly string[] {
    const directory = dirname(path);
    return this.projectPaths.get(directory) ?? (directory === path ? [] : this.nearestProjects(directory));
  }

  /** The nearest project that compiles the file for some framework, or else one that links it in from elsewhere. */
  private ownerOf(path: string): Project | undefined {
    const find = (): Project | null => {
      const nearest = this.nearestProjects(path).map((each) => this.projectAt(each));
      const compiles = ({ compiled }: Project): boolean => compiled.has(path);
      const among = (projects: readonly Project[]): Project | undefined => bestFirst(projects).find(compiles);
      return among(nearest) ?? among(nearest.flatMap(({ variants }) => variants)) ?? among(this.allProjects) ?? null;
    };
    return cached(this.base.owners, path, find) ?? undefined;
  }

  private referencesOf(project: Project): Project[] {
    const reached = new Set([project]);
    for (const { references } of reached)
      for (const path of references) if (this.workspace.files.source(path)) reached.add(this.projectAt(path));
    return [...reached].slice(1);
  }

  private assemblyFor(project: Project | undefined): Assembly {
    return cached(this.assemblies, project, () => {
      const runtime = project?.framework?.runtime ?? this.setting.runtime ?? NEWEST_RUNTIME;
      let files: readonly SourceFile[] | undefined;
      let references: readonly Compilation[] | undefined;
      const compilation = new Compilation({
        runtime,
        symbols: this.symbolsOf(project, runtime),
        library: this.libraryFor(runtime),
        nearness: project ? undefined : nearness,
        files: () => (files ??= this.filesOf(project)),
        references: () =>
          (references ??= (project ? this.referencesOf(project) : []).map(
            (each) => this.assemblyFor(each).compilation,
          )),
        doubtOn: ({ path }) =>
          (project ? [project] : this.allProjects).some(({ compiled }) => compiled.isUnsureOf(path))
            ? UNSURE_FILE
            : undefined,
        report: (path, reason) => this.workspace.files.report(path, reason),
        hasTemplates: () =>
          this.workspace.files.project.some(
            (path) => extensionOf(path) === ".tt" && isUnder(project?.directory ?? "/", path),
          ),
      });
      const sure = project?.ownSymbols.filter((name) => !project.evaluation.isOpenSymbol(name)) ?? [];
      return { project, compilation, solution: this, ownSymbols: [...this.givenSymbols, ...sure] };
    });
  }

  private filesOf(project: Project | undefined): SourceFile[] {
    const { workspace } = this;
    const paths = workspace.files.project;
    const own = csharpFilesAmong(
      project
        ? paths.filter((path) => project.compiled.has(path))
        : paths.filter((path) => isCSharp(workspace, path) && !this.ownerOf(path)),
      workspace,
    );
    return [...own, project ? new SourceFile("<project>", project.generatedSource) : GUESSED_USINGS];
  }

  private get givenSymbols(): string[] {
    const { flags } = this.workspace;
    return [...flags.project.commonDefines, ...flags.defines].map(({ name }) => name);
  }

  private symbolsOf(project: Project | undefined, runtime: number): SymbolTable {
    const { flags } = this.workspace;
    const given = this.givenSymbols;
    // A symbol that some variant defines is certain not to be defined in the others.
    const settled = Object.keys(flags.project.configuration.written.variants ?? {})
      .flatMap((variant) => flags.project.forVariant(variant).commonDefines)
      .map(({ name }) => name)
      .concat(...given);
    const isUnsure = (name: string): boolean => name === "DEBUG" || project?.evaluation.isOpenSymbol(name) === true;
    const byFramework =
      project?.framework || project?.evaluation.isSdkStyle === false
        ? []
        : (frameworkNamed(`net${runtime}.0`)?.symbols ?? []);
    const defined = new Set([...given, ...(project?.symbols ?? []), ...byFramework]);
    const isAssumed = (name: string): boolean =>
      FRAMEWORK_SYMBOL.test(name) ? project?.hasUnknownFramework === true : !defined.has(name) || isUnsure(name);
    return (name) => {
      const inUnity = project || settled.includes(name) ? undefined : this.unity?.defines(name, this.setting.system);
      if (inUnity !== undefined) return { isDefined: inUnity, isAssumed: false };
      return {
        isDefined: defined.has(name) !== this.setting.flipped.includes(name),
        isAssumed: !settled.includes(name) && isAssumed(name),
      };
    };
  }

  private libraryFor(runtime: number): Compilation {
    return cached(this.base.libraries, runtime, () => {
      const defined = frameworkNamed(`net${runtime}.0`)?.symbols ?? [];
      const symbols: SymbolTable = (name) => ({ isDefined: defined.includes(name), isAssumed: false });
      return new Compilation({ runtime, symbols, files: () => libraryFiles, references: () => [] });
    });
  }
}

function bestFirst(projects: readonly Project[]): Project[] {
  return projects.toSorted((a, b) => (b.framework?.rank ?? 0) - (a.framework?.rank ?? 0));
}
