import { cached } from "../../model/collections";
import type { SourceFile } from "../../model/source";

/** What a file's text shows without being tokenised. It may list too much, never too little. */
export interface Scan {
  readonly typeNames: ReadonlySet<string>;
  /** As written, so a nested namespace lacks the name of the one around it. */
  readonly namespaces: readonly string[];
  readonly hasGlobalUsing: boolean;
  /** It may declare an extension method. */
  readonly mayExtend: boolean;
}

const DECLARATION =
  /\b(struct|class|interface|enum|record|namespace)(?=\s+@?([\p{L}\p{N}_.@]+)|\s*[/#])|\bdelegate\b/gu;
const HEAD_PART = /\/\*[\s\S]*?(?:\*\/|$)|\/\/.*|[^;{/]+|\//y;
const WORD = /[\p{L}\p{N}_]+/gu;
const EXTENDS = /(?:[(\]\n]|\*\/|\b(?:ref|in))[ \t]*this[\s/]/;
const DOTTED_WORD = /[\p{L}\p{N}_.@]+/gu;

const scans = new WeakMap<SourceFile, Scan>();

export function scanOf(file: SourceFile): Scan {
  return cached(scans, file, () => {
    const typeNames = new Set<string>();
    const namespaces: string[] = [];
    let listedUntil = 0;
    for (const { 1: keyword, 2: name, index } of file.text.matchAll(DECLARATION)) {
      if (!name && index < listedUntil && keyword !== "namespace") continue;
      // A delegate's result, a comment or a directive hides which of the next words is the name.
      const head = name ?? headAt(file.text, index);
      if (!name) listedUntil = index + head.length;
      const words = name ? [name] : (head.match(keyword === "namespace" ? DOTTED_WORD : WORD) ?? []);
      for (const word of words) {
        if (keyword === "namespace") namespaces.push(word.replaceAll("@", ""));
        else typeNames.add(word);
      }
    }
    return {
      typeNames,
      namespaces,
      hasGlobalUsing: /\bglobal\s+using\b/.test(file.text),
      mayExtend: EXTENDS.test(file.text),
    };
  });
}

/** The text up to the first brace or semicolon outside a comment. */
function headAt(text: string, start: number): string {
  let end = start;
  for (HEAD_PART.lastIndex = start; HEAD_PART.test(text); ) end = HEAD_PART.lastIndex;
  return text.slice(start, end);
}
