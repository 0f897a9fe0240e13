import { type Progress, SILENT } from "./boundary/boundary";
import { findWholeBoundary, type WholeBoundary } from "./boundary/whole";
import { type Analysis, compatibleFixes, fixesFor, withEdits } from "./fixes/verify";
import { Grammar } from "./languages/c-family/grammar";
import { findCSharpGrammarIn } from "./languages/csharp/grammar";
import { unique, uniqueBy } from "./model/collections";
import type { Fix } from "./model/edit";
import type { Finding } from "./model/finding";
import { spanKey } from "./model/source";
import type { Dialect, Language } from "./model/syntax";
import type { Define } from "./preprocessor/preprocessor";
import { runRules } from "./rules/all";
import { sidesOf, targetsNamed } from "./sides";
import { isDotnet } from "./targets/dotnet";
import type { Target } from "./targets/target";
import { existingPath } from "./workspace/discovery";
import { listCSharpRecords } from "./workspace/dotnet/inspector";
import { selectedCSharp } from "./workspace/dotnet/sources";
import { isReadable, kindOf } from "./workspace/file-kinds";
import type { FileSystem } from "./workspace/file-system";
import { type FileProblem, Files } from "./workspace/files";
import { InputError, suggestion } from "./workspace/input-error";
import { type Listed, listRecords } from "./workspace/listing";
import { Memory } from "./workspace/memory";
import { unqualified } from "./workspace/view";
import { Workspace } from "./workspace/workspace";

export { sidesOf };

export interface Request {
  readonly cwd: string;
  readonly paths: readonly string[];
  readonly includeDirectories?: readonly string[];
  /** Each `NAME` or `NAME=VALUE`. */
  readonly defines?: readonly string[];
  readonly language?: Language | Dialect | "csharp";
  readonly progress?: Progress;
}

export interface BoundaryRequest extends Request {
  readonly hosts?: readonly string[];
  readonly devices?: readonly string[];
  /** The fewest bytes that are worth a hint about padding. Undefined turns the hints off. */
  readonly wastedPadding?: number;
  /** Limits the search to the kernels and imports of some files. */
  readonly programs?: (path: string) => boolean;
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

  readonly problems: readonly FileProblem[];
}

export interface PairsResult extends Coverage {
  readonly boundary: WholeBoundary;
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
    findCSharpGrammarIn(grammarDirectory);
    return new Service(fs, await Grammar.load(grammarDirectory));
  }

  check(request: BoundaryRequest): CheckResult {
    return resultOf(this.analyse(this.open(request, false), request));
  }

  /** Applies verified fixes in memory until none is left. Nothing is written: the result holds the new contents. */
  fix(request: BoundaryRequest): FixResult {
    const first = this.open(request, false);
    const applied: AppliedFix[] = [];
    let analysis = this.analyse(first, request);
    let result = resultOf(analysis);
    while (result.fixes.size > 0) {
      const chosen = compatibleFixes(result.fixes, analysis);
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
    const sides = sidesOf(request);
    const workspace = this.open(request, false);
    return { boundary: findWholeBoundary(workspace, sides, request.progress ?? SILENT), ...coverageOf(workspace) };
  }

  layout(request: LayoutRequest): LayoutResult {
    const { progress = SILENT, types = [] } = request;
    const targets = targetsNamed(request.targets);
    const workspace = this.open(request, true);
    const found = listAll(workspace, targets, request.all ?? false, progress);
    const all = uniqueBy(found, ({ named, target }) => `${spanKey(named.span)} ${named.name} ${target.name}`);
    const matches = ({ named }: Listed, type: string): boolean =>
      [named.name, unqualified(named.name), named.name.replace(/<.*/, "").replace(/.*\./, "")].includes(
        type.replace(/^(struct|union|class)\s+/, ""),
      );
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
    const { progress = SILENT, programs, wastedPadding } = request;
    const sides = sidesOf(request);
    const boundary = findWholeBoundary(workspace, sides, progress, programs);
    return { workspace, sides, boundary, findings: runRules({ workspace, sides, boundary, progress, wastedPadding }) };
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
      (path) => !language && !isReadable(kindOf(path)) && kindOf(path) !== "csharp",
    );
    for (const path of unknown)
      files.report(path, "its extension names no language that is read; choose one with --language");
    return new Workspace(files, flags, new Memory(this.grammar), wide);
  }
}

/** Each language gets those of the targets that are its own; with none named, its defaults. */
function listAll(
  workspace: Workspace,
  targets: readonly Target[],
  withIncluded: boolean,
  progress: Progress,
): Listed[] {
  const [dotnet, native] = [targets.filter(isDotnet), targets.filter((target) => !isDotnet(target))];
  const wants = (own: readonly Target[]): boolean => targets.length === 0 || own.length > 0;
  const steps = [
    ...(wants(native) ? workspace.sources : []).map(
      (source) => () => listRecords(workspace, source, native, withIncluded),
    ),
    ...(wants(dotnet) ? selectedCSharp(workspace) : []).map((file) => () => listCSharpRecords(workspace, file, dotnet)),
  ];
  return steps.flatMap((step, index) => {
    progress("Laying out", index, steps.length);
    return step();
  });
}

function resultOf(analysis: Analysis): CheckResult {
  const { workspace, boundary, findings } = analysis;
  return { boundary, findings, fixes: fixesFor(analysis), ...coverageOf(workspace) };
}

function coverageOf(workspace: Workspace): Coverage {
  const { files, sources } = workspace;

  return {
    fileCount: sources.length + selectedCSharp(workspace).length,

    problems: files.problems,
  };
}

function parseDefine(text: string): Define {
  const [, name, value = "1"] = /^([A-Za-z_$][\w$]*(?:\([^)]*\))?)(?:=(.*))?$/s.exec(text) ?? [];
  if (name === undefined) throw new InputError(`-D needs NAME or NAME=VALUE, not '${text}'.`);
  return { name, value };
}
