import type { Expression } from "../../index/summary";
import { type Case, type Code, type Kind, nodesIn } from "../../languages/csharp/tree";
import { expressionOf } from "./expressions";
import { declarationOf } from "./statements";
import { after, type Summary, UNKNOWN } from "./summary";
import { isBox } from "./types";

/** Patterns as conditions. The variables that they declare are set in front of the statement. */

/** More arms than this would be too deep a tree. */
const MOST_ARMS = 64;

/** Whether `value`, which is that of `subject`, matches a pattern. */
export function matching(subject: Code, value: Expression, pattern: Code, summary: Summary): Expression {
  const { expressions, types } = summary;
  const [declared, other] = pattern.kind === "other" ? pattern.parts : [];
  const isPlain = nodesIn(subject).every(({ kind }) => kind !== "call" && kind !== "assignment" && kind !== "new");
  if (declared?.kind === "variable" && !other && isPlain) {
    const subjectType = expressions.typeOf(subject);
    // Unboxing converts nothing, so the variable has the value's own type.
    const isUnboxed = isBox(subjectType) || subjectType?.kind === "unknown";
    const declaration = declarationOf(declared, summary, value);
    summary.hoisted.push(
      isUnboxed ? { ...declaration, variable: { ...declaration.variable, type: undefined } } : declaration,
    );
    return { kind: "test", operand: value, type: summary.typeOf(declared) };
  }
  if (pattern.kind === "operation" && pattern.operator === "not" && pattern.operands[0])
    return { kind: "operation", operator: "!", operands: [matching(subject, value, pattern.operands[0], summary)] };
  if (pattern.kind === "literal" || pattern.kind === "name" || pattern.kind === "member") {
    const constant = summary.constant(pattern, summary.typeOf(pattern));
    if (constant) return { kind: "operation", operator: "==", operands: [value, constant] };
  }
  const isType = pattern.kind === "name" || pattern.first === pattern.last;
  const type = isType && pattern.kind !== "literal" ? expressions.typeNamed([pattern.first], pattern) : undefined;
  if (type) return { kind: "test", operand: value, type: types.of(type) };
  for (const code of nodesIn(pattern)) if (code.kind === "variable") expressionOf(code, summary);
  return after([value], UNKNOWN);
}

/** Undefined for a label that takes everything. */
export function conditionOf(label: Case, subject: Code, value: Expression, summary: Summary): Expression | undefined {
  const matches = label.pattern && matching(subject, value, label.pattern, summary);
  if (!label.guard) return matches;
  return { kind: "operation", operator: "&&", operands: [matches ?? UNKNOWN, expressionOf(label.guard, summary)] };
}

export function armsIn({ subject, arms }: Kind<"match">, summary: Summary): Expression {
  const value = expressionOf(subject, summary);
  // The subject is worked out once, and so is asked about only where it is a plain variable.
  const asked = value.kind === "local" ? value : UNKNOWN;
  const choices = arms.map((arm) => ({
    condition: conditionOf(arm, subject, asked, summary),
    result: expressionOf(arm.value, summary),
  }));
  if (choices.length > MOST_ARMS) return after([value], UNKNOWN);
  const chosen = choices.reduceRight<Expression>(
    (ifFalse, { condition, result }) => (condition ? { kind: "choice", condition, ifTrue: result, ifFalse } : result),
    { kind: "stop" },
  );
  return after([value], chosen);
}
