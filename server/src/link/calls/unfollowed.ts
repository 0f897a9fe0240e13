import type { FunctionFact } from "../../index/summary";
import { elementIn, isNumber } from "../../index/types";
import { repeat } from "./branches";
import { isAggregate } from "./cells";
import { enterLambda } from "./frames";
import type { Invocation } from "./model";
import type { Frame } from "./run";
import { hasOrigin, targetOf, type Value } from "./values";

/** What a call that is not run may do: change whatever it can reach, and set any argument of a kernel that it is given. */

export function isKernel(value: Value, { run }: Frame): boolean {
  return hasOrigin(value, "kernel") || run.context.model.isKernelType(value.type);
}

/** `fn` is the function, where it is known. */
export function unfollowed(invocation: Invocation, fn: FunctionFact | undefined, mayTakeReferences: boolean): void {
  const { name, args, receiver, frame } = invocation;
  const { facts } = frame.run.context;
  if (receiver) loseSightOf(receiver, frame, receiver.type.kind === "text" || receiver.type.kind === "container");
  for (const [index, value] of args.entries()) {
    const parameter = fn?.parameters[index];
    const [origin] = value.origins ?? [];
    if (origin?.kind === "lambda") repeat(frame.run, () => enterLambda(origin, { ...invocation, args: [] }));
    else if (fn) loseSightOf(value, frame, parameter?.isReference === true && !parameter.isConstant);
    else {
      // Prototypes are costly to read, and only a kernel is worth it.
      const isByValue = (): boolean =>
        !receiver && isKernel(value, frame) && facts.takesByValue(frame.fn.unit, name, index);
      loseSightOf(value, frame, mayTakeReferences && !isByValue());
    }
  }
}

/** A value goes to code that is out of sight. With `mayChange`, so does the variable that holds it. */
export function loseSightOf(value: Value, frame: Frame, mayChange: boolean): void {
  const { run } = frame;
  const { model } = run.context;
  if (hasOrigin(value, "function")) return;
  const target = targetOf(value);
  const object = target ?? (isAggregate(value.type) ? value.cell : undefined);
  const held = object ? [run.read(object), ...run.partsOf(object).map((entry) => entry.value)] : [];
  for (const each of [value, ...held]) if (isKernel(each, frame)) run.effects.escapes.push(each.origins);
  for (const item of value.items ?? []) loseSightOf(item, frame, false);

  const changed = target ?? (mayChange ? value.cell : undefined);
  if (!changed || changed.role === "temporary") return;
  // What the functions of a class store in its members is known from their own runs.
  if (isAggregate(changed.type) && !model.isKernelType(elementIn(changed.type))) run.forgetParts(changed);
  else if (target || isKernel(value, frame)) run.forget(changed);
  else if (isNumber(changed.type)) run.write(changed, { ...value, number: undefined, cell: undefined });
}

/** For a function of the API that has no other meaning: it fills what it is given the address of, and keeps nothing. */
export function fillsAddresses({ args, frame: { run } }: Invocation): void {
  for (const target of args.filter((value) => !hasOrigin(value, "function")).map(targetOf)) {
    if (target && isAggregate(target.type)) run.forgetParts(target);
    else if (target) run.forget(target);
  }
}
