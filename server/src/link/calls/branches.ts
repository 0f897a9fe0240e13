import type { Loop, Switch } from "../../index/summary";
import { ANY_INDEX, type Cell } from "./cells";
import { evaluate } from "./evaluate";
import { execute } from "./execute";
import type { Frame, Run } from "./run";
import { copyOf, initialValue, joined, type State } from "./state";
import { eitherValue, hasOrigin, truthOf } from "./values";

const MOST_TURNS = 256;

/** Runs alternatives from the same state and joins what they leave. `holds` picks the first or the second of two. */
export function eachArm(arms: readonly (() => void)[], run: Run, holds?: boolean): void {
  const only = holds === undefined || run.written ? undefined : arms[holds ? 0 : 1];
  if (only || arms.length === 1) {
    (only ?? arms[0])?.();
    return;
  }
  const { state: before, arm: outer } = run;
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
  run.state = after;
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

/** A loop is run once for all its turns, unless that loses an index which its constant bounds would give. */
export function executeLoop(loop: Loop, frame: Frame): void {
  const { run, jumps } = frame;
  const { effects } = run;
  const outer = { break: jumps.break, continue: jumps.continue };
  const isCounted = !run.written && !loop.testsLast && truthOf(evaluate(loop.condition, frame)) !== undefined;
  const before = isCounted ? copyOf(run.state) : undefined;
  const [bindingCount, storeCount] = [effects.bindings.length, effects.stores.length];
  const undo = effects.mark();
  const turn = (): void => {
    jumps.continue = undefined;
    execute(loop.body, frame);
    run.state = joined(run.state, jumps.continue);
    if (loop.step && run.state) evaluate(loop.step, frame);
  };
  const allTurns = (): void =>
    repeat(run, () => {
      evaluate(loop.condition, frame);
      turn();
    });
  jumps.break = undefined;
  allTurns();
  const lostIndex =
    effects.bindings.slice(bindingCount).some(({ index }) => index === undefined) ||
    effects.stores.slice(storeCount).some((store) => store.cell.key.includes(ANY_INDEX) && hasOrigin(store, "kernel"));
  if (before && lostIndex) {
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

/** Runs code that may run any number of times. A first try tells what it changes, which is then not known in any turn. */
export function repeat(run: Run, turn: () => void): void {
  const { effects, written: outerWritten, arm } = run;
  const before = copyOf(run.state);
  const undo = effects.mark();
  const countOf = (): number => effects.bindings.length + effects.launches.length + effects.stores.length;
  const count = countOf();
  const written = new Map<string, Cell>();
  run.written = written;
  turn();
  [run.written, run.arm] = [outerWritten, arm];
  run.state = joined(before, run.state);
  for (const [key, cell] of written) {
    outerWritten?.set(key, cell);
    const value = run.state?.get(key)?.value;
    if (value?.number !== undefined)
      run.state?.set(key, { cell, value: eitherValue(value, { ...initialValue(cell), origins: value.origins }) });
  }
  if (outerWritten || countOf() === count) return;
  undo();
  const anyTurn = copyOf(run.state);
  turn();
  [run.state, run.arm] = [joined(anyTurn, run.state), arm];
}
