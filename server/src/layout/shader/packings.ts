import type { PackingName } from "../../model/shader";

/** One set of rules for a shader's data. Alignments count bits. */
export interface Packing {
  readonly name: PackingName;
  vectorAlignBits(scalarBits: number, count: number): number;
  /** The least alignment of an array, a matrix or a struct. */
  readonly aggregateAlignBits: number;
  /** Whether what follows a struct or an array keeps out of its last padding. */
  readonly keepsTailPadding: boolean;
}

/** A vector of three aligns as one of four, though it is no longer than its three. */
const asPowerOfTwo = (scalarBits: number, count: number): number => scalarBits * (count === 3 ? 4 : count);

export const PACKINGS: Readonly<Record<PackingName, Packing>> = {
  std140: { name: "std140", vectorAlignBits: asPowerOfTwo, aggregateAlignBits: 128, keepsTailPadding: true },
  std430: { name: "std430", vectorAlignBits: asPowerOfTwo, aggregateAlignBits: 8, keepsTailPadding: true },
  scalar: { name: "scalar", vectorAlignBits: (bits) => bits, aggregateAlignBits: 8, keepsTailPadding: false },
};
