import { describe, expect, test } from "vitest";
import { check, findings, fixed, twins } from "../support/project";

const compute = (members = "float3 at; float life;", name = "_Items") => `#pragma kernel Run
  struct Item { ${members} };
  RWStructuredBuffer<Item> ${name};
  [numthreads(8, 1, 1)] void Run() { Item item = ${name}[0]; use(${members.match(/\w+(?=;)/g)}); }`;
const DOT = "struct Dot { public Vector3 at; public float life; }";
const script = (body, members = "", name = "Dots") => `using System.Runtime.InteropServices;\nusing UnityEngine;
  class ${name} { ComputeShader shader; Material material; ComputeBuffer buffer; ${DOT} ${members}
  void Start() { ${body} } }`;
const project = (body, members = "", shader = compute()) => ({
  "Dots.cs": script(body, members),
  "Move.compute": shader,
});
const BIND = 'shader.SetBuffer(0, "_Items", buffer);';
const STRIDE_ERROR = ["error argument-mismatch"];

describe("a stride is followed to the property", () => {
  test.each([
    [`buffer = new ComputeBuffer(9, SIZE); ${BIND}`, ""],
    [`buffer = new(stride: Stride, count: 9); ${BIND}`, "const int Stride = SIZE;"],
    [
      `buffer = new ComputeBuffer(9, Size()); ${BIND}`,
      "static int Size() { int half = SIZE / 2; return half + half; }",
    ],
    [
      "var b = new GraphicsBuffer(GraphicsBuffer.Target.Structured, 9, SIZE); cmd.SetComputeBufferParam(shader, 0, Id, b);",
      'static readonly int Id = Shader.PropertyToID("_Items");',
    ],
    [
      "Make(ref buffer, SIZE); Make(ref other, 4); Bind(buffer, nameof(_Items), 0, 1);",
      `ComputeBuffer other, _Items; static void Make(ref ComputeBuffer b, int stride) { b = new ComputeBuffer(9, stride); }
      void Bind(ComputeBuffer b, string id, params int[] kernels) { foreach (var k in kernels) shader.SetBuffer(k, id, b); }`,
    ],
    [
      'pair[0] = new ComputeBuffer(9, SIZE); shader.SetBuffer(0, "_Items", Current);',
      "ComputeBuffer[] pair = new ComputeBuffer[2]; ComputeBuffer Current => pair[0];",
    ],
    ['Shader.SetGlobalBuffer("_Items", new ComputeBuffer(9, SIZE, ComputeBufferType.Append));', ""],
  ])("%s", (body, members) => {
    const withSize = (size) => findings(project(body.replace("SIZE", size), members.replace("SIZE", size)));
    expect([withSize("16"), withSize("12")]).toEqual([[], STRIDE_ERROR]);
  });

  test.each([
    `buffer = new ComputeBuffer(9, 12, ComputeBufferType.Raw); ${BIND}`,
    `buffer = new ComputeBuffer(9, Settings.Read()); ${BIND}`,
    `buffer = new ComputeBuffer(1, 4); ${BIND}`,
    `buffer = wide ? new ComputeBuffer(9, 16) : new ComputeBuffer(9, 12); ${BIND}`,
    `int size = 12; size += 4; buffer = new ComputeBuffer(9, size); ${BIND}`,
    'buffer = new ComputeBuffer(9, 12); material.SetBuffer("_Items", buffer);',
    'buffer = new ComputeBuffer(9, 12); shader.SetBuffer(0, "_Others", buffer);',
  ])("%s is left alone", (body) => {
    expect(findings(project(body))).toEqual([]);
  });

  test("a buffer that is counted in words is a warning", () => {
    expect(findings(project(`buffer = new ComputeBuffer(36, 4); ${BIND}`))).toEqual(["warning argument-mismatch"]);
  });
});

describe("twins", () => {
  const GENERIC = `static ComputeBuffer Make<T>(T[] data) {
    var made = new ComputeBuffer(data.Length, Marshal.SizeOf(typeof(T))); made.SetData(data); return made; }
    struct Other { public int a; }`;

  test("a generic wrapper gives each buffer its own struct", () => {
    const body = `buffer = Make(new Dot[9]); var other = Make(new Other[9]); ${BIND}`;
    expect(twins(project(body, GENERIC, compute("float3 p; float t;")))).toEqual(["Dots.Dot ~ Item: agree"]);
    expect(findings(project(body, GENERIC, compute("float4 p; float t;")))).toEqual([
      expect.stringMatching(/^error layout/),
    ]);
  });

  test("the order of members counts only where the script copies the struct", () => {
    const measure = `buffer = new ComputeBuffer(9, Marshal.SizeOf<Dot>()); ${BIND}`;
    const swapped = compute("float life; float3 at;");
    expect(findings(project(measure, "", swapped))).toEqual(["info layout-mismatch Dots.Dot.at"]);
    const copy = `${measure} buffer.SetData(new NativeArray<Dot>(9));`;
    expect(findings(project(copy, "", swapped))).toEqual(["error layout-mismatch Dots.Dot.at"]);
  });

  test("a stale copy of the struct in a material's shader is found", () => {
    const body = `buffer = new ComputeBuffer(9, 16); buffer.SetData(new Dot[9]); ${BIND} material.SetBuffer("_Items", buffer);`;
    const stale = `Shader "Dots" { SubShader { Pass { CGPROGRAM
      struct Item { float3 at; };
      #if defined(UNITY_PROCEDURAL_INSTANCING_ENABLED)
      StructuredBuffer<Item> _Items;
      float3 f() { return _Items[0].at; }
      #endif
      ENDCG } } }`;
    expect(twins({ ...project(body), "Draw.shader": stale }).sort()).toEqual([
      "Dots.Dot ~ Item: agree",
      "Dots.Dot ~ Item: diverge",
    ]);
  });

  test("scripts and shaders that lie apart are not crossed, though their properties have one name", () => {
    const files = (size) => ({
      "Scripts/Rain.cs": script(`buffer = new ComputeBuffer(9, ${size}); ${BIND}`, "", "Rain"),
      "Scripts/Hail.cs": script(`buffer = new ComputeBuffer(9, 8); ${BIND}`, "", "Hail"),
      "Shaders/Rain.compute": compute(),
      "Shaders/Hail.compute": compute("float2 at;"),
    });
    expect([findings(files(16)), findings(files(8))]).toEqual([[], STRIDE_ERROR]);
  });

  test("a buffer of triangles may be read as vertices", () => {
    const body = `buffer = new ComputeBuffer(9, Marshal.SizeOf<Triangle>()); ${BIND}`;
    expect(findings(project(body, "struct Triangle { public Dot a, b, c; }"))).toEqual([]);
  });

  test("a generic class with one use has that use's struct", () => {
    const files = project(`buffer = new ComputeBuffer(9, Marshal.SizeOf<T>()); buffer.SetData(new T[9]); ${BIND}`);
    files["Dots.cs"] =
      `${files["Dots.cs"].replace("class Dots", "class Dots<T>")} struct Own { float a, b; } class Use : Dots<Own> {}`;
    files["Move.compute"] = compute("float x; float y;");
    expect(twins(files)).toEqual(["Own ~ Item: agree"]);
  });

  test("a keyword may choose between two buffers of one name", () => {
    const shader = `#pragma multi_compile _ FLAT
      struct Item { float3 at; float life; }; struct Flat { float2 at; float life; };
      #ifdef FLAT
      StructuredBuffer<Flat> _Items;
      #else
      StructuredBuffer<Item> _Items;
      #endif
      void Run() { use(_Items[0].at, _Items[0].life); }`;
    const withStride = (size) => `buffer = new ComputeBuffer(9, ${size}); ${BIND}`;
    expect(findings(project(`${withStride(16)} buffer.SetData(new Dot[9]);`, "", shader))).toEqual([]);
    expect(findings(project(withStride(20), "", shader))).toEqual(STRIDE_ERROR);
  });

  test("a keyword may give the struct either form", () => {
    const shader = compute().replace("float life;", "\n#ifdef AGES\nfloat life;\n#endif\n");
    const body = `buffer = new ComputeBuffer(9, 16); buffer.SetData(new Dot[9]); ${BIND}`;
    expect(findings(project(body, "", `#pragma multi_compile _ AGES\n${shader}`))).toEqual([]);
  });
});

describe("fixes", () => {
  test("a wrong stride becomes the size of the struct", () => {
    const body = `int stride = 3 * 4; buffer = new ComputeBuffer(9, stride); buffer.SetData(new Dot[9]); ${BIND}`;
    expect(String(fixed(project(body))["Dots.cs"])).toContain("int stride = Marshal.SizeOf<Dot>();");
  });

  test("with no struct, the sum is only offered", () => {
    const files = project(`buffer = new ComputeBuffer(9, 12); ${BIND}`);
    expect(fixed(files)).toEqual({});
    expect(String(fixed(files, { unsafeFixes: true })["Dots.cs"])).toContain("(9, sizeof(float) * 4)");
  });
});

test.each([
  ["buffer = new ComputeBuffer(9, 16);", []],
  ["buffer = new ComputeBuffer(9, 16); buffer.SetData(new float[36]);", ["no host struct was seen to fill the block"]],
  ["buffer = new ComputeBuffer(9, Read()); buffer.SetData(new Dot[9]);", [expect.stringContaining("the stride")]],
])("the account of %s", (body, reasons) => {
  const { unchecked } = check(project(`${body} ${BIND}`, "", compute("float3 p; float t;")));
  expect(unchecked.map(({ reason }) => reason)).toEqual(reasons);
});

test("a buffer that no script is seen to fill is listed, and a cbuffer that is set by name is not", () => {
  const { unchecked } = check(project("", "", `${compute("int2 cell;")} cbuffer Params { float speed; };`));
  expect(unchecked.map(({ name }) => name)).toEqual(["Item"]);
});
