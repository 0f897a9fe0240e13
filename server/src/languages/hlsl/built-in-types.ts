import type { ShaderScalar, ShaderType } from "../../model/shader";
import { real, whole } from "../shader/scalars";

const FLOAT = real("float", 32);
const DOUBLE = real("double", 64);
const HALF = real("half", 16);
export const INT = whole("int", 32, true);
const UINT = whole("int", 32, false);
const SHORT = whole("short", 16, true);
const USHORT = whole("short", 16, false);

const atLeast = (scalar: ShaderScalar): ShaderScalar => ({ ...scalar, hasMinimumPrecision: true });

/** Each scalar, and what it becomes with `-enable-16bit-types`. */
const SCALARS = new Map<string, readonly [usual: ShaderScalar, narrow?: ShaderScalar]>([
  ["float", [FLOAT]],
  ["double", [DOUBLE]],
  ["int", [INT]],
  ["uint", [UINT]],
  ["dword", [UINT]],
  ["bool", [whole("bool", 32, false)]],
  ["half", [FLOAT, HALF]],
  ["min16float", [atLeast(FLOAT), HALF]],
  ["min10float", [atLeast(FLOAT), HALF]],
  ["min16int", [atLeast(INT), SHORT]],
  ["min12int", [atLeast(INT), SHORT]],
  ["min16uint", [atLeast(UINT), USHORT]],
  ["float16_t", [HALF]],
  ["int16_t", [SHORT]],
  ["uint16_t", [USHORT]],
  ["float32_t", [FLOAT]],
  ["int32_t", [INT]],
  ["uint32_t", [UINT]],
  ["float64_t", [DOUBLE]],
  ["int64_t", [whole("long", 64, true)]],
  ["uint64_t", [whole("long", 64, false)]],
  ["int8_t4_packed", [UINT]],
  ["uint8_t4_packed", [UINT]],
]);

/** A scalar's name, then a vector's length or a matrix's rows and columns. */
const NUMERIC = /^(\w+?)(?:([1-4])(?:x([1-4]))?)?$/;

/** These compile only with `-enable-16bit-types`, and so prove it. */
export const NARROW_NAMES = ["float16_t", "int16_t", "uint16_t"].flatMap((name) =>
  ["", "2", "3", "4"].map((length) => name + length),
);

const RESOURCE =
  /^(?:(?:RW|RasterizerOrdered|Feedback)?(?:Texture(?:[123]D|Cube)\w*|Buffer|ByteAddressBuffer)|[sS]ampler(?:[123]D|CUBE|State|ComparisonState)?(?:_half|_float)?|texture(?:[123]D|CUBE)?|RaytracingAccelerationStructure|SubpassInput(?:MS)?|string|(?:Blend|DepthStencil|Rasterizer)State|(?:Vertex|Pixel|Geometry|Hull|Domain|Compute)Shader|(?:Global|Local)RootSignature|\w+HitGroup|Raytracing\w+Config1?|StateObjectConfig|SubobjectToExportsAssociation)$/;

export const STRUCTURED_BUFFER = /^(?:RW|Append|Consume|RasterizerOrdered)?StructuredBuffer$/;
export const CONSTANT_BUFFER = /^(?:Constant|Texture)Buffer$/;

/** `isNarrow` says whether there are 16-bit types. It is asked only where that matters. */
export function builtInType(name: string, isNarrow: () => boolean = () => false): ShaderType | undefined {
  const [, stem = "", rows, columns] = NUMERIC.exec(name) ?? [];
  const [usual, narrow] = SCALARS.get(stem) ?? [];
  if (!usual) return undefined;
  const element = narrow && isNarrow() ? narrow : usual;
  if (columns) return { kind: "matrix", element, rows: Number(rows), columns: Number(columns) };
  return rows ? vectorOf(element, Number(rows)) : element;
}

export function vectorOf(element: ShaderScalar, count: number): ShaderType {
  return count === 1 ? element : { kind: "vector", element, count };
}

/** Unity's headers declare these, and are not in a project. Each has four bytes in a buffer. */
export function unityType(name: string): ShaderType | undefined {
  return /^(fixed|real)/.test(name) ? builtInType(name.replace(/^(fixed|real)/, "float")) : undefined;
}

/** A texture, a sampler, a buffer or a state, which takes no room among constants. */
export function isResource(name: string): boolean {
  return RESOURCE.test(name) || STRUCTURED_BUFFER.test(name) || CONSTANT_BUFFER.test(name);
}
