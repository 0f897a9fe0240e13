import { unique } from "../../model/collections";
import type { Declaration } from "../../model/syntax";
import { findOutsideBrackets, type Token } from "../../model/token";
import { type Chunk, functionKey, INDEX_KEYS } from "../../model/unit";
import type { DeclarationReader } from "./declaration-reader";
import { declaredTags, declaredWords } from "./declared-words";
import { signatureOf } from "./functions";
import { isAssertionKeyword } from "./keywords";

export class LazyChunk implements Chunk {
  private parsed: Declaration | undefined;
  private indexed: readonly string[] | undefined;

  constructor(
    readonly tokens: readonly Token[],
    readonly namespace: readonly string[],
    private readonly reader: DeclarationReader,
  ) {}

  get declaration(): Declaration {
    this.parsed ??= this.reader.declaration(this.tokens);
    return this.parsed;
  }

  get names(): readonly string[] {
    this.indexed ??= unique(this.findNames());
    return this.indexed;
  }

  private findNames(): string[] {
    const { tokens } = this;
    const { language } = this.reader;
    if (language === "cpp" && tokens[0]?.text === "template") return [];
    if (tokens[0]?.text === "using" && tokens[1]?.text === "namespace") return [INDEX_KEYS.usingDirective];
    const hasBody = tokens.some(({ text }) => text === "{");
    const signature = signatureOf(tokens, language);
    const names = signature
      ? [INDEX_KEYS.function, functionKey(signature.name.text)]
      : declaredWords(tokens, language).map((word) => word.text);
    if (signature?.isKernel) names.push(INDEX_KEYS.kernel);
    if (signature && !hasBody) return names;
    if (hasBody || tokens.some(({ text }) => text === "typedef" || text === "using"))
      names.push(INDEX_KEYS.definesType);
    if (tokens.some(({ text }) => isAssertionKeyword(text))) names.push(INDEX_KEYS.assertion);
    return names.concat(declaredTags(tokens, language));
  }
}

/** Most of a header is function prototypes, which can shape no layout. */
export function isPrototype(tokens: readonly Token[]): boolean {
  const isArray = findOutsideBrackets(tokens, 1, ({ text }) => text === "[") < tokens.length;
  if (tokens.at(-1)?.text !== ")" || isArray) return false;
  return !tokens.some(
    ({ kind, text }) =>
      kind === "string" || text === "{" || text === "typedef" || text === "=" || isAssertionKeyword(text),
  );
}
