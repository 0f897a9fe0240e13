import type { Expression, Statement } from "../../index/summary";
import { membersOf } from "../../languages/csharp/members";
import { nameOf } from "../../languages/csharp/syntax";
import { type Code, partsOf } from "../../languages/csharp/tree";
import { expressionsIn } from "../../semantics/csharp/expressions";
import { memberCalled } from "../../semantics/csharp/members";
import { baseOf } from "../../semantics/csharp/names";
import type { Instance } from "../../semantics/csharp/types";
import { expressionOf } from "./expressions";
import { type Head, hasInitialiser } from "./heads";
import { construction } from "./objects";
import { block, done, statementOf } from "./statements";
import { assignment, type Context, integer, Summary } from "./summary";
import { isOwn, isStatic } from "./types";

/** The summary of a function, with what the compiler adds to constructors and automatic properties. */
export function summaryOf(head: Head, context: Context): Statement {
  const summary = new Summary(head, context);
  const { role, routine, owner, fact } = head;
  if (owner && (role === "constructor" || role === "static constructor")) return constructorOf(owner, summary);
  if (routine?.body) return statementOf(routine.body, summary);
  const stored = storageOf(fact.name, summary);
  if (!stored) return block([]);
  return role === "get" ? { kind: "return", value: stored } : done(assignment(stored, { kind: "local", id: 0 }));
}

function storageOf(name: string, summary: Summary): Expression | undefined {
  const { owner } = summary.head;
  const variable = owner && memberCalled(name, owner);
  return variable && summary.storage({ ...variable, owner }, { kind: "this" });
}

function constructorOf(owner: Instance, summary: Summary): Statement {
  const { routine, role, parameters, expressions } = summary.head;
  const body = routine?.body;
  const start = body?.kind === "block" ? body.items[0] : body;
  const chained = start?.kind === "call" ? start.callee.kind : undefined;
  if (chained === "this") return statementOf(body, summary);

  const kept = (routine?.role === "primary constructor" ? parameters : []).flatMap((parameter, id) => {
    // A member of the same name is set by its own initialiser, which sees the parameter.
    const stored = storageOf(nameOf(parameter.word), summary);
    return stored ? done(assignment(stored, { kind: "local", id })) : [];
  });
  const initialisers = owner.definition.parts.flatMap((part) =>
    summary.within(expressionsIn(expressions.compilation, part.file), () =>
      membersOf(part)
        .filter((member) => hasInitialiser(member) && isStatic(member) === (role === "static constructor"))
        .filter(({ modifiers }) => !modifiers.has("const"))
        .flatMap((member) => {
          const root = "name" in member ? summary.expressions.bodyAt(member.name.offset)?.root : undefined;
          const isOwnSetting = (code: Code): boolean =>
            "name" in member && code.kind === "setting" && code.word === member.name;
          return (root ? partsOf(root).filter(isOwnSetting) : []).flatMap((code) => initialiser(code, summary));
        }),
    ),
  );
  const zeroed = role === "constructor" ? zeroesOf(owner, summary) : [];
  const base = role === "constructor" && chained !== "base" ? baseOf(owner) : undefined;
  const at = owner.definition.parts[0].name;
  const implied =
    isOwn(base) && base.keyword === "class" ? [done(construction(base, [], at, summary, { kind: "this" }))] : [];
  return block([...zeroed, ...kept, ...initialisers, ...implied, statementOf(body, summary)]);
}

/** A counter in a new object starts at 0. */
function zeroesOf(owner: Instance, { types }: Summary): Statement[] {
  return types
    .classOf(types.classTypeOf(owner))
    .fields.flatMap(({ name, type, overlaps }) =>
      type.kind === "integer" && !overlaps
        ? done(assignment({ kind: "member", object: { kind: "this" }, name }, integer(0)))
        : [],
    );
}

function initialiser(code: Code, summary: Summary): Statement[] {
  const stored = code.kind === "setting" && storageOf(nameOf(code.word), summary);
  return stored ? summary.withHoisted(() => [done(assignment(stored, expressionOf(code.value, summary)))]) : [];
}
