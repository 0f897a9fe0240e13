import type { Arm, Run } from "../../flow/run";
import { baseOf, gcd, modulo, type Sum, type Unknown } from "../../flow/sums";
import type { Holder } from "../../flow/values";
import { elementOf, withoutAliases } from "../../model/types";

/**
 * Why an address lacks an alignment.
 * - `always`: it cannot be aligned.
 * - `unless`: it is not, if its base is aligned. Nothing promises that, but nothing could rely on the opposite.
 * - `header`: objects are placed in a record's bytes, which start off their boundary.
 * - `index`: consecutive indices cannot all be aligned.
 * - `count`: memory is divided after a number of smaller elements that the caller is free to choose.
 */
export interface Shortfall {
  readonly kind: "always" | "unless" | "header" | "index" | "count";
  /** The unknown on which it turns. */
  readonly witness?: string;
}

const NAMES_BYTES = /byte|size|sz|len|mem|start|pos|shift|index|idx/i;

export function shortfallOf(address: Sum, needBytes: number, run: Run, holder?: Holder): Shortfall | undefined {
  const base = baseOf(address);
  const strideOf = ([unknown, factor]: [Unknown, number]): number => factor * (unknown.traits.alignBytes ?? 1);
  const loose = [...address.terms].filter((term) => strideOf(term) % needBytes !== 0);
  // Code that tests an address, or what goes into it, has seen to the case.
  if (address.terms.size === 0 || (base && run.isGuarded(base, needBytes))) return undefined;
  const tested = run.guards.filter(({ root }) =>
    loose.some(([unknown]) => unknown !== base && unknown.roots.includes(root)),
  );
  const followsHeader = base && holder && startsOffBoundary(holder, address, needBytes);
  // An allocator tests its slots' numbers for other reasons.
  if (tested.length > 0)
    return followsHeader && !tested.some(({ modulus }) => modulus === needBytes) ? { kind: "header" } : undefined;

  const lacks = (terms: [Unknown, number][]): boolean =>
    modulo(address.constant, terms.map(strideOf).reduce(gcd, needBytes)) !== 0;
  if (lacks(loose)) return { kind: "always" };
  const offsets = loose.filter(([unknown]) => unknown !== base);
  // `i - i % 4` is aligned, though neither term is.
  const isFree = ([unknown]: [Unknown, number]): boolean =>
    loose.every(([other]) => other === unknown || ![...other.roots].some((root) => unknown.roots.includes(root)));
  const index = offsets.find((term) => term[0].kind === "index" && isFree(term));
  if (index) return run.arms.some(picksSomeTurns) ? undefined : { kind: "index", witness: index[0].name };
  if (!base || run.isGuarded(base, 2)) return undefined;
  const doubtful = offsets.filter(([{ traits }, factor]) => (factor * (traits.presumedBytes ?? 1)) % needBytes !== 0);
  if (address.constant > 0 && lacks(doubtful)) return { kind: "unless" };
  if (followsHeader) return { kind: "header" };

  const isDivided = base.traits.storage === "allocation" || base.traits.storage === "shared";
  // A number of bytes may have been rounded by whoever gives it.
  const counts = offsets.every(
    (term) => term[0].kind === "count" && (term[1] > 1 || !NAMES_BYTES.test(term[0].name)) && isFree(term),
  );
  return isDivided && counts && offsets[0] ? { kind: "count", witness: offsets[0][0].name } : undefined;
}

/** A test of a thread's rank in its group, or of a running count, may admit just the indices that are aligned. */
function picksSomeTurns({ branch: { site } }: Arm): boolean {
  const words = site?.frame.tokensOf(site.node).map(({ text }) => text) ?? [];
  return words.some((word) => /^(\+\+|--)$|rank|lane|leader|^elect/i.test(word));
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
  return `offset ${offset} from ${/^8/.test(String(alignBytes)) ? "an" : "a"} ${alignBytes}-aligned base${base.name && ` ('${base.name}')`}`;
}
