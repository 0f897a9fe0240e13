import type { Token } from "../../model/token";
import { type Conditional, covers, type FileSyntax, type TypeDeclaration } from "./syntax";

/** What lies at an offset of a file. A binding may hold thousands of declarations, so nothing here scans them all. */

/** The index of the last item that starts at or before an offset, or -1. The items are in the order of the text. */
function lastStartingBy<Item>(items: readonly Item[], offset: number, startOf: (item: Item) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (startOf(items[middle] as Item) <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const startOf = (tokens: readonly Token[]): number => tokens[0]?.offset ?? 0;

/** The index of the last token that starts at or before an offset. */
export function tokenIndexAt({ tokens }: FileSyntax, offset: number): number {
  return lastStartingBy(tokens, offset, (token) => token.offset);
}

/** Those that start at one of two offsets, or between them. */
export function tokensBetween(tokens: readonly Token[], from: number, to: number): readonly Token[] {
  const after = (offset: number): number => lastStartingBy(tokens, offset, (token) => token.offset) + 1;
  return tokens.slice(after(from - 1), after(to));
}

/** The innermost type whose declaration holds an offset. */
export function declarationAt({ types }: FileSyntax, offset: number): TypeDeclaration | undefined {
  let part: TypeDeclaration | undefined = types[lastStartingBy(types, offset, ({ tokens }) => startOf(tokens))];
  while (part && !covers(part.tokens, offset)) part = part.outer;
  return part;
}

/** The member that holds an offset, given the tokens of each. */
export function memberAt<Member>(
  members: readonly Member[],
  offset: number,
  tokensOf: (member: Member) => readonly Token[],
): Member | undefined {
  const member = members[lastStartingBy(members, offset, (each) => startOf(tokensOf(each)))];
  return member && covers(tokensOf(member), offset) ? member : undefined;
}

/** The conditionals around or within a stretch of text, outer ones first. */
export function conditionalsOver({ conditionals, doubt }: FileSyntax, from: number, to: number): Conditional[] {
  const [first, last] = [from, to].map((offset) => lastStartingBy(conditionals, offset, (each) => each.from)) as [
    number,
    number,
  ];
  const around: Conditional[] = [];
  for (let each = conditionals[first]; each; each = each.outer) if (each.to >= from) around.unshift(each);
  if (doubt) around.unshift({ from: 0, to: Number.POSITIVE_INFINITY, outer: undefined, assumed: [doubt] });
  return [...around, ...conditionals.slice(first + 1, last + 1)];
}

/** Those of a declaration. An attribute that a conditional leaves out lies between it and the token before it. */
export function conditionalsOfDeclaration(file: FileSyntax, tokens: readonly Token[]): Conditional[] {
  const start = startOf(tokens);
  const before = file.tokens[tokenIndexAt(file, start) - 1]?.offset ?? -1;
  return conditionalsOver(file, before, tokens.at(-1)?.offset ?? start).filter(
    ({ from, to }) => to >= start || from > before,
  );
}
