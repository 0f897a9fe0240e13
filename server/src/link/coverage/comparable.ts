import type { ParameterPort } from "../../index/ports";
import type { TypeFact } from "../../index/types";
import { measure } from "../arguments/measure";
import type { Caller } from "../arguments/verdict";
import type { Given } from "../calls/effects";

/** Whether enough is known of an argument and its parameter that a wrong argument would have been seen. */
export function areComparable(given: Given, wanted: ParameterPort, { linker }: Caller): boolean {
  if (wanted.sort === "unknown" && !wanted.object) return false;
  if (given.form !== "bytes" || given.isBuffer || given.object) return true;
  const isSized = (type: TypeFact | undefined): boolean =>
    type !== undefined && measure(type, (each) => linker.facts.extentOf(each)).bytes !== undefined;
  const isKnown = given.size?.bytes !== undefined || isSized(given.type);
  if (wanted.sort !== "value") return isKnown || given.origins?.some(({ kind }) => kind === "buffer") === true;
  return isKnown && measure(wanted.type, () => wanted.extent).bytes !== undefined;
}
