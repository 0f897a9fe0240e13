import { argumentsOf, holderOf, plainName } from "../expressions/names";
import { attempt, ifCertain, Unresolved } from "../model/certainty";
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
import { converted, pointeeText } from "./operators";
import { chooseOverload, functionsNamed, instanceScope, methodsNamed, wordOf } from "./overloads";
import { peek, temporary, unknownValue, variablePlace, write } from "./places";
import { type Formal, type Routine, readFormal } from "./routines";
import { type Call, joined, type Observer, OUT_OF_STEPS, Run } from "./run";
import { exactly, type Traits } from "./sums";
import {
  amended,
  amendedPlace,
  bareTypeOf,
  eitherValue,
  type Place,
  pointeeOf,
  pointerType,
  type Site,
  type Value,
} from "./values";

const DEEPEST_CALL = 40;
/** OpenCL aligns every buffer for its widest type, which in the embedded profile is `int16`. */
const OPENCL_BUFFER_BYTES = 64;

/** Runs a function with nothing known of its arguments. What was observed before it passed a limit still stands. */
export function runRoutine(routine: Routine, observer: Observer, scope: Scope = routine.scope): void {
  const { parsed, definition, view } = routine;
  if (!parsed) return;
  const run = new Run(observer);
  const outside = new Frame(run, routine, parsed, scope, undefined, undefined);
  const record = recordAround(scope);
  const self = routine.isMethod ? variablePlace(outside, definition.name, { type: record }) : undefined;
  const frame = new Frame(run, routine, parsed, scope, self, undefined);
  const failure = attempt(() => {
    for (const { declaration, declarator } of routine.formals) {
      if (!declarator?.name) continue;
      const declared = frame.typed(declarator, scope);
      const typed = declarator.type.kind === "array" ? { type: pointerType(pointeeOf(declared)) } : declared;
      const isOpencl = view.unit.language === "opencl";
      const ofKernel: Traits =
        declaration?.addressSpace === "local"
          ? { storage: "shared" }
          : {
              storage: "buffer",
              ...(isOpencl && { alignBytes: Math.max(OPENCL_BUFFER_BYTES, frame.alignBytesOf(pointeeOf(typed))) }),
            };
      const place = variablePlace(frame, declarator.name, typed, () => ({ isParameter: true }));
      frame.blocks[0]?.set(place.name, place);
      write(
        place,
        unknownValue(frame, typed, place.name, { isParameter: true, ...(definition.isKernel && ofKernel) }),
        frame,
      );
    }
    execute(parsed.code.body, frame);
  });
  if (!(failure instanceof Unresolved)) return;
  const cause = failure === OUT_OF_STEPS ? `it passes the limit of ${run.mostSteps} expressions` : failure.reason;
  noteSkipped(view, {
    span: definition.name.span,
    reason: `the ${observer.subject ?? "launches"} in '${routine.name}' were checked only in part: ${cause}`,
    isMinor: observer.subject !== undefined,
  });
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
  if (kernel) return callValue({ ...node, callee: kernel, args: rest.slice(4) }, frame);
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
      : invoke({ frame, node, name: plainName("operator()"), receiver, args }, [], undefined);
  }
  const { name } = callee;
  const args = evaluateAll(node.args, frame);
  const scope = frame.scopeAt(node.at);
  const tokens = frame.tokensOf(callee);
  const maker = /^make_(unique|shared)$/.test(name.name) ? argumentsOf(name) : undefined;
  if (
    maker ||
    (view.unit.language === "cpp" &&
      frame.meaningOf(node, () => ifCertain(() => view.semantics.startsType(tokens, 0, scope))))
  ) {
    const typed = frame.typeNamed(maker ?? tokens, scope);
    if (typed.type && bareTypeOf(typed)?.kind !== "record")
      return converted(amended(args[0] ?? {}, { place: undefined }), typed, () => name.name, site);
    const place = temporary(frame, typed);
    return { ...construct(place, args, site), ...(maker ? {} : typed), place };
  }
  const holder = holderOf(name);
  const home = holder ? ifCertain(() => view.semantics.scopeNamed(holder, scope)) : frame.scope;
  const record = holder ? recordAround(home) : (frame.self && bareTypeOf(frame.self)) || recordAround(home);
  const methods = record?.kind === "record" ? methodsNamed(record, name.name, view) : [];
  if (record && methods.length > 0)
    return invoke({ frame, node, name, args }, methods, (!holder && frame.self) || temporary(frame, { type: record }));
  const functions = functionsNamed(name, view);
  const foreign = functions.length === 0 ? frame.run.observer.definedElsewhere?.(name.name) : undefined;
  return invoke({ frame, node, name, args }, foreign ? [foreign] : functions, undefined);
}

/** Runs a class's constructor on a place. Gives a value only where the observer knows the class. */
export function construct(place: Place, args: readonly Value[], site: Site): Value | undefined {
  const { frame } = site;
  const record = bareTypeOf(place);
  const name = place.typeName?.name ?? plainName(record?.kind === "record" ? wordOf(record) : "");
  const call = { frame, node: site.node, name, args, constructs: place };
  const made = frame.run.observer.called?.(call);
  if (made) return made;
  const constructors = record?.kind === "record" ? methodsNamed(record, wordOf(record), frame.view) : [];
  if (constructors.length > 0) follow(call, constructors, place);
  // `std::string name("k")` and `cl::Kernel copy(k)` are what they are made from.
  return constructors.length === 0 && args.length === 1 && args[0]?.origins ? { origins: args[0].origins } : undefined;
}

function invoke(call: Call, candidates: readonly Routine[], self: Place | undefined): Value {
  return (
    call.frame.run.observer.called?.(call) ??
    libraryValue(call, candidates.length > 0) ??
    follow(call, candidates, self)
  );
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
    run.mayEnter(callee) &&
    !isRecursive() &&
    !callee.head.some(({ text }) => text === "virtual" || text === "override")
      ? callee.parsed
      : undefined;
  if (!callee || !parsed) return unfollowed(call, callee, self);

  const type = self?.type;
  const home = type && ifCertain(() => callee.view.semantics.membersOf(type));
  const written = call.constructs ? undefined : { name, scope: frame.scopeAt(node.at) };
  const types = args.map(
    (value, at) => (callee.formals[at]?.declarator?.type.kind === "reference" ? (value.place ?? value) : value).type,
  );
  const inner = new Frame(run, callee, parsed, instanceScope(callee, home, written, types), self, call);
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
  const { arms } = run;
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
    (!declared.typeName ||
      frame.routine.definition.templateParameters.some(({ name }) => name === declared.typeName?.name.name));
  const typed = isGeneric
    ? { type: value.type, typeName: value.typeName }
    : declarator.type.kind === "array"
      ? { type: pointerType(pointeeOf(declared)) }
      : declared;
  const own = variablePlace(frame, declarator.name, typed);
  const place = given?.place?.name ? amendedPlace(own, { name: given.place.name }) : own;
  const argument = site.node.kind === "call" ? (site.node.args[index] ?? site.node) : site.node;
  write(
    place,
    typed.type
      ? converted(value, typed, () => pointeeText(declarator.typeText), { frame: site.frame, node: argument })
      : value,
    frame,
  );
  return place;
}
