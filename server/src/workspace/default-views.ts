import type { Source } from "../model/source";
import { cudaTargets, ownHostOf } from "../targets/cuda";
import { defaultDevices, defaultHosts } from "../targets/registry";
import type { Target } from "../targets/target";
import type { View } from "./view";
import type { Workspace } from "./workspace";

/** The targets for which a file is compiled unless others are named, hosts first. */
export function defaultTargetsOf(workspace: Workspace, main: Source): readonly Target[] {
  if (workspace.languageOf(main) === "opencl") return defaultDevices.filter(({ system }) => system === "opencl");
  const dialect = workspace.dialectOf(main);
  const devices = cudaTargets.filter((device) => device.dialect === dialect);
  return dialect ? [...devices.flatMap((device) => ownHostOf(device) ?? []), ...devices] : defaultHosts;
}

/** Whether a target's compiler is meant to be given the file. */
export function isCompiledFor(workspace: Workspace, main: Source, target: Target): boolean {
  if (target.dialect) return workspace.dialectOf(main) !== undefined;
  return (workspace.languageOf(main) === "opencl") === (target.side === "device");
}

export function viewOn(workspace: Workspace, main: Source, target: Target): View | undefined {
  return target.side === "host" ? workspace.hostView(main, target) : workspace.deviceView(main, target);
}
