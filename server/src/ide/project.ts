import type { Analysis } from "../fixes/verify";
import { type Boundary, type Progress, SILENT, type Sides } from "../link/boundary";
import { cached } from "../model/collections";
import type { Finding } from "../model/finding";
import type { Source } from "../model/source";
import { outlineOf } from "../preprocessor/outline";
import type { BoundaryRequest } from "../request";
import type { FullAnalysis, Service } from "../service";
import { sidesOf, targetsNamed } from "../sides";
import type { Target } from "../targets/target";
import type { FileSystem } from "../workspace/file-system";
import { scanText } from "../workspace/text-scan";
import type { Workspace } from "../workspace/workspace";
import { type Digest, digestOf } from "./digest";
import { OpenFile } from "./open-file";
import { previewOf } from "./preview";
import { Readers } from "./readers";
import { DEFAULT_SETTINGS } from "./settings";
import { Typing } from "./typing";
import { type Verdicts, verdictsOf, withHiddenVerdicts } from "./verdicts";

/** Sources of this size are checked in about the time that a user takes to notice a wait. */
const SMALL_PROJECT_BYTES = 128 * 1024;

const digests = new WeakMap<Analysis, Digest>();
const smallness = new WeakMap<readonly string[], boolean>();

/** Files that are checked together, from one edit to the next. */
export class Project {
  readonly sides: Sides;
  /** Those that the user chose. */
  readonly namedTargets: readonly Target[];
  workspace: Workspace;
  /** The last that was finished, which may be of an earlier state of the files. */
  analysis: FullAnalysis | undefined;
  /** What is shown of it. */
  verdicts: Verdicts | undefined;
  /** The findings to show until the check of the present state ends. */
  preview: readonly Finding[] | undefined;
  readonly typing = new Typing((path) => {
    const source = this.workspace.files.source(path);
    return source && new OpenFile(source, this, DEFAULT_SETTINGS);
  });
  /** Stands in for an analysis, where another thread makes those. */
  givenDigest: Digest | undefined;
  private readonly readers = new Readers();
  private isKeeping = false;
  private lastCostMs = 0;
  private startedAt: number | undefined;

  /** Throws `InputError` where the request is wrong. */
  constructor(
    private readonly service: Service,
    readonly request: BoundaryRequest,
    private readonly pause: () => void,
  ) {
    this.workspace = service.open(request, false);
    const { hosts, devices } = service.targetNames(this.workspace, request);
    this.sides = sidesOf({ hosts, devices });
    this.namedTargets = targetsNamed([...hosts, ...devices]);
    this.workspace.cache.pause = pause;
    this.workspace.cache.expectEdits();
  }

  get isAnalysed(): boolean {
    return this.analysis?.workspace === this.workspace;
  }

  /** What the last analysis found in the variant that hovers and hints are of. */
  get boundary(): Boundary | undefined {
    return this.analysis?.variants[0].boundary;
  }

  get digest(): Digest | undefined {
    const { analysis } = this;
    return analysis ? cached(digests, analysis, () => digestOf(analysis, () => true)) : this.givenDigest;
  }

  /** Whether a hover can wait for an analysis. It reads no file. */
  isSmall(fs: FileSystem): boolean {
    const { selected } = this.workspace.files;
    return cached(smallness, selected, () => {
      let bytes = 0;
      return selected.every((path) => {
        if (this.workspace.languageByName(path)) bytes += fs.stat(path)?.size ?? 0;
        return bytes <= SMALL_PROJECT_BYTES;
      });
    });
  }

  readersOf(source: Source): Source[] {
    return this.readers.of(source, this.workspace);
  }

  /** What an analysis is likely to take. */
  get costMs(): number {
    return Math.max(this.lastCostMs, this.startedAt === undefined ? 0 : performance.now() - this.startedAt);
  }

  /** Whether anything has changed. `stale` is one file, or a test. `paths` is given where files may have come or gone. */
  reread(stale: string | ((path: string) => boolean), paths: readonly string[] | undefined): boolean {
    const isOneFile = typeof stale === "string";
    const files = this.workspace.files.reread(isOneFile ? (path) => path === stale : stale, paths);
    if (files === this.workspace.files) return false;
    this.readers.follow(this.workspace.files, files, isOneFile && !paths ? stale : undefined);
    this.workspace = this.workspace.withFiles(files);
    this.preview = undefined;
    return true;
  }

  /** Typing has stopped, so what is still half typed is meant. True if that changes the verdicts. */
  settle(): boolean {
    const wasKeeping = this.isKeeping;
    this.typing.end();
    if (wasKeeping && this.analysis) this.verdicts = verdictsOf(this.analysis);
    this.isKeeping = false;
    return wasKeeping;
  }

  /** True if there is a preview to show. Where the configuration has variants, a pair is several, and there is none. */
  makePreview(): boolean {
    const { analysis, verdicts, workspace, service } = this;
    if (!analysis || !verdicts || this.isAnalysed || analysis.variants.length > 1) return false;
    this.preview = previewOf(verdicts, workspace, (findings, pairs) => service.sifted(findings, pairs, analysis));
    return this.preview !== undefined;
  }

  analyse(progress: Progress = SILENT): Analysis {
    const { workspace } = this;
    if (this.analysis?.workspace === workspace) return this.analysis;
    const pausing: Progress = (...step) => {
      progress(...step);
      this.pause();
    };
    this.startedAt = performance.now();
    try {
      // The search makes these scans all in one go. Made here, they leave room for questions in between.
      workspace.sources.forEach((source, index) => {
        pausing("Reading files", index, workspace.sources.length);
        outlineOf(source);
        scanText(source);
      });
      this.take(this.service.analyse(workspace, { ...this.request, progress: pausing }));
      this.lastCostMs = performance.now() - this.startedAt;
      return this.analysis as Analysis;
    } finally {
      this.lastCostMs = this.costMs;
      this.startedAt = undefined;
    }
  }

  private take(analysis: FullAnalysis): void {
    const [fresh, last] = [verdictsOf(analysis), this.verdicts];
    const keeping = last && this.typing.isGoingOn ? withHiddenVerdicts(fresh, last, this.typing) : undefined;
    this.analysis = analysis;
    this.preview = undefined;
    this.verdicts = keeping ?? fresh;
    this.isKeeping = keeping !== undefined;
    if (!keeping) this.typing.takeAsSound();
  }
}
