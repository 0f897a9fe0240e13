import { readMember } from "../../languages/csharp/members";
import { ifCertain } from "../../model/certainty";
import { assemblyAttribute, attributeCalled, defaultCharSetOf, optionOf } from "../../semantics/csharp/attributes";
import { scopeIn } from "../../semantics/csharp/scope";
import type { CsType } from "../../semantics/csharp/types";
import type { Import } from "./imports";

/** A delegate that an import passes, as the declaration of a function that native code calls. */
export function callbackIn(type: CsType, entry: Import): Import | undefined {
  if (type.kind !== "named" || type.keyword !== "delegate" || type.isBuiltIn) return undefined;
  const [part] = type.definition.parts;
  // Without its keyword, a delegate reads as a method.
  const keyword = part.tokens.findIndex(({ text }) => text === "delegate");
  const [method] = readMember(part.tokens.toSpliced(keyword, 1));
  const scope = scopeIn(type, part);
  const given = attributeCalled("UnmanagedFunctionPointer", part.attributes, scope)?.named.get("CharSet");
  const charSet = ifCertain(() => (given ? optionOf(given, "CharSet", scope) : defaultCharSetOf(scope)));
  const isDisabled = assemblyAttribute("DisableRuntimeMarshalling", scope) !== undefined;
  if (method?.kind !== "method") return undefined;
  return { ...entry, method, scope, charSet, marshalling: isDisabled ? "none" : "runtime", hidesResult: false };
}
