import { endOfDeclaration } from "../../../languages/csharp/outline";
import { readPrefix } from "../../../languages/csharp/prefix";
import { findAtTop, isIdentifier, splitAt, splitList } from "../../../languages/csharp/words";
import { countAtMost } from "../../../model/collections";
import { insideBrackets, isOpener, openerBefore, stepOver, type Token } from "../../../model/token";
import type { Value } from "./probes";

type Tokens = readonly Token[];

/** What code gives on one host. Undefined where the platform does not decide it. */
export interface Oracle {
  valueOf(expression: Tokens): Value | undefined;
  matches(value: Value | undefined, pattern: Tokens): boolean | undefined;
  /** Whether a statement that is only a call never returns. */
  stops(call: Tokens): boolean;
}

/** How a statement is sure to end. Undefined where the next one may run. */
type Exit = "throw" | "jump" | undefined;

const HEADED = /^(for|foreach|while|using|lock|fixed)$/;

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
      if (name) this.expression(statement);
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
      this.statement(tokens.slice(stepOver(tokens, 1)));
      return undefined;
    }
    this.expression(tokens);
    if (word === "throw") return "throw";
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

  private expression(tokens: Tokens): void {
    for (const part of splitAt(tokens, (text) => /^(,|;|=|=>|return)$/.test(text))) this.conditional(part);
  }

  private conditional(tokens: Tokens): void {
    const [condition = tokens, whenTrue, whenFalse] = choiceIn(tokens) ?? [];
    this.operands(condition, "||");
    if (!whenTrue || !whenFalse) return;
    const holds = this.oracle.valueOf(condition);
    if (holds === false) this.kill(whenTrue);
    else this.conditional(whenTrue);
    if (holds === true) this.kill(whenFalse);
    else this.conditional(whenFalse);
  }

  private operands(tokens: Tokens, operator: "||" | "&&"): void {
    const operands = splitAt(tokens, (text) => text === operator);
    let isDecided = false;
    for (const operand of operands) {
      if (isDecided) this.kill(operand);
      else if (operator === "||") this.operands(operand, "&&");
      else this.brackets(operand);
      isDecided ||= operands.length > 1 && this.oracle.valueOf(operand) === (operator === "||");
    }
  }

  private brackets(tokens: Tokens): void {
    for (let at = 0; at < tokens.length; at = stepOver(tokens, at)) {
      if (!isOpener(tokens[at])) continue;
      const inside = insideBrackets(tokens, at);
      if (tokens[at]?.text !== "{") this.expression(inside);
      else if (tokens[at - 1]?.text === "switch") this.arms(tokens.slice(0, at - 1), inside);
      else this.block(inside);
    }
  }

  private arms(subject: Tokens, body: Tokens): void {
    const value = this.oracle.valueOf(subject);
    let isDecided = false;
    for (const arm of splitList(body)) {
      const arrow = findAtTop(arm, 0, (text) => text === "=>");
      const isTaken: boolean | undefined = !isDecided && this.oracle.matches(value, arm.slice(0, arrow));
      if (isTaken === false) this.kill(arm);
      else this.expression(arm.slice(arrow + 1));
      isDecided ||= isTaken === true;
    }
  }
}

function commonExit(exits: readonly Exit[]): Exit {
  if (exits.length === 0 || exits.includes(undefined)) return undefined;
  return exits.includes("jump") ? "jump" : "throw";
}

function endOfStatement(tokens: Tokens, start: number): number {
  const word = tokens[start]?.text ?? "";
  if (word === "return" || word === "throw") return findAtTop(tokens, start, (text) => text === ";") + 1;
  if (tokens[start + 1]?.text !== "(" || !(word === "if" || HEADED.test(word))) return endOfDeclaration(tokens, start);
  const end = endOfStatement(tokens, stepOver(tokens, start + 1));
  return word === "if" && tokens[end]?.text === "else" ? endOfStatement(tokens, end + 1) : end;
}

/** The name in `int f(...) { ... }`, `int f(...) => ...;` or `extern int f(...);`. */
function localFunctionIn(tokens: Tokens): Token | undefined {
  const body = findAtTop(tokens, 0, (text) => /^(\{|=>|=|;)$/.test(text));
  if (tokens[body - 1]?.text !== ")" || tokens[body]?.text === "=") return undefined;
  const { end, modifiers } = readPrefix(tokens);
  const nameAt = openerBefore(tokens, body - 1) - 1;
  const hasBody = tokens[body]?.text !== ";" || modifiers.has("extern");
  const isStatement =
    HEADED.test(tokens[end]?.text ?? "") || /^(if|return|throw|catch|do|await)$/.test(tokens[end]?.text ?? "");
  return hasBody && !isStatement && nameAt > end && isIdentifier(tokens[nameAt]) ? tokens[nameAt] : undefined;
}

/** The three parts of `a ? b : c`. */
export function choiceIn(tokens: Tokens): [Tokens, Tokens, Tokens] | undefined {
  const isMark = (at: number): boolean =>
    tokens[at]?.text === "?" && tokens[at - 1]?.text !== "?" && !/^[?.[]$/.test(tokens[at + 1]?.text ?? "");
  let [mark, depth] = [-1, 0];
  for (let at = 0; at < tokens.length; at = stepOver(tokens, at)) {
    if (isMark(at) && depth++ === 0) mark = at;
    else if (tokens[at]?.text === ":" && depth > 0 && --depth === 0)
      return [tokens.slice(0, mark), tokens.slice(mark + 1, at), tokens.slice(at + 1)];
  }
  return undefined;
}

interface Section {
  readonly patterns: Tokens[];
  readonly statements: Token[];
  isDefault: boolean;
}

function sectionsIn(body: Tokens): Section[] {
  const sections: Section[] = [];
  for (let at = 0; at < body.length; ) {
    const isDefault = body[at]?.text === "default" && body[at + 1]?.text === ":";
    const isLabel = isDefault || body[at]?.text === "case";
    let section = sections.at(-1);
    if (!section || (isLabel && section.statements.length > 0)) {
      section = { patterns: [], statements: [], isDefault: false };
      sections.push(section);
    }
    const end = isLabel ? findAtTop(body, at, (text) => text === ":") + 1 : endOfStatement(body, at);
    if (isDefault) section.isDefault = true;
    else if (isLabel) section.patterns.push(body.slice(at + 1, end - 1));
    else for (const token of body.slice(at, end)) section.statements.push(token);
    at = end;
  }
  return sections;
}
