import type { Analysis } from "../fixes/verify";
import type { Finding, Related } from "../model/finding";
import { type Span, spanKey } from "../model/source";
import { wanted } from "../policy/sift";
import { paddingHint, wastedPadding } from "../rules/wasted-padding";
import type { Files } from "../workspace/files";
import { movableShapes } from "./actions";
import type { OpenFile } from "./open-file";
import { changedStretch, shifted } from "./shift";

/** A finding as it is shown at one of its places. */
export interface Problem {
  readonly finding: Finding;
  readonly span: Span;
  readonly related: readonly Related[];
}

/** A large file is gone through in slices, with room for questions in between. */
const SLICE_LENGTH = 4000;

/** A fault of a pair is marked on both sides, and each mark leads to the other. */
export function problemsOf({ findings }: Pick<Analysis, "findings">): Problem[] {
  return findings.flatMap((finding) => {
    const related = finding.related.filter(({ span }) => !span.file.builtIn);
    const origin = { span: finding.span, message: finding.type ? `the host's '${finding.type}'` : "the other side" };
    const mirrors = related.filter(({ span, sharesFault }) => sharesFault && spanKey(span) !== spanKey(finding.span));
    return [
      ...(finding.span.file.builtIn ? [] : [{ finding, span: finding.span, related }]),
      ...mirrors.map(({ span }) => ({ finding, span, related: [origin] })),
    ];
  });
}

/** A finding of an earlier check, marked so, at the places where its own are now. */
export function movedFinding(finding: Finding, files: Files): Finding {
  return { ...withCurrentPlaces(finding, files), message: `${finding.message} (Stale: from before the last edits.)` };
}

export function withCurrentPlaces(finding: Finding, files: Files): Finding {
  const now = (span: Span): Span => {
    const file = span.file.builtIn ? undefined : files.source(span.file.path)?.file;
    return file ? (shifted(span, file) ?? changedStretch(span.file, file)) : span;
  };
  return {
    ...finding,
    span: now(finding.span),
    related: finding.related.map((each) => ({ ...each, span: now(each.span) })),
  };
}

/** Hints are for the eye, so only open files get them, but there every record does, whether it crosses or not. */
export function hintsIn(open: OpenFile): Finding[] {
  const { enabled, threshold } = open.settings.wastedPadding;
  const { file } = open;
  const hints: Finding[] = [];
  for (let offset = 0; enabled && offset < file.text.length; offset += SLICE_LENGTH) {
    open.project.workspace.cache.pause();
    for (const defined of open.definedIn({ file, offset, length: SLICE_LENGTH })) {
      const { span } = defined.record;
      if (span.file !== file || span.offset < offset || span.offset >= offset + SLICE_LENGTH) continue;
      const hint = paddingHint({ name: defined.name, span }, movableShapes(defined, open).shapes, threshold);
      if (hint) hints.push({ code: wastedPadding.code, ...hint });
    }
  }
  return wanted(hints, [], open.project.workspace.flags.project.configuration);
}
