import { argumentsOf, spellName } from "../expressions/names";
import { Unresolved } from "../model/certainty";
import type { QualifiedName, TypeSyntax } from "../model/syntax";
import { type Type, withoutAliases } from "../model/types";
import type { Context } from "./context";
import { isBuiltIn } from "./declared";
import { keywordType } from "./keyword-types";
import type { Entity, Scope } from "./scopes";
import { definedElsewhere } from "./templates/variants";

/** From what a lookup found to the type that it is. */

export function namedType(syntax: TypeSyntax & { kind: "name" | "tag" }, scope: Scope, context: Context): Type {
  const { name } = syntax;
  const found = context.lookup(name, syntax.kind === "tag" ? "tag" : "ordinary", scope);
  if (syntax.kind === "name") {
    const keyword = found.length === 0 ? keywordType(name.name, context.target) : undefined;
    return keyword ?? typeOfEntities(found, name, scope, context);
  }
  return typeOfEntities(found, name, scope, context, `${syntax.keyword} ${spellName(name)}`);
}

export function typeOfEntities(
  found: readonly Entity[],
  name: QualifiedName,
  scope: Scope,
  context: Context,
  written: string = spellName(name),
): Type {
  const best = found[0];
  const isPlainTypedef = found.length === 1 && best?.declared.kind === "typedef" && !name.arguments;
  if (isPlainTypedef && !context.isUnderWay(best)) return context.typedefOf(best.declared, best.scope);
  refuseUnknown(best, scope, context);
  const list = argumentsOf(name);
  const template = context.templates.named(found);
  if (template && list) return context.templates.typeOf(template, list, scope);
  if (best?.declared.kind === "binding" && best.declared.argument?.kind === "type") return best.declared.argument.type;
  if (template) throw new Unresolved(`the template '${written}' is used without its arguments`);

  // A typedef may be repeated in terms of itself.
  const usable = found.filter(
    (entity) => !list && entity.declared.kind === best?.declared.kind && !context.isUnderWay(entity),
  );
  const own = usable.filter(({ declared }) => !isBuiltIn(declared));
  const [type, ...others] = (own.length > 0 ? own : usable)
    .map((entity) => entityType(entity, context))
    .filter((each) => each !== undefined);
  if (type && others.some((other) => !alike(type, other, context))) {
    throw new Unresolved(`'${spellName(name)}' is defined more than once, in different ways`);
  }
  if (type) return type;
  if (name.qualifiers[0] === "std") {
    throw new Unresolved(`'${written}' is not among the C++ library's types that structlens knows here`);
  }
  const why = context.explain({ reason: `unknown type '${written}'`, unknownMacro: name.name }, scope);
  if (best?.declared.kind === "forward") return { kind: "unknown", why, declaredName: best.scope.prefix + name.name };
  // `Id<struct Tag>` declares the class there and then.
  if (best || written === spellName(name)) throw why;
  const isComplete = scope.unit.missingHeaders.length === 0;
  return isComplete ? { kind: "unknown", why, declaredName: written } : { kind: "unknown", why, tag: written };
}

export function refuseUnknown(entity: Entity | undefined, scope: Scope, context: Context): void {
  if (entity?.declared.kind === "failure") throw entity.declared.why;
  if (entity?.declared.kind === "unknown") throw context.explain(entity.declared.problem, scope);
}

function entityType(entity: Entity, context: Context): Type | undefined {
  const { declared, scope } = entity;
  if (declared.kind === "typedef") return context.typedefOf(declared, scope);
  const mayBeElsewhere = declared.kind === "forward" || (declared.kind === "record" && scope.owner !== scope.unit);
  const elsewhere = mayBeElsewhere && scope.unit.language === "cpp" ? definedElsewhere(entity, context) : undefined;
  if (elsewhere) return elsewhere;
  return declared.kind === "record" || declared.kind === "enum" ? context.typeOf(declared.syntax, scope) : undefined;
}

/** Whether two definitions of one name would lay out alike. */
function alike(a: Type, b: Type, { measurer }: Context): boolean {
  const describe = (type: Type): string => {
    const bare = withoutAliases(type);
    const { sizeBits, alignBits } = measurer.extentOf(type);
    const members = bare.kind === "record" ? measurer.membersOf(bare) : [];
    return [bare.kind, sizeBits, alignBits, ...members.map(({ name, offsetBits }) => name + offsetBits)].join();
  };
  return withoutAliases(a) === withoutAliases(b) || describe(a) === describe(b);
}
