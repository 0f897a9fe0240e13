import type { Expression, Statement } from "../../index/summary";
import { isNumber } from "../../index/types";
import { eachArm, executeLoop, executeSwitch, executeTry } from "./branches";
import { isAggregate } from "./cells";
import { lengthOf } from "./construction";
import { converted } from "./conversions";
import { evaluate, locate } from "./evaluate";
import { cellFor, typeFor } from "./frames";
import { substituted } from "./generics";
import type { Frame } from "./run";
import { copyOf, joined } from "./state";
import { truthOf, UNKNOWN, type Value } from "./values";

export function execute(statement: Statement, frame: Frame): void {
  const { run, jumps } = frame;
  // A `case` that gets here lies in a block within its `switch`.
  if (statement.kind === "label" || statement.kind === "case") arriveAtLabel(frame);
  if (!run.state && statement.kind !== "block") return;
  switch (statement.kind) {
    case "block": {
      const outerCount = frame.owned.length;
      for (const item of statement.items) execute(item, frame);
      for (const { key } of frame.owned.splice(outerCount)) run.state?.delete(key);
      return;
    }
    case "expression":
      evaluate(statement.expression, frame);
      return;
    case "declaration":
      declare(statement, frame);
      return;
    case "if": {
      const condition = evaluate(statement.condition, frame);
      const holds = truthOf(condition);
      run.compare([condition]);
      run.hasOpenBranch ||= statement.condition.kind === "name" && condition.type.kind === "generic";
      eachArm([() => execute(statement.ifTrue, frame), () => execute(statement.ifFalse, frame)], run, holds);
      return;
    }
    case "switch":
      executeSwitch(statement, frame);
      return;
    case "try":
      executeTry(statement, frame);
      return;
    case "loop":
      executeLoop(statement, frame);
      return;
    case "return":
    case "break":
    case "continue":
    case "goto":
      if (statement.kind === "return" && statement.value) frame.returned.push(resultOf(statement.value, frame));
      // Nothing follows the function in which the run began.
      if (statement.kind !== "return" || frame.caller) jumps[statement.kind] = joined(jumps[statement.kind], run.state);
      run.state = undefined;
      return;
    case "stop":
      run.state = undefined;
  }
}

function resultOf(node: Expression, frame: Frame): Value {
  const { fn, run } = frame;
  const given = evaluate(node, frame);
  // A loop's first try shows only what its first turn gives.
  const value = run.written && isNumber(given.type) ? { ...given, number: undefined } : given;
  const type = substituted(fn.result, frame.generics);
  if (type.kind === "unknown") return value;
  const isSameObject = isAggregate(value.type) || (fn.givesReference && value.type.kind === type.kind);
  return { ...converted(value, type, { frame, place: fn.place }), cell: isSameObject ? value.cell : undefined };
}

/** A jump may also come from further down, after any number has changed. */
function arriveAtLabel({ run, jumps }: Frame): void {
  run.state = joined(run.state, copyOf(jumps.goto)) ?? new Map();
  for (const [key, { cell, value }] of run.state ?? [])
    if (isNumber(cell.type) && value.number !== undefined) run.state?.set(key, { cell, value: { type: cell.type } });
}

function declare({ variable, value: node }: Statement & { kind: "declaration" }, frame: Frame): void {
  const { run, fn } = frame;
  if (node) {
    // A reference to one of two variables may change either.
    if (variable.isReference && node.kind === "choice")
      for (const arm of [node.ifTrue, node.ifFalse]) if (arm.kind === "local") run.distrust(locate(arm, frame));
    frame.variables.set(variable.id, cellFor(variable, evaluate(node, frame), frame, { frame, place: fn.place }));
    return;
  }
  const cell = run.newCell(typeFor(variable, undefined, frame), variable.name);
  frame.variables.set(variable.id, cell);
  frame.owned.push(cell);
  if (cell.type.kind === "container" && !variable.isReference)
    run.initialise(lengthOf(cell, { frame }), { ...UNKNOWN, number: cell.type.count ?? 0 });
  // The variable of a loop over a range has no value here, and is no null handle.
  const isUnset =
    variable.type !== undefined && !variable.isReference && !isNumber(cell.type) && !isAggregate(cell.type);
  if (isUnset) run.initialise(cell, { type: cell.type, origins: [] });
}
