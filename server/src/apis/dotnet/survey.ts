import type { Sides, Survey } from "../../link/boundary";
import type { Meeting } from "../../link/judge";
import type { DotnetTarget } from "../../targets/dotnet";
import type { Target } from "../../targets/target";
import type { CSharpSide } from "./side";

/** A native host, and the .NET that runs on it. */
export interface Runtime {
  readonly native: Target;
  readonly managed: DotnetTarget;
}

/** The targets of a run, with those that only C# has. */
export interface AllSides extends Sides {
  readonly runtimes: readonly Runtime[];
  readonly ilgpu: readonly DotnetTarget[];
}

export type DotnetSurvey = Survey<AllSides>;

/** A C# type and its twin, as the judge takes them. */
export interface CSharpMeeting extends Meeting {
  readonly host: CSharpSide;
}
