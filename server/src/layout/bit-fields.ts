import type { Placement } from "../model/layout";
import type { Field, RecordBody } from "../model/types";

/** A System V record whose members are being placed. */
export interface OpenRecord {
  readonly isUnion: boolean;
  readonly body: RecordBody;
  /** From `#pragma pack`; infinite without one. */
  readonly packBits: number;
  /** Whole bytes that hold data. */
  dataBits: number;
  alignBits: number;
}

/** One compiler's rules for the bit-fields of one record, and for what their style does to its other members. */
export interface BitFields {
  /** The first bit after the members so far. */
  readonly nextBit: number;
  /** The room that the compiler leaves between the last member and a virtual base. */
  readonly gapBeforeVirtualBases: number;
  /** Places a bit-field and grows the record. */
  place(field: Field, widthBits: number, isPacked: boolean): Placement;
  /** What an ordinary member's type asks for, before packing and attributes. */
  typeAlignBits(field: Field): number;
  /** Ends any run of bit-fields in front of an ordinary member, and gives the multiple at which that starts. */
  endRun(field: Field, alignBits: number, isPacked: boolean): number;
}
