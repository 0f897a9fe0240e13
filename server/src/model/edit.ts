import type { Span } from "./source";

/** Replaces a span; an empty span inserts. */
export interface Edit {
  readonly span: Span;
  readonly text: string;
}

/** Edits that were applied in memory, and found to mend their finding and break nothing. */
export interface Fix {
  /** Such as "align 'colour' to 16". */
  readonly title: string;
  readonly edits: readonly Edit[];
  /** Why the edits may change what other code does: "'Light' is also read from a file, at scene.c:40". A safe fix has none. */
  readonly risk?: string | undefined;
}

export function isSafe({ risk }: Fix): boolean {
  return risk === undefined;
}

/** A line end and the indentation where a span starts its line; otherwise a space. */
export function separatorBefore({ file, offset }: Span): string {
  return /(\r\n|\n|\r)[ \t]*$/.exec(file.text.slice(Math.max(0, offset - 200), offset))?.[0] ?? " ";
}
