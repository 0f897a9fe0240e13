import { Unresolved } from "../model/certainty";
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
