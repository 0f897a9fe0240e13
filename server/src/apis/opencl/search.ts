import type { Survey } from "../../link/boundary";
import type { Build } from "../../link/build";
import { fingerprintOf } from "../../link/compare/shape";
import { definitionKey } from "../../link/pair";
import type { Crossing } from "../../link/ports";
import type { Program, Targets, Tie } from "../../link/search";
import { mirrorsOf } from "../../link/twins/mirrors";
import { Unresolved } from "../../model/certainty";
import type { Source } from "../../model/source";
import type { NamedRecord } from "../../model/types";
import { withAddressWidth } from "../../targets/registry";
import type { Target } from "../../targets/target";
import { dirname } from "../../workspace/paths";
import type { DeviceBuild } from "../c-family/device/device-build";
import { HostFile, usesOpencl } from "../c-family/host/host-file";
import type { HostSide } from "../c-family/host/host-side";
import { ProgramBuilds } from "./builds";
import { DistantHosts } from "./distant-hosts";
import { embeddedPrograms, isDeviceFile, isHostFile, OpenclProgram, TIE_STRENGTH } from "./programs";
import { TieFinder } from "./ties";

/** The OpenCL programs of a workspace, each with its C and C++ hosts. */
export function openclPrograms(survey: Survey): Program[] {
  const { workspace, sides, isWanted } = survey;
  const [device, ...others] = sides.devices.filter(({ system }) => system === "opencl");
  // Finding the programs in hosts' strings is costly.
  const mayHoldWanted = (source: Source): boolean =>
    [...workspace.graph.reachedFrom(source)].some(({ file }) => isWanted(file.path));
  return device && workspace.sources.some(mayHoldWanted) ? new OpenclPrograms(survey, [device, ...others]).all() : [];
}

/** How a program is built for a device, beside one side of a host. */
type BuildFor = (device: Target, host: HostSide) => DeviceBuild | undefined;

const MOST_HELPERS = 12;

class OpenclPrograms {
  private readonly hosts: readonly HostFile[];
  private readonly programs: readonly OpenclProgram[];
  private readonly ties: TieFinder;
  private readonly builds: ProgramBuilds;
  private readonly distantHosts: DistantHosts;
  private helpers: readonly HostFile[] | undefined;

  constructor(
    private readonly survey: Survey,
    private readonly devices: readonly [Target, ...Target[]],
  ) {
    const { workspace, sides } = survey;
    const { sources } = workspace;
    const hosts = sources
      // A CUDA file beside a kernel of the same name is another back end, and no host of it.
      .filter((source) => isHostFile(source, workspace) && (!workspace.dialectOf(source) || usesOpencl(source)))
      .map((source) => new HostFile(source, workspace, sides.hosts));
    const files = sources.filter((source) => isDeviceFile(source, workspace));
    this.hosts = hosts;
    this.programs = [...files.map((source) => new OpenclProgram(source)), ...embeddedPrograms(hosts)];
    this.ties = new TieFinder(hosts, this.programs, workspace);
    this.builds = new ProgramBuilds(workspace, hosts, this.ties);
    this.distantHosts = new DistantHosts(hosts, this.ties, workspace);
  }

  all(): Program[] {
    const { workspace, isWanted, loaders } = this.survey;
    if (!this.programs.some(({ path }) => isWanted(path))) return [];
    this.ties.tieAll();
    loaders.push((host, target) => this.buildsLoadedBy(host, target));

    const deviceSources = new Set(this.programs.map(({ source }) => source));
    const isPartOfAnother = (program: OpenclProgram): boolean =>
      program.strongestTie < TIE_STRENGTH.namesFile &&
      workspace.graph.includersOf(program.source).some((source) => deviceSources.has(source));
    return this.programs
      .filter((program) => !isPartOfAnother(program))
      .map((program) => ({
        path: program.path,
        ties: () => this.tiesOf(program),
        distantTie: (crossing) => this.distantTie(program, crossing),
        helperTies: () => this.helperTies(program),
        builds: () => this.devices.flatMap((device) => this.withSwitched(this.builds.usual(program, device))),
      }));
  }

  private withSwitched(usual: DeviceBuild | undefined): DeviceBuild[] {
    return usual ? [usual, ...this.builds.switchedFrom(usual)] : [];
  }

  private buildsLoadedBy(source: Source, target: Target): Build[] {
    const host = this.hosts.find((each) => each.source === source);
    const view = host?.views.find((each) => each.target === target);
    if (!host || !view) return [];
    return [...this.ties.programsOf(host)].flatMap((program) =>
      this.devices.flatMap((device) => this.withSwitched(this.builds.build(program, device, { host, view }))),
    );
  }

  private *tiesOf(program: OpenclProgram): Iterable<Tie> {
    for (const { host, how, strength } of [...program.ties.values()].sort((a, b) => b.strength - a.strength)) {
      let standing: Tie["standing"];
      if (strength >= TIE_STRENGTH.namesKernel) standing = "named";
      // A file that only looks like the kernel's may be a version of it for the processor.
      else if (strength === TIE_STRENGTH.alike && !usesOpencl(host.source)) standing = "doubtful";
      const buildFor: BuildFor = (device, { view }) => this.builds.build(program, device, { host, view });
      const tie = this.tie(host, how, buildFor);
      if (!tie) continue;
      yield { ...tie, standing, tieOf: (path) => this.supplierTie(path, program, host) };
      for (const other of this.switchedTies(host, tie, buildFor)) yield { ...other, standing };
    }
  }

  /** For the types that only the kernels take which a host switches on. */
  private *switchedTies(host: HostFile, usual: Tie, buildFor: BuildFor): Iterable<Tie> {
    const known = new Set(usual.device.crossings.map(({ named }) => definitionKey(named)));
    for (let index = 1; ; index++) {
      const tie = this.tie(host, usual.how, (device, side) => this.withSwitched(buildFor(device, side))[index]);
      if (!tie) return;
      yield { ...tie, crossings: tie.device.crossings.filter(({ named }) => !known.has(definitionKey(named))) };
    }
  }

  private supplierTie(path: string, program: OpenclProgram, builder: HostFile): Tie | undefined {
    const supplier = this.hosts.find((host) => host.path === path);
    const buildFor: BuildFor = (device, { target }) => {
      const view = builder.views.find((each) => each.target === target);
      return view && this.builds.build(program, device, { host: builder, view });
    };
    return supplier && this.tie(supplier, "makes the buffer", buildFor);
  }

  /** A host that is not tied to the program does not build it, so its own options do not count. */
  private distantTie(program: OpenclProgram, crossing: Crossing): Tie | undefined {
    const usual = (device: Target): DeviceBuild | undefined => this.builds.usual(program, device);
    const view = usual(this.devices[0])?.view;
    const distant = view && this.distantHosts.find(crossing, program, view);
    const tie = distant && this.tie(distant.host, distant.how, usual);
    return tie && { ...tie, standing: distant.isPlausible ? undefined : "doubtful" };
  }

  /** A helper lies beside a host of the program, or below it. */
  private helperTies(program: OpenclProgram): Tie[] {
    const folders = Array.from(program.ties.keys(), ({ path }) => `${dirname(path)}/`);
    this.helpers ??= this.hosts.filter((host) => usesOpencl(host.source) && !this.ties.hasNamedPartner(host));
    const near = this.helpers.filter(
      (host) => !program.ties.has(host) && folders.some((each) => host.path.startsWith(each)),
    );
    const usual = (device: Target): DeviceBuild | undefined => this.builds.usual(program, device);
    return near.slice(0, MOST_HELPERS).flatMap((host) => this.tie(host, "uses OpenCL beside its host", usual) ?? []);
  }

  private tie({ sides }: HostFile, how: string, buildFor: BuildFor): Tie | undefined {
    const [first] = sides;
    const device = first && buildFor(this.devices[0], first);
    if (!first || !device) return undefined;
    const targetsFor = (usual: NamedRecord, { named }: Crossing): Targets[] =>
      this.twinsByDevice(usual, named, first, buildFor).flatMap(([target, twin]) =>
        sides.flatMap((host) => {
          const build = buildFor(target, host);
          return build ? { host, device: build, twin } : [];
        }),
      );
    return { host: first, device, how, targetsFor };
  }

  /** Mirrors per address width are each right for one device, which their names then stand for. */
  private twinsByDevice(
    twin: NamedRecord,
    named: NamedRecord,
    host: HostSide,
    buildFor: BuildFor,
  ): [Target, NamedRecord][] {
    const { devices } = this;
    const mirrors = mirrorsOf(twin, named, host);
    const widths = mirrors ? [64, 32].flatMap((bits) => withAddressWidth(devices[0], bits) ?? []) : [];
    const [wide, narrow] = widths.map((target) => {
      const view = buildFor(target, host)?.view;
      const own = view?.counterpartOf(named);
      const layout = own && view?.layoutOf(own);
      return view && layout && !(layout instanceof Unresolved) ? fingerprintOf({ layout, measurer: view.engine }) : "";
    });
    if (!mirrors || wide === narrow) return devices.map((target) => [target, twin]);
    const targets = this.survey.sides.devicesAreDefaults ? widths : devices;
    return targets.map((target) => [target, mirrors.get(target.pointerBits) ?? twin]);
  }
}
