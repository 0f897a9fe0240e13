import { groupBy } from "../model/collections";
import type { NamedRecord } from "../model/types";
import type { Survey } from "./boundary";
import type { Build } from "./build";
import { type Cut, harmToKernels } from "./harm";
import type { Meeting } from "./judge";
import { definitionKey } from "./pair";
import { type Argument, type Crossing, findCrossing, heldBy } from "./ports";
import type { Device, Host, HostCode } from "./side";
import { chooseTwins, type Twin } from "./twins/choose";
import { leftoverFor } from "./twins/leftover";
import { likenessOf } from "./twins/likeness";
import { areBytes, arePlainNumbers, argumentsFor } from "./twins/passed";

/** What a device's compiler is given, with the hosts that use it. An API supplies these. */
export interface Program {
  /** As in `Pair.programs`. */
  readonly path: string;
  /** The strongest first. */
  ties(): Iterable<Tie>;
  /** For a type that no tied host has, a host that may have it all the same. */
  distantTie?(crossing: Crossing): Tie | undefined;
  /** The files that use the API for the tied hosts, and name no program themselves. */
  helperTies?(): Iterable<Tie>;
  /** As it is usually built, on each target. */
  builds(): readonly (Build & Device)[];
}

/** A host and a program on one target each. */
export interface Targets {
  readonly host: Host;
  readonly device: Device;
  /** Set where the host keeps another twin for this device, as it is on the tie's own target. */
  readonly twin?: NamedRecord;
}

/** A host that uses a program. Twins are chosen on its own two targets, and compared on all. */
export interface Tie extends Targets {
  /** Completes "the host ...". */
  readonly how: string;
  /** A `doubtful` host may have nothing to do with the program, and gives way to one that has `named` it. */
  readonly standing?: "named" | "doubtful";
  /** Set where the host is known to deal only in some of the crossing types. */
  readonly crossings?: readonly Crossing[];
  /** Set where the host only makes buffers, which another host passes to the program as these. */
  readonly passed?: readonly Argument[];
  /** Set where the API knows better than the usual choice. */
  twinsOf?(crossing: Crossing, usual: () => Twin[]): Twin[];
  /** The tie of another host file, with the program built as this host builds it. */
  tieOf?(supplier: string): Tie | undefined;
  /** Set where there are more targets than its own. */
  targetsFor?(twin: NamedRecord, crossing: Crossing): Iterable<Targets>;
}

/** Pairs every type that crosses in some programs with its twins, or lists it as unpaired. */
export function search(all: readonly Program[], survey: Survey): void {
  const programs = all.filter(({ path }) => survey.isWanted(path));
  const walk = new Walk(survey);
  const outcomes = programs.map((program, index) => {
    survey.progress("Pairing kernels", index, programs.length);
    return walk.pairWithTiedHosts(program);
  });
  // After all ties, so that a host type which has its own kernel is not lent to another.
  for (const outcome of outcomes) walk.accountFor(outcome);
}

/** A twin and a crossing type as the judge takes them. */
export function kernelMeeting(
  host: HostCode,
  twin: Twin,
  device: Device,
  crossing: Crossing,
  program: string,
): Meeting {
  const { named, evidence, sure, proven } = twin;
  const { memberUses } = device;
  const cutAt = (member: string | undefined): Cut | undefined => {
    if (twin.isSentInPart) return "sure";
    const isLookAlike = !proven && definitionKey(named) !== definitionKey(crossing.named);
    return isLookAlike && member !== undefined ? host.cutOf?.(named, member) : undefined;
  };
  return {
    host,
    device,
    hostType: named,
    deviceType: crossing.named,
    evidence,
    isHypothetical: twin.isHypothetical,
    doubt: sure ? undefined : `The two were paired on less than sure evidence (${evidence}).`,
    program,
    code: { host: host.memberUsesOf(named), device: memberUses },
    nouns: device.noun === undefined ? undefined : { host: "the host", device: device.noun },
    harmOf: (divergence, ...shapes) =>
      device.harmOf?.(divergence, ...shapes) ??
      harmToKernels(divergence, ...shapes, {
        crossing,
        hostUse: host.useOf(named, crossing, device, proven),
        cut: cutAt(divergence.host?.name),
        kernelUse: device.useOf(crossing),
        memberUses,
      }),
    after: (workspace) => {
      const [laterHost, laterDevice] = [host.after?.(workspace), device.after?.(workspace)];
      const laterTwin = laterHost?.counterpartOf(named);
      const laterCrossing = laterDevice && findCrossing(laterDevice.crossings, (each) => areSame(each, crossing));
      if (!laterHost || !laterDevice || !laterTwin || !laterCrossing) return undefined;
      return kernelMeeting(laterHost, { ...twin, named: laterTwin }, laterDevice, laterCrossing, program);
    },
  };
}

/** Whether two builds' crossings stand for one type. */
function areSame({ named, route }: Crossing, other: Crossing): boolean {
  return named.name === other.named.name || (route !== undefined && route === other.route);
}

/** Each tie, followed by those of the files that make the buffers which its host passes. */
function* withSuppliers(ties: Iterable<Tie>): Iterable<Tie> {
  for (const tie of ties) {
    yield tie;
    if (!tie.tieOf || tie.device.crossings.length === 0) continue;
    for (const [supplier, supplied] of groupBy(tie.host.passed, (argument) => argument.supplier)) {
      const passed = supplied.map((argument) => ({ ...argument, supplier: undefined }));
      const crossings = tie.device.crossings.filter((crossing) => argumentsFor(crossing, passed).length > 0);
      const other = supplier !== undefined && crossings.length > 0 ? tie.tieOf(supplier) : undefined;
      if (other) yield { ...other, passed, crossings, twinsOf: (_, usual) => usual().filter(({ proven }) => proven) };
    }
  }
}

interface Outcome {
  readonly program: Program;
  readonly ties: readonly Tie[];
  /** The keys of the crossing types that found a twin. */
  readonly paired: ReadonlySet<string>;
}

class Walk {
  /** The keys of the host types that are the twins of some program's. */
  private readonly taken = new Set<string>();
  /** The keys of the crossing types that no tied host has. */
  private readonly leftOver = new Set<string>();

  constructor(private readonly survey: Survey) {}

  pairWithTiedHosts(program: Program): Outcome {
    const ties = [...withSuppliers(program.ties())];
    const paired = new Set<string>();
    const pairedByName = new Set<string>();
    for (const tie of ties) {
      const visited = new Set<string>();
      const visit = (crossing: Crossing): void => {
        const key = definitionKey(crossing.named);
        if (visited.has(key) || (tie.standing === "doubtful" && pairedByName.has(key))) return;
        visited.add(key);
        const twins = this.twinsOf(crossing, tie);
        for (const twin of twins) {
          this.taken.add(definitionKey(twin.named));
          paired.add(key);
          if (tie.standing === "named") pairedByName.add(key);
          this.compare(twin, crossing, tie, program);
        }
        if (twins.length === 0 && !tie.crossings) heldBy(crossing).forEach(visit);
      };
      (tie.crossings ?? tie.device.crossings).forEach(visit);
    }
    return { program, ties, paired };
  }

  /** Notes what a program has. A type with no twin so far finds a distant one, or is unpaired. */
  accountFor({ program, ties, paired }: Outcome): void {
    const { survey } = this;
    for (const device of program.builds()) {
      survey.builds.push(device);
      for (const kernel of device.kernels) survey.kernels.push(kernel);
      for (const parameter of device.unknownParameters) survey.unknownParameters.push(parameter);
      const visit = (crossing: Crossing): void => {
        const key = definitionKey(crossing.named);
        if (paired.has(key) || this.leftOver.has(key)) return;
        this.leftOver.add(key);
        const isFlattened = ties.some(({ host }) => arePlainNumbers(argumentsFor(crossing, host.passed)));
        if (!isFlattened && this.pairWithDistantHost(crossing, program)) return;
        if (!isFlattened && this.pairWithLeftover(crossing, program, ties)) return;
        survey.unpaired.push(crossing.named);
        heldBy(crossing).forEach(visit);
      };
      device.crossings.forEach(visit);
    }
  }

  private pairWithDistantHost(crossing: Crossing, program: Program): boolean {
    const tie = program.distantTie?.(crossing);
    if (!tie) return false;
    const isFree = (key: string): boolean => key === definitionKey(crossing.named) || !this.taken.has(key);
    const twins = this.twinsOf(crossing, tie).filter(
      ({ named }) => isFree(definitionKey(named)) && likenessOf(named.record, crossing.named.record).overlap > 0.5,
    );
    for (const twin of twins)
      this.compare({ ...twin, sure: twin.sure && tie.standing !== "doubtful" }, crossing, tie, program);
    return twins.length > 0;
  }

  private pairWithLeftover(crossing: Crossing, program: Program, tied: readonly Tie[]): boolean {
    const isOnlyBytes = tied.some(({ host }) => areBytes(argumentsFor(crossing, host.passed)));
    if (crossing.holders.length > 0 || isOnlyBytes) return false;
    const sure = tied.filter(({ standing, crossings }) => standing !== "doubtful" && !crossings);
    const ties = sure.length > 0 ? [...sure, ...(program.helperTies?.() ?? [])] : [];
    const found = leftoverFor(crossing, ties, (named) => !this.taken.has(definitionKey(named)));
    if (found) this.compare(found.twin, crossing, found.tie, program);
    return found !== undefined;
  }

  private twinsOf(crossing: Crossing, tie: Tie): Twin[] {
    const usual = (): Twin[] => chooseTwins(crossing, tie, this.survey.workspace.flags.project.configuration);
    return tie.twinsOf?.(crossing, usual) ?? usual();
  }

  private compare(twin: Twin, crossing: Crossing, tie: Tie, { path }: Program): void {
    // Finding what a host passes to kernels is costly.
    const args = crossing.ports.length > 0 ? argumentsFor(crossing, tie.passed ?? tie.host.passed) : [];
    const isSentInPart = args.length > 0 && args.every(({ isPart }) => isPart);
    const isSame = (each: Crossing): boolean => areSame(each, crossing);
    for (const { host, device, twin: chosen = twin.named } of tie.targetsFor?.(twin.named, crossing) ?? [tie]) {
      const named = host === tie.host ? chosen : host.counterpartOf(chosen);
      const there = device.crossings === tie.device.crossings ? crossing : findCrossing(device.crossings, isSame);
      if (!named || !there) continue;
      const meeting = kernelMeeting(host, { ...twin, named, isSentInPart }, device, there, path);
      this.survey.judge.enter({ ...meeting, isHandedOver: () => twin.proven || tie.host.measures(twin.named) });
    }
  }
}
