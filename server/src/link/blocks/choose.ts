import { bestBy } from "../../model/collections";
import { definitionKey } from "../pair";
import type { Twin } from "../twins/choose";
import type { Candidate, HostRecord, Wanted } from "./block";
import { isNamedForShader, isSlight, type Likeness, likenessOf, recordsWithin } from "./likeness";

/**
 * Chooses the host's twin of a shader's record. No call leads from a buffer to a block, and types' names say little, so
 * the members choose, among the records whose bytes the host hands over.
 */

export interface Chosen extends Omit<Twin, "named"> {
  readonly candidate: Candidate;
}

/** With no twin, `lookAlike` is a record that was passed over though it has like members. */
export interface Choice {
  readonly twins: readonly Chosen[];
  readonly lookAlike?: HostRecord | undefined;
}

/** What the choice may ask beyond the two records. */
export interface Surroundings {
  /** Whether the record agrees with a shader's. Undefined where one has no layout. */
  fits(candidate: Candidate, wanted: Wanted): boolean | undefined;
  /** False if the record is put where the block has nothing. */
  reaches(candidate: Candidate): boolean;
  /** The other shader records that a host's record may be meant for. */
  rivalsFor(candidate: Candidate): readonly Wanted[];
}

interface Weighed extends Likeness {
  readonly candidate: Candidate;
  readonly fits: boolean | undefined;
  readonly score: number;
}

const MOSTLY = 0.6;
const CLOSE = 0.85;

export function chooseTwinsOf(wanted: Wanted, candidates: readonly Candidate[], around: Surroundings): Choice {
  return new Chooser(wanted, around).among(candidates);
}

/** A struct that fills only a stretch of the block is no twin of it, if the struct that holds it has more of the block. */
function isPartOfLiker(part: Weighed, whole: Weighed): boolean {
  if (part.fits !== false || whole.common <= part.common || !whole.candidate.isHandedOver()) return false;
  const held = recordsWithin(whole.candidate.record.named.record);
  return [...held].some((record) => definitionKey({ record }) === part.candidate.record.key);
}

class Chooser {
  constructor(
    private readonly wanted: Wanted,
    private readonly around: Surroundings,
  ) {}

  among(candidates: readonly Candidate[]): Choice {
    const all = candidates.flatMap((each) => this.weigh(each) ?? []).sort((a, b) => b.score - a.score);
    const lookAlike = all.find(({ ofShader, common }) => ofShader >= MOSTLY && common > 1)?.candidate.record;
    const [best, first] = this.firstSettled(all) ?? [];
    if (!first) return { twins: [], lookAlike };
    // One block may be filled from several records: each shader that includes it, or each host, may have its own.
    const others = all
      .filter((each) => each !== best && each.candidate !== first.candidate && this.isTwinToo(each, first.candidate))
      .flatMap((each) => this.settle(each, []) ?? []);
    return { twins: [first, ...others] };
  }

  /** The likest record may turn out to be another block's, and then the next has its turn. */
  private firstSettled(all: readonly Weighed[]): [Weighed, Chosen] | undefined {
    for (const each of all.filter((one) => !all.some((other) => isPartOfLiker(one, other)))) {
      const isPossible = each.fits === false ? this.mayDiffer(each) : this.mayAgree(each);
      const chosen = isPossible ? this.settle(each, all) : undefined;
      if (chosen) return [each, chosen];
    }
    // What would have been the twin had it agreed is still the likeliest, if there is nothing else and it is in order.
    const [only, other] = all.filter(({ candidate, common }) => common > 0 && candidate.isHandedOver());
    const isLeft = only?.fits === false && !other && only.candidate.tie !== undefined && !only.mayBeChance;
    if (!isLeft || only.ofShader < 0.5 || only.inOrder < 1) return undefined;
    if (this.fitsAnyRival(only.candidate) || this.isFarLikerAnother(only)) return undefined;
    return [only, this.chosen(only, false)];
  }

  private fitsAnyRival(candidate: Candidate): boolean {
    return this.around.rivalsFor(candidate).some((rival) => this.around.fits(candidate, rival) !== false);
  }

  private weigh(candidate: Candidate): Weighed | undefined {
    const { record, tie, isNamedWithShader, closeness } = candidate;
    const likeness = likenessOf(record, this.wanted);
    const { common, ofShader, ofHost, inOrder, hasSameNumbers, isNamedAlike, hasSameName } = likeness;
    // Most records stop here, before the host's code is searched for what it does with them.
    const isInOrder = inOrder >= 0.75 && (common > 0 || isNamedAlike || isNamedWithShader);
    const isRegrouped = ((isNamedAlike && common > 0) || likeness.hasSameRun) && tie !== undefined;
    if (ofShader < 0.5 && !isInOrder && !hasSameNumbers && !hasSameName && !isRegrouped) return undefined;
    if (record.side.isBoundToHost(record.named) || !this.around.reaches(candidate)) return undefined;
    const fits = this.around.fits(candidate, this.wanted);
    const clues: [weight: number, share: number | boolean][] = [
      [4, ofShader],
      [2, ofHost],
      [2, inOrder],
      [0.5, hasSameNumbers],
      [1, isNamedAlike],
      [0.25, likeness.sharesSubject],
      [1, fits === true],
      [2, candidate.isHandedOver()],
      [2, tie !== undefined],
      [0.5, closeness],
      [3, isNamedWithShader],
      [this.wanted.storage === "push" ? 1.5 : -1.5, candidate.pushOffsets().length > 0],
    ];
    const score = clues.reduce((sum, [weight, share]) => sum + weight * Number(share), 0);
    return { ...likeness, candidate, fits, score };
  }

  /** A record that agrees, or has no layout, draws no finding. But a wrong pair would claim a check that was not made. */
  private mayAgree(weighed: Weighed): boolean {
    const { candidate, common, ofShader, ofHost, inOrder, hasSameNumbers, isNamedAlike, fits } = weighed;
    const isHandedOver = candidate.isHandedOver();
    if (weighed.hasSameName && fits && isHandedOver) return true;
    const isWholeAndClose = ofShader === 1 && ofHost === 1 && fits === true && candidate.closeness >= CLOSE;
    if (candidate.tie === undefined)
      return (
        ofShader >= MOSTLY && (isNamedAlike || (isHandedOver && (common > 1 || isWholeAndClose) && ofHost >= MOSTLY))
      );
    if (candidate.isNamedWithShader && (common > 0 || inOrder === 1)) return true;
    if (common === 1 && ofHost < 0.5 && !isNamedAlike && this.isPushedForOther(candidate)) return false;
    if (!isHandedOver) return ofShader >= MOSTLY && (isNamedAlike || (common > 1 && ofHost >= MOSTLY));
    if (!fits) return ofShader >= 0.5 && (common > 1 || isNamedAlike || ofHost === 1);
    return (
      ofShader >= 0.5 ||
      (inOrder === 1 && (common > 0 || isNamedAlike)) ||
      (isNamedAlike && common > 0) ||
      ((hasSameNumbers || weighed.hasSameRun) && this.isFree(candidate))
    );
  }

  /** A record that the host only converts before it uploads is no twin, however like it is. */
  private mayDiffer(weighed: Weighed): boolean {
    const { candidate, common, ofShader, ofHost, inOrder, hasSameNumbers, isNamedAlike } = weighed;
    const isSingledOut = isNamedAlike || candidate.isNamedWithShader || this.isPushedForIt(candidate);
    if (weighed.mayBeChance && !isSingledOut) return false;
    // The upload may be out of sight: in a library, or in a branch that only some builds take.
    if (!candidate.isHandedOver())
      return (
        isNamedForShader(candidate.record) &&
        !weighed.mayBeChance &&
        isNamedAlike &&
        common > 2 &&
        ofShader >= 0.75 &&
        ofHost >= MOSTLY
      );
    if (weighed.hasSameName && (hasSameNumbers || (common > 0 && inOrder >= 0.75))) return true;
    if (candidate.tie === undefined) {
      if (isNamedAlike) return common > 1 && ofShader >= MOSTLY;
      // A struct that is called a UBO is some block's twin, and so fewer members show which.
      if (isNamedForShader(candidate.record)) return common > 1 && ofShader >= MOSTLY && ofHost >= MOSTLY;
      return common > 2 && ofShader >= 0.75 && ofHost >= MOSTLY;
    }
    if (common > 1 && (ofShader >= MOSTLY || (ofShader >= 0.5 && ofHost >= MOSTLY))) return true;
    if (isSingledOut)
      return (common > 0 && ofShader >= 0.5 && ofHost >= 0.5) || (common > 0 && inOrder >= 0.75) || hasSameNumbers;
    return common > 0 && (hasSameNumbers || (ofShader === 1 && ofHost === 1));
  }

  /** Whether a record has just the push constants of a shader that is no other stage of this one. */
  private isPushedForOther(candidate: Candidate): boolean {
    const programOf = ({ named }: Wanted): string => named.span.file.path.replace(/\.[^/]*$/, "");
    const isOwner = (rival: Wanted): boolean =>
      rival.storage === "push" &&
      programOf(rival) !== programOf(this.wanted) &&
      likenessOf(candidate.record, rival).ofHost === 1;
    return this.wanted.storage === "push" && this.around.rivalsFor(candidate).some(isOwner);
  }

  private isPushedForIt(candidate: Candidate): boolean {
    return this.wanted.storage === "push" && candidate.pushOffsets().length > 0;
  }

  /** The best record may differ only because it is another block's twin, or because this block has another. */
  private settle(best: Weighed, all: readonly Weighed[]): Chosen | undefined {
    if (best.fits !== false) return this.chosen(best, true);
    const owners = this.ownersOf(best);
    const fitting = all.find(
      (each) => each.fits && this.mayAgree(each) && this.outweighs(each, best, owners.length > 0),
    );
    if (fitting) return this.chosen(fitting, true);
    const { candidate, common, ofShader, ofHost, isNamedAlike } = best;
    if (candidate.isNamedWithShader) return this.chosen(best, true);
    // A large record may have some of a block's names by chance.
    if (ofShader < 1 && ofHost < 0.4 && !isNamedAlike) return undefined;
    const isWholeUbo = ofShader === 1 && ofHost === 1 && isNamedForShader(candidate.record);
    const isSure = common > 1 || isNamedAlike || isWholeUbo || this.isPushedForIt(candidate);
    if (owners.length === 0 && this.isFarLikerAnother(best)) return undefined;
    if (owners.length === 0) return this.chosen(best, isSure);
    // A copy of the block that agrees shows this one to be stale. With no tie, it may be a shader that nothing loads.
    const isCopy = owners.some((owner) => this.isCopyOf(owner));
    if (isCopy && common > 1 && ofShader >= MOSTLY) return this.chosen(best, candidate.tie !== undefined);
    return candidate.tie !== undefined && common > 2 && ofShader >= 0.8 && ofHost >= 0.8
      ? this.chosen(best, false)
      : undefined;
  }

  /** A record that is at fault against its own block has no owner, and is still no twin of one with a few of its names. */
  private isFarLikerAnother({ candidate, ofHost }: Weighed): boolean {
    return this.around.rivalsFor(candidate).some((rival) => {
      const other = likenessOf(candidate.record, rival);
      return other.ofShader >= MOSTLY && other.ofHost >= ofHost + 0.4 && !this.isCopyOf(rival);
    });
  }

  private isCopyOf({ labels }: Wanted): boolean {
    return labels.some((label) => this.wanted.labels.includes(label));
  }

  /** Whether a record that agrees is the likelier twin than one that is more alike and differs. */
  private outweighs(fitting: Weighed, differing: Weighed, isDifferingTaken: boolean): boolean {
    const [ours, theirs] = [fitting.candidate, differing.candidate];
    if (theirs.isNamedWithShader) return ours.isNamedWithShader;
    if (!theirs.isHandedOver()) return true;
    // Another back end of the program may name the same operations, and hand over structs with some of their members.
    const isLiker = fitting.ofShader > differing.ofShader && fitting.ofHost >= differing.ofHost;
    if (isLiker && (theirs.tie === undefined || isSlight(differing))) return true;
    if (theirs.tie !== undefined && ours.tie === undefined) return false;
    if (theirs.tie === undefined && ours.closeness < theirs.closeness && !isDifferingTaken) return false;
    // An unused form for the device, beside the one that is uploaded, proves nothing.
    if (!ours.isHandedOver()) return isDifferingTaken;
    // The host's own form of the data has the device's members among many others.
    if (differing.ofHost < MOSTLY && fitting.ofHost > differing.ofHost && fitting.ofShader >= 0.5) return true;
    const isTaken = this.ownersOf(fitting).length > 0;
    if (isTaken !== isDifferingTaken) return isDifferingTaken;
    const isWhole = ({ ofShader, ofHost }: Likeness): boolean => ofShader === 1 && ofHost === 1;
    if (isWhole(differing) && !isTaken && !isWhole(fitting)) return fitting.isNamedAlike && !differing.isNamedAlike;
    return fitting.ofShader >= 0.5 || fitting.hasSameNumbers;
  }

  /** The other shader records that a host's record agrees with, and is at least as like. */
  private ownersOf({ candidate, ofShader, ofHost }: Weighed): Wanted[] {
    return this.around.rivalsFor(candidate).filter((rival) => {
      const other = likenessOf(candidate.record, rival);
      const isWhole = other.ofHost >= 0.5 && other.ofShader >= MOSTLY;
      const isAsLike = other.ofShader + other.ofHost >= ofShader + ofHost || (other.hasSameNumbers && other.common > 0);
      return (isWhole || other.hasSameNumbers) && isAsLike && this.around.fits(candidate, rival) === true;
    });
  }

  /** Whether no other shader record has members in common with a host's. */
  private isFree(candidate: Candidate): boolean {
    const isOwner = (rival: Wanted): boolean => likenessOf(candidate.record, rival).ofHost >= MOSTLY;
    return !this.around.rivalsFor(candidate).some(isOwner);
  }

  private isTwinToo(other: Weighed, first: Candidate): boolean {
    const { candidate, fits, common, ofShader, ofHost } = other;
    if (candidate.isNamedWithShader) return fits === false ? this.mayDiffer(other) : this.mayAgree(other);
    const isOfAnotherHost = candidate.record.named.span.file !== first.record.named.span.file;
    const isCopy = ofShader === 1 && ofHost === 1 && common > 1 && candidate.isHandedOver();
    return (
      isCopy && isOfAnotherHost && candidate.tie !== undefined && (fits === true || this.ownersOf(other).length === 0)
    );
  }

  private chosen({ candidate, common, isNamedAlike, hasSameName }: Weighed, sure: boolean): Chosen {
    const clues = [
      [candidate.isNamedWithShader, "its size is given with the shader"],
      [this.isPushedForIt(candidate), "pushed, with like members"],
      [isNamedAlike && common > 0, "a like name and like members"],
      [common > 0, "like members"],
      [hasSameName, "the same name"],
      [true, "the same numbers in the same order"],
    ] as const;
    const [[, clue] = clues[5]] = bestBy(clues, ([holds]) => Number(holds));
    const evidence = candidate.tie === undefined ? clue : `${clue}; the host ${candidate.tie}`;
    return { candidate, evidence, sure, proven: candidate.isNamedWithShader };
  }
}
