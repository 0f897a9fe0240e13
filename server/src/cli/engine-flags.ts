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

/** The heap may grow fourfold between collections. That speeds a short run, and costs a long one hundreds of megabytes. */
export function savingMemoryOnceLong(report: Progress): Progress {
  let isSaving = false;
  return (phase, done, total) => {
    if (!isSaving && performance.now() > SHORT_RUN_MS) {
      isSaving = true;
      v8.setFlagsFromString("--heap-growing-percent=50");
    }
    report(phase, done, total);
  };
}
