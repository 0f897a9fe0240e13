import type { Assumption } from "../../model/certainty";
import { uniqueBy } from "../../model/collections";
import type { Target } from "../../targets/target";
import { FRAMEWORK_SYMBOL } from "../../workspace/dotnet/frameworks";
import { type Assembly, type Solution, UNSURE_FILE } from "../../workspace/dotnet/solution";
import { isNarrower, systemsOfSymbol } from "../../workspace/dotnet/systems";

/** What becomes of a mismatch in another build. */
export interface Retrial {
  /** `absent` is for a build that lacks the declaration. */
  readonly outcome: "differs" | "may agree" | "absent";
  /** What that build's declaration rests on. */
  readonly assumed: readonly Assumption[];
}

const PLATFORM_SYMBOL = /WIN|LINUX|UNIX|POSIX|OSX|MAC|IOS|ANDROID|UNITY|ARM|X86|32|64/i;
const WIDTH_SYMBOL = /ARM|X86|32|64/i;

/** Past this many settings of the symbols, the rest are taken to hold one that agrees. */
const MOST_SETTINGS = 32;

/** Whether another build of the project may set a conditional symbol otherwise. */
function isOpen(assumption: Assumption, { project }: Assembly): boolean {
  const { macro } = assumption;
  return (
    assumption === UNSURE_FILE ||
    PLATFORM_SYMBOL.test(macro) ||
    FRAMEWORK_SYMBOL.test(macro) ||
    project?.evaluation.isOpenSymbol(macro) === true
  );
}

function isForOtherSystem({ macro, value }: Assumption, { system }: Target): boolean {
  const systems = systemsOfSymbol(macro);
  return value === undefined && systems.length > 0 && !systems.includes(system) && !WIDTH_SYMBOL.test(macro);
}

/**
 * Whether a build that sets a symbol otherwise, and so lacks a declaration, may be the one that a host runs. That a
 * binding can be switched off, or is left out on another platform, says nothing of the builds that have it.
 */
function mayHideFrom({ system }: Target, { macro, value }: Assumption, { project }: Assembly): boolean {
  if (FRAMEWORK_SYMBOL.test(macro)) return true;
  const isShown = macro === "DEBUG" || project?.evaluation.showsOtherSetting(macro) === true;
  if (value !== undefined) return isShown;
  if (WIDTH_SYMBOL.test(macro)) return true;
  const systems = systemsOfSymbol(macro);
  if (systems.length > 0) return systems.includes(system) && !isNarrower(macro);
  return isShown || (PLATFORM_SYMBOL.test(macro) && !macro.startsWith("UNITY_"));
}

/** A symbol that excuses a mismatch on a host: some setting of it, alone or with others, does away with that. */
export function excusingSymbol(
  assumed: readonly Assumption[],
  assembly: Assembly,
  host: Target,
  retry: (build: Solution) => Retrial,
): Assumption | undefined {
  if (assumed.includes(UNSURE_FILE)) return UNSURE_FILE;
  const settings = new Map<string, readonly Assumption[]>();
  const extend = (flipped: readonly Assumption[], tested: readonly Assumption[]): void => {
    for (const next of tested.filter((each) => isOpen(each, assembly) && !isForOtherSystem(each, host))) {
      const setting = uniqueBy([...flipped, next], ({ macro }) => macro);
      const key = setting
        .map(({ macro }) => macro)
        .sort()
        .join();
      if (!settings.has(key)) settings.set(key, setting);
    }
  };
  extend([], assumed);
  let tried = 0;
  for (const setting of settings.values()) {
    if (++tried > MOST_SETTINGS) return setting[0];
    const { outcome, assumed: further } = retry(assembly.solution.flipping(setting.map(({ macro }) => macro)));
    if (outcome === "may agree") return setting[0];
    if (outcome === "absent" && setting.every((each) => mayHideFrom(host, each, assembly))) return setting[0];
    extend(setting, further);
  }
  return undefined;
}
