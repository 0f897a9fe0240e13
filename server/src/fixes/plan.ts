import { namesakesOf } from "../link/compare/compare";
import { isPadding } from "../link/compare/leaves";
import { membersIn } from "../link/compare/shape";
import type { Mismatch } from "../link/pair";
import { endOf, type Member, roundUp } from "../model/layout";
import { elementOf } from "../model/types";

/** What one host member needs in order to lie where the device has it. */
export interface Adjustment {
  readonly member: Member;
  /** Its type follows the platform, where the device's always has 64 bits. */
  readonly widen: boolean;
  readonly alignBits: number | undefined;
  /** The same move, as explicit padding in front of it. */
  readonly gapBits: number;
}

export interface Plan {
  readonly adjustments: readonly Adjustment[];
  /** What the host's record then still lacks at its end. */
  readonly tailBits: number;
  /** The alignment that would add that tail. */
  readonly recordAlignBits: number;
}

const FOLLOWS_PLATFORM = /^((un)?signed )?long( int)?(\[\d+\])*$/;

/** Walks the host's members towards the device's offsets. Undefined unless the two hold the same data in the same order. */
export function planFor({ host, device }: Mismatch): Plan | undefined {
  const dataOf = (members: readonly Member[]): Member[] => members.filter(({ name }) => !isPadding(name));
  const [ours, theirs] = [dataOf(membersIn(host)), dataOf(membersIn(device))];
  const namesakes = namesakesOf(host, device);
  const isInOrder = ours.every((member, index) => (namesakes.get(member) ?? theirs[index]) === theirs[index]);
  // A shader's block may declare only the first members.
  const hasAll = ours.length === theirs.length || (device.layout.record.isBlock && ours.length > theirs.length);
  if (!hasAll || !isInOrder) return undefined;

  const adjustments: Adjustment[] = [];
  // A class's own members start after what it inherits.
  const inherited = membersIn(host).filter(
    ({ offsetBits }) => offsetBits < (host.layout.placements[0]?.offsetBits ?? Number.POSITIVE_INFINITY),
  );
  const indexes = new Map(ours.map(({ field }, index) => [field, index] as const).reverse());
  const isAstray = (member: Member): boolean =>
    (theirs[ours.indexOf(member)] ?? member).offsetBits !== member.offsetBits;
  const moved = inherited.some(isAstray) ? inherited.splice(inherited.findIndex(isAstray)) : [];
  // A base from another file may be a library's.
  if (moved.some(({ field }) => field.span.file !== host.layout.record.span.file)) return undefined;
  let endBits = Math.max(0, ...inherited.map(endOf));
  let alignBits = Math.max(8, ...inherited.map((member) => member.alignBits));
  for (const placement of [...moved, ...host.layout.placements]) {
    const index = indexes.get(placement.field) ?? -1;
    const [member, twin] = [ours[index], theirs[index]];
    const widen =
      twin !== undefined && FOLLOWS_PLATFORM.test(placement.field.typeText) && twin.sizeBits === 2 * placement.sizeBits;
    const ownAlignBits = widen ? (host.target.scalars["long long"]?.alignBits ?? 64) : placement.alignBits;
    const naturalBits = roundUp(endBits, ownAlignBits);
    const offsetBits = twin?.offsetBits ?? naturalBits;
    if (offsetBits < naturalBits || placement.field.widthBits !== undefined) return undefined;
    const needed =
      offsetBits > naturalBits
        ? alignmentReaching(endBits, offsetBits, twin?.alignBits ?? 8, device.layout.alignBits)
        : undefined;
    if (member && (widen || offsetBits > naturalBits))
      adjustments.push({
        member,
        widen,
        alignBits: needed,
        gapBits: offsetBits > naturalBits ? offsetBits - endBits : 0,
      });
    endBits = offsetBits + (endOf(placement) - placement.offsetBits) * (widen ? 2 : 1);
    alignBits = Math.max(alignBits, ownAlignBits);
  }
  const tailBits = roundUp(endBits, alignBits) < device.layout.sizeBits ? device.layout.sizeBits - endBits : 0;
  return { adjustments, tailBits, recordAlignBits: device.layout.alignBits };
}

/** An alignment that moves a member from one offset to another: the device's own for it, or else the strictest that does. */
function alignmentReaching(fromBits: number, toBits: number, ownBits: number, recordBits: number): number | undefined {
  const reaches = (alignBits: number): boolean => roundUp(fromBits, alignBits) === toBits;
  if (reaches(ownBits)) return ownBits;
  for (let alignBits = recordBits; alignBits >= 8; alignBits /= 2) if (reaches(alignBits)) return alignBits;
  return undefined;
}

export function isSigned({ field }: Member): boolean {
  const element = elementOf(field.type);
  return element.kind === "integer" && element.signed;
}
