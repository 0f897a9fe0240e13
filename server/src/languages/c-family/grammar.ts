import { readFile } from "node:fs/promises";
import { Language, type Node, Parser } from "web-tree-sitter";
import { cached } from "../../model/collections";

/** One step from a declarator's base type towards its name. `word` indexes the skeleton. */
export interface Derivation {
  readonly kind: "pointer" | "array" | "function";
  readonly word: number;
}

export interface DeclaratorShape {
  /** The words that it spans, a bit-field's width included. */
  readonly first: number;
  readonly last: number;
  readonly name: number | undefined;
  readonly derivations: readonly Derivation[];
}

/** A `list` names one or more things; a `single` declarator, as in a parameter or a cast, may have no name. */
export type Form = "list" | "single";

const FRAMES: Readonly<Record<Form, { before: string; after: string; node: string }>> = {
  list: { before: "struct s { int ", after: "; };", node: "field_declaration" },
  single: { before: "void f(int ", after: ");", node: "parameter_declaration" },
};

const DEADLINE_MS = 2000;

/**
 * Reads declarators with tree-sitter's C grammar. It sees a skeleton: every name is `x`, and the specifiers, bounds
 * and parameters are lifted out. Real code has few skeletons, so each is parsed once.
 */
export class Grammar {
  private readonly shapes: Record<Form, Map<string, readonly DeclaratorShape[] | null>> = {
    list: new Map(),
    single: new Map(),
  };

  private constructor(private readonly parser: Parser) {}

  static async load(directory: string): Promise<Grammar> {
    await Parser.init({ locateFile: (name: string) => `${directory}/${name}` });
    const language = await Language.load(await readFile(`${directory}/tree-sitter-c.wasm`));
    return new Grammar(new Parser().setLanguage(language));
  }

  /** Undefined if the words are not declarators. */
  read(words: readonly string[], form: Form): readonly DeclaratorShape[] | undefined {
    return cached(this.shapes[form], words.join(" "), () => this.parse(words, form) ?? null) ?? undefined;
  }

  private parse(words: readonly string[], form: Form): DeclaratorShape[] | undefined {
    const frame = FRAMES[form];
    const text = frame.before + words.join(" ") + frame.after;
    const deadline = Date.now() + DEADLINE_MS;
    const tree = this.parser.parse(text, null, { progressCallback: () => Date.now() > deadline });
    if (!tree) {
      // Or the next parse would resume this one.
      this.parser.reset();
      return undefined;
    }
    try {
      const [declaration] = tree.rootNode.hasError ? [] : tree.rootNode.descendantsOfType(frame.node);
      if (!declaration) return undefined;
      const wordAt = words.flatMap((word, index) => new Array<number>(word.length + 1).fill(index));
      const shapes = shapesOf(declaration, (offset) => wordAt[offset - frame.before.length] ?? -1);
      // The grammar tolerates stray words that may be macros. Here, every word must belong to a declarator.
      const covered = shapes?.reduce((sum, shape) => sum + shape.last - shape.first + 2, -1);
      return words.length === 0 || covered === words.length ? shapes : undefined;
    } finally {
      tree.delete();
    }
  }
}

function shapesOf(declaration: Node, wordAt: (offset: number) => number): DeclaratorShape[] | undefined {
  const shapes: DeclaratorShape[] = [];
  for (const declarator of declaration.childrenForFieldName("declarator")) {
    const derivations: Derivation[] = [];
    let name: number | undefined;
    for (let node: Node | null = declarator; node; ) {
      const type: string = node.type.replace("abstract_", "");
      const inner: Node | null = node.childForFieldName("declarator");
      if (type === "pointer_declarator") derivations.push({ kind: "pointer", word: wordAt(node.startIndex) });
      else if (type === "array_declarator") derivations.push({ kind: "array", word: wordAt(node.endIndex - 1) });
      else if (type === "function_declarator" && node.lastChild?.type === "parameter_list") {
        derivations.push({ kind: "function", word: wordAt(node.endIndex - 1) });
      } else if (type.endsWith("identifier")) name = wordAt(node.startIndex);
      else if (type !== "parenthesized_declarator") return undefined;
      node = type === "parenthesized_declarator" ? node.lastNamedChild : inner;
    }
    const end = declarator.nextSibling?.type === "bitfield_clause" ? declarator.nextSibling : declarator;
    shapes.push({ first: wordAt(declarator.startIndex), last: wordAt(end.endIndex - 1), name, derivations });
  }
  return shapes;
}
