import type { FunctionFact } from "../../index/summary";
import { type ClassType, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import { groupBy, uniqueBy } from "../../model/collections";
import { nearest } from "../../workspace/paths";
import type { Invocation } from "./model";
import { chooseOverloads, withDefaults } from "./overloads";

/** Which definitions a call may mean. Other units are searched only `widely`, since reading them is costly. */

export function functionsFor(invocation: Invocation, widely: boolean): FunctionFact[] {
  const { name, space, args, frame } = invocation;
  const { facts, classes } = frame.run.context;
  const { unit } = frame.fn;
  const isMeant = ({ holder, namespace }: FunctionFact): boolean =>
    !holder && (space === "" || namespace.includes(space));
  const candidates = facts.functionsIn(unit, name).filter(isMeant);
  const own = chooseInScope(candidates, invocation);
  // A template may have an overload or a specialisation that this unit only declares.
  if (!widely || (own.length > 0 && !own.every(isTemplate))) return own;
  const others = facts.functionsAnywhere(name).filter((fn) => isMeant(fn) && !fn.isPrivateToUnit);
  // A workspace may hold several programs, each with a function of this name.
  const [units, rival] = nearest(unit, groupBy(others, (fn) => fn.unit).values(), ([fn]) => fn.unit);
  const elsewhere = units && !rival ? units : [];
  if (own.length === 0) {
    const chosen = chooseOverloads(elsewhere, args, classes);
    return chosen.length > 0 ? chosen : withDefaults(distinct([...candidates, ...elsewhere]), args, classes);
  }
  const plain = elsewhere.filter((fn) => !isTemplate(fn));
  return distinct([...own, ...chooseOverloads([...candidates, ...plain], args, classes)]);
}

/** The best of all, and as alternatives the best of those that the language's rules of lookup may leave. */
function chooseInScope(
  candidates: readonly FunctionFact[],
  { args, typeArguments, frame }: Invocation,
): FunctionFact[] {
  const { classes } = frame.run.context;
  if (candidates.length < 2) return chooseOverloads(candidates, args, classes);
  const isAround = ({ namespace }: FunctionFact): boolean =>
    namespace.length > 0 && namespace.every((name, index) => name === frame.fn.namespace[index]);
  const groups = [
    candidates,
    candidates.filter(isAround),
    typeArguments.length > 0 ? candidates.filter(isTemplate) : [],
  ];
  return distinct(groups.flatMap((group) => chooseOverloads(group, args, classes)));
}

function isTemplate({ generics }: FunctionFact): boolean {
  return generics.length > 0;
}

function distinct(functions: readonly FunctionFact[]): FunctionFact[] {
  return uniqueBy(functions, ({ key }) => key);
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
  const candidates = distinct([...own, ...others]);
  const chosen = chooseOverloads(candidates, args, classes);
  const areAllSeen = candidates.length >= classes.methodsNamed(holder, name).length;
  if (chosen.length === 0) return areAllSeen ? withDefaults(candidates, args, classes) : [];
  if (!chosen.every(isTemplate)) return chosen;
  // `using` may bring in a base's overload that suits better than a template.
  const inherited = classes
    .lineOf(holder)
    .slice(1)
    .flatMap((base) => facts.functionsIn(base.unit, name, base));
  const plain = inherited.filter((fn) => !isTemplate(fn));
  return distinct([...chosen, ...chooseOverloads([...candidates, ...plain], args, classes)]);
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
