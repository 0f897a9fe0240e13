import type { Assumption } from "./certainty";
import type { BaseClass, Field, RecordType, Type } from "./types";

export interface Extent {
  readonly sizeBits: number;
  readonly alignBits: number;
}

/** The rule that decided a member's alignment, and so its place. */
export type AlignmentRule = "type" | "attribute" | "packed" | "pragma-pack" | "bit-field" | "offset";

export interface Placement extends Extent {
  /** Its field's, so that most placements can serve as members. */
  readonly name?: string | undefined;
  readonly field: Field;
  readonly offsetBits: number;
  readonly rule: AlignmentRule;
  /** What decided its place, as a clause, where none of the rules of C did. */
  readonly cause?: string;
  /** Why it is longer than its contents, as a clause, where a shader's packing makes it so. */
  readonly sizeCause?: string | undefined;
}

export interface BasePlacement {
  readonly record: RecordType;
  readonly offsetBits: number;
  /** Under Microsoft's rules, a virtual base has a displacement field in front of it. */
  readonly hasDisplacement?: boolean;
}

/** What a C++ class holds beside its members, and what a class that derives from it needs to know. */
export interface ClassParts {
  /** The direct bases that are not virtual. */
  readonly bases: readonly BasePlacement[];
  /** All of them, at any remove, as they lie in a complete object. */
  readonly virtualBases: readonly BasePlacement[];
  /** Where the table pointers lie that it does not share with a base. */
  readonly tablePointers: readonly { readonly name: string; readonly offsetBits: number }[];
  readonly isEmpty: boolean;
  /** What it takes as a base. */
  readonly asBase: Extent;
  /** Its size, less the tail padding that it lends to what follows. */
  readonly dataBits: number;
  /** The size of the largest empty class in it at any depth, itself aside. */
  readonly largestEmptyBits: number;
  /** The base whose virtual table it extends. */
  readonly primary: BaseClass | undefined;
  readonly microsoft?: {
    /** Without the alignment that an attribute on the class itself asks for. */
    readonly naturalAlignBits: number;
    readonly extendsTable: boolean;
    readonly leadsWithNothing: boolean;
    readonly endsWithNothing: boolean;
  };
}

export interface RecordLayout extends Extent {
  readonly record: RecordType;
  /** Its own fields, without those of its bases. */
  readonly placements: readonly Placement[];
  readonly parts?: ClassParts;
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
  /**
   * Every member that can be named directly, those of anonymous members and bases too, placed from the record's start.
   * One that another hides is named `Base::name`. Table pointers are among them, with `field.isImplicit` set.
   */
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
