import type { TypeSyntax } from "../model/syntax";
import { type FloatName, type IntegerName, integer, type Type } from "../model/types";
import type { Target } from "../targets/target";

const float = (name: FloatName): Type => ({ kind: "float", name });
const character = (ownName: string, name: IntegerName): Type => ({ ...integer(name, false), ownName });

/** Keywords of newer standards or of some compilers. Older code declares the same names itself, and that wins. */
const KEYWORD_TYPES = new Map<string, Type>([
  ["bool", integer("bool", false)],
  ["char8_t", character("char8_t", "char")],
  ["char16_t", character("char16_t", "short")],
  ["char32_t", character("char32_t", "int")],
  ["__int128_t", integer("__int128", true)],
  ["__uint128_t", integer("__int128", false)],
  ["_Float16", float("half")],
  ["__fp16", float("half")],
  ["__bf16", float("half")],
  ["_Float32", float("float")],
  ["_Float64", float("double")],
  ["__float128", float("__float128")],
]);

export function keywordType(name: string, target: Target): Type | undefined {
  return name === "wchar_t" ? { ...target.wchar, ownName: name } : KEYWORD_TYPES.get(name);
}

export function scalarType({ name, sign }: TypeSyntax & { kind: "scalar" }, target: Target): Type {
  if (name === "float" || name === "double" || name === "long double") return float(name);
  if (name === "char" && !sign) return { kind: "integer", name, signed: target.charIsSigned, ownName: name };
  return integer(name as IntegerName, sign ? sign === "signed" : name !== "bool");
}
