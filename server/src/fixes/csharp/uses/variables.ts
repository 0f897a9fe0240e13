import { callsOf } from "./call-sites";
import { type Place, type Stretch, textOf } from "./code";
import {
  bodyOf,
  declaredType,
  hasModifier,
  isExtension,
  isInitialised,
  isScalar,
  lambdaParameters,
  meetsNativeCode,
  ownerOf,
  parameterAt,
  parameterListOf,
  parametersAt,
  returnerOf,
  valueGivenAt,
} from "./declarations";
import { bare, chainEnd, chainStart, expressionFrom } from "./extents";
import { ADDRESS_TYPE, SMALL_INTEGER } from "./library";
import { requireAddress, requireSize } from "./sources";
import type { Role, Trace } from "./trace";
import { trackType, trackTypeParameter } from "./types";
import { follow } from "./values";

export const INACTIVE = "named in code that #if leaves out";

/** Follows every use of a variable, a member or a function's result, and checks what it is given. */
export function track(trace: Trace, declaration: Place, role: Role): void {
  const { code, at } = declaration;
  if (!trace.isFirst(declaration, `tracked ${role}`)) return;
  trace.mark({ code, from: at, to: at + 1 }, role);
  const owner = ownerOf(declaration);
  const isFunction = parameterListOf(declaration) !== undefined;
  const isStored = !isFunction && !hasModifier(declaration, "static") && code.text(at + 1) !== "=>";
  const hasLayout = owner?.keyword === "struct" || owner?.attributes.some(({ name }) => name === "StructLayout");
  if (role === "value" && owner) trace.valueNames.add(code.text(at));
  if (owner && hasLayout && isStored) {
    if (role === "value") trackType(trace, owner);
    else trace.depends(declaration, `known to '${owner.name.text}' only by its ${role}`);
  }
  // Serialisers, and the `ToString` of a record, read public members without naming them.
  if (role === "size" && owner && isStored && hasModifier(declaration, "public"))
    trace.depends(declaration, `measured for a public member of '${owner.name.text}'`);
  if (role === "size" && SMALL_INTEGER.test(textOf(declaredType(declaration) ?? { code, from: at, to: at })))
    trace.depends(declaration, "measured, and its size is put into a small integer");
  trace.schedule("values", () => {
    const hidden = trace.codebase.inactiveUseOf(declaration);
    if (hidden) trace.depends(hidden.span, INACTIVE);
    const uses = trace.codebase.usesOf(declaration);
    for (const use of uses) {
      const end = use.code.afterName(use.at);
      const to = isFunction && use.code.text(end) === "(" ? use.code.after(end) : end;
      follow(trace, { code: use.code, from: chainStart(use.code, use.at + 1), to }, role);
    }
    if (role === "value" && !owner) checkDefiniteAssignment(trace, declaration, uses);
    const initial = valueGivenAt(declaration);
    if (initial) receive(trace, initial, role);
    checkBody(trace, declaration, role);
    checkCallers(trace, declaration, role);
  });
}

/** A value, a size or an address is put into something that is declared. */
export function flowInto(trace: Trace, declaration: Place, role: Role): void {
  const type = declaredType(declaration);
  if (role === "value" && isScalar(declaration)) return;
  const { callee } = parameterAt(declaration) ?? {};
  const isGeneric = role === "value" && callee?.code.text(callee.at + 1) === "<";
  for (const { code, from, to } of isGeneric ? callee.code.items(callee.at + 1) : [])
    if (type && code.occurrences(code.text(from)).some((at) => type.from <= at && at < type.to))
      trackTypeParameter(trace, { code, at: to - 1 });
  const isUntyped = role === "value" && type !== undefined && ADDRESS_TYPE.test(textOf(type));
  track(trace, declaration, isUntyped ? "address" : role);
}

/** Checks an expression that is put into something with a role. */
export function receive(trace: Trace, source: Stretch, role: Role): void {
  if (role === "address") requireAddress(trace, source);
  else if (role === "size") requireSize(trace, source);
  else trackReceivers(trace, source);
}

/** An argument or a delegate may be handed a value without naming its type: `x => ...`, `out var x` or a generic method. */
export function trackReceivers(trace: Trace, expression: Stretch): void {
  const { code, from, to } = bare(expression);
  const last = { code, at: to - 1 };
  const isMethodGroup = code.isName(last.at) && chainStart(code, to) === from;
  const methods = isMethodGroup ? trace.codebase.functionsCalled(code.text(last.at)) : [];
  const parameters = methods
    .filter((method) => trace.codebase.means(last, method) !== "no")
    .flatMap((method) => parametersAt(method.code, parameterListOf(method) ?? -1));
  const declared = code.text(from) === "out" && declaredType(last) ? [last] : [];
  for (const each of [...(lambdaParameters({ code, from, to }) ?? []), ...declared, ...parameters])
    if (each.code.text(each.at) !== "_" && isOpenlyTyped(each)) flowInto(trace, each, "value");
}

/** Whether a declaration's type is inferred or fits any value. One that names the struct is found by that name. */
function isOpenlyTyped(declaration: Place): boolean {
  const type = declaredType(declaration);
  const { callee } = parameterAt(declaration) ?? {};
  return !type || /^(var|object|dynamic|void\*)/.test(textOf(type)) || callee?.code.text(callee.at + 1) === "<";
}

/** What a function or a property gives back, and what a property's setter is given. */
function checkBody(trace: Trace, declaration: Place, role: Role): void {
  if (parameterListOf(declaration) !== undefined) checkCrossing(trace, declaration, "result");
  const body = bodyOf(declaration);
  if (!body) return;
  const { code } = body;
  const isProperty = parameterListOf(declaration) === undefined;
  for (let at = body.from; at < body.to; at++) {
    const text = code.text(at);
    const returner = /^(return|=>)$/.test(text) && code.text(at + 1) !== "{" ? returnerOf({ code, at }) : undefined;
    const isSetter = /^(set|init)$/.test(code.text(at - 1));
    if (returner && "at" in returner && returner.at === declaration.at && !isSetter)
      receive(trace, expressionFrom(code, at + 1), role);
    else if (isProperty && /^(value|field)$/.test(text) && code.text(at - 1) !== ".")
      follow(trace, { code, from: at, to: at + 1 }, role);
  }
}

/** What the callers give for a parameter, and what a callee gives for `out S s`. */
function checkCallers(trace: Trace, declaration: Place, role: Role): void {
  const { code, at } = declaration;
  const parameter = parameterAt(declaration);
  if (!parameter) {
    const type = declaredType(declaration);
    const isOfLambda = code.text(code.after(code.opener(at))) === "=>";
    if (type && hasModifier(declaration, "out") && !isOfLambda) follow(trace, { ...type, to: at + 1 }, role);
    // A lambda's parameter, a loop's variable or a pattern's is given its size or address out of sight.
    else if (role !== "value" && !/^[=;]$/.test(code.text(at + 1)) && !ownerOf(declaration))
      trace.unreadable(declaration);
    return;
  }
  const { callee, index } = parameter;
  checkCrossing(trace, callee, index);
  const { calls, others } = callsOf(callee, trace.codebase);
  const hidden = trace.codebase.inactiveUseOf(callee);
  if (hidden) trace.depends(hidden.span, INACTIVE);
  if (role !== "value" && (others[0] || calls.length === 0)) trace.unreadable(others[0] ?? declaration);
  for (const call of calls)
    for (const { argument, index: position } of call.bindTo(callee))
      if (position === index && !(isExtension(callee) && index === 0)) receive(trace, argument, role);
}

/** Where a function's other side is native code, that must take the twin. */
function checkCrossing(trace: Trace, name: Place, index: number | "result"): void {
  const entry = trace.codebase.importAt(name);
  if (!entry && !meetsNativeCode(name)) return;
  trace.schedule("verdicts", () => {
    if (entry && trace.native.importTakes(entry, index, trace.types)) return;
    const verb = index === "result" ? "taken from" : "passed to";
    trace.depends(name, `${verb} '${name.code.text(name.at)}', which is not known to use the new layout`);
  });
  for (const { args } of callsOf(name, trace.codebase).calls) trace.nativeCalls.push(args);
}

/** After `S s; s.A = 1;` the variable counts as assigned only if every field is, so a new one would not compile. */
function checkDefiniteAssignment(trace: Trace, declaration: Place, uses: readonly Place[]): void {
  const { code, at } = declaration;
  const isParameter = parameterAt(declaration) !== undefined;
  const startsUnset = isParameter ? hasModifier(declaration, "out") : /^[;,]$/.test(code.text(at + 1));
  if (!startsUnset || (!isParameter && code.text(code.opener(at)) === "(")) return;
  const [first] = uses;
  const isSetWhole = first && (code.text(first.at + 1) === "=" || code.text(first.at - 1) === "out");
  const depthOf = (start: number): number => {
    let depth = 0;
    for (let open = start; open >= 0; open = code.opener(open)) if (code.text(open) === "{") depth++;
    return depth;
  };
  const isAlways = first && /^[;{}(,]$/.test(code.text(first.at - (code.text(first.at - 1) === "out" ? 2 : 1)));
  // A parameter stands outside the braces of its body.
  const ownDepth = isParameter ? depthOf(at) + 1 : depthOf(at);
  if (isSetWhole && isAlways && depthOf(first.at) <= ownDepth) return;
  const filled = uses.find(isFieldSet);
  if (filled) trace.depends(filled, "filled field by field, which a new field would stop from compiling", "fields");
}

/** Whether a variable is named in order to set one of its fields. */
export function isFieldSet({ code, at }: Place): boolean {
  const isSet = code.text(chainEnd(code, at + 1)) === "=" || code.text(chainStart(code, at + 1) - 1) === "out";
  return code.text(at + 1) === "." && isSet;
}

/** An expression with a role is assigned to what ends just before `sign`. */
export function assignAt(trace: Trace, sign: Place, role: Role): void {
  const { code } = sign;
  // A property's initialiser comes after its accessors.
  const name = { code, at: code.text(sign.at - 1) === "}" ? code.partner(sign.at - 1) - 1 : sign.at - 1 };
  const target = { code, from: chainStart(code, name.at + 1), to: name.at + 1 };
  const assign = (): void => {
    const declaration = code.isName(name.at) ? trace.codebase.declarationOf(name) : undefined;
    // A struct may tell native code its own size.
    const isField = declaration ? ownerOf(declaration) : target.from < name.at || isInitialised(name);
    if (role === "size" && isField && trace.fieldNames.has(code.text(name.at))) return;
    if (declaration) flowInto(trace, declaration, role);
    else trace.unreadable(target);
  };
  const made = code.after(code.opener(sign.at));
  if (declaredType(name)) assign();
  // In `new() { [key] = value }` it goes into the object that is made.
  else if (role === "value" && code.text(target.from) === "[")
    follow(trace, { code, from: chainStart(code, made), to: made }, role);
  // `address += size` is judged from the address.
  else if (role === "size" && code.text(sign.at) !== "=")
    trace.schedule("verdicts", () => trace.has(target, "address") || assign());
  else if (textOf(target) !== "_") trace.schedule("sources", () => trace.has(target, role) || assign());
}
