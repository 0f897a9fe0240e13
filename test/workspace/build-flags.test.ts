import { describe, expect, test } from "vitest";
import { check, findings, sizes, twins, workspaceOf } from "../support/project";

const database = (command, file = "a.c") => ({
  "compile_commands.json": JSON.stringify([{ directory: "/project", file, command }]),
});
const sizeIf = (condition) => `#if ${condition}\nstruct S { char yes[2]; };\n#else\nstruct S { char no; };\n#endif`;

test.each([
  ["-isystem one -I two", "<n.h>", 2],
  ["-idirafter one -isystem two", "<n.h>", 2],
  ["-iquote one -I two", "<n.h>", 2],
  ["-I one -iquote two", '"n.h"', 2],
  ["-I one -I two -isystem one", "<n.h>", 2],
  ["-I one -isystem two", "<n.h>", 1],
])("with %s, %s is found as gcc finds it", (flags, header, size) => {
  const others = { "one/n.h": "#define N 1", "two/n.h": "#define N 2", ...database(`gcc ${flags} -c a.c`) };
  expect(sizes(`#include ${header}\nstruct S { char a[N]; };`, { others })).toEqual({ S: `${size}/1` });
});

test.each([
  ["gcc -c a.c", "a.c", false],
  ["ccache /usr/bin/g++-12 -c a.c", "a.c", true],
  ["g++ -x c -c a.c", "a.c", false],
  ["gcc -xc++ -c a.c", "a.c", true],
  ["gcc -c a.c -x c++ b.c", "a.c", false],
  ["gcc -x c++ b.c -x none a.c", "a.c", false],
  ["clang -x c -c a.cpp", "a.cpp", false],
  ["gcc -x c++ -c a.txt", "a.txt", true],
  ["cl /TP /c a.c", "a.c", true],
  ["nvcc a.c -x cu", "a.c", true],
])("%s chooses the language", (command, file, isCpp) => {
  const others = database(command, file);
  expect(sizes(sizeIf("defined __cplusplus"), { file, others })).toEqual({ S: isCpp ? "2/1" : "1/1" });
});

test.each([
  ["gcc -std=c89", "a.c", "x86_64-linux", "!defined __STDC_VERSION__ && __STRICT_ANSI__ && !defined linux"],
  ["g++ -std=c++20", "a.cpp", "x86_64-linux", "__cplusplus == 202002L && __cpp_concepts"],
  ["g++ -std=gnu++11", "a.cpp", "x86_64-linux", "__cplusplus == 201103L && !defined __cpp_if_constexpr"],
  ["cl /std:c++20", "a.cpp", "x86_64-windows", "__cplusplus == 199711L && _MSVC_LANG == 202002L"],
  ["cl /std:c++20 /Zc:__cplusplus", "a.cpp", "x86_64-windows", "__cplusplus == 202002L"],
  ["cl /Zc:__cplusplus", "a.cpp", "x86_64-windows", "__cplusplus == 201402L"],
  ["clang-cl /std:c++17", "a.cpp", "x86_64-windows", "__cplusplus == 201703L"],
  ["clang-19", "a.c", "x86_64-linux", "defined __clang__"],
  ["gcc -mavx2", "a.c", "x86_64-linux", "__AVX__ && __SSE4_1__ && !defined __FMA__"],
  ["gcc -mno-avx -march=haswell", "a.c", "x86_64-linux", "__SSE4_2__ && __BMI2__ && !defined __AVX2__"],
  ["gcc -mavx2", "a.c", "aarch64-linux", "!defined __AVX2__"],
  ["cl /arch:AVX2", "a.c", "x86_64-windows", "__AVX2__ && !defined __SSE4_1__"],
  ["gcc -march=armv8-a+sve", "a.c", "aarch64-linux", "__ARM_FEATURE_SVE && !defined __ARM_FEATURE_SVE2"],
  ["nvcc -arch sm_90a", "a.cu", "cuda-linux", "__CUDA_ARCH__ == 900"],
  ["nvcc -gencode arch=compute_80,code=sm_86", "a.cu", "cuda-linux", "__CUDA_ARCH__ == 800"],
  ["nvcc --generate-code=arch=compute_89,code=[compute_89,sm_89]", "a.cu", "cuda-linux", "__CUDA_ARCH__ == 890"],
  ["nvcc -arch=sm_80", "a.cu", "x86_64-linux", "!defined __CUDA_ARCH__"],
  ["hipcc --offload-arch=gfx1030", "a.cpp", "hip", "__gfx1030__ && __AMDGCN_WAVEFRONT_SIZE == 32"],
  ["clang -cl-std=CL2.0", "a.cl", "opencl64", "__OPENCL_C_VERSION__ == 200"],
])("%s sets the macros of %s on %s", (command, file, target, condition) => {
  expect(sizes(sizeIf(condition), { file, target, others: database(`${command} -c ${file}`, file) }).S).toBe("2/1");
});

test("-march=native leaves unresolved only what rests on it", () => {
  const text = `${sizeIf("defined __AVX2__")}\nstruct T { int n; };`;
  expect(sizes(text, { others: database("gcc -march=native -c a.c") })).toEqual({
    S: expect.stringContaining("depends on -march=x86-64-v3"),
    T: "4/4",
  });
});

test("each architecture of a command has its device pass", () => {
  const project = (flags) => ({
    "k.cu": `struct S {\n#if __CUDA_ARCH__ >= 900\nint extra;\n#endif\nfloat x; };
      __global__ void k(S *s) { s[1].x = 1; }\nvoid f(S *s) { cudaMalloc(&s, sizeof(S)); s->x = 0; k<<<1, 1>>>(s); }`,
    ...database(`nvcc ${flags} -c k.cu`, "k.cu"),
  });
  const gencode = (...numbers) => numbers.map((n) => `-gencode arch=compute_${n},code=sm_${n}`).join(" ");
  expect([gencode(80, 86), gencode(90, 80), gencode(80, 90)].map((each) => findings(project(each)).length)).toEqual([
    0, 1, 1,
  ]);
});

describe("a flag that only a build script shows", () => {
  const text = `enum E { A };\nstruct S { char c; enum E e; };\nstruct T { char a, b; };`;
  test.each([
    ["CMakeLists.txt", "add_compile_options(-Wall\n  -fshort-enums)"],
    ["CMakeLists.txt", 'if(SMALL)\nset(CMAKE_C_FLAGS "-fpack-struct=2")\nendif()'],
    ["Makefile", "CFLAGS += -O2 \\\n -fpack-struct"],
    ["meson.build", "add_project_arguments('-fshort-enums', language: 'c')"],
    ["a.vcxproj", "<StructMemberAlignment>1Byte</StructMemberAlignment>"],
  ])("in %s leaves unresolved only what rests on it: %s", (name, script) => {
    expect(sizes(text, { others: { [name]: script } })).toEqual({ S: expect.stringContaining(name), T: "2/1" });
  });

  test("counts in a fragment that is included", () => {
    const others = { "CMakeLists.txt": "include(Flags)", "cmake/Flags.cmake": "add_compile_options(-fshort-enums)" };
    expect(sizes(text, { others }).S).toContain("Flags.cmake");
  });

  test.each([
    ["in a comment", { Makefile: "CFLAGS = -O2 # -fshort-enums" }],
    ["for another platform", { "CMakeLists.txt": "if(MSVC)\nadd_compile_options(/Zp1)\nendif()" }],
    ["for another folder", { "other/Makefile": "CFLAGS = -fshort-enums" }],
    ["where the database has the file", { Makefile: "CFLAGS = -fshort-enums", ...database("cc -c a.c") }],
  ])("does not count %s", (_where, others) => {
    expect(sizes(text, { others }).S).toBe("8/4");
  });

  test("excuses an assertion only if it then holds", () => {
    const project = (size) => ({
      "a.cpp": `${sizeIf("__cplusplus >= 202002L || _MSVC_LANG >= 202002L")}\nstatic_assert(sizeof(S) == ${size});`,
      "CMakeLists.txt": "set(CMAKE_CXX_STANDARD 20)",
    });
    expect([findings(project(2)), findings(project(3))]).toEqual([[], ["error assertion-failed"]]);
  });

  test("excuses an argument only if it then fits", () => {
    const project = (type) => ({
      "k.cl": `kernel void k(${type} mode) {}`,
      "k.c": `#include <CL/cl.h>\nenum Mode { A };
        void f(cl_program p, enum Mode m) { clSetKernelArg(clCreateKernel(p, "k", 0), 0, sizeof m, &m); }`,
      Makefile: "CFLAGS = -fshort-enums",
    });
    expect([findings(project("uchar")), findings(project("long"))]).toEqual([[], ["error argument-mismatch"]]);
  });

  test("excuses an argument only on the hosts that may get it", () => {
    const project = {
      "k.cl": "kernel void k(uchar mode) {}",
      "k.c": `#include <CL/cl.h>\nenum Mode { A };
        void f(cl_program p, enum Mode m) { clSetKernelArg(clCreateKernel(p, "k", 0), 0, sizeof m, &m); }`,
      "CMakeLists.txt": "if(APPLE)\nadd_compile_options(-fshort-enums)\nendif()",
    };
    expect(check(project).findings.map(({ targets }) => targets)).toEqual([
      ["x86_64-linux", "x86_64-windows", "aarch64-linux", "opencl64"],
    ]);
  });
});

test.each([
  [{ "CMakeLists.txt": "set(CMAKE_CXX_STANDARD 98)\ntarget_compile_features(a PRIVATE cxx_std_14)" }, [1998, 2014]],
  [{ "meson.build": "project('a', 'cpp', default_options: ['c_std=c99', 'cpp_std=c++11'])" }, [2011]],
  [{ "vs/a.vcxproj": '<LanguageStandard>stdcpp20</LanguageStandard><ClCompile Include="..\\a.cpp" />' }, [2020]],
  [database("g++ -ansi -c a.cpp", "a.cpp"), [1998]],
  [{ Makefile: "all: a" }, []],
])("the standards of a file are those that its build shows (%#)", (files, years) => {
  const workspace = workspaceOf({ "a.cpp": "", ...files });
  expect(workspace.standardsOf(workspace.files.source("/project/a.cpp"), "cpp")).toEqual(years);
});

describe("-cl-std in a host's options", () => {
  const project = (options, hostMember) => ({
    "k.cl": `#if __OPENCL_C_VERSION__ >= 200\ntypedef long N;\n#else\ntypedef int N;\n#endif
      typedef struct { int a; N n; } S;\nkernel void k(global S *s) { s[1].n = s[0].a; }`,
    "k.c": `#include <CL/cl.h>\ntypedef struct { cl_int a; ${hostMember} n; } S;\nS all[2];
      void f(cl_program p, int is2) { load("k.cl"); clBuildProgram(p, 0, 0, ${options}, 0, 0); }`,
  });
  test("is followed", () => {
    expect(twins(project('"-cl-std=CL2.0"', "cl_long"))).toEqual(["S ~ S: agree"]);
    expect(findings(project('"-cl-std=CL2.0"', "cl_int"))).toEqual(["error layout-mismatch S.n"]);
  });
  test("is doubtful under a condition", () => {
    const { findings: found } = check(project('is2 ? "-cl-std=CL2.0" : ""', "cl_long"));
    expect(found.filter(({ severity }) => severity === "error")).toEqual([]);
  });
});
