import { typeIn } from "../../languages/csharp/heads";
import { readMember } from "../../languages/csharp/members";
import { conditionalsOfDeclaration } from "../../languages/csharp/places";
import { readPrefix } from "../../languages/csharp/prefix";
import type { Typed } from "../../languages/csharp/syntax";
import { splitList } from "../../languages/csharp/words";
import { ifCertain } from "../../model/certainty";
import { spell, type Token } from "../../model/token";
import { attributeCalled, defaultCharSetOf, optionOf } from "../../semantics/csharp/attributes";
import { scopeIn } from "../../semantics/csharp/scope";
import type { CsType, FunctionPointer, Instance } from "../../semantics/csharp/types";
import { type Import, marshallingIn } from "./imports";

/** What a delegate's own declaration does not say of the function that it stands for. */
export type Origin = Pick<Import, "assembly" | "library" | "entryPoint" | "isExact" | "loadedAt">;

/** A delegate or a `delegate*` that an import passes, as the declaration of a function. */
export function callbackIn(type: CsType, entry: Origin): Import | undefined {
  if (type.kind === "pointer") return type.function && ofFunctionPointer(type.function, entry);
  return isOwnDelegate(type) ? ofDelegate(type, entry) : undefined;
}

/** `IntPtr` and `void*` may hold a function's address, but do not say what it takes. */
export function isBareAddress(type: CsType): boolean {
  return type.kind === "pointer" ? !type.function : type.kind === "primitive" && /^nu?int$/.test(type.name);
}

export function isOwnDelegate(type: CsType): type is Instance {
  return type.kind === "named" && type.keyword === "delegate" && !type.isBuiltIn;
}

function ofDelegate(type: Instance, entry: Origin): Import | undefined {
  const [part] = type.definition.parts;
  // Without its keyword, a delegate reads as a method.
  const keyword = part.tokens.findIndex(({ text }) => text === "delegate");
  const [method] = readMember(part.tokens.toSpliced(keyword, 1));
  if (method?.kind !== "method") return undefined;
  const assumed = conditionalsOfDeclaration(part.file, part.tokens).flatMap((each) => each.assumed);
  const scope = scopeIn(type, part, assumed);
  const given = attributeCalled("UnmanagedFunctionPointer", part.attributes, scope)?.named.get("CharSet");
  const charSet = ifCertain(() => (given ? optionOf(given, "CharSet", scope) : defaultCharSetOf(scope)));
  return { ...entry, method, scope, charSet, marshalling: marshallingIn(scope), hidesResult: false };
}

function ofFunctionPointer({ syntax, scope: around }: FunctionPointer, entry: Origin): Import | undefined {
  const values = splitList(syntax.signature).map(unnamedValue);
  const result = values.pop();
  if (!result) return undefined;
  const tokens = syntax.signature;
  const method = { ...result, kind: "method", tokens, typeParameters: [], parameters: () => values } as const;
  const scope = { ...around, assumed: [...around.assumed] };
  return { ...entry, method, scope, charSet: "Ansi", marshalling: marshallingIn(scope), hidesResult: false };
}

/** A value of a `delegate*` has no name, so the first word of its type stands in for one. */
function unnamedValue(tokens: readonly Token[]): Typed | undefined {
  const prefix = readPrefix(tokens);
  const written = tokens.slice(prefix.end);
  const [type, name] = [typeIn(written), written[0]];
  return type && name && { ...prefix, type, typeText: spell(written), name, isUnnamed: true };
}
