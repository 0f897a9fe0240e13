import type { Assumption } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { SourceFile } from "../../model/source";
import { closerOf, insideBrackets, openerBefore, stepOver, type Token } from "../../model/token";
import { balanced, withinLimit } from "./brackets";
import type { SymbolTable } from "./directives";
import { lex } from "./lexer";
import { attributesIn, isModifier, readPrefix } from "./prefix";
import { type FileSyntax, type NamespaceSyntax, nameOf, type TypeDeclaration, type TypeKeyword } from "./syntax";
import { afterTypeArguments, findAtTop, isIdentifier, splitList } from "./words";

interface Reading {
  /** The symbols that the file's conditions asked for, with the answers. */
  readonly consulted: ReadonlyMap<string, string>;
  readonly syntax: FileSyntax;
}

const readings = new WeakMap<SourceFile, Reading[]>();

/** A file's namespaces and types, whose members are parsed on demand. Builds that agree on its symbols share it. */
export function outlineOf(file: SourceFile, symbols: SymbolTable, doubt?: Assumption): FileSyntax {
  const answer = (name: string): string => JSON.stringify(symbols(name));
  const known = cached(readings, file, () => []);
  const same = known.find(
    ({ consulted, syntax }) => syntax.doubt === doubt && [...consulted].every(([name, was]) => answer(name) === was),
  );
  if (same) return same.syntax;
  const consulted = new Map<string, string>();
  const { tokens, conditionals, damage, cutAt } = lex(file, (name) => {
    consulted.set(name, answer(name));
    return symbols(name);
  });
  const root = { name: "", outer: undefined, usings: [], from: 0, to: Number.POSITIVE_INFINITY };
  const tooDeep: number[] = [];
  const syntax: FileSyntax = {
    file,
    tokens: withinLimit(balanced(tokens, damage), tooDeep),
    conditionals,
    doubt,
    damage: damage.concat(tooDeep),
    tooDeep,
    cutAt,
    namespaces: [root],
    types: [],
    attributes: [],
    statements: [],
  };
  readBody(syntax.tokens, { file: syntax, namespace: root, outer: undefined });
  known.push({ consulted, syntax });
  return syntax;
}

type Place = Pick<TypeDeclaration, "file" | "namespace" | "outer">;

function readBody(tokens: readonly Token[], start: Place): void {
  let place = start;
  const { file, outer } = place;
  for (let index = 0; index < tokens.length; ) {
    if (!outer && tokens[index]?.text === "[" && /^@?(assembly|module)$/.test(tokens[index + 1]?.text ?? "")) {
      file.attributes.push(...attributesIn(insideBrackets(tokens, index)));
      index = stepOver(tokens, index);
      continue;
    }
    const chunk = tokens.slice(index, endOfDeclaration(tokens, index));
    index += chunk.length;
    const keyword = outer ? chunk.length : findAtTop(chunk, 0, (text) => text === "namespace");
    if (keyword < chunk.length) {
      const end = findAtTop(chunk, keyword, (text) => text === "{" || text === ";");
      const isBlock = chunk[end]?.text === "{";
      const inner = { ...place, namespace: declareNamespace(chunk, keyword, end, place) };
      if (isBlock) readBody(insideBrackets(chunk, end), inner);
      else place = inner;
    } else if (outer || !readUsing(chunk, place.namespace)) readDeclaration(chunk, place);
  }
}

/** The index after a declaration's semicolon or closing brace. */
export function endOfDeclaration(tokens: readonly Token[], start: number): number {
  let hasValue = false;
  for (let index = start; index < tokens.length; ) {
    const { text } = tokens[index] as Token;
    hasValue ||= text === "=>" || (text === "=" && tokens[index - 2]?.text !== "operator");
    index = stepOver(tokens, index);
    if (text === ";" || (text === "{" && !hasValue && tokens[index]?.text !== "=")) return index;
  }
  return tokens.length;
}

function declareNamespace(chunk: readonly Token[], keyword: number, end: number, place: Place): NamespaceSyntax {
  let { namespace } = place;
  const from = (chunk[keyword] as Token).offset;
  const to = chunk[end]?.text === "{" ? (chunk.at(-1) as Token).offset : Number.POSITIVE_INFINITY;
  for (const word of chunk.slice(keyword + 1, end).filter(isIdentifier)) {
    const name = namespace.name ? `${namespace.name}.${nameOf(word)}` : nameOf(word);
    namespace = { name, outer: namespace, usings: [], from, to };
    place.file.namespaces.push(namespace);
  }
  return namespace;
}

function readUsing(chunk: readonly Token[], { usings }: NamespaceSyntax): boolean {
  const isGlobal = chunk[0]?.text === "global";
  if (chunk[Number(isGlobal)]?.text !== "using" || chunk.at(-1)?.text !== ";") return false;
  const words = chunk.slice(Number(isGlobal) + 1, -1);
  const rest = words.filter(({ text }) => text !== "static" && text !== "unsafe");
  const alias = rest[1]?.text === "=" ? rest[0] : undefined;
  // `using var x = ...;` and `using (...)` are statements.
  if (!alias && rest.some(({ text }) => text === "=" || text === "(")) return false;
  usings.push({ alias, isGlobal, isStatic: words[0]?.text === "static", target: rest.slice(alias ? 2 : 0) });
  return true;
}

function readDeclaration(chunk: readonly Token[], place: Place): void {
  const keyword = typeKeywordIn(chunk);
  // Whatever comes before a type's own attributes and modifiers is another declaration, not yet finished.
  let start = keyword ?? chunk.length;
  if (keyword !== undefined) {
    while (isModifier(chunk, start - 1) || chunk[start - 1]?.text === "record") start--;
    while (chunk[start - 1]?.text === "]") start = openerBefore(chunk, start - 1);
  }
  const own = chunk.slice(0, start);
  if (place.outer && start > 0 && chunk[0]?.text !== ";") place.outer.members.push(own);
  const isStatement = !place.outer && !place.namespace.outer && chunk[1]?.text !== "alias";
  if (isStatement) for (const token of own) place.file.statements.push(token);
  if (keyword !== undefined) readType(chunk.slice(start), keyword - start, place);
}

function typeKeywordIn(chunk: readonly Token[]): number | undefined {
  let found: number | undefined;
  for (let index = 0; index < chunk.length; index = stepOver(chunk, index)) {
    const { text } = chunk[index] as Token;
    if (/^(=|=>|where|\{)$/.test(text)) break;
    const next = chunk[index + 1];
    const declares =
      text === "delegate"
        ? next?.text !== "*"
        : /^(struct|class|interface|enum|record)$/.test(text) && isIdentifier(next);
    if (declares) found = index;
  }
  return found;
}

function readType(tokens: readonly Token[], keywordAt: number, place: Place): void {
  const word = (tokens[keywordAt] as Token).text;
  const nameAt = word === "delegate" ? delegateNameIn(tokens, keywordAt) : keywordAt + 1;
  const name = tokens[nameAt];
  if (!name) return;
  const afterName = afterTypeArguments(tokens, nameAt + 1) ?? nameAt + 1;
  const body = findAtTop(tokens, afterName, (text) => text === "{" || text === ";");
  const header = tokens.slice(afterName, body);
  const constraints = findAtTop(header, 0, (text) => text === "where");
  const bases = splitList(header.slice(findAtTop(header, 0, (text) => text === ":") + 1, constraints)).map((base) =>
    base.slice(
      0,
      findAtTop(base, 0, (text) => text === "("),
    ),
  );
  const isValue = (at: number): boolean =>
    header[at - 1]?.text === "where" && /^(struct|unmanaged)$/.test(header[at + 2]?.text ?? "");
  const declaration: TypeDeclaration = {
    ...readPrefix(tokens),
    ...place,
    keyword: word === "record" ? "class" : (word as TypeKeyword),
    isRecord: word === "record" || tokens[keywordAt - 1]?.text === "record",
    name,
    tokens,
    typeParameters: splitList(tokens.slice(nameAt + 2, afterName - 1)).map((part) => nameOf(part.at(-1) ?? name)),
    valueParameters: header.filter((_, at) => isValue(at)).map(nameOf),
    parameters: header[0]?.text === "(" ? insideBrackets(header, 0) : [],
    header: tokens.slice(keywordAt, body),
    base: bases[0],
    bases,
    members: [],
    nested: [],
  };
  place.file.types.push(declaration);
  place.outer?.nested.push(declaration);
  if (tokens[body]?.text !== "{") return;
  const inside = tokens.slice(body + 1, closerOf(tokens, body));
  if (word === "enum") for (const member of splitList(inside)) declaration.members.push(member);
  else readBody(inside, { ...place, outer: declaration });
}

/** The last name that brackets follow, since the result may be a tuple or a function pointer. */
function delegateNameIn(tokens: readonly Token[], keywordAt: number): number {
  let nameAt = -1;
  for (let index = keywordAt + 1; index < tokens.length && tokens[index]?.text !== "where"; ) {
    const next = afterTypeArguments(tokens, index + 1) ?? stepOver(tokens, index);
    if (isIdentifier(tokens[index]) && tokens[next]?.text === "(") nameAt = index;
    index = next;
  }
  return nameAt;
}
