import type { Call, FunctionFact } from "../../index/summary";
import { type ClassType, isNumber, isText, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import { memberOf } from "./access";
import { isAccessor } from "./accessors";
import { eachArm } from "./branches";
import { declaredResult, declarerOf, functionsFor, methodsFor, overridersFor } from "./callees";
import type { Cell } from "./cells";
import type { Site } from "./conversions";
import { withEntryPoint } from "./entry-points";
import { evaluate, evaluateAll } from "./evaluate";
import { enter, enterLambda, genericsFor } from "./frames";
import { substituted } from "./generics";
import { libraryValue } from "./library";
import type { Invocation } from "./model";
import { chooseOverloads } from "./overloads";
import { withPresumption } from "./presumption";
import { callUnderWay, repeatsFactory } from "./recursion";
import type { Context, Frame } from "./run";
import { isKernel, unfollowed, unfollowedConstructor } from "./unfollowed";
import { eitherValue, hasOrigin, targetOf, UNKNOWN, type Value } from "./values";

/** Decides what each call means: a call of the API or a library, a function to run in place, or one to pass over. */

const DEEPEST_CALL = 48;
/** How far into a class's fields a kernel is looked for. */
const DEEPEST_HOLDER = 3;

export function callValue(node: Call, frame: Frame): Value {
  const { run, generics } = frame;
  const { model, entryPoints } = run.context;
  const receiver = node.receiver && evaluate(node.receiver, frame);
  const args = evaluateAll(node.args, frame);
  const holder = node.holder && substituted(node.holder, generics);
  const typeArguments = node.typeArguments.map((type) => substituted(type, generics));
  const space = holder?.kind === "library" ? holder.name : "";
  const invocation = { name: node.name, space, typeArguments, args, receiver, frame, place: node.place };
  run.compare(args);

  const [callee] = node.name === "operator()" ? (receiver?.origins ?? []) : [];
  if (callee?.kind === "lambda" && !run.lambdasUnderWay.has(callee.lambda)) return enterLambda(callee, invocation);
  const pointer = node.name === "operator()" || !receiver ? receiver?.cell?.label : undefined;
  const alias = callee?.kind === "function" ? callee.name : (entryPoints.get(pointer ?? node.name) ?? node.writtenAs);
  const known =
    model.called(invocation) ?? (alias ? model.called({ ...invocation, name: alias, receiver: undefined }) : undefined);
  if (known) return known;
  const storeCount = run.effects.stores.length;
  const result = withEntryPoint(ownCallValue(invocation, holder, node), invocation);
  return withPresumption(result, invocation, storeCount);
}

/** A call that is not the API's. `holder` is the class or the namespace in front of its name. */
function ownCallValue(invocation: Invocation, holder: TypeFact | undefined, node: Call): Value {
  const { args, receiver, frame } = invocation;
  const { run } = frame;
  const { classes } = run.context;
  const object = receiver?.type ?? holder ?? frame.self?.type;
  const declarer = object?.kind === "class" ? declarerOf(object, invocation) : undefined;
  if (object?.kind === "class" && declarer) {
    const isOwn = !receiver && classes.asBase(frame.self?.type, object.key);
    const self = (isOwn && frame.self) || run.cellOf(receiver ?? { type: object });
    return callMethod(self, declarer, holder !== undefined, invocation, node);
  }
  const inherited = inLibraryBase(invocation);
  if (inherited) return inherited;
  // The result of a function whose prototype is out of sight has no type, and its method is known by name alone.
  const makers =
    receiver?.type.kind === "unknown" ? chooseOverloads(run.context.makers.get(node.name) ?? [], args, classes) : [];
  const made = receiver && makers.length > 0 ? callAny(makers, run.cellOf(receiver), invocation, true) : undefined;
  if (made) return made;
  const functions = receiver ? [] : functionsFor(invocation, isWanted(invocation));
  const library = functions.length === 0 ? libraryValue(invocation) : undefined;
  return library ?? callAny(functions, undefined, invocation) ?? passOver(functions, UNKNOWN_TYPE, invocation, node);
}

/** A method that a class does not declare is one of its base's, which may be a class of the API. */
function inLibraryBase(invocation: Invocation): Value | undefined {
  const { receiver, frame } = invocation;
  const { run } = frame;
  const object = receiver ? receiver.cell : frame.self;
  const name = object?.type.kind === "class" ? run.context.classes.libraryBaseOf(object.type) : undefined;
  if (!object || !name) return undefined;
  return run.context.model.called({ ...invocation, receiver: run.read(memberOf(object, name, frame)) });
}

/** Whether a call is worth running for its name or its arguments, before its function is known. */
function isWanted({ name, args, frame }: Invocation): boolean {
  const { wrappers, namers, model } = frame.run.context;
  const takesKernel = (value: Value): boolean => {
    const target = targetOf(value);
    return isKernel(value, frame) || (target !== undefined && model.isKernelType(target.type));
  };
  return wrappers.has(name) || namers.has(name) || args.some(takesKernel);
}

function callMethod(self: Cell, declarer: ClassType, isQualified: boolean, invocation: Invocation, node: Call): Value {
  const { name, frame } = invocation;
  const { run } = frame;
  const { classes, model } = run.context;
  const result = declaredResult(declarer, invocation);
  // A base class may ask its own object for the name of its kernel.
  const asksForName = isText(result) && self.root.kind === "outside" && !self.parent && !self.root.parameterOf;
  const widely = asksForName || model.isKernelType(result) || isWanted(invocation);
  const type = self.type.kind === "class" ? self.type : declarer;
  const isVirtual = !isQualified && mayBeDerived(self) && classes.isVirtual(type, name);
  // Overriders are costly to find, and any of them may give another number.
  const own = isVirtual && !widely && isNumber(result) ? [] : methodsFor(declarer, invocation, widely);
  const overriders = widely && isVirtual ? overridersFor(type, invocation) : [];
  if (asksForName) for (const { key, holder } of overriders) if (holder) run.overriders.set(key, holder);
  const methods = asksForName ? own : [...own, ...overriders];
  if (methods.length === 0 && overriders.length > 0) return { type: result, origins: [] };
  const value = callAny(methods, self, invocation, overriders.length > 0 && !asksForName);
  if (value) return value;
  run.forgetParts(self);
  return passOver(isVirtual ? [] : own, result, invocation, node);
}

/** Whether a pointer or a reference leads to an object, so that its class is not known for sure. */
function mayBeDerived({ role, root, parent, field }: Cell): boolean {
  return role === "element" || field?.isReference === true || (root.parameterOf !== undefined && !parent);
}

export function callConstructor(self: Cell, type: ClassType, args: readonly Value[], site: Site): void {
  const { frame } = site;
  const { context } = frame.run;
  const invocation = { ...site, name: type.name, space: "", typeArguments: [], args };
  const declared = context.model.constructed?.({ ...invocation, constructs: self });
  if (declared) return void frame.run.write(self, declared);
  // An object that a wrapper makes of its arguments may carry any of them to the API.
  const isCarrier =
    context.wrappers.has(frame.fn.name) ||
    context.carriers.has(type.key) ||
    args.some((value) => hasOrigin(value, "buffer") || holdsKernel(value.type, context, DEEPEST_HOLDER));
  const constructors = methodsFor(type, invocation, isCarrier || isWanted(invocation));
  const isImplicit = "name" in site;
  const object = self.type.kind === "class" ? self : { ...self, type };
  if (!callAny(constructors, object, invocation, false, isCarrier || isImplicit)) {
    frame.run.passedOver.add(type.name);
    unfollowedConstructor(invocation, constructors.length === 1 ? constructors[0] : undefined);
  }
}

/** `object << value`, where the object's class takes a kernel's arguments in that way. */
export function streamedInto(object: Value, value: Value, site: Site): Value | undefined {
  const { run } = site.frame;
  const name = "operator<<";
  if (object.type.kind !== "class") return undefined;
  run.passedOver.add(name);
  const invocation = { ...site, name, space: "", typeArguments: [], args: [value], receiver: object };
  const declarer = run.context.wrappers.has(name) ? declarerOf(object.type, invocation) : undefined;
  return declarer && callAny(methodsFor(declarer, invocation, true), run.cellOf(object), invocation);
}

/** The value that a class's conversion to a type gives, if it has one. */
export function callConversion(value: Value, type: TypeFact, site: Site): Value | undefined {
  const { facts, classes } = site.frame.run.context;
  const name = "operator type";
  const line = value.type.kind === "class" ? classes.lineOf(value.type) : [];
  const all = line.flatMap((holder) => facts.functionsIn(holder.unit, name, holder));
  const suited = all.filter(({ result }) => {
    if (type.kind === "class") return result.kind === "class" && result.key === type.key;
    return result.kind === type.kind || result.kind === "generic";
  });
  const invocation = { ...site, name, space: "", typeArguments: [], args: [] };
  return suited.length === 1 ? callAny(suited, site.frame.run.cellOf(value), invocation, false, true) : undefined;
}

function holdsKernel(type: TypeFact, context: Context, depth: number): boolean {
  if (context.model.isKernelType(type)) return true;
  if (type.kind === "pointer") return context.model.isKernelType(type.element);
  if (type.kind !== "class" || depth === 0) return false;
  const { classes } = context;
  const fields = classes.lineOf(type).flatMap((holder) => classes.fieldsOf(holder));
  return fields.some((field) => holdsKernel(field.type, context, depth - 1));
}

/**
 * Runs those of a call's possible functions that matter, as alternatives. Undefined if none does. Of the overriders of
 * a method, those for other APIs are left out, since nothing of theirs can reach this one.
 */
function callAny(
  functions: readonly FunctionFact[],
  self: Cell | undefined,
  invocation: Invocation,
  isVirtual = false,
  isForced = false,
): Value | undefined {
  const { frame, args } = invocation;
  const { run } = frame;
  const { facts, wrappers, namers, model } = run.context;
  const isWrapper = ({ name, key }: FunctionFact): boolean =>
    namers.has(name) || (wrappers.get(name)?.has(key) ?? false);
  const takesKernel =
    isForced ||
    args.some((value) => isKernel(value, frame) || model.isKernelType(targetOf(value)?.type ?? UNKNOWN_TYPE));
  const matters = (fn: FunctionFact): boolean =>
    isWrapper(fn) || takesKernel || model.isKernelType(fn.result) || (!isVirtual && isAccessor(fn, facts));
  if (!functions.some(matters) || frame.depth >= DEEPEST_CALL) return undefined;
  const chosen = isVirtual ? functions.filter(matters) : functions;
  const bodies = chosen.map((fn) => (callUnderWay(fn, self, invocation) ? undefined : facts.bodyOf(fn)));
  if (bodies.includes(undefined)) return undefined;
  if (functions.length > chosen.length || isVirtual) run.passedOver.add(invocation.name);
  // A template's callers decide which overload it calls.
  run.hasOpenBranch ||= !isVirtual && chosen.length > 1 && args.some(({ type }) => type.kind === "generic");
  const values: Value[] = [];
  const arms = chosen.map((fn, index) => (): void => {
    const body = bodies[index];
    const value = body ? enter(fn, body, self, invocation) : UNKNOWN;
    if (run.state) values.push(value);
  });
  eachArm(arms, run);
  const [first = UNKNOWN, ...others] = values;
  return others.reduce(eitherValue, first);
}

function passOver(functions: readonly FunctionFact[], declared: TypeFact, invocation: Invocation, node: Call): Value {
  const { name, args, receiver, frame } = invocation;
  const [only, other] = functions;
  const fn = other ? undefined : only;
  frame.run.passedOver.add(name);
  if (!fn) frame.run.lostCalls.add(name);
  if (fn && repeatsFactory(fn, invocation)) return { type: fn.result, origins: [] };
  unfollowed(invocation, fn, node.mayTakeReferences);
  const type = fn ? substituted(fn.result, genericsFor(fn, receiver?.type, invocation)) : declared;
  // A function that takes a float and gives an integer may give the float's bits.
  return {
    type: type.kind === "generic" ? UNKNOWN_TYPE : type,
    origins: isText(type) ? [{ kind: "result", name }] : undefined,
    resultOf: receiver ? undefined : name,
    holdsBits: args.some((value) => value.type.kind === "float"),
  };
}
