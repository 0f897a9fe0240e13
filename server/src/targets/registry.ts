import { cpuTargets } from "./cpu";
import { cudaTargets } from "./cuda";
import { openclTargets } from "./opencl";
import type { Target } from "./target";

export const allTargets: readonly Target[] = [...cpuTargets, ...openclTargets, ...cudaTargets];

export function findTarget(name: string): Target | undefined {
  return allTargets.find((target) => target.name === name);
}

function named(...names: string[]): readonly Target[] {
  return names.flatMap((name) => findTarget(name) ?? []);
}

export const defaultHosts = named("x86_64-linux", "x86_64-windows", "aarch64-linux", "aarch64-macos");
export const defaultDevices = named("opencl64", "cuda-linux", "cuda-windows");

/** The same kind of device with another address width. */
export function withAddressWidth(device: Target, pointerBits: number): Target | undefined {
  return allTargets.find((target) => target.system === device.system && target.pointerBits === pointerBits);
}
