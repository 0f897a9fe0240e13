import type { QualifiedName } from "../model/syntax";
import { spell, type Token } from "../model/token";
import { readAngles } from "./angles";

/** Whether a `<` after the name opens template arguments. */
export type TemplateTest = (name: QualifiedName) => boolean;

/** Where only a type can stand, every `<` does. */
export const ANY_TEMPLATE: TemplateTest = () => true;

/** Reads `name`, `a::b::name` or `::name` at an index, and gives the index after it. With a test, `a<b>::name` too. */
export function readQualifiedName(
  tokens: readonly Token[],
  start: number,
  isTemplate?: TemplateTest,
): { name: QualifiedName; end: number } | undefined {
  const rooted = tokens[start]?.text === "::";
  const qualifiers: string[] = [];
  let lists: (readonly Token[] | undefined)[] | undefined;
  let index = rooted ? start + 1 : start;
  for (let token = tokens[index]; token?.kind === "word"; token = tokens[index]) {
    index++;
    const opens = tokens[index]?.text === "<" && token.text !== "operator";
    const angles =
      opens && isTemplate?.({ qualifiers, name: token.text, rooted, arguments: lists }) && readAngles(tokens, index);
    if (angles) {
      lists ??= [];
      lists[qualifiers.length] = angles.inside;
      index = angles.end;
    }
    if (tokens[index]?.text !== "::" || tokens[index + 1]?.kind !== "word") {
      return { name: { qualifiers, name: token.text, rooted, arguments: lists }, end: index };
    }
    qualifiers.push(token.text);
    index += tokens[index + 1]?.text === "template" ? 2 : 1;
  }
  return undefined;
}

export function plainName(name: string): QualifiedName {
  return { qualifiers: [], name, rooted: false };
}

/** What stands in the angle brackets at a name's end. */
export function argumentsOf(name: QualifiedName): readonly Token[] | undefined {
  return name.arguments?.[name.qualifiers.length];
}

/** The `a::b<c>` of `a::b<c>::name`. */
export function holderOf({ qualifiers, rooted, arguments: lists }: QualifiedName): QualifiedName | undefined {
  const name = qualifiers.at(-1);
  if (name === undefined) return undefined;
  return { qualifiers: qualifiers.slice(0, -1), name, rooted, arguments: lists?.slice(0, qualifiers.length) };
}

export function spellName({ qualifiers, name, arguments: lists }: QualifiedName): string {
  const withArguments = (part: string, list: readonly Token[] | undefined): string =>
    list ? `${part}<${spell(list)}>` : part;
  return [...qualifiers, name].map((part, index) => withArguments(part, lists?.[index])).join("::");
}
