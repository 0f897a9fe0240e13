import { diffLines } from "diff";
import { cached } from "../model/collections";
import type { SourceFile, Span } from "../model/source";

/** A stretch that two states of a file have in common. */
interface Unchanged {
  readonly from: number;
  readonly to: number;
  readonly length: number;
}

const MOST_CHANGED_LINES = 200;
const known = new WeakMap<SourceFile, WeakMap<SourceFile, readonly Unchanged[]>>();

/** Where a span of an earlier state of a file lies now; undefined if its start was edited away. */
export function shifted(span: Span, now: SourceFile): Span | undefined {
  const { file, offset, length } = span;
  if (file === now) return span;
  const parts = cached(
    cached(known, now, () => new WeakMap()),
    file,
    () => unchangedParts(file.text, now.text),
  );
  const part = parts.find(({ from, length }) => from <= offset && offset + Math.min(span.length, 1) <= from + length);
  return part && { file: now, offset: offset - part.from + part.to, length };
}

/** From the first change to the last, in the later of two states of a file. */
export function changedStretch(before: SourceFile, now: SourceFile): Span {
  const { head, tail } = commonEnds(before.text, now.text);
  return { file: now, offset: head, length: now.text.length - head - tail };
}

/** The lengths of what two texts start and end with alike. */
function commonEnds(before: string, after: string): { head: number; tail: number } {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before.charCodeAt(head) === after.charCodeAt(head)) head++;
  let tail = 0;
  while (
    tail < shorter - head &&
    before.charCodeAt(before.length - tail - 1) === after.charCodeAt(after.length - tail - 1)
  )
    tail++;
  return { head, tail };
}

function unchangedParts(before: string, after: string): Unchanged[] {
  const { head, tail } = commonEnds(before, after);
  const middleOf = (text: string): string => text.slice(head, text.length - tail);
  const parts: Unchanged[] = [{ from: 0, to: 0, length: head }];
  let [from, to] = [head, head];
  const changes = diffLines(middleOf(before), middleOf(after), { maxEditLength: MOST_CHANGED_LINES }) ?? [];
  for (const { added, removed, value } of changes) {
    if (!added && !removed) parts.push({ from, to, length: value.length });
    if (!added) from += value.length;
    if (!removed) to += value.length;
  }
  return [...parts, { from: before.length - tail, to: after.length - tail, length: tail }];
}
