import type { KernelPort } from "../../index/ports";
import { bestBy, cached, groupBy, unique, uniqueBy } from "../../model/collections";
import type { LinkedBinding } from "../calls/linker";
import type { Fits } from "./fits";
import { type ArgumentList, firstUnsetIn, inOrder } from "./lists";
import type { KernelSetters } from "./setters";
import { verdictOn } from "./verdict";

/**
 * Where a handle may be several kernels, or is not known at all, no single call can be blamed. But a kernel that no
 * calls serve, beside a list of arguments that is one slip away from it, shows a mistake on one of the two sides.
 */

export interface NearMiss {
  readonly port: KernelPort;
  readonly list: ArgumentList;
  /** The first binding that does not suit. Undefined if the list only lacks one. */
  readonly misfit: LinkedBinding | undefined;
}

/** A shorter list is one slip away from too many kernels. */
const SHORTEST_LIST = 2;
const SHORTEST_UNTRACED_LIST = 3;

function placeKey({ place }: KernelPort): string {
  return `${place.path}:${place.offset}`;
}

export class NearMisses {
  constructor(
    private readonly fits: Fits,
    private readonly lists: ReadonlyMap<LinkedBinding, ArgumentList>,
    private readonly setters: KernelSetters,
  ) {}

  /** Among the kernels that some handle may be. */
  get traced(): NearMiss[] {
    const { fits, setters } = this;
    const uses = setters.kernels.flatMap((kernel) => fits.device.portsOf(kernel).map((port) => ({ kernel, port })));
    return [...groupBy(uses, ({ port }) => placeKey(port)).values()].flatMap((group) => {
      const kernels = unique(group.map(({ kernel }) => kernel));
      const bindings = unique(kernels.flatMap((kernel) => setters.possibleFor(kernel)));
      const builds = unique(group.map(({ port }) => port));
      if (builds.some((port) => this.isServed(port, bindings))) return [];
      if (kernels.some((kernel) => setters.mayBeSetByLostCall(kernel))) return [];
      const lists = this.wholeLists(
        bindings.filter((each) => each.kernels),
        SHORTEST_LIST,
      );
      return this.nearest(group[0].port, lists) ?? [];
    });
  }

  /** Between the lists whose handles are not known, and the kernels to which no handle leads. */
  get untraced(): NearMiss[] {
    const { fits, setters } = this;
    const strays = fits.host.linker.bindings.filter((each) => !each.kernels && this.lists.has(each));
    const traced = new Set(setters.kernels.map(({ name }) => name));
    const misses = new Map<string, NearMiss | null>();
    for (const [unit, bindings] of groupBy(strays, ({ units }) => units.at(-1) ?? units[0])) {
      const lists = this.wholeLists(bindings, SHORTEST_UNTRACED_LIST);
      const ports = lists.length > 0 ? fits.device.portsInReachOf(unit) : [];
      const orphans = lists.filter((list) => !ports.some((port) => this.isServedBy(port, list, strays)));
      for (const port of orphans.length > 0 ? ports : []) {
        if (traced.has(port.name)) continue;
        const isServed = this.wholeLists(strays, 1).some((list) => this.isServedBy(port, list, strays));
        if (!isServed) cached(misses, placeKey(port), () => this.nearest(port, orphans) ?? null);
      }
    }
    return uniqueBy(
      [...misses.values()].filter((miss) => miss !== null),
      ({ list }) => list.at(-1),
    );
  }

  /** Whether each parameter may get an argument that suits it, from a list that suits the kernel as a whole. */
  private isServed(port: KernelPort, bindings: readonly LinkedBinding[]): boolean {
    const isUsable = (binding: LinkedBinding): boolean =>
      !this.lists.get(binding)?.some((each) => this.fits.isMisfit(port, each));
    const sets = (binding: LinkedBinding, index: number, name: string): boolean =>
      binding.parameterName ? binding.parameterName === name : (binding.index ?? index) === index;
    const isSet = ({ parameters }: KernelPort): boolean =>
      parameters.every(({ name }, index) => bindings.some((each) => sets(each, index, name) && isUsable(each)));
    return isSet(port) || this.fits.device.otherBuildsOf(port).some(isSet);
  }

  /** Other calls may set the arguments that a list leaves out, if they are of its own run or set none of its own. */
  private isServedBy(port: KernelPort, list: ArgumentList, strays: readonly LinkedBinding[]): boolean {
    if (list.some((each) => this.fits.isMisfit(port, each))) return false;
    const indices = new Set(list.map(({ index }) => index));
    const isSameHandle = ({ root, handleName }: LinkedBinding): boolean =>
      root === list[0]?.root && handleName === list[0].handleName;
    const isApart = (binding: LinkedBinding): boolean =>
      !this.lists.get(binding)?.some(({ index }) => indices.has(index));
    return this.isServed(port, [...list, ...strays.filter((each) => isSameHandle(each) || isApart(each))]);
  }

  /** Those that leave out one index at most, and are no mere start of another. */
  private wholeLists(bindings: readonly LinkedBinding[], shortest: number): ArgumentList[] {
    // A run may set some arguments before its handle may be other kernels too, and the rest afterwards.
    const traced = bindings.filter((each) => each.kernels && this.lists.has(each));
    const joined = [...groupBy(traced, ({ root }) => root).values()].filter(
      (all) => unique(all.map(({ handle }) => handle?.length)).length > 1,
    );
    const lists = [...unique(bindings.map((each) => this.lists.get(each))), ...joined].flatMap((list) => {
      const ordered = list && inOrder(list);
      return ordered && ordered.length >= shortest ? [ordered] : [];
    });
    const continued = new Set(lists.flatMap((list) => list.slice(0, -1)));
    return lists.filter((list) => !list.slice(-1).some((last) => continued.has(last)));
  }

  private nearest(port: KernelPort, lists: readonly ArgumentList[]): NearMiss | undefined {
    if (port.isVariadic) return undefined;
    const near = lists.filter((list) => this.isOneSlipFrom(port, list));
    const [list] = bestBy(near, (each) => -(each[0]?.kernels?.length ?? 0));
    const misfit = list?.find((each) => this.fits.isMisfit(port, each));
    // A kernel that is kept or logged out of sight gets no arguments there, but one that goes there half set may.
    const lacksOne = (each: ArgumentList): boolean =>
      firstUnsetIn(each) < port.parameters.length &&
      !each.some((binding) => this.fits.host.linker.isInterrupted(binding));
    return list && (misfit || lacksOne(list)) ? { port, list, misfit } : undefined;
  }

  /** One argument is wrong, missing or too many, or two are swapped. */
  private isOneSlipFrom(port: KernelPort, list: ArgumentList): boolean {
    const { host, device } = this.fits;
    const suits = ({ given }: LinkedBinding, index: number): boolean =>
      verdictOn(given, port, index, host, device)?.severity !== "error";
    const lacking = port.parameters.length - list.length;
    if (firstUnsetIn(list) < list.length) {
      // A wrong index leaves a gap, and may land on another parameter or past the last.
      const misfits = list.filter((each) => this.fits.isMisfit(port, each));
      return (lacking === 0 || lacking === 1) && misfits.length <= 1;
    }
    if (Math.abs(lacking) > 1) return false;
    const wrong = list.filter((each, index) => !suits(each, index));
    const [first, second, third] = wrong;
    if (!first) return true;
    const at = first.index ?? 0;
    if (lacking === 0) return !second || (!third && suits(first, second.index ?? 0) && suits(second, at));
    // The slip may lie further up, among arguments of one type.
    return list.slice(lacking > 0 ? at : at + 1).every((each) => suits(each, (each.index ?? 0) + lacking));
  }
}
