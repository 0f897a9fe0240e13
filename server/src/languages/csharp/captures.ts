import { closerOf, findOutsideBrackets, isCloser, openerBefore, Token } from "../../model/token";
import { type MemberSyntax, nameOf } from "./syntax";
import { afterTypeArguments, isIdentifier, TYPE_KEYWORDS } from "./words";

const BEFORE_LAMBDA = /^([(,=?:[{]|=>|return|static|async)$/;
const OPERATOR_WORD = /^(await|when|and|or|not|select|where|group|by|on|equals|orderby)$/;
const LONGEST_TYPE = 100;

/** Whether a member's body uses a name from outside itself, such as a parameter of the primary constructor. */
export function usesOuterName(member: MemberSyntax, name: string): boolean {
  if (member.kind === "field" || member.kind === "constructor" || member.modifiers.has("static")) return false;
  const tokens = withHoles(member.kind === "property" ? member.accessors : member.tokens);
  const bodyAt = member.kind === "property" ? 0 : findOutsideBrackets(tokens, 0, ({ text }) => /^(\{|=>)$/.test(text));
  let hiddenUntil = -1;
  for (const [at, token] of tokens.entries()) {
    if (token.kind !== "word" || nameOf(token) !== name || at < hiddenUntil) continue;
    const open = openerBefore(tokens, at);
    if (at < bodyAt) {
      // The elements of a tuple that it returns have names too, but come before its own.
      const isParameter = open >= 0 && /^(\{|=>|where)$/.test(tokens[closerOf(tokens, open) + 1]?.text ?? "");
      if (isParameter && followsType(tokens, at)) return false;
    } else if (!namesSomethingElse(tokens, at, open)) {
      const end = endOfScopeDeclaredAt(tokens, at, open);
      if (end === undefined) return true;
      hiddenUntil = end;
    }
  }
  return false;
}

export function withHoles(tokens: readonly Token[]): Token[] {
  return tokens.flatMap((token) => {
    const holes = token.detail?.contents?.filter((part) => part instanceof Token) ?? [];
    return [token, ...withHoles(holes)];
  });
}

/** Another object's member, a label, or the operand of `nameof`. */
function namesSomethingElse(tokens: readonly Token[], at: number, open: number): boolean {
  const [earlier, before, after] = [at - 2, at - 1, at + 1].map((index) => tokens[index]?.text ?? "");
  if ((before === "." && earlier !== ".") || (before === ">" && earlier === "-")) return true;
  const isLabel = after === ":" && /^[(,{]$/.test(before ?? "");
  const isInitialised = after === "=" && tokens[open]?.text === "{" && /^[{,]$/.test(before ?? "");
  return isLabel || (isInitialised && !isInStatement(tokens, at)) || tokens[open - 1]?.text === "nameof";
}

/** The braces of an initialiser hold no semicolon. */
function isInStatement(tokens: readonly Token[], at: number): boolean {
  return tokens[findOutsideBrackets(tokens, at, (token) => token.text === ";" || isCloser(token))]?.text === ";";
}

function followsType(tokens: readonly Token[], at: number): boolean {
  const [before, after] = [tokens[at - 1], tokens[at + 1]?.text ?? ""];
  switch (before?.text) {
    case "]":
      return true;
    case "}":
      return /^([)?]|&&|=>|when)$/.test(after);
    case "*":
      return after === "=" || TYPE_KEYWORDS.has(tokens[at - 2]?.text ?? "");
    case "?":
      return /^([;,)]|in)$/.test(after) || (after === "=" && !before.spaceBefore);
    case ">":
      if (before.spaceBefore) return false;
      for (let open = at - 3; open > at - LONGEST_TYPE; open--)
        if (afterTypeArguments(tokens, open) === at) return true;
      return false;
    case ")": {
      // A tuple type, since neither a cast nor a condition has a comma.
      const inside = openerBefore(tokens, at - 1) + 1;
      return tokens[findOutsideBrackets(tokens, inside, ({ text }) => /^[,;)]$/.test(text))]?.text === ",";
    }
    default:
      return TYPE_KEYWORDS.has(before?.text ?? "") || (isIdentifier(before) && !OPERATOR_WORD.test(before?.text ?? ""));
  }
}

/** Undefined unless the word declares a local variable, or a parameter of a lambda or a local function. */
function endOfScopeDeclaredAt(tokens: readonly Token[], at: number, holder: number): number | undefined {
  const textAt = (index: number): string => tokens[index]?.text ?? "";
  const endOfBodyAt = (start: number): number => {
    const brace = start + Number(textAt(start) === "=>");
    return textAt(brace) === "{"
      ? closerOf(tokens, brace)
      : findOutsideBrackets(tokens, start, ({ text }) => /^[,;)}]$/.test(text));
  };
  if (textAt(at + 1) === "=>" && BEFORE_LAMBDA.test(textAt(at - 1))) return endOfBodyAt(at + 1);
  const isDeconstructed = textAt(holder - 1) === "var";
  const open = isDeconstructed ? openerBefore(tokens, holder) : holder;
  const close = textAt(open) === "(" ? closerOf(tokens, open) : -2;
  const [head, next] = [textAt(open - 1), textAt(close + 1)];
  const isListed = /^[(,]$/.test(textAt(at - 1)) && /^[,)]$/.test(textAt(at + 1));
  if (isListed && next === "=>" && BEFORE_LAMBDA.test(head)) return endOfBodyAt(close + 1);

  const isLaterName = textAt(at - 1) === "," && /^[=,;]$/.test(textAt(at + 1)) && isInStatement(tokens, at);
  if (!followsType(tokens, at) && !isLaterName && !isDeconstructed) return undefined;
  if (head === "switch" && textAt(open) === "{") return endOfBodyAt(at);
  // What the condition of an `if` declares lasts to the end of the block, unlike a loop's variable or a parameter.
  const headsBody = /^(\{|=>)$/.test(next) && !/^(if|switch)$/.test(head);
  if (close >= 0 && (headsBody || /^(for|foreach|while|using|fixed|catch)$/.test(head))) return endOfBodyAt(close + 1);
  let block = open;
  while (block >= 0 && textAt(block) !== "{") block = openerBefore(tokens, block);
  return block < 0 ? tokens.length : closerOf(tokens, block);
}
