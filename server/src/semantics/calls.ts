import { argumentsOf } from "../expressions/names";
import { notAFunction } from "../expressions/parser";
import { Unresolved } from "../model/certainty";
import { cached } from "../model/collections";
import type { QualifiedName, TemplateParameter, TypeSyntax } from "../model/syntax";
import { findOutsideBrackets, spell, type Token } from "../model/token";
import { CONST, decayed, type Type, withoutAliases } from "../model/types";
import { functionKey, type Unit } from "../model/unit";
import type { Evaluation } from "./constants";
import type { Context, Operand } from "./context";
import { converted } from "./conversions";
import type { DeclaredFunction } from "./declared";
import { enumsByType } from "./enums";
import { canonical } from "./qualifiers";
import { BindingScope, type Scope } from "./scopes";
import { isAuto, repeatedCall, run } from "./statements";
import { type Argument, areSameArguments, doubtAbout, isSameType, keyOf } from "./templates/argument";
import { bind, expandedItems, readArgument, type Written } from "./templates/binding";
import { traitOperand } from "./traits";

/** Calls of `constexpr` functions on numbers. */

interface Callee {
  readonly declared: DeclaredFunction;
  readonly scope: Scope;
}

/** A callee with its template's and its own parameters bound. */
interface Frame extends Callee {
  readonly templateArguments: readonly Argument[];
  /** No argument had to be converted. */
  readonly isExact: boolean;
}

const NOT_RUN = new Unresolved("a call is not run for its type alone");

export function call(name: QualifiedName, args: readonly Token[], evaluation: Evaluation): Operand {
  const { scope, context } = evaluation;
  // `std::max({a, b, c})` is taken as `std::max(a, b, c)`.
  const isList = args[0]?.text === "{" && args.at(-1)?.text === "}" && /^(max|min)$/.test(name.name);
  const isBlock = args[0]?.kind === "block" && args.length === 1 && /^(max|min)$/.test(name.name);
  let list = args;
  if (isList) list = args.slice(1, -1);
  else if (isBlock) list = scope.unit.expand(args[0] as Token);
  const items = expandedItems(list, scope, context);
  const trait = traitOperand(name.name, items, context);
  if (trait) return trait;

  const callees = context
    .lookup({ ...name, name: functionKey(name.name) }, "ordinary", scope)
    .flatMap(({ declared, scope: home }): Callee[] =>
      declared.kind === "function" ? [{ declared, scope: home }] : [],
    );
  if (callees.length === 0) throw notAFunction(name);
  if (callees.some(({ scope: home }) => home.owner !== home.unit) && isSpecialisedMember(name.name, scope)) {
    throw new Unresolved(`structlens does not follow the specialisations of the member function '${name.name}'`);
  }
  const operands = items.map(({ tokens, scope: inner }) => evaluation.within(inner).of(context.parse(tokens, inner)));
  const explicit = argumentsOf(name);
  const written = explicit && expandedItems(explicit, scope, context);
  const frames = callees
    .filter((callee) => !isSpecialisation(callee) && (!written || callee.declared.template))
    .flatMap((callee) => frameFor(callee, written ?? [], operands, context) ?? []);
  const exact = frames.filter(({ isExact }) => isExact);
  const [frame] =
    [frames, exact, exact.filter(({ declared }) => !declared.template)].find(({ length }) => length === 1) ?? [];
  const mayBeAnother = (chosen: Frame): boolean =>
    (frames.length > 1 && isDefinedLater(chosen, scope)) ||
    (!chosen.isExact && mayBeFoundByArgument(name, callees, operands, scope));
  if (!frame || mayBeAnother(frame)) throw new Unresolved(`cannot tell which '${name.name}' is called`);
  const chosen = specialised(frame, callees, operands, context);
  const result = (): Operand => resultOf(chosen, evaluation);
  const same = evaluation.runs ? repeatedCall(chosen.declared.syntax, () => keyOfCall(frame, operands)) : undefined;
  return same ? context.once(same, name.name, chosen.scope.parent as Scope, result) : result();
}

function keyOfCall({ templateArguments }: Frame, operands: readonly Operand[]): string | undefined {
  const all = [...templateArguments, ...operands.map((operand): Argument => ({ kind: "value", ...operand, text: "" }))];
  return all.some(doubtAbout) ? undefined : `${templateArguments.length} ${all.map(keyOf).join()}`;
}

/** Only a prototype, which is not kept, could bring it into sight. */
function isDefinedLater({ scope: { entry: own } }: Callee, { unit, entry }: Scope): boolean {
  return own !== undefined && entry !== undefined && unit.positionOf(own) > unit.positionOf(entry);
}

/** An enum's namespace is searched too, and may hold a function that takes it as it is. */
function mayBeFoundByArgument(
  name: QualifiedName,
  callees: readonly Callee[],
  operands: readonly Operand[],
  { unit }: Scope,
): boolean {
  const isEnum = ({ type }: Operand): boolean => enumsByType.has(withoutAliases(type));
  return (
    name.qualifiers.length === 0 &&
    operands.some(isEnum) &&
    unit.entriesNamed(functionKey(name.name)).length > callees.length
  );
}

/** `template <> constexpr int Traits<int>::width() {...}` */
function isSpecialisedMember(name: string, { unit }: Scope): boolean {
  return unit
    .entriesNamed(functionKey(name))
    .some(
      ({ item: { tokens } }) =>
        tokens[2]?.text === ">" && tokens.some(({ text }, at) => text === name && tokens[at - 1]?.text === "::"),
    );
}

function isSpecialisation({ declared: { template } }: Callee): boolean {
  return template?.parameters.length === 0;
}

function specialised(frame: Frame, callees: readonly Callee[], operands: readonly Operand[], context: Context): Frame {
  const parameters = frame.declared.template?.parameters ?? [];
  for (const callee of parameters.length > 0 ? callees.filter(isSpecialisation) : []) {
    const { name, templateArguments } = callee.declared.syntax;
    const items = expandedItems(templateArguments ?? [], callee.scope, context);
    if (items.length !== parameters.length)
      throw new Unresolved(`cannot tell whether a specialisation of '${name}' is called`);
    const args = items.map((item, index) =>
      readArgument(parameters[index] as TemplateParameter, item, () => frame.scope, context),
    );
    const own = areSameArguments(args, frame.templateArguments) ? frameFor(callee, [], operands, context) : undefined;
    if (own) return own;
  }
  return frame;
}

function resultOf({ declared: { syntax }, scope }: Frame, { context, runs }: Evaluation): Operand {
  const declared = scope.unit.readTypeName(syntax.result);
  if (!declared) throw new Unresolved(`cannot read the type '${spell(syntax.result)}'`);
  const type = isAuto(declared.type) ? undefined : valueType(declared.type, scope, context);
  if (type && !runs) return { type, value: NOT_RUN };
  if (!syntax.block) throw new Unresolved(`'${syntax.name}' is not a constexpr function whose body is in sight`);
  const result = run(expanded(syntax.block, scope.unit), scope, context);
  return converted(result, type ?? canonical(result.type, ~0), context);
}

const bodies = new WeakMap<Unit, Map<Token, readonly Token[]>>();

/** A constexpr function is short, and may be called thousands of times. */
function expanded(block: Token, unit: Unit): readonly Token[] {
  const known = cached(bodies, unit, () => new Map());
  return cached(known, block, () => unit.expand(block));
}

/** A reference to a constant is as good as a copy. */
function copied(syntax: TypeSyntax): TypeSyntax {
  if (syntax.kind !== "reference") return syntax;
  if (!syntax.isRvalue && !((syntax.of.qualifiers ?? 0) & CONST))
    throw new Unresolved("a constexpr function takes a reference");
  return syntax.of;
}

function asPassed(type: Type, byReference = false): Type {
  return canonical(byReference ? type : decayed(type), ~0);
}

function valueType(syntax: TypeSyntax, scope: Scope, context: Context): Type {
  return canonical(context.typeOf(copied(syntax), scope), ~0);
}

function parametersOf({ declared, scope }: Callee) {
  return declared.syntax.parameters.map((tokens) => {
    const end = findOutsideBrackets(tokens, 0, ({ text }) => text === "=");
    const own = tokens.slice(0, end).filter(({ text }) => text !== "...");
    const declaration = scope.unit.readParameter(own);
    const declarator = declaration.kind === "declarators" ? declaration.declarators[0] : undefined;
    if (!declarator) throw new Unresolved(`cannot read the parameter '${spell(tokens)}'`);
    const type = copied(declarator.type);
    const typeName = type.kind === "name" && type.name.qualifiers.length === 0 ? type.name.name : undefined;
    return {
      name: declarator.name?.text ?? "",
      type,
      typeName,
      isPack: own.length < end,
      isReference: declarator.type.kind === "reference",
      fallback: tokens.slice(end + 1),
    };
  });
}

/** Undefined if the callee takes another number of arguments. */
function frameFor(
  callee: Callee,
  explicit: readonly Written[],
  operands: readonly Operand[],
  context: Context,
): Frame | undefined {
  const parameters = parametersOf(callee);
  const required = parameters.filter(({ isPack, fallback }) => !isPack && fallback.length === 0).length;
  if (operands.length < required || (operands.length > parameters.length && !parameters.at(-1)?.isPack))
    return undefined;

  const scope = new BindingScope(callee.scope);
  const templateArguments: Argument[] = [];
  for (const [index, parameter] of (callee.declared.template?.parameters ?? []).entries()) {
    const read = (written: Written): Argument => readArgument(parameter, written, () => scope, context);
    const user = parameters.findIndex(({ typeName }) => typeName !== undefined && typeName === parameter.name);
    const limit = parameter.isPack ? undefined : 1;
    const deduced = (user < 0 ? [] : operands.slice(user).slice(0, limit)).map(
      ({ type }): Argument => ({
        kind: "type",
        type: asPassed(type, parameters[user]?.isReference),
        text: parameter.name ?? "",
      }),
    );
    const given = explicit.slice(index).slice(0, limit).map(read);
    const args = given.length > 0 ? given : deduced;
    if (args.length === 0 && !parameter.isPack) {
      if (!parameter.fallback)
        throw new Unresolved(
          `cannot deduce ${parameter.name ? `'${parameter.name}'` : "an unnamed parameter"} in a call of '${callee.declared.syntax.name}'`,
        );
      args.push(read({ tokens: parameter.fallback, scope }));
    }
    bind(scope, parameter, args);
    templateArguments.push(...args);
  }

  let isExact = true;
  for (const [index, { name, type: syntax, typeName, isPack, isReference, fallback }] of parameters.entries()) {
    const isDeduced =
      isAuto(syntax) ||
      (isPack && callee.declared.template?.parameters.some((each) => each.isPack && each.name === typeName));
    const passed = (operand: Operand): Argument => {
      const own = asPassed(operand.type, isReference);
      const type = isDeduced ? own : valueType(syntax, scope, context);
      isExact &&= isSameType(own, type);
      return { kind: "value", ...converted(operand, type, context), text: name };
    };
    if (isPack) scope.declare({ kind: "binding", name, argument: undefined, pack: operands.slice(index).map(passed) });
    else
      scope.declare({
        kind: "binding",
        name,
        argument: passed(operands[index] ?? context.evaluate(fallback, scope)),
        // An assignment through a reference would have to reach the caller's variable.
        isVariable: !isReference,
      });
  }
  return { declared: callee.declared, scope, templateArguments, isExact };
}
