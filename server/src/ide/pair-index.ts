import type { Boundary } from "../link/boundary";
import type { Build } from "../link/build";
import type { Pair, TypeName } from "../link/pair";
import { cached, groupBy } from "../model/collections";
import type { NamedRecord } from "../model/types";

/** A pair as one of its types sees it. A shared declaration is on both sides. */
export interface Pairing {
  readonly pair: Pair;
  readonly side: "host" | "device";
  readonly twin: TypeName;
}

/** One macro call can define several records, which only their names tell apart. */
export function recordNameOf({ pair, side }: Pairing): string | undefined {
  return pair.comparisons.values().next().value?.[side].layout.record.name;
}

const STATUSES = ["diverge", "unresolved", "agree"];

/** The worst first. */
export function byStatus(a: Pairing, b: Pairing): number {
  return STATUSES.indexOf(a.pair.status) - STATUSES.indexOf(b.pair.status);
}

const indexes = new WeakMap<Boundary, PairIndex>();

/** A boundary, looked up by file. */
export class PairIndex {
  readonly all: readonly Pairing[];
  private readonly pairings: ReadonlyMap<string, readonly Pairing[]>;
  private readonly builds = new Map<string, Build[]>();

  private constructor(private readonly boundary: Boundary | undefined) {
    this.all = (boundary?.pairs ?? []).flatMap((pair): Pairing[] => [
      { pair, side: "host", twin: pair.device },
      { pair, side: "device", twin: pair.host },
    ]);
    this.pairings = groupBy(this.all, ({ pair, side }) => pair[side].span.file.path);
  }

  static of(boundary: Boundary | undefined): PairIndex {
    return boundary ? cached(indexes, boundary, () => new PairIndex(boundary)) : new PairIndex(undefined);
  }

  inFile(path: string): readonly Pairing[] {
    return this.pairings.get(path) ?? [];
  }

  unpairedIn(path: string): NamedRecord[] {
    return this.boundary?.unpaired.filter(({ span }) => span.file.path === path) ?? [];
  }

  /** The device programs that read a file, or a string in it. */
  buildsReading(path: string): readonly Build[] {
    const reads = ({ view }: Build): boolean => view.unit.sources.some(({ file }) => file.path === path);
    return cached(this.builds, path, () => this.boundary?.builds.filter(reads) ?? []);
  }
}
