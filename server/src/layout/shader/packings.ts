import { Unresolved } from "../../model/certainty";
import type { PackingName, ShaderBlock, ShaderMember, ShaderStruct, ShaderType } from "../../model/shader";

export const ROW_BITS = 128;

/** One set of rules for a shader's data. Alignments count bits. */
export interface Packing {
  readonly name: PackingName;
  vectorAlignBits(scalarBits: number, count: number): number;
  /** The least alignment of an array, a matrix or a struct. */
  readonly aggregateAlignBits: number;
  /** Whether what follows a struct or an array keeps out of its last padding. */
  readonly keepsTailPadding: boolean;
  /** A member that is a vector of scalars up to this wide aligns as they do, unless it would then cross a 16-byte row. */
  readonly rowScalarBits?: number;
  /** A struct's size is not rounded up to its alignment. */
  readonly endsAtLastMember?: boolean;
  /** The word with which a shader gives a member its offset, unless that is `offset`. */
  readonly offsetWord?: string;
  /** Whether a member starts a row whatever its size. */
  startsRow?(holder: ShaderBlock | ShaderStruct, before: ShaderMember | undefined, member: ShaderMember): boolean;
}

/** A vector of three aligns as one of four, though it is no longer than its three. */
const asPowerOfTwo = (scalarBits: number, count: number): number => scalarBits * (count === 3 ? 4 : count);

const asScalar = (scalarBits: number): number => scalarBits;

const std140 = { vectorAlignBits: asPowerOfTwo, aggregateAlignBits: ROW_BITS, keepsTailPadding: true };
const std430 = { ...std140, aggregateAlignBits: 8 };

export const PACKINGS: Readonly<Record<PackingName, Packing>> = {
  std140: { name: "std140", ...std140 },
  std430: { name: "std430", ...std430 },
  scalar: { name: "scalar", vectorAlignBits: asScalar, aggregateAlignBits: 8, keepsTailPadding: false },
  "relaxed std140": { name: "relaxed std140", ...std140, rowScalarBits: 32, offsetWord: "packoffset" },
  "relaxed std430": { name: "relaxed std430", ...std430, rowScalarBits: 32, offsetWord: "vk::offset" },
  "structured packing": { name: "structured packing", ...std430, vectorAlignBits: asScalar },
  "cbuffer packing": {
    name: "cbuffer packing",
    vectorAlignBits: asScalar,
    aggregateAlignBits: ROW_BITS,
    keepsTailPadding: false,
    rowScalarBits: 64,
    endsAtLastMember: true,
    offsetWord: "packoffset",
    startsRow: changesPrecision,
  },
};

/** In Direct3D's constant buffers, types of minimum precision share no row with the others. */
function changesPrecision(
  holder: ShaderBlock | ShaderStruct,
  before: ShaderMember | undefined,
  { type }: ShaderMember,
): boolean {
  const isPlain = holder.kind === "block" && (type.kind === "scalar" || type.kind === "vector");
  if (hasMinimumPrecision(type) && !isPlain)
    throw new Unresolved("fxc and DXC disagree on a 'min16' type inside a struct, an array or a matrix of a cbuffer");
  return before !== undefined && hasMinimumPrecision(before.type) !== hasMinimumPrecision(type);
}

function hasMinimumPrecision(type: ShaderType): boolean {
  if (type.kind === "struct") return false;
  return type.kind === "scalar" ? type.hasMinimumPrecision === true : hasMinimumPrecision(type.element);
}
