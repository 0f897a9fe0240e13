import type { ClassParts, Extent, Placement, RecordLayout } from "../model/layout";
import type { RecordBody, RecordType, Type } from "../model/types";
import type { Target } from "../targets/target";

/** What a family of layout rules may ask about the types of a record's members. */
export interface MemberTypes {
  readonly target: Target;
  extentOf(type: Type): Extent;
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
