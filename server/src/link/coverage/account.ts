import type { Configuration } from "../../workspace/configuration/configuration";
import { isUnreadDeviceSource, mayBeKernelSource } from "../../workspace/languages/unread";
import { basename } from "../../workspace/paths";
import type { Workspace } from "../../workspace/workspace";
import type { Boundary, Survey } from "../boundary";
import { type Entry, keyOf, merged } from "./entry";
import { kernelEntries } from "./kernels";
import { UNKNOWN_EXTENSION, UNREAD_LANGUAGE } from "./omissions";
import { typeEntries } from "./types";

/** Every type, kernel and import of a finished survey, and the files that may hold more. */
export function accountOf({ kernels, ledger, workspace }: Survey, boundary: Boundary): Entry[] {
  const settled = new Set(ledger.entries.map(keyOf));
  const entries = merged([
    ...typeEntries(boundary).filter((entry) => !settled.has(keyOf(entry))),
    ...ledger.entries,
    ...kernelEntries(kernels, ledger, workspace).filter((entry) => !settled.has(keyOf(entry))),
    ...fileEntries(workspace),
  ]);
  return entries.map((entry) => withAcceptance(entry, workspace.flags.project.configuration));
}

/** A pattern may match the entry's file, or its name. */
function withAcceptance(entry: Entry, configuration: Configuration): Entry {
  const { name, place, omission } = entry;
  const patterns = configuration.written.acceptUnchecked;
  if (!omission || !patterns) return entry;
  const isAccepted = [place.path, configuration.resolve(name)].some((each) => configuration.matches(patterns, each));
  return isAccepted ? { ...entry, omission: { ...omission, isAccepted } } : entry;
}

function fileEntries(workspace: Workspace): Entry[] {
  return workspace.files.selected
    .filter((path) => (isUnreadDeviceSource(path) || mayBeKernelSource(path)) && !workspace.languageByName(path))
    .map((path) => ({
      kind: "file",
      name: basename(path),
      place: { path, offset: 0, length: 0, line: 1, column: 1 },
      status: "unchecked",
      omission: mayBeKernelSource(path) ? UNKNOWN_EXTENSION : UNREAD_LANGUAGE,
    }));
}
