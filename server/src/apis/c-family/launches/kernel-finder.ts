import { isLibraryHeader } from "../../../flow/routines";
import type { Boundary } from "../../../link/boundary";
import type { Build } from "../../../link/build";
import { cached, groupBy, uniqueBy } from "../../../model/collections";
import { spanKey } from "../../../model/source";
import type { FunctionDefinition } from "../../../model/unit";
import type { Target } from "../../../targets/target";
import { filesLoadedBy } from "../../../workspace/configuration/declared-names";
import { dirname, nearest, stemOf } from "../../../workspace/paths";
import { scanText } from "../../../workspace/text-scan";
import type { View } from "../../../workspace/view";
import type { Workspace } from "../../../workspace/workspace";
import { interfaceOf } from "../device/crossings";
import { textsOfKernel } from "./kernel-texts";

/** A kernel in one build of its program. */
export interface BuiltKernel {
  readonly kernel: FunctionDefinition;
  readonly view: View;
  readonly options?: Build["options"] | undefined;
  readonly isPresumed?: boolean;
}

const kernelsByView = new WeakMap<View, ReadonlyMap<string, readonly FunctionDefinition[]>>();

/** The name may be mangled. */
export function kernelsIn(view: View, name: string): readonly FunctionDefinition[] {
  const [, length, rest = ""] = /^_Z(\d+)(.*)/.exec(name) ?? [];
  const byName = cached(kernelsByView, view, () => groupBy(interfaceOf(view).kernels, (kernel) => kernel.name.text));
  return byName.get(length ? rest.slice(0, Number(length)) : name) ?? [];
}

function builtKernelsIn(view: View | undefined, name: string, options?: Build["options"]): BuiltKernel[] {
  return view ? kernelsIn(view, name).map((kernel) => ({ kernel, view, options })) : [];
}

/** Finds the kernels that a host may mean by a name, on one device. */
export class KernelFinder {
  private readonly loaded = new Map<View, readonly Build[]>();
  private readonly strings = new Map<View, string>();

  constructor(
    private readonly boundary: Boundary,
    private readonly device: Target,
    private readonly workspace: Workspace,
  ) {}

  /** None if the one that it means may be out of sight. */
  named(name: string, host: View): readonly BuiltKernel[] {
    const built = this.inBuilds(name, host);
    return built.length > 0 ? built : this.presumed(name, host);
  }

  /** The nearest of that name, in programs that the host is not seen to load, or in no program at all. */
  presumed(name: string, host: View): readonly BuiltKernel[] {
    const { workspace, device } = this;
    if (device.dialect) return [];
    const built = this.among(this.boundary.builds, name);
    const places = new Set(built.map(({ kernel }) => spanKey(kernel.name.span)));
    const candidates = [
      ...built.map((each) => ({ path: each.kernel.name.span.file.path, read: () => [each] })),
      ...textsOfKernel(name, workspace)
        .filter((source) => !places.has(spanKey(source.spanAt(0, 1))))
        .map((source) => ({
          path: source.file.path,
          read: () => builtKernelsIn(workspace.deviceView(source, device), name),
        })),
    ];
    const lists = nearest(host.compileOptions.main.file.path, candidates, ({ path }) => path).map(({ read }) => read());
    return lists.some(({ length }) => length === 0) ? [] : lists.flat().map((each) => ({ ...each, isPresumed: true }));
  }

  private among(builds: readonly Build[], name: string): BuiltKernel[] {
    return builds
      .filter(({ view }) => view.target === this.device)
      .flatMap(({ view, options }) => builtKernelsIn(view, name, options));
  }

  /** Those of the programs that a host loads, or else of the nearest. */
  inReachOf(host: View): readonly BuiltKernel[] {
    const { main } = host.compileOptions;
    const isOwn = ({ view }: Build): boolean => view.target === this.device;
    const loaded = this.device.dialect ? [] : this.buildsLoadedBy(host).filter(isOwn);
    const pathOf = ({ view }: Build): string => view.compileOptions.main.file.path;
    const builds = loaded.length > 0 ? loaded : nearest(main.file.path, this.boundary.builds.filter(isOwn), pathOf);
    return builds.flatMap(({ view, options }) =>
      interfaceOf(view).kernels.map((kernel) => ({ kernel, view, options })),
    );
  }

  private buildsLoadedBy(host: View): readonly Build[] {
    return cached(this.loaded, host, () => this.boundary.buildsLoadedBy(host.compileOptions.main, host.target));
  }

  private inBuilds(name: string, host: View): readonly BuiltKernel[] {
    const { boundary, device } = this;
    const { main } = host.compileOptions;
    const pathOf = ({ view }: BuiltKernel): string => view.compileOptions.main.file.path;
    const among = (builds: readonly Build[]): BuiltKernel[] => this.among(builds, name);
    const declared = filesLoadedBy(main, this.workspace);
    const stated = declared.length > 0 ? among(boundary.builds).filter((each) => declared.includes(pathOf(each))) : [];
    // An OpenCL host is tied to those files, and builds them with its own options.
    if (device.dialect && stated.length > 0) return stated;
    const tied = device.dialect
      ? nearest(main.file.path, among(boundary.builds), pathOf)
      : among(this.buildsLoadedBy(host));
    if (tied.length === 0 || stated.length > 0) return tied;

    const sources = host.unit.sources.filter(({ file }) => !isLibraryHeader(file));
    const strings = cached(this.strings, host, () => sources.flatMap((source) => scanText(source).strings).join(" "));
    const held = tied.filter(({ kernel }) => sources.some(({ file }) => file === kernel.name.span.file));
    const written =
      strings.match(new RegExp(`(?:void|\\\\n)\\s*${name.replace(/\W/g, ".")}\\s*\\((?!\\))`, "g"))?.length ?? 0;
    // The host's own strings hold a kernel of this name that could not be read.
    if (written > uniqueBy(held, ({ kernel }) => spanKey(kernel.name.span)).length) return [];
    const isNamed = (each: BuiltKernel): boolean =>
      held.includes(each) ||
      dirname(pathOf(each)) === dirname(main.file.path) ||
      strings.includes(`${stemOf(pathOf(each))}.`);
    return device.dialect || tied.some(isNamed) ? tied : [...tied, ...among(boundary.builds)];
  }
}
