import { addTo, unique, uniqueBy } from "../../model/collections";
import { dirname } from "../../workspace/paths";
import type { KernelCall, Launch } from "../calls/effects";
import type { Kernel, Linked, LinkedBinding, Linker } from "../calls/linker";
import type { Origins } from "../calls/values";

/** A launched kernel for which it is known which arguments can have been set. */
export interface KnownArguments {
  /** Where to report one that is missing. */
  readonly call: Linked<KernelCall>;
  /** What the launch read the kernel from. */
  readonly handle: Origins;
  mayBeSet(index: number, name: string): boolean;
}

export function unsetArgumentsIn(linker: Linker): KnownArguments[] {
  // A kernel that is presumed may be any of those that have its name.
  const all = [...linker.bindings, ...linker.launches].flatMap(({ kernels = [] }) => kernels).concat(linker.escaped);
  const presumed = new Set(all.flatMap((kernel) => (kernel.kind === "named" && kernel.isPresumed ? kernel.name : [])));
  const keyOf = (kernel: Kernel): string =>
    kernel.kind === "named" && !presumed.has(kernel.name) ? `${kernel.name} ${kernel.site}` : kernel.name;
  const escaped = new Set(linker.escaped.map(keyOf));
  const byKernel = new Map<string, LinkedBinding[]>();
  // A binding whose kernel is not known may be for any kernel of its folder, which is as near as a program is known.
  const strays = new Map<string, LinkedBinding[]>();
  // A class may have ways to set arguments that nobody uses. If nobody uses any, its callers are out of sight.
  const labelOf = ({ handle: [origin] = [] }: LinkedBinding): string =>
    origin?.kind === "stored" ? origin.cell.label : "";
  const inUse = new Set(linker.bindings.filter(({ isCovered }) => isCovered).map(labelOf));
  const isSpare = (binding: LinkedBinding): boolean =>
    binding.isOpen &&
    (!binding.kernels || (labelOf(binding) !== "" && inUse.has(labelOf(binding)) && binding.index === undefined));
  for (const binding of linker.bindings.filter((each) => !each.isCovered && !isSpare(each))) {
    for (const kernel of binding.kernels ?? []) addTo(byKernel, keyOf(kernel), binding);
    if (!binding.kernels) addTo(strays, dirname(binding.units.at(-1) ?? ""), binding);
  }
  const lost = new Set(linker.unitsWithLostCalls.map(dirname));

  const seen = new Set<string>();
  // A launch of one kernel alone is the best place for a message.
  // A class that is out of sight may launch its kernel there too, so the arguments that it is given stand for that.
  const hidden = [...byKernel.values()].flatMap((own): Linked<Launch>[] =>
    own.length > 1 && own.every(({ isPresumed }) => isPresumed) ? own.slice(-1) : [],
  );
  const launches = [...linker.launches, ...hidden]
    .filter(({ isOpen, isMeantToFail }) => !isOpen && !isMeantToFail)
    .toSorted((a, b) => a.places.length - b.places.length);
  const [exact, others] = [true, false].map((isExact) =>
    launches.filter(({ kernels = [] }) => (unique(kernels.map(keyOf)).length === 1) === isExact),
  );
  return [...(exact ?? []), ...(others ?? [])].flatMap((launch): KnownArguments[] => {
    const { count, handle } = launch;
    if (count !== undefined) return [{ call: launch, handle: undefined, mayBeSet: (index) => index < count }];
    const kernels = uniqueBy(launch.kernels ?? [], keyOf);
    return kernels.flatMap((kernel): KnownArguments[] => {
      const key = keyOf(kernel);
      const own = byKernel.get(key) ?? [];
      const folders = unique(
        [kernel.unit, ...[launch, ...own].flatMap(({ units }) => units.at(-1) ?? [])].map(dirname),
      );
      const call = kernels.length === 1 ? launch : own.findLast((binding) => binding.kernels?.length === 1);
      if (!call || seen.has(key) || escaped.has(key) || folders.some((folder) => lost.has(folder))) return [];
      seen.add(key);
      const possible = [...own, ...folders.flatMap((folder) => strays.get(folder) ?? [])];
      const mayBeSet = (index: number, name: string): boolean =>
        possible.some((each) => (each.parameterName ? each.parameterName === name : (each.index ?? index) === index));
      return [{ call, handle, mayBeSet }];
    });
  });
}
