import type { Formal, Routine } from "../../flow/routines";
import type { FunctionFact, Variable } from "../../index/summary";
import { type ClassType, type Place, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import { blockText } from "../../languages/c-family/translation-unit";
import { ifCertain } from "../../model/certainty";
import { type Span, spanKey } from "../../model/source";
import type { Declaration, TemplateParameter } from "../../model/syntax";
import { withoutComments } from "../../model/text";
import { CONST } from "../../model/types";
import type { Scope } from "../../semantics/scopes";
import { isAuto } from "../../semantics/statements";
import { unbound } from "../../semantics/templates/binding";
import { scopeInside } from "./classes";
import type { TypeReader } from "./types";

/** A function's head, and the scope in which its body's names are looked up. */
export interface Head {
  readonly fact: FunctionFact;
  readonly routine: Routine;
  readonly scope: Scope;
}

/** In C++, the macros that a block uses follow its text, each after a line break and a semicolon. */
const ONE_RETURN = /^[\s{]*return\b[^;]*;[\s}]*(\n;|$)/;

export function placeOf({ file, offset, length }: Span): Place {
  return { path: file.path, offset, length };
}

/** As `FunctionFact.name` has it. */
export function nameOf({ head, definition, name }: Routine): string {
  const after = head[head.indexOf(definition.name) + 1]?.text;
  if (name === "operator") return after === "<<" ? "operator<<" : "operator()";
  const before = head[head.indexOf(definition.name) - 1]?.text;
  if (before === "~") return `~${name}`;
  return before === "operator" ? "operator type" : name;
}

export function headOf(routine: Routine, unit: string, types: TypeReader): Head {
  const { definition, view, head } = routine;
  const { templateParameters } = definition;
  const holder = classOf(routine, types);
  const pattern = holder && types.definitions[holder.id];
  // A class template has no scope of its own until it is given arguments.
  const isInPattern = pattern !== undefined && pattern.type === undefined;
  const scope = isInPattern ? unbound(templateParameters, scopeInside(pattern, view)) : routine.scope;
  const name = nameOf(routine);
  const isLocal = head.some(({ text }) => text === "static") || definition.entry.item.namespace.includes("");
  const result = name === "operator type" ? [definition.name] : routine.result;
  const fact: FunctionFact = {
    key: routine.key,
    unit,
    name,
    place: placeOf(definition.name.span),
    holder,
    namespace: definition.entry.item.namespace,
    isPrivateToUnit: !holder && (isLocal || definition.name.span.file !== view.compileOptions.main.file),
    isOneReturn: ONE_RETURN.test(withoutComments(blockText(definition.block))),
    generics: templateParameters.map(({ name = "" }) => name),
    parameters: routine.formals.map((formal, id) => {
      const variable = parameterOf(formal, id, scope, types);
      const { fallback } = formal;
      const value = fallback && ifCertain(() => view.semantics.count(fallback, scope));
      const type: TypeFact = variable.type ?? UNKNOWN_TYPE;
      if (value !== undefined) return { ...variable, fallback: { kind: "number", value, type } };
      return fallback ? { ...variable, fallback: { kind: "unknown", type } } : variable;
    }),
    result: result.length > 0 ? types.ofTokens(result, scope) : UNKNOWN_TYPE,
    givesReference: result.at(-1)?.text === "&",
  };
  return { fact, routine, scope };
}

export function parameterOf(formal: Formal, id: number, scope: Scope, types: TypeReader): Variable {
  const { declaration, declarator, isPack } = formal;
  if (!declaration || !declarator) return { id, name: "", type: UNKNOWN_TYPE, isPack };
  const syntax =
    declarator.type.kind === "array" ? ({ kind: "pointer", of: declarator.type.of } as const) : declarator.type;
  const isReference = syntax.kind === "reference";
  return {
    id,
    name: declarator.name?.text ?? "",
    type: isAuto(declaration.base) ? undefined : types.ofSyntax(syntax, scope),
    isReference,
    isConstant: isReference && ((syntax.of.qualifiers ?? 0) & CONST) !== 0,
    isPack,
  };
}

function classOf({ inClass, definition, view }: Routine, types: TypeReader): ClassType | undefined {
  const fileScope = view.scopeOf(inClass?.entry ?? definition.entry);
  const search = (declaration: Declaration, scope: Scope, generics: readonly TemplateParameter[]): TypeFact[] => {
    if (declaration.kind === "template") return search(declaration.declaration, scope, declaration.parameters);
    const own = declaration.kind === "declarators" ? [declaration.base] : [];
    return (declaration.kind === "unreadable" ? declaration.definitions : own).flatMap((syntax) => {
      if (syntax.kind !== "record") return [];
      const type =
        generics.length > 0
          ? types.patternOf(syntax, generics, scope)
          : types.ofType(view.semantics.typeOf(syntax, scope));
      const found = type.kind === "class" ? types.definitions[type.id] : undefined;
      if (!found || !inClass || spanKey(syntax.end.span) === spanKey(inClass.end.span)) return [type];
      return syntax.members.flatMap((member) => search(member, scopeInside(found, view), []));
    });
  };
  const { holder, templateParameters } = definition;
  if (inClass) return search(inClass.entry.item.declaration, fileScope, []).find((type) => type.kind === "class");
  if (!holder) return undefined;
  const type = types.named(holder, templateParameters.length > 0 ? unbound(templateParameters, fileScope) : fileScope);
  return type.kind === "class" ? type : undefined;
}
