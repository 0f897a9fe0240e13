import { attempt, certain, Unresolved } from "../model/certainty";
import { closerOf, insideBrackets, splitAtCommas, type Token } from "../model/token";
import { type ArrayType, elementOf, type Type, withoutAliases } from "../model/types";
import type { Context, Operand } from "./context";
import { converted } from "./conversions";
import type { DeclaredObject } from "./declared";
import { requestedAlignBits } from "./layout-attributes";
import type { Scope } from "./scopes";

/** A variable as an operand: its complete type, and its value if it is a constant. */
export function variableOperand({ declaration, declarator }: DeclaredObject, scope: Scope, context: Context): Operand {
  const { initialiser, name, attributes } = declarator;
  const [first] = initialiser ?? [];
  const braced = (): Token[] | undefined => (first?.kind === "block" ? scope.unit.expand(first) : undefined);
  const initial = (): Operand => context.evaluate(braced() ?? initialiser ?? [], scope);

  const isAuto = declarator.type.kind === "name" && declarator.type.name.name === "auto";
  let type: Type = isAuto ? initial().type : context.declaredType(declarator, scope);
  const bare = withoutAliases(type);
  if (isAuto && bare.kind === "array") type = { kind: "pointer", pointee: () => bare.element };
  if (bare.kind === "array" && bare.count === undefined && (first?.kind === "block" || first?.kind === "string")) {
    const count = attempt(() => initialisedLength(bare, braced() ?? initialiser ?? [], scope, context));
    if (!(count instanceof Unresolved)) type = { ...bare, count };
  }
  const isConstant = declaration.isConstant && initialiser && (bare.kind === "integer" || bare.kind === "float");
  const value = isConstant
    ? attempt(() => certain(converted(initial(), type, context).value))
    : new Unresolved(`'${name?.text}' is not a constant`);
  return { type, value, alignBits: requestedAlignBits(attributes, scope, context) };
}

function initialisedLength({ element }: ArrayType, tokens: readonly Token[], scope: Scope, context: Context): number {
  const { kind } = withoutAliases(element);
  if (kind === "integer" && tokens.length > 0 && tokens.every((token) => token.kind === "string")) {
    const literal = context.evaluate(tokens, scope).type;
    if (literal.kind === "array" && literal.count !== undefined) return literal.count;
  }
  let length = 0;
  let next = 0;
  for (const item of splitAtCommas(tokens)) {
    const designated = item[0]?.text === "[";
    if (designated) next = context.count(insideBrackets(item, 0), scope);
    const value = designated ? item.slice(closerOf(item, 0) + 2) : item;
    // With braces left out, or a macro that we do not have, one item need not be one element.
    if (kind === "array" || kind === "record" || kind === "vector") {
      if (
        value[0]?.text !== "{" &&
        !(kind === "array" && value[0]?.kind === "string" && elementOf(element).kind === "integer")
      )
        throw new Unresolved("an array's initialiser leaves out inner braces");
    } else if (kind !== "pointer" && value.some((token) => token.kind === "word" || token.text.startsWith("#")))
      context.evaluate(value, scope);
    length = Math.max(length, ++next);
  }
  return length;
}
