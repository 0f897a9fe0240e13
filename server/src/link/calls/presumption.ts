import { elementIn, isNumber, isText, type TypeFact } from "../../index/types";
import type { Cell } from "./cells";
import type { Invocation } from "./model";
import { type Origin, targetOf, type Value } from "./values";

/**
 * What a call makes of a kernel's name is presumed to be that kernel, or to hold it. That is asked only where the name
 * cannot be followed all the way to the API, as through a cache, a future or a class that is out of sight.
 */

const IDENTIFIER = /^[A-Za-z_]\w*$/;

/** The kernel that a call's texts may name. Which of them is a kernel's name, if any, only the device can tell. */
function presumedBy({ args, place }: Pick<Invocation, "args" | "place">): Origin | undefined {
  const mayBeName = (origin: Origin): boolean => origin.kind !== "text" || IDENTIFIER.test(origin.text);
  const texts = args.filter(({ type, origins }) => isText(type) && origins?.every(mayBeName));
  const names = texts.flatMap(({ origins = [] }) => origins.filter(({ kind }) => kind === "text" || kind === "stored"));
  if (names.length === 0) return undefined;
  return { kind: "kernel", names, site: `${place.path}:${place.offset}`, isPresumed: true };
}

/** The kernel that some texts which are written beside a variable may name. */
export function presumedOfTexts(texts: readonly string[], site: string, unit: string): Origin | undefined {
  const names = texts.map((text): Origin => ({ kind: "text", text, unit }));
  return names.length > 0 ? { kind: "kernel", names, site, isPresumed: true } : undefined;
}

function mayHoldKernel(type: TypeFact): boolean {
  return !isNumber(type) && !isText(type) && !isNumber(elementIn(type)) && type.kind !== "void";
}

/** Marks an object that has just been constructed. `storeCount` is how many stores the run had made before. */
export function presumeOfObject(
  object: Cell,
  call: Pick<Invocation, "args" | "place" | "frame">,
  storeCount: number,
): void {
  const presumed = mayHoldKernel(object.type) ? presumedBy(call) : undefined;
  if (presumed) call.frame.run.presume(object, presumed, storeCount);
}

/** Marks what a call gives back, as its result or through the address of a variable. */
export function withPresumption(result: Value, call: Invocation, storeCount: number): Value {
  const presumed = presumedBy(call);
  if (!presumed) return result;
  const { run } = call.frame;
  for (const argument of call.args) {
    const filled = targetOf(argument);
    if (filled?.type.kind === "pointer" && mayHoldKernel(filled.type)) run.presume(filled, presumed, storeCount);
  }
  if (!mayHoldKernel(result.type) || result.statusOf) return result;
  const object = result.type.kind === "class" ? result.cell : targetOf(result);
  // A method that gives back its own object, for the next call in a chain, has made nothing.
  if (object && object.key === call.receiver?.cell?.key) return result;
  if (object?.isExact) run.presume(object, presumed, storeCount);
  return { ...result, presumed };
}
