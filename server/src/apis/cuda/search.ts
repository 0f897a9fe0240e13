import type { Judge } from "../../link/judge";
import { type Twin, TwinFinder } from "../../link/twins/choose";
import { cached, uniqueBy } from "../../model/collections";
import { type Source, spanKey } from "../../model/source";
import type { NamedRecord } from "../../model/types";
import { otherPassesOf } from "../../workspace/other-builds";
import { basename, nearest, stemOf } from "../../workspace/paths";
import { scanText } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { type Crossing, heldBy, interfaceOf, sameCrossingIn } from "../c-family/device/crossings";
import { HostFile } from "../c-family/host/host-file";
import type { Build } from "../opencl/builds";
import { isHostFile } from "../opencl/programs";
import { type Builder, Builders, compilesAtRunTime } from "./builders";
import { Callers } from "./callers";
import { twinInPrototype } from "./declared-twin";
import type { Passes } from "./passes";

const LOADS_MODULES = /\b(cu|hip)(Module|Library)[A-Z]\w*\s*\(|\b(nv|hip)rtc[A-Z]|\bjitify\b/;

/** Pairs what crosses in the CUDA or the HIP programs of a workspace. */
export class CudaSearch {
  readonly builds: Build[] = [];
  /** Types that cross, paired or not. */
  readonly crossing: NamedRecord[] = [];
  private readonly builders: Builders;
  private readonly hosts = new Map<Source, HostFile>();
  private readonly finders = new Map<View, TwinFinder>();
  private readonly callers: Callers;
  private readonly programs: ReadonlySet<Source>;

  constructor(
    private readonly workspace: Workspace,
    private readonly passes: Passes,
    private readonly judge: Judge,
  ) {
    this.builders = new Builders(workspace, passes.dialect);
    const isGpuCode = (source: Source): boolean => passes.compiles(workspace.dialectOf(source));
    const isPartOfAnother = (source: Source): boolean =>
      [...workspace.graph.reaching(source)].some(
        (reader) =>
          reader !== source && isGpuCode(reader) && (workspace.isHeader(source) || !workspace.isHeader(reader)),
      );
    this.programs = new Set(workspace.sources.filter((source) => isGpuCode(source) && !isPartOfAnother(source)));
    this.callers = new Callers(workspace, this.programs);
  }

  run(isWanted: (path: string) => boolean, progress: (done: number, total: number) => void): void {
    const { workspace } = this;
    const loaders = workspace.sources.filter(
      (source) => /Module|Library|rtc|jitify/.test(source.text) && LOADS_MODULES.test(scanText(source).code),
    );
    const programs = [...this.programs].filter(({ file }) => isWanted(file.path));
    for (const [index, program] of programs.entries()) {
      progress(index, programs.length);
      this.pairFile(program, loaders);
    }
    const mayEmbed = workspace.sources.some(({ text }) => text.includes("__global__"));
    for (const source of mayEmbed ? workspace.sources : []) {
      const host = isHostFile(source, workspace) ? this.hostOf(source) : undefined;
      if (host?.mayEmbedCuda && this.passes.compiles(/\bhiprtc/.test(source.text) ? "hip" : "cuda"))
        this.pairStrings(host, isWanted);
    }
  }

  private hostOf(source: Source): HostFile {
    return cached(this.hosts, source, () => new HostFile(source, this.workspace, this.passes.hosts));
  }

  private pairFile(program: Source, loaders: readonly Source[]): void {
    const own = this.hostOf(program);
    const builder = this.builders.ofFile(own);
    const built = this.buildsOf(own, builder);
    const hasHostPass = !loaders.some((loader) => loader !== program && compilesAtRunTime(loader, program));
    for (const { hostView, build } of hasHostPass ? built : []) {
      for (const crossing of interfaceOf(build.view).crossings) {
        const named = inHostPass(crossing, hostView)?.named ?? hostView.counterpartOf(crossing.named);
        const twin = named && {
          named,
          evidence: "the host pass and the device pass over one file",
          sure: true,
          proven: true,
        };
        if (twin) this.judge.judge({ host: own, hostView, twin, build, crossing });
      }
    }

    const [first] = built;
    if (!first) return;
    const { kernels, crossings } = interfaceOf(first.build.view);
    for (const crossing of crossings) {
      for (const caller of this.callers.of(inHostPass(crossing, first.hostView) ?? crossing, first.hostView)) {
        const host = this.hostOf(caller.source);
        const isShared = ({ named }: Twin): boolean =>
          spanKey(named.record.span) === spanKey(crossing.named.record.span);
        const twin = this.twinIn(host, caller.how, crossing, first.build.view);
        const declared =
          host.views[0] && !(twin && isShared(twin))
            ? twinInPrototype(caller, host.views[0], this.workspace)
            : undefined;
        const chosen = declared ?? (twin && (caller.passesIt || isShared(twin)) ? twin : undefined);
        if (chosen) this.compare(host, chosen, crossing, first.build.view, builder);
      }
    }
    const names = new Set(kernels.map(({ name }) => name.text));
    for (const loader of crossings.length > 0 ? loaders : []) {
      const how = loader === program ? undefined : this.howLoaded(program, names, loader);
      if (!how) continue;
      const host = this.hostOf(loader);
      const asLoaded = this.builders.ofLoadedFile(own, host);
      const device = asLoaded(
        first.build.view.target,
        host.views.find(({ target }) => target === first.hostView.target) ?? first.hostView,
      );
      if (device) this.pairAll(host, how, device.view, asLoaded);
    }
  }

  /** A host that uses the driver's API names the kernel, or a file that is made from the program. */
  private howLoaded(program: Source, kernels: ReadonlySet<string>, loader: Source): string | undefined {
    const stem = stemOf(program.file.path);
    const isMadeFrom = (text: string): boolean =>
      /\.(cu|hip|ptx|cubin|fatbin|hsaco|co)$/.test(text) && stemOf(text).replace(/(32|64)$/, "") === stem;
    const named = scanText(loader).strings.find((text) => kernels.has(text) || isMadeFrom(text));
    if (named === undefined) return undefined;
    const rivals = [...this.programs].filter(({ file, text }) =>
      kernels.has(named) ? text.includes(named) : stemOf(file.path) === stem,
    );
    const best = nearest(loader.file.path, rivals, ({ file }) => file.path);
    return best.includes(program) || !rivals.includes(program) ? `names '${basename(named)}'` : undefined;
  }

  private pairStrings(host: HostFile, isWanted: (path: string) => boolean): void {
    const embedded = host.views
      .flatMap((view) => host.embeddedIn(view))
      .filter(({ source, hasCudaKernel }) => hasCudaKernel && isWanted(source.file.path));
    for (const { key } of uniqueBy(embedded, (each) => each.key)) {
      const builder = this.builders.ofString(host, key);
      const [first] = this.buildsOf(host, builder);
      if (first) this.pairAll(host, "holds the kernel's text", first.build.view, builder);
    }
  }

  private buildsOf(host: HostFile, builder: Builder): { hostView: View; build: Build }[] {
    const built = host.views.flatMap((hostView) =>
      this.passes.devicesBeside(hostView.target).flatMap((device) => {
        const build = builder(device, hostView);
        if (!build) return [];
        const passes = [build.view, ...otherPassesOf(build.view, this.workspace)];
        return passes.map((view) => ({ hostView, build: view === build.view ? build : { ...build, view } }));
      }),
    );
    for (const { build } of built) {
      this.builds.push(build);
      for (const { named } of interfaceOf(build.view).crossings) this.crossing.push(named);
    }
    return built;
  }

  private pairAll(host: HostFile, how: string, deviceView: View, builder: Builder): void {
    const visited = new Set<unknown>();
    const visit = (crossing: Crossing): void => {
      if (visited.has(crossing.named.record)) return;
      visited.add(crossing.named.record);
      const twin = this.twinIn(host, how, crossing, deviceView);
      if (twin) this.compare(host, twin, crossing, deviceView, builder);
      else heldBy(crossing).forEach(visit);
    };
    interfaceOf(deviceView).crossings.forEach(visit);
  }

  private twinIn(host: HostFile, how: string, crossing: Crossing, deviceView: View): Twin | undefined {
    const [view] = host.views;
    return view && cached(this.finders, view, () => new TwinFinder(host, view)).find(crossing, deviceView, how);
  }

  /** The twin was chosen in the host's first view, and is compared on every target. */
  private compare(host: HostFile, twin: Twin, crossing: Crossing, deviceView: View, builder: Builder): void {
    for (const hostView of host.views) {
      const named = hostView === host.views[0] ? twin.named : hostView.counterpartOf(twin.named);
      for (const device of this.passes.devicesBeside(hostView.target)) {
        const build = builder(device, hostView);
        const there = build && (build.view === deviceView ? crossing : sameCrossingIn(build.view, crossing));
        if (named && build && there)
          this.judge.judge({ host, hostView, twin: { ...twin, named }, build, crossing: there });
      }
    }
  }
}

function inHostPass({ route }: Crossing, hostView: View): Crossing | undefined {
  return interfaceOf(hostView).crossings.find((other) => other.route === route);
}
