import { Unresolved } from "../model/certainty";
import { cached } from "../model/collections";
import type { QualifiedName } from "../model/syntax";
import type { Scope } from "../semantics/scopes";
import { CellMap } from "./cells";
import type { Routine } from "./routines";
import { rootsOf, type Unknown } from "./sums";
import type { LaunchShape } from "./threads";
import type { Place, Remainder, Site, Value } from "./values";

export interface Call extends Site {
  readonly name: QualifiedName;
  readonly args: readonly Value[];
  /** The object of a method, or the variable that is itself called. */
  readonly receiver?: Value | undefined;
  readonly isConstruction?: boolean;
  /** Set where it launches a kernel. */
  readonly shape?: LaunchShape | undefined;
  /** Where the name is written, if the call is through a variable that holds the function. */
  readonly scope?: Scope;
}

/** What a rule wants of a run. */
export interface Observer {
  /** Whether a call is worth running through. */
  follows(callee: Routine, args: readonly Value[]): boolean;
  /** Memory is reached through a pointer, or the pointer goes out of sight. */
  used?(pointer: Value, site: Site): void;
  /** A value goes to a function that is not followed. */
  escaped?(value: Value, call: Call): void;
  /** What the run looks for, to say what is left unchecked if it is cut short. */
  readonly subject: string;
  /** The run has passed a limit. Without this, the function is noted as checked in part. */
  stopped?(): void;
  /** The run ends after so many expressions. */
  readonly mostSteps: number;
}

/** One way through a branch. */
export interface Arm {
  /** `site` is the condition of an `if` or a `?`. */
  readonly branch: { readonly condition: Value; readonly site?: Site };
  readonly index: number;
}

/** A test of an unknown, after which it may be a multiple of the modulus. */
export interface Guard {
  readonly root: Unknown;
  readonly modulus: number;
  /** It only compared an index with something, which says nothing once the branch is over. */
  readonly isEquality?: boolean;
}

/** The values that were written on the way to a point. Undefined where no way leads. */
export type Cells = CellMap | undefined;

export const OUT_OF_STEPS = new Unresolved("the function takes too many steps to follow");

export function joined(first: Cells, second: Cells, condition?: Value): Cells {
  return first && second ? first.joinedWith(second, condition) : (first ?? second);
}

export function areExclusive(first: readonly Arm[], second: readonly Arm[]): boolean {
  return first.some((arm) => second.some(({ branch, index }) => branch === arm.branch && index !== arm.index));
}

/** One pass through a function and what it calls, with every branch taken that is not sure to be skipped. */
export class Run {
  cells: Cells = new CellMap();
  arms: readonly Arm[] = [];
  guards: readonly Guard[] = [];
  /** The most alignment that an access has needed since the current branch began. */
  widestBytes = 0;
  /** The last value that may pick some threads or turns, and was compared with one number on the way here. */
  picker: Unknown | undefined;
  steps = 0;
  private readonly firstValues = new Map<string, Value>();
  private serial = 0;
  private silenced = 0;

  constructor(private readonly listener: Observer) {}

  get observer(): Observer {
    const { follows, subject, mostSteps } = this.listener;
    return this.silenced > 0 ? { follows, subject, mostSteps } : this.listener;
  }

  get mostSteps(): number {
    return this.listener.mostSteps;
  }

  step(): void {
    if (++this.steps > this.mostSteps) throw OUT_OF_STEPS;
  }

  newKey(): string {
    return `#${this.serial++};`;
  }

  fork(): Cells {
    return this.cells?.copy();
  }

  /** Evaluates something with no trace left. */
  aside<Result>(compute: () => Result): Result {
    const { cells, guards, picker } = this;
    this.cells = this.fork();
    this.silenced++;
    try {
      return compute();
    } finally {
      [this.cells, this.guards, this.picker] = [cells, guards, picker];
      this.silenced--;
    }
  }

  /** The same unknown each time, so that a test of one reading holds for the next. */
  firstValue(key: string, make: () => Value): Value {
    return cached(this.firstValues, key, make);
  }

  partsOf({ key }: Place): string[] {
    return this.cells?.partsOf(key) ?? [];
  }

  guard(roots: readonly Unknown[], modulus = Number.POSITIVE_INFINITY, isEquality = false): void {
    if (roots.length === 0) return;
    const isNew = (root: Unknown): boolean =>
      !this.guards.some((guard) => guard.root === root && guard.modulus >= modulus && !guard.isEquality);
    const added = roots.filter(isNew).map((root) => ({ root, modulus, isEquality }));
    if (added.length > 0) this.guards = [...this.guards, ...added];
  }

  /** Notes that a value decides something. */
  test({ remainders = [] }: { remainders?: readonly Remainder[] | undefined }): void {
    for (const { roots, modulus } of remainders) this.guard(roots, modulus);
  }

  /** Notes that a value is singled out, as by `==` or `switch`. */
  single(...values: readonly Value[]): void {
    const roots = rootsOf(...values.map(({ sum }) => sum));
    const indices = roots.filter(({ kind }) => kind === "index");
    this.guard(indices, Number.POSITIVE_INFINITY, true);
    for (const value of values) this.test(value);
  }

  /** Notes a test for equality, which may admit only the threads or turns whose addresses are aligned. */
  pick(...values: readonly Value[]): void {
    for (const { sum, remainders = [] } of values) {
      const compared = [...(sum?.terms.keys() ?? []), ...remainders.flatMap(({ roots }) => roots)];
      this.picker = compared.find(({ traits }) => traits.mayPickTurns) ?? this.picker;
    }
  }

  /** Notes that a count is compared with particular values, and so may be none but those. */
  pin({ sum }: Value): void {
    this.guard(rootsOf(sum).filter(({ kind }) => kind === "count"));
  }

  isGuarded({ roots }: Unknown, modulus = 1): boolean {
    return this.guards.some((guard) => roots.includes(guard.root) && guard.modulus >= modulus);
  }
}
