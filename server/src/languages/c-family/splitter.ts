import { readAngles, stepOverAngles } from "../../expressions/angles";
import { readQualifiedName } from "../../expressions/names";
import { LIMITS } from "../../model/limits";
import type { Language } from "../../model/syntax";
import { closerOf, isCloser, isOpener, stepOver, type Token } from "../../model/token";
import type { Consumer } from "../../preprocessor/cached-include";
import { keywordOf } from "./keywords";
import { namespacesOpenedBy } from "./namespace-heads";
import { looksLikeMacro } from "./problems";

type BraceRole = "type-body" | "function-body" | "initialiser" | "scope";

const AFTER_PARAMETERS = new Set(["const", "volatile", "noexcept", "override", "try"]);
const STARTS_DECLARATION = new Set(["typedef", "struct", "union", "enum", "class", "__kernel", "kernel", "static"]);

/** Each level of nesting is searched again, so what lies well past the limit gives way to a token that nothing reads. */
const DEEPEST_KEPT = LIMITS.nesting + 8;
const TOO_DEEP = `brackets more than ${LIMITS.nesting} deep`;

/** Cuts a stream of tokens into declarations. Function bodies and initialisers stay whole, as block tokens. */
export class Splitter<Item> implements Consumer<Item> {
  private tokens: Token[] = [];
  private depth = 0;
  private braceRole: BraceRole = "initialiser";
  /** For each open namespace or `extern "C"`, the names that it adds. */
  private readonly scopes: string[][] = [];
  private namespace: readonly string[] = [];

  constructor(
    private readonly language: Language,
    /** Gives undefined for a declaration that is not worth keeping. */
    private readonly make: (tokens: Token[], namespace: readonly string[]) => Item | undefined,
    /** Tells apart splitters that make different items of the same text. */
    private readonly variety = "",
  ) {}

  get idle(): boolean {
    return this.tokens.length === 0;
  }

  get scopeDepth(): number {
    return this.scopes.length;
  }

  get context(): string {
    return this.language + this.variety + this.scopes.map((names) => `{${names.join("::")}`).join("");
  }

  skipsBlock(): boolean {
    if (this.depth > 0) return false;
    this.braceRole = roleOfBrace(this.tokens, this.language);
    return this.braceRole === "function-body" || this.braceRole === "initialiser";
  }

  push(token: Token): Item | undefined {
    if (this.depth === 0) {
      if (token.text === ";") return this.complete();
      if (token.text === "}" || (token.text === "{" && this.braceRole === "scope")) return this.changeScope(token);
    }
    const depthAround = isCloser(token) ? this.depth - 1 : this.depth;
    if (depthAround < DEEPEST_KEPT) this.tokens.push(token);
    else if (this.tokens.at(-1)?.text !== TOO_DEEP) this.tokens.push(token.copy("punctuation", TOO_DEEP));
    if (isOpener(token)) this.depth++;
    else if (isCloser(token) && this.depth > 0) this.depth--;
    return token.kind === "block" && this.braceRole === "function-body" ? this.complete() : undefined;
  }

  /** Splits tokens that are already expanded, such as a record's members. */
  splitAll(tokens: readonly Token[]): Item[] {
    return [...this.feed(tokens), ...this.finish()];
  }

  /** After a bracket that is never closed, goes on at the next declaration that starts a line. */
  finish(): Item[] {
    const items: Item[] = [];
    for (let retries = 0; !this.idle; retries++) {
      const stuck = this.tokens;
      const restart = this.depth > 0 && retries < 64 ? stuck.findIndex((token, at) => at > 0 && startsLine(token)) : -1;
      if (restart > 0) this.tokens = stuck.slice(0, restart);
      const item = this.complete();
      if (item !== undefined) items.push(item);
      if (restart > 0) for (const later of this.feed(stuck.slice(restart))) items.push(later);
    }
    return items;
  }

  private feed(tokens: readonly Token[]): Item[] {
    const items: Item[] = [];
    for (let index = 0; index < tokens.length; index++) {
      let token = tokens[index] as Token;
      if (token.text === "{" && this.skipsBlock()) {
        const close = closerOf(tokens, index);
        token = token.copy("block", "{...}");
        token.detail = { contents: tokens.slice(index + 1, close) };
        index = close;
      }
      const item = this.push(token);
      if (item !== undefined) items.push(item);
    }
    return items;
  }

  private complete(): Item | undefined {
    const { tokens } = this;
    this.tokens = [];
    this.depth = 0;
    // The copy has no spare room.
    return tokens.length > 0 ? this.make(tokens.slice(), this.namespace) : undefined;
  }

  /** A namespace's heading is kept as a declaration, since it declares the namespace's name. */
  private changeScope(brace: Token): Item | undefined {
    const keyword = this.tokens.findLastIndex((token) => token.text === "namespace");
    const start = this.tokens[keyword - 1]?.text === "inline" ? keyword - 1 : keyword;
    const heading = brace.text === "{" && keyword >= 0 ? this.tokens.slice(start) : [];
    const names = namespacesOpenedBy(heading).map(({ name }) => name);
    const item = names.length > 0 ? this.make(heading, this.namespace) : undefined;
    if (brace.text === "{") this.scopes.push(names);
    else this.scopes.pop();
    this.namespace = this.scopes.flat();
    this.tokens = [];
    return item;
  }
}

function startsLine(token: Token): boolean {
  return STARTS_DECLARATION.has(token.text) && !token.site && token.source.text[token.offset - 1] === "\n";
}

/** What a `{` opens, judged by the declaration so far. */
function roleOfBrace(tokens: readonly Token[], language: Language): BraceRole {
  const cpp = language === "cpp";
  const last = tokens.at(-1);
  if (last?.kind === "string" && tokens.at(-2)?.text === "extern") return "scope";
  if (cpp && opensRequirements(tokens)) return "initialiser";
  const endsInName = last?.kind === "word" && !AFTER_PARAMETERS.has(last.text);
  let tagAt = -1;
  let hasCall = false;
  for (let index = 0; index < tokens.length; index = stepOver(tokens, index)) {
    const text = tokens[index]?.text;
    if (cpp && text === "namespace") return "scope";
    if (cpp && (text === "operator" || (text === "->" && hasCall))) return "function-body";
    // Among a constructor's initialisers, a brace after a name is that member's value.
    if (cpp && text === ":" && hasCall && tagAt < 0)
      return endsInName || last?.text === ">" ? "initialiser" : "function-body";
    if (cpp && text === "<") {
      // Brackets that are still open hold this brace, as in `Flag<T{}>`.
      if (tokens[index - 1]?.kind === "word" && !readAngles(tokens, index)) return "initialiser";
      index = stepOverAngles(tokens, index) - 1;
    } else if (text === "=") return "initialiser";
    else if (text === "{") tagAt = -1;
    else if (keywordOf(text, language)?.role === "tag") [tagAt, hasCall] = [index, false];
    else if (text === "(") {
      const isAttribute = keywordOf(tokens[index - 1]?.text, language) !== undefined;
      // In `struct ALIGN(16) {`, the brackets belong to a macro that we do not have.
      hasCall ||= !isAttribute && !(tagAt >= 0 && index === tagAt + 2 && tokens[index + 1]?.text !== "*");
    }
  }
  if (tagAt >= 0 && (!hasCall || endsInName)) return cpp && declaresObject(tokens, tagAt) ? "initialiser" : "type-body";
  // A brace on its own follows an old-style parameter list.
  return hasCall || !cpp || tokens.length === 0 ? "function-body" : "initialiser";
}

/** `requires {` and `requires requires (T a) {`, as opposed to the body in `void f() requires (N > 2) {`. */
function opensRequirements(tokens: readonly Token[]): boolean {
  const at = tokens.findLastIndex(({ text }) => text === "requires");
  if (at < 0 || at === tokens.length - 1) return at >= 0;
  const hasParameters = tokens[at + 1]?.text === "(" && closerOf(tokens, at + 1) === tokens.length - 1;
  return hasParameters && /^(requires|&&|\|\||and|or)$/.test(tokens[at - 1]?.text ?? "");
}

/** `struct T value{}` and `struct T *pointer{}`, as opposed to `struct EXPORTED T {`. */
function declaresObject(tokens: readonly Token[], tagAt: number): boolean {
  const read = readQualifiedName(tokens, tagAt + 1);
  const [tag, next] = [tokens[(read?.end ?? 0) - 1], tokens[read?.end ?? -1]];
  if (!tag || !next || keywordOf(tag.text, "cpp")) return false;
  return (
    /^[*&]$/.test(next.text) ||
    (next.kind === "word" && next.text !== "final" && !keywordOf(next.text, "cpp") && !looksLikeMacro(tag))
  );
}
