import { interfaceOf, type Parameter } from "../apis/c-family/device/crossings";
import { passesFor } from "../apis/cuda/passes";
import { CudaSearch } from "../apis/cuda/search";
import type { Build } from "../apis/opencl/builds";
import { OpenclSearch } from "../apis/opencl/search";
import { uniqueBy } from "../model/collections";
import { type Source, spanKey } from "../model/source";
import { elementOf, type NamedRecord } from "../model/types";
import type { Target } from "../targets/target";
import type { Hosts } from "../workspace/buildable";
import type { Workspace } from "../workspace/workspace";
import { Judge } from "./judge";
import { definitionKey, type Pair, PairTable } from "./pair";

export interface Sides {
  readonly hosts: Hosts;
  readonly devices: readonly Target[];
  readonly devicesAreDefaults: boolean;
}

export type Progress = (phase: string, done: number, total: number) => void;

export const SILENT: Progress = () => {};

/** What came of one entry in the configuration's `pairs`. */
export interface DeclaredPair {
  readonly found: { readonly host: boolean; readonly device: boolean };
  readonly pairs: readonly Pair[];
}

/** Everything that crosses between the hosts and the devices of a workspace. */
export interface Boundary {
  readonly pairs: readonly Pair[];
  /** Crossing types for which no host type was found. */
  readonly unpaired: readonly NamedRecord[];
  /** Kernel parameters whose type could not be read, so that it is not known whether a record crosses there. */
  readonly unknownParameters: readonly Parameter[];
  readonly kernelCount: number;
  readonly declared?: readonly DeclaredPair[];
  /** Each program on each device. */
  readonly builds: readonly Build[];
  /** The OpenCL programs that are tied to a host file, as it builds them on one of its targets. */
  readonly buildsLoadedBy: (host: Source, target: Target) => readonly Build[];
}

/** `isWanted` limits the search to the programs in some files. */
export function findBoundary(
  workspace: Workspace,
  sides: Sides,
  progress: Progress,
  isWanted = (_path: string): boolean => true,
): Boundary {
  const table = new PairTable();
  const judge = new Judge(table, workspace);
  const devices = sides.devices.filter(({ system }) => system === "opencl");
  const opencl = new OpenclSearch(workspace, { ...sides, devices }, judge, progress);
  const builds = opencl.run(isWanted);
  const unpaired = [...opencl.unpaired];
  for (const passes of passesFor(sides)) {
    const search = new CudaSearch(workspace, passes, judge);
    search.run(isWanted, (done, total) => progress("Pairing kernels", done, total));
    for (const build of search.builds) builds.push(build);
    for (const named of search.crossing) unpaired.push(named);
  }
  return {
    pairs: table.all,
    unpaired: uniqueBy(unpaired, definitionKey).filter((named) => !table.covers(named)),
    unknownParameters: uniqueBy(builds.flatMap(unknownParametersOf), ({ span }) => spanKey(span)),
    kernelCount: new Set(
      builds.flatMap(({ view }) => interfaceOf(view).kernels.map(({ name }) => spanKey(name.span) + name.text)),
    ).size,
    builds,
    buildsLoadedBy: (host, target) => opencl.buildsLoadedBy(host, target),
  };
}

const PASTED_VECTOR = /^(?:u?(?:char|short|int|long)|half|float|double)([A-Z_]\w*)$/;

/** `float##WIDTH` is a vector whatever width the host chooses, so no record crosses there. */
function unknownParametersOf({ view, options }: Build): Parameter[] {
  return interfaceOf(view).parameters.filter(({ type }) => {
    const element = elementOf(type);
    return (
      element.kind === "unknown" && !options.unsure.has(PASTED_VECTOR.exec(element.why.missingName ?? "")?.[1] ?? "")
    );
  });
}
