import type { Source } from "../../model/source";
import { scanText } from "../text-scan";

/** The head of a cbuffer, or the type of a buffer that is a template. */
export const BUFFER_HEAD =
  /\b[ct]buffer\s+\w|CBUFFER_START\b|(?:Structured|\bConstant|\bTexture)Buffer\s*<|\bvk::push_constant\b|\.\s*(?:Load|Store)\s*</;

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
export function hasEntryPoint(source: Source): boolean {
  return /\[\s*(?:numthreads|shader)\s*\(|\bmain\s*\(/i.test(scanText(source).code);
}
