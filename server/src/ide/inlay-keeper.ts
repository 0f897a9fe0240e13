import type { Span } from "../model/source";
import { type Inlay, inlaysOf, KEPT } from "./inlays";
import type { Defined, OpenFile } from "./open-file";
import { shifted } from "./shift";
import { codeOf, isResolved } from "./typing";

/** Whether a record that is no longer seen has been broken by an edit near it, and not commented or switched out. */
function isStillCode(at: Span, open: OpenFile): boolean {
  const { file, project } = open;
  // An unclosed brace hides all that follows it.
  const isMalformed = (): boolean => project.workspace.files.problems.some((problem) => problem.file === file.path);
  return codeOf(open)[at.offset - 1] !== " " && (open.inspectors(at).length > 0 || isMalformed());
}

/** Gives a file's hints, and keeps a record's in place while it is half typed. */
export class InlayKeeper {
  private shown: readonly Inlay[] = [];

  inlaysIn(stretch: Span, open: OpenFile): Inlay[] {
    const { file } = open;
    const defined = open.definedIn(stretch);
    const resolved = defined.filter(isResolved);
    const broken = defined.filter((each) => !isResolved(each));
    const fresh = resolved.flatMap((each) => inlaysOf(each, open));
    const earlier = this.shown.flatMap((inlay) => {
      const at = shifted(inlay.at, file);
      return at ? { ...inlay, at } : [];
    });
    const holds = ({ record: { span, end } }: Defined, { at }: Inlay): boolean =>
      span.offset <= at.offset && at.offset <= end.offset + end.length;
    const isAsked = ({ at }: Inlay): boolean =>
      stretch.offset <= at.offset && at.offset <= stretch.offset + stretch.length;
    const kept = earlier
      .filter((inlay) => isAsked(inlay) && !resolved.some((each) => holds(each, inlay)))
      .filter((inlay) => broken.some((each) => holds(each, inlay)) || isStillCode(inlay.at, open))
      .map((inlay) => ({ ...inlay, tooltip: KEPT }));
    const answer = [...fresh.filter(isAsked), ...kept].sort((a, b) => a.at.offset - b.at.offset);
    this.shown = [...earlier.filter((inlay) => !isAsked(inlay)), ...answer];
    return answer;
  }

  /** Typing has stopped, so what is still unresolved is meant. True if that takes a hint away. */
  settle(): boolean {
    const before = this.shown.length;
    this.shown = this.shown.filter(({ tooltip }) => tooltip !== KEPT);
    return this.shown.length < before;
  }
}
