import type { FunctionFact } from "../../index/summary";
import { isNumber } from "../../index/types";
import type { Cell } from "./cells";
import type { Invocation } from "./model";
import type { Frame } from "./run";
import { mayWriteParameter } from "./writes";

/** The unfinished call that a call would repeat. A template that calls itself with other types comes to an end. */
export function callUnderWay(fn: FunctionFact, self: Cell | undefined, invocation: Invocation): Frame | undefined {
  const typesOf = (object: Cell | undefined, { typeArguments, args }: Invocation): string =>
    JSON.stringify([object?.type, typeArguments, args.map(({ type }) => type)]);
  for (let frame: Frame | undefined = invocation.frame; frame; frame = frame.caller?.frame) {
    if (frame.fn.key !== fn.key) continue;
    if (fn.generics.length === 0) return frame;
    const { caller } = frame;
    if (caller ? typesOf(frame.self, caller) === typesOf(self, invocation) : frame === invocation.frame) return frame;
  }
  return undefined;
}

/** Whether a function that gives a kernel asks itself again for the same name, and so gets none that it cannot give anyway. */
export function repeatsFactory(fn: FunctionFact, invocation: Invocation): boolean {
  const { args, receiver, frame } = invocation;
  const { facts, model } = frame.run.context;
  if (receiver || frame.fn.key !== fn.key || !model.isKernelType(fn.result)) return false;
  const isHandedOn = (id: number): boolean =>
    args[id]?.cell?.key === frame.variables.get(id)?.key && !mayWriteParameter(fn, id, facts);
  const texts = fn.parameters.filter(({ type }) => !isNumber(type));
  return texts.length > 0 && texts.every(({ id }) => isHandedOn(id));
}
