import { cached } from "../../../model/collections";
import type { Source } from "../../../model/source";
import type { NamedRecord, RecordType } from "../../../model/types";
import { scanText, wordPattern, wordsIn } from "../../../workspace/text-scan";
import { unqualified, type View } from "../../../workspace/view";

/** How a text uses a type, leaving its definition aside. */
export interface Mentions {
  readonly measured: number;
  readonly other: number;
}

const namesByRecord = new WeakMap<RecordType, Map<string, readonly string[]>>();
const known = new WeakMap<Source, Map<string, Mentions>>();

/** A record's tag and the typedefs that are declared with it or that it was found by. */
export function namesOf({ name, record }: NamedRecord, view: View): readonly string[] {
  return cached(
    cached(namesByRecord, record, () => new Map()),
    name,
    () => findNames(name, record, view),
  );
}

function findNames(name: string, record: RecordType, view: View): string[] {
  const found = [name, record.name].map((each) => unqualified(each).replace(/<.*/s, "")).filter((each) => each !== "");
  const entries = found.flatMap((each) =>
    view.unit.entriesNamed(each).filter(({ item }) => item.tokens.some(({ text }) => text === "{")),
  );
  const aliases = entries.flatMap((entry) => view.recordsOf(entry)).filter((each) => each.record === record);
  return [...new Set([...found, ...aliases.map((alias) => unqualified(alias.name))])];
}

export function mentionsIn(sources: Iterable<Source>, names: readonly string[]): Mentions {
  let measured = 0;
  let other = 0;
  for (const source of sources) {
    for (const name of names.filter((each) => wordsIn(source).has(each))) {
      const mentions = cached(
        cached(known, source, () => new Map()),
        name,
        () => count(scanText(source).code, name),
      );
      measured += mentions.measured;
      other += mentions.other;
    }
  }
  return { measured, other };
}

function count(code: string, name: string): Mentions {
  let measured = 0;
  let other = 0;
  for (const { index } of code.matchAll(new RegExp(wordPattern(name), "g"))) {
    const before = code.slice(Math.max(0, index - 120), index);
    const after = code.slice(index + name.length, index + name.length + 120);
    const isDefinition = /^\s*\{/.test(after) || (/[})]\s*$/.test(before) && /^\s*;/.test(after));
    if (/\bsizeof\s*\(\s*((const|struct|union)\s+)*$/.test(before)) measured++;
    else if (!isDefinition) other++;
  }
  return { measured, other };
}
