import { ifCertain } from "../../model/certainty";
import { integerLiteral } from "./integers";
import { type CsType, type PrimitiveName, primitive } from "./types";

/** The types of literals, and of what the built-in operators make of numbers. */

const REAL = /^[\d_]*(\.[\d_]+)?(e[-+]?[\d_]+)?([fd]?)$/i;
const ARITHMETIC = /^[-+*/%&|^~]$/;
const NARROW = /^(s?byte|u?short|char)$/;

/** Undefined for `null` and for a decimal. */
export function literalType(text: string): CsType | undefined {
  if (text === "true" || text === "false") return primitive("bool");
  if (text.startsWith("'")) return primitive("char");
  const [, fraction, exponent, suffix] = REAL.exec(text) ?? [];
  if (fraction || exponent || suffix) return primitive(suffix?.toLowerCase() === "f" ? "float" : "double");
  return ifCertain(() => primitive(integerLiteral(text).type));
}

export function typeOfOperation(operator: string, operands: readonly (CsType | undefined)[]): CsType | undefined {
  const [first] = operands;
  if (operator === "*" && operands.length === 1) return first?.kind === "pointer" ? first.to() : undefined;
  if (operator === "&" && operands.length === 1) return first && { kind: "pointer", to: () => first };
  const names = operands.flatMap((type) => (type?.kind === "primitive" ? promoted(type.name) : []));
  if (!ARITHMETIC.test(operator) || names.length < operands.length) return undefined;
  const widest = (["double", "float"] as const).find((name) => names.includes(name));
  if (widest) return primitive(widest);
  // Where the signs differ, the type depends on whether an operand is a constant.
  if (names.some((name) => name[0] === "u") && (names.some((name) => name[0] !== "u") || operands.length === 1))
    return undefined;
  const name = (["ulong", "long", "nuint", "nint", "uint", "int"] as const).find((each) => names.includes(each));
  return name && primitive(name);
}

const promoted = (name: PrimitiveName): PrimitiveName => (NARROW.test(name) ? "int" : name);
