import path from "node:path";
import type { Finding } from "../model/finding";

/** What a finding is known again by, after lines have moved and messages have been reworded. */
export interface Identity {
  readonly file: string;
  readonly code: string;
  readonly type?: string | undefined;
  readonly member?: string | undefined;
  /** The line's code, without blanks or comments, where no type tells the finding from its neighbours. */
  readonly line?: string | undefined;
}

export function identityOf({ span: { file, offset }, code, type, member }: Finding, root: string): Identity {
  const line = file.lineText(file.positionAt(offset).line).slice(0, 1000);
  const text = line.replace(/\/\/.*|\/\*.*?(\*\/|$)|\s+/g, "").slice(0, 200);
  return {
    file: path.posix.relative(root, file.path),
    code,
    type,
    member,
    line: type === undefined ? text : undefined,
  };
}

export function identityKey({ file, code, type, member, line }: Identity): string {
  return JSON.stringify([file, code, type, member, line]);
}
