import type { FileSyntax } from "../../languages/csharp/syntax";
import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { basename, stemOf } from "../../workspace/paths";
import type { Workspace } from "../../workspace/workspace";
import { functionHeadsIn } from "../c-family/function-heads";
import { isKernelHead } from "../opencl/kernel-names";
import { stringsIn } from "./strings";

/** OpenCL or CUDA source, in a file or in a C# string. */
export interface KernelProgram {
  readonly source: Source;
  readonly language: "opencl" | "cuda";
  /** From the text, so that they hold whatever options it is built with. */
  readonly kernelNames: readonly string[];
}

export const MAY_EMBED_KERNEL = /(kernel|__global__)\s+(void|__)/;

const embedded = new WeakMap<FileSyntax, readonly KernelProgram[]>();

/** `parts` are the source and all that it includes. */
function programIn(source: Source, parts: Iterable<Source>): KernelProgram | undefined {
  const heads = [...parts].flatMap(functionHeadsIn);
  const inCuda = heads.filter(({ specifiers }) => specifiers.includes("__global__"));
  const kernels = inCuda.length > 0 ? inCuda : heads.filter(({ specifiers }) => isKernelHead(specifiers));
  const language = inCuda.length > 0 ? "cuda" : "opencl";
  return kernels.length > 0 ? { source, language, kernelNames: kernels.map(({ name }) => name) } : undefined;
}

export function programFilesIn(workspace: Workspace): KernelProgram[] {
  const isCudaFile = (source: Source): boolean =>
    workspace.languageByName(source.file.path)?.id === "cuda" && !workspace.isHeader(source);
  return workspace.sources
    .filter((source) => workspace.languageOf(source).id === "opencl" || isCudaFile(source))
    .flatMap((source) => programIn(source, workspace.graph.reachedFrom(source)) ?? []);
}

export function programsEmbeddedIn(file: FileSyntax): readonly KernelProgram[] {
  return cached(embedded, file, () => stringsIn(file.tokens).flatMap((source) => programIn(source, [source]) ?? []));
}

/** How strongly a file's strings tie it to a program: 2 if they name its file, 1 if they name a kernel, else 0. */
export function tieOf(strings: readonly string[], { source, kernelNames }: KernelProgram): number {
  const { path } = source.file;
  const names = [basename(path), ...["ptx", "cubin", "fatbin"].map((extension) => `${stemOf(path)}.${extension}`)];
  const namesFile = (text: string): boolean =>
    names.some((name) => text.endsWith(name) && !/\w/.test(text.at(-name.length - 1) ?? ""));
  return strings.some(namesFile) ? 2 : Number(strings.some((text) => kernelNames.includes(demangled(text))));
}

/** A CUDA kernel that is not `extern "C"` is loaded by a name such as `_Z4stepPf`. */
export function demangled(name: string): string {
  const [, length, rest] = /^_Z(\d+)(\w+)$/.exec(name) ?? [];
  return rest?.slice(0, Number(length)) ?? name;
}
