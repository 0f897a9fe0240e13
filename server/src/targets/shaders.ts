import type { PackingName } from "../model/shader";
import { integer } from "../model/types";
import { commonScalars, extent, type Target } from "./target";

const shader = {
  side: "device",
  system: "shader",
  // No rule of C's applies: `layout/shader/` places a shader's members.
  family: "itanium",
  compilers: ["clang"],
  pointerBits: 64,
  scalars: { ...commonScalars, bool: extent(4), long: extent(8) },
  longDoubleDigits: 53,
  charIsSigned: true,
  wchar: integer("int", true),
  sizeType: "long",
  int64Type: "long",
  defaultAlignBits: 128,
  maxAtomicBits: 64,
  maxBitIntAlignBits: 64,
  macros: { VULKAN: "100" },
} as const;

export const glslVulkan: Target = { ...shader, name: "glsl-vulkan", description: "GLSL's blocks under Vulkan" };

export const glslOpengl: Target = {
  ...shader,
  name: "glsl-opengl",
  description: "GLSL's blocks under OpenGL",
  macros: {},
};

/** These lay out a shader's blocks, each packed as it says. */
export const blockTargets: readonly Target[] = [glslVulkan, glslOpengl];

/** These lay out a shader's plain structs, each with the packing that it is named after. */
export const packingTargets: readonly Target[] = (["std140", "std430", "scalar"] satisfies PackingName[]).map(
  (name) => ({ ...shader, name, description: `GLSL's structs in a ${name} block`, packing: name }),
);

export const shaderTargets: readonly Target[] = [...blockTargets, ...packingTargets];

export function isShaderTarget({ system }: Target): boolean {
  return system === "shader";
}
