import type { Crossing } from "../apis/c-family/device/crossings";
import type { KernelUse } from "../apis/c-family/device/kernel-use";
import type { Severity } from "../model/finding";
import type { Member } from "../model/layout";
import { elementOf, withoutAliases } from "../model/types";
import type { Divergence } from "./compare/compare";
import { endsOpen, type Shape } from "./compare/shape";

export interface Harm {
  readonly severity: Severity;
  /** A sentence on what follows from the mismatch, where the mismatch alone does not say. */
  readonly consequence?: string;
}

/** `measures`: the host only takes the type's size. `keeps`: it uses the type, and hands its bytes to nobody. */
export type HostUse = "fills" | "measures" | "keeps" | "ignores";

/** Grades a mismatch by what it does to a running program. */
export function harmOf(
  divergence: Divergence,
  host: Shape,
  device: Shape,
  crossing: Crossing,
  hostUse: HostUse,
  kernelUse: KernelUse,
): Harm {
  const { reach, memberWords, storesWhole } = kernelUse;
  const hostIsSmaller = host.layout.sizeBits < device.layout.sizeBits;
  const sizesDiffer = host.layout.sizeBits !== device.layout.sizeBits;
  const spaces = crossing.uses.map(({ parameter }) => parameter.space);
  const isSymbol = crossing.otherWays?.includes("symbol") ?? false;
  if (crossing.otherWays?.length) spaces.push("global");
  const isHeld = crossing.holders.length > 0;
  const byValue = spaces.includes("value");

  if (hostUse === "ignores") return { severity: "info", consequence: "The host never uses this type." };
  if (hostUse === "keeps" && !byValue)
    return {
      severity: "info",
      consequence: "The host makes its buffers without this type, and never hands its bytes over.",
    };
  if (byValue && sizesDiffer && !isHeld) {
    return divergence.kind === "size"
      ? {
          severity: "error",
          consequence: "It is passed by value, and a runtime may refuse an argument of the wrong size.",
        }
      : { severity: "error" };
  }
  if (isSymbol && divergence.kind === "size" && !isHeld) {
    const consequence = hostIsSmaller
      ? "The host fills only a part of the device's variable."
      : "The runtime refuses to copy more than the device's variable holds.";
    return { severity: "error", consequence };
  }
  if (reach === "never") return { severity: "info", consequence: "The kernels never read it." };
  if (!byValue && (hostUse === "measures" || spaces.every((space) => space === "local"))) {
    return hostIsSmaller
      ? {
          severity: "error",
          consequence: "The host sizes the kernels' scratch memory by it, so they overrun that memory.",
        }
      : { severity: "info", consequence: "The host only sizes the kernels' scratch memory by it, and allows enough." };
  }
  if (divergence.kind !== "size") return { severity: "error" };
  if (isHeld) return { severity: "warning", consequence: "It is a member of a type that has no known twin." };
  if (reach === "array") {
    return {
      severity: "error",
      consequence: "The kernels index an array of it, so every element after the first is read from the wrong bytes.",
    };
  }
  if (endsOpen(host) || endsOpen(device) || isTextBuffer(divergence.device, host))
    return { severity: "info", consequence: "The difference is in a last array, which need not be read to its end." };
  if ((storesWhole && hostIsSmaller) || (divergence.device && memberWords.has(divergence.device.name))) {
    return { severity: "error", consequence: "The kernels reach past the end of the host's record." };
  }
  return reach === "unclear"
    ? {
        severity: "warning",
        consequence: "That is harmless for a single record, and a fault if the kernels index an array of it.",
      }
    : { severity: "info", consequence: "The kernels read a single record, and not the part that differs." };
}

/** A kernel reads an array of bytes as far as some length tells it to, which its declared size does not show. */
function isTextBuffer(member: Member | undefined, host: Shape): boolean {
  const element =
    member && withoutAliases(member.field.type).kind === "array" ? elementOf(member.field.type) : undefined;
  return element?.kind === "integer" && element.name === "char" && (member?.offsetBits ?? 0) < host.layout.sizeBits;
}
