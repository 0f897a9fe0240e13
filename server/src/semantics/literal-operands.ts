import { charactersOf, characterValue, elementCount, encodingOf, readNumber } from "../expressions/literals";
import type { Language } from "../model/syntax";
import type { Token } from "../model/token";
import { type IntegerType, integer } from "../model/types";
import { type Context, NOT_CONSTANT, type Operand } from "./context";
import { converted, formatOf, INT, typeOfLiteral } from "./conversions";
import { keywordType } from "./keyword-types";

const FLOAT_SUFFIXES: Readonly<Record<string, "float" | "long double">> = { f: "float", l: "long double" };
const WIDE_CHARACTERS: Readonly<Record<string, string>> = { L: "wchar_t", u: "char16_t", U: "char32_t" };

export function numberOperand(token: Token, context: Context): Operand {
  const literal = readNumber(token.text);
  if (literal.kind === "integer") return { type: typeOfLiteral(literal, context), value: literal.value };
  const name = FLOAT_SUFFIXES[literal.suffix] ?? "double";
  return converted({ type: INT, value: literal.value }, { kind: "float", name }, context);
}

export function characterOperand(token: Token, language: Language, context: Context): Operand {
  const isInt = encodingOf(token) === "" && (language !== "cpp" || charactersOf(token).length > 1);
  return {
    type: isInt ? INT : characterType(token, context),
    value: characterValue(token, context.target.charIsSigned),
  };
}

export function stringOperand(tokens: readonly Token[], context: Context): Operand {
  const element = characterType(tokens.find((token) => encodingOf(token) !== "") ?? (tokens[0] as Token), context);
  const { bits } = formatOf(element, context);
  const count = tokens.reduce((sum, token) => sum + elementCount(token, bits), 1);
  return { type: { kind: "array", element, count }, value: NOT_CONSTANT };
}

function characterType(literal: Token, { target }: Context): IntegerType {
  const wide = keywordType(WIDE_CHARACTERS[encodingOf(literal)] ?? "", target);
  return wide?.kind === "integer" ? wide : { ...integer("char", target.charIsSigned), ownName: "char" };
}
