import type { Expression } from "../../index/summary";
import { nameOf } from "../../languages/csharp/syntax";
import { type Argument, type Kind, lastWordOf } from "../../languages/csharp/tree";
import { ifCertain } from "../../model/certainty";
import { evaluate } from "../../semantics/csharp/constants";
import { expressionsIn } from "../../semantics/csharp/expressions";
import { type Method, scopeOfMethod, valueTypeOf } from "../../semantics/csharp/members";
import { baseOf, lineageOf } from "../../semantics/csharp/names";
import { type CsType, describe } from "../../semantics/csharp/types";
import { argumentsFor, libraryArguments, type Signature, signatureOf, takes } from "./arguments";
import { expressionOf, store } from "./expressions";
import { construction } from "./objects";
import { after, assignment, cast, type Summary, UNKNOWN } from "./summary";
import { isOwn, isStatic, LIBRARY_BASE, libraryBaseOf, libraryType, TEXT } from "./types";

/** What stands in front of the name of an imported function. */
export const NATIVE = "(native)";

type CallCode = Kind<"call">;

/**
 * A call of the project's own code has an object or a class of the project. Any other has a library's, or one that is
 * unknown.
 */
export function callIn(code: CallCode, summary: Summary): Expression {
  const { expressions } = summary;
  const { callee, args } = code;
  if (callee.kind === "base" || callee.kind === "this") return chainedConstructor(code, summary);
  const word = lastWordOf(callee);
  if (word?.text === "nameof") return summary.constant(code, TEXT) ?? textOfName(code);
  const local = callee.kind === "name" ? callee.local : undefined;
  if (!word || local || expressions.variableOf(callee)) {
    const signatures = local?.kind === "function" ? [{ parameters: local.parameters, expressions }] : [];
    const receiver = expressionOf(callee, summary);
    const given = signatures.length > 0 ? argumentsFor(signatures, args, summary) : libraryArguments(args, summary);
    const call = summary.call("operator()", word ?? code.first, given, { receiver });
    const result = summary.typeOf(code);
    return result.kind === "unknown" ? call : cast(result, call);
  }
  const methods = expressions.methodsOf(callee).filter(({ owner }) => isOwn(owner));
  const fitting = methods.filter((method) => signaturesOf([method]).every((each) => takes(each, args.length)));
  return fitting.length > 0
    ? ownCall(fitting, code, args, summary)
    : (extensionCall(code, summary) ?? libraryCall(code, summary));
}

/** `nameof(local)`, which is no constant that a declaration gives. */
function textOfName({ args: [only] }: CallCode): Expression {
  const word = lastWordOf(only?.value);
  return word ? cast(TEXT, { kind: "text", text: nameOf(word) }) : { kind: "unknown", type: TEXT };
}

function signaturesOf(methods: readonly Method[]): Signature[] {
  return methods.flatMap(
    ({ member, part, owner }) => signatureOf(member.name, expressionsIn(owner.definition.compilation, part.file)) ?? [],
  );
}

/** `: base(...)` or `: this(...)`. */
function chainedConstructor({ callee, args, first }: CallCode, summary: Summary): Expression {
  const { owner } = summary.head;
  const type = owner && callee.kind === "base" ? baseOf(owner) : owner;
  if (isOwn(type)) return construction(type, args, first, summary, { kind: "this" });
  const base: Expression = { kind: "member", object: { kind: "this" }, name: LIBRARY_BASE };
  return assignment(base, construction(type, args, first, summary));
}

function ownCall(methods: readonly Method[], code: CallCode, list: readonly Argument[], summary: Summary): Expression {
  const { expressions, types } = summary;
  const { callee } = code;
  const [method] = methods as [Method];
  const at = lastWordOf(callee) ?? code.first;
  const typeArguments = expressions.typeArgumentsOf(callee).map((type) => types.of(type));
  const imported = importedNameOf(method);
  if (imported) {
    const call = summary.call(imported, at, libraryArguments(list, summary), { holder: libraryType(NATIVE) });
    return cast(summary.typeOf(code), call);
  }
  const args = argumentsFor(signaturesOf(methods), list, summary);
  const object = callee.kind === "member" && !isStatic(method.member) ? callee.object : undefined;
  const isQualified = isStatic(method.member) || object?.kind === "base";
  const receiver: Expression = object
    ? summary.objectOf(expressionOf(object, summary), expressions.typeOf(object))
    : { kind: "this" };
  return summary.call(nameOf(method.member.name), at, args, {
    ...(isQualified ? { holder: types.classTypeOf(method.owner) } : { receiver }),
    typeArguments,
    mayTakeReferences: list.some(({ passing }) => passing === "ref" || passing === "out"),
  });
}

/** The name of the native function behind a `DllImport` or a `LibraryImport`. */
export function importedNameOf(method: Method): string | undefined {
  const { attributes, name } = method.member;
  const attribute = attributes.find((each) => each.name === "DllImport" || each.name === "LibraryImport");
  const entryPoint = attribute?.named.get("EntryPoint");
  const written = entryPoint && ifCertain(() => String(evaluate(entryPoint, scopeOfMethod(method))));
  return attribute && (written ?? nameOf(name));
}

function extensionCall(code: CallCode, summary: Summary): Expression | undefined {
  const { expressions, context } = summary;
  const { callee, args } = code;
  if (callee.kind !== "member" || expressions.typeSpelledBy(callee.object)) return undefined;
  const { object } = callee;
  const suits = ({ parameters: [first], expressions: own }: Signature): boolean =>
    mayBeGivenFor(expressions.typeOf(object), first && own.typeOf(first));
  const methods = context
    .extensionsNamed(nameOf(callee.word), expressions)
    .filter((method) => signaturesOf([method]).some((each) => takes(each, args.length + 1) && suits(each)));
  if (methods.length === 0 || methods.some(({ owner }) => owner !== methods[0]?.owner)) return undefined;
  const first: Argument = {
    kind: "argument",
    label: undefined,
    passing: "value",
    value: object,
    first: object.first,
    last: object.last,
  };
  return ownCall(methods, code, [first, ...args], summary);
}

/** What a library's types derive from is not known, so only the project's own are told apart. */
function mayBeGivenFor(given: CsType | undefined, wanted: CsType | undefined): boolean {
  if (!given || !wanted || wanted.kind === "unknown") return true;
  if (given.kind === "primitive") return describe(given) === describe(wanted);
  if (!isOwn(wanted) || wanted.keyword === "interface") return true;
  return isOwn(given) && lineageOf(given).some(({ definition }) => definition === wanted.definition);
}

function libraryCall({ callee, args: list, first }: CallCode, summary: Summary): Expression {
  const { expressions, types, head } = summary;
  const word = lastWordOf(callee) ?? first;
  const name = nameOf(word);
  const typeArguments = expressions.typeArgumentsOf(callee).map((type) => types.of(type));
  const object = callee.kind === "member" ? callee.object : undefined;
  if (!object && head.owner && libraryBaseOf(head.owner)) {
    const receiver = summary.libraryObjectOf({ kind: "address", of: { kind: "this" } }, head.owner);
    return summary.call(name, word, libraryArguments(list, summary), { receiver, typeArguments });
  }
  if (!object || expressions.typeSpelledBy(object)) {
    const holder = libraryType(lastWordOf(object)?.text ?? "(imported)");
    return summary.call(name, word, libraryArguments(list, summary), { holder, typeArguments });
  }
  const type = object.kind === "base" ? head.owner : expressions.typeOf(object);
  const receiver = summary.libraryObjectOf(expressionOf(object, summary), type);
  const [key, result] = list;
  if (name === "TryGetValue" && valueTypeOf(type) && key && result) {
    const element: Expression = { kind: "element", array: receiver, index: expressionOf(key, summary) };
    return after([store(result.value, element, summary)], UNKNOWN);
  }
  return summary.call(name, word, libraryArguments(list, summary), { receiver, typeArguments });
}
