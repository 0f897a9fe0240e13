import { namesakesOf } from "../../link/compare/compare";
import { dataIn } from "../../link/compare/shader-data";
import { agreement } from "../../link/judge";
import { Unresolved } from "../../model/certainty";
import { unique } from "../../model/collections";
import type { NamedRecord } from "../../model/types";
import { namedAsItself } from "../../workspace/shaders/shader-view";
import type { HostCandidate } from "./candidates";
import type { BlockRecord } from "./wanted";

/** The part of a block that a host's record fills. */
export interface Part {
  readonly named: NamedRecord;
  /** Where in the block it starts. Its own offsets count from there. */
  readonly startBytes: number;
  /** Undefined where one of the two has no layout. */
  readonly fits: boolean | undefined;
}

/**
 * A struct may be pushed or copied to an offset, beside others. Where that offset is not known, any that makes the two
 * agree will do. Undefined if the struct goes where the block has nothing.
 */
export function partFilledBy(candidate: HostCandidate, wanted: BlockRecord): Part | undefined {
  const { side: host, named: hostType } = candidate.record;
  const partOf = (named: NamedRecord, startBits = 0): Part => ({
    named,
    startBytes: startBits / 8,
    fits: agreement({ host, device: wanted.side, hostType, deviceType: named }),
  });
  const whole = partOf(wanted.named);
  const [ours, theirs] = [host.layoutOf(hostType), wanted.side.layoutOf(wanted.named)];
  const isWholeBlock = !wanted.member || (wanted.form.block.memberNames.length === 1 && !wanted.side.isArrayElement);
  if (!isWholeBlock || ours instanceof Unresolved || theirs instanceof Unresolved) return whole;

  const { engine } = wanted.form.view;
  const members = engine.membersOf(theirs.record);
  const isPush = wanted.storage === "push";
  const firstBits = Math.min(...dataIn(members).map(({ offsetBits }) => offsetBits));
  if (whole.fits && !isPush) return whole;
  const transfers = candidate
    .transfers()
    .filter(({ own }) => (isPush ? own.kind === "push" : own.kind === "part" || own.kind === "root"));
  const known = transfers.flatMap(({ own }) => (own.offset === undefined ? [] : own.offset * 8));
  const isSettled = isPush && known.length > 0 && known.length === transfers.length;
  const [first] = namesakesOf({ layout: ours, measurer: host.measurer }, { layout: theirs, measurer: engine });
  const byName = first && known.length < transfers.length ? [first[1].offsetBits - first[0].offsetBits] : [];
  const starts = isSettled ? known : [0, firstBits, ...known, ...byName];

  const parts = unique(starts).flatMap((startBits): Part[] => {
    const endBits = startBits + ours.sizeBits;
    const isFollowed = transfers.some(({ own, host }) =>
      host.transfers.some(
        ({ kind, offset, type }) =>
          kind === own.kind && type?.key !== own.type?.key && (offset === undefined || offset * 8 >= endBits),
      ),
    );
    const filled = members.filter(({ offsetBits }) => offsetBits >= startBits && (!isFollowed || offsetBits < endBits));
    if (startBits === 0 && filled.length === members.length) return [whole];
    return filled.length > 0 && startBits >= 0
      ? [partOf(namedAsItself(engine.partOf(theirs.record, filled, startBits)), startBits)]
      : [];
  });
  // With nothing to go by, a struct that starts as the block does is taken to be put where the block starts.
  const likeliest =
    !isSettled && first?.[0].offsetBits === 0 && first[1].offsetBits === firstBits && firstBits > 0
      ? parts[1]
      : parts[0];
  return parts.find(({ fits }) => fits) ?? likeliest;
}
