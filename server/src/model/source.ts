import { countAtMost } from "./collections";

/** A file's text as it was decoded. Offsets into it count UTF-16 units. */
export class SourceFile {
  private starts: number[] | undefined;

  constructor(
    /** Absolute, with forward slashes; a built-in header has its name in angle brackets. */
    readonly path: string,
    readonly text: string,
  ) {}

  get builtIn(): boolean {
    return this.path.startsWith("<");
  }

  /** Both count from 1. */
  positionAt(offset: number): { line: number; column: number } {
    const line = countAtMost(this.lineStarts, offset);
    return { line, column: offset - (this.lineStarts[line - 1] ?? 0) + 1 };
  }

  /** A place past the end of its line, or of the file, is taken to be at that end. */
  offsetAt(line: number, column: number): number {
    const start = this.lineStarts[line - 1];
    return start === undefined ? this.text.length : start + Math.min(column - 1, this.lineText(line).length);
  }

  lineText(line: number): string {
    return this.text.slice(this.lineStarts[line - 1], this.lineStarts[line]).replace(/[\r\n]+$/, "");
  }

  private get lineStarts(): number[] {
    this.starts ??= lineStartsIn(this.text);
    return this.starts;
  }
}

function lineStartsIn(text: string): number[] {
  const starts = [0];
  for (const lineEnd = /\r\n?|\n/g; lineEnd.test(text); ) starts.push(lineEnd.lastIndex);
  return starts;
}

export interface Span {
  readonly file: SourceFile;
  readonly offset: number;
  readonly length: number;
}

/** Text to preprocess: a file with its continued lines joined, or a kernel taken out of string literals. */
export interface Source {
  /** The file that holds the text; quoted includes are looked up beside it. */
  readonly file: SourceFile;
  readonly text: string;
  spanAt(offset: number, length: number): Span;
}

/** Equal for two spans that start at the same place. */
export function spanKey(span: Span): string {
  return `${span.file.path}:${span.offset}`;
}

export function compareSpans(a: Span, b: Span): number {
  if (a.file.path === b.file.path) return a.offset - b.offset;
  return a.file.path < b.file.path ? -1 : 1;
}

/** Joins lines that end in a backslash, and keeps the way back to where each character was written. */
export function spliceLines(written: Source): Source {
  const joins: number[] = [];
  const removedThrough: number[] = [];
  let removed = 0;
  const text = written.text.replace(/\r(?!\n)/g, "\n").replace(/\\[ \t]*\r?\n/g, (splice, offset: number) => {
    joins.push(offset - removed);
    removed += splice.length;
    removedThrough.push(removed);
    return "";
  });
  const original = (offset: number): number => offset + (removedThrough[countAtMost(joins, offset) - 1] ?? 0);
  return {
    file: written.file,
    text,
    spanAt(offset, length) {
      const start = original(offset);
      return written.spanAt(start, length > 0 ? original(offset + length - 1) + 1 - start : 0);
    },
  };
}

export function sourceOf(file: SourceFile): Source {
  return spliceLines({ file, text: file.text, spanAt: (offset, length) => ({ file, offset, length }) });
}
