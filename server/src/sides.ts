import type { AllSides } from "./apis/dotnet/survey";
import { unique, uniqueBy } from "./model/collections";
import { listOf } from "./model/text";
import { dotnetOn, ilgpuTarget, isDotnet, nativeHostOf, versionsOf } from "./targets/dotnet";
import { allTargets, defaultDevices, defaultHosts, findTarget } from "./targets/registry";
import type { Target } from "./targets/target";
import { InputError, suggestion } from "./workspace/input-error";

/** The targets of a request. A .NET host and the native host of its processor and system stand for each other. */
export function sidesOf(request: {
  readonly hosts?: readonly string[];
  readonly devices?: readonly string[];
}): AllSides {
  const [named, devices] = [targetsNamed(request.hosts, "host"), targetsNamed(request.devices, "device")];
  const hosts = named.length > 0 ? named : defaultHosts;
  const nativeOf = (host: Target): Target => (isDotnet(host) ? nativeHostOf(host) : host);
  const runtimes = hosts.flatMap((host) => {
    const managed = dotnetOn(nativeOf(host), "managed", isDotnet(host) ? host.version : undefined);
    return managed ? { native: nativeOf(host), managed } : [];
  });
  return {
    hosts: { targets: unique(hosts.map(nativeOf)), areDefaults: named.length === 0 },
    devices: devices.length > 0 ? devices.filter((device) => !isDotnet(device)) : defaultDevices,
    devicesAreDefaults: devices.length === 0,
    runtimes: uniqueBy(runtimes, ({ managed }) => managed),
    ilgpu: devices.length > 0 ? devices.filter(isDotnet) : [ilgpuTarget],
  };
}

export function targetsNamed(names: readonly string[] = [], side?: Target["side"]): Target[] {
  return unique(names).map((name) => {
    const target = findTarget(name);
    if (target && side && target.side !== side)
      throw new InputError(`'${name}' is a ${target.side} target, not a ${side}.`);
    if (target) return target;
    const stem = findTarget(name.replace(/@.*/s, ""));
    if (stem) {
      const versions = isDotnet(stem) ? `has the versions ${listOf(versionsOf(stem))}` : "has no versions";
      throw new InputError(`Unknown target '${name}': ${stem.name} ${versions}.`);
    }
    const known = allTargets.filter((each) => !side || each.side === side).map((each) => each.name);
    throw new InputError(`Unknown target '${name}'.${suggestion(name, known)} 'structlens targets' lists them all.`);
  });
}
