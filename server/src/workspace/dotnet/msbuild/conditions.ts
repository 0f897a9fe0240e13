import { LIMITS } from "../../../model/limits";
import { compareVersions } from "../frameworks";
import { closerIn, listIn, UNKNOWN, unescaped } from "./expansion";

/** Undefined where it cannot be worked out. */
type Truth = boolean | undefined;

export interface ConditionContext {
  expand(text: string): string;
  exists(path: string): boolean;
}

const PLAIN_WORD = /[\w.+-]+|[=!<>]=|\S/y;

/** Whether an MSBuild condition holds. */
export function truthOf(condition: string, context: ConditionContext): Truth {
  const words = wordsIn(condition);
  if (words.filter((word) => word === "(" || word === "!").length > LIMITS.nesting) return undefined;
  return new Condition(words, context).whole();
}

function wordsIn(condition: string): string[] {
  const words: string[] = [];
  const afterReference = (at: number): number =>
    /^[$@%]\($/.test(condition.slice(at, at + 2)) ? closerIn(condition, at + 1) + 1 || condition.length : at;
  for (let at = 0; at < condition.length; ) {
    let end = afterReference(at);
    if (condition[at] === "'") {
      for (end++; end < condition.length && condition[end] !== "'"; ) end = Math.max(end + 1, afterReference(end));
      end++;
    } else if (end === at) {
      PLAIN_WORD.lastIndex = at;
      end = PLAIN_WORD.test(condition) ? PLAIN_WORD.lastIndex : at + 1;
    }
    words.push(condition.slice(at, end));
    at = end;
  }
  return words.filter((word) => word.trim());
}

class Condition {
  private at = 0;
  private isMalformed = false;

  constructor(
    private readonly words: readonly string[],
    private readonly context: ConditionContext,
  ) {}

  whole(): Truth {
    const truth = this.either();
    return this.isMalformed || this.at !== this.words.length ? undefined : truth;
  }

  private either(): Truth {
    return this.chain("or", true, () => this.chain("and", false, () => this.comparison()));
  }

  /** As in MSBuild, what follows a decisive operand is not evaluated. */
  private chain(operator: string, decisive: boolean, operand: () => Truth): Truth {
    let truth = operand();
    while (this.accept(operator)) {
      if (truth === decisive) this.skipOperand(operator);
      else {
        const next = operand();
        if (next === decisive || truth !== undefined) truth = next;
      }
    }
    return truth;
  }

  private skipOperand(operator: string): void {
    for (let depth = 0; this.at < this.words.length; this.at++) {
      const word = this.words[this.at]?.toLowerCase();
      if (depth === 0 && (word === ")" || word === "or" || word === operator)) return;
      if (word === "(") depth++;
      else if (word === ")") depth--;
    }
  }

  private comparison(): Truth {
    const left = this.operand();
    const operator = this.words[this.at] ?? "";
    if (!/^([=!<>]=|[<>])$/.test(operator)) return booleanIn(left);
    this.at++;
    const right = this.operand();
    if (left === undefined || right === undefined) return undefined;
    if (operator === "==" || operator === "!=") return areEqual(left, right) === (operator === "==");
    const [a, b] = [numberIn(left), numberIn(right)];
    const order = a === undefined || b === undefined ? compareVersions(left, right) : a - b;
    if (order === undefined) return undefined;
    return order === 0 ? operator.endsWith("=") : order < 0 === operator.startsWith("<");
  }

  private operand(): string | undefined {
    if (this.accept("!")) {
      const truth = booleanIn(this.operand());
      return truth === undefined ? undefined : String(!truth);
    }
    if (this.accept("(")) return this.closed(this.either());
    const word = this.words[this.at++] ?? "";
    if (/^\w+$/.test(word) && this.accept("(")) return this.closed(this.call(word.toLowerCase(), this.operand()));
    const text = this.context.expand(word.replace(/^'(.*)'$/s, "$1"));
    return text.includes(UNKNOWN) || /[@%]\(/.test(text) ? undefined : unescaped(text);
  }

  private call(name: string, argument: string | undefined): Truth {
    if (argument === undefined) return undefined;
    if (name === "hastrailingslash") return /[\\/]$/.test(argument);
    const paths = listIn(argument);
    return name === "exists" ? paths.length > 0 && paths.every((path) => this.context.exists(path)) : undefined;
  }

  private closed(truth: Truth): string | undefined {
    this.isMalformed ||= !this.accept(")");
    return truth?.toString();
  }

  private accept(word: string): boolean {
    const isNext = this.words[this.at]?.toLowerCase() === word;
    if (isNext) this.at++;
    return isNext;
  }
}

export function booleanIn(text = ""): Truth {
  if (/^(true|on|yes|!false|!off|!no)$/i.test(text)) return true;
  return /^(false|off|no|!true|!on|!yes)$/i.test(text) ? false : undefined;
}

function numberIn(text: string): number | undefined {
  return /^([-+]?(\d+\.?\d*|\.\d+)|0x[\da-f]+)$/i.test(text) ? Number(text) : undefined;
}

function areEqual(left: string, right: string): boolean {
  const meaningOf = (text: string): unknown => numberIn(text) ?? booleanIn(text) ?? text.toLowerCase();
  return meaningOf(left) === meaningOf(right);
}
