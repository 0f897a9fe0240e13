import type { Loop, Switch, Try } from "../../index/summary";
import { ANY_INDEX, type Cell } from "./cells";
import { evaluate } from "./evaluate";
import { execute } from "./execute";
import type { Frame, Run } from "./run";
import { copyOf, initialValue, joined, type State } from "./state";
import { eitherValue, hasOrigin, type Origins, truthOf } from "./values";

const MOST_TURNS = 256;

/** Runs alternatives from the same state and joins what they leave. `holds` picks the first or the second of two. */
export function eachArm(arms: readonly (() => void)[], run: Run, holds?: boolean): void {
  const only = holds === undefined || run.written ? undefined : arms[holds ? 0 : 1];
  if (only || arms.length === 1) {
    (only ?? arms[0])?.();
    return;
  }
  const { state: before, arm: outer, turnCounter } = run;
  run.turnCounter = undefined;
  const branch = {};
  let after: State;
  const survivors = [];
  for (const [index, arm] of arms.entries()) {
    run.state = index < arms.length - 1 ? copyOf(before) : before;
    run.arm = { branch, index, outer };
    arm();
    if (run.state) survivors.push(run.arm);
    after = joined(after, run.state);
  }
  [run.state, run.turnCounter] = [after, turnCounter];
  // What follows a branch that only one way gets through is a part of that way.
  run.arm = survivors.length === 1 ? survivors[0] : outer;
}

export function executeSwitch({ subject, items }: Switch, frame: Frame): void {
  const { run, jumps } = frame;
  const { number } = evaluate(subject, frame);
  const labels = items
    .filter((item) => item.kind === "case")
    .map((item) => ({
      item,
      number: "value" in item && item.value ? evaluate(item.value, frame).number : undefined,
      isDefault: "value" in item && !item.value,
    }));
  const isDecided =
    number !== undefined && !run.written && labels.every((each) => each.isDefault || each.number !== undefined);
  const fallback = labels.find(({ isDefault }) => isDefault);
  const chosen = labels.find((each) => each.number === number) ?? fallback;
  const { state: before, arm: outer } = run;
  const outerBreak = jumps.break;
  const branch = {};
  [run.state, jumps.break] = [undefined, undefined];
  for (const [index, item] of items.entries()) {
    if (item.kind !== "case") execute(item, frame);
    else if (!isDecided || item === chosen?.item) {
      if (!run.state) run.arm = { branch, index, outer };
      run.state = joined(run.state, copyOf(before));
    }
  }
  const isSkipped = isDecided ? !chosen : !fallback;
  run.state = joined(joined(run.state, jumps.break), isSkipped ? before : undefined);
  [run.arm, jumps.break] = [outer, outerBreak];
}

/** A handler may be reached from any point of the block, for which its start and its end stand. */
export function executeTry({ body, handlers }: Try, frame: Frame): void {
  const { run } = frame;
  const { arm } = run;
  const before = copyOf(run.state);
  execute(body, frame);
  const after = run.state;
  run.state = joined(before, copyOf(after));
  const passes = (): void => {
    run.state = after;
  };
  const handles = handlers.map((handler) => () => execute(handler, frame));
  run.arm = arm;
  eachArm([passes, ...handles], run);
}

/** A loop is run once for all its turns, unless that loses an index or a kernel which its constant bounds would give. */
export function executeLoop(loop: Loop, frame: Frame): void {
  const { run, jumps } = frame;
  const { effects, arm } = run;
  const outer = { break: jumps.break, continue: jumps.continue };
  const startsWith = run.written || loop.testsLast ? undefined : firstTestOf(loop, frame);
  if (startsWith === false) return void evaluate(loop.condition, frame);
  const before = startsWith ? copyOf(run.state) : undefined;
  const [bindingCount, storeCount] = [effects.bindings.length, effects.stores.length];
  const undo = effects.mark();
  const [counter, outerCounter] = [counterOf(loop, frame), run.turnCounter];
  const turn = (): void => {
    jumps.continue = undefined;
    run.turnCounter = counter;
    execute(loop.body, frame);
    run.turnCounter = outerCounter;
    run.state = joined(run.state, jumps.continue);
    if (loop.step && run.state) evaluate(loop.step, frame);
  };
  const allTurns = (): Iterable<Cell> =>
    repeat(run, () => {
      evaluate(loop.condition, frame);
      // A loop that may have no turn at all is a test of whether its body runs.
      if (startsWith === undefined && !loop.testsLast) run.arm = { branch: loop, index: 0, outer: run.arm };
      turn();
    });
  jumps.break = undefined;
  // `do { ... } while (0)` is a macro's way to write a block.
  if (loop.testsLast && loop.condition.kind === "number" && loop.condition.value === 0) turn();
  else allTurns();
  const lostIndex =
    effects.bindings
      .slice(bindingCount)
      .some((each) => each.index === undefined || (each.arm === arm && isOneOfSeveral(each.handle))) ||
    effects.stores.slice(storeCount).some((store) => store.cell.key.includes(ANY_INDEX) && hasOrigin(store, "kernel"));
  // Each turn may take the next of the function's variable arguments.
  const takesPack = frame.caller !== undefined && frame.fn.parameters.some(({ isPack }) => isPack);
  if (before && (lostIndex || takesPack)) {
    undo();
    [run.state, jumps.break] = [before, undefined];
    let holds = truthOf(evaluate(loop.condition, frame));
    for (let count = 0; holds && run.state && count < MOST_TURNS; count++) {
      turn();
      holds = truthOf(evaluate(loop.condition, frame));
    }
    if (holds !== false && run.state) allTurns();
  }
  run.state = joined(run.state, jumps.break);
  Object.assign(jumps, outer);
}

/** Whether a handle is whichever element of a list or a table a loop has come to. */
function isOneOfSeveral(handle: Origins = []): boolean {
  return handle.length > 1 || handle.some((origin) => origin.kind === "stored" && origin.cell.label === ANY_INDEX);
}

/** The key of the `i` in `for (i = 0; ...; i++)`. */
function counterOf({ step }: Loop, { run, variables }: Frame): string | undefined {
  const isIncrement =
    step?.kind === "assignment" && step.operator === "+" && step.value.kind === "number" && step.value.value === 1;
  const cell = isIncrement && step.target.kind === "local" ? variables.get(step.target.id) : undefined;
  return cell && run.read(cell).number === 0 ? cell.key : undefined;
}

/** What a loop's condition is at first. Whatever it changes is taken back. */
function firstTestOf({ condition }: Loop, frame: Frame): boolean | undefined {
  const { run } = frame;
  const [state, undo] = [copyOf(run.state), run.effects.mark()];
  const holds = truthOf(evaluate(condition, frame));
  undo();
  run.state = state;
  return holds;
}

/** Runs code that may run any number of times. A first try tells what it changes, which is then not known in any turn. */
export function repeat(run: Run, turn: () => void): Iterable<Cell> {
  const { effects, written: outerWritten, arm } = run;
  const before = copyOf(run.state);
  const undo = effects.mark();
  const countOf = (): number => effects.bindings.length + effects.launches.length + effects.stores.length;
  const count = countOf();
  const written = new Map<string, Cell>();
  run.written = written;
  turn();
  // A kernel may take a turn for each variable that it passes through.
  const handles = [...written.values()].filter(
    (cell) => run.state?.has(cell.key) && hasOrigin(run.read(cell), "kernel"),
  );
  if (handles.length > 1 && !outerWritten) {
    run.state = joined(copyOf(before), run.state);
    turn();
  }
  [run.written, run.arm] = [outerWritten, arm];
  run.state = joined(before, run.state);
  for (const [key, cell] of written) {
    outerWritten?.set(key, cell);
    const value = run.state?.get(key)?.value;
    if (value?.number !== undefined)
      run.state?.set(key, { cell, value: eitherValue(value, { ...initialValue(cell), origins: value.origins }) });
  }
  if (outerWritten || countOf() === count) return written.values();
  undo();
  const anyTurn = copyOf(run.state);
  turn();
  [run.state, run.arm] = [joined(anyTurn, run.state), arm];
  return written.values();
}
