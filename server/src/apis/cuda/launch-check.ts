import type { ArgumentFault } from "../../link/argument-fault";
import type { Boundary, Survey } from "../../link/boundary";
import { LaunchCheck } from "../c-family/launches/check";
import { cudaCalls } from "./calls";
import { passesFor } from "./passes";

/** The faults in what C and C++ hosts give to CUDA and HIP kernels. */
export function checkCudaLaunches({ workspace, sides, ledger }: Survey, boundary: Boundary): ArgumentFault[] {
  const check = new LaunchCheck(workspace, boundary, ledger);
  return passesFor(sides)
    .filter(({ dialect }) => boundary.builds.some(({ view }) => view.compileOptions.dialect === dialect))
    .flatMap(({ hosts, devicesBeside }) => check.onEachHost(hosts, cudaCalls, devicesBeside));
}
