import type { ArgumentFault } from "../link/argument-fault";
import { type Boundary, findBoundary, type Progress, SILENT, type Sides } from "../link/boundary";
import { withDeclaredPairs } from "../link/declared-pairs";
import { definitionKey } from "../link/pair";
import { uniqueBy } from "../model/collections";
import { spanKey } from "../model/source";
import { selectedCSharp } from "../workspace/dotnet/sources";
import type { Workspace } from "../workspace/workspace";
import { checkIlgpu } from "./dotnet/ilgpu/check";
import { checkKernelLaunches } from "./dotnet/kernels/check";
import { checkImports } from "./dotnet/pinvoke/check";
import { type DotnetSides, DotnetSurvey, type ImportName, type Refusal } from "./dotnet/survey";
import { checkLaunches } from "./launches/check";

export interface AllSides extends Sides, DotnetSides {}

/** What crosses from the hosts of every language. */
export interface WholeBoundary extends Boundary {
  readonly argumentFaults: readonly ArgumentFault[];
  readonly refusals: readonly Refusal[];
  /** The P/Invoke declarations that were compared with a native function. */
  readonly importCount: number;
  /** Those that are only for other platforms than the hosts. */
  readonly foreignImportCount: number;
  /** Those for which no native function was found. */
  readonly unmatchedImports: readonly ImportName[];
}

/** `isWanted` limits the search to some of the programs that pairs list. */
export function findWholeBoundary(
  workspace: Workspace,
  sides: AllSides,
  progress: Progress,
  isWanted = (_program: string): boolean => true,
): WholeBoundary {
  const native = findBoundary(workspace, sides, progress, isWanted);
  const whole = withCSharp(native, workspace, sides, progress, isWanted);
  return { ...whole, argumentFaults: [...checkLaunches(workspace, sides, native), ...whole.argumentFaults] };
}

/** Only what crosses from C#. */
export function findCSharpBoundary(
  workspace: Workspace,
  sides: AllSides,
  isWanted: (program: string) => boolean,
): WholeBoundary {
  const nothing = { pairs: [], unpaired: [], unknownParameters: [], kernelCount: 0, builds: [] };
  return withCSharp({ ...nothing, buildsLoadedBy: () => [] }, workspace, sides, SILENT, isWanted);
}

function withCSharp(
  native: Boundary,
  workspace: Workspace,
  sides: AllSides,
  progress: Progress,
  isWanted: (program: string) => boolean,
): WholeBoundary {
  const survey = new DotnetSurvey(workspace, sides, selectedCSharp(workspace), progress, isWanted);
  if (survey.files.length > 0) for (const check of [checkIlgpu, checkImports, checkKernelLaunches]) check(survey);
  const { table, argumentFaults, refusals, importCount, foreignImportCount, unmatchedImports } = survey;
  const counted = new Set(native.builds.map(({ view }) => view.recipe.main.file));
  const kernels = uniqueBy(survey.kernels, spanKey).filter(({ file }) => !counted.has(file));
  const found = {
    ...native,
    pairs: [...native.pairs, ...table.all],
    unpaired: uniqueBy([...native.unpaired, ...survey.unpaired], definitionKey).filter((named) => !table.covers(named)),
    kernelCount: native.kernelCount + kernels.length,
    argumentFaults,
    refusals,
    importCount,
    foreignImportCount,
    unmatchedImports,
  };
  return withDeclaredPairs(found, workspace, sides);
}
