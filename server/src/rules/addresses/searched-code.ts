import { dataModelOf } from "../../flow/data-model";
import { isLibraryHeader } from "../../flow/routines";
import type { Boundary, Sides } from "../../link/boundary";
import { cached, groupBy, unique, uniqueBy } from "../../model/collections";
import type { Source } from "../../model/source";
import { buildableViews } from "../../workspace/buildable";
import { mayMatter, scanText } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { TargetCode } from "./target-code";

/** The code in which casts are looked for. */

export interface Subject {
  readonly workspace: Workspace;
  readonly sides: Sides;
  readonly boundary: Boundary;
}

const CALLS_DEVICE_MEMORY =
  /\b(clCreateBuffer|clEnqueue(Write|Read|Map)Buffer|clSVMAlloc|(cu|cuda|hip)(Memcpy|MemAlloc|Malloc)\w*)\s*\(|\bcl::Buffer\b/;

const known = new WeakMap<Boundary, readonly TargetCode[]>();

/** One for each device. A CUDA file's host functions are in its device pass too. */
export function deviceCode({ boundary }: Subject): readonly TargetCode[] {
  return cached(known, boundary, () => byTarget(unique(boundary.builds.map(({ view }) => view))));
}

/** One for each kind of host, of the units that fill a device's memory. Other code is the compiler's to warn of. */
export function hostCode({ workspace, sides }: Subject): TargetCode[] {
  const isHostUnit = (source: Source): boolean =>
    workspace.hasRole(source, "host") && !workspace.isHeader(source) && !workspace.dialectOf(source);
  const units = workspace.sources
    .filter((source) => !isLibraryHeader(source.file) && callsDeviceMemory(source))
    .flatMap((source) => [...workspace.graph.reaching(source)])
    .filter(isHostUnit);
  return byTarget(
    unique(units).flatMap((source) =>
      uniqueBy(buildableViews(workspace, source, sides.hosts), ({ target }) => dataModelOf(target)),
    ),
  );
}

function callsDeviceMemory(source: Source): boolean {
  return mayMatter(() => CALLS_DEVICE_MEMORY.test(source.text)) && CALLS_DEVICE_MEMORY.test(scanText(source).code);
}

function byTarget(views: readonly View[]): TargetCode[] {
  return Array.from(groupBy(views, ({ target }) => target).values(), (own) => new TargetCode(own));
}
