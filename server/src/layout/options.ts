import { Unresolved } from "../model/certainty";
import type { RecordLayout } from "../model/layout";
import type { RecordBody } from "../model/types";
import type { Target } from "../targets/target";

/** A record's body as the compiler's flags leave it. */
export function underOptions(body: RecordBody, { options }: Target): RecordBody {
  if (options?.unmodelled)
    throw new Unresolved(`it is compiled with ${options.unmodelled}, which structlens does not model`);
  if (!options?.packBits) return body;
  const { fields, maxFieldAlignBits } = body;
  const isDisputed = options.packsByAttribute
    ? maxFieldAlignBits !== undefined ||
      body.cpp?.plainData === false ||
      fields.some((field) => field.alignBits || field.widthBits !== undefined)
    : fields.some((field) => field.widthBits === 0);
  if (isDisputed) throw new Unresolved("gcc and clang disagree on what the packing flag does to it");
  return { ...body, maxFieldAlignBits: maxFieldAlignBits ?? options.packBits };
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
