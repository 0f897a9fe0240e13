import { openerBefore, stepOver, type Token } from "../../model/token";
import { endOfDeclaration } from "./outline";
import { readPrefix } from "./prefix";
import { findAtTop, isIdentifier } from "./words";

/** The shapes of statements, read from tokens. */

type Tokens = readonly Token[];

/** The words of the statements that have brackets and then another statement. */
export const HEADED = /^(for|foreach|while|using|lock|fixed)$/;

export function endOfStatement(tokens: Tokens, start: number): number {
  const word = tokens[start]?.text ?? "";
  if (word === "try" || word === "catch") {
    const end = endOfDeclaration(tokens, start);
    return /^(catch|finally)$/.test(tokens[end]?.text ?? "") ? endOfStatement(tokens, end) : end;
  }
  if (word === "return" || word === "throw") return findAtTop(tokens, start, (text) => text === ";") + 1;
  if (tokens[start + 1]?.text !== "(" || !(word === "if" || HEADED.test(word))) return endOfDeclaration(tokens, start);
  const end = endOfStatement(tokens, stepOver(tokens, start + 1));
  return word === "if" && tokens[end]?.text === "else" ? endOfStatement(tokens, end + 1) : end;
}

/** The name in `int f(...) { ... }`, `int f(...) => ...;` or `extern int f(...);`. */
export function localFunctionIn(tokens: Tokens): Token | undefined {
  const body = findAtTop(tokens, 0, (text) => /^(\{|=>|=|;)$/.test(text));
  if (tokens[body - 1]?.text !== ")" || tokens[body]?.text === "=") return undefined;
  const { end, modifiers } = readPrefix(tokens);
  const nameAt = openerBefore(tokens, body - 1) - 1;
  const hasBody = tokens[body]?.text !== ";" || modifiers.has("extern");
  const isStatement =
    HEADED.test(tokens[end]?.text ?? "") || /^(if|return|throw|catch|do|await)$/.test(tokens[end]?.text ?? "");
  return hasBody && !isStatement && nameAt > end && isIdentifier(tokens[nameAt]) ? tokens[nameAt] : undefined;
}

/** The three parts of `a ? b : c`. */
export function choiceIn(tokens: Tokens): [Tokens, Tokens, Tokens] | undefined {
  const isMark = (at: number): boolean =>
    tokens[at]?.text === "?" && tokens[at - 1]?.text !== "?" && !/^[?.[]$/.test(tokens[at + 1]?.text ?? "");
  let [mark, depth] = [-1, 0];
  for (let at = 0; at < tokens.length; at = stepOver(tokens, at)) {
    if (isMark(at) && depth++ === 0) mark = at;
    else if (tokens[at]?.text === ":" && depth > 0 && --depth === 0)
      return [tokens.slice(0, mark), tokens.slice(mark + 1, at), tokens.slice(at + 1)];
  }
  return undefined;
}

interface Section {
  readonly patterns: Tokens[];
  readonly statements: Token[];
  isDefault: boolean;
}

/** The labels of a `switch`, each group with its statements. */
export function sectionsIn(body: Tokens): Section[] {
  const sections: Section[] = [];
  for (let at = 0; at < body.length; ) {
    const isDefault = body[at]?.text === "default" && body[at + 1]?.text === ":";
    const isLabel = isDefault || body[at]?.text === "case";
    let section = sections.at(-1);
    if (!section || (isLabel && section.statements.length > 0)) {
      section = { patterns: [], statements: [], isDefault: false };
      sections.push(section);
    }
    const end = isLabel ? findAtTop(body, at, (text) => text === ":") + 1 : endOfStatement(body, at);
    if (isDefault) section.isDefault = true;
    else if (isLabel) section.patterns.push(body.slice(at + 1, end - 1));
    else for (const token of body.slice(at, end)) section.statements.push(token);
    at = end;
  }
  return sections;
}
