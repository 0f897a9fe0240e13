import { holesIn } from "../../layout/padding";
import { ifCertain } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { Measurer } from "../../model/layout";
import type { RecordType, Type } from "../../model/types";
import { narrowHosts } from "../../targets/registry";
import { mayMatter } from "../../workspace/text-scan";
import type { Survey } from "../boundary";
import { Judge, type Meeting } from "../judge";
import { type Pair, PairTable } from "../pair";
import { type Location, locationOf } from "./entry";

/** A host's type that agrees with its twin on the default hosts, and differs from it on a 32-bit one. */
export interface NarrowDifference {
  readonly name: string;
  readonly place: Location;
  readonly host: string;
}

/** Each one that is tried costs a view, and a few are enough to show that the option is worth a run. */
export const MOST_NARROW_DIFFERENCES = 4;

/** None where the user has named the hosts. */
export function narrowDifferencesIn({ sides, judge }: Survey, pairs: readonly Pair[]): NarrowDifference[] {
  const found: NarrowDifference[] = [];
  for (const pair of sides.hosts.areDefaults ? pairs : []) {
    const meeting = judge.firstMeetings.get(pair);
    const comparisons = [...pair.comparisons.values()];
    const [first] = comparisons;
    if (!meeting || !first || pair.status !== "agree") continue;
    if (comparisons.some(({ host }) => host.target.pointerBits < 64)) continue;
    if (!mayMatter(() => ifCertain(() => mayDependOnWidth(first.host.layout.record, first.host.measurer)) ?? false))
      continue;
    const host = narrowHostThatDiffers(meeting);
    if (host) found.push({ name: pair.host.name, place: locationOf(pair.host.span), host });
    if (found.length === MOST_NARROW_DIFFERENCES) break;
  }
  return found;
}

/** Only the first host on which both sides can be built is tried. */
function narrowHostThatDiffers(meeting: Meeting): string | undefined {
  for (const target of narrowHosts) {
    const host = meeting.host.onHost?.(target, meeting.hostType);
    const device = host && meeting.device.onHost?.(target, meeting.deviceType);
    if (!host || !device) continue;
    const differing = new Judge(new PairTable()).enter({
      ...meeting,
      host: host.side,
      hostType: host.named,
      device: device.side,
      deviceType: device.named,
      harmOf: () => ({ severity: "error" }),
    });
    return differing && target.name;
  }
  return undefined;
}

/** What a type holds at any depth. */
interface Contents {
  /** A pointer, or a 64-bit integer whose name does not fix its width. */
  readonly hasWord: boolean;
  readonly hasWideNumber: boolean;
  /** Padding that a 32-bit host may leave out, since it aligns wide numbers less. */
  readonly hasHole: boolean;
}

function mayDependOnWidth(record: RecordType, measurer: Measurer): boolean {
  const known = new Map<RecordType, Contents>();
  const ofRecord = (each: RecordType): Contents => {
    const members = measurer.membersOf(each);
    const parts = members.map(({ field }) => contentsOf(field.type, false));
    const holes = holesIn(members, measurer.layoutOf(each).sizeBits);
    return {
      hasWord: parts.some(({ hasWord }) => hasWord),
      hasWideNumber: parts.some(({ hasWideNumber }) => hasWideNumber),
      hasHole: parts.some(({ hasHole }) => hasHole) || holes.some(({ size }) => size >= 4),
    };
  };
  const contentsOf = (type: Type, namesWidth: boolean): Contents => {
    if (type.kind === "alias") return contentsOf(type.aliased, namesWidth || type.name.includes("64"));
    if (type.kind === "record") return cached(known, type, () => ofRecord(type));
    if ("element" in type) return contentsOf(type.element, namesWidth);
    const isWide = measurer.extentOf(type).sizeBits >= 64;
    return { hasWord: isWide && type.kind !== "float" && !namesWidth, hasWideNumber: isWide, hasHole: false };
  };
  const { hasWord, hasWideNumber, hasHole } = ofRecord(record);
  return hasWord || (hasWideNumber && hasHole);
}
