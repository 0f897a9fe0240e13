import { type Assumption, describeAssumption, Unresolved, Unsettled } from "../model/certainty";
import type { NamedRecord } from "../model/types";
import { RestsOnFlag, unqualified } from "../workspace/view";
import type { Code } from "./compare/byte-views";
import { compare } from "./compare/compare";
import type { Shape } from "./compare/shape";
import type { Meeting } from "./judge";
import type { Gap, SideShape } from "./pair";
import type { FreeMacro, Side } from "./side";

/** Why a mismatch proves nothing: some setting of the doubtful macros makes the pair agree, or may do so. */
export function excuseFor(meeting: Meeting, host: SideShape, device: SideShape): Gap | undefined {
  const { hostType, deviceType, code } = meeting;
  const gapOn = (side: Gap["side"], why: Unresolved | undefined): Gap | undefined =>
    why && { why, side, target: meeting[side].target };
  const misread =
    gapOn("device", macroAsTag(deviceType, hostType, meeting.host)) ??
    gapOn("host", macroAsTag(hostType, deviceType, meeting.device));
  if (misread) return misread;

  const ours = meeting.host.variantsOf(hostType, host, device);
  const theirs = meeting.device.variantsOf(deviceType, device, host);
  const hosts = [{ shape: host, against: undefined }, ...ours.others];
  const devices = [{ shape: device, against: undefined }, ...theirs.others];
  const excuse = (onHost: Assumption | undefined, onDevice: Assumption | undefined): Gap | undefined =>
    gapOn("host", unsettled(onHost)) ?? gapOn("device", unsettled(onDevice));
  for (const variant of hosts) {
    const fitting = devices.find(({ shape }) => !compare(variant.shape, shape, code));
    if (fitting) return excuse(variant.against, fitting.against);
  }
  if (ours.unknown || theirs.unknown) return excuse(ours.unknown, theirs.unknown);

  // Not every length or type can be tried. The mismatch stands if it is one that those tried leave as it is.
  const movesHost = ({ samples }: FreeMacro): boolean =>
    devices.some(({ shape }) => new Set(samples.map((sample) => placeOfDivergence(sample, shape, code))).size > 1);
  const movesDevice = ({ samples }: FreeMacro): boolean =>
    hosts.some(({ shape }) => new Set(samples.map((sample) => placeOfDivergence(shape, sample, code))).size > 1);
  return excuse(ours.free.find(movesHost)?.against, theirs.free.find(movesDevice)?.against);
}

function unsettled(assumption: Assumption | undefined): Unresolved | undefined {
  if (!assumption) return undefined;
  return new Unsettled(
    `it differs from its twin if ${describeAssumption(assumption)}, but the build may set that otherwise; settle it with -D`,
    assumption,
  );
}

/** In `typedef struct ALIGNED { ... } T`, a side that lacks the macro takes it for a tag. The other side shows what it is. */
function macroAsTag(named: NamedRecord, twin: NamedRecord, twinSide: Side): Unresolved | undefined {
  const tag = unqualified(named.record.name);
  const isMacroThere =
    tag !== unqualified(named.name) && tag !== unqualified(twin.record.name) && twinSide.definesMacro?.(tag);
  if (!isMacroThere) return undefined;
  return new Unresolved(`'${tag}' is a macro where its twin is read, and nothing defines it here`, tag);
}

function placeOfDivergence(host: Shape, device: Shape, code: Code | undefined): string {
  const divergence = compare(host, device, code);
  if (!divergence) return "nowhere";
  if (divergence.kind === "size") return `${host.layout.sizeBits} ${device.layout.sizeBits}`;
  const members = [divergence.host, divergence.device];
  return members.map(({ name, offsetBits, sizeBits }) => `${name} ${offsetBits} ${sizeBits}`).join();
}

/** A doubtful flag excuses nothing where the pair differs with it and without. The sides are then those without. */
export function unlessAlwaysApart(
  host: SideShape | Gap,
  device: SideShape | Gap,
  code: Code | undefined,
): [SideShape | Gap, SideShape | Gap] {
  if (!("why" in host || "why" in device)) return [host, device];
  const [hosts, devices] = [candidatesOf(host), candidatesOf(device)];
  const mayAgree = hosts.some((ours) => devices.some((theirs) => !compare(ours, theirs, code)));
  return hosts[0] && devices[0] && !mayAgree ? [hosts[0], devices[0]] : [host, device];
}

/** Every layout that a side may have under the flags of the build's scripts. None if one is not known. */
function candidatesOf(side: SideShape | Gap): SideShape[] {
  if (!("why" in side)) return [side];
  const candidates = side.why instanceof RestsOnFlag ? side.why.candidates : [];
  const shapes = candidates.flatMap(({ view, layout }) =>
    layout instanceof Unresolved ? [] : { layout, measurer: view.engine, target: side.target },
  );
  return shapes.length === candidates.length ? shapes : [];
}
