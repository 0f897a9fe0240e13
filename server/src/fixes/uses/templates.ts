import { splitList } from "../../expressions/angles";
import type { QualifiedName } from "../../model/syntax";
import type { Token } from "../../model/token";
import { typeIn } from "./expressions";
import type { Frame, Search } from "./search";
import { type Declared, type FunctionText, has, type RecordText } from "./syntax";
import type { Argument, Value } from "./values";

/** The ways in which a template's parameter comes to stand for the record, other than by an argument of its type. */

/** The holder that a function takes or gives. */
export function holderInSignature(value: Value, { types }: Search): string | undefined {
  const signature =
    value.kind === "function" ? value.definitions.flatMap((each) => [each.result, ...each.parameters]) : [];
  return signature.map((each) => types.meaningOf(each).holder).find(Boolean);
}

/** A function's own types are deduced too, where a parameter spells out a signature. So is the class in `&Class::member`. */
export function bindFromSignatures(
  { generics, parameters }: FunctionText,
  args: readonly Argument[],
  search: Search,
): void {
  for (const [index, { value, at }] of args.entries()) {
    const isMemberPointer = value.kind === "inner" && /^&\s*\w+::/.test(at.file.text.slice(at.span.offset));
    const [type, parameter] = [isMemberPointer ? value.type : holderInSignature(value, search), parameters[index]];
    if (!type || !parameter) continue;
    // A pointer to a function keeps none of its words.
    const isSpelled = isMemberPointer || parameter.words.length === 0 || has(parameter, /^<$/);
    if (isSpelled) for (const generic of generics.filter(isTypeParameter)) search.bind(generic, type);
  }
}

export function isTypeParameter({ file: { tokens }, name }: Declared): boolean {
  return !/^(int|unsigned|long|bool|\w+_t)$/.test(tokens[tokens.indexOf(name) - 1]?.text ?? "");
}

/** `Traits<T>::member`, and `function<T>` whether or not it is called there. */
export function bindExplicit(name: QualifiedName, declared: readonly Declared[], at: Token, frame: Frame): void {
  const { search } = frame;
  const { program, types } = search;
  for (const [level, inside] of (name.arguments ?? []).entries()) {
    const written = splitList(inside ?? []).map((words) => typeIn(words, frame));
    const holders = written.map((type) => types.meaningOf(type).holder);
    const given = holders.find(Boolean);
    if (!given) continue;
    if (written.some((type, index) => holders[index] && has(type, /^(sizeof|alignof|offsetof)$/)))
      search.depends(given, "has its size built into a type", at);
    const isGiven = (index: number): boolean => holders[index] !== undefined;
    const qualifier = name.qualifiers[level];
    for (const record of program.recordsNamed(qualifier ?? "")) search.bindTemplate(record, given, isGiven);
    const functions = qualifier ? [] : declared.filter(({ kind }) => kind === "function");
    for (const { generics } of program.definitionsOf(functions))
      for (const generic of generics.filter((_, index) => isGiven(index))) search.bind(generic, given);
  }
}

/** Containers and algorithms call a function object with their elements. */
export function bindCallOperators(records: readonly RecordText[], type: string, search: Search): void {
  const { program } = search;
  for (const record of records)
    for (const definition of program.definitionsOf(program.membersOf([record], "operator()")))
      bindBareParameters(definition, type, search);
}

/** Conversions and comparisons that take any type are called without being named. */
export function bindImplicitOperators(search: Search): void {
  const { name } = search.change;
  for (const definition of search.program.functions) {
    const operator = definition.result.name.text;
    if (/^operator([<>]=?|[=!]=|<=>)$/.test(operator) && !definition.owner)
      bindBareParameters(definition, name, search);
    for (const generic of definition.generics)
      if (operator.replace(/const|[&*]/g, "") === `operator${generic.name.text}`) search.bind(generic, name);
  }
}

/** Those that are written `T`, and not `Vector<T>`. */
export function bindBareParameters({ parameters, generics }: FunctionText, type: string, search: Search): void {
  const bare = parameters.filter((parameter) => !has(parameter, /^<$/));
  for (const generic of bare.flatMap((parameter) => search.types.meaningOf(parameter).generics))
    if (generics.includes(generic)) search.bind(generic, type);
}

/** What a constructor's arguments made of a class template's parameters holds for all its methods. */
export function bindDeduced(record: RecordText, search: Search): void {
  for (const [index, generic] of record.generics.entries()) {
    const type = search.boundTo(generic);
    if (type) search.bindTemplate(record, type, (each) => each === index);
  }
}

/** A concept that measures a type may be asked of any. */
export function bindConcept(declared: Declared, search: Search): void {
  const { name, scope } = declared;
  if (!has(declared, /^concept$/) || !/^[^;]*\b(sizeof|alignof)\b/.test(name.file.text.slice(name.span.offset))) return;
  for (const each of [...scope.names.values()].flat())
    if (each.kind === "generic") search.bind(each, search.change.name);
}
