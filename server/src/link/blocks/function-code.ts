import type { Facts } from "../../index/facts";
import { operandsOf } from "../../index/operands";
import type { Call, Expression, FunctionFact, Statement, Variable } from "../../index/summary";
import { type ClassType, elementIn, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import type { Classes } from "../calls/classes";

/** Methods of a library's containers and pointers that give an element, or where the elements lie. */
const GIVES_ELEMENT = /^(at|front|back)$/;
const GIVES_POINTER = /^(data|get|begin|AsSpan|ToArray)$/;
/** Values that are defined by way of more others than this are not known. */
const DEEPEST_VALUE = 32;

/**
 * A function's summary, for questions that need no run: which expressions it has, their types, and the numbers that
 * are the same on every path.
 */
export class FunctionCode {
  /** Every expression, each after the one that holds it. */
  readonly expressions: Expression[] = [];
  readonly declarations: { readonly variable: Variable; readonly value: Expression | undefined }[] = [];
  readonly results: Expression[] = [];
  private readonly holders = new Map<Expression, Expression>();
  private readonly variables = new Map<number, Variable>();
  private readonly initial = new Map<number, Expression>();
  /** The variables that are assigned, or whose address is taken. */
  private readonly changed = new Set<number>();

  constructor(
    readonly fn: FunctionFact,
    body: Statement,
    readonly facts: Facts,
    readonly classes: Classes,
  ) {
    for (const parameter of fn.parameters) this.variables.set(parameter.id, parameter);
    const statements = [body];
    let visited = 0;
    // Both lists grow while they are read, so a long chain of operators needs no deep recursion.
    for (const statement of statements) {
      this.open(statement, statements);
      for (; visited < this.expressions.length; visited++)
        this.note(this.expressions[visited] as Expression, statements);
    }
  }

  /** The expression of which one is an operand or an argument. */
  holderOf(expression: Expression): Expression | undefined {
    return this.holders.get(expression);
  }

  nameOf(variable: number): string | undefined {
    return this.variables.get(variable)?.name;
  }

  /** What a variable stands for, if it is a reference, or a pointer that keeps its first value. */
  referentOf(id: number): Expression | undefined {
    const { isReference, type } = this.variables.get(id) ?? {};
    const initial = this.initial.get(id);
    const isFixedPointer = type?.kind === "pointer" && !this.changed.has(id) && initial?.kind !== "null";
    return isReference || isFixedPointer ? initial : undefined;
  }

  /** An expression without its casts, and for a variable that never changes its value. */
  meaningOf(expression: Expression): Expression {
    let meant = expression;
    for (let steps = 0; steps < DEEPEST_VALUE; steps++) {
      const fixed = meant.kind === "local" && !this.changed.has(meant.id) ? this.initial.get(meant.id) : undefined;
      const next = meant.kind === "cast" ? meant.operand : fixed;
      if (!next) break;
      meant = next;
    }
    return meant;
  }

  /** `given` has the values of the parameters. */
  numberOf(
    written: Expression | undefined,
    given: readonly (number | undefined)[] = [],
    depth = 0,
  ): number | undefined {
    const expression = written && depth < DEEPEST_VALUE ? this.meaningOf(written) : undefined;
    const inner = (operand: Expression | undefined): number | undefined => this.numberOf(operand, given, depth + 1);
    switch (expression?.kind) {
      case "number":
        return expression.value;
      case "local":
        return this.changed.has(expression.id) ? undefined : given[expression.id];
      case "size":
        return this.bytesOf(this.typeOf(expression.of));
      case "construction":
        return expression.args.length === 1 && expression.type?.kind !== "class"
          ? inner(expression.args[0])
          : undefined;
      case "operation": {
        const [left, right] = expression.operands.map(inner);
        if (left === undefined || right === undefined) return undefined;
        return {
          "+": left + right,
          "-": left - right,
          "*": left * right,
          "/": right ? Math.trunc(left / right) : undefined,
          "|": left | right,
        }[expression.operator];
      }
      default:
        return undefined;
    }
  }

  bytesOf(type: TypeFact | undefined): number | undefined {
    return type?.kind === "library" ? type.size : this.classes.bytesOf(type);
  }

  typeOf(expression: Expression, depth = 0): TypeFact {
    if (depth > DEEPEST_VALUE) return UNKNOWN_TYPE;
    const inner = (operand: Expression | undefined): TypeFact =>
      operand ? this.typeOf(operand, depth + 1) : UNKNOWN_TYPE;
    switch (expression.kind) {
      case "local":
        return this.variables.get(expression.id)?.type ?? inner(this.initial.get(expression.id));
      case "this":
        return this.fn.holder ?? UNKNOWN_TYPE;
      case "member": {
        const object = inner(expression.object);
        return (object.kind === "class" && this.classes.fieldNamed(object, expression.name)?.type) || UNKNOWN_TYPE;
      }
      case "element":
        return elementIn(inner(expression.array));
      case "address":
        return { kind: "pointer", element: inner(expression.of) };
      case "call":
        return this.resultOf(expression, inner(expression.receiver));
      case "construction":
        return expression.type ?? inner(expression.target);
      default:
        return ("type" in expression && expression.type) || UNKNOWN_TYPE;
    }
  }

  /** The project's functions that a call may mean, among those that its own unit defines. */
  calleesOf(call: Call): readonly FunctionFact[] {
    const object = call.receiver ? this.typeOf(call.receiver) : (call.holder ?? this.fn.holder);
    const holders = object?.kind === "class" ? this.classes.lineOf(object) : [];
    const methods = holders.flatMap((holder) => this.facts.functionsIn(this.fn.unit, call.name, holder));
    return methods.length > 0 || call.receiver ? methods : this.facts.functionsIn(this.fn.unit, call.name);
  }

  private resultOf({ name }: Call, receiver: TypeFact): TypeFact {
    if (receiver.kind === "class") return this.classes.methodsNamed(receiver, name)[0]?.result ?? UNKNOWN_TYPE;
    if (GIVES_ELEMENT.test(name)) return elementIn(receiver);
    return GIVES_POINTER.test(name) ? { kind: "pointer", element: elementIn(receiver) } : UNKNOWN_TYPE;
  }

  private open(statement: Statement, statements: Statement[]): void {
    const add = (expression: Expression | undefined): unknown => expression && this.expressions.push(expression);
    if ("items" in statement) for (const item of statement.items) statements.push(item);
    if ("body" in statement) statements.push(statement.body);
    if (statement.kind === "if") statements.push(statement.ifTrue, statement.ifFalse);
    if ("condition" in statement) add(statement.condition);
    if ("value" in statement) add(statement.value);
    if (statement.kind === "expression") add(statement.expression);
    if (statement.kind === "loop") add(statement.step);
    if (statement.kind === "return" && statement.value) this.results.push(statement.value);
    if (statement.kind !== "declaration") return;
    this.declarations.push(statement);
    this.variables.set(statement.variable.id, statement.variable);
    if (statement.value) this.initial.set(statement.variable.id, statement.value);
  }

  private note(expression: Expression, statements: Statement[]): void {
    for (const operand of operandsOf(expression)) {
      this.expressions.push(operand);
      this.holders.set(operand, expression);
    }
    if (expression.kind === "lambda") {
      for (const parameter of expression.parameters) this.variables.set(parameter.id, parameter);
      statements.push(expression.body);
    }
    if (expression.kind === "assignment" && expression.target.kind === "local") this.changed.add(expression.target.id);
    if (expression.kind === "address" && expression.of.kind === "local") this.changed.add(expression.of.id);
    if (expression.kind === "unknown")
      for (const touched of expression.touches ?? []) if (touched.kind === "local") this.changed.add(touched.id);
  }
}

/** The project's class that a type is, points to, or is a list of. */
export function classIn(type: TypeFact): ClassType | undefined {
  let inner = type;
  while ("element" in inner) inner = inner.element;
  return inner.kind === "class" ? inner : undefined;
}
