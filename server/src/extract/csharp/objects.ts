import type { Expression } from "../../index/summary";
import { type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import { membersOf } from "../../languages/csharp/members";
import { nameOf } from "../../languages/csharp/syntax";
import type { Argument, Code, Kind } from "../../languages/csharp/tree";
import type { Token } from "../../model/token";
import { expressionsIn } from "../../semantics/csharp/expressions";
import { memberCalled, valueTypeOf } from "../../semantics/csharp/members";
import type { CsType, Instance } from "../../semantics/csharp/types";
import { argumentsFor, libraryArguments, type Signature, signatureOf } from "./arguments";
import { expressionOf } from "./expressions";
import { after, assignment, cast, type Summary, UNKNOWN } from "./summary";
import { isOwn, isStatic, placeOf } from "./types";

/** `new`, with its initialisers, and arrays. */

export function objectIn(code: Kind<"new">, summary: Summary): Expression {
  const type = summary.expressions.typeOf(code);
  const fact = summary.types.of(type);
  const isList = fact.kind === "container" && !valueTypeOf(type);
  if (isList && code.args.length === 0) return listOf(fact, code.items, code.first, summary);
  const made = construction(type, code.args, code.first, summary);
  if (code.items.length === 0) return made;
  const object = summary.temporary(fact);
  return after(
    [assignment(object, made), ...code.items.map((item) => initialiser(item, object, type, summary))],
    object,
  );
}

/** With a `target`, it is the constructor of a base that runs on that object. */
export function construction(
  type: CsType | undefined,
  list: readonly Argument[],
  at: Token,
  summary: Summary,
  target?: Expression,
): Expression {
  const fact = summary.types.of(type);
  const place = placeOf(at);
  if (isOwn(type)) {
    const args = argumentsFor(constructorsOf(type), list, summary);
    const own = summary.types.classTypeOf(type);
    const made: Expression = { kind: "construction", type: own, target, args, isList: false, place };
    return fact.kind === "pointer" ? { kind: "address", of: made } : made;
  }
  const args = libraryArguments(list, summary);
  const [only = UNKNOWN, second] = args;
  // `new IntPtr(x)` converts.
  if ((fact.kind === "pointer" || fact.kind === "integer") && !second) return cast(fact, only);
  if (fact.kind === "container") return after([summary.handOver(at, args)], sizedAnyhow(fact, at));
  if (fact.kind !== "library") return after([summary.handOver(at, args)], { kind: "unknown", type: fact });
  return cast(fact, summary.call(fact.name, at, args, { holder: fact, typeArguments: fact.args }));
}

function constructorsOf({ definition: { parts, compilation } }: Instance): Signature[] {
  return parts.flatMap((part) => {
    const written = membersOf(part).filter((member) => member.kind === "constructor" && !isStatic(member));
    return [...written.map(({ tokens }) => tokens[0]), part.parameters[0]].flatMap(
      (start) => signatureOf(start, expressionsIn(compilation, part.file)) ?? [],
    );
  });
}

function initialiser(item: Code, object: Expression, type: CsType | undefined, summary: Summary): Expression {
  const of = (code: Code | undefined): Expression => expressionOf(code, summary);
  const variable = item.kind === "setting" && isOwn(type) ? memberCalled(nameOf(item.word), type) : undefined;
  const owner = variable?.owner;
  if (item.kind === "setting" && variable && isOwn(owner))
    return summary.member({ ...variable, owner }, summary.objectOf(object, type), item.word, of(item.value));
  if (valueTypeOf(type) && (item.kind === "entry" || item.kind === "array")) {
    const [key, value] = item.kind === "entry" ? [item.args[0], item.value] : item.items;
    return assignment({ kind: "element", array: object, index: of(key) }, of(value));
  }
  const isAdded = item.kind !== "setting" && item.kind !== "entry";
  const args =
    item.kind === "array" && item.first.text === "{" ? item.items.map(of) : [of(isAdded ? item : item.value)];
  return isAdded
    ? summary.call("Add", item.first, args, { receiver: summary.objectOf(object, type) })
    : summary.handOver(item.first, args);
}

export function arrayIn(code: Kind<"array">, summary: Summary): Expression {
  const type = summary.typeOf(code);
  const sizes = code.sizes.map((size) => expressionOf(size, summary));
  // `..rest` gives any number of items.
  const isWhole = code.items.every(({ first }) => first.text !== ".") && (code.items.length > 0 || sizes.length === 0);
  if (isWhole) return listOf(type, code.items, code.first, summary);
  const parts = [...sizes, ...code.items.map((item) => expressionOf(item, summary))];
  return after(
    [summary.handOver(code.first, parts)],
    type.kind === "container" ? sizedAnyhow(type, code.first) : UNKNOWN,
  );
}

/** Outside a container, each item keeps its own type. */
export function listOf(type: TypeFact, codes: readonly Code[], at: Token, summary: Summary): Expression {
  const items = codes.map((item) => expressionOf(item, summary));
  if (type.kind !== "container") return { kind: "list", items };
  return { kind: "construction", type, args: [{ kind: "list", items }], isList: false, place: placeOf(at) };
}

/** A container whose length is not known. */
function sizedAnyhow(type: TypeFact, at: Token): Expression {
  return {
    kind: "construction",
    type,
    args: [{ kind: "unknown", type: UNKNOWN_TYPE }],
    isList: false,
    place: placeOf(at),
  };
}
