import { choiceIn, endOfStatement, HEADED, localFunctionIn, sectionsIn } from "../../../languages/csharp/statements";
import { findAtTop, isIdentifier, splitAt, splitList } from "../../../languages/csharp/words";
import { countAtMost } from "../../../model/collections";
import { insideBrackets, isOpener, stepOver, type Token } from "../../../model/token";
import type { Value } from "./probes";

type Tokens = readonly Token[];

/** What code gives on one host. Undefined where the platform does not decide it. */
export interface Oracle {
  valueOf(expression: Tokens): Value | undefined;
  matches(value: Value | undefined, pattern: Tokens): boolean | undefined;
  /** Whether the attributes of a declaration allow the host. */
  allows(declaration: Tokens): boolean;
  /** Whether a statement that is only a call never returns. */
  stops(call: Tokens): boolean;
}

/** How a statement is sure to end. Undefined where the next one may run. */
type Exit = "throw" | "jump" | undefined;

/** The stretches of a member's code that a test of the platform keeps from running on a host. */
export class DeadCode {
  /** Whether it is sure to throw, or to end the process. */
  readonly throws: boolean;
  private stretches: [from: number, to: number][] = [];
  private starts: number[] = [];
  private readonly localFunctions: { name: Token; tokens: Tokens }[] = [];
  private returnsSeen = 0;

  constructor(
    tokens: Tokens,
    private readonly oracle: Oracle,
  ) {
    this.throws = this.block(tokens) === "throw";
    this.sort();
    const uncalled = this.localFunctions.filter(({ name }) => {
      const uses = tokens.filter((token) => token.text === name.text && token !== name);
      return uses.length > 0 && uses.every(({ offset }) => this.covers(offset));
    });
    for (const each of uncalled) this.kill(each.tokens);
    this.sort();
  }

  covers(offset: number): boolean {
    return offset <= (this.stretches[countAtMost(this.starts, offset) - 1]?.[1] ?? -1);
  }

  private sort(): void {
    let end = -1;
    this.stretches = this.stretches
      .sort((a, b) => a[0] - b[0] || b[1] - a[1])
      .filter(([, to]) => {
        const isOutermost = to > end;
        end = Math.max(end, to);
        return isOutermost;
      });
    this.starts = this.stretches.map(([from]) => from);
  }

  private kill(tokens: Tokens): undefined {
    const [first, last] = [tokens[0], tokens.at(-1)];
    if (first && last) this.stretches.push([first.offset, last.offset]);
  }

  private block(tokens: Tokens): Exit {
    const returnsBefore = this.returnsSeen;
    let exit: Exit;
    for (let at = 0; at < tokens.length; ) {
      const statement = tokens.slice(at, endOfStatement(tokens, at));
      at += statement.length;
      const name = localFunctionIn(statement);
      if (name) this.localFunctions.push({ name, tokens: statement });
      // A `goto` may lead to a label.
      if (isIdentifier(statement[0]) && statement[1]?.text === ":") exit = undefined;
      // An accessor or a local function may have attributes of its own.
      if (statement[0]?.text === "[" && !this.oracle.allows(statement)) this.kill(statement);
      else if (name) this.expression(statement);
      else if (exit) this.kill(statement);
      else exit = this.statement(statement);
    }
    return exit === "throw" && this.returnsSeen > returnsBefore ? "jump" : exit;
  }

  private statement(tokens: Tokens): Exit {
    const word = tokens[0]?.text ?? "";
    if (word === "{") return this.block(insideBrackets(tokens, 0));
    if (word === "if") return this.branches(tokens);
    if (word === "switch") return this.sections(insideBrackets(tokens, 1), insideBrackets(tokens, stepOver(tokens, 1)));
    if (HEADED.test(word) && tokens[1]?.text === "(") {
      this.expression(insideBrackets(tokens, 1));
      const exit = this.statement(tokens.slice(stepOver(tokens, 1)));
      return /^(using|lock|fixed)$/.test(word) ? exit : undefined;
    }
    if (/^(try|unsafe|checked|unchecked)$/.test(word) && tokens[1]?.text === "{") {
      const [exit, handlers] = [this.block(insideBrackets(tokens, 1)), tokens.slice(stepOver(tokens, 1))];
      this.brackets(handlers);
      return handlers[0]?.text === "catch" ? undefined : exit;
    }
    if (this.expression(tokens)) return "throw";
    if (word === "return") this.returnsSeen++;
    if (/^(return|break|continue|goto)$/.test(word) || (word === "yield" && tokens[1]?.text === "break")) return "jump";
    return tokens.at(-2)?.text === ")" && this.oracle.stops(tokens.slice(0, -1)) ? "throw" : undefined;
  }

  private branches(tokens: Tokens): Exit {
    const [condition, start] = [insideBrackets(tokens, 1), stepOver(tokens, 1)];
    const end = endOfStatement(tokens, start);
    const [whenTrue, whenFalse] = [tokens.slice(start, end), tokens.slice(end + 1)];
    this.expression(condition);
    const holds = this.oracle.valueOf(condition);
    if (typeof holds !== "boolean") return commonExit([this.statement(whenTrue), this.statement(whenFalse)]);
    this.kill(holds ? whenFalse : whenTrue);
    return this.statement(holds ? whenTrue : whenFalse);
  }

  private sections(subject: Tokens, body: Tokens): Exit {
    const sections = sectionsIn(body);
    const value = body.some(({ text }) => text === "goto") ? undefined : this.oracle.valueOf(subject);
    const taken = sections.map(({ patterns }) => patterns.map((pattern) => this.oracle.matches(value, pattern)));
    const isDecided = taken.flat().includes(true);
    const exits = sections.flatMap(({ isDefault, statements }, index) => {
      const mayRun = (isDefault && !isDecided) || taken[index]?.some((each) => each !== false);
      if (!mayRun) return this.kill(statements) ?? [];
      const exit = this.block(statements);
      // A `break` only leaves the switch.
      return [statements.some(({ text }) => text === "break") ? undefined : exit];
    });
    return isDecided || sections.some(({ isDefault }) => isDefault) ? commonExit(exits) : undefined;
  }

  /** This and the next four give whether the expression is sure to throw. */
  private expression(tokens: Tokens): boolean {
    let throws = false;
    for (const item of splitAt(tokens, (text) => /^(,|;|=|return)$/.test(text))) {
      const [own = [], ...lambdas] = splitAt(item, (text) => text === "=>");
      throws = this.conditional(own) || throws;
      for (const body of lambdas) this.conditional(body);
    }
    return throws;
  }

  private conditional(tokens: Tokens): boolean {
    if (tokens[0]?.text === "throw") return true;
    const [condition = tokens, whenTrue, whenFalse] = choiceIn(tokens) ?? [];
    const throws = this.operands(condition, "||");
    if (!whenTrue || !whenFalse) return throws;
    const holds = this.oracle.valueOf(condition);
    if (typeof holds !== "boolean") return [whenTrue, whenFalse].map((each) => this.conditional(each)).every(Boolean);
    this.kill(holds ? whenFalse : whenTrue);
    return this.conditional(holds ? whenTrue : whenFalse);
  }

  private operands(tokens: Tokens, operator: "||" | "&&"): boolean {
    const operands = splitAt(tokens, (text) => text === operator);
    let [isDecided, throws] = [false, false];
    for (const operand of operands) {
      if (isDecided) this.kill(operand);
      else throws = operator === "||" ? this.operands(operand, "&&") : this.brackets(operand);
      isDecided ||= operands.length > 1 && this.oracle.valueOf(operand) === (operator === "||");
    }
    return throws && operands.length === 1;
  }

  private brackets(tokens: Tokens): boolean {
    let throws = false;
    for (let at = 0; at < tokens.length; at = stepOver(tokens, at)) {
      if (!isOpener(tokens[at])) continue;
      const inside = insideBrackets(tokens, at);
      if (tokens[at]?.text !== "{") throws = this.expression(inside) || throws;
      else if (tokens[at - 1]?.text === "switch") throws = this.arms(tokens.slice(0, at - 1), inside) || throws;
      else this.block(inside);
    }
    // What follows `??` or `?.` may be skipped.
    return throws && findAtTop(tokens, 0, (text) => text === "?") === tokens.length;
  }

  private arms(subject: Tokens, body: Tokens): boolean {
    const value = this.oracle.valueOf(subject);
    let [isDecided, throws] = [false, true];
    for (const arm of splitList(body)) {
      const arrow = findAtTop(arm, 0, (text) => text === "=>");
      const isTaken: boolean | undefined = !isDecided && this.oracle.matches(value, arm.slice(0, arrow));
      if (isTaken === false) this.kill(arm);
      else throws = this.expression(arm.slice(arrow + 1)) && throws;
      isDecided ||= isTaken === true;
    }
    return throws;
  }
}

function commonExit(exits: readonly Exit[]): Exit {
  if (exits.length === 0 || exits.includes(undefined)) return undefined;
  return exits.includes("jump") ? "jump" : "throw";
}
