import { type Case, type Code, type Kind, nodesIn, partsOf, type Routine } from "../../../languages/csharp/tree";
import { countAtMost } from "../../../model/collections";
import type { Value } from "./probes";

/** What code gives on one host. Undefined where the platform does not decide it. */
export interface Oracle {
  valueOf(expression: Code): Value | undefined;
  matches(value: Value | undefined, label: Case): boolean | undefined;
  /** Whether the attributes of an accessor or a local function allow the host. */
  allows(routine: Routine): boolean;
  /** Whether a call never returns. */
  stops(call: Kind<"call">): boolean;
}

/** How code is sure to end. Undefined where what follows it may run. */
type Exit = "throw" | "jump" | undefined;

/** The stretches of a member's code that a test of the platform keeps from running on a host. */
export class DeadCode {
  /** Whether it is sure to throw, or to end the process. */
  readonly throws: boolean;
  private stretches: [from: number, to: number][] = [];
  private starts: number[] = [];
  private readonly localFunctions: Routine[] = [];
  private returnsSeen = 0;

  constructor(
    root: Code,
    private readonly oracle: Oracle,
  ) {
    this.throws = this.statement(root.kind === "function" ? root.body : root) === "throw";
    this.sort();
    const names = this.localFunctions.length > 0 ? nodesIn(root).filter((code) => code.kind === "name") : [];
    const uncalled = this.localFunctions.filter((routine) => {
      const uses = names.filter(({ local }) => local === routine);
      return uses.length > 0 && uses.every(({ word }) => this.covers(word.offset));
    });
    for (const routine of uncalled) this.kill(routine);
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

  private kill(code: Code | undefined): undefined {
    if (code) this.stretches.push([code.first.offset, code.last.offset + code.last.text.length - 1]);
  }

  /** Only a call that stands alone is looked into, as a guard or an assertion does. */
  private statement(code: Code | undefined): Exit {
    const exit = this.run(code);
    return exit ?? (code?.kind === "call" && this.oracle.stops(code) ? "throw" : undefined);
  }

  private run(code: Code | undefined): Exit {
    switch (code?.kind) {
      case undefined:
        return undefined;
      case "block":
      case "sequence":
        return this.block(code.items);
      case "if":
      case "choice":
        return this.branches(code);
      case "switch":
        return this.sections(code);
      case "match":
        return this.arms(code);
      case "function":
        return this.routine(code);
      case "try": {
        const exit = this.statement(code.body);
        for (const handler of [...code.handlers, code.cleanup]) this.statement(handler);
        return code.handlers.length > 0 ? undefined : exit;
      }
      case "loop":
      case "foreach":
        for (const part of partsOf(code)) this.statement(part);
        return undefined;
      case "return": {
        const exit = code.first.text === "return" ? this.run(code.value) : this.statement(code.value);
        if (!exit) this.returnsSeen++;
        return exit ?? "jump";
      }
      case "throw":
        this.run(code.value);
        return "throw";
      case "break":
      case "continue":
      case "goto":
        return "jump";
      default:
        return code?.kind === "operation" && /^(&&|\|\||\?\?)$/.test(code.operator)
          ? this.shortCircuit(code)
          : partsOf(code as Code)
              .map((part) => this.run(part))
              .find((exit) => exit === "throw");
    }
  }

  private block(items: readonly Code[]): Exit {
    const returnsBefore = this.returnsSeen;
    let exit: Exit;
    for (const item of items) {
      // A `goto` may lead to a label.
      if (item.kind === "sequence" && item.items[0]?.kind === "label") exit = undefined;
      if (item.kind === "function") this.routine(item);
      else if (exit) this.kill(item);
      else exit = this.statement(item);
    }
    return exit === "throw" && this.returnsSeen > returnsBefore ? "jump" : exit;
  }

  /** What it does when it is called says nothing of the code around it. */
  private routine(routine: Routine): undefined {
    if (!this.oracle.allows(routine)) return this.kill(routine);
    if (routine.role === "local") this.localFunctions.push(routine);
    const { returnsSeen } = this;
    this.statement(routine.body);
    this.returnsSeen = returnsSeen;
  }

  private branches({ kind, condition, ifTrue, ifFalse }: Kind<"if" | "choice">): Exit {
    const run = (branch: Code | undefined): Exit => (kind === "if" ? this.statement(branch) : this.run(branch));
    this.run(condition);
    const holds = this.oracle.valueOf(condition);
    if (typeof holds !== "boolean") return commonExit([run(ifTrue), run(ifFalse)]);
    this.kill(holds ? ifFalse : ifTrue);
    return run(holds ? ifTrue : ifFalse);
  }

  private sections(code: Kind<"switch">): Exit {
    const sections: { labels: Case[]; statements: Code[] }[] = [];
    for (const item of code.items) {
      const isNew = item.kind === "case" && sections.at(-1)?.statements.length !== 0;
      if (isNew) sections.push({ labels: [], statements: [] });
      if (item.kind === "case") sections.at(-1)?.labels.push(item);
      else sections.at(-1)?.statements.push(item);
    }
    const holds = (codes: readonly Code[], kind: Code["kind"]): boolean =>
      codes.some((each) => nodesIn(each).some((node) => node.kind === kind));
    const isDefault = ({ first }: Case): boolean => first.text === "default";
    const value = holds(code.items, "goto") ? undefined : this.oracle.valueOf(code.subject);
    const taken = sections.map(({ labels }) =>
      labels.filter((label) => !isDefault(label)).map((label) => this.oracle.matches(value, label)),
    );
    const isDecided = taken.flat().includes(true);
    const exits = sections.flatMap(({ labels, statements }, index) => {
      const mayRun = (labels.some(isDefault) && !isDecided) || taken[index]?.some((each) => each !== false);
      if (!mayRun) return statements.flatMap((each) => this.kill(each) ?? []);
      const exit = this.block(statements);
      // A `break` only leaves the switch.
      return [holds(statements, "break") ? undefined : exit];
    });
    return isDecided || sections.some(({ labels }) => labels.some(isDefault)) ? commonExit(exits) : undefined;
  }

  private arms({ subject, arms }: Kind<"match">): Exit {
    const value = this.oracle.valueOf(subject);
    const exits: Exit[] = [];
    let isDecided = false;
    for (const arm of arms) {
      const isTaken: boolean | undefined = !isDecided && this.oracle.matches(value, arm);
      if (isTaken === false) this.kill(arm);
      else exits.push(this.run(arm.value));
      isDecided ||= isTaken === true;
    }
    return exits.every((exit) => exit === "throw") ? "throw" : undefined;
  }

  /** Only the first operand is sure to run. */
  private shortCircuit({ operator, operands }: Kind<"operation">): Exit {
    let isDecided = false;
    const exits = operands.map((operand) => {
      if (isDecided) return this.kill(operand);
      isDecided = operator !== "??" && this.oracle.valueOf(operand) === (operator === "||");
      return this.run(operand);
    });
    return exits[0];
  }
}

function commonExit(exits: readonly Exit[]): Exit {
  if (exits.length === 0 || exits.includes(undefined)) return undefined;
  return exits.includes("jump") ? "jump" : "throw";
}
