import { cached } from "../../model/collections";
import type { Entry, Unit } from "../../model/unit";
import type { LibraryTypes } from "./library-types";
import { outerTokensOf } from "./packed-parameters";

/** One cached include's entries by name. */
export type EntryIndex = ReadonlyMap<string, readonly Entry[]>;

export interface IndexedUnit extends Unit {
  readonly indexes: readonly EntryIndex[];
  readonly library: LibraryTypes;
}

/** One meaning that an entry has: the unit that first gave it, and the cached includes that it draws on there. */
interface Meaning {
  readonly unit: IndexedUnit;
  readonly names: ReadonlySet<string>;
  readonly suppliers: readonly EntryIndex[];
  readonly supplies: WeakMap<EntryIndex, boolean>;
}

const MEANINGS_KEPT = 16;
/** Past this, finding what an entry draws on costs more than working it out again. */
const MOST_NAMES = 400;
const unshared = new WeakSet<Entry>();
const meanings = new WeakMap<Entry, Meaning[]>();

/**
 * A header's declaration means the same in every unit where the names that it uses, at any remove, come from the same
 * cached includes. This gives the first such unit, so that a type which a thousand files include is worked out once.
 */
export function firstUnitWithSameMeaning(entry: Entry, unit: IndexedUnit): Unit {
  if (unshared.has(entry)) return unit;
  const known = cached(meanings, entry, () => []);
  const same = known.find((meaning) => holdsIn(meaning, unit));
  if (same) return same.unit;
  const names = namesBehind(entry, unit);
  if (!names || known.length >= MEANINGS_KEPT) unshared.add(entry);
  else {
    const suppliers = unit.indexes.filter((index) => declaresAny(index, names));
    known.push({ unit, names, suppliers, supplies: new WeakMap() });
  }
  return unit;
}

function holdsIn({ unit: first, names, suppliers, supplies }: Meaning, unit: IndexedUnit): boolean {
  // The reason for an unresolved type names the missing headers.
  if (first.missingHeaders.join() !== unit.missingHeaders.join()) return false;
  if (first.library.fingerprint !== unit.library.fingerprint) return false;
  let matched = 0;
  for (const index of unit.indexes) {
    const isSupplier =
      index.size < 32 ? declaresAny(index, names) : cached(supplies, index, () => declaresAny(index, names));
    if (isSupplier && index !== suppliers[matched++]) return false;
  }
  return matched === suppliers.length;
}

function declaresAny(index: EntryIndex, names: ReadonlySet<string>): boolean {
  const [few, many] = index.size < names.size ? [index, names] : [names, index];
  for (const name of few.keys()) if (many.has(name)) return true;
  return false;
}

/** Undefined where a block is involved, since that is expanded with one unit's own macros. */
function namesBehind(entry: Entry, unit: Unit): Set<string> | undefined {
  const names = new Set<string>();
  const reached = new Set([entry]);
  for (const { item } of reached) {
    for (const { kind, text } of outerTokensOf(item)) {
      if (kind === "block" || names.size > MOST_NAMES) return undefined;
      if (kind !== "word" || names.has(text)) continue;
      names.add(text);
      for (const other of unit.entriesNamed(text)) reached.add(other);
    }
  }
  return names;
}
