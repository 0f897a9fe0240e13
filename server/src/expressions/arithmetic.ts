import { Unresolved } from "../model/certainty";

export interface IntegerFormat {
  readonly bits: number;
  readonly signed: boolean;
}

export function wrap(value: bigint, { bits, signed }: IntegerFormat): bigint {
  return signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
}

export function isShift(operator: string): boolean {
  return operator === "<<" || operator === ">>";
}

type Numeric = bigint | number;

export const COMPARISONS: ReadonlyMap<string, (left: Numeric, right: Numeric) => boolean> = new Map([
  ["<", (left: Numeric, right: Numeric) => left < right],
  [">", (left, right) => left > right],
  ["<=", (left, right) => left <= right],
  [">=", (left, right) => left >= right],
  ["==", (left, right) => left === right],
  ["!=", (left, right) => left !== right],
]);

/** Applies an arithmetic or bitwise operator to operands that already have the result's format. */
export function calculate(operator: string, left: bigint, right: bigint, format: IntegerFormat): bigint {
  if ((operator === "/" || operator === "%") && right === 0n) throw new Unresolved("a constant is divided by zero");
  if (isShift(operator) && (right < 0n || right >= format.bits)) {
    throw new Unresolved(`a ${format.bits}-bit constant is shifted by ${right}`);
  }
  return wrap(exactResult(operator, left, right), format);
}

function exactResult(operator: string, left: bigint, right: bigint): bigint {
  switch (operator) {
    case "+":
      return left + right;
    case "-":
      return left - right;
    case "*":
      return left * right;
    case "/":
      return left / right;
    case "%":
      return left % right;
    case "&":
      return left & right;
    case "|":
      return left | right;
    case "^":
      return left ^ right;
    case "<<":
      return left << right;
    case ">>":
      return left >> right;
    default:
      throw new Unresolved(`'${operator}' is not allowed in a constant`);
  }
}
