import { membersOf, simpleNameOf } from "../../languages/csharp/members";
import type { MemberSyntax, TypeDeclaration, TypeKeyword, TypeSyntax } from "../../languages/csharp/syntax";
import { Unresolved } from "../../model/certainty";
import { cached, type Group, groupBy } from "../../model/collections";
import { LIMITS } from "../../model/limits";
import type { Compilation } from "./compilation";
import type { Scope } from "./scope";

/** What C# names mean, on no target in particular. */

export type IntegralName = "sbyte" | "byte" | "short" | "ushort" | "int" | "uint" | "long" | "ulong" | "char";
export type PrimitiveName = IntegralName | "bool" | "float" | "double" | "nint" | "nuint" | "void";

/** A `delegate*` as it is written. */
export interface FunctionPointer {
  readonly syntax: TypeSyntax & { readonly kind: "function-pointer" };
  readonly scope: Scope;
}

export type CsType =
  | { readonly kind: "primitive"; readonly name: PrimitiveName }
  /** Resolved on demand, so that a pointer to an unknown type stays exact. */
  | { readonly kind: "pointer"; readonly to: () => CsType; readonly function?: FunctionPointer }
  /** A `ref` field. */
  | { readonly kind: "byref" }
  | { readonly kind: "array"; readonly element: CsType }
  | Instance
  | { readonly kind: "unknown"; readonly why: Unresolved; readonly isParameter?: boolean };

export const primitive = (name: PrimitiveName): CsType => ({ kind: "primitive", name });

export const unknown = (reason: string): CsType => ({ kind: "unknown", why: new Unresolved(reason) });

/** Type arguments that hold type arguments, without end in `struct S<T> { S<S<T>> next; }`. */
const DEEPEST_INSTANCE = 32;
const LONGEST_NAME = 400;

let instanceCount = 0;

/** A member, and the part of its type that declares it. */
export interface DeclaredMember {
  readonly member: MemberSyntax;
  readonly part: TypeDeclaration;
}

/** A declared type, with all its parts. */
export class Definition {
  readonly keyword: TypeKeyword;
  readonly typeParameters: readonly string[];
  /** Those that name a base type or an interface. */
  readonly partsWithBase: readonly TypeDeclaration[];
  /** The part that has its primary constructor. */
  readonly primary: TypeDeclaration | undefined;
  private readonly instances = new Map<string, Instance>();
  private members: ReadonlyMap<string | undefined, readonly DeclaredMember[]> | undefined;

  constructor(
    /** Without type parameters. */
    readonly fullName: string,
    readonly parts: Group<TypeDeclaration>,
    readonly compilation: Compilation,
    /** Why it cannot be laid out, if it is known that it cannot. */
    readonly problem?: string,
  ) {
    this.keyword = parts[0].keyword;
    this.typeParameters = parts[0].typeParameters;
    this.primary = parts.find(({ parameters }) => parameters.length > 0);
    this.partsWithBase = parts.filter(({ base }) => base);
  }

  /** Its own fields, properties and methods of a name. */
  membersNamed(name: string): readonly DeclaredMember[] {
    this.members ??= groupBy(
      this.parts.flatMap((part) => membersOf(part).map((member) => ({ member, part }))),
      ({ member }) => simpleNameOf(member),
    );
    return this.members.get(name) ?? [];
  }

  /** With no arguments, each type parameter stands for itself. */
  instance(outer: Instance | undefined, args: readonly CsType[] = this.typeParameters.map(parameterCalled)): Instance {
    const key = [outer?.id, ...args.map(keyOf)].join();
    return cached(this.instances, key, () => {
      if (this.instances.size >= LIMITS.instances && !this.parts[0].file.file.builtIn && args.some(isKnown))
        throw new Unresolved(`'${this.fullName}' has more than ${LIMITS.instances} instances`);
      return new Instance(this, outer, args);
    });
  }
}

export function parameterCalled(name: string): CsType {
  const why = new Unresolved(`it depends on the type parameter '${name}'`, name);
  return { kind: "unknown", why, isParameter: true };
}

/** A declared type with its type arguments. There is one object for each. */
export class Instance {
  readonly kind = "named";
  readonly id = instanceCount++;
  readonly name: string;
  readonly depth: number;

  constructor(
    readonly definition: Definition,
    readonly outer: Instance | undefined,
    readonly args: readonly CsType[],
  ) {
    this.depth = 1 + Math.max(0, ...args.map((arg) => (arg.kind === "named" ? arg.depth : 0)));
    if (this.depth > DEEPEST_INSTANCE) throw new Unresolved(`type arguments nest more than ${DEEPEST_INSTANCE} deep`);
    const stem = outer ? outer.name + definition.fullName.slice(outer.fullName.length) : definition.fullName;
    this.name = args.length > 0 ? `${stem}<${args.map(describe).join(", ").slice(0, LONGEST_NAME)}>` : stem;
  }

  get keyword(): TypeKeyword {
    return this.definition.keyword;
  }

  get fullName(): string {
    return this.definition.fullName;
  }

  get isBuiltIn(): boolean {
    return this.definition.parts[0].file.file.builtIn;
  }
}

const isKnown = ({ kind }: CsType): boolean => kind !== "unknown";

function keyOf(type: CsType): string {
  if (type.kind === "named") return String(type.id);
  if (type.kind === "array") return `${keyOf(type.element)}[]`;
  return type.kind === "unknown" ? type.why.reason : describe(type);
}

export function describe(type: CsType): string {
  if (type.kind === "primitive" || type.kind === "named") return type.name;
  if (type.kind === "array") return `${describe(type.element)}[]`;
  return type.kind === "unknown" ? (type.why.missingName ?? "?") : "void*";
}

export function isNamed(type: CsType | undefined, ...fullNames: string[]): boolean {
  return type?.kind === "named" && fullNames.includes(type.fullName);
}

export function structIn(type: CsType | undefined): Instance | undefined {
  return type?.kind === "named" && type.keyword === "struct" ? type : undefined;
}

export function isReference(type: CsType): boolean {
  return type.kind === "array" || (type.kind === "named" && type.keyword !== "struct" && type.keyword !== "enum");
}
