import { Unresolved } from "../model/certainty";
import { LIMITS } from "../model/limits";
import type { QualifiedName } from "../model/syntax";
import { closerOf, findOutsideBrackets, spell, splitAtCommas, type Token } from "../model/token";
import { readQualifiedName } from "./names";

export type Query = "sizeof" | "alignof" | "preferred-alignof" | "vec_step";

export type Expression =
  | { readonly kind: "number" | "char"; readonly token: Token }
  | { readonly kind: "string"; readonly tokens: readonly Token[] }
  | { readonly kind: "name"; readonly name: QualifiedName }
  | { readonly kind: "type"; readonly tokens: readonly Token[] }
  | { readonly kind: "unary"; readonly operator: string; readonly operand: Expression }
  | { readonly kind: "binary"; readonly operator: string; readonly left: Expression; readonly right: Expression }
  | {
      readonly kind: "choice";
      readonly condition: Expression;
      readonly ifTrue: Expression;
      readonly ifFalse: Expression;
    }
  | { readonly kind: "cast"; readonly type: readonly Token[]; readonly operand: Expression }
  | { readonly kind: "query"; readonly query: Query; readonly operand: Expression }
  | { readonly kind: "member"; readonly object: Expression; readonly member: string }
  | { readonly kind: "offsetof"; readonly type: readonly Token[]; readonly path: Expression };

/** Whether a type's name starts at the index. Only a symbol table knows, and `(T)-1` depends on it. */
export type TypeTest = (tokens: readonly Token[], index: number) => boolean;

const PRECEDENCE = new Map(
  ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"].flatMap((operators, level) =>
    operators.split(" ").map((operator) => [operator, level + 1] as const),
  ),
);

const QUERIES = new Map<string, Query>([
  ["sizeof", "sizeof"],
  ["_Alignof", "alignof"],
  ["alignof", "alignof"],
  ["__alignof", "preferred-alignof"],
  ["__alignof__", "preferred-alignof"],
  ["vec_step", "vec_step"],
]);

const UNARY = new Set(["+", "-", "~", "!", "*", "&"]);
const NAMED_CASTS = new Set(["static_cast", "reinterpret_cast", "const_cast"]);

export function parseExpression(tokens: readonly Token[], startsType: TypeTest): Expression {
  return new Parser(tokens, startsType, 0).whole();
}

class Parser {
  private index = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly startsType: TypeTest,
    private depth: number,
  ) {}

  whole(): Expression {
    const expression = this.choice();
    if (this.index < this.tokens.length) throw this.unreadable();
    return expression;
  }

  private choice(): Expression {
    const condition = this.binary(1);
    if (!this.accept("?")) return condition;
    const ifTrue = this.text === ":" ? condition : this.deeper(() => this.choice());
    if (!this.accept(":")) throw this.unreadable();
    return { kind: "choice", condition, ifTrue, ifFalse: this.deeper(() => this.choice()) };
  }

  private binary(lowest: number): Expression {
    let left = this.unary();
    for (let level = PRECEDENCE.get(this.text) ?? 0; level >= lowest; level = PRECEDENCE.get(this.text) ?? 0) {
      const operator = this.take().text;
      left = { kind: "binary", operator, left, right: this.binary(level + 1) };
    }
    return left;
  }

  private unary(): Expression {
    return this.deeper(() => {
      this.accept("__extension__");
      if (UNARY.has(this.text)) return { kind: "unary", operator: this.take().text, operand: this.unary() };
      const query = QUERIES.get(this.text);
      if (query) {
        this.index++;
        const operand: Expression = this.atBracketedType() ? { kind: "type", tokens: this.bracketed() } : this.unary();
        return { kind: "query", query, operand };
      }
      if (this.atBracketedType()) return { kind: "cast", type: this.bracketed(), operand: this.unary() };
      return this.postfix(this.primary());
    });
  }

  private atBracketedType(): boolean {
    if (this.text !== "(") return false;
    if (this.startsType(this.tokens, this.index + 1)) return true;
    // `(T) 1` and `(T *)` can only hold a type, though nothing declares it. Reading them so gives the better reason.
    const [first, second, third] = this.tokens.slice(this.index + 1, this.index + 4);
    if (first?.kind !== "word") return false;
    return second?.text === ")"
      ? third?.kind === "word" || third?.kind === "number"
      : second?.text === "*" && third?.text === ")";
  }

  private postfix(start: Expression): Expression {
    let object = start;
    for (;;) {
      if (this.text === "[") {
        const sum: Expression = { kind: "binary", operator: "+", left: object, right: this.nested(this.bracketed()) };
        object = { kind: "unary", operator: "*", operand: sum };
      } else if (this.accept(".")) {
        object = { kind: "member", object, member: this.take().text };
      } else if (this.accept("->")) {
        object = {
          kind: "member",
          object: { kind: "unary", operator: "*", operand: object },
          member: this.take().text,
        };
      } else {
        return object;
      }
    }
  }

  private primary(): Expression {
    const start = this.index;
    if (this.text === "(") return this.nested(this.bracketed());
    const token = this.take();
    if (token.kind === "number" || token.kind === "char") return { kind: token.kind, token };
    if (token.kind === "string") {
      while (this.tokens[this.index]?.kind === "string") this.index++;
      return { kind: "string", tokens: this.tokens.slice(start, this.index) };
    }
    if (NAMED_CASTS.has(token.text) && this.accept("<")) {
      this.index = findOutsideBrackets(this.tokens, this.index, ({ text }) => text === ">") + 1;
      return this.castOfBracketed(this.tokens.slice(start + 2, this.index - 1));
    }
    if (/^(__builtin_)?offsetof$/.test(token.text) && this.text === "(") {
      const [type = [], path = []] = splitAtCommas(this.bracketed());
      return { kind: "offsetof", type, path: this.nested(path) };
    }
    return this.nameAt(start);
  }

  private nameAt(start: number): Expression {
    const read = readQualifiedName(this.tokens, start);
    if (!read) throw this.unreadable();
    this.index = read.end;
    if (this.text !== "(") return { kind: "name", name: read.name };
    if (this.startsType(this.tokens, start)) return this.castOfBracketed(this.tokens.slice(start, read.end));
    throw new Unresolved(`'${read.name.name}(...)' is a function call or a macro with no definition`, read.name.name);
  }

  private castOfBracketed(type: readonly Token[]): Expression {
    if (this.text !== "(") throw this.unreadable();
    return { kind: "cast", type, operand: this.nested(this.bracketed()) };
  }

  private nested(tokens: readonly Token[]): Expression {
    return new Parser(tokens, this.startsType, this.depth).whole();
  }

  private deeper(parse: () => Expression): Expression {
    if (++this.depth > LIMITS.nesting) throw new Unresolved(`an expression nests more than ${LIMITS.nesting} deep`);
    const expression = parse();
    this.depth--;
    return expression;
  }

  private bracketed(): Token[] {
    const open = this.index;
    const close = closerOf(this.tokens, open);
    if (close === this.tokens.length) throw this.unreadable();
    this.index = close + 1;
    return this.tokens.slice(open + 1, close);
  }

  private get text(): string {
    return this.tokens[this.index]?.text ?? "";
  }

  private accept(text: string): boolean {
    if (this.text !== text) return false;
    this.index++;
    return true;
  }

  private take(): Token {
    const token = this.tokens[this.index++];
    if (!token) throw this.unreadable();
    return token;
  }

  private unreadable(): Unresolved {
    return new Unresolved(`cannot read the expression '${spell(this.tokens.slice(0, 24))}'`);
  }
}
