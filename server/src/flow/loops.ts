import { flatMapped, groupBy } from "../model/collections";
import type { Loop, Node, Statement, Stretch } from "./code";
import { evaluate, locate } from "./evaluate";
import { execute } from "./execute";
import type { Frame } from "./frame";
import { peek } from "./places";
import { joined } from "./run";
import { add, constantIn, derived, exactly, gcd, rootsOf, type Sum, strideOf, sumOf, Unknown } from "./sums";
import { amended, type Place, pointeeOf, truthOf, type Value } from "./values";

/** A variable that a loop only adds to. */
interface Counter {
  readonly place: Place;
  readonly start: Value;
  readonly stride: number;
  /** It grows by the stride exactly once in each turn. */
  readonly isRegular: boolean;
}

export function executeLoop(loop: Loop, frame: Frame): void {
  const { run, jumps } = frame;
  const { break: outerBreaks, continue: outerContinues } = jumps;
  const { arms } = run;
  const { condition } = loop;
  const holds = (): boolean | undefined =>
    condition ? truthOf(run.aside(() => evaluate(condition, frame))) : undefined;
  const turn = (): void => {
    if (condition && !loop.testsLast) run.test(evaluate(condition, frame));
    execute(loop.body, frame);
    [run.cells, jumps.continue] = [joined(run.cells, jumps.continue), undefined];
    if (loop.step && run.cells) evaluate(loop.step, frame);
    if (condition && loop.testsLast && run.cells) run.test(evaluate(condition, frame));
  };
  [jumps.break, jumps.continue] = [undefined, undefined];

  if (loop.testsLast && condition?.kind === "constant" && holds() === false) turn();
  else {
    if (run.cells && (loop.testsLast || holds() !== false)) anyTurn(loop, frame, turn, holds);
    run.arms = arms;
  }
  run.cells = joined(run.cells, jumps.break);
  [jumps.break, jumps.continue] = [outerBreaks, outerContinues];
}

/** Runs the body once, with each variable as it may be in any turn. */
function anyTurn(loop: Loop, frame: Frame, turn: () => void, holds: () => boolean | undefined): void {
  const { run } = frame;
  const counters = forgetWrites(loop, frame, regularNodes(loop));
  const set = (turns: (counter: Counter) => Sum): void => {
    for (const counter of counters) {
      const { place, start, stride } = counter;
      const sum = add(start.sum as Sum, turns(counter), stride);
      run.cells?.set(place.key, amended(start, { target: undefined, advance: undefined, sum }));
    }
  };
  const regular = (turns: Sum) => (counter: Counter) =>
    counter.isRegular ? turns : derived("opaque", [turns], "", { mayPickTurns: true });
  set(regular(exactly(1)));
  const runsOnce = !loop.testsLast && holds() === false;
  const name = counters.find(({ isRegular, place }) => isRegular && !pointeeOf(place))?.place.name ?? "i";
  const turns = runsOnce ? exactly(0) : sumOf(new Unknown("index", name));
  set(regular(turns));
  const before = run.fork();
  turn();
  const { condition } = loop;
  const tested = condition && run.aside(() => evaluate(condition, frame));
  run.cells = joined(before, run.cells, tested);
  // Where a counter ends is decided by the loop's bounds.
  const bounds = rootsOf(tested?.sum).filter(({ kind }) => kind === "count" || kind === "opaque");
  set(() => sumOf(new Unknown("opaque", "", { boundedBy: bounds })));
}

/** The expressions that are evaluated in every turn. */
function regularNodes({ body, step }: Loop): Stretch[] {
  const items: readonly Statement[] = body.kind === "block" ? body.items : [body];
  return [...(step ? [step] : []), ...items.flatMap((item) => (item.kind === "expression" ? [item.node] : []))];
}

/** Makes unknown what a stretch of code assigns to, and gives the variables among those that it only adds to. */
export function forgetWrites({ at, end }: Stretch, frame: Frame, regular: readonly Stretch[] = []): Counter[] {
  const { run } = frame;
  const inside = frame.parsed.code.writes.filter((node) => at <= node.at && node.end <= end);
  const writes = flatMapped(inside, (node) => {
    const target = targetOf(node);
    const place = target && placeWritten(target, node.kind === "unary", frame);
    return place ? [{ node, place }] : [];
  });
  const groups = [...groupBy(writes, ({ place }) => place.key).values()].map((group) => ({
    group,
    start: peek(group[0].place, frame),
  }));
  for (const { group } of groups) {
    const { place } = group[0];
    for (const part of ["", ...run.partsOf(place)]) run.cells?.set(place.key + part, {});
  }
  return groups.flatMap(({ group, start }) => {
    const { place, node } = group[0];
    const amounts = group.map((write) => amountAdded(write.node, frame));
    const unit = pointeeOf(place) ? frame.bytesOf(pointeeOf(place)) : 1;
    if (!start.sum || !unit || amounts.includes(undefined)) return [];
    const stride = (amounts as Sum[]).reduce(
      (common, amount) => gcd(gcd(common, strideOf(amount)), amount.constant),
      0,
    );
    const only = group.length === 1 ? constantIn(amounts[0]) : undefined;
    const isRegular = only !== undefined && regular.some((each) => each.at <= node.at && node.end <= each.end);
    return [{ place, start, stride: (isRegular ? only : stride) * unit, isRegular }];
  });
}

function targetOf(write: Node): Node | undefined {
  if (write.kind === "assignment") return write.target;
  return write.kind === "unary" ? write.operand : undefined;
}

/** The variable or member that an assignment changes, or changes an element of. */
function placeWritten(target: Node, isAddress: boolean, frame: Frame): Place | undefined {
  if (target.kind === "index") {
    const array = isAddress ? undefined : placeWritten(target.array, false, frame);
    return array && frame.run.partsOf(array).length > 0 ? array : undefined;
  }
  if (target.kind === "name") {
    const local = frame.variable(target.name.name);
    // A member or a global that has not been written yet is unknown already.
    if (local) return local;
  } else if (target.kind !== "member") return undefined;
  const place = frame.run.aside(() => locate(target, frame));
  return frame.run.cells?.has(place.key) ? place : undefined;
}

function amountAdded(node: Node, frame: Frame): Sum | undefined {
  if (node.kind !== "assignment" || !/^[-+]$/.test(node.operator) || node.target.kind === "index") return undefined;
  const { value } = node;
  const amount = value ? frame.run.aside(() => evaluate(value, frame)).sum : exactly(1);
  return amount && add(exactly(0), amount, node.operator === "+" ? 1 : -1);
}
