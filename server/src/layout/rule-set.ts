import type { ClassParts, Extent, Placement, RecordLayout } from "../model/layout";
import type { RecordBody, RecordType, Type } from "../model/types";
import type { Compiler } from "../targets/compilers";
import type { Target } from "../targets/target";

/** What a family of layout rules may ask about the types of a record's members. */
export interface MemberTypes {
  readonly target: Target;
  readonly compiler: Compiler;
  extentOf(type: Type): Extent;
  sizeBitsOf(type: Type): number;
  /** What GNU `__alignof__` gives, which on i386 is more than a member gets. */
  preferredAlignBits(type: Type): number;
  layoutOf(record: RecordType): RecordLayout;
  /** Whether the type's alignment comes from an attribute on a typedef or a record. */
  hasExplicitAlignment(type: Type): boolean;
}

export interface Arrangement extends Extent {
  readonly placements: readonly Placement[];
  readonly requiredAlignBits: number;
  readonly parts?: ClassParts;
}

export type RuleSet = (record: RecordType, body: RecordBody, types: MemberTypes) => Arrangement;
