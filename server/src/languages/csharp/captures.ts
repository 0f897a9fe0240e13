import { closerOf, findOutsideBrackets, openerBefore, Token } from "../../model/token";
import { type MemberSyntax, nameOf } from "./syntax";
import { isIdentifier, TYPE_KEYWORDS } from "./words";

/** Whether a member's body uses a name from outside itself, such as a parameter of the primary constructor. */
export function usesOuterName(member: MemberSyntax, name: string): boolean {
  if (member.kind === "field" || member.kind === "constructor" || member.modifiers.has("static")) return false;
  const tokens = withHoles(member.kind === "property" ? member.accessors : member.tokens);
  const bodyAt = member.kind === "property" ? 0 : findOutsideBrackets(tokens, 0, ({ text }) => /^(\{|=>)$/.test(text));
  let hiddenUntil = -1;
  for (const [at, token] of tokens.entries()) {
    if (token.kind !== "word" || nameOf(token) !== name || at < hiddenUntil) continue;
    const [before, after] = [tokens[at - 1]?.text ?? "", tokens[at + 1]?.text ?? ""];
    if (at < bodyAt) {
      if (/^[,)=\]]$/.test(after) && before !== "(") return false;
      continue;
    }
    const open = openerBefore(tokens, at);
    const isLabel = after === ":" && /^[(,{]$/.test(before);
    const isInitialised = after === "=" && /^[{,]$/.test(before) && startsInitialiser(tokens, open);
    if (before === "." || isLabel || isInitialised || tokens[open - 1]?.text === "nameof") continue;
    const end = endOfScopeDeclaredAt(tokens, at, open);
    if (end === undefined) return true;
    hiddenUntil = end;
  }
  return false;
}

function withHoles(tokens: readonly Token[]): Token[] {
  return tokens.flatMap((token) => {
    const holes = token.detail?.contents?.filter((part) => part instanceof Token) ?? [];
    return [token, ...withHoles(holes)];
  });
}

/** Whether the brace follows `new T`, `new T(...)` or `with`. */
function startsInitialiser(tokens: readonly Token[], open: number): boolean {
  let at = tokens[open - 1]?.text === ")" ? openerBefore(tokens, open - 1) - 1 : open - 1;
  if (tokens[at]?.text === "with") return true;
  while (
    isIdentifier(tokens[at]) ||
    TYPE_KEYWORDS.has(tokens[at]?.text ?? "") ||
    /^[.<>]$/.test(tokens[at]?.text ?? "")
  )
    at--;
  return tokens[at]?.text === "new";
}

/** Undefined unless the word declares a local variable or a lambda's parameter. */
function endOfScopeDeclaredAt(tokens: readonly Token[], at: number, open: number): number | undefined {
  const [before, after] = [tokens[at - 1], tokens[at + 1]?.text ?? ""];
  const close = tokens[open]?.text === "(" ? closerOf(tokens, open) : -1;
  const arrow = after === "=>" ? at + 1 : close + 1;
  if (arrow > 0 && tokens[arrow]?.text === "=>")
    return findOutsideBrackets(tokens, arrow, ({ text }) => /^[,;)}]$/.test(text));
  const followsType =
    TYPE_KEYWORDS.has(before?.text ?? "") ||
    (isIdentifier(before) && !/^(await|when|and|or|not|select|where|by|on|equals|orderby)$/.test(before?.text ?? "")) ||
    (/^[>\]*?]$/.test(before?.text ?? "") && (after === "=" || after === "in"));
  if (!followsType) return undefined;
  let block = open;
  while (block >= 0 && tokens[block]?.text !== "{") block = openerBefore(tokens, block);
  // A loop's variable, or a local function's parameter, lasts for one statement.
  if (close >= 0 && (/^(for|foreach|using|fixed|catch)$/.test(tokens[open - 1]?.text ?? "") || block < 0)) {
    const end = findOutsideBrackets(tokens, close + 1, ({ text }) => text === ";" || text === "{");
    return tokens[end]?.text === "{" ? closerOf(tokens, end) : end;
  }
  return block < 0 ? tokens.length : closerOf(tokens, block);
}
