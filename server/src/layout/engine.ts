import { attempt, certain, type Unresolved } from "../model/certainty";
import { cached } from "../model/collections";
import type { Extent, Measurer, Member, RecordLayout } from "../model/layout";
import { type RecordType, type Type, withoutAliases } from "../model/types";
import { compilersOf, exceedsGccAlignof, GCC_ALIGNOF_LIMIT_BITS } from "../targets/compilers";
import type { Target } from "../targets/target";
import { CompilerModel } from "./compiler-model";
import { nameOf, refuseDisputedExtent, refuseDisputedPlaces } from "./disputes";
import { membersIn } from "./members";

/** Sizes and places types for one target. Where two compilers may be used, it gives only what both would. */
export class LayoutEngine implements Measurer {
  private readonly model: CompilerModel;
  /** gcc, where `model` is clang and either may be used. */
  private readonly rival: CompilerModel | undefined;
  private readonly agreed = new WeakMap<RecordType, RecordLayout | Unresolved>();
  private readonly members = new WeakMap<RecordType, readonly Member[]>();

  constructor(readonly target: Target) {
    const [first = "clang", second] = compilersOf(target);
    this.model = new CompilerModel(target, first);
    this.rival = second && new CompilerModel(target, second);
  }

  extentOf(type: Type): Extent {
    const extent = this.model.extentOf(type);
    if (!this.rival) return extent;
    refuseDisputedExtent(nameOf(type), gccExtentOf(type, this.rival), extent, this.target);
    let inner = withoutAliases(type);
    while ("element" in inner) inner = withoutAliases(inner.element);
    if (inner.kind === "record") this.layoutOf(inner);
    return extent;
  }

  preferredAlignBits(type: Type): number {
    const { sizeBits } = this.extentOf(type);
    const alignBits = this.model.preferredAlignBits(type);
    const gccBits = this.rival?.preferredAlignBits(type) ?? alignBits;
    refuseDisputedExtent(nameOf(type), { sizeBits, alignBits: gccBits }, { sizeBits, alignBits }, this.target);
    return alignBits;
  }

  /** Where the compilers differ on nothing but its alignment, a record can still be a part. `extentOf` refuses it. */
  layoutOf(record: RecordType): RecordLayout {
    const layout = asMember(this.model, record);
    const { rival } = this;
    if (!rival) return layout;
    return certain(cached(this.agreed, record, () => attempt(() => this.agreedOn(layout, rival))));
  }

  membersOf(record: RecordType): readonly Member[] {
    return cached(this.members, record, () => membersIn(this.layoutOf(record), this));
  }

  /** Whoever is given a layout goes on to ask for its parts, so they must be agreed on too. */
  private agreedOn(layout: RecordLayout, rival: CompilerModel): RecordLayout {
    const { record, placements, parts } = layout;
    refuseDisputedPlaces(asMember(rival, record), layout, this.target);
    for (const base of [...(parts?.bases ?? []), ...(parts?.virtualBases ?? [])]) this.layoutOf(base.record);
    for (const { field } of placements) {
      const bare = withoutAliases(field.type);
      if (bare.kind === "record") this.layoutOf(bare);
      else this.extentOf(bare);
    }
    return layout;
  }
}

/** With the alignment that it has as a member. */
function asMember(model: CompilerModel, record: RecordType): RecordLayout {
  const layout = model.layoutOf(record);
  const { alignBits } = model.extentOf(record);
  return alignBits === layout.alignBits ? layout : { ...layout, alignBits };
}

/** With the alignment that `alignof` gives, for a record. */
function gccExtentOf(type: Type, gcc: CompilerModel): Extent {
  const extent = gcc.extentOf(type);
  const isCapped = withoutAliases(type).kind === "record" && exceedsGccAlignof(type, extent.alignBits);
  return isCapped ? { sizeBits: extent.sizeBits, alignBits: GCC_ALIGNOF_LIMIT_BITS } : extent;
}
