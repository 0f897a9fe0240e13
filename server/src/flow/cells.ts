import { eitherValue, type Value } from "./values";

const UNKNOWN: Value = {};
const MOST_RECENT = 24;

const rootOf = (key: string): string => key.slice(0, key.indexOf(";") + 1);

/** Values by the key of their place. Every branch copies them, so copies share all but the recent writes. */
export class CellMap {
  constructor(
    private shared: ReadonlyMap<string, Value> = new Map(),
    /** Null stands for one that is deleted. */
    private recent = new Map<string, Value | null>(),
    /** The variables of which a part was ever set, in any copy. */
    private readonly divided = new Set<string>(),
  ) {}

  get(key: string): Value | undefined {
    const value = this.recent.get(key);
    return value === undefined ? this.shared.get(key) : (value ?? undefined);
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  set(key: string, value: Value): void {
    this.recent.set(key, value);
    const root = rootOf(key);
    if (root !== key) this.divided.add(root);
  }

  delete(key: string): void {
    if (this.shared.has(key)) this.recent.set(key, null);
    else this.recent.delete(key);
  }

  /** The keys of a place's parts, less the place's own key. */
  partsOf(key: string): string[] {
    if (!this.divided.has(rootOf(key))) return [];
    const parts = this.keys().filter((other) => other.length > key.length && other.startsWith(key));
    return parts.map((other) => other.slice(key.length));
  }

  private keys(): string[] {
    const keys: string[] = [];
    for (const key of this.shared.keys()) if (this.recent.get(key) !== null) keys.push(key);
    for (const key of this.recent.keys()) if (!this.shared.has(key)) keys.push(key);
    return keys;
  }

  copy(): CellMap {
    if (this.recent.size > MOST_RECENT) {
      const all = new Map(this.shared);
      for (const [key, value] of this.recent) value ? all.set(key, value) : all.delete(key);
      [this.shared, this.recent] = [all, new Map()];
    }
    return new CellMap(this.shared, new Map(this.recent), this.divided);
  }

  /** What holds where two ways meet. */
  joinedWith(other: CellMap, condition: Value | undefined): CellMap {
    const both = new CellMap(this.shared, new Map(this.recent), this.divided);
    const isAkin = this.shared === other.shared;
    const [ours, theirs] = isAkin ? [this.recent.keys(), other.recent.keys()] : [this.keys(), other.keys()];
    for (const key of new Set([...ours, ...theirs])) {
      const [first, second] = [this.get(key), other.get(key)];
      if (first !== second) both.set(key, first && second ? eitherValue(first, second, condition) : UNKNOWN);
    }
    return both;
  }
}
