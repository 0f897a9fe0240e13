import type { Sides } from "../../link/boundary";
import { unique } from "../../model/collections";
import type { Dialect } from "../../model/syntax";
import { hipTarget, ownHostOf } from "../../targets/cuda";
import type { Target } from "../../targets/target";
import type { Hosts } from "../../workspace/buildable";

/** The hosts and the devices for which one GPU compiler's files are read. */
export interface Passes {
  readonly dialect: Dialect;
  readonly hosts: Hosts;
  /** Whether it is given the files that are written for a compiler. */
  compiles(written: Dialect | undefined): boolean;
  devicesBeside(host: Target): readonly Target[];
}

export function passesFor({ hosts, devices, devicesAreDefaults }: Sides): Passes[] {
  const all = unique([...devices, ...(devicesAreDefaults ? [hipTarget] : [])]);
  const dialects = unique(all.flatMap(({ dialect }) => dialect ?? []));
  return dialects.map((dialect) => {
    const own = all.filter((device) => device.dialect === dialect);
    const suits = (host: Target, device: Target): boolean =>
      hosts.areDefaults
        ? host === ownHostOf(device)
        : host.system === device.system && host.family === device.family && host.pointerBits === device.pointerBits;
    // Two that were both named are compared, though no compiler would put them together.
    const isForced =
      !hosts.areDefaults &&
      !devicesAreDefaults &&
      own.length === all.length &&
      !hosts.targets.some((host) => own.some((device) => suits(host, device)));
    const devicesBeside = (host: Target): Target[] => own.filter((device) => isForced || suits(host, device));
    return {
      dialect,
      hosts: { ...hosts, dialect, targets: hosts.targets.filter((host) => devicesBeside(host).length > 0) },
      // `--device hip` has hipcc compile the `.cu` files, as projects that serve both makers do.
      compiles: (written) =>
        written !== undefined && (written === dialect || (dialect === "hip" && !devicesAreDefaults)),
      devicesBeside,
    };
  });
}
