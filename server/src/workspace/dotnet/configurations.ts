import type { System } from "../../targets/target";
import type { Evaluation } from "./msbuild/evaluation";
import { listIn } from "./msbuild/expansion";
import { systemsIn } from "./systems";

/** Those that a project lists. An old project lists none, and has those that it tests for. */
export function configurationsOf(evaluation: Evaluation): string[] {
  return evaluation.isSdkStyle ? listIn(evaluation.property("Configurations")) : [...evaluation.testedConfigurations];
}

/** The one that is built on a system: one that names the system, or else `Debug`, or else one that names no other. */
export function configurationFor(system: System, configurations: readonly string[]): string | undefined {
  const own = configurations.filter((name) => systemsIn(name).includes(system));
  const suitable = own.length > 0 ? own : configurations.filter((name) => systemsIn(name).length === 0);
  const byPreference = [/^debug$/i, /debug/i].flatMap((pattern) => suitable.filter((name) => pattern.test(name)));
  return byPreference[0] ?? suitable[0] ?? configurations[0];
}
