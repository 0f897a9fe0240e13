import { describe, expect, test } from "vitest";
import { launchProject } from "../support/launch-project";
import { check, pairs } from "../support/project";

const uncheckedIn = (project, options) =>
  check(project, options).unchecked.map(({ kind, name, reason }) => `${kind} ${name}: ${reason}`);
const configuration = (written) => ({ "structlens.json": JSON.stringify(written) });

const KERNEL = "kernel void scale(global float *data, int count) {}";
const SET_BOTH = "clSetKernelArg(k, 0, sizeof m, &m); clSetKernelArg(k, 1, sizeof n, &n);";
const host = (body = SET_BOTH, make = 'clCreateKernel(p, "scale", 0)', before = "") =>
  `#include <CL/cl.h>\n${before}\nvoid run(cl_program p, cl_mem m, const char *name) { int n = 1; cl_kernel k = ${make}; ${body} }`;
const IMPORT = (declaration) => `using System.Runtime.InteropServices;\nclass N {\n${declaration}\n}`;
const ADD = '[DllImport("sums")] static extern int add(int a);';
const RAY = "typedef struct { int id; float at; } Ray;";

/** Each case has one thing unchecked, and each of its `steps` follows the advice: new files, and options. */
const CASES = {
  "a kernel with no host": {
    project: { "k.cl": KERNEL },
    listed: "kernel scale: not named or launched by any host in these files",
    steps: { "host's files": [{ "a.c": host() }] },
  },
  "a kernel whose name is computed": {
    project: { "k.cl": KERNEL, "a.c": host(SET_BOTH, "make(p)", "cl_kernel make(cl_program);") },
    listed: "kernel scale: not named or launched by any host in these files",
    steps: { functions: [configuration({ functions: [{ name: "make", makesKernel: { name: "scale" } }] })] },
  },
  "a kernel behind a wrapper that is out of sight": {
    project: { "k.cl": KERNEL, "a.c": host(SET_BOTH, "make(p, 0)", 'const char *names[] = {"scale"};') },
    listed: "kernel scale: named by a host, but not followed to the calls that set arguments: see a.c:2",
    steps: {
      wrappers: [
        {
          "b.c": `#include <CL/cl.h>\n
            cl_kernel make(cl_program p, int i) { return clCreateKernel(p, "scale", 0); }`,
        },
      ],
      functions: [configuration({ functions: [{ name: "make", makesKernel: { name: "scale" } }] })],
    },
  },
  "an argument that is set out of sight": {
    project: { "k.cl": KERNEL, "a.c": host("clSetKernelArg(k, 0, sizeof m, &m); put(k, 1, n);") },
    listed: "kernel scale: no call was seen to set some arguments: argument 1 ('count')",
    steps: {
      wrappers: [
        { "b.c": "#include <CL/cl.h>\nvoid put(cl_kernel k, int i, int v) { clSetKernelArg(k, i, sizeof v, &v); }" },
      ],
      functions: [configuration({ functions: [{ name: "put", setsArgument: { kernel: 0, index: 1, value: 2 } }] })],
    },
  },
  "an argument of unknown type": {
    project: { "k.cl": KERNEL, "a.c": host(`{ extern COUNT n; ${SET_BOTH} }`) },
    listed: "kernel scale: the types of some arguments are not known: argument 1 ('count')",
    steps: { "-D": [{}, { defines: ["COUNT=int"] }], variables: [{ "a.c": host() }] },
  },
  "an argument that fits in another build": {
    project: {
      "k.cl":
        "#ifdef WIDE\ntypedef long N;\n#else\ntypedef int N;\n#endif\nkernel void scale(global float *data, N count) {}",
      "a.c": host(`{ cl_long n = 1; ${SET_BOTH} }`),
      Makefile: "CFLAGS += -DWIDE",
    },
    listed:
      "kernel scale: some arguments do not fit, but may be meant for another kernel or another build: argument 1 ('count')",
    steps: { "-D": [{}, { defines: ["WIDE"] }] },
  },
  "a namesake in a file that the host is not seen to load": {
    project: { "k.cl": KERNEL, "fast.cl": KERNEL, "a.c": host(SET_BOTH, undefined, 'const char *path = "k.cl";') },
    listed: "kernel scale: a host sets arguments under the same name, but is not seen to load this file: see a.c:3",
    steps: {
      loads: [configuration({ loads: { "a.c": ["fast.cl"] } })],
      exclude: [configuration({ exclude: ["fast.cl"] })],
    },
  },
  "a CUDA namesake that lies further from its host": {
    project: {
      "app/k.cu": 'extern "C" __global__ void scale(float *data) {}\nvoid run() { scale<<<1, 1>>>(0); }',
      "lib/k.cu": 'extern "C" __global__ void scale(float *data) {}',
      "app/a.cpp": `#include <cuda.h>
        void run(CUmodule m, CUdeviceptr d) { CUfunction k; cuModuleGetFunction(&k, m, "scale"); void *args[] = { &d };
          cuLaunchKernel(k, 1, 1, 1, 1, 1, 1, 0, 0, args, 0); }`,
    },
    listed: expect.stringContaining("is not seen to load this file"),
    steps: { loads: [configuration({ loads: { "a.cpp": ["lib/k.cu"] } })] },
  },
  "a kernel that shares its calls with one that is missing": {
    project: { "k.cl": KERNEL, "a.c": host(SET_BOTH, 'clCreateKernel(p, name ? "scale" : "shift", 0)') },
    listed: "kernel scale: the calls that set arguments may also be for a kernel that was not found: 'shift'",
    steps: {
      loads: [{ "j.cl": KERNEL.replace("scale", "shift"), ...configuration({ loads: { "a.c": ["j.cl"] } }) }],
    },
  },
  "a kernel in a branch that is not taken": {
    project: { "k.cl": `#ifdef FAST\n${KERNEL}\n#endif`, "a.c": host() },
    listed: "kernel scale: in a branch that no checked build takes: under #ifdef FAST",
    steps: {
      "-D": [{}, { defines: ["FAST"] }],
      variants: [configuration({ variants: { plain: {}, fast: { defines: ["FAST"] } } })],
    },
  },
  "a kernel in a string that a macro switches on": {
    project: { "a.c": host(SET_BOTH, undefined, `#if GPU == 2\nconst char *text = "${KERNEL}";\n#endif`) },
    listed: "kernel scale: in text that no checked build takes, or that could not be read as a program",
    steps: { "-D": [{}, { defines: ["GPU=2"] }], "file of its own": [{ "a.c": host(), "k.cl": KERNEL }] },
  },
  "a kernel in a file of another language": {
    project: { "k.c": "// The kernel\n__global__ void scale(float *data) {}\nvoid run() { scale<<<1, 1>>>(0); }" },
    listed: "kernel scale: in a file that is not read as device code",
    steps: { languages: [configuration({ languages: { "k.c": "cuda" } })] },
  },
  "a kernel for another device": {
    project: { "k.cu": "__global__ void scale(float *data) {}\nvoid run() { scale<<<1, 1>>>(0); }" },
    options: { devices: ["opencl64"] },
    listed: "kernel scale: for none of the devices that are checked",
    steps: { "--device": [{}, { devices: ["opencl64", "cuda-linux"] }] },
  },
  "a type with no twin": {
    project: {
      "k.cl": `${RAY} kernel void scale(global Ray *data, int count) {}`,
      "a.c": host(SET_BOTH, undefined, "struct Beam { int tag; float x; };"),
    },
    listed: "type Ray: no host twin was found",
    steps: {
      pairs: [configuration({ pairs: [{ host: "Beam", device: "Ray" }] })],
      "host's files": [{ "rays.c": `#include <CL/cl.h>\n${RAY} const char *path = "k.cl"; int size = sizeof(Ray);` }],
    },
  },
  "a type that cannot be laid out": {
    project: {
      "k.cl": `${RAY} kernel void scale(global Ray *data, int count) {}`,
      "a.c": host(SET_BOTH, undefined, "typedef struct { int id; REAL at; } Ray; Ray ray;"),
    },
    listed: expect.stringMatching(/^type Ray: one side could not be laid out: .*'REAL'/),
    steps: { "-D": [{}, { defines: ["REAL=float"] }] },
  },
  "a type with no definition": {
    project: { "src/k.cl": "#include <real.h>\nkernel void scale(global Real *data, int count) {}", "src/a.c": host() },
    listed: expect.stringMatching(/^type Real: no definition could be read/),
    steps: { "-I": [{ ".gitignore": "sdk", "sdk/real.h": "typedef float Real;" }, { includeDirectories: ["sdk"] }] },
  },
  "a type that meets only itself": {
    project: {
      "k.cu": `${RAY} extern "C" __global__ void trace(Ray *rays) {}`,
      "a.cpp": `#include <cuda.h>\nstruct Beam { int tag; float x; };
        void run(CUmodule m, CUdeviceptr d) { CUfunction k; cuModuleGetFunction(&k, m, "trace"); void *args[] = { &d };
          cuLaunchKernel(k, 1, 1, 1, 1, 1, 1, 0, 0, args, 0); }`,
    },
    listed: expect.stringMatching(/^type Ray: (compared only with itself|no host twin)/),
    steps: { pairs: [configuration({ pairs: [{ host: "Beam", device: "Ray" }] })] },
  },
  "an import with no header": {
    project: { "a.cs": IMPORT(ADD) },
    listed: "import add: no native function of that name is in these files: from sums",
    steps: { header: [{ "sums.h": "int add(int a);" }] },
  },
  "an import with a type that nothing declares": {
    project: { "a.cs": IMPORT(ADD.replace("(int a", "(Mode a")), "sums.h": "int add(int a);" },
    listed: "import add: the types of some parameters or results are not known: parameter 'a'",
    steps: { "declare them": [{ "b.cs": "enum Mode { On }" }] },
  },
  "an import in a branch that is not taken": {
    project: { "a.cs": IMPORT(`#if EXTRAS\n${ADD}\n#endif`), "sums.h": "int add(int a);" },
    listed: "import add: in a branch that no checked build takes: under #if EXTRAS",
    steps: { "-D": [{}, { defines: ["EXTRAS"] }] },
  },
  "an import for another platform": {
    project: {
      "a.cs": IMPORT(`${ADD}\nvoid Run() { if (System.IntPtr.Size == 4) add(1); }`),
      "sums.h": "int add(void *a);",
    },
    listed: "import add: only for other platforms than the hosts that are checked",
    steps: { "--host": [{}, { hosts: ["i386-windows"] }] },
  },
  "a file with an extension of its own": {
    project: { "scale.kernel": KERNEL, "a.c": host() },
    listed: "file scale.kernel: named like device code, in no known language",
    steps: { languages: [configuration({ languages: { "*.kernel": "opencl" } })] },
  },
};

describe.each(Object.entries(CASES))("%s", (_, { project, options, listed, steps }) => {
  test("is listed, in check and in pairs", () => {
    expect(uncheckedIn(project, options)).toEqual([listed]);
    expect(pairs(project, options).unchecked).toEqual(check(project, options).unchecked);
  });

  test.each(Object.entries(steps))("is checked after the step with '%s'", (words, [files, newOptions = options]) => {
    expect(check(project, options).unchecked[0].nextStep).toContain(words);
    const { unchecked, findings, summary } = check({ ...project, ...files }, newOptions);
    expect([unchecked, findings]).toEqual([[], []]);
    expect(summary.kernelsChecked + summary.importsChecked).toBeGreaterThan(0);
  });
});

test("a kernel that was checked in part says so, and does not count", () => {
  const { unchecked, summary } = check({ "k.cl": KERNEL, "a.c": host("clSetKernelArg(k, 0, sizeof m, &m);") });
  expect(unchecked).toMatchObject([{ kind: "kernel", name: "scale", file: "k.cl", line: 1, partly: true }]);
  expect(summary).toMatchObject({ kernels: 1, kernelsChecked: 0 });
});

test("a kernel with a wrong argument has been checked", () => {
  const { findings, summary } = check({ "k.cl": KERNEL.replace("int count", "float8 count"), "a.c": host() });
  expect([findings.length, summary.kernelsChecked]).toEqual([1, 1]);
});

test("a call that may be for two kernels checks only the one that it fits", () => {
  const code = `void run(int which) { int n = 1; float f = 1; cl_kernel k = MAKE(which ? "scale" : "shift");
    SET(k, 0, mem); SET(k, 1, n); if (which) SET(k, 2, f); }`;
  expect(uncheckedIn(launchProject("c", code)).filter((each) => /^kernel s/.test(each))).toEqual([
    expect.stringMatching(/^kernel shift: some arguments do not fit.*1 \('offset'\)/),
  ]);
});

test.each([
  ["a plain launch", "void run() { k<<<1, 1>>>(0); }", 1],
  ["a macro", "#define GO(f, ...) f<<<1, 1>>>(__VA_ARGS__)\nvoid run() { GO(k, 0); }", 1],
  ["a pointer", "void run() { auto f = k; f<<<1, 1>>>(0); }", 1],
  ["HIP's macro", "void run() { hipLaunchKernelGGL(k, 1, 1, 0, 0, 0); }", 1],
  ["a launch in another file", "//- b.cu\n__global__ void k(int *); void run() { k<<<1, 1>>>(0); }", 1],
  ["a launch of a namesake", "//- b.cu\nstatic __global__ void k() {} void run() { k<<<1, 1>>>(); }", 1],
  ["a launch in a comment", "// k<<<1, 1>>>(0);", 0],
  ["a prototype", "__global__ void k(int *); __global__ void j() {} void run() { j<<<1, 1>>>(); }", 1],
  ["an array that is out of sight", "void run(void **args) { cudaLaunchKernel((void *)k, 1, 1, args, 0, 0); }", 0],
])("the kernels that the compiler checks, with %s", (_, code, checked) => {
  expect(check(`//- a.cu\n__global__ void k(int *p) {}\n${code}`).summary.kernelsChecked).toBe(checked);
});

test.each([
  "// kernel void old(int a) {}",
  "/* kernel void old(int a) {\n} */",
  "#if 0\nkernel void old(int a) {}\n#endif",
  "#define MAKE(name) kernel void name(int a) {}",
  "kernel void declared(int a);",
  "// Not a kernel\nvoid helper(int a) {}",
])("%j is no kernel", (text) => {
  expect(check({ "k.cl": text }).summary.kernels).toBe(0);
});

test("a macro that marks kernels is known in a branch that is not taken", () => {
  const text = "#define ENTRY kernel\nENTRY void a() {}\n#ifdef B\nENTRY void b(int n) {}\n#endif";
  expect(uncheckedIn({ "k.cl": text })).toEqual(["kernel b: in a branch that no checked build takes: under #ifdef B"]);
});

test("a file that launches its own kernel does compare a type with itself", () => {
  const text = `${RAY} __global__ void trace(Ray *rays) {} void run(Ray *rays) { trace<<<1, 1>>>(rays); }`;
  expect(check({ "k.cu": text })).toMatchObject({ unchecked: [], summary: { crossingTypesChecked: 1 } });
});

test.each([
  ["const char *text", []],
  ["int text", ["argument-mismatch"]],
])("a custom marshaller gives an address, against %s", (parameter, codes) => {
  const custom = '[MarshalAs(UnmanagedType.CustomMarshaler, MarshalType = "Utf8")] string text';
  const { findings, unchecked } = check({
    "a.cs": IMPORT(ADD.replace("(int a", `(${custom}`)),
    "sums.h": `int add(${parameter});`,
  });
  expect([findings.map(({ code }) => code), unchecked]).toEqual([codes, []]);
});

test("device code in other languages is counted", () => {
  const { unchecked, summary } = check({ "a.wgsl": "", "b.metal": "", "notes.txt": "", "a.c": "" });
  expect([unchecked.map(({ file }) => file), summary.otherLanguageFiles]).toEqual([["a.wgsl", "b.metal"], 2]);
});

test("acceptUnchecked takes names and files, which stay in the account", () => {
  const project = { "k.cl": `${KERNEL} kernel void blur_x(int n) {}`, "old/k.cl": KERNEL, "a.wgsl": "" };
  const { unchecked } = check({ ...project, ...configuration({ acceptUnchecked: ["blur_*", "old", "*.wgsl"] }) });
  expect(unchecked.map(({ file, name, accepted = false }) => [file, name, accepted])).toEqual([
    ["a.wgsl", "a.wgsl", true],
    ["k.cl", "scale", false],
    ["k.cl", "blur_x", true],
    ["old/k.cl", "scale", true],
  ]);
});

describe("a pair that agrees on the default hosts", () => {
  const project = (ours, theirs, before = "") => ({
    "k.cl": `typedef struct { ${theirs} } S; kernel void scale(global S *data, int count) {}`,
    "a.c": host(SET_BOTH, undefined, `#include <stddef.h>\n${before}\ntypedef struct { ${ours} } S; S s;`),
  });
  const imported = (ours, theirs) => ({
    "a.cs": IMPORT(`struct S { public ${ours} n; } [DllImport("sums")] static extern void take(ref S s);`),
    "sums.h": `#include <stddef.h>\n#include <stdint.h>\nstruct S { ${theirs} n; }; void take(struct S *s);`,
  });

  test.each([
    ["a hole before a wide member", project("cl_int a; cl_long b;", "int a; long b;"), "i386-linux"],
    ["padding at the end", project("cl_double a; cl_int b;", "double a; int b;"), "i386-linux"],
    ["a size_t", project("size_t a;", "ulong a;"), "i386-linux"],
    [
      "a hole in a member",
      project("struct { int a; double b; } in[2];", "struct { int a; double b; } in[2];"),
      "i386-linux",
    ],
    ["a program for Windows", project("void *a;", "ulong a;", "#include <d3d11.h>"), "i386-windows"],
    ["a size_t that C# takes for a ulong", imported("ulong", "size_t"), "i386-windows"],
  ])("is said to differ on 32 bits with %s, and does", (_, files, target) => {
    expect(check(files)).toMatchObject({ findings: [], summary: { differOn32Bits: [{ host: target }] } });
    expect(check(files, { hosts: [target] }).findings.map(({ code }) => code)).toContain("layout-mismatch");
  });

  test.each([
    ["no hole", project("cl_long a; cl_int b, c;", "long a; int b, c;")],
    ["a stated alignment", project("cl_int a; _Alignas(8) cl_long b;", "int a; long b;")],
    [
      "a program for 64 bits",
      project("cl_int a; cl_long b;", "int a; long b;", '_Static_assert(sizeof(void *) == 8, "");'),
    ],
    ["a size_t that C# takes for a nuint", imported("nuint", "size_t")],
    ["hosts that are named", project("cl_int a; cl_long b;", "int a; long b;"), { hosts: ["x86_64-linux"] }],
  ])("draws no word with %s", (_, files, options = {}) => {
    expect(check(files, options).summary).toMatchObject({ pairs: 1, differOn32Bits: undefined });
  });
});
