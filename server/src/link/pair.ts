import type { Unresolved } from "../model/certainty";
import { cached } from "../model/collections";
import { type Span, spanKey } from "../model/source";
import type { NamedRecord } from "../model/types";
import type { Target } from "../targets/target";
import type { Divergence } from "./compare/compare";
import type { Shape } from "./compare/shape";
import type { Harm } from "./harm";
import type { Meeting } from "./judge";

export interface SideShape extends Shape {
  readonly target: Target;
}

/** A pair on one host and one device. */
export interface Comparison {
  readonly host: SideShape;
  readonly device: SideShape;
  readonly divergence: Divergence | undefined;
}

export interface Mismatch extends Comparison, Harm {
  readonly divergence: Divergence;
  /** The pair of a member's types, where the fault lies in those. */
  readonly blamed: Pair | undefined;
}

/** Why a pair could not be compared on a host and a device. */
export interface Gap {
  readonly why: Unresolved;
  readonly side: "host" | "device";
  readonly target: Target;
}

export interface TypeName {
  readonly name: string;
  readonly span: Span;
}

/** A host's definition and a device's, with how they compare on every target. */
export class Pair {
  readonly mismatches: Mismatch[] = [];
  /** For each host and device, how the two compared. One that diverges is kept over one that agrees. */
  readonly comparisons = new Map<string, Comparison>();
  readonly gaps: Gap[] = [];
  /** For each host and device, one meeting of the two or of records that hold them. One that diverged is preferred. */
  readonly meetings = new Map<string, Meeting>();
  /** The files of the device programs in which it was met. */
  readonly programs = new Set<string>();
  /** The targets on which it was compared. */
  readonly targets = new Set<Target>();
  /** Some meeting tied the two on sure evidence. */
  isSure = false;
  /** Some meeting was not hypothetical. */
  hasRealHost = false;

  constructor(
    readonly host: TypeName,
    readonly device: TypeName,
    readonly evidence: string,
    /** What a message calls each side. */
    readonly nouns = { host: "the host", device: "the device" },
  ) {}

  compared(comparison: Comparison): void {
    const { host, device, divergence } = comparison;
    const key = `${host.target.name} ${device.target.name}`;
    const known = this.comparisons.get(key);
    if (!known || (divergence && !known.divergence)) this.comparisons.set(key, comparison);
    this.targets.add(host.target).add(device.target);
  }

  /** Its only mismatches rest on members that could not be read, so no edit can be verified. */
  get isOnlyPresumed(): boolean {
    return [...this.comparisons.values()].every(({ divergence }) => !divergence);
  }

  get status(): "agree" | "diverge" | "unresolved" {
    if (this.mismatches.length > 0) return "diverge";
    return this.gaps.length > 0 ? "unresolved" : "agree";
  }
}

/** One macro call can define several records, so the place alone does not tell them apart. */
export function definitionKey({ record }: Pick<NamedRecord, "record">): string {
  return `${spanKey(record.span)} ${record.name}`;
}

export class PairTable {
  private readonly pairs = new Map<string, Pair>();
  private readonly pairedDeviceTypes = new Set<string>();

  get all(): Pair[] {
    return [...this.pairs.values()];
  }

  of(host: NamedRecord, device: NamedRecord, evidence: string, nouns?: Pair["nouns"]): Pair {
    const nameOf = ({ name, record }: NamedRecord): TypeName => ({ name: name || "(unnamed)", span: record.span });
    this.pairedDeviceTypes.add(definitionKey(device));
    return cached(
      this.pairs,
      `${definitionKey(host)}|${definitionKey(device)}`,
      () => new Pair(nameOf(host), nameOf(device), evidence, nouns),
    );
  }

  remove(isWrong: (pair: Pair) => boolean): void {
    for (const [key, pair] of this.pairs) if (isWrong(pair)) this.pairs.delete(key);
  }

  /** Whether a device type's bytes are checked, if only as part of another type. */
  covers(device: NamedRecord): boolean {
    return this.pairedDeviceTypes.has(definitionKey(device));
  }
}
