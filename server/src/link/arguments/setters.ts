import { addTo, unique, uniqueBy } from "../../model/collections";
import { dirname } from "../../workspace/paths";
import type { KernelCall } from "../calls/effects";
import type { Kernel, LinkedBinding, Linker } from "../calls/linker";

/** For each kernel of a link, the bindings that may be for it. */
export class KernelSetters {
  private readonly presumed: ReadonlySet<string>;
  private readonly escaped: ReadonlySet<string>;
  private readonly byKernel = new Map<string, LinkedBinding[]>();
  /** A binding whose kernel is not known may be for any kernel of its folder, which is as near as a program is known. */
  private readonly strays = new Map<string, LinkedBinding[]>();
  private readonly foldersWithLostCalls: ReadonlySet<string>;

  constructor(linker: Linker) {
    const all = [...linker.bindings, ...linker.launches].flatMap(({ kernels = [] }) => kernels).concat(linker.escaped);
    this.presumed = new Set(all.flatMap((kernel) => (kernel.kind === "named" && kernel.isPresumed ? kernel.name : [])));
    this.escaped = new Set(linker.escaped.map((kernel) => this.keyOf(kernel)));
    this.foldersWithLostCalls = new Set(linker.unitsWithLostCalls.map(dirname));
    // A class may have ways to set arguments that nobody uses. If nobody uses any, its callers are out of sight.
    const labelOf = ({ handle: [origin] = [] }: LinkedBinding): string =>
      origin?.kind === "stored" ? origin.cell.label : "";
    const inUse = new Set(linker.bindings.filter(({ isCovered }) => isCovered).map(labelOf));
    const isSpare = (binding: LinkedBinding): boolean =>
      binding.isOpen &&
      (!binding.kernels || (labelOf(binding) !== "" && inUse.has(labelOf(binding)) && binding.index === undefined));
    for (const binding of linker.bindings.filter((each) => !each.isCovered && !isSpare(each))) {
      for (const kernel of binding.kernels ?? []) addTo(this.byKernel, this.keyOf(kernel), binding);
      if (!binding.kernels) addTo(this.strays, dirname(binding.units.at(-1) ?? ""), binding);
    }
  }

  /** Those that some binding may be for. */
  get kernels(): Kernel[] {
    const all = unique([...this.byKernel.values()].flat()).flatMap(({ kernels = [] }) => kernels);
    return uniqueBy(all, (kernel) => `${this.keyOf(kernel)} ${kernel.unit}`);
  }

  /** The same for two kernels that may be one. A kernel that is presumed may be any of those that have its name. */
  keyOf(kernel: Kernel): string {
    return kernel.kind === "named" && !this.presumed.has(kernel.name) ? `${kernel.name} ${kernel.site}` : kernel.name;
  }

  tracedTo(kernel: Kernel): readonly LinkedBinding[] {
    return this.byKernel.get(this.keyOf(kernel)) ?? [];
  }

  possibleFor(kernel: Kernel, launch?: KernelCall): LinkedBinding[] {
    const strays = this.foldersOf(kernel, launch).flatMap((folder) => this.strays.get(folder) ?? []);
    return [...this.tracedTo(kernel), ...strays];
  }

  /** Whether code that was not followed may set its arguments. */
  mayBeSetElsewhere(kernel: Kernel, launch?: KernelCall): boolean {
    return this.escaped.has(this.keyOf(kernel)) || this.mayBeSetByLostCall(kernel, launch);
  }

  /** Whether a call of a wrapper that sets arguments could not be followed near it. */
  mayBeSetByLostCall(kernel: Kernel, launch?: KernelCall): boolean {
    return this.foldersOf(kernel, launch).some((folder) => this.foldersWithLostCalls.has(folder));
  }

  private foldersOf(kernel: Kernel, launch: KernelCall | undefined): string[] {
    const calls = [...(launch ? [launch] : []), ...this.tracedTo(kernel)];
    return unique(unique([kernel.unit, ...calls.flatMap(({ units }) => units.at(-1) ?? [])]).map(dirname));
  }
}
