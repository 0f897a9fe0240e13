import { isReadable, kindOf } from "../workspace/file-kinds";
import type { Workspace } from "../workspace/workspace";

/** The words with which code defines a kernel, launches one, or calls a native library. */
const CROSSING_WORDS =
  /\b(__kernel|kernel\s+void|__global__|cl(Create|SetKernel|Enqueue)\w+|cl::\w+|setArg|(cu|cuda|hip)(Module)?Launch\w+|DllImport|LibraryImport|ILGPU|Cloo|ManagedCuda)\b|<<<\s*[\w(]/;

export function mentionsCrossing(text: string): boolean {
  return CROSSING_WORDS.test(text);
}

/** As `--language` says, or else by its name. */
function kindIn({ files, flags }: Workspace, path: string): ReturnType<typeof kindOf> {
  return (files.named.has(path) && flags.language) || kindOf(path);
}

export function isSource(workspace: Workspace, path: string): boolean {
  const kind = kindIn(workspace, path);
  return isReadable(kind) || kind === "csharp";
}

export function isInDeviceLanguage(workspace: Workspace, path: string): boolean {
  return ["opencl", "cuda", "hip", "cuda-header"].includes(kindIn(workspace, path) ?? "");
}

/** Whether a source could define or launch a kernel, by its language or its words. */
export function mayCross(workspace: Workspace, path: string): boolean {
  return isInDeviceLanguage(workspace, path) || mentionsCrossing(workspace.files.source(path)?.text ?? "");
}
