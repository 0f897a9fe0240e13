import { type Divergence, namesakesOf } from "../../link/compare/compare";
import { endsOpen, membersIn, type Shape } from "../../link/compare/shape";
import type { Harm } from "../../link/harm";
import { endOf, type Member } from "../../model/layout";
import { withoutAliases } from "../../model/types";
import type { Indirection } from "./passing";

/** `lent` is an address of the library's own memory, and `unknown` a crossing that no signature shows. */
export type RecordUse = Indirection | "value" | "lent" | "unknown";

export const NOUNS = { host: "the C# side", device: "the native side" } as const;

/** An enum that is declared too narrow, with nothing in the rest of its twin's bytes. */
function isNarrowEnum(ours: Member, theirs: Member, host: Shape): boolean {
  const type = withoutAliases(theirs.field.type);
  const isInTheWay = ({ offsetBits }: Member): boolean => offsetBits >= endOf(ours) && offsetBits < endOf(theirs);
  const isEnum = type.kind === "integer" && type.isEnum === true && ours.field.type.kind === "integer";
  return (
    isEnum &&
    ours.sizeBits < theirs.sizeBits &&
    endOf(theirs) <= host.layout.sizeBits &&
    !membersIn(host).some(isInTheWay)
  );
}

/** Grades a mismatch in a P/Invoke call by what it does to a running program. */
export function harmInCall(divergence: Divergence, host: Shape, device: Shape, use: RecordUse): Harm {
  if (divergence.kind === "width" && isNarrowEnum(divergence.host, divergence.device, host))
    return { severity: "warning", consequence: "C# reads its low bytes, but does not set the others." };
  if (divergence.kind !== "size") return { severity: "error" };
  if (use === "value") return { severity: "error", consequence: "It is passed by value." };
  if (use === "array")
    return {
      severity: "error",
      consequence: "It is passed in an array, so every element after the first is read from the wrong bytes.",
    };
  if (endsOpen(host) || endsOpen(device))
    return { severity: "info", consequence: "The difference is in a last array, whose length is left open." };
  if (host.layout.sizeBits > device.layout.sizeBits) {
    // Members added at the end are how C# extends a native struct, but a result is expected in each.
    const isExpected = divergence.host && (use === "out" || namesakesOf(host, device).has(divergence.host));
    return isExpected
      ? { severity: "warning", consequence: "Native code never reads or sets that part." }
      : { severity: "info", consequence: "That is harmless for a single record." };
  }
  if (use === "lent" || use === "unknown")
    return {
      severity: "info",
      consequence: "That is harmless while native code allocates it, and C# does not index an array of it.",
    };
  return {
    severity: divergence.device ? "error" : "warning",
    consequence: "Native code may reach past the end of the C# struct.",
  };
}
