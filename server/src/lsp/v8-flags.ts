/** A flag holds for every thread, and while any is set V8 rejects saved bytecode, Node's own too. */
import v8 from "node:v8";
import vm from "node:vm";

/** Each with the flag that undoes it. */
const FOR_START = {
  // With it, most functions wait too long to be optimised.
  "--no-turbo-inlining": "--turbo-inlining",
  // Helpers only slow the collection of a small heap down.
  "--no-parallel-scavenge": "--parallel-scavenge",
  "--no-baseline-batch-compilation": "--baseline-batch-compilation",
  // The first collection sets the size at which the second comes.
  "--heap-growing-percent=150": "--heap-growing-percent=0",
};

const LASTING = [
  // Left alone, V8 lets the garbage of edits grow to four times what is live before it collects.
  "--heap-growing-percent=50",
  // The compiler then needs less memory too.
  "--no-turbo-inlining",
  // V8 would collect as soon as a check has ended, which is just when the next hover comes.
  "--no-minor-gc-task --no-incremental-marking-task",
  "--expose-gc",
];

/** For the first hover, whose code is all cold. Gives a way to undo them before another thread loads its bytecode. */
export function setFlagsForStart(): () => void {
  v8.setFlagsFromString(Object.keys(FOR_START).join(" "));
  return () => v8.setFlagsFromString(Object.values(FOR_START).join(" "));
}

export function setLastingFlags(): void {
  v8.setFlagsFromString(LASTING.join(" "));
}

let collect: (() => void) | undefined;

/** Of the calling thread. It does nothing until the lasting flags are set. */
export function collectGarbage(): void {
  collect ??= vm.runInNewContext("globalThis.gc");
  collect?.();
}
