import { Unresolved } from "../model/certainty";
import { LIMITS } from "../model/limits";
import type { QualifiedName } from "../model/syntax";
import { closerOf, findOutsideBrackets, spell, splitAtCommas, type Token } from "../model/token";
import { readAngles } from "./angles";
import type { Expression, Query } from "./expression";
import { ANY_TEMPLATE, readQualifiedName, type TemplateTest } from "./names";

/** Whether a type's name starts at the index. Only a symbol table knows, and `(T)-1` depends on it. */
export type TypeTest = (tokens: readonly Token[], index: number) => boolean;

export const PRECEDENCE = new Map(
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

const ASSIGNMENT = /^([-+*/%&|^]|<<|>>)?=$/;
const STEP = /^(\+\+|--)$/;

export const OPERATOR_WORDS: ReadonlyMap<string, string> = new Map(
  Object.entries({ and: "&&", or: "||", not: "!", not_eq: "!=", bitand: "&", bitor: "|", xor: "^", compl: "~" }),
);

/** With `isTemplate`, the expression is C++. */
export function parseExpression(tokens: readonly Token[], startsType: TypeTest, isTemplate?: TemplateTest): Expression {
  const withSign = (token: Token): Token => {
    const sign = OPERATOR_WORDS.get(token.text);
    return sign ? token.copy("punctuation", sign) : token;
  };
  return new Parser(isTemplate ? tokens.map(withSign) : tokens, startsType, isTemplate, 0).whole();
}

export function notAFunction({ name }: QualifiedName): Unresolved {
  return new Unresolved(`'${name}(...)' is a function call or a macro with no definition`, name);
}

function isOperatorOrNothing(text: string): boolean {
  return text === "" || PRECEDENCE.has(text);
}

class Parser {
  private index = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly startsType: TypeTest,
    private readonly isTemplate: TemplateTest | undefined,
    private depth: number,
  ) {}

  whole(): Expression {
    const dots = this.isTemplate ? findOutsideBrackets(this.tokens, 0, ({ text }) => text === "...") : -1;
    const isFold = [dots - 1, dots + 1].every((at) => isOperatorOrNothing(this.tokens[at]?.text ?? ""));
    if (this.tokens[dots] && isFold) return this.fold(dots);
    const expression = this.choice();
    if (this.index < this.tokens.length) throw this.unreadable();
    return expression;
  }

  private fold(dots: number): Expression {
    const { tokens } = this;
    const operator = (tokens[dots - 1] ?? tokens[dots + 1])?.text ?? "";
    return { kind: "fold", operator, before: tokens.slice(0, Math.max(dots - 1, 0)), after: tokens.slice(dots + 2) };
  }

  private choice(): Expression {
    const condition = this.binary(1);
    if (this.isTemplate && ASSIGNMENT.test(this.text)) {
      const operator = this.take().text.slice(0, -1);
      return { kind: "assignment", target: condition, operator, value: this.deeper(() => this.choice()) };
    }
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
      if (this.isTemplate && STEP.test(this.text)) {
        return { kind: "assignment", operator: this.take().text.charAt(0), target: this.unary(), value: undefined };
      }
      if (this.text === "sizeof" && this.tokens[this.index + 1]?.text === "...") {
        this.index += 2;
        return { kind: "pack-size", name: spell(this.bracketed()) };
      }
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
    if (this.startsType(this.tokens, this.index + 1)) return !this.isConstructionAt(this.index + 1);
    // `(T) 1` and `(T *)` can only hold a type, though nothing declares it. Reading them so gives the better reason.
    const [first, second, third] = this.tokens.slice(this.index + 1, this.index + 4);
    if (first?.kind !== "word") return false;
    return second?.text === ")"
      ? third?.kind === "word" || third?.kind === "number"
      : second?.text === "*" && third?.text === ")";
  }

  /** `int(2)` and `T{}` start with a type, and are values. */
  private isConstructionAt(start: number): boolean {
    const { tokens } = this;
    const first = tokens[start]?.text ?? "";
    if (!this.isTemplate || /^(decltype|_*typeof.*|_Atomic|_BitInt|__underlying_type|__attribute.*)$/.test(first))
      return false;
    const end = readQualifiedName(tokens, first === "typename" ? start + 1 : start, ANY_TEMPLATE)?.end ?? start;
    const inside = tokens.slice(end + 1, closerOf(tokens, end));
    const isDeclarator = /^[*&]$/.test(inside[0]?.text ?? "") || inside.at(-1)?.text === "*";
    return tokens[end]?.text.startsWith("{") || (tokens[end]?.text === "(" && !isDeclarator);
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
      } else if (this.isTemplate && STEP.test(this.text)) {
        const operator = this.take().text.charAt(0);
        object = { kind: "assignment", target: object, operator, value: undefined, givesOldValue: true };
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
    const angles = NAMED_CASTS.has(token.text) && this.text === "<" ? readAngles(this.tokens, this.index) : undefined;
    if (angles) {
      this.index = angles.end;
      return this.castOfBracketed(angles.inside);
    }
    if (/^(__builtin_)?offsetof$/.test(token.text) && this.text === "(") {
      const [type = [], path = []] = splitAtCommas(this.bracketed());
      return { kind: "offsetof", type, path: this.nested(path) };
    }
    return this.nameAt(token.text === "typename" ? start + 1 : start);
  }

  private nameAt(start: number): Expression {
    const read = readQualifiedName(this.tokens, start, this.isTemplate);
    if (!read) throw this.unreadable();
    const { name, end } = read;
    this.index = end;
    if (this.text !== "(" && !this.text.startsWith("{")) return { kind: "name", name };
    const type = this.startsType(this.tokens, start) ? this.tokens.slice(start, end) : undefined;
    if (!this.isTemplate) {
      if (!type) throw notAFunction(name);
      return this.castOfBracketed(type);
    }
    const args = this.text === "{...}" ? [this.take()] : this.bracketed();
    return type ? { kind: "construction", type, args } : { kind: "call", name, args };
  }

  private castOfBracketed(type: readonly Token[]): Expression {
    if (this.text !== "(") throw this.unreadable();
    return { kind: "cast", type, operand: this.nested(this.bracketed()) };
  }

  private nested(tokens: readonly Token[]): Expression {
    return new Parser(tokens, this.startsType, this.isTemplate, this.depth).whole();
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
