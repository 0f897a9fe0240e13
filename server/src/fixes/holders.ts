import { cached } from "../model/collections";
import type { Source } from "../model/source";
import { closerOf, findOutsideBrackets, type Token } from "../model/token";
import type { RecordType } from "../model/types";
import { tokenize } from "../preprocessor/lexer";
import { type Macro, parseMacro } from "../preprocessor/macro";
import { outlineOf } from "../preprocessor/outline";
import { wordsIn } from "../workspace/text-scan";
import { unqualified } from "../workspace/view";

/** A file's tokens in every branch, with no macro expanded. An edit has to suit builds that we did not read. */
export interface Code {
  readonly code: readonly Token[];
  readonly macros: readonly Macro[];
}

const codeBySource = new WeakMap<Source, Code>();

export function codeOf(source: Source): Code {
  return cached(codeBySource, source, () => {
    const { directives } = outlineOf(source);
    const code = [undefined, ...directives].flatMap((before, index) =>
      tokenize(source, before?.end ?? 0, directives[index]?.start),
    );
    return { code, macros: directives.flatMap((each) => (each.name === "define" && parseMacro(each.operands)) || []) };
  });
}

export function mentionsAny(source: Source, names: ReadonlySet<string>): boolean {
  return [...names].some((name) => wordsIn(source).has(name));
}

/** The record's names, and those of the types and macros whose definitions mention one of them. */
export function namesHolding(record: RecordType, sources: readonly Source[]): Set<string> {
  const names = new Set([unqualified(record.name).replace(/<.*/, "")]);
  const mentionsOne = (tokens: readonly Token[]): boolean => tokens.some(({ text }) => names.has(text));
  for (let known = 0; known < names.size; ) {
    known = names.size;
    for (const { code, macros } of sources.filter((each) => mentionsAny(each, names)).map(codeOf)) {
      for (const { name, body } of macros) if (mentionsOne(body)) names.add(name);
      for (const definition of definitionsIn(code).filter(mentionsOne))
        for (const name of definedBy(definition)) names.add(name);
    }
  }
  return names;
}

/** A union that has the record as a member, through which its first members may be read as another type's. */
export function unionHolding(record: RecordType, sources: Iterable<Source>): Token | undefined {
  const definer = [...sources].filter(({ file }) => file === record.span.file);
  const own = definer
    .flatMap((source) => definitionsIn(codeOf(source).code))
    .filter((definition) => {
      return definition.some((token) => token.span.offset === record.span.offset) && definition[0]?.text === "typedef";
    });
  const names = new Set([unqualified(record.name), ...own.flatMap(definedBy)]);
  const isMember = (token: Token, at: number, all: readonly Token[]): boolean =>
    (names.has(token.text) && all[at + 1]?.kind === "word") ||
    (token.span.file === record.span.file && token.span.offset === record.span.offset);
  const unions = [...sources]
    .flatMap((source) => definitionsIn(codeOf(source).code))
    .filter(([first]) => first?.text === "union");
  return unions.find((definition) => definition.some(isMember))?.[0];
}

const definitions = new WeakMap<readonly Token[], readonly (readonly Token[])[]>();

function definitionsIn(code: readonly Token[]): readonly (readonly Token[])[] {
  return cached(definitions, code, () =>
    code.flatMap(({ text }, start) =>
      /^(typedef|using|struct|union|class)$/.test(text)
        ? [
            code.slice(
              start,
              findOutsideBrackets(
                code,
                start,
                (token) => /^[;)=]$/.test(token.text) && !(text === "using" && token.text === "="),
              ),
            ),
          ]
        : [],
    ),
  );
}

function definedBy(definition: readonly Token[]): string[] {
  const [first, second] = definition;
  if (first?.text === "using") return [second?.text ?? ""];
  const isTypedef = first?.text === "typedef";
  const names: string[] = [];
  for (let index = 0; index < definition.length; index++) {
    const { kind, text } = definition[index] as Token;
    const next = definition[index + 1]?.text ?? "";
    const isName = isTypedef ? /^([,[{:]?|__attribute__)$/.test(next) : /^([{:]|final)$/.test(next);
    if (kind === "word" && isName && !/^(struct|union|class)$/.test(text)) names.push(text);
    if (text === "{" || text === "[") index = closerOf(definition, index);
  }
  return names;
}
