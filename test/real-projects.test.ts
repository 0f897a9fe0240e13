import { describe, expect, test } from "vitest";
import { findings, pairs, sizes, twins } from "./support/project";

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
