import { describe, expect, test } from "vitest";
import { findings, pairs, twins } from "../support/project";

const WRAPPER = {
  "module.h": `#include <cuda.h>
    template <class T> struct Pointer { CUdeviceptr address; size_t bytes(size_t n) { return n * sizeof(T); } };
    struct Module { CUmodule handle; void compile(const char *path); void set(const char *name, const void *value); };`,
  "module.cpp":
    '#include "module.h"\nvoid Module::compile(const char *path) { nvrtcCompileProgram(open(path), 0, 0); }',
  "start.cpp": '#include "module.h"\nvoid start(Module &module) { module.compile("trace.cu"); }',
};

describe("a file that only NVRTC compiles", () => {
  const project = (device: string, host: string) => ({
    ...WRAPPER,
    "trace.cu": `${device}\nextern "C" __global__ void trace(float *out) { out[0] = READ; }`,
    "scene.cpp": `#include "module.h"\n${host}`,
  });

  test("is not compared with a host pass that nobody compiles", () => {
    const files = project("struct Fog { float height; }; __constant__ Fog fog;", "");
    expect(twins(files)).toEqual([]);
    expect(pairs(files).unpaired.map(({ type }) => type)).toEqual(["Fog"]);
  });

  test("shares the variables that a host names, and keeps the others", () => {
    const device = "struct Sizes { int rays, hits, misses; }; __device__ Sizes sizes;";
    const host = (name: string): string =>
      `struct Sizes { int rays, shadows, hits, misses; }; void send(Module &m, Sizes *s) { m.set("${name}", s); }`;
    expect(findings(project(device, host("sizes")))).toEqual(["error layout-mismatch Sizes.hits"]);
    expect(twins(project(device, host("other")))).toEqual([]);
  });

  test("meets the host's type for the device, and not its own class of that name", () => {
    const device = "struct Camera { float3 position; float focus, aperture; }; __constant__ Camera camera;";
    const host = (members: string): string => `struct Camera { double position[3], focus, aperture; };
      void send(Module &m, Camera &own) { struct CUDACamera { ${members} } sent; m.set("camera", &sent); }`;
    expect(twins(project(device, host("float position[3], focus, aperture;")))).toEqual(["CUDACamera ~ Camera: agree"]);
    expect(twins(project(device, host("float position[4], focus, aperture;")))).toEqual([
      "CUDACamera ~ Camera: diverge",
    ]);
  });

  test.each([
    ["faces[threadIdx.x].normal", "error"],
    ["faces->normal", "warning"],
  ])("grades a longer record behind a pointer by %s", (read, severity) => {
    const device = `struct Face { float normal, area; }; __constant__ const Face *faces;\n#define READ ${read}
      __device__ float first() { return ${read}; }`;
    const host = `struct Face { float normal, area, more; };
      void send(Module &m, Pointer<Face> faces) { m.set("faces", &faces); }`;
    expect(findings(project(device, host))).toEqual([`${severity} layout-mismatch Face.more`]);
  });
});

test("an OptiX program's header meets the host that includes it", () => {
  const files = {
    "params.h":
      "#ifdef __CUDACC__\ntypedef float Real;\n#else\ntypedef double Real;\n#endif\nstruct Params { Real gain; };",
    "rays.cu": `#include "params.h"\nextern "C" __constant__ Params params;
      extern "C" __global__ void __raygen__main() { shade(params.gain); }`,
    "scene.cpp": '#include "params.h"\nParams params;',
  };
  expect(findings(files)).toEqual(["error layout-mismatch Params.gain"]);
});

test("the last lane of a float4 may carry an integer", () => {
  const files = {
    ...WRAPPER,
    "trace.cu": "struct Paint { float4 colour; }; __constant__ Paint paint;",
    "scene.cpp": `#include "module.h"\nstruct Paint { float colour[3]; int texture; };
      void send(Module &m, Paint *paint) { m.set("paint", paint); }`,
  };
  expect(twins(files)).toEqual(["Paint ~ Paint: agree"]);
});

describe("a variable's twin is the record that is copied into it", () => {
  const FOG = "struct Fog { float3 tint; float height, density; }; __constant__ Fog fog;";
  const KERNEL = 'extern "C" __global__ void blend(float *out) { *out = fog.density; }';
  const UPLOAD = "struct Upload { float rgb[3]; float amount; };";

  const throughDriver = (copy: string): string => `
    //- fog.cu
    ${FOG} ${KERNEL}
    //- main.cpp
    #include <cuda.h>
    ${UPLOAD}
    struct Symbol {
      CUdeviceptr address;
      template <class T> void assign(const T &value) { cuMemcpyHtoD(address, &value, sizeof(T)); }
    };
    Symbol find(CUmodule module, const char *name) {
      Symbol found;
      cuModuleGetGlobal(&found.address, 0, module, name);
      return found;
    }
    struct Weather {
      Symbol haze, other;
      void start(CUmodule module) { cuModuleLoad(&module, "fog.ptx"); haze = find(module, "fog"); other = find(module, "wind"); }
      void update(Upload upload) { ${copy} }
    };`;

  test("through a class around its address", () => {
    expect(twins(throughDriver("haze.assign(upload);"))).toEqual(["Upload ~ Fog: diverge"]);
  });

  test.each(["other.assign(upload);", "cuMemcpyHtoD(haze.address + 4, &upload, sizeof upload);"])(
    "and not %s",
    (copy) => {
      expect(twins(throughDriver(copy))).toEqual([]);
    },
  );

  const throughRuntime = (types: string, copy: string) => ({
    "fog.cu": `${types} ${KERNEL} void set(Upload upload) { ${copy} blend<<<1, 1>>>(0); }`,
  });

  test("through the runtime", () => {
    const files = throughRuntime(`${FOG} ${UPLOAD}`, "cudaMemcpyToSymbol(fog, &upload, sizeof upload);");
    expect(twins(files)).toEqual(["Fog ~ Fog: agree", "Upload ~ Fog: diverge"]);
  });

  test.each([
    ["at an offset", `${FOG} ${UPLOAD}`, ", 4"],
    ["as its first member", `${UPLOAD} struct Fog { Upload first; float density; }; __constant__ Fog fog;`, ""],
  ])("unless it is copied %s", (_what, types, offset) => {
    expect(findings(throughRuntime(types, `cudaMemcpyToSymbol(fog, &upload, sizeof upload${offset});`))).toEqual([]);
  });
});

test("a vector that is loaded through the cache may carry an integer's bits", () => {
  const files = (use: string): string => `
    //- shade.cu
    struct Glass { float4 packed; };
    extern "C" __global__ void shade(const Glass *all, int *out) { float4 own = __ldg(&all[1].packed); *out = ${use}; }
    //- main.cpp
    struct GlassData { int medium; float ior, rough, tint; };
    void run(CUmodule module, GlassData *all) {
      CUfunction shade;
      cuModuleGetFunction(&shade, module, "shade");
      void *args[] = {&all, &out};
      cuLaunchKernel(shade, 1, 1, 1, 1, 1, 1, 0, 0, args, 0);
    }`;
  expect(findings(files("__float_as_int(own.x)"))).toEqual([]);
  expect(findings(files("own.x"))).toEqual(["error layout-mismatch GlassData.medium"]);
});

test("a header that only declares a sibling program's function makes no caller", () => {
  const files = `
    //- repo/repo.cu
    struct Args { int *dates; float *rates; int count; };
    __global__ void price(Args args) {}
    void priceAll(Args args) { price<<<1, 1>>>(args); }
    //- bonds/bonds.h
    typedef struct { float *rates; int *dates; int count; } Args;
    void priceAll(Args args);
    //- bonds/bonds.c
    #include "bonds.h"
    int main() { Args args; return 0; }`;
  expect(findings(files)).toEqual([]);
  expect(findings(files.replace("return 0", "priceAll(args)"))).toEqual(["error layout-mismatch Args.rates"]);
});

test.each([
  [16, ["error argument-mismatch"]],
  [32, []],
])("a binding table's record with a header of %i bytes", (bytes, expected) => {
  const files = `
    //- data.h
    struct Mesh { float shine; };
    //- programs.cu
    #include <optix.h>
    #include "data.h"
    extern "C" __global__ void __closesthit__shade() { use(((const Mesh *)optixGetSbtDataPointer())->shine); }
    //- main.cpp
    #include <optix.h>
    #include "data.h"
    struct alignas(16) Record { char header[${bytes}]; Mesh data; };
    void pack(OptixProgramGroup group) { Record record; optixSbtRecordPackHeader(group, &record); }`;
  expect(findings(files)).toEqual(expected);
});
