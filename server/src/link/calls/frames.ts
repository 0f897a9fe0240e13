import type { FunctionFact, Statement, Variable } from "../../index/summary";
import { isNumber, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import { type Cell, rootCell } from "./cells";
import { converted, type Site } from "./conversions";
import { evaluate } from "./evaluate";
import { execute } from "./execute";
import { deduce, type Generics, genericsOfHolder, isGeneric, substituted } from "./generics";
import type { Invocation } from "./model";
import type { Frame, Run } from "./run";
import { joined } from "./state";
import { isKernel } from "./unfollowed";
import { eitherValue, type Origin, UNKNOWN, type Value } from "./values";

/** Entering functions: their type arguments, their parameters and their results. */

function newFrame(run: Run, fn: FunctionFact, self: Cell | undefined, generics: Generics, caller?: Invocation): Frame {
  const depth = caller ? caller.frame.depth + 1 : 0;
  return { run, fn, variables: new Map(), owned: [], self, generics, caller, depth, returned: [], jumps: {} };
}

/** Runs a function with nothing known of its arguments, on an object of a class. */
export function enterFirst(run: Run, body: Statement, holder: TypeFact | undefined): void {
  const { root: fn } = run;
  const self = holder && rootCell(run.newRoot("outside"), holder, "", "element");
  const frame = newFrame(run, fn, self, new Map());
  for (const { id, name, type = { kind: "generic", name: "auto" } as const } of fn.parameters)
    frame.variables.set(id, rootCell(run.newRoot("outside", fn), type, name, "variable"));
  execute(body, frame);
  const mayHoldHandle = ({ type, origins }: Value): boolean =>
    !isNumber(type) && origins !== undefined && origins.length > 0;
  if (run.madeCount > 0 && frame.returned.some(mayHoldHandle)) run.needsCallers = true;
  const kernels = frame.returned.filter((value) => isKernel(value, frame));
  run.effects.results.push(...kernels.map(({ origins }) => origins));
  run.needsCallers ||= kernels.length > 0;
}

/** Runs a function as a part of its caller. */
export function enter(fn: FunctionFact, body: Statement, self: Cell | undefined, invocation: Invocation): Value {
  const { run } = invocation.frame;
  run.entered.add(fn.key);
  const generics = genericsFor(fn, self?.type, invocation);
  const { holder } = fn;
  // A caller may know the object only by a base, or by no class at all.
  const isKnown = holder?.kind !== "class" || run.context.classes.asBase(self?.type, holder.key);
  const own = self && holder && !isKnown ? { ...self, type: substituted(holder, generics) } : self;
  return finish(
    newFrame(run, fn, own, generics, invocation),
    fn.parameters,
    body,
    withPackConverted(fn, own?.type, invocation),
  );
}

/** The types of a pack may be stated, for the function or for its class, and are then not those of the arguments. */
function withPackConverted(fn: FunctionFact, object: TypeFact | undefined, invocation: Invocation): Invocation {
  const start = fn.parameters.findIndex(({ isPack }) => isPack);
  const pack = fn.parameters[start]?.type;
  if (pack?.kind !== "generic") return invocation;
  const { holder } = fn;
  const ofHolder = genericsOfHolder(fn);
  const instance =
    holder?.kind === "class" ? invocation.frame.run.context.classes.asBase(object, holder.key) : undefined;
  const own = fn.generics.filter((name) => !ofHolder.includes(name));
  const stated = ofHolder.includes(pack.name)
    ? (instance?.args ?? []).slice(ofHolder.indexOf(pack.name))
    : invocation.typeArguments.slice(own.indexOf(pack.name));
  const args = invocation.args.map((value, index) => {
    const type = stated[index - start];
    // `A...` hands on a pack of types, which is mostly that of the arguments themselves.
    return type && !stated.some(isGeneric) ? converted(value, type, invocation) : value;
  });
  return { ...invocation, args };
}

export function enterLambda({ lambda, frame: maker }: Origin & { kind: "lambda" }, invocation: Invocation): Value {
  const fn = { ...maker.fn, result: UNKNOWN_TYPE };
  const { lambdasUnderWay } = maker.run;
  const frame = { ...newFrame(maker.run, fn, maker.self, maker.generics, invocation), variables: maker.variables };
  // A lambda may declare a type for its result, which is not in its summary.
  lambdasUnderWay.add(lambda);
  const result = finish(frame, lambda.parameters, lambda.body, invocation);
  lambdasUnderWay.delete(lambda);
  return isNumber(result.type) ? { ...result, type: UNKNOWN_TYPE, cell: undefined } : result;
}

/** What is neither given nor can be deduced is unknown. */
export function genericsFor(
  fn: FunctionFact,
  object: TypeFact | undefined,
  { args, typeArguments, frame }: Invocation,
): Generics {
  const { classes } = frame.run.context;
  const generics: Generics = new Map();
  if (fn.holder && object) deduce(fn.holder, object, generics, classes);
  const ofHolder = genericsOfHolder(fn);
  const own = fn.generics.filter((name) => !ofHolder.includes(name));
  for (const [index, type] of typeArguments.entries()) if (own[index]) generics.set(own[index], type);
  for (const [index, { type, isPack, isReference }] of fn.parameters.entries()) {
    const given = args[index]?.type;
    if (type && given && !isPack) deduce(type, isReference ? given : decayed(given), generics, classes);
  }
  for (const name of [...own, ...ofHolder]) if (!generics.has(name)) generics.set(name, UNKNOWN_TYPE);
  return generics;
}

function decayed(type: TypeFact): TypeFact {
  return type.kind === "array" ? { kind: "pointer", element: type.element } : type;
}

function finish(frame: Frame, parameters: readonly Variable[], body: Statement, invocation: Invocation): Value {
  const { run } = frame;
  const { arm } = run;
  const { args } = invocation;
  for (const [index, parameter] of parameters.entries()) {
    if (parameter.isPack) {
      const pack = run.cellOf({
        type: parameter.type?.kind === "generic" ? parameter.type : UNKNOWN_TYPE,
        items: args.slice(index),
      });
      frame.variables.set(parameter.id, pack);
      frame.owned.push(pack);
      continue;
    }
    const value = args[index] ?? (parameter.fallback ? evaluate(parameter.fallback, frame) : UNKNOWN);
    // A message names the caller's variable.
    const named = value.cell?.name ? { ...parameter, name: value.cell.name } : parameter;
    frame.variables.set(parameter.id, cellFor(named, value, frame, invocation));
  }
  execute(body, frame);
  run.state = joined(run.state, frame.jumps.return);
  run.arm = arm;
  for (const { key } of frame.owned) run.state?.delete(key);
  const [first = UNKNOWN, ...others] = frame.returned;
  return others.reduce(eitherValue, first);
}

export function typeFor({ type, isReference }: Variable, value: Value | undefined, { generics }: Frame): TypeFact {
  if (type) return substituted(type, generics);
  if (!value) return UNKNOWN_TYPE;
  return isReference ? value.type : decayed(value.type);
}

/** The cell of a parameter or a variable that is given a value. A reference shares the value's own. */
export function cellFor(variable: Variable, value: Value, frame: Frame, site: Site): Cell {
  const { run } = frame;
  const type = typeFor(variable, value, frame);
  const result = converted(value, type, site);
  const bytesOf = (each: TypeFact): number | undefined => run.context.classes.bytesOf(each);
  const isCopy = isNumber(type) && (type.kind !== value.type.kind || bytesOf(type) !== bytesOf(value.type));
  const shared = result.cell ?? (value.type.kind === "class" ? undefined : value.cell);
  if (variable.isReference && shared && !isCopy) {
    const keepsType = type.kind === "unknown" || (type.kind === "class" && shared.type.kind === "class");
    return keepsType ? shared : { ...shared, type };
  }
  const cell = run.newCell(type, variable.name || "_");
  frame.owned.push(cell);
  run.initialise(cell, result);
  return cell;
}
