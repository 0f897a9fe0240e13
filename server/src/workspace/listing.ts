import type { Unresolved } from "../model/certainty";
import { flatMapped, unique } from "../model/collections";
import type { Measurer, Member, RecordLayout } from "../model/layout";
import type { NamedRecord } from "../model/types";
import { defaultDevices, defaultHosts } from "../targets/registry";
import type { Target } from "../targets/target";
import { type InstalledHeader, installedHeaderFor } from "./installed-headers";
import type { ListRequest } from "./languages/language";
import { certainMembersOf, settledLayoutOf } from "./settled-layout";
import type { View } from "./view";
import type { Workspace } from "./workspace";

/** One named record on one target. */
export interface Listed {
  readonly named: NamedRecord;
  readonly target: Target;
  readonly layout: RecordLayout | Unresolved;
  /** Of an unresolved record, those whose places are certain all the same. */
  readonly members: readonly Member[];
  readonly installed?: InstalledHeader | undefined;
  readonly measurer: Measurer;
}

/** How many of a header's includers are tried before it is read alone. */
const READERS_TRIED = 4;

/** The records of a file on each target; with no targets, on the defaults for the sides that read the file. */
export function listRecords(request: ListRequest, workspace: Workspace): Listed[] {
  const { source, readers, withIncluded } = request;
  const targets = request.areTargetsNamed ? request.targets : configuredTargetsOf(request, workspace);
  const used = new Set(readers.flatMap((reader) => workspace.languageOf(reader).defaultTargets));
  const defaults = unique([...defaultHosts, ...defaultDevices, ...used]).filter((target) => used.has(target));
  const isWanted = (path: string): boolean => (withIncluded ? !path.startsWith("<") : path === source.file.path);

  return flatMapped(unique(targets.length > 0 ? targets : defaults), (target) => {
    const candidates = readers
      .filter((reader) => workspace.languageOf(reader).isCompiledFor(target))
      .slice(0, READERS_TRIED);
    for (const main of unique([...candidates, source])) {
      const view = target.side === "host" ? workspace.hostView(main, target) : workspace.deviceView(main, target);
      const records = view?.recordsWritten(isWanted) ?? [];
      if (view && records.length > 0) return listed(records, view, workspace);
    }
    return [];
  });
}

/** Those that compile the file, with the defaults for a side of which the configuration names none. */
function configuredTargetsOf({ source, targets }: ListRequest, workspace: Workspace): Target[] {
  if (targets.length === 0) return [];
  const languages = unique(workspace.readersOf(source).map((reader) => workspace.languageOf(reader)));
  const usual = languages.flatMap(({ defaultTargets }) => defaultTargets);
  const chosen = [...targets, ...usual.filter(({ side }) => !targets.some((target) => target.side === side))];
  return chosen.filter((target) => languages.some((language) => language.isCompiledFor(target)));
}

function listed(records: readonly NamedRecord[], view: View, workspace: Workspace): Listed[] {
  // Whole layouts come first, so that the search for certain members uses up none of their budget.
  const answers = records.map((named) => ({ named, layout: settledLayoutOf(view, named, workspace) }));
  return answers.map(({ named, layout }) => ({
    named,
    target: view.target,
    measurer: view.engine,
    layout,
    members: "reason" in layout ? certainMembersOf(view, named, workspace) : view.engine.membersOf(named.record),
    installed: installedHeaderFor(layout, workspace.files),
  }));
}
