import { type Boundary, findBoundary, type Progress, SILENT, type Sides } from "./boundary/boundary";
import { type Analysis, compatibleFixes, fixesFor, withEdits } from "./fixes/verify";
import { Grammar } from "./languages/c-family/grammar";
import { unique, uniqueBy } from "./model/collections";
import type { Fix } from "./model/edit";
import type { Finding } from "./model/finding";
import { spanKey } from "./model/source";
import type { Language } from "./model/syntax";
import type { Define } from "./preprocessor/preprocessor";
import { runRules } from "./rules/all";
import { allTargets, defaultDevices, defaultHosts, findTarget } from "./targets/registry";
import type { Target } from "./targets/target";
import { existingPath } from "./workspace/discovery";
import { isReadable, kindOf } from "./workspace/file-kinds";
import type { FileSystem } from "./workspace/file-system";
import { type FileProblem, Files } from "./workspace/files";
import { InputError, suggestion } from "./workspace/input-error";
import { type Listed, listRecords } from "./workspace/listing";
import { Memory } from "./workspace/memory";
import { unqualified } from "./workspace/view";
import { Workspace } from "./workspace/workspace";

export interface Request {
  readonly cwd: string;
  readonly paths: readonly string[];
  readonly includeDirectories?: readonly string[];
  /** Each `NAME` or `NAME=VALUE`. */
  readonly defines?: readonly string[];
  readonly language?: Language;
  readonly progress?: Progress;
}

export interface BoundaryRequest extends Request {
  readonly hosts?: readonly string[];
  readonly devices?: readonly string[];
}

export interface LayoutRequest extends Request {
  readonly targets?: readonly string[];
  readonly types?: readonly string[];
  /** Adds the types of included files. */
  readonly all?: boolean;
}

/** How much of the input was read. */
export interface Coverage {
  readonly fileCount: number;
  /** Files in a language that may share types with a GPU, and that we do not read. */
  readonly otherLanguageFiles: readonly string[];
  readonly problems: readonly FileProblem[];
}

export interface PairsResult extends Coverage {
  readonly boundary: Boundary;
}

export interface CheckResult extends PairsResult {
  readonly findings: readonly Finding[];
  readonly fixes: ReadonlyMap<Finding, Fix>;
}

export interface AppliedFix {
  readonly finding: Finding;
  readonly title: string;
}

export interface FileChange {
  readonly path: string;
  readonly before: Uint8Array;
  readonly after: Uint8Array;
}

/** The findings are those that remain. */
export interface FixResult extends CheckResult {
  readonly applied: readonly AppliedFix[];
  readonly changes: readonly FileChange[];
}

export interface LayoutResult extends Coverage {
  readonly listed: readonly Listed[];
}

/** The one entry to the analysis. A wrong request throws `InputError`; a bad file never throws. */
export class Service {
  private constructor(
    private readonly fs: FileSystem,
    private readonly grammar: Grammar,
  ) {}

  static async start(fs: FileSystem, grammarDirectory: string): Promise<Service> {
    return new Service(fs, await Grammar.load(grammarDirectory));
  }

  check(request: BoundaryRequest): CheckResult {
    return resultOf(analyse(this.open(request, false), sidesOf(request), request.progress ?? SILENT));
  }

  /** Applies verified fixes in memory until none is left. Nothing is written: the result holds the new contents. */
  fix(request: BoundaryRequest): FixResult {
    const { progress = SILENT } = request;
    const first = this.open(request, false);
    const applied: AppliedFix[] = [];
    let analysis = analyse(first, sidesOf(request), progress);
    let result = resultOf(analysis);
    while (result.fixes.size > 0) {
      const chosen = compatibleFixes(result.fixes, analysis);
      const edits = chosen.flatMap(([, fix]) => fix.edits);
      applied.push(...chosen.map(([finding, { title }]) => ({ finding, title })));
      analysis = analyse(withEdits(analysis.workspace, edits), analysis.sides, progress);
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
    const sides = sidesOf(request);
    const workspace = this.open(request, false);
    return { boundary: findBoundary(workspace, sides, request.progress ?? SILENT), ...coverageOf(workspace) };
  }

  layout(request: LayoutRequest): LayoutResult {
    const { progress = SILENT, types = [] } = request;
    const targets = targetsNamed(request.targets);
    const workspace = this.open(request, true);
    const found = workspace.sources.flatMap((source, index) => {
      progress("Laying out", index, workspace.sources.length);
      return listRecords(workspace, source, targets, request.all ?? false);
    });
    const all = uniqueBy(found, ({ named, target }) => `${spanKey(named.span)} ${named.name} ${target.name}`);
    const matches = ({ named }: Listed, type: string): boolean =>
      [named.name, unqualified(named.name)].includes(type.replace(/^(struct|union|class)\s+/, ""));
    const absent = types.find((type) => !all.some((each) => matches(each, type)));
    if (absent !== undefined) {
      const hint = suggestion(absent, unique(all.map(({ named }) => named.name)));
      throw new InputError(
        `No struct or union is called '${absent}'.${hint || (request.all ? "" : " To look in included files too, add --all.")}`,
      );
    }
    const listed = types.length > 0 ? all.filter((each) => types.some((type) => matches(each, type))) : all;
    return { listed, ...coverageOf(workspace) };
  }

  /** For a caller that keeps the workspace from one edit to the next. */
  analyse(workspace: Workspace, request: BoundaryRequest): Analysis {
    return analyse(workspace, sidesOf(request), request.progress ?? SILENT);
  }

  /** `wide` lets files outside the paths count as a header's includers. */
  open({ cwd, paths, includeDirectories = [], defines = [], language }: Request, wide: boolean): Workspace {
    const flags = {
      defines: defines.map(parseDefine),
      includeDirectories: includeDirectories.map((directory) => existingPath(directory, cwd, this.fs)),
      language,
    };
    const files = new Files(this.fs, cwd, paths);
    const unknown = [...files.named].filter(
      (path) => !language && !isReadable(kindOf(path)) && kindOf(path) !== "other-language",
    );
    for (const path of unknown)
      files.report(path, "its extension names no language that is read; choose one with --language");
    return new Workspace(files, flags, new Memory(this.grammar), wide);
  }
}

function analyse(workspace: Workspace, sides: Sides, progress: Progress): Analysis {
  const boundary = findBoundary(workspace, sides, progress);
  return { workspace, sides, boundary, findings: runRules({ workspace, sides, boundary, progress }) };
}

function resultOf(analysis: Analysis): CheckResult {
  const { workspace, boundary, findings } = analysis;
  return { boundary, findings, fixes: fixesFor(analysis), ...coverageOf(workspace) };
}

function coverageOf({ files, sources }: Workspace): Coverage {
  const read = new Set(sources.map(({ file }) => file.path));
  return {
    fileCount: sources.length,
    otherLanguageFiles: files.selected.filter((path) => kindOf(path) === "other-language" && !read.has(path)),
    problems: files.problems,
  };
}

export function sidesOf(request: BoundaryRequest): Sides {
  const [hosts, devices] = [targetsNamed(request.hosts, "host"), targetsNamed(request.devices, "device")];
  return {
    hosts: { targets: hosts.length > 0 ? hosts : defaultHosts, areDefaults: hosts.length === 0 },
    devices: devices.length > 0 ? devices : defaultDevices,
    devicesAreDefaults: devices.length === 0,
  };
}

function targetsNamed(names: readonly string[] = [], side?: Target["side"]): Target[] {
  return unique(names).map((name) => {
    const target = findTarget(name);
    if (target && side && target.side !== side)
      throw new InputError(`'${name}' is a ${target.side} target, not a ${side}.`);
    if (target) return target;
    const known = allTargets.filter((each) => !side || each.side === side).map((each) => each.name);
    throw new InputError(`Unknown target '${name}'.${suggestion(name, known)} 'structlens targets' lists them all.`);
  });
}

function parseDefine(text: string): Define {
  const [, name, value = "1"] = /^([A-Za-z_$][\w$]*(?:\([^)]*\))?)(?:=(.*))?$/s.exec(text) ?? [];
  if (name === undefined) throw new InputError(`-D needs NAME or NAME=VALUE, not '${text}'.`);
  return { name, value };
}
