import { COMPARISONS, calculate, isShift, wrap } from "../../expressions/arithmetic";
import type { Expression } from "../../expressions/expression";
import { readNumber } from "../../expressions/literals";
import { notAFunction, parseExpression, type TypeTest } from "../../expressions/parser";
import { Unresolved } from "../../model/certainty";
import type { ShaderScalar, ShaderType } from "../../model/shader";
import type { QualifiedName } from "../../model/syntax";
import { closerOf, insideBrackets, spell, splitAtCommas, type Token } from "../../model/token";
import { readBounds } from "./bounds";

/** A float is a `number`. An integer or a truth is a `bigint`, of 32 bits. */
interface Scalar {
  readonly value: bigint | number;
  readonly signed: boolean;
}

/** A scalar, or the parts of a vector or an array. */
export type Constant = Scalar | readonly Constant[];

const LANES = ["xyzw", "rgba", "stpq"];

const isList = (constant: Constant): constant is readonly Constant[] => Array.isArray(constant);
const truth = (holds: boolean): Scalar => ({ value: BigInt(holds), signed: true });
const notConstant = (): Unresolved => new Unresolved("it is not a constant that can be worked out");

/** Works out a shader's constant expressions, as far as the length of an array needs them. */
export class Constants {
  constructor(
    private readonly builtInType: (name: string) => ShaderType | undefined,
    private readonly valueNamed: (name: string) => Constant,
  ) {}

  integer(tokens: readonly Token[]): number {
    const { value } = scalarOf(this.evaluate(tokens));
    if (typeof value !== "bigint") throw notConstant();
    return Number(value);
  }

  /** Takes an initialiser too: `{1, 2}` or `int[](1, 2)`. */
  evaluate(tokens: readonly Token[]): Constant {
    const isArray = this.builtInType(tokens[0]?.text ?? "") !== undefined && tokens[1]?.text === "[";
    const open = isArray ? readBounds(tokens, 1).end : 0;
    if ((isArray || tokens[0]?.text === "{") && closerOf(tokens, open) === tokens.length - 1)
      return splitAtCommas(insideBrackets(tokens, open)).map((part) => this.evaluate(part));
    // The shared parser knows no methods, so `.length()` becomes a member.
    const isLengthCall = (at: number): boolean => tokens[at - 1]?.text === "length" && tokens[at - 2]?.text === ".";
    const plain = tokens.filter(({ text }, at) => !isLengthCall(text === ")" ? at - 1 : at) || !/^[()]$/.test(text));
    const never = (): boolean => false;
    const startsCast: TypeTest = (all, at) => all[at + 1]?.text === ")" && !!this.builtInType(all[at]?.text ?? "");
    return this.valueOf(parseExpression(plain, startsCast, never));
  }

  /** A value as a variable of some type holds it. */
  convertedTo(constant: Constant, typeName: string): Constant {
    const type = this.builtInType(typeName);
    if (type?.kind !== "scalar" && type?.kind !== "vector") throw notConstant();
    const scalar = type.kind === "vector" ? type.element : type;
    return isList(constant) ? constant.map((part) => this.convertedTo(part, typeName)) : converted(constant, scalar);
  }

  private valueOf(expression: Expression): Constant {
    switch (expression.kind) {
      case "number":
        return literal(expression.token.text);
      case "name": {
        const { name } = expression.name;
        return name === "true" || name === "false" ? truth(name === "true") : this.valueNamed(name);
      }
      case "choice": {
        const { value } = scalarOf(this.valueOf(expression.condition));
        return this.valueOf(Number(value) !== 0 ? expression.ifTrue : expression.ifFalse);
      }
      case "unary":
        return this.unary(expression.operator, expression.operand);
      case "binary":
        return lanewise(this.valueOf(expression.left), this.valueOf(expression.right), (left, right) =>
          binary(expression.operator, left, right),
        );
      case "member":
        return memberOf(this.valueOf(expression.object), expression.member);
      case "cast":
        return this.convertedTo(this.valueOf(expression.operand), spell(expression.type));
      case "call":
        return this.call(expression.name, splitAtCommas(expression.args));
      default:
        throw notConstant();
    }
  }

  private unary(operator: string, operand: Expression): Constant {
    // The parser gives `a[i]` as `*(a + i)`.
    if (operator === "*" && operand.kind === "binary" && operand.operator === "+")
      return partOf(this.valueOf(operand.left), Number(scalarOf(this.valueOf(operand.right)).value));
    const scalar = scalarOf(this.valueOf(operand));
    if (operator === "!") return truth(Number(scalar.value) === 0);
    if (operator === "~") return binary("^", scalar, { value: -1n, signed: true });
    if (operator === "+" || operator === "-") return binary(operator, { value: 0n, signed: true }, scalar);
    throw notConstant();
  }

  private call(callee: QualifiedName, written: readonly Token[][]): Constant {
    const type = this.builtInType(callee.name);
    if (!type && !/^(min|max|clamp|abs|ceil|floor)$/.test(callee.name)) throw notAFunction(callee);
    const args = written.map((each) => this.evaluate(each));
    const [first, second, third] = args;
    if (!first) throw notConstant();
    if (type?.kind === "scalar") return converted(scalarsIn(first)[0], type);
    if (type?.kind === "vector") {
      const lanes = args.flatMap(scalarsIn);
      return Array.from({ length: type.count }, (_, at) => converted(lanes[lanes.length > 1 ? at : 0], type.element));
    }
    if (callee.name === "min" && second) return lanewise(first, second, lesser);
    if (callee.name === "max" && second) return lanewise(first, second, greater);
    if (callee.name === "clamp" && second && third) return lanewise(lanewise(first, second, greater), third, lesser);
    const { value, signed } = scalarOf(first);
    if (callee.name === "abs") return { value: value < 0 ? -value : value, signed };
    if (callee.name === "ceil" || callee.name === "floor") return { value: Math[callee.name](Number(value)), signed };
    throw notConstant();
  }
}

function converted(scalar: Scalar | undefined, { number, bits }: ShaderScalar): Scalar {
  if (!scalar || !Number.isFinite(Number(scalar.value))) throw notConstant();
  const { value } = scalar;
  if (number.kind === "float") return { value: Number(value), signed: true };
  if (number.name === "bool") return truth(Number(value) !== 0);
  const whole = typeof value === "bigint" ? value : BigInt(Math.trunc(value));
  // Arithmetic is done in 32 bits, which would be wrong for these.
  if (bits !== 32) throw notConstant();
  return { value: wrap(whole, { bits, signed: number.signed }), signed: number.signed };
}

function literal(text: string): Scalar {
  const number = readNumber(text.replace(/lf$/i, ""));
  if (number.kind === "float") return { value: number.value, signed: true };
  if (number.longs > 0) throw notConstant();
  return { value: wrap(number.value, { bits: 32, signed: !number.unsigned }), signed: !number.unsigned };
}

function binary(operator: string, left: Scalar, right: Scalar): Scalar {
  const [x, y] = [Number(left.value), Number(right.value)];
  if (operator === "&&") return truth(x !== 0 && y !== 0);
  if (operator === "||") return truth(x !== 0 || y !== 0);
  const compare = COMPARISONS.get(operator);
  if (typeof left.value === "number" || typeof right.value === "number") {
    const value = { "+": x + y, "-": x - y, "*": x * y, "/": x / y }[operator];
    if (compare) return truth(compare(x, y));
    if (value === undefined) throw notConstant();
    return { value, signed: true };
  }
  const format = { bits: 32, signed: left.signed && (isShift(operator) || right.signed) };
  const [a, b] = [wrap(left.value, format), wrap(right.value, format)];
  return compare ? truth(compare(a, b)) : { value: calculate(operator, a, b, format), signed: format.signed };
}

function lesser(left: Scalar, right: Scalar): Scalar {
  return binary("<", right, left).value === 1n ? right : left;
}

function greater(left: Scalar, right: Scalar): Scalar {
  return lesser(left, right) === left ? right : left;
}

function lanewise(left: Constant, right: Constant, apply: (left: Scalar, right: Scalar) => Scalar): Constant {
  const list = [left, right].find(isList);
  if (!list) return apply(scalarOf(left), scalarOf(right));
  const lane = (constant: Constant, at: number): Scalar => scalarOf(isList(constant) ? partOf(constant, at) : constant);
  return list.map((_, at) => apply(lane(left, at), lane(right, at)));
}

function memberOf(object: Constant, member: string): Constant {
  if (member === "length" && isList(object)) return { value: BigInt(object.length), signed: true };
  const lanes = LANES.find((each) => each.includes(member.charAt(0))) ?? "";
  const parts = Array.from(member, (letter) => partOf(object, lanes.indexOf(letter)));
  return parts.length === 1 ? (parts[0] as Constant) : parts;
}

function partOf(list: Constant, index: number): Constant {
  const part = isList(list) ? list[index] : undefined;
  if (!part) throw notConstant();
  return part;
}

function scalarOf(constant: Constant): Scalar {
  if (isList(constant)) throw notConstant();
  return constant;
}

function scalarsIn(constant: Constant): Scalar[] {
  return isList(constant) ? constant.flatMap(scalarsIn) : [constant];
}
