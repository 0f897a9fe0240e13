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
