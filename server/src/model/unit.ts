import type { Assumption } from "./certainty";
import type { Declaration, Declarator, Language, QualifiedName, TemplateParameter } from "./syntax";
import type { Token } from "./token";

/** The tokens of one declaration, parsed when something first needs it. */
export interface Chunk {
  readonly tokens: readonly Token[];
  /** The enclosing namespaces as they are written, outermost first. */
  readonly namespace: readonly string[];
  /** Every name that it may declare, found without parsing. */
  readonly names: readonly string[];
  readonly declaration: Declaration;
  /** The same declaration, written somewhere else. */
  withTokens(tokens: readonly Token[]): Chunk;
}

/** A chunk at file scope. */
export interface Entry {
  readonly item: Chunk;
  readonly assumed: readonly Assumption[];
}

/** Chunks are also indexed under these, which no identifier can equal. */
export const INDEX_KEYS = {
  usingDirective: "using namespace",
  namespace: "namespace definition",
  template: "template declaration",
  deviceVariable: "device variable",
  definesType: "type definition",
  addressSpace: "address space attribute",
  assertion: "static assertion",
  function: "function definition",
  kernel: "kernel definition",
} as const;

/** A function is indexed apart from types and constants, whose lookups have no use for it. */
export function functionKey(name: string): string {
  return `${name}()`;
}

/** A prototype is kept only in a view whose compile options ask for it, and then under this key alone. */
export function prototypeKey(name: string): string {
  return `${name}();`;
}

export interface LocalDeclaration {
  readonly chunk: Chunk;
  /** It is in scope from one token of the body up to another. */
  readonly from: number;
  readonly to: number;
}

export interface FunctionDefinition {
  readonly entry: Entry;
  readonly name: Token;
  /** The class or namespace in front of the name. */
  readonly holder: QualifiedName | undefined;
  readonly templateParameters: readonly TemplateParameter[];
  readonly isKernel: boolean;
  readonly parameters: readonly Declaration[];
  readonly block: Token;
}

export interface FunctionBody {
  readonly definition: FunctionDefinition;
  /** With macros expanded. */
  readonly tokens: readonly Token[];
  readonly locals: readonly LocalDeclaration[];
}

/** A preprocessed view, as name lookup sees it. */
export interface Unit {
  readonly language: Language;
  /** The headers that could not be included. */
  readonly missingHeaders: readonly string[];
  /** Those of them for which the project has several files. */
  readonly ambiguousHeaders: readonly string[];
  entriesNamed(name: string): readonly Entry[];
  /** What a built-in library declares under a name in a namespace, such as `std::`. It may throw `Unresolved`. */
  libraryEntries(namespace: string, name: string): readonly Entry[];
  /** A unit in which the entry means what it means here. Work that is done for that unit is shared. */
  canonicalFor(entry: Entry): Unit;
  positionOf(entry: Entry): number;
  /** The tokens inside a block, with macros expanded. */
  expand(block: Token): Token[];
  /** Undefined if the tokens are not a type's name. */
  readTypeName(tokens: readonly Token[]): Declarator | undefined;
  readParameter(tokens: readonly Token[]): Declaration;
  readDeclaration(tokens: readonly Token[]): Declaration;
  /** Whether a word can only begin a type: `unsigned`, `struct`, `const`. */
  isTypeKeyword(word: string): boolean;
}

export function definesType({ item }: Entry): boolean {
  return item.names.includes(INDEX_KEYS.definesType);
}
