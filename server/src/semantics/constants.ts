import { COMPARISONS, calculate, isShift } from "../expressions/arithmetic";
import type { Expression, Query } from "../expressions/expression";
import { attempt, certain, IllFormed, Unresolved } from "../model/certainty";
import type { Token } from "../model/token";
import { integer, type RecordType, type Type, withoutAliases } from "../model/types";
import { type Context, NOT_CONSTANT, type Operand } from "./context";
import { commonType, converted, formatOf, INT, promoted } from "./conversions";
import { cppOperand } from "./cpp-expressions";
import { enumsByType } from "./enums";
import { standardAlignBits } from "./layout-attributes";
import { characterOperand, numberOperand, stringOperand } from "./literal-operands";
import type { Scope } from "./scopes";
import { instanceIn, isSameType } from "./templates/argument";

const FLOAT_OPERATORS = new Map<string, (left: number, right: number) => number>([
  ["+", (left, right) => left + right],
  ["-", (left, right) => left - right],
  ["*", (left, right) => left * right],
  ["/", (left, right) => left / right],
]);

/** Works out an expression's type and, where it is a constant, its value. A type that is not certain throws. */
export class Evaluation {
  constructor(
    readonly scope: Scope,
    readonly context: Context,
    /** False where only the type counts, so that nothing is called or assigned. */
    readonly runs = true,
  ) {}

  within(scope: Scope): Evaluation {
    return new Evaluation(scope, this.context, this.runs);
  }

  private get dry(): Evaluation {
    return new Evaluation(this.scope, this.context, false);
  }

  of(expression: Expression): Operand {
    const operand = this.asDeclared(expression);
    const bare = withoutAliases(operand.type);
    return bare.kind === "pointer" && bare.isReference ? { type: bare.pointee(), value: NOT_CONSTANT } : operand;
  }

  /** For `typeof` and `decltype`, under which a reference stays one. */
  declaredTypeOf(expression: Expression, tokens: readonly Token[]): Type {
    const isObject =
      tokens[0]?.text === "(" ||
      /^(choice|assignment|string)$/.test(expression.kind) ||
      (expression.kind === "unary" && expression.operator === "*");
    const endsInMember = expression.kind === "member" && tokens.at(-1)?.kind === "word";
    if (this.scope.unit.language === "cpp" && isObject && !endsInMember)
      throw new Unresolved("decltype of this expression may be a reference");
    return this.dry.asDeclared(expression).type;
  }

  private asDeclared(expression: Expression): Operand {
    const { scope, context } = this;
    switch (expression.kind) {
      case "number":
        return numberOperand(expression.token, context);
      case "char":
        return characterOperand(expression.token, scope.unit.language, context);
      case "string":
        return stringOperand(expression.tokens, context);
      case "name":
        return context.operandNamed(expression.name, scope);
      case "type":
        return { type: context.typeNamed(expression.tokens, scope), value: NOT_CONSTANT };
      case "cast":
        return converted(this.of(expression.operand), context.typeNamed(expression.type, scope), context);
      case "query":
        return this.size(
          this.query(expression.query, this.dry.of(expression.operand), expression.operand.kind === "type"),
        );
      case "unary":
        return this.constantElement(expression) ?? this.unary(expression.operator, this.of(expression.operand));
      case "binary":
        return this.binary(expression.operator, this.of(expression.left), (evaluation) =>
          evaluation.of(expression.right),
        );
      case "choice":
        return this.choice(this.of(expression.condition), expression.ifTrue, expression.ifFalse);
      case "member":
        return this.member(this.of(expression.object), expression.member);
      case "offsetof": {
        const record = { type: context.typeNamed(expression.type, scope), value: NOT_CONSTANT, address: 0n };
        return this.size(Number(this.designated(record, expression.path).address ?? certain<bigint>(NOT_CONSTANT)));
      }
      default:
        return cppOperand(expression, this);
    }
  }

  private constantElement({ operator, operand }: Expression & { kind: "unary" }): Operand | undefined {
    if (operator !== "*" || operand.kind !== "binary" || operand.operator !== "+" || operand.left.kind !== "name")
      return undefined;
    const element = this.runs ? this.of(operand.left).element : undefined;
    return element?.(Number(certain(this.of(operand.right).value)));
  }

  private size(bytes: number): Operand {
    return { type: integer(this.context.target.sizeType, false), value: BigInt(bytes) };
  }

  private query(query: Query, { type, alignBits }: Operand, ofType: boolean): number {
    const { measurer } = this.context;
    const bare = withoutAliases(type);
    if (bare.kind === "unknown") throw bare.why;
    if (query === "vec_step") {
      if (bare.kind !== "vector") return 1;
      return bare.count === 3 ? 4 : bare.count;
    }
    if (query === "sizeof") {
      if (bare.kind === "array" && bare.count === undefined)
        throw new Unresolved("sizeof is taken of an array with no length");
      return measurer.extentOf(type).sizeBits / 8;
    }
    if (query === "alignof" && ofType) return standardAlignBits(type, this.context) / 8;
    return (alignBits ?? measurer.preferredAlignBits(type)) / 8;
  }

  private unary(operator: string, operand: Operand): Operand {
    const { value, address } = operand;
    if (operator === "&")
      return { type: { kind: "pointer", pointee: () => operand.type }, value: address ?? NOT_CONSTANT };
    if (operator === "!") return this.truth(value instanceof Unresolved ? value : Number(value) === 0);
    if (operator === "*") {
      const pointer = asPointer(operand);
      const bare = withoutAliases(operand.type);
      if (!pointer) throw bare.kind === "unknown" ? bare.why : NOT_CONSTANT;
      return { type: pointer.pointee, value: NOT_CONSTANT, address: pointer.address };
    }
    refuseOverloaded(operator, operand);
    const type = promoted(operand.type);
    if (value instanceof Unresolved || operator === "+") return { type, value };
    if (operator === "~" && typeof value !== "bigint")
      throw new Unresolved("'~' is applied to a floating-point number");
    return converted({ type, value: operator === "-" ? -value : ~value }, type, this.context);
  }

  binary(operator: string, left: Operand, rightIn: (evaluation: Evaluation) => Operand): Operand {
    const { context } = this;
    if (operator === "&&" || operator === "||") {
      const holds = ({ value }: Operand): boolean => Number(certain(value)) !== 0;
      const decides = attempt(() => holds(left) === (operator === "||"));
      // The side that is not needed must still be well-formed, which chooses among specialisations.
      const right = attempt(() => rightIn(decides === false ? this : this.dry));
      if (right instanceof IllFormed) throw right;
      return this.truth(attempt(() => (certain(decides) ? holds(left) : holds(certain(right)))));
    }
    const right = rightIn(this);
    const pointer = asPointer(left);
    if (pointer) return this.pointerArithmetic(operator, pointer, right);

    const type = isShift(operator) ? promoted(left.type) : commonType(left.type, right.type, context);
    const compare = COMPARISONS.get(operator);
    if (!compare) refuseOverloaded(operator, left, right);
    if (!compare && type.kind === "float" && !FLOAT_OPERATORS.has(operator))
      throw new Unresolved(`'${operator}' is applied to a floating-point number`);
    const value = attempt(() => {
      const a = certain(converted(left, type, context).value);
      const b = certain(isShift(operator) ? right.value : converted(right, type, context).value);
      if (compare) return BigInt(compare(a, b));
      if (type.kind === "integer" && typeof b === "bigint")
        return calculate(operator, BigInt(a), b, formatOf(type, context));
      return FLOAT_OPERATORS.get(operator)?.(Number(a), Number(b)) ?? certain<number>(NOT_CONSTANT);
    });
    return compare
      ? this.truth(value instanceof Unresolved ? value : value === 1n)
      : converted({ type, value }, type, context);
  }

  private pointerArithmetic(operator: string, { pointee, address }: Pointer, right: Operand): Operand {
    if (operator !== "+" && operator !== "-") throw NOT_CONSTANT;
    const other = asPointer(right);
    const value = attempt(() => {
      const stride = BigInt(this.context.measurer.extentOf(pointee).sizeBits / 8);
      const amount = other ? other.address : right.value;
      if (address === undefined || typeof amount !== "bigint") throw NOT_CONSTANT;
      return other ? (address - amount) / stride : address + (operator === "+" ? amount : -amount) * stride;
    });
    return {
      type: other ? integer(this.context.target.sizeType, true) : { kind: "pointer", pointee: () => pointee },
      value,
    };
  }

  private choice({ value }: Operand, first: Expression, second: Expression): Operand {
    const holds = value instanceof Unresolved ? undefined : Number(value) !== 0;
    const [ifTrue, ifFalse] = [
      (holds === true ? this : this.dry).of(first),
      (holds === false ? this : this.dry).of(second),
    ];
    const [a, b] = [withoutAliases(ifTrue.type), withoutAliases(ifFalse.type)];
    const isSame =
      a.kind === "integer" &&
      b.kind === "integer" &&
      a.name === b.name &&
      a.signed === b.signed &&
      a.ownName === b.ownName;
    const type = isSame && this.scope.unit.language === "cpp" ? a : commonType(a, b, this.context);
    if (value instanceof Unresolved) return { type, value };
    return converted(holds ? ifTrue : ifFalse, type, this.context);
  }

  private member({ type, address }: Operand, name: string): Operand {
    const { measurer } = this.context;
    const bare = withoutAliases(type);
    if (bare.kind === "unknown") throw bare.why;
    if (bare.kind !== "record") throw new Unresolved(`'${name}' is taken from something that is not a record`);
    const layout = attempt(() => measurer.layoutOf(bare));
    if (layout instanceof Unresolved) {
      // A member's type can be certain where its place is not.
      const field = certain(bare.body()).fields.find((candidate) => candidate.name === name);
      if (!field || address !== undefined) throw layout;
      return { type: field.type, value: NOT_CONSTANT };
    }
    const member = measurer.membersOf(bare).find((candidate) => candidate.name === name);
    if (!member) throw new Unresolved(`'${bare.name}' has no member '${name}'`);
    if (member.field.widthBits !== undefined) throw new Unresolved(`the bit-field '${name}' is used in a constant`);
    const at = address === undefined ? undefined : address + BigInt(Math.floor(member.offsetBits / 8));
    return { type: member.field.type, value: NOT_CONSTANT, address: at, alignBits: member.alignBits };
  }

  /** Follows the `a.b[2]` of an `offsetof` from the record. */
  private designated(record: Operand, path: Expression): Operand {
    if (path.kind === "name") return this.member(record, path.name.name);
    if (path.kind === "member") return this.member(this.designated(record, path.object), path.member);
    if (path.kind === "unary") return this.unary(path.operator, this.designated(record, path.operand));
    if (path.kind === "binary")
      return this.binary(path.operator, this.designated(record, path.left), () => this.of(path.right));
    throw new Unresolved("cannot read the member that offsetof names");
  }

  private truth(holds: boolean | Unresolved): Operand {
    const type = this.scope.unit.language === "cpp" ? integer("bool", false) : INT;
    return { type, value: holds instanceof Unresolved ? holds : BigInt(holds) };
  }
}

/** A scoped enum has no arithmetic but what the program gives it. */
function refuseOverloaded(operator: string, ...operands: Operand[]): void {
  if (operands.some(({ type }) => enumsByType.get(withoutAliases(type))?.syntax.scoped))
    throw new Unresolved(`structlens does not follow an overloaded '${operator}'`);
}

interface Pointer {
  readonly pointee: Type;
  readonly address: bigint | undefined;
}

/** What `[]` gives of the library's containers. For a `vector<bool>` that is no `bool`. */
function containedIn(record: RecordType): Type | undefined {
  const instance = record.span.file.builtIn ? instanceIn(record) : undefined;
  const first = instance && /^(array|vector|span)$/.test(instance.template.word) ? instance.args[0] : undefined;
  return first?.kind === "type" && !isSameType(first.type, integer("bool", false)) ? first.type : undefined;
}

function asPointer({ type, value, address }: Operand): Pointer | undefined {
  const bare = withoutAliases(type);
  if (bare.kind === "array") return { pointee: bare.element, address };
  const element = bare.kind === "record" ? containedIn(bare) : undefined;
  if (element) return { pointee: element, address: undefined };
  if (bare.kind !== "pointer") return undefined;
  return { pointee: bare.pointee(), address: typeof value === "bigint" ? value : undefined };
}
