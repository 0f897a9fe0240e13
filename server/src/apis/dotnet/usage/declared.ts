import { declarationAt, tokensBetween } from "../../../languages/csharp/places";
import { type MemberSyntax, nameOf } from "../../../languages/csharp/syntax";
import { type Code, lastWordOf } from "../../../languages/csharp/tree";
import { ifCertain } from "../../../model/certainty";
import type { Token } from "../../../model/token";
import { type Expressions, expressionsIn } from "../../../semantics/csharp/expressions";
import { lineageOf } from "../../../semantics/csharp/names";
import type { Instance } from "../../../semantics/csharp/types";
import { occurrencesOf } from "../../../workspace/dotnet/mentions";

/** What a name in code stands for, with the reader of the file that declares it. */
export interface Declared {
  readonly name: Token;
  /** Undefined for a local variable or a parameter. */
  readonly member: MemberSyntax | undefined;
  readonly expressions: Expressions;
}

/** A place where a variable is set. It has no value where that cannot be seen, as with `out` or `|=`. */
export interface Assignment {
  readonly at: Token;
  readonly value: Code | undefined;
}

/** The nearest type that has a member of the name that a node ends with. Undefined where none is known to. */
export function ownerNamedBy(code: Code, expressions: Expressions): Instance | undefined {
  if (code.kind !== "name" && code.kind !== "member" && code.kind !== "setting") return undefined;
  const holders = ifCertain(() =>
    code.kind === "name" ? expressions.typesAround(code.word) : [expressions.holderOf(code)],
  );
  return holders
    ?.flatMap((holder) => (holder?.kind === "named" ? lineageOf(holder) : []))
    .find(({ definition }) => definition.membersNamed(nameOf(code.word)).length > 0);
}

/** For `name`, `Type.name` or `value.name`. Undefined where that is overloaded, or is not the project's own. */
export function declaredAs(code: Code, expressions: Expressions): Declared | undefined {
  const local = code.kind === "name" ? code.local : code;
  if (local?.kind === "variable") return { name: local.word, member: undefined, expressions };
  const word = code.kind === "setting" ? code.word : lastWordOf(code);
  const owner = local?.kind === "function" ? undefined : ownerNamedBy(code, expressions);
  if (!word || !owner || owner.isBuiltIn || owner.keyword === "interface") return undefined;
  const [found, overload] = owner.definition.membersNamed(nameOf(word));
  if (!found || overload || !("name" in found.member)) return undefined;
  const { member, part } = found;
  if (["virtual", "abstract", "override"].some((modifier) => member.modifiers.has(modifier))) return undefined;
  return { name: member.name, member, expressions: expressionsIn(owner.definition.compilation, part.file) };
}

/** Where a local is named, or a member within its type's declaration. A use in code that cannot be read has no node. */
export function usesOf({ name, member, expressions }: Declared): { word: Token; code: Code | undefined }[] {
  const around = member ? declarationAt(expressions.file, name.offset) : expressions.bodyAt(name.offset);
  const [first, last] = [around?.tokens[0], around?.tokens.at(-1)];
  const words = tokensBetween(occurrencesOf(nameOf(name), expressions.file), first?.offset ?? 0, last?.offset ?? -1);
  return words.flatMap((word) => {
    const code = expressions.nodeAt(word);
    if (!code) return word !== name && expressions.isUnread(word.offset) ? { word, code } : [];
    const local = code.kind === "name" ? code.local : code;
    const declaration = local?.kind === "variable" || local?.kind === "function" ? local.word : undefined;
    return declaration === (member ? undefined : name) ? { word, code } : [];
  });
}

export function assignmentsTo(declared: Declared): Assignment[] {
  return usesOf(declared).flatMap(({ word: at, code }): Assignment[] => {
    const parent = code?.parent;
    const hidden = [{ at, value: undefined }];
    if (!code) return hidden;
    // A parameter, or the variable of a loop or a pattern, is set from elsewhere.
    if (code.kind === "variable" && parent?.kind !== "sequence") return hidden;
    if (code.kind === "variable" || code.kind === "setting") return code.value ? [{ at, value: code.value }] : [];
    if (parent?.kind === "assignment" && parent.target === code)
      return parent.operator ? hidden : [{ at, value: parent.value }];
    const isWritten = parent?.kind === "argument" && (/^(ref|out)$/.test(parent.passing) || isDeconstructed(parent));
    return isWritten ? hidden : [];
  });
}

function isDeconstructed({ parent }: Code): boolean {
  return parent?.kind === "tuple" && parent.parent?.kind === "assignment" && parent.parent.target === parent;
}
