import { declarationAt, memberAt, tokenIndexAt } from "../../../languages/csharp/places";
import { type FileSyntax, type MemberSyntax, nameOf } from "../../../languages/csharp/syntax";
import { findAtTop, isIdentifier } from "../../../languages/csharp/words";
import { ifCertain } from "../../../model/certainty";
import { cached, countAtMost, groupBy } from "../../../model/collections";
import { insideBrackets, type Token } from "../../../model/token";
import { Expressions } from "../../../semantics/csharp/expressions";
import { lineageOf, staticImportsOf } from "../../../semantics/csharp/names";
import type { Instance } from "../../../semantics/csharp/types";

type Tokens = readonly Token[];

/** What a name in code stands for, with the reader of the file that declares it. */
export interface Declared {
  readonly name: Token;
  /** Undefined for a local variable or a parameter. */
  readonly member: MemberSyntax | undefined;
  readonly expressions: Expressions;
}

const occurrences = new WeakMap<FileSyntax, ReadonlyMap<string, readonly number[]>>();
const bodies = new WeakMap<Tokens, Tokens>();

/** The indices of the tokens that spell a name. One in an interpolated string counts as that string's. */
export function occurrencesOf(name: string, file: FileSyntax): readonly number[] {
  const index = cached(occurrences, file, () => {
    const words = file.tokens.flatMap((token, at) => wordsOf(token).map((word) => ({ word, at })));
    return new Map(
      Array.from(
        groupBy(words, ({ word }) => word),
        ([word, all]) => [word, all.map(({ at }) => at)],
      ),
    );
  });
  return index.get(name) ?? [];
}

/** Those among some of the file's tokens. */
function occurrencesWithin(name: string, file: FileSyntax, tokens: Tokens): readonly number[] {
  const all = occurrencesOf(name, file);
  const [first = 0, last = -1] = [tokens[0], tokens.at(-1)].map((token) => token && tokenIndexAt(file, token.offset));
  return all.slice(countAtMost(all, first - 1), countAtMost(all, last));
}

function wordsOf(token: Token): string[] {
  if (token.kind === "word") return [nameOf(token)];
  return ((token.detail?.contents ?? []) as Tokens).flatMap(wordsOf);
}

/** The code of a method or a constructor; all the tokens of any other member. */
export function bodyOf(member: Tokens): Tokens {
  return cached(bodies, member, () => {
    const start = findAtTop(member, 0, (text) => /^(\{|=>|=)$/.test(text));
    if (member[start]?.text === "=>") return member.slice(start + 1);
    const isMethod = member[start]?.text === "{" && member.at(-1)?.text === "}";
    return isMethod ? insideBrackets(member, start) : member;
  });
}

/** The body of the member at an offset. Outside any type, the file's top-level statements. */
export function codeAround(file: FileSyntax, offset: number): Tokens {
  const part = declarationAt(file, offset);
  if (!part) return file.tokens;
  return bodyOf(memberAt(part.members, offset, (each) => each) ?? []);
}

/** The types in which a name, alone or after a type's, is looked up as a member. Undefined after anything else. */
export function ownersFor(tokens: Tokens, expressions: Expressions): Instance[] | undefined {
  const [first] = tokens;
  if (!first) return undefined;
  if (tokens.length > 1 && !(tokens.length === 3 && first.text === "this")) {
    const type = ifCertain(() => expressions.typeNamed(tokens.slice(0, -2)));
    return type?.kind === "named" ? lineageOf(type) : undefined;
  }
  const scope = expressions.scopeOf(first);
  const enclosing: Instance[] = [];
  for (let type = scope.type; type; type = type.outer) enclosing.push(type);
  return [...enclosing, ...staticImportsOf(scope)].flatMap(lineageOf);
}

function typesOfReceiver(tokens: Tokens, expressions: Expressions): Instance[] {
  const type = ifCertain(() => expressions.typeOf(tokens.slice(0, -2)));
  return type?.kind === "named" ? lineageOf(type) : [];
}

/** For `name`, `Type.name` or `value.name`. Undefined where that is overloaded, or is not the project's own. */
export function declaredAs(tokens: Tokens, expressions: Expressions): Declared | undefined {
  const word = tokens.at(-1);
  if (!word || !isIdentifier(word) || tokens.some(({ text }, at) => (at % 2 === 1) !== (text === ".")))
    return undefined;
  const variable = tokens.length === 1 ? ifCertain(() => expressions.variable(word)) : undefined;
  if (variable && !variable.owner) return { name: variable.name, member: undefined, expressions };
  const owner = (ownersFor(tokens, expressions) ?? typesOfReceiver(tokens, expressions)).find(
    ({ definition }) => definition.membersNamed(nameOf(word)).length > 0,
  );
  const [found, overload] = owner?.definition.membersNamed(nameOf(word)) ?? [];
  if (!owner || owner.isBuiltIn || owner.keyword === "interface" || !found || overload || !("name" in found.member))
    return undefined;
  const { member, part } = found;
  if (["virtual", "abstract", "override"].some((modifier) => member.modifiers.has(modifier))) return undefined;
  return { name: member.name, member, expressions: new Expressions(owner.definition.compilation, part.file) };
}

/** Where a local's name is written in its member, or a member's in its type's declaration. */
export function usesOf({ name, member, expressions: { file } }: Declared): readonly number[] {
  const around = member ? (declarationAt(file, name.offset)?.tokens ?? []) : codeAround(file, name.offset);
  return occurrencesWithin(nameOf(name), file, around);
}

/** The signs of the assignments to a variable. `ref`, `out` and `|=` give their own. */
export function assignmentsTo(declared: Declared): Token[] {
  const { member } = declared;
  const { tokens } = declared.expressions;
  const signs = usesOf(declared).flatMap((at) => {
    const [word, next] = tokens.slice(at, at + 2);
    if (!word || !next) return [];
    if (/^(ref|out)$/.test(tokens[at - 1]?.text ?? "")) return word;
    return next.text === "=" || (/^[-+|&^]$/.test(next.text) && tokens[at + 2]?.text === "=") ? next : [];
  });
  const initialiser = member?.kind === "property" && member.tokens[findAtTop(member.tokens, 0, (text) => text === "=")];
  return initialiser ? [initialiser, ...signs] : signs;
}

/** The expression after `=`, `=>` or `return`. Empty after anything else. */
export function valueAfter(sign: Token, expressions: Expressions): Tokens {
  if (!/^(=|=>|return)$/.test(sign.text)) return [];
  const { tokens } = expressions;
  const start = expressions.indexAt(sign.offset) + 1;
  return tokens.slice(
    start,
    findAtTop(tokens, start, (text) => /^[;,)}]$/.test(text)),
  );
}
