import { cached } from "../model/collections";
import type { Code, Node, Statement } from "./code";

/** The syntax of a body as flat lists, for questions that need no run. */

export interface Contents {
  /** Every expression, and every part of one. */
  readonly nodes: readonly Node[];
  readonly statements: readonly Statement[];
}

const known = new WeakMap<Code, Contents>();

export function contentsOf(code: Code): Contents {
  return cached(known, code, () => {
    const nodes: Node[] = [];
    const statements: Statement[] = [code.body];
    let visited = 0;
    // Both lists grow while they are read, so a long chain of operators needs no deep recursion.
    for (const statement of statements) {
      for (const inner of statementsIn(statement)) statements.push(inner);
      for (const node of expressionsIn(statement)) if (node) nodes.push(node);
      for (; visited < nodes.length; visited++) {
        const node = nodes[visited] as Node;
        for (const operand of operandsOf(node)) if (operand) nodes.push(operand);
        if (node.kind === "lambda") statements.push(node.body);
      }
    }
    return { nodes, statements };
  });
}

function statementsIn(statement: Statement): readonly Statement[] {
  switch (statement.kind) {
    case "block":
    case "switch":
      return statement.items;
    case "if":
      return [statement.ifTrue, statement.ifFalse];
    case "loop":
      return [statement.body];
    default:
      return [];
  }
}

export function expressionsIn(statement: Statement): readonly (Node | undefined)[] {
  switch (statement.kind) {
    case "expression":
      return [statement.node];
    case "declaration":
      return statement.locals.flatMap(({ value, args = [] }) => [value, ...args]);
    case "initialiser":
      return statement.args;
    case "if":
      return [statement.condition];
    case "switch":
      return [statement.subject];
    case "loop":
      return [statement.condition, statement.step];
    case "case":
    case "return":
      return [statement.value];
    default:
      return [];
  }
}

export function operandsOf(node: Node): readonly (Node | undefined)[] {
  switch (node.kind) {
    case "sizeof":
    case "unary":
    case "cast":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    case "assignment":
      return [node.target, node.value];
    case "choice":
      return [node.condition, node.ifTrue, node.ifFalse];
    case "member":
      return [node.object];
    case "index":
      return [node.array, node.index];
    case "call":
      return [node.callee, ...(node.settings ?? []), ...node.args];
    case "list":
      return node.items;
    case "expansion":
      return [node.pattern];
    default:
      return [];
  }
}
