import { cached } from "../../model/collections";
import type { Language } from "../../model/syntax";
import type { Chunk } from "../../model/unit";
import { Preprocessor, type Request } from "../../preprocessor/preprocessor";
import { devicePrelude } from "../../targets/headers/built-in";
import { isPrototype, LazyChunk } from "./chunk";
import { DeclarationReader } from "./declaration-reader";
import type { Grammar } from "./grammar";
import { Splitter } from "./splitter";
import { TranslationUnit } from "./translation-unit";

export interface UnitRequest extends Omit<Request<Chunk>, "consumer" | "cpp"> {
  readonly language: Language;
}

/** Reads C, OpenCL C and C++ sources into translation units. */
export class FrontEnd {
  private readonly preprocessor = new Preprocessor<Chunk>();
  private readonly readers = new Map<Language, DeclarationReader>();

  constructor(private readonly grammar: Grammar) {}

  /** Throws `Unresolved` when the input passes a limit. */
  read(request: UnitRequest): TranslationUnit {
    const { language } = request;
    const reader = cached(this.readers, language, () => new DeclarationReader(language, this.grammar));
    const consumer = new Splitter<Chunk>(language, (tokens, namespace) =>
      isPrototype(tokens) ? undefined : new LazyChunk(tokens, namespace, reader),
    );
    const prefix = language === "opencl" ? [devicePrelude(), ...request.prefix] : request.prefix;
    const root = this.preprocessor.run({ ...request, prefix, consumer, cpp: language === "cpp" });
    return new TranslationUnit(root, reader, this.preprocessor);
  }
}
