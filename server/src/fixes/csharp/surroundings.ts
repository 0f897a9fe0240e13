import type { AllSides } from "../../apis/dotnet/survey";
import type { Boundary } from "../../link/boundary";
import type { Workspace } from "../../workspace/workspace";

/** The analysed workspace that a fix is weighed against. */
export interface Surroundings {
  readonly workspace: Workspace;
  readonly sides: AllSides;
  readonly boundary: Boundary;
}
