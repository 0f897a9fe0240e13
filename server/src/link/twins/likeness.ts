import { cached } from "../../model/collections";
import type { RecordType } from "../../model/types";
import { API_WORDS } from "../../targets/registry";
import { normalName } from "../compare/compare";
import { isPadding } from "../compare/leaves";

/** Words that say which side a type is for. */
const SIDE_WORDS = new Set([...API_WORDS, "host", "gpu", "device"]);
/** At either end of a name, these say nothing of what the type holds. */
const AFFIXES = new Set([...SIDE_WORDS, ..."t s st type struct cpu dev kernel h d 32 64 desc data".split(" ")]);

const nearNames = new Map<string, string>();
const memberLists = new WeakMap<RecordType, readonly string[]>();

/** A type's name without case, underscores and the affixes that mark a side: `cl_particle_t` and `GpuParticle` agree. */
export function nearName(name: string): string {
  return cached(nearNames, name, () => tellingWordsOf(name).join(""));
}

function tellingWordsOf(name: string): string[] {
  const words = wordsOf(name);
  while (words.length > 1 && AFFIXES.has(words.at(-1) ?? "")) words.pop();
  while (words.length > 1 && AFFIXES.has(words[0] ?? "")) words.shift();
  // A library's own prefix comes first, as in `b3GpuBody`.
  return words.filter((word, index) => index === 0 || !SIDE_WORDS.has(word));
}

/** Whether a host's name for a type says that it is meant for a device, as `GpuParticle` does. */
export function namesDevice(name: string): boolean {
  return wordsOf(name).some((word) => word !== "host" && SIDE_WORDS.has(word));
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

/** A `variant` adds to the other's near name, as `job_fast_t` does to `job_t`, or ends in the same word. */
export type Nearness = "near" | "variant" | "unrelated";

export function nearnessOf(names: readonly string[], others: readonly string[]): Nearness {
  const pairs = names.flatMap((name) => others.map((other) => [nearName(name), nearName(other)] as const));
  if (pairs.some(([a, b]) => a === b)) return "near";
  const lastWords = others.map((other) => tellingWordsOf(other).at(-1));
  if (names.some((name) => lastWords.includes(tellingWordsOf(name).at(-1)))) return "variant";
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
  /** How many names both have. One of a single letter, such as `x`, tells nothing and is not counted. */
  readonly sharedNames: number;
  readonly sameCount: boolean;
  /** One list has at most one member more than the other. */
  readonly nearCount: boolean;
  readonly sameOrder: boolean;
}

export function likenessOf(a: RecordType, b: RecordType): MemberLikeness {
  const [first, second] = [dataMembersOf(a), dataMembersOf(b)];
  const others = new Set(second);
  const shared = first.filter((name) => others.has(name));
  const common = shared.length;
  return {
    overlap: common / Math.max(first.length, second.length, 1),
    inclusion: common / Math.max(Math.min(first.length, second.length), 1),
    sharedNames: shared.filter(({ length }) => length > 1).length,
    sameCount: first.length === second.length,
    nearCount: Math.min(first.length, second.length) > 0 && Math.abs(first.length - second.length) <= 1,
    sameOrder: first.length > 0 && first.join() === second.join(),
  };
}
