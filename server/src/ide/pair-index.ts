import type { Boundary } from "../boundary/boundary";
import type { Build } from "../boundary/device/device-views";
import { cached, groupBy } from "../model/collections";
import type { NamedRecord } from "../model/types";
import type { Pairing } from "./open-file";

const indexes = new WeakMap<Boundary, PairIndex>();

/** A boundary, looked up by file. */
export class PairIndex {
  private readonly pairings: ReadonlyMap<string, readonly Pairing[]>;
  private readonly builds = new Map<string, Build[]>();

  private constructor(private readonly boundary: Boundary | undefined) {
    const all = (boundary?.pairs ?? []).flatMap((pair): Pairing[] => [
      { pair, side: "host", twin: pair.device },
      { pair, side: "device", twin: pair.host },
    ]);
    this.pairings = groupBy(all, ({ pair, side }) => pair[side].span.file.path);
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
