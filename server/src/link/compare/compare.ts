import { NO_ASSUMPTIONS } from "../../model/certainty";
import { cached, groupBy } from "../../model/collections";
import { endOf, type Member } from "../../model/layout";
import {
  elementOf,
  type NamedRecord,
  namedRecordIn,
  type RecordType,
  recordIn,
  type Type,
  withoutAliases,
} from "../../model/types";
import { type Code, isByteView, isPartOfWord } from "./byte-views";
import { type Conflict, firstConflict } from "./conflicts";
import { tailAfterTag } from "./hoisted";
import { isPadding, leavesOf } from "./leaves";
import { withoutPrefixes } from "./prefixes";
import { dataIn, inOrder, isInShader, isOpenArray, isSpreadOut, neededBitsOf } from "./shader-data";
import { fingerprintOf, membersIn, type Shape, shapeOf } from "./shape";

/** The first place at which two records part. Either member is absent only where just the sizes differ. */
export type Divergence =
  | { readonly kind: "offset" | "width"; readonly host: Member; readonly device: Member }
  | ({ readonly kind: "content" } & Conflict)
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

const TYPE_MARK = /^(?:[bfimnuv]|[fiuv][234]|f[34]x[34]|mat|vec|ui|dw)(?=[A-Z][A-Za-z])/;

/** The same for a shader and its host, either of which may mark its members: `uView` and `g_mView` become `view`. */
export function unmarkedName(name: string): string {
  return normalName(name.replace(/^[gmu](?:_(?=[A-Za-z])|(?=[A-Z][A-Za-z]))/, "").replace(TYPE_MARK, ""));
}

type Divergences = WeakMap<RecordType, WeakMap<RecordType, Divergence | null>>;

const byTypesAlone: Divergences = new WeakMap();
const byCode = new WeakMap<Code, Divergences>();

/** Undefined if each side reads from the bytes what the other put there. With `code`, its views of bytes count. */
export function compare(host: Shape, device: Shape, code?: Code): Divergence | undefined {
  if (fingerprintOf(host) === fingerprintOf(device) || (code && !compare(host, device))) return undefined;
  const divergences = code ? cached(byCode, code, (): Divergences => new WeakMap()) : byTypesAlone;
  const known = cached(divergences, host.layout.record, () => new WeakMap());
  return cached(known, device.layout.record, () => firstDivergence(host, device, code) ?? null) ?? undefined;
}

function firstDivergence(host: Shape, device: Shape, code: Code | undefined): Divergence | undefined {
  const namesakes = namesakesOf(host, device);
  const found = firstConflict(host, device, (conflict) => isByteView(conflict, host, device, namesakes, code));
  // Where a member has moved, that says more than what now lies in its place.
  const moved = found && [...namesakes].find(([, theirs]) => theirs === found.device);
  const conflict = moved && compareNamesakes(...moved, host, device, code)?.kind === "offset" ? undefined : found;
  const counterparts = isInShader(device) ? new Map([...inOrder(host, device, namesakes), ...namesakes]) : namesakes;
  for (const member of membersIn(host)) {
    const namesake = counterparts.get(member);
    const divergence = namesake && compareNamesakes(member, namesake, host, device, code);
    if (divergence) return divergence;
    if (conflict?.host === member) return { kind: "content", ...conflict };
  }
  const shorterBits = Math.min(host.layout.sizeBits, device.layout.sizeBits);
  if (host.layout.sizeBits === device.layout.sizeBits) return undefined;
  if (device.layout.record.isBlock && host.layout.sizeBits >= neededBitsOf(device)) return undefined;
  const renamed = movedInPosition(host, device, namesakes);
  if (renamed) return renamed;
  const beyond = (shape: Shape): Member | undefined =>
    membersIn(shape).find((member) => endOf(member) > shorterBits && !isPadding(member.name));
  return { kind: "size", host: beyond(host), device: beyond(device) };
}

/** Two lists of members that are alike in all but their names stand for each other in order. */
function movedInPosition(host: Shape, device: Shape, namesakes: ReadonlyMap<Member, Member>): Divergence | undefined {
  const [hosts, devices] = [membersIn(host), membersIn(device)];
  if (hosts.length !== devices.length || host.layout.record.isUnion || device.layout.record.isUnion) return undefined;
  const byPlace = hosts.map((member, index) => ({ host: member, device: devices[index] as Member }));
  const areAlike = byPlace.every(
    ({ host, device }) =>
      host.sizeBits === device.sizeBits &&
      !isPadding(host.name) &&
      !isPadding(device.name) &&
      (namesakes.get(host) ?? device) === device,
  );
  const moved = areAlike && byPlace.find(({ host, device }) => host.offsetBits !== device.offsetBits);
  return moved && !namesakes.has(moved.host) ? { kind: "offset", ...moved } : undefined;
}

/** For each host member, the device's member of the same name, ignoring case, underscores and prefixes. */
export function namesakesOf(host: Shape, device: Shape): Map<Member, Member> {
  const keyOf = isInShader(device) ? unmarkedName : normalName;
  const byName = (shape: Shape) => groupBy(dataIn(membersIn(shape)), ({ name }) => keyOf(name));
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
  return withoutPrefixes(namesakes, membersIn(host), membersIn(device));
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
    return (other && !tailAfterTag(member, other, host, device) && nestedPairOf(member, other)) || [];
  });
}

function nestedPairOf(hostMember: Member, deviceMember: Member): NestedPair | undefined {
  const [host, device] = [hostMember, deviceMember].map(({ field }) => namedRecordIn(field.type, NO_ASSUMPTIONS));
  const count = elementCount(hostMember.field.type);
  // A shader's array may be shorter or longer than the host's, and its elements must agree all the same.
  const areLists =
    device?.record.packing !== undefined &&
    [hostMember, deviceMember].every(({ field }) => withoutAliases(field.type).kind === "array");
  if (
    !host ||
    !device ||
    host.span.file.builtIn ||
    device.span.file.builtIn ||
    (count !== elementCount(deviceMember.field.type) && !areLists)
  )
    return undefined;
  return { hostMember, host, device, isArray: count !== 1 || (areLists && isOpenArray(deviceMember)) };
}

function elementCount(type: Type): number {
  const bare = withoutAliases(type);
  return bare.kind === "array" ? (bare.count ?? 0) * elementCount(bare.element) : 1;
}

function compareNamesakes(
  host: Member,
  device: Member,
  hostShape: Shape,
  deviceShape: Shape,
  code: Code | undefined,
): Divergence | undefined {
  if (host.offsetBits !== device.offsetBits) {
    const [tail, record] = [tailAfterTag(host, device, hostShape, deviceShape), recordIn(host.field.type)];
    if (tail && record) {
      const inner = compare(shapeOf(record, hostShape), tail, code);
      return inner && inner.kind !== "size" ? { kind: "inner", host, device, inner } : undefined;
    }
    const isNested = hasNested(hostShape, device) || hasNested(deviceShape, host);
    const isAlternative = spansAsAlternative(host, hostShape, device) || spansAsAlternative(device, deviceShape, host);
    return isNested || isAlternative || isPartOfWord(host, device, code) ? undefined : { kind: "offset", host, device };
  }
  const nested = nestedPairOf(host, device);
  if (nested) {
    const inner = compare(shapeOf(nested.host.record, hostShape), shapeOf(nested.device.record, deviceShape), code);
    return inner && (inner.kind !== "size" || nested.isArray) ? { kind: "inner", host, device, inner } : undefined;
  }
  if (host.sizeBits === device.sizeBits) return undefined;
  if (isInShader(deviceShape) && isSpelledOut(host, hostShape, device)) return undefined;
  if (areArraysOfOneLength(host, device) || isSpreadOut(host, hostShape, device, deviceShape))
    return { kind: "width", host, device };
  const [hostLeaves, deviceLeaves] = [leavesOf(host, hostShape.measurer), leavesOf(device, deviceShape.measurer)];
  const isOpaque = [hostLeaves[0], deviceLeaves[0]].some((leaf) => !leaf || leaf.kind === "any");
  const sharesWidth = hostLeaves.some((leaf) => leaf.sizeBits === deviceLeaves[0]?.sizeBits);
  return isOpaque || sharesWidth ? undefined : { kind: "width", host, device };
}

/** A narrow integer and the padding members after it may spell out a shader's wide one. */
function isSpelledOut(narrow: Member, host: Shape, wide: Member): boolean {
  let end = endOf(narrow);
  for (const member of membersIn(host)) if (member.offsetBits === end && isPadding(member.name)) end = endOf(member);
  const areIntegers = [narrow, wide].every(({ field }) => withoutAliases(field.type).kind === "integer");
  return areIntegers && narrow.sizeBits < wide.sizeBits && end >= endOf(wide);
}

/** Bytes may be the storage of anything, but not where each byte stands against a wider integer. */
function areArraysOfOneLength(host: Member, device: Member): boolean {
  const types = [host.field.type, device.field.type];
  const [ours = 0, theirs] = types.map(elementCount);
  return ours > 1 && ours === theirs && types.every((type) => elementOf(type).kind === "integer");
}

/** A union may name the whole of what the other side names a part of, as `dm` does `d` and `dmin`. */
function spansAsAlternative(member: Member, shape: Shape, part: Member): boolean {
  const isPart = (other: Member): boolean => other.offsetBits === part.offsetBits && endOf(other) === endOf(part);
  return member.offsetBits <= part.offsetBits && endOf(member) >= endOf(part) && membersIn(shape).some(isPart);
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
