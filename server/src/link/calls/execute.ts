import type { Statement } from "../../index/summary";
import { isNumber } from "../../index/types";
import { eachArm, executeLoop, executeSwitch } from "./branches";
import { isAggregate } from "./cells";
import { converted } from "./conversions";
import { evaluate } from "./evaluate";
import { cellFor, typeFor } from "./frames";
import { substituted } from "./generics";
import type { Frame } from "./run";
import { copyOf, joined } from "./state";
import { truthOf } from "./values";

export function execute(statement: Statement, frame: Frame): void {
  const { run, jumps } = frame;
  if (statement.kind === "label") arriveAtLabel(frame);
  if (!run.state) return;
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
      const holds = truthOf(evaluate(statement.condition, frame));
      eachArm([() => execute(statement.ifTrue, frame), () => execute(statement.ifFalse, frame)], run, holds);
      return;
    }
    case "switch":
      executeSwitch(statement, frame);
      return;
    case "loop":
      executeLoop(statement, frame);
      return;
    case "return":
    case "break":
    case "continue":
    case "goto":
      if (statement.kind === "return" && statement.value) {
        const value = evaluate(statement.value, frame);
        const type = substituted(frame.fn.result, frame.generics);
        frame.returned.push(
          type.kind === "unknown"
            ? value
            : {
                ...converted(value, type, { frame, place: frame.fn.place }),
                cell: isAggregate(value.type) ? value.cell : undefined,
              },
        );
      }
      // Nothing follows the function in which the run began.
      if (statement.kind !== "return" || frame.caller) jumps[statement.kind] = joined(jumps[statement.kind], run.state);
      run.state = undefined;
      return;
    case "stop":
      run.state = undefined;
  }
}

/** A jump may also come from further down, after any number has changed. */
function arriveAtLabel({ run, jumps }: Frame): void {
  run.state = joined(run.state, copyOf(jumps.goto));
  for (const [key, { cell, value }] of run.state ?? [])
    if (isNumber(cell.type) && value.number !== undefined) run.state?.set(key, { cell, value: { type: cell.type } });
}

function declare({ variable, value: node }: Statement & { kind: "declaration" }, frame: Frame): void {
  const { run, fn } = frame;
  if (node) {
    frame.variables.set(variable.id, cellFor(variable, evaluate(node, frame), frame, { frame, place: fn.place }));
    return;
  }
  const cell = run.newCell(typeFor(variable, undefined, frame), variable.name);
  frame.variables.set(variable.id, cell);
  frame.owned.push(cell);
  // The variable of a loop over a range has no value here, and is no null handle.
  const isUnset =
    variable.type !== undefined && !variable.isReference && !isNumber(cell.type) && !isAggregate(cell.type);
  if (isUnset) run.initialise(cell, { type: cell.type, origins: [] });
}
