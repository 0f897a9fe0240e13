import { countAtMost } from "../../model/collections";
import { stepOver, Token } from "../../model/token";
import { afterTypeArguments, CONTEXTUAL_MODIFIERS, findAtTop, isIdentifier, startOfTypeName } from "./words";

const ENDS_PATTERN = /^(&&|\|\||[=!]=|=>|[&|^?:;,)\]}])$/;
const CONTINUES_EXPRESSION = /^(&&|\|\||[=!]=|[&|^])$/;

/**
 * Code as the grammar is given it. It is made from tokens, so comments and inactive branches are gone, and strings
 * are emptied. What the grammar would misread is written in a way that it reads right.
 */
export class ParserText {
  text = "";
  /** The token behind each piece of the text, and where that piece starts. */
  private readonly tokens: Token[] = [];
  private readonly starts: number[] = [];

  /** The tokens are those of a member or of a type's header, or else top-level statements. */
  constructor(tokens: readonly Token[], isTopLevel: boolean) {
    this.text = isTopLevel ? "class c { async void Main() { " : "class c { ";
    this.write(tokens, isTopLevel ? 0 : findAtTop(tokens, 0, (text) => /^(\{|=>?|:)$/.test(text)));
    if (/^(class|struct|record)$/.test(tokens[0]?.text ?? "") && !isTopLevel) this.text += " { }";
    this.text += isTopLevel ? " } }" : " }";
  }

  tokenAt(offset: number): Token {
    return this.tokens[Math.max(0, countAtMost(this.starts, offset) - 1)] as Token;
  }

  tokensBetween(start: number, end: number): Token[] {
    return this.tokens.slice(countAtMost(this.starts, start) - 1, countAtMost(this.starts, end - 1));
  }

  private write(tokens: readonly Token[], codeStart = 0): void {
    /** What is added after the token at an index. */
    const endings = new Map<number, string>();
    for (const [at, token] of tokens.entries()) {
      if (token.spaceBefore) this.text += " ";
      if (token.kind === "string") this.writeString(token);
      // It would take `!a?.b` for `(!a)?.b`.
      else if (token.text === "?" && tokens[at + 1]?.text === "." && tokens[at + 2]?.kind === "word")
        this.add(" ", token);
      else this.add(isKeywordAsName(token, tokens[at + 1]) ? `@${token.text}` : token.text, token);

      const close = token.text === "(" ? closerOfBracketedOperand(tokens, at) : endOfSteppedPointer(tokens, at);
      if (close !== undefined) {
        this.text += "(";
        endings.set(close, ")");
      }
      // It would take `a is 1 && b` for `a is (1 && b)`.
      const end = token.text === "is" ? findAtTop(tokens, at, (text) => ENDS_PATTERN.test(text)) : undefined;
      if (end !== undefined && CONTINUES_EXPRESSION.test(tokens[end]?.text ?? "")) {
        this.text += " { it: ";
        endings.set(end - 1, " }");
      }
      // It would take `(long)f<T>(x)` and `foreach (f<T> x in y)` for comparisons, which `f<T[]>` cannot be.
      const open = token.text === "<" && at > codeStart ? afterTypeArguments(tokens, at) : undefined;
      if (open !== undefined && (opensArguments(tokens, open) || tokens[open + 1]?.text === "in"))
        endings.set(open - 2, "[]");
      this.text += endings.get(at) ?? "";
    }
  }

  private writeString(token: Token): void {
    const holes = holesOf(token);
    this.add(holes.length > 0 ? '$"' : '"', token);
    for (let at = 0; at < holes.length; at = stepOver(holes, at)) {
      this.text += "{";
      this.write(holes.slice(at, stepOver(holes, at)));
      this.text += "}";
    }
    this.add('"', token);
  }

  private add(text: string, token: Token): void {
    this.starts.push(this.text.length);
    this.tokens.push(token);
    this.text += text;
  }
}

/** The grammar takes `(a.b) - 1` for a cast, which in C# it is only with a keyword in the brackets. */
function closerOfBracketedOperand(tokens: readonly Token[], open: number): number | undefined {
  if (/^(sizeof|typeof|default)$/.test(tokens[open - 1]?.text ?? "")) return undefined;
  let last = open + 1;
  while (isIdentifier(tokens[last]) && tokens[last + 1]?.text === ".") last += 2;
  const isName = isIdentifier(tokens[last]) && !/^nu?int$/.test(tokens[last]?.text ?? "");
  return isName && tokens[last + 1]?.text === ")" && /^[-+*&^]$/.test(tokens[last + 2]?.text ?? "")
    ? last + 1
    : undefined;
}

/** The grammar refuses `*p++ = x`. */
function endOfSteppedPointer(tokens: readonly Token[], star: number): number | undefined {
  if (tokens[star]?.text !== "*" || !isIdentifier(tokens[star + 1])) return undefined;
  const [first, second] = [tokens[star + 2], tokens[star + 3]];
  const isStep = /^[-+]$/.test(first?.text ?? "") && second?.text === first?.text && !second?.spaceBefore;
  return isStep ? star + 3 : undefined;
}

/** The grammar refuses `if (async)`, though such a word is a keyword only in front of another. */
function isKeywordAsName({ text }: Token, next: Token | undefined): boolean {
  return CONTEXTUAL_MODIFIERS.has(text) && next?.kind === "punctuation" && next.text !== "(";
}

/** Whether a bracket after type arguments starts a call or a `new`, and not the parameters of a local function. */
function opensArguments(tokens: readonly Token[], open: number): boolean {
  if (tokens[open]?.text !== "(") return false;
  const hasBody = /^(\{|=>|where)$/.test(tokens[stepOver(tokens, open)]?.text ?? "");
  return !hasBody || tokens[startOfTypeName(tokens, open) - 1]?.text === "new";
}

/** The expressions in an interpolated string, each in brackets. */
function holesOf(token: Token): Token[] {
  return token.detail?.contents?.filter((part) => part instanceof Token) ?? [];
}

/** Some tokens, with those of each interpolated string after it. */
export function withHoles(tokens: readonly Token[]): readonly Token[] {
  if (!tokens.some(({ detail }) => detail)) return tokens;
  return tokens.flatMap((token) => [token, ...withHoles(holesOf(token))]);
}
