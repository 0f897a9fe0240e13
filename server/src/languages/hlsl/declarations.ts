import { Unresolved } from "../../model/certainty";
import { LIMITS } from "../../model/limits";
import { closerOf, depthOf, findOutsideBrackets, spell, splitAtCommas, stepOver, type Token } from "../../model/token";
import { MATRIX_PRAGMA } from "../../preprocessor/directives";
import {
  type Prefix,
  readAngles,
  readDeclarators,
  readPrefix,
  readSuffixes,
  readType,
  type TypeSyntax,
  type Variable,
} from "./variables";

/** A struct, a cbuffer or a namespace. */
export interface ScopeSyntax extends Prefix {
  readonly kind: "struct" | "cbuffer" | "tbuffer" | "namespace";
  readonly name: Token;
  readonly end: Token;
  readonly bases: readonly TypeSyntax[];
  readonly register: string | undefined;
  readonly body: readonly Declaration[];
  /** Set where something in its head was not understood. */
  readonly problem: Unresolved | undefined;
}

export interface EnumSyntax {
  readonly kind: "enum";
  readonly name: string | undefined;
  readonly base: TypeSyntax | undefined;
  readonly values: readonly { readonly name: string; readonly value: readonly Token[] }[];
}

export type Declaration =
  | ScopeSyntax
  | EnumSyntax
  /** With the modifier `typedef`, they are names for types. */
  | { readonly kind: "variables"; readonly variables: readonly Variable[] }
  | { readonly kind: "interface"; readonly name: string }
  | { readonly kind: "matrix order"; readonly isRowMajor: boolean }
  /** A function, a technique, or anything else that is known to take no room. */
  | { readonly kind: "code"; readonly tokens: readonly Token[] }
  | { readonly kind: "unreadable"; readonly tokens: readonly Token[] };

const SCOPE_WORD = /^(struct|class|[ct]buffer|namespace|enum|interface)$/;

export function isMatrixPragma({ text }: Token): boolean {
  return text.startsWith(MATRIX_PRAGMA);
}

export function readDeclarations(written: readonly Token[]): Declaration[] {
  if (depthOf(written) > LIMITS.nesting) return [{ kind: "unreadable", tokens: written }];
  return declarationsIn(withQualifiedNames(written));
}

/** Makes one word of `a::b`. */
export function withQualifiedNames(tokens: readonly Token[]): Token[] {
  const joined: Token[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const [token, next, last] = [tokens[at] as Token, tokens[at + 1], joined.at(-1)];
    if (token.text === "::" && last?.kind === "word" && next?.kind === "word") {
      joined[joined.length - 1] = last.copy("word", `${last.text}::${next.text}`);
      at++;
    } else joined.push(token);
  }
  return joined;
}

function declarationsIn(tokens: readonly Token[]): Declaration[] {
  const declarations: Declaration[] = [];
  for (let start = 0; start < tokens.length; ) {
    const end = endOfDeclaration(tokens, start);
    const own = tokens.slice(start, end);
    const isEnded = own.at(-1)?.text === ";";
    for (const each of declarationOf(isEnded ? own.slice(0, -1) : own, isEnded)) declarations.push(each);
    start = end;
  }
  return declarations;
}

function endOfDeclaration(tokens: readonly Token[], start: number): number {
  let endsAtBrace = false;
  for (let at = start; at < tokens.length; at = stepOver(tokens, at)) {
    // An effect's annotations hold declarations of their own.
    if (tokens[at]?.text === "<" && tokens[at + 3]?.text === "=" && tokens[start]?.text !== "template")
      at = readAngles(tokens, at).end - 1;
    const token = tokens[at] as Token;
    const { text, kind } = token;
    // A macro that we do not have, and that needs no `;`.
    const isAfterMacro = at > start && tokens[at - 1]?.text === ")";
    if (isAfterMacro && (SCOPE_WORD.test(text) || /Buffer$/.test(text))) return at;
    if (isMatrixPragma(token)) return Math.max(at, start + 1);
    if (text === ";" || (kind === "block" && tokens[at - 1]?.text !== "=")) return at + 1;
    endsAtBrace ||= /^([ct]buffer|namespace)$/.test(text);
    if (text === "{" && endsAtBrace) return closerOf(tokens, at) + 1;
  }
  return tokens.length;
}

function declarationOf(tokens: readonly Token[], isEnded: boolean): Declaration[] {
  const [first] = tokens;
  if (!first) return [];
  if (isMatrixPragma(first)) return [{ kind: "matrix order", isRowMajor: first.text.endsWith("row_major") }];
  const open = findOutsideBrackets(tokens, 0, ({ text }) => text === "{");
  if (open < tokens.length) return scopeOf(tokens, open);
  if (first.text === "using" && tokens[2]?.text === "=")
    return declarationOf([first.copy("word", "typedef"), ...tokens.slice(3), tokens[1] as Token], isEnded);
  const prefix = readPrefix(tokens, 0);
  const typed = readType(tokens, prefix.end);
  const rest = tokens.slice(typed?.end);
  const isFunction = rest[0]?.kind === "word" && (rest[1]?.text === "(" || /\boperator$/.test(rest[0].text));
  const isForward = tokens.length === 2 && SCOPE_WORD.test(first.text);
  if (/^(template|technique\d*|fxgroup|_Static_assert)$/.test(first.text) || isForward)
    return [{ kind: "code", tokens }];
  // In a struct, `MACRO NAME(...)` with no body may be two macros that declare members.
  if (typed && isFunction && (!isEnded || rest[0]?.text !== rest[0]?.text.toUpperCase()))
    return [{ kind: "code", tokens }];
  const isWhole = isEnded || tokens.at(-1)?.kind === "block";
  const variables = typed && isWhole && rest.length > 0 ? readDeclarators(rest, prefix, typed.type) : undefined;
  return [variables ? { kind: "variables", variables } : { kind: "unreadable", tokens }];
}

/** Something with braces, and the variables or typedefs that follow them. */
function scopeOf(tokens: readonly Token[], open: number): Declaration[] {
  const isTemplate = tokens[0]?.text === "template";
  const prefix = readPrefix(tokens, isTemplate ? readAngles(tokens, 1).end : 0);
  const at = findOutsideBrackets(tokens, prefix.end, ({ text }) => SCOPE_WORD.test(text));
  const keyword = tokens[at];
  if (!keyword || at > open) return [{ kind: "unreadable", tokens }];
  const unknown: Declaration[] = at > prefix.end ? [{ kind: "unreadable", tokens: tokens.slice(0, at) }] : [];
  const close = closerOf(tokens, open);
  const isScopedEnum = keyword.text === "enum" && /^(class|struct)$/.test(tokens[at + 1]?.text ?? "");
  const head = tokens.slice(readPrefix(tokens, at + (isScopedEnum ? 2 : 1)).end, open);
  const [inside, after] = [tokens.slice(open + 1, close), tokens.slice(close + 1)];
  const ownName = head[0]?.kind === "word" ? head[0] : undefined;
  // One with no name goes by that of its typedef or its variable.
  const name = ownName ?? after[0];
  const tail = head.slice(ownName ? 1 : 0);
  const bases = splitAtCommas(tail.slice(1)).map((each) => readType(each, each[0]?.text === "public" ? 1 : 0)?.type);

  if (keyword.text === "interface") return [...unknown, { kind: "interface", name: name?.text ?? "" }];
  const type = { name: name?.text ?? "", args: undefined, text: name?.text ?? "" };
  const variables = readDeclarators(after, prefix, type);
  const declared: Declaration[] = [variables ? { kind: "variables", variables } : { kind: "unreadable", tokens }];
  if (keyword.text === "enum") {
    const values = splitAtCommas(inside).map((each) => ({ name: each[0]?.text ?? "", value: each.slice(2) }));
    return [...unknown, { kind: "enum", name: name?.text, base: bases[0], values }, ...declared];
  }
  if (name?.kind !== "word") return [{ kind: "unreadable", tokens }];

  const kind = keyword.text === "class" ? "struct" : (keyword.text as ScopeSyntax["kind"]);
  const suffixes = readSuffixes(tail, 0);
  const isHeadKnown = kind === "struct" ? tail.length === 0 || tail[0]?.text === ":" : suffixes.end === tail.length;
  let problem: Unresolved | undefined;
  // What follows a cbuffer's name is its register, even where a macro that we do not have gives that.
  if (kind === "struct" && (!isHeadKnown || bases.includes(undefined)))
    problem = new Unresolved(`cannot read '${spell(head.slice(0, 24))}'`);
  if (isTemplate) problem = new Unresolved("HLSL's templates are not laid out");
  if (close === tokens.length) problem = new Unresolved("its '{' is never closed");
  const scope: ScopeSyntax = {
    kind,
    modifiers: prefix.modifiers,
    attributes: prefix.attributes,
    name,
    end: tokens[close] ?? (tokens.at(-1) as Token),
    bases: kind === "struct" ? bases.flatMap((each) => each ?? []) : [],
    register: suffixes.register,
    body: declarationsIn(inside),
    problem,
  };
  return [...unknown, scope, ...declared];
}
