import { Unresolved } from "../../model/certainty";
import type { IntegralName } from "./types";

/** The arithmetic of C#'s integer constants. */

export interface Integer {
  readonly value: bigint;
  readonly type: IntegralName;
}

export const BITS: Readonly<Record<IntegralName, 8 | 16 | 32 | 64>> = {
  sbyte: 8,
  byte: 8,
  short: 16,
  ushort: 16,
  char: 16,
  int: 32,
  uint: 32,
  long: 64,
  ulong: 64,
};

export function isIntegral(name: string): name is IntegralName {
  return Object.hasOwn(BITS, name);
}

export function isSignedName(name: string): boolean {
  return /^(sbyte|short|int|long|nint)$/.test(name);
}

export function converted(value: bigint, type: IntegralName): Integer {
  return { value: (isSignedName(type) ? BigInt.asIntN : BigInt.asUintN)(BITS[type], value), type };
}

export function integerLiteral(text: string): Integer {
  const [, digits, suffix = ""] =
    /^(0x[\da-f]+|0b[01]+|\d+)([ul]{0,2})$/.exec(text.replaceAll("_", "").toLowerCase()) ?? [];
  const value = BigInt(digits ?? -1);
  const type = (["int", "uint", "long", "ulong"] as const).find(
    (name) =>
      (!suffix.includes("u") || name[0] === "u") &&
      (!suffix.includes("l") || BITS[name] === 64) &&
      converted(value, name).value === value,
  );
  if (digits === undefined || !type) throw new Unresolved(`'${text}' is not an integer`);
  return { value, type };
}

export function promoted({ value, type }: Integer): Integer {
  return { value, type: BITS[type] < 32 ? "int" : type };
}

function commonType(a: Integer, b: Integer): IntegralName {
  const types = [a.type, b.type];
  if (types.includes("ulong")) return "ulong";
  if (types.includes("long")) return "long";
  if (!types.includes("uint")) return "int";
  return a.value < 0n || b.value < 0n ? "long" : "uint";
}

const ARITHMETIC: Readonly<Record<string, (a: bigint, b: bigint) => bigint | boolean>> = {
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "&": (a, b) => a & b,
  "^": (a, b) => a ^ b,
  "|": (a, b) => a | b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};

export function operate(operator: string, a: Integer, b: Integer): Integer | boolean {
  if (operator === "<<" || operator.startsWith(">>")) {
    const { value, type } = promoted(a);
    const count = b.value & BigInt(BITS[type] - 1);
    if (operator === "<<") return converted(value << count, type);
    return converted((operator === ">>" ? value : BigInt.asUintN(BITS[type], value)) >> count, type);
  }
  if (b.value === 0n && (operator === "/" || operator === "%")) throw new Unresolved("a constant divides by zero");
  const result = ARITHMETIC[operator]?.(a.value, b.value);
  if (result === undefined) throw new Unresolved(`'${operator}' does not take integers`);
  return typeof result === "boolean" ? result : converted(result, commonType(a, b));
}
