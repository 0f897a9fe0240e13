import { Unresolved } from "../model/certainty";
import { cached } from "../model/collections";
import type { Source, SourceFile, Span } from "../model/source";
import { depthChange } from "../model/text";
import { scanText } from "../workspace/text-scan";
import type { Defined, OpenFile } from "./open-file";
import { changedStretch, shifted } from "./shift";

const asWritten = new WeakMap<SourceFile, Source>();

/** A file's text without its comments and strings, at the offsets that the editor counts. */
export function codeOf({ file, source }: OpenFile): string {
  return scanText(cached(asWritten, file, () => ({ ...source, text: file.text }))).code;
}

export function isResolved({ answers }: Defined): boolean {
  return answers.some(({ layout }) => !(layout instanceof Unresolved));
}

/** The files that the user has typed in since typing last stopped. */
export class Typing {
  /** As they were when nothing was half typed. */
  private readonly before = new Map<string, Source>();

  constructor(private readonly open: (path: string) => OpenFile | undefined) {}

  get isGoingOn(): boolean {
    return this.before.size > 0;
  }

  /** To be called before the edit. */
  noteEditTo(source: Source): void {
    cached(this.before, source.file.path, () => source);
  }

  /** Later edits are measured from the files as they are now. */
  takeAsSound(): void {
    for (const [path, earlier] of this.before) this.before.set(path, this.open(path)?.source ?? earlier);
  }

  end(): void {
    this.before.clear();
  }

  /** The files in which an edit has left a bracket open, or a record that cannot be laid out. */
  halfTypedPaths(): string[] {
    return Array.from(this.before).flatMap(([path, earlier]) => {
      const open = this.open(path);
      if (!open || open.file.text === earlier.file.text) return [];
      const isUnbalanced = openBrackets(scanText(open.source).code) !== openBrackets(scanText(earlier).code);
      const changed = changedStretch(earlier.file, open.file);
      // A record that only lies between two edits was unresolved before them.
      const holdsChanges = ({ record: { span, end } }: Defined): boolean =>
        span.offset <= changed.offset && changed.offset + changed.length <= end.offset + end.length;
      return isUnbalanced || !open.definedIn(changed).filter(holdsChanges).every(isResolved) ? path : [];
    });
  }

  /** Where a place of an earlier check is now; undefined if it was edited away. */
  now(span: Span): Span | undefined {
    const open = this.before.has(span.file.path) ? this.open(span.file.path) : undefined;
    return open ? shifted(span, open.file) : span;
  }

  /** Whether a place of an earlier check has been neither deleted nor commented out. */
  isStillCode(span: Span): boolean {
    const open = this.before.has(span.file.path) ? this.open(span.file.path) : undefined;
    if (!open) return true;
    const now = shifted(span, open.file);
    if (!now) return false;
    // A kernel may be in a string, which is not a comment.
    return codeOf(open)[now.offset] !== " " || !isInComment(now);
  }
}

function openBrackets(code: string): number {
  let depth = 0;
  for (const [bracket] of code.matchAll(/[(){}]/g))
    depth += depthChange(bracket, "(", ")") + depthChange(bracket, "{", "}");
  return depth;
}

/** One that is not closed yet is still being typed, and does not count. */
function isInComment({ file: { text }, offset }: Span): boolean {
  const line = text.slice(text.lastIndexOf("\n", offset) + 1, offset);
  const isInBlock = text.lastIndexOf("/*", offset) > text.lastIndexOf("*/", offset) && text.includes("*/", offset);
  return isInBlock || line.includes("//");
}
