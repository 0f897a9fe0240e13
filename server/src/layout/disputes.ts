import { Unresolved } from "../model/certainty";
import type { BasePlacement, Extent, Placement, RecordLayout } from "../model/layout";
import type { Type } from "../model/types";
import { disagreement } from "../targets/compilers";
import type { Target } from "../targets/target";

/** Compares gcc's answer with clang's, and throws a reason that gives both where they differ. */

export function refuseDisputedExtent(subject: string, gcc: Extent, clang: Extent, target: Target): void {
  if (gcc.sizeBits === clang.sizeBits && gcc.alignBits === clang.alignBits) return;
  const describe = ({ sizeBits, alignBits }: Extent): string => `size ${sizeBits / 8} and alignment ${alignBits / 8}`;
  throw new Unresolved(disagreement(`gives ${subject} ${describe(gcc)}`, `gives it ${describe(clang)}`, target));
}

export function nameOf(type: Type): string {
  if (type.kind === "array") return `an array of ${nameOf(type.element)}`;
  if (type.kind === "atomic") return "an _Atomic type";
  if (type.kind === "integer" && type.isEnum) return "an aligned enum";
  return (type.kind === "record" || type.kind === "alias") && type.name ? `'${type.name}'` : "an unnamed type";
}

export function refuseDisputedPlaces(gcc: RecordLayout, clang: RecordLayout, target: Target): void {
  const subject = nameOf(gcc.record);
  if (gcc.sizeBits !== clang.sizeBits) refuseDisputedExtent(subject, gcc, clang, target);
  for (const [index, ours] of gcc.placements.entries()) {
    const theirs = clang.placements[index] as Placement;
    const isPadding = ours.name === undefined && ours.field.widthBits !== undefined;
    if (isPadding || ours.offsetBits === theirs.offsetBits) continue;
    const member = ours.name ? `'${ours.name}'` : "an anonymous member";
    refusePlaces(`${member} of ${subject}`, ours.offsetBits, theirs.offsetBits, target);
  }
  const theirBases = basesOf(clang);
  for (const [index, ours] of basesOf(gcc).entries()) {
    const { offsetBits } = theirBases[index] as BasePlacement;
    if (ours.offsetBits !== offsetBits)
      refusePlaces(`the base '${ours.record.name}' of ${subject}`, ours.offsetBits, offsetBits, target);
  }
}

function basesOf({ parts }: RecordLayout): readonly BasePlacement[] {
  return parts ? [...parts.bases, ...parts.virtualBases] : [];
}

function refusePlaces(subject: string, gccBits: number, clangBits: number, target: Target): never {
  const inBytes = gccBits % 8 === 0 && clangBits % 8 === 0;
  const place = (bits: number): string => (inBytes ? `offset ${bits / 8}` : `bit ${bits}`);
  throw new Unresolved(disagreement(`puts ${subject} at ${place(gccBits)}`, `puts it at ${place(clangBits)}`, target));
}
