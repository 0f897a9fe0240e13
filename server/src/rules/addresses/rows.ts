import { type Arm, areExclusive, type Run } from "../../flow/run";
import { baseOf, modulo, rootsOf, type Sum, type Unknown } from "../../flow/sums";
import { type Witness, witnessOf } from "./shortfall";

/** An access at `base + row · length + ...`. */
interface RowAccess {
  readonly address: Sum;
  readonly base: Unknown;
  readonly length: Unknown;
  readonly needBytes: number;
  readonly arms: readonly Arm[];
}

/**
 * The accesses to rows in one run. A row's length is mostly a multiple of the vector's width by agreement, and draws
 * no warning. But code that handles the elements left over after the last whole vector is meant to take other lengths,
 * and with those the next row starts off its boundary.
 */
export class Rows<Subject> {
  private readonly all: RowAccess[] = [];
  private readonly wide: (RowAccess & { readonly subject: Subject })[] = [];

  noteAccess(address: Sum, needBytes: number, run: Run): void {
    const access = rowAccessOf(address, needBytes, run);
    if (access) this.all.push(access);
  }

  /** Notes a widened access whose alignment rests on the length alone, if nothing has tested either. */
  noteWideAccess(address: Sum, needBytes: number, run: Run, subject: Subject): void {
    const access = rowAccessOf(address, needBytes, run);
    if (!access || run.picker || run.isGuarded(access.base, 2) || modulo(address.constant, needBytes) !== 0) return;
    if (run.arms.some((arm) => isChosenByFlag(arm, access.length))) return;
    const loose = [...address.terms].filter(([unknown, factor]) => unknown !== access.base && factor % needBytes !== 0);
    const restsOnLength = loose.length > 0 && loose.every(([{ traits }]) => traits.rowLength === access.length);
    if (restsOnLength && !loose.some(([unknown]) => run.isGuarded(unknown))) this.wide.push({ ...access, subject });
  }

  ofOddLength(): { length: Witness; subject: Subject }[] {
    return this.wide
      .filter((wide) => this.all.some((other) => isTailOf(wide, other)))
      .map(({ length, subject }) => ({ length: witnessOf(length), subject }));
  }
}

/** Whether an arm depends on neither a thread nor the length. The caller may then take it only for aligned rows. */
function isChosenByFlag({ branch }: Arm, length: Unknown): boolean {
  return rootsOf(branch.condition.sum).every((root) => root.kind !== "index" && !length.roots.includes(root));
}

function rowAccessOf(address: Sum, needBytes: number, { arms }: Run): RowAccess | undefined {
  const base = baseOf(address);
  for (const { traits } of address.terms.keys())
    if (base && traits.rowLength) return { address, base, length: traits.rowLength, needBytes, arms };
  return undefined;
}

/** Whether a narrower access to the same row takes up where the wide ones end. */
function isTailOf(wide: RowAccess, { address, base, length, needBytes, arms }: RowAccess): boolean {
  if (base !== wide.base || length !== wide.length || needBytes >= wide.needBytes) return false;
  if (areExclusive(wide.arms, arms)) return false;
  const hasLength = (unknowns: readonly Unknown[] = []): boolean =>
    unknowns.some((each) => length.roots.includes(each));
  const inRow = [...address.terms].filter(([unknown]) => unknown !== length && !unknown.traits.rowLength);
  // As after a loop over whole vectors, at `n / 4 * 4`, or at `n - n % 4`.
  const startsAfterVectors = inRow.some(([{ roots, traits }, factor]) => {
    const isWholeVectors = factor % wide.needBytes === 0 && (hasLength(roots) || hasLength(traits.boundedBy));
    return isWholeVectors || (factor < 0 && hasLength(roots) && address.terms.has(length));
  });
  const isUnderTestOfRemainder = arms.some(({ branch }) =>
    branch.condition.remainders?.some(({ roots, modulus }) => hasLength(roots) && modulus <= wide.needBytes),
  );
  return startsAfterVectors || isUnderTestOfRemainder;
}
