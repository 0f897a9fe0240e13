import type { Crossing } from "../../apis/c-family/device/crossings";
import type { HostFile } from "../../apis/c-family/host/host-file";
import { mentionsIn, namesOf } from "../../apis/c-family/host/host-use";
import { holds, measuresVariableOf, recordsUploadedBy } from "../../apis/c-family/host/uploads";
import type { Argument } from "../../boundary/host/launches";
import type { EntryIndex } from "../../languages/c-family/shared-entries";
import { Unresolved } from "../../model/certainty";
import { bestBy, cached, unique, uniqueBy } from "../../model/collections";
import { spanKey } from "../../model/source";
import type { NamedRecord } from "../../model/types";
import { definesType, type Entry, INDEX_KEYS } from "../../model/unit";
import { wordPattern, wordsIn } from "../../workspace/text-scan";
import { unqualified, type View } from "../../workspace/view";
import { compare } from "../compare/compare";
import { commentOn, declaredTwinName, hasPairComment } from "./comments";
import { dataMembersOf, isBoundToHost, likenessOf, nearName, nearnessOf } from "./likeness";
import { areBytes, arePlainNumbers, argumentsFor, recordsPassed } from "./passed";
import { weigh } from "./weigh";

export interface Twin {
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

/** Finds, in one view of a host file, the type that stands for a device's. */
export class TwinFinder {
  private readonly measured = new Map<readonly string[], boolean>();
  private commented: readonly NamedRecord[] | undefined;
  private uploaded: readonly NamedRecord[] | undefined;
  private ownList: readonly NamedRecord[] | undefined;

  constructor(
    private readonly host: HostFile,
    private readonly view: View,
  ) {}

  /** `how` says what ties the host to the program. */
  find(crossing: Crossing, device: View, how: string): Twin | undefined {
    const { named } = crossing;
    const namesakes = namesOf(named, device).flatMap((name) => this.view.recordsNamed(name));
    const shared = namesakes.find(({ record }) => spanKey(record.span) === spanKey(named.record.span));
    const sharedTwin = shared && {
      named: shared,
      evidence: "the same declaration on both sides",
      sure: true,
      proven: false,
    };
    const args = argumentsFor(crossing, this.host.passed);
    const stated = this.declared(named, device) ?? this.passed(args, crossing, device);
    if (stated) return sharedTwin && stated.named.record === shared.record ? { ...sharedTwin, proven: true } : stated;
    if (sharedTwin && this.isMentioned(shared)) return sharedTwin;
    const others = namesakes.filter(({ record }) => record !== shared?.record);
    // A host that sees a shared declaration and never names it may keep a copy of its own, under a like name.
    const rivals = (): readonly NamedRecord[] => (shared ? [] : this.ownRecords());
    const twin = this.lookAlike(named, others, rivals, device, how);
    if (!twin || twin.named.record === shared?.record) return sharedTwin;
    if (this.agree(twin.named, named, device)) return twin;
    const isSerialised = areBytes(args) && !this.isMeasuredAnyhow(twin.named);
    const staysOnHost =
      arePlainNumbers(args) || isSerialised || this.isConvertedTo(crossing, device, twin.named, shared !== undefined);
    return staysOnHost ? sharedTwin : (this.uploadedInstead(twin.named, named, device, how) ?? twin);
  }

  /** A look-alike that the host neither measures nor uploads gives way to a record that it uploads and that fits. */
  private uploadedInstead(
    lookAlike: NamedRecord,
    device: NamedRecord,
    deviceView: View,
    how: string,
  ): Twin | undefined {
    if (this.isMeasuredAnyhow(lookAlike)) return undefined;
    this.uploaded ??= recordsUploadedBy(this.host.source, this.view);
    const holdsLookAlike = ({ record }: NamedRecord): boolean => holds(record, lookAlike.record);
    if (this.uploaded.some(holdsLookAlike)) return undefined;
    const named = this.uploaded.find(
      (each) => this.agree(each, device, deviceView) && !this.belongsToAnother(each, device, deviceView),
    );
    return named && { named, evidence: `uploaded, with the same layout; the host ${how}`, sure: false, proven: false };
  }

  /** Where another host file fills the shared type, a look-alike that is never measured is what it is filled from. */
  private isConvertedTo(
    { named, holders }: Crossing,
    device: View,
    lookAlike: NamedRecord,
    isShared: boolean,
  ): boolean {
    const names = [...namesOf(named, device), ...holders.map(({ name }) => unqualified(name))].filter(Boolean);
    const isNamesake = namesOf(lookAlike, this.view).some((name) => names.includes(name));
    // A header may keep a definition for the device alone, and the host's twin under another name.
    const isHiddenFromHost = this.view.unit.sources.some(({ file }) => file === named.record.span.file);
    if (this.isMeasured(lookAlike) || (!isShared && (isNamesake || isHiddenFromHost))) return false;
    const { measured, other } = mentionsIn(this.host.sharersOf(named.record.span.file), names);
    return measured + other > 0;
  }

  private declared(device: NamedRecord, deviceView: View): Twin | undefined {
    const wanted = declaredTwinName(device.record);
    this.commented ??= this.host.reached.some(({ file }) => hasPairComment(file))
      ? this.view.recordsWritten(() => true)
      : [];
    const named =
      (wanted === undefined ? undefined : this.view.recordsNamed(wanted)[0]) ??
      this.commented.findLast(({ record }) => namesOf(device, deviceView).includes(declaredTwinName(record) ?? ""));
    return named && { named, evidence: "named by a 'structlens: pair' comment", sure: true, proven: true };
  }

  private passed(args: readonly Argument[], crossing: Crossing, deviceView: View): Twin | undefined {
    const passed = recordsPassed(args, crossing, this.view, deviceView).filter(
      ({ named }) => !this.belongsToAnother(named, crossing.named, deviceView),
    );
    // Where branches pass different types, each is meant for one build of the kernel.
    const found = passed.find(({ named }) => this.agree(named, crossing.named, deviceView)) ?? passed[0];
    return found && { ...found, sure: true, proven: true };
  }

  /** A host type that the device has under that type's own name is the twin of that. */
  private belongsToAnother(host: NamedRecord, device: NamedRecord, deviceView: View): boolean {
    const namesakes = namesOf(host, this.view).flatMap((name) => deviceView.recordsNamed(name));
    return namesakes.length > 0 && namesakes.every(({ record }) => record !== device.record);
  }

  private lookAlike(
    device: NamedRecord,
    namesakes: readonly NamedRecord[],
    unrelated: () => readonly NamedRecord[],
    deviceView: View,
    how: string,
  ): Twin | undefined {
    const judge = (named: NamedRecord): Candidate | [] =>
      this.candidate(named, namesakes.includes(named), device, deviceView, how) ?? [];
    const byName = uniqueBy(namesakes, ({ record }) => record).flatMap(judge);
    // With no layout to go by, only the name can choose.
    const isSettled = deviceView.layoutOf(device) instanceof Unresolved;
    if (isSettled || byName.some(({ named }) => this.agree(named, device, deviceView)))
      return bestBy(byName, ({ score }) => score)[0];

    const near = unique(namesOf(device, deviceView).map(nearName)).flatMap((name) => this.withNearName(name));
    // The later name of a record is its typedef, which is what the host writes.
    const others = uniqueBy([...near, ...unrelated()].reverse(), ({ record }) => record).reverse();
    const rivals = others.filter(({ record }) => !namesakes.some((namesake) => namesake.record === record));
    return bestBy([...byName, ...rivals.flatMap(judge)], ({ score }) => score)[0];
  }

  private candidate(
    named: NamedRecord,
    isNamesake: boolean,
    device: NamedRecord,
    deviceView: View,
    how: string,
  ): Candidate | undefined {
    const { record } = named;
    const likeness = likenessOf(record, device.record);
    const [hostNames, deviceNames] = [namesOf(named, this.view), namesOf(device, deviceView)];
    const names = isNamesake ? "same" : nearnessOf(hostNames, deviceNames);
    const isCommented =
      !isNamesake && (mentions(commentOn(record), deviceNames) || mentions(commentOn(device.record), hostNames));
    // Most of a host's types stop here, before any is laid out.
    if ((names === "variant" || names === "unrelated") && !likeness.sameOrder && !isCommented) return undefined;
    if (!isNamesake && this.belongsToAnother(named, device, deviceView)) return undefined;

    const isMeasured = this.isMeasured(named);
    if (!isMeasured && isBoundToHost(record)) return undefined;
    const weight = weigh({
      ...likeness,
      names,
      isCommented,
      isMeasured,
      agrees: this.agree(named, device, deviceView),
      isUsed: isMeasured || this.isMentioned(named),
      isOpaque: record.memberNames().length === 0 && record.body() instanceof Unresolved,
      memberCount: dataMembersOf(device.record).length,
    });
    return weight && { ...weight, named, evidence: `${weight.evidence}; the host ${how}`, proven: false };
  }

  private agree(host: NamedRecord, device: NamedRecord, deviceView: View): boolean {
    const [ours, theirs] = [this.view.layoutOf(host), deviceView.layoutOf(device)];
    if (ours instanceof Unresolved || theirs instanceof Unresolved) return false;
    return !compare({ layout: ours, measurer: this.view.engine }, { layout: theirs, measurer: deviceView.engine });
  }

  /** Headers name many types that this host never passes, so there only a `sizeof` counts. */
  private isMeasured(named: NamedRecord): boolean {
    const names = namesOf(named, this.view);
    return cached(this.measured, names, () => mentionsIn(this.host.reached, names).measured > 0);
  }

  private isMeasuredAnyhow(named: NamedRecord): boolean {
    return this.isMeasured(named) || measuresVariableOf(named.record, this.host.source, this.view);
  }

  private isMentioned(named: NamedRecord): boolean {
    const { measured, other } = mentionsIn([this.host.source], namesOf(named, this.view));
    return measured + other > 0;
  }

  private withNearName(wanted: string): NamedRecord[] {
    const entries = this.view.unit.indexes.flatMap((index) => entriesByNearName(index).get(wanted) ?? []);
    const records = [...entries.flatMap((entry) => this.view.recordsOf(entry)), ...this.view.localRecords()];
    return records.filter(({ name, span }) => nearName(unqualified(name)) === wanted && !span.file.builtIn);
  }

  /** The records that the host's own text names. */
  private ownRecords(): readonly NamedRecord[] {
    if (!this.ownList) {
      const words = wordsIn(this.host.source);
      const entries = unique([...words].flatMap((word) => this.view.unit.entriesNamed(word))).filter(definesType);
      const records = [...entries.flatMap((entry) => this.view.recordsOf(entry)), ...this.view.localRecords()];
      this.ownList = records.filter(({ name, span }) => words.has(unqualified(name)) && !span.file.builtIn);
    }
    return this.ownList;
  }
}

const nearIndexes = new WeakMap<EntryIndex, EntryIndex>();

function entriesByNearName(index: EntryIndex): EntryIndex {
  return cached(nearIndexes, index, () => {
    const near = new Map<string, Entry[]>();
    for (const entry of index.get(INDEX_KEYS.definesType) ?? []) {
      for (const name of unique(entry.item.names.map(nearName))) cached(near, name, () => []).push(entry);
    }
    return near;
  });
}

function mentions(comment: string, names: readonly string[]): boolean {
  return comment !== "" && names.some((name) => new RegExp(wordPattern(name)).test(comment));
}
