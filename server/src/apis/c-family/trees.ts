import type { Code, Local, Node, Statement, Stretch } from "../../flow/code";
import type { Routine } from "../../flow/routines";
import { ifCertain } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { Type } from "../../model/types";
import type { FunctionBody, FunctionDefinition } from "../../model/unit";
import { LocalScope, type Scope } from "../../semantics/scopes";

/** What takes an expression's value. A statement drops it or tests it. */
export type Consumer =
  Node | { readonly kind: "local"; readonly local: Local } | { readonly kind: "return" | "statement" };

const trees = new WeakMap<Code, ReadonlyMap<Node, Consumer>>();

/** A function's expressions, for code that follows one value outwards from where it is named. */
export class Body {
  private readonly consumers: ReadonlyMap<Node, Consumer>;

  private constructor(
    private readonly routine: Routine,
    private readonly body: FunctionBody,
    private readonly code: Code,
  ) {
    this.consumers = consumersIn(code);
  }

  /** Undefined if it passes a limit. */
  static of(routine: Routine): Body | undefined {
    const { parsed } = routine;
    return parsed && new Body(routine, parsed.body, parsed.code);
  }

  get definition(): FunctionDefinition {
    return this.routine.definition;
  }

  get nodes(): Iterable<Node> {
    return this.consumers.keys();
  }

  consumerOf(node: Node): Consumer {
    return this.consumers.get(node) ?? { kind: "statement" };
  }

  holdsWord({ at, end }: Stretch, word: string): boolean {
    return this.code.tokens.slice(at, end).some(({ text }) => text === word);
  }

  /** The value of a constant expression. */
  numberOf({ at, end }: Node): number | undefined {
    const { semantics } = this.routine.view;
    const value = ifCertain(() => semantics.evaluate(this.code.tokens.slice(at, end), this.scopeAt(at)).value);
    return typeof value === "bigint" ? Number(value) : undefined;
  }

  typeOf(node: Node): Type | undefined {
    const { semantics } = this.routine.view;
    const scope = this.scopeAt(node.at);
    if (node.kind === "cast") return ifCertain(() => semantics.typeNamed(node.type, scope));
    return ifCertain(() => semantics.evaluate(this.code.tokens.slice(node.at, node.end), scope).type);
  }

  typeOfLocal({ declarator, at }: Local): Type {
    return this.routine.view.semantics.declaredType(declarator, this.scopeAt(at));
  }

  private scopeAt(index: number): Scope {
    return new LocalScope(this.routine.scope, this.body, index);
  }
}

/** Every expression of a body, with what takes its value. */
function consumersIn(code: Code): ReadonlyMap<Node, Consumer> {
  return cached(trees, code, () => {
    const consumers = new Map<Node, Consumer>();
    const statements = [code.body];
    // In a loop, since a sum of very many terms is a very deep tree.
    const add = (root: Node | undefined, consumer: Consumer): void => {
      const pending: [Node | undefined, Consumer][] = [[root, consumer]];
      for (const [node, taker] of pending) {
        if (!node) continue;
        consumers.set(node, taker);
        if (node.kind === "lambda") statements.push(node.body);
        for (const operand of operandsOf(node)) pending.push([operand, node]);
      }
    };
    for (const statement of statements) {
      const { nodes = [], inner = [] } = partsOf(statement);
      for (const each of inner) statements.push(each);
      for (const node of nodes) add(node, { kind: statement.kind === "return" ? "return" : "statement" });
      for (const local of statement.kind === "declaration" ? statement.locals : [])
        for (const node of [local.value, ...(local.args ?? [])]) add(node, { kind: "local", local });
    }
    return consumers;
  });
}

function partsOf(statement: Statement): { nodes?: readonly (Node | undefined)[]; inner?: readonly Statement[] } {
  switch (statement.kind) {
    case "block":
      return { inner: statement.items };
    case "expression":
      return { nodes: [statement.node] };
    case "initialiser":
      return { nodes: statement.args };
    case "if":
      return { nodes: [statement.condition], inner: [statement.ifTrue, statement.ifFalse] };
    case "loop":
      return { nodes: [statement.condition, statement.step], inner: [statement.body] };
    case "switch":
      return { nodes: [statement.subject], inner: statement.items };
    case "return":
      return { nodes: [statement.value] };
    default:
      return {};
  }
}

function operandsOf(node: Node): readonly (Node | undefined)[] {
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
      return [node.callee, ...node.args];
    case "list":
      return node.items;
    case "expansion":
      return [node.pattern];
    default:
      return [];
  }
}
