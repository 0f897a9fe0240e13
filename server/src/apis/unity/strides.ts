import { type Code, nodesAround, nodesIn } from "../../languages/csharp/tree";
import type { ArgumentFault } from "../../link/argument-fault";
import { uniqueBy } from "../../model/collections";
import type { Fix } from "../../model/edit";
import type { Measurer } from "../../model/layout";
import type { Type } from "../../model/types";
import type { Instance } from "../../semantics/csharp/types";
import type { Target } from "../../targets/target";
import type { Site } from "../dotnet/usage/origins";
import { spanOf } from "../dotnet/usage/values";
import type { Match } from "../graphics/pairing";
import type { Port } from "../graphics/ports";
import { arrayIn, strideFault, stridesOf } from "../graphics/strides";
import type { Binding, Stride } from "./bindings";
import { type BoundTwins, bytesOf, isRegrouped } from "./twins";

const INTEROP = "System.Runtime.InteropServices";

/** The buffers that scripts bind to a port with another stride than the shader's. */
export function strideFaultsOf(
  port: Port,
  matches: readonly Match[],
  twins: BoundTwins,
  target: Target,
): ArgumentFault[] {
  const wanted = stridesOf(port);
  const { properties } = twins;
  if (!wanted || !port.readers.some(({ view }) => view.unit.uses(port.forms[0].block.name))) return [];
  const builds = [port, ...properties.alternativesTo(port)];
  const suits = (stride: Stride | undefined): boolean =>
    !stride || builds.some((each) => stridesOf(each)?.includes(stride.bytes) ?? true);
  const maySuit = ({ strides }: Binding): boolean => strides.length === 0 || strides.some(suits);
  // Where the two structs differ, that is the fault, and a stride that suits the script's only follows from it.
  const differing = matches.filter(({ part }) => part.fits === false).map(({ candidate }) => bytesOf(candidate.record));
  // A buffer that is right for one shader may be read by another in smaller or larger units.
  const isViewed = (stride: Stride, { copied, measured }: Binding): boolean => {
    const records = [...copied, ...measured].flatMap((struct) => twins.recordOf(struct) ?? []);
    if (records.length > 0)
      return records.some((record) => bytesOf(record) === stride.bytes && isRegrouped(record, port));
    const isInUnits = wanted.some((bytes) => bytes % stride.bytes === 0 || stride.bytes % bytes === 0);
    return isInUnits && properties.othersFedBy(stride, port).some((other) => stridesOf(other)?.includes(stride.bytes));
  };
  const faulty = properties
    .of(port)
    .filter(
      ({ binding, isSingledOut }) => !maySuit(binding) && (isSingledOut || !properties.namesakesOf(port).some(maySuit)),
    )
    .flatMap(({ binding }) => binding.strides.flatMap((stride) => (stride ? { stride, binding } : [])))
    .filter(({ stride, binding }) => !differing.includes(stride.bytes) && !isViewed(stride, binding));
  return uniqueBy(faulty, ({ stride }) => stride.site.code).map(({ stride: { bytes, site }, binding }) => {
    const isTwin = (struct: Instance): boolean =>
      matches.some(({ candidate, part }) => part.fits && candidate.record.key === twins.recordOf(struct)?.key);
    const twin = binding.copied.find(isTwin);
    const fix = twin ? sizeOfFix(twin, site) : sumFix(port, site);
    return strideFault(port, { bytes, span: spanOf(site.code), target }, fix ? [fix] : []);
  });
}

/** The stride then follows the struct. */
function sizeOfFix(struct: Instance, site: Site): Fix {
  const { code, reader } = site;
  const around = reader.typesAround(code.first).find(({ fullName }) => struct.fullName.startsWith(`${fullName}.`));
  const space = reader.scopeOf(code.first).type?.definition.parts[0].namespace.name;
  const prefix = [around?.fullName, space].find((each) => each && struct.fullName.startsWith(`${each}.`));
  const name = prefix ? struct.fullName.slice(prefix.length + 1) : struct.fullName;
  const hasUsing = new RegExp(`^using ${INTEROP};`, "m").test(code.first.file.text);
  const text = `${hasUsing ? "" : `${INTEROP}.`}Marshal.SizeOf<${name}>()`;
  return { title: `take the stride from '${name}'`, edits: [{ span: spanOf(placeOf(code)), text }] };
}

/** With no struct in the script, the best that can be written is a sum that shows what it counts. */
function sumFix(port: Port, { code }: Site): Fix | undefined {
  const [form] = port.forms;
  const array = arrayIn(form)?.field.type;
  if (array?.kind !== "array") return undefined;
  const counts = new Map<string, number>();
  countScalars(array.element, 1, form.view.engine, counts);
  const terms = Array.from(counts, ([name, count]) => `sizeof(${name})${count > 1 ? ` * ${count}` : ""}`);
  return {
    title: "count the shader's members in the stride",
    edits: [{ span: spanOf(placeOf(code)), text: terms.join(" + ") }],
    risk: "the script has no struct to take the size of, so the sum must be kept in step with the shader by hand",
  };
}

function countScalars(type: Type, times: number, measurer: Measurer, counts: Map<string, number>): void {
  if (type.kind === "array" || type.kind === "vector")
    countScalars(type.element, times * (type.count ?? 0), measurer, counts);
  else if (type.kind === "record")
    for (const { field } of measurer.membersOf(type)) countScalars(field.type, times, measurer, counts);
  else {
    const isWide = measurer.extentOf(type).sizeBits === 64;
    const names = type.kind === "float" ? ["float", "double"] : ["int", "long"];
    const name = `${type.kind === "integer" && !type.signed ? "u" : ""}${names[isWide ? 1 : 0]}`;
    counts.set(name, (counts.get(name) ?? 0) + times);
  }
}

/** A local that only holds the stride is mended where it is set. */
function placeOf(code: Code): Code {
  const local = code.kind === "name" && code.local?.kind === "variable" ? code.local : undefined;
  if (!local?.value || local.modifiers.includes("const") || local.parent?.kind === "function") return code;
  const uses = nodesIn(nodesAround(code).at(-1) ?? code).filter((each) => each.kind === "name" && each.local === local);
  return uses.length === 1 ? local.value : code;
}
