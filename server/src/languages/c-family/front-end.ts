import { cached } from "../../model/collections";
import type { Dialect, Language } from "../../model/syntax";
import type { Token } from "../../model/token";
import type { Chunk } from "../../model/unit";
import { Preprocessor, type Request } from "../../preprocessor/preprocessor";
import { devicePrelude, dialectPrelude, languagePrelude } from "../../targets/headers/built-in";
import type { Target } from "../../targets/target";
import { chunkOf } from "./chunk";
import { DeclarationReader } from "./declaration-reader";
import type { Grammar } from "./grammar";
import { RecentBodies } from "./recent-bodies";
import { Splitter } from "./splitter";
import { TranslationUnit } from "./translation-unit";

export interface UnitRequest extends Omit<Request<Chunk>, "consumer" | "cpp"> {
  readonly prototypes?: boolean;
  /** The target with what the build's flags change about it. */
  readonly abi: Target;
  readonly language: Language;
  readonly dialect?: Dialect;
}

/** Reads C, OpenCL C and C++ sources into translation units. */
export class FrontEnd {
  private readonly preprocessor = new Preprocessor<Chunk>();
  private readonly recentBodies = new RecentBodies();
  private readonly readers = new Map<Language, DeclarationReader>();

  constructor(private readonly grammar: Grammar) {}

  /** Throws `Unresolved` when the input passes a limit. */
  read(request: UnitRequest): TranslationUnit {
    const { language, dialect } = request;
    const reader = cached(this.readers, language, () => new DeclarationReader(language, this.grammar));
    const prototypes = request.prototypes ?? false;
    const make = (tokens: readonly Token[], namespace: readonly string[]) =>
      chunkOf(tokens, namespace, reader, prototypes);
    const consumer = new Splitter<Chunk>(language, make, prototypes ? " with prototypes" : "");
    const prelude = language === "opencl" ? devicePrelude() : dialect && dialectPrelude(dialect);
    const prefix = [
      ...(language === "cpp" ? [languagePrelude()] : []),
      ...(prelude ? [prelude] : []),
      ...request.prefix,
    ];
    const root = this.preprocessor.run({ ...request, prefix, consumer, cpp: language === "cpp" });
    return new TranslationUnit(root, reader, this.preprocessor, this.recentBodies, request.abi);
  }
}
