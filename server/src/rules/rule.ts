import type { Boundary, Progress, Sides } from "../boundary/boundary";
import type { Finding } from "../model/finding";
import type { Workspace } from "../workspace/workspace";

export interface RuleContext {
  readonly workspace: Workspace;
  readonly sides: Sides;
  readonly boundary: Boundary;
  readonly progress: Progress;
}

export interface Rule {
  readonly code: string;
  check(context: RuleContext): Iterable<Omit<Finding, "code">>;
}
