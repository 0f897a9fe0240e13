import { readFileSync } from "node:fs";
import { Language, type Node, Parser } from "web-tree-sitter";
import { cached } from "../../model/collections";

/** A type in a skeleton. `word` indexes the skeleton. */
export type TypeShape =
  | { readonly kind: "name"; readonly parts: readonly PartShape[]; readonly hasAlias: boolean }
  | { readonly kind: "pointer" | "nullable" | "array"; readonly of: TypeShape }
  | { readonly kind: "tuple"; readonly elements: readonly TypeShape[] };

export interface PartShape {
  readonly word: number;
  readonly args: readonly TypeShape[];
}

export interface HeadShape {
  readonly type: TypeShape;
  /** The index of the word after the type. */
  readonly typeEnd: number;
  readonly name: number;
}

export type Form = "field" | "property" | "method";

/** The Node typings leave it out. */
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

const BEFORE = "struct s { ";
const AFTER: Readonly<Record<Form, string>> = { field: "; }", property: " { get; } }", method: "(); }" };
/** The parser reports its progress after each 100 steps. Sound code takes about two for each token. */
const MOST_PROGRESS_REPORTS = 10_000;
/** The parser's memory grows steeply with `a<a<a<...`. */
const MOST_WORDS = 600;
const DEEPEST = 32;

const shapes = new Map<string, HeadShape | null>();
let directory: string | undefined;
let parser: Parser | undefined;

/** tree-sitter is one to a process, and so is this grammar. It is loaded on first use, after `Parser.init`. */
export function findCSharpGrammarIn(grammarDirectory: string): void {
  directory = grammarDirectory;
}

/**
 * Reads the head of a member with tree-sitter's C# grammar. It sees a skeleton: every name is `x`, and attributes,
 * modifiers, parameters and bodies are lifted out. Real code has few skeletons, so each is parsed once.
 */
export function readHead(words: readonly string[], form: Form): HeadShape | undefined {
  if (words.length > MOST_WORDS || depthOf(words) > DEEPEST) return undefined;
  const text = BEFORE + words.join(" ") + AFTER[form];
  return cached(shapes, text, () => withTree(text, (root) => headIn(root, words, form)) ?? null) ?? undefined;
}

function depthOf(words: readonly string[]): number {
  let [depth, deepest] = [0, 0];
  for (const word of words) {
    depth += Number(word === "<" || word === "(") - Number(word === ">" || word === ")");
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}

/** Parses some text, and deletes the tree once `read` is done with it. Undefined if the parser runs out of steps. */
export function withTree<Result>(text: string, read: (root: Node) => Result): Result | undefined {
  parser ??= new Parser().setLanguage(
    Language.loadSync(new WebAssembly.Module(readFileSync(`${directory}/tree-sitter-c_sharp.wasm`))),
  );
  let reports = 0;
  const tree = parser.parse(text, null, { progressCallback: () => ++reports > MOST_PROGRESS_REPORTS });
  if (!tree) {
    // Or the next parse would resume this one.
    parser.reset();
    return undefined;
  }
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

function headIn(root: Node, words: readonly string[], form: Form): HeadShape | undefined {
  const members = root.hasError ? [] : root.firstChild?.childForFieldName("body")?.namedChildren;
  const [member] = members ?? [];
  if (members?.length !== 1 || member?.type !== `${form}_declaration`) return undefined;
  const indexes = words.flatMap((word, index) => new Array<number>(word.length + 1).fill(index));
  const wordAt = (offset: number): number => indexes[offset - BEFORE.length] ?? -1;
  const holder = form === "field" ? member.firstNamedChild : member;
  const typeNode = holder?.childForFieldName(form === "method" ? "returns" : "type");
  const name = (form === "field" ? holder?.lastNamedChild : holder)?.childForFieldName("name");
  const type = shapeOf(typeNode, wordAt);
  if (!type || !typeNode || !name) return undefined;
  return { type, typeEnd: wordAt(typeNode.endIndex) + 1, name: wordAt(name.startIndex) };
}

function shapeOf(node: Node | null | undefined, wordAt: (offset: number) => number): TypeShape | undefined {
  const field = (name: string): TypeShape | undefined => shapeOf(node?.childForFieldName(name), wordAt);
  const all = (nodes: readonly (Node | null)[] = []): TypeShape[] | undefined => {
    const each = nodes.flatMap((child) => shapeOf(child, wordAt) ?? []);
    return each.length === nodes.length ? each : undefined;
  };
  switch (node?.type) {
    case "identifier":
    case "generic_name": {
      const args = all(node.lastNamedChild?.namedChildren);
      return args && { kind: "name", parts: [{ word: wordAt(node.startIndex), args }], hasAlias: false };
    }
    case "qualified_name":
    case "alias_qualified_name": {
      const [left, right] = [field("qualifier") ?? field("alias"), field("name")];
      if (left?.kind !== "name" || right?.kind !== "name") return undefined;
      const hasAlias = left.hasAlias || node.type === "alias_qualified_name";
      return { kind: "name", parts: [...left.parts, ...right.parts], hasAlias };
    }
    case "pointer_type":
    case "nullable_type":
    case "array_type": {
      const of = field("type");
      return of && { kind: node.type.replace("_type", "") as "pointer" | "nullable" | "array", of };
    }
    case "tuple_type": {
      const elements = all(node.namedChildren.map((element) => element.childForFieldName("type")));
      return elements && { kind: "tuple", elements };
    }
    default:
      return undefined;
  }
}
