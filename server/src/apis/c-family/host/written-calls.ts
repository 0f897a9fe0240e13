import { cached } from "../../../model/collections";
import type { Source } from "../../../model/source";
import { insideBrackets, splitAtCommas, type Token } from "../../../model/token";
import { tokenize } from "../../../preprocessor/lexer";
import { wordsIn } from "../../../workspace/text-scan";

/** A name with brackets after it, as a file has it before any preprocessing. */
export interface WrittenCall {
  readonly isMethod: boolean;
  readonly args: readonly (readonly Token[])[];
}

const known = new WeakMap<Source, Map<string, readonly WrittenCall[]>>();

/** The calls of a name in whichever branch of a conditional. Its declarations look like calls, and are among them. */
export function writtenCallsOf(name: string, source: Source): readonly WrittenCall[] {
  if (!source.text.includes(name) || !wordsIn(source).has(name)) return [];
  const find = (): WrittenCall[] =>
    tokenize(source).flatMap(({ text }, at, tokens) => {
      if (text !== name || tokens[at + 1]?.text !== "(") return [];
      const inside = insideBrackets(tokens, at + 1);
      const isMethod = [".", "->"].includes(tokens[at - 1]?.text ?? "");
      return { isMethod, args: inside.length > 0 ? splitAtCommas(inside) : [] };
    });
  const byName = cached(known, source, () => new Map());
  return cached(byName, name, find);
}

const NULLS = ["NULL", "nullptr", "0"];

/** For each call that builds an OpenCL program, the arguments that may be its options. */
export function buildArgumentsIn(source: Source): (readonly (readonly Token[])[])[] {
  const ofApi = ["clBuildProgram", "clCompileProgram"].flatMap((name) => writtenCallsOf(name, source));
  const ofBindings = writtenCallsOf("build", source).filter(({ isMethod }) => isMethod);
  return [...ofApi.map(({ args }) => args.slice(3, 4)), ...ofBindings.map(({ args }) => args)];
}

/** Whether an argument is text that is spelt out, or a null pointer. */
export function isLiteral(argument: readonly Token[]): boolean {
  return argument.every(({ kind, text }) => kind === "string" || NULLS.includes(text));
}
