import { CallSite } from "./call-sites";
import { passArgument } from "./calls";
import { type Stretch, textOf, tokensIn } from "./code";
import { declaredType, isBlock, isExtension, lambdaParameters, returnerOf } from "./declarations";
import {
  ASSIGNMENT,
  chainStart,
  endsOperand,
  expressionFrom,
  isBinary,
  isCast,
  isPrefix,
  operationAround,
  STATEMENT_HEAD,
  termsOf,
} from "./extents";
import {
  ADDRESS_TYPE,
  CALLING_MEMBERS,
  CLOSING_MEMBERS,
  COMPARING_MEMBERS,
  COPYING_MEMBERS,
  INTEGER_TYPE,
  PASSING_MEMBERS,
  SMALL_INTEGER,
} from "./library";
import { requireSize } from "./sources";
import type { Role, Trace } from "./trace";
import { checkFieldUse } from "./types";
import { assignAt, flowInto, receive, trackReceivers } from "./variables";

/** Judges what is done with an expression, and goes on with whatever that gives. Only known shapes pass. */
export function follow(trace: Trace, expression: Stretch, role: Role): void {
  if (trace.mark(expression, role)) trace.schedule("values", () => step(trace, expression, role));
}

function step(trace: Trace, expression: Stretch, role: Role): void {
  const { code, from, to } = expression;
  const [before, next] = [code.text(from - 1), code.text(to)];
  const open = code.opener(from);
  const widen = (start: number, end: number): void => follow(trace, { code, from: start, to: end }, role);
  const widenValue = (start: number, end: number): void =>
    role === "value" ? widen(start, end) : trace.depends(expression, `reached byte by byte through its ${role}`);

  if (code.text(open - 1) === "nameof") return;
  if (next === ".") reachMember(trace, expression, role);
  else if (next === "[" || next === "++" || next === "--") widenValue(from, code.after(to));
  else if (next === "(") {
    for (const argument of code.items(to)) trackReceivers(trace, argument);
    widenValue(from, code.after(to));
  } else if (isPrefix(code, from - 1)) widenValue(from - 1, to);
  else if (before === ")" && isCast(code, code.partner(from - 1))) convert(trace, expression, role);
  else if (next === "with") widenValue(from, code.after(to + 1));
  else if (ASSIGNMENT.test(next)) {
    const source = expressionFrom(code, to + 1);
    receive(trace, source, role === "address" && next !== "=" ? "size" : role);
    if (before === "=" || (before === "(" && !STATEMENT_HEAD.test(code.text(from - 2)))) widen(from, source.to);
  } else if (isBinary(code, from - 1) || isBinary(code, to)) operate(trace, expression, role);
  else if (next === "is") test(trace, expression);
  else if (before === "in" && code.text(open - 1) === "foreach") {
    const variable = { code, at: from - 2 };
    if (declaredType(variable)) flowInto(trace, variable, role);
    else trace.unreadable(expression);
  } else if (/^(ref|in|out|\.\.)$/.test(before)) widen(from - 1, to);
  else if (before === ":" && /^[(,]$/.test(code.text(from - 3))) widen(from - 2, to);
  else if (before === "?" || before === "??" || next === "??" || (before === ":" && conditionalStart(expression) >= 0))
    widen(Math.max(conditionalStart(expression), expressionStart(expression)), expressionFrom(code, from).to);
  else if (next !== "?") deliver(trace, expression, role);
}

/** The index after the nearest token that no expression runs across. */
function expressionStart({ code, from }: Stretch): number {
  let at = from - 1;
  while (at > code.opener(from) && !/^([,;]|=>|return|case)$/.test(code.text(at)) && !ASSIGNMENT.test(code.text(at)))
    at = code.start(at) - 1;
  return at + 1;
}

/** Where the `a ? b : c` starts of which an expression is a branch, or -1. */
function conditionalStart(branch: Stretch): number {
  const start = expressionStart(branch);
  return branch.code.find(start, /^\?$/) < branch.from ? start : -1;
}

/** The expression is whole, and goes to a variable, a caller, a callee or a list. */
function deliver(trace: Trace, expression: Stretch, role: Role): void {
  const { code, from, to } = expression;
  const [before, next] = [code.text(from - 1), code.text(to)];
  const open = code.opener(from);
  const group = { code, from: chainStart(code, code.after(open)), to: code.after(open) };
  const isItem = (from === open + 1 || before === ",") && (to === group.to - 1 || next === ",");
  if (!/^([,;)\]}]|)$/.test(next)) trace.unreadable(expression);
  else if (ASSIGNMENT.test(before)) assignAt(trace, { code, at: from - 1 }, role);
  else if (before === "return" || before === "=>") {
    const returner = returnerOf({ code, at: from - 1 });
    const isArm = before === "=>" && code.text(open - 1) === "switch";
    if (isArm) follow(trace, { ...group, from: chainStart(code, open - 1) }, role);
    else if (!returner) trace.unreadable(expression);
    else if ("at" in returner) flowInto(trace, returner, role);
    else follow(trace, returner, role);
  } else if (next === ";" || /^(for|using|lock)$/.test(code.text(open - 1))) return;
  else if (!isItem) trace.unreadable(expression);
  else if (code.text(open) === "(") deliverInBrackets(trace, expression, role);
  else if (role === "size" && code.text(group.from) === "stackalloc") follow(trace, group, "address");
  else if (role === "size") trace.depends(expression, "measured for an array of bytes, or for an index");
  else if (role !== "value" || isBlock(code, open)) trace.unreadable(expression);
  // What is left is an index, which is judged where its indexer is declared.
  else if (code.text(open) === "{" || group.from === open) follow(trace, group, role);
}

function deliverInBrackets(trace: Trace, expression: Stretch, role: Role): void {
  const { code, from } = expression;
  const open = code.opener(from);
  const head = code.text(open - 1);
  if (/^(un)?checked$/.test(head)) follow(trace, { code, from: open - 1, to: code.after(open) }, role);
  else if (code.opensHole(open)) print(trace, expression, role);
  else if (endsOperand(code, open - 1)) passArgument(trace, new CallSite(code, open), expression, role);
  else if (code.items(open).length === 1 && !STATEMENT_HEAD.test(head))
    follow(trace, { code, from: open, to: code.after(open) }, role);
  else if (head !== "if" && head !== "while") trace.unreadable(expression);
}

/** A struct prints as its name or its public members, but its size would print otherwise. */
export function print(trace: Trace, expression: Stretch, role: Role): void {
  if (role === "size") trace.depends(expression, "measured, and its size is printed");
}

function reachMember(trace: Trace, holder: Stretch, role: Role): void {
  const { code, from, to } = holder;
  const name = code.text(to + 1);
  const call = CallSite.at({ code, at: to + 1 });
  const member = { code, from, to: call ? call.whole.to : to + 2 };
  if (role !== "value") {
    if (role === "address" && /^To(Int64|Pointer)$/.test(name)) follow(trace, member, role);
    else trace.depends(holder, `known by its ${role} to '${name}'`);
    return;
  }
  trace.schedule("values", () => {
    const isOwn = trace.memberNames.has(name) && !COMPARING_MEMBERS.has(name);
    if (!isOwn) for (const argument of call?.args ?? []) trackReceivers(trace, argument);
    if (call && !isOwn) checkLibraryMethod(trace, call, holder);
    if (trace.valueNames.has(name) || (PASSING_MEMBERS.has(name) && !isOwnMember(trace, member)))
      follow(trace, member, role);
    else if (isOwn) trace.schedule("sources", () => call || checkFieldUse(trace, member));
    else if (name === "AddrOfPinnedObject") follow(trace, member, "address");
    else if (COMPARING_MEMBERS.has(name)) trace.depends(holder, `compared by '${name}'`, "equality");
    else if (call && call.args.length <= 2 && COPYING_MEMBERS.has(name))
      trace.schedule("verdicts", () => call.args.some((each) => trace.has(each, role)) || trace.unreadable(holder));
    else if (CLOSING_MEMBERS.has(name)) return;
    else if (call) passArgument(trace, call, holder, role);
    else trace.depends(holder, `used through '${name}'`);
  });
}

/** A method with a well-known name may be an extension of the project's, or hand each element to code that is not seen. */
function checkLibraryMethod(trace: Trace, call: CallSite, holder: Stretch): void {
  const { codebase } = trace;
  if (call.callees(codebase).callees.some(isExtension)) passArgument(trace, call, holder, "value");
  const [given] = CALLING_MEMBERS.has(call.name) ? call.args : [];
  if (!given || lambdaParameters(given)) return;
  const last = { code: given.code, at: given.to - 1 };
  const isOwn = codebase.functionsCalled(last.code.text(last.at)).length > 0 || codebase.declarationOf(last);
  if (!isOwn && !/\.Write(Line)?$/.test(textOf(given))) trace.depends(given, `passed to '${textOf(given)}'`);
}

/** Whether a member is known to be one of the project's own, and not a container's of the same name. */
function isOwnMember(trace: Trace, { code, to }: Stretch): boolean {
  return code.isName(to - 1) && trace.codebase.declarationOf({ code, at: to - 1 }) !== undefined;
}

function convert(trace: Trace, operand: Stretch, role: Role): void {
  const { code, from, to } = operand;
  const type = { code, from: code.partner(from - 1) + 1, to: from - 1 };
  const whole = { code, from: type.from - 1, to };
  const text = textOf(type);
  // A cast to the struct is judged as a use of its name.
  if (trace.has(type, "value")) return;
  // One struct's size fits, but a multiple of it may not.
  if (role === "size" && SMALL_INTEGER.test(text) && tokensIn(operand).some((token) => /^[*+]$/.test(token.text)))
    trace.depends(operand, "measured, and its size is put into a small integer");
  else if (INTEGER_TYPE.test(text) || ADDRESS_TYPE.test(text)) follow(trace, whole, role === "size" ? role : "address");
  else if (text === "byte*" && role === "address") follow(trace, whole, role);
  else if (text === "object" && role === "value") follow(trace, whole, role);
  else trace.depends(operand, `cast to '${text}'`);
}

function operate(trace: Trace, operand: Stretch, role: Role): void {
  const operation = operationAround(operand);
  const { whole, operands, operators } = operation;
  const index = operands.indexOf(operand);
  const compares = operators.some((operator) => /^([<>]|[=!<>]=|&&|\|\|)$/.test(operator));
  const terms = termsOf(operation);
  if (operands.some(({ code, from }) => code.tokens[from]?.kind === "string")) print(trace, operand, role);
  else if (role === "size" && (compares || !terms))
    trace.depends(operand, "measured, and its size is compared or divided");
  else if (compares) {
    const isEquality = [operators[index - 1], operators[index]].some((each) => each === "==" || each === "!=");
    const isNullTest = [operands[index - 1], operands[index + 1]].some((each) => each && textOf(each) === "null");
    if (role === "value" && isEquality && !isNullTest) trace.depends(operand, "compared", "equality");
  } else if (role === "value" || terms?.length === 1) follow(trace, whole, role);
  else if (!terms) trace.unreadable(operand);
  else if (role === "address") {
    for (const term of terms) if (term.from !== operand.from) requireSize(trace, term);
    follow(trace, whole, role);
  } else
    trace.schedule("verdicts", () => {
      // A sum with an address is judged from the address.
      if (terms.some((term) => trace.has(term, "address"))) return;
      const fixed = terms.find((term) => !trace.isMeasured(term));
      if (fixed) requireSize(trace, fixed);
      else follow(trace, whole, role);
    });
}

/** `x is null`, `x is S s` and `x is { A: 1 }` pass. Any other pattern may bind the value to a name that is not seen. */
function test(trace: Trace, operand: Stretch): void {
  const { code, to } = operand;
  const at = to + (code.text(to + 1) === "not" ? 2 : 1);
  const isTracked = [...trace.types].some(({ parts }) => parts[0].name.text === code.text(at));
  const open = isTracked ? at + 1 : at;
  const hasFields = code.text(open) === "{";
  const binds =
    hasFields &&
    (code.isName(code.after(open)) ||
      tokensIn({ code, from: open, to: code.after(open) }).some(({ text }) => trace.valueNames.has(text)));
  if (binds || !(isTracked || hasFields || code.text(at) === "null")) trace.unreadable(operand);
}
