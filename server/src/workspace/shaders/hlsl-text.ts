import type { Source } from "../../model/source";
import { scanText } from "../text-scan";

/** The head of a cbuffer, or the type of a buffer that is a template. */
export const BUFFER_HEAD =
  /\b[ct]buffer\s+\w+(?:\s|\\[nr]?|")*[:{]|(?:Structured|\bConstant)Buffer\s*<[^<>;]{1,80}>\s*\w+\s*(?:\[\w*\]\s*)?(?:: ?register|;)/;

/** Any sign of a buffer in a shader's file, where macros may stand around it. */
export const MAY_HAVE_BUFFER =
  /\b[ct]buffer\b|CBUFFER_START\b|(?:Structured|\bConstant|\bTexture)Buffer\b|\bvk::push_constant\b|\.\s*(?:Load|Store)\s*</;

export function isShaderLab(source: Source): boolean {
  return /\b(?:CG|HLSL)(?:PROGRAM|INCLUDE)\b/.test(source.text) && /^\s*Shader\b/im.test(scanText(source).code);
}

/** Other languages go by `.fx` and `.compute` too. */
export function mayBeHlsl(source: Source): boolean {
  return /\b(?:(?:float|half|u?int)[1-4]|[ct]buffer|technique\d*|numthreads|\w*StructuredBuffer)\b|#\s*(?:include|define|pragma)\b/.test(
    source.text,
  );
}

/** Whether the compiler may be given the file by itself, though others include it too. */
export function isCompiledAlone(source: Source): boolean {
  if (/\.(hlsli|fxh|cginc)$/i.test(source.file.path)) return false;
  return /\[\s*(?:numthreads|shader)\s*\(|\bmain\s*\(/i.test(scanText(source).code);
}
