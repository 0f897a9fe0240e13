import type { MemberLikeness, Nearness } from "./likeness";

/** What speaks for a host type being a device type's twin, short of a launch or a shared declaration. */
export interface Clues extends MemberLikeness {
  readonly names: "same" | Nearness;
  readonly agrees: boolean;
  /** The two could have agreed but for one member. */
  readonly holdsAlike: boolean;
  /** The host takes its size. */
  readonly isMeasured: boolean;
  readonly isUsed: boolean;
  /** Its name says so. */
  readonly isForDevice: boolean;
  /** Not even its members can be read. */
  readonly isOpaque: boolean;
  readonly memberCount: number;
}

export interface Weight {
  readonly evidence: string;
  readonly sure: boolean;
  readonly score: number;
}

/** Undefined where the clues make no pair. */
export function weigh(clues: Clues): Weight | undefined {
  const kind = clues.names === "same" ? asNamesake(clues) : underAnotherName(clues);
  if (!kind) return undefined;
  const { agrees, isUsed, isMeasured, overlap, inclusion } = clues;
  // Being used, and then fitting, each outweigh a step down in the likeness of names.
  const isPaddedCopy = agrees && inclusion === 1;
  const use = isUsed && (overlap > 0.5 || isPaddedCopy) ? 1.5 : 0;
  const fit = isUsed && agrees && (overlap >= 0.5 || isPaddedCopy) ? 2.5 : 0;
  const tieBreak = overlap * 0.4 + (isMeasured ? 0.3 : 0);
  return { ...kind, score: kind.score + use + fit + tieBreak };
}

const MOSTLY = 0.65;

/** What is left of the likeness of two twins after one mistake, if they had little but their layout in common. */
function mayHaveAgreed({ isMeasured, nearCount, sharedNames, inclusion, holdsAlike }: Clues): boolean {
  return isMeasured && (nearCount || sharedNames > 1 || inclusion > 0.5 || holdsAlike);
}

function asNamesake(clues: Clues): Weight | undefined {
  const { overlap, agrees, isMeasured, isUsed, isOpaque, inclusion, sameCount } = clues;
  const evidence = "the same name and like members";
  const isAlike = overlap >= 0.5 || (isMeasured && inclusion === 1);
  if (overlap > 0.5 || agrees) return { evidence, score: 3, sure: overlap > MOSTLY || isMeasured };
  if ((isAlike && (isMeasured || sameCount)) || mayHaveAgreed(clues))
    return { evidence, score: 3, sure: isMeasured && isAlike };
  // The pair is made so that the reason shows.
  return isUsed && isOpaque ? { evidence: "the same name", score: 3, sure: false } : undefined;
}

function underAnotherName(clues: Clues): Weight | undefined {
  const { names, overlap, agrees, sameOrder, isMeasured, isUsed, sharedNames } = clues;
  // Beside the host's own class of the device's name, this is the one that is sent.
  if (names === "near" && clues.isForDevice && (isMeasured || overlap > 0.5)) {
    const sure = sameOrder || (isMeasured && overlap > MOSTLY);
    return { evidence: "a near name and like members", score: 3.5, sure };
  }
  if (names === "near" && (agrees || sameOrder || (overlap >= 0.5 && isUsed) || mayHaveAgreed(clues))) {
    return { evidence: "a near name and like members", score: 2, sure: sameOrder || (isMeasured && overlap > MOSTLY) };
  }
  if (!isMeasured && !(agrees && isUsed)) return undefined;
  // One member of the same name is no clue on its own.
  if (sameOrder && (clues.memberCount > 1 || names === "variant"))
    return { evidence: "the same members in the same order", score: 1.2, sure: false };
  const isAlike = agrees ? overlap >= 0.5 : overlap > MOSTLY;
  return isAlike && sharedNames >= (names === "variant" ? 2 : 3)
    ? { evidence: "mostly the same members", score: 1, sure: false }
    : undefined;
}
