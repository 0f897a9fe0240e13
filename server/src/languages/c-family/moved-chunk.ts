import type { Declaration } from "../../model/syntax";
import type { Token } from "../../model/token";
import type { Chunk } from "../../model/unit";

/** A declaration that an edit elsewhere has moved. Its names are known already, and most are never asked for more. */
export class MovedChunk implements Chunk {
  private moved: Chunk | undefined;

  constructor(
    private readonly original: Chunk,
    private readonly move: (tokens: readonly Token[]) => Token[],
  ) {}

  get names(): readonly string[] {
    return this.original.names;
  }

  get namespace(): readonly string[] {
    return this.original.namespace;
  }

  get tokens(): readonly Token[] {
    return this.chunk.tokens;
  }

  get declaration(): Declaration {
    return this.chunk.declaration;
  }

  withTokens(tokens: readonly Token[]): Chunk {
    return this.original.withTokens(tokens);
  }

  private get chunk(): Chunk {
    this.moved ??= this.withTokens(this.move(this.original.tokens));
    return this.moved;
  }
}
