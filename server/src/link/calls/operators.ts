import type { Assignment, Expression } from "../../index/summary";
import { isNumber, isText, UNKNOWN_TYPE } from "../../index/types";
import { binaryValue, commonType, hasType, truthValue, unaryValue } from "./arithmetic";
import { eachArm } from "./branches";
import { streamedInto } from "./calls";
import { converted } from "./conversions";
import { evaluate, locate, type Of } from "./evaluate";
import type { Frame } from "./run";
import { copyOf, joined } from "./state";
import { overloadedOperator } from "./unfollowed";
import { eitherValue, hasOrigin, truthOf, UNKNOWN, type Value } from "./values";

/** The operators that write, or that leave an operand out. `arithmetic.ts` has the others. */

export function operationValue({ operator, operands: [first, second], place }: Of<"operation">, frame: Frame): Value {
  const left = first ? evaluate(first, frame) : UNKNOWN;
  frame.run.compare([left]);
  if (!second) return unaryValue(operator, left);
  if (operator === ",") return evaluate(second, frame);
  if (operator === "&&" || operator === "||") return logicalValue(left, second, operator === "||", frame);
  const right = evaluate(second, frame);
  const streamed = place && streamedInto(left, right, { frame, place });
  if (streamed) return streamed;
  if (operator === "<<" || operator === ">>") overloadedOperator(left, right, frame);
  return binaryValue(operator, left, right, frame.run);
}

/** `decisive` is the truth of the left side at which the right one is left out. */
function logicalValue(left: Value, second: Expression, decisive: boolean, frame: Frame): Value {
  const { run } = frame;
  if (truthOf(left) === decisive && !run.written) return truthValue(decisive);
  const skipped = truthOf(left) === undefined ? copyOf(run.state) : undefined;
  const bindingCount = run.effects.bindings.length;
  const right = truthOf(evaluate(second, frame));
  // In a chain of calls that set arguments, all are meant to run.
  if (run.effects.bindings.length === bindingCount) run.state = joined(run.state, skipped);
  return truthValue(right === decisive || truthOf(left) === !decisive ? right : undefined);
}

export function assignmentValue(node: Assignment, frame: Frame): Value {
  const { run, fn } = frame;
  const given = evaluate(node.value, frame);
  const cell = locate(node.target, frame);
  if (cell.type.kind === "class" && given.type.kind === "unknown" && node.value.kind === "call")
    run.effects.handedOver.push({ type: cell.type, callee: node.value.name });
  const old = run.read(cell);
  const result = node.operator ? binaryValue(node.operator, old, given, run) : given;
  const value = converted(result, cell.type, { frame, place: fn.place });
  if (node.target.kind === "element") forgetText(node.target.array, frame);
  run.write(cell, cell.overlaps ? { ...value, holdsBits: true } : value);
  return node.givesOldValue ? { ...old, cell: undefined } : value;
}

/** One of a string's letters has changed. */
function forgetText(node: Expression, frame: Frame): void {
  const cell = ["local", "global", "member"].includes(node.kind) ? locate(node, frame) : undefined;
  if (cell && isText(cell.type) && hasOrigin(frame.run.read(cell), "text")) frame.run.forget(cell);
}

export function choiceValue({ condition, ifTrue, ifFalse }: Of<"choice">, frame: Frame): Value {
  const holds = truthOf(evaluate(condition, frame));
  const values: Value[] = [];
  const arms = [ifTrue, ifFalse].map((node) => (): void => {
    const value = evaluate(node, frame);
    if (frame.run.state) values.push(value);
  });
  eachArm(arms, frame.run, holds);
  const [first = UNKNOWN, second] = values;
  // The way that is not taken has a say in a number's type.
  if (!second) return isNumber(first.type) ? { ...first, type: UNKNOWN_TYPE, cell: undefined } : first;
  const value = eitherValue(first, second);
  const arePromoted = isNumber(value.type) && hasType(first.type, second.type) === false;
  return arePromoted ? { ...value, type: commonType(first.type, second.type) } : value;
}
