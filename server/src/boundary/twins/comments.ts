import { cached } from "../../model/collections";
import type { SourceFile } from "../../model/source";
import type { RecordType } from "../../model/types";

const COMMENTS_AT_END = /(?:\/\/[^\n]*\s*|\/\*(?:[^*]|\*(?!\/))*\*\/\s*)+$/;

/** The comments just above a record's definition and at the end of its first line. */
export function commentOn({ span: { file, offset } }: RecordType): string {
  const lineStart = file.text.lastIndexOf("\n", offset) + 1;
  const above = COMMENTS_AT_END.exec(file.text.slice(Math.max(0, lineStart - 600), lineStart))?.[0] ?? "";
  const beside = /^[^\n]*?(\/[/*][^\n]*)/.exec(file.text.slice(offset, offset + 300))?.[1] ?? "";
  return above + beside;
}

const marked = new WeakMap<SourceFile, boolean>();

export function hasPairComment(file: SourceFile): boolean {
  return cached(marked, file, () => file.text.includes("structlens:"));
}

/** The name in a `structlens: pair NAME` comment. */
export function declaredTwinName(record: RecordType): string | undefined {
  if (!hasPairComment(record.span.file)) return undefined;
  return /structlens:\s*pair\s+(?:(?:struct|union)\s+)?(?:\w+::)*(\w+)/.exec(commentOn(record))?.[1];
}
