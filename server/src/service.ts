import type { AllSides } from "./apis/dotnet/survey";
import { findBoundary } from "./apis/registry";
import { type Analysis, compatibleFixes, fixesFor, type VariantAnalysis, withEdits } from "./fixes/verify";
import { Grammar } from "./languages/c-family/grammar";
import { findCSharpGrammarIn } from "./languages/csharp/grammar";
import { listLayouts } from "./layouts";
import { SILENT } from "./link/boundary";
import type { Pair } from "./link/pair";
import { type Group, unique } from "./model/collections";
import { isSafe } from "./model/edit";
import type { Finding } from "./model/finding";
import { compareSpans, spanKey } from "./model/source";
import { Baseline } from "./policy/baseline";
import { isSource } from "./policy/gpu-code";
import { type CrossingType, crossingTypesOf } from "./policy/lock";
import { LockCheck } from "./policy/lock-check";
import { requireSources } from "./policy/named-paths";
import { RunScope } from "./policy/run-scope";
import { Setup } from "./policy/setup";
import { wanted } from "./policy/sift";
import { lostPairs, unresolvedPairs, withoutRepeatedNotes } from "./policy/unchecked-pair";
import { unreadSources } from "./policy/unread-source";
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
import { Cache } from "./workspace/cache";
import type { Configuration } from "./workspace/configuration/configuration";
import { existingPath } from "./workspace/discovery";
import { FileListing } from "./workspace/file-listing";
import type { FileSystem } from "./workspace/file-system";
import { Files } from "./workspace/files";
import { InputError, suggestion } from "./workspace/input-error";
import { languageWithId } from "./workspace/languages/registry";
import { resolvePath } from "./workspace/paths";
import { hostsLeftOutIn } from "./workspace/platforms/platforms";
import { problemsIn } from "./workspace/problems";
import { Workspace } from "./workspace/workspace";

const NO_ADDRESS_SPACE =
  "There is too little address space: Node reserves about 10 GB of it, though not of memory, for the parser's " +
  "WebAssembly. Raise the cap (ulimit -v), or set NODE_OPTIONS=--disable-wasm-trap-handler.";

/** An analysis, with how much of the project it took in. */
export interface FullAnalysis extends Analysis {
  readonly scope: RunScope;
  readonly coverage: Coverage;
}

/** The one entry to the analysis. It writes nothing. A wrong request throws `InputError`; a bad source file never throws. */
export class Service {
  private readonly setups = new WeakMap<Cache, Setup>();

  private constructor(
    private readonly fs: FileSystem,
    private readonly grammar: Grammar,
  ) {}

  static async start(fs: FileSystem, grammarDirectory: string): Promise<Service> {
    findCSharpGrammarIn(grammarDirectory);
    try {
      return new Service(fs, await Grammar.load(grammarDirectory));
    } catch (error) {
      throw error instanceof RangeError && /WebAssembly.*memory/i.test(error.message)
        ? new InputError(NO_ADDRESS_SPACE)
        : error;
    }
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
      applied.push(...chosen.map(([finding, { title, risk }]) => ({ finding, title, risk })));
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
    return { boundary: mergedBoundary(boundariesOf(variants)), ...coverageOf(workspacesOf(variants)) };
  }

  layout(request: LayoutRequest): LayoutResult {
    const workspace = this.open(request, true);
    return { listed: listLayouts(workspace, request), ...coverageOf([workspace]) };
  }

  lock(request: BoundaryRequest): StoredResult {
    const workspace = this.open(request, false);
    const { lock } = this.setupOf(workspace);
    const variants = this.search(workspace, request);
    const types = crossingTypesIn(variants);
    const check = new LockCheck(lock, types, new RunScope(workspace, request));
    const locked = [...types.values()].flat().filter(({ shapes }) => shapes.length > 0);
    return {
      path: lock.path,
      text: lock.textWith(types, (type) => check.isReplaced(type)),
      count: unique(locked.map(({ span, name }) => spanKey(span) + name)).length,
      boundary: mergedBoundary(boundariesOf(variants)),
      ...coverageOf(workspacesOf(variants)),
    };
  }

  /** Every finding of the run, whatever a baseline says of it now. */
  baseline(request: BoundaryRequest, file: string): StoredResult {
    const workspace = this.open(request, false);
    const path = resolvePath(request.cwd, file);
    const baseline = this.fs.stat(path) ? Baseline.read(path, this.fs) : Baseline.empty(path);
    const { findings, boundary, scope, coverage } = this.analyseInFull(workspace, request);
    return {
      path,
      text: baseline.textWith({ findings, boundary, scope }),
      count: findings.length,
      boundary,
      ...coverage,
    };
  }

  /** For a caller that keeps the workspace from one edit to the next. */
  analyse(workspace: Workspace, request: BoundaryRequest): FullAnalysis {
    const { baseline } = this.setupOf(workspace);
    const analysis = this.analyseInFull(workspace, request);
    const sifted = baseline?.sift(analysis);
    if (!sifted) return analysis;
    return {
      ...analysis,
      findings: sifted.fresh,
      baseline: { hidden: analysis.findings.length - sifted.fresh.length, gone: sifted.gone },
    };
  }

  /** What the configuration, the comments and the baseline leave of some findings that came after an analysis. */
  sifted(findings: Finding[], pairs: Pair[], analysis: FullAnalysis): Finding[] {
    const { configuration, baseline } = this.setupOf(analysis.workspace);
    const left = wanted(findings, pairs, configuration);
    return baseline?.sift({ ...analysis, findings: left }).fresh ?? left;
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
      language: language === undefined ? undefined : languageWithId(language),
      project: new ProjectFlags(
        configuration,
        this.commandsFor(configuration, listing),
        variantsOf(configuration, request)[0],
      ),
    };
    const cache = new Cache(this.grammar);
    this.setups.set(cache, setup);
    const workspace = new Workspace(files, flags, cache, wide);
    if (request.needsSources) requireSources(paths, cwd, workspace, fs);
    return workspace;
  }

  private setupOf({ cache }: Workspace): Setup {
    return this.setups.get(cache) as Setup;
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

  /** The boundary of each variant. */
  private search(workspace: Workspace, request: BoundaryRequest): Group<Omit<VariantAnalysis, "findings">> {
    const sides: AllSides = sidesOf(this.targetNames(workspace, request));
    const variants = variantsOf(workspace.flags.project.configuration, request).map((name) => {
      const own = workspace.forVariant(name);
      return { workspace: own, sides, boundary: findBoundary(own, sides, request.progress ?? SILENT) };
    });
    return variants as Group<(typeof variants)[number]>;
  }

  /** With the findings that a baseline would hide. */
  private analyseInFull(workspace: Workspace, request: BoundaryRequest): FullAnalysis {
    const { progress = SILENT, wastedPadding } = request;
    const { configuration, lock } = this.setupOf(workspace);
    const searched = this.search(workspace, request);
    const [{ sides }] = searched;
    const scope = new RunScope(workspace, request);
    const lockCheck = new LockCheck(lock, lock.types.length > 0 ? crossingTypesIn(searched) : new Map(), scope);
    const variants = searched.map((found): VariantAnalysis => {
      const changes = lockCheck.changesIn(found.workspace.flags.project.variant);
      return {
        ...found,
        findings: [...runRules({ ...found, progress, wastedPadding }), ...changes, ...unresolvedPairs(found, scope)],
      };
    }) as Group<VariantAnalysis>;
    const boundary = mergedBoundary(boundariesOf(variants));
    const coverage = coverageOf(workspacesOf(variants));
    const all = [
      ...mergedFindings(variants),
      ...lockCheck.losses,
      ...lostPairs(variants, scope),
      ...unreadSources(coverage.problems, workspace),
    ].sort((a, b) => compareSpans(a.span, b.span));
    const findings = withoutRepeatedNotes(wanted(all, boundary.pairs, configuration));
    return { workspace, sides, boundary, findings, variants, scope, coverage };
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

function workspacesOf([first, ...others]: Group<Pick<Analysis, "workspace">>): Group<Workspace> {
  return [first.workspace, ...others.map(({ workspace }) => workspace)];
}

function crossingTypesIn(
  variants: readonly Omit<VariantAnalysis, "findings">[],
): Map<string | undefined, CrossingType[]> {
  return new Map(
    variants.map(({ workspace, boundary }) => [workspace.flags.project.variant, crossingTypesOf(boundary, workspace)]),
  );
}

function resultOf(analysis: FullAnalysis): CheckResult {
  const { boundary, findings, baseline, coverage } = analysis;
  return { boundary, findings, baseline, fixes: fixesFor(analysis), ...coverage };
}

function coverageOf(variants: Group<Workspace>): Coverage {
  const [workspace] = variants;
  const passedOver = workspace.files.listing.passedOver.filter(([file]) => isSource(workspace, file));
  return {
    fileCount: workspace.allSources.length,
    problems: problemsIn(variants),
    buildFolders: unique(passedOver.map(([, folder]) => folder)),
    hostsLeftOut: hostsLeftOutIn(variants.map(({ platforms }) => platforms)),
  };
}
