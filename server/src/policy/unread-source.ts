import type { Finding } from "../model/finding";
import { type Source, SourceFile, type Span } from "../model/source";
import { withoutComments } from "../model/text";
import { outlineOf } from "../preprocessor/outline";
import type { FileProblem } from "../workspace/files";
import { mentionsCrossing } from "../workspace/languages/registry";
import { partsOf } from "../workspace/problems";
import type { Workspace } from "../workspace/workspace";
import { isInDeviceLanguage, isSource, mayCross } from "./gpu-code";

const CODE = "unread-source";
/** macOS writes such a `._NAME` beside each file, on a disk or in an archive that cannot hold its attributes. */
const APPLE_DOUBLE = "\0\x05\x16\x07";

/** A source that could hold a kernel or a launch was not read in full, so a clean result may mean nothing. */
export function unreadSources(problems: readonly FileProblem[], workspace: Workspace): Finding[] {
  const { files } = workspace;
  return problems.flatMap((problem): Finding[] => {
    const path = problem.file;
    if (problem.isMinor || !files.covers(path)) return [];
    const source = isSource(workspace, path) ? files.source(path) : undefined;
    const { line } = partsOf(problem);
    if (!(source ? mayHideKernel(source, line, workspace) : mayBeKernel(path, workspace))) return [];
    const span = lineIn(source?.file ?? new SourceFile(path, ""), line);
    return [{ code: CODE, severity: "warning", span, message: messageFor(problem), targets: [], related: [] }];
  });
}

/** The problems that no finding speaks of. */
export function unreported(problems: readonly FileProblem[], findings: readonly Finding[]): FileProblem[] {
  const said = new Set(findings.flatMap(({ code, span, message }) => (code === CODE ? span.file.path + message : [])));
  return problems.filter((problem) => !said.has(problem.file + messageFor(problem)));
}

function messageFor(problem: FileProblem): string {
  return `This file was not read in full, so a kernel or a launch may be unchecked: ${partsOf(problem).cause}.`;
}

function mayHideKernel(source: Source, line: number | undefined, workspace: Workspace): boolean {
  const isDevice = isInDeviceLanguage(workspace, source.file.path);
  const { isPreprocessed } = workspace.languageOf(source).family;
  const branch = isPreprocessed && line !== undefined ? branchAt(source, line) : undefined;
  // A condition that cannot be worked out costs only its own branch. A kernel's keyword may be a macro.
  if (branch !== undefined) return mentionsCrossing(branch) || (isDevice && /kernel/i.test(branch));
  return [...workspace.graph.reaching(source)].some(({ file }) => mayCross(workspace, file.path));
}

/** The text that a conditional directive on a line governs. */
function branchAt(source: Source, line: number): string | undefined {
  const { directives } = outlineOf(source);
  const opener = directives.find(
    ({ start, branchEnd }) =>
      branchEnd !== undefined && source.file.positionAt(source.spanAt(start, 0).offset).line === line,
  );
  return opener && withoutComments(source.text.slice(opener.end, directives[opener.branchEnd ?? 0]?.start));
}

/** For a path that gave no text at all. Only its bytes can show that it is harmless. */
function mayBeKernel(path: string, workspace: Workspace): boolean {
  const { files } = workspace;
  if (!isSource(workspace, path)) return files.listing.isUnsearched(path);
  const text = files.unreadableText(path);
  if (text === undefined) return true;
  // Without its NUL bytes, UTF-16 shows its words.
  return (
    !text.startsWith(APPLE_DOUBLE) &&
    (isInDeviceLanguage(workspace, path) || mentionsCrossing(text.replaceAll("\0", "")))
  );
}

function lineIn(file: SourceFile, line: number | undefined): Span {
  return { file, offset: file.offsetAt(line ?? 1, 1), length: line === undefined ? 0 : file.lineText(line).length };
}
