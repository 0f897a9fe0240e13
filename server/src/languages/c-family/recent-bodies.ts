import type { FunctionBody, FunctionDefinition } from "../../model/unit";

const MOST_TOKENS = 300_000;

export type Bodies = Map<FunctionDefinition, FunctionBody>;

/** Expanded bodies would outweigh all else in a large project, so the units keep only the latest between them. */
export class RecentBodies {
  private readonly homes = new Map<FunctionBody, Bodies>();
  private tokenCount = 0;

  add(body: FunctionBody, home: Bodies): void {
    for (const [oldest, itsHome] of this.homes) {
      if (this.tokenCount <= MOST_TOKENS) break;
      this.homes.delete(oldest);
      itsHome.delete(oldest.definition);
      this.tokenCount -= oldest.tokens.length;
    }
    home.set(body.definition, body);
    this.homes.set(body, home);
    this.tokenCount += body.tokens.length;
  }
}
