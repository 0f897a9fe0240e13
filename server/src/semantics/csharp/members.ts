import { parametersIn } from "../../languages/csharp/members";
import { type MemberSyntax, type MethodSyntax, nameOf, type TypeDeclaration } from "../../languages/csharp/syntax";
import type { Token } from "../../model/token";
import { lineageOf, typeOf } from "./names";
import { type Scope, scopeIn } from "./scope";
import { type CsType, type Definition, type Instance, isNamed } from "./types";

const SEQUENCE = /^System\.((ReadOnly)?Span|Collections\.Generic\.(I?List|IReadOnlyList|ICollection|IEnumerable))$/;
const DICTIONARY = /^System\.Collections\.Generic\.(I|IReadOnly|Sorted)?Dictionary$/;

/** A variable, a field or a property. The type is undefined where it is inferred in a way that is not followed. */
export interface Variable {
  readonly name: Token;
  readonly type: CsType | undefined;
  readonly typeText?: string | undefined;
  /** The type of which it is a member. */
  readonly owner?: Instance;
  /** Undefined for a local, and for a parameter of a primary constructor. */
  readonly member?: MemberSyntax | undefined;
}

export function memberCalled(name: string, type: Instance): Variable | undefined {
  for (const owner of lineageOf(type)) {
    const { definition } = owner;
    const members = definition
      .membersNamed(name)
      .flatMap(({ member, part }) => (member.kind === "field" || member.kind === "property" ? { member, part } : []));
    const found = members[0] ?? primaryParameterCalled(name, definition);
    if (!found) continue;
    const { member, part } = found;
    const own = typeOf(member.type, scopeIn(owner, part));
    const type: CsType = member.modifiers.has("fixed") ? { kind: "pointer", to: () => own } : own;
    return { name: member.name, type, typeText: member.typeText, owner, member: members[0]?.member };
  }
  return undefined;
}

function primaryParameterCalled(name: string, { primary: part }: Definition) {
  const member = part && parametersIn(part.parameters).find((each) => each && nameOf(each.name) === name);
  return member && { member, part };
}

/** The type whose members `.` or `->` reaches. `?.` looks inside a nullable value. */
export function holderIn(type: CsType, isConditional: boolean): CsType | undefined {
  if (type.kind === "pointer") return type.to();
  return isConditional && type.kind === "named" && isNamed(type, "System.Nullable") ? type.args[0] : type;
}

export function elementOf(type: CsType): CsType | undefined {
  if (type.kind === "array") return type.element;
  if (type.kind === "pointer") return type.to();
  const isView = type.kind === "named" && /^ILGPU\.(ArrayView|Runtime\.ArrayView\dD)$/.test(type.fullName);
  return type.kind === "named" && (isView || SEQUENCE.test(type.fullName)) ? type.args[0] : undefined;
}

/** The type of a dictionary's values. */
export function valueTypeOf(type: CsType | undefined): CsType | undefined {
  return type?.kind === "named" && DICTIONARY.test(type.fullName) ? type.args[1] : undefined;
}

/** A method, with the type and the part that declare it. */
export interface Method {
  readonly member: MethodSyntax & MemberSyntax;
  readonly part: TypeDeclaration;
  readonly owner: Instance;
}

/** A type's own come before those of its bases. */
export function methodsCalled(name: string, type: Instance): Method[] {
  return lineageOf(type).flatMap((owner) =>
    owner.definition
      .membersNamed(name)
      .flatMap(({ member, part }) => (member.kind === "method" ? { member, part, owner } : [])),
  );
}

export function scopeOfMethod({ member, part, owner }: Method, typeArguments: readonly CsType[] = []): Scope {
  return { ...scopeIn(owner, part), methodTypeParameters: member.typeParameters, methodTypeArguments: typeArguments };
}

/** Undefined where it depends on type arguments that are left to be inferred. */
export function resultOf(method: Method, typeArguments: readonly CsType[]): CsType | undefined {
  const { type, typeText, typeParameters } = method.member;
  const inferred = typeParameters.slice(typeArguments.length);
  const isOpen = typeText.split(/\W+/).some((word) => inferred.includes(word));
  return isOpen ? undefined : typeOf(type, scopeOfMethod(method, typeArguments));
}
