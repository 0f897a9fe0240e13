import { Unresolved } from "../../model/certainty";
import { bestBy, groupBy, unique, uniqueBy } from "../../model/collections";
import { spanKey } from "../../model/source";
import { type NamedRecord, type RecordType, recordIn } from "../../model/types";
import type { Configuration } from "../../workspace/configuration/configuration";
import { unqualified } from "../../workspace/view";
import { agreement } from "../judge";
import type { Argument, Crossing } from "../ports";
import type { Device, Host } from "../side";
import { holdAlike } from "./contents";
import { dataMembersOf, likenessOf, namesDevice, nearName, nearnessOf } from "./likeness";
import { areBytes, arePlainNumbers, argumentsFor, recordsPassed } from "./passed";
import { statedTwinOf } from "./stated";
import { weigh } from "./weigh";

/** The host's type that stands for a device's. */
export interface Twin {
  /** The host only ever hands over its start. */
  readonly isSentInPart?: boolean;
  /** It is the device's own type, as a host pass would see it that nothing shows to be compiled. */
  readonly isHypothetical?: boolean;
  readonly named: NamedRecord;
  readonly evidence: string;
  /** Sure enough that a mismatch is an error. */
  readonly sure: boolean;
  /** The host is known to hand this very type over. */
  readonly proven: boolean;
}

interface Candidate extends Twin {
  readonly score: number;
}

interface Twins {
  readonly host: Host;
  readonly device: Device;
  readonly hostType: NamedRecord;
  readonly deviceType: NamedRecord;
}

interface Parties {
  readonly host: Host;
  readonly device: Device;
  /** What ties the host to the program. It completes "the host ...". */
  readonly how: string;
  /** In place of what the host itself passes. */
  readonly passed?: readonly Argument[] | undefined;
}

/** A crossing type's twin in one host. There are several only where the host passes different types for it. */
export function chooseTwins(crossing: Crossing, parties: Parties, configuration: Configuration): Twin[] {
  const stated = statedTwinOf(crossing.named, parties.host, parties.device, configuration);
  return new Choice(crossing, parties).among(stated && { ...stated, sure: true, proven: true });
}

class Choice {
  private readonly host: Host;
  private readonly device: Device;
  private readonly how: string;
  private readonly args: readonly Argument[];
  /** The device's record, and the names that it goes by. */
  private readonly wanted: NamedRecord;
  private readonly names: readonly string[];

  constructor(
    private readonly crossing: Crossing,
    { host, device, how, passed = host.passed }: Parties,
  ) {
    this.args = argumentsFor(crossing, passed);
    [this.host, this.device, this.how] = [host, device, how];
    this.wanted = crossing.named;
    this.names = device.namesOf(crossing.named);
  }

  among(stated: Twin | undefined): Twin[] {
    const { host, wanted, args } = this;
    const namesakes = this.names.flatMap((name) => host.recordsNamed(name));
    const own = namesakes.find(({ record }) => spanKey(record.span) === spanKey(wanted.record.span));
    const shared = own && { named: own, evidence: "the same declaration on both sides", sure: true, proven: false };
    const proven = stated ? [stated] : this.passed(args.filter(({ supplier }) => supplier === undefined));
    if (proven.length > 0)
      return proven.map((twin) => (twin.named.record === shared?.named.record ? { ...shared, proven: true } : twin));
    if (shared && host.mentions(shared.named)) return [shared];
    // The file that makes the buffer has the twin, so a look-alike here is something else.
    if (args.length > 0 && args.every(({ supplier }) => supplier !== undefined)) return [];
    const others = namesakes.filter(({ record }) => record !== own?.record);
    const twin = this.inferred(others, args, own) ?? shared;
    return twin ? [twin] : [];
  }

  private passed(args: readonly Argument[]): Twin[] {
    const byPort = groupBy(args, ({ kernel, index }) => `${kernel} ${index}`);
    const twins = [...byPort.values()].flatMap((own) => {
      // The check of arguments reports a call that passes another type's twin, and knows nothing of variables.
      const isVariable = own[0].kernel === "";
      const passed = recordsPassed(own, this.crossing, this.host, this.device).filter(
        ({ named }) => isVariable || !hasOtherNamesake(this.twinsWith(named)),
      );
      // Where branches pass different types, each is meant for one build of the kernel.
      const found = passed.find(({ named }) => this.fits(named)) ?? passed[0];
      return found ? { ...found, sure: true, proven: true } : [];
    });
    return uniqueBy(twins, ({ named }) => named.record);
  }

  /** A host that sees a shared declaration and never names it may keep a copy of its own, under a like name. */
  private inferred(
    namesakes: readonly NamedRecord[],
    args: readonly Argument[],
    shared: NamedRecord | undefined,
  ): Twin | undefined {
    const twin = this.lookAlike(namesakes, shared);
    if (!twin || twin.named.record === shared?.record) return undefined;
    if (this.fits(twin.named)) return twin;
    if (arePlainNumbers(args)) return undefined;
    if (this.host.measures(twin.named)) return twin;
    if (areBytes(args) || this.isConverted(twin.named, shared !== undefined)) return undefined;
    return this.uploadedInstead(twin.named) ?? this.convertedInto(twin.named) ?? twin;
  }

  /** A look-alike that the host neither measures nor uploads gives way to a record that it uploads and that fits. */
  private uploadedInstead(lookAlike: NamedRecord): Twin | undefined {
    const { uploaded } = this.host;
    if (uploaded.some(({ record }) => holds(record, lookAlike.record))) return undefined;
    const named = uploaded.find((each) => this.fits(each) && !isTwinOfAnother(this.twinsWith(each)));
    const evidence = `uploaded, with the same layout; the host ${this.how}`;
    return named && { named, evidence, sure: false, proven: false };
  }

  /** A host may keep two forms of a record side by side: its own, and one for the device. */
  private convertedInto(lookAlike: NamedRecord): Twin | undefined {
    if (this.host.uploaded.some(({ record }) => holds(record, lookAlike.record))) return undefined;
    const isForDevice = (each: NamedRecord): boolean =>
      likenessOf(each.record, this.wanted.record).sameOrder &&
      this.fits(each) &&
      !isTwinOfAnother(this.twinsWith(each));
    const named = this.host.usedBeside?.(lookAlike).find(isForDevice);
    const evidence = `the same members in the same order; the host ${this.how}`;
    return named && { named, evidence, sure: false, proven: false };
  }

  /** Where another host file fills the shared type, a look-alike that is never measured is what it is filled from. */
  private isConverted(lookAlike: NamedRecord, isShared: boolean): boolean {
    const { host } = this;
    const { file } = this.wanted.record.span;
    const names = [...this.names, ...this.crossing.holders.map(({ name }) => unqualified(name))].filter(Boolean);
    const isNamesake = host.namesOf(lookAlike).some((name) => names.includes(name));
    // A header may keep a definition for the device alone, and the host's twin under another name.
    if (!isShared && (isNamesake || host.reads(file))) return false;
    return host.isUsedThrough(file, names);
  }

  private twinsWith(hostType: NamedRecord): Twins {
    return { host: this.host, device: this.device, hostType, deviceType: this.wanted };
  }

  private lookAlike(namesakes: readonly NamedRecord[], shared: NamedRecord | undefined): Twin | undefined {
    const { host } = this;
    const best = (candidates: readonly Candidate[]): Twin | undefined => bestBy(candidates, ({ score }) => score)[0];
    const byName = uniqueBy(namesakes, ({ record }) => record).flatMap((named) => this.candidate(named, true) ?? []);
    // With no layout to go by, only the name can choose.
    const isSettled = this.device.layoutOf(this.wanted) instanceof Unresolved;
    // A namesake with other members may fit by chance.
    const isPlain = ({ named }: Candidate): boolean =>
      this.fits(named) && likenessOf(named.record, this.wanted.record).overlap > 0;
    if (isSettled || byName.some(isPlain)) return best(byName);

    const near = unique(this.names.map(nearName)).flatMap((name) => host.recordsNear(name));
    const all = [...near, ...(shared ? [] : host.ownRecords)];
    // The later name of a record is its typedef, which is what the host writes.
    const others = uniqueBy(all.reverse(), ({ record }) => record).reverse();
    const rivals = others.filter(({ record }) => !namesakes.some((namesake) => namesake.record === record));
    // Weighing is costly, and the shared declaration needs none where it has no rival.
    if (byName.length === 0 && rivals.every(({ record }) => record === shared?.record)) return undefined;
    return best([...byName, ...rivals.flatMap((named) => this.candidate(named, false) ?? [])]);
  }

  private candidate(named: NamedRecord, isNamesake: boolean): Candidate | undefined {
    const { host, wanted } = this;
    const { record } = named;
    const likeness = likenessOf(record, wanted.record);
    const names = isNamesake ? "same" : nearnessOf(host.namesOf(named), this.names);
    // Most of a host's types stop here, before any is laid out.
    if ((names === "variant" || names === "unrelated") && likeness.overlap < 0.5) return undefined;
    if (!isNamesake && isTwinOfAnother(this.twinsWith(named))) return undefined;

    const isMeasured = host.measures(named);
    if (!isMeasured && host.isBoundToHost(named)) return undefined;
    const weight = weigh({
      ...likeness,
      names,
      isMeasured,
      isForDevice: host.namesOf(named).some(namesDevice),
      agrees: this.fits(named),
      holdsAlike: holdAlike(this.twinsWith(named)),
      isUsed: isMeasured || host.mentions(named),
      isOpaque: record.memberNames().length === 0 && record.body() instanceof Unresolved,
      memberCount: dataMembersOf(wanted.record).length,
    });
    return weight && { ...weight, named, evidence: `${weight.evidence}; the host ${this.how}`, proven: false };
  }

  private fits(hostType: NamedRecord): boolean {
    return agreement(this.twinsWith(hostType)) === true;
  }
}

/** A host type that the device has under that type's own name is the twin of that. */
function hasOtherNamesake({ host, device, hostType, deviceType }: Twins): boolean {
  const namesakes = host.namesOf(hostType).flatMap((name) => device.recordsNamed(name));
  return namesakes.length > 0 && namesakes.every(({ record }) => record !== deviceType.record);
}

/** Whether a host type's name speaks for another of the device's types, so that it cannot stand in for one that it fits. */
export function isTwinOfAnother(twins: Twins): boolean {
  const { host, device, hostType, deviceType } = twins;
  const names = host.namesOf(hostType).map(nearName);
  const isNear = (named: NamedRecord): boolean => device.namesOf(named).some((name) => names.includes(nearName(name)));
  return hasOtherNamesake(twins) || (!isNear(deviceType) && device.crossings.some(({ named }) => isNear(named)));
}

/** Whether a record is another, or has it as a member. */
export function holds(outer: RecordType, inner: RecordType): boolean {
  const body = outer.body();
  return outer === inner || (!(body instanceof Unresolved) && body.fields.some(({ type }) => recordIn(type) === inner));
}
