/** Thrown where a size, type or value is not certain, and kept in place of the answer. */
export class Unresolved {
  constructor(
    /** Tells the user what to supply. */
    readonly reason: string,
    /** The name that nothing declares, when that is the cause. */
    readonly missingName?: string,
    /** The headers that were not found and may declare it. */
    readonly missingHeaders: readonly string[] = [],
  ) {}
}

/** A type that C++ is sure to refuse, such as `enable_if<false>::type`. It rules a specialisation out. */
export class IllFormed extends Unresolved {}

/** The compiler's own manual says that the host and the device may lay this out differently. */
export class Unportable extends Unresolved {}

/** A mismatch that may rest on nothing but an assumption. */
export class Unsettled extends Unresolved {
  constructor(
    reason: string,
    readonly assumption: Assumption,
  ) {
    super(reason);
  }
}

export function attempt<Result>(compute: () => Result): Result | Unresolved {
  try {
    return compute();
  } catch (error) {
    if (error instanceof Unresolved) return error;
    // The stated limits cover brackets and definitions, but not a sum of a hundred thousand terms.
    if (error instanceof RangeError) return new Unresolved("it is too large or too deeply nested to work out");
    throw error;
  }
}

export function certain<Result>(result: Result | Unresolved): Result {
  if (result instanceof Unresolved) throw result;
  return result;
}

/** The result, or undefined where it is not certain. */
export function ifCertain<Result>(compute: () => Result): Result | undefined {
  const result = attempt(compute);
  return result instanceof Unresolved ? undefined : result;
}

/** A macro whose state was taken for granted: undefined in an `#if`, or set by an option that may not be passed. */
export interface Assumption {
  readonly macro: string;
  /** What it was taken to be; undefined when it was taken not to be defined. */
  readonly value?: string;
  /** Numbers that the condition compared it with, which are the values worth trying instead. */
  readonly comparedWith?: readonly string[];
  /** Set where a system's usual library was assumed, or one of its settings: a clause that says so. No `-D` settles it. */
  readonly library?: string;
}

export const NO_ASSUMPTIONS: readonly Assumption[] = [];

export function mergeAssumptions(a: readonly Assumption[], b: readonly Assumption[]): readonly Assumption[] {
  if (a.length === 0) return b;
  if (b.length === 0 || a === b) return a;
  const added = b.filter((candidate) => !a.some((known) => known.macro === candidate.macro));
  return added.length === 0 ? a : [...a, ...added];
}

export function describeAssumption({ macro, value, library }: Assumption): string {
  if (library) return library;
  if (macro.endsWith(")") && value === undefined) return `${macro} is false`;
  return value === undefined ? `${macro} is not defined` : `${macro} is ${value}`;
}
