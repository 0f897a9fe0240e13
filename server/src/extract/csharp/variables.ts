import type { Variable } from "../../index/summary";
import { nameOf } from "../../languages/csharp/syntax";
import { type Code, type Variable as Declaration, nodesAround, nodesIn } from "../../languages/csharp/tree";
import type { Expressions } from "../../semantics/csharp/expressions";
import type { TypeReader } from "./types";

/** A parameter or a local as a fact. */
export function variableOf(
  declaration: Declaration,
  id: number,
  expressions: Expressions,
  types: TypeReader,
): Variable {
  const { word, modifiers, parent } = declaration;
  const known = types.of(expressions.typeOf(declaration));
  const isParameter = parent?.kind === "function";
  // The linker deduces the type arguments of methods only.
  const undeduced = isParameter && parent.role === "local" ? parent.typeParameters : [];
  const isOpen = known.kind === "unknown" || declaration.type?.some(({ text }) => undeduced.includes(text));
  // An `object` takes the type of its value, for as long as it is given no other.
  const takesValueType = isOpen && (!declaration.type || !isAssigned(declaration));
  const isShared = isParameter && known.kind === "container";
  return {
    id,
    name: nameOf(word),
    type: takesValueType ? undefined : known,
    isReference: isShared || modifiers.includes("ref") || modifiers.includes("out"),
  };
}

function isAssigned(declaration: Declaration): boolean {
  const isUse = (code: Code): boolean => code.kind === "name" && code.local === declaration;
  return nodesIn(nodesAround(declaration).at(-1) ?? declaration).some(
    (code) =>
      (code.kind === "assignment" && isUse(code.target)) ||
      (code.kind === "argument" && code.passing !== "value" && code.passing !== "in" && isUse(code.value)),
  );
}
