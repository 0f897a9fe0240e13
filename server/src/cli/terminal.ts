import { createColors } from "picocolors";
import { printable } from "../display/table";
import type { Progress } from "../link/boundary";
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

export function location(span: Span, { cwd }: Style, withColumn = false): string {
  const { file, line, column } = placeOf(span, cwd);
  return printable(withColumn ? `${file}:${line}:${column}` : `${file}:${line}`);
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
