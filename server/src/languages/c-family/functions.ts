import type { Language } from "../../model/syntax";
import { findOutsideBrackets, insideBrackets, splitAtCommas, stepOver, type Token } from "../../model/token";
import { isKernelKeyword, keywordOf } from "./keywords";

export interface Signature {
  readonly name: Token;
  readonly isKernel: boolean;
  readonly parameters: () => Token[][];
  readonly block: Token;
}

/** Finds a function definition's parts. It needs no more of the tokens than that, so unknown macros do no harm. */
export function signatureOf(tokens: readonly Token[], language: Language): Signature | undefined {
  const block = tokens.at(-1);
  if (block?.kind !== "block") return undefined;
  let open = -1;
  for (let index = 0; index < tokens.length; index = stepOver(tokens, index)) {
    const [previous, text] = [tokens[index - 1], tokens[index]?.text];
    if (text === "=" && previous?.text !== "operator") return undefined;
    // What follows is a constructor's initialisers.
    if (text === ":" && open >= 0) break;
    if (text === "(" && previous?.kind === "word" && !keywordOf(previous.text, language)) open = index;
  }
  const name = tokens[open - 1];
  if (!name) return undefined;
  const isKernel = language === "opencl" && findOutsideBrackets(tokens, 0, ({ text }) => isKernelKeyword(text)) < open;
  const parameters = (): Token[][] =>
    splitAtCommas(insideBrackets(tokens, open)).filter((part) => part.length !== 1 || part[0]?.text !== "void");
  return { name, isKernel, parameters, block };
}
