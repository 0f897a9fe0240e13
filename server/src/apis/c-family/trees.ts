import type { Code, Local, Node, Stretch } from "../../flow/code";
import type { Routine } from "../../flow/routines";
import { contentsOf, expressionsIn, operandsOf } from "../../flow/walk";
import { ifCertain } from "../../model/certainty";
import { addTo, cached } from "../../model/collections";
import type { Type } from "../../model/types";
import type { FunctionBody, FunctionDefinition } from "../../model/unit";
import { LocalScope, type Scope } from "../../semantics/scopes";

/** What takes an expression's value. A statement drops it or tests it. */
export type Consumer =
  Node | { readonly kind: "local"; readonly local: Local } | { readonly kind: "return" | "statement" };

const mentions = new WeakMap<Code, ReadonlyMap<string, readonly Node[]>>();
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

  /** The nodes that are a name, and those that could not be read and hold it. */
  mentionsOf(name: string): readonly Node[] {
    const index = cached(mentions, this.code, () => {
      const byName = new Map<string, Node[]>();
      for (const node of this.nodes) {
        if (node.kind === "name") addTo(byName, node.name.name, node);
        if (node.kind !== "unread") continue;
        for (const { text } of this.code.tokens.slice(node.at, node.end)) addTo(byName, text, node);
      }
      return byName;
    });
    return index.get(name) ?? [];
  }

  consumerOf(node: Node): Consumer {
    return this.consumers.get(node) ?? { kind: "statement" };
  }

  /** Whether a name is that of a parameter or a local variable. */
  declares(name: string): boolean {
    const isParameter = this.routine.formals.some(({ declarator }) => declarator?.name?.text === name);
    return isParameter || this.body.locals.some(({ chunk }) => chunk.names.includes(name));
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
    const { nodes, statements } = contentsOf(code);
    const add = (operands: readonly (Node | undefined)[], consumer: Consumer): void => {
      for (const node of operands) if (node) consumers.set(node, consumer);
    };
    for (const statement of statements) {
      add(expressionsIn(statement), { kind: statement.kind === "return" ? "return" : "statement" });
      for (const local of statement.kind === "declaration" ? statement.locals : [])
        add([local.value, ...(local.args ?? [])], { kind: "local", local });
    }
    for (const node of nodes) add(operandsOf(node), node);
    return consumers;
  });
}
