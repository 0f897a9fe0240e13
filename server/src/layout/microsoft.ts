import { type AlignmentRule, type Placement, roundUp } from "../model/layout";
import { type Field, type RecordBody, recordIn, withoutAliases } from "../model/types";
import type { Arrangement, MemberTypes, RuleSet } from "./rule-set";

export const microsoftRules: RuleSet = (record, body, types) =>
  new MicrosoftRecord(record.isUnion, body, types).arrange();

type Sizing = Omit<Placement, "offsetBits">;

class MicrosoftRecord {
  private readonly packBits: number;
  private sizeBits = 0;
  private alignBits = 8;
  private requiredAlignBits = 0;
  /** The storage unit of the previous member, if that was a bit-field with a width. */
  private unit: { sizeBits: number; freeBits: number } | undefined;

  constructor(
    private readonly isUnion: boolean,
    private readonly body: RecordBody,
    private readonly types: MemberTypes,
  ) {
    const pragmaBits = body.maxFieldAlignBits ?? Number.POSITIVE_INFINITY;
    // A pack wider than a pointer is ignored.
    const honoured = pragmaBits <= types.target.pointerBits ? pragmaBits : Number.POSITIVE_INFINITY;
    this.packBits = body.packed ? 8 : honoured;
  }

  arrange(): Arrangement {
    const placements = this.body.fields.map((field) => {
      const sizing = this.sizingOf(field);
      const offsetBits = field.widthBits === undefined ? this.placeMember(sizing) : this.placeBitField(sizing);
      return { field, offsetBits, sizeBits: sizing.sizeBits, alignBits: sizing.alignBits, rule: sizing.rule };
    });
    const requiredAlignBits = Math.max(this.requiredAlignBits, this.body.alignBits ?? 0);
    const alignBits = Math.max(this.alignBits, requiredAlignBits);
    const emptyBits = this.body.cpp ? 8 : 32;
    const sizeBits = roundUp(this.sizeBits, alignBits) || (requiredAlignBits >= emptyBits ? alignBits : emptyBits);
    return { placements, sizeBits, alignBits, requiredAlignBits };
  }

  private sizingOf(field: Field): Sizing {
    // A typedef cannot lower a member's alignment here; one that raises it counts as required.
    const { sizeBits, alignBits: naturalBits } = this.types.extentOf(withoutAliases(field.type));
    const explicitType = this.types.hasExplicitAlignment(field.type);
    const record = recordIn(field.type);
    const requiredBits = Math.max(
      field.alignBits ?? 0,
      explicitType ? this.types.extentOf(field.type).alignBits : 0,
      record ? this.types.layoutOf(record).requiredAlignBits : 0,
    );
    if (field.widthBits === undefined) this.requiredAlignBits = Math.max(this.requiredAlignBits, requiredBits);

    let alignBits = naturalBits;
    let rule: AlignmentRule = "type";
    if (alignBits > this.packBits) [alignBits, rule] = [this.packBits, this.body.packed ? "packed" : "pragma-pack"];
    if (field.packed && alignBits > 8) [alignBits, rule] = [8, "packed"];
    if (requiredBits > alignBits) [alignBits, rule] = [requiredBits, field.alignBits ? "attribute" : "type"];
    return { field, sizeBits, alignBits, rule: field.widthBits === undefined ? rule : "bit-field" };
  }

  private placeMember({ sizeBits, alignBits }: Sizing): number {
    this.unit = undefined;
    return this.take(sizeBits, alignBits);
  }

  private placeBitField({ field, sizeBits, alignBits }: Sizing): number {
    const widthBits = field.widthBits ?? 0;
    const open = this.unit;
    // A unit is shared only between types of equal size, so `char a : 4; int b : 4;` takes 8 bytes.
    if (widthBits > 0 && !this.isUnion && open?.sizeBits === sizeBits && widthBits <= open.freeBits) {
      open.freeBits -= widthBits;
      return this.sizeBits - open.freeBits - widthBits;
    }
    this.unit = widthBits > 0 ? { sizeBits, freeBits: sizeBits - widthBits } : undefined;
    // A zero-width field counts only after another bit-field.
    if (widthBits === 0 && !open) return this.isUnion ? 0 : this.sizeBits;
    // In a union, a bit-field gives its size and no alignment.
    if (this.isUnion) return this.take(sizeBits, 8);
    return this.take(widthBits === 0 ? 0 : sizeBits, alignBits);
  }

  private take(sizeBits: number, alignBits: number): number {
    const offsetBits = this.isUnion ? 0 : roundUp(this.sizeBits, alignBits);
    this.sizeBits = Math.max(this.sizeBits, offsetBits + sizeBits);
    this.alignBits = Math.max(this.alignBits, alignBits);
    return offsetBits;
  }
}
