import { cached } from "../../model/collections";
import type { Declaration, Language } from "../../model/syntax";
import type { Token } from "../../model/token";
import type { Chunk } from "../../model/unit";
import type { ItemPacker } from "../../preprocessor/paragraphs";
import { LazyChunk } from "./chunk";
import { DeclarationReader } from "./declaration-reader";
import type { Grammar } from "./grammar";
import { isKernelKeyword, keywordOf } from "./keywords";

type Label = Pick<Chunk, "names" | "namespace">;

/** A splitter's context starts with it. */
const LANGUAGE = /^(cpp|opencl|c)/;

/** Takes the declarations of a long file apart for the editor to keep, and makes them again. */
export class ChunkPacker implements ItemPacker<Chunk> {
  private readonly readers = new Map<Language, DeclarationReader>();

  constructor(private readonly grammar: Grammar) {}

  takeApart({ names, namespace, tokens }: Chunk): { label: Label; tokens: readonly Token[] } {
    return { label: { names, namespace }, tokens };
  }

  makerIn(context: string): (label: unknown, makeTokens: () => Token[]) => Chunk {
    const language = LANGUAGE.exec(context)?.[0] as Language;
    const reader = cached(this.readers, language, () => new DeclarationReader(language, this.grammar));
    return (label, makeTokens) => new MovedChunk(label as Label, reader, makeTokens);
  }

  /** A header that a host shares with a kernel is split and indexed in the same way in C and in OpenCL C. */
  areCompatible(a: string, b: string): boolean {
    return a.replace(/^opencl/, "c") === b.replace(/^opencl/, "c");
  }

  isNeutralWord(word: string): boolean {
    return keywordOf(word, "c") === keywordOf(word, "opencl") && !isKernelKeyword(word, "c");
  }
}

/** Its names are known already, and most are never asked for more. */
class MovedChunk implements Chunk {
  private moved: Chunk | undefined;

  constructor(
    private readonly label: Label,
    private readonly reader: DeclarationReader,
    private readonly makeTokens: () => Token[],
  ) {}

  get names(): readonly string[] {
    return this.label.names;
  }

  get namespace(): readonly string[] {
    return this.label.namespace;
  }

  get tokens(): readonly Token[] {
    return this.chunk.tokens;
  }

  get declaration(): Declaration {
    return this.chunk.declaration;
  }

  withTokens(tokens: readonly Token[]): Chunk {
    return new LazyChunk(tokens, this.namespace, this.reader, this.names);
  }

  private get chunk(): Chunk {
    this.moved ??= this.withTokens(this.makeTokens());
    return this.moved;
  }
}
