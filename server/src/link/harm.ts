import type { Severity } from "../model/finding";
import type { Member } from "../model/layout";
import { elementOf, withoutAliases } from "../model/types";
import type { MemberUses } from "./compare/byte-views";
import type { Divergence } from "./compare/compare";
import { endsOpen, membersIn, type Shape } from "./compare/shape";
import type { Crossing } from "./ports";

export interface Harm {
  readonly severity: Severity;
  /** A sentence on what follows from the mismatch, where the mismatch alone does not say. */
  readonly consequence?: string;
}

/** How sure it is that a host hands over only the start of a record. */
export type Cut = "sure" | "possible";

/**
 * `measures`: the host only takes the type's size. `keeps`: it uses the type, and hands its bytes to nobody. `names`: it
 * uses the type, and takes the size neither of that nor of a record that holds it.
 */
export type HostUse = "fills" | "measures" | "keeps" | "names" | "ignores";

/** How far into a buffer the kernels go. `unclear` is a pointer that we lost track of. */
export type Reach = "never" | "first-record" | "unclear" | "array";

/** What the kernels do with a record that crosses. */
export interface KernelUse {
  readonly reach: Reach;
  /** They step past the first record only to read what follows it as another type: `(T *)(header + 1)`. */
  readonly isHeader: boolean;
  /** The members, of whatever record, that are named in the functions which get it. */
  readonly membersNamed: ReadonlySet<string>;
  /** A whole record is stored through the pointer, tail and all. */
  readonly storesWhole: boolean;
}

/** All that is done with a record on the two sides. */
export interface Usage {
  readonly crossing: Crossing;
  readonly hostUse: HostUse;
  readonly cut: Cut | undefined;
  readonly kernelUse: KernelUse;
  readonly memberUses: MemberUses;
}

const error = (consequence?: string): Harm => ({ severity: "error", consequence });
const warning = (consequence: string): Harm => ({ severity: "warning", consequence });
const note = (consequence: string): Harm => ({ severity: "info", consequence });

/** Grades a mismatch between a host and its kernels by what it does to the running program. */
export function harmToKernels(divergence: Divergence, host: Shape, device: Shape, usage: Usage): Harm {
  const { crossing, hostUse, kernelUse } = usage;
  const hostIsSmaller = host.layout.sizeBits < device.layout.sizeBits;
  const sizesDiffer = host.layout.sizeBits !== device.layout.sizeBits;
  const onlySizesDiffer = divergence.kind === "size";
  const spaces = crossing.ports.map(({ parameter }) => parameter.space);
  if (crossing.otherWays?.length) spaces.push("global");
  const isHeld = crossing.holders.length > 0;
  const byValue = spaces.includes("value");

  const isInBuffer = crossing.ports.length > 0 && !byValue && !isHeld;
  const asPrefix = onlySizesDiffer && isInBuffer && harmAsPrefix(divergence, device, usage);
  if (asPrefix) return asPrefix;
  const cut = onlySizesDiffer && !hostIsSmaller ? usage.cut : undefined;
  const isSingle = byValue || kernelUse.reach !== "array";
  if (cut === "sure" && isSingle) return note("The host hands over only the start of it.");
  if (cut && (byValue || !isSingle)) return warning("That is harmless only if the host copies just the start of each.");
  if (hostUse === "ignores") return note("The host never uses this type.");
  if (hostUse === "names")
    return note("It is a member of a type that has no known twin, and the host never measures it.");
  if (hostUse === "keeps" && !byValue)
    return note("The host makes its buffers without this type, and never hands its bytes over.");
  if (byValue && sizesDiffer && !isHeld)
    return onlySizesDiffer
      ? error("It is passed by value, and a runtime may refuse an argument of the wrong size.")
      : error();
  if (crossing.otherWays?.includes("symbol") && onlySizesDiffer && !isHeld)
    return hostIsSmaller
      ? error("The host fills only a part of the device's variable.")
      : error("The runtime refuses to copy more than the device's variable holds.");
  if (kernelUse.reach === "never") return note("The kernels never read it.");
  if (!byValue && (hostUse === "measures" || spaces.every((space) => space === "local")))
    return hostIsSmaller
      ? error("The host sizes the kernels' scratch memory by it, so they overrun that memory.")
      : note("The host only sizes the kernels' scratch memory by it, and allows enough.");
  if (!onlySizesDiffer) return error();
  if (isHeld) return warning("It is a member of a type that has no known twin.");
  return harmOfSize(divergence, host, device, kernelUse);
}

/** The kernels may show that one record is meant as the start of the other. */
function harmAsPrefix(divergence: Divergence, device: Shape, { kernelUse, memberUses }: Usage): Harm | undefined {
  const [first] = membersIn(device);
  if (kernelUse.reach !== "array" && first && memberUses.isComparedWithSize(first.field))
    return note(`The kernels ask '${first.name}' how much of the record is there.`);
  const followsAtOnce = divergence.host?.offsetBits === device.layout.sizeBits;
  if (kernelUse.isHeader && followsAtOnce)
    return note("The kernels read a single record, and the rest as data that follows it.");
  return undefined;
}

/** For two records in a buffer that agree as far as the shorter goes. */
function harmOfSize(divergence: Divergence, host: Shape, device: Shape, kernelUse: KernelUse): Harm {
  const { reach, membersNamed, storesWhole } = kernelUse;
  if (reach === "array")
    return error("The kernels index an array of it, so every element after the first is read from the wrong bytes.");
  if (endsOpen(host) || endsOpen(device) || isTextBuffer(divergence.device, host))
    return note("The difference is in a last array, which need not be read to its end.");
  const storesTooMuch = storesWhole && host.layout.sizeBits < device.layout.sizeBits;
  if (storesTooMuch || (divergence.device && membersNamed.has(divergence.device.name)))
    return error("The kernels reach past the end of the host's record.");
  return reach === "unclear"
    ? warning("That is harmless for a single record, and a fault if the kernels index an array of it.")
    : note("The kernels read a single record, and not the part that differs.");
}

/** A kernel reads an array of bytes as far as some length tells it to, which its declared size does not show. */
function isTextBuffer(member: Member | undefined, host: Shape): boolean {
  if (!member || withoutAliases(member.field.type).kind !== "array") return false;
  const element = elementOf(member.field.type);
  return element.kind === "integer" && element.name === "char" && member.offsetBits < host.layout.sizeBits;
}
