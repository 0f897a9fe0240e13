import type { NamespaceName } from "../../model/syntax";
import type { Token } from "../../model/token";
import { readAttributeRun } from "./attributes";

/** The namespaces that a heading such as `namespace a::inline b` opens. None for an alias or any other declaration. */
export function namespacesOpenedBy(tokens: readonly Token[]): NamespaceName[] {
  let isInline = tokens[0]?.text === "inline";
  const keyword = isInline ? 1 : 0;
  if (tokens[keyword]?.text !== "namespace" || tokens[2]?.text === "=") return [];
  const names: NamespaceName[] = [];
  let index = readAttributeRun(tokens, keyword + 1, "cpp").end;
  for (let token = tokens[index]; token?.kind === "word"; token = tokens[++index]) {
    if (token.text !== "inline") names.push({ name: token.text, isInline });
    isInline = token.text === "inline";
    if (!isInline && tokens[++index]?.text !== "::") break;
  }
  return names;
}
