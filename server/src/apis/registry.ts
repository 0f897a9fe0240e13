import type { ArgumentFault } from "../link/argument-fault";
import { type Boundary, type Progress, Survey } from "../link/boundary";
import { applyDeclaredPairs } from "../link/declared-pairs";
import { type Program, search } from "../link/search";
import type { Workspace } from "../workspace/workspace";
import { checkBindingTables } from "./cuda/binding-table";
import { checkCudaLaunches } from "./cuda/launch-check";
import { cudaPrograms } from "./cuda/search";
import { declaredTypesOf } from "./declared-types";
import { checkCSharpLaunches, programsLaunchedFromCSharp } from "./dotnet/kernel-hosts";
import type { AllSides } from "./dotnet/survey";
import { checkIlgpu } from "./ilgpu/check";
import { checkOpenclLaunches } from "./opencl/launch-check";
import { openclPrograms } from "./opencl/search";
import { checkImports } from "./pinvoke/check";

/** One way in which a host hands data to a device or a library. */
export interface HostApi {
  readonly id: string;
  /** The devices' programs, with their hosts. The one search pairs what crosses in them. */
  programs?(survey: Survey<AllSides>): Program[];
  /** The API's own rules. Where its declarations say what meets what, it hands those pairs to the survey's judge. */
  check?(survey: Survey<AllSides>): void;
  /** The faults in what hosts pass to kernels. It runs last, when the pairs and builds of every API are known. */
  checkLaunches?(workspace: Workspace, sides: AllSides, boundary: Boundary): ArgumentFault[];
}

export const APIS: readonly HostApi[] = [
  { id: "opencl", programs: openclPrograms, checkLaunches: checkOpenclLaunches },
  { id: "cuda", programs: cudaPrograms, check: checkBindingTables, checkLaunches: checkCudaLaunches },
  { id: "ilgpu", check: checkIlgpu },
  { id: "pinvoke", check: checkImports },
  { id: "dotnet-kernels", programs: programsLaunchedFromCSharp, check: checkCSharpLaunches },
];

/** All that crosses through any API. `isWanted` limits the search to some of the programs that pairs list. */
export function findBoundary(
  workspace: Workspace,
  sides: AllSides,
  progress: Progress,
  isWanted = (_program: string): boolean => true,
): Boundary {
  const found = findPairs(workspace, sides, progress, isWanted);
  const inLaunches = APIS.flatMap((api) => api.checkLaunches?.(workspace, sides, found) ?? []);
  return { ...found, argumentFaults: [...inLaunches, ...found.argumentFaults] };
}

/** The same, without the APIs' `checkLaunches`. */
export function findPairs(
  workspace: Workspace,
  sides: AllSides,
  progress: Progress,
  isWanted: (program: string) => boolean,
): Boundary {
  const survey = new Survey(workspace, sides, progress, isWanted);
  for (const api of APIS) {
    search(api.programs?.(survey) ?? [], survey);
    api.check?.(survey);
  }
  const declared = applyDeclaredPairs(survey, (entry) => declaredTypesOf(entry, survey));
  return { ...survey.boundary, declared };
}
