import type { System } from "../../targets/target";
import type { Choices, Evaluation } from "./msbuild/evaluation";
import { listIn } from "./msbuild/expansion";
import { isNarrower, systemsIn } from "./systems";

/** Which of a project's own configurations and platforms is built. Each function takes its evaluation by default. */

/** Those that a project lists. An old project lists none, and has those that it tests for. */
export function configurationsOf(usual: Evaluation): string[] {
  return usual.isSdkStyle ? listIn(usual.property("Configurations")) : [...usual.tested.configurations];
}

/** Undefined where the default build is one of the project's own, and suits the system. */
export function choicesFor(system: System, usual: Evaluation): Choices | undefined {
  const configuration = configurationFor(system, configurationsOf(usual)) ?? "Debug";
  const platforms = usual.isSdkStyle ? listIn(usual.property("Platforms")) : [...usual.tested.platforms];
  const hasDefault = platforms.some((name) => name.toLowerCase() === usual.property("Platform").toLowerCase());
  const platform = hasDefault ? undefined : (platforms.find((name) => /^x64$/i.test(name)) ?? platforms[0]);
  return configuration === "Debug" && !platform ? undefined : { configuration, platform };
}

/** One that names the system, or else one that names no other. Among those, `Debug` comes first. */
function configurationFor(system: System, configurations: readonly string[]): string | undefined {
  const own = configurations.filter((name) => systemsIn(name).includes(system) && !isNarrower(name));
  const suitable = own.length > 0 ? own : configurations.filter((name) => systemsIn(name).length === 0);
  const byPreference = [/^debug$/i, /debug/i].flatMap((pattern) => suitable.filter((name) => pattern.test(name)));
  return byPreference[0] ?? suitable[0] ?? configurations[0];
}
