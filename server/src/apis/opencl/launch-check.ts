import type { ArgumentFault } from "../../link/argument-fault";
import type { Boundary, Survey } from "../../link/boundary";
import { LaunchCheck } from "../c-family/launches/check";
import { openclCalls } from "./calls";

/** The faults in what C and C++ hosts give to OpenCL kernels. */
export function checkOpenclLaunches({ workspace, sides, ledger }: Survey, boundary: Boundary): ArgumentFault[] {
  const devices = sides.devices.filter(({ system }) => system === "opencl");
  if (devices.length === 0 || boundary.builds.length === 0) return [];
  return new LaunchCheck(workspace, boundary, ledger).onEachHost(sides.hosts, openclCalls, () => devices);
}
