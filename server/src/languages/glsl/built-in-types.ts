import type { ShaderScalar, ShaderType } from "../../model/shader";
import { real, whole } from "../shader/scalars";

/** A buffer reference, or the handle of a bindless texture. */
export const ADDRESS: ShaderScalar = whole("long", 64, false);

/** Each scalar's name, with what its vectors and matrices have before `vec` and `mat`. */
const SCALARS: readonly (readonly [name: string, prefix: string, ShaderScalar])[] = [
  ["float", "", real("float", 32)],
  ["double", "d", real("double", 64)],
  ["int", "i", whole("int", 32, true)],
  ["uint", "u", whole("int", 32, false)],
  ["bool", "b", whole("bool", 32, false)],
  ["float16_t", "f16", real("half", 16)],
  ["bfloat16_t", "bf16", real("half", 16)],
  ["float32_t", "f32", real("float", 32)],
  ["float64_t", "f64", real("double", 64)],
  ["int8_t", "i8", whole("char", 8, true)],
  ["uint8_t", "u8", whole("char", 8, false)],
  ["int16_t", "i16", whole("short", 16, true)],
  ["uint16_t", "u16", whole("short", 16, false)],
  ["int32_t", "i32", whole("int", 32, true)],
  ["uint32_t", "u32", whole("int", 32, false)],
  ["int64_t", "i64", whole("long", 64, true)],
  ["uint64_t", "u64", ADDRESS],
];

const LENGTHS = [2, 3, 4];
const TEXTURE = /^[iu]?(sampler|image)([123]D|Cube|2DRect|2DMS|Buffer)(Array)?(Shadow)?$/;

const TYPES = new Map<string, ShaderType>();
for (const [name, prefix, element] of SCALARS) {
  TYPES.set(name, element);
  for (const count of LENGTHS) TYPES.set(`${prefix}vec${count}`, { kind: "vector", element, count });
  for (const columns of element.number.kind === "float" ? LENGTHS : []) {
    TYPES.set(`${prefix}mat${columns}`, { kind: "matrix", element, columns, rows: columns });
    for (const rows of LENGTHS) TYPES.set(`${prefix}mat${columns}x${rows}`, { kind: "matrix", element, columns, rows });
  }
}

export function builtInType(name: string): ShaderType | undefined {
  return TYPES.get(name) ?? (isTexture(name) ? ADDRESS : undefined);
}

export function isTexture(name: string): boolean {
  return TEXTURE.test(name);
}
