import type { Pair } from "../link/pair";
import type { Finding } from "../model/finding";
import type { Span } from "../model/source";

const COMMENT_LINE = /^\s*(\/[/*]|\*)/;
const DIRECTIVE = /(?:\/[/*]|^\s*\*).*?\bstructlens:\s*ignore\s+([a-z-]+(?:[\s,]+[a-z-]+)*)/;

/** Whether `structlens: ignore CODE` stands at a finding's place on either side, or at the head of its type. */
export function isIgnored({ code, span, related, type }: Finding, pairs: readonly Pair[]): boolean {
  const places = [
    span,
    ...related
      .filter(({ sharesFault }) => sharesFault)
      .slice(0, 1)
      .map((each) => each.span),
  ];
  if (!places.some(({ file }) => file.text.includes("structlens:"))) return false;
  const heads = pairs
    .filter(({ host }) => host.name === type)
    .flatMap(({ host, device }) => [host.span, device.span])
    .filter((head) => places.some(({ file, offset }) => file === head.file && head.offset <= offset));
  return [...places, ...heads].some((place) => codesIgnoredAt(place).includes(code));
}

/** On the line itself, or in the comments just above it. */
function codesIgnoredAt({ file, offset }: Span): string[] {
  const { line } = file.positionAt(offset);
  const lines = [file.lineText(line)];
  for (let above = line - 1; above > 0 && COMMENT_LINE.test(file.lineText(above)); above--)
    lines.push(file.lineText(above));
  return lines.flatMap((text) => (text.length < 2000 && DIRECTIVE.exec(text)?.[1]?.split(/[\s,]+/)) || []);
}
