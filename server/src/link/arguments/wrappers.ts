import type { Place } from "../../index/types";
import { groupBy, uniqueBy } from "../../model/collections";
import type { Given } from "../calls/effects";
import { isGeneric } from "../calls/generics";
import type { LinkedBinding } from "../calls/linker";
import type { CallFault } from "./check";
import type { Judged } from "./standing";

interface Standing {
  readonly binding: LinkedBinding;
  readonly fault: CallFault;
}

/** Where a wrapper fixes what is passed, and every call of it is at fault, the wrapper has one fault in their place. */
export function withWrappersBlamed(standing: readonly Standing[], judged: readonly Judged[]): CallFault[] {
  const through = groupBy(judged, ({ binding }) => keyOf(binding.places[0]));
  return [...groupBy(standing, ({ binding }) => keyOf(binding.places[0]))].flatMap(([key, group]) => {
    const faults = group.map(({ fault }) => fault);
    const [{ binding, fault }] = group;
    const [place] = binding.places;
    const calls = uniqueBy(
      faults.map((each) => each.place).filter((each) => keyOf(each) !== key),
      keyOf,
    );
    const uses = through.get(key) ?? [];
    const fixesType = uses.every((each) => shapeOf(each.binding.given) === shapeOf(binding.given));
    const isAlwaysWrong = uses.every((each) => each.binding.isOpen || (each.fault && !each.isSurplus));
    if (calls.length < 2 || !fixesType || !isAlwaysWrong || isGeneric(binding.given.type)) return faults;
    const chief = faults.find(({ place }) => keyOf(place) !== key) ?? fault;
    const kernels = faults.flatMap(({ kernelNames: [name], kernelPlace, otherKernels }) =>
      name ? [{ name, place: kernelPlace }, ...otherKernels] : [],
    );
    return { ...chief, place, calls, otherKernels: kernels, kernelNames: kernels.map(({ name }) => name) };
  });
}

function keyOf({ path, offset }: Place): string {
  return `${path}:${offset}`;
}

function shapeOf({ form, size, type }: Given): string {
  return JSON.stringify([form, size?.bytes, type.kind, "bytes" in type && type.bytes]);
}
