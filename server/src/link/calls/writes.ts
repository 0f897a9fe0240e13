import type { Facts } from "../../index/facts";
import { operandsOf } from "../../index/operands";
import type { Expression, FunctionFact, Statement } from "../../index/summary";
import { cached } from "../../model/collections";

/** What a function that is not run may write, as far as its summary shows. */

type Node = Expression | Statement;

interface Writes {
  /** The members and globals, by name, and the function's own variables, by number. */
  readonly targets: Set<string | number>;
  readonly calls: Set<string>;
}

const byBody = new WeakMap<Statement, Writes>();
/** All that a function and its callees write, once a search has gone through them all. */
const withCallees = new WeakMap<Facts, Map<FunctionFact, Writes["targets"]>>();

/** Whether a function, or one of its unit that it calls, may write a member or a global. */
export function mayWrite(fn: FunctionFact, word: string, facts: Facts): boolean {
  const known = cached(withCallees, facts, () => new Map());
  const all = known.get(fn);
  if (all) return all.has(word);
  const reached = new Set([fn]);
  for (const each of reached) {
    const writes = writesOf(each, facts);
    if (!writes || writes.targets.has(word)) return true;
    for (const name of writes.calls) for (const callee of facts.functionsIn(each.unit, name)) reached.add(callee);
  }
  known.set(fn, new Set([...reached].flatMap((each) => [...(writesOf(each, facts)?.targets ?? [])])));
  return false;
}

export function mayWriteParameter(fn: FunctionFact, id: number, facts: Facts): boolean {
  return writesOf(fn, facts)?.targets.has(id) ?? true;
}

function writesOf(fn: FunctionFact, facts: Facts): Writes | undefined {
  const body = facts.bodyOf(fn);
  return body && cached(byBody, body, () => writesIn(body));
}

function writesIn(body: Statement): Writes {
  const writes: Writes = { targets: new Set(), calls: new Set() };
  const nodes: Node[] = [body];
  for (const node of nodes) {
    if (node.kind === "call" && !node.receiver) writes.calls.add(node.name);
    for (let target of targetsOf(node)) {
      while (target.kind === "element") target = target.array;
      if (target.kind === "member" || target.kind === "global") writes.targets.add(target.name);
      if (target.kind === "local") writes.targets.add(target.id);
    }
    for (const child of childrenOf(node)) if (child) nodes.push(child);
  }
  return writes;
}

function targetsOf(node: Node): readonly Expression[] {
  if (node.kind === "assignment") return [node.target];
  if (node.kind === "address") return [node.of];
  if (node.kind === "unknown") return node.touches ?? [];
  return node.kind === "call" && node.receiver ? [node.receiver] : [];
}

function childrenOf(node: Node): readonly (Node | undefined)[] {
  switch (node.kind) {
    case "block":
      return node.items;
    case "expression":
      return [node.expression];
    case "declaration":
    case "return":
      return [node.value];
    case "if":
      return [node.condition, node.ifTrue, node.ifFalse];
    case "switch":
      return [node.subject, ...node.items];
    case "loop":
      return [node.condition, node.step, node.body];
    case "try":
      return [node.body, ...node.handlers];
    case "expansion":
      return [node.pattern];
    case "lambda":
      return [node.body];
    // What `sizeof` is given is not evaluated, and so writes nothing.
    case "size":
    case "case":
    case "break":
    case "continue":
    case "goto":
    case "label":
    case "stop":
      return [];
    default:
      return operandsOf(node);
  }
}
