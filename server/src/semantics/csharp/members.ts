import { membersOf, parametersIn } from "../../languages/csharp/members";
import { nameOf, type Typed } from "../../languages/csharp/syntax";
import { stepOver, type Token } from "../../model/token";
import { lineageOf, typeOf } from "./names";
import { scopeIn } from "./scope";
import { type CsType, type Instance, isNamed } from "./types";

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
    for (const part of owner.definition.parts) {
      const declared = [
        ...membersOf(part).filter((each) => each.kind === "field" || each.kind === "property"),
        ...parametersIn(part.parameters),
      ];
      const found: Typed | undefined = declared.find((each) => each && nameOf(each.name) === name);
      if (!found) continue;
      const own = typeOf(found.type, scopeIn(owner, part));
      const isBuffer = found.modifiers.has("fixed");
      return {
        name: found.name,
        type: isBuffer ? { kind: "pointer", to: () => own } : own,
        typeText: found.typeText,
        owner,
      };
    }
  }
  return undefined;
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
    owner.definition.parts.flatMap((part) =>
      membersOf(part).flatMap((each) => {
        if (each.kind !== "method" || nameOf(each.name) !== name) return [];
        return [each.typeParameters.length === 0 ? typeOf(each.type, scopeIn(owner, part)) : undefined];
      }),
    ),
  );
  return results.length === 1 ? results[0] : undefined;
}
