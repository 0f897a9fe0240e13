import { basename, extensionOf } from "./paths";

export type FileKind =
  "c" | "cpp" | "opencl" | "cuda" | "hip" | "header" | "cpp-header" | "cuda-header" | "csharp" | "build-script";

const EXTENSIONS: Readonly<Partial<Record<FileKind, string>>> = {
  c: ".c",
  cpp: ".cc .cpp .cxx .c++",
  opencl: ".cl .ocl .opencl .clc",
  header: ".h .inc .inl .def .clh",
  "cpp-header": ".hh .hpp .hxx .h++ .tcc .ipp",
  cuda: ".cu",
  hip: ".hip",
  "cuda-header": ".cuh",
  csharp: ".cs",
  "build-script": ".mk .mak .cmake .in .ac .am .m4 .vcxproj .props .pro .pri .bazel .bzl .gyp .gn .ninja",
};

const KINDS = new Map(
  Object.entries(EXTENSIONS).flatMap(([kind, extensions]) =>
    extensions.split(" ").map((each) => [each, kind as FileKind]),
  ),
);

const BUILD_SCRIPT_NAMES =
  /^((gnu)?makefile(\..*)?|cmakelists\.txt|meson\.build|sconstruct|sconscript|premake\d?\.lua|compile_commands\.json|compile_flags\.txt|build\.sh)$/i;

export function kindOf(file: string): FileKind | undefined {
  if (BUILD_SCRIPT_NAMES.test(basename(file))) return "build-script";
  // `main.cpp.OpenCL` is the C++ for one back end.
  return KINDS.get(extensionOf(file.replace(/(?<=\.(c|cc|cpp))\.opencl$/i, "")));
}

export function isHeader(kind: FileKind | undefined): boolean {
  return kind === "header" || kind === "cpp-header" || kind === "cuda-header";
}

export function isReadable(kind: FileKind | undefined): boolean {
  return kind === "c" || kind === "cpp" || kind === "opencl" || kind === "cuda" || kind === "hip" || isHeader(kind);
}
