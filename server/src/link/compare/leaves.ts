import { cached } from "../../model/collections";
import type { Measurer, Member } from "../../model/layout";
import { type Field, type RecordType, type Type, withoutAliases } from "../../model/types";
import { membersWithin, type Range } from "./overlap";

/** `any` is padding, a byte array or a bit-field: bytes that the other side may read as it likes. */
export type LeafKind = "integer" | "float" | "half" | "pointer" | "any";

export interface Leaf {
  readonly offsetBits: number;
  readonly sizeBits: number;
  readonly kind: LeafKind;
  /** The innermost member that holds it, not counting those of a built-in vector. */
  readonly field: Field;
  /** Its place in the innermost vector or array of that member. */
  readonly lane?: number;
  /** The `w` of a four-lane vector, in which programs carry anything of its width. */
  readonly isSpareLane?: boolean;
}

const PADDING_NAME =
  /^_*(m_)?(pad(ding)?|reserved|unused|dummy|spare|filler|rsvd|align(ment)?)_*[a-z]?\d*_*$|_pad(ding)?\d*$/i;

/** An array repeats, so its first elements and its last show all that can differ. */
const SAMPLED_ELEMENTS = 4;
const FEW_LEAVES = 64;
const MOST_LEAVES = 20_000;

export function isPadding(name: string): boolean {
  return PADDING_NAME.test(name);
}

export function compatible(a: Leaf, b: Leaf): boolean {
  if (a.offsetBits !== b.offsetBits || a.sizeBits !== b.sizeBits) return false;
  return (
    a.kind === b.kind || a.isSpareLane === true || b.isSpareLane === true || (a.kind !== "float" && b.kind !== "float")
  );
}

/** The scalars in a member: those that overlap a range of bits, or with no range a sample of them all. */
export function leavesOf(member: Member, measurer: Measurer, range?: Range, most = MOST_LEAVES): Leaf[] {
  const leaves: Leaf[] = [];
  const outside = (offsetBits: number, sizeBits: number): boolean =>
    leaves.length >= most ||
    (range !== undefined &&
      (offsetBits >= range.offsetBits + range.sizeBits || offsetBits + sizeBits <= range.offsetBits));
  // Unions of unions can hold one record at one place many times over.
  const opened = new Map<RecordType, Set<number>>();

  const visitRecord = (record: RecordType, offsetBits: number, holder: Field): void => {
    const offsets = cached(opened, record, () => new Set());
    if (offsets.has(offsetBits)) return;
    offsets.add(offsetBits);
    const isVector = record.span.file.builtIn;
    const members = measurer.membersOf(record);
    const spare = isVector && members.length === 4 && members[3]?.name === "w" ? members[3] : undefined;
    for (const inner of membersWithin(members, range, offsetBits)) {
      if (inner === spare) visit(inner.field.type, offsetBits + inner.offsetBits, holder, 3, true);
      else if (isVector) visitMember(inner, offsetBits, holder, inner.offsetBits / inner.sizeBits);
      else visitMember(inner, offsetBits);
    }
  };

  const visitMember = (inner: Member, base: number, field = inner.field, lane?: number): void => {
    const { widthBits, type } = inner.field;
    const [offsetBits, sizeBits] = [base + inner.offsetBits, widthBits ?? inner.sizeBits];
    if (outside(offsetBits, sizeBits)) return;
    if (widthBits === undefined && !isPadding(inner.name)) visit(type, offsetBits, field, lane);
    else leaves.push({ offsetBits, sizeBits, kind: "any", field });
  };

  const visit = (type: Type, offsetBits: number, field: Field, lane?: number, isSpareLane = false): void => {
    const bare = withoutAliases(type);
    // A held record has a size even where compilers dispute its alignment.
    const { sizeBits } = bare.kind === "record" ? measurer.layoutOf(bare) : measurer.extentOf(bare);
    if (sizeBits === 0 || outside(offsetBits, sizeBits)) return;
    if (bare.kind === "record") visitRecord(bare, offsetBits, field);
    else if (bare.kind === "atomic") visit(bare.element, offsetBits, field, lane);
    else if (!("element" in bare)) leaves.push({ offsetBits, sizeBits, kind: kindOf(bare), field, lane, isSpareLane });
    else if (isByte(bare.element)) leaves.push({ offsetBits, sizeBits, kind: "any", field });
    else {
      const stride = (bare.kind === "array" && bare.strideBits) || measurer.extentOf(bare.element).sizeBits;
      const count = "count" in bare ? (bare.count ?? 0) : 2;
      const first = range ? Math.max(0, Math.floor((range.offsetBits - offsetBits) / stride)) : 0;
      const end = range ? Math.ceil((range.offsetBits + range.sizeBits - offsetBits) / stride) : SAMPLED_ELEMENTS;
      const hasSpareLane = bare.kind === "vector" && count === 4;
      for (let index = first; index < Math.min(end, count); index++)
        visit(bare.element, offsetBits + index * stride, field, index, hasSpareLane && index === 3);
      if (!range && count > end) visit(bare.element, offsetBits + (count - 1) * stride, field, count - 1);
    }
  };

  visitMember(member, 0);
  return leaves;
}

/** As `leavesOf` with no range. The first few come cheaply, since a search seldom needs more. */
export function* sampledLeavesOf(member: Member, measurer: Measurer): Iterable<Leaf> {
  const first = leavesOf(member, measurer, undefined, FEW_LEAVES);
  yield* first;
  if (first.length === FEW_LEAVES) yield* leavesOf(member, measurer).slice(FEW_LEAVES);
}

function isByte(type: Type): boolean {
  const bare = withoutAliases(type);
  return bare.kind === "integer" && bare.name === "char";
}

function kindOf(type: Type): LeafKind {
  if (type.kind === "float") return type.name === "half" ? "half" : "float";
  return type.kind === "pointer" ? "pointer" : "integer";
}
