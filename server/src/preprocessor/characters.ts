/** The character-level rules that the outline and the lexer must agree on. */

export const NEWLINE = 10;
export const QUOTE = 34;
export const APOSTROPHE = 39;
const STAR = 42;
export const SLASH = 47;
const BACKSLASH = 92;

export function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

export function isSpace(code: number): boolean {
  // A no-break space and a stray byte order mark are both common in pasted code.
  return code <= 32 || code === 0xa0 || code === 0xfeff;
}

export function isWordCharacter(code: number): boolean {
  if (code >= 97) return code <= 122 || (code >= 128 && !isSpace(code));
  return (code >= 65 && code <= 90) || code === 95 || isDigit(code) || code === 36;
}

export function wordEnd(text: string, offset: number): number {
  let index = offset;
  for (; index < text.length; index++) {
    const code = text.charCodeAt(index);
    // The commonest characters are tested here, which saves a call for each.
    const isLetter = (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95;
    if (!isLetter && !isWordCharacter(code)) break;
  }
  return index;
}

/** Where the comment that starts at an offset ends; the same offset if none starts there. */
export function commentEnd(text: string, offset: number): number {
  const second = text.charCodeAt(offset + 1);
  if (second !== STAR && second !== SLASH) return offset;
  const close = text.indexOf(second === STAR ? "*/" : "\n", offset + 2);
  if (close < 0) return text.length;
  return second === STAR ? close + 2 : close;
}

const RAW_PREFIX = /(?:^|\W)(?:u8|[LuU])?R$/;
const RAW_DELIMITER = /"([^\s()\\]{0,16})\(/y;

/** Where the literal whose opening quote is at an offset ends. A quote that nothing closes stands alone. */
export function literalEnd(text: string, offset: number): number {
  const quote = text.charCodeAt(offset);
  if (quote === QUOTE && text[offset - 1] === "R" && RAW_PREFIX.test(text.slice(Math.max(0, offset - 4), offset))) {
    RAW_DELIMITER.lastIndex = offset;
    const delimiter = RAW_DELIMITER.exec(text)?.[1];
    const close = delimiter === undefined ? -1 : text.indexOf(`)${delimiter}"`, offset);
    if (delimiter !== undefined && close >= 0) return close + delimiter.length + 2;
  }
  for (let index = offset + 1; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === quote) return index + 1;
    if (code === NEWLINE) break;
    if (code === BACKSLASH) index++;
  }
  return offset + 1;
}

/** Where the preprocessing number that starts at an offset ends; it takes in digit separators and exponents. */
export function numberEnd(text: string, offset: number): number {
  let index = offset + 1;
  for (;;) {
    const code = text.charCodeAt(index);
    const isSign = (code === 43 || code === 45) && "eEpP".includes(text.charAt(index - 1));
    const isSeparator = code === APOSTROPHE && isWordCharacter(text.charCodeAt(index + 1));
    if (!isWordCharacter(code) && code !== 46 && !isSign && !isSeparator) return index;
    index++;
  }
}
