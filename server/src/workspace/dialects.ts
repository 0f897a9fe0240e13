import { cached } from "../model/collections";
import type { Source } from "../model/source";
import type { Dialect } from "../model/syntax";
import { kindOf } from "./file-kinds";
import { scanText } from "./text-scan";

const INCLUDES_HIP = /#\s*include\s*[<"]hip\/hip_runtime\.h/;
const INCLUDES_CUDA = /#\s*include\s*[<"]cuda(_runtime)?\.h/;
const KERNEL_OR_LAUNCH = /(?<!#.{0,200})\b__global__\s[^;{}]{0,2000}\{|<<<[^;]{1,400}>>>\s*\(/;

const dialects = new WeakMap<Source, Dialect | null>();

/** By the extension, or by a kernel or a launch in a C++ file, which is how HIP is often written. */
export function guessDialect(source: Source): Dialect | undefined {
  return cached(dialects, source, () => guess(source) ?? null) ?? undefined;
}

function guess(source: Source): Dialect | undefined {
  const { text, file } = source;
  const kind = kindOf(file.path);
  if (kind === "hip") return kind;
  if (kind === "c" || kind === "opencl") return undefined;
  const isGpuCode =
    kind === "cuda" || kind === "cuda-header" || (/__global__|<<</.test(text) && holdsKernel(scanText(source).code));
  if (!isGpuCode) return undefined;
  return INCLUDES_HIP.test(text) && !INCLUDES_CUDA.test(text) ? "hip" : "cuda";
}

function holdsKernel(code: string): boolean {
  // Inside brackets, it is the argument of a macro that makes a string of it.
  const before = code.slice(0, KERNEL_OR_LAUNCH.exec(code)?.index);
  return before !== code && before.split("(").length === before.split(")").length;
}
