import { describe, expect, test } from "vitest";
import { findings, pairs, sizes, twins } from "../support/project";

describe("a project's header that has the name of a built-in one", () => {
  const main = "#include <cuda.h>\nstruct S { CUdeviceptr p; };";

  test("is passed over when it defines nothing that the real one does", () => {
    const others = { "builder/cuda.h": "struct Builder { int n; };" };
    expect(sizes(main, { others })).toEqual({ S: "8/8" });
  });

  test("wins when it is a copy or a stand-in", () => {
    expect(sizes(main, { others: { "compat/cuda.h": "typedef int CUdeviceptr;" } })).toEqual({ S: "4/4" });
  });
});

describe("OptiX", () => {
  // clang 19 with the headers of OptiX 9.1.
  test("has its types built in", () => {
    const text = `#include <optix.h>
      struct Params { int n; OptixTraversableHandle world; OptixAabb box; OptixInstance one; OptixModule m; };
      struct alignas(OPTIX_SBT_RECORD_ALIGNMENT) Record { char header[OPTIX_SBT_RECORD_HEADER_SIZE]; CUdeviceptr data; };`;
    expect(sizes(text, { file: "a.cpp" })).toEqual({ Params: "128/8", Record: "48/16" });
  });

  const project = (data: string) => `
    //- params.h
    #include <optix.h>
    #ifdef __CUDACC__
    typedef float4 Colour;
    #else
    struct Colour { float r, g, b, a; };
    #endif
    struct Params { OptixTraversableHandle world; int frame; };
    struct HitData { ${data} };
    //- programs.cu
    #include "params.h"
    extern "C" __constant__ Params params;
    __device__ const HitData *data() { return reinterpret_cast<const HitData *>(optixGetSbtDataPointer()); }
    extern "C" __global__ void __closesthit__shade() { use(data()->colour, params.frame); }
    //- renderer.h
    #include "params.h"
    class Renderer { Params params; HitData hit; void render(); };
    //- renderer.cpp
    #include "renderer.h"
    void Renderer::render() { optixLaunch(pipeline, stream, buffer, sizeof params, &sbt, 1, 1, 1); }`;

  test("pairs the launch parameters and the binding table's data with the file that launches", () => {
    expect(twins(project("Colour colour; int id;")).sort()).toContain("Params ~ Params: agree");
    expect(findings(project("int id; Colour colour;"))).toEqual(["error layout-mismatch HitData.colour"]);
    expect(findings(project("Colour colour; int id[4];"))).toEqual([]);
  });
});

describe("a host that sees a shared type and names only a look-alike", () => {
  const project = (use: string) => `
    //- shared.h
    typedef struct { float v[3]; float colour; } RayCl;
    //- k.cl
    #include "shared.h"
    __kernel void trace(__global RayCl *rays) { rays[get_global_id(0)].colour = 1; }
    //- engine.cpp
    #include "shared.h"
    struct Ray { double v[3]; float colour; };
    void run(const Ray *rays) { load("k.cl"); ${use}; }
    //- packer.cpp
    #include "shared.h"
    void pack(RayCl *out) { out->colour = 0; }`;

  test("is taken to convert it, when another file fills the shared one", () => {
    expect(twins(project("convert(rays)"))).toEqual(["RayCl ~ RayCl: agree"]);
  });

  test("is taken to pass it, when it takes its size", () => {
    expect(findings(project("upload(rays, sizeof(Ray))"))).toEqual(["error layout-mismatch Ray.v"]);
  });
});

test("a copy in a branch that is not compiled is no rival of the project's only such type", () => {
  const { pairs: found } = pairs(`
    //- common/blocks.h
    typedef struct { short d; char qs[16]; } block;
    //- common/quants.c
    #include "blocks.h"
    void quantise(block *b) { b->d = 0; }
    //- opencl/host.c
    void run() { load("k.cl"); }
    #if 0
    typedef struct { short d; char qs[16]; } block;
    #endif
    //- opencl/kernels/k.cl
    typedef struct { short d; char qs[16]; } block;
    __kernel void scale(__global block *b) { b[get_global_id(0)].d = 1; }`);
  expect(found.map(({ host, status }) => [host.file, status])).toEqual([["common/blocks.h", "agree"]]);
});

describe("a kernel member", () => {
  const project = (inHeader: string, inOtherFile: string) => `
    //- k.cl
    __kernel void narrow(int n) {}
    __kernel void wide(long n) {}
    //- engine.h
    #include <CL/cl.h>
    struct Engine { cl_kernel active, spare; };
    ${inHeader}
    //- engine.cpp
    #include "engine.h"
    void start(Engine *e, cl_program p) {
      load("k.cl");
      e->active = clCreateKernel(p, "narrow", 0);
      e->spare = clCreateKernel(p, "wide", 0);
    }
    void run(Engine *e) { cl_long n = 1; clSetKernelArg(e->active, 0, sizeof(n), &n); }
    //- modes.cpp
    #include "engine.h"
    ${inOtherFile}`;
  const widen = "inline void widen(Engine *e) { e->active = e->spare; }";

  test("is checked against the one kernel that it is given", () => {
    expect(findings(project("", "int count() { int active = 1; return active; }"))).toEqual([
      "error argument-mismatch",
    ]);
  });

  test.each([
    ["a file that calls no OpenCL", project("", widen)],
    ["a header", project(widen, "")],
  ])("may be given another in %s", (_where, text) => {
    expect(findings(text)).toEqual([]);
  });
});

describe("a cast whose address turns on threadIdx.y", () => {
  const project = (launch: string) => `
    //- a.cu
    __global__ void copy(float *out, const float *in) {
      *(float4 *)(out + threadIdx.x * 4) = *(const float4 *)(in + threadIdx.x * 4 + threadIdx.y);
    }
    void run(float *out, const float *in, int n) { ${launch}(out, in); }`;

  test.each([
    "copy<<<(n + 255) / 256, 256>>>",
    "const int threads = 256; copy<<<dim3(n, n), threads>>>",
    "copy<<<n, dim3(min(n, 256))>>>",
    "dim3 grid(n, n), block(256, 1, 1); copy<<<grid, block>>>",
  ])("is sound after %s", (launch) => {
    expect(findings(project(launch))).toEqual([]);
  });

  test.each([
    "copy<<<n, dim3(16, 16)>>>",
    "dim3 grid(n), block(16, 16); copy<<<grid, block>>>",
    "dim3 block(16); block.y = 16; copy<<<n, block>>>",
    "auto block = shapeFor(n); copy<<<n, block>>>",
  ])("is reported after %s", (launch) => {
    expect(findings(project(launch))).toEqual(["warning misaligned-access"]);
  });
});

test("a vector whose width the host chooses is no parameter of unknown type", () => {
  const { unknownParameters } = pairs(`
    //- k.cl
    #define PASTE(type, n) type##n
    #define VECTOR(type, n) PASTE(type, n)
    __kernel void add(__global VECTOR(uint, WIDTH) *words, __global VECTOR(Cell, WIDTH) *cells) {}
    //- main.c
    void run(int n) { load("k.cl"); sprintf(o, "-D WIDTH=%d", n); clBuildProgram(p, 0, 0, o, 0, 0); }`);
  expect(unknownParameters.map(({ parameter }) => parameter)).toEqual(["cells"]);
});

describe("a binding of a struct that a build's switch changes", () => {
  const project = (members: string, bands = "#ifdef OCTAVES\n#define BANDS 4\n#else\n#define BANDS 2\n#endif") => ({
    "CMakeLists.txt": "add_definitions(-DOCTAVES -DBANDS=8)",
    "eq.h": `${bands}\ntypedef struct { float gain[BANDS]; int order; } Eq;\nvoid eq_get(Eq *eq);`,
    "Eq.cs": `using System.Runtime.InteropServices;
      struct Eq { ${members} }
      static class Api { [DllImport("eq")] static extern void eq_get(ref Eq eq); }`,
  });

  test("is at fault if it fits neither setting", () => {
    expect(findings(project("float low, high;"))).toEqual(["error layout-mismatch Eq.order"]);
  });

  test("is unresolved if it fits the other, or the macro may have any value", () => {
    expect(twins(project("float a, b, c, d; int order;"))).toEqual(["Eq ~ Eq: unresolved"]);
    expect(twins(project("float low, high;", "#ifndef BANDS\n#define BANDS 2\n#endif"))).toEqual([
      "Eq ~ Eq: unresolved",
    ]);
  });
});

test("a host that runs its own copy of a kernel is still a host", () => {
  const project = `
    //- k.cl
    typedef struct { int kind; float4 colour; } Light;
    __kernel void shade(__global Light *lights) { lights[get_global_id(0)].kind = 1; }
    //- shade.cpp
    #define __kernel
    struct Light { int kind; float colour[4]; };
    __kernel void shadeOnHost(Light *lights) { lights[0].kind = 1; }
    void run(Light *lights) { load("k.cl"); upload(lights, sizeof(Light)); }`;
  expect(findings(project)).toEqual(["error layout-mismatch Light.colour"]);
});

describe("names that differ in a library's prefix", () => {
  const project = (members: string, use: string) => `
    //- k.cl
    typedef struct { float4 plane; int first, count; int flags; } btFace;
    __kernel void clip(__global btFace *faces) { faces[get_global_id(0)].count = 1; }
    //- main.cpp
    struct b3Face { ${members} };
    void run(b3Face *faces) { load("k.cl"); ${use}; }`;

  test("pair where the members are alike, but never surely", () => {
    expect(twins(project("float plane[4]; int first, count, bits, unused;", ""))).toEqual(["b3Face ~ btFace: agree"]);
    expect(findings(project("float plane[3]; int first, count, bits;", "upload(faces, sizeof(b3Face))"))).toEqual([
      "warning layout-mismatch b3Face.first",
    ]);
  });

  test("do not where the two differ and the host never takes the size", () => {
    expect(twins(project("double plane[4]; int first, count, bits;", ""))).toEqual([]);
  });
});
