import { holderOf, plainName } from "../expressions/names";
import { attempt, ifCertain, Unresolved } from "../model/certainty";
import type { Declarator } from "../model/syntax";
import { integer } from "../model/types";
import { MemberScope } from "../semantics/member-scope";
import type { Scope } from "../semantics/scopes";
import { isAuto } from "../semantics/statements";
import { noteSkipped } from "../workspace/skipped";
import type { Node, Statement } from "./code";
import { evaluate, evaluateAll, objectOf } from "./evaluate";
import { execute } from "./execute";
import { Frame, stackOf } from "./frame";
import { libraryValue, unfollowed } from "./library";
import { converted } from "./operators";
import { chooseOverload, functionsNamed, instanceScope, methodsNamed, wordOf } from "./overloads";
import { elementPlace, peek, temporary, unknownValue, variablePlace, write } from "./places";
import { type Formal, type Routine, readFormal } from "./routines";
import { type Call, joined, type Observer, OUT_OF_STEPS, Run } from "./run";
import { exactly, type Traits } from "./sums";
import { constructDim3, isDim3, shapeOf } from "./threads";
import {
  amended,
  amendedPlace,
  bareTypeOf,
  eitherValue,
  type Place,
  pointeeOf,
  pointerType,
  type Site,
  type Typed,
  type Value,
} from "./values";
import { addressSpaceOf } from "./variables";

const DEEPEST_CALL = 40;
/** OpenCL aligns every buffer for its widest type, which in the embedded profile is `int16`. */
const OPENCL_BUFFER_BYTES = 64;
/** These take a kernel, a grid, a block and an array of the arguments' addresses. */
const LAUNCHES_WITH_ARRAY = /^(cuda|hip)Launch(Cooperative)?Kernel$/;

/**
 * Runs a function with nothing known of its arguments, and gives the number of steps that it took. What was observed
 * before it passed a limit still stands.
 */
export function runRoutine(routine: Routine, observer: Observer, scope: Scope = routine.scope): number {
  const { parsed, definition, view } = routine;
  if (!parsed) return 0;
  const run = new Run(observer);
  const outside = new Frame(run, routine, parsed, scope, undefined, undefined);
  const record = recordAround(scope);
  const self = routine.isMethod
    ? variablePlace(outside, definition.name, { type: record }, () => ({ isParameter: true }))
    : undefined;
  const frame = new Frame(run, routine, parsed, scope, self, undefined);
  const failure = attempt(() => {
    for (const formal of routine.formals) declareUnknown(formal, frame);
    execute(parsed.code.body, frame);
  });
  if (failure === OUT_OF_STEPS && observer.stopped) observer.stopped();
  else if (failure instanceof Unresolved) {
    const cause = failure === OUT_OF_STEPS ? `it passes the limit of ${run.mostSteps} expressions` : failure.reason;
    noteSkipped(view, {
      span: definition.name.span,
      reason: `the ${observer.subject} in '${routine.name}' were checked only in part: ${cause}`,
      isMinor: true,
    });
  }
  return run.steps;
}

/** Declares a parameter of the function in which a run begins. */
function declareUnknown({ declaration, declarator }: Formal, frame: Frame): void {
  if (!declaration || !declarator?.name) return;
  const { name } = declarator;
  const { scope, routine, view } = frame;
  const typed = asParameter(frame.typed(declarator, scope), declarator);
  const place = variablePlace(frame, name, typed, () => ({ isParameter: true }));
  frame.blocks[0]?.set(place.name, place);
  const pointee = pointeeOf(typed);
  let traits: Traits;
  if (!routine.definition.isKernel) traits = { mayPickTurns: routine.runsOnDevice };
  else if (view.unit.language !== "opencl") traits = { storage: "buffer" };
  else if (addressSpaceOf(declaration, scope, frame) !== "local")
    traits = { storage: "buffer", alignBytes: Math.max(OPENCL_BUFFER_BYTES, frame.alignBytesOf(pointee)) };
  else {
    const isKnown = frame.extentOf(pointee) || bareTypeOf({ type: pointee })?.kind === "void";
    traits = { storage: "shared", declared: isKnown ? { name, memory: "shared", type: typed.type, frame } : undefined };
  }
  write(place, unknownValue(frame, typed, place.name, { ...traits, isParameter: true }), frame);
}

/** A parameter that is declared as an array is a pointer. */
function asParameter(declared: Typed, { type: syntax }: Declarator): Typed {
  const isArray = syntax.kind === "array" || (syntax.kind === "name" && bareTypeOf(declared)?.kind === "array");
  return isArray ? { type: pointerType(pointeeOf(declared)) } : declared;
}

function recordAround(scope: Scope | undefined): MemberScope["record"] {
  if (!scope) return undefined;
  const inner = "original" in scope ? (scope.original as Scope) : scope;
  return inner instanceof MemberScope ? inner.record : recordAround(scope.parent);
}

export function callValue(node: Node & { kind: "call" }, frame: Frame): Value {
  const { callee } = node;
  const { view } = frame;
  const site = { frame, node };
  const [kernel, ...rest] = callee.kind === "name" && callee.name.name === "hipLaunchKernelGGL" ? node.args : [];
  if (kernel) return callValue({ ...node, callee: kernel, settings: rest.slice(0, 4), args: rest.slice(4) }, frame);
  const shape = node.settings && shapeOf(evaluateAll(node.settings, frame), node.settings, site);
  const isFunction = callee.kind === "name" && !frame.variable(callee.name.name);
  if (callee.kind === "member") {
    const object = objectOf(callee, frame);
    const record = bareTypeOf(object);
    const call = { frame, node, name: callee.name, receiver: peek(object, frame), args: evaluateAll(node.args, frame) };
    return invoke(call, record?.kind === "record" ? methodsNamed(record, callee.name.name, view) : [], object);
  }
  if (!isFunction) {
    const receiver = evaluate(callee, frame);
    const args = evaluateAll(node.args, frame);
    return receiver.lambda
      ? callLambda(receiver.lambda, args, site)
      : invoke({ frame, node, name: plainName("operator()"), receiver, args, shape }, [], undefined);
  }
  const { name } = callee;
  const args = evaluateAll(node.args, frame);
  const scope = frame.scopeAt(node.at);
  const tokens = frame.tokensOf(callee);
  const startsType = (): boolean | undefined => ifCertain(() => view.semantics.startsType(tokens, 0, scope));
  if (view.unit.language === "cpp" && frame.meaningOf(node, startsType)) {
    const typed = frame.typeNamed(tokens, scope);
    if (typed.type && bareTypeOf(typed)?.kind !== "record")
      return converted(amended(args[0] ?? {}, { place: undefined }), typed, () => name.name, site, true);
    const place = temporary(frame, typed);
    construct(place, args, site);
    return { ...typed, place };
  }
  const holder = holderOf(name);
  const home = holder ? ifCertain(() => view.semantics.scopeNamed(holder, scope)) : frame.scope;
  const record = holder ? recordAround(home) : (frame.self && bareTypeOf(frame.self)) || recordAround(home);
  const methods = record?.kind === "record" ? methodsNamed(record, name.name, view) : [];
  if (record && methods.length > 0)
    return invoke({ frame, node, name, args }, methods, (!holder && frame.self) || temporary(frame, { type: record }));
  return invoke({ frame, node, name, args, shape }, functionsNamed(name, view), undefined);
}

/** Runs a class's constructor on a place. */
export function construct(place: Place, args: readonly Value[], site: Site): void {
  const { frame, node } = site;
  const record = bareTypeOf(place);
  if (record?.kind !== "record") return;
  if (isDim3(place)) {
    constructDim3(place, args, site);
    return;
  }
  const constructors = methodsNamed(record, wordOf(record), frame.view);
  const call = { frame, node, name: plainName(wordOf(record)), args, isConstruction: true };
  if (constructors.length > 0) follow(call, constructors, place);
}

function invoke(call: Call, candidates: readonly Routine[], self: Place | undefined): Value {
  return libraryValue(call, candidates.length > 0) ?? followHeldFunction(call) ?? follow(call, candidates, self);
}

/** Follows a call of a variable that holds one function, or a launch that is given its kernel as an argument. */
function followHeldFunction(call: Call): Value | undefined {
  const { frame, node, name, args, receiver } = call;
  const isLaunch = LAUNCHES_WITH_ARRAY.test(name.name) && node.kind === "call";
  if (!isLaunch && name.name !== "operator()") return undefined;
  const held = (isLaunch ? args[0] : receiver)?.function;
  if (!held) return undefined;
  const functions = functionsNamed(held.name, frame.view);
  const [first] = functions;
  if (!first) return undefined;
  const direct = { frame, node, name: held.name, scope: held.scope };
  if (!isLaunch) return follow({ ...direct, args, shape: call.shape }, functions, undefined);

  const addresses = args[3] ?? {};
  const given = first.formals.map((_, index) => {
    const { target } = peek(elementPlace(addresses, exactly(index), call), frame);
    return target ? peek(target, frame) : {};
  });
  follow({ ...direct, args: given, shape: shapeOf(args.slice(1), node.args.slice(1), call) }, functions, undefined);
  return {};
}

function follow(call: Call, candidates: readonly Routine[], self: Place | undefined): Value {
  const { frame, node, name, args } = call;
  const { run } = frame;
  const callee = chooseOverload(candidates, args, frame);
  const isRecursive = (): boolean =>
    stackOf(call).some((site) => site.frame.routine === callee) && !callee?.formals.some(({ isPack }) => isPack);
  const parsed =
    callee &&
    frame.depth < DEEPEST_CALL &&
    run.observer.follows(callee, args) &&
    !isRecursive() &&
    !callee.head.some(({ text }) => text === "virtual" || text === "override")
      ? callee.parsed
      : undefined;
  if (!callee || !parsed) return unfollowed(call, callee, self);

  const type = self?.type;
  const home = type && ifCertain(() => callee.view.semantics.membersOf(type));
  const written = call.isConstruction ? undefined : { name, scope: call.scope ?? frame.scopeAt(node.at) };
  const types = args.map(
    (value, at) => (callee.formals[at]?.declarator?.type.kind === "reference" ? (value.place ?? value) : value).type,
  );
  const inner = new Frame(run, callee, parsed, instanceScope(callee, home, written, types), self, call);
  inner.shape = call.shape ?? frame.shape;
  return enter(inner, callee.formals, parsed.code.body, args, call);
}

function callLambda({ frame: maker, node }: Site, args: readonly Value[], site: Site): Value {
  if (node.kind !== "lambda" || site.frame.depth >= DEEPEST_CALL) return {};
  const inner = new Frame(maker.run, maker.routine, maker.parsed, maker.scope, maker.self, site, true);
  inner.blocks.unshift(...maker.blocks);
  const result = enter(
    inner,
    node.parameters.map((tokens) => readFormal(tokens, maker.view.unit)),
    node.body,
    args,
    site,
  );
  const tokens = maker.tokensOf(node);
  const convertsResult = tokens
    .slice(
      0,
      tokens.findIndex(({ text }) => text === "{"),
    )
    .some(({ text }) => text === "->");
  return convertsResult ? { ...result, type: undefined, place: undefined } : result;
}

function enter(frame: Frame, formals: readonly Formal[], body: Statement, args: readonly Value[], site: Site): Value {
  const { run } = frame;
  const { arms, picker } = run;
  // What a host tests cannot choose among a kernel's threads.
  if (frame.routine.definition.isKernel && !frame.isLambda) run.picker = undefined;
  for (const [index, formal] of formals.entries()) {
    const name = formal.declarator?.name?.text;
    const place = formal.isPack
      ? temporary(frame, { items: args.slice(index) })
      : parameterPlace(formal, args[index], frame, site, index);
    if (name && place) frame.blocks.at(-1)?.set(name, place);
  }
  execute(body, frame);
  run.cells = joined(run.cells, frame.jumps.return);
  run.arms = arms;
  run.picker = picker;
  const [first = {}, ...others] = frame.returned;
  return others.reduce((result, value) => eitherValue(result, value), first);
}

function parameterPlace(
  { declarator, declaration, fallback }: Formal,
  given: Value | undefined,
  frame: Frame,
  site: Site,
  index: number,
): Place | undefined {
  if (!declarator?.name || !declaration) return undefined;
  const declared = isAuto(declaration.base) ? {} : frame.typed(declarator, frame.scope);
  const isNumber = /^(integer|float)$/.test(bareTypeOf(declared)?.kind ?? "");
  const converts =
    isNumber &&
    (frame.bytesOf(declared.type) !== frame.bytesOf(given?.type) ||
      bareTypeOf(declared)?.kind !== (given && bareTypeOf(given)?.kind));
  if (declarator.type.kind === "reference" && given?.place && !converts) return given.place;

  const constant = given || !fallback ? undefined : ifCertain(() => frame.view.semantics.count(fallback, frame.scope));
  const value = given ?? (constant === undefined ? {} : { type: integer("int", true), sum: exactly(constant) });
  const isGeneric =
    !declared.type &&
    (!declared.typeName || frame.routine.definition.templateParameters.some(({ name }) => name === declared.typeName));
  const typed = isGeneric ? { type: value.type, typeName: value.typeName } : asParameter(declared, declarator);
  const own = variablePlace(frame, declarator.name, typed);
  const place = given?.place?.name ? amendedPlace(own, { name: given.place.name }) : own;
  const argument = site.node.kind === "call" ? (site.node.args[index] ?? site.node) : site.node;
  write(
    place,
    typed.type ? converted(value, typed, () => declarator.typeText, { frame: site.frame, node: argument }) : value,
    frame,
  );
  return place;
}
