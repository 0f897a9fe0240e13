import { splitList, stepOverAngles } from "../../expressions/angles";
import { plainName, readQualifiedName } from "../../expressions/names";
import { attempt, IllFormed, Unresolved } from "../../model/certainty";
import { unique } from "../../model/collections";
import { LIMITS } from "../../model/limits";
import type { TemplateParameter } from "../../model/syntax";
import { spell, type Token } from "../../model/token";
import { type Type, withoutAliases } from "../../model/types";
import type { Context } from "../context";
import { converted } from "../conversions";
import { canonical } from "../qualifiers";
import { BindingScope, type Scope } from "../scopes";
import { type Argument, refuseIllFormed, type Template } from "./argument";

/** From the tokens of template arguments to the scope in which each parameter stands for one. */

/** Tokens, with the scope that gives them meaning. */
export interface Written {
  readonly tokens: readonly Token[];
  readonly scope: Scope;
}

/** Splits a list at its commas. The `<` after a variable compares. */
export function itemsIn(tokens: readonly Token[], scope: Scope, context: Context): Token[][] {
  return splitList(tokens, (all, index) => {
    const read = all[index]?.kind === "word" && all[index + 1]?.text === "<" && all[index - 1]?.text !== "::";
    const compares = read && !context.isTemplate(plainName(all[index]?.text ?? ""), scope);
    return compares ? index + 2 : stepOverAngles(all, index);
  });
}

/** The items of a list, with each `pattern...` repeated for the elements of its packs. */
export function expandedItems(tokens: readonly Token[], scope: Scope, context: Context): Written[] {
  return itemsIn(tokens, scope, context).flatMap((item) => expanded(item, scope, context));
}

export function expanded(item: readonly Token[], scope: Scope, context: Context): Written[] {
  if (item.at(-1)?.text !== "...") return [{ tokens: item, scope }];
  const tokens = item.slice(0, -1);
  const scopes = elementScopes(tokens, scope, context);
  if (!scopes) throw new Unresolved(`'${spell(item)}' expands no pack that is known`);
  return scopes.map((each) => ({ tokens, scope: each }));
}

/** For each element of the packs that the tokens name, a scope in which they mean that element. */
export function elementScopes(tokens: readonly Token[], scope: Scope, context: Context): Scope[] | undefined {
  const words = tokens.filter(({ kind }, at) => {
    const isOwnExpansion = tokens[at + 1]?.text === "..." || tokens[at - 2]?.text === "...";
    return kind === "word" && !isOwnExpansion && !/^(::|\.)$/.test(tokens[at - 1]?.text ?? "");
  });
  const packs = unique(words.map(({ text }) => text)).flatMap((name) => {
    const pack = packNamed(name, scope, context);
    return pack ? [{ name, pack }] : [];
  });
  const [first] = packs;
  if (!first || packs.some(({ pack }) => pack.length !== first.pack.length)) return undefined;
  return first.pack.map((_, index) => {
    const inner = new BindingScope(scope);
    for (const { name, pack } of packs) inner.declare({ kind: "binding", name, argument: pack[index], pack });
    return inner;
  });
}

export function packNamed(name: string, scope: Scope, context: Context): readonly Argument[] | undefined {
  const declared = context.lookup(plainName(name), "ordinary", scope)[0]?.declared;
  return declared?.kind === "binding" ? declared.pack : undefined;
}

export function bind(scope: BindingScope, { name, isPack }: TemplateParameter, args: readonly Argument[]): void {
  if (name === undefined) return;
  scope.declare(
    isPack ? { kind: "binding", name, argument: undefined, pack: args } : { kind: "binding", name, argument: args[0] },
  );
}

/** Gives the parameters their arguments in order, as far as those go. */
export function boundInOrder(parameters: readonly TemplateParameter[], args: readonly Argument[], outer: Scope): Scope {
  const scope = new BindingScope(outer);
  parameters.forEach((parameter, index) => {
    if (parameter.isPack || index < args.length) bind(scope, parameter, args.slice(index));
  });
  return scope;
}

/** The scope inside a template that has no arguments yet. Whatever uses a parameter is unresolved there. */
export function unbound(parameters: readonly TemplateParameter[], outer: Scope): Scope {
  const scope = new BindingScope(outer);
  for (const { name, kind } of parameters) {
    const problem = { reason: `it depends on the template parameter '${name}'` };
    if (name) scope.declare({ kind: "unknown", name, problem, isType: kind !== "value" });
  }
  return scope;
}

/** Every argument of a template, the defaults too. */
export function argumentsFor(template: Template, list: readonly Token[], scope: Scope, context: Context): Argument[] {
  const [first] = template.declarations;
  const { parameters } = first.declared;
  const args: Argument[] = [];
  const soFar = ({ declared, scope: outer } = first): Scope => boundInOrder(declared.parameters, args, outer);
  const given = expandedItems(list, scope, context);
  if (given.length > LIMITS.instances)
    throw new Unresolved(`'${template.name}' is given more than ${LIMITS.instances} arguments`);
  for (const written of given) {
    const parameter = parameters[args.length] ?? parameters.findLast(({ isPack }) => isPack);
    if (!parameter) throw new Unresolved(`'${template.name}' is given too many arguments`);
    args.push(readArgument(parameter, written, soFar, context));
  }
  for (let parameter = parameters[args.length]; parameter && !parameter.isPack; parameter = parameters[args.length]) {
    const giver = template.declarations.find(({ declared }) => declared.parameters[args.length]?.fallback);
    const tokens = giver?.declared.parameters[args.length]?.fallback;
    if (!tokens) throw new Unresolved(`'${template.name}' is given too few arguments`);
    args.push(readArgument(parameter, { tokens, scope: soFar(giver) }, soFar, context));
  }
  return args;
}

/** `earlier` gives the scope of the parameters before this one, on which its type may depend. */
export function readArgument(
  parameter: TemplateParameter,
  { tokens, scope }: Written,
  earlier: () => Scope,
  context: Context,
): Argument {
  const text = spell(tokens);
  const name = tokens.length === 1 ? plainName(text) : readQualifiedName(tokens, 0, () => true)?.name;
  if (parameter.kind === "template") {
    const template = name && context.templates.named(context.lookup(name, "ordinary", scope));
    if (!template) throw new Unresolved(`'${text}' is not a template that is known`);
    return { kind: "template", template, text };
  }
  const passedOn = tokens.length === 1 && name ? context.lookup(name, "ordinary", scope)[0]?.declared : undefined;
  const same = passedOn?.kind === "binding" ? passedOn.argument : undefined;
  if (same?.kind === parameter.kind && (same.kind !== "value" || same.value instanceof Unresolved)) return same;
  const declared = parameter.kind === "value" ? valueTypeOf(parameter, earlier(), context) : undefined;
  // A parameter such as `std::integral T` starts with a concept, and takes a type.
  const isConstrainedType = declared?.kind === "unknown" && context.startsType(tokens, 0, scope);
  if (parameter.kind === "type" || isConstrainedType) {
    const type = attempt(() => canonical(context.typeNamed(tokens, scope)));
    if ("count" in type && type.count === 0 && scope.owner !== scope.unit)
      throw new Unresolved(`'${text}' has no elements, which may rule a specialisation out`);
    return refuseIllFormed({
      kind: "type",
      type: type instanceof Unresolved ? { kind: "unknown", why: type } : type,
      text,
    });
  }
  const operand = attempt(() => {
    const given = context.evaluate(tokens, scope);
    return converted(given, declared ?? canonical(given.type, ~0), context);
  });
  if (operand instanceof Unresolved)
    return refuseIllFormed({ kind: "value", type: { kind: "unknown", why: operand }, value: operand, text });
  return refuseIllFormed({ kind: "value", type: operand.type, value: operand.value, text });
}

/** Undefined for `auto`. */
export function valueTypeOf({ type: tokens }: TemplateParameter, scope: Scope, context: Context): Type | undefined {
  if (tokens.some(({ text }) => text === "auto")) return undefined;
  const type = canonical(context.typeNamed(tokens, scope), ~0);
  const bare = withoutAliases(type);
  const inner = bare.kind === "pointer" ? bare.pointee() : bare;
  if (inner.kind === "unknown" && inner.why instanceof IllFormed) throw inner.why;
  return type;
}
