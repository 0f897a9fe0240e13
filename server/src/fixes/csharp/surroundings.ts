import type { AllSides, WholeBoundary } from "../../boundary/whole";
import type { Workspace } from "../../workspace/workspace";

/** The analysed workspace that a fix is weighed against. */
export interface Surroundings {
  readonly workspace: Workspace;
  readonly sides: AllSides;
  readonly boundary: WholeBoundary;
}
