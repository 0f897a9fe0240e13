import type { Expression } from "../../index/summary";
import { nameOf } from "../../languages/csharp/syntax";
import { type Argument, nodesIn, type Variable } from "../../languages/csharp/tree";
import type { Token } from "../../model/token";
import type { Expressions } from "../../semantics/csharp/expressions";
import { elementOf } from "../../semantics/csharp/members";
import { isNamed } from "../../semantics/csharp/types";
import { expressionOf } from "./expressions";
import { listOf } from "./objects";
import { after, type Summary, UNKNOWN } from "./summary";
import { isBox } from "./types";

/** The arguments of a call, one for each parameter and in their order. */

/** The parameters of a function that a call may mean, with the reader of its file. */
export interface Signature {
  readonly parameters: readonly Variable[];
  readonly expressions: Expressions;
}

/** That of the method or constructor at a token. */
export function signatureOf(at: Token | undefined, expressions: Expressions): Signature | undefined {
  const root = at && expressions.bodyAt(at.offset)?.root;
  return root?.kind === "function" ? { parameters: root.parameters, expressions } : undefined;
}

const endsInList = ({ parameters }: Signature): boolean => parameters.at(-1)?.modifiers.includes("params") === true;

export function takes(signature: Signature, count: number): boolean {
  const { parameters } = signature;
  const needed = parameters.filter(({ value, modifiers }) => !value && !modifiers.includes("params")).length;
  return count >= needed && (count <= parameters.length || endsInList(signature));
}

/** For the project's own function. Where several suit, the linker chooses by the types. */
export function argumentsFor(all: readonly Signature[], list: readonly Argument[], summary: Summary): Expression[] {
  const fitting = all.filter((signature) => takes(signature, list.length));
  const plain = fitting.filter((signature) => !endsInList(signature));
  const [signature, rival] = plain.length > 0 ? plain : fitting;
  const hasLabels = list.some(({ label }) => label);
  if (!signature || (rival && (hasLabels || plain.length > 0))) return inOrder(list, summary);
  const { parameters, expressions } = signature;
  return parameters.map((parameter, index) => {
    const labelled = list.find(({ label }) => label && nameOf(label) === nameOf(parameter.word));
    const argument = labelled ?? (list[index]?.label ? undefined : list[index]);
    if (parameter.modifiers.includes("params") && !labelled && !isWholeList(list.slice(index), summary))
      return listOf(summary.types.of(expressions.typeOf(parameter)), list.slice(index), parameter.word, summary);
    const value = argument ? expressionOf(argument, summary) : defaultOf(parameter, expressions, summary);
    return value.kind === "local" && convertsItemsOf(parameter, expressions)
      ? { kind: "assignment", operator: "", target: value, value: UNKNOWN, givesOldValue: true }
      : value;
  });
}

/** Whether a function may put values of other types into an `object[]`. Putting addresses for buffers does not count. */
function convertsItemsOf(parameter: Variable, expressions: Expressions): boolean {
  const type = expressions.typeOf(parameter);
  if (type?.kind !== "array" || !isBox(type.element) || !parameter.parent) return false;
  return nodesIn(parameter.parent).some((code) => {
    const list = code.kind === "assignment" && code.target.kind === "element" ? code.target.object : undefined;
    const stored = code.kind === "assignment" && code.value ? expressions.typeOf(code.value) : undefined;
    return list?.kind === "name" && list.local === parameter && !isNamed(stored, "ManagedCuda.BasicTypes.CUdeviceptr");
  });
}

/** Whether what stands for a `params` parameter may be the array itself. */
function isWholeList([only, second]: readonly Argument[], { expressions }: Summary): boolean {
  const type = only && expressions.typeOf(only);
  return (
    only !== undefined &&
    !second &&
    (!type || type.kind === "unknown" || (type.kind !== "pointer" && elementOf(type) !== undefined))
  );
}

function defaultOf({ value }: Variable, expressions: Expressions, summary: Summary): Expression {
  return summary.within(expressions, () => expressionOf(value, summary));
}

/** For a function whose code is not in sight. It gets the address of what is passed by reference. */
export function libraryArguments(list: readonly Argument[], summary: Summary): Expression[] {
  return inOrder(list, summary).map((value, index) =>
    list[index]?.passing === "value" ? value : { kind: "address", of: value },
  );
}

/** The place of a labelled argument is not known without the parameters' names. */
function inOrder(list: readonly Argument[], summary: Summary): Expression[] {
  return list.map((argument) => {
    const value = expressionOf(argument, summary);
    return argument.label && argument.passing === "value"
      ? after([summary.handOver(argument.label, [value])], UNKNOWN)
      : value;
  });
}
