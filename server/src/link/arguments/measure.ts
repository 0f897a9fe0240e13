import {
  type ClassType,
  countedBytesOf,
  type ExtentFact,
  isNumber,
  type NumberFact,
  type TypeFact,
} from "../../index/types";
import { sized } from "../../model/text";

/** A type, with what a check of an argument asks of it. */
export interface Measured {
  readonly type: TypeFact;
  readonly bytes: number | undefined;
  /** The one kind of number that it is made of. Bytes may stand for anything, so they are none. */
  readonly lane: NumberFact | undefined;
  /** Set for a number, and for a vector or a struct that stands for one. */
  readonly lanes?: ExtentFact["lanes"];
  readonly countedBytes?: number | undefined;
  /** For a record. */
  readonly numberKinds?: ExtentFact["numberKinds"];
}

export function measure(type: TypeFact, extentOf: (type: ClassType) => ExtentFact | undefined): Measured {
  const laneOf = (number: TypeFact | undefined): NumberFact | undefined =>
    isNumber(number) && number.bytes > 1 ? number : undefined;
  if (type.kind === "class") {
    const extent = extentOf(type);
    return {
      type,
      bytes: extent?.bytes,
      lane: laneOf(extent?.lanes?.element),
      lanes: extent?.lanes,
      numberKinds: extent?.numberKinds,
      countedBytes: extent?.countedBytes,
    };
  }
  if (type.kind === "array") {
    const { bytes, lane } = measure(type.element, extentOf);
    return { type, bytes: bytes && type.count && bytes * type.count, lane };
  }
  const bytes = "bytes" in type ? type.bytes || undefined : undefined;
  const [element, count] = type.kind === "vector" ? [type.element, type.count] : [type, 1];
  const lanes = isNumber(element) ? { element, count } : undefined;
  return { type, bytes, lane: laneOf(element), lanes, countedBytes: countedBytesOf(type, extentOf) };
}

/** Completes "it is ...". */
export function describe({ type, bytes, lane }: Measured, label: string): string {
  let noun: string = type.kind === "class" ? "struct" : type.kind;
  if (lane && lane.bytes !== bytes && type.kind !== "array") noun = `vector of ${lane.bytes}-byte ${lane.kind}s`;
  return labelled(bytes ? sized(bytes, noun) : "a value", label);
}

export function labelled(phrase: string, label: string): string {
  return label ? `${phrase} ('${label}')` : phrase;
}
