import { membersOf } from "../../languages/csharp/members";
import { declarationAt, memberAt, tokenIndexAt } from "../../languages/csharp/places";
import { type FileSyntax, nameOf } from "../../languages/csharp/syntax";
import { afterTypeArguments, findAtTop, isIdentifier, MODIFIERS, TYPE_KEYWORDS } from "../../languages/csharp/words";
import { ifCertain } from "../../model/certainty";
import { closerOf, insideBrackets, isCloser, openerBefore, spell, stepOver, type Token } from "../../model/token";
import type { Compilation } from "./compilation";
import { integerLiteral } from "./integers";
import { elementOf, memberCalled, reached, resultOf, type Variable } from "./members";
import { typeNamed } from "./names";
import { type Scope, scopeAt } from "./scope";
import { type CsType, primitive } from "./types";

const DEEPEST = 16;
/** How far back a local's declaration is looked for. */
const FURTHEST = 20_000;

/** The types of the simple expressions in one file: variables, members, elements, casts and `new`. */
export class Expressions {
  readonly tokens: readonly Token[];
  private depth = 0;

  constructor(
    private readonly compilation: Compilation,
    readonly file: FileSyntax,
  ) {
    this.tokens = file.tokens;
  }

  /** The index of the last token that starts at or before an offset. */
  indexAt(offset: number): number {
    return tokenIndexAt(this.file, offset);
  }

  scopeOf({ offset }: Token): Scope {
    const part = declarationAt(this.file, offset);
    const member = part && memberAt(membersOf(part), offset, ({ tokens }) => tokens);
    const methodTypeParameters = member?.kind === "method" ? member.typeParameters : undefined;
    return { ...scopeAt(this.compilation, this.file, offset), methodTypeParameters };
  }

  typeNamed(tokens: readonly Token[]): CsType | undefined {
    return tokens[0] && typeNamed(tokens, this.scopeOf(tokens[0]));
  }

  typeOf(tokens: readonly Token[]): CsType | undefined {
    if (this.depth >= DEEPEST) return undefined;
    this.depth++;
    try {
      return this.typeOfWhole(tokens);
    } finally {
      this.depth--;
    }
  }

  /** What a lone word stands for: a local or a parameter, or else a member of a type around it. */
  variable(word: Token): Variable | undefined {
    const local = this.local(word);
    if (local) return local;
    for (let type = this.scopeOf(word).type; type; type = type.outer) {
      const member = memberCalled(nameOf(word), type);
      if (member) return member;
    }
    return undefined;
  }

  /** The index at which the type that ends just before `end` starts. */
  typeStartBefore(end: number): number {
    const { tokens } = this;
    let at = end - 1;
    while (
      /^[*?]$/.test(tokens[at]?.text ?? "") ||
      (tokens[at]?.text === "]" && /^[[,]$/.test(tokens[at - 1]?.text ?? ""))
    )
      at = (tokens[at]?.text === "]" ? openerBefore(tokens, at) : at) - 1;
    for (; ; at -= 2) {
      if (tokens[at]?.text === ">") {
        let open = at - 1;
        while (open > at - 200 && afterTypeArguments(tokens, open) !== at + 1) open--;
        at = open - 1;
      }
      if (!isIdentifier(tokens[at]) && !TYPE_KEYWORDS.has(tokens[at]?.text ?? "")) return end;
      if (!/^(\.|::)$/.test(tokens[at - 1]?.text ?? "")) return at;
    }
  }

  private typeOfWhole(tokens: readonly Token[]): CsType | undefined {
    const [first, second] = tokens;
    if (!first) return undefined;
    if (/^(ref|in|out)$/.test(first.text)) return this.typeOf(tokens.slice(1));
    if (first.text === "new") return this.created(tokens);
    if (first.text === "default" && second?.text === "(") return this.typeNamed(insideBrackets(tokens, 1));
    if (first.text === "-" && second?.kind === "number" && !/u/i.test(second.text)) return this.typeOf(tokens.slice(1));
    if (first.text === "true" || first.text === "false") return second ? undefined : primitive("bool");
    if (first.kind === "number") return second ? undefined : literalType(first.text);
    if (first.text === "*") {
      const pointer = this.typeOf(tokens.slice(1));
      return pointer?.kind === "pointer" ? pointer.to() : undefined;
    }
    if (first.text === "(") {
      const [inside, rest] = [insideBrackets(tokens, 0), tokens.slice(stepOver(tokens, 0))];
      if (!rest[0] || /^[.[]$/.test(rest[0].text)) return reached(this.typeOf(inside), rest);
      return isOperand(rest) ? this.typeNamed(inside) : undefined;
    }
    const isCall = second?.text === "(";
    const start =
      first.text === "this" ? this.scopeOf(first).type : isIdentifier(first) ? this.startOf(first, isCall) : undefined;
    return reached(start, tokens.slice(isCall ? stepOver(tokens, 1) : 1));
  }

  /** The first word of a chain: a variable, a method of the type around it, or a type whose static member follows. */
  private startOf(word: Token, isCall: boolean): CsType | undefined {
    const variable = this.variable(word);
    if (variable) return isCall ? undefined : variable.type;
    const { type } = this.scopeOf(word);
    if (isCall) return type && !this.declaresLocalFunction(word) ? resultOf(nameOf(word), type) : undefined;
    const named = this.tokens[this.indexAt(word.offset) + 1]?.text === "." ? this.typeNamed([word]) : undefined;
    return named?.kind === "named" && !named.isBuiltIn ? named : undefined;
  }

  private declaresLocalFunction({ text, offset }: Token): boolean {
    const member = memberAt(declarationAt(this.file, offset)?.members ?? [], offset, (each) => each) ?? [];
    return member.some(
      (token, at) => token.text === text && /^(\{|=>)$/.test(member[stepOver(member, at + 1)]?.text ?? ""),
    );
  }

  private created(tokens: readonly Token[]): CsType | undefined {
    const open = findAtTop(tokens, 1, (text) => /^[([{]$/.test(text));
    let end = open;
    while (/^[([{]$/.test(tokens[end]?.text ?? "")) end = stepOver(tokens, end);
    if (end < tokens.length && tokens[end]?.text !== "with") return undefined;
    if (tokens[open]?.text !== "[") return this.typeNamed(tokens.slice(1, open));
    const values = insideBrackets(tokens, stepOver(tokens, open));
    const element =
      open > 1
        ? this.typeNamed(tokens.slice(1, open))
        : this.typeOf(
            values.slice(
              0,
              findAtTop(values, 0, (text) => text === ","),
            ),
          );
    return element && { kind: "array", element };
  }

  /** Walks back through the blocks around a word, and the brackets that head them. */
  private local(word: Token): Variable | undefined {
    const { tokens } = this;
    const from = this.indexAt(word.offset);
    const part = declarationAt(this.file, word.offset);
    const member = part && memberAt(part.members, word.offset, (each) => each);
    if (part && !member) return undefined;
    const least = Math.max(from - FURTHEST, member?.[0] ? this.indexAt(member[0].offset) : 0);
    let isSameStatement = true;
    for (let at = from; at >= least; at--) {
      const { text } = tokens[at] as Token;
      if (text === ";" || text === "}") isSameStatement = false;
      else if (text === "{") isSameStatement = true;
      if (isCloser(tokens[at]) && !(text === ")" && isSameStatement)) at = openerBefore(tokens, at);
      else if (text === word.text) {
        const declared = this.declaredAt(at);
        // A member's own name is no local.
        if (declared && !(member && openerBefore(tokens.slice(least, at), at - least) < 0)) return declared;
      }
    }
    return undefined;
  }

  private declaredAt(at: number): Variable | undefined {
    const { tokens } = this;
    const name = tokens[at] as Token;
    const next = tokens[at + 1]?.text ?? "";
    const start = this.typeStartBefore(at);
    const before = tokens[start - 1]?.text ?? ";";
    if (start === at) {
      const open = /^[(,]$/.test(before) && /^[,)=;]$/.test(next) ? openerBefore(tokens, at) : -2;
      const after = tokens[open]?.text === "(" ? tokens[closerOf(tokens, open) + 1]?.text : undefined;
      // A lambda's parameter, a part of a deconstruction, or the second name in `int a, b;`.
      const isUntyped =
        next === "=>" || after === "=>" || tokens[open - 1]?.text === "var" || (before === "," && next === ";");
      return isUntyped ? { name, type: undefined } : undefined;
    }
    const startsDeclaration = /^([(,;{}\]:]|using|is|case)$/.test(before) || MODIFIERS.has(before);
    if (!startsDeclaration || !/^([=;,)&:]|&&|in|when)$/.test(next)) return undefined;
    const written = tokens.slice(start, at);
    if (spell(written) !== "var") {
      const type = this.typeNamed(written);
      // `f(a * b)` has the shape of a pointer's declaration.
      return type?.kind === "pointer" && next !== "=" && type.to().kind === "unknown"
        ? undefined
        : { name, type, typeText: spell(written) };
    }
    const value = this.typeOf(
      tokens.slice(
        at + 2,
        findAtTop(tokens, at, (text) => text === ";" || text === ")"),
      ),
    );
    return { name, type: next === "=" ? value : next === "in" && value ? elementOf(value) : undefined };
  }
}

/** Whether a cast in front of these tokens takes them all, as it does not in `(int)n * 0.5f`. */
function isOperand(tokens: readonly Token[]): boolean {
  const end = findAtTop(tokens, 0, (text) => !/^[\p{L}\p{N}_@.(["']/u.test(text) || /^(is|as|switch)$/.test(text));
  return end === tokens.length;
}

function literalType(text: string): CsType | undefined {
  const name = /^[\d_.]+f$/i.test(text)
    ? "float"
    : /^[\d_]+(\.[\d_]+d?|d)$/i.test(text)
      ? "double"
      : ifCertain(() => integerLiteral(text).type);
  return name && primitive(name);
}
