import type { KernelPort } from "../../index/ports";
import type { Place } from "../../index/types";
import { cached } from "../../model/collections";
import type { ArgumentCheck, CallFault } from "../arguments/check";
import type { LinkedBinding } from "../calls/linker";
import { type Entry, keyOf } from "./entry";

/** One binding, held against one of the kernels that it may be for. */
export interface ArgumentComparison {
  readonly binding: LinkedBinding;
  readonly port: KernelPort;
  readonly index: number | undefined;
  /** `unknown`: too little is known of the argument or the parameter to tell. */
  readonly outcome: "suits" | "does not suit" | "unknown";
}

/** A binding whose handle may be a kernel that was not found. */
export interface SkippedBinding {
  readonly binding: LinkedBinding;
  /** The names of those that were not found, and the others. */
  readonly lost: readonly string[];
  readonly ports: readonly KernelPort[];
}

/** What came of the comparisons for one parameter, from the least to the most telling. */
export const PARAMETER_STATES = ["not set", "unknown", "excused", "compared"] as const;
export type ParameterState = (typeof PARAMETER_STATES)[number];

/** What the launches showed of a kernel with one list of parameters. Another build may give it another list. */
export interface Signature {
  readonly port: KernelPort;
  readonly states: ParameterState[];
  differs: boolean;
}

/** What the APIs note of their checks as they go. `accountOf` makes the account out of it. */
export class Ledger {
  /** Those that an API settles by itself. Each replaces the one that the pairs or the launches would give. */
  readonly entries: Entry[] = [];
  /** The keys of the kernels whose launches a compiler checks. */
  readonly checkedByCompiler = new Set<string>();
  /** The names for which some host sets arguments, each with a place where it does. */
  readonly namesGivenArguments = new Map<string, Place>();
  /** By a kernel's key, the kernels that share its calls and were not found. */
  readonly lostAlternatives = new Map<string, readonly string[]>();
  private readonly signatures = new Map<string, Map<number, Signature>>();

  signaturesOf(kernelKey: string): Signature[] {
    return [...(this.signatures.get(kernelKey)?.values() ?? [])];
  }

  /** The work of one link on one device. `faults` are those that stand, after every excuse. */
  noteLaunches({ comparisons, skipped }: ArgumentCheck, faults: readonly CallFault[]): void {
    for (const { binding, lost, ports } of skipped) {
      for (const name of lost) this.noteName(name, binding);
      for (const port of ports) cached(this.lostAlternatives, keyOf(port), () => lost);
    }

    const placeKey = ({ path, offset }: Place): string => `${path}:${offset}`;
    const faultyCalls = new Set(faults.map(({ place }) => placeKey(place)));
    const blamedPlaces = new Set(faults.map(({ kernelPlace }) => placeKey(kernelPlace)));
    for (const { binding, port, index, outcome } of comparisons) {
      this.noteName(port.name, binding);
      const signature = this.signatureOf(port);
      const isFault = outcome === "does not suit" && binding.places.some((place) => faultyCalls.has(placeKey(place)));
      // A fault in the list as a whole points to the kernel's name.
      signature.differs ||= isFault || blamedPlaces.has(placeKey(port.place));
      const state = stateAfter(outcome, isFault);
      const known = index === undefined ? undefined : signature.states[index];
      if (index !== undefined && known && PARAMETER_STATES.indexOf(state) > PARAMETER_STATES.indexOf(known))
        signature.states[index] = state;
    }
  }

  private noteName(name: string, { places }: LinkedBinding): void {
    cached(this.namesGivenArguments, name, () => places.at(-1) ?? places[0]);
  }

  private signatureOf(port: KernelPort): Signature {
    const byLength = cached(this.signatures, keyOf(port), () => new Map());
    const { length } = port.parameters;
    return cached(byLength, length, () => ({ port, states: Array(length).fill("not set"), differs: false }));
  }
}

function stateAfter(outcome: ArgumentComparison["outcome"], isFault: boolean): ParameterState {
  if (outcome === "unknown") return "unknown";
  return outcome === "suits" || isFault ? "compared" : "excused";
}
