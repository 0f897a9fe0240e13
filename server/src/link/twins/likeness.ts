import { Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import { type RecordType, recordIn } from "../../model/types";
import { normalName } from "../compare/compare";
import { isPadding } from "../compare/leaves";

const AFFIX = /^(t|s|st|type|struct|cl|ocl|opencl|host|cpu|gpu|dev|device|kernel|h|d|32|64|desc|data)$/;

const SIDE = /^(cl|ocl|opencl|host|gpu|device)$/;

const LIBRARY_PREFIX = /^[a-z][a-z\d]{0,2}(?=[A-Z][a-z])/;

const nearNames = new Map<string, string>();
const memberLists = new WeakMap<RecordType, readonly string[]>();

/** A type's name without case, underscores and the affixes that mark a side: `cl_particle_t` and `GpuParticle` agree. */
export function nearName(name: string): string {
  return cached(nearNames, name, () => {
    const words = (name.replace(/OpenCL/g, "Opencl").match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) =>
      word.toLowerCase(),
    );
    while (words.length > 1 && AFFIX.test(words.at(-1) ?? "")) words.pop();
    while (words.length > 1 && AFFIX.test(words[0] ?? "")) words.shift();
    // A library's own prefix comes first, as in `b3GpuBody`.
    return words.filter((word, index) => index === 0 || !SIDE.test(word)).join("");
  });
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

/** A class with virtual functions, or one that owns memory, is not what a program copies to a device. */
export function isBoundToHost(record: RecordType): boolean {
  const body = record.body();
  if (body instanceof Unresolved) return false;
  const ownsMemory = body.fields.some(({ type }) => /^std::(vector|\w+_ptr)</.test(recordIn(type)?.name ?? ""));
  return ownsMemory || body.cpp?.isPolymorphic === true;
}

export interface MemberLikeness {
  /** The share of the longer list that the shorter has too. */
  readonly overlap: number;
  readonly oneHoldsTheOther: boolean;
  readonly sameCount: boolean;
  readonly sameOrder: boolean;
}

export function likenessOf(a: RecordType, b: RecordType): MemberLikeness {
  const [first, second] = [dataMembersOf(a), dataMembersOf(b)];
  const others = new Set(second);
  const common = first.filter((name) => others.has(name)).length;
  return {
    overlap: common / Math.max(first.length, second.length, 1),
    oneHoldsTheOther: common > 0 && common === Math.min(first.length, second.length),
    sameCount: first.length === second.length,
    sameOrder: first.length > 0 && first.join() === second.join(),
  };
}
