import { type Source, SourceFile, sourceOf } from "../model/source";
import { type SkippedText, Token, type TokenKind } from "../model/token";

/**
 * Tokens that keep no state of their file alive, in a quarter of the room. Each takes two elements: its text and a
 * number for the rest, or else a detached copy and 0.
 */
export type PackedTokens = readonly (string | Token | number)[];

/** A stretch of one state of a file. */
export interface Stretch {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

/** Where the tokens of a stretch go, and what stands for its skipped texts there. */
export interface Move {
  readonly to: Source;
  readonly shift: number;
  readonly texts: ReadonlyMap<SkippedText, SkippedText>;
}

/** The source of whatever is detached. */
export const NOWHERE = sourceOf(new SourceFile("<nowhere>", ""));

const KINDS: readonly TokenKind[] = ["punctuation", "word", "number", "string", "char", "block"];
const KIND_BITS = 3;

/** Offsets then count from the start of the stretch. `texts` gives a detached twin for each of its skipped texts. */
export function packed(tokens: readonly Token[], stretch: Stretch, texts: Move["texts"]): PackedTokens {
  const all = new Array<string | Token | number>(tokens.length * 2);
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] as Token;
    // The text of a string may be a slice of the file's, which would keep that alive.
    const isPlain = !token.site && !token.detail && !token.painted && token.kind !== "string" && isIn(token, stretch);
    const place = (token.offset - stretch.start) * 2 + (token.spaceBefore ? 1 : 0);
    all[index * 2] = isPlain ? token.text : moved(token, stretch, { to: NOWHERE, shift: -stretch.start, texts });
    all[index * 2 + 1] = isPlain ? (place << KIND_BITS) | KINDS.indexOf(token.kind) : 0;
  }
  return all;
}

const DETACHED: Stretch = { source: NOWHERE, start: 0, end: Number.POSITIVE_INFINITY };

export function unpacked(all: PackedTokens, move: Move): Token[] {
  const tokens = new Array<Token>(all.length / 2);
  for (let index = 0; index < tokens.length; index++) {
    const text = all[index * 2] as string | Token;
    const rest = all[index * 2 + 1] as number;
    const kind = KINDS[rest & ((1 << KIND_BITS) - 1)] as TokenKind;
    const place = rest >>> KIND_BITS;
    tokens[index] =
      typeof text === "string"
        ? new Token(kind, text, move.to, (place >>> 1) + move.shift, (place & 1) === 1)
        : moved(text, DETACHED, move);
  }
  return tokens;
}

export function everyText(all: PackedTokens, test: (text: string) => boolean): boolean {
  for (let index = 0; index < all.length; index += 2) {
    const text = all[index] as string | Token;
    if (!test(typeof text === "string" ? text : text.text)) return false;
  }
  return true;
}

/** A copy that keeps no longer text alive, as a slice would. */
export function ownCopyOf(text: string): string {
  return ` ${text}`.slice(1);
}

function isIn({ source, offset }: Token, stretch: Stretch): boolean {
  return source === stretch.source && stretch.start <= offset && offset < stretch.end;
}

function moved(token: Token, from: Stretch, move: Move): Token {
  const { kind, text, site, painted, detail } = token;
  // What a macro's body gave stays where it is written, and only the place of the call moves.
  const isHere = isIn(token, from);
  const copy = new Token(
    kind,
    kind === "string" && move.to === NOWHERE ? ownCopyOf(text) : text,
    isHere ? move.to : token.source,
    token.offset + (isHere ? move.shift : 0),
    token.spaceBefore,
  );
  copy.site = site && moved(site, from, move);
  copy.painted = painted;
  copy.detail = detail && {
    packing: detail.packing,
    contents: detail.contents?.map((part) =>
      part instanceof Token ? moved(part, from, move) : (move.texts.get(part) as SkippedText),
    ),
    stringised: detail.stringised?.map((each) => moved(each, from, move)),
  };
  return copy;
}
