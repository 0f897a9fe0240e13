import type { FunctionFact } from "../../index/summary";
import { type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import type { Classes } from "./classes";

/** What each type parameter stands for. */
export type Generics = Map<string, TypeFact>;

export function substituted(type: TypeFact, generics: Generics): TypeFact {
  if (generics.size === 0) return type;
  if (type.kind === "generic") {
    const argument = generics.get(type.name) ?? type;
    if (!type.plus || argument === type) return argument;
    return argument.kind === "constant" ? { kind: "constant", value: argument.value + type.plus } : UNKNOWN_TYPE;
  }
  if ("element" in type) {
    const element = substituted(type.element, generics);
    return element === type.element ? type : { ...type, element };
  }
  if (!("args" in type) || !isGeneric(type)) return type;
  return { ...type, args: type.args.map((each) => substituted(each, generics)) };
}

/** The type parameters of a method's class. */
export function genericsOfHolder({ holder }: FunctionFact): string[] {
  return holder?.kind === "class" ? holder.args.flatMap((each) => (each.kind === "generic" ? each.name : [])) : [];
}

export function isGeneric(type: TypeFact): boolean {
  if ("element" in type) return isGeneric(type.element);
  return "args" in type ? type.args.some(isGeneric) : type.kind === "generic";
}

/** Learns type parameters from a type that names them and the type of what is given for it. The first answer stands. */
export function deduce(pattern: TypeFact, given: TypeFact, generics: Generics, classes: Classes): void {
  if (pattern.kind === "generic") {
    if (!generics.has(pattern.name) && given.kind !== "unknown") generics.set(pattern.name, given);
  } else if ("element" in pattern) {
    if ("element" in given) deduce(pattern.element, given.element, generics, classes);
  } else if ("args" in pattern) {
    const same = pattern.kind === "class" ? classes.asBase(given, pattern.key) : given;
    const args = same && "args" in same ? same.args : [];
    for (const [index, each] of pattern.args.entries()) if (args[index]) deduce(each, args[index], generics, classes);
  }
}
