import { Unresolved } from "../model/certainty";
import type { RecordLayout } from "../model/layout";
import type { RecordBody } from "../model/types";
import type { MemberTypes } from "./rule-set";

/** A record's body as the compiler and its flags read it. */
export function underOptions(written: RecordBody, { target: { options }, compiler }: MemberTypes): RecordBody {
  if (options?.unmodelled)
    throw new Unresolved(`it is compiled with ${options.unmodelled}, which structlens does not model`);
  const { gccPacking } = written;
  const body = compiler === "gcc" && gccPacking ? { ...written, maxFieldAlignBits: gccPacking.maxAlignBits } : written;
  if (!options?.packBits) return body;
  // gcc takes the bare flag for the attribute, and then ignores every pragma.
  if (options.packsByAttribute && compiler === "gcc") return { ...body, packed: true, maxFieldAlignBits: undefined };
  return { ...body, maxFieldAlignBits: body.maxFieldAlignBits ?? options.packBits };
}

/** The flag packs as the pragma does, but a reader would look for a pragma in vain. */
export function blamingPackingFlag(layout: RecordLayout): RecordLayout {
  const placements = layout.placements.map((each) =>
    each.rule === "pragma-pack"
      ? { ...each, cause: `the compiler's packing flag caps its alignment at ${each.alignBits / 8}` }
      : each,
  );
  return { ...layout, placements };
}
