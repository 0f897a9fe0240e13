import { expect, test } from "vitest";
import { sharedEditor } from "../support/shared-editor";

// The figures are fxc's and DXC's.
const editor = await sharedEditor();

test("hover marks a cbuffer's rows, and inlay hints show its padding", async () => {
  await editor.load({ "a.hlsl": "cbuffer $0Frame { float2 scroll; float3 sun; float time; float weights[2]; };" });
  expect(await editor.hover()).toMatch(/scroll +0 +8 +c0\.xy.*sun +16 +12 +c1\.xyz.*weights +32 +20 +c2-c3/s);
  expect(await editor.hover("a.hlsl", "$0time")).toContain("offset 28 · size 4 · align 4 · row c1.w");
  expect(await editor.withInlays("a.hlsl")).toContain("float2 scroll;«8 bytes of padding»");
});

const UNITY = {
  "Dots.cs": `using UnityEngine;
    struct Dot { public Vector3 at; public float life; }
    class Dots { void Start(Material material) {
      var buffer = new ComputeBuffer(9, $012); buffer.SetData(new Dot[9]); material.SetBuffer("_Dots", buffer); } }`,
  "Dots.shader": `Shader "Dots" { SubShader { Pass { HLSLPROGRAM
    struct Dot { float3 at; float life; };
    StructuredBuffer<Dot> _Dots;
    float4 vert() : SV_Position { return _Dots[0].life; }
    ENDHLSL } } }`,
};

test("a struct in a Unity shader has a hover, a lens and a layout view", async () => {
  await editor.load(UNITY);
  expect(await editor.hover("Dots.shader", "struct $0Dot")).toMatch(/size 16.*on hlsl-structured/s);
  const lenses = await editor.lenses("Dots.shader");
  expect(lenses.map(({ command }) => command.title)).toEqual([expect.stringContaining("16 bytes · matches Dots.cs")]);
  const { verdict } = await editor.request("structlens/layout", editor.at("Dots.shader", "struct $0Dot"));
  expect(verdict.agrees).toBe(true);
});

test("a wrong stride has a quick-fix", async () => {
  await editor.load(UNITY);
  const [fix] = await editor.actions("Dots.cs", "$012");
  expect(fix).toMatchObject({ title: "Take the stride from 'Dot'", isPreferred: true });
});
