import type { Source } from "../model/source";
import type { Dialect } from "../model/syntax";
import { findTarget } from "../targets/registry";
import type { Target } from "../targets/target";
import { namesFromScripts } from "./build/script-names";
import { dialectSwitchesOf, openclSwitchesOf } from "./opencl-switches";
import { obstaclesIn, withoutObstacles } from "./platforms/obstacles";
import { hostDefinesOf } from "./platforms/platform-macros";
import type { View } from "./view";
import type { Workspace } from "./workspace";

export interface Hosts {
  readonly targets: readonly Target[];
  /** Default hosts are left out for a file that plainly cannot be built for them; named ones never are. */
  readonly areDefaults: boolean;
  /** Set where the files are read as the hosts of CUDA or HIP kernels. */
  readonly dialect?: Dialect;
  /** Further macros that turn on the code which is to be checked in a file. */
  readonly switchesOf?: (source: Source) => readonly string[];
}

/** For a program that no default host can build, in order of likelihood. */
const OTHER_HOSTS =
  "i386-linux i386-windows x86_64-macos aarch64-windows x86_64-mingw armhf-linux riscv64-linux ppc64le-linux wasm32"
    .split(" ")
    .flatMap((name) => findTarget(name) ?? []);

/** A host file's view, with its GPU support switched on, for each target on which its program can be built. */
export function buildableViews(workspace: Workspace, source: Source, hosts: Hosts, prototypes?: boolean): View[] {
  const views = compilableViews(workspace, source, hosts, prototypes);
  if (!hosts.areDefaults || views.length === 0) return views;
  // A library for P/Invoke is linked into a program of another language.
  const isAlone = prototypes || views.length < 2;
  const linked = isAlone ? views : views.filter(({ target }) => workspace.platforms.isLinkedOn(source, target));
  const kept = linked.length > 0 ? linked : views;
  const leftOut = usualHostsOf(workspace, source, hosts).filter((host) => !kept.some(({ target }) => target === host));
  if (leftOut.length > 0) workspace.platforms.leftOut.set(source, leftOut);
  return kept;
}

/** A host's view on a target that is not a default, unless something shows that its program cannot be built there. */
export function viewIfBuiltFor(workspace: Workspace, { compileOptions }: View, target: Target): View | undefined {
  const { main, prototypes } = compileOptions;
  if (!workspace.platforms.isBuiltFor(main, target)) return undefined;
  const [view] = compilableViews(workspace, main, { targets: [target], areDefaults: false }, prototypes);
  return view && obstaclesIn(view, workspace.files).length === 0 ? view : undefined;
}

/** A GPU compiler has default hosts of its own. */
function usualHostsOf(workspace: Workspace, source: Source, { targets, areDefaults }: Hosts): readonly Target[] {
  const { dialect, defaultTargets } = workspace.languageOf(source);
  return dialect && areDefaults ? targets.filter((target) => defaultTargets.includes(target)) : targets;
}

/** The same, going by the file and its own build alone, for which no other source need be read. */
export function compilableViews(workspace: Workspace, source: Source, hosts: Hosts, prototypes?: boolean): View[] {
  const own = workspace.dialectOf(source);
  const dialect = hosts.dialect ?? own;
  const switches = [
    ...(dialect ? dialectSwitchesOf(source, dialect, workspace.graph) : openclSwitchesOf(source, workspace.graph)),
    ...(hosts.switchesOf?.(source) ?? []),
  ];
  const names = namesFromScripts(source, workspace);
  const viewsOn = (target: Target): View[] => {
    const defines = [...switches.map((name) => ({ name, value: "1" })), ...names, ...hostDefinesOf(target)];
    const view = workspace.hostView(source, target, defines, { dialect: own && dialect, prototypes });
    return view ? [view] : [];
  };
  const views = usualHostsOf(workspace, source, hosts).flatMap(viewsOn);
  if (!hosts.areDefaults) return views;

  const isBuilt = (target: Target): boolean => workspace.platforms.isBuiltFor(source, target);
  const isClear = (view: View): boolean => obstaclesIn(view, workspace.files).length === 0;
  const unhindered = withoutObstacles(views, workspace.files);
  const buildable = unhindered.filter(({ target }) => isBuilt(target));
  if (buildable.some(isClear)) return buildable;
  // A GPU compiler and a .NET runtime have their own hosts, which no other can stand in for.
  for (const target of dialect || prototypes ? [] : OTHER_HOSTS.filter(isBuilt)) {
    const other = viewsOn(target).filter(isClear);
    if (other.length > 0) return other;
  }
  return [buildable, unhindered].find(({ length }) => length > 0) ?? views;
}
