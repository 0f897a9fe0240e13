import { offsetsIn } from "../../../expressions/literals";
import { cached, countAtMost } from "../../../model/collections";
import { type Source, type Span, spliceLines } from "../../../model/source";
import type { Token } from "../../../model/token";
import { type ComposedString, RUN_TIME_VALUE, type StringPiece } from "./strings";

const placesByLiteral = new WeakMap<Token, (index: number) => Span>();

/** A composed string as text to preprocess, with every character mapped to where the host's file has it. */
export function sourceOfString(string: ComposedString): Source {
  const pieces = withDirectivesOnOwnLines(string.pieces);
  const starts: number[] = [];
  let text = "";
  for (const piece of pieces) {
    starts.push(text.length);
    text += piece.text === RUN_TIME_VALUE && isBetweenDeclarations(text) ? "" : piece.text;
  }
  const placeOf = (offset: number): Span => {
    const index = Math.max(countAtMost(starts, offset) - 1, 0);
    const { token, from } = pieces[index] as StringPiece;
    if (from === undefined) return token.span;
    return cached(placesByLiteral, token, () => placesIn(token))(from + offset - (starts[index] ?? 0));
  };
  const spanAt = (offset: number, length: number): Span => {
    const [first, last] = [placeOf(offset), placeOf(offset + Math.max(length - 1, 0))];
    const isOneStretch = last.file === first.file && last.offset >= first.offset;
    return { ...first, length: isOneStretch ? last.offset + last.length - first.offset : first.length };
  };
  return spliceLines({ file: placeOf(0).file, text, spanAt });
}

const LONE_DIRECTIVE = /^[ \t]*#[ \t]*(if|ifdef|ifndef|elif|else|endif|define|undef|pragma|include)\b[^\n]*$/;
const WHOLE_TEST = /^\s*#\s*(ifn?def\s+\w+|if\b.*[\w)])$/;

/**
 * Stringised code holds neither directives nor line breaks, so a host puts each directive in a literal between two such
 * pieces. In the middle of a line it could not compile, which shows that the host breaks the lines at run time.
 */
function withDirectivesOnOwnLines(pieces: readonly StringPiece[]): StringPiece[] {
  const isBlank = (text: string): boolean => /^[ \t]*$/.test(text);
  const [first, second] = pieces.filter(({ text }) => !isBlank(text));
  const opensWithTest = WHOLE_TEST.test(first?.text ?? "") && second?.token.detail?.stringised !== undefined;
  let isInsideLine = false;
  return pieces.flatMap((piece) => {
    const { text, token } = piece;
    const isLone = (isInsideLine && LONE_DIRECTIVE.test(text)) || (opensWithTest && piece === first);
    if (!isBlank(text) && text !== RUN_TIME_VALUE) isInsideLine = !isBlank(text.slice(text.lastIndexOf("\n") + 1));
    const lineBreak = { text: "\n", token, from: undefined };
    return isLone ? [lineBreak, piece, lineBreak] : piece;
  });
}

/** There, an unknown part is whole declarations. Anywhere else it has to stay, to make its declaration unresolved. */
function isBetweenDeclarations(textSoFar: string): boolean {
  const last = textSoFar.trimEnd().at(-1) ?? ";";
  return (last === ";" || last === "}") && textSoFar.split("{").length === textSoFar.split("}").length;
}

/** For each UTF-16 unit of a literal's value, where it is written. */
function placesIn(literal: Token): (index: number) => Span {
  const spelled = literal.detail?.stringised;
  if (!spelled) {
    const offsetOf = offsetsIn(literal);
    return (index) => literal.source.spanAt(literal.offset + offsetOf(index), 1);
  }
  let length = 0;
  const starts = spelled.map((token, index) => {
    const start = length + Number(index > 0 && token.spaceBefore);
    length = start + token.text.length;
    return start;
  });
  return (index) => {
    const at = Math.max(countAtMost(starts, index) - 1, 0);
    const token = spelled[at];
    if (!token || token.site) return (token ?? literal).span;
    return token.source.spanAt(token.offset + index - (starts[at] ?? 0), 1);
  };
}
