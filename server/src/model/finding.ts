import type { Member, RecordLayout } from "./layout";
import type { Span } from "./source";

export type Severity = "error" | "warning" | "info" | "hint";

export const SEVERITY_RANK: Readonly<Record<Severity, number>> = { hint: 0, info: 1, warning: 2, error: 3 };

export interface Related {
  readonly span: Span;
  readonly message: string;
  /** The fault is as much here as at the finding's own place, so an editor marks both. */
  readonly sharesFault?: boolean;
}

/** One side of a mismatch, for showing the two layouts together. */
export interface Exhibit {
  readonly name: string;
  readonly targets: readonly string[];
  readonly layout: RecordLayout;
  readonly members: readonly Member[];
  /** The member at which this side parts from the other. */
  readonly diverging: Member | undefined;
}

export interface Finding {
  readonly code: string;
  readonly severity: Severity;
  readonly span: Span;
  readonly message: string;
  readonly type?: string;
  readonly member?: string;
  readonly targets: readonly string[];
  /** The configuration's variants in which it is found. */
  readonly variants?: readonly string[];
  readonly related: readonly Related[];
  readonly exhibits?: readonly [host: Exhibit, device: Exhibit];
}
