import { createHash } from "node:crypto";
import { NO_ASSUMPTIONS } from "../../model/certainty";
import { cached, groupBy } from "../../model/collections";
import { endOf, type Measurer, type Member, type RecordLayout } from "../../model/layout";
import { type NamedRecord, namedRecordIn, type RecordType, type Type, withoutAliases } from "../../model/types";
import { compatible, isPadding, type Leaf, leavesOf } from "./leaves";

/** A record on one target. */
export interface Shape {
  readonly layout: RecordLayout;
  readonly measurer: Measurer;
}

/** The first place at which two records part. Either member is absent only where just the sizes differ. */
export type Divergence =
  | { readonly kind: "offset" | "width"; readonly host: Member; readonly device: Member }
  | {
      readonly kind: "content";
      readonly host: Member;
      readonly device: Member;
      readonly hostLeaf: Leaf;
      readonly deviceLeaf: Leaf;
    }
  | { readonly kind: "inner"; readonly host: Member; readonly device: Member; readonly inner: Divergence }
  | { readonly kind: "size"; readonly host: Member | undefined; readonly device: Member | undefined };

export interface NestedPair {
  readonly hostMember: Member;
  readonly host: NamedRecord;
  readonly device: NamedRecord;
  readonly isArray: boolean;
}

export function normalName(name: string): string {
  return name.replace(/^m_/, "").replaceAll("_", "").toLowerCase();
}

export function membersIn({ layout, measurer }: Shape): readonly Member[] {
  return measurer.membersOf(layout.record);
}

export function shapeOf(record: RecordType, { measurer }: Shape): Shape {
  return { layout: measurer.layoutOf(record), measurer };
}

const divergences = new WeakMap<RecordType, WeakMap<RecordType, Divergence | null>>();

/** Undefined if each side reads from the bytes what the other put there. */
export function compare(host: Shape, device: Shape): Divergence | undefined {
  if (fingerprintOf(host) === fingerprintOf(device)) return undefined;
  const known = cached(divergences, host.layout.record, () => new WeakMap());
  return cached(known, device.layout.record, () => firstDivergence(host, device) ?? null) ?? undefined;
}

function firstDivergence(host: Shape, device: Shape): Divergence | undefined {
  const namesakes = namesakesOf(host, device);
  const found = firstConflict(host, device);
  // Where a member has moved, that says more than what now lies in its place.
  const moved = found && [...namesakes].find(([, theirs]) => theirs === found.device);
  const conflict = moved && compareNamesakes(...moved, host, device)?.kind === "offset" ? undefined : found;
  for (const member of membersIn(host)) {
    const namesake = namesakes.get(member);
    const divergence = namesake && compareNamesakes(member, namesake, host, device);
    if (divergence) return divergence;
    if (conflict?.host === member) return conflict;
  }
  const shorterBits = Math.min(host.layout.sizeBits, device.layout.sizeBits);
  if (host.layout.sizeBits === device.layout.sizeBits) return undefined;
  const beyond = (shape: Shape): Member | undefined =>
    membersIn(shape).find((member) => endOf(member) > shorterBits && !isPadding(member.name));
  return { kind: "size", host: beyond(host), device: beyond(device) };
}

/** For each host member, the device's member of the same name, ignoring case and underscores. */
export function namesakesOf(host: Shape, device: Shape): Map<Member, Member> {
  const byName = (shape: Shape) =>
    groupBy(
      membersIn(shape).filter(({ name }) => !isPadding(name)),
      ({ name }) => normalName(name),
    );
  const devices = byName(device);
  const namesakes = new Map<Member, Member>();
  for (const [key, members] of byName(host)) {
    const others = devices.get(key) ?? [];
    const isOnlyOne = members.length === 1 && others.length === 1;
    for (const member of members) {
      const namesake = others.find(({ name }) => isOnlyOne || name === member.name);
      if (namesake) namesakes.set(member, namesake);
    }
  }
  return namesakes;
}

/** The records that the two hold in corresponding members. */
export function nestedPairs(host: Shape, device: Shape): NestedPair[] {
  const [hosts, devices] = [membersIn(host), membersIn(device)];
  if (!devices.some(({ field }) => namedRecordIn(field.type, NO_ASSUMPTIONS))) return [];
  const namesakes = namesakesOf(host, device);
  const taken = new Set(namesakes.values());
  return hosts.flatMap((member, index) => {
    const renamed =
      hosts.length === devices.length && !taken.has(devices[index] as Member) ? devices[index] : undefined;
    const other = namesakes.get(member) ?? renamed;
    return (other && nestedPairOf(member, other)) ?? [];
  });
}

function nestedPairOf(hostMember: Member, deviceMember: Member): NestedPair | undefined {
  const [host, device] = [hostMember, deviceMember].map(({ field }) => namedRecordIn(field.type, NO_ASSUMPTIONS));
  const count = elementCount(hostMember.field.type);
  if (!host || !device || host.span.file.builtIn || count !== elementCount(deviceMember.field.type)) return undefined;
  return { hostMember, host, device, isArray: count !== 1 };
}

function elementCount(type: Type): number {
  const bare = withoutAliases(type);
  return bare.kind === "array" ? (bare.count ?? 0) * elementCount(bare.element) : 1;
}

function compareNamesakes(host: Member, device: Member, hostShape: Shape, deviceShape: Shape): Divergence | undefined {
  if (host.offsetBits !== device.offsetBits) {
    const isNested = hasNested(hostShape, device) || hasNested(deviceShape, host);
    return isNested ? undefined : { kind: "offset", host, device };
  }
  const nested = nestedPairOf(host, device);
  if (nested) {
    const inner = compare(shapeOf(nested.host.record, hostShape), shapeOf(nested.device.record, deviceShape));
    return inner && (inner.kind !== "size" || nested.isArray) ? { kind: "inner", host, device, inner } : undefined;
  }
  if (host.sizeBits === device.sizeBits) return undefined;
  const [hostLeaves, deviceLeaves] = [leavesOf(host, hostShape.measurer), leavesOf(device, deviceShape.measurer)];
  const isOpaque = [hostLeaves[0], deviceLeaves[0]].some((leaf) => !leaf || leaf.kind === "any");
  const sharesWidth = hostLeaves.some((leaf) => leaf.sizeBits === deviceLeaves[0]?.sizeBits);
  return isOpaque || sharesWidth ? undefined : { kind: "width", host, device };
}

/** Whether a record has the other side's member at the right place after all, inside one of its own. */
function hasNested(shape: Shape, wanted: Member, baseBits = 0): boolean {
  return membersIn(shape).some(({ field, offsetBits, sizeBits }) => {
    const type = withoutAliases(field.type);
    const within = wanted.offsetBits - baseBits - offsetBits;
    if (type.kind !== "record" || within < 0 || within >= sizeBits) return false;
    const inner = shapeOf(type, shape);
    const isWanted = (member: Member): boolean =>
      normalName(member.name) === normalName(wanted.name) &&
      baseBits + offsetBits + member.offsetBits === wanted.offsetBits;
    return membersIn(inner).some(isWanted) || hasNested(inner, wanted, baseBits + offsetBits);
  });
}

/** The earliest host member with a scalar where the device has something else. */
function firstConflict(host: Shape, device: Shape): (Divergence & { kind: "content" }) | undefined {
  const fromHost = conflictsOf(host, device).map(({ own, other }) => [own, other] as const);
  const fromDevice = conflictsOf(device, host).map(({ own, other }) => [other, own] as const);
  const [first] = [...fromHost, ...fromDevice].sort(([a], [b]) => a.leaf.offsetBits - b.leaf.offsetBits);
  return (
    first && {
      kind: "content",
      host: first[0].member,
      device: first[1].member,
      hostLeaf: first[0].leaf,
      deviceLeaf: first[1].leaf,
    }
  );
}

interface MemberLeaf {
  readonly member: Member;
  readonly leaf: Leaf;
}

/** The first conflict that walking one side meets, in a list for ease of joining. */
function conflictsOf(own: Shape, other: Shape): { own: MemberLeaf; other: MemberLeaf }[] {
  const overlapping = (shape: Shape, range: Leaf): MemberLeaf[] =>
    membersIn(shape)
      .filter((member) => member.offsetBits < range.offsetBits + range.sizeBits && endOf(member) > range.offsetBits)
      .flatMap((member) => leavesOf(member, shape.measurer, range).map((leaf) => ({ member, leaf })));
  const sameSize = own.layout.sizeBits === other.layout.sizeBits;
  for (const member of membersIn(own)) {
    for (const leaf of leavesOf(member, own.measurer).filter(({ kind }) => kind !== "any")) {
      const others = overlapping(other, leaf);
      const opponent = others.find((each) => each.leaf.kind !== "any");
      if (!opponent || others.some((each) => compatible(leaf, each.leaf) || covers(each.leaf, leaf))) continue;
      // In a union, it is enough that one alternative matches.
      const alternatives = overlapping(own, leaf).map((each) => each.leaf);
      if (alternatives.some((mine) => mine.kind === "any" || others.some((each) => compatible(mine, each.leaf))))
        continue;
      const isPacking = sameSize && tiles(leaf, others);
      const isPackedInto = sameSize && others.length === 1 && tiles(opponent.leaf, overlapping(own, opponent.leaf));
      if (!isPacking && !isPackedInto) return [{ own: { member, leaf }, other: opponent }];
    }
  }
  return [];
}

function covers(wildcard: Leaf, leaf: Leaf): boolean {
  return (
    wildcard.kind === "any" &&
    wildcard.offsetBits <= leaf.offsetBits &&
    wildcard.offsetBits + wildcard.sizeBits >= leaf.offsetBits + leaf.sizeBits
  );
}

/** Whether smaller integers exactly fill a larger one, as `r, g, b, a` do a packed colour. That is done on purpose. */
function tiles(whole: Leaf, parts: readonly MemberLeaf[]): boolean {
  let reached = whole.offsetBits;
  for (const { leaf } of parts) {
    if (leaf.kind === "float" || leaf.kind === "pointer" || leaf.offsetBits !== reached) return false;
    reached += leaf.sizeBits;
  }
  return whole.kind === "integer" && reached === whole.offsetBits + whole.sizeBits;
}

const fingerprints = new WeakMap<RecordType, string>();

/** Equal for two records with the same members, of the same kinds, in the same places. */
export function fingerprintOf({ layout: { record, sizeBits }, measurer }: Shape): string {
  const describe = (type: Type): string => {
    const bare = withoutAliases(type);
    if (bare.kind === "record") return `{${fingerprintOf({ layout: measurer.layoutOf(bare), measurer })}}`;
    if ("element" in bare) return `${describe(bare.element)}*${"count" in bare ? bare.count : bare.kind}`;
    return bare.kind + measurer.extentOf(bare).sizeBits;
  };
  return cached(fingerprints, record, () => {
    const members = measurer
      .membersOf(record)
      .map((member) => `${member.name}@${member.offsetBits}-${endOf(member)} ${describe(member.field.type)}`);
    // Hashed, or records that each hold the one before twice would double in length.
    return createHash("sha1").update(`${sizeBits}: ${members.join()}`).digest("base64");
  });
}
