import { type Placement, roundUp } from "../model/layout";
import type { Field } from "../model/types";
import type { BitFields, OpenRecord } from "./bit-fields";
import type { MemberTypes } from "./rule-set";

/** Bit-fields as gcc places them, in System V's style or in Microsoft's. */
export class GccBitFields implements BitFields {
  private readonly msStruct: boolean;
  /** Bits at the end of the data that a following bit-field may take. */
  private spareBits = 0;
  /** In Microsoft's style, the previous member if that was a bit-field. */
  private previous: { readonly unitBits: number; readonly isZeroWidth: boolean } | undefined;

  constructor(
    private readonly record: OpenRecord,
    private readonly types: MemberTypes,
  ) {
    const { gccReadsMsStruct, msBitFields = false } = types.target;
    // gcc knows the pragma only on macOS.
    const style = record.body.bitFieldStyle;
    this.msStruct = gccReadsMsStruct && style && style !== "pragma" ? style === "ms_struct" : msBitFields;
  }

  /** gcc fills the last unit at the end of the members, and then skips what it had to spare once more. */
  get gapBeforeVirtualBases(): number {
    return this.msStruct ? roundUp(this.spareBits, 8) : 0;
  }

  get nextBit(): number {
    return this.record.isUnion ? 0 : this.record.dataBits - this.spareBits;
  }

  typeAlignBits({ type }: Field): number {
    return this.msStruct ? this.types.preferredAlignBits(type) : this.types.extentOf(type).alignBits;
  }

  endRun(field: Field, alignBits: number, isPacked: boolean): number {
    // gcc tests the member's own alignment before it fills the open unit, and not again.
    const seemsAligned = this.previous !== undefined && this.nextBit % alignBits === 0;
    this.spareBits = 0;
    this.previous = undefined;
    return seemsAligned ? Math.min(this.unitAlignBits(field, isPacked), alignBits) : alignBits;
  }

  place(field: Field, widthBits: number, isPacked: boolean): Placement {
    return this.msStruct
      ? this.placeInUnit(field, widthBits, isPacked)
      : this.placeAtNextBit(field, widthBits, isPacked);
  }

  private placeAtNextBit(field: Field, widthBits: number, isPacked: boolean): Placement {
    const { record, types } = this;
    const { sizeBits, alignBits: typeAlignBits } = types.extentOf(field.type);
    const underPragma = record.body.maxFieldAlignBits !== undefined;
    let ownBits = this.ownAlignBits(field, widthBits, isPacked);
    let lentBits = isPacked && !underPragma ? 8 : Math.min(typeAlignBits, record.packBits);
    if (widthBits === 0) {
      // Only the compiler's flag packs a zero-width field.
      const flagBits = types.target.options?.packsByAttribute ? undefined : types.target.options?.packBits;
      ownBits = Math.min(Math.max(typeAlignBits, field.alignBits ?? 0), flagBits ?? Number.POSITIVE_INFINITY);
      lentBits = ownBits;
    }

    let offsetBits = roundUp(this.nextBit, ownBits);
    const spannedBits = roundUp((offsetBits % typeAlignBits) + widthBits, typeAlignBits);
    const mayMove = !isPacked && !underPragma && !this.isWholeInteger(widthBits, isPacked);
    if (mayMove && spannedBits > sizeBits) {
      // gcc counts bits from the start of a block, and rounds only those. That shows if the type is more aligned.
      const blockBits = Math.max(types.target.defaultAlignBits, record.body.alignBits ?? 0);
      const blockStart = ownBits < blockBits ? this.nextBit - (this.nextBit % blockBits) : offsetBits;
      offsetBits = blockStart + roundUp(offsetBits - blockStart, typeAlignBits);
    }

    record.dataBits = Math.max(record.dataBits, roundUp(offsetBits + widthBits, 8));
    this.spareBits = record.dataBits - offsetBits - widthBits;
    const alignBits = Math.max(ownBits, lentBits);
    if (field.name !== undefined || types.target.unnamedBitFieldsAlignRecord)
      record.alignBits = Math.max(record.alignBits, alignBits);
    return { name: field.name, field, offsetBits, sizeBits, alignBits, rule: "bit-field" };
  }

  private placeInUnit(field: Field, widthBits: number, isPacked: boolean): Placement {
    const { record, previous } = this;
    const { sizeBits } = this.types.extentOf(field.type);
    const ownBits = this.ownAlignBits(field, widthBits, isPacked);
    const followsBits = previous !== undefined && !previous.isZeroWidth;
    const alignsRecord = widthBits > 0 ? !isPacked : followsBits;
    const alignBits = alignsRecord ? Math.max(ownBits, this.unitAlignBits(field, false)) : 8;
    record.alignBits = Math.max(record.alignBits, alignBits);
    const placedAt = (offsetBits: number): Placement => {
      return { name: field.name, field, offsetBits, sizeBits, alignBits, rule: "bit-field" };
    };
    if (record.isUnion) {
      record.dataBits = Math.max(record.dataBits, roundUp(widthBits, 8));
      return placedAt(0);
    }

    const { nextBit } = this;
    const continuesRun = followsBits && previous.unitBits === sizeBits;
    this.previous = { unitBits: sizeBits, isZeroWidth: widthBits === 0 };
    if (continuesRun && widthBits > 0 && widthBits <= this.spareBits) {
      this.spareBits -= widthBits;
      return placedAt(nextBit);
    }
    let offsetBits = nextBit % ownBits === 0 ? record.dataBits : roundUp(record.dataBits, ownBits);
    const startsRun = followsBits ? !continuesRun : widthBits > 0;
    if (startsRun) offsetBits = roundUp(offsetBits, this.unitAlignBits(field, isPacked));
    const unitBits = widthBits > 0 ? sizeBits : 0;
    record.dataBits = offsetBits + unitBits;
    this.spareBits = unitBits - widthBits;
    return placedAt(offsetBits);
  }

  private unitAlignBits({ type }: Field, isPacked: boolean): number {
    return isPacked ? 8 : Math.min(this.types.preferredAlignBits(type), this.record.packBits);
  }

  /** What the field asks for, apart from its type. */
  private ownAlignBits({ alignBits }: Field, widthBits: number, isPacked: boolean): number {
    let wholeBits = this.isWholeInteger(widthBits, isPacked) ? widthBits : 1;
    if (wholeBits === 64 && !alignBits) wholeBits = this.types.target.scalars["long long"]?.alignBits ?? 64;
    return Math.min(Math.max(alignBits ?? 1, wholeBits), this.record.packBits);
  }

  /** gcc makes an ordinary integer of a bit-field that has the width of one and is already aligned for it. */
  private isWholeInteger(widthBits: number, isPacked: boolean): boolean {
    const isWidth = widthBits === 8 || (!isPacked && widthBits > 8 && Number.isInteger(Math.log2(widthBits)));
    return isWidth && this.nextBit % widthBits === 0;
  }
}
