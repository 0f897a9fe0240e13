import { randomSource } from "../compare/random-records.mjs";

export const DEEP = 20_000;

export const nested = (open, inner, close, depth = DEEP) => open.repeat(depth) + inner + close.repeat(depth);
export const times = (length, piece, between = "\n") => Array.from({ length }, (_, n) => piece(n)).join(between);

/** Any bytes but NUL, which would have the file refused unread. */
export function randomBytes(length) {
  const { below } = randomSource(1);
  return Buffer.from(Uint8Array.from({ length }, () => 1 + below(255)));
}

export function randomWords(length, words) {
  const { pick } = randomSource(1);
  const all = words.split(" ");
  return times(length, () => pick(all), " ");
}
