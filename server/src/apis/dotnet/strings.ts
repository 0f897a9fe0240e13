import { countAtMost } from "../../model/collections";
import { type Source, spliceLines } from "../../model/source";
import type { Token } from "../../model/token";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };
const ORDINARY = /[^"{}\\]*/y;

/** Stands for a part that is known only at run time, and so makes its declaration unresolved. */
export const RUN_TIME_WORD = "RUN_TIME_VALUE";
const UNKNOWN_PART = ` ${RUN_TIME_WORD} `;

/** The strings of a file, each with those that `+` joins to it, as text that maps back to the file. */
export function stringsIn(tokens: readonly Token[]): Source[] {
  const sources: Source[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const first = tokens[index] as Token;
    if (first.kind !== "string") continue;
    let whole = "";
    // Where each piece starts, in the value and in the file.
    const starts: number[] = [];
    const offsets: number[] = [];
    const isStandIn: boolean[] = [];
    const add = (text: string, offset: number): void => {
      starts.push(whole.length);
      offsets.push(offset);
      isStandIn.push(text === UNKNOWN_PART);
      whole += text;
    };
    const offsetOf = (at: number): number | undefined => {
      const piece = countAtMost(starts, at) - 1;
      if (at >= whole.length || piece < 0) return undefined;
      return (offsets[piece] as number) + (isStandIn[piece] ? 0 : at - (starts[piece] as number));
    };
    decode(first, add);
    while (tokens[index + 1]?.text === "+") {
      let next = index + 2;
      while (tokens[next]?.kind === "word" || tokens[next]?.text === ".") next++;
      if (next > index + 2)
        add(tokens[next - 1]?.text === "NewLine" ? "\n" : UNKNOWN_PART, (tokens[index + 2] as Token).offset);
      else if (tokens[next]?.kind === "string") decode(tokens[next++] as Token, add);
      else break;
      index = next - 1;
    }
    const { file } = first.source;
    const spanAt: Source["spanAt"] = (at, length) => {
      const offset = offsetOf(at) ?? first.offset;
      return { file, offset, length: length > 0 ? (offsetOf(at + length - 1) ?? offset) + 1 - offset : 0 };
    };
    sources.push(spliceLines({ file, text: whole, spanAt }));
  }
  return sources;
}

function decode({ text, offset }: Token, add: (text: string, offset: number) => void): void {
  const [, prefix = "", opening = ""] = /^([$@]*)("*)/.exec(text) ?? [];
  const isVerbatim = prefix.includes("@");
  const quotes = !isVerbatim && opening.length >= 3 ? opening.length : 1;
  const dollars = prefix.replace("@", "").length;
  const hole = "{".repeat(dollars);
  for (let at = prefix.length + quotes; at < text.length - quotes; at++) {
    const [character = "", next = ""] = [text[at], text[at + 1]];
    const isDoubled =
      quotes === 1 &&
      character === next &&
      (isVerbatim && character === '"' ? true : dollars > 0 && "{}".includes(character));
    if (isDoubled) add(character, offset + at++);
    else if (dollars > 0 && text.startsWith(hole, at)) {
      add(UNKNOWN_PART, offset + at);
      at = Math.max(at, text.indexOf("}", at)) + dollars - 1;
    } else if (character === "\\" && quotes === 1 && !isVerbatim) add(ESCAPES[next] ?? next, offset + at++);
    else {
      ORDINARY.lastIndex = at + 1;
      ORDINARY.test(text);
      const end = Math.min(ORDINARY.lastIndex, text.length - quotes);
      add(text.slice(at, end), offset + at);
      at = end - 1;
    }
  }
}
