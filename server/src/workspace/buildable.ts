import { cached, unique } from "../model/collections";
import type { Source } from "../model/source";
import { outlineOf } from "../preprocessor/outline";
import type { Target } from "../targets/target";
import type { View } from "./view";
import type { Workspace } from "./workspace";

export interface Hosts {
  readonly targets: readonly Target[];
  /** Default hosts are left out for a file that plainly cannot be built for them; named ones never are. */
  readonly areDefaults: boolean;
}

/** A host file's view, with its OpenCL support switched on, for each target on which it can be built. */
export function buildableViews(workspace: Workspace, source: Source, hosts: Hosts): View[] {
  const switches = unique([...workspace.graph.reachedFrom(source)].flatMap(openclSwitchesIn)).sort();
  const defines = switches.map((name) => ({ name, value: "1" }));
  const views = hosts.targets.flatMap((target) => workspace.hostView(source, target, defines) ?? []);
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

const TURNS_ON_OPENCL =
  /^(?!NO|DONT)(\w+_)?(HAVE|HAS|USE|WITH|ENABLE)_(OPENCL|OCL)$|^(OPENCL|OCL)_(ENABLED|FOUND|SUPPORT)$/;
const switchesBySource = new WeakMap<Source, readonly string[]>();

/** Macros such as `HAVE_OPENCL`, which hide a host's whole GPU side until the build defines them. */
function openclSwitchesIn(source: Source): readonly string[] {
  return cached(switchesBySource, source, () =>
    outlineOf(source).directives.flatMap(({ name, operandText }) => {
      const words = name.includes("if") ? operandText.split(/\W+/) : [];
      const switches = words.filter((word) => TURNS_ON_OPENCL.test(word));
      // In `#if HAVE_OPENCL && HAVE_ZLIB`, the code needs both.
      const needsAll = switches.length > 0 && !/[|!]/.test(operandText);
      return needsAll ? [...switches, ...words.filter((word) => word.startsWith("HAVE_"))] : switches;
    }),
  );
}
