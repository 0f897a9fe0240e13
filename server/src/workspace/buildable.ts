import type { Source } from "../model/source";
import type { Dialect } from "../model/syntax";
import type { Target } from "../targets/target";
import { defaultTargetsOf } from "./default-views";
import { dialectSwitchesOf, openclSwitchesOf } from "./opencl-switches";
import type { View } from "./view";
import type { Workspace } from "./workspace";

export interface Hosts {
  readonly targets: readonly Target[];
  /** Default hosts are left out for a file that plainly cannot be built for them; named ones never are. */
  readonly areDefaults: boolean;
  /** Set where the files are read as the hosts of CUDA or HIP kernels. */
  readonly dialect?: Dialect;
}

/** A host file's view, with its GPU support switched on, for each target on which it can be built. */
export function buildableViews(workspace: Workspace, source: Source, hosts: Hosts, prototypes?: boolean): View[] {
  const own = workspace.dialectOf(source);
  const dialect = hosts.dialect ?? own;
  const switches = dialect
    ? dialectSwitchesOf(source, dialect, workspace.graph)
    : openclSwitchesOf(source, workspace.graph);
  const usual = own && hosts.areDefaults ? defaultTargetsOf(workspace, source) : hosts.targets;
  const views = hosts.targets
    .filter((target) => usual.includes(target))
    .flatMap((target) => {
      // Build systems define WIN32, though Microsoft's compiler does not.
      const names = target.system === "windows" ? [...switches, "WIN32"] : switches;
      const defines = names.map((name) => ({ name, value: "1" }));
      return workspace.hostView(source, target, defines, { dialect: own && dialect, prototypes }) ?? [];
    });
  if (!hosts.areDefaults) return views;
  const obstacles = views.map(obstaclesIn);
  // What stops every target, such as an #error for want of a build setting, says nothing about any one of them.
  const isGeneral = (obstacle: string): boolean => obstacles.every((each) => each.includes(obstacle));
  const buildable = views.filter((_, index) => obstacles[index]?.every(isGeneral));
  return buildable.length > 0 ? buildable : views;
}

function obstaclesIn({ unit, target }: View): string[] {
  return unit.notes.flatMap((note) => {
    if (note.kind === "error-directive") return [`#error ${note.message}`];
    return note.kind === "system-header" && !note.systems.includes(target.system) ? [note.name] : [];
  });
}
