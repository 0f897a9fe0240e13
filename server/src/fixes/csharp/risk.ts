import type { Span } from "../../model/source";
import { basename } from "../../workspace/paths";

/** A clause for `Fix.risk`, with the place of the use. */
export function riskAt(clause: string, { file, offset }: Span): string {
  return `${clause}, at ${basename(file.path)}:${file.positionAt(offset).line}`;
}
