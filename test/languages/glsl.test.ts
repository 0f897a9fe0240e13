import { describe, expect, test } from "vitest";
import { check, layout, sizes } from "../support/project";

// The numbers are glslang's.
const blocks = (text, options = {}) => sizes(text, { file: "a.comp", target: "glsl-vulkan", ...options });
const listed = (project, options = {}) =>
  layout(project, { targets: [], ...options }).layouts.map(({ name, target }) => `${name} on ${target}`);

describe("bounds", () => {
  test.each([
    ["const int N[] = int[](2, 5);", "N[1]", 5],
    ["const int N[2] = {2, 5};", "N.length()", 2],
    ["const ivec3 V = ivec3(ivec2(1, 2), 7) * 2;", "V.z - V.yx.x", 10],
    ["const uint A = 1u, B = A << 3;", "B", 8],
    ["const float F = 2.5;", "int(ceil(F * 3.0))", 8],
    ["const bool ON = 2 > 1;", "ON ? clamp(9, 1, 4) : 1", 4],
    ["layout(local_size_x = 8) in;", "gl_WorkGroupSize.x * gl_WorkGroupSize.y", 8],
    ["layout(constant_id = 0) const int N = 3;", "N", 3],
  ])("%s gives %s", (constants, bound, count) => {
    expect(blocks(`${constants} buffer B { float a[${bound}]; float b; };`).B).toBe(`${count * 4 + 4}/4`);
  });

  test.each([
    ["layout(constant_id = 0) const int N = 3;", "N * 2", "not known until the shader is specialised"],
    ["layout(local_size_x_id = 0) in;", "gl_WorkGroupSize.x", "not known until the shader is specialised"],
    ["", "N", "'N' is not declared"],
    ["const int N = N;", "N", "by way of more than"],
    ["", "0", "cannot have 0 elements"],
    ["", "", "not known until"],
  ])("%s leaves [%s] unresolved", (constants, bound, reason) => {
    expect(blocks(`${constants} buffer B { float a[${bound}]; float b; };`).B).toContain(reason);
  });
});

test.each([
  ["PACKING uniform B { float a[2]; };", "'PACKING' is no qualifier"],
  ["layout(PACKING) uniform B { float a[2]; };", "'PACKING' is no qualifier"],
  ["layout(PACKING) uniform; uniform B { float a[2]; };", "'PACKING' is no qualifier"],
  ["uniform B { MEMBERS float a; };", "cannot read the member"],
  ['uniform B {\n#include "members.glsl"\nfloat a; };', "cannot read the member"],
  ['#include "light.glsl"\nuniform B { Light a; };', "light.glsl was not found"],
  ["uniform B { float a; layout(offset = 4) vec4 b; };", "no multiple of its alignment"],
  ["#error no\nuniform B { float a; };", "the compiler stops"],
])("a word that may move a member is never skipped: %s", (text, reason) => {
  expect(blocks(text).B).toContain(reason);
});

test("one broken declaration costs only itself", () => {
  const text = "struct S { Missing m; }; void f() { { } } uniform A { S s; }; uniform B { vec3 v; float w; } b[2];";
  expect(blocks(text)).toEqual({ A: "'Missing' is not declared", B: "16/16" });
});

test("the version and the extensions are predefined, and C's macros are not", () => {
  const text = (version) => `#version ${version}
    layout(std430) buffer B {
    #if defined(GL_ES) || __VERSION__ < 450 || !defined(GL_EXT_scalar_block_layout) || defined(__GNUC__)
      float old;
    #endif
      float a; };`;
  expect([blocks(text("450")).B, blocks(text("310 es")).B]).toEqual(["4/4", "8/4"]);
});

test("the JSON has the strides", () => {
  const { layouts } = layout({ "a.vert": "uniform B { mat3 m[2]; float f[3]; };" }, { targets: ["glsl-vulkan"] });
  expect(layouts[0].fields).toMatchObject([{ stride: 48, matrixStride: 16 }, { stride: 16 }]);
});

describe("with no target named", () => {
  test("a block is shown under the APIs that accept its shader", () => {
    const block = "layout(std140) uniform B { float a; };";
    expect(listed({ "a.vert": block })).toEqual(["B on glsl-vulkan", "B on glsl-opengl"]);
    expect(listed({ "a.vert": `${block} uniform vec3 loose;` })).toEqual(["B on glsl-opengl"]);
    expect(listed({ "a.vert": "layout(set = 0, binding = 0) uniform B { float a; };" })).toEqual(["B on glsl-vulkan"]);
  });

  test("a struct is shown under the packings of the blocks that hold it, in whichever shader", () => {
    const project = {
      "types.h": "struct Inner { vec3 v; }; struct Outer { Inner i; };",
      "a.comp": '#include "types.h"\nlayout(set = 0, binding = 0, scalar) buffer A { Outer o[]; };',
      "b.comp": '#include "types.h"\nlayout(set = 0, binding = 0) uniform B { Inner i; };',
    };
    expect(listed(project, { paths: ["types.h"] })).toEqual(["Inner on std140", "Inner on scalar", "Outer on scalar"]);
  });
});

describe("where the extension misleads", () => {
  const shader = "#version 450\nlayout(set = 0, binding = 0) uniform B { float a; };";

  test.each(["a.h", "a.fs", "a.mesh", "a.frag.glsl"])("%s is GLSL by its text", (name) => {
    expect(listed({ [name]: shader })).toEqual(["B on glsl-vulkan"]);
  });

  test("F# and a model are no shaders, and draw no complaint", () => {
    const report = check({
      "b.fs": "module B\nlet f x = { x with y = 1",
      "c.mesh": Buffer.from([0, 0, 0, 0, 0, 1]),
      "d.c": "struct D { int n; };",
    });
    expect([report.summary.files, report.findings, report.problems]).toEqual([1, [], []]);
  });
});
