import { LIMITS } from "../model/limits";
import { closerOf, type Token } from "../model/token";
import type { ExpansionBudget } from "./expansion-budget";
import { tokenizeAt } from "./lexer";
import type { Macro } from "./macro";

export interface MacroCall {
  readonly macro: Macro;
  /** The macro's name where it is called. */
  readonly name: Token;
  readonly args: readonly (readonly Token[])[];
  readonly budget: ExpansionBudget;
  expand(argument: readonly Token[]): readonly Token[];
}

/** A macro's body with its parameters replaced and `#`, `##` and `__VA_OPT__` applied, ready to be rescanned. */
export function substitute(call: MacroCall): Token[] {
  const tokens = new Substitution(call).of(call.macro.body);
  if (tokens[0]) tokens[0] = withSpacing(tokens[0], call.name.spaceBefore);
  return tokens;
}

class Substitution {
  private readonly site: Token;
  private readonly expanded: (readonly Token[] | undefined)[] = [];

  constructor(private readonly call: MacroCall) {
    this.site = call.name.site ?? call.name;
  }

  of(body: readonly Token[]): Token[] {
    const output: Token[] = [];
    let previousWasEmpty = true;
    for (let index = 0; index < body.length; ) {
      const pasting = body[index]?.text === "##" && index > 0 && index + 1 < body.length;
      if (pasting) index++;
      const written = body[index] as Token;
      if (!pasting && this.standsForItself(written)) {
        output.push(this.fromBody(written.copy()));
        previousWasEmpty = false;
        index++;
        continue;
      }
      const { tokens, end } = this.operand(body, index, pasting);
      const [first] = tokens;
      const start = output.length;
      this.call.budget.requireRoom(start + tokens.length);
      for (const token of tokens) output.push(token);

      if (pasting && body[index - 2]?.text === "," && this.isRest(written)) {
        // GNU: the comma of `, ## __VA_ARGS__` goes when there are no such arguments.
        if (!first) output.pop();
      } else if (first && pasting && !previousWasEmpty) {
        output.splice(start - 1, 2, ...this.paste(output[start - 1] as Token, first));
      } else if (first) {
        output[start] = withSpacing(first, written.spaceBefore);
      }
      previousWasEmpty = !first && (!pasting || previousWasEmpty);
      index = end;
    }
    return output;
  }

  /** Most tokens of a body do, and need none of the rules. */
  private standsForItself({ kind, text }: Token): boolean {
    return kind === "word" ? text !== "__VA_OPT__" && !this.call.macro.parameters?.includes(text) : text !== "#";
  }

  private operand(
    body: readonly Token[],
    index: number,
    unexpanded: boolean,
  ): { tokens: readonly Token[]; end: number } {
    const token = body[index] as Token;
    const { macro, args } = this.call;
    if (token.text === "#" && macro.parameters && index + 1 < body.length) {
      const { tokens, end } = this.operand(body, index + 1, true);
      return { tokens: [this.stringise(token, tokens)], end };
    }
    // One `__VA_OPT__` may not hold another.
    if (token.text === "__VA_OPT__" && macro.variadic && body === macro.body && body[index + 1]?.text === "(") {
      const close = closerOf(body, index + 1);
      const hasRest = this.expandedArgument(args.length - 1).length > 0;
      return { tokens: hasRest ? this.of(body.slice(index + 2, close)) : [], end: close + 1 };
    }
    const parameter = token.kind === "word" ? (macro.parameters?.indexOf(token.text) ?? -1) : -1;
    if (parameter < 0) return { tokens: [this.fromBody(token.copy())], end: index + 1 };
    const asWritten = unexpanded || body[index + 1]?.text === "##";
    return { tokens: asWritten ? (args[parameter] ?? []) : this.expandedArgument(parameter), end: index + 1 };
  }

  private expandedArgument(parameter: number): readonly Token[] {
    this.expanded[parameter] ??= this.call.expand(this.call.args[parameter] ?? []);
    return this.expanded[parameter];
  }

  private isRest(token: Token): boolean {
    return this.call.macro.variadic && token.text === this.call.macro.parameters?.at(-1);
  }

  private paste(left: Token, right: Token): Token[] {
    this.checkLength(left.text.length + right.text.length);
    const [pasted, ...more] = tokenizeAt(this.site, left.text + right.text);
    if (!pasted || more.length > 0) return [left, right];
    return [this.fromBody(withSpacing(pasted, left.spaceBefore))];
  }

  private stringise(operator: Token, tokens: readonly Token[]): Token {
    this.checkLength(tokens.reduce((sum, { text }) => sum + text.length, 0));
    const pieces = tokens.map((token, index) => {
      const isLiteral = token.kind === "string" || token.kind === "char";
      const text = isLiteral ? token.text.replace(/["\\]/g, "\\$&") : token.text;
      return index > 0 && token.spaceBefore ? ` ${text}` : text;
    });
    const literal = operator.copy("string", `"${pieces.join("")}"`);
    literal.detail = { stringised: tokens };
    return this.fromBody(literal);
  }

  /** Nested calls can double one token's length at each level, and make no more tokens. */
  private checkLength(length: number): void {
    if (length > LIMITS.tokenCharacters)
      this.call.budget.refuse(`'${this.site.text}' makes a token of more than ${LIMITS.tokenCharacters} characters`);
  }

  private fromBody(token: Token): Token {
    token.site = this.site;
    return token;
  }
}

function withSpacing(token: Token, spaceBefore: boolean): Token {
  if (token.spaceBefore === spaceBefore) return token;
  const copy = token.copy();
  copy.spaceBefore = spaceBefore;
  return copy;
}
