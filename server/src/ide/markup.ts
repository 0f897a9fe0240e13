import { printable } from "../display/table";
import type { Span } from "../model/source";
import type { Decision } from "./decisions";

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
  /** A link that asks the user for a decision. Undefined where a hover cannot hold one. */
  offer(marked: string, decision: Decision): string | undefined;
  block(lines: readonly string[]): string;
}

export const PLAIN_TEXT: Markup = {
  prose: printable,
  code: (text) => `'${printable(text)}'`,
  bold: (marked) => marked,
  italic: (marked) => marked,
  lines: (marked) => marked.join("\n"),
  link: (marked) => marked,
  offer: () => undefined,
  block: (lines) => lines.join("\n"),
};

export function markdown(
  uriOf: (span: Span) => string,
  commandUriOf: (decision: Decision) => string | undefined,
): Markup {
  const link = (marked: string, uri: string): string =>
    `[${marked}](${uri.replaceAll("(", "%28").replaceAll(")", "%29")})`;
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
    link: (marked, span) => link(marked, uriOf(span)),
    offer(marked, decision) {
      const uri = commandUriOf(decision);
      return uri && link(marked, uri);
    },
    block(lines) {
      const fence = fenceFor(lines.join(), 3);
      return [`${fence}c`, ...lines, fence].join("\n");
    },
  };
}
