import { unique } from "../model/collections";
import { allTargets, defaultTargets, findTarget } from "../targets/registry";
import type { Project } from "./project";
import type { Settings } from "./settings";

export interface TargetInfo {
  readonly name: string;
  readonly side: "host" | "device";
  readonly description: string;
  readonly isDefault: boolean;
  /** Whether structlens.json names it, even if the settings win. */
  readonly isConfigured: boolean;
  /** What puts it in force. Undefined if nothing does. */
  readonly chosenBy?: "settings" | "configuration" | "default" | undefined;
}

/** Every target, and those versions of one that are named. With no project, only the settings can choose. */
export function targetsInForce(project: Project | undefined, settings: Settings): TargetInfo[] {
  // A project's request lacks a setting that is wrong.
  const inSettings = project?.request ?? settings;
  const inFile = project?.workspace.flags.project.configuration.written ?? {};
  const named = [inSettings, inFile].flatMap(({ hosts = [], devices = [] }) => [...hosts, ...devices]);
  return unique([...allTargets.map(({ name }) => name), ...named]).flatMap((name) => {
    const target = findTarget(name);
    if (!target) return [];
    const { side, description } = target;
    const key = side === "host" ? "hosts" : "devices";
    const sources = [
      { source: "settings", names: inSettings[key] ?? [] },
      { source: "configuration", names: inFile[key] ?? [] },
      { source: "default", names: defaultTargets.map((each) => each.name) },
    ] as const;
    const [, configured, defaults] = sources;
    const winner = sources.find(({ names }) => names.length > 0) ?? defaults;
    return {
      name,
      side,
      description,
      isDefault: defaults.names.includes(name),
      isConfigured: configured.names.includes(name),
      chosenBy: winner.names.includes(name) ? winner.source : undefined,
    };
  });
}
