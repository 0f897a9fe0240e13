import type { Survey } from "../../link/boundary";
import { entryOf } from "../../link/coverage/entry";
import { NOT_BUILT } from "../../link/coverage/omissions";
import { unseenIn } from "../../link/coverage/unseen";
import { selectedCSharp } from "../../workspace/dotnet/sources";
import { MAY_IMPORT } from "./imports";
import { NOT_COMPILED } from "./omissions";

/** From the attribute to the method's name, whose parameters are the last thing before the semicolon. */
const IMPORT =
  /\b(?:Dll|Library)Import(?:Attribute)?\s*\([^;{}]{0,2000}?\b(?:extern|partial)\s[^;{}()]{1,200}?(\w+)(?=\s*\()/g;

/** Lists the imports that are written in some file, and that no build of it has. */
export function noteUnseenImports(survey: Survey): void {
  const { workspace, ledger } = survey;
  const sources = selectedCSharp(workspace).flatMap(({ path, text }) =>
    MAY_IMPORT.test(text) ? (workspace.files.source(path) ?? []) : [],
  );
  for (const each of unseenIn(sources, IMPORT, survey).filter(({ isInString }) => !isInString)) {
    const omission = each.condition ? { ...NOT_BUILT, detail: `under ${each.condition}` } : NOT_COMPILED;
    ledger.entries.push(entryOf("import", each, { omission }));
  }
}
