import { unique } from "../../model/collections";
import type { Declaration } from "../../model/syntax";
import { findOutsideBrackets, stepOver, type Token } from "../../model/token";
import { type Chunk, functionKey, INDEX_KEYS, prototypeKey } from "../../model/unit";
import type { DeclarationReader } from "./declaration-reader";
import { declaredTags, declaredWords } from "./declared-words";
import { signatureOf } from "./functions";
import { isAssertionKeyword } from "./keywords";

/** Keeps what is worth keeping of a declaration at file scope. */
export function chunkOf(
  tokens: readonly Token[],
  namespace: readonly string[],
  reader: DeclarationReader,
  withPrototypes: boolean,
): Chunk | undefined {
  const keys = withPrototypes ? prototypeKeys(tokens) : undefined;
  if (isPrototype(tokens)) return keys && new LazyChunk(tokens, namespace, reader, keys);
  if (!keys?.length) return new LazyChunk(tokens, namespace, reader);
  return new LazyChunk(tokens, namespace, reader, [...new LazyChunk(tokens, namespace, reader).names, ...keys]);
}

/** For each word before a bracket, since an unknown macro cannot be told from the function's name. */
function prototypeKeys(tokens: readonly Token[]): string[] {
  const keys: string[] = [];
  for (let index = 0; index < tokens.length; index = stepOver(tokens, index)) {
    const { kind, text } = tokens[index] as Token;
    if (kind === "block" || text === "{" || text === "typedef") return [];
    if (kind === "word" && tokens[index + 1]?.text === "(") keys.push(prototypeKey(text));
  }
  return unique(keys);
}

export class LazyChunk implements Chunk {
  private parsed: Declaration | undefined;

  constructor(
    readonly tokens: readonly Token[],
    readonly namespace: readonly string[],
    private readonly reader: DeclarationReader,
    private indexed?: readonly string[],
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
function isPrototype(tokens: readonly Token[]): boolean {
  const isArray = findOutsideBrackets(tokens, 1, ({ text }) => text === "[") < tokens.length;
  if (tokens.at(-1)?.text !== ")" || isArray) return false;
  return !tokens.some(
    ({ kind, text }) =>
      kind === "string" || text === "{" || text === "typedef" || text === "=" || isAssertionKeyword(text),
  );
}
