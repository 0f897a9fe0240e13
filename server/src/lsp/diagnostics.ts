import type { ClientCapabilities, PublishDiagnosticsParams } from "vscode-languageserver-protocol";
import { type Diagnostic, DiagnosticSeverity } from "vscode-languageserver-types";
import { URI } from "vscode-uri";
import type { OpenFile } from "../ide/open-file";
import { hintsIn, movedFinding, type Problem, problemsOf } from "../ide/problems";
import type { Project } from "../ide/project";
import type { Session } from "../ide/session";
import { cached, groupBy, uniqueBy } from "../model/collections";
import type { Finding, Severity } from "../model/finding";
import { unreported } from "../policy/unread-source";
import { basename } from "../workspace/paths";
import { partsOf } from "../workspace/problems";
import type { EngineSetup } from "./messages";
import { type Places, rangeOf } from "./places";

const SEVERITIES: Readonly<Record<Severity, DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** Laying out every record of a larger file takes long enough that its hints come after its faults. */
const SMALL_FILE_LENGTH = 30_000;

function shownFindingsOf({ verdicts, preview, workspace }: Project): readonly Finding[] {
  if (preview) return preview;
  const { findings = [], stale } = verdicts ?? {};
  return findings.map((finding) => (stale?.has(finding) ? movedFinding(finding, workspace.files) : finding));
}

/** Gives each file's diagnostics when they have changed. */
export class Publisher {
  private readonly sent = new Map<string, string>();
  private readonly supports: NonNullable<ClientCapabilities["textDocument"]>["publishDiagnostics"];
  private readonly hints = new WeakMap<object, WeakMap<object, Map<string, readonly Finding[]>>>();

  constructor(
    private readonly session: Session,
    private readonly places: Places,
    private readonly setup: EngineSetup,
  ) {
    this.supports = setup.capabilities.textDocument?.publishDiagnostics;
  }

  /** What is to be sent now. Each project must have been analysed, or have a preview. `withAllHints` adds those of large files. */
  publish(
    projects: readonly Project[],
    withAllHints: boolean,
  ): { updates: PublishDiagnosticsParams[]; isComplete: boolean } {
    const { session, places } = this;
    const open = session.files.paths
      .flatMap((path) => session.file(path) ?? [])
      .filter(({ project }) => project.isAnalysed || project.preview);
    const hinted = open.filter(
      (each) => withAllHints || each.file.text.length < SMALL_FILE_LENGTH || this.hasHints(each),
    );
    const problems = session.settings.diagnostics.enabled
      ? [
          ...projects.flatMap((project) => this.faultsOf(project, shownFindingsOf(project))),
          ...hinted.flatMap((each) => problemsOf({ findings: this.hintsOf(each) })),
        ]
      : [];
    const found = [
      ...problems.map((problem) => ({ path: problem.span.file.path, diagnostic: this.diagnosticOf(problem) })),
      ...(session.settings.diagnostics.enabled ? session.files.paths.flatMap((path) => this.unread(path)) : []),
    ];
    for (const { span, reason } of session.setupErrors) {
      const message = `${reason} The last good version is used meanwhile.`;
      found.push({
        path: span.file.path,
        diagnostic: { range: rangeOf(span), severity: DiagnosticSeverity.Error, source: "structlens", message },
      });
    }
    const updates: PublishDiagnosticsParams[] = [];
    const byUri = groupBy(found, ({ path }) => places.uriOf(path));
    for (const uri of new Set([
      ...this.sent.keys(),
      ...byUri.keys(),
      ...open.map(({ file }) => places.uriOf(file.path)),
    ])) {
      const diagnostics = uniqueBy(byUri.get(uri)?.map(({ diagnostic }) => diagnostic) ?? [], (each) =>
        JSON.stringify(each),
      );
      const version = places.versionOf(uri);
      const params = { uri, diagnostics, ...(version !== undefined && { version }) };
      const text = JSON.stringify(params);
      if (this.sent.get(uri) !== text) updates.push(params);
      if (diagnostics.length > 0 || version !== undefined) this.sent.set(uri, text);
      else this.sent.delete(uri);
    }
    return { updates, isComplete: hinted.length === open.length };
  }

  /** The faults and hints of one open file, whose project has been analysed. */
  problemsIn(open: OpenFile): Problem[] {
    const all = [
      ...this.faultsOf(open.project, open.project.analysis?.findings ?? []),
      ...problemsOf({ findings: this.hintsOf(open) }),
    ];
    return all.filter(({ span }) => span.file === open.file);
  }

  diagnosticOf({ finding, span, related }: Problem): Diagnostic {
    const { supports, places } = this;
    const where = related.map(
      ({ span: { file, offset }, message }) => `\n${basename(file.path)}:${file.positionAt(offset).line}: ${message}`,
    );
    const page = URI.file(`${this.setup.packageDirectory}/docs/rules/${finding.code}.md`).toString();
    return {
      range: rangeOf(span),
      severity: SEVERITIES[finding.severity],
      source: "structlens",
      code: finding.code,
      message: supports?.relatedInformation ? finding.message : finding.message + where.slice(0, 3).join(""),
      ...(supports?.codeDescriptionSupport && { codeDescription: { href: page } }),
      ...(supports?.relatedInformation && {
        relatedInformation: related.map((each) => ({ location: places.locationOf(each.span), message: each.message })),
      }),
    };
  }

  /** The neighbours of a lone file are read for its sake, so what is wrong with them alone is not reported. */
  private faultsOf(project: Project, findings: readonly Finding[]): Problem[] {
    const { session } = this;
    const touchesOpenFile = ({ span, related }: Finding): boolean =>
      [span, ...related.map((each) => each.span)].some(({ file }) => session.files.has(file.path));
    return problemsOf({ findings: session.isLone(project) ? findings.filter(touchesOpenFile) : findings });
  }

  private hintsOf(open: OpenFile): readonly Finding[] {
    return cached(this.knownHints(open), open.file.path, () => hintsIn(open));
  }

  private hasHints(open: OpenFile): boolean {
    return this.knownHints(open).has(open.file.path);
  }

  private knownHints({ project, settings }: OpenFile): Map<string, readonly Finding[]> {
    return cached(
      cached(this.hints, project.preview ?? project.workspace, () => new WeakMap()),
      settings,
      () => new Map(),
    );
  }

  /** Why a file gives nothing, or less than it should. A compiler's own server marks a syntax error more loudly. */
  private unread(path: string): { path: string; diagnostic: Diagnostic }[] {
    const project = this.session.projectOf(path);
    const analysis = project?.isAnalysed ? project.analysis : undefined;
    // A hover may have read what the check had no need of.
    const problems = [...(analysis?.coverage.problems ?? []), ...(project?.workspace.files.problems ?? [])];
    return unreported(problems, analysis?.findings ?? [])
      .filter(({ file }) => file === path)
      .map((problem) => {
        const { line, cause } = partsOf(problem);
        const start = { line: (line ?? 1) - 1, character: 0 };
        const severity = line ? DiagnosticSeverity.Hint : DiagnosticSeverity.Information;
        const message = `This file was not read in full: ${cause}.`;
        return { path, diagnostic: { range: { start, end: start }, severity, source: "structlens", message } };
      });
  }
}
