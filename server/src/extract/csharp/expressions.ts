import type { Expression } from "../../index/summary";
import { isNumber, type TypeFact } from "../../index/types";
import { nameOf } from "../../languages/csharp/syntax";
import { type Code, type Kind, partsOf } from "../../languages/csharp/tree";
import type { Variable } from "../../semantics/csharp/members";
import type { CsType, Instance } from "../../semantics/csharp/types";
import { callIn } from "./calls";
import { INDEXER } from "./heads";
import { arrayIn, objectIn } from "./objects";
import { armsIn, matching } from "./patterns";
import { declarationOf, lambdaOf } from "./statements";
import { after, assignment, cast, integer, type Summary, UNKNOWN } from "./summary";
import { INT, isBox, isOwn, libraryBaseOf, libraryType, TEXT } from "./types";

/** An interpolated string with no escapes, and nothing but a name or a chain of names in each hole. */
const PLAIN_INTERPOLATION = /^\$"(?:[^"\\{}]|\{[\w.]+\})*"$/;

export function expressionOf(code: Code | undefined, summary: Summary): Expression {
  if (!code) return UNKNOWN;
  const { expressions, types } = summary;
  const of = (part: Code | undefined): Expression => expressionOf(part, summary);
  switch (code.kind) {
    case "literal": {
      const type = summary.typeOf(code);
      return code.text === "null" ? { kind: "null" } : (summary.constant(code, type) ?? { kind: "unknown", type });
    }
    case "text":
      return textIn(code, summary);
    case "this":
    case "base":
      return summary.head.owner?.keyword === "struct" ? { kind: "this" } : { kind: "address", of: { kind: "this" } };
    case "name":
    case "member":
    case "element":
      return accessTo(code, summary);
    case "call":
      return callIn(code, summary);
    case "argument":
      return of(code.value);
    case "new":
      return objectIn(code, summary);
    case "array":
      return arrayIn(code, summary);
    case "cast": {
      const [from, to] = [expressions.typeOf(code.operand), expressions.typeOf(code)];
      // Boxing and unboxing convert nothing.
      return isBox(from) || isBox(to) ? of(code.operand) : cast(types.of(to), of(code.operand));
    }
    case "sizeof":
      return cast(INT, {
        kind: "size",
        of: { kind: "unknown", type: types.of(expressions.typeNamed(code.type, code)) },
      });
    case "typeof":
      return { kind: "unknown", type: libraryType("Type", [types.of(expressions.typeNamed(code.type, code))]) };
    case "default": {
      const type = summary.typeOf(code);
      return /^(pointer|library|text)$/.test(type.kind) ? cast(type, { kind: "null" }) : { kind: "unknown", type };
    }
    case "operation":
      return operationIn(code, summary);
    case "assignment":
      return assignmentIn(code, summary);
    case "choice":
      return typedAs(code, [code.ifTrue, code.ifFalse], summary, {
        kind: "choice",
        condition: of(code.condition),
        ifTrue: of(code.ifTrue),
        ifFalse: of(code.ifFalse),
      });
    case "is":
      return matching(code.operand, of(code.operand), code.pattern, summary);
    case "match":
      return typedAs(
        code,
        code.arms.map(({ value }) => value),
        summary,
        armsIn(code, summary),
      );
    case "variable":
      summary.hoisted.push(declarationOf(code, summary, UNKNOWN));
      return { kind: "local", id: summary.idOf(code) };
    case "function": {
      const lambda = lambdaOf(code, summary);
      // One that is stored is run by whatever finds it there.
      const isFollowed = code.parent?.kind === "argument" || code.parent?.kind === "variable";
      return isFollowed ? lambda : summary.handOver(code.first, [lambda]);
    }
    case "throw":
      return after([of(code.value)], { kind: "stop" });
    case "with":
      return after([of(code.object)], { kind: "unknown", type: summary.typeOf(code) });
    default:
      return summary.handOver(code.first, partsOf(code).map(of));
  }
}

function textIn(code: Kind<"text">, summary: Summary): Expression {
  const { text } = code.first;
  const holes = code.holes.map((hole) => expressionOf(hole, summary));
  if (!PLAIN_INTERPOLATION.test(text))
    return summary.constant(code, TEXT) ?? after(holes, { kind: "unknown", type: TEXT });
  const pieces = text.slice(2, -1).split(/\{[\w.]+\}/);
  const parts = pieces.flatMap((piece, index) => [
    cast(TEXT, { kind: "text", text: piece }),
    ...holes.slice(index, index + 1),
  ]);
  return joined("+", parts);
}

/** Longer runs are tables or the text of kernels, and would be too deep a tree. */
const MOST_OPERANDS = 64;

function joined(operator: string, operands: readonly Expression[]): Expression {
  if (operands.length > MOST_OPERANDS) return after(operands, UNKNOWN);
  return operands.reduce((left, right) => {
    if (operator === "??") return { kind: "choice", condition: UNKNOWN, ifTrue: left, ifFalse: right };
    return { kind: "operation", operator, operands: [left, right] };
  });
}

function operationIn(code: Kind<"operation">, summary: Summary): Expression {
  const { operator } = code;
  const operands = code.operands.map((operand) => expressionOf(operand, summary));
  const [only = UNKNOWN, second] = operands;
  if (second) {
    const whole = joined(operator, operands);
    // C# widens a mix of signed and unsigned numbers, unlike the linker.
    const isUnsigned = (type: TypeFact): boolean => type.kind === "integer" && type.bytes >= 4 && !type.isSigned;
    const mayWiden = /^[-+*/%&|^]$/.test(operator) && code.operands.some((each) => isUnsigned(summary.typeOf(each)));
    return mayWiden ? cast(summary.typeOf(code), whole) : whole;
  }
  if (operator === "&") return { kind: "address", of: only };
  if (operator === "*") return { kind: "element", array: only, index: integer(0) };
  if (operator === "await" || operator === "^") return after([only], UNKNOWN);
  return typedAs(code, code.operands, summary, { kind: "operation", operator, operands });
}

/** A choice between numbers has one type, whichever is chosen. */
function typedAs(code: Code, parts: readonly (Code | undefined)[], summary: Summary, value: Expression): Expression {
  return parts.some((part) => part && isNumber(summary.typeOf(part))) ? cast(summary.typeOf(code), value) : value;
}

function assignmentIn({ operator, target, value, givesOldValue }: Kind<"assignment">, summary: Summary): Expression {
  const given = value ? expressionOf(value, summary) : integer(1);
  if (target.kind === "tuple" || target.kind === "other")
    return after([given, ...unknownStores(target, summary)], UNKNOWN);
  if (!operator) return store(target, given, summary);
  const old = expressionOf(target, summary);
  const isPlace = /^(local|member|element|global)$/.test(old.kind);
  if (isPlace && operator !== "??") return { kind: "assignment", operator, target: old, value: given, givesOldValue };
  return after([store(target, joined(operator, [old, given]), summary)], operator === "??" ? old : UNKNOWN);
}

/** What a deconstruction gives each variable is not followed. */
function unknownStores(target: Code, summary: Summary): Expression[] {
  const isGroup = target.kind === "tuple" || target.kind === "other" || target.kind === "argument";
  return isGroup ? partsOf(target).flatMap((part) => unknownStores(part, summary)) : [store(target, UNKNOWN, summary)];
}

export function store(target: Code, value: Expression, summary: Summary): Expression {
  const isAccess = target.kind === "name" || target.kind === "member" || target.kind === "element";
  return isAccess ? accessTo(target, summary, value) : assignment(expressionOf(target, summary), value);
}

/** Reads a variable, a member or an element. With a `value`, stores that there. */
function accessTo(code: Kind<"name" | "member" | "element">, summary: Summary, value?: Expression): Expression {
  if (code.kind === "element") return elementIn(code, summary, value);
  const { expressions } = summary;
  const local = code.kind === "name" ? summary.localNamed(code) : undefined;
  if (local) return value ? assignment(local, value) : local;

  const variable = expressions.variableOf(code);
  const holder = code.kind === "member" ? expressions.holderOf(code) : summary.head.owner;
  const isEnumerator = holder?.kind === "named" && holder.keyword === "enum" && code.kind === "member";
  if (variable?.member?.modifiers.has("const") || isEnumerator) {
    const type = summary.types.of(isEnumerator ? holder : variable?.type);
    return summary.constant(code, type) ?? { kind: "unknown", type };
  }
  if (code.kind === "member" && expressions.typeSpelledBy(code.object) && !hasKnownClass(variable))
    return value ? summary.handOver(code.word, [value]) : staticOfLibrary(code, holder, summary);

  const object: Expression = code.kind === "member" ? expressionOf(code.object, summary) : { kind: "this" };
  const type = code.kind === "member" ? expressions.typeOf(code.object) : undefined;
  if (hasKnownClass(variable)) return summary.member(variable, summary.objectOf(object, type), code.word, value);
  if (value) return after([object], summary.handOver(code.word, [value]));
  if (code.kind === "name") return UNKNOWN;
  // It may be a method that is handed on.
  if (isOwn(type) && !libraryBaseOf(type)) return after([object], UNKNOWN);
  return summary.libraryProperty(code.word, summary.libraryObjectOf(object, type), type);
}

/** Whether the linker knows the class of a member. */
function hasKnownClass(variable: Variable | undefined): variable is Variable & { owner: Instance } {
  const { owner, member } = variable ?? {};
  const isOfLibraryStruct =
    owner?.isBuiltIn === true &&
    member?.kind === "field" &&
    /^(System\.Numerics|ManagedCuda\.Vector)/.test(owner.fullName);
  return isOfLibraryStruct || isOwn(owner);
}

function staticOfLibrary(code: Kind<"member">, holder: CsType | undefined, summary: Summary): Expression {
  const { types } = summary;
  const name = nameOf(code.word);
  if (holder?.kind !== "primitive") return UNKNOWN;
  if (name === "Size") return integer(types.target.pointerBits / 8);
  if (name === "Zero") return cast(types.of(holder), { kind: "null" });
  return /^(Min|Max)Value$/.test(name) ? { kind: "unknown", type: types.of(holder) } : UNKNOWN;
}

function elementIn(code: Kind<"element">, summary: Summary, value?: Expression): Expression {
  const type = summary.expressions.typeOf(code.object);
  const array = expressionOf(code.object, summary);
  const args = code.args.map((argument) => expressionOf(argument, summary));
  if (isOwn(type))
    return summary.call(INDEXER, code.last, value ? [...args, value] : args, {
      receiver: summary.objectOf(array, type),
    });
  const [index = UNKNOWN, second] = args;
  const element: Expression = { kind: "element", array, index: second ? after(args, UNKNOWN) : index };
  const fact = summary.types.of(type);
  const isTyped = fact.kind === "container" || fact.kind === "pointer";
  const isRange = code.args[0]?.value.kind === "other";
  if (!value) return isRange || (!isTyped && fact.kind !== "unknown") ? after([element], UNKNOWN) : element;
  if (isTyped) return assignment(element, value);
  // A list whose items keep their own types is no longer known.
  return after(
    [summary.handOver(code.last, [index, value])],
    array.kind === "local" && fact.kind === "unknown" ? assignment(array, UNKNOWN) : UNKNOWN,
  );
}
