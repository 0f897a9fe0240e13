import { SILENT } from "./link/boundary";
import { unique, uniqueBy } from "./model/collections";
import { type Source, spanKey } from "./model/source";
import type { LayoutRequest } from "./request";
import { targetsNamed } from "./sides";
import { isDotnet } from "./targets/dotnet";
import type { Target } from "./targets/target";
import { defaultTargetsOf, isCompiledFor } from "./workspace/default-views";
import { listCSharpRecords } from "./workspace/dotnet/inspector";
import { selectedCSharp } from "./workspace/dotnet/sources";
import { InputError, suggestion } from "./workspace/input-error";
import { type Listed, listRecords } from "./workspace/listing";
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
  const targets = named.length > 0 ? named : configured;
  const [dotnet, native] = [targets.filter(isDotnet), targets.filter((target) => !isDotnet(target))];
  const wants = (own: readonly Target[]): boolean => named.length === 0 || own.length > 0;
  const targetsOf = (source: Source): readonly Target[] => {
    if (named.length > 0 || native.length === 0) return native;
    const readers = workspace.readersOf(source);
    const usual = readers.flatMap((reader) => defaultTargetsOf(workspace, reader));
    const chosen = [...native, ...usual.filter(({ side }) => !native.some((target) => target.side === side))];
    return unique(chosen).filter((target) => readers.some((reader) => isCompiledFor(workspace, reader, target)));
  };
  const steps = [
    ...(wants(native) ? workspace.sources : []).map(
      (source) => () => listRecords(workspace, source, targetsOf(source), all),
    ),
    ...(wants(dotnet) ? selectedCSharp(workspace) : []).map((file) => () => listCSharpRecords(workspace, file, dotnet)),
  ];
  return steps.map((step, index) => {
    progress("Laying out", index, steps.length);
    return step();
  });
}
