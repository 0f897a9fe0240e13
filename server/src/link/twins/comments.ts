import { cached } from "../../model/collections";
import type { SourceFile, Span } from "../../model/source";
import type { RecordType } from "../../model/types";

const COMMENT_LINE = /^\s*(\/[/*]|\*)/;

const comments = new WeakMap<RecordType, string>();

/** The comments just above a record's definition and at the end of its first line. */
export function commentOn(record: RecordType): string {
  return cached(comments, record, () => commentAt(record.span));
}

function commentAt({ file, offset }: Span): string {
  const { line } = file.positionAt(offset);
  const lines = [/\/[/*].*/.exec(file.lineText(line))?.[0] ?? ""];
  for (let above = line - 1; above > 0 && COMMENT_LINE.test(file.lineText(above)); above--) {
    lines.unshift(file.lineText(above));
  }
  return lines.join("\n");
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
