import type { ShaderScalar } from "../../model/shader";
import { type FloatName, type IntegerName, integer } from "../../model/types";

export function whole(name: IntegerName, bits: number, signed: boolean): ShaderScalar {
  return { kind: "scalar", number: integer(name, signed), bits };
}

export function real(name: FloatName, bits: number): ShaderScalar {
  return { kind: "scalar", number: { kind: "float", name }, bits };
}
