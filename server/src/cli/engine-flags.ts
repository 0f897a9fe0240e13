import v8 from "node:v8";
import type { Progress } from "../link/boundary";

const SHORT_RUN_MS = 1000;

/** V8's defaults suit a program that lives long, and a command does not. */
export function tuneForShortRun(): void {
  // Otherwise V8 optimises the grammar in the background, and exit waits for it.
  v8.setFlagsFromString("--liftoff-only");
  // Our time is spread over hundreds of functions, and with full inlining most wait too long to be optimised.
  v8.setFlagsFromString("--max-inlined-bytecode-size=50 --max-inlined-bytecode-size-cumulative=100");
  // Much of what is allocated stays, so a small young generation only has it copied more often.
  v8.setFlagsFromString("--semi-space-growth-factor=16");
}

function tuneForLongRun(): void {
  // The heap may grow fourfold between collections. That speeds a short run, and costs a long one hundreds of megabytes.
  v8.setFlagsFromString("--heap-growing-percent=50");
  // Node 20 has only the costly optimiser, and would spend a fifth of a run on functions that are barely warm.
  if (process.versions.node.startsWith("20.")) v8.setFlagsFromString("--interrupt-budget=400000");
}

/** Reports progress, and changes V8's settings when the run turns out to be long. */
export function retuningOnceLong(report: Progress): Progress {
  let isLong = false;
  return (phase, done, total) => {
    if (!isLong && performance.now() > SHORT_RUN_MS) {
      isLong = true;
      tuneForLongRun();
    }
    report(phase, done, total);
  };
}
