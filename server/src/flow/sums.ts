import type { Token } from "../model/token";
import type { Type } from "../model/types";
import type { Frame } from "./frame";

/** What is known of an integer or an address: a constant, plus multiples of unknowns. */

/**
 * `index` takes one value after another, as a thread's number does. `count` is whatever a caller asks for.
 * `opaque` may obey a rule that is out of sight. `base` is the address at which some memory starts.
 */
export type UnknownKind = "index" | "count" | "opaque" | "base";

/** `object` is a variable or a record, `buffer` a kernel's parameter, and `shared` a work-group's memory. */
export type Storage = "allocation" | "buffer" | "shared" | "object" | "unknown";

/** A variable, or an OpenCL kernel's `local` parameter. Its declaration is all that aligns it. */
export interface Declared {
  readonly name: Token;
  /** A launch sizes CUDA's dynamic shared memory. `static` is any variable that outlives a call. */
  readonly memory: "private" | "shared" | "dynamic shared" | "static" | "elsewhere";
  readonly type: Type | undefined;
  /** The call in which it is declared, or first named. */
  readonly frame: Frame;
}

export interface Traits {
  /** A base is sure to be a multiple of this. */
  readonly alignBytes?: number | undefined;
  /** It is most likely a multiple of this. */
  readonly presumedBytes?: number | undefined;
  readonly storage?: Storage;
  /** It comes from a parameter of the function in which the run began. */
  readonly isParameter?: boolean | undefined;
  readonly declared?: Declared | undefined;
  /** For a value from memory: the unknowns that chose its address. A test of the value says nothing of them. */
  readonly addressedBy?: readonly Unknown[];
  /** For the number of turns that a loop has taken: the unknowns in its condition. */
  readonly boundedBy?: readonly Unknown[];
  /** It is computed out of sight, and may be a thread's rank or a running count. */
  readonly mayPickTurns?: boolean;
  /** For the start of a row: the length by which the row's index is multiplied. */
  readonly rowLength?: Unknown | undefined;
}

let unknownCount = 0;

export class Unknown {
  readonly id = unknownCount++;
  /** The unknowns that it was computed from, or itself. */
  readonly roots: readonly Unknown[];

  constructor(
    readonly kind: UnknownKind,
    public name: string,
    readonly traits: Traits = {},
    sources: readonly Unknown[] = [],
  ) {
    this.roots = sources.length > 0 ? sources : [this];
  }
}

export interface Sum {
  readonly constant: number;
  readonly terms: ReadonlyMap<Unknown, number>;
}

const NO_TERMS: Sum["terms"] = new Map();
/** Keeps a hash function's thousands of steps from taking the square of that. */
const MOST_TERMS = 12;
const MOST_ROOTS = 64;

export function exactly(constant: number): Sum {
  return Number.isSafeInteger(constant) ? { constant, terms: NO_TERMS } : derived("opaque", []);
}

export function sumOf(unknown: Unknown): Sum {
  return { constant: 0, terms: new Map().set(unknown, 1) };
}

export function constantIn(sum: Sum | undefined): number | undefined {
  return sum?.terms.size === 0 ? sum.constant : undefined;
}

export function rootsOf(...sums: readonly (Sum | undefined)[]): Unknown[] {
  let roots: Set<Unknown> | undefined;
  for (const sum of sums) {
    if (!sum?.terms.size) continue;
    roots ??= new Set();
    for (const unknown of sum.terms.keys()) for (const root of unknown.roots) roots.add(root);
  }
  return roots ? [...roots] : [];
}

export function baseOf(sum: Sum | undefined): Unknown | undefined {
  for (const [unknown, factor] of sum?.terms ?? []) if (unknown.kind === "base" && factor === 1) return unknown;
  return undefined;
}

/** Equal for two sums that are sure to be equal. */
export function keyOf({ constant, terms }: Sum): string {
  return [constant, ...Array.from(terms, ([{ id }, factor]) => `${factor}u${id}`).sort()].join("+");
}

export function derived(kind: UnknownKind, sources: readonly (Sum | undefined)[], name = "", traits?: Traits): Sum {
  return sumOf(new Unknown(kind, name, traits, rootsOf(...sources).slice(0, MOST_ROOTS)));
}

export function gcd(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : gcd(b, a % b);
}

export function modulo(value: number, modulus: number): number {
  return ((value % modulus) + modulus) % modulus;
}

/** What all its terms are multiples of; zero for a constant. */
export function strideOf({ terms }: Sum): number {
  let stride = 0;
  for (const [{ traits }, factor] of terms) stride = gcd(stride, factor * (traits.alignBytes ?? 1));
  return stride;
}

export function add(left: Sum, right: Sum, times = 1): Sum {
  const constant = left.constant + right.constant * times;
  if (right.terms.size === 0 && Number.isSafeInteger(constant)) return { constant, terms: left.terms };
  const terms = new Map(left.terms);
  for (const [unknown, factor] of right.terms) {
    const total = (terms.get(unknown) ?? 0) + factor * times;
    if (total === 0) terms.delete(unknown);
    else terms.set(unknown, total);
  }
  const isTooLarge = terms.size > MOST_TERMS || ![constant, ...terms.values()].every(Number.isSafeInteger);
  return isTooLarge ? derived("opaque", [left, right]) : { constant, terms };
}

/** `remainder + stride · unknown` */
function stepping(remainder: number, stride: number, unknown: Sum): Sum {
  return add(exactly(remainder), unknown, stride);
}

/** What holds of a value that may be either. */
export function either(first: Sum, second: Sum): Sum {
  const difference = add(second, first, -1);
  const stride = gcd(strideOf(difference), difference.constant);
  if (stride === 0) return first;
  const shared = [...first.terms].filter(([unknown]) => !difference.terms.has(unknown));
  const own = { constant: 0, terms: new Map([...first.terms].filter(([unknown]) => difference.terms.has(unknown))) };
  const common = { constant: first.constant, terms: new Map(shared) };
  return add(common, derived("opaque", [difference]), gcd(stride, strideOf(own)));
}

export function multiply(left: Sum, right: Sum, name: string): Sum {
  if (right.terms.size === 0) return add(exactly(0), left, right.constant);
  if (left.terms.size === 0) return add(exactly(0), right, left.constant);
  const factorOf = (sum: Sum): number => gcd(strideOf(sum), sum.constant);
  // `n * (n + 1)` is even, which neither factor shows.
  const isPlain = (sum: Sum): boolean => sum.constant === 0 && sum.terms.size === 1 && kindOf(sum) === "count";
  const kind = isPlain(left) && isPlain(right) ? "count" : "opaque";
  const rowLength = rowLengthIn(left, right) ?? rowLengthIn(right, left);
  return stepping(0, factorOf(left) * factorOf(right), derived(kind, [left, right], name, { rowLength }));
}

/** The unknown in `length`, if `row` takes one value after another and `length` is the same for all. */
function rowLengthIn(row: Sum, length: Sum): Unknown | undefined {
  const [only, other] = length.terms.keys();
  const isFixed = only && !other && length.constant === 0 && only.roots.every(({ kind }) => kind !== "index");
  return isFixed && kindOf(row, gcd(strideOf(row), row.constant)) === "index" ? only : undefined;
}

/** What a part of a number's bits is: an index's still take every value, and a count's are as free as it is. */
function kindOf({ terms }: Sum, largestStep = Number.POSITIVE_INFINITY): UnknownKind {
  const all = [...terms];
  if (all.some(([{ kind }, factor]) => kind === "index" && Math.abs(factor) <= largestStep)) return "index";
  return all.every(([{ kind }, factor]) => kind === "count" && Math.abs(factor) <= largestStep) ? "count" : "opaque";
}

export function divide(sum: Sum, divisor: number, name: string): Sum {
  const terms = [...sum.terms];
  if (terms.some(([, factor]) => factor % divisor !== 0)) return derived(kindOf(sum, divisor), [sum], name);
  const constant = (terms.length === 0 ? Math.trunc : Math.floor)(sum.constant / divisor);
  return { constant, terms: new Map(terms.map(([unknown, factor]) => [unknown, factor / divisor])) };
}

export function remainder(sum: Sum, modulus: number, name: string): Sum {
  const stride = gcd(strideOf(sum), modulus);
  if (stride === modulus) return exactly(sum.terms.size === 0 ? sum.constant % modulus : modulo(sum.constant, modulus));
  const kind = kindOf(sum, stride) === "index" ? "index" : "opaque";
  return stepping(modulo(sum.constant, stride), stride, derived(kind, [sum], name));
}

export function lowestBit(value: number): number {
  return Number(BigInt(value) & -BigInt(value));
}

export function mask(sum: Sum, bits: number, name: string): Sum {
  if (bits >= 0 && lowestBit(bits + 1) === bits + 1) return remainder(sum, bits + 1, name);
  const unit = lowestBit(bits);
  const stride = Math.max(unit, lowestBit(strideOf(sum)));
  const roundsDown = bits === -unit || bits + unit === 2 ** 32;
  const low = modulo(Number(BigInt(sum.constant) & BigInt(bits)), stride);
  return stepping(low, stride, derived(roundsDown ? kindOf(sum, stride) : "opaque", [sum], name));
}
