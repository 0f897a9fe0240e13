import { splitList } from "../../expressions/angles";
import { argumentsOf as templateArgumentsOf } from "../../expressions/names";
import type { Node } from "../../flow/code";
import type { QualifiedName } from "../../model/syntax";
import type { Token } from "../../model/token";
import { fill, put } from "./assignments";
import { argumentsOf, cast, evaluate, tokenOf, tokensOf, typeIn } from "./expressions";
import { isDeviceApi, STANDARD_NAMESPACE } from "./library";
import { callLibrary, type LibraryCall } from "./library-calls";
import { requireHeapAlignment } from "./memory-calls";
import { checkedType, declaredAs, eitherOf, memberOf, valueOfType, valueOfVariable } from "./names";
import type { Frame } from "./search";
import { type Declared, type FunctionText, has, isData, type WrittenType } from "./syntax";
import { bindExplicit, bindFromSignatures } from "./templates";
import { isContainer } from "./types";
import { type Argument, isZero, OTHER, recordsOf, typeBehind, type Value } from "./values";

/** Calls: those to the project's own functions are followed into them, and the rest are looked up in a table. */

export function call(node: Node & { kind: "call" }, frame: Frame): Value {
  const { callee } = node;
  const { program, types } = frame.search;
  const at = tokenOf(node, frame);
  const args = argumentsOf(node.args, frame);
  if (callee.kind !== "name" && callee.kind !== "member") return callValue(evaluate(callee, frame), args, at, frame);

  const { name } = callee;
  const object = callee.kind === "member" ? evaluate(callee.object, frame) : undefined;
  const declared = object ? methodsOf(object, name.name, frame) : declaredAs(name, frame);
  const holders = templateHoldersOf(name, frame);
  const isStranger = !object && isOfAnotherLibrary(name, declared, frame);
  const library: LibraryCall = { name: name.name, object, args, nodes: node.args, holders, at, isStranger };
  if (isDeviceApi(name.name)) return callLibrary(library, frame);
  bindExplicit(name, declared, at, frame);
  if (!isStranger && /^make_(unique|shared)$/.test(name.name)) return makeOnHeap(name, args, at, frame);

  const variables = declared.filter(({ kind }) => kind === "variable");
  if (variables.some((each) => types.meaningOf(each).records.length > 0)) {
    const functor = object ? memberOf(object, name.name, at, frame) : evaluate(callee, frame);
    if (functor.kind === "inner") return callValue(functor, args, at, frame);
  }
  if (variables.length > 0)
    return callValue(
      eitherOf(
        variables.map((each) => valueOfVariable(each, frame)),
        at,
        frame,
      ),
      args,
      at,
      frame,
    );
  const type = typeIn(tokensOf(callee, frame), frame);
  const namesType =
    !object && (isContainer(name.name) || program.lookup(name.name, frame.scope, frame.file, true).length > 0);
  if (namesType) {
    const [only] = args;
    const isScalar = types.meaningOf(type).records.length === 0 && !isContainer(name.name);
    if (only && isScalar) return cast(type, only.value, at, frame);
    fill(type, args, frame);
    return checkedType(type, at, frame);
  }
  // C lets a file call a function that it has not declared.
  const isUndeclared = !object && declared.length === 0 && name.qualifiers.length === 0;
  const functions =
    isUndeclared && args.some(({ value }) => typeBehind(value)) ? program.searchFor(name.name) : declared;
  const receiver = object ?? frame.search.selfOf(frame.locals);
  const result = callDefinitions(program.definitionsOf(functions), args, holders, frame, receiver);
  if (result) return result;
  const returned = declared.map((each) => types.meaningOf(each).holder).find(Boolean);
  if (returned) frame.search.depends(returned, `also comes from '${name.name}', which the project does not define`, at);
  for (const argument of declared.length > 0 ? args : []) checkPointersIn(argument, name.name, frame);
  return callLibrary(library, frame);
}

/** Whether a function cannot be the standard library's, though it may have the name of one. */
function isOfAnotherLibrary({ name, qualifiers }: QualifiedName, declared: readonly Declared[], frame: Frame): boolean {
  if (name === "assert" || name === "hipLaunchKernelGGL") return false;
  const isCpp = frame.search.program.project.mayBeCpp(frame.file.source);
  return declared.length > 0 || !isCpp || !STANDARD_NAMESPACE.test(qualifiers.at(-1) ?? "");
}

function makeOnHeap(name: QualifiedName, args: readonly Argument[], at: Token, frame: Frame): Value {
  const type = typeIn(templateArgumentsOf(name) ?? [], frame);
  fill(type, args, frame);
  const made = checkedType(type, at, frame);
  if (made.kind !== "typed") return made;
  requireHeapAlignment(made.type, "new", at, frame);
  return { ...made, isContainer: true };
}

/** A library whose header the project has knows the members of a struct, and so where they point. */
function checkPointersIn({ value, at }: Argument, name: string, { search }: Frame): void {
  const members = value.kind === "other" ? (value.records?.[0]?.members.filter(isData) ?? []) : [];
  const type = members.map((member) => search.types.meaningOf(member).holder).find(Boolean);
  if (type) search.depends(type, `is also reached by '${name}', which the project does not define`, at);
}

function methodsOf(object: Value, name: string, { search }: Frame): readonly Declared[] {
  if (object.kind === "typed" && object.isContainer && /^(data|size|c?begin|c?end|get|at|reset|swap)$/.test(name))
    return [];
  const records = object.kind === "inner" ? search.types.meaningOf(object.member).records : recordsOf(object);
  return object.kind === "buffer" ? [] : search.program.membersOf(records, name);
}

/** For each explicit argument of a template, the holder that it is. */
function templateHoldersOf(name: QualifiedName, frame: Frame): (string | undefined)[] {
  return splitList(templateArgumentsOf(name) ?? []).map(
    (words) => frame.search.types.meaningOf(typeIn(words, frame)).holder,
  );
}

function callValue(callee: Value, args: readonly Argument[], at: Token, frame: Frame): Value {
  const { program, types } = frame.search;
  const records = callee.kind === "inner" ? types.meaningOf(callee.member).records : recordsOf(callee);
  const operators = program.definitionsOf(program.membersOf(records ?? [], "operator()"));
  const result = callDefinitions(callee.kind === "function" ? callee.definitions : operators, args, [], frame, callee);
  const name = callee.kind === "typed" ? "operator()" : at.text;
  if (result && !(callee.kind === "function" && callee.mayBeForeign)) return result;
  return callLibrary({ name, object: callee, args, nodes: [], holders: [], at }, frame);
}

/** Makes an object of a type from some values. */
export function construct(type: WrittenType, args: readonly Argument[], at: Token, frame: Frame): Value {
  const { program, types } = frame.search;
  const meaning = types.meaningOf(type);
  const [record] = meaning.foreign.some(isContainer) ? [] : meaning.records;
  const constructors = record ? program.definitionsOf(program.membersOf([record], record.name)) : [];
  const object = valueOfType(meaning);
  if (callDefinitions(constructors, args, [], frame)) return object;
  const name = object.kind === "typed" ? "assign" : (record?.name ?? meaning.foreign[0] ?? at.text);
  return callLibrary(
    { name, object: object.kind === "typed" ? object : undefined, args, nodes: [], holders: [], at },
    frame,
  );
}

/** Goes into those of some overloads that the arguments may fit. Undefined if there is none. */
export function callDefinitions(
  definitions: readonly FunctionText[],
  args: readonly Argument[],
  holders: readonly (string | undefined)[],
  frame: Frame,
  object?: Value,
): Value | undefined {
  const { search } = frame;
  const fitting = overloadsFor(definitions, args, frame);
  const retyped = args.find(({ value }) => value.kind === "retyped");
  if (retyped?.value.kind === "retyped" && fitting.length > 1)
    search.depends(retyped.value.type, `has the type of '${retyped.value.member.name.text}' relied on`, retyped.at);
  const results = fitting.map((definition) => enter(definition, args, holders, frame, object));
  return fitting[0] && eitherOf(results, fitting[0].result.name, frame);
}

function overloadsFor(
  definitions: readonly FunctionText[],
  args: readonly Argument[],
  { search }: Frame,
): readonly FunctionText[] {
  const takesEnough = definitions.filter(
    ({ parameters }) =>
      parameters.length >= args.length ||
      parameters.at(-1)?.isPack ||
      !args.slice(parameters.length).some(({ value }) => typeBehind(value)),
  );
  const isExact = ({ parameters }: FunctionText): boolean =>
    args.every(({ value }, index) => {
      const meaning = parameters[index] && search.types.meaningOf(parameters[index]);
      return value.kind !== "typed" || (meaning?.holder !== undefined && meaning.generics.length === 0);
    });
  const sameCount = takesEnough.filter(({ parameters }) => parameters.length === args.length);
  const candidates = sameCount.length > 0 ? sameCount : takesEnough;
  return candidates.some(isExact) ? candidates.filter(isExact) : candidates;
}

function enter(
  definition: FunctionText,
  args: readonly Argument[],
  holders: readonly (string | undefined)[],
  frame: Frame,
  object: Value | undefined,
): Value {
  const { search } = frame;
  const { parameters, generics, result } = definition;
  const self = object?.kind === "inner" && definition.owner ? object : undefined;
  for (const [index, generic] of generics.entries()) {
    const holder = holders[index];
    if (holder) search.bind(generic, holder);
  }
  bindFromSignatures(definition, args, search);
  // Numbers tell how far a callee goes into a member. Elsewhere they would only multiply the calls to follow.
  const keepsNumbers =
    (self !== undefined || args.some(({ value }) => value.kind === "inner" && value.counts.length > 0)) &&
    !isRecursive(definition, frame);
  const matters = (value: Value): boolean =>
    typeBehind(value) !== undefined ||
    (value.kind === "number" ? keepsNumbers || isZero(value) : value.kind !== "inner");
  const { locals } = definition.isLambda
    ? frame
    : search.activate(
        definition,
        args.map(({ value }) => (matters(value) ? value : OTHER)),
        self,
      );
  for (const [index, argument] of args.entries()) {
    const parameter = parameters[index] ?? parameters.at(-1);
    if (!parameter) continue;
    if (argument.value.kind !== "number") put(parameter, argument, { ...frame, locals }, frame);
    else if (matters(argument.value) && !definition.isLambda)
      search.store(parameter, argument.value, locals, argument.at);
  }
  const declared = valueOfType(search.types.meaningOf(result));
  const stored = search.stored(result, locals);
  return declared.kind === "typed" || !stored || (stored.kind === "other" && !has(result, /^auto$/))
    ? declared
    : stored;
}

function isRecursive(definition: FunctionText, { scope }: Frame): boolean {
  return scope.within === definition;
}
