import type { Edit } from "../model/edit";

/**
 * A file's bytes with edits applied. Everything outside the edits stays as it was, bytes that are not valid UTF-8 too.
 * The edits' text must be ASCII, and each must start and end at an ASCII character.
 */
export function editBytes(bytes: Uint8Array, text: string, edits: readonly Edit[]): Uint8Array {
  const mark = Buffer.from(bytes.subarray(0, 2)).toString("hex");
  const isUtf16 = mark === "fffe" || mark === "feff";
  const encode = (inserted: string): Uint8Array => {
    const encoded = Buffer.from(inserted, isUtf16 ? "utf16le" : "latin1");
    return mark === "feff" ? encoded.swap16() : encoded;
  };
  const byteOffset = isUtf16 ? (offset: number): number => 2 + 2 * offset : asciiAligned(bytes, text);

  const parts: Uint8Array[] = [];
  let copied = 0;
  for (const { span, text: inserted } of edits.toSorted(
    (a, b) => a.span.offset - b.span.offset || a.span.length - b.span.length,
  )) {
    parts.push(bytes.subarray(copied, byteOffset(span.offset)), encode(inserted));
    copied = byteOffset(span.offset + span.length);
  }
  return Buffer.concat([...parts, bytes.subarray(copied)]);
}

/** Decoding neither adds nor drops an ASCII character, so the nth in the text is the nth in the bytes. Offsets must rise. */
function asciiAligned(bytes: Uint8Array, text: string): (offset: number) => number {
  let character = 0;
  let byte = 0;
  const skipOthers = (): void => {
    while ((bytes[byte] ?? 0) >= 0x80) byte++;
  };
  return (offset) => {
    for (; character < offset; character++) {
      if (text.charCodeAt(character) >= 0x80) continue;
      skipOthers();
      byte++;
    }
    skipOthers();
    return byte;
  };
}

export function canEditBytes({ span: { file, offset, length }, text }: Edit): boolean {
  return /^[\t\r\n -~]*$/.test(text + file.text.charAt(offset) + file.text.charAt(offset + length));
}
