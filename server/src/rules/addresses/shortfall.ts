import type { Run } from "../../flow/run";
import { baseOf, gcd, modulo, type Sum, type Unknown } from "../../flow/sums";
import type { Holder } from "../../flow/values";
import type { Span } from "../../model/source";
import { elementOf, withoutAliases } from "../../model/types";

/**
 * Why an address lacks an alignment.
 * - `always`: it cannot be aligned.
 * - `unless`: it is not, if its base is aligned. Nothing promises that, but nothing could rely on the opposite.
 * - `header`: objects are placed in a record's bytes, which start off their boundary.
 * - `index`: consecutive indices cannot all be aligned.
 * - `count`: memory is divided after a number of smaller elements that the caller is free to choose.
 * - `row`: rows follow each other, and the code provides for a length that leaves the next one off its boundary.
 * - `declared`: the offset is right, and the variable is declared with less alignment than the access needs.
 */
export interface Shortfall {
  readonly kind: "always" | "unless" | "header" | "index" | "count" | "row" | "declared";
  /** The unknown on which it turns. */
  readonly witness?: Witness;
  /** For `declared`: the variable's name, in its declaration. */
  readonly declaration?: Span;
}

export interface Witness {
  readonly name: string;
  /** The parameters from which it is computed. */
  readonly parameters: readonly string[];
}

export function witnessOf({ name, roots }: Unknown): Witness {
  return { name, parameters: roots.filter(({ traits }) => traits.isParameter).map((root) => root.name) };
}

type Term = [unknown: Unknown, factor: number];

function strideOf([unknown, factor]: Term): number {
  return factor * (unknown.traits.alignBytes ?? 1);
}

/** The terms that can take an address off a boundary. */
export function looseTermsOf(address: Sum, needBytes: number): Term[] {
  return [...address.terms].filter((term) => strideOf(term) % needBytes !== 0);
}

/** Whether two unknowns have nothing in common. `i - i % 4` is aligned, though neither term is. */
function areIndependent(first: Unknown, second: Unknown): boolean {
  const sourcesOf = ({ roots }: Unknown): Unknown[] =>
    roots.flatMap((root) => [root, ...(root.traits.addressedBy ?? [])]);
  const others = sourcesOf(second);
  return !sourcesOf(first).some((source) => others.includes(source));
}

export function shortfallOf(address: Sum, needBytes: number, run: Run, holder?: Holder): Shortfall | undefined {
  const base = baseOf(address);
  const loose = looseTermsOf(address, needBytes);
  const offsets = loose.filter(([unknown]) => unknown !== base);
  // Code that tests an address, or what goes into it, has seen to the case.
  if (address.terms.size === 0 || (base && run.isGuarded(base, needBytes))) return undefined;
  const tested = run.guards.filter(({ root }) => offsets.some(([{ roots }]) => roots.includes(root)));
  const followsHeader = base && holder && startsOffBoundary(holder, address, needBytes);
  // An allocator tests its slots' numbers for other reasons.
  if (tested.length > 0)
    return followsHeader && !tested.some(({ modulus }) => modulus === needBytes) ? { kind: "header" } : undefined;

  const cannotMakeUp = (terms: Term[]): boolean =>
    modulo(address.constant, terms.map(strideOf).reduce(gcd, needBytes)) !== 0;
  if (cannotMakeUp(loose)) return { kind: "always" };
  const isFree = (unknown: Unknown): boolean =>
    loose.every(([other]) => other === unknown || areIndependent(other, unknown));
  const [index] = offsets.find(([unknown]) => unknown.kind === "index" && isFree(unknown)) ?? [];
  if (index) return run.picker ? undefined : { kind: "index", witness: witnessOf(index) };
  if (!base || run.isGuarded(base, 2)) return undefined;
  const doubtful = offsets.filter(([{ traits }, factor]) => (factor * (traits.presumedBytes ?? 1)) % needBytes !== 0);
  if (address.constant > 0 && cannotMakeUp(doubtful)) return { kind: "unless" };
  if (followsHeader) return { kind: "header" };

  const isDivided = base.traits.storage === "allocation" || base.traits.storage === "shared";
  // A number of bytes may have been rounded by whoever gives it, whereas elements are counted as they come.
  const countsElements = offsets.every(
    ([unknown, factor]) => unknown.kind === "count" && factor > 1 && isFree(unknown),
  );
  const [count] = offsets[0] ?? [];
  return isDivided && countsElements && count ? { kind: "count", witness: witnessOf(count) } : undefined;
}

function startsOffBoundary({ member }: Holder, address: Sum, needBytes: number): boolean {
  const element = elementOf(member.field.type);
  const holdsBytes =
    withoutAliases(member.field.type).kind === "array" && element.kind === "integer" && element.name === "char";
  const offset = member.offsetBits / 8;
  return holdsBytes && offset % needBytes !== 0 && modulo(address.constant - offset, needBytes) === 0;
}

/** Such as "offset 12 + 8·i from an 8-aligned base ('page')". */
export function describeAddress(address: Sum): string {
  const base = baseOf(address);
  const parts = [...address.terms]
    .filter(([unknown]) => unknown !== base)
    .map(([{ name }, factor], index) => {
      const shown = /^([\w.]*(\(\w*\))?|\([^()]*\))$/.test(name) ? name || `k${index + 1}` : `(${name})`;
      return factor === 1 ? shown : `${factor}·${shown}`;
    });
  const offset = [...(address.constant !== 0 || parts.length === 0 ? [address.constant] : []), ...parts]
    .join(" + ")
    .replaceAll("+ -", "- ");
  if (!base) return `address ${offset}`;
  const alignBytes = base.traits.alignBytes ?? 1;
  const name = base.name && ` ('${base.name}')`;
  return `offset ${offset} from ${alignedBase(alignBytes)}${name}`;
}

/** Such as "an 8-aligned base". */
export function alignedBase(alignBytes: number): string {
  return `${String(alignBytes).startsWith("8") ? "an" : "a"} ${alignBytes}-aligned base`;
}
