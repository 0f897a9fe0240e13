import { argumentsOf, holderOf, spellName } from "../../expressions/names";
import { attempt, ifCertain, Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { TemplateParameter } from "../../model/syntax";
import type { Token } from "../../model/token";
import type { Type } from "../../model/types";
import type { Context } from "../context";
import { type DeclaredVariant, declaredAs, type Templated, variantKey } from "../declared";
import { MemberScope } from "../member-scope";
import { LibraryScope, NamespaceScope, reentered } from "../namespaces";
import { BindingScope, type Entity, type Scope } from "../scopes";
import { type Argument, areSameArguments, isSameType, type Template, UniqueValue } from "./argument";
import { argumentsFor, bind, boundInOrder } from "./binding";
import { Deduction, fits, wholePacks } from "./deduction";

/** Specialisations, and classes that are defined away from their declarations. */

interface Variant {
  readonly declared: DeclaredVariant;
  readonly scope: Scope;
}

/** What a template gives for some arguments, with the scope in which its parameters are bound. */
export interface Choice {
  readonly entity: Templated;
  readonly scope: Scope;
}

function variantsNamed(word: string, home: Scope): Variant[] {
  const { unit } = home;
  const key = variantKey(word);
  const outside = unit.entriesNamed(word).flatMap((entry) =>
    declaredAs(key, entry.item.declaration, true).map((declared) => ({
      declared,
      scope: NamespaceScope.of(unit, entry),
    })),
  );
  const builtIn = (home instanceof LibraryScope ? unit.libraryEntries(home.prefix, word) : []).flatMap((entry) =>
    declaredAs(key, entry.item.declaration, true).map((declared) => ({ declared, scope: home })),
  );
  return [...(home instanceof MemberScope ? home.own(key) : []), ...outside, ...builtIn].flatMap(
    ({ declared, scope }) => (declared.kind === "variant" ? [{ declared, scope }] : []),
  );
}

/** The definition of a class that `struct Inner;` declares, or that an explicit specialisation replaces. */
export function definedElsewhere({ declared: { name }, scope: home }: Entity, context: Context): Type | undefined {
  const record = home instanceof MemberScope ? home.record : undefined;
  const variants = variantsNamed(name, home).sort(
    (a, b) => a.declared.parameters.length - b.declared.parameters.length,
  );
  for (const { declared, scope } of variants) {
    const { head, parameters, entity } = declared;
    const holder = holderOf(head);
    if (!holder || argumentsOf(head) || entity.kind !== "record" || !entity.syntax) continue;
    const { syntax } = entity;
    const pattern = { kind: "name", name: holder } as const;
    const outer = withNamesOf(home, scope);
    if (parameters.length === 0) {
      if (context.scopeNamed(holder, scope)?.prefix === home.prefix)
        return context.recordOf(syntax, outer, home.prefix + name);
      continue;
    }
    const deduction = new Deduction(parameters, scope, context);
    if (!record || !deduction.type(pattern, record, record.name)) continue;
    if (!fits(() => isSameType(context.typeOf(pattern, deduction.bound()), record))) continue;
    return context.once(declared, name, home, () =>
      context.recordOf(syntax, deduction.bound(outer), home.prefix + name),
    );
  }
  return undefined;
}

const variantsByTemplate = new WeakMap<Template, readonly Variant[]>();

function variantsOf(template: Template, context: Context): readonly Variant[] {
  return cached(variantsByTemplate, template, () => {
    const home = template.declarations[0].scope;
    return variantsNamed(template.word, home).flatMap(({ declared, scope }): Variant[] => {
      const holder = holderOf(declared.head);
      const isParameter = ({ text }: Token): boolean => declared.parameters.some(({ name }) => name === text);
      if (holder?.arguments?.some((list) => list?.some(isParameter))) {
        // `Outer<T>::Inner<U>` cannot be looked up, and may be this one.
        const record = home instanceof MemberScope ? home.record : undefined;
        if (!record?.name.includes(holder.name)) return [];
        throw new Unresolved(`structlens does not follow '${spellName(declared.head)}', a template within a template`);
      }
      const isThis = context.templates.named(context.lookup(declared.head, "ordinary", scope)) === template;
      return isThis ? [{ declared, scope: holder ? withNamesOf(home, scope) : scope }] : [];
    });
  });
}

function withNamesOf(home: Scope, place: Scope): Scope {
  return reentered(home instanceof MemberScope ? home.whole : home, place.entry);
}

/** Throws `Unresolved` unless one definition is sure to be the compiler's choice. */
export function choose(template: Template, args: readonly Argument[], name: string, context: Context): Choice {
  const variants = variantsOf(template, context);
  const fitting = variants.flatMap((variant) => {
    const scope = argumentsOf(variant.declared.head) && match(variant, template, args, context);
    return scope ? [{ ...variant, bound: scope }] : [];
  });
  // A full specialisation is often declared before it is defined.
  const full = fitting.filter(({ declared }) => declared.parameters.length === 0);
  const defined = fitting.filter(isDefinition);
  const rivals =
    defined.length > 0
      ? fitting.filter(
          (each) => isDefinition(each) || !defined.some((other) => areAlike(each, other, template, context)),
        )
      : fitting;
  const best =
    full.find(isDefinition) ??
    full[0] ??
    rivals.find((each) => rivals.every((other) => other === each || isNarrower(each, other, template, context)));
  if (fitting.some(({ declared }) => declared.isConstrained) && full.length === 0) {
    throw new Unresolved(`a 'requires' clause chooses among the specialisations of '${name}'`);
  }
  if (best) return { entity: best.declared.entity, scope: best.bound };
  if (fitting.length > 0)
    throw new Unresolved(`several specialisations fit '${name}', and none is sure to be the best`);

  const primaries = [...variants.filter(({ declared }) => !argumentsOf(declared.head)), ...template.declarations];
  const { declared, scope } = primaries.find(isDefinition) ?? template.declarations[0];
  return { entity: declared.entity, scope: boundInOrder(declared.parameters, args, scope) };
}

function isDefinition({ declared: { entity } }: { readonly declared: { readonly entity: Templated } }): boolean {
  return entity.kind !== "record" || entity.syntax !== undefined;
}

function match(
  { declared, scope }: Variant,
  template: Template,
  args: readonly Argument[],
  context: Context,
): Scope | undefined {
  const pattern = argumentsOf(declared.head) ?? [];
  const deduction = new Deduction(declared.parameters, scope, context);
  if (declared.parameters.length > 0 && !deduction.list(pattern, args)) return undefined;
  const bound = deduction.bound();
  const written = (): Argument[] => argumentsFor(template, pattern, bound, context);
  const own = declared.parameters.length > 0 ? written : () => context.once(declared, template.word, scope, written);
  return fits(() => areSameArguments(own(), args)) ? bound : undefined;
}

/** Whether all that fits `narrow` is sure to fit `wide` too, or undefined where that cannot be told. */
function isWithin(narrow: Variant, wide: Variant, template: Template, context: Context): boolean | undefined {
  const scope = new BindingScope(narrow.scope);
  const { parameters, head } = narrow.declared;
  if (parameters.some(({ kind }) => kind === "template")) return undefined;
  for (const parameter of parameters) bind(scope, parameter, [uniqueArgument(parameter)]);
  const args = attempt(() => argumentsFor(template, argumentsOf(head) ?? [], scope, context));
  if (args instanceof Unresolved) return undefined;
  return ifCertain(() => match(wide, template, args, context) !== undefined);
}

function isNarrower(a: Variant, b: Variant, template: Template, context: Context): boolean {
  return isWithin(a, b, template, context) === true && isWithin(b, a, template, context) === false;
}

function areAlike(a: Variant, b: Variant, template: Template, context: Context): boolean {
  return isWithin(a, b, template, context) === true && isWithin(b, a, template, context) === true;
}

let uniqueCount = 0;

function uniqueArgument({ kind, name: text = "", isPack }: TemplateParameter): Argument {
  const why = new UniqueValue(`it depends on the template parameter '${text}'`);
  const type = { kind: "unknown", why, declaredName: `${text}#${uniqueCount++}` } as const;
  const argument: Argument = kind === "value" ? { kind, type, value: why, text } : { kind: "type", type, text };
  if (isPack) wholePacks.add(argument);
  return argument;
}
