import type { PackingName } from "../../model/shader";

/** DXC's `-fvk-use-NAME-layout`. */
export type VulkanLayout = "dx" | "gl" | "scalar";

/** The compiler's options that move members. */
export interface HlslOptions {
  /** `-Zpr` */
  readonly isRowMajor?: boolean;
  /** `-enable-16bit-types` */
  readonly has16BitTypes?: boolean;
  readonly vulkanLayout?: VulkanLayout | undefined;
  /** Unity compiles it, and so gives it some macros and types. */
  readonly isForUnity?: boolean;
}

/** What each option puts in place of DXC's own packings for Vulkan. */
export const VULKAN_PACKINGS: Readonly<Record<VulkanLayout, Partial<Record<PackingName, PackingName>>>> = {
  dx: { "relaxed std140": "cbuffer packing", "relaxed std430": "structured packing" },
  gl: { "relaxed std140": "std140", "relaxed std430": "std430" },
  scalar: { "relaxed std140": "scalar", "relaxed std430": "scalar" },
};
