import type { Expression } from "../expressions/expression";
import { attempt, IllFormed, ifCertain, Unresolved } from "../model/certainty";
import type { TypeSyntax } from "../model/syntax";
import { insideBrackets, spell, type Token } from "../model/token";
import { isReference, type PointerType, type Type, withoutAliases } from "../model/types";
import { mayBeGcc } from "../targets/compilers";
import { refusePointerTo } from "./address-spaces";
import { inheritanceOf } from "./classes";
import { Evaluation } from "./constants";
import type { Context } from "./context";
import { enumsByType } from "./enums";
import { functionType } from "./function-types";
import { scalarType } from "./keyword-types";
import { namedType } from "./named-types";
import { qualified, qualifiersOf } from "./qualifiers";
import type { Scope } from "./scopes";

/** The type that syntax stands for. Throws `Unresolved`, but never for what a pointer points to. */
export function resolve(syntax: TypeSyntax, scope: Scope, context: Context): Type {
  const type = unqualified(syntax, scope, context);
  return syntax.qualifiers ? qualified(type, syntax.qualifiers) : type;
}

function unqualified(syntax: TypeSyntax, scope: Scope, context: Context): Type {
  const inner = (of: TypeSyntax): Type => context.typeOf(of, scope);
  switch (syntax.kind) {
    case "void":
      return { kind: "void" };
    case "function":
      return functionType(syntax, scope);
    case "scalar":
      return scalarType(syntax, context.target);
    case "bit-int":
      return { kind: "bit-int", bits: context.count(syntax.width, scope), signed: syntax.sign !== "unsigned" };
    case "name":
    case "tag":
      return namedType(syntax, scope, context);
    case "record":
      return context.recordOf(syntax, scope);
    case "enum":
      return context.enumOf(syntax, scope);
    case "typeof":
      return typeOfOperand(syntax.operand, scope, context);
    case "complex":
    case "atomic":
      return { kind: syntax.kind, element: resolve(syntax.of, scope, context) };
    case "pointer":
      refusePointerTo(syntax.of, scope, context);
      return { kind: "pointer", pointee: () => pointedTo(inner(syntax.of)), bits: syntax.bits };
    case "reference": {
      refusePointerTo(syntax.of, scope, context);
      // A typedef or a template can make a reference to a reference. That is one, and `&&` only if both are.
      const referenceIn = (type: Type): PointerType | undefined => {
        const bare = withoutAliases(type);
        return bare.kind === "pointer" && bare.isReference ? bare : undefined;
      };
      let isUnderWay = false;
      const pointee = (): Type => {
        if (isUnderWay) return { kind: "unknown", why: new Unresolved("a reference is defined in terms of itself") };
        isUnderWay = true;
        try {
          const referred = inner(syntax.of);
          if (withoutAliases(referred).kind === "void") return illFormed("a reference to void");
          return referenceIn(referred)?.pointee() ?? referred;
        } finally {
          isUnderWay = false;
        }
      };
      const isRvalue = syntax.isRvalue && referenceIn(inner(syntax.of))?.isRvalue !== false;
      return { kind: "pointer", pointee, isReference: true, isRvalue };
    }
    case "member-pointer": {
      const member = withoutAliases(inner(syntax.of));
      if (member.kind === "unknown" && !member.declaredName) throw member.why;
      const inheritance = () => inheritanceOf(syntax.holder, scope, context);
      return { kind: "member-pointer", isMethod: member.kind === "function", inheritance };
    }
    case "array": {
      const count = syntax.bound.length > 0 ? context.count(syntax.bound, scope) : undefined;
      const element = resolve(syntax.of, scope, context);
      if (withoutAliases(element).kind === "void" || isReference(element))
        throw new IllFormed("an array cannot hold void or references");
      if (scope.unit.language === "c" && qualifiersOf(element) && isRealigned(element) && mayBeGcc(context.target))
        throw new Unresolved("gcc drops the alignment of a const or volatile typedef in an array, and clang keeps it");
      return { kind: "array", element, count };
    }
    case "unknown":
      throw context.explain(syntax.problem, scope);
  }
}

/** A template's argument can make such a type, which rules a specialisation out. */
function illFormed(what: string): Type {
  return { kind: "unknown", why: new IllFormed(`there is no such type as ${what}`) };
}

function pointedTo(type: Type): Type {
  return isReference(type) ? illFormed("a pointer to a reference") : type;
}

function typeOfOperand(operand: readonly Token[], scope: Scope, context: Context): Type {
  if (operand[0]?.text === "__underlying_type") {
    const type = withoutAliases(context.typeNamed(insideBrackets(operand, 1), scope));
    return enumsByType.get(type)?.underlying ?? type;
  }
  // In C++, `T()` and `T{}` are values.
  const isValue = scope.unit.language === "cpp" && /^[)}]$|^\{/.test(operand.at(-1)?.text ?? "");
  if (!isValue && context.startsType(operand, 0, scope)) return context.typeNamed(operand, scope);
  const evaluation = new Evaluation(scope, context);
  const expression = context.parse(operand, scope);
  const type = attempt(() => evaluation.declaredTypeOf(expression, operand));
  if (type instanceof Unresolved) {
    // `decltype(&fclose)`, as a deleter's type, is a pointer whichever header declares the function.
    if (!type.missingName || !/^& ?((std ?)?:: ?)?\w+$/.test(spell(operand))) throw type;
    return { kind: "pointer", pointee: () => ({ kind: "unknown", why: type }) };
  }
  const usesRealigned = (part: Expression): boolean => {
    const partType = ifCertain(() => evaluation.declaredTypeOf(part, []));
    return (partType !== undefined && isRealigned(partType)) || arithmeticParts(part).some(usesRealigned);
  };
  const isComputed = expression.kind === "cast" || arithmeticParts(expression).length > 0;
  if (isComputed && withoutAliases(type).kind !== "pointer" && mayBeGcc(context.target) && usesRealigned(expression))
    throw new Unresolved("gcc and clang differ on whether a value that is computed keeps its typedef's alignment");
  return type;
}

function arithmeticParts(expression: Expression): Expression[] {
  if (expression.kind === "binary") return [expression.left, expression.right];
  return expression.kind === "unary" && /^[-+~]$/.test(expression.operator) ? [expression.operand] : [];
}

function isRealigned(type: Type): boolean {
  return type.kind === "alias" && (type.alignBits !== undefined || isRealigned(type.aliased));
}
