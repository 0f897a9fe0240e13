import { isText, type TypeFact } from "../../index/types";
import type { Invocation } from "./model";
import { type Origin, type Origins, targetOf, UNKNOWN, type Value } from "./values";

/** Strings that are put together, which kernels' names often are. */

const TEXT: TypeFact = { kind: "text" };
const MOST_TEXTS = 64;
/** A text of which some piece is not known. */
const PARTLY_KNOWN: Origins = [{ kind: "joined", pieces: [undefined] }];
/** For each function that formats a text, where its format stands. */
const FORMATS = new Map([
  ["sprintf", 1],
  ["snprintf", 2],
  ["_snprintf", 2],
]);

/** Every text that some pieces may make. If other functions decide a piece, the joining is left to `Stores`. */
export function joinedOrigins(pieces: readonly Origins[]): Origins {
  if (pieces.some((piece) => !piece?.length || piece.some(({ kind }) => kind === "joined"))) return PARTLY_KNOWN;
  let texts: readonly (Origin & { kind: "text" })[] | undefined;
  for (const piece of pieces) {
    if (!piece?.every((origin) => origin.kind === "text")) return [{ kind: "joined", pieces }];
    texts = texts?.flatMap((first) => piece.map(({ text }) => ({ ...first, text: first.text + text }))) ?? piece;
    if (texts.length > MOST_TEXTS) return PARTLY_KNOWN;
  }
  return texts;
}

export function joinedText(left: Value, right: Value): Value {
  const [only, other] = left.origins ?? [];
  const start = only?.kind === "joined" && !other ? only.pieces : [left.origins];
  return { type: TEXT, origins: joinedOrigins([...start, right.origins]) };
}

/** The meaning of a standard function that makes or copies a text. */
export function textFunctionValue({ name, args, frame }: Invocation): Value | undefined {
  const { run, fn } = frame;
  const [first = UNKNOWN, second = UNKNOWN] = args;
  if (name === "to_string") return { type: TEXT, origins: spelled(first, fn.unit) };
  const buffer = targetOf(first);
  if (buffer?.type.kind !== "array" || !isText(buffer.type)) return undefined;
  const formatAt = FORMATS.get(name);
  if (formatAt !== undefined) run.write(buffer, { type: TEXT, origins: formatted(args.slice(formatAt)) });
  else if (name === "strcpy") run.write(buffer, { type: TEXT, origins: second.origins });
  else if (name === "strcat") run.write(buffer, joinedText(first, second));
  else return undefined;
  return UNKNOWN;
}

function spelled({ number }: Value, unit: string): Origins {
  return number === undefined ? undefined : [{ kind: "text", text: String(number), unit }];
}

function formatted([format, ...values]: readonly Value[]): Origins {
  const [only, other] = format?.origins ?? [];
  if (only?.kind !== "text" || other) return PARTLY_KNOWN;
  const pieces = only.text.split(/(%[lz]*.)/).map((text): Origins => {
    if (!text.startsWith("%")) return [{ ...only, text }];
    const value = values.shift() ?? UNKNOWN;
    if (text === "%s") return value.origins;
    return /[diu]$/.test(text) ? spelled(value, only.unit) : undefined;
  });
  return joinedOrigins(pieces);
}
