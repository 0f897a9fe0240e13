import { cpuTargets } from "./cpu";
import { cudaTargets } from "./cuda";
import { atVersion, defaultDotnetTargets, dotnetOn, dotnetTargets, isDotnet, nativeHostOf } from "./dotnet";
import { openclTargets } from "./opencl";
import { blockTargets, hlslApis, shaderTargets } from "./shaders";
import type { Target } from "./target";

const nativeTargets: readonly Target[] = [...cpuTargets, ...openclTargets, ...cudaTargets];

export const allTargets: readonly Target[] = [...nativeTargets, ...shaderTargets, ...dotnetTargets];

/** A .NET target's name may end in `@VERSION`. */
export function findTarget(name: string): Target | undefined {
  const [, stem, version] = /^([^@]*)(?:@(.*))?$/s.exec(name) ?? [];
  const target = allTargets.find((each) => each.name === stem);
  if (!target || version === undefined) return target;
  return isDotnet(target) ? atVersion(target, version) : undefined;
}

function named(...names: string[]): readonly Target[] {
  return names.flatMap((name) => findTarget(name) ?? []);
}

export const defaultHosts = named("x86_64-linux", "x86_64-windows", "aarch64-linux", "aarch64-macos");
/** The 32-bit hosts of which a run on the default hosts warns, the one that parts from them most first. */
export const narrowHosts = named("i386-linux", "i386-windows");
export const defaultDevices = named("opencl64", "cuda-linux", "cuda-windows");
export const defaultTargets: readonly Target[] = [
  ...defaultHosts,
  ...defaultDevices,
  ...blockTargets,
  ...hlslApis,
  ...defaultDotnetTargets,
];

/** Whether choosing one target has another checked. A .NET host and the native host of its machine stand for each other. */
export function standsFor(chosen: Target, target: Target): boolean {
  if (target.side === "device") return chosen.name === target.name;
  const native = isDotnet(chosen) ? nativeHostOf(chosen) : chosen;
  if (!isDotnet(target)) return native.name === target.name;
  return native.system === target.system && dotnetOn(native, "managed")?.processor === target.processor;
}

/** The same kind of device with another address width. */
export function withAddressWidth(device: Target, pointerBits: number): Target | undefined {
  return nativeTargets.find((target) => target.system === device.system && target.pointerBits === pointerBits);
}

/** The words by which a project marks a type as one for an API's devices: `cl_ray`, `OpenCLRay`. */
export const API_WORDS: readonly string[] = ["cl", "ocl", "opencl", "cu", "cuda", "hip", "optix"];
