import type { ParameterPort } from "../../index/ports";
import { type DeviceObject, isNumber, UNKNOWN_TYPE } from "../../index/types";
import type { Given } from "../calls/effects";
import { elementsOf, isNarrowerFloat } from "./elements";
import { describe, labelled, measure } from "./measure";
import type { Caller, Verdict } from "./verdict";

/** Images, samplers and local memory, for which a runtime has rules of its own. */

export function objectPhrase(object: DeviceObject): string {
  return object === "image" ? "an image" : `a ${object}`;
}

/** One kind of object in place of another, or anything else in place of a sampler. */
export function objectVerdict(given: Given, wanted: ParameterPort, pointerBytes: number): Verdict | undefined {
  const theirs = wanted.object ?? (wanted.sort === "buffer" ? "buffer" : undefined);
  if (!theirs) return undefined;
  const fault = (phrase: string): Verdict => ({
    severity: "error",
    given: phrase,
    wanted: labelled(objectPhrase(theirs), wanted.typeText),
    consequence: "The runtime refuses the argument, or the kernel reads nothing of use.",
  });
  const made = given.origins?.map((origin) => (origin.kind === "buffer" ? origin.object : undefined));
  const objects = given.object ? [given.object] : (made ?? []);
  const [first] = objects;
  if (first && objects.every((ours) => ours && !mayBe(ours, theirs)))
    return fault(labelled(objectPhrase(first), given.name));
  if (theirs !== "sampler" || given.object) return undefined;
  if (given.isBuffer) return fault(labelled("a buffer", given.name));
  const value = measure(given.type, () => undefined);
  const isOtherNumber = isNumber(given.type) && (given.size?.bytes ?? value.bytes) !== pointerBytes;
  return isOtherNumber && given.role !== "element" ? fault(describe(value, given.name)) : undefined;
}

function mayBe(ours: DeviceObject, theirs: DeviceObject): boolean {
  const both = [ours, theirs];
  return ours === theirs || (both.includes("image") && both.every((each) => each.endsWith("image")));
}

/** Local memory that has no room for what the kernel keeps in it. */
export function localSizeVerdict(given: Given, wanted: ParameterPort, { linker }: Caller): Verdict | undefined {
  if ((given.form !== "null" && given.form !== "local memory") || !given.size) return undefined;
  const { bytes, measured = UNKNOWN_TYPE } = given.size;
  const theirs = measure(wanted.type, () => wanted.extent);
  const is = labelled(theirs.bytes ? `local memory for ${elementsOf(theirs)}` : "local memory", wanted.typeText);
  if (bytes === 0)
    return { severity: "error", given: "given the size 0", wanted: is, consequence: "The runtime refuses that size." };
  const unit = measure(measured, (type) => linker.facts.extentOf(type));
  if (!isNarrowerFloat(unit, theirs)) return undefined;
  const consequence = "The kernel may reach past its end.";
  return { severity: "warning", given: `sized for ${elementsOf(unit)}`, wanted: is, consequence };
}
