import type { CppExpression } from "../expressions/expression";
import { certain, Unresolved } from "../model/certainty";
import { spell, type Token } from "../model/token";
import { integer, withoutAliases } from "../model/types";
import { call } from "./calls";
import type { Evaluation } from "./constants";
import { NOT_CONSTANT, type Operand } from "./context";
import { converted, INT } from "./conversions";
import type { Scope } from "./scopes";
import { elementScopes, packNamed } from "./templates/binding";

/** The expressions that only C++ has. */
export function cppOperand(expression: CppExpression, evaluation: Evaluation): Operand {
  const { scope, context } = evaluation;
  switch (expression.kind) {
    case "call":
      return call(expression.name, expression.args, evaluation);
    case "construction": {
      const type = context.typeNamed(expression.type, scope);
      const bare = withoutAliases(type);
      if (bare.kind === "unknown") throw bare.why;
      // In a template, whether a class can be constructed at all may choose a specialisation.
      if (bare.kind === "record" && scope.owner === scope.unit) return { type, value: NOT_CONSTANT };
      if (bare.kind !== "integer" && bare.kind !== "float")
        throw new Unresolved(`'${spell(expression.type)}' is constructed in a constant`);
      return converted(initialOperand(expression.args, evaluation), type, context);
    }
    case "pack-size": {
      const pack = packNamed(expression.name, scope, context);
      if (!pack) throw new Unresolved(`the size of the pack '${expression.name}' is not known`);
      return { type: integer(context.target.sizeType, false), value: BigInt(pack.length) };
    }
    case "fold":
      return fold(expression, evaluation);
    case "assignment":
      return assign(expression, evaluation);
  }
}

/** The value that stands after `=`, in brackets or in braces. Nothing there means zero. */
export function initialOperand(tokens: readonly Token[], evaluation: Evaluation): Operand {
  const { scope, context } = evaluation;
  const [first] = tokens;
  const inside = first?.kind === "block" && tokens.length === 1 ? scope.unit.expand(first) : tokens;
  return inside.length === 0 ? { type: INT, value: 0n } : evaluation.of(context.parse(inside, scope));
}

function fold({ operator, before, after }: CppExpression & { kind: "fold" }, evaluation: Evaluation): Operand {
  const { scope, context } = evaluation;
  const operandsOf = (tokens: readonly Token[], scopes: readonly Scope[] | undefined): Operand[] =>
    (scopes ?? (tokens.length > 0 ? [scope] : [])).map((inner) =>
      evaluation.within(inner).of(context.parse(tokens, inner)),
    );
  const [left, right] = [elementScopes(before, scope, context), elementScopes(after, scope, context)];
  if (!left && !right) throw new Unresolved("a fold expands no pack that is known");
  const operands = [...operandsOf(before, left), ...operandsOf(after, right)];
  if (operands.length === 0) return { type: integer("bool", false), value: BigInt(operator === "&&") };
  return left
    ? operands.reduceRight((rest, operand) => evaluation.binary(operator, operand, () => rest))
    : operands.reduce((rest, operand) => evaluation.binary(operator, rest, () => operand));
}

function assign(
  { target, operator, value, givesOldValue }: CppExpression & { kind: "assignment" },
  evaluation: Evaluation,
): Operand {
  const { scope, context } = evaluation;
  const declared = target.kind === "name" ? context.lookup(target.name, "ordinary", scope)[0]?.declared : undefined;
  if (declared?.kind !== "binding" || !declared.isVariable || declared.argument?.kind !== "value") {
    throw new Unresolved("a constant assigns to something that is not a function's own variable");
  }
  if (!evaluation.runs) return declared.argument;
  const given = value ? evaluation.of(value) : { type: INT, value: 1n };
  const old = declared.argument;
  const result = converted(operator ? evaluation.binary(operator, old, () => given) : given, old.type, context);
  declared.argument = { ...old, value: certain(result.value) };
  return givesOldValue ? old : result;
}
