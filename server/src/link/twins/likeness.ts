import { cached } from "../../model/collections";
import type { RecordType } from "../../model/types";
import { API_WORDS } from "../../targets/registry";
import { normalName } from "../compare/compare";
import { isPadding } from "../compare/leaves";

/** Words that say which side a type is for. */
const SIDE_WORDS = new Set([...API_WORDS, "host", "gpu", "device"]);
/** At either end of a name, these say nothing of what the type holds. */
const AFFIXES = new Set([...SIDE_WORDS, ..."t s st type struct cpu dev kernel h d 32 64 desc data".split(" ")]);

/** A first word of up to three characters, in lower case before a capital, stands in for a namespace. */
const LIBRARY_PREFIX = /^[a-z][a-z\d]{0,2}(?=[A-Z][a-z])/;

const nearNames = new Map<string, string>();
const memberLists = new WeakMap<RecordType, readonly string[]>();

/** A type's name without case, underscores and the affixes that mark a side: `cl_particle_t` and `GpuParticle` agree. */
export function nearName(name: string): string {
  return cached(nearNames, name, () => {
    const words = wordsOf(name);
    while (words.length > 1 && AFFIXES.has(words.at(-1) ?? "")) words.pop();
    while (words.length > 1 && AFFIXES.has(words[0] ?? "")) words.shift();
    // A library's own prefix comes first, as in `b3GpuBody`.
    return words.filter((word, index) => index === 0 || !SIDE_WORDS.has(word)).join("");
  });
}

/** In lower case. An API's name is one word, whatever its capitals. */
function wordsOf(name: string): string[] {
  const words: string[] = [];
  for (const part of name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []) {
    const joined = `${words.at(-1) ?? ""}${part}`.toLowerCase();
    if (API_WORDS.includes(joined)) words.splice(-1, 1, joined);
    else words.push(part.toLowerCase());
  }
  return words;
}

/**
 * `prefixed` names are near but for a library's prefix, as `btFace` and `b3Face` are. A `variant` only adds a word to
 * the other's near name, as `job_fast_t` does to `job_t`.
 */
export type Nearness = "near" | "prefixed" | "variant" | "unrelated";

export function nearnessOf(names: readonly string[], others: readonly string[]): Nearness {
  const pairs = names.flatMap((name) => others.map((other) => [nearName(name), nearName(other)] as const));
  if (pairs.some(([a, b]) => a === b)) return "near";
  const bare = (name: string): string => nearName(name.replace(LIBRARY_PREFIX, ""));
  if (names.some((name) => others.some((other) => bare(name) === bare(other)))) return "prefixed";
  const addsTo = (long: string, short: string): boolean => long.startsWith(short) || long.endsWith(short);
  return pairs.some(([a, b]) => addsTo(a, b) || addsTo(b, a)) ? "variant" : "unrelated";
}

export function dataMembersOf(record: RecordType): readonly string[] {
  return cached(memberLists, record, () =>
    record
      .memberNames()
      .filter((name) => !isPadding(name))
      .map(normalName),
  );
}

export interface MemberLikeness {
  /** The share of the longer list that the shorter has too. */
  readonly overlap: number;
  /** The share of the shorter list that the longer has too. Adding members to one side never lowers it. */
  readonly inclusion: number;
  readonly sameCount: boolean;
  readonly sameOrder: boolean;
}

export function likenessOf(a: RecordType, b: RecordType): MemberLikeness {
  const [first, second] = [dataMembersOf(a), dataMembersOf(b)];
  const others = new Set(second);
  const common = first.filter((name) => others.has(name)).length;
  return {
    overlap: common / Math.max(first.length, second.length, 1),
    inclusion: common / Math.max(Math.min(first.length, second.length), 1),
    sameCount: first.length === second.length,
    sameOrder: first.length > 0 && first.join() === second.join(),
  };
}
