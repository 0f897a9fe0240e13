import { groupBy } from "../../model/collections";
import type { Source, Span } from "../../model/source";
import { outlineOf } from "../../preprocessor/outline";
import { scanText } from "../../workspace/text-scan";
import type { Survey } from "../boundary";

/** What a file's text holds and no build has shown, such as a kernel in a branch that is not taken. It is never a finding. */
export interface Unseen {
  readonly name: string;
  readonly span: Span;
  readonly source: Source;
  /** Where it starts in the source's text. */
  readonly start: number;
  readonly isInString: boolean;
  /** The innermost conditional around it, as it is written. An include guard is none. */
  readonly condition: string | undefined;
}

const LITERAL_OR_COMMENT = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'"'|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;

/** Each match of a pattern, which ends in a group for the name, that is none of the survey's kernels or entries. */
export function unseenIn(sources: readonly Source[], pattern: RegExp, { kernels, ledger }: Survey): Unseen[] {
  const places = [
    ...kernels.map(({ span }) => ({ path: span.file.path, offset: span.offset })),
    ...ledger.entries.map(({ place }) => place),
  ];
  const byPath = groupBy(places, ({ path }) => path);
  return sources.flatMap((source) => {
    const seen = new Set(byPath.get(source.file.path)?.map(({ offset }) => offset));
    const othersIn = (text: string): Pick<Unseen, "name" | "span" | "start">[] =>
      Array.from(text.matchAll(pattern)).flatMap(({ 0: match, 1: name = "", index: start }) => {
        const span = source.spanAt(start + match.length - name.length, name.length);
        return seen.has(span.offset) ? [] : { name, span, start };
      });
    // Few files have any, and only those are worth clearing of comments.
    if (othersIn(source.text).length === 0) return [];
    return othersIn(withBlankComments(source)).flatMap(({ name, span, start }): Unseen[] => {
      const isInString = scanText(source).code[start] === " ";
      const conditions = conditionsAround(start, source);
      if (isSwitchedOff(start, source) || (!isInString && isInDirective(start, source))) return [];
      return [{ name, span, source, start, isInString, condition: conditions.at(-1) }];
    });
  });
}

/** Its strings stay, and so do all offsets. */
export function withBlankComments({ text }: Source): string {
  return text.replace(LITERAL_OR_COMMENT, (match) => (match[0] === "/" ? " ".repeat(match.length) : match));
}

export function isSwitchedOff(offset: number, source: Source): boolean {
  return conditionsAround(offset, source).some((each) => /^#if (0|false)\b/.test(each));
}

export function conditionsAround(offset: number, source: Source): string[] {
  const { directives, guard } = outlineOf(source);
  return directives.flatMap(({ name, operandText, start, branchEnd }, index) => {
    const end = branchEnd === undefined ? start : (directives[branchEnd]?.start ?? start);
    const isGuard = index === 0 && guard !== undefined;
    return start < offset && offset < end && !isGuard ? `#${name} ${operandText.replace(/\/[/*].*/s, "")}`.trim() : [];
  });
}

/** A macro's body defines nothing until it is used. */
function isInDirective(offset: number, source: Source): boolean {
  return outlineOf(source).directives.some(({ start, end }) => start <= offset && offset < end);
}
