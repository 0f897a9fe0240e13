import { SILENT } from "./link/boundary";
import { unique, uniqueBy } from "./model/collections";
import { spanKey } from "./model/source";
import type { LayoutRequest } from "./request";
import { targetsNamed } from "./sides";
import { InputError, suggestion } from "./workspace/input-error";
import { targetsOf } from "./workspace/languages/registry";
import type { Listed } from "./workspace/listing";
import { unqualified } from "./workspace/view";
import type { Workspace } from "./workspace/workspace";

/** The records that `layout` is asked for. */
export function listLayouts(workspace: Workspace, request: LayoutRequest): Listed[] {
  const { types = [] } = request;
  const all = withoutRepeats(listAll(workspace, request));
  const matches = ({ named }: Listed, type: string): boolean =>
    [named.name, unqualified(named.name), named.name.replace(/<.*/, "").replace(/.*\./, "")].includes(
      type.replace(/^(struct|union|class)\s+/, ""),
    );
  const absent = types.find((type) => !all.some((each) => matches(each, type)));
  if (absent !== undefined) {
    const hint = suggestion(absent, unique(all.map(({ named }) => named.name)));
    throw new InputError(
      `No struct or union is called '${absent}'.${hint || (request.all ? "" : " To look in included files too, add --all.")}`,
    );
  }
  return types.length > 0 ? all.filter((each) => types.some((type) => matches(each, type))) : all;
}

/** Several files can lead to one record. */
function withoutRepeats(byFile: readonly Listed[][]): Listed[] {
  const [only] = byFile;
  if (only && byFile.length === 1) return only;
  return uniqueBy(byFile.flat(), ({ named, target }) => `${spanKey(named.span)} ${named.name} ${target.name}`);
}

/** Each language gets those of the targets that are its own; with none named, the configuration's or its defaults. */
function listAll(workspace: Workspace, { progress = SILENT, all = false, ...request }: LayoutRequest): Listed[][] {
  const { hosts = [], devices = [] } = workspace.flags.project.configuration.written;
  const [named, configured] = [targetsNamed(request.targets), targetsNamed([...hosts, ...devices])];
  const areTargetsNamed = named.length > 0;
  const sources = workspace.allSources;
  return sources.map((source, index) => {
    progress("Laying out", index, sources.length);
    return [...workspace.byFamily(all ? [source] : workspace.readersOf(source))].flatMap(([family, readers]) => {
      const targets = targetsOf(family, areTargetsNamed ? named : configured);
      if (areTargetsNamed && targets.length === 0) return [];
      return family.list({ source, readers, targets, areTargetsNamed, withIncluded: all }, workspace);
    });
  });
}
