import { isNumber, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import { addressOf, elementOf } from "./access";
import type { Run } from "./run";
import { joinedText } from "./texts";
import { truthOf, UNKNOWN, type Value } from "./values";

const INT: TypeFact = { kind: "integer", bytes: 4, isSigned: true };

const TESTS: Readonly<Record<string, (a: number, b: number) => boolean>> = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

const ARITHMETIC: Readonly<Record<string, (a: bigint, b: bigint) => bigint | undefined>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b === 0n ? undefined : a / b),
  "%": (a, b) => (b === 0n ? undefined : a % b),
  "<<": (a, b) => (b >= 0n && b < 64n ? a << b : undefined),
  ">>": (a, b) => (b >= 0n ? a >> b : undefined),
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
};

/** The type of a test's result differs between languages, so it has none. */
export function truthValue(holds: boolean | undefined): Value {
  return { type: UNKNOWN_TYPE, number: holds === undefined ? undefined : Number(holds) };
}

/** Undefined where the types do not decide, as between a class and what may be its base. */
export function hasType(given: TypeFact, wanted: TypeFact): boolean | undefined {
  const isValue = (type: TypeFact): boolean => isNumber(type) || type.kind === "class";
  if ([given, wanted].some(({ kind }) => kind === "unknown" || kind === "generic")) return undefined;
  if (isNumber(given) && isNumber(wanted)) return JSON.stringify(given) === JSON.stringify(wanted);
  if (given.kind === "class" && wanted.kind === "class") return given.key === wanted.key && undefined;
  // A struct may have any interface.
  return isValue(wanted) || (isNumber(given) && wanted.kind !== "library") ? false : undefined;
}

export function unaryValue(operator: string, operand: Value): Value {
  const { type, number, isOpen } = operand;
  const holds = truthOf(operand);
  if (operator === "!") return truthValue(holds === undefined ? undefined : !holds);
  const results: Record<string, number | undefined> =
    number === undefined ? {} : { "+": number, "-": -number, "~": -number - 1 };
  const result = results[operator];
  return { type: commonType(type, type), number: wraps(result, type) ? undefined : result, isOpen };
}

function wraps(number: number | undefined, ...types: readonly TypeFact[]): boolean {
  return (number ?? 0) < 0 && types.some((type) => isNumber(type) && !type.isSigned);
}

export function binaryValue(operator: string, left: Value, right: Value, run: Run): Value {
  const [a, b] = [left.number, right.number];
  const areKnown = a !== undefined && b !== undefined;
  const test = TESTS[operator];
  run.compare([left, right]);
  if (test) {
    const isEquality = operator === "==" || operator === "!=";
    if (isEquality && b === 0 && truthOf(left)) return truthValue(operator === "!=");
    return truthValue(areKnown ? test(a, b) : undefined);
  }
  if (operator === "+" && [left, right].some(({ type }) => type.kind === "text")) return joinedText(left, right);
  if (operator === "+" && (left.type.kind === "pointer" || left.type.kind === "array"))
    return addressOf(elementOf(left, b, run));
  // A stream reads into what stands on its right.
  if (operator === ">>" && !isNumber(left.type) && right.cell) run.forget(right.cell);
  const arithmetic = ARITHMETIC[operator];
  if (!arithmetic) return UNKNOWN;
  const number = areKnown ? Number(arithmetic(BigInt(a), BigInt(b))) : undefined;
  const isProduct = operator === "*" && !(left.measured && right.measured);
  return {
    type: commonType(left.type, operator === "<<" || operator === ">>" ? left.type : right.type),
    number: Number.isSafeInteger(number) && !wraps(number, left.type, right.type) ? number : undefined,
    measured: isProduct ? (left.measured ?? right.measured) : undefined,
    isOpen: left.isOpen || right.isOpen,
  };
}

/** The usual arithmetic conversions, as far as they decide a size and whether it is a float. */
export function commonType(left: TypeFact, right: TypeFact): TypeFact {
  if (!isNumber(left) || !isNumber(right)) return UNKNOWN_TYPE;
  if (left.kind !== right.kind) return left.kind === "float" ? left : right;
  const wider = left.bytes >= right.bytes ? left : right;
  return wider.kind === "integer" && wider.bytes < 4 ? INT : wider;
}
