import { certain, Unresolved } from "../model/certainty";
import { type AlignmentRule, type ClassParts, type Placement, roundUp } from "../model/layout";
import {
  type ClassTraits,
  elementOf,
  type Field,
  isReference,
  type RecordBody,
  type RecordType,
  withoutAliases,
} from "../model/types";
import { asksForAlignment } from "../targets/compilers";
import type { BitFields, OpenRecord } from "./bit-fields";
import { ClangBitFields } from "./clang-bit-fields";
import { GccBitFields } from "./gcc-bit-fields";
import { ItaniumBases, type Progress } from "./itanium-bases";
import { underOptions } from "./options";
import type { Arrangement, MemberTypes, RuleSet } from "./rule-set";
import { EmptyClasses, isEmptyClass, overlappingClassOf, partsOf } from "./subobjects";

/** System V and Apple records, and MinGW's, which differ only in their bit-fields. */
export const itaniumRules: RuleSet = (record, body, types) => new ItaniumRecord(record.isUnion, body, types).arrange();

type Alignment = Pick<Placement, "alignBits" | "rule">;

class ItaniumRecord implements Progress, OpenRecord {
  readonly packBits: number;
  private readonly bitFields: BitFields;
  private readonly empties: EmptyClasses;
  dataBits = 0;
  sizeBits = 0;
  alignBits: number;
  /** The end of the members, with the tail padding that they lend. */
  private paddedBits = 0;

  constructor(
    readonly isUnion: boolean,
    readonly body: RecordBody,
    private readonly types: MemberTypes,
  ) {
    const isGcc = types.compiler === "gcc";
    this.packBits = body.maxFieldAlignBits ?? Number.POSITIVE_INFINITY;
    this.alignBits = (isGcc ? body.gccAlignBits : undefined) ?? body.alignBits ?? 8;
    this.bitFields = isGcc ? new GccBitFields(this, types) : new ClangBitFields(this, types);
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
      return this.bitFields.place(field, field.widthBits, this.isPacked(field));
    });
  }

  private arrangeClass(traits: ClassTraits): Arrangement {
    const { body, types, empties } = this;
    const { pointerBits, cpp11PlainData } = types.target;
    const bases = new ItaniumBases(traits, this, this.packBits, empties, types);
    if (bases.needsTablePointer) {
      this.dataBits = pointerBits;
      this.alignBits = Math.max(this.alignBits, this.staysPacked(body) ? 8 : Math.min(pointerBits, this.packBits));
    }
    bases.placeBeforeMembers();
    const placements = this.placeFields();
    const asBase = { sizeBits: Math.max(this.sizeBits, this.dataBits), alignBits: this.alignBits };
    bases.placeAfterMembers(this.bitFields.gapBeforeVirtualBases);

    const { alignBits, dataBits } = this;
    // A class that holds only zero-length arrays is not empty, and keeps its size of 0.
    const isEmpty = isEmptyClass(body, types);
    const sizeBits = roundUp(Math.max(this.sizeBits, dataBits, this.paddedBits, isEmpty ? 8 : 0), alignBits);
    const keepsTail = cpp11PlainData ? traits.isTrivial && traits.isStandardLayout : this.isPlainData(traits);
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
    const { types } = this;
    const isGcc = types.compiler === "gcc";
    const { sizeBits } = types.extentOf(field.type);
    const overlapping = overlappingClassOf(field, types);
    const parts = overlapping && partsOf(overlapping, types);
    const { alignBits, rule } = isGcc && parts?.isEmpty ? this.weightlessAlignmentOf(field) : this.alignmentOf(field);
    if (isGcc && overlapping) refuseOddOverlap(field, overlapping, types);
    const offsetBits = this.isUnion ? 0 : this.freeOffset(field, alignBits, parts);

    let takenBits = sizeBits;
    if (parts) takenBits = parts.isEmpty ? 0 : Math.max(parts.asBase.sizeBits, parts.dataBits);
    if (parts?.isEmpty) this.sizeBits = Math.max(this.sizeBits, offsetBits + sizeBits);
    else this.dataBits = Math.max(this.dataBits, offsetBits + takenBits);
    if (!isGcc) this.paddedBits = Math.max(this.paddedBits, offsetBits + sizeBits);
    this.alignBits = Math.max(this.alignBits, alignBits);
    return { name: field.name, field, offsetBits, sizeBits: takenBits, alignBits, rule };
  }

  /** The first place for a member at which none of its empty classes meets another. `overlapping` is its class's. */
  private freeOffset(field: Field, alignBits: number, overlapping: ClassParts | undefined): number {
    const { types, empties } = this;
    const isGcc = types.compiler === "gcc";
    const typeBits = types.extentOf(field.type).alignBits;
    // Under gcc, a member that takes no room ends no run of bit-fields, and starts where its type alone would.
    const isWeightless = isGcc && overlapping?.isEmpty === true;
    const multiple = isWeightless ? typeBits : this.bitFields.endRun(field, alignBits, this.isPacked(field));
    const stepBits = isGcc ? Math.max(typeBits, alignBits) : alignBits;
    const endBits = isWeightless ? Math.floor(this.bitFields.nextBit / 8) * 8 : this.dataBits;
    const afterData = roundUp(endBits, multiple);
    let offsetBits = overlapping?.isEmpty ? 0 : afterData;
    const within = (limitBits: number) => empties.inField(field, offsetBits, limitBits);
    while (!empties.tryToPlace(within, overlapping !== undefined))
      offsetBits = offsetBits < afterData ? afterData : roundUp(offsetBits + stepBits, multiple);
    return offsetBits;
  }

  /** gcc treats an empty `[[no_unique_address]]` member as an empty base, which no packing reaches. */
  private weightlessAlignmentOf({ type, alignBits = 8 }: Field): Alignment {
    const typeBits = asksForAlignment(type) ? this.types.extentOf(type).alignBits : 8;
    return alignBits > typeBits ? { alignBits, rule: "attribute" } : { alignBits: typeBits, rule: "type" };
  }

  private alignmentOf(field: Field): Alignment {
    let alignBits = this.bitFields.typeAlignBits(field);
    let rule: AlignmentRule = "type";
    if (this.isPacked(field) && alignBits > 8) [alignBits, rule] = [8, "packed"];
    if (field.alignBits && field.alignBits > alignBits) [alignBits, rule] = [field.alignBits, "attribute"];
    const escapesPack = field.alignBits !== undefined && this.types.target.alignedMembersEscapePack;
    if (alignBits > this.packBits && !escapesPack) [alignBits, rule] = [this.packBits, "pragma-pack"];
    return { alignBits, rule };
  }

  private isPacked(field: Field): boolean {
    return field.packed || (this.body.packed && !this.resistsPacking(field));
  }

  /** Apple aside, a packed class leaves a member alone whose class is neither plain data nor packed itself. */
  private resistsPacking(field: Field): boolean {
    // gcc also leaves a reference alone, and an array of such a class.
    const isGcc = this.types.compiler === "gcc";
    if (isGcc && isReference(field.type)) return true;
    const type = isGcc ? elementOf(field.type) : withoutAliases(field.type);
    const inner = type.kind === "record" ? underOptions(certain(type.body()), this.types) : undefined;
    if (!inner?.cpp || this.types.target.system === "macos") return false;
    return !this.isPlainData(inner.cpp) && !this.staysPacked(inner);
  }

  /** gcc drops the attribute from a class once it has packed the members that it can, if one is left. */
  private staysPacked({ packed, fields }: RecordBody): boolean {
    return packed && !(this.types.compiler === "gcc" && fields.some((field) => this.resistsPacking(field)));
  }

  private isPlainData(traits: ClassTraits): boolean {
    return this.types.compiler === "gcc" ? traits.gccPlainData : traits.plainData;
  }
}

/** gcc overlooks some virtual bases of a `[[no_unique_address]]` member, and can put the next member over its last bits. */
function refuseOddOverlap({ name }: Field, record: RecordType, types: MemberTypes): void {
  const endsInBits = (each: RecordType): boolean => {
    const last = types.layoutOf(each).placements.findLast(({ sizeBits }) => sizeBits > 0)?.field;
    if (!last) return partsOf(each, types).bases.some((base) => endsInBits(base.record));
    const inner = overlappingClassOf(last, types);
    return inner ? endsInBits(inner) : Boolean(last.widthBits);
  };
  const { virtualBases, largestEmptyBits } = partsOf(record, types);
  const hidesEmpties = virtualBases.length > 0 && largestEmptyBits > 0;
  if (!hidesEmpties && ![record, ...virtualBases.map((base) => base.record)].some(endsInBits)) return;
  const what = hidesEmpties ? "has a virtual base and an empty class" : "ends in a bit-field";
  throw new Unresolved(`gcc has a rule of its own for '${name}', a [[no_unique_address]] member that ${what}`);
}
