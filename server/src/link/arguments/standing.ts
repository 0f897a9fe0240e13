import type { Place } from "../../index/types";
import { groupBy } from "../../model/collections";
import { areOfOneCall, type KernelCall, mayBeAlternatives } from "../calls/effects";
import type { LinkedBinding } from "../calls/linker";
import type { CallFault } from "./check";
import { withWrappersBlamed } from "./wrappers";

/** A binding that has been compared with its kernel by itself. */
export interface Judged {
  readonly binding: LinkedBinding;
  /** The same for two calls of one run that set arguments of one kernel. */
  readonly group: string;
  readonly index: number | undefined;
  readonly isSurplus: boolean;
  readonly fault: CallFault | undefined;
  /** Whether a build that was not seen may give the parameter another type. */
  mayBeBuiltOtherwise(): boolean;
}

/** The faults that no other binding explains, each at the call where it is best shown. */
export function standingFaults(judged: readonly Judged[]): CallFault[] {
  const groups = groupBy(judged, ({ group }) => group);
  const taken = new Set(judged.filter(({ isSurplus }) => !isSurplus).map(entryOf));
  const settling = settlingAmong(judged.map(({ binding }) => binding));
  const sound = judged.filter(({ fault, binding }) => !fault && binding.kernels && !binding.isOpen);

  const standing = judged.flatMap((each) => {
    const { fault, binding, group, isSurplus } = each;
    if (!fault) return [];
    // One array may serve several kernels, of which some take only its first entries.
    if (isSurplus && binding.list !== undefined && taken.has(entryOf(each))) return [];
    if (isSurplus && isOptional(each, groups.get(group) ?? [])) return [];
    const alternatives = groups.get(group)?.filter((other) => isSoundAlternative(other, each)) ?? [];
    const hasAlternative = alternatives.length > 0;
    // A wrapper, or a set of overloads, takes the way that suits what it is given.
    if (alternatives.some((other) => areOfOneCall(other.binding, binding))) return [];
    if (hasAlternative && each.mayBeBuiltOtherwise()) return [];

    const places = settledPlaces(binding, settling);
    const stack = stackOf(places);
    // A function that gets several kernels may test which of them takes the argument.
    const isGuarded = settling.get(stack)?.some(({ isOpen, arm }) => isOpen && arm);
    const isTakenByOther = (other: Judged): boolean =>
      other.index === each.index && stackOf(other.binding.places).startsWith(`${stack},`);
    if (isGuarded && sound.some(isTakenByOther)) return [];
    const severity = hasAlternative && fault.severity === "error" ? "warning" : fault.severity;
    return { binding, fault: { ...fault, severity, place: places.at(-1) ?? fault.place } };
  });
  return withWrappersBlamed(standing, judged);
}

/** By their stacks, the calls whose callers may choose the kernel but nothing else. */
export function settlingAmong<Call extends KernelCall>(calls: readonly Call[]): ReadonlyMap<string, readonly Call[]> {
  return groupBy(
    calls.filter(({ isArgumentOpen }) => !isArgumentOpen),
    ({ places }) => stackOf(places),
  );
}

/** A call's places up to the innermost that settles it, which is where a fault is shown. */
export function settledPlaces({ places }: KernelCall, settling: ReadonlyMap<string, unknown>): readonly Place[] {
  return places.map((_, depth) => places.slice(0, depth + 1)).find((start) => settling.has(stackOf(start))) ?? places;
}

/** A host that tests the result of every call but this one expects it to fail with some builds of the kernel. */
function isOptional({ binding }: Judged, group: readonly Judged[]): boolean {
  const others = group.filter(({ isSurplus }) => !isSurplus);
  return !binding.isTested && others.length > 1 && others.every((other) => other.binding.isTested);
}

/** Where branches pass different types, each may be meant for one build of the kernel. */
function isSoundAlternative(other: Judged, { index, binding }: Judged): boolean {
  return !other.fault && (other.index ?? index) === index && mayBeAlternatives(binding.arm, other.binding.arm);
}

function entryOf({ binding }: Judged): string {
  return `${binding.list} ${binding.index}`;
}

function stackOf(places: readonly Place[]): string {
  return places.map(({ path, offset }) => `${path}:${offset}`).join(",");
}
