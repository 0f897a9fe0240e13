import { membersOf, simpleNameOf } from "../../../languages/csharp/members";
import { nameOf, type TypeDeclaration } from "../../../languages/csharp/syntax";
import { ifCertain } from "../../../model/certainty";
import { slotsOf } from "../../../semantics/csharp/storage";
import type { Definition } from "../../../semantics/csharp/types";
import { CallSite } from "./call-sites";
import { passTypeArgument } from "./calls";
import { type Place, type Stretch, textOf, tokensIn } from "./code";
import { inactiveIn } from "./codebase";
import { numberOf } from "./constants";
import { bodyOf, declaredType, lambdaParameters, ownerOf, parameterListOf, typeAround } from "./declarations";
import { chainEnd, creationEnd, isCast, isPrefix, operandEnd, suffixEnd, typeEnd, typeStart } from "./extents";
import { CONTAINERS } from "./library";
import { requireAddress } from "./sources";
import type { Trace } from "./trace";
import { follow } from "./values";
import { INACTIVE, track, trackReceivers } from "./variables";

const MOST_ON_STACK = 4096;

/** Follows every place that names a type, and what the type's own code does with its fields. */
export function trackType(trace: Trace, part: TypeDeclaration): void {
  const { codebase } = trace;
  const declaration = codebase.placeOf(part.name);
  const definition = declaration.code.assembly.compilation.definitionOf(part);
  if (trace.types.has(definition)) return;
  trace.types.add(definition);
  knowMembers(trace, definition);
  for (const { syntax } of slotsOf(definition)) trace.fieldNames.add(nameOf(syntax.name));
  trace.schedule("types", () => {
    trackName(trace, nameOf(part.name), (use) => mayName(use, definition));
    for (const each of definition.parts) readOwnCode(trace, each);
  });
}

function knowMembers(trace: Trace, definition: Definition): void {
  for (const name of definition.parts.flatMap(membersOf).map(simpleNameOf)) if (name) trace.memberNames.add(name);
  for (const { syntax } of slotsOf(definition)) trace.memberNames.add(nameOf(syntax.name));
}

function trackName(trace: Trace, name: string, isMeant: (use: Place) => boolean): void {
  const hidden = trace.codebase.inactiveWord(name);
  if (hidden) trace.depends(hidden.span, INACTIVE);
  for (const { file } of trace.codebase.codesNaming(name)) {
    const offset = file.damage[0] ?? file.cutAt;
    if (offset !== undefined)
      trace.depends({ file: file.file, offset, length: 0 }, "named in a file that cannot be read in full");
  }
  for (const code of trace.codebase.codesNaming(name))
    for (const at of code.occurrences("GetType"))
      if (code.text(at + 2).includes(name)) trace.depends({ code, at }, "looked at through reflection");
  for (const use of trace.codebase.placesOf(name).filter(isMeant)) useName(trace, use);
}

/** Follows a type parameter through the generic method or type that declares it. */
export function trackTypeParameter(trace: Trace, parameter: Place): void {
  const { code, at } = parameter;
  if (!trace.isFirst(parameter, "type parameter")) return;
  const generic = { code, at: code.opener(at) - 1 };
  const part = typeAround(generic);
  const isOfType = part !== undefined && part.name === code.tokens[generic.at];
  const from = isOfType ? generic.at : (declaredType(generic)?.from ?? generic.at);
  const to = isOfType ? code.tokens.indexOf(part.tokens.at(-1) ?? part.name) : bodyOf(generic)?.to;
  if (to === undefined || (isOfType && part.modifiers.has("partial"))) {
    trace.unreadable(parameter);
    return;
  }
  if (isOfType) knowMembers(trace, code.assembly.compilation.definitionOf(part));
  const hidden = inactiveIn({ code, from, to }).find(({ text }) => text === code.text(at));
  if (hidden) trace.depends(hidden.span, INACTIVE);
  const isUse = (each: number): boolean => from <= each && each < to && each !== at && code.text(each - 1) !== "where";
  for (const each of code.occurrences(code.text(at)).filter(isUse))
    trace.schedule("types", () => useName(trace, { code, at: each }));
}

/** False where the word is known to be another type, or a variable or a member of the same name. */
function mayName(use: Place, definition: Definition): boolean {
  const { code, at } = use;
  const path = { code, from: typeStart(code, at + 1), to: code.afterName(at) };
  if (path.from > at || declaredType(use) || parameterListOf(use) !== undefined) return false;
  if (typeAround(use)?.name === code.tokens[at] || typeAround(use)?.keyword === "enum") return false;
  const type = ifCertain(() => code.expressions.typeNamed(tokensIn(path)));
  if (type?.kind === "named" && type.definition !== definition) return false;
  const isDeclaring = code.isName(suffixEnd(code, path.to)) || code.text(path.from - 1) === "new";
  const isElsewhere = path.from < at && !definition.fullName.split(".").includes(code.text(at - 2));
  if (type?.kind !== "named" && isElsewhere && code.text(at - 1) === ".") return false;
  return isDeclaring || !isOnlyValue(path);
}

/** Whether a name stands where no type can: it is set, handed on, or reached through a variable. */
function isOnlyValue({ code, from, to }: Stretch): boolean {
  const [before, next] = [code.text(from - 1), code.text(to)];
  if (code.text(code.opener(from)) === "<" || /^(typeof|sizeof|default)$/.test(code.text(from - 2))) return false;
  if (isCast(code, from - 1) || /^(is|as|stackalloc|static|not)$/.test(before)) return false;
  if (next === "=" || (next === ":" && before !== ":")) return true;
  const first = code.tokens[from];
  return first !== undefined && ifCertain(() => code.expressions.variable(first)) !== undefined;
}

function useName(trace: Trace, { code, at }: Place): void {
  // What a static member does is judged where it is declared.
  if (code.text(code.afterName(at)) === ".") return;
  useType(trace, { code, from: typeStart(code, at + 1), to: suffixEnd(code, code.afterName(at)) });
}

/** Judges one written type that is, or is made from, a tracked one. */
function useType(trace: Trace, type: Stretch): void {
  const { code, from, to } = type;
  const [before, next] = [code.text(from - 1), code.text(to)];
  const open = code.opener(from);
  const part = typeAround({ code, at: from });
  const isBracketed = before === "(" && next === ")";
  if (code.text(open) === "<") useAsTypeArgument(trace, type);
  else if (before === "new" || before === "stackalloc") useInCreation(trace, type);
  else if (part?.keyword === "delegate") trackType(trace, part);
  else if (code.isName(to) && !(/^(and|or|when)$/.test(next) && /^(is|not|case)$/.test(before)))
    trackDeclared(trace, { code, at: to });
  else if (isBracketed && isCast(code, open)) useInCast(trace, type);
  else if (isBracketed) useInOperator(trace, { code, from: open - 1, to: to + 1 });
  else if (before === "as") follow(trace, { code, from: from - 2, to }, "value");
  else if (before === "=" && code.text(from - 3) === "using") trackName(trace, code.text(from - 2), isAliasUse);
  else if (part && (next === "this" || isBase(type, part))) trackType(trace, part);
  else if (next !== "operator" && !/^(is|not|case|operator|static|~)$/.test(before)) trace.unreadable(type);
}

function isAliasUse(use: Place): boolean {
  return use.code.text(use.at - 1) !== "using" && use.code.text(use.at - 1) !== "." && !declaredType(use);
}

/** Whether a type is listed after the colon in the head of another. */
function isBase({ code, from }: Stretch, part: TypeDeclaration): boolean {
  return /^[:,]$/.test(code.text(from - 1)) && code.opener(from) === code.opener(code.indexOf(part.name));
}

/** `S a, b;` declares each of its names, and `S I.Member` the last word. */
function trackDeclared(trace: Trace, first: Place): void {
  const { code } = first;
  const isExplicit = code.text(code.afterName(first.at)) === "." && ownerOf(first) !== undefined;
  track(trace, isExplicit ? { code, at: code.nameBefore(typeEnd(code, first.at)) } : first, "value");
  if (!/^[,=[]$/.test(code.text(first.at + 1))) return;
  const open = code.opener(first.at);
  if (code.text(open) === "(" && !/^(for|fixed|using)$/.test(code.text(open - 1))) return;
  for (let at = code.find(first.at, /^[,;]$/); code.text(at) === ","; at = code.find(at + 1, /^[,;]$/))
    track(trace, { code, at: at + 1 }, "value");
}

function useAsTypeArgument(trace: Trace, argument: Stretch): void {
  const { code } = argument;
  const open = code.opener(argument.from);
  const index = code.items(open).findIndex(({ to }) => to >= argument.to);
  const call = CallSite.at({ code, at: open - 1 });
  if (call && !call.isCreation) passTypeArgument(trace, call, index);
  else useInGenericType(trace, argument, index);
}

function useInGenericType(trace: Trace, argument: Stretch, index: number): void {
  const { code } = argument;
  const open = code.opener(argument.from);
  const name = code.text(open - 1);
  const generic = { code, from: typeStart(code, code.after(open)), to: suffixEnd(code, code.after(open)) };
  const named = ifCertain(() => code.expressions.typeNamed(tokensIn({ ...generic, to: code.after(open) })));
  const own =
    named?.kind === "named" && !named.isBuiltIn ? trace.codebase.placeOf(named.definition.parts[0].name) : undefined;
  const parameter = own?.code.items(own.at + 1)[index];
  if (parameter) trackTypeParameter(trace, { code: parameter.code, at: parameter.to - 1 });
  else if (!CONTAINERS.has(name)) trace.depends(argument, `a type argument of '${name}'`);
  if (index === 0 && /KeyValuePair|Dictionary/.test(name)) trace.depends(argument, `the key of a '${name}'`);
  if (name === "HashSet") trace.depends(argument, "compared by a 'HashSet'", "equality");
  if (code.text(generic.to) !== ".") useType(trace, generic);
}

function useInCreation(trace: Trace, type: Stretch): void {
  const { code, from, to } = type;
  const args = code.text(to) === "(" ? code.items(to) : [];
  if (args[0] && args.length === 2 && /Span</.test(textOf(type))) requireAddress(trace, args[0]);
  const length =
    code.text(from - 1) === "stackalloc" ? code.items(code.partner(creationEnd(code, to) - 1))[0] : undefined;
  if (length && (numberOf(length, trace.codebase) ?? 0) > MOST_ON_STACK)
    trace.depends(type, "kept in an array that may outgrow the stack");
  for (const argument of args) if (lambdaParameters(argument)) trackReceivers(trace, argument);
  trace.mark(type, "value");
  follow(trace, { code, from: from - 1, to: creationEnd(code, to) }, "value");
}

function useInCast(trace: Trace, type: Stretch): void {
  const { code, from, to } = type;
  const operand = { code, from: to + 1, to: operandEnd(code, to + 1) };
  if (code.text(to - 1) === "*") requireAddress(trace, operand);
  else trackReceivers(trace, operand);
  trace.mark(type, "value");
  follow(trace, { code, from: from - 1, to: operand.to }, "value");
}

/** `sizeof(S)` and its kin. */
function useInOperator(trace: Trace, whole: Stretch): void {
  const { code, from } = whole;
  const operator = code.text(from);
  if (operator === "sizeof") follow(trace, whole, "size");
  else if (operator === "default") follow(trace, whole, "value");
  else if (operator === "typeof") {
    const open = code.opener(from);
    const effect = code.text(open) === "(" ? new CallSite(code, open).effect : undefined;
    if (effect === "measures" || effect === "loads") follow(trace, whole, "value");
    else trace.depends(whole, "looked at through reflection");
  } else if (operator !== "nameof") trace.unreadable(whole);
}

/** Inside a type, `this` is a value, and a field can be named alone. */
function readOwnCode(trace: Trace, part: TypeDeclaration): void {
  const { code, at: start } = trace.codebase.placeOf(part.name);
  const end = code.after(code.find(start, /^[{;]$/));
  for (let at = start; at < end; at++) {
    const isThis = code.text(at) === "this" && code.tokens[at + 1]?.kind !== "word";
    const isDeclaration = code.text(at + 1) === "(" || (code.text(at + 1) === "[" && ownerOf({ code, at }));
    if (isThis && !isDeclaration && typeAround({ code, at }) === part)
      follow(trace, { code, from: at, to: at + 1 }, "value");
    else if (trace.fieldNames.has(code.text(at)) && code.text(at - 1) !== "." && !declaredType({ code, at }))
      trace.schedule("sources", () => checkFieldUse(trace, { code, from: at, to: at + 1 }));
  }
}

/** A pointer or a reference to a field can be stepped to the fields beside it. */
export function checkFieldUse(trace: Trace, field: Stretch): void {
  const { code, from, to } = field;
  const before = code.text(from - 1);
  const end = chainEnd(code, to);
  const isTaken = /^(ref|in|out)$/.test(before) || (before === "&" && isPrefix(code, from - 1));
  const isElement = tokensIn({ code, from: to, to: end }).some(({ text }) => text === "[");
  if (!isTaken || isElement || trace.has(field, "value")) return;
  const open = code.opener(from);
  if (code.text(open - 1) === "foreach") return;
  const call = code.text(open) === "(" ? new CallSite(code, open) : undefined;
  const isImport = call?.callees(trace.codebase).callees.some((callee) => trace.codebase.importAt(callee));
  const isOnlySet = before === "out" || /^(Interlocked|Volatile)\./.test(call?.label ?? "");
  if (isImport || !isOnlySet) trace.depends(field, `reached through the address of '${code.text(to - 1)}'`);
}
