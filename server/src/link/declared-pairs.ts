import { unique } from "../model/collections";
import { spanKey } from "../model/source";
import type { NamedRecord } from "../model/types";
import type { Configuration } from "../workspace/configuration/configuration";
import type { DeclaredPair, Survey } from "./boundary";
import type { Meeting, Twins } from "./judge";
import type { Pair } from "./pair";
import { findCrossing } from "./ports";
import { kernelMeeting } from "./search";
import type { Device, HostCode } from "./side";
import { IN_CONFIGURATION, isType } from "./twins/stated";

export type PairEntry = NonNullable<Configuration["written"]["pairs"]>[number];

/** The types that one entry of the configuration's `pairs` names. */
export interface DeclaredTypes {
  readonly found: DeclaredPair["found"];
  /** On each two targets that can be in one running program. */
  readonly twins: readonly DeclaredTwins[];
}

export interface DeclaredTwins extends Twins {
  readonly host: HostCode;
  /** Set where the other side is a device's program, and not a library. */
  readonly program: Device | undefined;
}

/** Applies the configuration's `pairs` and `nonPairs`, which overrule what the search found. */
export function applyDeclaredPairs(survey: Survey, typesOf: (entry: PairEntry) => DeclaredTypes): DeclaredPair[] {
  const { table, judge } = survey;
  const { configuration } = survey.workspace.flags.project;
  const { pairs: entries = [], nonPairs = [] } = configuration.written;
  if (entries.length + nonPairs.length === 0) return [];
  const declared = entries.map((entry) => ({ ...typesOf(entry), isForAllTargets: !entry.targets }));
  const placeOf = ({ record }: NamedRecord): string => spanKey(record.span);
  const devicePlaces = new Set(declared.flatMap(({ twins }) => twins.map(({ deviceType }) => placeOf(deviceType))));
  const isDenied = ({ host, device }: Pair): boolean =>
    nonPairs.some(
      (each) =>
        isType(host, each.host, each.hostFile, configuration) &&
        isType(device, each.device, each.deviceFile, configuration),
    );
  const pairOf = ({ hostType, deviceType }: Twins): Pair[] =>
    table.all.filter(
      ({ host, device }) => spanKey(host.span) === placeOf(hostType) && spanKey(device.span) === placeOf(deviceType),
    );

  // Where the search met the same two, it has done so in each host's own build of the program.
  const confirmed = new Set(
    declared
      .flatMap(({ twins, isForAllTargets }) => (isForAllTargets ? twins.flatMap(pairOf) : []))
      .filter((pair) => pair.isSure && !isDenied(pair)),
  );
  const isReplaced = (pair: Pair): boolean =>
    devicePlaces.has(spanKey(pair.device.span)) && spanKey(pair.host.span) !== spanKey(pair.device.span);
  table.remove((pair) => isDenied(pair) || (isReplaced(pair) && !confirmed.has(pair)));
  return declared.map(({ found, twins }) => {
    for (const each of twins) if (!pairOf(each).some((pair) => confirmed.has(pair))) judge.enter(meetingOf(each));
    return { found, pairs: unique(twins.flatMap(pairOf)) };
  });
}

/** A type that a kernel takes is graded by what the kernel does with it. Of any other, nothing is known. */
function meetingOf(twins: DeclaredTwins): Meeting {
  const { host, hostType, deviceType, program } = twins;
  const { path } = deviceType.record.span.file;
  const crossing = findCrossing(program?.crossings ?? [], ({ named }) => named.record === deviceType.record);
  const twin = { named: hostType, evidence: IN_CONFIGURATION, sure: true, proven: true };
  if (program && crossing) return kernelMeeting(host, twin, program, { ...crossing, named: deviceType }, path);
  return { ...twins, evidence: IN_CONFIGURATION, program: path, harmOf: () => ({ severity: "error" }) };
}
