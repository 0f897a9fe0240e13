import type { FunctionBody, FunctionDefinition } from "../../model/unit";

const MOST_TOKENS = 100_000;

export interface RecentBody {
  readonly body: FunctionBody;
}

export type Bodies = Map<FunctionDefinition, RecentBody>;

/** Expanded bodies would outweigh all else in a large project, so the units keep only the latest between them. */
export class RecentBodies {
  private readonly homes = new Map<FunctionBody, Bodies>();
  private tokenCount = 0;

  add(body: FunctionBody, home: Bodies): RecentBody {
    for (const [oldest, itsHome] of this.homes) {
      if (this.tokenCount <= MOST_TOKENS) break;
      this.homes.delete(oldest);
      itsHome.delete(oldest.definition);
      this.tokenCount -= oldest.tokens.length;
    }
    const recent = { body };
    home.set(body.definition, recent);
    this.homes.set(body, home);
    this.tokenCount += body.tokens.length;
    return recent;
  }
}
