import { Unresolved } from "../../model/certainty";
import { bodyOf } from "./bodies";
import { withHoles } from "./parser-text";
import { type FileSyntax, type MemberSyntax, nameOf } from "./syntax";
import { isInNameof, nodesAround } from "./tree";

/**
 * Whether a member's code uses a name from outside itself, such as a parameter of the primary constructor. An
 * initialiser does not count, since it runs in the constructor.
 */
export function usesOuterName(member: MemberSyntax, name: string, file: FileSyntax): boolean | Unresolved {
  if (member.kind === "field" || member.kind === "constructor" || member.modifiers.has("static")) return false;
  const code = withHoles(member.kind === "property" ? member.accessors : member.tokens);
  const words = code.filter((token) => token.kind === "word" && nameOf(token) === name);
  if (words.length === 0) return false;
  const { named, problem } = bodyOf(member.tokens, file);
  if (problem) return new Unresolved(`cannot tell whether '${name}' is stored: ${problem.reason}`);
  return words.some(({ offset }) => {
    const use = named.get(offset);
    if (use?.kind !== "name" || use.local || isInNameof(use)) return false;
    return name !== "value" || !nodesAround(use).some((node) => node.kind === "function" && node.role === "set");
  });
}
