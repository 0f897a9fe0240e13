import type { Token } from "../../model/token";
import type { Consumer } from "../../preprocessor/cached-include";
import { type Declaration, readDeclaration } from "./declarations";

/** The tokens of one declaration at file scope. Every shader that includes its file shares it. */
export class Statement {
  private read: Declaration | undefined;

  constructor(readonly tokens: readonly Token[]) {}

  get declaration(): Declaration {
    this.read ??= readDeclaration(this.tokens);
    return this.read;
  }
}

const LONGEST_INCLUDE = 40;

/** `AppInclude(lights/common.glsl)`, which the host replaces. It has no `;`, and so would spoil the next statement. */
function isHomeMadeInclude(tokens: readonly Token[]): boolean {
  const [name, open] = tokens;
  if (tokens.length > LONGEST_INCLUDE || open?.text !== "(" || !/include|import/i.test(name?.text ?? "")) return false;
  return /\.\w+"?\)$/.test(tokens.map(({ text }) => text).join(""));
}

/** Cuts the preprocessor's tokens into statements. A function's body arrives as one token. */
export class Splitter implements Consumer<Statement> {
  readonly scopeDepth = 0;
  readonly context = "";
  private tokens: Token[] = [];
  private openBraces = 0;

  get idle(): boolean {
    return this.tokens.length === 0;
  }

  skipsBlock(): boolean {
    if (this.openBraces > 0) return false;
    // An attribute, `[[...]]`, may stand between a function's parameters and its body.
    const last = this.tokens.at(-1)?.text;
    const mayBeBlock = this.tokens.some(({ text }) => text === "uniform" || text === "buffer" || text === "struct");
    return (last === ")" || last === "]") && !mayBeBlock;
  }

  push(token: Token): Statement | undefined {
    const { text, kind } = token;
    if (text === "{") this.openBraces++;
    if (text === "}" && this.openBraces > 0) this.openBraces--;
    if (text !== ";" || this.openBraces > 0) this.tokens.push(token);
    if (text === ")" && isHomeMadeInclude(this.tokens)) this.tokens = [];
    return (text === ";" && this.openBraces === 0) || kind === "block" ? this.finish()[0] : undefined;
  }

  finish(): Statement[] {
    const { tokens } = this;
    this.tokens = [];
    return tokens.length > 0 ? [new Statement(tokens)] : [];
  }
}
