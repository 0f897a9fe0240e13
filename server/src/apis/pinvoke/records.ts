import { leavesOf } from "../../link/compare/leaves";
import { likenessOf, nearnessOf } from "../../link/twins/likeness";
import { ifCertain, NO_ASSUMPTIONS } from "../../model/certainty";
import { sized } from "../../model/text";
import { elementOf, type NamedRecord, namedRecordIn, type Type } from "../../model/types";
import type { View } from "../../workspace/view";
import { areOutOfStep, describeLanes, type Lanes, lanesOf, scalarOf } from "../dotnet/scalars";
import type { Passed } from "./passing";

/** Faults in passing a record by its address that no pair of layouts shows. */

type Pointee = NonNullable<Passed["pointee"]>;

export interface RecordFault {
  readonly ours: string;
  readonly theirs: string;
  readonly consequence: string;
}

export function areAlike(host: NamedRecord, device: NamedRecord): boolean {
  const name = host.name.replace(/<.*/, "").replace(/.*\./, "");
  return (
    nearnessOf([name], [device.name, device.record.name].filter(Boolean)) !== "unrelated" ||
    likenessOf(host.record, device.record).overlap >= 0.5
  );
}

/** A class by `ref` against `T *`, or a struct by `ref` against `T **`. `native` is what the native pointer points to. */
export function misaddressed({ how, passed }: Pointee, native: Type): RecordFault | undefined {
  const theirs = elementOf(native);
  const isOursDeeper = passed.pointee !== undefined;
  if (isOursDeeper && passed.pointee.how !== "ref") return undefined;
  if (!/^(ref|in|out)$/.test(how) || isOursDeeper === (theirs.kind === "pointer")) return undefined;
  const { type, engine } = passed.pointee?.passed ?? passed;
  const host = namedRecordIn(type, NO_ASSUMPTIONS);
  const device = namedRecordIn(theirs.kind === "pointer" ? theirs.pointee() : native, NO_ASSUMPTIONS);
  // A struct of one member may be a handle, and so an address itself.
  if (!host || !device || scalarOf(type, engine) || likenessOf(host.record, device.record).overlap <= 0.5)
    return undefined;
  const consequence = isOursDeeper
    ? "A class is passed by its address already, so it needs no modifier."
    : "Native code reads or stores an address there, and not the struct.";
  return isOursDeeper
    ? { ours: "a pointer to a struct", theirs: "a struct", consequence }
    : { ours: "a struct", theirs: "a pointer to a struct", consequence };
}

/** One of .NET's own vectors or matrices, which has no declaration to pair, against a native struct of floats. */
export function otherLanes({ how, passed }: Pointee, native: Type, view: View): RecordFault | undefined {
  if (passed.type.kind !== "record" || !passed.type.span.file.builtIn) return undefined;
  const [ours, theirs] = [lanesOf(passed.type, passed.engine), lanesOf(elementOf(native), view.engine)];
  if (ours?.sort !== "float") return undefined;
  if (theirs?.sort !== "float") return ifCertain(() => otherContents({ how, passed }, ours, elementOf(native), view));
  const report = (consequence: string): RecordFault => ({
    ours: describeLanes(ours),
    theirs: describeLanes(theirs),
    consequence,
  });
  if (ours.bytes !== theirs.bytes) return report("The bits of one are no number to the other.");
  if (!areOutOfStep(ours, theirs)) return undefined;
  if (how === "array") return report("Every element after the first is read from the wrong bytes.");
  return how !== "raw" && ours.totalBytes < theirs.totalBytes
    ? report("Native code may reach past the end of the variable.")
    : undefined;
}

/** The same, against a native struct that is not a plain list of like floats. */
function otherContents({ how }: Pointee, ours: Lanes, native: Type, { engine }: View): RecordFault | undefined {
  if (native.kind !== "record" || native.isUnion) return undefined;
  const bytes = engine.layoutOf(native).sizeBits / 8;
  const members = engine.membersOf(native);
  const report = (consequence: string): RecordFault => ({
    ours: describeLanes(ours),
    theirs: sized(bytes, "struct"),
    consequence,
  });
  const floats = members.flatMap((member) => leavesOf(member, engine)).filter(({ kind }) => kind === "float");
  if (floats.length === 0) return undefined;
  if (floats.every(({ sizeBits }) => sizeBits !== ours.bytes * 8))
    return report("The bits of one are no number to the other.");
  if (how === "array" && areOutOfStep(ours, { ...ours, totalBytes: bytes }))
    return report("Every element after the first is read from the wrong bytes.");
  // The first of several vectors in a row may stand for them all.
  const isRowOfThem = bytes % ours.totalBytes === 0 && how !== "out";
  return /^(ref|in|out)$/.test(how) && ours.totalBytes < bytes && !isRowOfThem
    ? report("Native code may reach past the end of the variable.")
    : undefined;
}
