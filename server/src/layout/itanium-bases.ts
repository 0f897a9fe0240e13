import { passingFirst } from "../model/collections";
import { type BasePlacement, type Placement, roundUp } from "../model/layout";
import type { BaseClass, ClassTraits, RecordType } from "../model/types";
import { asksForAlignment } from "../targets/compilers";
import type { MemberTypes } from "./rule-set";
import { type EmptyAt, type EmptyClasses, overlappingClassOf, partsOf, traitsOf, virtualBasesOf } from "./subobjects";

/** How far a class's layout has come. */
export interface Progress {
  /** Whole bytes that hold data. */
  dataBits: number;
  /** More than that where an empty class or lent padding reaches further. */
  sizeBits: number;
  alignBits: number;
}

/** One base class object in the hierarchy. */
interface Subobject {
  readonly record: RecordType;
  /** Those that are not virtual, with their offsets in it. */
  readonly bases: { readonly subobject: Subobject; readonly offsetBits: number }[];
  /** Its virtual primary base, which lies at its own address unless another class has taken that. */
  primary?: Subobject;
  takenBy?: Subobject;
}

/** Places a class's bases and its virtual table pointer, as section 2.4 of the Itanium C++ ABI says. */
export class ItaniumBases {
  readonly primary: BaseClass | undefined;
  readonly direct: BasePlacement[] = [];
  private readonly virtualOffsets = new Map<RecordType, number>();
  private readonly virtualSubobjects = new Map<RecordType, Subobject>();
  /** The virtual bases that some base has as its primary one. */
  private readonly indirectPrimaries = new Set<RecordType>();

  constructor(
    private readonly traits: ClassTraits,
    private readonly progress: Progress,
    private readonly packBits: number,
    private readonly empties: EmptyClasses,
    private readonly types: MemberTypes,
  ) {
    const ancestors = new Set(traits.hasVirtualBases ? traits.bases.map(({ record }) => record) : []);
    for (const record of ancestors) {
      const { primary } = partsOf(record, types);
      if (primary?.isVirtual) this.indirectPrimaries.add(primary.record);
      for (const base of traitsOf(record).bases) ancestors.add(base.record);
    }
    const record = this.virtualPrimary();
    const ordinary = traits.bases.find((base) => !base.isVirtual && isDynamic(traitsOf(base.record)));
    this.primary = ordinary ?? (record && { record, isVirtual: true });
  }

  get needsTablePointer(): boolean {
    return !this.primary && isDynamic(this.traits);
  }

  get virtual(): BasePlacement[] {
    return virtualBasesOf(this.traits.bases, this.types).map((record) => ({
      record,
      offsetBits: this.virtualOffsets.get(record) ?? 0,
    }));
  }

  placeBeforeMembers(): void {
    const { primary, traits } = this;
    const subobjects = new Map(traits.bases.map((base) => [base, this.subobjectOf(base)]));
    if (primary?.isVirtual) {
      const subobject = this.subobjectOf(primary);
      subobject.takenBy = undefined;
      this.virtualOffsets.set(primary.record, this.place(subobject));
    }
    const ordinary = passingFirst(
      traits.bases.filter((base) => !base.isVirtual),
      (base) => base === primary,
    );
    for (const base of ordinary) {
      this.direct.push({ record: base.record, offsetBits: this.place(subobjects.get(base) as Subobject) });
    }
  }

  placeAfterMembers(gapBits: number): void {
    let gapLeft = gapBits;
    for (const base of this.virtualBasesInGraphOrder()) {
      if (this.indirectPrimaries.has(base) || this.virtualOffsets.has(base)) continue;
      if (!partsOf(base, this.types).isEmpty) {
        this.progress.dataBits += gapLeft;
        gapLeft = 0;
      }
      this.virtualOffsets.set(base, this.place(this.subobjectOf({ record: base, isVirtual: true })));
    }
  }

  private virtualBasesInGraphOrder(): RecordType[] {
    const found = new Set<RecordType>();
    const visited = new Set<ClassTraits>();
    const visit = (traits: ClassTraits): void => {
      if (!traits.hasVirtualBases || visited.has(traits)) return;
      visited.add(traits);
      for (const { record, isVirtual } of traits.bases) {
        if (isVirtual) found.add(record);
        visit(traitsOf(record));
      }
    };
    visit(this.traits);
    return [...found];
  }

  /** A virtual base can share the table pointer only if it holds nothing else. */
  private virtualPrimary(): RecordType | undefined {
    const nearlyEmpty = this.virtualBasesInGraphOrder().filter((record) => this.isNearlyEmpty(record));
    return nearlyEmpty.find((record) => !this.indirectPrimaries.has(record)) ?? nearlyEmpty[0];
  }

  /** clang goes by the size. gcc goes by the parts, of which an empty one may be larger than the pointer. */
  private isNearlyEmpty(record: RecordType): boolean {
    const { types } = this;
    if (!isDynamic(traitsOf(record))) return false;
    const { asBase, bases } = partsOf(record, types);
    if (types.compiler !== "gcc") return asBase.sizeBits === types.target.pointerBits;
    const sharesAddress = ({ record: base, offsetBits }: BasePlacement): boolean =>
      offsetBits === 0 && (partsOf(base, types).isEmpty || this.isNearlyEmpty(base));
    const takesNoRoom = ({ field }: Placement): boolean => {
      const overlapping = overlappingClassOf(field, types);
      return overlapping ? partsOf(overlapping, types).isEmpty : field.widthBits === 0;
    };
    return bases.every(sharesAddress) && types.layoutOf(record).placements.every(takesNoRoom);
  }

  private subobjectOf({ record, isVirtual }: BaseClass): Subobject {
    const known = isVirtual ? this.virtualSubobjects.get(record) : undefined;
    if (known) return known;
    const subobject: Subobject = { record, bases: [] };
    if (isVirtual) this.virtualSubobjects.set(record, subobject);
    const traits = traitsOf(record);
    if (!traits.hasVirtualBases) return subobject;

    const { primary, bases } = partsOf(record, this.types);
    const take = (base: Subobject | undefined): void => {
      if (base) [subobject.primary, base.takenBy] = [base, subobject];
    };
    const earlier = primary?.isVirtual ? this.virtualSubobjects.get(primary.record) : undefined;
    if (!earlier?.takenBy) take(earlier);
    for (const base of traits.bases) {
      const inner = this.subobjectOf(base);
      const offsetBits = bases.find((placed) => placed.record === base.record)?.offsetBits ?? 0;
      if (!base.isVirtual) subobject.bases.push({ subobject: inner, offsetBits });
    }
    if (primary?.isVirtual && !earlier) take(this.virtualSubobjects.get(primary.record));
    return subobject;
  }

  /** The virtual bases that share an address with the subobject or one of its bases. */
  private *primariesIn(subobject: Subobject, offsetBits: number): Iterable<BasePlacement> {
    const { primary, bases } = subobject;
    if (primary?.takenBy === subobject) {
      yield { record: primary.record, offsetBits };
      yield* this.primariesIn(primary, offsetBits);
    }
    for (const base of bases) yield* this.primariesIn(base.subobject, offsetBits + base.offsetBits);
  }

  private *emptiesIn(subobject: Subobject, offsetBits: number, limitBits: number): Iterable<EmptyAt> {
    for (const base of [{ record: subobject.record, offsetBits }, ...this.primariesIn(subobject, offsetBits)]) {
      yield* this.empties.inBase(base.record, base.offsetBits, limitBits);
    }
  }

  private place(subobject: Subobject): number {
    const { progress, types } = this;
    const { isEmpty, asBase } = partsOf(subobject.record, types);
    const fitsAt = (offset: number): boolean =>
      this.empties.tryToPlace((limit) => this.emptiesIn(subobject, offset, limit), isEmpty);
    const foldsAway = isEmpty && fitsAt(0);
    // gcc never packs an empty base, nor the step by which it moves a base on.
    const isExempt = foldsAway || (isEmpty && types.compiler === "gcc");
    const alignBits = isExempt ? asBase.alignBits : Math.min(asBase.alignBits, this.packBits);
    let offsetBits = foldsAway ? 0 : roundUp(progress.dataBits, alignBits);
    const stepBits = types.compiler === "gcc" ? asBase.alignBits : alignBits;
    while (!foldsAway && !fitsAt(offsetBits)) offsetBits += stepBits;

    if (isEmpty)
      progress.sizeBits = Math.max(progress.sizeBits, offsetBits + types.layoutOf(subobject.record).sizeBits);
    else progress.dataBits = offsetBits + asBase.sizeBits;
    // On Arm a zero-width bit-field aligns an empty class, but under gcc not those that derive from it.
    const isIgnored = isEmpty && types.compiler === "gcc" && !asksForAlignment(subobject.record);
    if (!isIgnored) progress.alignBits = Math.max(progress.alignBits, alignBits);
    for (const base of this.primariesIn(subobject, offsetBits)) this.virtualOffsets.set(base.record, base.offsetBits);
    return offsetBits;
  }
}

function isDynamic({ isPolymorphic, hasVirtualBases }: ClassTraits): boolean {
  return isPolymorphic || hasVirtualBases;
}
