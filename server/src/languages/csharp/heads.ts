import { spell, stepOver, type Token } from "../../model/token";
import { type Form, readHead, type TypeShape } from "./grammar";
import { nameOf, type TypeSyntax } from "./syntax";
import { afterTypeArguments, findAtTop, isIdentifier, RESERVED, TYPE_KEYWORDS } from "./words";

export interface Head {
  readonly type: TypeSyntax;
  readonly typeText: string;
  readonly name: Token;
}

/** A type and the name that it is given. Undefined if the tokens are anything else. */
export function headOf(tokens: readonly Token[], form: Form): Head | undefined {
  const { words, origins } = skeletonOf(tokens);
  const shape = readHead(words, form);
  const name = shape && origins[shape.name];
  if (!shape || !name || !isIdentifier(name)) return undefined;
  const typeText = spell(tokens.slice(0, tokens.indexOf(origins[shape.typeEnd] as Token)));
  return { type: typeOf(shape.type, origins, tokens), typeText, name };
}

/** Undefined if the tokens are not a type. */
export function typeIn(tokens: readonly Token[]): TypeSyntax | undefined {
  const { words, origins } = skeletonOf(tokens);
  const shape = readHead([...words, "x"], "field");
  return shape?.name === words.length ? typeOf(shape.type, origins, tokens) : undefined;
}

function skeletonOf(tokens: readonly Token[]): { words: string[]; origins: Token[] } {
  const words: string[] = [];
  const origins: Token[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] as Token;
    origins.push(token);
    if (token.text === "delegate" && tokens[index + 1]?.text === "*") {
      // A function pointer's signature cannot change its size, so the whole is one word.
      const open = findAtTop(tokens, index, (text) => text === "<");
      words.push("x");
      index = (afterTypeArguments(tokens, open) ?? tokens.length) - 1;
    } else if (token.kind === "word") words.push(RESERVED.has(token.text) ? "@" : "x");
    else words.push(/^([<>()[\],.?*]|::)$/.test(token.text) ? token.text : "@");
  }
  return { words, origins };
}

function functionPointerAt(keyword: Token, tokens: readonly Token[]): TypeSyntax {
  let open = tokens.indexOf(keyword);
  while (open < tokens.length && tokens[open]?.text !== "<") open = stepOver(tokens, open);
  const end = afterTypeArguments(tokens, open) ?? open;
  return { kind: "function-pointer", keyword, signature: tokens.slice(open + 1, end - 1) };
}

function typeOf(shape: TypeShape, origins: readonly Token[], tokens: readonly Token[]): TypeSyntax {
  const inner = (each: TypeShape): TypeSyntax => typeOf(each, origins, tokens);
  if (shape.kind === "tuple") return { kind: "tuple", elements: shape.elements.map(inner) };
  if (shape.kind !== "name") return { kind: shape.kind, of: inner(shape.of) };
  const parts = shape.parts.map(({ word, args }) => {
    const token = origins[word] as Token;
    return { token, name: nameOf(token), args: args.map(inner) };
  });
  const first = parts[0]?.token.text ?? "";
  if (parts[0] && first === "delegate") return functionPointerAt(parts[0].token, tokens);
  if (TYPE_KEYWORDS.has(first) && parts.length === 1) return { kind: "keyword", name: first };
  const rooted = shape.hasAlias && first === "global";
  return { kind: "name", parts: rooted ? parts.slice(1) : parts, rooted };
}
