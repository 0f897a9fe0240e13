import type { FunctionBody, FunctionDefinition } from "../../model/unit";

const MOST_TOKENS = 100_000;

export interface RecentBody {
  readonly body: FunctionBody;
}

export type Bodies = Map<FunctionDefinition, RecentBody>;

/** Expanded bodies would outweigh all else in a large project, so only the units that were last at work keep theirs. */
export class RecentBodies {
  /** With the number of their tokens, the latest last. */
  private readonly homes = new Map<Bodies, number>();
  private tokenCount = 0;

  add(body: FunctionBody, home: Bodies): RecentBody {
    const ownCount = this.homes.get(home) ?? 0;
    this.homes.delete(home);
    this.tokenCount += body.tokens.length;
    for (const [oldest, count] of this.homes) {
      if (this.tokenCount <= MOST_TOKENS) break;
      oldest.clear();
      this.homes.delete(oldest);
      this.tokenCount -= count;
    }
    this.homes.set(home, ownCount + body.tokens.length);
    const recent = { body };
    home.set(body.definition, recent);
    return recent;
  }
}
