import { Unportable, Unresolved } from "../../model/certainty";
import type { BlockStorage, PackingName } from "../../model/shader";
import type { LayoutEntry, Qualifiers } from "./declarations";

/** What a block gets unless it says otherwise. */
export interface BlockDefaults {
  readonly packing: PackingName | Unresolved;
  readonly isRowMajor: boolean;
}

const PACKINGS: readonly string[] = ["std140", "std430", "scalar"] satisfies PackingName[];

/** Entries with no value that move no member. */
const HARMLESS =
  /^(row_major|column_major|push_constant|buffer_reference|shaderrecord(ext|nv)|bindless_(sampler|image)|bound_(sampler|image)|descriptor_heap)$/;

export function defaultsUnder(isVulkan: boolean): Record<"uniform" | "buffer", BlockDefaults> {
  const unnamed = new Unportable("it names no packing, so under OpenGL the driver chooses its offsets");
  return {
    uniform: { packing: isVulkan ? "std140" : unnamed, isRowMajor: false },
    buffer: { packing: isVulkan ? "std430" : unnamed, isRowMajor: false },
  };
}

/** Undefined for a block that no host sees, such as one between two stages. */
export function storageOf({ words, layout }: Qualifiers): BlockStorage | undefined {
  const has = (pattern: RegExp): boolean => layout.some(({ id }) => pattern.test(id));
  if (words.has("uniform")) return has(/^push_constant$/) ? "push" : "uniform";
  if (!words.has("buffer")) return undefined;
  if (has(/^buffer_reference$/)) return "reference";
  return has(/^shaderrecord/) ? "shader record" : "storage";
}

/** Of several, the last wins. */
export function packingIn({ layout }: Qualifiers): PackingName | Unresolved | undefined {
  const unknown = layout.find((entry) => !entry.value && !isPacking(entry) && !HARMLESS.test(entry.id));
  if (unknown) return new Unresolved(`'${unknown.text}' is no qualifier, and no macro of that name is defined`);
  const id = layout.findLast(isPacking)?.id;
  if (id === undefined || PACKINGS.includes(id)) return id as PackingName | undefined;
  return new Unportable(`it is '${id}', so the driver chooses its offsets`);
}

function isPacking({ id }: LayoutEntry): boolean {
  return PACKINGS.includes(id) || id === "shared" || id === "packed";
}

export function isRowMajorIn({ layout }: Qualifiers): boolean | undefined {
  const id = layout.findLast((entry) => entry.id === "row_major" || entry.id === "column_major")?.id;
  return id === undefined ? undefined : id === "row_major";
}

export function entryIn({ layout }: Qualifiers, id: string): LayoutEntry["value"] {
  return layout.findLast((entry) => entry.id === id)?.value;
}
