import type { Source } from "../../model/source";
import type { Dialect } from "../../model/syntax";
import { cpuTargets } from "../../targets/cpu";
import { cudaTargets, ownHostOf } from "../../targets/cuda";
import { defaultDevices, defaultHosts } from "../../targets/registry";
import type { Target } from "../../targets/target";
import { listRecords } from "../listing";
import { unclosedCommentIn } from "../source-text";
import { scanText } from "../text-scan";
import { inspectViews } from "../view-choice";
import type { FileKind, LanguageFamily, SourceLanguage } from "./language";

const LOOKS_LIKE_CPP = /\bnamespace\s+[\w:]*\s*\{|\bclass\s+\w+[^;(){]{0,200}\{|\btemplate\s*<|\bstd::/;
const INCLUDES_HIP = /#\s*include\s*[<"]hip\/hip_runtime\.h/;
const INCLUDES_CUDA = /#\s*include\s*[<"]cuda(_runtime)?\.h/;
const KERNEL_OR_LAUNCH = /(?<!#.{0,200})\b__global__\s[^;{}]{0,2000}\{|<<<[^;]{1,400}>>>\s*\(/;

const CPU_NAMES = new Set(cpuTargets.map(({ name }) => name));

const family: LanguageFamily = {
  id: "c",
  isPreprocessed: true,
  hasRewrites: true,
  unclosedCommentIn,
  list: listRecords,
  inspect: inspectViews,
};

export const c: SourceLanguage = {
  id: "c",
  label: "C",
  extensions: [".c"],
  headerExtensions: [".h", ".inc", ".inl", ".def", ".clh"],
  editorIds: ["c"],
  roles: ["host"],
  defaultTargets: defaultHosts,
  family,
  syntax: "c",
  isCompiledFor: isCpu,
};

export const cpp: SourceLanguage = {
  id: "cpp",
  label: "C++",
  extensions: [".cpp", ".cc", ".cxx", ".c++"],
  headerExtensions: [".hh", ".hpp", ".hxx", ".h++", ".tcc", ".ipp"],
  editorIds: ["cpp"],
  roles: ["host"],
  defaultTargets: defaultHosts,
  family,
  syntax: "cpp",
  isCompiledFor: isCpu,
  recognises: (source, byName) => leavesLanguageOpen(byName) && LOOKS_LIKE_CPP.test(scanText(source).code),
};

export const opencl: SourceLanguage = {
  id: "opencl",
  label: "OpenCL",
  extensions: [".cl", ".ocl", ".opencl", ".clc"],
  headerExtensions: [],
  editorIds: ["opencl"],
  roles: ["device"],
  crossingWords: /\b(__kernel|kernel\s+void|cl(Create|SetKernel|Enqueue)\w+|cl::\w+|setArg|Cloo)\b/,
  defaultTargets: defaultDevices.filter(isOpenclDevice),
  family,
  syntax: "opencl",
  isCompiledFor: isOpenclDevice,
};

export const cuda: SourceLanguage = {
  ...cppDialect("cuda"),
  label: "CUDA",
  extensions: [".cu"],
  headerExtensions: [".cuh"],
  editorIds: ["cuda-cpp", "cuda"],
  crossingWords: /\b(__global__|(cu|cuda)(Module)?Launch\w+|ManagedCuda)\b|<<<\s*[\w(]/,
  recognises: isGpuCpp,
};

export const hip: SourceLanguage = {
  ...cppDialect("hip"),
  label: "HIP",
  extensions: [".hip"],
  headerExtensions: [],
  editorIds: [],
  crossingWords: /\bhip(Module)?Launch\w+/,
  recognises: (source, byName) =>
    isGpuCpp(source, byName) && INCLUDES_HIP.test(source.text) && !INCLUDES_CUDA.test(source.text),
};

/** C++ that is compiled once for the host and once for the device. */
function cppDialect(dialect: Dialect) {
  const devices = cudaTargets.filter((device) => device.dialect === dialect);
  return {
    id: dialect,
    roles: ["host", "device"],
    defaultTargets: [...devices.flatMap((device) => ownHostOf(device) ?? []), ...devices],
    family,
    syntax: "cpp",
    dialect,
    // Either dialect's compiler is given the other's files where the user names it.
    isCompiledFor: (target: Target): boolean => isCpu(target) || target.dialect !== undefined,
  } as const;
}

function isCpu({ name }: Target): boolean {
  return CPU_NAMES.has(name);
}

function isOpenclDevice({ system }: Target): boolean {
  return system === "opencl";
}

/** Every language of the family uses `.h`. */
function leavesLanguageOpen(byName: FileKind | undefined): boolean {
  return byName === undefined || (byName.language === c && byName.isHeader);
}

/** By the extension, or by a kernel or a launch in a C++ file, which is how HIP is often written. */
function isGpuCpp(source: Source, byName: FileKind | undefined): boolean {
  if (byName?.language === cuda) return true;
  const mayBeCpp = byName?.language === cpp || leavesLanguageOpen(byName);
  return mayBeCpp && /__global__|<<</.test(source.text) && holdsKernel(scanText(source).code);
}

function holdsKernel(code: string): boolean {
  // Inside brackets, it is the argument of a macro that makes a string of it.
  const before = code.slice(0, KERNEL_OR_LAUNCH.exec(code)?.index);
  return before !== code && before.split("(").length === before.split(")").length;
}
