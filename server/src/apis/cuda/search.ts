import type { Survey } from "../../link/boundary";
import type { Crossing } from "../../link/ports";
import type { Program, Targets, Tie } from "../../link/search";
import type { Twin } from "../../link/twins/choose";
import { argumentsFor } from "../../link/twins/passed";
import { cached, unique, uniqueBy } from "../../model/collections";
import { type Source, spanKey } from "../../model/source";
import { otherPassesOf } from "../../workspace/other-builds";
import { nearest } from "../../workspace/paths";
import { mayMatter, scanText } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { interfaceOf } from "../c-family/device/crossings";
import { DeviceBuild } from "../c-family/device/device-build";
import { HostFile } from "../c-family/host/host-file";
import type { HostSide } from "../c-family/host/host-side";
import { isHostFile } from "../opencl/programs";
import { type Builder, Builders } from "./builders";
import { type Caller, Callers } from "./callers";
import { twinInPrototype } from "./declared-twin";
import { type Loader, Modules } from "./modules";
import { type Passes, passesFor } from "./passes";
import { hasHostCode } from "./typed-launches";

/** The CUDA and HIP programs of a workspace, each with its C and C++ hosts. */
export function cudaPrograms({ workspace, sides }: Survey): Program[] {
  return passesFor(sides).flatMap((passes) => new CudaPrograms(workspace, passes).all());
}

/** A device pass, with the host that it goes with. */
interface Pass extends Targets {
  readonly host: HostSide;
  readonly device: DeviceBuild;
}

/** The programs of one GPU compiler. */
class CudaPrograms {
  private readonly builders: Builders;
  private readonly hosts = new Map<Source, HostFile>();
  private readonly callers: Callers;
  private readonly files: ReadonlySet<Source>;
  private readonly modules: Modules;

  constructor(
    private readonly workspace: Workspace,
    private readonly passes: Passes,
  ) {
    this.builders = new Builders(workspace, passes.dialect);
    const isGpuCode = (source: Source): boolean => passes.compiles(workspace.dialectOf(source));
    const isPartOfAnother = (source: Source): boolean =>
      [...workspace.graph.reaching(source)].some(
        (reader) =>
          reader !== source && isGpuCode(reader) && (workspace.isHeader(source) || !workspace.isHeader(reader)),
      );
    this.files = new Set(workspace.sources.filter((source) => isGpuCode(source) && !isPartOfAnother(source)));
    this.callers = new Callers(workspace, this.files);
    this.modules = new Modules(workspace, this.files);
  }

  all(): Program[] {
    const { workspace } = this;
    const mayEmbed = mayMatter(() => workspace.sources.some(({ text }) => text.includes("__global__")));
    const hosts = mayEmbed ? workspace.sources.filter((source) => isHostFile(source, workspace)) : [];
    return [...Array.from(this.files, (file) => this.inFile(file)), ...hosts.flatMap((host) => this.inStringsOf(host))];
  }

  private hostOf(source: Source): HostFile {
    return cached(this.hosts, source, () => new HostFile(source, this.workspace, this.passes.hosts));
  }

  private inFile(source: Source): Program {
    const own = this.hostOf(source);
    const builder = this.builderOf(own);
    return {
      path: own.path,
      ties: () => this.tiesOf(own, builder),
      distantTie: (crossing) => this.sharerTie(own, builder, crossing),
      builds: () => this.everyPassOf(own, builder).map(({ device }) => device),
    };
  }

  private loadersOf({ views: [view] }: HostFile): readonly Loader[] {
    return view ? this.modules.loadersOf(view) : [];
  }

  /** With the options of a loader, if one is given. */
  private builderOf(own: HostFile, loader?: HostFile): Builder {
    return (target, hostView) => {
      const variables = unique(this.loadersOf(own).flatMap((each) => each.variables));
      return this.builders.ofFile(own, variables, loader)(target, hostView);
    };
  }

  /** With no host pass, a type from a header that no tied host has meets the nearest host that includes that header. */
  private sharerTie(own: HostFile, builder: Builder, { named }: Crossing): Tie | undefined {
    const { workspace } = this;
    const header = workspace.files.source(named.record.span.file.path);
    const isHost = (source: Source): boolean => !workspace.isHeader(source) && !this.files.has(source);
    const sharers = header ? [...workspace.graph.reaching(header)].filter(isHost) : [];
    const [sharer] = nearest(own.path, sharers, ({ file }) => file.path);
    return sharer && this.tie(this.hostOf(sharer), "includes its header", builder)[0];
  }

  private inStringsOf(source: Source): Program[] {
    const host = this.hostOf(source);
    if (!host.mayEmbedCuda || !this.passes.compiles(/\bhiprtc/.test(scanText(source).code) ? "hip" : "cuda")) return [];
    const embedded = host.views.flatMap((view) => host.embeddedIn(view)).filter((each) => each.hasCudaKernel);
    return uniqueBy(embedded, ({ key }) => key).map(({ key, source: text }) => {
      const builder = this.builders.ofString(host, key);
      return {
        path: text.file.path,
        ties: () => this.loaderTie(host, "holds the kernel's text", builder),
        builds: () => this.everyPassOf(host, builder).map(({ device }) => device),
      };
    });
  }

  private *tiesOf(own: HostFile, builder: Builder): Iterable<Tie> {
    const passes = this.everyPassOf(own, builder);
    const [first] = passes;
    if (!first) return;
    if (!this.modules.isForDeviceOnly(first.device.view)) yield* passes.map(tieToHostPass);
    const { host, device } = first;
    if (device.crossings.length === 0) return;
    for (const crossing of device.crossings) {
      for (const caller of this.callers.of(inHostPass(crossing, host.view) ?? crossing, host.view)) {
        for (const tie of this.tie(this.hostOf(caller.source), caller.how, builder, device))
          yield { ...tie, crossings: [crossing], twinsOf: (_, usual) => this.twinsIn(caller, crossing, usual()) };
      }
    }
    for (const { source, how, variables, namesCode } of this.loadersOf(own)) {
      // A header is read through the nearest file that includes it.
      const host = this.hostOf(this.workspace.readersOf(source)[0] ?? source);
      if (host === own) continue;
      const isNamed = ({ symbols = [] }: Crossing): boolean => symbols.some((name) => variables.includes(name));
      for (const tie of this.loaderTie(host, how, this.builderOf(own, host)))
        yield namesCode ? tie : { ...tie, crossings: tie.device.crossings.filter(isNamed) };
    }
  }

  /** A caller's own prototype shows its twin. Failing that, a copy counts only if the caller passes the type. */
  private twinsIn(caller: Caller, crossing: Crossing, usual: Twin[]): Twin[] {
    const shared = usual.filter(({ named }) => spanKey(named.record.span) === spanKey(crossing.named.record.span));
    const [view] = this.hostOf(caller.source).views;
    const declared = view && shared.length === 0 ? twinInPrototype(caller, view, this.workspace) : undefined;
    if (declared) return [declared];
    return caller.passesIt ? usual : shared;
  }

  /** The tie of a host that launches through the driver's API, with buffers that other files may make. */
  private loaderTie(loader: HostFile, how: string, builder: Builder): Tie[] {
    const asLoaderBuilds: Builder = (target, { target: host }) => {
      const view = loader.views.find((each) => each.target === host);
      return view && builder(target, view);
    };
    const tieOf = (path: string): Tie | undefined => {
      const source = this.workspace.files.source(path);
      return source && this.tie(this.hostOf(source), "makes the buffer", asLoaderBuilds)[0];
    };
    return this.tie(loader, how, builder).map((tie) => ({ ...tie, tieOf }));
  }

  /** None if the program cannot be built beside the host. `device` is the build in which twins are chosen. */
  private tie(file: HostFile, how: string, builder: Builder, device?: DeviceBuild): Tie[] {
    const passes = this.passesOf(file, builder);
    const [first] = passes;
    return first ? [{ host: first.host, device: device ?? first.device, how, targetsFor: () => passes }] : [];
  }

  private passesOf({ sides }: HostFile, builder: Builder): Pass[] {
    return sides.flatMap((host) =>
      this.passes.devicesBeside(host.target).flatMap((target) => {
        const device = builder(target, host.view);
        return device ? { host, device } : [];
      }),
    );
  }

  /** With one for each further architecture that the build names. */
  private everyPassOf(file: HostFile, builder: Builder): Pass[] {
    const { workspace } = this;
    return this.passesOf(file, builder).flatMap(({ host, device }) => {
      const { view, options, companions, namedVariables } = device;
      const others = otherPassesOf(view, workspace).map(
        (other) => new DeviceBuild(other, workspace, options, companions, namedVariables),
      );
      return [device, ...others].map((each) => ({ host, device: each }));
    });
  }
}

/** One compiler reads a file twice, and each crossing type is its own twin. A variable may be filled from another. */
function tieToHostPass({ host, device }: Pass): Tie {
  const twinsOf = (crossing: Crossing, usual: () => Twin[]): Twin[] => {
    const named = inHostPass(crossing, host.view)?.named ?? host.counterpartOf(crossing.named);
    const evidence = "the host pass and the device pass over one file";
    if (!named) return [];
    const isCopied = argumentsFor(crossing, host.passed).some(({ kernel }) => kernel === "");
    const copied = isCopied ? usual().filter((twin) => twin.proven && twin.named.record !== named.record) : [];
    return [{ named, evidence, sure: true, proven: true, isHypothetical: !hasHostCode(host.view) }, ...copied];
  };
  return { host, device, how: "is compiled with it", crossings: device.crossings, twinsOf };
}

function inHostPass({ route }: Crossing, hostView: View): Crossing | undefined {
  return interfaceOf(hostView).crossings.find((other) => other.route === route);
}
