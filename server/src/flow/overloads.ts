import { argumentsOf } from "../expressions/names";
import { ifCertain } from "../model/certainty";
import { spanKey } from "../model/source";
import type { QualifiedName, TypeSyntax } from "../model/syntax";
import { integer, type RecordType, type Type, withoutAliases } from "../model/types";
import { canonical } from "../semantics/qualifiers";
import { BindingScope, type Scope } from "../semantics/scopes";
import type { Argument } from "../semantics/templates/argument";
import { bind, expandedItems, readArgument, unbound } from "../semantics/templates/binding";
import { unqualified, type View } from "../workspace/view";
import type { Frame } from "./frame";
import { isLibraryHeader, type Routine, routinesNamed, routinesOf } from "./routines";
import { bareTypeOf, pointeeOf, type Value } from "./values";

/** Which function a call means, and what its template's parameters then stand for. */

export function methodsNamed(record: RecordType, name: string, view: View): Routine[] {
  const entry = ifCertain(() => view.semantics.membersOf(record))?.entry;
  if (!entry || isLibraryHeader(record.span.file)) return [];
  const inside = routinesOf(entry, view).filter(
    (each) => each.name === name && each.inClass && spanKey(each.inClass.end.span) === spanKey(record.end),
  );
  const outside = routinesNamed(name, view).filter(({ definition }) => definition.holder?.name === wordOf(record));
  return [...inside, ...outside].filter(({ head }) => !head.some(({ text }) => text === "~"));
}

export function wordOf(record: RecordType): string {
  return unqualified(record.name).replace(/<.*/s, "");
}

export function functionsNamed({ name, qualifiers }: QualifiedName, view: View): Routine[] {
  const home = qualifiers.at(-1);
  return routinesNamed(name, view).filter(({ definition: { holder, entry } }) =>
    holder ? holder.name === home : home === undefined || entry.item.namespace.includes(home),
  );
}

/** Undefined unless one is left, or only some that differ in `const`. */
export function chooseOverload(
  candidates: readonly Routine[],
  args: readonly Value[],
  frame: Frame,
): Routine | undefined {
  const takes = ({ formals }: Routine): boolean =>
    (args.length <= formals.length || formals.some(({ isPack }) => isPack)) &&
    formals.slice(args.length).every(({ isPack, fallback }) => isPack || fallback);
  let left = candidates.filter(takes);
  const narrow = (test: (routine: Routine) => boolean): void => {
    const passing = left.length > 1 ? left.filter(test) : [];
    if (passing.length > 0) left = passing;
  };
  narrow(({ formals }) => !formals.some(({ isPack }) => isPack));
  narrow((routine) => args.every((argument, index) => suits(argument, routine, index, frame)));
  narrow(
    ({ definition }) => definition.entry.item.namespace.join() === frame.routine.definition.entry.item.namespace.join(),
  );
  const spellings = left.map(({ formals }) => formals.map(({ text }) => text).join());
  const differInConst =
    new Set(spellings).size === left.length &&
    new Set(spellings.map((text) => text.replace(/\bconst\b|\s/g, ""))).size === 1;
  return left.length === 1 || differInConst ? left[0] : undefined;
}

function suits(argument: Value, routine: Routine, index: number, frame: Frame): boolean {
  const declarator = routine.formals[index]?.declarator;
  const wanted = declarator && frame.typed(declarator, routine.scope);
  const given = wanted && bareTypeOf(wanted)?.kind === "array" && argument.place ? argument.place : argument;
  const describe = (type: Type | undefined): string | undefined => {
    const bare = type && withoutAliases(type);
    if (!bare || bare.kind === "unknown" || bare.kind === "void") return undefined;
    const inner = bare.kind === "pointer" ? describe(bare.pointee()) : frame.bytesOf(bare);
    return inner === undefined
      ? undefined
      : `${bare.kind} ${bare.kind === "array" ? describe(bare.element) : ""} ${inner}`;
  };
  const [ours, theirs] = [describe(given.type), describe(wanted?.type)];
  return ours === undefined || theirs === undefined || ours === theirs;
}

/** The type that a parameter's syntax makes of a template's parameter, given the argument. */
function deduce(syntax: TypeSyntax | undefined, name: string, type: Type | undefined): Type | undefined {
  if (!syntax || !type) return undefined;
  if (syntax.kind === "reference") return deduce(syntax.of, name, type);
  if (syntax.kind === "pointer" || syntax.kind === "array") return deduce(syntax.of, name, pointeeOf({ type }));
  return syntax.kind === "name" && syntax.name.name === name && syntax.name.qualifiers.length === 0 ? type : undefined;
}

/** What is not given, cannot be deduced and has no default stays unknown. */
export function instanceScope(
  routine: Routine,
  home: Scope | undefined,
  written: { readonly name: QualifiedName; readonly scope: Scope } | undefined,
  types: readonly (Type | undefined)[],
): Scope {
  const { semantics } = routine.view;
  const { templateParameters } = routine.definition;
  if (templateParameters.length === 0) return home ?? routine.scope;
  const scope = new BindingScope(home ? unbound(templateParameters, home) : routine.scope);
  const list = written && argumentsOf(written.name);
  const explicit = list ? ifCertain(() => expandedItems(list, written.scope, semantics)) : [];
  for (const [index, parameter] of explicit ? templateParameters.entries() : []) {
    const { name = "", fallback, isPack } = parameter;
    if (isPack) break;
    const users = routine.formals.flatMap(({ declarator }, at) => deduce(declarator?.type, name, types[at]) ?? []);
    const isDeduced = routine.formals.some(({ text }, at) => at < types.length && text.split(/\W+/).includes(name));
    const given = explicit?.[index] ?? (fallback && !isDeduced ? { tokens: fallback, scope } : undefined);
    const argument: Argument | undefined = given
      ? ifCertain(() => readArgument(parameter, given, () => scope, semantics))
      : users[0] && { kind: "type", type: canonical(users[0], ~0), text: name };
    if (argument && (argument.kind !== "type" || argument.type.kind !== "unknown")) bind(scope, parameter, [argument]);
  }
  return scope;
}

/** A template as if it were called with pointers to `float`, and with `int` for its other parameters. */
export function trialScope(routine: Routine): Scope {
  const float: Type = { kind: "float", name: "float" };
  const types = routine.formals.map(
    ({ declarator }): Type =>
      declarator?.type.kind === "pointer" ? { kind: "pointer", pointee: () => float } : integer("int", true),
  );
  const pointersFirst = types.map((type, at) => {
    const name = routine.formals[at]?.declaration?.base;
    const isPointee =
      name?.kind === "name" &&
      routine.formals.some(
        ({ declarator }) => declarator?.type.kind === "pointer" && deduce(declarator.type.of, name.name.name, float),
      );
    return type.kind === "integer" && isPointee ? float : type;
  });
  return instanceScope(routine, undefined, undefined, pointersFirst);
}
