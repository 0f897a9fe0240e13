// Each entry makes the files of a Unity project whose script binds a buffer of `S` to a compute shader.
import { DEEP, nested, randomBytes, randomWords, times } from "./texts.mjs";

const script = (members = "", body = "buffer = new ComputeBuffer(9, 8);") => `using UnityEngine;
  struct S { public float a, b; }
  class Odd { ComputeShader shader; ComputeBuffer buffer; ${members}
    void Start() { ${body} buffer.SetData(new S[9]); shader.SetBuffer(0, "items", buffer); } }`;
const project = (shader, host = script()) => ({
  "Odd.compute": `#pragma kernel Run\n${shader}\nRWStructuredBuffer<S> items;\nvoid Run() { items[0].a = items[0].b; }`,
  "Odd.cs": host,
});
const struct = (members, before = "") => project(`${before}\nstruct S { ${members} };`);
const withScript = (members, body) => project("struct S { float a, b; };", script(members, body));

const INPUTS = {
  "random bytes": () => project(`cbuffer B {${randomBytes(1e6).toString("latin1").replaceAll("#", "")}`),
  "random tokens": () =>
    project(
      randomWords(200_000, "struct cbuffer typedef namespace enum S a float4 { } ( ) [ ] < > ; , = : :: 1 packoffset"),
    ),
  "nested structs": () => project(nested("struct S { ", "float a, b;", " };")),
  "nested namespaces": () => project(nested("namespace N { ", "struct S { float a, b; };", " }")),
  "nested templates": () => struct(`${nested("vector<", "float", ", 2>")} a; float b;`),
  "20,000 dimensions": () => struct(`float a${"[1]".repeat(DEEP)}; float b;`),
  "a chain of typedefs": () =>
    struct(`T${DEEP} a; float b;`, `typedef float T0; ${times(DEEP, (n) => `typedef T${n} T${n + 1};`)}`),
  "a chain of bases": () =>
    struct(
      "R2000 a; float b;",
      `struct R0 { float a; }; ${times(2000, (n) => `struct R${n + 1} : R${n} { int m${n}; };`)}`,
    ),
  "structs that double": () =>
    struct("R28 a; float b;", `struct R0 { float a; }; ${times(28, (n) => `struct R${n + 1} { R${n} a, b; };`)}`),
  "2,000 buffers": () =>
    struct(
      "float a, b;",
      times(2000, (n) => `struct R${n} { int a; }; StructuredBuffer<R${n}> b${n};`),
    ),
  "2,000 passes": () => ({
    "Odd.shader": `Shader "Odd" { ${times(2000, () => "Pass { HLSLPROGRAM\nstruct S { float a; }; StructuredBuffer<S> items;\nENDHLSL }")} }`,
    "Odd.cs": script(),
  }),
  "a chain of strides": () =>
    withScript(
      `int s0 = 8; ${times(2000, (n) => `int s${n + 1} => s${n} + s${n} - s${n};`)}`,
      "buffer = new ComputeBuffer(9, s2000);",
    ),
  "wrappers that double": () =>
    withScript(
      `void W0(string n) { shader.SetBuffer(0, n, buffer); } ${times(30, (n) => `void W${n + 1}(string n) { ${times(20, () => `W${n}(n);`)} }`)}`,
    ),
  "buffers that all swap": () =>
    withScript(
      times(60, (n) => `ComputeBuffer b${n};`),
      times(60, (n) => times(60, (m) => `b${n} = b${m}; buffer = b${n};`)),
    ),
};

export const HLSL = Object.fromEntries(Object.entries(INPUTS).map(([name, files]) => [`HLSL: ${name}`, files]));
