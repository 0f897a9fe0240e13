// Where each target's real headers lie, as clang's flags.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { CLANG_TRIPLES } from "../compare/clang-layouts.mjs";

/** Debian's names for the cross toolchains. */
const CROSS = {
  "i386-linux": "i686-linux-gnu",
  "aarch64-linux": "aarch64-linux-gnu",
  "armhf-linux": "arm-linux-gnueabihf",
  "riscv64-linux": "riscv64-linux-gnu",
  "ppc64le-linux": "powerpc64le-linux-gnu",
};

const MSVC_FLAGS = ["-fms-compatibility-version=19.40", "-D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH"];

function newestIn(folder, pattern) {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => pattern.test(name)) : [];
  return `${folder}/${names.sort().at(-1)}`;
}

/** The folders of a target's C++ library and of its C library. `root` is where Debian's packages are unpacked. */
function foldersOf(target, { root, macos, msvc, libcxx = `${newestIn(`${root}/usr/lib`, /^llvm-/)}/include/c++/v1` }) {
  const gnu = (folder, triple) => [folder, `${folder}/${triple}`];
  if (target === "x86_64-linux") {
    const cpp = newestIn("/usr/include/c++", /^\d+$/);
    const c = ["/usr/include/x86_64-linux-gnu", "/usr/include"];
    return { cpp: [cpp, cpp.replace("/c++", "/x86_64-linux-gnu/c++")], c, libcxx };
  }
  if (target in CROSS) {
    const include = `${root}/usr/${CROSS[target]}/include`;
    return { cpp: gnu(newestIn(`${include}/c++`, /^\d+$/), CROSS[target]), c: [include], libcxx };
  }
  if (target === "x86_64-mingw") {
    const gcc = newestIn(`${root}/usr/lib/gcc/x86_64-w64-mingw32`, /-posix$/);
    return { cpp: gnu(`${gcc}/include/c++`, "x86_64-w64-mingw32"), c: [`${root}/usr/x86_64-w64-mingw32/include`] };
  }
  if (target.endsWith("-macos")) return macos && { cpp: [libcxx], c: [macos] };
  return target.endsWith("-windows") && msvc.length > 0 ? { cpp: msvc.slice(0, 1), c: msvc.slice(1) } : undefined;
}

/** clang's flags for a target with its real headers, or undefined if those are not on this machine. */
export function clangFlagsFor(target, isCpp, flags, options) {
  const folders = foldersOf(target, options);
  if (!folders) return undefined;
  const own = execFileSync(options.clang, ["-print-resource-dir"], { encoding: "utf8" }).trim();
  const cpp = flags.includes("-stdlib=libc++") ? [folders.libcxx] : folders.cpp;
  const system = [...(isCpp ? cpp : []), `${own}/include`, ...folders.c];
  if (!system.every(existsSync)) return undefined;
  const libraries = [...options.include, `${options.root}/usr/include/eigen3`, `${options.root}/usr/include`];
  return [
    `--target=${CLANG_TRIPLES[target].replace(/macos$/, "macos14")}`,
    ...(isCpp ? ["-x", "c++", "-std=c++20"] : ["-x", "c"]),
    ...(target.endsWith("-windows") ? MSVC_FLAGS : []),
    "-nostdinc",
    ...[...system, ...libraries].flatMap((folder) => ["-isystem", folder]),
    ...flags,
  ];
}
