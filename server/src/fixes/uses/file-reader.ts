import type { Node, Statement } from "../../flow/code";
import { Unresolved } from "../../model/certainty";
import { LIMITS } from "../../model/limits";
import type { Source } from "../../model/source";
import {
  closerOf,
  depthOf,
  findOutsideBrackets,
  isCloser,
  isOpener,
  openerBefore,
  stepOver,
  type Token,
} from "../../model/token";
import { DeclarationReader } from "./declaration-reader";
import { type Declared, type FileText, type FunctionText, isType, type Scope } from "./syntax";

const TYPE_WORD =
  /^(void|bool|_Bool|char|short|int|long|float|double|(un)?signed|const|volatile|struct|union|enum|typename|decltype|typeof|__typeof__|\w+_t|cl_\w+)$/;

/** What the tree of an expression has no room for. */
export const lambdas = new WeakMap<Statement, FunctionText>();
export const designators = new WeakMap<Node, string>();

/** `isTypeName` tells a cast from an expression in brackets. */
export function readFile(
  source: Source,
  tokens: readonly Token[],
  isCpp: boolean,
  isTypeName: (word: string) => boolean,
): FileText {
  const file: FileText = {
    source,
    tokens,
    scope: { names: new Map() },
    declared: [],
    records: [],
    functions: [],
    sites: [],
  };
  if (depthOf(tokens) > LIMITS.nesting) throw new Unresolved("it nests too deep");
  const reader: FileReader = new FileReader(file, {
    isCpp,
    startsType: (index) => {
      const word = tokens[index]?.text ?? "";
      const known = reader.known(word);
      if (known) return isType(known);
      return TYPE_WORD.test(word) || isTypeName(word);
    },
    isTemplate: ({ name }) => reader.known(name)?.kind !== "variable",
  });
  reader.readAll();
  return file;
}

/** Cuts a file into declarations and whole expressions. Which of them run, and in what order, does not matter here. */
class FileReader extends DeclarationReader {
  readAll(): void {
    const { tokens } = this;
    // Where two branches each open a brace that one line closes, no scope can be trusted.
    if (tokens.filter(isOpener).length !== tokens.filter(isCloser).length)
      this.site({ kind: "unread", at: 0, end: tokens.length }, { use: "discarded" });
    this.statementsUpTo(tokens.length);
  }

  /** What this file has so far declared under a name. */
  known(name: string): Declared | undefined {
    let scope: Scope | undefined = this.scope;
    while (scope && !scope.names.has(name)) scope = scope.parent;
    return scope?.names.get(name)?.at(-1);
  }

  protected statementsUpTo(end: number): void {
    while (this.index < end) {
      const start = this.index;
      this.next(end);
      if (this.index > start) continue;
      // A stray bracket shows that what came before it was misread.
      let from = start;
      while (from >= 0 && this.tokens[from]?.text !== ";") from--;
      this.site({ kind: "unread", at: from + 1, end: ++this.index }, { use: "discarded" });
    }
  }

  /** The expression reader asks for a statement only at the body of a lambda. */
  protected statement(): Statement {
    const { tokens, index } = this;
    let captures = index - 1;
    while (captures > 0 && tokens[captures]?.text !== "]")
      captures = (isCloser(tokens[captures]) ? openerBefore(tokens, captures) : captures) - 1;
    // `[p = values]` declares what the body then uses.
    const opener = openerBefore(tokens, captures);
    if (tokens.slice(opener + 2, captures).some(({ text }) => text === "="))
      this.site({ kind: "unread", at: opener, end: captures }, { use: "discarded" });
    const name = (tokens[index] as Token).copy("word", "auto");
    const definition: FunctionText = {
      result: { ...this.written([name]), kind: "function", name, bounds: [] },
      parameters: [],
      generics: [],
      owner: this.scope.within?.owner,
      isLambda: true,
      sites: (this.scope.within ?? this.file).sites,
    };
    this.body(definition, tokens[captures + 1]?.text === "(" ? captures + 1 : undefined);
    const body: Statement = { kind: "block", items: [] };
    lambdas.set(body, definition);
    return body;
  }

  /** Takes in the `.name =` or `[index] =` in front of an item of a list. */
  protected override assignment(): Node {
    const { tokens, index, text } = this;
    const isDesignated = text === "." || (text === "[" && /^[=.[]$/.test(tokens[stepOver(tokens, index)]?.text ?? ""));
    if (!isDesignated) return super.assignment();
    this.index = findOutsideBrackets(tokens, index, (token) => token.text === "=" || token.text === "{");
    this.accept("=");
    const value = super.assignment();
    if (text === ".") designators.set(value, tokens[index + 1]?.text ?? "");
    return value;
  }

  private next(limit: number): void {
    const { tokens, text, index } = this;
    const following = tokens[index + 1];
    const isLabel = tokens[index]?.kind === "word" && following?.text === ":" && !/^(struct|class|enum)$/.test(text);
    if (/^(;|else|do|try|break|continue|__extension__)$/.test(text) || isLabel) this.index += isLabel ? 2 : 1;
    else if (text === "{") this.block(() => this.statementsUpTo(closerOf(tokens, this.index++)));
    else if (text === "namespace" || (text === "extern" && following?.kind === "string")) this.namespace();
    else if (text === "inline" && following?.text === "namespace") this.index++;
    else if (text === "template" && following?.text === "<") this.template(limit);
    // An explicit instantiation makes code that no call shows.
    else if (text === "template") this.leaveUnread(Math.min(limit, this.semicolon()));
    else if (/^(if|while|switch|for|catch)$/.test(text)) this.inScope({}, () => this.control(limit));
    else if (this.accept("case")) this.until(findOutsideBrackets(tokens, index, (token) => token.text === ":"));
    else this.simple(Math.min(limit, this.semicolon()));
  }

  private block(read: () => void): void {
    const close = closerOf(this.tokens, this.index);
    this.inScope({}, read);
    this.index = close + 1;
  }

  private semicolon(): number {
    return findOutsideBrackets(this.tokens, this.index, (token) => token.text === ";" || isCloser(token));
  }

  private until(end: number): void {
    this.site(this.upTo(end), { use: "counted" });
    this.index++;
  }

  private namespace(): void {
    const { tokens } = this;
    const open =
      this.text === "extern"
        ? this.index + 2
        : findOutsideBrackets(tokens, this.index, ({ text }) => /^[{;]$/.test(text));
    this.index = open;
    if (!this.accept("{")) return;
    const close = closerOf(tokens, open);
    this.statementsUpTo(close);
    this.index = close + 1;
  }

  private template(limit: number): void {
    this.inScope({}, () => {
      this.templateHead();
      // A specialisation has no parameters, and needs one to mark its scope as a template's.
      if (this.generics.length === 0)
        this.generics = [
          { ...this.written([]), kind: "generic", name: this.tokens[this.index - 1] as Token, bounds: [] },
        ];
      this.next(limit);
    });
    this.generics = [];
  }

  private control(limit: number): void {
    const { tokens, text } = this;
    const open = this.index + (tokens[this.index + 1]?.text === "constexpr" ? 2 : 1);
    const close = closerOf(tokens, open);
    if (text === "catch") this.parameters(open);
    else this.head(open, close);
    this.index = close + 1;
    if (this.index < limit) this.next(limit);
  }

  /** The brackets of `for`, `if` and their like: up to three parts, of which the first may declare something. */
  private head(open: number, close: number): void {
    const { tokens } = this;
    this.index = open + 1;
    const firstEnd = this.semicolon();
    const mayDeclare = findOutsideBrackets(tokens, this.index, ({ text }) => /^[=:;{)]$/.test(text)) < close;
    const counters = (mayDeclare && this.startsDeclaration() && this.declaration(firstEnd)) || [];
    const [element] = counters;
    if (element && this.accept(":")) this.site(this.upTo(close), { use: "iterated", target: element });
    for (; this.index < close; this.index++) {
      const [start, end] = [this.index, this.semicolon()];
      const node = this.upTo(end);
      this.site(node, { use: "discarded" });
      if (start === firstEnd + 1) for (const counter of counters) counter.limit = node;
    }
  }

  /** `a * b` and `a & b` declare nothing where `a` is a variable. */
  private startsDeclaration(): boolean {
    const isOperator = /^(\*|&&?|<)$/.test(this.tokens[this.index + 1]?.text ?? "");
    return (
      !/^(new|sizeof|throw|delete|co_\w+|(__)?asm(__)?)$/.test(this.text) &&
      !(isOperator && this.known(this.text)?.kind === "variable")
    );
  }

  private simple(end: number): void {
    const { tokens, text, index } = this;
    const result = this.scope.within?.result;
    if (text === "using") this.alias(end);
    else if (/^(static_assert|_Static_assert)$/.test(text) && tokens[index + 1]?.text === "(") {
      this.index++;
      for (const node of this.items().slice(0, 1)) this.site(node, { use: "discarded" });
    } else if (result && this.accept("return")) this.site(this.upTo(end), { use: "assigned", target: result });
    else if (this.accept("goto")) this.index = end;
    else if (this.accept("throw") || this.accept("delete")) {
      if (this.text === "[") this.index += 2;
      this.site(this.upTo(end), { use: "discarded" });
    } else if (!this.startsDeclaration() || !this.declaration(tokens.length)) {
      // A macro that we do not have may stand for the head of a loop.
      const isCall = tokens[index]?.kind === "word" && tokens[index + 1]?.text === "(";
      const afterCall = isCall ? stepOver(tokens, index + 1) : index;
      const headsStatement =
        afterCall > index && (tokens[afterCall]?.text === "{" || tokens[afterCall]?.kind === "word");
      this.site(this.upTo(headsStatement ? afterCall : end), { use: "discarded" });
    }
  }

  private alias(end: number): void {
    const name = this.tokens[this.index + 1] as Token;
    const defines = this.tokens[this.index + 2]?.text === "=";
    this.index = defines ? this.index + 3 : end;
    if (defines) this.declare({ ...this.typeUpTo(end), kind: "typedef", name, bounds: [] });
  }
}
