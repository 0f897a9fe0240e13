import { stripVTControlCharacters } from "node:util";
import { createColors } from "picocolors";
import type { Progress } from "../boundary/boundary";
import type { Span } from "../model/source";
import { placeOf } from "./json";

export type Colours = ReturnType<typeof createColors>;

/** What text output needs to know of where it goes. */
export interface Style {
  readonly colours: Colours;
  readonly cwd: string;
}

export function coloursFor(stream: NodeJS.WriteStream): Colours {
  return createColors(stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb");
}

/** Keeps text from the user's files from acting on the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, "\ufffd");
}

export function location(span: Span, { cwd }: Style, withColumn = false): string {
  const { file, line, column } = placeOf(span, cwd);
  return printable(withColumn ? `${file}:${line}:${column}` : `${file}:${line}`);
}

/** Pads cells into columns. Those whose index passes the test are aligned to the right. */
export function table(
  rows: readonly (readonly string[])[],
  alignsRight: (column: number) => boolean = () => false,
): string[] {
  const widthOf = (cell: string): number => stripVTControlCharacters(cell).length;
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  const padded = (cell: string, column: number): string => {
    const space = " ".repeat((widths[column] ?? 0) - widthOf(cell));
    return alignsRight(column) ? space + cell : cell + space;
  };
  return rows.map((row) => row.map(padded).join("  ").trimEnd());
}

const QUIET_MS = 700;
const REDRAW_MS = 100;

/** One line that rewrites itself, on a terminal and only once a run has taken a while. */
export function progressLine(
  stream: NodeJS.WriteStream,
  quietMs: number = QUIET_MS,
): { report: Progress; clear: () => void } {
  let nextDraw = Date.now() + quietMs;
  let drawn = false;
  return {
    report(phase, done, total) {
      if (!stream.isTTY || Date.now() < nextDraw) return;
      nextDraw = Date.now() + REDRAW_MS;
      drawn = true;
      stream.write(`\r${phase}: ${done} of ${total}\x1b[K`);
    },
    clear() {
      if (drawn) stream.write("\r\x1b[K");
    },
  };
}
