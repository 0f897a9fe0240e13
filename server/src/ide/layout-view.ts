import { type PictureOptions, pictureOf } from "../display/picture";
import type { Picture } from "../display/picture-data";
import type { Pair } from "../link/pair";
import type { Span } from "../model/source";
import { recordOf } from "./hover";
import { answerFor, type Defined, type OpenFile } from "./open-file";
import { isResolved } from "./typing";

/** Gives the byte maps of a file's types, and keeps the last one while its type is half typed. */
export class PictureKeeper {
  private last: { readonly type: Defined; readonly pair: Pair | undefined } | undefined;
  private isKeeping = false;

  /** Of the type that is named or defined at a place. */
  pictureAt(open: OpenFile, offset: number, placeOf: PictureOptions["placeOf"]): Picture | undefined {
    const { project } = open;
    const found = typeAt(open, offset);
    const isBroken = !found || !isResolved(found);
    const kept = isBroken && this.isLastAt(open, offset, found) ? this.last : undefined;
    const type = kept?.type ?? found;
    this.isKeeping = kept !== undefined;
    if (!type) return undefined;

    const pair = kept ? kept.pair : open.shownPairingsOf(type.record)[0]?.pair;
    if (!isBroken) this.last = { type, pair };
    const isStale = kept !== undefined || (pair !== undefined && (!project.isAnalysed || open.isStale(pair)));
    const placeNow = (span: Span): ReturnType<typeof placeOf> => {
      const now = open.now(span);
      return now && placeOf(now);
    };
    const options = { cacheLine: open.settings.layoutView.cacheLine, placeOf: placeNow };
    // A pair is drawn from its own layouts, so what is unresolved about the half-typed text is no news.
    const picture = pictureOf(
      type.name || "(unnamed)",
      isStale && pair?.comparisons.size ? [] : type.answers,
      pair,
      options,
    );
    return isStale ? { ...picture, isStale } : picture;
  }

  /** Typing has stopped, so what is still unresolved is meant. True if that takes a picture away. */
  settle(): boolean {
    const { isKeeping } = this;
    if (isKeeping) this.last = undefined;
    this.isKeeping = false;
    return isKeeping;
  }

  /** Whether the type that was last drawn is the one at a place, or was until an edit broke it. */
  private isLastAt(open: OpenFile, offset: number, found: Defined | undefined): boolean {
    const record = this.last?.type.record;
    const start = record && open.now(record.span);
    if (!record || !start || !open.project.typing.isGoingOn) return false;
    if (found?.record.span.file === start.file && found.record.span.offset === start.offset) return true;
    const end = open.now(record.end)?.offset ?? Number.POSITIVE_INFINITY;
    const isInside = start.file === open.file && start.offset <= offset && offset <= end;
    return isInside && open.project.typing.isStillCode(record.span);
  }
}

function typeAt(open: OpenFile, offset: number): Defined | undefined {
  const named = namedAt(open, offset);
  // A record with no name is best seen inside the one that holds it.
  return named?.name ? named : (open.definedAround(offset) ?? named);
}

function namedAt(open: OpenFile, offset: number): Defined | undefined {
  const found = open.subjectsAt(offset).flatMap(({ inspector, subject }) => {
    const named = recordOf(subject);
    return named && !named.span.file.builtIn ? { named, answer: answerFor(named, inspector) } : [];
  });
  const [first] = found;
  return first && { ...first.named, answers: found.map(({ answer }) => answer) };
}
