import type { Progress, Sides } from "../../link/boundary";
import { fingerprintOf } from "../../link/compare/shape";
import type { Judge } from "../../link/judge";
import { definitionKey } from "../../link/pair";
import { type Twin, TwinFinder } from "../../link/twins/choose";
import { likenessOf } from "../../link/twins/likeness";
import { mirrorsOf } from "../../link/twins/mirrors";
import { arePlainNumbers, argumentsFor } from "../../link/twins/passed";
import { Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import type { NamedRecord } from "../../model/types";
import { withAddressWidth } from "../../targets/registry";
import type { Target } from "../../targets/target";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { type Crossing, heldBy, interfaceOf, sameCrossingIn } from "../c-family/device/crossings";
import { HostFile, usesOpencl } from "../c-family/host/host-file";
import { type Build, DeviceViews } from "./builds";
import { DistantHosts } from "./distant-hosts";
import { embeddedPrograms, isDeviceFile, isHostFile, Program, TIE_STRENGTH } from "./programs";
import { TieFinder } from "./ties";

/** Pairs what crosses in the OpenCL programs of a workspace. */
export class OpenclSearch {
  readonly unpaired: NamedRecord[] = [];
  private readonly hosts: readonly HostFile[];
  private readonly programs: Program[];
  private readonly ties: TieFinder;
  private readonly deviceViews: DeviceViews;
  private readonly distantHosts: DistantHosts;
  private readonly finders = new Map<View, TwinFinder>();
  private readonly tiedTwins = new Set<string>();
  private readonly searchedAfar = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly sides: Sides,
    private readonly judge: Judge,
    private readonly progress: Progress,
  ) {
    const { sources } = workspace;
    const hosts = sources
      // A CUDA file beside a kernel of the same name is another back end, and no host of it.
      .filter((source) => isHostFile(source, workspace) && (!workspace.dialectOf(source) || usesOpencl(source)))
      .map((source) => new HostFile(source, workspace, sides.hosts));
    const files = sources.filter((source) => isDeviceFile(source, workspace)).map((source) => new Program(source));
    this.hosts = hosts;
    this.programs = [...files, ...embeddedPrograms(hosts)];
    this.ties = new TieFinder(hosts, this.programs, workspace);
    this.deviceViews = new DeviceViews(workspace, hosts, this.ties);
    this.distantHosts = new DistantHosts(hosts, this.ties, workspace);
  }

  run(isWanted: (path: string) => boolean): Build[] {
    const [device] = this.sides.devices;
    if (!device || this.programs.length === 0) return [];
    this.ties.tieByFileName();
    this.ties.tieByChain();
    this.ties.tieByKernelName(kernelNamesIn);
    this.ties.tieByLikeNames();

    const deviceSources = new Set(this.programs.map(({ source }) => source));
    const isPartOfAnother = (program: Program): boolean =>
      program.strongestTie < TIE_STRENGTH.namesFile &&
      this.workspace.graph.includersOf(program.source).some((source) => deviceSources.has(source));
    const programs = this.programs.filter((program) => isWanted(program.path) && !isPartOfAnother(program));
    const paired = programs.map((program, index) => {
      this.progress("Pairing kernels", index, programs.length);
      return this.pairWithTiedHosts(program, device);
    });
    // After all ties, so that a host type which has its own kernel is not lent to another.
    for (const [index, program] of programs.entries()) this.pairWithDistantHosts(program, device, paired[index]);

    return programs.flatMap((program) =>
      this.sides.devices.flatMap((each) => this.deviceViews.usual(program, each) ?? []),
    );
  }

  /** The programs that are tied to a host file, as it builds them on one of its targets. */
  buildsLoadedBy(source: Source, target: Target): Build[] {
    const host = this.hosts.find((each) => each.source === source);
    const view = host?.views.find((each) => each.target === target);
    if (!host || !view) return [];
    return [...this.ties.programsOf(host)].flatMap((program) =>
      this.sides.devices.flatMap((device) => this.deviceViews.build(program, device, { host, view }) ?? []),
    );
  }

  /** Gives the keys of the crossing types that found a twin. */
  private pairWithTiedHosts(program: Program, device: Target): Set<string> {
    const paired = new Set<string>();
    const pairedByName = new Set<string>();
    for (const { host, how, strength } of [...program.ties.values()].sort((a, b) => b.strength - a.strength)) {
      const [view] = host.views;
      const build = view && this.deviceViews.build(program, device, { host, view });
      const visited = new Set<string>();
      // A file that only looks like the kernel's may be a version of it for the processor.
      const isBystander = (): boolean => strength === TIE_STRENGTH.alike && !usesOpencl(host.source);
      const visit = (crossing: Crossing): void => {
        const key = definitionKey(crossing.named);
        if (!build || visited.has(key) || (pairedByName.has(key) && isBystander())) return;
        visited.add(key);
        if (!this.pairWith(host, how, program, crossing, build.view)) heldBy(crossing).forEach(visit);
        else (strength >= TIE_STRENGTH.namesKernel ? pairedByName : paired).add(key);
      };
      if (build) interfaceOf(build.view).crossings.forEach(visit);
    }
    return new Set([...paired, ...pairedByName]);
  }

  private pairWithDistantHosts(program: Program, device: Target, paired: ReadonlySet<string> | undefined): void {
    const usual = this.deviceViews.usual(program, device)?.view;
    const searchAfar = (crossing: Crossing): void => {
      const key = definitionKey(crossing.named);
      if (!usual || paired?.has(key) || this.searchedAfar.has(key)) return;
      this.searchedAfar.add(key);
      const distant = this.distantHosts.find(crossing, program, usual);
      const vet = (twin: Twin): Twin | undefined => {
        const isTaken = definitionKey(twin.named) !== key && this.tiedTwins.has(definitionKey(twin.named));
        const isAlike = likenessOf(twin.named.record, crossing.named.record).overlap > 0.5;
        return isAlike && !isTaken ? { ...twin, sure: twin.sure && distant?.isPlausible === true } : undefined;
      };
      const getsNumbers = [...program.ties.keys()].some((host) => arePlainNumbers(argumentsFor(crossing, host.passed)));
      if (distant && !getsNumbers && this.pairWith(distant.host, distant.how, program, crossing, usual, vet)) return;
      this.unpaired.push(crossing.named);
      heldBy(crossing).forEach(searchAfar);
    };
    if (usual) interfaceOf(usual).crossings.forEach(searchAfar);
  }

  /** Chooses the twin in the host's first view, then compares the two on every target. */
  private pairWith(
    host: HostFile,
    how: string,
    program: Program,
    crossing: Crossing,
    deviceView: View,
    vet = (twin: Twin): Twin | undefined => twin,
  ): boolean {
    const [chosenIn] = host.views;
    if (!chosenIn) return false;
    const found = cached(this.finders, chosenIn, () => new TwinFinder(host, chosenIn)).find(crossing, deviceView, how);
    const twin = found && vet(found);
    if (!twin) return false;
    if (program.ties.has(host)) this.tiedTwins.add(definitionKey(twin.named));

    // A host that is not tied to the program does not build it, so its own options do not count.
    const buildFor = (device: Target, hostView: View): Build | undefined =>
      program.ties.has(host)
        ? this.deviceViews.build(program, device, { host, view: hostView })
        : this.deviceViews.usual(program, device);
    for (const [device, chosen] of this.twinsByDevice(twin.named, crossing.named, chosenIn, buildFor)) {
      for (const hostView of host.views) {
        const named = hostView === chosenIn ? chosen : hostView.counterpartOf(chosen);
        const build = buildFor(device, hostView);
        const there = build && (build.view === deviceView ? crossing : sameCrossingIn(build.view, crossing));
        if (named && build && there)
          this.judge.judge({ host, hostView, twin: { ...twin, named }, build, crossing: there });
      }
    }
    return true;
  }

  /** Mirrors per address width are each right for one device, which their names then stand for. */
  private twinsByDevice(
    twin: NamedRecord,
    device: NamedRecord,
    hostView: View,
    buildFor: (device: Target, hostView: View) => Build | undefined,
  ): [Target, NamedRecord][] {
    const { devices, devicesAreDefaults } = this.sides;
    const mirrors = mirrorsOf(twin, device, hostView);
    const widths =
      mirrors && devices[0] ? [64, 32].flatMap((bits) => withAddressWidth(devices[0] as Target, bits) ?? []) : [];
    const fingerprints = widths.map((target) => {
      const view = buildFor(target, hostView)?.view;
      const named = view?.counterpartOf(device);
      const layout = named && view?.layoutOf(named);
      return view && layout && !(layout instanceof Unresolved) ? fingerprintOf({ layout, measurer: view.engine }) : "";
    });
    if (!mirrors || fingerprints[0] === fingerprints[1]) return devices.map((target) => [target, twin]);
    return (devicesAreDefaults ? widths : devices).map((target) => [target, mirrors.get(target.pointerBits) ?? twin]);
  }
}

/** From the text, so that it holds whatever options the program turns out to be built with. */
function kernelNamesIn({ source }: Program): string[] {
  const definition = /(?:kernel|KERNEL)\w*\b[^;{}]{0,200}?\bvoid\s+(?:__attribute__\s*\(\([^;{}]*?\)\)\s*)?(\w+)\s*\(/g;
  return Array.from(source.text.matchAll(definition), ([, name = ""]) => name);
}
