import { describe, expect, test } from "vitest";
import { check, findings, pairs, twins } from "../support/project";

// On every default host `colour` is at 4, and on the device at 16 (clang 19).
const HOST_MEMBERS = "{ int kind; float colour[4]; }";
const DEVICE_MEMBERS = "{ int kind; float4 colour; }";
const HOST_TYPE = `typedef struct ${HOST_MEMBERS} Light;`;
const DEVICE_TYPE = `typedef struct ${DEVICE_MEMBERS} Light;`;
const KERNEL = "__kernel void shade(__global Light *lights) { lights[get_global_id(0)].kind = 1; }";
const FAULT = ["error layout-mismatch Light.colour"];
const usesLight = (type = "Light") => `void fill(${type} *lights) { upload(lights, sizeof(${type})); }`;

describe("a host and a kernel are one program when the host", () => {
  test.each([
    ["names the file", "main.c", 'void f() { load("kernels/k.cl"); }', "kernels/k.cl"],
    ["names the kernel", "main.c", 'void f() { clCreateKernel(p, "shade", 0); }', "gpu/k.cl"],
    ["shares its stem", "src/blur.c", "", "cl/blur_kernel.cl"],
    ["shares its number", "src/module_1400.c", "", "cl/m01400-pure.cl"],
    ["has its number as a constant", "src/module_2000.c", "const int id = 1400;", "cl/m01400-pure.cl"],
    ["has its number in an enum", "src/module_2000.c", "enum kind { A = 1400, B };", "cl/m01400-pure.cl"],
  ])("%s", (_how, host, tie, kernel) => {
    const bystander = { "tools/other.c": `typedef struct { char kind; double colour; } Light; ${usesLight()}` };
    const project = { [host]: `${HOST_TYPE} ${usesLight()} ${tie}`, [kernel]: DEVICE_TYPE + KERNEL, ...bystander };
    expect(pairs(project).pairs.map((pair) => pair.host.file)).toEqual([host]);
    expect(findings(project)).toEqual(FAULT);
  });
});

describe("a kernel is found, with its position, in", () => {
  test.each([
    ["a plain string", `const char *s = "${DEVICE_TYPE} ${KERNEL}";`],
    [
      "adjacent strings with escapes",
      `const char *s = "/* \\"\\t\\x41 */\\n" "typedef struct {\\n"\n  "int kind; float4 colour; } Light;" "${KERNEL}";`,
    ],
    ["continued lines", `const char *s = "typedef struct { \\\n int kind; \\\n float4 colour; } Light; ${KERNEL}";`],
    ["a string with an escape before the kernel", `const char *s = "${DEVICE_TYPE}\\n${KERNEL}";`],
    ["a raw string", `const char *s = R"cl(\n${DEVICE_TYPE}\n${KERNEL})cl";`],
    ["a stringised macro argument", `#define S(...) #__VA_ARGS__\nconst char *s = S(\n  ${DEVICE_TYPE}\n  ${KERNEL});`],
    [
      "an array of lines",
      `const char *s[] = { "typedef struct {", "int kind; float4 colour; } Light;", "${KERNEL}" };`,
    ],
    ["two strings that are joined later", `const char *types = "${DEVICE_TYPE}";\nconst char *code = "${KERNEL}";`],
    [
      "strings that are appended",
      `void f() { std::string s; s += "typedef struct {"; s += "int kind; float4 colour; } Light;"; s += "${KERNEL}"; }`,
    ],
    ["a macro", `#define SOURCE "${DEVICE_TYPE} ${KERNEL}"\nvoid f() { build(SOURCE); }`],
    ["a format", `void f() { sprintf(s, "typedef struct { int kind[%d]; float4 colour; } Light; ${KERNEL}", 1); }`],
  ])("%s", (_form, embedding) => {
    const text = `${HOST_TYPE} ${usesLight()}\n${embedding}`;
    const [finding, ...others] = check({ "main.cpp": text }).findings;
    const { line, column } = finding.related[0];
    expect([finding.member, others]).toEqual(["colour", []]);
    expect(text.split("\n")[line - 1].slice(column - 8, column + 5)).toBe("float4 colour");
  });

  test("a file that the host includes as a string", () => {
    const project = {
      "main.cpp": `${HOST_TYPE} ${usesLight()}\nconst char *s =\n#include "shade.opencl"\n;`,
      "shade.opencl": `R"(\n${DEVICE_TYPE}\n${KERNEL}\n)"`,
    };
    expect(check(project).findings).toMatchObject([{ member: "colour", related: [{ file: "shade.opencl", line: 2 }] }]);
  });
});

describe("the twin is", () => {
  const kernel = { "shade.cl": DEVICE_TYPE + KERNEL };

  test.each(["cl_light", "light_t", "HostLight", "LightGpu"])("%s, by its near name", (name) => {
    const project = { "shade.c": `typedef struct ${HOST_MEMBERS} ${name}; ${usesLight(name)}`, ...kernel };
    expect(findings(project)).toEqual([`error layout-mismatch ${name}.colour`]);
  });

  test("the type that is allocated for the argument, whatever its name", () => {
    const host = `typedef struct { int a; float b[4]; } Lamp; ${DEVICE_TYPE.replace("float4", "cl_float4")}
      cl_kernel k; cl_mem m;
      void create(Lamp *lamps) { k = clCreateKernel(p, "shade", 0); m = clCreateBuffer(c, 0, 8 * sizeof *lamps, lamps, 0); }
      void launch() { clSetKernelArg(k, 0, sizeof(cl_mem), (void *)&m); }`;
    expect(pairs({ "main.c": host, ...kernel }).pairs).toMatchObject([
      { host: { type: "Lamp" }, evidence: "passed as argument 0 of kernel 'shade'", status: "diverge" },
    ]);
  });

  test("the first member of a larger record that is passed", () => {
    const host = `typedef struct { int rounds, salt; } Base; typedef struct { Base salt; int extra; } Derived;
      void f(Derived *d) { k = clCreateKernel(p, "run", 0); m = clCreateBuffer(c, 0, sizeof(Derived), d, 0); clSetKernelArg(k, 0, 8, &m); }`;
    const device = "typedef struct { int rounds, salt; } Base; kernel void run(constant Base *b) { use(b->salt); }";
    expect(twins({ "a.c": host, "b.cl": device })).toEqual(["Base ~ Base: agree"]);
  });

  test("the type that a comment declares", () => {
    const project = { "shade.c": "// structlens: pair Light\ntypedef struct { int a; float b[4]; } Lamp;", ...kernel };
    expect(twins(project)).toEqual(["Lamp ~ Light: diverge"]);
  });

  test("a record that is local to a function", () => {
    expect(findings({ "shade.c": `void f() { ${HOST_TYPE} Light l; upload(&l, sizeof l); }`, ...kernel })).toEqual(
      FAULT,
    );
  });

  test("the candidate that fits, not the namesake that does not", () => {
    const host = `${HOST_TYPE} typedef struct { int kind; int pad[3]; float colour[4]; } GpuLight; Light all[2]; ${usesLight("GpuLight")}`;
    expect(twins({ "shade.c": host, ...kernel })).toEqual(["GpuLight ~ Light: agree"]);
  });

  test("the near name that the host uses, not a namesake that it only sees", () => {
    const header = `typedef struct ${HOST_MEMBERS} b3Light; typedef struct { int kind; Base colour; } b3GpuLight;`;
    const host = `#include "lights.h"\n${usesLight("b3GpuLight")}`;
    const device = (DEVICE_TYPE + KERNEL).replaceAll("Light", "b3Light");
    expect(twins({ "lights.h": header, "shade.c": host, "shade.cl": device })).toEqual([
      "b3GpuLight ~ b3Light: unresolved",
    ]);
  });

  test("the namesake that a header measures, not a near name in the main file", () => {
    const host = `#include "gpu.h"\ntypedef struct { int kind; float *colour; } light_t; light_t all[2];`;
    expect(twins({ "gpu.h": HOST_TYPE + usesLight(), "shade.c": host, ...kernel })).toEqual(["Light ~ Light: diverge"]);
  });

  test("not a host class that only shares the name", () => {
    const host = "struct Light { const char *label; bool on; double watts; int kind; }; Light lamp;";
    expect(pairs({ "shade.cpp": host, ...kernel })).toMatchObject({
      pairs: [],
      unpaired: [{ type: "Light", file: "shade.cl" }],
    });
  });

  test("the only such type in the project, surely so if its file uses OpenCL", () => {
    const device = { "gpu/k.cl": DEVICE_TYPE + KERNEL };
    expect(findings({ "src/scene.c": `${HOST_TYPE} ${usesLight()} cl_mem m;`, ...device })).toEqual(FAULT);
    expect(findings({ "src/scene.c": `${HOST_TYPE} ${usesLight()}`, ...device })).toEqual([
      "warning layout-mismatch Light.colour",
    ]);
  });

  test("one mirror for each address width", () => {
    const project = `
      //- heap.h
      #ifdef __OPENCL_CL_H
      struct heap_32 { uint32_t bytes, base; };
      struct heap_64 { uint64_t bytes, base; };
      #else
      struct heap { size_t bytes; global char *base; };
      #endif
      //- heap.c
      #include <CL/opencl.h>
      #include "heap.h"
      int size(int wide) { return wide ? sizeof(struct heap_64) : sizeof(struct heap_32); }
      //- heap.cl
      #include "heap.h"
      kernel void init(global void *memory) { global struct heap *h = (global struct heap *)memory; h->bytes = 0; }
    `;
    expect(twins(project)).toEqual(["heap_64 ~ heap: agree", "heap_32 ~ heap: agree"]);
    expect(twins(project, { devices: ["opencl32"] })).toEqual(["heap_32 ~ heap: agree"]);
  });
});

test("a kernel's name does not tie a host to a second file that also has it", () => {
  const project = {
    "main.c": `${HOST_TYPE} ${usesLight()} void f() { load("mine.cl"); clCreateKernel(p, "shade", 0); }`,
    "mine.cl": '#include "common.cl"',
    "common.cl": `typedef struct { int kind; float colour[4]; } Light; ${KERNEL}`,
    "theirs.cl": DEVICE_TYPE + KERNEL,
  };
  expect(findings(project)).toEqual([]);
});

test("a kernel file may use types from a file that the host joins to it", () => {
  const project = {
    "main.c": `${HOST_TYPE} ${usesLight()} void f() { join("types.cl", "k.cl"); }`,
    "types.cl": DEVICE_TYPE,
    "k.cl": KERNEL,
  };
  expect(findings(project)).toEqual(FAULT);
});

test("a host that includes the kernel's file reads it as its own language", () => {
  const project = `
    //- job.cl
    typedef struct { int id; long stamp; } job;
    #ifdef __OPENCL_VERSION__
    kernel void run(global job *jobs) { jobs[get_global_id(0)].id = 0; }
    #endif
    //- main.cpp
    namespace dev {
    #include "job.cl"
    }
    dev::job jobs[4];
  `;
  expect(check(project).findings).toMatchObject([
    { type: "dev::job", member: "stamp", targets: ["x86_64-windows", "opencl64"] },
  ]);
});

test("kernels and types may be made by macros", () => {
  const device = `#define BEGIN(n) typedef struct {\n#define END(n) } n;\n#define KERNEL __kernel\n#define ARGS(t) __global t *items
    BEGIN(Light) int kind; float4 colour; END(Light) KERNEL void k(ARGS(Light)) { items[1].kind = 0; }`;
  expect(findings({ "k.c": HOST_TYPE + usesLight(), "k.cl": device })).toEqual(FAULT);
});

test("a host that is hidden behind HAVE_OPENCL is read with it on", () => {
  const host = `#if HAVE_OPENCL && HAVE_ZLIB\n${HOST_TYPE} ${usesLight()}\n#endif`;
  expect(findings({ "k.c": host, "k.cl": DEVICE_TYPE + KERNEL })).toEqual(FAULT);
});

test("a default host is skipped for a file that cannot be built for it, and a named one is not", () => {
  const project = {
    "k.c": "#include <unistd.h>\ntypedef struct { long n; } S; S s;",
    "k.cl": "typedef struct { long n; } S; kernel void k(S s) {}",
  };
  expect(findings(project)).toEqual([]);
  expect(findings(project, { hosts: ["x86_64-windows"] })).toEqual(["error layout-mismatch S.n"]);
});

test("a macro of any name that guards all of a host's OpenCL is turned on", () => {
  const project = {
    "main.c": '#ifdef WITH_GPU\n#include "gpu.h"\n#endif',
    "gpu.h": `${HOST_TYPE} ${usesLight()} void f() { clCreateKernel(p, "shade", 0); }`,
    "k.cl": DEVICE_TYPE + KERNEL,
  };
  expect(findings(project)).toEqual(FAULT);
});

test("WIN32 is defined for a Windows host, as build systems do", () => {
  const host =
    "#ifdef WIN32\ntypedef __int64 i64;\n#else\ntypedef long i64;\n#endif\ntypedef struct { i64 n; } S; S s;";
  expect(twins({ "k.c": host, "k.cl": "typedef struct { long n; } S; kernel void k(S s) {}" })).toEqual([
    "S ~ S: agree",
  ]);
});

test("a version for the processor that shares the kernel's stem is left alone", () => {
  const project = {
    "main.c": `typedef struct { int kind, pad[3]; float colour[4]; } Light; ${usesLight()} void f() { load("shade.cl"); }`,
    "shade.c": HOST_TYPE + usesLight(),
    "shade.cl": DEVICE_TYPE + KERNEL,
  };
  expect(twins(project)).toEqual(["Light ~ Light: agree"]);
});

test("a header that the host names in a string may be joined to the kernel", () => {
  const host = `${HOST_TYPE} ${usesLight()} void f() { join("types.h", "k.cl"); }`;
  expect(findings({ "main.c": host, "types.h": DEVICE_TYPE, "k.cl": KERNEL })).toEqual(FAULT);
});

test("a host that computes its file's name is not tied to a namesake that another host names", () => {
  const kernel = (members) => `typedef struct { ${members} } Segment; kernel void rebase(Segment s) {}`;
  const host = (members, path) => `#include <CL/cl.h>\ntypedef struct { ${members} } Segment;
    void go(Segment s) { clSetKernelArg(clCreateKernel(load(${path}), "rebase", 0), 0, sizeof s, &s); }`;
  const project = {
    "v8.cl": kernel("int base;"),
    "v9.cl": kernel("double base;"),
    "old.c": host("int base;", '"v8.cl"'),
    "new.c": host("double base;", 'format("v%d.cl", 9)'),
  };
  expect(twins(project)).toEqual(["Segment ~ Segment: agree", "Segment ~ Segment: agree"]);
});
