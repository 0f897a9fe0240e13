import { isUtf8 } from "node:buffer";
import { lex } from "../languages/csharp/lexer";
import { cached } from "../model/collections";
import { type Source, type SourceFile, sourceOf, spliceLines } from "../model/source";
import {
  APOSTROPHE,
  commentEnd,
  isDigit,
  isWordCharacter,
  literalEnd,
  numberEnd,
  QUOTE,
  SLASH,
  wordEnd,
} from "../preprocessor/characters";

/** The encodings in which the second byte of a character can be that of a backslash. */
const DOUBLE_BYTE_ENCODINGS = ["shift_jis", "gbk", "big5"];
/** In text that has a character for each byte. */
const SUSPECT_LINE_END = /(?<=[\x81-\xfe])\\(?=[ \t]*[\r\n])/g;

const falseJoins = new WeakMap<Source, readonly number[]>();
const openComments = new WeakMap<Source | SourceFile, number>();

/** A file as the preprocessor reads it. A comment that only seems to end in a backslash does not take in the next line. */
export function sourceFrom(file: SourceFile, bytes: Uint8Array): Source {
  const offsets = file.text.includes("\ufffd") && !isUtf8(bytes) ? falseBackslashesIn(file.text, bytes) : [];
  if (offsets.length === 0) return sourceOf(file);
  const pieces = [-1, ...offsets].map((before, index) => file.text.slice(before + 1, offsets[index]));
  const text = pieces.join("\ufffd");
  const source = spliceLines({ file, text, spanAt: (offset, length) => ({ file, offset, length }) });
  falseJoins.set(source, offsets);
  return source;
}

/** The offsets in its file of those seeming backslashes that would have hidden code. */
export function falseJoinsIn(source: Source): number[] {
  const beforeCode = /\\[ \t]*(\r\n?|\n)[ \t]*(?!\/\/)\S/y;
  return (falseJoins.get(source) ?? []).filter((offset) => {
    beforeCode.lastIndex = offset;
    return beforeCode.test(source.file.text);
  });
}

function falseBackslashesIn(text: string, bytes: Uint8Array): number[] {
  const raw = Buffer.from(bytes).toString("latin1");
  if (/^(\xff\xfe|\xfe\xff)/.test(raw)) return [];
  const offsets: number[] = [];
  let [inRaw, inText] = [-1, -1];
  for (const { index } of raw.matchAll(SUSPECT_LINE_END)) {
    // Decoding keeps every backslash, so the nth in the bytes is the nth in the text.
    while (inRaw < index) [inRaw, inText] = [raw.indexOf("\\", inRaw + 1), text.indexOf("\\", inText + 1)];
    let lineStart = index;
    while (lineStart > 0 && raw[lineStart - 1] !== "\n" && raw[lineStart - 1] !== "\r") lineStart--;
    const comment = raw.slice(lineStart, index).indexOf("//");
    if (comment >= 0 && endsInDoubleByte(bytes.subarray(lineStart + comment, index + 1))) offsets.push(inText);
  }
  return offsets;
}

function endsInDoubleByte(comment: Uint8Array): boolean {
  // A comment in UTF-8 may stand in a file that has stray bytes elsewhere.
  if (isUtf8(comment)) return false;
  return DOUBLE_BYTE_ENCODINGS.some((encoding) => {
    try {
      return !new TextDecoder(encoding, { fatal: true }).decode(comment).endsWith("\\");
    } catch {
      return false;
    }
  });
}

/** The offset in its file of a comment that is never closed, and so hides the rest of a C or C++ source. */
export function unclosedCommentIn(source: Source): number | undefined {
  const start = cached(openComments, source, () => startOfUnclosedComment(source.text));
  return start < 0 ? undefined : source.spanAt(start, 0).offset;
}

/** The same for C#, whose strings and directives end in other ways. */
export function unclosedCSharpCommentIn(file: SourceFile): number | undefined {
  const find = (): number => {
    const { damage } = lex(file, () => ({ isDefined: false, isAssumed: true }));
    return damage.find((offset) => file.text.startsWith("/*", offset)) ?? -1;
  };
  const start = cached(openComments, file, () => (mayEndInComment(file.text) ? find() : -1));
  return start < 0 ? undefined : start;
}

function mayEndInComment(text: string): boolean {
  const last = text.lastIndexOf("/*");
  return last >= 0 && !text.includes("*/", last + 2);
}

function startOfUnclosedComment(text: string): number {
  if (!mayEndInComment(text)) return -1;
  for (let index = 0; index < text.length; ) {
    const code = text.charCodeAt(index);
    if (text.startsWith("/*", index) && !text.includes("*/", index + 2)) return index;
    if (code === SLASH) index = Math.max(commentEnd(text, index), index + 1);
    else if (isDigit(code)) index = numberEnd(text, index);
    else if (isWordCharacter(code)) index = wordEnd(text, index);
    else if (code === QUOTE || code === APOSTROPHE) index = literalEnd(text, index);
    else index++;
  }
  return -1;
}
