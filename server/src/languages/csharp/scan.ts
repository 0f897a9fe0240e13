import { cached } from "../../model/collections";
import type { SourceFile } from "../../model/source";

/** What a file's text shows without being tokenised. It may list too much, never too little. */
export interface Scan {
  readonly typeNames: ReadonlySet<string>;
  /** As written, so a nested namespace lacks the name of the one around it. */
  readonly namespaces: readonly string[];
  readonly hasGlobalUsing: boolean;
}

const DECLARATION =
  /\b(struct|class|interface|enum|record|namespace)(?=\s+@?([\p{L}\p{N}_.@]+)|\s*([/#]))|\bdelegate\s(?=([^;{]{0,400}))/gu;
const WORD = /[\p{L}\p{N}_]+/gu;

const scans = new WeakMap<SourceFile, Scan>();

export function scanOf(file: SourceFile): Scan {
  return cached(scans, file, () => {
    const typeNames = new Set<string>();
    const namespaces: string[] = [];
    for (const { 1: keyword, 2: name, 3: trivia, 4: signature, index } of file.text.matchAll(DECLARATION)) {
      // A comment or a directive hides which of the next words is the name.
      const words = name ? [name] : ((trivia ? file.text.slice(index, index + 400) : signature)?.match(WORD) ?? []);
      for (const word of words) {
        if (keyword === "namespace") namespaces.push(word.replaceAll("@", ""));
        else typeNames.add(word);
      }
    }
    return { typeNames, namespaces, hasGlobalUsing: /\bglobal\s+using\b/.test(file.text) };
  });
}
