import { describe, expect, test } from "vitest";
import { layout, sizes } from "../support/project";

// The numbers are fxc's and DXC's.
const sizeOf = (text, options = {}) => {
  const { B } = sizes(text, { file: "a.hlsl", target: "hlsl-d3d", ...options });
  return /^\d+\//.test(B) ? Number.parseInt(B, 10) : B;
};
const listed = (project) => layout(project, { targets: [] }).layouts.map(({ name, target }) => `${name} on ${target}`);

test.each([
  ["static const uint N = (uint)2.5 * 2; cbuffer B { float a[N]; };", 52],
  ["namespace K { static const int N = 2; struct S { float3 v; }; } cbuffer B { K::S a[K::N]; };", 28],
  ["enum Mode { Off, On = 2, Count }; cbuffer B { Mode m; float a[Count]; };", 52],
  ["typedef struct { float2 v; } S; typedef S Pair[2]; cbuffer B { Pair p; unsigned int n; };", 28],
  ["cbuffer B { float a; min16float b; min16float2 c; min16int d; float e; };", 36],
  ['cbuffer B { float a < string label = "a"; > = 1; Texture2D t; float3 b; }', 16],
  ["struct S { float a; }; ConstantBuffer<S> B[4] : register(b0, space1);", 4],
  ["MACRO_WITHOUT_END(x) cbuffer B { vector<half, 2> a; };", 8],
  ["cbuffer B { half a; half b; }; void f() { float16_t x; }", 4],
  ["typedef half float16_t; cbuffer B { float16_t a; half b; };", 8],
])("%s takes %d bytes", (text, bytes) => {
  expect(sizeOf(text)).toBe(bytes);
});

test.each([
  ["struct S { min16float a; }; cbuffer B { float f; S s; };", "disagree on a 'min16' type"],
  ["cbuffer B { min16float a[2]; float f; };", "disagree on a 'min16' type"],
  ["struct S {}; cbuffer B { float f; S s; float g; };", "disagree on a struct with no members"],
  ["cbuffer B { float a : packoffset(c1); float b; };", "only some of its members"],
  ["cbuffer B { bool2x2 a; };", "disagree on a matrix of 'bool'"],
  ["cbuffer B { MEMBERS float a; };", "cannot read"],
  ["cbuffer B { MEMBERS(x) float a; float b; };", "cannot read"],
  ["cbuffer B { FIRST SECOND(x); float b; };", "cannot read"],
  ['cbuffer B {\n#include "members.hlsli"\nfloat a; };', "cannot read"],
  ['#include "light.hlsli"\ncbuffer B { Light a; };', "light.hlsli was not found"],
  ["struct S { uint a : 4; }; cbuffer B { S s; };", "bit-field"],
  ["template <class T> struct S { T a; }; cbuffer B { S<float> s; };", "templates"],
  ["cbuffer B { fixed4 a; };", "'fixed4' is not declared"],
])("%s has no layout", (text, reason) => {
  expect(sizeOf(text)).toContain(reason);
});

test("loose variables follow those with a register, and are unknown where a header is missing", () => {
  const globals = (text) => layout({ "a.hlsl": text }, { targets: ["hlsl-d3d"] });
  const [{ fields }] = globals("float a; float4 b : register(c2); float c : register(c0);").layouts;
  expect(fields.map(({ name, offset }) => `${name} ${offset}`)).toEqual(["c 0", "b 32", "a 48"]);
  expect(globals('#include "more.hlsli"\nfloat a;').unresolved[0].reason).toContain("may add variables");
});

describe("options", () => {
  const TEXT = "cbuffer B { float4x3 m; half h; half i; };";
  test.each([
    [{}, 56],
    [{ "tools/build.bat": "fxc /Zpr %1" }, 68],
    [{ "other/build.bat": "fxc /Zpr %1", "other/b.hlsl": "" }, 56],
    [{ "build.bat": "fxc /T ps_5_0 /Zpr a.hlsl" }, 68],
    [{ "build.sh": "# dxc -Zpr\ndxc -T ps_6_2 -enable-16bit-types a.hlsl" }, 52],
  ])("%o", (others, bytes) => {
    expect(sizeOf(TEXT, { others })).toBe(bytes);
  });
});

test("each pass of a Unity shader is a program, behind the file's shared code", () => {
  const shader = `Shader "A" { CGINCLUDE
    #define N 2
    ENDCG SubShader { // CGPROGRAM
    Pass { CGPROGRAM
    #define WIDE
    CBUFFER_START(A) fixed4 a[N]; CBUFFER_END
    ENDCG } Pass { HLSLPROGRAM
    cbuffer B { real b[N];
    #ifdef WIDE
    float4 wide;
    #endif
    }
    ENDHLSL } } }`;
  expect(sizes(shader, { file: "a.shader", target: "hlsl-d3d" })).toEqual({ A: "32/16", B: "20/16" });
});

test("a struct is shown as its buffers pack it, and one that only passes between stages is not", () => {
  const text = `struct Held { float a; }; struct Spare { float a; }; struct Passed { float4 p : SV_Position; };
    void f() { StructuredBuffer<Held> items = ResourceDescriptorHeap[0]; }`;
  expect(listed({ "a.frag": text }).sort()).toEqual([
    "Held on hlsl-structured",
    "Spare on hlsl-cbuffer",
    "Spare on hlsl-structured",
  ]);
});
