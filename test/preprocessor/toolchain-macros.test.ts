import { describe, expect, test } from "vitest";
import { findings, sizes } from "../support/project";

/** Whether a condition holds after some includes; the reason, where that is not known. */
function holds(condition: string, headers = "", options = {}): boolean | string {
  const includes = headers.replace(/\S+/g, "#include <$&>\n");
  const { S } = sizes(`${includes}\nstruct S {\n#if ${condition}\nint a;\n#else\nchar a;\n#endif\n};`, options);
  return { "4/4": true, "1/1": false }[S as string] ?? S;
}

const cpp = { file: "a.cpp" };
const msvc = { target: "x86_64-windows" };

describe("macros of the system's headers", () => {
  test.each([
    ["defined(_POSIX_VERSION)", "unistd.h", true],
    ["defined(_POSIX_VERSION)", "stdio.h", false],
    ["SSIZE_MAX > INT_MAX", "limits.h", true],
    ["defined(PRId64)", "inttypes.h", true],
    ["defined(__LITTLE_ENDIAN_BITFIELD)", "asm/byteorder.h", true],
    ["defined(__BIG_ENDIAN_BITFIELD)", "asm/byteorder.h", false],
    ["defined(O_DIRECT)", "stdio.h", false],
    ["defined(ET_DYN)", "zlib.h", false],
    ["defined(USE_DOUBLE) || defined(VERBOSE)", "elf.h", false],
    ["defined(ENABLE) || defined(EXTRA) || defined(MAX_LIGHTS)", "errno.h limits.h zlib.h", false],
  ])("%s after %s is %s", (condition, headers, expected) => {
    expect(holds(condition, headers)).toBe(expected);
  });

  test.each([
    ["defined(O_DIRECT)", "fcntl.h", "O_DIRECT, which <fcntl.h> may define"],
    ["defined(EINTR) && defined(EAGAIN)", "errno.h", "EINTR"],
    ["ZLIB_VERNUM > 0x1200", "zlib.h", "which <zlib.h> may define, and that was not found"],
    ["defined(IFNAMSIZ)", "net/if.h", "IFNAMSIZ"],
    ["defined(be64toh)", "endian.h", "be64toh"],
    ["defined(ET_DYN)", "elf.h", "ET_DYN, which <elf.h> may define"],
    ["defined(ELFMAG)", "elf.h", "ELFMAG"],
    ["V4L2_CAP_AUDIO > 0", "linux/videodev2.h", "V4L2_CAP_AUDIO"],
    ["defined(R_OK)", "fcntl.h", "R_OK"],
    ["defined(RAND_MAX)", "immintrin.h", "RAND_MAX, which <stdlib.h> may define"],
    ["defined(__FLT16_MAX__)", "", "which the compiler may define"],
  ])("%s after %s is not known", (condition, headers, reason) => {
    expect(holds(condition, headers)).toContain(reason);
  });

  test("one that shapes nothing costs no layout, and an option settles the others", () => {
    const text =
      "#include <fcntl.h>\n#ifdef O_DIRECT\ntypedef int T;\n#else\ntypedef unsigned T;\n#endif\nstruct S { T a; };";
    expect(sizes(text)).toEqual({ S: "4/4" });
    expect(holds("defined(O_DIRECT)", "fcntl.h", { defines: ["O_DIRECT"] })).toBe(true);
  });

  test("a C++ header may bring those of C along", () => {
    expect(holds("defined(BUFSIZ)", "iostream", cpp)).toContain("which <stdio.h> may define");
    expect(holds("defined(BUFSIZ)", "cstdint", cpp)).toBe(false);
  });

  test("C++ features follow the header and the standard", () => {
    expect(holds("__cpp_lib_byte", "cstddef", cpp)).toBe(true);
    expect(holds("__cpp_lib_byte", "", cpp)).toBe(false);
    expect(holds("__cpp_lib_hardware_interference_size", "new", cpp)).toContain("may define");
    expect(holds("__cpp_structured_bindings && !__cpp_concepts", "", cpp)).toBe(true);
    expect(holds("__cpp_concepts && __cpp_lib_span", "span", { ...cpp, defines: ["__cplusplus=202002L"] })).toBe(true);
    expect(holds("__cpp_if_constexpr", "", { ...cpp, defines: ["__cplusplus=201103L"] })).toBe(false);
  });
});

describe("MSVC", () => {
  test.each(["__SIZEOF_INT128__", "__SIZEOF_POINTER__", "__BYTE_ORDER__", "__STDC_VERSION__", "__has_attribute"])(
    "has no %s",
    (name) => expect(holds(`defined(${name})`, "", msvc)).toBe(false),
  );

  test("names an old standard in __cplusplus", () => {
    expect(holds("__cplusplus == 199711L && _MSVC_LANG == 201402L", "", { ...cpp, ...msvc })).toBe(true);
  });

  test("is no reason for an error in code that counts on gcc's macros", () => {
    const project = (condition: string): string => `//- a.c
#if ${condition}\ntypedef long long word;\n#else\ntypedef int word;\n#endif
struct S { word a; };
_Static_assert(sizeof(struct S) == 8, "");`;
    const options = { hosts: ["x86_64-windows"] };
    expect(findings(project("__SIZEOF_POINTER__ == 8"), options)).toEqual([]);
    expect(findings(project("defined(__SIZEOF_POINTER__) && __SIZEOF_POINTER__ == 8"), options)).toHaveLength(1);
  });

  test("still has the library's limits", () => {
    expect(holds("UINTPTR_MAX == UINT64_MAX && LONG_MAX == INT_MAX", "stdint.h limits.h", msvc)).toBe(true);
  });
});

describe("feature tests", () => {
  test.each([
    ["__has_attribute(optimize)", "x86_64-linux", true],
    ["__has_attribute(optimize)", "aarch64-macos", false],
    ["__has_attribute(enum_extensibility)", "aarch64-macos", true],
    ["__has_attribute(symver) && !__has_attribute(abi_tag)", "x86_64-linux", true],
    ["__has_cpp_attribute(no_unique_address)", "x86_64-linux", false],
    ["__has_include(<linux/futex.h>)", "x86_64-windows", false],
    ["__has_attribute(made_up)", "x86_64-linux", false],
    ["__has_builtin(__builtin_bswap32)", "x86_64-linux", true],
    ["defined(__has_feature)", "x86_64-linux", false],
    ["__has_feature(c_thread_local) && !__has_feature(cxx_alignas)", "aarch64-macos", true],
  ])("%s on %s is %s", (condition, target, expected) => {
    expect(holds(condition, "", { target })).toBe(expected);
  });

  test("gcc has more attributes in C++", () => {
    expect(holds("__has_attribute(abi_tag) && __has_attribute(no_unique_address)", "", cpp)).toBe(true);
  });

  test("a built-in function of the other language is not known under clang", () => {
    expect(holds("__has_builtin(__builtin_addressof)")).toBe(false);
    expect(holds("__has_builtin(__builtin_addressof)", "", { target: "aarch64-macos" })).toContain("only the compiler");
  });

  test("a header of the system that is not built in may be there", () => {
    const question = "__has_include(<linux/futex.h>)";
    expect(holds(question)).toContain("only the compiler can answer");
    expect(holds(question, "", { defines: [`${question}=1`] })).toBe(true);
  });

  test("a built-in function that is not listed is not known, until an option answers", () => {
    const question = "__has_builtin(__builtin_ia32_pause)";
    expect(holds(question)).toContain("only the compiler can answer");
    expect(holds(question, "", { defines: [`${question}=1`] })).toBe(true);
  });
});

test("__COUNTER__ counts the uses that macros make of it in bodies", () => {
  const text = `#define NEXT __COUNTER__
#define TWICE (NEXT + NEXT)
int f(void) { return TWICE; }
int g[] = { NEXT };
struct S { char a[NEXT]; };`;
  expect(sizes(text)).toEqual({ S: "3/1" });
});

test.each(["CAT(__COUN, TER__,)", "CAT(__, COUNTER, __)", "CAT(_, _COUNTER__,)", "CAT(_, _, COUNTER__)", "NEXT"])(
  "__COUNTER__ counts a use that %s pastes together in a body",
  (use) => {
    const next = use === "NEXT" ? "#define NEXT __COUNT ## ER__" : "";
    const header = `#define CAT(a, b, c) a ## b ## c\n${next}\nint f(void) { return ${use}; }`;
    const text = '#include "a.h"\nstruct S { char a[__COUNTER__ + 1]; };';
    expect(sizes(text, { others: { "a.h": header } })).toEqual({ S: "2/1" });
  },
);

describe("an active #error", () => {
  test("inside a record leaves that record alone without a layout", () => {
    const text = "struct S {\n#ifdef A\nint a;\n#else\n#error choose\n#endif\nchar b; };\nstruct T { int a; };";
    expect(sizes(text)).toEqual({ S: "'#error choose' is reached inside it", T: "4/4" });
  });

  test("that every build for a target reaches leaves no layout there", () => {
    const text = "struct S { long a; };\n#ifdef _WIN32\n#error no\n#endif";
    expect(sizes(text, msvc)).toEqual({ S: "the compiler stops at '#error no'" });
    expect(sizes(text)).toEqual({ S: "8/8" });
  });

  test("that wants a macro costs only the layouts which that macro shapes", () => {
    const text = `#ifndef BITS\n#error set BITS\n#endif
#if BITS == 64\ntypedef long word;\n#else\ntypedef int word;\n#endif
struct S { word a; }; struct T { int a; };`;
    expect(sizes(text)).toEqual({ S: expect.stringContaining("without which '#error set BITS' is reached"), T: "4/4" });
  });

  test.each(["__cplusplus < 202002L", "__GNUC__ < 14", "!__has_include(<absent.h>)", "!defined(__CUDACC__)"])(
    "behind %s, which the build may meet, costs no layout",
    (condition) => {
      expect(sizes(`#if ${condition}\n#error no\n#endif\nstruct S { int a; };`, cpp)).toEqual({ S: "4/4" });
    },
  );
});

describe("a doubtful macro", () => {
  const project = (host: string, device: string): string => `
//- CMakeLists.txt
add_definitions(-DA -DB -DN=\${N} -DREAL=\${REAL})
//- host.c
#include <CL/cl.h>
typedef struct { ${host} } S;
void up(cl_context c, cl_program p, S *s) {
  cl_kernel k = clCreateKernel(p, "run", 0);
  cl_mem b = clCreateBuffer(c, 0, 9 * sizeof(S), s, 0);
  clSetKernelArg(k, 0, sizeof b, &b);
}
//- k.cl
${device}
kernel void run(global S *s) { s[1] = s[0]; }
`;
  const either = (condition: string, name: string, then: string, otherwise: string): string =>
    `#if ${condition}\ntypedef ${then} ${name};\n#else\ntypedef ${otherwise} ${name};\n#endif\n`;
  const real = either("defined(A)", "real", "double", "float");
  const withLength = "#ifndef N\n#define N 4\n#endif\n";
  const withType = "#ifndef REAL\n#define REAL float\n#endif\n";

  test.each([
    ["a switch", "double a;", `${real}typedef struct { real a; } S;`],
    [
      "two switches",
      "double a; cl_long b;",
      `${real}${either("B", "big", "long", "int")}typedef struct { real a; big b; } S;`,
    ],
    [
      "two that matter only together",
      "double a;",
      `${either("A && B", "T", "double", "float")}typedef struct { T a; } S;`,
    ],
    ["a length", "float v[23]; int n;", `${withLength}typedef struct { float v[N]; int n; } S;`],
    ["a type", "short v; int n;", `${withType}typedef struct { REAL v; int n; } S;`],
    [
      "a header that is missing",
      "double a;",
      `#ifdef A\n#include "t.h"\n#else\ntypedef float T;\n#endif\ntypedef struct { T a; } S;`,
    ],
  ])("excuses a mismatch that %s may mend", (_, host, device) => {
    expect(findings(project(host, device))).toEqual(["info unresolved-layout S"]);
  });

  test.each([
    ["either setting of a switch", "short a;", `${real}typedef struct { real a; } S;`],
    ["any length", "float k; float v[23];", `${withLength}typedef struct { int k; float v[N]; } S;`],
    ["any type", "float k; float v;", `${withType}typedef struct { int k; REAL v; } S;`],
    [
      "the one setting that compiles",
      "short a;",
      `${either("defined(A)", "T", "vec3", "float")}typedef struct { T a; } S;`,
    ],
  ])("does not excuse one that holds under %s", (_, host, device) => {
    expect(findings(project(host, device))).toEqual([expect.stringMatching(/^error layout-mismatch S/)]);
  });
});

test("a doubtful flag does not excuse a mismatch that holds with it and without", () => {
  const project = (extra: string): string => `
//- CMakeLists.txt
add_compile_options(-fshort-enums)
//- host.c
#include <CL/cl.h>
typedef struct { enum { A } kind; ${extra} cl_uchar flags; } Tag;
void up(cl_program p, Tag tag) { clSetKernelArg(clCreateKernel(p, "run", 0), 0, sizeof(Tag), &tag); }
//- k.cl
typedef struct { uchar kind; uchar flags; } Tag;
kernel void run(Tag tag) {}
`;
  expect(findings(project("")).filter((each) => each.startsWith("error"))).toEqual([]);
  expect(findings(project("cl_int more;"))).toContainEqual(expect.stringMatching(/^error layout-mismatch Tag/));
});

test("HIP's vectors have no alignment of their own in C", () => {
  const text = "#include <hip/hip_vector_types.h>\nstruct S { int id; float4 at; };";
  expect([sizes(text), sizes(text, cpp)]).toEqual([{ S: "20/4" }, { S: "32/16" }]);
});

test("cl::Device holds a flag beside its handle", () => {
  expect(sizes("#include <CL/opencl.hpp>\nstruct S { cl::Device d; cl::Context c; };", cpp)).toEqual({ S: "24/8" });
});
