import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { outlineOf } from "../../preprocessor/outline";
import { blockTargets, glslOpengl, glslVulkan } from "../../targets/shaders";
import type { Target } from "../../targets/target";
import { scanText } from "../text-scan";

/** The head of a uniform or storage block. */
export const BLOCK_HEAD = /\b(?:uniform|buffer)\s+(?:[a-z]+\s+){0,4}\w+\s*\{/;

const GLSL_WORDS = /^[ \t]*#[ \t]*(?:version\s+\d|extension\s+GL_)|\blayout\s*\([^()]{0,200}\)\s*\w|\bgl_[A-Z]/m;
const HLSL_WORDS = /\bcbuffer\s+\w|:\s*(?:SV_[A-Za-z]|register\s*\(|TEXCOORD\d)|\[\[vk::|\[numthreads|\[shader\s*\(/;
const ONLY_VULKAN =
  /\b(?:push_constant|buffer_reference|shaderRecordEXT|gl_(?:Vertex|Instance)Index|subpassInput|accelerationStructureEXT|rayPayload\w+)\b|[(,]\s*set\s*=/;
const ONLY_OPENGL =
  /\bgl_(?:VertexID|InstanceID|FragColor)\b|(?:^|;)[ \t]*uniform\s+(?:float|u?int|bool|[iu]?vec\d|mat\d)\b/m;

/** Whether a file has a word that only GLSL uses. */
export function showsGlsl(source: Source): boolean {
  return GLSL_WORDS.test(scanText(source).code);
}

/** HLSL is kept under GLSL's extensions too. */
export function showsHlsl(source: Source): boolean {
  return HLSL_WORDS.test(source.text) && HLSL_WORDS.test(scanText(source).code) && !showsGlsl(source);
}

/** For a file with a C header's name: whether no C compiler could read it. One that tests macros may be for both. */
export function isOnlyGlsl(source: Source): boolean {
  if (!/#\s*version\s|\blayout\s*\(\s*(?:std|set|binding|push|scalar)/.test(source.text)) return false;
  const { directives, guard } = outlineOf(source);
  const tests = directives.filter(({ name }) => name.startsWith("if")).length - (guard === undefined ? 0 : 1);
  const { code } = scanText(source);
  // Inside brackets, it is the argument of a macro that makes a string of it.
  const before = code.slice(0, /^[ \t]*(?:#[ \t]*version\s|layout\s*\()/m.exec(code)?.index);
  const isPlain = before !== code && before.split("(").length === before.split(")").length;
  return isPlain && (tests === 0 || directives[0]?.name === "version");
}

const targetsByText = new WeakMap<Source, readonly Target[]>();

/** The APIs whose compilers could accept a shader with the files that it includes. */
export function apisAccepting(sources: Iterable<Source>): readonly Target[] {
  const shown = [...sources].map((source) =>
    cached(targetsByText, source, () => {
      const { code } = scanText(source);
      if (/\bVULKAN\b/.test(code)) return blockTargets;
      if (ONLY_VULKAN.test(code)) return [glslVulkan];
      return ONLY_OPENGL.test(code) ? [glslOpengl] : [];
    }),
  );
  const targets = blockTargets.filter((target) => shown.some((each) => each.includes(target)));
  return targets.length > 0 ? targets : blockTargets;
}
