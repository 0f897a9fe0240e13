import { readAngles, splitList } from "../expressions/angles";
import { readQualifiedName } from "../expressions/names";
import { OPERATOR_WORDS, PRECEDENCE } from "../expressions/parser";
import { Unresolved } from "../model/certainty";
import { LIMITS } from "../model/limits";
import type { QualifiedName } from "../model/syntax";
import { closerOf, findOutsideBrackets, type Token } from "../model/token";
import type { Node, NodeForm, Statement } from "./code";

/** What only a symbol table can tell of the word at an index. */
export interface Words {
  readonly isCpp: boolean;
  startsType(index: number): boolean;
  isTemplate(name: QualifiedName, index: number): boolean;
}

const ASSIGNMENTS = new Set("= -= += *= /= %= &= |= ^= <<= >>=".split(" "));
const PREFIXES = new Set("-+~!*");
const CONSTANT_QUERIES = new Set(
  "_Alignof alignof __alignof __alignof__ vec_step offsetof __builtin_offsetof".split(" "),
);
const NAMED_CASTS = new Set(["static_cast", "reinterpret_cast", "const_cast"]);
const FOLLOWS_TEMPLATE = /^([(){,;]|::|<<)$/;
const UNREADABLE = new Unresolved("cannot read the expression");

/** Reads any expression of a body, where the parser of constants reads only those that have a value before it runs. */
export abstract class NodeReader {
  readonly writes: Node[] = [];
  protected index = 0;
  /** Of the tokens, with `&&` for C++'s `and`. Each is asked for many times. */
  private readonly texts: readonly string[];
  private depth = 0;
  /** The index of the `>>` that ends a launch's settings, and is no shift. */
  private settingsEnd = -1;

  constructor(
    protected readonly tokens: readonly Token[],
    protected readonly words: Words,
  ) {
    this.texts = tokens.map(({ kind, text }) => (words.isCpp && kind === "word" && OPERATOR_WORDS.get(text)) || text);
  }

  protected abstract statement(): Statement;

  /** Reads up to an index. What cannot be read costs no more than that stretch. */
  protected upTo(end: number, read = (): Node => this.expression()): Node {
    const { index: at, depth } = this;
    let node: Node | undefined;
    try {
      node = read();
    } catch (error) {
      if (error !== UNREADABLE) throw error;
    }
    const isWhole = this.index === end;
    [this.index, this.depth] = [end, depth];
    return node && isWhole ? node : { kind: "unread", at, end };
  }

  protected expression(): Node {
    let left = this.assignment();
    while (this.accept(",")) left = this.binaryAfter(left, ",", () => this.assignment());
    return left;
  }

  protected assignment(): Node {
    const left = this.binary(1);
    if (ASSIGNMENTS.has(this.text)) {
      const operator = this.take().slice(0, -1);
      return this.write(left.at, { kind: "assignment", operator, target: left, value: this.assignment() });
    }
    if (!this.accept("?")) return left;
    const ifTrue = this.expression();
    if (!this.accept(":")) throw UNREADABLE;
    return this.node(left.at, { kind: "choice", condition: left, ifTrue, ifFalse: this.assignment() });
  }

  /** The items between the bracket at the index and its closer. */
  protected items(): Node[] {
    const close = closerOf(this.tokens, this.index++);
    const items: Node[] = [];
    const item = (): Node => {
      const pattern = this.assignment();
      return this.accept("...") ? this.node(pattern.at, { kind: "expansion", pattern }) : pattern;
    };
    const all = this.upTo(close, () => {
      const at = this.index;
      while (this.index < close && (items.length === 0 || this.accept(","))) if (this.index < close) items.push(item());
      return this.node(at, { kind: "list", items });
    });
    this.index++;
    return all.kind === "list" ? items : [all];
  }

  protected get text(): string {
    return this.texts[this.index] ?? "";
  }

  protected accept(text: string): boolean {
    if (this.text !== text) return false;
    this.index++;
    return true;
  }

  protected bracketed(): Node {
    const node = this.upTo(closerOf(this.tokens, this.index++));
    this.index++;
    return node;
  }

  private binary(lowest: number): Node {
    let left = this.unary();
    for (let level = PRECEDENCE.get(this.text) ?? 0; level >= lowest; level = PRECEDENCE.get(this.text) ?? 0) {
      if (this.index === this.settingsEnd) break;
      left = this.binaryAfter(left, this.take(), () => this.binary(level + 1));
    }
    return left;
  }

  private binaryAfter(left: Node, operator: string, right: () => Node): Node {
    const isFold = this.accept("...");
    return this.node(
      left.at,
      isFold ? { kind: "expansion", pattern: left } : { kind: "binary", operator, left, right: right() },
    );
  }

  private unary(): Node {
    if (++this.depth > LIMITS.nesting) throw UNREADABLE;
    const node = this.prefixed(this.index);
    this.depth--;
    return node;
  }

  private prefixed(at: number): Node {
    const { text } = this;
    if (text === "&") return this.write(at, { kind: "unary", operator: this.take(), operand: this.unary() });
    if (PREFIXES.has(text)) return this.node(at, { kind: "unary", operator: this.take(), operand: this.unary() });
    if (text === "++" || text === "--") {
      const operator = this.take().charAt(0);
      return this.write(at, { kind: "assignment", operator, target: this.unary(), value: undefined });
    }
    if (this.words.isCpp && (this.accept("new") || this.accept("throw")))
      return this.node(at, { kind: "unary", operator: text, operand: this.unary() });
    if (this.accept("sizeof")) {
      const type = this.bracketedType();
      return this.node(at, { kind: "sizeof", type: type ?? [], operand: type ? undefined : this.unary() });
    }
    const type = this.bracketedType();
    return type ? this.node(at, { kind: "cast", type, operand: this.unary() }) : this.postfix(this.primary(at));
  }

  private bracketedType(): Token[] | undefined {
    const { tokens, index } = this;
    if (this.text !== "(" || tokens[index + 1]?.kind !== "word") return undefined;
    const close = closerOf(tokens, index);
    const [last, next] = [tokens[close - 1], tokens[close + 1]];
    // `(T *)` and `(T) x` can only hold a type, though nothing declares it.
    const mustBeType =
      /^[*&]$/.test(last?.text ?? "") ||
      (last?.kind === "word" && /word|number/.test(next?.kind ?? "") && !OPERATOR_WORDS.has(next?.text ?? ""));
    const type = tokens.slice(index + 1, close);
    const constructs = (): boolean =>
      this.words.isCpp && type.some(({ text }, at) => /^[({]$/.test(text) && type[at + 1]?.text !== "*");
    if (!mustBeType && (!this.words.startsType(index + 1) || constructs())) return undefined;
    this.index = close + 1;
    return type;
  }

  private postfix(first: Node): Node {
    const { at } = first;
    for (let node = first; ; ) {
      const { text } = this;
      if (text === "[") node = this.node(at, { kind: "index", array: node, index: this.bracketed() });
      else if (text === "(" || (text === "{" && node.kind === "name"))
        node = this.node(at, { kind: "call", callee: node, args: this.items() });
      else if (text === "<<" && this.tokens[this.index + 1]?.text === "<")
        node = this.node(at, { kind: "call", callee: node, settings: this.launchSettings(), args: this.items() });
      else if (this.accept(".") || this.accept("->")) {
        this.accept("template");
        node = this.node(at, { kind: "member", object: node, name: this.name(true), isArrow: text === "->" });
      } else if (text === "++" || text === "--") {
        const operator = this.take().charAt(0);
        node = this.write(at, { kind: "assignment", operator, target: node, value: undefined, givesOldValue: true });
      } else return node;
    }
  }

  /** Reads `<<<...>>>`, which the lexer cuts into four tokens. */
  private launchSettings(): Node[] {
    const { tokens } = this;
    for (let close = this.index; tokens[close] && tokens[close]?.text !== ";"; ) {
      close = findOutsideBrackets(tokens, close + 1, ({ text }) => text === ">>" || text === ";");
      if (tokens[close + 1]?.text !== ">" || tokens[close + 2]?.text !== "(") continue;
      const outerEnd = this.settingsEnd;
      const settings: Node[] = [];
      this.settingsEnd = close;
      this.index += 2;
      this.upTo(close, () => {
        do settings.push(this.assignment());
        while (this.accept(","));
        return settings[0] as Node;
      });
      this.settingsEnd = outerEnd;
      this.index = close + 2;
      return settings;
    }
    throw UNREADABLE;
  }

  private primary(at: number): Node {
    const { tokens, text } = this;
    const kind = tokens[at]?.kind;
    if (text === "(") return this.node(at, { ...this.bracketed() });
    if (text === "{") return this.node(at, { kind: "list", items: this.items() });
    if (text === "[") return this.lambda(at);
    if (kind === "string") {
      while (tokens[this.index]?.kind === "string") this.index++;
      return this.node(at, { kind });
    }
    if (kind === "number" || kind === "char" || CONSTANT_QUERIES.has(text)) {
      this.index = (kind === "word" ? closerOf(tokens, at + 1) : at) + 1;
      return this.node(at, { kind: "constant" });
    }
    const angles = NAMED_CASTS.has(text) ? readAngles(tokens, at + 1) : undefined;
    if (angles) this.index = angles.end;
    return this.node(
      at,
      angles
        ? { kind: "cast", type: angles.inside, operand: this.bracketed() }
        : { kind: "name", name: this.name(false) },
    );
  }

  private name(isMember: boolean): QualifiedName {
    const { tokens, index, words } = this;
    const opens = (name: QualifiedName): boolean => isMember || words.isTemplate(name, index);
    const read = readQualifiedName(tokens, index, words.isCpp ? opens : undefined);
    // Nothing declares the members and the macros in `a.x < b && c > d`, so what follows must tell.
    const endsInAngle = read !== undefined && tokens[read.end - 1]?.kind !== "word";
    const compares = endsInAngle && !(isMember ? /^\($/ : FOLLOWS_TEMPLATE).test(tokens[read.end]?.text ?? "");
    const chosen = compares ? readQualifiedName(tokens, index) : read;
    if (!chosen) throw UNREADABLE;
    this.index = chosen.end;
    return chosen.name;
  }

  private lambda(at: number): Node {
    const { tokens } = this;
    const body = findOutsideBrackets(tokens, at, ({ text }) => text === "{" || text === ";");
    const open = findOutsideBrackets(tokens, at, ({ text }) => text === "(" || text === "{");
    if (tokens[body]?.text !== "{") throw UNREADABLE;
    const parameters = open < body ? splitList(tokens.slice(open + 1, closerOf(tokens, open))) : [];
    this.index = body;
    return this.node(at, { kind: "lambda", parameters, body: this.statement() });
  }

  private take(): string {
    const { text } = this;
    this.index++;
    return text;
  }

  private node(at: number, form: NodeForm): Node {
    // A spread of so many shapes is slow in V8.
    const node = form as NodeForm & { at: number; end: number };
    node.at = at;
    node.end = this.index;
    return node;
  }

  private write(at: number, form: NodeForm): Node {
    const node = this.node(at, form);
    this.writes.push(node);
    return node;
  }
}
