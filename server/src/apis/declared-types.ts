import type { DotnetEngine } from "../layout/dotnet/engine";
import type { Survey } from "../link/boundary";
import type { DeclaredTwins, DeclaredTypes, PairEntry } from "../link/declared-pairs";
import { agreement } from "../link/judge";
import type { HostCode, Side } from "../link/side";
import { isType, lastPartOf } from "../link/twins/stated";
import { Unresolved } from "../model/certainty";
import { groupBy, unique } from "../model/collections";
import { type Source, spanKey } from "../model/source";
import type { NamedRecord } from "../model/types";
import { ownHostOf } from "../targets/cuda";
import { dotnetOn, inScheme, isDotnet } from "../targets/dotnet";
import { findTarget } from "../targets/registry";
import type { Target } from "../targets/target";
import { listCSharpRecords } from "../workspace/dotnet/inspector";
import { selectedCSharp } from "../workspace/dotnet/sources";
import { wordsIn } from "../workspace/text-scan";
import { DeviceBuild } from "./c-family/device/device-build";
import { NO_OPTIONS } from "./c-family/host/build-options";
import { HostFile } from "./c-family/host/host-file";
import type { ViewSide } from "./c-family/side";
import { CSharpSide } from "./dotnet/side";
import type { AllSides } from "./dotnet/survey";
import { blockRecordsOf } from "./graphics/search";
import { ShaderSide } from "./graphics/side";

/** A record on one target. */
interface Found<Code extends Side = Side> {
  readonly side: Code;
  readonly named: NamedRecord;
}

const READERS_TRIED = 4;

/** Finds the two types that an entry of the configuration's `pairs` names, in whichever language. */
export function declaredTypesOf(entry: PairEntry, survey: Survey<AllSides>): DeclaredTypes {
  const { sides } = survey;
  const named = (entry.targets ?? []).flatMap((name) => findTarget(name) ?? []);
  const on = (side: string, usual: readonly Target[]): readonly Target[] =>
    named.some((target) => target.side === side) ? named.filter((target) => target.side === side) : usual;
  const ours = new TypeFinder(entry.host, entry.hostFile, survey);
  const theirs = new TypeFinder(entry.device, entry.deviceFile, survey);

  const onDevices = theirs.onDevices(on("device", sides.devices));
  // A C# type with no twin on a device has it in a native library, and may reach that through the marshaller.
  const isNative = onDevices.length === 0;
  const runtimes = sides.runtimes.flatMap(({ managed }) =>
    isNative ? [inScheme(managed, "marshal"), managed] : managed,
  );
  const hostTargets = on("host", [...sides.hosts.targets, ...runtimes]);
  const inCSharp = ours.inCSharp(hostTargets);
  const hosts = [...inCSharp, ...ours.onHosts(hostTargets)];
  const devices = isNative && inCSharp.length > 0 ? theirs.onHosts(hostTargets) : onDevices;

  const definitions = [...groupBy(hosts, (each) => spanKey(each.named.record.span)).values()];
  const twins = definitions.flatMap((definition) => devices.flatMap((other) => twinsOf(definition, other)));
  // With no host, it is not known whether to look for the twin on a device or in a native library.
  const hasDevice = devices.length > 0 || (hosts.length === 0 && theirs.onHosts(sides.hosts.targets).length > 0);
  return { twins, found: { host: hosts.length > 0, device: hasDevice } };
}

/** Finds the records of one name, in the files that match a pattern. */
class TypeFinder {
  /** The name without its namespaces and its template's arguments. */
  private readonly word: string;

  constructor(
    private readonly name: string,
    private readonly pattern: string | undefined,
    private readonly survey: Survey<AllSides>,
  ) {
    this.word = /\w+/.exec(lastPartOf(name))?.[0] ?? name;
  }

  inCSharp(targets: readonly Target[]): Found<HostCode>[] {
    const { workspace } = this.survey;
    const managed = targets.filter(isDotnet);
    return (managed.length > 0 ? selectedCSharp(workspace) : [])
      .filter(({ text }) => text.includes(this.word))
      .flatMap((file) => listCSharpRecords(workspace, file, managed))
      .filter(({ named }) => this.isMeant(named))
      .map(({ named, measurer }) => ({ named, side: new CSharpSide(measurer as DotnetEngine) }));
  }

  onHosts(all: readonly Target[]): Found<HostCode>[] {
    const { workspace, sides } = this.survey;
    const targets = all.filter((target) => !isDotnet(target));
    const areDefaults = sides.hosts.areDefaults && sides.hosts.targets.every((each) => targets.includes(each));
    return this.readers
      .filter((reader) => workspace.hasRole(reader, "host"))
      .flatMap((reader) => new HostFile(reader, workspace, { targets, areDefaults }).sides)
      .flatMap((side) => this.recordsIn(side));
  }

  onDevices(targets: readonly Target[]): Found[] {
    const native = targets.filter((target) => !isDotnet(target)).flatMap((target) => this.buildsFor(target));
    const inShaders = blockRecordsOf(this.survey).filter(({ named }) => this.isMeant(named));
    return [...this.inCSharp(targets), ...native.flatMap((build) => this.recordsIn(build)), ...inShaders];
  }

  /** As the search built them, with their hosts' options, or else as they stand. */
  private buildsFor(target: Target): DeviceBuild[] {
    const { workspace, builds } = this.survey;
    const alike = builds.filter(
      ({ view }) => view.target.dialect === target.dialect && view.unit.entriesNamed(this.word).length > 0,
    );
    if (alike.length === 0) {
      return this.readers
        .filter((reader) => workspace.languageOf(reader).isCompiledFor(target))
        .flatMap((reader) => workspace.deviceView(reader, target) ?? [])
        .map((view) => new DeviceBuild(view, workspace, NO_OPTIONS));
    }
    const own = alike.filter(({ view }) => view.target === target);
    return (own.length > 0 ? own : alike).flatMap(({ view: { compileOptions }, options, companions }) => {
      const view = workspace.view({ ...compileOptions, target });
      return view ? new DeviceBuild(view, workspace, options, companions) : [];
    });
  }

  private get readers(): Source[] {
    const { word } = this;
    const { workspace } = this.survey;
    const sources = workspace.sources.filter((source) => source.text.includes(word) && wordsIn(source).has(word));
    return unique(sources.flatMap((source) => workspace.readersOf(source).slice(0, READERS_TRIED)));
  }

  private recordsIn<Code extends ViewSide>(side: Code): Found<Code>[] {
    const records = this.name.includes("<") ? side.view.instancesOf(this.word) : side.view.recordsNamed(this.word);
    return records.filter((named) => this.isMeant(named)).map((named) => ({ side, named }));
  }

  private isMeant({ name, record: { span } }: NamedRecord): boolean {
    return isType({ name, span }, this.name, this.pattern, this.survey.workspace.flags.project.configuration);
  }
}

/** The host's layouts that meet one of the twin's. */
function twinsOf(hosts: readonly Found<HostCode>[], { side: device, named: deviceType }: Found): DeclaredTwins[] {
  const program = device instanceof DeviceBuild || device instanceof ShaderSide ? device : undefined;
  const all = hosts
    .filter(({ side }) => meet(side.target, device.target))
    .map(({ side: host, named: hostType }) => ({ host, hostType, device, deviceType, program }));
  if (device.target.side === "device") return all;
  // Nothing shows which of C#'s two layouts reaches a library, so one that agrees will do.
  const hasLayout = ({ host, hostType }: DeclaredTwins): boolean => !(host.layoutOf(hostType) instanceof Unresolved);
  const chosen = all.find(agreement) ?? all.find(hasLayout) ?? all[0];
  return chosen ? [chosen] : [];
}

/** Whether two targets can be in one running program. */
function meet(host: Target, other: Target): boolean {
  if (other.system === "opencl" || other.system === "shader") return true;
  const machine = other.dialect ? ownHostOf(other) : other;
  if (!isDotnet(host)) return other.side === "device" && machine === host;
  return machine?.system === host.system && dotnetOn(machine, "managed")?.processor === host.processor;
}
