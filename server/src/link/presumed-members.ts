import { ifCertain, Unresolved } from "../model/certainty";
import { unique } from "../model/collections";
import type { Member } from "../model/layout";
import { listOf } from "../model/text";
import { type Field, integer, type RecordType, type Type } from "../model/types";
import { compare, type Divergence, normalName } from "./compare/compare";
import { membersIn } from "./compare/shape";
import type { Meeting } from "./judge";
import type { Gap, SideShape } from "./pair";
import type { Side } from "./side";

/** A difference that stays, whatever the members that could not be read are like. */
export interface PresumedMismatch {
  readonly host: SideShape;
  readonly device: SideShape;
  readonly divergence: Divergence;
  /** A sentence on what the numbers rest on. */
  readonly doubt: string;
}

/** What a member that could not be read may be, given its namesake. */
type Guess = (namesake: Member) => Pick<Field, "type" | "alignBits">;

const WORD_BITS = 32;
const MOST_UNKNOWN_TYPES = 3;
const [THREE_WORDS, FOUR_WORDS] = [3 * WORD_BITS, 4 * WORD_BITS];

/** Bytes agree with anything, so only where the members lie can differ. */
function bytes(sizeBits: number): Type {
  return { kind: "array", element: integer("char", true), count: sizeBits / 8 };
}

/** One side may keep the fourth word of a vector in a member of its own. */
function otherVectorBits(sizeBits: number): number {
  if (sizeBits === FOUR_WORDS) return THREE_WORDS;
  return sizeBits === THREE_WORDS ? FOUR_WORDS : sizeBits;
}

const SIZES = [(sizeBits: number) => sizeBits, otherVectorBits];
const ALIGNMENTS = [
  (namesake: Member) => namesake.alignBits,
  (namesake: Member) => Math.min(namesake.alignBits, WORD_BITS),
  (_: Member, sizeBits: number) => ([2 * WORD_BITS, FOUR_WORDS].includes(sizeBits) ? sizeBits : WORD_BITS),
];

const GUESSES = SIZES.flatMap((sizeOf) =>
  ALIGNMENTS.map(
    (alignmentOf): Guess =>
      (namesake) => {
        const sizeBits = sizeOf(namesake.sizeBits);
        return { type: bytes(sizeBits), alignBits: alignmentOf(namesake, sizeBits) };
      },
  ),
);

/**
 * Compares a record that lacks only the types of some members, as when they come from a library that is out of sight or
 * from an option that is made at run time. Each such member is taken to be like its namesake, in each way that may agree.
 */
export function presumedMismatchOf(meeting: Meeting, [gap, other]: readonly Gap[]): PresumedMismatch | undefined {
  if (!gap || other || gap.why.missingName === undefined) return undefined;
  const isHost = gap.side === "host";
  const named = isHost ? meeting.hostType : meeting.deviceType;
  const body = meeting[gap.side].bodyWithUnknownsOf?.(named);
  const twin = body?.assumed.length === 0 ? settledShapeOf(meeting, isHost ? "device" : "host") : undefined;
  if (!body || !twin) return undefined;

  const unknown = body.fields.filter(({ type }) => type.kind === "unknown");
  const namesakeOf = ({ name = "" }: Field): Member | undefined =>
    membersIn(twin).find((member) => normalName(member.name) === normalName(name));
  // Members of one type whose namesakes are of one size get the same guess.
  const kindOf = (field: Field): string => `${field.typeText} ${namesakeOf(field)?.sizeBits}`;
  const kinds = unique(unknown.map(kindOf));
  if (unknown.length === 0 || kinds.length > MOST_UNKNOWN_TYPES || !unknown.every(namesakeOf)) return undefined;

  const names = listOf(unknown.map(({ name }) => `'${name}'`));
  const doubt = `This takes the ${gap.side}'s ${names} to be as on the other side: ${gap.why.reason}.`;
  let likeliest: PresumedMismatch | undefined;
  for (const guesses of choicesOf(kinds.length)) {
    const fields = body.fields.map((field): Field => {
      const guess = unknown.includes(field) ? guesses[kinds.indexOf(kindOf(field))] : undefined;
      const namesake = guess && namesakeOf(field);
      return namesake ? { ...field, ...guess(namesake) } : field;
    });
    const own = shapeIfAny({ ...named.record, body: () => ({ ...body, fields }) }, meeting[gap.side]);
    if (!own) return undefined;
    const [host, device] = isHost ? [own, twin] : [twin, own];
    const divergence = compare(host, device, meeting.code);
    if (!divergence) return undefined;
    likeliest ??= { host, device, divergence, doubt };
  }
  return likeliest;
}

/** Every way to give each of some types one guess. The first has the likeliest for all. */
function choicesOf(count: number): Guess[][] {
  return count === 0 ? [[]] : choicesOf(count - 1).flatMap((others) => GUESSES.map((guess) => [...others, guess]));
}

function shapeIfAny(record: RecordType, { measurer, target }: Side): SideShape | undefined {
  const layout = ifCertain(() => measurer.layoutOf(record));
  return layout && layout.assumed.length === 0 ? { layout, measurer, target } : undefined;
}

/** Undefined if some macro could change it. */
function settledShapeOf(meeting: Meeting, side: Gap["side"]): SideShape | undefined {
  const { measurer, target } = meeting[side];
  const named = side === "host" ? meeting.hostType : meeting.deviceType;
  const layout = meeting[side].layoutOf(named);
  if (layout instanceof Unresolved) return undefined;
  const shape = { layout, measurer, target };
  const { others, free, unknown } = meeting[side].variantsOf(named, shape, shape);
  return others.length === 0 && free.length === 0 && !unknown ? shape : undefined;
}
