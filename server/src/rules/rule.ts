import type { Boundary, Progress, Sides } from "../link/boundary";
import type { Finding } from "../model/finding";
import type { Workspace } from "../workspace/workspace";

export interface RuleContext {
  readonly workspace: Workspace;
  readonly sides: Sides;
  readonly boundary: Boundary;
  readonly progress: Progress;
  /** The fewest bytes that are worth a hint about padding. Undefined turns the hints off. */
  readonly wastedPadding?: number;
}

export interface Rule {
  readonly code: string;
  check(context: RuleContext): Iterable<Omit<Finding, "code">>;
}
