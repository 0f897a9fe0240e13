import { cached } from "../model/collections";
import type { Span } from "../model/source";
import { Token } from "../model/token";
import type { Chunk, Entry } from "../model/unit";
import { type CachedInclude, includesIn } from "../preprocessor/cached-include";
import type { View } from "./view";

/** A cached include's declarations that lie in one file, in order. */
const writtenByInclude = new WeakMap<CachedInclude<Chunk>, readonly Entry[]>();

/** The declarations of a view that overlap a stretch of a file. */
export function entriesAt(view: View, stretch: Span): Entry[] {
  return [...eachEntryAt(view, stretch)];
}

export function hasEntryAt(view: View, stretch: Span): boolean {
  return !eachEntryAt(view, stretch).next().done;
}

function* eachEntryAt({ unit }: View, { file, offset, length }: Span): Generator<Entry> {
  const overlaps = (entry: Entry): boolean => {
    const [start, end] = [startOf(entry), endOf(entry)];
    return (
      start.file === file && start.offset <= offset + length && (end.file !== file || offset <= end.offset + end.length)
    );
  };
  for (const include of includesIn(unit.root)) {
    // What follows an unclosed bracket is recovered at the end of the view, and so belongs to the root.
    if (include.source.file !== file && include !== unit.root) continue;
    const entries = cached(writtenByInclude, include, () => include.output.filter((each) => each.kind === "item"));
    // A kernel's strings need not stand in the order in which they are joined.
    const isOrdered = include !== unit.root && include.source.text.length > SHORT_TEXT;
    const [from, to] = isOrdered
      ? [startingBy(entries, offset) - 1, startingBy(entries, offset + length)]
      : [0, entries.length];
    let first = Math.max(from, 0);
    // One macro call can make several declarations.
    while (first > 0 && overlaps(entries[first - 1] as Entry)) first--;
    for (const entry of entries.slice(first, to)) if (overlaps(entry)) yield entry;
  }
}

const SHORT_TEXT = 20_000;

/** How many of the entries start at or before an offset. */
function startingBy(entries: readonly Entry[], offset: number): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (startOf(entries[middle] as Entry).offset <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

function startOf({ item: { tokens } }: Entry): Span {
  return (tokens[0] as Token).span;
}

/** A macro's own tokens stand at its name, so its arguments end later than they do. */
function endOf({ item: { tokens } }: Entry): Span {
  const last = endOfToken(tokens.at(-1) as Token);
  const written = tokens.findLast(({ site }) => !site)?.span;
  return written?.file === last.file && written.offset > last.offset ? written : last;
}

export function covers({ file, offset, length }: Span, at: Span): boolean {
  return file === at.file && offset <= at.offset && at.offset < offset + length;
}

export function blockCovers(block: Token, at: Span): boolean {
  const [start, end] = [block.span, endOfToken(block)];
  return start.file === at.file && start.offset < at.offset && at.offset < end.offset + end.length;
}

/** A block's token stands where it opens. */
function endOfToken(token: Token): Span {
  const last = token.kind === "block" ? token.detail?.contents?.at(-1) : undefined;
  if (!last) return token.span;
  return last instanceof Token ? last.span : last.source.spanAt(last.end, 0);
}
