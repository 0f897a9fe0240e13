import type { Assumption } from "./certainty";
import type { Field, RecordType, Type } from "./types";

export interface Extent {
  readonly sizeBits: number;
  readonly alignBits: number;
}

/** The rule that decided a member's alignment, and so its place. */
export type AlignmentRule = "type" | "attribute" | "packed" | "pragma-pack" | "bit-field";

export interface Placement extends Extent {
  readonly field: Field;
  readonly offsetBits: number;
  readonly rule: AlignmentRule;
  /** What decided its place, as a clause, where none of the rules of C did. */
  readonly cause?: string;
}

export interface RecordLayout extends Extent {
  readonly record: RecordType;
  readonly placements: readonly Placement[];
  /** Under Microsoft's rules, the alignment that no packing may lower. */
  readonly requiredAlignBits: number;
  readonly assumed: readonly Assumption[];
}

/** Lays types out for one target. Every method throws `Unresolved` where the answer is not certain. */
export interface Measurer {
  extentOf(type: Type): Extent;
  /** What GNU `__alignof__` gives, which on i386 is more than a member gets. */
  preferredAlignBits(type: Type): number;
  layoutOf(record: RecordType): RecordLayout;
  /** Every member that can be named directly, those of anonymous members too, placed from the record's start. */
  membersOf(record: RecordType): readonly Member[];
}

export interface Member extends Placement {
  readonly name: string;
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

/** The bit after a member's last. */
export function endOf(placement: Placement): number {
  return placement.offsetBits + (placement.field.widthBits ?? placement.sizeBits);
}
