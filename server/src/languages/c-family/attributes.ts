import type { Attribute, Language } from "../../model/syntax";
import { closerOf, insideBrackets, splitAtCommas, type Token } from "../../model/token";
import { bareAttributeName } from "../../preprocessor/features";
import { keywordOf } from "./keywords";

/** Reads one attribute specifier in any spelling, and gives the index after it. */
export function readAttributes(
  tokens: readonly Token[],
  index: number,
  language: Language,
): { attributes: Attribute[]; end: number } | undefined {
  const word = tokens[index]?.text ?? "";
  const following = tokens[index + 1]?.text;
  if (word === "[" && following === "[") {
    return { attributes: listed(insideBrackets(tokens, index + 1), "standard"), end: closerOf(tokens, index) + 1 };
  }
  if (following !== "(" || keywordOf(word, language)?.role !== "attribute") return undefined;
  const inside = insideBrackets(tokens, index + 1);
  const end = index + inside.length + 3;
  if (word.endsWith("lignas")) return { attributes: [{ name: "aligned", spelling: "alignas", args: inside }], end };
  if (word.includes("attribute")) return { attributes: listed(inside.slice(1, -1), "gnu"), end };
  return { attributes: word.includes("declspec") ? declspecs(inside) : [], end };
}

/** Reads every attribute specifier in a row. */
export function readAttributeRun(
  tokens: readonly Token[],
  start: number,
  language: Language,
): { attributes: Attribute[]; end: number } {
  const attributes: Attribute[] = [];
  let end = start;
  for (let read = readAttributes(tokens, end, language); read; read = readAttributes(tokens, end, language)) {
    attributes.push(...read.attributes);
    end = read.end;
  }
  return { attributes, end };
}

function listed(tokens: readonly Token[], spelling: "gnu" | "standard"): Attribute[] {
  const usesGnu = tokens[0]?.text === "using" && tokens[2]?.text === ":";
  return splitAtCommas(usesGnu ? tokens.slice(3) : tokens).flatMap((item) => {
    const open = item.findIndex((token) => token.text === "(");
    const name = (open < 0 ? item : item.slice(0, open)).map((token) => token.text).join("");
    // Compilers ignore `[[packed]]` and `[[aligned]]` without their `gnu::`.
    if (spelling === "standard" && !usesGnu && /^(packed|aligned)$/.test(name)) return [];
    return [{ name: bareAttributeName(name), spelling, args: open < 0 ? [] : insideBrackets(item, open) }];
  });
}

function declspecs(tokens: readonly Token[]): Attribute[] {
  if (tokens[0]?.text === "property") return [{ name: "property", spelling: "declspec", args: [] }];
  return tokens.flatMap(({ text }, at): Attribute[] => {
    if (text === "empty_bases") return [{ name: text, spelling: "declspec", args: [] }];
    const aligns = text === "align" && tokens[at + 1]?.text === "(";
    return aligns ? [{ name: "aligned", spelling: "declspec", args: insideBrackets(tokens, at + 1) }] : [];
  });
}

export function onType(attributes: readonly Attribute[]): Attribute[] {
  return attributes.map((attribute) => ({ ...attribute, isOnType: true }));
}
