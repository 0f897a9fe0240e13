import { COMPARISONS, calculate, isShift, wrap } from "../expressions/arithmetic";
import type { Expression } from "../expressions/expression";
import { characterValue, readNumber } from "../expressions/literals";
import { OPERATOR_WORDS, parseExpression } from "../expressions/parser";
import { type Assumption, attempt, Unresolved } from "../model/certainty";
import { unique } from "../model/collections";
import { TooCostly } from "../model/limits";
import type { Token } from "../model/token";
import { isCompilerMacro } from "../targets/predefined";
import type { Target } from "../targets/target";
import { Expander, type MacroScope, readUpToCloser } from "./expander";
import type { ExpansionBudget } from "./expansion-budget";
import { FEATURE_TESTS } from "./features";

export interface ConditionScope extends MacroScope {
  readonly budget: ExpansionBudget;
  hasInclude(operand: readonly Token[], next: boolean): boolean;
  /** Asked for only when needed, since the answer then holds for one target alone. */
  target(): Target;
}

export interface Outcome {
  readonly holds: boolean | Unresolved;
  /** The names that were found undefined. */
  readonly assumed: readonly Assumption[];
}

const INCLUDE_TESTS = new Set(["__has_include", "__has_include_next"]);

/** Decides an `#if`, `#ifdef`, `#ifndef` or one of their `#elif` forms. */
export function decide(directive: string, operands: readonly Token[], scope: ConditionScope): Outcome {
  const undefinedNames: string[] = [];
  const isDefined = (name: string): boolean => {
    const defined =
      scope.lookup(name) !== undefined ||
      /^__(LINE|FILE|COUNTER)__$/.test(name) ||
      INCLUDE_TESTS.has(name) ||
      FEATURE_TESTS.has(name);
    if (!defined) undefinedNames.push(name);
    return defined;
  };
  const numbers: string[] = [];
  const holds = attempt(() => {
    if (directive.endsWith("def")) return isDefined(operands[0]?.text ?? "") !== directive.endsWith("ndef");
    const tokens = resolveWords(Expander.over(operands, scope, scope.budget), scope, isDefined, numbers);
    const expression = parseExpression(tokens, () => false);
    return evaluate(expression, scope).value !== 0n;
  });
  if (holds instanceof TooCostly) throw holds;
  const names = unique(undefinedNames).filter((name) => !isCompilerMacro(name));
  return { holds, assumed: names.map((macro) => ({ macro, comparedWith: numbers })) };
}

/** Expands the condition, and turns every word that is left into a number. */
function resolveWords(
  expander: Expander,
  scope: ConditionScope,
  isDefined: (name: string) => boolean,
  numbers: string[],
): Token[] {
  const answerFor = ({ text }: Token): boolean | number => {
    if (text === "defined") return isDefined(readOperand(expander)[0]?.text ?? "");
    if (INCLUDE_TESTS.has(text)) return scope.hasInclude(readOperand(expander), text.endsWith("next"));
    const test = FEATURE_TESTS.get(text);
    if (test) {
      const words = readOperand(expander).map((token) => token.text);
      return test(words.join(""), scope.target());
    }
    if (text !== "true" && text !== "false") isDefined(text);
    return text === "true" && ["__cplusplus", "__OPENCL_VERSION__"].some((name) => scope.lookup(name));
  };
  const tokens: Token[] = [];
  for (let token = expander.next(); token; token = expander.next()) {
    const operator = OPERATOR_WORDS.get(token.text);
    if (token.kind === "number") numbers.push(token.text);
    if (operator) tokens.push(token.copy("punctuation", operator));
    else if (token.kind === "word") tokens.push(token.copy("number", String(Number(answerFor(token)))));
    else if (token.text === "(" && tokens.at(-1)?.kind === "number") {
      // A call of a macro that nothing defines, such as a version test from a header we do not have, counts as 0.
      readUpToCloser(() => expander.nextUnexpanded());
    } else tokens.push(token);
  }
  return tokens;
}

function readOperand(expander: Expander): Token[] {
  const first = expander.nextUnexpanded();
  if (!first) return [];
  return first.text === "(" ? readUpToCloser(() => expander.nextUnexpanded()) : [first];
}

/** `#if` computes in 64 bits on every target. */
interface Value {
  readonly value: bigint;
  readonly signed: boolean;
}

const truth = (holds: boolean): Value => ({ value: BigInt(holds), signed: true });
const as64 = (value: bigint, signed: boolean): Value => ({ value: wrap(value, { bits: 64, signed }), signed });

function evaluate(expression: Expression, scope: ConditionScope): Value {
  const operand = (inner: Expression): Value => evaluate(inner, scope);
  switch (expression.kind) {
    case "number": {
      const literal = readNumber(expression.token.text);
      if (literal.kind === "integer") return as64(literal.value, !literal.unsigned && literal.value < 1n << 63n);
      break;
    }
    case "char":
      return as64(characterValue(expression.token, scope.target().charIsSigned), true);
    case "unary": {
      const { value, signed } = operand(expression.operand);
      if (expression.operator === "!") return truth(value === 0n);
      const result = { "+": value, "-": -value, "~": ~value }[expression.operator];
      if (result !== undefined) return as64(result, signed);
      break;
    }
    case "choice": {
      const holds = operand(expression.condition).value !== 0n;
      const chosen = operand(holds ? expression.ifTrue : expression.ifFalse);
      const other = attempt(() => operand(holds ? expression.ifFalse : expression.ifTrue));
      return as64(chosen.value, chosen.signed && (other instanceof Unresolved || other.signed));
    }
    case "binary":
      return evaluateBinary(expression.operator, operand(expression.left), () => operand(expression.right));
  }
  throw new Unresolved("the condition is not an integer constant");
}

function evaluateBinary(operator: string, left: Value, evaluateRight: () => Value): Value {
  if (operator === "&&") return truth(left.value !== 0n && evaluateRight().value !== 0n);
  if (operator === "||") return truth(left.value !== 0n || evaluateRight().value !== 0n);
  const right = evaluateRight();
  const signed = left.signed && (isShift(operator) || right.signed);
  const [a, b] = [as64(left.value, signed).value, as64(right.value, signed).value];
  const compare = COMPARISONS.get(operator);
  return compare ? truth(compare(a, b)) : { value: calculate(operator, a, b, { bits: 64, signed }), signed };
}
