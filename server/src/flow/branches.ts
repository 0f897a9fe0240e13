import { flatMapped } from "../model/collections";
import type { Statement } from "./code";
import { evaluate } from "./evaluate";
import { execute } from "./execute";
import type { Frame } from "./frame";
import { type Cells, joined } from "./run";
import { constantIn } from "./sums";
import { amended, type Site, truthOf, type Value } from "./values";

/** Takes both arms of a branch, or the one that a constant chooses, and gives their results. */
export function eachArm<Result>(
  site: Site,
  ifTrue: () => Result,
  ifFalse: () => Result,
): { condition: Value; results: Result[] } {
  const { run } = site.frame;
  const { guards: guardsBefore, picker } = run;
  const tested = evaluate(site.node, site.frame);
  // A test of an address has done its work once it is noted as a guard.
  const remainders = tested.remainders?.filter(({ roots }) => roots.every(({ kind }) => kind !== "base"));
  const condition = amended(tested, { remainders: remainders?.length ? remainders : undefined });
  const holds = truthOf(condition);
  if (holds !== undefined) return { condition, results: [holds ? ifTrue() : ifFalse()] };

  const [only, more] = tested.sum?.terms.keys() ?? [];
  if (only?.kind === "index" && !more) run.single(tested);
  else run.test(tested);
  run.pick(tested);
  const { arms, widestBytes } = run;
  const branch = { condition, site };
  const own = run.guards.filter((guard) => !guardsBefore.includes(guard));
  const other = run.fork();
  [run.arms, run.widestBytes] = [[...arms, { branch, index: 0 }], 0];
  const first = ifTrue();
  const afterFirst = run.cells;

  // A test of an address that let the first arm use wide accesses has failed in the second.
  const spent = own.filter(({ root, modulus }) => root.kind === "base" && modulus <= run.widestBytes);
  run.guards = run.guards.filter((guard) => !spent.includes(guard));
  [run.cells, run.arms] = [other, [...arms, { branch, index: 1 }]];
  const second = ifFalse();

  // After an arm that leaves, the rest of the function belongs to the other.
  const goesOn = flatMapped([afterFirst, run.cells], (cells, index) => (cells ? [{ branch, index }] : []));
  if (goesOn.length !== 1) run.arms = arms;
  else if (afterFirst) run.arms = [...arms, ...goesOn];
  if (goesOn.length === 2) {
    run.guards = run.guards.filter((guard) => !guard.isEquality || !own.includes(guard));
    run.picker = picker;
  }
  run.cells = joined(afterFirst, run.cells, condition);
  run.widestBytes = Math.max(run.widestBytes, widestBytes);
  return { condition, results: [first, second] };
}

export function executeSwitch({ subject, items }: Statement & { kind: "switch" }, frame: Frame): void {
  const { run, jumps } = frame;
  const condition = evaluate(subject, frame);
  run.single(condition);
  run.pin(condition);
  const wanted = constantIn(condition.sum);
  const labels = items.flatMap((item) =>
    item.kind === "case" ? [{ item, value: item.value && constantIn(evaluate(item.value, frame).sum) }] : [],
  );
  const match = wanted === undefined ? undefined : labels.find(({ value }) => value === wanted);
  const taken = match ? [match] : labels.filter(({ value }) => wanted === undefined || value === undefined);

  const { arms, cells: entry } = run;
  const outerBreaks = jumps.break;
  const branch = { condition };
  [run.cells, jumps.break] = [undefined, undefined];
  frame.blocks.push(new Map());
  for (const [index, item] of items.entries()) {
    if (taken.some((label) => label.item === item)) {
      run.cells = joined(run.cells, entry?.copy(), condition);
      run.arms = match ? arms : [...arms, { branch, index }];
    } else execute(item, frame);
  }
  frame.blocks.pop();
  const passedBy: Cells = match || labels.some(({ item }) => !item.value) ? undefined : entry;
  run.cells = joined(joined(run.cells, jumps.break, condition), passedBy, condition);
  [run.arms, jumps.break] = [arms, outerBreaks];
}
