import { describe, expect, test } from "vitest";
import { findings, pairs } from "../support/project";

describe("a program that the host joins from the strings that its build makes", () => {
  // On every default host `colour` is at 4, and on the device at 16 (clang 19).
  const project = (joining: string) => `
    //- maths/colour_types.cl
    #ifdef ON_DEVICE
    typedef float4 Colour;
    #else
    typedef struct { float lanes[4]; } Colour;
    #endif
    //- scene/light_types.cl
    typedef struct { int kind; Colour colour; } Light;
    //- engine/shade.cl
    __kernel void shade(__global Light *lights) { lights[get_global_id(0)].kind = 1; }
    //- engine/engine.cpp
    #include "maths/colour_types.cl"
    #include "scene/light_types.cl"
    void build(Light *lights) {
      ${joining}
      clBuildProgram(programOf(code), 0, 0, "-D ON_DEVICE", 0, 0);
      upload(lights, sizeof(Light));
    }`;

  test.each([
    "std::string code = gen::KernelSource_colour_types + gen::KernelSource_light_types + gen::KernelSource_shade;",
    "std::stringstream code; code << colour_types_src << /* then */ light_types_src; code << shade_src;",
    "std::string code = colour_types_cl; code += light_types_cl; code += shade_cl;",
  ])("is read in the order of %s", (joining) => {
    expect(findings(project(joining))).toEqual(["error layout-mismatch Light.colour"]);
  });

  test.each([
    "int code = colour_types + light_types + shade;",
    "{ std::string code = colour_types_src + light_types_src; } std::string code = prelude + shade_src;",
  ])("is not made up from %s", (joining) => {
    expect(pairs(project(joining)).unknownParameters.map(({ parameter }) => parameter)).toEqual(["lights"]);
  });
});

test("an option is certain in a branch that goes on to a project's own call to build", () => {
  const project = `
    //- k.cl
    #ifdef ON_DEVICE
    typedef struct { ulong index; } Map;
    #else
    typedef struct { unsigned long long index; } Map;
    #endif
    __kernel void apply(__global Map *maps) { maps[get_global_id(0)].index = 1; }
    //- plugin.cpp
    void apply(Device *device) {
      if (!kernel) {
        options.push_back("-D ON_DEVICE");
        device->CompileProgram(&program, options, source);
      }
    }
    void prepare() { source = load("k.cl"); }`;
  expect(findings(project)).toEqual([]);
});

describe("a program that a script joins", () => {
  // `Cell` is 8 bytes on the hosts. On the device it is 8 with COMPACT and 16 without (clang 19).
  const project = (script: Record<string, string>) => ({
    "common/settings.h": "#define COMPACT",
    "device/step.cl": `#ifdef COMPACT\ntypedef struct { float mass, heat; } Cell;
      #else\ntypedef struct { double mass, heat; } Cell;\n#endif
      kernel void step(global Cell *cells) { cells[get_global_id(0)].heat = 0; }`,
    "main.c": `typedef struct { float mass, heat; } Cell; Cell cells[4];
      void run(cl_program program) { clCreateKernel(program, "step", 0); }`,
    ...script,
  });

  test.each([
    ["Makefile", "PARTS = common/settings.h device/step.cl\nall.cl: $(PARTS)\n\tcat $^ > $@"],
    ["join.sh", 'DIR="./device"\nsed s/a/a/ common/settings.h > $OUT\nsed s/a/a/ $DIR/"step.cl" >> $OUT'],
    ["CMakeLists.txt", "add_custom_command(OUTPUT all.cl COMMAND cat common/settings.h device/step.cl > all.cl)"],
  ])("is read in the order that %s gives", (name, text) => {
    expect(findings(project({ [name]: text }))).toEqual([]);
  });

  test.each([
    "cat device/step.cl common/settings.h > all.cl",
    "cat common/settings.h > one.h\ncat device/step.cl > other.cl",
    'cat common/settings.h >> all.c\necho "; char *step =" >> all.c\ncat device/step.cl >> all.c',
  ])("gets nothing in front from %s", (text) => {
    expect(findings(project({ "join.sh": text }))).toEqual(["error layout-mismatch Cell.mass"]);
  });
});

describe("a host for one back end, which the Makefile tells its kernel's name", () => {
  const project = (makefile: string) => ({
    Makefile: makefile,
    "device/first.cl": "kernel void step(long count) {}",
    "inc/run.h.OpenCL": "#include <CL/cl.h>\ntypedef int Count;",
    "inc/run.h.Cuda": "typedef long long Count;",
    "src/run.cpp.OpenCL": `#include "run.h"\n#define TEXT_(x) #x\n#define TEXT(x) TEXT_(x)
      void run(cl_program program, Count count) {
        clSetKernelArg(clCreateKernel(program, TEXT(KERNEL), 0), 0, sizeof count, &count);
      }`,
  });

  test("is checked against that kernel", () => {
    const makefile = 'NAME="step"\nFLAGS=-DKERNEL=$(NAME)\nall:\n\tcc $(FLAGS)';
    expect(findings(project(makefile))).toEqual(["error argument-mismatch"]);
  });

  test("is not where the name depends on the target", () => {
    expect(findings(project("one:\n\tcc -DKERNEL=step\nother:\n\tcc -DKERNEL=walk"))).toEqual([]);
  });
});
