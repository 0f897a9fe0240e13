import { type Placement, roundUp } from "../model/layout";
import { elementOf, type Field } from "../model/types";
import type { BitFields, OpenRecord } from "./bit-fields";
import type { MemberTypes } from "./rule-set";

/** Bit-fields as clang places them outside Microsoft's ABI. */
export class ClangBitFields implements BitFields {
  readonly gapBeforeVirtualBases = 0;
  private readonly msStruct: boolean;
  /** Bits at the end of the data that a following bit-field may take. */
  private spareBits = 0;
  /** Under `ms_struct`, the size of the unit that those bits belong to. */
  private openUnitBits = 0;

  constructor(
    private readonly record: OpenRecord,
    private readonly types: MemberTypes,
  ) {
    // clang 19 does not know `gcc_struct`.
    const style = record.body.bitFieldStyle;
    this.msStruct = style === "ms_struct" || style === "pragma" || types.target.msBitFields === true;
  }

  get nextBit(): number {
    return this.record.isUnion ? 0 : this.record.dataBits - this.spareBits;
  }

  /** `ms_struct` aligns a scalar to its size, whatever the ABI or a typedef says. */
  typeAlignBits(field: Field): number {
    const { alignBits } = this.types.extentOf(field.type);
    if (!this.msStruct) return alignBits;
    const element = elementOf(field.type);
    if (element.kind === "integer" ? element.isEnum : element.kind !== "float") return alignBits;
    const { sizeBits } = this.types.extentOf(element);
    return Number.isInteger(Math.log2(sizeBits)) ? Math.max(sizeBits, alignBits) : alignBits;
  }

  endRun(_field: Field, alignBits: number): number {
    this.spareBits = 0;
    this.openUnitBits = 0;
    return alignBits;
  }

  place(field: Field, widthBits: number, isPacked: boolean): Placement {
    return this.msStruct ? this.placeInUnit(field, widthBits) : this.placeAtNextBit(field, widthBits, isPacked);
  }

  private placeAtNextBit(field: Field, widthBits: number, isPacked: boolean): Placement {
    const { record } = this;
    const { sizeBits, alignBits: typeAlignBits } = this.types.extentOf(field.type);
    const underPragma = record.body.maxFieldAlignBits !== undefined;
    // Packing never applies to a zero-width field, and any `#pragma pack` overrides the `packed` attribute.
    const loose = isPacked && widthBits > 0 && !underPragma;
    let alignBits = Math.max(loose ? 1 : typeAlignBits, field.alignBits ?? 0);
    if (widthBits > 0) alignBits = Math.min(alignBits, record.packBits);

    let offsetBits = this.nextBit;
    const straddles = (offsetBits % alignBits) + widthBits > sizeBits;
    if (widthBits === 0 || (straddles && !underPragma)) offsetBits = roundUp(offsetBits, alignBits);
    else if (field.alignBits && field.alignBits <= record.packBits) offsetBits = roundUp(offsetBits, field.alignBits);

    record.dataBits = Math.max(record.dataBits, roundUp(offsetBits + widthBits, 8));
    this.spareBits = record.dataBits - offsetBits - widthBits;
    if (field.name !== undefined || this.types.target.unnamedBitFieldsAlignRecord) {
      record.alignBits = Math.max(record.alignBits, alignBits);
    }
    return { name: field.name, field, offsetBits, sizeBits, alignBits: Math.max(alignBits, 8), rule: "bit-field" };
  }

  private placeInUnit(field: Field, widthBits: number): Placement {
    const { record } = this;
    const { sizeBits } = this.types.extentOf(field.type);
    if (record.isUnion) {
      record.dataBits = Math.max(record.dataBits, widthBits > 0 ? sizeBits : 8);
      return { name: field.name, field, offsetBits: 0, sizeBits, alignBits: 8, rule: "bit-field" };
    }
    // A zero-width field counts only after another bit-field.
    const ignored = widthBits === 0 && this.openUnitBits === 0;
    let alignBits = Math.max(ignored ? 8 : sizeBits, field.alignBits ?? 0);
    if (widthBits > 0) alignBits = Math.min(alignBits, record.packBits);
    if (this.openUnitBits !== sizeBits || widthBits > this.spareBits) this.spareBits = 0;

    let offsetBits = this.nextBit;
    if (widthBits === 0 || this.spareBits === 0) {
      offsetBits = roundUp(offsetBits, alignBits);
      this.spareBits = widthBits === 0 ? 0 : sizeBits;
      record.dataBits = offsetBits + this.spareBits;
    }
    this.spareBits -= widthBits;
    this.openUnitBits = widthBits === 0 ? 0 : sizeBits;
    record.alignBits = Math.max(record.alignBits, alignBits);
    return { name: field.name, field, offsetBits, sizeBits, alignBits, rule: "bit-field" };
  }
}
