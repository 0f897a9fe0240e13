import type { ArgumentFault } from "../link/argument-fault";
import { type Boundary, type Progress, Survey } from "../link/boundary";
import { accountOf } from "../link/coverage/account";
import { narrowDifferencesIn } from "../link/coverage/narrow-hosts";
import { applyDeclaredPairs } from "../link/declared-pairs";
import { type Program, search } from "../link/search";
import type { Workspace } from "../workspace/workspace";
import { noteUnseenKernels } from "./c-family/device/unseen-kernels";
import { checkBindingTables } from "./cuda/binding-table";
import { checkCudaLaunches } from "./cuda/launch-check";
import { cudaPrograms } from "./cuda/search";
import { noteTypedLaunches } from "./cuda/typed-launches";
import { declaredTypesOf } from "./declared-types";
import { checkCSharpLaunches, programsLaunchedFromCSharp } from "./dotnet/kernel-hosts";
import type { AllSides } from "./dotnet/survey";
import { accountForShaders, checkShaders, shaderPrograms } from "./graphics/search";
import { checkIlgpu } from "./ilgpu/check";
import { checkOpenclLaunches } from "./opencl/launch-check";
import { openclPrograms } from "./opencl/search";
import { checkImports } from "./pinvoke/check";
import { noteUnseenImports } from "./pinvoke/unseen-imports";

/** One way in which a host hands data to a device or a library. */
export interface HostApi {
  readonly id: string;
  /** The devices' programs, with their hosts. The one search pairs what crosses in them. */
  programs?(survey: Survey<AllSides>): Program[];
  /** The API's own rules. Where its declarations say what meets what, it hands those pairs to the survey's judge. */
  check?(survey: Survey<AllSides>): void;
  /** Notes in the ledger what only the account needs. It is skipped where only some programs are searched. */
  account?(survey: Survey<AllSides>, boundary: Boundary): void;
  /** The faults in what hosts pass to kernels. It runs last, when the pairs and builds of every API are known. */
  checkLaunches?(survey: Survey<AllSides>, boundary: Boundary): ArgumentFault[];
}

export const APIS: readonly HostApi[] = [
  // One search finds the unseen kernels of CUDA too.
  { id: "opencl", programs: openclPrograms, checkLaunches: checkOpenclLaunches, account: noteUnseenKernels },
  {
    id: "cuda",
    programs: cudaPrograms,
    check: checkBindingTables,
    checkLaunches: checkCudaLaunches,
    account: noteTypedLaunches,
  },
  { id: "ilgpu", check: checkIlgpu },
  { id: "pinvoke", check: checkImports, account: noteUnseenImports },
  { id: "dotnet-kernels", programs: programsLaunchedFromCSharp, check: checkCSharpLaunches },
  { id: "graphics", programs: shaderPrograms, check: checkShaders, account: accountForShaders },
];

/** All that crosses through any API. `isWanted` limits the search to some of the programs that pairs list. */
export function findBoundary(
  workspace: Workspace,
  sides: AllSides,
  progress: Progress,
  isWanted?: (program: string) => boolean,
): Boundary {
  const survey = new Survey(workspace, sides, progress, isWanted ?? (() => true));
  const found = pairsIn(survey);
  const inLaunches = APIS.flatMap((api) => api.checkLaunches?.(survey, found) ?? []);
  const boundary = { ...found, argumentFaults: [...inLaunches, ...found.argumentFaults] };
  if (isWanted) return boundary;
  for (const api of APIS) api.account?.(survey, boundary);
  return {
    ...boundary,
    account: accountOf(survey, boundary),
    narrowDifferences: narrowDifferencesIn(survey, boundary.pairs),
  };
}

/** The same, without the APIs' `checkLaunches` and with no account. */
export function findPairs(
  workspace: Workspace,
  sides: AllSides,
  progress: Progress,
  isWanted: (program: string) => boolean,
): Boundary {
  return pairsIn(new Survey(workspace, sides, progress, isWanted));
}

function pairsIn(survey: Survey<AllSides>): Boundary {
  for (const api of APIS) {
    search(api.programs?.(survey) ?? [], survey);
    api.check?.(survey);
  }
  const declared = applyDeclaredPairs(survey, (entry) => declaredTypesOf(entry, survey));
  return { ...survey.boundary, declared };
}
