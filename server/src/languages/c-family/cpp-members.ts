import { readAngles, stepOverAngles } from "../../expressions/angles";
import { ANY_TEMPLATE, plainName, readQualifiedName } from "../../expressions/names";
import type { Access, Declaration, FunctionSyntax } from "../../model/syntax";
import { closerOf, findOutsideBrackets, stepOver, type Token } from "../../model/token";
import { readAttributeRun } from "./attributes";
import { parametersIn } from "./functions";
import { keywordOf } from "./keywords";
import { cannotRead, looksLikeMacro, unknownMacro } from "./problems";

/** The C++ declarations that have no C shape. Those that take no room are recognised, and the rest are refused. */

export const NO_STORAGE: Declaration = { kind: "no-storage" };
const AFTER_PARAMETERS = /^(const|volatile|noexcept|throw|override|final|&|&&|->|=|:|\[|__attribute__|requires|try)$/;
const DEFINED_AS: Readonly<Record<string, FunctionSyntax["definedAs"]>> = {
  "=0": "pure",
  "=default": "default",
  "=delete": "delete",
};

/** `using namespace n`, `using n::x`, `namespace m = n`. An alias, `using T = ...`, is not one of these. */
export function readUsing(tokens: readonly Token[]): Declaration | undefined {
  const [first, second, third] = tokens;
  const nameFrom = (start: number) => {
    const read = readQualifiedName(tokens, start, ANY_TEMPLATE);
    return read?.end === tokens.length ? read.name : undefined;
  };
  if (first?.text === "namespace" && second && third?.text === "=") {
    return { kind: "using-name", alias: second.text, name: nameFrom(3) ?? plainName(third.text) };
  }
  if (first?.text !== "using") return undefined;
  if (tokens.some(({ text }, at) => text === "operator" && tokens[at - 1]?.text === "::") && third?.text !== "=")
    return NO_STORAGE;
  if (tokens.some((token) => token.text === "=")) return undefined;
  const name = nameFrom(/^(namespace|typename)$/.test(second?.text ?? "") ? 2 : 1);
  // `using Base::Base` brings constructors, and no name.
  if (!name || (second?.text !== "namespace" && name.name === name.qualifiers.at(-1))) return NO_STORAGE;
  return second?.text === "namespace"
    ? { kind: "using-namespace", name }
    : { kind: "using-name", alias: name.name, name };
}

/** Removes leading `public:` and its kind, and gives the last of them. */
export function withoutAccessLabels(tokens: readonly Token[]): { rest: readonly Token[]; label: Access | undefined } {
  let index = 0;
  while (/^(public|protected|private)$/.test(tokens[index]?.text ?? "") && tokens[index + 1]?.text === ":") index += 2;
  return { rest: tokens.slice(index), label: tokens[index - 2]?.text as Access | undefined };
}

export interface NonData {
  readonly declaration: Declaration;
  /**
   * An ordinary method's tokens up to the end of its parameters. They must still read as a declaration, so that an
   * unknown macro in front cannot hide members.
   */
  readonly heading?: readonly Token[];
}

/** Recognises a function, or another member that takes no room. */
export function readNonData(tokens: readonly Token[], className: string | undefined): NonData | undefined {
  const start = afterLeadingSpecifiers(tokens);
  const first = tokens[start];
  if (!first) return { declaration: NO_STORAGE };
  // A body that was taken for something else runs on into the next member, which must not vanish with it.
  const afterBody = tokens.some((token, at) => token.kind === "block" && tokens[at + 1]?.kind === "word");
  if (afterBody) throw cannotRead(tokens);
  // The handlers of a function that is one `try` block come as members of their own.
  if (first.text === "friend" || first.text === "catch") return { declaration: NO_STORAGE };
  const { nameAt, open } = functionNameAt(tokens, start);
  const close = closerOf(tokens, open);
  if (tokens[nameAt]?.text === "operator") {
    const suspect = nameAt - start > 1 && tokens[start + 1]?.kind === "word" && tokens[start + 1]?.text !== "const";
    if (suspect && looksLikeMacro(first)) throw unknownMacro(first);
    return { declaration: functionIn(tokens, start, nameAt, open, "other") };
  }
  const following = tokens[close + 1];
  const isNamed = tokens[open]?.text === "(" && tokens[nameAt]?.kind === "word";
  if (!isNamed || /^[*&]$/.test(tokens[open + 1]?.text ?? "") || following?.text === "(") {
    if (has(tokens, "virtual") && !has(tokens, "{")) throw cannotRead(tokens);
    return undefined;
  }
  if (following?.text === "[" && tokens[close + 2]?.text !== "[") return undefined;
  if (following && following.kind !== "block" && !AFTER_PARAMETERS.test(following.text)) {
    throw following.kind === "word" && looksLikeMacro(first) ? unknownMacro(first) : cannotRead(tokens);
  }
  if (tokens[open + 1]?.kind === "number") throw cannotRead(tokens);
  const hasTilde = first.text === "~";
  const isSpecial = tokens[nameAt]?.text === className && nameAt === (hasTilde ? start + 1 : start);
  const specialRole = hasTilde ? "destructor" : "constructor";
  const declaration = functionIn(tokens, start, nameAt, open, isSpecial ? specialRole : "other");
  return isSpecial ? { declaration } : { declaration, heading: tokens.slice(0, close + 1) };
}

function has(tokens: readonly Token[], word: string): boolean {
  return findOutsideBrackets(tokens, 0, ({ text }) => text === word) < tokens.length;
}

function functionIn(
  tokens: readonly Token[],
  start: number,
  nameAt: number,
  open: number,
  role: FunctionSyntax["role"],
): FunctionSyntax {
  const joined = (part: readonly Token[]): string => part.map(({ text }) => text).join("");
  const close = closerOf(tokens, open);
  const [before, after] = [tokens.slice(0, nameAt), tokens.slice(close + 1)];
  const block = after.at(-1)?.kind === "block" ? after.at(-1) : undefined;
  const arrow = findOutsideBrackets(after, 0, ({ text }) => text === "->");
  const qualifiersEnd = findOutsideBrackets(after, 0, ({ text }) => !/^(const|volatile|&|&&)$/.test(text));
  const isOperator = tokens[nameAt]?.text === "operator";
  const hasArguments = !isOperator && tokens[nameAt + 1]?.text === "<";
  return {
    kind: "function",
    name: joined(tokens.slice(nameAt, isOperator ? open : nameAt + 1)),
    role,
    templateArguments: hasArguments ? readAngles(tokens, nameAt + 1)?.inside : undefined,
    result: arrow < after.length ? after.slice(arrow + 1, -1) : before.slice(start),
    parameters: parametersIn(tokens.slice(open + 1, close), true),
    qualifiers: joined(after.slice(0, qualifiersEnd)),
    isVirtual: has(before, "virtual"),
    isExplicit: has(before, "explicit"),
    overrides: has(after, "override") || has(after, "final"),
    definedAs: DEFINED_AS[joined(after.slice(-2))],
    block: isConstexpr(before) ? block : undefined,
  };
}

export function isConstexpr(tokens: readonly Token[]): boolean {
  return has(tokens, "constexpr") || has(tokens, "consteval");
}

function afterLeadingSpecifiers(tokens: readonly Token[]): number {
  for (let index = 0; ; index++) {
    index = readAttributeRun(tokens, index, "cpp").end;
    const role = keywordOf(tokens[index]?.text, "cpp")?.role;
    if (role !== "ignored" && role !== "constant" && role !== "static") return index;
    if (tokens[index]?.text === "explicit" && tokens[index + 1]?.text === "(") index = closerOf(tokens, index + 1);
  }
}

/** A function's name and the `(` of its parameters; otherwise `open` is at whatever shows that the member is data. */
function functionNameAt(tokens: readonly Token[], start: number): { nameAt: number; open: number } {
  let [nameAt, index] = [start, start];
  for (let token = tokens[index]; token; token = tokens[index]) {
    if (token.text === "operator") {
      const open = findOutsideBrackets(tokens, stepOver(tokens, index + 1), ({ text }) => text === "(");
      return { nameAt: index, open };
    }
    if (token.text === "typedef" || token.text === "=" || token.text === ":" || token.text === "{") break;
    if (token.text === "(" && !keywordOf(tokens[index - 1]?.text, "cpp")) break;
    if (token.text !== "<") nameAt = index;
    index = stepOverAngles(tokens, index);
  }
  return { nameAt, open: index };
}
