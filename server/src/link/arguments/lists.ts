import { UNKNOWN_TYPE } from "../../index/types";
import { cached, groupBy } from "../../model/collections";
import { type Arm, areOfOneCall, liesWithin, mayBeAlternatives } from "../calls/effects";
import type { LinkedBinding } from "../calls/linker";
import type { Origin } from "../calls/values";

/** The bindings that one run makes for one handle on one way, and so for one and the same kernel. */
export type ArgumentList = readonly LinkedBinding[];

/** For each binding, the list of those that are made whenever it is. */
export function listsIn(bindings: readonly LinkedBinding[]): ReadonlyMap<LinkedBinding, ArgumentList> {
  const ids = new Map<Origin, number>();
  const idOf = (origin: Origin): string | number => {
    if (origin.kind !== "stored") return cached(ids, origin, () => ids.size);
    // Each use of a pointer of which nothing is known has a root of its own, so there the name has to tell.
    const { key, root, name, indexedBy } = origin.cell;
    return `${root.kind === "outside" ? name + key.slice(root.id.length) : key} ${indexedBy}`;
  };
  // A function whose callers are out of sight still has its list, for whichever kernel they choose.
  const settled = bindings.filter(
    ({ isArgumentOpen, isCovered, isConverted, index }) =>
      !isArgumentOpen && !isCovered && !isConverted && index !== undefined,
  );
  const groups = groupBy(settled, ({ root, handle, presumed, handleName }) =>
    [root, handle?.map(idOf) ?? handleName, presumed && idOf(presumed)].join(" "),
  );
  const lists = new Map<LinkedBinding, ArgumentList>();
  for (const series of [...groups.values()].flatMap(seriesIn)) {
    const entries = new Map(series.map((each) => [each, entryFor(each, series)]));
    const byArm = new Map<Arm | undefined, ArgumentList>();
    const listOn = (arm: Arm | undefined): ArgumentList =>
      [...entries.values()].filter((each) => liesWithin(arm, each.arm));
    for (const [binding, { arm }] of entries)
      lists.set(
        binding,
        cached(byArm, arm, () => listOn(arm)),
      );
  }
  return lists;
}

/** Where one call may set an argument in several ways, as overloads do, it sets it for sure, but to something unknown. */
function entryFor(binding: LinkedBinding, series: readonly LinkedBinding[]): LinkedBinding {
  const ways = series.filter(
    (each) => each.index === binding.index && areOfOneCall(each, binding) && mayBeAlternatives(each.arm, binding.arm),
  );
  if (ways.length === 0) return binding;
  let { arm } = binding;
  while (arm && !ways.every((each) => liesWithin(each.arm, arm))) arm = arm.outer;
  return { ...binding, arm, given: { form: "bytes", name: "", type: UNKNOWN_TYPE } };
}

/** Where the indices start again on the same way, the handle may have become another kernel. */
function seriesIn(bindings: readonly LinkedBinding[]): LinkedBinding[][] {
  const all: LinkedBinding[][] = [];
  for (const binding of bindings) {
    const series = all.at(-1);
    const first = series?.[0];
    const startsAgain = first && (binding.index ?? 0) <= (first.index ?? 0) && liesWithin(binding.arm, first.arm);
    if (series && !startsAgain) series.push(binding);
    else all.push([binding]);
  }
  return all;
}

/** The list with one binding for each index, in order. Undefined if it leaves out more than one. */
export function inOrder(list: ArgumentList): ArgumentList | undefined {
  const ordered = [...new Map(list.map((each) => [each.index, each])).values()];
  ordered.sort((a, b) => (a.index ?? 0) - (b.index ?? 0));
  return (ordered.at(-1)?.index ?? 0) <= ordered.length ? ordered : undefined;
}

/** The first index that an ordered list does not set. */
export function firstUnsetIn(list: ArgumentList): number {
  const gap = list.findIndex(({ index }, at) => index !== at);
  return gap < 0 ? list.length : gap;
}
