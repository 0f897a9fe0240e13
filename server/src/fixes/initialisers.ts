import { cached, unique } from "../model/collections";
import type { Source, Span } from "../model/source";
import { closerOf, findOutsideBrackets, openerBefore, type Token } from "../model/token";
import type { RecordType } from "../model/types";
import { tokenize } from "../preprocessor/lexer";
import { wordsIn } from "../workspace/text-scan";
import { unqualified } from "../workspace/view";
import type { Workspace } from "../workspace/workspace";

const NAMES_A_TYPE = /^(typedef|using|struct|union|class|define)$/;
const OPENS_NO_LIST = /^(struct|union|class|enum|namespace|extern|else|do|try|const|noexcept|override|final)$/;

const tokensBySource = new WeakMap<Source, readonly Token[]>();
const tokensOf = (source: Source): readonly Token[] => cached(tokensBySource, source, () => tokenize(source));

/**
 * A place where a record may get its values by position, which a new or a moved member would shift. It reads the text of
 * every branch, and errs towards finding one: a record can be initialised inside another without its name in sight.
 * With `byName`, C++'s designators count too, since they must come in the members' order.
 */
export function positionalInitialiser(record: RecordType, workspace: Workspace, byName = false): Span | undefined {
  const definer = workspace.files.source(record.span.file.path);
  const readers = definer ? [...workspace.graph.reaching(definer)] : [];
  // A reader's other headers may hold the record by value too.
  const sources = unique(readers.flatMap((reader) => [...workspace.graph.reachedFrom(reader)]));
  const names = namesHolding(record, sources);
  const isCpp = readers.some(
    (reader) => workspace.languageOf(reader) !== "c" && workspace.languageOf(reader) !== "opencl",
  );
  for (const source of sources.filter((each) => readers.includes(each) || mentionsAny(each, names))) {
    const tokens = tokensOf(source);
    for (let open = 0; open < tokens.length; open++) {
      if (isCpp && isConstructed(tokens, open, names)) return tokens[open]?.span;
      if (tokens[open]?.text !== "{" || !opensList(tokens, open, isCpp)) continue;
      const close = closerOf(tokens, open);
      const list = tokens.slice(open, close + 1);
      if (dependsOnOrder(list, byName && isCpp) && mayBeOf(names, tokens, open, isCpp)) return tokens[open]?.span;
      open = close;
    }
  }
  return undefined;
}

function mentionsAny(source: Source, names: ReadonlySet<string>): boolean {
  return [...names].some((name) => wordsIn(source).has(name));
}

/** The record's names, and those of the types and macros whose definitions mention one of them. */
function namesHolding(record: RecordType, sources: readonly Source[]): Set<string> {
  const names = new Set([unqualified(record.name)]);
  for (let known = 0; known < names.size; ) {
    known = names.size;
    for (const source of sources.filter((each) => mentionsAny(each, names))) {
      const tokens = tokensOf(source);
      tokens.forEach(({ text }, start) => {
        if (!NAMES_A_TYPE.test(text)) return;
        const definition = definitionFrom(tokens, start);
        if (definition.some((token) => names.has(token.text)))
          for (const name of definedBy(definition)) names.add(name);
      });
    }
  }
  return names;
}

function definitionFrom(tokens: readonly Token[], start: number): readonly Token[] {
  const { text, source, offset } = tokens[start] as Token;
  const lineEnd = text === "define" ? source.text.indexOf("\n", offset) >>> 0 : Number.POSITIVE_INFINITY;
  const ends = (token: Token): boolean => token.offset > lineEnd || (text !== "define" && /^[;)]$/.test(token.text));
  return tokens.slice(start, findOutsideBrackets(tokens, start, ends));
}

function definedBy(definition: readonly Token[]): string[] {
  const [first, second] = definition;
  if (first?.text === "define" || first?.text === "using") return [second?.text ?? ""];
  const followers = first?.text === "typedef" ? /^[,[{:]?$/ : /^([{:]|final)$/;
  const names: string[] = [];
  for (let index = 0; index < definition.length; index++) {
    const { kind, text } = definition[index] as Token;
    const next = definition[index + 1]?.text ?? "";
    const isTag = !/^(struct|union|class)$/.test(text);
    if (kind === "word" && isTag && (followers.test(next) || (first?.text === "typedef" && /^_/.test(next))))
      names.push(text);
    if (text === "{" || text === "[") index = closerOf(definition, index);
  }
  return names;
}

/** Whether a brace starts values, and not a block or a definition. */
function opensList(tokens: readonly Token[], open: number, isCpp: boolean): boolean {
  const before = tokens[open - 1];
  if (/^(=|return|\(|,)$/.test(before?.text ?? "")) return true;
  const close = closerOf(tokens, open);
  if (findOutsideBrackets(tokens, open + 1, ({ text }) => text === ";" || text === "}") < close) return false;
  const head = statementBefore(tokens, open);
  if (head.some(({ text }) => text === "define")) return true;
  if (before?.text === ")")
    return tokens[openerBefore(tokens, open - 1) - 1]?.kind !== "word" || head.some(({ text }) => text === "return");
  const isDefinition =
    head.some(({ text }) => /^(enum|namespace)$/.test(text)) || OPENS_NO_LIST.test(before?.text ?? "");
  return isCpp && !isDefinition && (before?.kind === "word" || /^[>\]]$/.test(before?.text ?? ""));
}

/** `{}` and `{ 0 }` clear a record in any order, and so do designators. */
function dependsOnOrder(list: readonly Token[], byName: boolean): boolean {
  return list.some(({ text }, index) => {
    const [next, after] = [list[index + 1]?.text, list[index + 2]?.text];
    if (text === "{" && next === "0" && after === "}") return false;
    const startsValue = text === "{" || (text === "," && list[openerBefore(list, index)]?.text === "{");
    return startsValue && next !== "}" && next !== "{" && next !== "[" && (next !== "." || byName);
  });
}

function mayBeOf(names: ReadonlySet<string>, tokens: readonly Token[], open: number, isCpp: boolean): boolean {
  const head = statementBefore(tokens, open);
  if (head.some(({ text }) => names.has(text) || /^(define|auto|decltype|typeof|__typeof__)$/.test(text))) return true;
  // `struct { ... } all[] = {` has its type before the statement that we see, and C++ needs none in sight.
  const afterBody = tokens[open - head.length - 1]?.text === "}" && head[1]?.kind !== "word";
  const [first, second] = head;
  const isDeclaration =
    first?.kind === "word" &&
    first.text !== "return" &&
    (second?.kind === "word" || /^(\*|::|<)$/.test(second?.text ?? ""));
  const isArgument = /^[(,]$/.test(head.at(-1)?.text ?? "");
  return afterBody || isArgument || (isCpp && !isDeclaration);
}

/** C++ also fills an aggregate from round brackets, and takes one apart by position in `auto [a, b]`. */
function isConstructed(tokens: readonly Token[], at: number, names: ReadonlySet<string>): boolean {
  const text = tokens[at]?.text ?? "";
  if (text === "auto") return tokens[tokens[at + 1]?.text.startsWith("&") ? at + 2 : at + 1]?.text === "[";
  return names.has(text) && tokens[at + 1]?.text === "(" && !/^[*)]$/.test(tokens[at + 2]?.text ?? "");
}

/** The tokens from the start of the statement, with the earlier initialisers of `T a = {...}, b = {` stepped over. */
function statementBefore(tokens: readonly Token[], end: number): readonly Token[] {
  let start = end;
  for (; start > 0; start--) {
    const text = tokens[start - 1]?.text;
    if (text === "}" && tokens[start]?.text === ",") start = Math.max(openerBefore(tokens, start - 1), 0) + 1;
    else if (text === ";" || text === "{" || text === "}") break;
  }
  return tokens.slice(start, end);
}
