import { attempt, Unresolved } from "../model/certainty";
import { cached } from "../model/collections";
import { type Span, spanKey } from "../model/source";

/** Code that a check wanted to read, and gave up at a limit. */
export interface Skipped {
  readonly span: Span;
  readonly reason: string;
  /** Only the search for misaligned addresses was cut short. */
  readonly isMinor?: boolean;
}

/** By view and not by run, since a view and what was found in it outlive the run that read it. */
const skippedByView = new WeakMap<object, Map<string, Skipped>>();

export function noteSkipped(view: object, skipped: Skipped): void {
  cached(skippedByView, view, () => new Map()).set(spanKey(skipped.span) + skipped.reason, skipped);
}

export function skippedIn(view: object): Skipped[] {
  return [...(skippedByView.get(view)?.values() ?? [])];
}

/** Opens a function's body or an initialiser. One that passes a limit gives undefined, and is noted. */
export function openOrSkip<Result>(view: object, span: Span, subject: string, open: () => Result): Result | undefined {
  const result = attempt(open);
  if (!(result instanceof Unresolved)) return result;
  noteSkipped(view, { span, reason: `${subject} was not checked: ${result.reason}` });
  return undefined;
}
