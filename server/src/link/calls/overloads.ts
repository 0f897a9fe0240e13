import type { FunctionFact, Variable } from "../../index/summary";
import { isNumber, type TypeFact } from "../../index/types";
import { bestBy, uniqueBy } from "../../model/collections";
import type { Classes } from "./classes";
import { isGeneric } from "./generics";
import type { Value } from "./values";

/** How well an argument suits a parameter, worst first. */
const FITS = ["never", "converted by a class", "converted", "any type", "pattern", "exact"] as const;
type Fit = (typeof FITS)[number];

/** The overloads that a call may mean. There is more than one where the arguments' types do not decide. */
export function chooseOverloads(
  candidates: readonly FunctionFact[],
  args: readonly Value[],
  classes: Classes,
): FunctionFact[] {
  const best = bestOverloads(candidates, args, classes);
  if (best.length === 0 || best.some(({ generics }) => generics.length === 0)) return best;
  // The defaults of a function's last parameters may be in its prototype, which has no summary.
  const mayHaveDefaults = ({ generics, parameters }: FunctionFact): boolean =>
    generics.length === 0 &&
    parameters.length > args.length &&
    args.every((value, index) => fitOf(value, parameters[index], classes) === "exact");
  return [...best, ...candidates.filter(mayHaveDefaults)];
}

/** For a call with too few arguments for any definition. The defaults of the rest are in a prototype. */
export function withDefaults(
  candidates: readonly FunctionFact[],
  args: readonly Value[],
  classes: Classes,
): FunctionFact[] {
  const longer = candidates.filter(({ parameters }) => parameters.length > args.length);
  const cut = longer.map((fn) => ({ ...fn, parameters: fn.parameters.slice(0, args.length) }));
  const keys = bestOverloads(cut, args, classes).map(({ key }) => key);
  return longer.filter(({ key }) => keys.includes(key));
}

function bestOverloads(candidates: readonly FunctionFact[], args: readonly Value[], classes: Classes): FunctionFact[] {
  const takesAll = ({ parameters }: FunctionFact): boolean =>
    (args.length <= parameters.length || parameters.some(({ isPack }) => isPack)) &&
    parameters.slice(args.length).every(({ isPack, fallback }) => isPack || fallback);
  // Two getters that differ only in `const` do the same. Other functions may differ in what a summary does not show.
  const isGetter = ({ holder, isOneReturn, generics }: FunctionFact): boolean =>
    holder !== undefined && isOneReturn && generics.length === 0;
  const distinct = uniqueBy(candidates.filter(takesAll), (fn) =>
    candidates.length > 1 && isGetter(fn) ? JSON.stringify(fn.parameters.map(({ type }) => type)) : fn.key,
  );
  const ranked = distinct.map((fn) => ({
    fn,
    ranks: args.map((value, index) =>
      FITS.indexOf(fitOf(value, fn.parameters[index] ?? fn.parameters.at(-1), classes)),
    ),
  }));
  const viable = ranked.filter(({ ranks }) => !ranks.includes(0));
  const isKnown = args.map(({ type }) => type.kind !== "unknown" && type.kind !== "generic");
  const beats = (a: readonly number[], b: readonly number[]): boolean =>
    a.every((rank, at) => (isKnown[at] ? rank >= (b[at] ?? 0) : true)) &&
    a.some((rank, at) => isKnown[at] && rank > (b[at] ?? 0));
  const best = viable.filter(({ ranks }) => !viable.some((other) => beats(other.ranks, ranks))).map(({ fn }) => fn);
  // Of those that are left, one with more parameters of its own is the more special.
  return bestBy(
    best,
    ({ parameters }) =>
      Math.min(parameters.filter(({ isPack }) => !isPack).length, args.length) -
      (parameters.some(({ isPack }) => isPack) ? 0.5 : 0),
  );
}

function fitOf(value: Value, parameter: Variable | undefined, classes: Classes): Fit {
  const wanted = parameter?.type;
  if (!wanted || wanted.kind === "generic") return "any type";
  if (value.number === 0 && wanted.kind === "pointer") return "converted";
  const fit = fitOfType(value.type, wanted, classes);
  return fit === "exact" && isGeneric(wanted) ? "pattern" : fit;
}

function fitOfType(given: TypeFact, wanted: TypeFact, classes: Classes): Fit {
  if (wanted.kind === "generic") return "exact";
  if (given.kind === "unknown" || given.kind === "generic" || wanted.kind === "unknown") return "converted";
  if (wanted.kind === "class") {
    if (given.kind === "class" && given.key === wanted.key) return "exact";
    if (classes.asBase(given, wanted.key)) return "converted";
    // A template's arguments are not deduced through a conversion.
    return !isGeneric(wanted) && classes.methodsNamed(wanted, wanted.name).length > 0
      ? "converted by a class"
      : "never";
  }
  if (given.kind === "class") return "converted by a class";
  if (given.kind === "library" || wanted.kind === "library") {
    const isSame = given.kind === "library" && wanted.kind === "library" && given.name === wanted.name;
    return isSame ? "exact" : "converted by a class";
  }
  if (isNumber(wanted)) {
    if (!isNumber(given)) return given.kind === "pointer" && wanted.bytes === 1 ? "converted" : "never";
    const isSame = given.kind === wanted.kind && given.bytes === wanted.bytes && given.isSigned === wanted.isSigned;
    return isSame && given.isBoolean === wanted.isBoolean ? "exact" : "converted";
  }
  if (wanted.kind === "text") return given.kind === "text" ? "exact" : fitAsText(given);
  if ("element" in wanted && "element" in given) return fitOfElements(given, wanted, classes);
  return given.kind === wanted.kind ? "exact" : "never";
}

function fitAsText(given: TypeFact): Fit {
  const isCharacters = "element" in given && given.element.kind === "integer" && given.element.bytes === 1;
  return isCharacters ? "converted by a class" : "never";
}

function fitOfElements(
  given: TypeFact & { element: TypeFact },
  wanted: TypeFact & { element: TypeFact },
  classes: Classes,
): Fit {
  if ((given.kind === "container") !== (wanted.kind === "container")) return "never";
  if (wanted.element.kind === "void") return given.element.kind === "void" ? "exact" : "converted";
  // The types behind two opaque handles are both unknown, so only their names can agree.
  if (given.element.kind === "unknown" && given.aliases?.at(-1) && wanted.aliases?.at(-1))
    return given.aliases.at(-1) === wanted.aliases.at(-1) ? "exact" : "never";
  const fit = fitOfType(given.element, wanted.element, classes);
  const isOtherNumber =
    fit === "converted" &&
    isNumber(given.element) &&
    isNumber(wanted.element) &&
    given.element.bytes !== wanted.element.bytes;
  if (fit !== "converted by a class") return isOtherNumber ? "never" : fit;
  return given.element.kind === "library" || wanted.element.kind === "library" ? "converted" : "never";
}
