import { stepOverInitialiser } from "../expressions/angles";
import { ANY_TEMPLATE, readQualifiedName } from "../expressions/names";
import { keywordOf } from "../languages/c-family/keywords";
import { closerOf, findOutsideBrackets, isCloser, stepOver, type Token } from "../model/token";
import type { Unit } from "../model/unit";
import type { Code, Local, Node, Statement } from "./code";
import { NodeReader, type Words } from "./node-reader";

const NOTHING: Statement = { kind: "block", items: [] };
const HAS_NO_EFFECT = /^(typedef|using|static_assert|_Static_assert|delete)$/;
const ASSEMBLY = /^(__)?asm(__)?$/;

/** `tokens` hold the body up to `bodyEnd`, then a `;` and a constructor's initialisers. */
export function readCode(tokens: readonly Token[], bodyEnd: number, unit: Unit, words: Words): Code {
  const reader = new CodeReader(tokens, words, unit);
  const items = reader.statementsUpTo(bodyEnd);
  return {
    tokens,
    body: { kind: "block", items: [...reader.initialisersFrom(bodyEnd + 1), ...items] },
    writes: reader.writes,
  };
}

class CodeReader extends NodeReader {
  constructor(
    tokens: readonly Token[],
    words: Words,
    private readonly unit: Unit,
  ) {
    super(tokens, words);
  }

  statementsUpTo(end: number): Statement[] {
    const items: Statement[] = [];
    while (this.index < end) items.push(this.statement());
    this.index = end + 1;
    return items;
  }

  initialisersFrom(start: number): Statement[] {
    const items: Statement[] = [];
    for (let read = readQualifiedName(this.tokens, start, ANY_TEMPLATE); read; ) {
      this.index = read.end;
      const member: Node = { kind: "name", name: read.name, at: read.end - 1, end: read.end };
      items.push({ kind: "initialiser", member, args: this.items() });
      read = readQualifiedName(this.tokens, this.index + 1, ANY_TEMPLATE);
    }
    return items;
  }

  protected statement(): Statement {
    const { tokens, text, index: at } = this;
    const next = tokens[at + 1]?.text;
    if (text === "{") return { kind: "block", items: this.statementsUpTo(closerOf(tokens, this.index++)) };
    if (text === "[" && next === "[") return this.after(stepOver(tokens, at));
    if (text === "__attribute__" && /^(for|while|do)$/.test(tokens[stepOver(tokens, at + 1)]?.text ?? ""))
      return this.after(stepOver(tokens, at + 1));
    if (text === "if") return this.branch();
    if (text === "for" || text === "while" || text === "do") return this.loop();
    if (text === "try" || text === "else") return this.after(at + 1);
    if (text === "catch") {
      const condition: Node = { kind: "unread", at, end: at };
      return { kind: "if", condition, ifTrue: this.after(stepOver(tokens, at + 1)), ifFalse: NOTHING };
    }
    if (this.accept("switch")) {
      const [subject, body] = [this.bracketed(), this.statement()];
      return { kind: "switch", subject, items: body.kind === "block" ? body.items : [body] };
    }
    if (text === "case" || (tokens[at]?.kind === "word" && next === ":")) {
      const colon = findOutsideBrackets(tokens, ++this.index, (token) => token.text === ":");
      const value = text === "case" ? this.upTo(colon) : undefined;
      this.index = colon + 1;
      return text === "case" || text === "default" ? { kind: "case", value } : { kind: "label" };
    }
    // A macro that we do not have may stand for the head of a loop, or for a `#pragma`.
    const afterWord = next === "(" ? stepOver(tokens, at + 1) : at + 1;
    const afterMacro = tokens[at]?.kind === "word" && /^[A-Z_]/.test(text) ? afterWord : -1;
    if (/^(for|if|while)$/.test(tokens[afterMacro]?.text ?? "")) return this.after(afterMacro);
    if (next === "(" && tokens[afterMacro]?.text === "{") {
      const condition: Node = { kind: "unread", at, end: afterMacro };
      const body = this.after(afterMacro);
      return { kind: "loop", at, end: this.index, condition, step: undefined, body, testsLast: false };
    }
    return this.simple(this.semicolonFrom(at));
  }

  private after(index: number): Statement {
    this.index = index;
    return this.statement();
  }

  private semicolonFrom(start: number): number {
    return findOutsideBrackets(this.tokens, start, (token) => token.text === ";" || isCloser(token));
  }

  /** A statement that holds no other, up to an index, which is stepped over. */
  private simple(end: number): Statement {
    const { text, index: at } = this;
    let statement: Statement;
    if (at >= end || HAS_NO_EFFECT.test(text)) statement = NOTHING;
    else if (text === "break" || text === "continue" || text === "goto" || text === "throw") statement = { kind: text };
    else if (ASSEMBLY.test(text)) statement = { kind: "expression", node: { kind: "unread", at, end } };
    else if (this.accept("return"))
      statement = { kind: "return", value: this.index < end ? this.upTo(end) : undefined };
    else statement = this.declaration(end) ?? { kind: "expression", node: this.upTo(end) };
    this.index = end + 1;
    return statement;
  }

  private branch(): Statement {
    const open = this.index + (this.tokens[this.index + 1]?.text === "constexpr" ? 2 : 1);
    const [semicolon, close] = [this.semicolonFrom(open + 1), closerOf(this.tokens, open)];
    this.index = open + 1;
    const first = semicolon < close ? this.simple(semicolon) : undefined;
    const declares =
      this.tokens[findOutsideBrackets(this.tokens, this.index, (token) => token.text === "=" || isCloser(token))]
        ?.text === "=";
    const declared = !first && declares && this.words.isCpp ? this.declaration(close) : undefined;
    if (declared) this.index = close;
    const condition: Node = declared ? { kind: "unread", at: close, end: close } : this.upTo(close);
    const ifTrue = this.after(close + 1);
    const branch: Statement = {
      kind: "if",
      condition,
      ifTrue,
      ifFalse: this.accept("else") ? this.statement() : NOTHING,
    };
    const before = first ?? declared;
    return before ? { kind: "block", items: [before, branch] } : branch;
  }

  private loop(): Statement {
    const { tokens, text } = this;
    const at = ++this.index;
    if (text !== "for") {
      const first = text === "do" ? this.statement() : undefined;
      if (first) this.accept("while");
      const condition = this.bracketed();
      const body = first ?? this.statement();
      if (first) this.accept(";");
      return { kind: "loop", at, end: this.index, condition, step: undefined, body, testsLast: text === "do" };
    }
    const close = closerOf(tokens, this.index++);
    const semicolon = this.semicolonFrom(this.index);
    const isRange = semicolon >= close;
    const first = this.simple(
      isRange
        ? Math.min(
            close,
            findOutsideBrackets(tokens, this.index, (token) => token.text === ":"),
          )
        : semicolon,
    );
    const start = this.index;
    const part = (end: number): Node | undefined => {
      const node = this.index < end ? this.upTo(end) : undefined;
      this.index = end + 1;
      return node;
    };
    const head = tokens.slice(at, start).map(({ text }) => text);
    const mayChangeRange = tokens[start]?.text === "{" || (head.includes("&") && !head.includes("const"));
    const condition: Node | undefined = isRange
      ? { kind: "unread", at: start, end: mayChangeRange ? close : start }
      : part(this.semicolonFrom(start));
    const step = isRange ? undefined : part(close);
    const range = isRange ? part(close) : undefined;
    const body = this.after(close + 1);
    return {
      kind: "block",
      items: [first, { kind: "loop", at: start, end: this.index, condition, step, body, testsLast: false, range }],
    };
  }

  private declaration(end: number): Statement | undefined {
    const { tokens, index: at } = this;
    if (!this.startsDeclaration()) return undefined;
    const written = tokens.slice(at, end);
    const open = written.findIndex(
      ({ text }, index) => text === "[" && /^(auto|&&?)$/.test(written[index - 1]?.text ?? ""),
    );
    if (open >= 0 && open < 4)
      return {
        kind: "bindings",
        names: written.slice(open, closerOf(written, open)).filter(({ kind }) => kind === "word"),
      };
    const declaration = this.unit.readDeclaration(written);
    if (declaration.kind !== "declarators") return undefined;
    const isShared = written.some(({ text }) => text === "__shared__") || declaration.addressSpace === "local";
    const locals = declaration.declarators.flatMap((declarator): Local[] => {
      const named = declarator.name ? tokens.indexOf(declarator.name, at) : -1;
      if (named < 0) return [];
      this.index = named + 1;
      const args = declarator.type.kind === "function" && this.text === "(" ? this.items() : undefined;
      while (this.index < end && !/^[=,{]$/.test(this.text)) this.index = stepOver(tokens, this.index);
      let last = this.index;
      while (last < end && tokens[last]?.text !== ",")
        last = (this.words.isCpp ? stepOverInitialiser : stepOver)(tokens, last);
      const hasValue = this.index < end && (this.accept("=") || this.text === "{");
      const value = hasValue ? this.upTo(last, () => this.assignment()) : undefined;
      return [{ at: named, end: last, declaration, declarator, isShared, value, args }];
    });
    return { kind: "declaration", locals };
  }

  /** A keyword, or a name that another name follows. */
  private startsDeclaration(): boolean {
    const { tokens, index, text } = this;
    if (keywordOf(text, this.unit.language) || text === "auto") return true;
    let next = readQualifiedName(tokens, index, this.words.isCpp ? ANY_TEMPLATE : undefined)?.end ?? -1;
    while (/^(\*|&|&&)$/.test(tokens[next]?.text ?? "")) next++;
    if (tokens[next]?.text === "(" && tokens[next + 1]?.text === "*") return this.words.startsType(index);
    return tokens[next]?.kind === "word";
  }
}
