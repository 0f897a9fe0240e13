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
}
