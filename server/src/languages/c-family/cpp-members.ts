import { plainName, readQualifiedName } from "../../expressions/names";
import type { Declaration } from "../../model/syntax";
import { closerOf, findOutsideBrackets, stepOver, type Token } from "../../model/token";
import { readAttributeRun } from "./attributes";
import { keywordOf } from "./keywords";
import { cannotRead, looksLikeMacro, unknownMacro, unsupported } from "./problems";
import { afterAngleBrackets } from "./splitter";

/** The C++ declarations that have no C shape. Those that take no room are recognised, and the rest are refused. */

const NO_STORAGE: Declaration = { kind: "no-storage", keepsPlainData: true };
const SPECIAL_MEMBER: Declaration = { kind: "no-storage", keepsPlainData: false };
const AFTER_PARAMETERS = /^(const|volatile|noexcept|throw|&|&&|->|=|:|\[|__attribute__|requires|try)$/;

/** `using namespace n`, `using n::x`, `namespace m = n`. An alias, `using T = ...`, is not one of these. */
export function readUsing(tokens: readonly Token[]): Declaration | undefined {
  const [first, second, third] = tokens;
  const nameFrom = (start: number) => {
    const read = readQualifiedName(tokens, start);
    return read?.end === tokens.length ? read.name : undefined;
  };
  if (first?.text === "namespace" && second && third?.text === "=") {
    return { kind: "using-name", alias: second.text, name: nameFrom(3) ?? plainName(third.text) };
  }
  if (first?.text !== "using" || tokens.some((token) => token.text === "=")) return undefined;
  const name = nameFrom(second?.text === "namespace" ? 2 : 1);
  if (!name) return NO_STORAGE;
  return second?.text === "namespace"
    ? { kind: "using-namespace", name }
    : { kind: "using-name", alias: name.name, name };
}

/** Removes leading `public:` and its kind, and tells whether any of them hides members. */
export function withoutAccessLabels(tokens: readonly Token[]): { rest: readonly Token[]; hides: boolean } {
  let index = 0;
  let hides = false;
  while (/^(public|protected|private)$/.test(tokens[index]?.text ?? "") && tokens[index + 1]?.text === ":") {
    hides ||= tokens[index]?.text !== "public";
    index += 2;
  }
  return { rest: tokens.slice(index), hides };
}

/**
 * Recognises a member that takes no room. For an ordinary method it gives the tokens up to the end of the
 * parameters, which must still read as a declaration, so that an unknown macro in front cannot hide members.
 */
export function readNonData(
  tokens: readonly Token[],
  className: string | undefined,
): Declaration | readonly Token[] | undefined {
  const start = afterLeadingSpecifiers(tokens);
  const first = tokens[start];
  if (!first) return NO_STORAGE;
  // A body that was taken for something else runs on into the next member, which must not vanish with it.
  const afterBody = tokens.some((token, at) => token.kind === "block" && tokens[at + 1]?.kind === "word");
  if (afterBody) throw cannotRead(tokens);
  if (first.text === "friend") return NO_STORAGE;
  if (first.text === "template") return SPECIAL_MEMBER;
  if (findOutsideBrackets(tokens, 0, ({ text }) => text === "virtual") < tokens.length) {
    throw unsupported("C++ classes with virtual functions");
  }
  const open = parametersAt(tokens, start);
  const operator = tokens.findIndex((token) => token.text === "operator");
  if (operator >= 0 && operator < open) {
    const suspect = operator - start > 1 && tokens[start + 1]?.kind === "word" && tokens[start + 1]?.text !== "const";
    if (suspect && looksLikeMacro(first)) throw unknownMacro(first);
    return tokens[operator + 1]?.text === "=" ? SPECIAL_MEMBER : NO_STORAGE;
  }
  if (tokens[open]?.text !== "(") return undefined;
  const close = closerOf(tokens, open);
  const following = tokens[close + 1];
  const isSpecial = tokens[open - 1]?.text === className && open === start + (first.text === "~" ? 2 : 1);
  if (/^[*&]$/.test(tokens[open + 1]?.text ?? "") || following?.text === "(") return undefined;
  if (following && following.kind !== "block" && !AFTER_PARAMETERS.test(following.text)) {
    throw following.kind === "word" && looksLikeMacro(first) ? unknownMacro(first) : cannotRead(tokens);
  }
  if (tokens[open + 1]?.kind === "number") throw cannotRead(tokens);
  return isSpecial ? SPECIAL_MEMBER : tokens.slice(0, close + 1);
}

function afterLeadingSpecifiers(tokens: readonly Token[]): number {
  for (let index = 0; ; index++) {
    index = readAttributeRun(tokens, index, "cpp").end;
    const role = keywordOf(tokens[index]?.text, "cpp")?.role;
    if (role !== "ignored" && role !== "constant" && role !== "static") return index;
  }
}

/** The `(` of a function's parameters; otherwise the index of whatever shows that the member is data. */
function parametersAt(tokens: readonly Token[], start: number): number {
  let index = start;
  for (let token = tokens[index]; token; token = tokens[index]) {
    const previous = tokens[index - 1]?.text;
    if (previous === "operator") return index;
    if (token.text === "typedef" || token.text === "=" || token.text === ":" || token.text === "{") break;
    if (token.text === "(" && !keywordOf(previous, "cpp")) break;
    index = token.text === "<" ? afterAngleBrackets(tokens, index) : stepOver(tokens, index);
  }
  return index;
}
