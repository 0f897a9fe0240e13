import type { QualifiedName } from "../model/syntax";
import type { Token } from "../model/token";

/** Reads `name`, `a::b::name` or `::name` at an index, and gives the index after it. */
export function readQualifiedName(
  tokens: readonly Token[],
  start: number,
): { name: QualifiedName; end: number } | undefined {
  const rooted = tokens[start]?.text === "::";
  const qualifiers: string[] = [];
  let index = rooted ? start + 1 : start;
  for (let token = tokens[index]; token?.kind === "word"; token = tokens[index]) {
    if (tokens[index + 1]?.text !== "::" || tokens[index + 2]?.kind !== "word") {
      return { name: { qualifiers, name: token.text, rooted }, end: index + 1 };
    }
    qualifiers.push(token.text);
    index += 2;
  }
  return undefined;
}

export function plainName(name: string): QualifiedName {
  return { qualifiers: [], name, rooted: false };
}

export function spellName({ qualifiers, name }: QualifiedName): string {
  return [...qualifiers, name].join("::");
}
