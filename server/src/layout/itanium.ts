import { type AlignmentRule, type Placement, roundUp } from "../model/layout";
import { elementOf, type Field, type RecordBody } from "../model/types";
import type { Arrangement, MemberTypes, RuleSet } from "./rule-set";

/** System V and Apple records, and MinGW's, which differ only in their bit-fields. */
export const itaniumRules: RuleSet = (record, body, types) => new ItaniumRecord(record.isUnion, body, types).arrange();

class ItaniumRecord {
  private readonly msStruct: boolean;
  private readonly packBits: number;
  /** Whole bytes taken so far. */
  private dataBits = 0;
  private alignBits = 8;
  /** Bits at the end of the data that a following bit-field may take. */
  private spareBits = 0;
  /** Under `ms_struct`, the size of the unit that those bits belong to. */
  private openUnitBits = 0;

  constructor(
    private readonly isUnion: boolean,
    private readonly body: RecordBody,
    private readonly types: MemberTypes,
  ) {
    this.msStruct = body.msStruct ?? types.target.msBitFields ?? false;
    this.packBits = body.maxFieldAlignBits ?? Number.POSITIVE_INFINITY;
  }

  arrange(): Arrangement {
    const placements = this.body.fields.map((field) => {
      if (field.widthBits === undefined) return this.placeMember(field);
      return this.msStruct ? this.placeMsBitField(field, field.widthBits) : this.placeBitField(field, field.widthBits);
    });
    const alignBits = Math.max(this.alignBits, this.body.alignBits ?? 0);
    // A class that holds only zero-length arrays is not empty, and keeps its size of 0.
    const isEmptyClass = this.body.cpp && this.body.fields.every((field) => field.widthBits === 0);
    const sizeBits = roundUp(isEmptyClass ? Math.max(this.dataBits, 8) : this.dataBits, alignBits);
    return { placements, sizeBits, alignBits, requiredAlignBits: 0 };
  }

  private placeMember(field: Field): Placement {
    const { sizeBits, alignBits: typeAlignBits } = this.types.extentOf(field.type);
    let alignBits = this.msStruct ? Math.max(typeAlignBits, this.msScalarAlignBits(field)) : typeAlignBits;
    let rule: AlignmentRule = "type";
    if (this.isPacked(field) && alignBits > 8) [alignBits, rule] = [8, "packed"];
    if (field.alignBits && field.alignBits > alignBits) [alignBits, rule] = [field.alignBits, "attribute"];
    if (alignBits > this.packBits) [alignBits, rule] = [this.packBits, "pragma-pack"];

    const offsetBits = this.isUnion ? 0 : roundUp(this.dataBits, alignBits);
    this.dataBits = Math.max(this.dataBits, offsetBits + sizeBits);
    this.alignBits = Math.max(this.alignBits, alignBits);
    this.spareBits = 0;
    this.openUnitBits = 0;
    return { field, offsetBits, sizeBits, alignBits, rule };
  }

  /** `ms_struct` aligns a scalar to its size, whatever the ABI or a typedef says. */
  private msScalarAlignBits(field: Field): number {
    const element = elementOf(field.type);
    if (element.kind === "integer" ? element.isEnum : element.kind !== "float") return 0;
    const { sizeBits } = this.types.extentOf(element);
    return Number.isInteger(Math.log2(sizeBits)) ? sizeBits : 0;
  }

  private placeBitField(field: Field, widthBits: number): Placement {
    const { sizeBits, alignBits: typeAlignBits } = this.types.extentOf(field.type);
    const underPragma = this.body.maxFieldAlignBits !== undefined;
    // Packing never applies to a zero-width field, and any `#pragma pack` overrides the `packed` attribute.
    const loose = this.isPacked(field) && widthBits > 0 && !underPragma;
    let alignBits = Math.max(loose ? 1 : typeAlignBits, field.alignBits ?? 0);
    if (widthBits > 0) alignBits = Math.min(alignBits, this.packBits);

    let offsetBits = this.isUnion ? 0 : this.dataBits - this.spareBits;
    const straddles = (offsetBits % alignBits) + widthBits > sizeBits;
    if (widthBits === 0 || (straddles && !underPragma)) offsetBits = roundUp(offsetBits, alignBits);
    else if (field.alignBits && field.alignBits <= this.packBits) offsetBits = roundUp(offsetBits, field.alignBits);

    this.dataBits = Math.max(this.dataBits, roundUp(offsetBits + widthBits, 8));
    this.spareBits = this.dataBits - offsetBits - widthBits;
    if (field.name !== undefined || this.types.target.unnamedBitFieldsAlignRecord) {
      this.alignBits = Math.max(this.alignBits, alignBits);
    }
    return { field, offsetBits, sizeBits, alignBits: Math.max(alignBits, 8), rule: "bit-field" };
  }

  private placeMsBitField(field: Field, widthBits: number): Placement {
    const { sizeBits } = this.types.extentOf(field.type);
    if (this.isUnion) {
      this.dataBits = Math.max(this.dataBits, widthBits > 0 ? sizeBits : 8);
      return { field, offsetBits: 0, sizeBits, alignBits: 8, rule: "bit-field" };
    }
    // A zero-width field counts only after another bit-field.
    const ignored = widthBits === 0 && this.openUnitBits === 0;
    let alignBits = Math.max(ignored ? 8 : sizeBits, field.alignBits ?? 0);
    if (widthBits > 0) alignBits = Math.min(alignBits, this.packBits);
    if (this.openUnitBits !== sizeBits || widthBits > this.spareBits) this.spareBits = 0;

    let offsetBits = this.dataBits - this.spareBits;
    if (widthBits === 0 || this.spareBits === 0) {
      offsetBits = roundUp(offsetBits, alignBits);
      this.spareBits = widthBits === 0 ? 0 : sizeBits;
      this.dataBits = offsetBits + this.spareBits;
    }
    this.spareBits -= widthBits;
    this.openUnitBits = widthBits === 0 ? 0 : sizeBits;
    this.alignBits = Math.max(this.alignBits, alignBits);
    return { field, offsetBits, sizeBits, alignBits, rule: "bit-field" };
  }

  private isPacked(field: Field): boolean {
    return this.body.packed || field.packed;
  }
}
