/** A flag holds for every thread, and while any is set V8 rejects saved bytecode, Node's own too. */
import v8 from "node:v8";

/** For the first hover, whose code is all cold. Gives a way to undo them before another thread loads its bytecode. */
export function setFlagsForStart(): () => void {
  const unwanted = [
    // With it, most functions wait too long to be optimised.
    "turbo-inlining",
    // Helpers only slow the collection of a small heap down.
    "parallel-scavenge",
    // Cold code is compiled as soon as it is used a little.
    "baseline-batch-compilation",
  ];
  v8.setFlagsFromString(unwanted.map((flag) => `--no-${flag}`).join(" "));
  return () => v8.setFlagsFromString(unwanted.map((flag) => `--${flag}`).join(" "));
}

export function setLastingFlags(): void {
  // Left alone, V8 lets the garbage of edits grow to four times what is live before it collects.
  v8.setFlagsFromString("--heap-growing-percent=50");
  // The compiler then needs less memory too.
  v8.setFlagsFromString("--no-turbo-inlining");
  // V8 would collect as soon as a check has ended, which is just when the next hover comes.
  v8.setFlagsFromString("--no-minor-gc-task --no-incremental-marking-task");
}
