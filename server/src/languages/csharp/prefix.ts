import { insideBrackets, stepOver, type Token } from "../../model/token";
import { type Attribute, nameOf, type Prefix } from "./syntax";
import { CONTEXTUAL_MODIFIERS, findAtTop, MODIFIERS, splitList } from "./words";

/** The attributes and modifiers at the start of a declaration, and the index after them. */
export function readPrefix(tokens: readonly Token[]): Prefix & { end: number } {
  const attributes: Attribute[] = [];
  let end = 0;
  for (; tokens[end]?.text === "["; end = stepOver(tokens, end))
    attributes.push(...attributesIn(insideBrackets(tokens, end)));
  const start = (tokens[end] ?? tokens[0]) as Token;
  const modifiers = new Set<string>();
  for (; isModifier(tokens, end); end++) modifiers.add((tokens[end] as Token).text);
  return { attributes, modifiers, start, end };
}

export function isModifier(tokens: readonly Token[], index: number): boolean {
  const text = tokens[index]?.text ?? "";
  if (!CONTEXTUAL_MODIFIERS.has(text)) return MODIFIERS.has(text);
  const next = tokens[index + 1];
  return next?.text === "(" || (next?.kind === "word" && !/^[;=,{]?$/.test(tokens[index + 2]?.text ?? ""));
}

export function attributesIn(list: readonly Token[]): Attribute[] {
  const target = list[0] && list[1]?.text === ":" ? nameOf(list[0]) : undefined;
  return splitList(list.slice(target ? 2 : 0)).flatMap((tokens) => {
    const open = findAtTop(tokens, 0, (text) => text === "(" || text === "<");
    const name = tokens[open - 1];
    if (!name) return [];
    const positional: Token[][] = [];
    const named = new Map<string, Token[]>();
    for (const argument of tokens[open]?.text === "(" ? splitList(insideBrackets(tokens, open)) : []) {
      const [label, sign] = argument;
      if (label && sign?.text === "=") named.set(nameOf(label), argument.slice(2));
      else positional.push(argument.slice(sign?.text === ":" ? 2 : 0));
    }
    return { target, name: nameOf(name).replace(/(?<=.)Attribute$/, ""), tokens, positional, named };
  });
}
