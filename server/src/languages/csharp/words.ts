import { stepOver, type Token } from "../../model/token";

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(" "));

export const TYPE_KEYWORDS = setOf(
  "bool byte sbyte char short ushort int uint long ulong float double decimal string object void",
);

export const MODIFIERS = setOf(
  "public private protected internal static readonly const volatile unsafe fixed new extern abstract sealed virtual " +
    "override event ref in out this params partial async required file scoped",
);

/** These are names too, unless a declaration follows them. */
export const CONTEXTUAL_MODIFIERS = setOf("partial async required file scoped");

export const RESERVED = setOf(
  "as base break case catch checked class continue default delegate do else enum explicit false finally for foreach " +
    "goto if implicit interface is lock namespace null operator return sizeof stackalloc struct switch throw true try " +
    `typeof unchecked using while ${[...MODIFIERS].filter((word) => !CONTEXTUAL_MODIFIERS.has(word)).join(" ")}`,
);

export function isIdentifier(token: Token | undefined): boolean {
  return token?.kind === "word" && !RESERVED.has(token.text) && !TYPE_KEYWORDS.has(token.text);
}

const IN_TYPE_ARGUMENTS = setOf("< > , . :: ? * ( [");
const LONGEST_TYPE = 1000;

/** The index after the `>` that closes a list of type arguments, or undefined if the `<` is a comparison. */
export function afterTypeArguments(tokens: readonly Token[], open: number): number | undefined {
  if (tokens[open]?.text !== "<") return undefined;
  let depth = 0;
  for (let index = open; index < open + LONGEST_TYPE; index = stepOver(tokens, index)) {
    const token = tokens[index];
    if (!token || (token.kind !== "word" && !IN_TYPE_ARGUMENTS.has(token.text))) break;
    depth += Number(token.text === "<") - Number(token.text === ">");
    if (depth === 0) return index + 1;
  }
  return undefined;
}

/** The index at which the name of a type starts, given the index after it. That index again if there is none. */
export function startOfTypeName(tokens: readonly Token[], end: number): number {
  for (let at = end - 1; ; at -= 2) {
    if (tokens[at]?.text === ">") {
      let open = at - 1;
      while (open > at - LONGEST_TYPE && afterTypeArguments(tokens, open) !== at + 1) open--;
      at = open - 1;
    }
    if (!isIdentifier(tokens[at]) && !TYPE_KEYWORDS.has(tokens[at]?.text ?? "")) return end;
    if (!/^(\.|::)$/.test(tokens[at - 1]?.text ?? "")) return at;
  }
}

/** The first index from `start`, outside brackets and type arguments, whose text passes the test; else the length. */
export function findAtTop(tokens: readonly Token[], start: number, test: (text: string) => boolean): number {
  let index = start;
  while (index < tokens.length && !test((tokens[index] as Token).text))
    index = afterTypeArguments(tokens, index) ?? stepOver(tokens, index);
  return Math.min(index, tokens.length);
}

/** The parts between the commas outside brackets and type arguments. */
export function splitList(tokens: readonly Token[]): Token[][] {
  const parts: Token[][] = [];
  for (let start = 0; start < tokens.length; ) {
    const end = findAtTop(tokens, start, (text) => text === ",");
    parts.push(tokens.slice(start, end));
    start = end + 1;
  }
  return parts;
}
