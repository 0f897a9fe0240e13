import type { Declaration } from "../../model/syntax";
import type { Token } from "../../model/token";
import type { Chunk } from "../../model/unit";
import type { TakenApart } from "../../preprocessor/paragraphs";

export function takeChunkApart(chunk: Chunk): TakenApart<Chunk> {
  const { names, tokens } = chunk;
  return { tokens, remake: remakerOf(names, chunk.withTokens([])) };
}

/** Apart, so that the closure holds no tokens. */
function remakerOf(names: readonly string[], blank: Chunk): TakenApart<Chunk>["remake"] {
  return (makeTokens) => new MovedChunk(names, blank, makeTokens);
}

/** A declaration of a long file in the editor. Its names are known already, and most are never asked for more. */
class MovedChunk implements Chunk {
  private moved: Chunk | undefined;

  constructor(
    readonly names: readonly string[],
    private readonly blank: Chunk,
    private readonly makeTokens: () => Token[],
  ) {}

  get namespace(): readonly string[] {
    return this.blank.namespace;
  }

  get tokens(): readonly Token[] {
    return this.chunk.tokens;
  }

  get declaration(): Declaration {
    return this.chunk.declaration;
  }

  withTokens(tokens: readonly Token[]): Chunk {
    return this.blank.withTokens(tokens);
  }

  private get chunk(): Chunk {
    this.moved ??= this.withTokens(this.makeTokens());
    return this.moved;
  }
}
