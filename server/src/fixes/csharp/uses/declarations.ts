import { membersOf } from "../../../languages/csharp/members";
import { declarationAt } from "../../../languages/csharp/places";
import { covers, type TypeDeclaration } from "../../../languages/csharp/syntax";
import { TYPE_KEYWORDS } from "../../../languages/csharp/words";
import type { Token } from "../../../model/token";
import { type Code, type Place, type Stretch, textOf } from "./code";
import { expressionFrom, isTypeWord, typeStart } from "./extents";

/** What is declared at a name: a variable, a parameter, a member or a function. Each is known by the place of its name. */

export function tokenAt({ code, at }: Place): Token {
  return (code.tokens[at] ?? code.tokens.at(-1)) as Token;
}

/** The innermost type whose declaration holds a place. */
export function typeAround(place: Place): TypeDeclaration | undefined {
  return declarationAt(place.code.file, tokenAt(place).offset);
}

/** The type that is written before a name. Undefined unless the name is declared there. */
export function declaredType({ code, at }: Place): Stretch | undefined {
  const from = typeStart(code, at);
  if (from === at || !code.isName(at)) return undefined;
  const sign = code.tokens[at - 1] as Token;
  // `a * b` and `a ? b` have the shape of declarations, but a type's sign touches only one neighbour.
  const isOperator =
    /^[*?]$/.test(sign.text) &&
    sign.spaceBefore === code.tokens[at]?.spaceBefore &&
    !TYPE_KEYWORDS.has(code.text(at - 2));
  return isOperator ? undefined : { code, from, to: at };
}

export function hasModifier(declaration: Place, modifier: string): boolean {
  const { code } = declaration;
  const start = declaredType(declaration)?.from ?? declaration.at;
  for (let at = start - 1; code.tokens[at]?.kind === "word"; at--) if (code.text(at) === modifier) return true;
  return false;
}

/** Whether its type is a number, a `bool`, a string or an array of such, which can hold no struct. */
export function isScalar(declaration: Place): boolean {
  const type = declaredType(declaration);
  const text = type ? textOf(type).replace(/\[,*\]|\?/g, "") : "";
  return TYPE_KEYWORDS.has(text) && text !== "object";
}

/** The type of which it is a member. A primary constructor's parameter counts as one. */
export function ownerOf(declaration: Place): TypeDeclaration | undefined {
  const { code, at } = declaration;
  const part = typeAround(declaration);
  if (!part || part.keyword === "delegate") return undefined;
  const isInBody = code.tokens[code.partner(code.opener(at))] === part.tokens.at(-1);
  return isInBody || covers(part.parameters, tokenAt(declaration).offset) ? part : undefined;
}

/** The bracket that opens the parameters of a method, a local function, a constructor or a delegate that is declared here. */
export function parameterListOf(name: Place): number | undefined {
  const { code, at } = name;
  const open = code.afterName(at);
  if (code.text(open) !== "(" || !code.isName(at)) return undefined;
  const hasBody = /^(\{|=>)$/.test(code.text(code.after(open)));
  // An explicit implementation has its interface in front, and a tuple result ends in a bracket.
  const start = code.text(at - 1) === "." ? typeStart(code, at + 1) : at;
  if (declaredType({ code, at: start }) || (code.text(at - 1) === ")" && hasBody)) return open;
  const part = typeAround(name);
  if (part?.name.text !== code.text(at)) return undefined;
  const isConstructor = ownerOf(name) !== undefined && !/^(new|\.)$/.test(code.text(at - 1));
  return isConstructor || part.name === code.tokens[at] ? open : undefined;
}

/** The names in a list of parameters. */
export function parametersAt(code: Code, open: number): Place[] {
  return code.items(open).map(({ from }) => ({ code, at: code.find(from, /^[=,]$/) - 1 }));
}

/** The function of which this is a parameter, and which one it is. */
export function parameterAt(declaration: Place): { callee: Place; index: number } | undefined {
  const { code, at } = declaration;
  const open = code.opener(at);
  const callee = { code, at: code.nameBefore(open) };
  if (open < 0 || parameterListOf(callee) !== open) return undefined;
  return { callee, index: parametersAt(code, open).findIndex((each) => each.at === at) };
}

export function isExtension(callee: Place): boolean {
  const open = parameterListOf(callee);
  const first = open === undefined ? undefined : parametersAt(callee.code, open)[0];
  return first !== undefined && hasModifier(first, "this");
}

/** Whether a function is implemented or called by native code: an `extern`, a method of a COM interface, or an export. */
export function meetsNativeCode(callee: Place): boolean {
  const owner = ownerOf(callee);
  const member = owner && membersOf(owner).find((each) => each.kind === "method" && each.name === tokenAt(callee));
  const attributes = [...(owner?.attributes ?? []), ...(member?.kind === "method" ? member.attributes : [])];
  const crosses = /^(ComImport|GeneratedComInterface|InterfaceType|UnmanagedCallersOnly|LibraryImport)$/;
  return hasModifier(callee, "extern") || attributes.some(({ name }) => crosses.test(name));
}

/** The index after the body that follows the head of a function or a statement. It may lie too late, never too early. */
export function bodyEnd(code: Code, from: number): number {
  const isFunction = /^(where|:)$/.test(code.text(from));
  let at = isFunction ? code.find(from, /^(\{|=>|;)$/) : from;
  if (code.text(at) === "=>") at++;
  if (code.text(at) === "{") return code.after(at);
  at = code.find(at, /^;$/);
  while (code.text(at) === ";" && /^(else|while)$/.test(code.text(at + 1))) at = code.find(at + 1, /^;$/);
  return at;
}

/** What follows the name of a function or a property, to the end of its body. */
export function bodyOf(declaration: Place): Stretch | undefined {
  const { code, at } = declaration;
  const open = parameterListOf(declaration);
  if (open !== undefined) return { code, from: code.after(open), to: bodyEnd(code, code.after(open)) };
  const isProperty = /^(\{|=>)$/.test(code.text(at + 1)) && ownerOf(declaration) !== undefined;
  return isProperty ? { code, from: at + 1, to: bodyEnd(code, at + 1) } : undefined;
}

/** Where a local variable, a parameter or a local function can be named. It may be too wide, never too narrow. */
export function scopeOf(declaration: Place): Stretch {
  const { code, at } = declaration;
  let open = code.opener(at);
  if (code.text(at + 1) === "=>") return { code, from: at, to: bodyEnd(code, at + 1) };
  const headsBody =
    /^(for|foreach|using|fixed|catch|delegate)$/.test(code.text(open - 1)) ||
    code.text(code.after(open)) === "=>" ||
    parameterAt(declaration) !== undefined;
  if (code.text(open) === "(" && headsBody) return { code, from: at, to: bodyEnd(code, code.after(open)) };
  let inner = at;
  while (open >= 0 && !isBlock(code, open)) [inner, open] = [open, code.opener(open)];
  if (open < 0) return { code, from: 0, to: code.tokens.length };
  if (ownerOf({ code, at: inner })) return { code, from: at, to: bodyEnd(code, code.after(inner)) };
  return { code, from: open, to: code.partner(open) };
}

/** Whether braces hold statements or members, and not the items of an initialiser. */
export function isBlock(code: Code, open: number): boolean {
  if (code.text(open) !== "{") return false;
  if (code.find(open + 1, /^(;|if|for|foreach|while|using|fixed|try|unsafe|lock)$/) < code.partner(open)) return true;
  return ownerOf({ code, at: open + 1 }) !== undefined;
}

/** Whether a name is the `A` of `new S { A = 1 }`. */
export function isInitialised({ code, at }: Place): boolean {
  const open = code.opener(at);
  const isItem = code.text(at + 1) === "=" && /^[{,]$/.test(code.text(at - 1));
  return isItem && code.text(open) === "{" && !isBlock(code, open);
}

/** What a name is set to, where it is assigned or declared. A property's initialiser comes after its accessors. */
export function valueGivenAt({ code, at }: Place): Stretch | undefined {
  const sign = code.text(at + 1) === "{" ? code.after(at + 1) : at + 1;
  return code.text(sign) === "=" ? expressionFrom(code, sign + 1) : undefined;
}

/** The parameters of a lambda, or undefined if the expression is none. */
export function lambdaParameters({ code, from, to }: Stretch): Place[] | undefined {
  let start = from;
  while (/^(static|async)$/.test(code.text(start))) start++;
  if (code.after(start) >= to || code.text(code.after(start)) !== "=>") return undefined;
  return code.text(start) === "(" ? parametersAt(code, start) : [{ code, at: start }];
}

/** The function or property that gives back what follows a `return` or an `=>`; for a lambda, the whole of it. */
export function returnerOf({ code, at }: Place): Place | Stretch | undefined {
  for (let start = at; start >= 0; start = code.opener(start)) {
    if (!/^(\{|=>)$/.test(code.text(start))) continue;
    const head = code.text(start - 1) === "=>" ? start - 1 : start;
    const last = headEnd(code, head) - 1;
    const name = { code, at: code.text(last) === ")" ? code.nameBefore(code.partner(last)) : last };
    if (/^(get|set|init)$/.test(code.text(last))) continue;
    if (parameterListOf(name) !== undefined || (ownerOf(name) && isTypeWord(code, name.at))) return name;
    if (code.text(head) === "=>") return expressionFrom(code, code.partner(last));
  }
  return undefined;
}

/** The index after a function's parameters, where constraints may lie between those and the body. */
function headEnd(code: Code, body: number): number {
  let end = body;
  for (let at = body - 1; at > code.opener(body) && !/^([;}=]|=>)$/.test(code.text(at)); at = code.start(at) - 1)
    if (code.text(at) === "where" && code.text(at + 2) === ":") end = at;
  return end;
}
