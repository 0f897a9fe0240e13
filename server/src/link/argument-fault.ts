import type { Fix } from "../model/edit";
import type { Span } from "../model/source";
import type { Target } from "../targets/target";
import type { Harm } from "./harm";

export interface ArgumentSide {
  readonly target: Target;
  readonly span: Span;
  /** Completes "it is ...": "an 8-byte integer ('size_t')". */
  readonly is: string;
}

/** On one host and one device, what a caller passes or expects back is not what the other side's signature has. */
export interface ArgumentFault extends Harm {
  /** The function or kernel. */
  readonly callee: string;
  /** "parameter 'count'", "the result" or "the parameter list". */
  readonly subject: string;
  readonly host: ArgumentSide;
  readonly device: ArgumentSide;
  /** Completes "the call ...", for a fault that lies in the call alone. */
  readonly statement?: string | undefined;
  /** Those that the call may be for instead, and does not suit either. */
  readonly otherCallees?: readonly { readonly callee: string; readonly span: Span }[];
  /** For a fault in a wrapper, the calls of that wrapper. */
  readonly calls?: readonly Span[] | undefined;
  /** The host's own declaration of the callee, all of whose faults are one finding. */
  readonly declaration?: Span;
  /** Edits that may mend it, best first. None is verified yet. */
  readonly fixes?: readonly Fix[];
  /** As in `Pair.programs`. */
  readonly program: string;
}
