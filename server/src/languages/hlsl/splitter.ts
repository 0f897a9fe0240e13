import type { Token } from "../../model/token";
import type { Consumer } from "../../preprocessor/cached-include";
import { type Declaration, isMatrixPragma, readDeclarations } from "./declarations";

/** The end of the head of something that holds declarations, with a space between its tokens. */
const OPENS_SCOPE =
  /(?:^| )(?:[ct]buffer [^;{}]*|namespace \w+|(?:struct|class|interface|enum)(?: \[[^;{}]*\])?(?: \w+)?(?: :[\w :,<>]*)?)$/;
/** No `;` need follow these. */
const ENDS_AT_BRACE = /^([ct]buffer|namespace)$/;
const LONGEST_HEAD = 60;

/** The tokens of one declaration at file scope. Every shader that includes its file shares it. */
export class Statement {
  private read: readonly Declaration[] | undefined;

  constructor(readonly tokens: readonly Token[]) {}

  /** Usually one. A macro that we do not have may stand in front, with no `;` after it. */
  get declarations(): readonly Declaration[] {
    this.read ??= readDeclarations(this.tokens);
    return this.read;
  }
}

/** Cuts the preprocessor's tokens into statements. A function's body or an initialiser arrives as one token. */
export class Splitter implements Consumer<Statement> {
  readonly context = "";
  scopeDepth = 0;
  private tokens: Token[] = [];
  private endsAtBrace = false;

  get idle(): boolean {
    return this.tokens.length === 0;
  }

  skipsBlock(): boolean {
    const head = this.tokens.slice(-LONGEST_HEAD).map(({ text }) => text);
    return !OPENS_SCOPE.test(head.join(" "));
  }

  push(token: Token): Statement | undefined {
    const { text, kind } = token;
    const isInitialiser = this.tokens.at(-1)?.text === "=";
    this.tokens.push(token);
    if (this.scopeDepth === 0 && ENDS_AT_BRACE.test(text)) this.endsAtBrace = true;
    if (text === "{") this.scopeDepth++;
    if (text === "}" && this.scopeDepth > 0) this.scopeDepth--;
    if (this.scopeDepth > 0) return undefined;
    const isEnd = text === ";" || (text === "}" && this.endsAtBrace) || (kind === "block" && !isInitialiser);
    return isEnd || isMatrixPragma(token) ? this.finish()[0] : undefined;
  }

  finish(): Statement[] {
    const { tokens } = this;
    this.tokens = [];
    this.endsAtBrace = false;
    return tokens.some(({ text }) => text !== ";") ? [new Statement(tokens)] : [];
  }
}
