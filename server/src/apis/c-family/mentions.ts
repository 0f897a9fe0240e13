import { blockText } from "../../languages/c-family/translation-unit";
import { ifCertain } from "../../model/certainty";
import { spanKey } from "../../model/source";
import { closerOf, openerBefore, type Token } from "../../model/token";
import { type Field, type Type, withoutAliases } from "../../model/types";
import type { Entry } from "../../model/unit";
import { outlineOf } from "../../preprocessor/outline";
import type { View } from "../../workspace/view";
import type { Passage } from "./host/passages";

/** A function's body, or a class with its methods, with macros expanded. */
interface ViewPassage extends Passage {
  readonly view: View;
}

/** An expression that names a member or a variable, such as `nodes[i].child`. */
export interface Mention {
  readonly passage: ViewPassage;
  readonly start: number;
  readonly end: number;
}

export const isAccess = (token: Token | undefined): boolean => token?.text === "." || token?.text === "->";

/** The passages of a view that may hold a word. Undefined stands for one that is too long to open. */
export function* passagesWith(word: string, view: View): Iterable<(ViewPassage & { entry: Entry }) | undefined> {
  const { unit } = view;
  const sources = unit.sources.filter(({ file }) => !file.builtIn);
  const holders = sources.filter((source) => source.text.includes(word));
  const isInMacro = holders.some((source) =>
    outlineOf(source).directives.some(({ name, operandText }) => name === "define" && operandText.includes(word)),
  );
  for (const entry of (isInMacro ? sources : holders).flatMap((source) => unit.entriesIn(source))) {
    const definition = unit.functionOf(entry);
    if (!definition) yield { view, entry, tokens: entry.item.tokens, scopeAt: () => view.scopeOf(entry) };
    else if (isInMacro || blockText(definition.block).includes(word)) {
      const body = view.bodyOf(definition);
      yield body && { view, entry, tokens: body.tokens, scopeAt: (index) => view.scopeIn(body, index) };
    }
  }
}

/** Each place where a view's code names a member. Undefined stands for code that could not be read. */
export function* mentionsOf(field: Field, view: View): Iterable<Mention | undefined> {
  const declared = spanKey(field.span);
  for (const passage of passagesWith(field.name ?? "", view)) {
    if (!passage) {
      yield undefined;
      continue;
    }
    const { tokens, entry } = passage;
    const places = tokens.flatMap(({ text }, at) => (text === field.name ? at : []));
    const isDeclaration = (at: number): boolean => spanKey((tokens[at] as Token).span) === declared;
    const isInOwnClass = places.some(isDeclaration) || view.unit.functionOf(entry)?.holder !== undefined;
    for (const at of places) {
      if (isAccess(tokens[at - 1])) {
        const start = startOfOperand(tokens, at - 1);
        if (mayHold(typeOf({ passage, start, end: at - 1 }), declared, view)) yield { passage, start, end: at + 1 };
      } else if (isInOwnClass && !isDeclaration(at)) yield { passage, start: at, end: at + 1 };
    }
  }
}

export function typeOf({ passage: { view, tokens, scopeAt }, start, end }: Mention): Type | undefined {
  return ifCertain(() => view.semantics.evaluate(tokens.slice(start, end), scopeAt(start)).type);
}

/** False only for an object that is known to be of a record without the member. */
function mayHold(object: Type | undefined, declared: string, view: View): boolean {
  const members = ifCertain(() => {
    const bare = object && withoutAliases(object);
    const target = bare?.kind === "pointer" ? withoutAliases(bare.pointee()) : bare;
    if (target?.kind === "vector") return [];
    return target?.kind === "record" ? view.engine.membersOf(target) : undefined;
  });
  return members?.some(({ field }) => spanKey(field.span) === declared) ?? true;
}

/** Where the postfix expression starts that ends just before `end`. */
function startOfOperand(tokens: readonly Token[], end: number): number {
  let start = end;
  while (start > 0) {
    const last = tokens[start - 1] as Token;
    if (last.text === "]" || last.text === ")") {
      start = Math.max(0, openerBefore(tokens, start - 1));
      const before = tokens[start - 1];
      const isCalled = before?.kind === "word" && before.text !== "return";
      if (last.text === ")" && !isCalled) return start;
    } else if (last.kind !== "word") return start;
    else if (isAccess(tokens[start - 2])) start -= 2;
    else return start - 1;
  }
  return start;
}

const LANE_LETTERS = ["xyzw", "rgba"];

/** The mention with its subscripts and swizzles, and the lanes that those choose; undefined for all or any. */
export function withLanes(mention: Mention): { whole: Mention; lanes: readonly number[] | undefined } {
  const { tokens } = mention.passage;
  const choices: (number[] | undefined)[] = [];
  let { end } = mention;
  while (tokens[end]?.text === "[" || tokens[end]?.text === ".") {
    const text = tokens[end + 1]?.text ?? "";
    if (tokens[end]?.text === ".") {
      // A host's vector has its lanes in an array `s`.
      if (text !== "s") choices.push(lanesNamed(text));
      end += 2;
    } else {
      const close = closerOf(tokens, end);
      choices.push(close === end + 2 && /^\d+$/.test(text) ? [Number(text)] : undefined);
      end = close + 1;
    }
  }
  return { whole: { ...mention, end }, lanes: choices.at(-1) };
}

function lanesNamed(swizzle: string): number[] | undefined {
  if (/^[sS][\da-fA-F]+$/.test(swizzle)) return [...swizzle.slice(1)].map((digit) => Number.parseInt(digit, 16));
  const letters = LANE_LETTERS.find((each) => [...swizzle].every((letter) => each.includes(letter)));
  return letters === undefined ? undefined : [...swizzle].map((letter) => letters.indexOf(letter));
}

/** The mention with the brackets that only group it. */
export function withBrackets({ passage, start, end }: Mention): Mention {
  const { tokens } = passage;
  const before = tokens[start - 2];
  const isCall = (before?.kind === "word" && before.text !== "return") || before?.text === ">";
  const isGrouped = tokens[start - 1]?.text === "(" && tokens[end]?.text === ")" && !isCall;
  return isGrouped ? withBrackets({ passage, start: start - 1, end: end + 1 }) : { passage, start, end };
}
