import { attempt, Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import { LIMITS } from "../../model/limits";
import type { Token } from "../../model/token";
import { withTree } from "./grammar";
import { bindNames } from "./locals";
import { ParserText, withHoles } from "./parser-text";
import { declarationAt, memberAt, tokensBetween } from "./places";
import { covers, type FileSyntax } from "./syntax";
import type { Code } from "./tree";
import { TreeReader } from "./tree-reader";

/** The code of one member, or a file's top-level statements. */
export interface Body {
  /** With those of its interpolated strings. */
  readonly tokens: readonly Token[];
  /** A method's is a `function`. A field's or a property's is a `sequence` of its accessors and initialisers. */
  readonly root: Code;
  /** The nodes that have a word, and each `sizeof`, by that word's offset. */
  readonly named: ReadonlyMap<number, Code>;
  /** Why it was not read in full. What there is of it may serve a hover, but no finding. */
  readonly problem: { readonly reason: string; readonly offset: number } | undefined;
}

/** The parser's memory grows steeply with `a<a<a<...`. */
const MOST_OPEN_ANGLES = 64;

const bodies = new WeakMap<readonly Token[], Body>();

/** Parsed on first use. `tokens` are those of a member, as its type's declaration lists them, or that type's header. */
export function bodyOf(tokens: readonly Token[], file: FileSyntax): Body {
  return cached(bodies, tokens, () => readBody(tokens, file));
}

export function bodyAt(file: FileSyntax, offset: number): Body | undefined {
  const part = declarationAt(file, offset);
  if (!part) return covers(file.statements, offset) ? bodyOf(file.statements, file) : undefined;
  if (part.keyword === "enum" || part.keyword === "delegate") return undefined;
  const isInConstructor =
    offset >= (part.parameters[0]?.offset ?? Number.POSITIVE_INFINITY) && covers(part.header, offset);
  const tokens = isInConstructor ? part.header : memberAt(part.members, offset, (each) => each);
  return tokens && bodyOf(tokens, file);
}

/** The tokens of one of a body's nodes. */
export function tokensOf({ first, last }: Code, { tokens }: Body): readonly Token[] {
  const between = tokensBetween(tokens, first.offset, last.offset);
  // The bracket that opens a hole of a string has the offset of what follows it.
  return between.slice(Math.max(0, between.indexOf(first)));
}

function readBody(own: readonly Token[], file: FileSyntax): Body {
  const tokens = withHoles(own);
  const [first, last] = [own[0], own.at(-1)] as [Token, Token];
  const damagedAt = file.damage.find((offset) => covers(own, offset));
  const read = attempt(() => parse(own, tokens, own === file.statements));
  if (read instanceof Unresolved) {
    const problem = { reason: read.reason, offset: first.offset };
    return { tokens, root: { kind: "other", parts: [], first, last }, named: new Map(), problem };
  }
  const offset = damagedAt ?? read.errorAt;
  const problem = offset === undefined ? undefined : { reason: "cannot parse the code of this member", offset };
  return { tokens, root: read.root, named: bindNames(read.root), problem };
}

function parse(
  own: readonly Token[],
  all: readonly Token[],
  isTopLevel: boolean,
): { root: Code; errorAt: number | undefined } {
  if (all.length > LIMITS.memberTokens) throw new Unresolved(`a member has more than ${LIMITS.memberTokens} tokens`);
  if (opensTooManyAngles(all)) throw new Unresolved(`more than ${MOST_OPEN_ANGLES} '<' are open at once`);
  const text = new ParserText(own, isTopLevel);
  const read = withTree(text.text, (top) => {
    const members = top.firstChild?.childForFieldName("body")?.namedChildren ?? [];
    const member = members.length === 1 && top.childCount === 1 ? members[0] : undefined;
    const root = new TreeReader(text).read(member ?? top);
    if (member && !top.hasError) return { root, errorAt: undefined };
    let faulty = top;
    for (let inner: typeof member = top; inner; inner = inner.children.find(({ hasError }) => hasError)) faulty = inner;
    return { root, errorAt: text.tokenAt(faulty.startIndex).offset };
  });
  if (!read) throw new Unresolved("the code of this member takes too many steps to parse");
  return read;
}

function opensTooManyAngles(tokens: readonly Token[]): boolean {
  let open = 0;
  for (const { text } of tokens) {
    if (text === "<") open++;
    else if (text === ">") open = Math.max(0, open - 1);
    else if (text === ";" || text === "&&" || text === "||" || text === "=>") open = 0;
    if (open > MOST_OPEN_ANGLES) return true;
  }
  return false;
}
