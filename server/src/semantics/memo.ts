import { type Assumption, attempt, certain, mergeAssumptions, NO_ASSUMPTIONS, Unresolved } from "../model/certainty";
import { LIMITS } from "../model/limits";
import type { Scope } from "./scopes";

export interface Tracked<Value> {
  readonly value: Value | Unresolved;
  readonly assumed: readonly Assumption[];
}

const UNDER_WAY: Tracked<never> = { value: new Unresolved("it is being worked out"), assumed: NO_ASSUMPTIONS };

/** Things that are kept for each owner of a scope, keyed by their syntax. */
export class PerOwner<Value> {
  private readonly maps = new WeakMap<object, Map<object, Value>>();

  in({ owner }: Scope): Map<object, Value> {
    let map = this.maps.get(owner);
    if (!map) {
      map = new Map();
      this.maps.set(owner, map);
    }
    return map;
  }
}

/** Works each declared thing out once, and passes what it rests on to everything that uses it. */
export class Memo {
  private readonly results = new PerOwner<Tracked<unknown>>();
  private depth = 0;
  /** What the result being worked out rests on so far. */
  private assumed = NO_ASSUMPTIONS;

  /** Runs a computation and tells which assumptions it used. */
  track<Value>(compute: () => Value): Tracked<Value> {
    const outer = this.assumed;
    this.assumed = NO_ASSUMPTIONS;
    try {
      return { value: attempt(compute), assumed: this.assumed };
    } finally {
      this.assumed = outer;
    }
  }

  once<Value>(key: object, name: string | undefined, scope: Scope, compute: () => Value): Value {
    const results = this.results.in(scope);
    let result = results.get(key);
    if (result === UNDER_WAY) throw new Unresolved(`'${name ?? "a type"}' is defined in terms of itself`);
    if (!result) {
      if (this.depth >= LIMITS.nesting)
        throw new Unresolved(`definitions build on each other more than ${LIMITS.nesting} deep`);
      results.set(key, UNDER_WAY);
      this.depth++;
      try {
        result = this.track(compute);
      } finally {
        this.depth--;
        if (result) results.set(key, result);
        else results.delete(key);
      }
    }
    this.assume(mergeAssumptions(scope.assumed, result.assumed));
    return certain(result.value) as Value;
  }

  isUnderWay(key: object, scope: Scope): boolean {
    return this.results.in(scope).get(key) === UNDER_WAY;
  }

  assume(assumed: readonly Assumption[]): void {
    this.assumed = mergeAssumptions(this.assumed, assumed);
  }
}
