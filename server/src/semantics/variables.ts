import { attempt, certain, Unresolved } from "../model/certainty";
import { TooCostly } from "../model/limits";
import { closerOf, insideBrackets, splitAtCommas, type Token } from "../model/token";
import { type ArrayType, CONST, decayed, elementOf, type Type, withoutAliases } from "../model/types";
import type { Context, Operand } from "./context";
import { converted } from "./conversions";
import { type DeclaredObject, declaredAs, variantKey } from "./declared";
import { requestedAlignBits } from "./layout-attributes";
import { canonical, qualified, qualifiersOf } from "./qualifiers";
import type { Scope } from "./scopes";
import { expandedItems } from "./templates/binding";

/** A variable as an operand: its complete type, and its value if it is a constant. */
export function variableOperand({ declaration, declarator }: DeclaredObject, scope: Scope, context: Context): Operand {
  const { initialiser, name, attributes } = declarator;
  if (name && scope.owner !== scope.unit && declaration.isStatic && isSpecialised(name.text, scope))
    throw new Unresolved(`structlens does not follow the specialisations of the static member '${name.text}'`);
  const [first] = initialiser ?? [];
  const braced = (): Token[] | undefined => (first?.kind === "block" ? scope.unit.expand(first) : undefined);
  const initial = (): Operand => context.evaluate(braced() ?? initialiser ?? [], scope);

  const { type: syntax, bitWidth: range } = declarator;
  const plain = syntax.kind === "reference" || syntax.kind === "pointer" ? syntax.of : syntax;
  const isAuto = plain.kind === "name" && plain.name.name === "auto";
  // What follows the colon of a loop over a range is read as a bit-field's width.
  const deduced = (): Type => (range ? elementOfRange(context.evaluate(range, scope).type) : initial().type);
  let type = isAuto ? deduced() : context.declaredType(declarator, scope);
  if (isAuto && syntax.kind !== "reference") type = decayed(canonical(type, ~0));
  if (declaration.isParameter) type = decayed(type);
  const bare = withoutAliases(type);
  if (bare.kind === "array" && bare.count === undefined && (first?.kind === "block" || first?.kind === "string")) {
    const count = attempt(() => initialisedLength(bare, braced() ?? initialiser ?? [], scope, context));
    if (count instanceof TooCostly) throw count;
    if (!(count instanceof Unresolved)) type = { ...bare, count };
  }
  if (declaration.isConstant && scope.unit.language === "cpp" && bare.kind !== "pointer") type = qualified(type, CONST);
  const isFixed = declaration.isConstant || (qualifiersOf(type) & CONST) !== 0;
  const isConstant = isFixed && initialiser && (bare.kind === "integer" || bare.kind === "float");
  const value = isConstant
    ? attempt(() => certain(converted(initial(), type, context).value))
    : new Unresolved(`'${name?.text}' is not a constant`);
  const element =
    declaration.isConstant && first?.kind === "block" ? constantElements(type, first, scope, context) : undefined;
  return { type, value, element, alignBits: requestedAlignBits(attributes, scope, context) };
}

/** `template <> constexpr int Traits<int>::width = 4;` */
function isSpecialised(name: string, { unit, prefix }: Scope): boolean {
  return unit
    .entriesNamed(name)
    .flatMap(({ item }) => declaredAs(variantKey(name), item.declaration, true))
    .some(
      (each) =>
        each.kind === "variant" &&
        each.parameters.length === 0 &&
        each.head.qualifiers.some((holder) => prefix.includes(`${holder}<`)),
    );
}

function elementOfRange(type: Type): Type {
  const bare = withoutAliases(type);
  if (bare.kind === "array") return bare.element;
  throw bare.kind === "unknown" ? bare.why : new Unresolved("a loop goes over a range that is no array");
}

/** The elements of a constant array of numbers, as far as its initialiser lists them. */
function constantElements(type: Type, block: Token, scope: Scope, context: Context): Operand["element"] {
  const array = withoutAliases(type);
  if (array.kind !== "array" || scope.unit.language !== "cpp") return undefined;
  return (index) => {
    const item = expandedItems(scope.unit.expand(block), scope, context)[index];
    if (!item) throw new Unresolved(`a constant array has no element ${index} written out`);
    return converted(context.evaluate(item.tokens, item.scope), array.element, context);
  };
}

function initialisedLength({ element }: ArrayType, tokens: readonly Token[], scope: Scope, context: Context): number {
  const { kind } = withoutAliases(element);
  if (kind === "integer" && tokens.length > 0 && tokens.every((token) => token.kind === "string")) {
    const literal = context.evaluate(tokens, scope).type;
    if (literal.kind === "array" && literal.count !== undefined) return literal.count;
  }
  let length = 0;
  let next = 0;
  const cpp = scope.unit.language === "cpp";
  if (cpp && tokens.some(({ text }) => text === "..." || text === "<") && /^(integer|float)$/.test(kind)) {
    return expandedItems(tokens, scope, context).length;
  }
  for (const item of splitAtCommas(tokens)) {
    if (item.at(-1)?.text === "...") throw new Unresolved("an array's initialiser expands a pack");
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
