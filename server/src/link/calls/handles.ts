import { cached, groupBy, unique } from "../../model/collections";
import type { Classes } from "./classes";
import type { Kernel, NamedKernel } from "./linker";
import { PresumedKernels } from "./presumed-kernels";
import type { Stores } from "./stores";
import { hasOrigin, type Origin, type Origins } from "./values";

/** Tells which kernels a handle may be: those that it can be traced to, or else those that it is presumed to be. */
export class HandleResolver {
  private readonly known = new Map<string, Kernel[] | null>();

  constructor(
    private readonly stores: Stores,
    private readonly classes: Classes,
  ) {}

  /** Undefined where one of them is not known. */
  kernelsOf(handle: Origins, presumed: Origin | undefined, unit: string): Kernel[] | undefined {
    const [only, other] = handle ?? [];
    if (only?.kind !== "stored" || other || presumed) return this.find(handle, presumed, unit);
    return cached(this.known, `${unit} ${only.cell.key}`, () => this.find(handle, presumed, unit) ?? null) ?? undefined;
  }

  private find(handle: Origins, own: Origin | undefined, unit: string): Kernel[] | undefined {
    const { stores, classes } = this;
    const origins = stores.resolve(handle, unit);
    const traced = kernelsAmong(origins);
    if (unique(traced?.map(({ name }) => name) ?? []).length === 1) return traced;
    // The text that a call was given is only a piece of a name that is put together.
    const isJoined = origins?.some((each) => each.kind === "kernel" && hasOrigin({ origins: each.names }, "joined"));
    if (isJoined) return undefined;
    const presumed = kernelsAmong(
      own ? stores.resolve([own], unit) : PresumedKernels.behind(handle, stores, classes, unit),
    );
    if (!traced && !presumed) stores.askForResults(origins);
    return traced && presumed ? narrowed(traced, presumed) : (traced ?? presumed);
  }
}

/** Tracing may not tell one object of a class from the others, which the names that they were made of do. */
function narrowed(traced: Kernel[], presumed: readonly Kernel[]): Kernel[] {
  const isAmong = (kernels: readonly Kernel[]) => (kernel: Kernel) => kernels.some(({ name }) => name === kernel.name);
  const sites = [...bySite(presumed).values()];
  const areTraced = sites.every((kernels) => kernels.some(isAmong(traced)));
  // A name that tracing lacks may have gone through a call that was not followed.
  return areTraced ? traced.filter(isAmong(presumed)) : [...traced, ...presumed];
}

/** Each list stands for one kernel, though the names in it may be more. */
export function bySite(kernels: readonly Kernel[]): ReadonlyMap<unknown, readonly Kernel[]> {
  return groupBy(kernels, (kernel) => (kernel.kind === "named" && kernel.isPresumed ? kernel.site : kernel));
}

function kernelsAmong(origins: Origins): Kernel[] | undefined {
  const lists = origins?.map((origin): (Kernel | undefined)[] => {
    if (origin.kind === "function") return [origin];
    if (origin.kind !== "kernel" || !origin.names) return [undefined];
    const { site, isPresumed } = origin;
    return origin.names.flatMap((name): (NamedKernel | undefined)[] => {
      if (name.kind !== "text") return isPresumed ? [] : [undefined];
      // An empty name stands for no kernel.
      return name.text === "" ? [] : [{ kind: "named", name: name.text, unit: name.unit, site, isPresumed }];
    });
  });
  const kernels = lists?.flat();
  return kernels?.length && kernels.every((kernel) => kernel !== undefined) ? kernels : undefined;
}
