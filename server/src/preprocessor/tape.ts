import type { Source } from "../model/source";
import type { Token } from "../model/token";
import type { Lexer } from "./lexer";

/** The tokens of the last long text, in order. A shared header is read once for each language, but need be cut up only once. */
let recorded: { readonly source: Source; readonly tokens: Token[]; readonly starts: number[] } | undefined;

/** Gives what a lexer would, from the recording where that has it. */
export class Tape {
  private readonly tokens: Token[];
  /** Where the lexer stood before each token. */
  private readonly starts: number[];
  private index = 0;

  constructor(private readonly lexer: Lexer) {
    if (recorded?.source !== lexer.source) recorded = { source: lexer.source, tokens: [], starts: [] };
    ({ tokens: this.tokens, starts: this.starts } = recorded);
  }

  next(): Token | undefined {
    const { lexer, tokens, starts } = this;
    const { position } = lexer;
    while (this.index < starts.length && (starts[this.index] as number) < position) this.index++;
    if (this.index < starts.length) {
      const token = tokens[this.index] as Token;
      if (starts[this.index] !== position || token.offset >= lexer.end) return lexer.next();
      lexer.position = token.offset + token.text.length;
      return token;
    }
    const token = lexer.next();
    if (token) {
      tokens.push(token);
      starts.push(position);
    }
    return token;
  }
}
