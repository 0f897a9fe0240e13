import type { Assumption } from "../../model/certainty";
import { LIMITS } from "../../model/limits";
import type { Conditional } from "./syntax";

/** What the build says of a conditional symbol. `isAssumed` marks one that another build may set otherwise. */
export type SymbolTable = (name: string) => { readonly isDefined: boolean; readonly isAssumed: boolean };

interface Branching {
  readonly conditional: Conditional;
  isActive: boolean;
  isTaken: boolean;
}

/** The value of a condition, and the assumptions that it rests on. */
interface Truth {
  readonly holds: boolean;
  readonly assumed: readonly Assumption[];
}

const PRECEDENCE: Readonly<Record<string, number>> = { "||": 1, "&&": 2, "==": 3, "!=": 3 };

/** Follows a file's directives, and tells which lines are active. */
export class Directives {
  readonly conditionals: Conditional[] = [];
  private readonly open: Branching[] = [];
  private readonly own = new Map<string, Truth>();

  constructor(
    private readonly symbols: SymbolTable,
    private readonly damage: number[],
  ) {}

  get isActive(): boolean {
    return this.open.at(-1)?.isActive ?? true;
  }

  read(line: string, offset: number): void {
    const [, name, operand = ""] = /^#\s*(\w*)([^/]*)/.exec(line) ?? [];
    if (name === "if") {
      const outer = this.open.at(-1)?.conditional;
      const conditional = { from: offset, to: Number.POSITIVE_INFINITY, outer, assumed: [] };
      if (this.isActive) this.conditionals.push(conditional);
      this.open.push({ conditional, isActive: false, isTaken: !this.isActive });
    }
    const top = this.open.at(-1);
    if (top && (name === "if" || name === "elif" || name === "else")) {
      top.isActive = !top.isTaken && (name === "else" || this.holds(operand, top.conditional, offset));
      top.isTaken ||= top.isActive;
    } else if (top && name === "endif") {
      top.conditional.to = offset;
      this.open.pop();
    } else if (name === "elif" || name === "else" || name === "endif") this.damage.push(offset);
    else if (name === "define" || name === "undef") {
      const symbol = operand.trim();
      const assumed = this.open.flatMap(({ conditional }) => conditional.assumed);
      const now = this.isActive ? { holds: name === "define", assumed: [] } : this.truthOf(symbol);
      this.own.set(symbol, { holds: now.holds, assumed: [...assumed, ...now.assumed] });
    }
  }

  finish(): void {
    for (const { conditional } of this.open) this.damage.push(conditional.from);
  }

  private truthOf(name: string): Truth {
    if (name === "true" || name === "false") return { holds: name === "true", assumed: [] };
    const own = this.own.get(name);
    if (own) return own;
    const { isDefined, isAssumed } = this.symbols(name);
    return { holds: isDefined, assumed: isAssumed ? [{ macro: name, value: isDefined ? "defined" : undefined }] : [] };
  }

  private holds(condition: string, conditional: Conditional, offset: number): boolean {
    const words = condition.match(/[\p{L}\p{N}_]+|[=!]=|&&|\|\||\S/gu) ?? [];
    let index = 0;
    let isMalformed = words.length > LIMITS.nesting;
    const operand = (): Truth => {
      const word = words[index++] ?? "";
      if (word === "!") {
        const { holds, assumed } = operand();
        return { holds: !holds, assumed };
      }
      if (word === "(") {
        const inner = expression(1);
        isMalformed ||= words[index++] !== ")";
        return inner;
      }
      isMalformed ||= !/^[\p{L}_]/u.test(word);
      return this.truthOf(word);
    };
    const expression = (least: number): Truth => {
      let left = operand();
      for (let word = words[index] ?? ""; (PRECEDENCE[word] ?? 0) >= least; word = words[index] ?? "") {
        index++;
        left = combined(word, left, expression((PRECEDENCE[word] ?? 0) + 1));
      }
      return left;
    };
    const { holds, assumed } = isMalformed ? this.truthOf("false") : expression(1);
    if (isMalformed || index !== words.length) this.damage.push(offset);
    conditional.assumed.push(...assumed);
    return holds;
  }
}

function combined(operator: string, left: Truth, right: Truth): Truth {
  const assumed = [...left.assumed, ...right.assumed];
  if (operator === "==" || operator === "!=")
    return { holds: (left.holds === right.holds) === (operator === "=="), assumed };
  const decisive = operator === "||";
  const deciders = [left, right].filter(({ holds }) => holds === decisive);
  if (deciders.length === 0) return { holds: !decisive, assumed };
  // An operand that is certain and decides the outcome leaves the other no say.
  return deciders.find((each) => each.assumed.length === 0) ?? { holds: decisive, assumed };
}
