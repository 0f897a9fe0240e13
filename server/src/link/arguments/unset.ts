import type { ParameterPort } from "../../index/ports";
import { unique, uniqueBy } from "../../model/collections";
import type { KernelCall, Launch } from "../calls/effects";
import type { Kernel, Linked, Linker } from "../calls/linker";
import type { Origins } from "../calls/values";
import { KernelSetters } from "./setters";

/** A launched kernel for which it is known which arguments can have been set. */
export interface KnownArguments {
  /** Where to report one that is missing. */
  readonly call: Linked<KernelCall>;
  /** What the launch read the kernel from. */
  readonly handle: Origins;
  mayBeSet(index: number, parameter: ParameterPort): boolean;
}

export function unsetArgumentsIn(linker: Linker): KnownArguments[] {
  const setters = new KernelSetters(linker);
  const keyOf = (kernel: Kernel): string => setters.keyOf(kernel);
  const seen = new Set<string>();
  // A class that is out of sight may launch its kernel there too, so the arguments that it is given stand for that.
  const hidden = unique(setters.kernels.map((kernel) => setters.tracedTo(kernel))).flatMap((own): Linked<Launch>[] =>
    own.length > 1 && own.every(({ isPresumed }) => isPresumed) ? own.slice(-1) : [],
  );
  const launches = [...linker.launches, ...hidden]
    .filter(({ isOpen, isMeantToFail }) => !isOpen && !isMeantToFail)
    .toSorted((a, b) => a.places.length - b.places.length);
  // A launch of one kernel alone is the best place for a message.
  const [exact, others] = [true, false].map((isExact) =>
    launches.filter(({ kernels = [] }) => (unique(kernels.map(keyOf)).length === 1) === isExact),
  );
  return [...(exact ?? []), ...(others ?? [])].flatMap((launch): KnownArguments[] => {
    const { count, blockBytes, handle } = launch;
    if (blockBytes !== undefined)
      return [{ call: launch, handle: undefined, mayBeSet: (_, { offsetBytes = -1 }) => offsetBytes < blockBytes }];
    if (count !== undefined) return [{ call: launch, handle: undefined, mayBeSet: (index) => index < count }];
    const kernels = uniqueBy(launch.kernels ?? [], keyOf);
    return kernels.flatMap((kernel): KnownArguments[] => {
      const key = keyOf(kernel);
      const own = setters.tracedTo(kernel);
      const call = kernels.length === 1 ? launch : own.findLast((binding) => binding.kernels?.length === 1);
      if (!call || seen.has(key) || setters.mayBeSetElsewhere(kernel, launch)) return [];
      seen.add(key);
      const possible = setters.possibleFor(kernel, launch);
      const mayBeSet = (index: number, { name }: ParameterPort): boolean =>
        possible.some((each) => (each.parameterName ? each.parameterName === name : (each.index ?? index) === index));
      return [{ call, handle, mayBeSet }];
    });
  });
}
