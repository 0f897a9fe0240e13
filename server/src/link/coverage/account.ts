import { isUnreadDeviceSource } from "../../workspace/languages/unread";
import { basename } from "../../workspace/paths";
import type { Workspace } from "../../workspace/workspace";
import type { Boundary, Survey } from "../boundary";
import { type Entry, keyOf, merged } from "./entry";
import { kernelEntries } from "./kernels";
import { UNREAD_LANGUAGE } from "./omissions";
import { typeEntries } from "./types";

/** Every type, kernel and import of a finished survey, and the files that may hold more. */
export function accountOf({ kernels, ledger, workspace }: Survey, boundary: Boundary): Entry[] {
  const settled = new Set(ledger.entries.map(keyOf));
  return merged([
    ...typeEntries(boundary),
    ...ledger.entries,
    ...kernelEntries(kernels, ledger, workspace).filter((entry) => !settled.has(keyOf(entry))),
    ...fileEntries(workspace),
  ]);
}

function fileEntries(workspace: Workspace): Entry[] {
  return workspace.files.selected
    .filter((path) => isUnreadDeviceSource(path) && !workspace.languageByName(path))
    .map((path) => ({
      kind: "file",
      name: basename(path),
      place: { path, offset: 0, length: 0, line: 1, column: 1 },
      status: "unchecked",
      omission: UNREAD_LANGUAGE,
    }));
}
