import { printable } from "../display/table";
import type { Span } from "../model/source";

/** How a hover is written. Whatever comes from a user's file stays text in both ways. */
export interface Markup {
  /** A sentence of ours, in which names stand in single quotes. */
  prose(text: string): string;
  code(text: string): string;
  bold(marked: string): string;
  italic(marked: string): string;
  /** Lines of one paragraph. */
  lines(marked: readonly string[]): string;
  link(marked: string, span: Span): string;
  block(lines: readonly string[]): string;
}

export const PLAIN_TEXT: Markup = {
  prose: printable,
  code: (text) => `'${printable(text)}'`,
  bold: (marked) => marked,
  italic: (marked) => marked,
  lines: (marked) => marked.join("\n"),
  link: (marked) => marked,
  block: (lines) => lines.join("\n"),
};

export function markdown(uriOf: (span: Span) => string): Markup {
  const fenceFor = (text: string, least: number): string =>
    "`".repeat(Math.max(least, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length + 1)));
  const code = (text: string): string => {
    const fence = fenceFor(text, 1);
    const space = fence.length > 1 ? " " : "";
    return fence + space + printable(text) + space + fence;
  };
  // The colon, the dot and the at sign would let an address turn into a link.
  const escaped = (text: string): string =>
    printable(text).replace(/[\\`*[\]<>#!|~&$@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/)|(?<=www)\./g, "\\$&");
  return {
    prose: (text) =>
      text
        .split(/(?<!\w)'([^']+)'(?!\w)/)
        .map((part, index) => (index % 2 === 1 ? code(part) : escaped(part)))
        .join(""),
    code,
    bold: (marked) => `**${marked}**`,
    italic: (marked) => `*${marked}*`,
    lines: (marked) => marked.join("  \n"),
    link: (marked, span) => `[${marked}](${uriOf(span).replaceAll("(", "%28").replaceAll(")", "%29")})`,
    block(lines) {
      const fence = fenceFor(lines.join(), 3);
      return [`${fence}c`, ...lines, fence].join("\n");
    },
  };
}
