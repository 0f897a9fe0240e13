import { stepOverAngles } from "../../expressions/angles";
import { unique } from "../../model/collections";
import type { Declaration } from "../../model/syntax";
import { findOutsideBrackets, stepOver, type Token } from "../../model/token";
import { type Chunk, functionKey, INDEX_KEYS, prototypeKey } from "../../model/unit";
import type { DeclarationReader } from "./declaration-reader";
import { declaredTags, declaredWords } from "./declared-words";
import { signatureOf } from "./functions";
import { isAssertionKeyword, keywordOf } from "./keywords";
import { namespacesOpenedBy } from "./namespace-heads";
import { withParametersPacked } from "./packed-parameters";
import { readTemplateHead } from "./template-heads";

/** Keeps what is worth keeping of a declaration at file scope. */
export function chunkOf(
  tokens: readonly Token[],
  namespace: readonly string[],
  reader: DeclarationReader,
  withPrototypes: boolean,
): Chunk | undefined {
  const keys = withPrototypes ? prototypeKeys(tokens) : undefined;
  if (isPrototype(tokens)) return keys && new LazyChunk(tokens, namespace, reader, keys);
  if (!keys?.length) return withParametersPacked(new LazyChunk(tokens, namespace, reader), reader.language);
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
    this.indexed ??= unique([...this.findNames(), ...addressSpaceKeys(this.tokens)]);
    return this.indexed;
  }

  withTokens(tokens: readonly Token[]): Chunk {
    return new LazyChunk(tokens, this.namespace, this.reader, this.indexed);
  }

  private findNames(): string[] {
    const { tokens } = this;
    const { language } = this.reader;
    const cpp = language === "cpp";
    if (cpp && namespacesOpenedBy(tokens).length > 0) return [INDEX_KEYS.namespace];
    if (tokens[0]?.text === "using" && tokens[1]?.text === "namespace") return [INDEX_KEYS.usingDirective];
    const signature = signatureOf(tokens, language);
    const names = signature ? [INDEX_KEYS.function, functionKey(signature.name.text)] : [];
    if (signature?.isKernel) names.push(INDEX_KEYS.kernel);
    const head = cpp ? readTemplateHead(tokens) : undefined;
    if (head && signature) return names;
    if (head) {
      const key = head.parameters.length > 0 ? INDEX_KEYS.template : INDEX_KEYS.definesType;
      return [key, ...templatedNames(tokens.slice(head.end))];
    }
    const hasBody = tokens.some(({ text }) => text === "{");
    if (signature && !hasBody) return names;
    if (!signature) for (const word of declaredWords(tokens, language)) names.push(word.text);
    if (cpp) names.push(...cppKeys(tokens));
    if (hasBody || tokens.some(({ text }) => text === "typedef" || text === "using"))
      names.push(INDEX_KEYS.definesType);
    if (tokens.some(({ text }) => isAssertionKeyword(text))) names.push(INDEX_KEYS.assertion);
    return names.concat(declaredTags(tokens, language));
  }
}

function addressSpaceKeys(tokens: readonly Token[]): string[] {
  const hasAttribute = tokens.some(({ text }) => text === "address_space" || text === "__address_space__");
  return hasAttribute ? [INDEX_KEYS.addressSpace] : [];
}

function cppKeys(tokens: readonly Token[]): string[] {
  if (tokens[0]?.text === "using") return [functionKey(tokens.at(-1)?.text ?? "")];
  const isOnDevice = ({ text }: Token): boolean => /^__(device|constant|managed)__$/.test(text);
  if (findOutsideBrackets(tokens, 0, isOnDevice) < tokens.length) return [INDEX_KEYS.deviceVariable];
  return /^(struct|class|union)$/.test(tokens[0]?.text ?? "") ? templatedNames(tokens) : [];
}

/** The words that can be the name of a class, an alias or a variable: those before its bases, body or value. */
function templatedNames(tokens: readonly Token[]): string[] {
  const names: string[] = [];
  for (let index = 0; index < tokens.length; index = stepOverAngles(tokens, index)) {
    const { kind, text } = tokens[index] as Token;
    if (text === ":" || text === "=" || text === "{") break;
    const qualifies = tokens[stepOverAngles(tokens, index + 1)]?.text === "::" && tokens[index + 1]?.text === "<";
    if (kind === "word" && !keywordOf(text, "cpp") && !qualifies && tokens[index + 1]?.text !== "::") names.push(text);
  }
  return names;
}

/** Most of a header is function prototypes, which can shape no layout. */
function isPrototype(tokens: readonly Token[]): boolean {
  const isArray = findOutsideBrackets(tokens, 1, ({ text }) => text === "[") < tokens.length;
  if (tokens.at(-1)?.text !== ")" || isArray || tokens.slice(0, 2).some(({ text }) => text === "namespace"))
    return false;
  // An explicit instantiation shows which instances a file uses.
  if (tokens[0]?.text === "template" && tokens[1]?.text !== "<") return false;
  return !tokens.some(
    ({ kind, text }) =>
      kind === "string" || text === "{" || text === "typedef" || text === "=" || isAssertionKeyword(text),
  );
}
