import { SILENT } from "./boundary/boundary";
import { type AllSides, findWholeBoundary } from "./boundary/whole";
import { type Analysis, compatibleFixes, fixesFor, type VariantAnalysis, withEdits } from "./fixes/verify";
import { Grammar } from "./languages/c-family/grammar";
import { findCSharpGrammarIn } from "./languages/csharp/grammar";
import { listLayouts } from "./layouts";
import { type Group, unique } from "./model/collections";
import { isSafe } from "./model/edit";
import { spanKey } from "./model/source";
import { Baseline } from "./policy/baseline";
import { layoutChanges } from "./policy/layout-changed";
import { crossingTypesOf } from "./policy/lock";
import { Setup } from "./policy/setup";
import { wanted } from "./policy/sift";
import { mergedBoundary, mergedFindings } from "./policy/variants";
import type {
  AppliedFix,
  BoundaryRequest,
  CheckResult,
  Coverage,
  FixResult,
  LayoutRequest,
  LayoutResult,
  PairsResult,
  Request,
  StoredResult,
} from "./request";
import { runRules } from "./rules/all";
import { sidesOf } from "./sides";
import { CompileCommands, databaseNear } from "./workspace/build/compile-commands";
import { ProjectFlags, parseDefine } from "./workspace/build/file-flags";
import type { Configuration } from "./workspace/configuration/configuration";
import { existingPath } from "./workspace/discovery";
import { selectedCSharp } from "./workspace/dotnet/sources";
import { isReadable, kindOf } from "./workspace/file-kinds";
import { FileListing } from "./workspace/file-listing";
import type { FileSystem } from "./workspace/file-system";
import { Files } from "./workspace/files";
import { InputError, suggestion } from "./workspace/input-error";
import { Memory } from "./workspace/memory";
import { resolvePath } from "./workspace/paths";
import { Workspace } from "./workspace/workspace";

/** The one entry to the analysis. It writes nothing. A wrong request throws `InputError`; a bad source file never throws. */
export class Service {
  private readonly setups = new WeakMap<Memory, Setup>();

  private constructor(
    private readonly fs: FileSystem,
    private readonly grammar: Grammar,
  ) {}

  static async start(fs: FileSystem, grammarDirectory: string): Promise<Service> {
    findCSharpGrammarIn(grammarDirectory);
    return new Service(fs, await Grammar.load(grammarDirectory));
  }

  check(request: BoundaryRequest): CheckResult {
    return resultOf(this.analyse(this.open(request, false), request));
  }

  /** Applies verified fixes in memory until none is left. The result holds the new contents. */
  fix(request: BoundaryRequest): FixResult {
    const first = this.open(request, false);
    const applied: AppliedFix[] = [];
    let analysis = this.analyse(first, request);
    let result = resultOf(analysis);
    for (;;) {
      const allowed = new Map([...result.fixes].filter(([, fix]) => request.unsafeFixes || isSafe(fix)));
      if (allowed.size === 0) break;
      const chosen = compatibleFixes(allowed, analysis);
      const edits = chosen.flatMap(([, fix]) => fix.edits);
      applied.push(...chosen.map(([finding, { title }]) => ({ finding, title })));
      analysis = this.analyse(withEdits(analysis.workspace, edits), request);
      result = resultOf(analysis);
    }
    const changes = Array.from(analysis.workspace.files.changed, ([path, after]) => ({
      path,
      before: first.files.bytes(path),
      after,
    }));
    return { ...result, applied, changes };
  }

  pairs(request: BoundaryRequest): PairsResult {
    const workspace = this.open(request, false);
    const variants = this.search(workspace, request);
    return { boundary: mergedBoundary(boundariesOf(variants)), ...coverageOf(workspace) };
  }

  layout(request: LayoutRequest): LayoutResult {
    const workspace = this.open(request, true);
    return { listed: listLayouts(workspace, request), ...coverageOf(workspace) };
  }

  lock(request: BoundaryRequest): StoredResult {
    const workspace = this.open(request, false);
    const { lock } = this.setupOf(workspace);
    const variants = this.search(workspace, request);
    const types = new Map(
      variants.map((each) => [each.workspace.flags.project.variant, crossingTypesOf(each.boundary)]),
    );
    const locked = [...types.values()].flat().filter(({ shapes }) => shapes.length > 0);
    return {
      path: lock.path,
      text: lock.textWith(types, (path) => workspace.files.covers(path), request.variant),
      count: unique(locked.map(({ span, name }) => spanKey(span) + name)).length,
      boundary: mergedBoundary(boundariesOf(variants)),
      ...coverageOf(workspace),
    };
  }

  /** Every finding of the run, whatever a baseline says of it now. */
  baseline(request: BoundaryRequest, file: string): StoredResult {
    const workspace = this.open(request, false);
    const path = resolvePath(request.cwd, file);
    const baseline = this.fs.stat(path) ? Baseline.read(path, this.fs) : Baseline.empty(path);
    const { findings, boundary } = this.analyseInFull(workspace, request);
    const text = baseline.textWith(findings, (each) => workspace.files.covers(each));
    return { path, text, count: findings.length, boundary, ...coverageOf(workspace) };
  }

  /** For a caller that keeps the workspace from one edit to the next. */
  analyse(workspace: Workspace, request: BoundaryRequest): Analysis {
    const { baseline } = this.setupOf(workspace);
    const analysis = this.analyseInFull(workspace, request);
    const sifted = baseline?.sift(analysis.findings, (path) => workspace.files.covers(path));
    if (!sifted) return analysis;
    return {
      ...analysis,
      findings: sifted.fresh,
      baseline: { hidden: analysis.findings.length - sifted.fresh.length, gone: sifted.gone },
    };
  }

  /** A side that the request does not name is the configuration's, or else has its defaults. */
  targetNames(
    { flags }: Workspace,
    { hosts, devices }: BoundaryRequest,
  ): Record<"hosts" | "devices", readonly string[]> {
    const { written } = flags.project.configuration;
    return {
      hosts: hosts?.length ? hosts : (written.hosts ?? []),
      devices: devices?.length ? devices : (written.devices ?? []),
    };
  }

  /** Under the first variant. `wide` lets files outside the paths count as a header's includers. */
  open(request: Request, wide: boolean): Workspace {
    const { fs } = this;
    const { cwd, paths, includeDirectories = [], defines = [], language, setup = Setup.find(request, fs) } = request;
    const { configuration } = setup;
    const listing = new FileListing(fs, cwd, paths, (path) =>
      configuration.matches(configuration.written.exclude ?? [], path),
    );
    const files = new Files(fs, listing);
    const flags = {
      defines: defines.map(parseDefine),
      includeDirectories: includeDirectories.map((directory) => existingPath(directory, cwd, fs)),
      language,
      project: new ProjectFlags(
        configuration,
        this.commandsFor(configuration, listing),
        variantsOf(configuration, request)[0],
      ),
    };
    const unknown = [...files.named].filter(
      (path) => !language && !isReadable(kindOf(path)) && kindOf(path) !== "csharp",
    );
    for (const path of unknown)
      files.report(path, "its extension names no language that is read; choose one with --language");
    const memory = new Memory(this.grammar);
    this.setups.set(memory, setup);
    return new Workspace(files, flags, memory, wide);
  }

  private setupOf({ memory }: Workspace): Setup {
    return this.setups.get(memory) as Setup;
  }

  private commandsFor(configuration: Configuration, { folders, roots }: FileListing): CompileCommands | undefined {
    const { compileCommands } = configuration.written;
    if (compileCommands === false) return undefined;
    const places = unique([
      ...folders.slice(0, 1),
      ...(configuration.path ? [configuration.root] : []),
      ...roots.slice(0, 1),
    ]);
    const near = (): string | undefined => places.map((folder) => databaseNear(folder, this.fs)).find(Boolean);
    return new CompileCommands(compileCommands ? configuration.resolve(compileCommands) : near(), places, this.fs);
  }

  private search(workspace: Workspace, request: BoundaryRequest): Group<Omit<VariantAnalysis, "findings">> {
    const sides: AllSides = sidesOf(this.targetNames(workspace, request));
    const variants = variantsOf(workspace.flags.project.configuration, request).map((name) => {
      const own = workspace.forVariant(name);
      return { workspace: own, sides, boundary: findWholeBoundary(own, sides, request.progress ?? SILENT) };
    });
    return variants as Group<(typeof variants)[number]>;
  }

  private analyseInFull(workspace: Workspace, request: BoundaryRequest): Analysis {
    const { progress = SILENT, wastedPadding } = request;
    const { configuration, lock } = this.setupOf(workspace);
    const variants = this.search(workspace, request).map((found): VariantAnalysis => {
      const { variant } = found.workspace.flags.project;
      const types = lock.types.length > 0 ? crossingTypesOf(found.boundary) : [];
      const changes = layoutChanges(lock, variant, types, (path) => workspace.files.covers(path));
      return { ...found, findings: [...runRules({ ...found, progress, wastedPadding }), ...changes] };
    }) as Group<VariantAnalysis>;
    const boundary = mergedBoundary(boundariesOf(variants));
    const findings = wanted(mergedFindings(variants), boundary.pairs, configuration);
    return { workspace, sides: variants[0].sides, boundary, findings, variants };
  }
}

/** Undefined stands for the one build of a project that names none. */
function variantsOf({ written }: Configuration, { variant }: Request): Group<string | undefined> {
  const [first, ...others] = Object.keys(written.variants ?? {});
  if (variant === undefined) return [first, ...others];
  if (Object.hasOwn(written.variants ?? {}, variant)) return [variant];
  throw new InputError(
    `The configuration has no variant '${variant}'.${suggestion(variant, Object.keys(written.variants ?? {}))}`,
  );
}

function boundariesOf([first, ...others]: Group<Pick<Analysis, "boundary">>): Group<Analysis["boundary"]> {
  return [first.boundary, ...others.map(({ boundary }) => boundary)];
}

function resultOf(analysis: Analysis): CheckResult {
  const { workspace, boundary, findings, baseline } = analysis;
  return { boundary, findings, baseline, fixes: fixesFor(analysis), ...coverageOf(workspace) };
}

function coverageOf(workspace: Workspace): Coverage {
  const { files, sources, flags } = workspace;
  const problems = [...(flags.project.commands?.problems ?? []), ...files.problems];
  return { fileCount: sources.length + selectedCSharp(workspace).length, problems };
}
