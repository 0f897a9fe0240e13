import { readAngles, splitList, stepOverAngles } from "../../expressions/angles";
import { ANY_TEMPLATE, readQualifiedName } from "../../expressions/names";
import type { TemplateParameter } from "../../model/syntax";
import { stepOver, type Token } from "../../model/token";
import { keywordOf } from "./keywords";

export interface TemplateHead {
  readonly parameters: readonly TemplateParameter[];
  readonly isConstrained: boolean;
  /** Where the declaration itself starts. */
  readonly end: number;
}

/** Reads every `template <...>` in front of a declaration, as one list. Undefined if there is none. */
export function readTemplateHead(tokens: readonly Token[]): TemplateHead | undefined {
  const parameters: TemplateParameter[] = [];
  let isConstrained = false;
  let end = 0;
  while (tokens[end]?.text === "template" && tokens[end + 1]?.text === "<") {
    const angles = readAngles(tokens, end + 1);
    if (!angles) break;
    parameters.push(...splitList(angles.inside).map(readParameter));
    end = angles.end;
    for (let joiner = /^requires$/; joiner.test(tokens[end]?.text ?? ""); joiner = /^(&&|\|\||and|or)$/) {
      isConstrained = true;
      end = afterConstraint(tokens, end + 1);
    }
  }
  return end > 0 ? { parameters, isConstrained, end } : undefined;
}

function afterConstraint(tokens: readonly Token[], start: number): number {
  if (tokens[start]?.text !== "requires")
    return readQualifiedName(tokens, start, ANY_TEMPLATE)?.end ?? stepOver(tokens, start);
  return stepOver(tokens, tokens[start + 1]?.text === "(" ? stepOver(tokens, start + 1) : start + 1);
}

/** Splits a parameter, of a template or of a function, from its default. */
export function withoutDefault(tokens: readonly Token[]): { own: Token[]; fallback: Token[] | undefined } {
  let end = 0;
  while (end < tokens.length && tokens[end]?.text !== "=") end = stepOverAngles(tokens, end);
  return { own: tokens.slice(0, end), fallback: end < tokens.length ? tokens.slice(end + 1) : undefined };
}

function readParameter(tokens: readonly Token[]): TemplateParameter {
  const { own, fallback } = withoutDefault(tokens);
  const dots = own.slice(-2).find(({ text }) => text === "...");
  const words = own.filter((token) => token !== dots);
  // In `int (*Name)(int)` the name stands inside the type.
  const star = words.findIndex(
    ({ text }, at) => text === "*" && words[at + 2]?.text === ")" && words[at + 3]?.text === "(",
  );
  if (star > 0 && words[star + 1]?.kind === "word")
    return { kind: "value", name: words[star + 1]?.text, isPack: false, type: words.toSpliced(star + 1, 1), fallback };
  const [first, last] = [words[0]?.text ?? "", words.at(-1)];
  const isNamed =
    words.length > 1 && last?.kind === "word" && !keywordOf(last.text, "cpp") && words.at(-2)?.text !== "::";
  const type = isNamed ? words.slice(0, -1) : words;
  const isType = type.length === 1 && (first === "class" || first === "typename");
  const plainKind = isType ? "type" : "value";
  const kind = first === "template" ? "template" : plainKind;
  return { kind, name: isNamed ? last.text : undefined, isPack: dots !== undefined, type, fallback };
}
