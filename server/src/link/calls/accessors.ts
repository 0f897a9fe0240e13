import type { Facts } from "../../index/facts";
import type { Expression, FunctionFact, Statement } from "../../index/summary";

/** Whether a function only hands on a member, a global or a constant. Such a one is always run in place. */
export function isAccessor(fn: FunctionFact, facts: Facts): boolean {
  const body = fn.isOneReturn && fn.result.kind !== "float" ? facts.bodyOf(fn) : undefined;
  return body !== undefined && onlyReturns(body);
}

function onlyReturns(statement: Statement): boolean {
  if (statement.kind === "block") return statement.items.every(onlyReturns);
  return statement.kind === "return" && statement.value !== undefined && onlyReads(statement.value);
}

function onlyReads(node: Expression): boolean {
  switch (node.kind) {
    case "member":
      return onlyReads(node.object);
    case "element":
      return onlyReads(node.array) && onlyReads(node.index);
    case "address":
    case "size":
      return onlyReads(node.of);
    case "cast":
      return onlyReads(node.operand);
    case "construction":
      return node.type?.kind === "text" && node.args.every(onlyReads);
    // A call on a member, as in `buffer.get()` or `kernels.at(name)`, is a step of the same way.
    case "call":
      return node.receiver !== undefined && [node.receiver, ...node.args].every(onlyReads);
    default:
      return ["this", "local", "global", "text", "number", "null"].includes(node.kind);
  }
}
