import type { Place } from "../../index/types";
import { bestBy, groupBy } from "../../model/collections";
import type { Span } from "../../model/source";

/** The account of a run is a list of entries: one for each thing that crosses, checked or not. It is plain data. */

export interface Entry {
  /** A `type` is the device's; its twins are in the pairs. A `file` is device code in a language that is not read. */
  readonly kind: "type" | "kernel" | "import" | "file";
  readonly name: string;
  readonly place: Location;
  /** Only what was checked in full can `agree`. */
  readonly status: "agree" | "differ" | "unchecked";
  /** Every `unchecked` entry has one, and so has one that differs in a part and was not checked in another. */
  readonly omission?: Omission | undefined;
}

/** A place, with its line and its column. Both count from 1. */
export interface Location extends Place {
  readonly line: number;
  readonly column: number;
}

/** Why something was not checked, or not in full. */
export interface Omission {
  /** A clause that suits one entry or many. Entries with the same cause are shown together. */
  readonly cause: string;
  /** What is particular to this entry. */
  readonly detail?: string | undefined;
  /** What the user can do about it, in whole sentences. It is the same for all entries with this cause. */
  readonly nextStep: string;
  /** Some of it was checked. */
  readonly isPartial?: boolean | undefined;
  /** This build does not have it at all, so another variant may check it. */
  readonly isOutsideBuild?: boolean | undefined;
  /** The configuration accepts that. It is still counted, but is not shown and fails no run. */
  readonly isAccepted?: boolean | undefined;
}

/** An entry that was not checked, or not in full. */
export type Unchecked = Entry & { readonly omission: Omission };

export function locationOf({ file, offset, length }: Span): Location {
  return { path: file.path, offset, length, ...file.positionAt(offset) };
}

export function entryOf(
  kind: Entry["kind"],
  { name, span }: { readonly name: string; readonly span: Span },
  { differs = false, omission }: { readonly differs?: boolean; readonly omission?: Omission | undefined },
): Entry {
  const entry = { kind, name, place: locationOf(span), omission };
  if (differs) return { ...entry, status: "differ" };
  return { ...entry, status: omission ? "unchecked" : "agree" };
}

/** One macro call can define several things, so the place alone does not tell them apart. */
export function keyOf({ name, place }: { readonly name: string; readonly place: Place }): string {
  return `${place.path}:${place.offset} ${name}`;
}

export function uncheckedIn(account: readonly Entry[]): Unchecked[] {
  return account.filter((entry): entry is Unchecked => entry.omission !== undefined);
}

export function unacceptedIn(account: readonly Entry[]): Unchecked[] {
  return uncheckedIn(account).filter(({ omission }) => !omission.isAccepted);
}

export function reasonOf({ cause, detail }: Omission): string {
  return detail ? `${cause}: ${detail}` : cause;
}

/** How many things of a kind there are, and how many of them were checked in full. */
export function tallyOf(account: readonly Entry[], kind: Entry["kind"]): { all: number; checked: number } {
  const entries = account.filter((entry) => entry.kind === kind);
  return { all: entries.length, checked: entries.length - uncheckedIn(entries).length };
}

const STATUS_RANK: Readonly<Record<Entry["status"], number>> = { agree: 0, unchecked: 1, differ: 2 };

/** Each thing once, as it fares worst in the builds that have it, and in the order of the files. */
export function merged(entries: readonly Entry[]): Entry[] {
  const groups = groupBy(entries, (entry) => `${entry.kind} ${keyOf(entry)}`);
  const worst = Array.from(groups.values(), (all): Entry => {
    const same = bestBy(all, ({ omission }) => (omission?.isOutsideBuild ? 0 : 1));
    const [entry = all[0]] = bestBy(same, ({ status }) => STATUS_RANK[status]);
    return { ...entry, omission: uncheckedIn(same)[0]?.omission };
  });
  return worst.sort(({ place: a }, { place: b }) => {
    if (a.path === b.path) return a.offset - b.offset;
    return a.path < b.path ? -1 : 1;
  });
}
