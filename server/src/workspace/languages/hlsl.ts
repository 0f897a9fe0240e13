import { hlslD3d, hlslTargets } from "../../targets/shaders";
import { extensionOf } from "../paths";
import { showsHlsl } from "../shaders/glsl-text";
import { isShaderLab, mayBeHlsl } from "../shaders/hlsl-text";
import { glsl } from "./glsl";
import type { SourceLanguage } from "./language";

const SHARED_EXTENSIONS = [".fx", ".compute"];

export const hlsl: SourceLanguage = {
  id: "hlsl",
  label: "HLSL",
  extensions: [".raytrace", ...SHARED_EXTENSIONS],
  // A `.hlsl` file that nothing includes is read alone, as any header is.
  headerExtensions: [".hlsl", ".hlsli", ".fxh", ".cginc"],
  sharedExtensions: SHARED_EXTENSIONS,
  editorIds: ["hlsl", "shaderlab"],
  roles: ["device"],
  defaultTargets: [hlslD3d],
  isCompiledFor: (target) => hlslTargets.includes(target),
  // Unity's `.shader` files, and HLSL that is kept under the name of its stage.
  recognises: (source, byName) => byName?.language === glsl && (isShaderLab(source) || showsHlsl(source)),
  disowns: (source) => SHARED_EXTENSIONS.includes(extensionOf(source.file.path)) && !mayBeHlsl(source),
  family: { ...glsl.family, id: "hlsl" },
};
