import type { Source } from "../../model/source";
import type { Declaration, Language } from "../../model/syntax";
import { closerOf, insideBrackets, Token, type TokenKind } from "../../model/token";
import type { Chunk } from "../../model/unit";
import { parametersIn, signatureOf } from "./functions";

const FEWEST_PACKED = 16;

/** Parameters are most of the tokens that a project keeps, since bodies are stepped over, and few are ever read twice. */
export function withParametersPacked(chunk: Chunk, language: Language): Chunk {
  const { tokens } = chunk;
  const open = tokens.length > FEWEST_PACKED ? signatureOf(tokens, language)?.open : undefined;
  if (open === undefined) return chunk;
  const close = closerOf(tokens, open);
  const parameters = tokens.slice(open + 1, close);
  const isPlain = ({ detail, painted, text, kind }: Token): boolean =>
    !detail && !painted && text !== "{" && KINDS.includes(kind);
  if (parameters.length < FEWEST_PACKED || !parameters.every(isPlain)) return chunk;
  const others = tokens.toSpliced(open + 1, parameters.length);
  return new PackedChunk(chunk.withTokens(others), chunk.names, open, pack(parameters));
}

/** Its tokens, perhaps without those of a function's parameters. Asking for `tokens` brings them back for good. */
export function outerTokensOf(chunk: Chunk): readonly Token[] {
  return chunk instanceof PackedChunk ? chunk.others : chunk.tokens;
}

/** The tokens of each parameter of a function's definition. */
export function parametersOf(chunk: Chunk, language: Language): Token[][] {
  const list =
    chunk instanceof PackedChunk
      ? chunk.parameters()
      : insideBrackets(chunk.tokens, signatureOf(chunk.tokens, language)?.open ?? -1);
  return parametersIn(list, language === "cpp");
}

class PackedChunk implements Chunk {
  private whole: Chunk | undefined;

  constructor(
    private readonly rest: Chunk,
    readonly names: readonly string[],
    private readonly open: number,
    private readonly list: PackedList,
  ) {}

  get others(): readonly Token[] {
    return this.rest.tokens;
  }

  parameters(): Token[] {
    return this.whole ? insideBrackets(this.whole.tokens, this.open) : unpack(this.list);
  }

  get namespace(): readonly string[] {
    return this.rest.namespace;
  }

  get tokens(): readonly Token[] {
    return this.chunk.tokens;
  }

  get declaration(): Declaration {
    return this.chunk.declaration;
  }

  withTokens(tokens: readonly Token[]): Chunk {
    return this.rest.withTokens(tokens);
  }

  private get chunk(): Chunk {
    const { others, open } = this;
    this.whole ??= this.withTokens([...others.slice(0, open + 1), ...this.parameters(), ...others.slice(open + 1)]);
    return this.whole;
  }
}

/**
 * For each token, its text and a number for the rest: the offset, above two bits for the kind and one for `spaceBefore`.
 * A source or a site is listed only where it changes.
 */
type PackedList = readonly (string | number | Source | Token | undefined)[];

const KINDS: readonly TokenKind[] = ["punctuation", "word", "number", "string"];

function pack(tokens: readonly Token[]): PackedList {
  const list: PackedList[number][] = [];
  let previous: Token | undefined;
  for (const token of tokens) {
    if (token.source !== previous?.source) list.push(token.source);
    if (token.site !== previous?.site) list.push(token.site);
    list.push(token.text, token.offset * 8 + KINDS.indexOf(token.kind) * 2 + (token.spaceBefore ? 1 : 0));
    previous = token;
  }
  return list.slice();
}

function unpack(list: PackedList): Token[] {
  const tokens: Token[] = [];
  let source = list[0] as Source;
  let site: Token | undefined;
  for (let index = 1; index < list.length; index++) {
    const next = list[index];
    if (typeof next === "string") {
      const rest = list[++index] as number;
      const token = new Token(KINDS[(rest >>> 1) & 3] as TokenKind, next, source, rest >>> 3, (rest & 1) === 1);
      token.site = site;
      tokens.push(token);
    } else if (next === undefined || next instanceof Token) site = next;
    else source = next as Source;
  }
  return tokens;
}
