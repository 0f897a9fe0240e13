import type { Span } from "../../model/source";

/** A number in a host's description of a buffer or of a root signature. */
export interface Described {
  readonly kind: "stride" | "root constants";
  /** Undefined where it is not a constant. */
  readonly value: number | undefined;
  readonly span: Span;
  /** For root constants, as a block's `slot` is written. Undefined where it is not known. */
  readonly slot?: string | undefined;
  /** How the size of a type is written there. */
  sizeOf(type: string): string;
}

export const DESCRIBES = /StructureByteStride|Num32BitValues|InitAsConstants|RootConstants|BufferStructured/;

export function slotOf(register: number | undefined, space: number | undefined): string | undefined {
  if (register === undefined || space === undefined) return undefined;
  return space === 0 ? `b${register}` : `b${register},space${space}`;
}
