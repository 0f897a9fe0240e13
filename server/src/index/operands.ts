import type { Expression } from "./summary";

/** The expressions directly inside one. A lambda's body and the pattern of an expansion are not among them. */
export function operandsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case "member":
      return [expression.object];
    case "element":
      return [expression.array, expression.index];
    case "address":
    case "size":
      return [expression.of];
    case "operation":
      return expression.operands;
    case "assignment":
      return [expression.target, expression.value];
    case "choice":
      return [expression.condition, expression.ifTrue, expression.ifFalse];
    case "cast":
      return [expression.operand];
    case "call":
      return expression.receiver ? [expression.receiver, ...expression.args] : expression.args;
    case "construction":
      return expression.args;
    case "list":
      return expression.items;
    default:
      return [];
  }
}
