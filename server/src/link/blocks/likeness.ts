import { Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import { basesOf, type NamedRecord, type RecordType, recordIn } from "../../model/types";
import { unmarkedName } from "../compare/compare";
import { isPadding } from "../compare/leaves";
import { dataIn, scalarsIn } from "../compare/shader-data";
import type { Side } from "../side";
import { nearName } from "../twins/likeness";
import { lastPartOf } from "../twins/stated";
import type { HostRecord, Wanted } from "./block";

/** How alike a host's record and a shader's are, by all but their offsets. Shares go from 0 to 1. */
export interface Likeness {
  /** How many of the shader's members the host has by name. */
  readonly common: number;
  readonly ofShader: number;
  readonly ofHost: number;
  /** The share of the shader's members that the host has in the same order, by name or by the numbers they hold. */
  readonly inOrder: number;
  /** The host's members hold the same numbers as the shader's, one by one, and there are no more. */
  readonly hasSameNumbers: boolean;
  /** The two hold one long run of numbers, however each groups them into members. */
  readonly hasSameRun: boolean;
  readonly isNamedAlike: boolean;
  /** The two types have one name, and that says more than that they are for a shader. */
  readonly hasSameName: boolean;
  /** A word of the host's name is the whole subject of one of the shader's, as `blur` is in `OpBlurConstants`. */
  readonly sharesSubject: boolean;
  /** The names that they share are only those of a vector's lanes, or mostly stand for numbers of another kind. */
  readonly mayBeChance: boolean;
}

/** These say that a type is for a shader, and not what it holds. */
const ROLE_WORDS =
  /ubo|ssbo|sbo|uniforms?|uni(?=[A-Z\d_])|buffer|block|push|const(ant)?s?|param(eter)?s?|data|^vk|^gl\d?|^pc|^[cC][bB](?=[A-Z_])|C[bB]$|[vV]ars$|_op(?=_)/gi;
const FOR_SHADER = /ubo|ssbo|uniform|push_?const|constants|^gpu|gpu$/i;
const LANE = /^[xyzw]$/;
/** Longer lists are compared by their starts. */
const MEMBERS_ALIGNED = 200;

const likenesses = new WeakMap<Wanted, Map<RecordType, Likeness>>();
const withinByRecord = new WeakMap<RecordType, ReadonlySet<RecordType>>();
const namesByRecord = new WeakMap<RecordType, readonly string[]>();

export function likenessOf(host: HostRecord, wanted: Wanted): Likeness {
  const known = cached(likenesses, wanted, () => new Map());
  return cached(known, host.named.record, () => measuredLikeness(host, wanted));
}

function measuredLikeness(host: HostRecord, wanted: Wanted): Likeness {
  const [ours, theirs] = [host.named.record, wanted.named.record];
  const hostNames = namesIn(ours);
  const owed = owedNamesIn(theirs);
  const names = namesIn(theirs).filter((name, at) => at < owed.length || hostNames.includes(name));
  const exact = sharedCount(theirs, ours);
  const extended = exact > 1 ? extendedCount(names, hostNames) : 0;
  const common = Math.min(exact + extended, names.length);
  const [hostMembers, members] = [contentsOf(host.named, host.side), contentsOf(wanted.named, wanted.side)];
  const hostWord = subjectOf(host.named.name);
  const isNamesake = nearName(lastPartOf(host.named.name)) === nearName(wanted.named.name);
  const subjects = wanted.names.map(subjectOf).filter((subject) => subject !== "");
  return {
    common,
    ofShader: common / Math.max(names.length, 1),
    ofHost: Math.min((sharedCount(ours, theirs) + extended) / Math.max(hostNames.length, 1), 1),
    inOrder: longestInOrder(hostMembers, members) / Math.max(Math.min(members.length, MEMBERS_ALIGNED), 1),
    hasSameNumbers:
      members.length === hostMembers.length &&
      members.every(({ numbers }, at) => numbers !== undefined && numbers === hostMembers[at]?.numbers),
    hasSameRun: hasSameRun(hostMembers, members),
    isNamedAlike: isNamesake || subjects.includes(hostWord),
    hasSameName: isNamesake && hostWord !== "",
    sharesSubject: subjects.some((subject) => subject.length > 2 && hostWord.includes(subject)),
    mayBeChance: mayBeChance(hostMembers, members),
  };
}

/** A run of floats alone shows little, since most blocks have nothing else. */
function hasSameRun(hostMembers: readonly Content[], members: readonly Content[]): boolean {
  const runOf = (contents: readonly Content[]): string[] => {
    const runs: { kind: string | undefined; count: number }[] = [];
    for (const { kind, count = 0 } of contents) {
      const last = runs.at(-1);
      if (last && last.kind === kind) last.count += count;
      else runs.push({ kind, count });
    }
    return runs.map(({ kind, count }) => `${count} ${kind}`);
  };
  const [ours, theirs] = [runOf(hostMembers), runOf(members)];
  return theirs.length > 1 && members.length > 3 && ours.join() === theirs.join();
}

/** Whether each of the two has many members that the other lacks. */
export function isSlight({ ofShader, ofHost }: Likeness): boolean {
  return ofShader < 0.75 && ofHost < 0.75;
}

function mayBeChance(hostMembers: readonly Content[], members: readonly Content[]): boolean {
  const hostKinds = new Map(hostMembers.map(({ name, kind }) => [name, kind]));
  const shared = members.filter(({ name }) => hostKinds.has(name));
  const ofOtherKind = shared.filter(({ name, kind }) => kind && (hostKinds.get(name) ?? kind) !== kind);
  return shared.length > 0 && (shared.every(({ name }) => LANE.test(name)) || ofOtherKind.length * 2 > shared.length);
}

/** Whether a type's name says that its bytes are for a shader. */
export function isNamedForShader({ named }: HostRecord): boolean {
  return FOR_SHADER.test(lastPartOf(named.name));
}

/** The names of its members but for padding, in the form in which they are compared. */
export function namesIn(record: RecordType): readonly string[] {
  return cached(namesByRecord, record, () =>
    record
      .memberNames()
      .filter((name) => !isPadding(name))
      .flatMap(namesWithin),
  );
}

/** The same without a run-time array at its end, which a host's header need not have. */
export function owedNamesIn(record: RecordType): readonly string[] {
  const body = record.body();
  const last = body instanceof Unresolved ? undefined : body.fields.at(-1)?.type;
  return last?.kind === "array" && last.count === undefined ? namesIn(record).slice(0, -1) : namesIn(record);
}

/** How many further names stand for each other but for a word that one adds, as `fog` and `fogData` do. */
function extendedCount(names: readonly string[], hostNames: readonly string[]): number {
  const left = new Set(hostNames.slice(0, MEMBERS_ALIGNED).filter((name) => !names.includes(name)));
  const extend = (long: string, short: string): boolean =>
    short.length > 2 && (long.startsWith(short) || long.endsWith(short));
  return names.filter((name) => {
    const other = hostNames.includes(name)
      ? undefined
      : [...left].find((each) => extend(each, name) || extend(name, each));
    return other !== undefined && left.delete(other);
  }).length;
}

/** One vector may stand for several members, as `colourAndAlpha` does. */
export function namesWithin(name: string): string[] {
  return name.split(/(?<=[a-z\d])And(?=[A-Z])|_and_/).map(unmarkedName);
}

/** What a name says that a type holds: `camera` for `CameraUBO`. */
function subjectOf(name: string): string {
  return nearName(lastPartOf(name).replace(ROLE_WORDS, "_")).replace(/s$/, "");
}

/** How many of one record's members the other has, if only inside a member or a base of its own. */
export function sharedCount(record: RecordType, other: RecordType): number {
  const others = new Set(namesIn(other));
  const own = namesIn(record);
  if (own.every((name) => others.has(name))) return own.length;
  for (const inner of recordsWithin(other)) for (const name of namesIn(inner)) others.add(name);
  return own.filter((name) => others.has(name)).length;
}

/** The project's records that one derives from or holds singly, at any depth. */
export function recordsWithin(outer: RecordType): ReadonlySet<RecordType> {
  return cached(withinByRecord, outer, () => {
    const records = new Set([outer]);
    for (const record of records) {
      const body = record.body();
      if (body instanceof Unresolved || records.size > MEMBERS_ALIGNED) continue;
      const held = body.fields.flatMap(({ type }) => (type.kind === "array" ? [] : (recordIn(type) ?? [])));
      for (const inner of [...held, ...basesOf(body)]) if (!inner.span.file.builtIn) records.add(inner);
    }
    records.delete(outer);
    return records;
  });
}

interface Content {
  readonly name: string;
  /** These are undefined where the record has no layout. */
  readonly kind?: string;
  readonly count?: number;
  readonly numbers?: string;
}

const contentsByRecord = new WeakMap<RecordType, readonly Content[]>();

function contentsOf(named: NamedRecord, side: Side): readonly Content[] {
  return cached(contentsByRecord, named.record, () => {
    if (side.layoutOf(named) instanceof Unresolved) return namesIn(named.record).map((name) => ({ name }));
    const members = dataIn(side.measurer.membersOf(named.record));
    return members.map(({ name, field }) => {
      const { kind, count } = scalarsIn(field.type, side.measurer);
      return { name: unmarkedName(name), kind, count, numbers: `${count} ${kind}` };
    });
  });
}

/** The length of the longest common subsequence. */
function longestInOrder(first: readonly Content[], second: readonly Content[]): number {
  const columns = second.slice(0, MEMBERS_ALIGNED);
  let row = new Array<number>(columns.length + 1).fill(0);
  for (const one of first.slice(0, MEMBERS_ALIGNED)) {
    const next = [0];
    for (const [at, other] of columns.entries()) {
      const areAlike = one.name === other.name || (one.numbers !== undefined && one.numbers === other.numbers);
      next.push(areAlike ? (row[at] ?? 0) + 1 : Math.max(next[at] ?? 0, row[at + 1] ?? 0));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}
