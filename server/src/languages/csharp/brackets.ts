import { LIMITS } from "../../model/limits";
import { isCloser, isOpener, Token } from "../../model/token";

const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

interface Open {
  readonly token: Token;
  /** That of the line on which it stands. */
  readonly indent: number;
}

/**
 * The tokens with every bracket matched. Code that is being typed lacks some, and then the indentation says where they
 * belong. The place of each repair is added to `damage`.
 */
export function balanced(tokens: Token[], damage: number[]): Token[] {
  if (isBalanced(tokens)) return tokens;
  const repaired: Token[] = [];
  const open: Open[] = [];
  const closeTop = (): void => {
    const { token } = open.pop() as Open;
    const { offset } = repaired.at(-1) as Token;
    damage.push(token.offset);
    repaired.push(new Token("punctuation", CLOSERS[token.text] as string, token.source, offset, false));
  };
  let indent = 0;
  let afterNamespace = false;
  for (const token of tokens) {
    const own = indentOf(token);
    indent = own ?? indent;
    const closesTop = (): boolean => CLOSERS[open.at(-1)?.token.text ?? ""] === token.text;
    const hasEnded = (top: Open | undefined): boolean =>
      top !== undefined && own !== undefined && (own < top.indent || (own === top.indent && !closesTop()));
    while (hasEnded(open.at(-1))) closeTop();
    if (token.text === "}") while (open.length > 0 && !closesTop()) closeTop();
    const top = open.at(-1);
    const isTooDeep = token.text === "}" && top !== undefined && top.indent >= 0 && (own ?? 0) > top.indent;
    if (isCloser(token) && (!closesTop() || isTooDeep)) {
      damage.push(token.offset);
      continue;
    }
    repaired.push(token);
    if (isCloser(token)) open.pop();
    // The contents of a namespace are often not indented.
    else if (isOpener(token)) open.push({ token, indent: afterNamespace ? -1 : indent });
    afterNamespace = token.text === "namespace" || (afterNamespace && (token.kind === "word" || token.text === "."));
  }
  while (open.length > 0) closeTop();
  return repaired;
}

/** Empties the brackets that nest past the limit. The place of each is added to `tooDeep`. */
export function withinLimit(tokens: readonly Token[], tooDeep: number[]): Token[] {
  let depth = 0;
  return tokens.filter((token) => {
    if (isCloser(token)) depth--;
    const isKept = depth <= LIMITS.nesting;
    if (isOpener(token) && depth++ === LIMITS.nesting) tooDeep.push(token.offset);
    return isKept;
  });
}

function isBalanced(tokens: readonly Token[]): boolean {
  const expected: (string | undefined)[] = [];
  for (const token of tokens) {
    if (isOpener(token)) expected.push(CLOSERS[token.text]);
    else if (isCloser(token) && expected.pop() !== token.text) return false;
  }
  return expected.length === 0;
}

/** Undefined unless the token starts its line. */
function indentOf({ source: { text }, offset }: Token): number | undefined {
  let indent = 0;
  let at = offset - 1;
  for (; text[at] === " " || text[at] === "\t"; at--) indent += text[at] === "\t" ? 4 : 1;
  return at < 0 || text[at] === "\n" || text[at] === "\r" ? indent : undefined;
}
