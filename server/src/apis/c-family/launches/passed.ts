import { elementIn, isNumber, type TypeFact } from "../../../index/types";
import type { Given } from "../../../link/calls/effects";
import type { Argument } from "../../../link/ports";
import { NO_ASSUMPTIONS } from "../../../model/certainty";
import { unique } from "../../../model/collections";
import { spanKey } from "../../../model/source";
import { integer, namedRecordIn, type Type } from "../../../model/types";
import type { View } from "../../../workspace/view";
import type { Link } from "./links";

/** The types that go to kernels from a host file, or to the kernels that it names. */
export function argumentsIn(view: View, link: Link): Argument[] {
  const path = view.compileOptions.main.file.path;
  const takesAddresses = link.linker.model.takes === "addresses";
  return link.linker.bindings.flatMap(({ kernels = [], given, units, ...binding }): Argument | [] => {
    const index = binding.index ?? binding.parameterName;
    if (index === undefined) return [];
    const [name, other] = unique(kernels.map((each) => each.name));
    const stated = typePassed(given, takesAddresses);
    // A later copy may fill only a part of the buffer, so it proves no more than a call of an unknown kernel does.
    const kernel = other === undefined && stated ? name : undefined;
    const isValue = isPassedItself(given, takesAddresses);
    let held = stated ?? given.origins?.flatMap((each) => (each.kind === "buffer" && each.transferred) || [])[0];
    while (held?.kind === "array") held = held.element;
    const isOwn = units.at(-1) === path || kernels.some(({ unit }) => unit === path);
    if (held?.kind === "class") {
      if (!isOwn && held.unit !== path) return [];
      const seen = recordIn(view, held, link);
      const type = seen ?? link.facts.unitAt(held.unit)?.typeBehind(held);
      const bytes = link.linker.classes.bytesOf(held);
      const isPart = sizesStated(given).every(
        (stated) => stated !== undefined && bytes !== undefined && stated < bytes,
      );
      return type ? { kernel, index, type, isValue, isPart, supplier: seen ? undefined : held.unit } : [];
    }
    // A device's address is itself a number, so there only records tell anything.
    const number = held?.kind === "vector" ? held.element : held;
    if (!isOwn || takesAddresses || !isNumber(number)) return [];
    return { kernel, index, isValue, type: integer(number.bytes === 1 ? "char" : "int", true) };
  });
}

/** The records that a host file copies into the device's variables, or out of them. */
export function copiesIn(view: View, link: Link): Argument[] {
  const path = view.compileOptions.main.file.path;
  return link.linker.bindings.flatMap(({ kernels = [], given, units }): Argument | [] => {
    const [variable, other] = unique(kernels.map(({ name }) => name));
    let held = given.type;
    while (held.kind === "array") held = held.element;
    const isOwn = units.at(-1) === path || kernels.some(({ unit }) => unit === path);
    if (variable === undefined || other !== undefined || held.kind !== "class" || !isOwn) return [];
    const seen = recordIn(view, held, link);
    const type = seen ?? link.facts.unitAt(held.unit)?.typeBehind(held);
    const isPart = (given.size?.bytes ?? Infinity) < (link.linker.classes.bytesOf(held) ?? 0);
    return type ? { kernel: "", index: variable, type, isPart, supplier: seen ? undefined : held.unit } : [];
  });
}

function isPassedItself({ origins = [], form, type, isBuffer }: Given, takesAddresses: boolean): boolean {
  if (form !== "bytes" || isBuffer || origins.some(({ kind }) => kind === "buffer")) return false;
  return !takesAddresses || type.kind !== "pointer";
}

function sizesStated({ origins = [], size }: Given): (number | undefined)[] {
  const buffers = origins.filter((origin) => origin.kind === "buffer");
  return buffers.length > 0 ? buffers.map(({ bytes }) => bytes) : [size?.bytes];
}

/** A record that any unit names, as a view has it. */
function recordIn(view: View, fact: TypeFact & { kind: "class" }, { facts }: Link): Type | undefined {
  const unit = facts.unitAt(fact.unit);
  const type = unit?.typeBehind(fact);
  const named = type && unit?.view !== view ? namedRecordIn(type, NO_ASSUMPTIONS) : undefined;
  if (!named) return type;
  const own = view.counterpartOf(named);
  return own && spanKey(own.record.span) === spanKey(named.record.span) ? own.type : undefined;
}

export function typePassed(
  { origins = [], type, form, size, isBuffer }: Given,
  takesAddresses: boolean,
): TypeFact | undefined {
  const pointee = type.kind === "pointer" ? elementIn(type) : undefined;
  if (origins.some(({ kind }) => kind === "buffer")) {
    const held = origins.map((origin) => (origin.kind === "buffer" ? (origin.measured ?? origin.copied) : undefined));
    const identityOf = (each: TypeFact | undefined): string | undefined =>
      each?.kind === "class" ? each.key : each?.kind;
    if (held[0] && unique(held.map(identityOf)).length === 1) return held[0];
    return takesAddresses ? pointee : undefined;
  }
  if (form === "address" || takesAddresses) return pointee ?? type;
  if (isBuffer) return undefined;
  return size?.measured ?? (!size || type.kind === "class" ? type : undefined);
}
