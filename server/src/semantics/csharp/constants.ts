import { typeIn } from "../../languages/csharp/heads";
import { readPrefix } from "../../languages/csharp/prefix";
import { nameOf, type TypeDeclaration } from "../../languages/csharp/syntax";
import { isIdentifier, TYPE_KEYWORDS } from "../../languages/csharp/words";
import { type Assumption, attempt, certain, Unresolved } from "../../model/certainty";
import { cached, unique } from "../../model/collections";
import { LIMITS } from "../../model/limits";
import { closerOf, insideBrackets, spell, type Token } from "../../model/token";
import { BITS, converted, type Integer, integerLiteral, isIntegral, operate, promoted } from "./integers";
import { entityNamed, lineageOf, staticImportsOf, typeNamed, typeOf, withoutEnum } from "./names";
import { assumedBy, isAccessible, type Scope, scopeIn } from "./scope";
import type { CsType, Instance } from "./types";

export type Constant = Integer | boolean | string;

const LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >> >>>", "+ -", "* / %"];
const PRECEDENCE = new Map(LEVELS.flatMap((level, index) => level.split(" ").map((operator) => [operator, index + 1])));
const OTHER_SIZES: Readonly<Record<string, number>> = { bool: 1, float: 4, double: 8, "System.Decimal": 16 };

const known = new WeakMap<Instance, Map<string, { value: Constant | Unresolved; assumed: Assumption[] }>>();
let depth = 0;

/** Throws `Unresolved` unless the value is certain. */
export function evaluate(tokens: readonly Token[], scope: Scope): Constant {
  return new Evaluation(tokens, scope).whole();
}

/** A length, a size or an offset. */
export function countOf(tokens: readonly Token[], scope: Scope): number {
  const constant = evaluate(tokens, scope);
  if (typeof constant !== "object" || constant.value < 0n || constant.value >= 2n ** 31n)
    throw new Unresolved(`'${spell(tokens)}' cannot be a length, a size or an offset`);
  return Number(constant.value);
}

/** Read from tokens, since the grammar takes `(N)-1` for a cast. */
class Evaluation {
  private at = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly scope: Scope,
  ) {}

  whole(): Constant {
    const value = this.conditional();
    if (this.at < this.tokens.length) throw this.unreadable();
    return value;
  }

  private conditional(): Constant {
    const condition = this.binary(1);
    if (!this.accept("?")) return condition;
    const whenTrue = this.conditional();
    if (!this.accept(":") || typeof condition !== "boolean") throw this.unreadable();
    const whenFalse = this.conditional();
    return condition ? whenTrue : whenFalse;
  }

  private binary(least: number): Constant {
    for (let left = this.unary(); ; ) {
      // The lexer keeps each `>` apart, for the sake of type arguments.
      let length = 1;
      while (this.text() === ">" && this.text(length) === ">" && !this.tokens[this.at + length]?.spaceBefore) length++;
      const operator = this.text().repeat(length);
      const precedence = PRECEDENCE.get(operator) ?? 0;
      if (precedence < least) return left;
      this.at += length;
      left = this.combine(operator, left, this.binary(precedence + 1));
    }
  }

  private combine(operator: string, a: Constant, b: Constant): Constant {
    if (typeof a === "object" && typeof b === "object") return operate(operator, a, b);
    if (typeof a === "string" && typeof b === "string" && operator === "+" && a.length < 1e4) return a + b;
    if (typeof a !== "boolean" || typeof b !== "boolean") throw this.unreadable();
    if (operator[0] === "&") return a && b;
    return operator[0] === "|" ? a || b : (a === b) === (operator === "==");
  }

  private unary(): Constant {
    const operator = this.text();
    if (!/^[-+~!]$/.test(operator)) return this.primary();
    this.at++;
    const operand = this.unary();
    if (operator === "!" && typeof operand === "boolean") return !operand;
    if (operator === "!" || typeof operand !== "object") throw this.unreadable();
    const { value, type } = promoted(operand);
    if (operator === "-") return converted(-value, type === "uint" ? "long" : type);
    return converted(operator === "~" ? ~value : value, type);
  }

  private primary(): Constant {
    const { tokens, scope } = this;
    const token = tokens[this.at];
    if (token?.text === "(") {
      const inside = this.bracketed();
      const next = tokens[this.at];
      const castsByKeyword = inside.length === 1 && TYPE_KEYWORDS.has(inside[0]?.text ?? "");
      const isCast = next && (castsByKeyword || next.kind !== "punctuation" || /^[(~!]$/.test(next.text));
      return isCast ? convert(this.unary(), typeNamed(inside, scope)) : evaluate(inside, scope);
    }
    this.at++;
    if (token?.kind === "number") return integerLiteral(token.text);
    if (token?.kind === "char" && token.text.length === 3) return converted(BigInt(token.text.charCodeAt(1)), "char");
    if (token?.kind === "string" && /^@?"[^"\\]*"$/.test(token.text)) return token.text.replace(/^@?"|"$/g, "");
    if (token?.kind !== "word") throw this.unreadable();
    if (token.text === "true" || token.text === "false") return token.text === "true";
    if (this.text() === "(") return this.call(token.text, this.bracketed());
    const start = this.at - 1;
    while (this.text() === "." || this.text() === "::") this.at += 2;
    return constantNamed(tokens.slice(start, this.at), scope);
  }

  private call(name: string, operand: readonly Token[]): Constant {
    if (name === "checked" || name === "unchecked") return evaluate(operand, this.scope);
    if (name === "nameof" && isIdentifier(operand.at(-1))) return nameOf(operand.at(-1) as Token);
    const type = name === "sizeof" ? withoutEnum(typeNamed(operand, this.scope)) : undefined;
    const typeName = type && "name" in type ? type.name : "";
    const size = isIntegral(typeName) ? BITS[typeName] / 8 : OTHER_SIZES[typeName];
    if (typeof size !== "number") throw this.unreadable();
    return converted(BigInt(size), "int");
  }

  private bracketed(): Token[] {
    const inside = insideBrackets(this.tokens, this.at);
    this.at = closerOf(this.tokens, this.at) + 1;
    return inside;
  }

  private text(ahead = 0): string {
    return this.tokens[this.at + ahead]?.text ?? "";
  }

  private accept(text: string): boolean {
    const isNext = this.text() === text;
    this.at += Number(isNext);
    return isNext;
  }

  private unreadable(): Unresolved {
    return new Unresolved(`cannot work out the constant '${spell(this.tokens.slice(0, 40))}'`);
  }
}

function convert(constant: Constant, to: CsType): Constant {
  const type = withoutEnum(to);
  if (type.kind === "unknown") throw type.why;
  if (typeof constant !== "object") return constant;
  if (type.kind === "primitive" && isIntegral(type.name)) return converted(constant.value, type.name);
  throw new Unresolved("only constants of fixed-width integer types are worked out");
}

function constantNamed(tokens: readonly Token[], scope: Scope): Constant {
  const name = nameOf(tokens.at(-1) as Token);
  const syntax = tokens.length > 1 ? typeIn(tokens.slice(0, -2)) : undefined;
  const owner =
    syntax?.kind === "name" ? entityNamed(syntax.parts, syntax.rooted, scope) : syntax && typeOf(syntax, scope);
  if (owner?.kind === "primitive" && isIntegral(owner.name) && /^(Min|Max)Value$/.test(name)) {
    const least = converted(1n << BigInt(BITS[owner.name] - 1), owner.name).value;
    return converted((least < 0n ? least : 0n) - BigInt(name === "MaxValue"), owner.name);
  }
  const enclosing: Instance[] = [];
  for (let type = scope.type; type; type = type.outer) enclosing.push(type);
  const written = owner?.kind === "named" ? [owner] : [];
  const owners = tokens.length === 1 ? [...enclosing, ...staticImportsOf(scope)] : written;
  for (const type of owners.flatMap(lineageOf)) {
    const member = type.definition.membersNamed(name)[0]?.member;
    const constant = member && !isAccessible(member, type, scope) ? undefined : constantIn(type, name, scope);
    if (constant !== undefined) return constant;
  }
  throw new Unresolved(`unknown constant '${spell(tokens)}'`, name);
}

function constantIn(type: Instance, name: string, from: Scope): Constant | undefined {
  const results = cached(known, type, () => new Map());
  if (!results.has(name)) {
    const compute = computationFor(name, type);
    if (!compute) return undefined;
    if (depth >= LIMITS.nesting) throw new Unresolved(`constants build on each other more than ${LIMITS.nesting} deep`);
    const assumed: Assumption[] = [];
    results.set(name, { value: new Unresolved(`'${name}' is defined in terms of itself`), assumed });
    depth++;
    const value = attempt(() => compute(assumed));
    depth--;
    results.set(name, { value, assumed: unique(assumed) });
  }
  const result = results.get(name);
  from.assumed.push(...(result?.assumed ?? []));
  return certain(result?.value);
}

function computationFor(name: string, type: Instance): ((assumed: Assumption[]) => Constant) | undefined {
  const { member, part = type.definition.parts[0] } = type.definition.membersNamed(name)[0] ?? {};
  if (part.keyword === "enum") {
    const enumerators = enumeratorsOf(part);
    const index = enumerators.findIndex((each) => each.name === name);
    const given = enumerators.findLastIndex(({ value }, at) => at <= index && value.length > 0);
    if (index < 0) return undefined;
    return (assumed) => {
      assumed.push(...assumedBy(part.tokens, part.file));
      const from =
        given < 0 ? integerLiteral("0") : evaluate(enumerators[given]?.value ?? [], scopeIn(type, part, assumed));
      if (typeof from !== "object") throw new Unresolved(`'${name}' is not an integer`);
      return convert({ ...from, value: from.value + BigInt(index - Math.max(given, 0)) }, type);
    };
  }
  if (!member) return undefined;
  return (assumed) => {
    if (member.kind !== "field" || !member.modifiers.has("const")) throw new Unresolved(`'${name}' is not a constant`);
    assumed.push(...assumedBy(member.tokens, part.file));
    const scope = scopeIn(type, part, assumed);
    return convert(evaluate(member.initialiser ?? [], scope), typeOf(member.type, scope));
  };
}

export function enumeratorsOf({ members }: TypeDeclaration): { name: string; value: readonly Token[] }[] {
  return members.flatMap((tokens) => {
    const { end } = readPrefix(tokens);
    const name = tokens[end];
    return name ? { name: nameOf(name), value: tokens.slice(end + 2) } : [];
  });
}
