import type { Assumption, Unresolved } from "./certainty";
import type { Span } from "./source";
import type { FloatType, IntegerType } from "./types";

/** The rules by which a block places its members. They belong to the block, and not to the target. */
export type PackingName =
  "std140" | "std430" | "scalar" | "cbuffer packing" | "structured packing" | "relaxed std140" | "relaxed std430";

export interface ShaderScalar {
  readonly kind: "scalar";
  readonly number: IntegerType | FloatType;
  readonly bits: number;
  /** The device may work with fewer bits than it is stored in. */
  readonly hasMinimumPrecision?: boolean;
}

export interface ShaderMatrix {
  readonly kind: "matrix";
  readonly element: ShaderScalar;
  readonly columns: number;
  readonly rows: number;
}

export interface ShaderArray {
  readonly kind: "array";
  readonly element: ShaderType;
  /** Undefined where the buffer's size decides. */
  readonly count: number | undefined;
  /** The host may choose another count when it makes the pipeline. */
  readonly isSpecialised?: boolean;
}

/** A type as a shader declares it. It has no layout until a packing is chosen. */
export type ShaderType =
  | ShaderScalar
  | { readonly kind: "vector"; readonly element: ShaderScalar; readonly count: number }
  | ShaderMatrix
  | ShaderArray
  | ShaderStruct;

export interface ShaderMember {
  readonly name: string;
  readonly span: Span;
  readonly type: ShaderType;
  /** The type as the source spells it, with its bounds. */
  readonly typeText: string;
  /** Undefined leaves it to what holds the member. */
  readonly isRowMajor?: boolean | undefined;
  readonly offsetBits?: number | undefined;
  readonly alignBits?: number | undefined;
  /** It is a struct whose members are inherited. */
  readonly isBase?: boolean;
}

export interface ShaderBody {
  readonly members: readonly ShaderMember[];
  readonly assumed: readonly Assumption[];
}

interface ShaderRecord {
  readonly name: string;
  readonly span: Span;
  /** Its closing brace. */
  readonly end: Span;
  /** As written, so known even where the body is not. */
  readonly memberNames: readonly { readonly name: string; readonly span: Span }[];
  /** What the declaration itself rests on. The body adds what its types and bounds do. */
  readonly assumed: readonly Assumption[];
  readonly body: () => ShaderBody | Unresolved;
}

export interface ShaderStruct extends ShaderRecord {
  readonly kind: "struct";
  /** Its members say how they pass from stage to stage, so it is seldom in a buffer. */
  readonly hasSemantics?: boolean;
}

/** How a block's bytes reach the shader. A `reference` block lies at an address that other data holds. */
export type BlockStorage = "uniform" | "storage" | "push" | "reference" | "shader record";

/** A shader's port: members that the host fills or reads. */
export interface ShaderBlock extends ShaderRecord {
  readonly kind: "block";
  readonly storage: BlockStorage;
  /** `Unportable` where the driver chooses. */
  readonly packing: PackingName | Unresolved;
  readonly isRowMajor: boolean;
  readonly isReadOnly: boolean;
  /** The variable through which the shader reads it, if it has one. */
  readonly instance: string | undefined;
  /** Equal for two blocks that name the same set and binding. */
  readonly slot: string | undefined;
  /** It is declared as a variable whose type names what it holds. That is its one member. */
  readonly isVariable?: boolean;
  /** The compiler gathers it from loose variables, which hosts set by name. */
  readonly isLoose?: boolean;
}

/** The struct that a type is, or is an array of. */
export function structIn(type: ShaderType): ShaderStruct | undefined {
  let element = type;
  while (element.kind === "array") element = element.element;
  return element.kind === "struct" ? element : undefined;
}
