import { certain, Unresolved } from "../model/certainty";
import { cached, unique } from "../model/collections";
import type { ClassParts } from "../model/layout";
import {
  type BaseClass,
  type ClassTraits,
  type Field,
  type RecordBody,
  type RecordType,
  recordIn,
  withoutAliases,
} from "../model/types";
import type { MemberTypes } from "./rule-set";

/** What both families of rules ask about the classes within a class. */

export function traitsOf(record: RecordType): ClassTraits {
  return certain(record.body()).cpp ?? certain<ClassTraits>(new Unresolved(`'${record.name}' is not a C++ class`));
}

export function partsOf(record: RecordType, types: MemberTypes): ClassParts {
  return types.layoutOf(record).parts ?? certain<ClassParts>(new Unresolved(`'${record.name}' is not a C++ class`));
}

/** Each after its own virtual bases, which is the order in which they are constructed. */
export function virtualBasesOf(bases: readonly BaseClass[], types: MemberTypes): RecordType[] {
  return unique(
    bases.flatMap(({ record, isVirtual }) => [
      ...partsOf(record, types).virtualBases.map((base) => base.record),
      ...(isVirtual ? [record] : []),
    ]),
  );
}

/** The class of a member whose `[[no_unique_address]]` the target obeys. */
export function overlappingClassOf(field: Field, { target }: MemberTypes): RecordType | undefined {
  const type =
    field.overlaps === (target.family === "microsoft" ? "microsoft" : "standard") && withoutAliases(field.type);
  return type && type.kind === "record" ? type : undefined;
}

export function isEmptyClass({ cpp, fields }: RecordBody, types: MemberTypes): boolean {
  const takesNoRoom = (field: Field): boolean => {
    const record = overlappingClassOf(field, types);
    if (!record) return field.widthBits === 0;
    const holdsClasses =
      types.target.family === "microsoft" &&
      certain(record.body()).fields.some(({ type }) => withoutAliases(type).kind === "record");
    return partsOf(record, types).isEmpty && !holdsClasses;
  };
  if (!cpp || cpp.isPolymorphic || cpp.hasVirtualBases) return false;
  return fields.every(takesNoRoom) && cpp.bases.every(({ record }) => partsOf(record, types).isEmpty);
}

/** An empty class at an offset. */
export type EmptyAt = readonly [record: RecordType, offsetBits: number];

/** Two objects of one class may not share an address. Only empty ones could, so this keeps track of where those lie. */
export class EmptyClasses {
  readonly largestBits: number;
  private taken: Map<RecordType, Set<number>> | undefined;
  private lastBits = -1;

  constructor(
    { cpp, fields }: RecordBody,
    private readonly types: MemberTypes,
  ) {
    const parts = cpp
      ? [...cpp.bases.map(({ record }) => record), ...fields.flatMap(({ type }) => recordIn(type) ?? [])]
      : [];
    this.largestBits = parts.reduce((largest, record) => Math.max(largest, this.emptyBitsOf(record)), 0);
  }

  /** `within` lists the empty classes of something at an offset, up to a limit. They are noted if none collides. */
  tryToPlace(within: (limitBits: number) => Iterable<EmptyAt>, mayOverlap: boolean): boolean {
    if (this.largestBits === 0) return true;
    this.taken ??= new Map();
    for (const [record, offset] of within(this.lastBits)) if (this.taken.get(record)?.has(offset)) return false;
    // Only an empty class is ever tried before the end of the data, and then at offset 0.
    for (const [record, offset] of within(mayOverlap ? Number.POSITIVE_INFINITY : this.largestBits)) {
      cached(this.taken, record, () => new Set()).add(offset);
      this.lastBits = Math.max(this.lastBits, offset);
    }
    return true;
  }

  *inField({ type, widthBits }: Field, offsetBits: number, limitBits: number): Iterable<EmptyAt> {
    const record = widthBits === undefined ? recordIn(type) : undefined;
    if (!record || this.emptyBitsOf(record) === 0) return;
    const stride = this.types.layoutOf(record).sizeBits;
    const end = offsetBits + this.types.extentOf(type).sizeBits;
    for (let at = offsetBits; at < end && at <= limitBits && stride > 0; at += stride) {
      yield* this.inBase(record, at, limitBits);
      for (const base of partsOf(record, this.types).virtualBases)
        yield* this.inBase(base.record, at + base.offsetBits, limitBits);
    }
  }

  /** Without the virtual bases, whose places the most derived class decides. */
  *inBase(record: RecordType, offsetBits: number, limitBits: number): Iterable<EmptyAt> {
    if (offsetBits > limitBits || this.emptyBitsOf(record) === 0) return;
    const { isEmpty, bases } = partsOf(record, this.types);
    if (isEmpty) yield [record, offsetBits];
    for (const base of bases) yield* this.inBase(base.record, offsetBits + base.offsetBits, limitBits);
    for (const { field, offsetBits: at } of this.types.layoutOf(record).placements)
      yield* this.inField(field, offsetBits + at, limitBits);
  }

  private emptyBitsOf(record: RecordType): number {
    const { parts, sizeBits } = this.types.layoutOf(record);
    return parts?.isEmpty ? sizeBits : (parts?.largestEmptyBits ?? 0);
  }
}
