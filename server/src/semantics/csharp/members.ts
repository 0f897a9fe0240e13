import { parametersIn } from "../../languages/csharp/members";
import { nameOf } from "../../languages/csharp/syntax";
import { stepOver, type Token } from "../../model/token";
import { lineageOf, typeOf } from "./names";
import { scopeIn } from "./scope";
import { type CsType, type Definition, type Instance, isNamed } from "./types";

/** A variable, a field or a property. The type is undefined where it is inferred in a way that is not followed. */
export interface Variable {
  readonly name: Token;
  readonly type: CsType | undefined;
  readonly typeText?: string;
  /** The type of which it is a member. */
  readonly owner?: Instance;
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
    return { name: member.name, type, typeText: member.typeText, owner };
  }
  return undefined;
}

function primaryParameterCalled(name: string, { primary: part }: Definition) {
  const member = part && parametersIn(part.parameters).find((each) => each && nameOf(each.name) === name);
  return member && { member, part };
}

/** The type at the end of a chain of members, elements and calls, such as `.Items[0].Next()`. */
export function reached(start: CsType | undefined, chain: readonly Token[]): CsType | undefined {
  let type = start;
  for (let index = 0; type && index < chain.length; index = stepOver(chain, index)) {
    const { text } = chain[index] as Token;
    if (text === "[") type = elementOf(type);
    else if (text === "." || (text === "-" && chain[++index]?.text === ">")) {
      const [holder, name] = [holderIn(type, false), chain[++index]];
      const isCalled = chain[index + 1]?.text === "(";
      index += Number(isCalled);
      const element = holder && name?.text === "ToArray" ? elementOf(holder) : undefined;
      if (element) type = { kind: "array", element };
      else if (!name || holder?.kind !== "named") return undefined;
      else type = isCalled ? resultOf(nameOf(name), holder) : memberCalled(nameOf(name), holder)?.type;
    } else if (text !== "!") return undefined;
  }
  return type;
}

/** The type whose members `.` or `->` reaches. `?.` looks inside a nullable value. */
export function holderIn(type: CsType, isConditional: boolean): CsType | undefined {
  if (type.kind === "pointer") return type.to();
  return isConditional && type.kind === "named" && isNamed(type, "System.Nullable") ? type.args[0] : type;
}

export function elementOf(type: CsType): CsType | undefined {
  if (type.kind === "array") return type.element;
  if (type.kind === "pointer") return type.to();
  const isSequence = isNamed(
    type,
    "System.Collections.Generic.List",
    "System.Span",
    "System.ReadOnlySpan",
    "ILGPU.ArrayView",
  );
  return type.kind === "named" && (isSequence || /^ILGPU\.Runtime\.ArrayView\dD$/.test(type.fullName))
    ? type.args[0]
    : undefined;
}

/** What a call of a type's method gives. Undefined where it is overloaded or generic. */
export function resultOf(name: string, type: Instance): CsType | undefined {
  const results = lineageOf(type).flatMap((owner) =>
    owner.definition.membersNamed(name).flatMap(({ member, part }) => {
      if (member.kind !== "method") return [];
      return [member.typeParameters.length === 0 ? typeOf(member.type, scopeIn(owner, part)) : undefined];
    }),
  );
  return results.length === 1 ? results[0] : undefined;
}
