import { blockText } from "../../languages/c-family/translation-unit";
import { cached } from "../../model/collections";
import { spanKey } from "../../model/source";
import type { Token } from "../../model/token";
import { type Entry, type FunctionDefinition, functionKey } from "../../model/unit";
import { LocalScope, type Scope } from "../../semantics/scopes";
import { boundByCall, callAt } from "../../semantics/templates/function-instances";
import { mayMatter } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";

/** A function's code, with one meaning for each of its template's parameters. */
export interface Run {
  readonly tokens: readonly Token[];
  scopeAt(index: number): Scope;
  /** The calls that lead to it, which are the same in both passes. */
  readonly place: string;
}

/** Templates that dispatch to templates multiply their instances at each level. */
const MOST_RUNS = 64;

/** A macro gives all its tokens one span, so those of one text are counted too. */
export function placeOf(tokens: readonly Token[], at: number): string {
  const { span, text } = tokens[at] as Token;
  const key = spanKey(span);
  const earlier = tokens.filter((token, index) => index < at && token.text === text && spanKey(token.span) === key);
  return `${key}#${earlier.length}`;
}

/** Follows function templates back to the plain code that instantiates them. */
export class Runs {
  private readonly known = new Map<FunctionDefinition, readonly Run[]>();
  private readonly functions: readonly { holder: FunctionDefinition; text: string }[];
  private instantiations: readonly Entry[] | undefined;

  constructor(private readonly view: View) {
    this.functions = view.unit.functions().map((holder) => ({ holder, text: blockText(holder.block) }));
  }

  /** The functions that may have all the pieces. */
  holdersOf(...pieces: string[]): FunctionDefinition[] {
    return this.functions.flatMap(({ holder, text }) =>
      mayMatter(() => pieces.every((piece) => text.includes(piece))) ? holder : [],
    );
  }

  of(holder: FunctionDefinition): readonly Run[] {
    return cached(this.known, holder, () => {
      // A template that calls itself gives no new run.
      this.known.set(holder, []);
      if (holder.templateParameters.length > 0) return this.instancesOf(holder);
      const body = this.view.bodyOf(holder);
      return body ? [{ tokens: body.tokens, scopeAt: (index) => this.view.scopeIn(body, index), place: "" }] : [];
    });
  }

  private instancesOf(holder: FunctionDefinition): Run[] {
    const { view } = this;
    const name = holder.name.text;
    // Overloading or `if constexpr` may keep a type from ever reaching the code.
    const isSure = view.unit.entriesNamed(functionKey(name)).length === 1 && !this.choosesAtCompileTime(holder);
    const callers = isSure ? [...this.holdersOf(name).flatMap((each) => this.of(each)), ...this.explicit()] : [];
    const calls = callers.flatMap((caller) =>
      caller.tokens.flatMap(({ text }, at) => {
        const call = text === name ? callAt(caller.tokens, at) : undefined;
        return call ? [{ caller, at, call }] : [];
      }),
    );
    const body = calls.length > 0 ? view.bodyOf(holder) : undefined;
    if (!body) return [];
    return calls.slice(0, MOST_RUNS).map(({ caller, at, call }) => {
      let bound: Scope | undefined;
      const scopeAt = (index: number): Scope => {
        bound ??= boundByCall(holder, view.scopeAround(holder), call, caller.scopeAt(at), view.semantics);
        return new LocalScope(bound, body, index);
      };
      return { tokens: body.tokens, scopeAt, place: `${caller.place} ${placeOf(caller.tokens, at)}` };
    });
  }

  private choosesAtCompileTime(holder: FunctionDefinition): boolean {
    if (!mayMatter(() => blockText(holder.block).includes("constexpr"))) return false;
    const tokens = this.view.bodyOf(holder)?.tokens ?? [];
    return tokens.some(({ text }, at) => text === "if" && tokens[at + 1]?.text === "constexpr");
  }

  /** `template void run<float>(float *);` names its arguments as a call does. */
  private explicit(): Run[] {
    const { view } = this;
    this.instantiations ??= view.unit.sources
      .flatMap((source) => (source.file.builtIn ? [] : view.unit.entriesIn(source)))
      .filter(({ item: { tokens } }) => tokens[0]?.text === "template" && tokens[1]?.text !== "<");
    return this.instantiations.map((entry) => ({
      tokens: entry.item.tokens,
      scopeAt: () => view.scopeOf(entry),
      place: "",
    }));
  }
}
