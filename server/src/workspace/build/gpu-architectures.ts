import type { Target } from "../../targets/target";

/** Every spelling of a GPU's architecture is kept as this flag, with `sm_80` or `gfx90a` after it. */
const FLAG = "-arch=";
/** One of each generation, for `native` and `all`, which depend on the machine that builds. */
export const ANY_ARCHITECTURE = ["sm_80", "sm_90", "sm_100", "sm_120", "gfx90a", "gfx1100"].map((name) => FLAG + name);

/** The flags for the value of `-arch`, `-gencode` or `--offload-arch`. */
export function architectureFlagsIn(value: string): string[] {
  // The macros follow the virtual architecture, and not the `code` that is made from it.
  const names = [...value.replace(/(^|,)code=.*?(?=,arch=|$)/, "").matchAll(/(?:sm|compute|lto)_(\d+)|gfx\w+/g)];
  if (/^(native|all|all-major)$/.test(value)) return [`${FLAG}native`];
  return names.map(([name, number]) => FLAG + (number ? `sm_${number}` : name));
}

export function architecturesMeantBy(flag: string): string[] {
  return flag === `${FLAG}native` ? ANY_ARCHITECTURE : [];
}

/** The flags that each give a device pass of a target. */
export function passFlagsIn(flags: readonly string[], { dialect }: Target): string[] {
  const prefix = FLAG + (dialect === "hip" ? "gfx" : "sm_");
  return dialect ? flags.filter((flag) => flag.startsWith(prefix)) : [];
}

/** Those of the pass for the last architecture that is named. */
export function architectureMacros(flags: readonly string[], target: Target): Record<string, string> {
  const name = passFlagsIn(flags, target).at(-1)?.slice(FLAG.length) ?? "";
  if (name.startsWith("sm_")) return { __CUDA_ARCH__: `${name.slice(3)}0` };
  if (!name) return {};
  const generation = Number(name.slice(3, -2));
  const lanes = generation >= 10 ? "32" : "64";
  return {
    [`__${name}__`]: "1",
    [`__GFX${generation}__`]: "1",
    __AMDGCN_WAVEFRONT_SIZE: lanes,
    __AMDGCN_WAVEFRONT_SIZE__: lanes,
  };
}
