import { certain } from "../model/certainty";
import { type AlignmentRule, type Placement, roundUp } from "../model/layout";
import { type ClassTraits, elementOf, type Field, type RecordBody, withoutAliases } from "../model/types";
import { ItaniumBases, type Progress } from "./itanium-bases";
import type { Arrangement, MemberTypes, RuleSet } from "./rule-set";
import { EmptyClasses, isEmptyClass, overlappingClassOf, partsOf } from "./subobjects";

/** System V and Apple records, and MinGW's, which differ only in their bit-fields. */
export const itaniumRules: RuleSet = (record, body, types) => new ItaniumRecord(record.isUnion, body, types).arrange();

class ItaniumRecord implements Progress {
  private readonly msStruct: boolean;
  private readonly packBits: number;
  private readonly empties: EmptyClasses;
  dataBits = 0;
  sizeBits = 0;
  alignBits: number;
  /** The end of the members, with the tail padding that they lend. */
  private paddedBits = 0;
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
    this.alignBits = body.alignBits ?? 8;
    this.empties = new EmptyClasses(body, types);
  }

  arrange(): Arrangement {
    const { cpp } = this.body;
    if (cpp) return this.arrangeClass(cpp);
    const placements = this.placeFields();
    return {
      placements,
      sizeBits: roundUp(this.dataBits, this.alignBits),
      alignBits: this.alignBits,
      requiredAlignBits: 0,
    };
  }

  private placeFields(): Placement[] {
    return this.body.fields.map((field) => {
      if (field.widthBits === undefined) return this.placeMember(field);
      return this.msStruct ? this.placeMsBitField(field, field.widthBits) : this.placeBitField(field, field.widthBits);
    });
  }

  private arrangeClass(traits: ClassTraits): Arrangement {
    const { body, types, empties } = this;
    const { pointerBits, cpp11PlainData } = types.target;
    const bases = new ItaniumBases(traits, this, this.packBits, empties, types);
    if (bases.needsTablePointer) {
      this.dataBits = pointerBits;
      this.alignBits = Math.max(this.alignBits, body.packed ? 8 : Math.min(pointerBits, this.packBits));
    }
    bases.placeBeforeMembers();
    const placements = this.placeFields();
    const asBase = { sizeBits: Math.max(this.sizeBits, this.dataBits), alignBits: this.alignBits };
    bases.placeAfterMembers();

    const { alignBits, dataBits } = this;
    // A class that holds only zero-length arrays is not empty, and keeps its size of 0.
    const isEmpty = isEmptyClass(body, types);
    const sizeBits = roundUp(Math.max(this.sizeBits, dataBits, this.paddedBits, isEmpty ? 8 : 0), alignBits);
    const keepsTail = cpp11PlainData ? traits.isTrivial && traits.isStandardLayout : traits.plainData;
    const parts = {
      bases: bases.direct,
      virtualBases: bases.virtual,
      tablePointers: bases.needsTablePointer ? [{ name: "vtable", offsetBits: 0 }] : [],
      isEmpty,
      asBase: keepsTail ? { ...asBase, sizeBits } : asBase,
      dataBits: keepsTail ? sizeBits : dataBits,
      largestEmptyBits: empties.largestBits,
      primary: bases.primary,
    };
    return { placements, sizeBits, alignBits, requiredAlignBits: 0, parts };
  }

  private placeMember(field: Field): Placement {
    const { types, empties } = this;
    const { sizeBits, alignBits: typeAlignBits } = types.extentOf(field.type);
    let alignBits = this.msStruct ? Math.max(typeAlignBits, this.msScalarAlignBits(field)) : typeAlignBits;
    let rule: AlignmentRule = "type";
    if (this.isPacked(field) && alignBits > 8) [alignBits, rule] = [8, "packed"];
    if (field.alignBits && field.alignBits > alignBits) [alignBits, rule] = [field.alignBits, "attribute"];
    const escapesPack = field.alignBits !== undefined && types.target.alignedMembersEscapePack;
    if (alignBits > this.packBits && !escapesPack) [alignBits, rule] = [this.packBits, "pragma-pack"];

    const overlapping = overlappingClassOf(field, types);
    const parts = overlapping && partsOf(overlapping, types);
    const afterData = roundUp(this.dataBits, alignBits);
    let offsetBits = this.isUnion || parts?.isEmpty ? 0 : afterData;
    if (!this.isUnion && empties.largestBits > 0) {
      const within = (limitBits: number) => empties.inField(field, offsetBits, limitBits);
      while (!empties.tryToPlace(within, parts !== undefined))
        offsetBits = offsetBits < afterData ? afterData : offsetBits + alignBits;
    }
    const takenBits = !parts ? sizeBits : parts.isEmpty ? 0 : Math.max(parts.asBase.sizeBits, parts.dataBits);
    if (parts?.isEmpty) this.sizeBits = Math.max(this.sizeBits, offsetBits + sizeBits);
    else this.dataBits = Math.max(this.dataBits, offsetBits + takenBits);
    this.paddedBits = Math.max(this.paddedBits, offsetBits + sizeBits);
    this.alignBits = Math.max(this.alignBits, alignBits);
    this.spareBits = 0;
    this.openUnitBits = 0;
    return { name: field.name, field, offsetBits, sizeBits: takenBits, alignBits, rule };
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
    return { name: field.name, field, offsetBits, sizeBits, alignBits: Math.max(alignBits, 8), rule: "bit-field" };
  }

  private placeMsBitField(field: Field, widthBits: number): Placement {
    const { sizeBits } = this.types.extentOf(field.type);
    if (this.isUnion) {
      this.dataBits = Math.max(this.dataBits, widthBits > 0 ? sizeBits : 8);
      return { name: field.name, field, offsetBits: 0, sizeBits, alignBits: 8, rule: "bit-field" };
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
    return { name: field.name, field, offsetBits, sizeBits, alignBits, rule: "bit-field" };
  }

  /** Apple aside, a packed class leaves a member alone whose class is neither plain data nor packed itself. */
  private isPacked(field: Field): boolean {
    if (field.packed || !this.body.packed) return field.packed;
    const type = withoutAliases(field.type);
    const inner = type.kind === "record" ? certain(type.body()) : undefined;
    return inner?.cpp?.plainData !== false || inner.packed || this.types.target.system === "macos";
  }
}
