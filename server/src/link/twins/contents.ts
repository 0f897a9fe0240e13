import { Unresolved } from "../../model/certainty";
import type { NamedRecord } from "../../model/types";
import { isPadding, leavesOf } from "../compare/leaves";
import type { Twins } from "../judge";
import type { Side } from "../side";

/** A member that is added in the middle of a run of floats splits it in three. */
const RUNS_OF_ONE_MISTAKE = 2;

/**
 * Whether two records could have agreed but for one member, whatever their members are called: neither is more than
 * twice the other's size, and they hold the same kinds of scalar in the same order, except at one place.
 */
export function holdAlike({ host, device, hostType, deviceType }: Twins): boolean {
  const [ours, theirs] = [contentsOf(hostType, host), contentsOf(deviceType, device)];
  if (!ours || !theirs || ours.sizeBits > 2 * theirs.sizeBits || theirs.sizeBits > 2 * ours.sizeBits) return false;
  const [shorter, longer] = [ours.runs, theirs.runs].sort((a, b) => a.length - b.length) as [string[], string[]];
  const atStart = countAlike(shorter, longer);
  const common = Math.min(shorter.length, atStart + countAlike(shorter.toReversed(), longer.toReversed()));
  return common > 0 && common >= shorter.length - 1 && common >= longer.length - RUNS_OF_ONE_MISTAKE;
}

function countAlike(shorter: readonly string[], longer: readonly string[]): number {
  const first = shorter.findIndex((kind, at) => kind !== longer[at]);
  return first < 0 ? shorter.length : first;
}

/** Scalars of one kind that follow each other are one run, since one side may have a vector for them. */
function contentsOf(named: NamedRecord, side: Side): { sizeBits: number; runs: string[] } | undefined {
  const layout = side.layoutOf(named);
  if (layout instanceof Unresolved) return undefined;
  const leaves = side.measurer.membersOf(named.record).flatMap((member) => leavesOf(member, side.measurer));
  const runs: string[] = [];
  let end = 0;
  for (const leaf of leaves) {
    // Of a union, the first member counts.
    if (leaf.offsetBits < end || isPadding(leaf.field.name ?? "")) continue;
    end = leaf.offsetBits + leaf.sizeBits;
    const kind = leaf.kind === "any" ? "bytes" : `${leaf.kind} ${leaf.sizeBits}`;
    if (runs.at(-1) !== kind) runs.push(kind);
  }
  return { sizeBits: layout.sizeBits, runs };
}
