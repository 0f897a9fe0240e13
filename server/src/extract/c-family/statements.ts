import type { Local, Node, Statement as ReadStatement } from "../../flow/code";
import type { Expression, Statement } from "../../index/summary";
import { isNumber, type TypeFact } from "../../index/types";
import { insideBrackets } from "../../model/token";
import { isAuto } from "../../semantics/statements";
import { ExpressionReader, INT, ONE, ZERO } from "./expressions";
import type { Head } from "./heads";
import type { TypeReader } from "./types";

const NEVER_RETURNS = ["exit", "_exit", "_Exit", "abort", "__builtin_trap", "__builtin_unreachable"];
const NOTHING: Statement = { kind: "block", items: [] };

/** Undefined if the function passes a limit. */
export function summaryOf(head: Head, types: TypeReader): Statement | undefined {
  const { parsed } = head.routine;
  return parsed && new StatementReader(head, parsed, types).statement(parsed.code.body);
}

function withHandler(guarded: Statement, handler: Statement): Statement {
  if (guarded.kind === "try") return { ...guarded, handlers: [...guarded.handlers, handler] };
  return { kind: "try", body: guarded, handlers: [handler] };
}

class StatementReader extends ExpressionReader {
  statement(statement: ReadStatement): Statement {
    const optional = (node: Node | undefined): Expression | undefined => node && this.expression(node);
    switch (statement.kind) {
      case "block":
        return this.rangeLoop(statement.items) ?? { kind: "block", items: this.statements(statement.items) };
      case "expression":
        return this.discarded(statement.node);
      case "declaration":
      case "bindings":
        return { kind: "block", items: this.statements([statement]) };
      case "initialiser":
        return this.initialiser(statement.member, statement.args);
      case "if": {
        const condition = this.expression(statement.condition);
        return {
          kind: "if",
          condition,
          ifTrue: this.statement(statement.ifTrue),
          ifFalse: this.statement(statement.ifFalse),
        };
      }
      case "switch":
        return { kind: "switch", subject: this.expression(statement.subject), items: this.statements(statement.items) };
      case "loop": {
        const condition = optional(statement.condition) ?? ONE;
        const { step, body, testsLast } = statement;
        return { kind: "loop", condition, step: optional(step), body: this.statement(body), testsLast };
      }
      case "case":
      case "return":
        return { kind: statement.kind, value: optional(statement.value) };
      default:
        return { kind: statement.kind === "throw" ? "stop" : statement.kind };
    }
  }

  private statements(items: readonly ReadStatement[]): Statement[] {
    const made: Statement[] = [];
    this.inBlock(() => {
      for (const item of items) {
        const handler = this.handler(item);
        if (handler) made.push(withHandler(made.pop() ?? NOTHING, handler));
        else if (item.kind === "declaration") made.push(...item.locals.flatMap((local) => this.declaration(local)));
        else if (item.kind === "bindings") made.push(...item.names.map(({ text }) => this.unknownVariable(text)));
        else made.push(this.statement(item));
      }
    });
    return made.filter((each) => each.kind !== "block" || each.items.length > 0);
  }

  /** `for (x : range)`, as a loop that counts through the range's elements. */
  private rangeLoop([first, loop, other]: readonly ReadStatement[]): Statement | undefined {
    const local = first?.kind === "declaration" ? first.locals[0] : undefined;
    if (!local || other || loop?.kind !== "loop" || !loop.range) return undefined;
    const { range: node, body } = loop;
    return this.inBlock(() => {
      const declared = (name: string, type: TypeFact | undefined, isReference: boolean, value: Expression) => {
        const variable = { id: this.variableCount, name, type, isReference };
        return { local: this.declare(variable), statement: { kind: "declaration", variable, value } as const };
      };
      const range = declared("", undefined, true, this.expression(node));
      const index = declared("", INT, false, ZERO);
      const { declaration, declarator } = local;
      const item = declared(
        declarator.name?.text ?? "",
        isAuto(declaration.base) ? undefined : this.typeOf(local),
        declarator.type.kind === "reference",
        { kind: "element", array: range.local, index: index.local },
      );
      const turns: Statement = {
        kind: "loop",
        condition: { kind: "operation", operator: "<", operands: [index.local, { kind: "length", of: range.local }] },
        step: { kind: "assignment", operator: "+", target: index.local, value: ONE },
        body: { kind: "block", items: [item.statement, this.statement(body)] },
        testsLast: false,
      };
      return { kind: "block", items: [range.statement, index.statement, turns] };
    });
  }

  /** `catch` is read as a branch after the block that it guards. */
  private handler(statement: ReadStatement): Statement | undefined {
    const { tokens } = this.parsed.code;
    if (statement.kind !== "if" || tokens[statement.condition.at]?.text !== "catch") return undefined;
    const { at } = statement.condition;
    return this.inBlock(() => {
      const variable = this.parameter(insideBrackets(tokens, at + 1), at);
      const caught: Statement = { kind: "declaration", variable, value: { kind: "unknown" } };
      return { kind: "block", items: [caught, this.statement(statement.ifTrue)] };
    });
  }

  /** As a statement, `test && act()` is a branch. Elsewhere it is a chain of steps that all are meant to run. */
  private discarded(node: Node): Statement {
    if (node.kind === "call" && node.callee.kind === "name" && NEVER_RETURNS.includes(node.callee.name.name))
      return { kind: "stop" };
    if (node.kind !== "binary" || (node.operator !== "&&" && node.operator !== "||"))
      return { kind: "expression", expression: this.expression(node) };
    const [condition, right] = [this.expression(node.left), this.discarded(node.right)];
    return node.operator === "&&"
      ? { kind: "if", condition, ifTrue: right, ifFalse: NOTHING }
      : { kind: "if", condition, ifTrue: NOTHING, ifFalse: right };
  }

  private initialiser(member: Node, args: readonly Node[]): Statement {
    if (member.kind !== "name") return NOTHING;
    const self: Expression = { kind: "this" };
    // The constructor's parameters do not hide the member.
    const [entity] = this.view.semantics.lookup(member.name, "ordinary", this.head.scope);
    const base = entity?.declared.kind === "variable" ? undefined : this.types.named(member.name, this.head.scope);
    const stretch = { at: member.at, end: (args.at(-1)?.end ?? member.end + 1) + 1 };
    const expression: Expression =
      base?.kind === "class"
        ? { ...this.construction(base, args, stretch), target: self }
        : {
            ...this.construction(undefined, args, stretch),
            target: { kind: "member", object: self, name: member.name.name },
          };
    return { kind: "expression", expression };
  }

  private declaration(local: Local): Statement[] {
    const { declaration, declarator, value } = local;
    if (!declarator.name || declaration.isTypedef) return [];
    const name = declarator.name.text;
    const args = local.args ?? (value?.kind === "list" ? value.items : undefined);
    const type = isAuto(declaration.base) ? undefined : this.typeOf(local);
    if (declaration.isStatic && !declaration.isConstant && type) {
      const { key, unit } = this.head.fact;
      const target: Expression = { kind: "global", key: `${key} ${name}`, name, path: unit, type };
      this.blocks.at(-1)?.set(name, target);
      // A number keeps what an earlier call left in it, and so does a handle that starts as null.
      const initial = value && !args && this.expression(value);
      if (args) return [{ kind: "expression", expression: { ...this.construction(type, args, local), target } }];
      if (!initial || isNumber(type) || initial.kind === "null" || initial.kind === "number") return [];
      return [{ kind: "expression", expression: { kind: "assignment", operator: "", target, value: initial } }];
    }
    const isReference = declarator.type.kind === "reference";
    const isConstructed = args !== undefined && type !== undefined && !isReference;
    const made = isConstructed ? this.construction(type, args, local) : undefined;
    const first = args ? args[0] : value;
    const initial = made ? undefined : first && this.expression(first);
    const variable = { id: this.variableCount, name, type, isReference };
    const target = this.declare(variable);
    const declared: Statement = { kind: "declaration", variable, value: initial };
    return made ? [declared, { kind: "expression", expression: { ...made, target } }] : [declared];
  }

  /** An array with no bound has as many elements as its list. */
  private typeOf({ declarator, value, at }: Local): TypeFact {
    const type = this.types.ofSyntax(declarator.type, this.scopeAt(at));
    const isOpen = declarator.type.kind === "array" && declarator.type.bound.length === 0;
    const isCounted =
      value?.kind === "list" && value.items.every(({ kind }) => kind !== "unread" && kind !== "expansion");
    return type.kind === "array" && isOpen && isCounted ? { ...type, count: value.items.length } : type;
  }
}
