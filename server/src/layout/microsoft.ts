import { certain } from "../model/certainty";
import { type AlignmentRule, type BasePlacement, type Placement, roundUp } from "../model/layout";
import {
  type ClassTraits,
  type Field,
  type RecordBody,
  type RecordType,
  recordIn,
  type Type,
  withoutAliases,
} from "../model/types";
import { needsClang } from "./clang-extensions";
import { bringsNewVirtualFunction, needsDisplacement } from "./overrides";
import type { Arrangement, MemberTypes, RuleSet } from "./rule-set";
import { EmptyClasses, isEmptyClass, overlappingClassOf, partsOf, traitsOf, virtualBasesOf } from "./subobjects";

export const microsoftRules: RuleSet = (record, body, types) =>
  new MicrosoftRecord(record.isUnion, body, types).arrange();

type Sizing = Omit<Placement, "offsetBits">;

class MicrosoftRecord {
  private readonly packBits: number;
  /** The same, or the default where there is none. */
  private readonly memberPackBits: number;
  private readonly needsClang: boolean;
  private readonly followsArm64: boolean;
  private readonly empties: EmptyClasses;
  private sizeBits = 0;
  /** Less than the size where that ends in a member with `[[msvc::no_unique_address]]`. */
  private dataBits = 0;
  /** The last base or member of class type ends in an empty class. */
  private endsWithNothing = false;
  private alignBits = 8;
  private requiredAlignBits = 0;
  /** The storage unit of the previous member, if that was a bit-field with a width. */
  private unit: { sizeBits: number; freeBits: number } | undefined;

  constructor(
    private readonly isUnion: boolean,
    private readonly body: RecordBody,
    private readonly types: MemberTypes,
  ) {
    this.needsClang = needsClang(body);
    this.followsArm64 = types.target.isMsvcForArm64 === true && !this.needsClang;
    const pragmaBits = body.maxFieldAlignBits ?? Number.POSITIVE_INFINITY;
    // A pack wider than a pointer is ignored.
    const honoured = pragmaBits <= types.target.pointerBits ? pragmaBits : Number.POSITIVE_INFINITY;
    this.packBits = body.packed ? 8 : honoured;
    this.memberPackBits = this.followsArm64 && body.maxFieldAlignBits === undefined ? 64 : this.packBits;
    this.empties = new EmptyClasses(body, types);
  }

  arrange(): Arrangement {
    const { cpp, alignBits = 0 } = this.body;
    if (cpp) return this.arrangeClass(cpp);
    const placements = this.placeFields();
    const requiredAlignBits = Math.max(this.requiredAlignBits, alignBits);
    const wholeBits = Math.max(this.alignBits, requiredAlignBits);
    // An aligned bit-field can align the record beyond its packing, but the size is not rounded that far.
    const stepBits = this.needsClang
      ? wholeBits
      : Math.max(Math.min(wholeBits, this.memberPackBits), requiredAlignBits);
    const sizeBits = roundUp(this.sizeBits, stepBits) || this.sizeWithoutData(wholeBits, requiredAlignBits);
    return { placements, sizeBits, alignBits: wholeBits, requiredAlignBits };
  }

  /** No C record has size 0. */
  private sizeWithoutData(alignBits: number, requiredAlignBits: number): number {
    if (this.needsClang) return requiredAlignBits >= 32 ? alignBits : 32;
    const isUnionOfArrays = this.isUnion && this.body.fields.some(({ widthBits }) => widthBits === undefined);
    return isUnionOfArrays ? alignBits : Math.max(requiredAlignBits, 32);
  }

  private placeFields(): Placement[] {
    return this.body.fields.map((field) => {
      const sizing = this.sizingOf(field);
      const offsetBits = field.widthBits === undefined ? this.placeMember(sizing) : this.placeBitField(sizing);
      const sizeBits = this.foldsAway(field) ? 0 : sizing.sizeBits;
      return { name: field.name, field, offsetBits, sizeBits, alignBits: sizing.alignBits, rule: sizing.rule };
    });
  }

  private arrangeClass(traits: ClassTraits): Arrangement {
    const { types, body } = this;
    const { pointerBits } = types.target;
    const pointerAlignBits = Math.min(pointerBits, this.packBits);
    const ordinary = traits.bases.filter(({ isVirtual }) => !isVirtual);
    const extending = ordinary.filter(({ record }) => partsOf(record, types).microsoft?.extendsTable);
    const [primary] = extending;
    const inOrder = [...extending, ...ordinary.filter((base) => !extending.includes(base))].map(({ record }) => record);
    let bases = inOrder.map((record, index) => this.placeBase(record, inOrder[index - 1], traits));
    const last = bases.find(({ record }) => record === ordinary.at(-1)?.record);
    const afterBases = last ? last.offsetBits + partsOf(last.record, types).asBase.sizeBits : 0;
    let placements = this.placeFields();

    // The pointers go in afterwards, and move what follows them by a multiple of the whole alignment.
    let tablePointers: { name: string; offsetBits: number }[] = [];
    const insert = (name: string, siteBits: number): void => {
      const offsetBits = roundUp(siteBits, pointerAlignBits);
      const shift = roundUp(offsetBits + pointerBits - siteBits, Math.max(this.requiredAlignBits, this.alignBits));
      const moved = <Part extends { offsetBits: number }>(part: Part): Part => ({
        ...part,
        offsetBits: part.offsetBits + shift,
      });
      bases = bases.map((base) => (base.offsetBits >= siteBits ? moved(base) : base));
      placements = placements.map(moved);
      tablePointers = [{ name, offsetBits }, ...tablePointers.map(moved)];
      this.sizeBits += shift;
    };
    const ownsTable = traits.isPolymorphic && !primary && bringsNewVirtualFunction(traits);
    if (traits.hasVirtualBases && !ordinary.some(({ record }) => traitsOf(record).hasVirtualBases))
      insert("vbtable", afterBases);
    if (ownsTable) insert("vtable", 0);
    if (tablePointers.length > 0) this.alignBits = Math.max(this.alignBits, pointerAlignBits);
    this.sizeBits = roundUp(this.sizeBits, Math.min(this.alignBits, this.packBits));
    const baseBits = this.sizeBits;
    this.requiredAlignBits = Math.max(this.requiredAlignBits, body.alignBits ?? 0);
    const virtualBases = this.placeVirtualBases(traits);

    const { requiredAlignBits } = this;
    const alignBits = Math.max(this.alignBits, requiredAlignBits);
    // The 32-bit compiler does not round the size again unless an alignment is required.
    const rounds = requiredAlignBits > 0 || pointerBits === 64;
    const dataBits = rounds
      ? roundUp(this.sizeBits, Math.max(Math.min(alignBits, this.packBits), requiredAlignBits))
      : this.sizeBits;
    const isEmpty = isEmptyClass(body, types);
    const isNothing = dataBits === 0 && !(traits.foldsEmptyBases && isEmpty);
    const microsoft = {
      naturalAlignBits: this.alignBits,
      extendsTable: ownsTable || primary !== undefined,
      leadsWithNothing:
        isNothing || (inOrder[0] !== undefined && partsOf(inOrder[0], types).microsoft?.leadsWithNothing === true),
      endsWithNothing: isNothing || this.endsWithNothing,
    };
    const asBase = { sizeBits: baseBits, alignBits };
    const largestEmptyBits = this.empties.largestBits;
    const parts = {
      bases,
      virtualBases,
      tablePointers,
      isEmpty,
      asBase,
      dataBits,
      largestEmptyBits,
      primary,
      microsoft,
    };
    return { placements, sizeBits: dataBits || (rounds ? alignBits : 8), alignBits, requiredAlignBits, parts };
  }

  /** Whether two bases would put empty classes at one address, which a gap between them prevents. */
  private wouldMeet(previous: RecordType | undefined, next: RecordType, { foldsEmptyBases }: ClassTraits): boolean {
    const ends = previous && partsOf(previous, this.types).microsoft?.endsWithNothing;
    return ends === true && partsOf(next, this.types).microsoft?.leadsWithNothing === true && !foldsEmptyBases;
  }

  private placeBase(record: RecordType, previous: RecordType | undefined, traits: ClassTraits): BasePlacement {
    if (this.wouldMeet(previous, record, traits)) this.sizeBits += 8;
    const { isEmpty, asBase } = partsOf(record, this.types);
    const offsetBits = this.takeBase(record, traits.foldsEmptyBases && isEmpty && asBase.sizeBits === 0);
    this.dataBits = this.sizeBits;
    return { record, offsetBits };
  }

  private takeBase(record: RecordType, folds: boolean): number {
    const { alignBits, requiredAlignBits } = this.types.layoutOf(record);
    const { asBase, microsoft } = partsOf(record, this.types);
    const packedBits = Math.min(alignBits, this.packBits);
    this.endsWithNothing = microsoft?.endsWithNothing ?? false;
    // On Arm64, the padding that a base's `alignas` makes stays free in the classes that derive from this one.
    const lentBits = this.followsArm64 ? Math.min(microsoft?.naturalAlignBits ?? 8, packedBits) : packedBits;
    this.alignBits = Math.max(this.alignBits, lentBits);
    this.requiredAlignBits = Math.max(this.requiredAlignBits, requiredAlignBits);
    if (folds) return 0;
    const offsetBits = roundUp(this.sizeBits, Math.max(packedBits, requiredAlignBits));
    this.sizeBits = offsetBits + asBase.sizeBits;
    return offsetBits;
  }

  private placeVirtualBases(traits: ClassTraits): BasePlacement[] {
    const { types } = this;
    const records = virtualBasesOf(traits.bases, types);
    for (const record of records)
      this.requiredAlignBits = Math.max(this.requiredAlignBits, types.layoutOf(record).requiredAlignBits);
    const gapAlignBits = Math.max(Math.min(32, this.packBits), this.requiredAlignBits);
    const inherited = traits.bases.flatMap(({ record }) => partsOf(record, types).virtualBases);
    return records.map((record, index) => {
      const hasDisplacement =
        inherited.some((base) => base.record === record && base.hasDisplacement) || needsDisplacement(record, traits);
      if (hasDisplacement || this.wouldMeet(records[index - 1], record, traits)) {
        this.sizeBits = roundUp(this.sizeBits, gapAlignBits) + 32;
        this.alignBits = Math.max(this.alignBits, gapAlignBits);
      }
      return { record, offsetBits: this.takeBase(record, false), hasDisplacement };
    });
  }

  private foldsAway(field: Field): boolean {
    const record = overlappingClassOf(field, this.types);
    return record !== undefined && partsOf(record, this.types).isEmpty && certain(record.body()).fields.length === 0;
  }

  private sizingOf(field: Field): Sizing {
    // clang drops a member's typedefs, so that one cannot lower its alignment.
    const type = this.needsClang ? withoutAliases(field.type) : field.type;
    const { sizeBits, alignBits: naturalBits } = this.types.extentOf(type);
    const record = recordIn(field.type);
    const requiredBits = Math.max(field.alignBits ?? 0, this.requiredBy(field.type));
    if (field.widthBits === undefined) this.requiredAlignBits = Math.max(this.requiredAlignBits, requiredBits);

    if (record) this.endsWithNothing = this.types.layoutOf(record).parts?.microsoft?.endsWithNothing ?? false;

    let alignBits = naturalBits;
    let rule: AlignmentRule = "type";
    if (alignBits > this.memberPackBits)
      [alignBits, rule] = [this.memberPackBits, this.body.packed ? "packed" : "pragma-pack"];
    if (field.packed && alignBits > 8) [alignBits, rule] = [8, "packed"];
    if (requiredBits > alignBits) [alignBits, rule] = [requiredBits, field.alignBits ? "attribute" : "type"];
    return { field, sizeBits, alignBits, rule: field.widthBits === undefined ? rule : "bit-field" };
  }

  /** The alignment that a member keeps under any packing: the strictest that is written anywhere in its type. */
  private requiredBy(type: Type): number {
    const { types } = this;
    if (this.needsClang) {
      // clang takes the whole alignment of a type that has the attribute, and not the number in it.
      const record = recordIn(type);
      const innerBits = record ? types.layoutOf(record).requiredAlignBits : 0;
      return Math.max(innerBits, types.hasExplicitAlignment(type) ? types.extentOf(type).alignBits : 0);
    }
    if (type.kind === "alias") return Math.max(type.alignBits ?? 0, this.requiredBy(type.aliased));
    if (type.kind === "array") return this.requiredBy(type.element);
    if (type.kind === "record") return types.layoutOf(type).requiredAlignBits;
    return type.kind === "integer" ? (type.alignBits ?? 0) : 0;
  }

  private placeMember({ field, sizeBits, alignBits }: Sizing): number {
    this.unit = undefined;
    const { empties, body } = this;
    if (this.isUnion || empties.largestBits === 0) return this.take(sizeBits, alignBits);
    const folds = this.foldsAway(field);
    const afterData = roundUp(this.dataBits, alignBits);
    let offsetBits = folds ? 0 : afterData;
    const within = (limitBits: number) => empties.inField(field, offsetBits, limitBits);
    while (!empties.tryToPlace(within, overlappingClassOf(field, this.types) !== undefined)) {
      offsetBits = offsetBits < afterData && body.cpp?.bases.length ? afterData : offsetBits + alignBits;
    }
    if (!folds) this.dataBits = Math.max(this.dataBits, offsetBits + sizeBits);
    this.sizeBits = Math.max(this.sizeBits, offsetBits + sizeBits);
    this.alignBits = Math.max(this.alignBits, alignBits);
    return offsetBits;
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
    this.dataBits = this.sizeBits;
    this.alignBits = Math.max(this.alignBits, alignBits);
    return offsetBits;
  }
}
