import type { Place } from "../../index/types";
import { groupBy } from "../../model/collections";
import { mayBeAlternatives } from "../calls/effects";
import type { LinkedBinding } from "../calls/linker";
import type { CallFault } from "./check";

/** A binding that has been compared with its kernel by itself. */
export interface Judged {
  readonly binding: LinkedBinding;
  /** The same for two calls of one run that set arguments of one kernel. */
  readonly group: string;
  readonly index: number | undefined;
  readonly isSurplus: boolean;
  readonly fault: CallFault | undefined;
}

/** The faults that no other binding explains, each at the call where it is best shown. */
export function standingFaults(judged: readonly Judged[]): CallFault[] {
  const groups = groupBy(judged, ({ group }) => group);
  const taken = new Set(judged.filter(({ isSurplus }) => !isSurplus).map(entryOf));
  const bindings = judged.map(({ binding }) => binding);
  const settling = groupBy(
    bindings.filter(({ isArgumentOpen }) => !isArgumentOpen),
    ({ places }) => stackOf(places),
  );
  const sound = judged.filter(({ fault, binding }) => !fault && binding.kernels && !binding.isOpen);
  const soundStacks = sound.map(({ binding }) => stackOf(binding.places));

  return judged.flatMap((each) => {
    const { fault, binding, group, isSurplus } = each;
    if (!fault) return [];
    // One array may serve several kernels, of which some take only its first entries.
    if (isSurplus && binding.list !== undefined && taken.has(entryOf(each))) return [];
    if (isSurplus && isOptional(each, groups.get(group) ?? [])) return [];
    if (groups.get(group)?.some((other) => isSoundAlternative(other, each))) return [];

    // A fault is shown at the innermost call that settles the argument. Its callers may only have chosen the kernel.
    const stacks = binding.places.map((_, depth) => stackOf(binding.places.slice(0, depth + 1)));
    const depth = stacks.findIndex((stack) => settling.has(stack));
    const stack = stacks[depth] ?? "";
    // A function that gets several kernels may test which of them takes the argument.
    const isGuarded = settling.get(stack)?.some(({ isOpen, arm }) => isOpen && arm);
    if (isGuarded && soundStacks.some((other) => other.startsWith(`${stack},`))) return [];
    return { ...fault, place: binding.places[depth] ?? fault.place };
  });
}

/** A host that tests the result of every call but this one expects it to fail with some builds of the kernel. */
function isOptional({ binding }: Judged, group: readonly Judged[]): boolean {
  const others = group.filter(({ isSurplus }) => !isSurplus);
  return !binding.isTested && others.length > 1 && others.every((other) => other.binding.isTested);
}

/** Where branches pass different types, each is meant for one build of the kernel. */
function isSoundAlternative(other: Judged, { index, binding }: Judged): boolean {
  return !other.fault && (other.index ?? index) === index && mayBeAlternatives(binding.arm, other.binding.arm);
}

function entryOf({ binding }: Judged): string {
  return `${binding.list} ${binding.index}`;
}

function stackOf(places: readonly Place[]): string {
  return places.map(({ path, offset }) => `${path}:${offset}`).join(",");
}
