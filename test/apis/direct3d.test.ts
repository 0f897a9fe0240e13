import { describe, expect, test } from "vitest";
import { check, findings, fixed, twins } from "../support/project";

const shader = (declarations) =>
  `${declarations}\nfloat4 main() : SV_Target { return use(${declarations.match(/\w+(?=(\[\w*\])?( : register\(\w+\))?;)/g)}); }`;
const host = (declarations, body) => `#include <d3d12.h>\n#include <SimpleMath.h>\n#include "Compiled/Glow.h"
  using namespace DirectX; ${declarations}\nvoid run(ID3D12GraphicsCommandList *list) { ${body} }`;
const project = (ours, theirs, body = "upload(sizeof(S));") => ({
  "a.cpp": host(ours, body),
  "shaders/Glow.hlsl": shader(theirs),
});
const FAULT = ["error argument-mismatch"];

test.each([
  ["XMVECTOR tintAndGain; XMMATRIX world;", "float3 g_vTint; float g_fGain; float4x4 g_mWorld;"],
  ["SimpleMath::Vector3 eye; BOOL lit; SimpleMath::Matrix view;", "float3 eye; bool lit; matrix view;"],
  ["XMFLOAT3A eye; XMFLOAT3A sun; XMFLOAT3X4 bone;", "float3 eye; float3 sun; float4x3 bone;"],
  ["float w, h, x, y; UINT a, b, c;", "float2 size; float2 at; uint2 cell; uint layer;"],
])("%s fills %s", (ours, theirs) => {
  expect(twins(project(`struct S { ${ours} };`, `cbuffer B { ${theirs} };`))).toEqual(["S ~ B: agree"]);
});

test("an option that the project shows for some shaders excuses only what it explains", () => {
  const files = project("struct S { XMFLOAT4X4 m; float t; };", "cbuffer B { float4x3 m; float t; };");
  expect(findings(files)).toEqual([expect.stringMatching(/^error layout-mismatch/)]);
  files["a.cpp"] = files["a.cpp"].replace("XMFLOAT4X4 m", "float m[15]");
  expect(findings({ ...files, "tools/build.bat": "fxc /Zpr %1", "shaders/make.bat": "fxc %1" })).toEqual([]);
});

test("a host's union may travel as raw words", () => {
  const ours = "struct S { unsigned kind; union { float corners[3]; int cells[3]; }; };";
  const theirs =
    "struct S { uint kind; uint3 data; }; StructuredBuffer<S> items; float f(uint u) { return asfloat(u); }";
  expect(findings(project(ours, theirs)).filter((each) => !each.startsWith("info"))).toEqual([]);
});

test("a shared header may tell the host by the macro that its Visual Studio project defines", () => {
  const files = {
    "Shared.h": "#pragma once\n#if _WINDOWS\ntypedef unsigned uint;\n#endif\nstruct S { uint count; };",
    "a.cpp": host('\n#include "shared.h"\n', "upload(sizeof(S));"),
    "Glow.hlsl": '#include "SHARED.h"\nConstantBuffer<S> s;',
    "a.vcxproj": "<PreprocessorDefinitions>WIN32;_WINDOWS;%(PreprocessorDefinitions)</PreprocessorDefinitions>",
  };
  expect(twins(files)).toEqual(["S ~ S: agree"]);
});

test("a struct for Vulkan's push constants lies where it is pushed", () => {
  const pushedAt = (offset) => ({
    "a.cpp": `#include <vulkan/vulkan.h>\nstruct S { float gain; float bias; };
      void run(VkCommandBuffer c, VkPipelineLayout l, S s) { load("a.frag.spv"); vkCmdPushConstants(c, l, 0, ${offset}, sizeof s, &s); }`,
    "a.frag": shader("struct P { [[vk::offset(12)]] float gain; float bias; }; [[vk::push_constant]] P pushed;"),
  });
  expect([twins(pushedAt(12)), twins(pushedAt(8))]).toEqual([["S ~ P: agree"], ["S ~ P: diverge"]]);
});

test("an effect's cbuffers are set by name, and are not listed", () => {
  const files = project("", "cbuffer B { float2 at; float gain; };", "");
  expect(check(files).unchecked).toHaveLength(1);
  expect(
    check({ ...files, "shaders/Glow.hlsl": `${files["shaders/Glow.hlsl"]} technique11 T { pass P {} }` }).unchecked,
  ).toEqual([]);
});

test("a namesake in another project is no twin", () => {
  const files = {
    "app/a.cpp": host("", ""),
    "app/Glow.hlsl": shader("struct Vertex { float3 at; float3 normal; }; StructuredBuffer<Vertex> items;"),
    "tool/b.cpp": "struct Vertex { float at[3], normal[3], uv[2]; }; void save() { write(sizeof(Vertex)); }",
  };
  expect([twins(files), twins({ ...files, "app/a.vcxproj": "", "tool/b.vcxproj": "" })]).toEqual([
    ["Vertex ~ Vertex: diverge"],
    [],
  ]);
});

test("a header whose implementation loads other shaders has no twin for this one", () => {
  const files = {
    "new/a.cpp": host("", ""),
    "new/Glow.hlsl": shader("cbuffer Lights { float4 sun[2]; float4 lamp[2]; };"),
    "old/b.h": "struct Lights { float sun[16], lamp[16]; };",
    "old/b.cpp": '#include "b.h"\nvoid run() { load("Old.hlsl"); upload(sizeof(Lights)); }',
    "old/Old.hlsl": "",
  };
  expect(twins(files)).toEqual([]);
});

test("a shader in a host's string is read", () => {
  const text = 'const char *code = "cbuffer B : register(b0) { float2 at; float3 sun; }; float f() { return sun.x; }";';
  expect(findings({ "a.cpp": host(`struct S { XMFLOAT2 at; XMFLOAT3 sun; }; ${text}`, "upload(sizeof(S));") })).toEqual(
    ["error layout-mismatch S.sun"],
  );
});

describe("StructureByteStride", () => {
  const [S, ITEMS] = [
    "struct S { XMFLOAT3 at; float life; };",
    "struct S { float3 at; float life; }; StructuredBuffer<S> items;",
  ];
  const withStride = (stride, theirs = ITEMS) =>
    project(S, theirs, `D3D12_BUFFER_SRV view; view.StructureByteStride = ${stride}; upload(sizeof(S));`);

  test("it must suit one of the buffers of the host's shaders", () => {
    expect(["16", "0", "given()", "12"].map((stride) => findings(withStride(stride)))).toEqual([[], [], [], FAULT]);
    expect(findings(withStride("12", `${ITEMS} StructuredBuffer<float3> points;`))).toEqual([]);
  });

  test("its fix is the size of the twin", () => {
    expect(String(fixed(withStride("3 * sizeof(float)"))["a.cpp"])).toContain("StructureByteStride = sizeof(S);");
  });

  test.each([
    "new BufferDescription { StructureByteStride = SIZE }",
    "new Buffer(device, 64, usage, bind, access, ResourceOptionFlags.BufferStructured, SIZE)",
  ])("C# gives it as %s", (made) => {
    const files = (size) => ({
      "A.cs": `using SharpDX.Direct3D11; class A { void F() { Load("Glow.hlsl"); var b = ${made.replace("SIZE", size)}; } }`,
      "Glow.hlsl": shader(ITEMS),
    });
    expect([findings(files(16)), findings(files(20))]).toEqual([[], FAULT]);
  });
});

describe("root constants", () => {
  const withBody = (body) =>
    findings(
      project(
        "struct S { XMFLOAT2 at; float gain; };",
        "struct S { float2 at; float gain; }; ConstantBuffer<S> settings : register(b1);",
        `S s; CD3DX12_ROOT_PARAMETER p[2]; ${body}`,
      ),
    );
  const set = (count) => `list->SetGraphicsRoot32BitConstants(0, ${count}, &s, 0);`;

  test("too few are set, unless another call brings the rest", () => {
    expect([set(3), set("sizeof s / 4"), set(2)].map(withBody)).toEqual([[], [], FAULT]);
    expect(withBody(`${set(2)} list->SetGraphicsRoot32BitConstant(0, bits, 2);`)).toEqual([]);
  });

  test("a struct may fill the end of a block", () => {
    const body =
      "S s; list->SetGraphicsRoot32BitConstants(0, 2, &s, 4); list->SetGraphicsRoot32BitConstants(0, 4, tint, 0);";
    const files = project(
      "struct S { float gain; float bias; };",
      "cbuffer B { float4 tint; float gain; float bias; };",
      body,
    );
    expect(twins(files)).toEqual(["S ~ B: agree"]);
  });

  test("with no twin, the register ties them to a block, unless they suit another", () => {
    const block = (name, members) => `cbuffer ${name} : register(b1) { ${members} };`;
    const declaring = (count, theirs) =>
      findings(project("", theirs, `CD3DX12_ROOT_PARAMETER p; p.InitAsConstants(${count}, 1);`));
    const BLUR = block("Blur", "int radius; float w0; float w1;");
    expect([declaring(3, BLUR), declaring(2, BLUR)]).toEqual([[], FAULT]);
    expect(declaring(2, BLUR + block("Tint", "float2 tint;"))).toEqual([]);
  });

  test("too few are declared for the buffer's register", () => {
    const declared = ["3, 1", "2, 1", "2, 0", "2, 1, 1"].map((args) =>
      withBody(`p[0].InitAsConstants(${args}); ${set(3)}`),
    );
    expect(declared).toEqual([[], FAULT, [], []]);
  });
});
