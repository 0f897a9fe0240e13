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

export const glslTargets: readonly Target[] = [...blockTargets, ...packingTargets];

export const hlslD3d: Target = {
  ...shader,
  name: "hlsl-d3d",
  description: "HLSL's cbuffers under Direct3D",
  macros: {},
};

export const hlslVulkan: Target = {
  ...shader,
  name: "hlsl-vulkan",
  description: "HLSL's cbuffers as DXC compiles them for Vulkan",
  macros: { __spirv__: "1" },
};

const structsOn = (api: Target, name: string, where: string, packing: PackingName): Target => ({
  ...api,
  name,
  description: `HLSL's structs in ${where}`,
  packing,
});

/** For each API, the targets that lay out HLSL's plain structs. */
const hlslPackingTargets: ReadonlyMap<Target, readonly Target[]> = new Map([
  [
    hlslD3d,
    [
      structsOn(hlslD3d, "hlsl-cbuffer", "a constant buffer of Direct3D's", "cbuffer packing"),
      structsOn(hlslD3d, "hlsl-structured", "a structured buffer of Direct3D's or Unity's", "structured packing"),
    ],
  ],
  [
    hlslVulkan,
    [
      structsOn(hlslVulkan, "hlsl-vulkan-cbuffer", "a constant buffer for Vulkan", "relaxed std140"),
      structsOn(hlslVulkan, "hlsl-vulkan-structured", "a structured buffer for Vulkan", "relaxed std430"),
    ],
  ],
]);

export const hlslApis: readonly Target[] = [hlslD3d, hlslVulkan];
export const hlslTargets: readonly Target[] = [...hlslApis, ...[...hlslPackingTargets.values()].flat()];

export const shaderTargets: readonly Target[] = [...glslTargets, ...hlslTargets];

/** The targets that lay out plain structs, for shaders that are compiled for an API. */
export function packingTargetsOf(api: Target): readonly Target[] {
  return hlslPackingTargets.get(api) ?? packingTargets;
}

export function isShaderTarget({ system }: Target): boolean {
  return system === "shader";
}
