import { splitList, stepOverAngles } from "../../expressions/angles";
import { ANY_TEMPLATE, holderOf, readQualifiedName } from "../../expressions/names";
import type { Language, QualifiedName, TemplateParameter } from "../../model/syntax";
import { findOutsideBrackets, splitAtCommas, stepOver, type Token } from "../../model/token";
import { isKernelKeyword, keywordOf } from "./keywords";
import { readTemplateHead } from "./template-heads";

export interface Signature {
  readonly name: Token;
  readonly holder: QualifiedName | undefined;
  readonly templateParameters: readonly TemplateParameter[];
  readonly isKernel: boolean;
  /** The index of the bracket in front of the parameters. */
  readonly open: number;
  readonly block: Token;
}

const NOT_A_NAME = /^(noexcept|throw|requires)$/;

/** Finds a function definition's parts. It needs no more of the tokens than that, so unknown macros do no harm. */
export function signatureOf(tokens: readonly Token[], language: Language): Signature | undefined {
  const block = tokens.at(-1);
  if (block?.kind !== "block") return undefined;
  const cpp = language === "cpp";
  const head = cpp ? readTemplateHead(tokens) : undefined;
  let found: { name: Token; start: number; open: number } | undefined;
  let start = 0;
  let name: Token | undefined;
  for (let index = head?.end ?? 0; index < tokens.length; index = (cpp ? stepOverAngles : stepOver)(tokens, index)) {
    const [previous, token] = [tokens[index - 1]?.text, tokens[index] as Token];
    const { text } = token;
    if (text === "=" && previous !== "operator") return undefined;
    // What follows is a constructor's initialisers, or the type of the result.
    if (found && (text === ":" || text === "->")) break;
    if (text === "(" && name && !keywordOf(name.text, language) && !NOT_A_NAME.test(name.text))
      // The first brackets of `operator()(...)` are a part of its name.
      found = { name, start, open: name.text === "operator" && previous !== "<<" ? stepOver(tokens, index) : index };
    if (token.kind === "word" && previous !== "::" && previous !== "~") start = index;
    if (text !== "<" && (text !== "<<" || previous !== "operator")) name = token.kind === "word" ? token : undefined;
  }
  if (!found) return undefined;
  const { open } = found;
  const written = cpp ? readQualifiedName(tokens.filter(isNoTilde), found.start, ANY_TEMPLATE)?.name : undefined;
  return {
    name: found.name,
    holder: written && holderOf(written),
    templateParameters: head?.parameters ?? [],
    isKernel: findOutsideBrackets(tokens, 0, ({ text }) => isKernelKeyword(text, language)) < open,
    open,
    block,
  };
}

export function parametersIn(tokens: readonly Token[], cpp: boolean): Token[][] {
  return (cpp ? splitList(tokens) : splitAtCommas(tokens)).filter(
    (part) => part.length !== 1 || part[0]?.text !== "void",
  );
}

function isNoTilde({ text }: Token): boolean {
  return text !== "~";
}
