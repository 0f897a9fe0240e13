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

const PRECEDENCE: Readonly<Record<string, number>> = { "||": 1, "&&": 2, "==": 3, "!=": 3 };

/** Follows a file's directives, and tells which lines are active. */
export class Directives {
  readonly conditionals: Conditional[] = [];
  private readonly open: Branching[] = [];
  private readonly own = new Map<string, { isDefined: boolean; assumed: readonly Assumption[] }>();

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
      const conditional = { from: offset, to: Number.POSITIVE_INFINITY, assumed: [] };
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
      const isDefined = this.isActive ? name === "define" : this.isDefined(symbol, assumed);
      this.own.set(symbol, { isDefined, assumed });
    }
  }

  finish(): void {
    for (const { conditional } of this.open) this.damage.push(conditional.from);
  }

  private isDefined(name: string, assumed: Assumption[]): boolean {
    const own = this.own.get(name);
    if (own) {
      assumed.push(...own.assumed);
      return own.isDefined;
    }
    const { isDefined, isAssumed } = this.symbols(name);
    if (isAssumed) assumed.push({ macro: name, value: isDefined ? "defined" : undefined });
    return isDefined;
  }

  private holds(condition: string, { assumed }: Conditional, offset: number): boolean {
    const words = condition.match(/[\p{L}\p{N}_]+|[=!]=|&&|\|\||\S/gu) ?? [];
    let index = 0;
    let isMalformed = words.length > LIMITS.nesting;
    const operand = (): boolean => {
      const word = words[index++] ?? "";
      if (word === "!") return !operand();
      if (word === "(") {
        const value = expression(1);
        isMalformed ||= words[index++] !== ")";
        return value;
      }
      isMalformed ||= !/^[\p{L}_]/u.test(word);
      return word === "true" || (word !== "false" && this.isDefined(word, assumed));
    };
    const expression = (least: number): boolean => {
      let left = operand();
      for (let word = words[index] ?? ""; (PRECEDENCE[word] ?? 0) >= least; word = words[index] ?? "") {
        index++;
        const right = expression((PRECEDENCE[word] ?? 0) + 1);
        if (word === "||") left ||= right;
        else left = word === "&&" ? left && right : (left === right) === (word === "==");
      }
      return left;
    };
    const value = !isMalformed && expression(1);
    if (isMalformed || index !== words.length) this.damage.push(offset);
    return value;
  }
}
