import type { Expression } from "../expressions/expression";
import { Unresolved } from "../model/certainty";
import type { Measurer } from "../model/layout";
import type { Declarator, EnumSyntax, Problem, QualifiedName, RecordSyntax, TypeSyntax } from "../model/syntax";
import type { Token } from "../model/token";
import type { RecordType, Type } from "../model/types";
import type { Target } from "../targets/target";
import type { Declared, DeclaredObject } from "./declared";
import type { MemberScope } from "./member-scope";
import type { Entity, Scope } from "./scopes";
import type { Templates } from "./templates/templates";

/** An expression's type, and its value where that is a constant. */
export interface Operand {
  readonly type: Type;
  readonly value: bigint | number | Unresolved;
  /** Where an object lies, when that follows from a constant pointer, as in `&((T *)0)->member`. */
  readonly address?: bigint;
  /** A variable's or member's own alignment, which attributes may set apart from its type's. */
  readonly alignBits?: number;
  /** For a constant array. */
  readonly element?: (index: number) => Operand;
}

export const NOT_CONSTANT = new Unresolved("a value is not known until the program runs");

/** Types, constants and names are defined in terms of each other. This is what each part may ask of the others. */
export interface Context {
  readonly target: Target;
  readonly measurer: Measurer;
  readonly templates: Templates;
  typeOf(syntax: TypeSyntax, scope: Scope): Type;
  declaredType(declarator: Declarator, scope: Scope): Type;
  typeNamed(tokens: readonly Token[], scope: Scope): Type;
  startsType(tokens: readonly Token[], index: number, scope: Scope): boolean;
  /** Whether a `<` after the name opens template arguments. */
  isTemplate(name: QualifiedName, scope: Scope): boolean;
  scopeNamed(name: QualifiedName, scope: Scope): Scope | undefined;
  parse(tokens: readonly Token[], scope: Scope): Expression;
  lookup(name: QualifiedName, space: "tag" | "ordinary", scope: Scope): Entity[];
  operandNamed(name: QualifiedName, scope: Scope): Operand;
  evaluate(tokens: readonly Token[], scope: Scope): Operand;
  /** Throws `Unresolved` unless the tokens are a constant from zero up. */
  count(tokens: readonly Token[], scope: Scope): number;
  memberScope(syntax: RecordSyntax | EnumSyntax, scope: Scope): MemberScope;
  /** Throws `Unresolved` unless the type is a class or an enum that is known. */
  membersOf(type: Type): MemberScope;
  recordOf(syntax: RecordSyntax, scope: Scope, name?: string): RecordType;
  enumOf(syntax: EnumSyntax, scope: Scope): Type;
  typedefOf(declared: DeclaredObject & Declared, scope: Scope): Type;
  /** Works a thing out once for its scope's owner. */
  once<Value>(key: object, name: string | undefined, scope: Scope, compute: () => Value): Value;
  /** For a question whose answer is the same whichever library a type comes from, so that none is noted as assumed. */
  apartFromLibraries<Value>(compute: () => Value): Value;
  isUnderWay(entity: Entity): boolean;
  /** The problem, with the headers whose absence may explain it. */
  explain(problem: Problem, scope: Scope): Unresolved;
}
