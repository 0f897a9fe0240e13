import { ifCertain } from "../../../model/certainty";
import { type Constant, evaluate } from "../../../semantics/csharp/constants";
import { type Stretch, tokensIn } from "./code";
import type { Codebase } from "./codebase";
import { tokenAt } from "./declarations";
import { ASSIGNMENT, bare, creationEnd, expressionFrom, operandEnd, operationAround, typeEnd } from "./extents";

const DEEPEST = 8;

/** The expression that a variable stands for, if it is given one where it is declared and never another. Else the expression itself. */
export function settled(written: Stretch, codebase: Codebase, depth = 0): Stretch {
  const expression = bare(written);
  const { code, from, to } = expression;
  const isVariable = depth < DEEPEST && code.isName(to - 1) && operandEnd(code, from) === to && code.isName(from);
  const declaration = isVariable ? codebase.declarationOf({ code, at: to - 1 }) : undefined;
  if (declaration?.code.text(declaration.at + 1) !== "=") return expression;
  // What follows the name of a parameter is only its default.
  if (/^[,)]$/.test(declaration.code.text(expressionFrom(declaration.code, declaration.at).to))) return expression;
  const isChanged = codebase.usesOf(declaration).some(({ code, at }) => {
    const [before, next] = [code.text(at - 1), code.text(at + 1)];
    return ASSIGNMENT.test(next) || /^(\+\+|--)$/.test(next) || /^(\+\+|--|ref|out|&)$/.test(before);
  });
  return isChanged ? expression : settled(expressionFrom(declaration.code, declaration.at + 2), codebase, depth + 1);
}

export function constantOf(written: Stretch, codebase: Codebase): Constant | undefined {
  const expression = settled(written, codebase);
  const { code, from, to } = expression;
  if (from >= to) return undefined;
  return ifCertain(() => evaluate(tokensIn(expression), code.expressions.scopeOf(tokenAt({ code, at: from }))));
}

export function numberOf(written: Stretch, codebase: Codebase): number | undefined {
  const constant = constantOf(written, codebase);
  return typeof constant === "object" ? Number(constant.value) : undefined;
}

/** The value of an expression and those of its operands, as far as they are constant. */
export function factorsOf(written: Stretch, codebase: Codebase): number[] {
  const whole = settled(written, codebase);
  const { operands } = operationAround({ ...whole, to: operandEnd(whole.code, whole.from) });
  return [whole, ...operands].flatMap((each) => numberOf(each, codebase) ?? []);
}

/** The length of an array that is made in place. */
export function lengthOf(written: Stretch, codebase: Codebase): number | undefined {
  const { code, from, to } = settled(written, codebase);
  const open = code.partner(to - 1);
  const isMade = code.text(from) === "new" && creationEnd(code, typeEnd(code, from + 1)) === to;
  if (open === from || (isMade && code.text(open) === "{")) {
    const items = code.items(open);
    return open === to - 1 || items.some((item) => code.text(item.from) === "..") ? undefined : items.length;
  }
  return isMade ? numberOf({ code, from: open + 1, to: to - 1 }, codebase) : undefined;
}
