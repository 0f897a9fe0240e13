/** "a", "a and b", "a, b and c". */
export function listOf(items: readonly string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join("");
}

/** As `listOf`, ending in "and 3 more" past a length. */
export function shortListOf(items: readonly string[], most = 6): string {
  return listOf(items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items);
}

/** What a word or a character does to the depth within one kind of bracket: 1, -1 or 0. */
export function depthChange(text: string | undefined, opener: string, closer: string): number {
  if (text === opener) return 1;
  return text === closer ? -1 : 0;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

const LITERAL_OR_COMMENT = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'"'|(\/\/.*|\/\*[\s\S]*?(?:\*\/|$))/g;

/** C text with a space for each comment, so that none hides what a pattern looks for. */
export function withoutComments(text: string): string {
  return text.replace(LITERAL_OR_COMMENT, (match, comment) => (comment ? " " : match));
}

/** "an 8-byte integer" */
export function sized(bytes: number, noun: string): string {
  return `${/^(8|1[18]$)/.test(String(bytes)) ? "an" : "a"} ${bytes}-byte ${noun}`;
}
