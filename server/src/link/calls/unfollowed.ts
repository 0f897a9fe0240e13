import type { FunctionFact } from "../../index/summary";
import { elementIn, isNumber, isText, UNKNOWN_TYPE } from "../../index/types";
import { type Cell, elementCell, isAggregate } from "./cells";
import { handOverLambdas } from "./lambdas";
import type { Invocation } from "./model";
import type { Frame, Run } from "./run";
import { hasOrigin, targetOf, type Value } from "./values";
import { mayWrite } from "./writes";

/** What a call that is not run may do: change whatever it can reach, and set any argument of a kernel that it is given. */

export function isKernel(value: Value, { run }: Frame): boolean {
  return hasOrigin(value, "kernel") || run.context.model.isKernelType(value.type);
}

/** `fn` is the function, where it is known. */
export function unfollowed(invocation: Invocation, fn: FunctionFact | undefined, mayTakeReferences: boolean): void {
  const { name, receiver, frame } = invocation;
  const { facts } = frame.run.context;
  if (receiver) {
    handOverLambdas(receiver, invocation);
    loseSightOf(receiver, frame, receiver.type.kind === "text" || receiver.type.kind === "container");
  }
  // Prototypes are costly to read, and only a kernel or a known name is worth it.
  const isByValue = (value: Value, index: number): boolean =>
    !receiver && (isKernel(value, frame) || isKnownString(value)) && facts.takesByValue(frame.fn.unit, name, index);
  handOverArguments(invocation, fn, (value, index) => mayTakeReferences && !isByValue(value, index));
  forgetShared(invocation, fn);
}

/** An object is made of a kernel or a name to keep a copy, but it may count on in its maker's variable. */
export function unfollowedConstructor(invocation: Invocation, fn: FunctionFact | undefined): void {
  handOverArguments(invocation, fn, ({ type }) => isNumber(type));
}

/** `<<` or `>>` on anything but a number is a call. */
export function overloadedOperator(left: Value, right: Value, frame: Frame): void {
  if (isNumber(left.type)) return;
  if (left.type.kind === "class") loseSightOf(left, frame, true);
  if (isKernel(right, frame)) loseSightOf(right, frame, false);
}

/** `mayChange` is asked where the function is not known. */
function handOverArguments(
  invocation: Invocation,
  fn: FunctionFact | undefined,
  mayChange: (value: Value, index: number) => boolean,
): void {
  const { name, space, args, frame } = invocation;
  // A library cannot look into the program's objects. It hands them to the program's own callback.
  const isCallback = ({ origins }: Value): boolean =>
    origins?.some(
      (each) => each.kind === "function" && frame.run.context.facts.functionsIn(each.unit, each.name).length > 0,
    ) ?? false;
  const mayLookInside = (): boolean => !fn && space !== "std" && !args.some(isCallback);
  const isFormat = ({ origins: [text] = [] }: Value): boolean => text?.kind === "text" && text.text.includes("%s");
  const formatAt = name.includes("scan") ? -1 : args.findIndex(isFormat);
  for (const [index, value] of args.entries()) {
    // A text that follows a format is only printed.
    if (formatAt >= 0 && index > formatAt && isText(value.type)) continue;
    const { isReference = false, isConstant = false } = fn?.parameters[index] ?? {};
    handOverLambdas(value, invocation);
    loseSightOf(value, frame, fn ? isReference && !isConstant : mayChange(value, index));
    const type = value.type.kind === "pointer" ? value.type.element : value.type;
    if (type.kind === "class" && mayLookInside()) frame.run.effects.handedOver.push({ type, callee: name });
  }
}

/** Globals, and the objects that the run did not make, are within the reach of other functions. */
function forgetShared({ args, receiver, frame: { run } }: Invocation, fn: FunctionFact | undefined): void {
  const { facts } = run.context;
  const leadsToObject = ({ type }: Value): boolean =>
    type.kind === "class" ||
    elementIn(type).kind === "class" ||
    (type.kind === "pointer" && type.element.kind === "unknown" && !type.aliases);
  const getsObject = [...args, ...(receiver ? [receiver] : [])].some(leadsToObject);
  const isWritten = (word: string): boolean => fn !== undefined && mayWrite(fn, word, facts);
  // A size may change out of sight, but hardly to one of another type.
  const sizes = fn
    ? []
    : [...(run.state?.values() ?? [])].filter(({ cell, value }) => value.measured && cell.root.kind !== "local");
  run.forgetWhere((cell) => {
    if (cell.root.kind === "local" || (cell.root.kind === "outside" && !cell.parent)) return false;
    if (fn) return someWordOf(cell, isWritten);
    // Most functions that are out of sight are a library's, which knows none of the program's kernels.
    return isNumber(cell.type) && (cell.root.kind === "global" || getsObject);
  });
  for (const { cell, value } of sizes)
    if (!run.state?.has(cell.key)) run.initialise(cell, { type: cell.type, measured: value.measured });
}

/** Whether the name of a member or of the global on the way to a cell passes a test. */
function someWordOf({ declared, parent }: Cell, test: (word: string) => boolean): boolean {
  return (declared !== undefined && test(declared.word)) || (parent !== undefined && someWordOf(parent, test));
}

/** A string that holds its own letters, which a pointer to a literal does not. */
function isKnownString(value: Value): boolean {
  return value.type.kind !== "pointer" && isText(value.type) && hasOrigin(value, "text");
}

/** A value goes to code that is out of sight. With `mayChange`, so does the variable that holds it. */
export function loseSightOf(value: Value, frame: Frame, mayChange: boolean): void {
  const { run } = frame;
  const { model } = run.context;
  if (hasOrigin(value, "function")) return;
  const target = targetOf(value);
  const object = target ?? (isAggregate(value.type) ? value.cell : undefined);
  const held = object ? [run.read(object), ...run.partsOf(object).map((entry) => entry.value)] : [];
  const element = elementIn(object?.type ?? UNKNOWN_TYPE);
  if (object && isAggregate(object.type) && model.isKernelType(element))
    held.push(run.read(elementCell(object, undefined, element)));
  for (const each of [value, ...held]) if (isKernel(each, frame)) run.effects.escapes.push(each.origins);
  for (const pointee of held.flatMap((each) => targetOf(each) ?? [])) run.distrust(pointee);
  for (const item of value.items ?? []) loseSightOf(item, frame, false);

  const changed = target ?? (mayChange ? value.cell : undefined);
  if (!changed || changed.role === "temporary") return;
  if (target) forgetNeighbours(target, run);
  if (changed.type.kind === "text" || (changed.type.kind === "array" && isText(changed.type))) run.forget(changed);
  // What the functions of a class store in its members is known from their own runs.
  else if (isAggregate(changed.type) && !model.isKernelType(elementIn(changed.type))) run.forgetParts(changed);
  else if (target || isKernel(value, frame) || isAggregate(changed.type)) run.forget(changed);
  else if (isNumber(changed.type)) run.write(changed, { ...value, number: undefined, cell: undefined });
}

/** A pointer to one element leads to the others. */
export function forgetNeighbours({ role, parent }: Cell, run: Run): void {
  if (role === "element" && parent && isAggregate(parent.type)) run.forgetParts(parent);
}

/** For a function of the API that has no other meaning: it fills what it is given the address of, and keeps nothing. */
export function fillsAddresses({ args, frame: { run } }: Invocation): void {
  for (const target of args.filter((value) => !hasOrigin(value, "function")).map(targetOf)) {
    if (target && isAggregate(target.type)) run.forgetParts(target);
    else if (target) run.forget(target);
  }
}
