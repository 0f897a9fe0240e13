import { cached } from "../model/collections";
import type { SourceFile } from "../model/source";

const WINDOW = 100;
const END_OF_FILE = "\uffff";

const outlines = new WeakMap<SourceFile, { text: string; lineStarts: number[] }>();

/**
 * The `primaryLocationLineHash` by which GitHub knows an alert again. It must be the very number that GitHub's upload
 * action works out, or that warns: a polynomial in 37 over the 100 characters from the line's start, blanks left out,
 * and then a count of the lines so far that have the same.
 */
export function lineHash(file: SourceFile, line: number): string {
  const { text, lineStarts } = cached(outlines, file, () => {
    const bare = file.text.replace(/\r\n?/g, "\n").replace(/[ \t]/g, "");
    const lineStarts = [0, ...Array.from(bare.matchAll(/\n/g), ({ index }) => index + 1)];
    return { text: bare + END_OF_FILE + "\0".repeat(WINDOW), lineStarts };
  });
  const start = lineStarts[line - 1] ?? 0;
  const window = text.slice(start, start + WINDOW);
  let hash = 0n;
  for (let index = 0; index < WINDOW; index++) hash = BigInt.asUintN(64, hash * 37n + BigInt(window.charCodeAt(index)));
  const count = lineStarts.slice(0, line).filter((each) => text.startsWith(window, each)).length;
  return `${hash.toString(16)}:${count}`;
}
