import type { Span } from "../model/source";
import type { NamedRecord } from "../model/types";

/** An assertion that pinning wrote. */
export interface Pin {
  /** With the line end and the indentation in front of it. */
  readonly span: Span;
  /** Its condition. */
  readonly fact: string;
}

/** A formatter may have broken its line. */
const PIN =
  /(?:\r\n|\n|\r)?[ \t]*(?:_Static_assert|static_assert)\s*\(\s*(\w+\s*\(\s*(?:(?:struct|union)\s+)?([\w:]+)[^;"]*?),\s*"the layout of [\w:]+ has changed"\s*\)\s*;/g;

/** The assertions that pin a record, up to the next definition of that name. `name` is as they spell it. */
export function pinsOf({ record }: NamedRecord, name: string): Pin[] {
  const { file, offset } = record.end;
  const start = file.text.indexOf(";", offset) + 1;
  const [rest = ""] = file.text
    .slice(start)
    .split(new RegExp(String.raw`\b(?:struct|union|class)\s+${name}\s*[:{]|\}\s*${name}\s*;`), 1);
  const own = [...rest.matchAll(PIN)].filter(([, , type]) => type === name);
  return own
    .map(({ index, 0: text, 1: fact = "" }) => ({ span: { file, offset: start + index, length: text.length }, fact }))
    .filter(({ span }) => !isCommentedOut(span));
}

function isCommentedOut({ file, offset, length }: Span): boolean {
  const wordAt = offset + file.text.slice(offset, offset + length).search(/\S/);
  const before = file.text.slice(0, wordAt);
  const line = before.slice(before.lastIndexOf("\n") + 1);
  return line.includes("//") || before.lastIndexOf("/*") > before.lastIndexOf("*/");
}

/** Whether a directive stands between some of them, as where each platform has a set of its own. */
export function areInBranches(pins: readonly Pin[]): boolean {
  const [first, last] = [pins[0]?.span, pins.at(-1)?.span];
  return !!first && !!last && /^\s*#\s*(if|el|endif)/m.test(first.file.text.slice(first.offset, last.offset));
}
