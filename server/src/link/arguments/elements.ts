import type { ParameterPort } from "../../index/ports";
import { type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import type { Given } from "../calls/effects";
import type { Linker } from "../calls/linker";
import { labelled, type Measured, measure } from "./measure";
import type { Caller, Verdict } from "./verdict";

/** What a buffer holds, against what its kernel reads from it. Two records are a pair, and are compared there. */

export const NOT_CONVERTED = "The bytes are copied, not converted.";
const OUT_OF_STEP = "Every element after the first is read from the wrong bytes.";

/** A buffer that may have been made in several places is at fault only if all of them are. */
export function elementVerdict(
  given: Given,
  wanted: ParameterPort,
  { linker }: Caller,
  readsAsArray: () => boolean,
): Verdict | undefined {
  const made = given.origins?.map((origin) => (origin.kind === "buffer" ? origin : undefined)) ?? [];
  const buffers =
    !given.isBuffer && given.type.kind === "pointer"
      ? [{ copied: given.type.element, measured: undefined, isTyped: false }]
      : made;
  const theirs = measure(wanted.type, () => wanted.extent);
  const verdicts = buffers.map((buffer): Verdict | undefined => {
    // A size in numbers may be one factor among several, but a size in structs counts the elements.
    const counts = buffer?.measured?.kind === "class" && theirs.type.kind === "vector" ? buffer.measured : undefined;
    const held = buffer?.copied ?? counts ?? UNKNOWN_TYPE;
    const element = theirs.type.kind === "vector" ? asVector(held, linker) : held;
    const ours = measure(element, (type) => linker.facts.extentOf(type));
    const isTyped = buffer?.isTyped === true;
    const verdict = (
      severity: Verdict["severity"],
      consequence: string | undefined,
      own = elementsOf(ours),
    ): Verdict => ({
      severity,
      given: labelled(`a buffer of ${own}`, given.name),
      wanted: labelled(`a buffer of ${elementsOf(theirs)}`, wanted.typeText),
      consequence,
    });
    const counted = isTyped ? (ours.countedBytes ?? ours.bytes) : ours.bytes;
    if (counted !== ours.bytes && ours.bytes === theirs.bytes)
      return verdict("warning", linker.model.miscounting, `elements that are counted as ${counted} bytes`);
    // Buffers are often read as another type on purpose, but floats of one width never are as floats of another.
    if (ours.lane?.kind === "float" && theirs.lane?.kind === "float" && ours.lane.bytes !== theirs.lane.bytes)
      return verdict(isTyped && Math.min(ours.lane.bytes, theirs.lane.bytes) > 2 ? "error" : "warning", NOT_CONVERTED);
    if (!areOutOfStep(ours, theirs)) return undefined;
    const isVector = ours.lanes?.count !== 1;
    const hasRoomForFirst = isVector && (ours.bytes ?? 0) > (theirs.bytes ?? 0);
    return hasRoomForFirst && !readsAsArray()
      ? undefined
      : verdict(isVector && isTyped ? "error" : "warning", OUT_OF_STEP);
  });
  return verdicts.includes(undefined) ? undefined : verdicts[0];
}

/** Floats for integers or the reverse, in a record or not, and a buffer that is sized for narrower floats. */
export function contentVerdict(
  given: Given,
  wanted: ParameterPort,
  { linker }: Caller,
  readsAsDeclared: () => boolean,
): Verdict | undefined {
  const theirs = measure(wanted.type, () => wanted.extent);
  const measured = (type: TypeFact): Measured => measure(type, (each) => linker.facts.extentOf(each));
  const kindsIn = ({ lane, numberKinds = [] }: Measured) => (lane ? [lane.kind] : numberKinds);
  const isOther = (ours: Measured): boolean => {
    const [own, other] = [kindsIn(ours), kindsIn(theirs)];
    if (own.length === 0 || other.length === 0 || (!ours.lane && !theirs.lane)) return false;
    if (ours.lane?.kind === "float" && theirs.lane?.kind === "float") return ours.lane.bytes !== theirs.lane.bytes;
    // A half-precision float is kept in an integer.
    if (ours.lane?.bytes === 2 || theirs.lane?.bytes === 2) return false;
    return !own.some((kind) => other.includes(kind));
  };
  const faulty = given.origins?.map((origin): Measured | undefined => {
    if (origin.kind !== "buffer" || origin.isTyped) return undefined;
    const data = [...(origin.copied ? [origin.copied] : []), ...(origin.transferred ?? [])].map(measured);
    if (data.length > 0) return data.every(isOther) ? data[0] : undefined;
    const unit = measured(origin.measured ?? UNKNOWN_TYPE);
    return isNarrowerFloat(unit, theirs) ? unit : undefined;
  });
  const [ours] = faulty ?? [];
  if (!ours || faulty?.includes(undefined) || (theirs.lane && !readsAsDeclared())) return undefined;
  return {
    severity: "warning",
    given: labelled(`a buffer of ${elementsOf(ours)}`, given.name),
    wanted: labelled(`a buffer of ${elementsOf(theirs)}`, wanted.typeText),
    consequence: NOT_CONVERTED,
  };
}

export function isNarrowerFloat({ lane: ours }: Measured, { lane: theirs }: Measured): boolean {
  return ours?.kind === "float" && theirs?.kind === "float" && ours.bytes < theirs.bytes;
}

/** A struct of two to four floats of one width stands for a vector, whatever it is called. */
function asVector(type: TypeFact, { classes, facts }: Linker): TypeFact {
  if (type.kind !== "class" || facts.extentOf(type)?.lanes) return type;
  const members = classes.fieldsOf(type).map((field) => field.type);
  const [element] = members;
  if (element?.kind !== "float" || members.length < 2 || members.length > 4) return type;
  const bytes = element.bytes * members.length;
  const areAlike = members.every((each) => each.kind === "float" && each.bytes === element.bytes);
  return areAlike && classes.bytesOf(type) === bytes ? { kind: "vector", element, count: members.length, bytes } : type;
}

/** A kernel may take any buffer as bytes, a buffer of scalars as vectors, and a long vector as several short ones. */
function areOutOfStep(ours: Measured, theirs: Measured): boolean {
  if (!ours.lanes || !theirs.lanes || !ours.bytes || !theirs.bytes || ours.bytes === theirs.bytes) return false;
  if (ours.lanes.element.kind !== theirs.lanes.element.kind) return false;
  const areCounterparts =
    ours.lanes.count === theirs.lanes.count && ours.lane !== undefined && theirs.lane !== undefined;
  const isWholeMultiple = Math.max(ours.bytes, theirs.bytes) % Math.min(ours.bytes, theirs.bytes) === 0;
  return areCounterparts || (ours.lanes.count > 1 && theirs.lanes.count > 1 && !isWholeMultiple);
}

export function elementsOf({ lanes, lane, bytes = 0, numberKinds: [kind, otherKind] = [] }: Measured): string {
  const number = lanes?.element ?? lane;
  if (!number) return kind && !otherKind ? `${bytes}-byte structs of ${kind}s` : `${bytes}-byte elements`;
  return lanes && lanes.count > 1
    ? `${bytes}-byte vectors of ${lanes.count} ${number.kind}s`
    : `${number.bytes}-byte ${number.kind}s`;
}
