import type { Source } from "../../model/source";
import { blockTargets, hlslApis, hlslD3d, hlslVulkan } from "../../targets/shaders";
import type { Target } from "../../targets/target";
import type { Workspace } from "../workspace";
import { apisAccepting } from "./glsl-text";

/** The APIs that a language's shaders are compiled for. */
export interface ShadingLanguage {
  readonly apis: readonly Target[];
  /** Those that a shader is laid out for when none is named. */
  apisShownBy(main: Source, workspace: Workspace): readonly Target[];
}

const GLSL: ShadingLanguage = {
  apis: blockTargets,
  apisShownBy: (main, { graph }) => apisAccepting(graph.reachedFrom(main)),
};

const HLSL: ShadingLanguage = {
  apis: hlslApis,
  apisShownBy: (main, { shaders }) => (shaders.hlslBuilds.showsVulkan(main) ? [hlslVulkan, hlslD3d] : [hlslD3d]),
};

export function shadingLanguageOf(main: Source, workspace: Workspace): ShadingLanguage {
  return workspace.languageOf(main).id === "hlsl" ? HLSL : GLSL;
}
