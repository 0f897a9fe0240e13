import type { FunctionFact } from "../../index/summary";
import { type ClassType, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import { groupBy, uniqueBy } from "../../model/collections";
import { nearest } from "../../workspace/paths";
import type { Invocation } from "./model";
import { chooseOverloads } from "./overloads";

/** Which definitions a call may mean. Other units are searched only `widely`, since reading them is costly. */

export function functionsFor({ name, space, args, frame }: Invocation, widely: boolean): FunctionFact[] {
  const { facts, classes } = frame.run.context;
  const { unit } = frame.fn;
  const isMeant = ({ holder, namespace }: FunctionFact): boolean =>
    !holder && (space === "" || namespace.includes(space));
  const own = chooseOverloads(facts.functionsIn(unit, name).filter(isMeant), args, classes);
  if (own.length > 0 || !widely) return own;
  const others = facts.functionsAnywhere(name).filter((fn) => isMeant(fn) && !fn.isPrivateToUnit);
  // A workspace may hold several programs, each with a function of this name.
  const [units, rival] = nearest(unit, groupBy(others, (fn) => fn.unit).values(), ([fn]) => fn.unit);
  return units && !rival ? chooseOverloads(units, args, classes) : [];
}

/** The class in a type's line that declares a method. */
export function declarerOf(type: ClassType, { name, frame }: Invocation): ClassType | undefined {
  const { facts, classes } = frame.run.context;
  const declares = (holder: ClassType): boolean =>
    classes.methodsNamed(holder, name).length > 0 || facts.functionsIn(holder.unit, name, holder).length > 0;
  return classes.lineOf(type).find(declares);
}

export function methodsFor(holder: ClassType, { name, args, frame }: Invocation, widely: boolean): FunctionFact[] {
  const { facts, classes } = frame.run.context;
  const own = facts.functionsIn(holder.unit, name, holder);
  const others = widely ? facts.functionsAnywhere(name).filter((fn) => keyOfHolder(fn) === holder.key) : [];
  return chooseOverloads(
    uniqueBy([...own, ...others], ({ key }) => key),
    args,
    classes,
  );
}

/** Those of the classes that derive from a type. */
export function overridersFor(type: ClassType, { name, args, frame }: Invocation): FunctionFact[] {
  const { facts, classes } = frame.run.context;
  const all = facts
    .functionsAnywhere(name)
    .filter((fn) => keyOfHolder(fn) !== type.key && classes.asBase(fn.holder, type.key));
  return [...groupBy(all, keyOfHolder).values()].flatMap((methods) => chooseOverloads(methods, args, classes));
}

/** The type that all the overloads of a method are declared to give. */
export function declaredResult(holder: ClassType, { name, frame }: Invocation): TypeFact {
  const results = frame.run.context.classes.methodsNamed(holder, name).map(({ result }) => result);
  const [only, other] = uniqueBy(results, (type) => JSON.stringify(type));
  return only && !other && only.kind !== "generic" ? only : UNKNOWN_TYPE;
}

function keyOfHolder({ holder }: FunctionFact): string | undefined {
  return holder?.kind === "class" ? holder.key : undefined;
}
