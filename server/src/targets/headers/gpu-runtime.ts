import type { Dialect } from "../../model/syntax";

/** What the CUDA and HIP headers have in common. */

const ELEMENTS = Object.entries({
  char: "signed char",
  short: "short",
  int: "int",
  long: "long",
  longlong: "long long",
})
  .flatMap(([name, type]) => [
    [name, type],
    [`u${name}`, type.replace(/^(signed )?/, "unsigned ")],
  ])
  .concat([
    ["float", "float"],
    ["double", "double"],
  ]) as [name: string, type: string][];

/** In C the tag needs a typedef. */
function struct(name: string, members: string, alignment?: string | number): string {
  const definition = `struct ${alignment ? `__align__(${alignment}) ` : ""}${name} { ${members} };`;
  return `${definition}\n#ifndef __cplusplus\ntypedef struct ${name} ${name};\n#endif\n`;
}

export function cppClass(name: string, members: string, alignment: number): string {
  return `#ifdef __cplusplus\nstruct __align__(${alignment}) ${name} { ${name}() = default; ${name}(float); ${members} };\n#endif\n`;
}

const lanesOf = (type: string, count: number): string => `${type} ${["x", "y", "z", "w"].slice(0, count).join(", ")};`;

/** Vectors of two and four are aligned to their size, which CUDA caps at 16. With no cap given, none is aligned. */
export function vectors(mostAlignment: number | undefined): string {
  const vector = ([name, type]: [string, string], count: number): string => {
    const size = `${count} * sizeof(${type})`;
    return struct(
      name + count,
      lanesOf(type, count),
      mostAlignment && count % 2 === 0 ? `${size} < ${mostAlignment} ? ${size} : ${mostAlignment}` : undefined,
    );
  };
  const dim3 = struct(
    "dim3",
    "\n#ifdef __cplusplus\ndim3(unsigned = 1, unsigned = 1, unsigned = 1);\n#endif\nunsigned x, y, z;",
  );
  return ELEMENTS.flatMap((element) => [1, 2, 3, 4].map((count) => vector(element, count))).join("") + dim3;
}

export const namedAlignments = ELEMENTS.filter(([name]) => /long|double/.test(name))
  .flatMap(([name, type]) => [16, 32].map((bytes) => struct(`${name}4_${bytes}a`, lanesOf(type, 4), bytes)))
  .join("");

export const handles = (names: string): string =>
  names
    .split(/\s+/)
    .map((name) => `typedef struct ${name}_st *${name};\n`)
    .join("");

export const enums = (names: string): string =>
  names
    .split(/\s+/)
    .map((name) => `typedef enum ${name} { _${name}_most = 0x7fffffff } ${name};\n`)
    .join("");

const SPECIFIERS = "__host__ __device__ __global__ __shared__ __constant__ __managed__ __forceinline__".split(" ");

export const specifiers = `
#ifdef _MSC_VER
#define __align__(n) __declspec(align(n))
#else
#define __align__(n) __attribute__((aligned(n)))
#endif
#define __builtin_align__(n) __align__(n)
#define __device_builtin__
#define __grid_constant__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#define __maxnreg__(...)
#define CUDARTAPI
#define CUDART_CB
#if defined(__CUDACC__) || defined(__HIPCC__)
#define __noinline__
${SPECIFIERS.map((word) => `#define ${word} ${word}`).join("\n")}
#else
${SPECIFIERS.map((word) => `#define ${word}`).join("\n")}
#endif
`;

/** Both runtimes have the same types, each under its own prefix. */
export const runtime = (api: Dialect): string => `
#include <limits.h>
#include <stddef.h>
${enums(`${api}Error_t ${api}MemcpyKind ${api}ChannelFormatKind ${api}TextureAddressMode ${api}TextureFilterMode ${api}TextureReadMode`)}
${handles(
  "Stream Event Array MipmappedArray Graph GraphExec GraphNode GraphicsResource MemPool Function ExternalMemory ExternalSemaphore".replace(
    /\w+/g,
    `${api}$&_t`,
  ),
)}
${struct(`${api}Extent`, "size_t width, height, depth;")}
${struct(`${api}Pos`, "size_t x, y, z;")}
${struct(`${api}PitchedPtr`, "void *ptr; size_t pitch, xsize, ysize;")}
${struct(`${api}ChannelFormatDesc`, `int x, y, z, w; ${api}ChannelFormatKind f;`)}
`;

export const halves = (name: string, pair: string, raw: string, rawPair: string): string => `
typedef struct __align__(2) { unsigned short x; } ${raw};
typedef struct __align__(4) { unsigned short x, y; } ${rawPair};
${cppClass(name, "protected: unsigned short __x;", 2)}
${cppClass(pair, `${pair}(const ${pair} &); ${name} x, y;`, 4)}
`;

export const including = (names: string, ...others: string[]): Record<string, string> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, others.map((other) => `#include <${other}>\n`).join("")]));
