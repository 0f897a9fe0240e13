import { ifCertain } from "../model/certainty";
import { endOf, type Measurer } from "../model/layout";
import { aliasedLibraryOf, recordIn, type Type, withoutAliases } from "../model/types";
import { ownsMemory } from "../targets/libraries/ownership";
import { leavesOf } from "./compare/leaves";
import { membersIn, type Shape } from "./compare/shape";
import type { Harm } from "./harm";

/** A build can replace a system's usual library, so a difference that rests on one is no error. */

const OWNS_MEMORY = "A container keeps its contents elsewhere, so its bytes mean nothing to the other side.";

/** The clause that says which library a type, or what it points to, was taken from. */
export function libraryBehind(type: Type, measurer: Measurer): string | undefined {
  const bare = withoutAliases(type);
  const value = bare.kind === "pointer" ? bare.pointee() : type;
  const record = recordIn(value);
  const assumed = record && ifCertain(() => measurer.layoutOf(record).assumed);
  return aliasedLibraryOf(type) ?? aliasedLibraryOf(value) ?? assumed?.find(({ library }) => library)?.library;
}

export function unlessAssumed(harm: Harm, library: string | undefined): Harm {
  if (library === undefined || harm.severity !== "error") return harm;
  return { severity: "warning", consequence: withSentence(harm, `This assumes that ${library}.`) };
}

/** A container that meets plain data is at fault under every library. */
export function gradedByLibrary(harm: Harm, host: Shape, device: Shape): Harm {
  if (harm.severity !== "error") return harm;
  if (meetsPlainData(host, device) || meetsPlainData(device, host))
    return { ...harm, consequence: withSentence(harm, OWNS_MEMORY) };
  const [ours, theirs] = [host, device].map(({ layout, measurer }) => libraryBehind(layout.record, measurer));
  return unlessAssumed(harm, ours ?? theirs);
}

/** A twin with padding or a byte array in the container's place was written for some library, and never reads it. */
function meetsPlainData(owner: Shape, twin: Shape): boolean {
  if (!ownsMemory(owner.layout.record) || ownsMemory(twin.layout.record)) return false;
  const first = membersIn(owner).find(({ field }) => ownsMemory(field.type));
  const facing = first && membersIn(twin).find((member) => endOf(member) > first.offsetBits);
  return !facing || leavesOf(facing, twin.measurer)[0]?.kind !== "any";
}

function withSentence({ consequence }: Harm, sentence: string): string {
  return consequence ? `${consequence} ${sentence}` : sentence;
}
