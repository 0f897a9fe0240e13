import { Unresolved } from "../../model/certainty";
import { LIMITS } from "../../model/limits";

/** Ends a chain of definitions that is too long, or that runs in a circle. */
export class Depth {
  private depth = 0;

  deeper<Result>(work: () => Result): Result {
    if (this.depth >= LIMITS.nesting)
      throw new Unresolved(`types and constants are defined by way of more than ${LIMITS.nesting} others`);
    this.depth++;
    try {
      return work();
    } finally {
      this.depth--;
    }
  }
}
