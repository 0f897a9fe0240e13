import { plainName } from "../../expressions/names";
import { cached } from "../../model/collections";
import { closerOf, findOutsideBrackets, isCloser, openerBefore, type Token } from "../../model/token";
import { LocalScope } from "../../semantics/scopes";
import type { View } from "../../workspace/view";
import type { Passage } from "./passages";

/** Tokens, with the place where they stand. */
export interface Placed {
  readonly passage: Passage;
  readonly at: number;
  readonly tokens: readonly Token[];
}

/** `cl::Kernel k(...)` sets `k` as `k = cl::Kernel(...)` would. */
const CONSTRUCTED = /^(Kernel|Buffer)$/;

/** The assignments of a file, for telling what a variable holds at a place. */
export class Handles {
  private readonly assignments = new Map<string, Placed[]>();

  constructor(
    passages: readonly Passage[],
    private readonly view: View,
  ) {
    for (const passage of passages) {
      const { tokens } = passage;
      const add = (variable: readonly Token[], at: number, value: readonly Token[]): void => {
        const isEmpty = value.every(({ kind, text }) => kind !== "word" || /^(void|NULL|nullptr)$/.test(text));
        if (!isEmpty) cached(this.assignments, spelled(variable), () => []).push({ passage, at, tokens: value });
      };
      tokens.forEach((token, at) => {
        if (token.text === "=" || token.text === "+=" || token.text === "*=") {
          const end = findOutsideBrackets(tokens, at + 1, (next) => /^[;,]$/.test(next.text) || isCloser(next));
          // A compound assignment keeps its operator, so that it is never read as the whole value.
          add(variableBefore(tokens, at), at, tokens.slice(token.text === "=" ? at + 1 : at, end));
        } else if (CONSTRUCTED.test(token.text) && tokens[at + 1]?.kind === "word" && tokens[at + 2]?.text === "(") {
          add(tokens.slice(at + 1, at + 2), at + 2, [token, ...tokens.slice(at + 2, closerOf(tokens, at + 2) + 1)]);
        }
      });
    }
  }

  /** The expression last assigned to a variable, if that is certain. */
  valueOf(variable: Placed): Placed | undefined {
    const { passage, at, tokens } = variable;
    const all = this.assignments.get(spelled(tokens)) ?? [];
    const earlier = all.filter((assignment) => assignment.passage === passage && assignment.at < at);
    const latest = earlier.at(-1);
    if (latest) {
      const open = openerBefore(passage.tokens, latest.at);
      const before = passage.tokens[latest.at - tokens.length - 1]?.text;
      const alwaysRuns = (open < 0 || closerOf(passage.tokens, open) > at) && before !== "else" && before !== ")";
      return alwaysRuns || earlier.length === 1 ? latest : undefined;
    }
    // Another function's assignment counts for a global or a member, not for a local of the same name.
    const isLocal = (place: Placed): boolean => {
      const name = tokens.length === 1 ? tokens[0]?.text : undefined;
      const found = name && this.view.semantics.lookup(plainName(name), "ordinary", place.passage.scopeAt(place.at));
      return found ? found[0]?.scope instanceof LocalScope : false;
    };
    const shared = isLocal(variable) ? [] : all.filter((assignment) => !isLocal(assignment));
    return shared.length === 1 ? shared[0] : undefined;
  }
}

function spelled(tokens: readonly Token[]): string {
  return tokens.map(({ text }) => text).join("");
}

/** The `a`, `a.b` or `a->b[i]` that ends just before an index. */
export function variableBefore(tokens: readonly Token[], end: number): readonly Token[] {
  let start = end;
  for (;;) {
    while (tokens[start - 1]?.text === "]") start = Math.max(openerBefore(tokens, start - 1), 0);
    if (tokens[start - 1]?.kind !== "word") break;
    start--;
    if (tokens[start - 1]?.text !== "." && tokens[start - 1]?.text !== "->") break;
    start--;
  }
  return tokens.slice(start, end);
}
