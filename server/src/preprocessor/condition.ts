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
import { FEATURE_TESTS, type HasMacro, INCLUDE_TESTS, isMsvc, mayBeOnSystem } from "./features";
import type { Macro } from "./macro";

export interface ConditionScope extends MacroScope {
  readonly budget: ExpansionBudget;
  /** Unlike `lookup`, it passes on no assumption. */
  isDefined(name: string): boolean;
  hasInclude(operand: readonly Token[], next: boolean): boolean;
  /** Asked for only when needed, since the answer then holds for one target alone. */
  target(): Target;
}

export interface Outcome {
  readonly holds: boolean | Unresolved;
  /** The names that were found undefined, and the feature tests that had no answer. */
  readonly assumed: readonly Assumption[];
  /** It went by a version, the language or a missing header, in which the real build may differ from the view. */
  readonly restsOnDefaults: boolean;
}

const LANGUAGE_MACRO = /^__(cplusplus|STDC_VERSION__|OPENCL_|CUDA|NVCC|HIP|cpp_)/;
const VERSION_MACRO = /VERSION|_VER\b|^_MSVC_LANG$|^__(GNUC|GNUG|GLIBC|clang_m|ARM_ARCH)/;

/** Decides an `#if`, `#ifdef`, `#ifndef` or one of their `#elif` forms. */
export function decide(directive: string, operands: readonly Token[], scope: ConditionScope): Outcome {
  const words = new ConditionWords(scope);
  const holds = attempt(() => {
    if (directive.endsWith("def")) return words.isDefined(operands[0]) !== directive.endsWith("ndef");
    const expression = parseExpression(resolveWords(Expander.over(operands, words, scope.budget), words), () => false);
    return evaluate(expression, scope).value !== 0n;
  });
  if (holds instanceof TooCostly) throw holds;
  const names = unique([...words.unknown.filter((name) => !isCompilerMacro(name)), ...words.unguarded]);
  const assumed = names.map((macro) => ({ macro, comparedWith: words.numbers }));
  // Some OpenCL compilers define the macros of their host's compiler and system, and some do not.
  const isUpToVendor = words.unknown.length > 0 && scope.isDefined("__OPENCL_VERSION__");
  return { holds, assumed, restsOnDefaults: words.restsOnDefaults || isUpToVendor };
}

/** Gives the words of one condition their meaning, and keeps what they showed. */
class ConditionWords implements MacroScope {
  readonly unknown: string[] = [];
  /** gcc's macros whose value it takes under MSVC, without asking whether they are defined. */
  readonly unguarded: string[] = [];
  readonly numbers: string[] = [];
  restsOnDefaults = false;

  constructor(private readonly scope: ConditionScope) {}

  lookup(name: string, at?: Token): Macro | undefined {
    const macro = this.visible(name, at);
    if (macro && VERSION_MACRO.test(name)) this.restsOnDefaults = true;
    return macro;
  }

  computed(word: Token): Token | undefined {
    return this.scope.computed(word);
  }

  isDefined(word: Token | undefined): boolean {
    const name = word?.text ?? "";
    if (this.visible(name, word) || /^__(LINE|FILE|COUNTER)__$/.test(name) || INCLUDE_TESTS.has(name)) return true;
    const test = FEATURE_TESTS.get(name);
    if (!test) this.unknown.push(name);
    return test?.exists(this.has) ?? false;
  }

  /** The value of a word that is no macro. An operator takes its operand from the expander. */
  meaningOf(word: Token, expander: Expander): boolean | number {
    const { text } = word;
    if (text === "defined") return this.isDefined(readOperand(expander)[0]);
    if (INCLUDE_TESTS.has(text)) {
      const operand = readOperand(expander);
      if (this.scope.hasInclude(operand, text.endsWith("next"))) return true;
      this.restsOnDefaults = true;
      const header = operand.map((token) => token.text).join("");
      return mayBeOnSystem(header, this.has) && this.isAnsweredByOption(`${text}(${header})`);
    }
    const test = FEATURE_TESTS.get(text);
    if (test) {
      const name = readOperand(expander)
        .map((token) => token.text)
        .join("");
      this.restsOnDefaults = true;
      return test.answer(name, this.has) ?? this.isAnsweredByOption(`${text}(${name})`);
    }
    if (!this.unknown.includes(text) && this.scope.lookup(text)?.isStandIn) this.unguarded.push(text);
    if (text !== "true" && text !== "false") this.isDefined(word);
    return text === "true" && (this.has("__cplusplus") || this.has("__OPENCL_VERSION__"));
  }

  private isAnsweredByOption(question: string): boolean {
    const answer = this.scope.lookup(question);
    if (!answer) this.unknown.push(question);
    return answer !== undefined && answer.body[0]?.text !== "0";
  }

  private readonly has: HasMacro = (name) => this.scope.isDefined(name);

  private visible(name: string, at: Token | undefined): Macro | undefined {
    if (LANGUAGE_MACRO.test(name)) this.restsOnDefaults = true;
    const macro = this.scope.lookup(name);
    return macro?.isStandIn && !at?.source.file.builtIn && isMsvc(this.has) ? undefined : macro;
  }
}

/** Expands the condition, and turns every word that is left into a number. */
function resolveWords(expander: Expander, words: ConditionWords): Token[] {
  const tokens: Token[] = [];
  for (let token = expander.next(); token; token = expander.next()) {
    const operator = OPERATOR_WORDS.get(token.text);
    if (token.kind === "number") words.numbers.push(token.text);
    if (operator) tokens.push(token.copy("punctuation", operator));
    else if (token.kind === "word") tokens.push(token.copy("number", String(Number(words.meaningOf(token, expander)))));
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
