import { describe, expect, test } from "vitest";
import { check, findings, twins } from "../support/project";

describe("ILGPU", () => {
  const program = (body, members = "", version = "1.5.3") => ({
    "A.csproj": `<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="ILGPU" Version="${version}" /></ItemGroup></Project>`,
    "A.cs": `using System; using ILGPU; using ILGPU.Runtime;
      struct Wide { public byte X; public UInt128 Y; }
      class P { ${members} void Run(Accelerator a, Wide[] given) { ${body} } }`,
  });
  const kernel = "static void K(Index1D i, ArrayView<Wide> v) { }";

  test.each([
    ["a.LoadAutoGroupedStreamKernel<Index1D, ArrayView<Wide>>(Elsewhere.K);", ""],
    ["a.LoadAutoGroupedKernel(new Action<Index1D, ArrayView<Wide>>(K));", kernel],
    ["a.LaunchAutoGrouped(P.K, 8, view);", kernel],
    ["a.Launch(L, config, view); static void L(ArrayView2D<Wide, Stride2D.DenseX> v) { }", ""],
    ["a.LoadStreamKernel(static (VariableView<Wide> v) => { });", ""],
    ["a.LaunchAutoGrouped(G<Wide>, 8, view);", "static void G<T>(Index1D i, ArrayView<T> v) where T : unmanaged { }"],
    ["Action<Index1D, ArrayView<Wide>> k = K; a.LoadAutoGroupedStreamKernel(k);", kernel],
    ["a.LoadKernel<D>(method);", "delegate void D(AcceleratorStream s, KernelConfig c, ArrayView<Wide> v);"],
    ["a.LoadStreamKernel<Job>(J);", "struct Job { int n; ArrayView1D<Wide, Stride1D.Dense> v; }"],
    ["a.Allocate2DDenseX<Wide>(extent);", ""],
    ["a.Allocate1D(given);", ""],
    ["var data = Make(); a.Allocate1D(data);", "static Wide[] Make() => null;"],
    ["a.LaunchAutoGrouped(action: K, 8, view);", kernel],
    ["var data = new Wide[4]; a.Allocate1D(data);", ""],
  ])("finds what crosses in %s", (body, members) => {
    expect(findings(program(body, members))).toEqual(["error layout-mismatch Wide.Y"]);
  });

  test("takes no other object's Launch for its own", () => {
    const members = "Rocket rocket; static void Done(bool ok) { }";
    expect(findings(program("rocket.Launch(Done, 3); Get().Launch(Done);", members))).toEqual([]);
  });

  test("leaves alone a struct that no kernel gets, and a generic kernel's open type", () => {
    const generic =
      "void Load<T>(Accelerator a) where T : unmanaged => a.LoadStreamKernel<ArrayView<T>, Box<T>>(K); struct Box<T> { T value; }";
    expect(check(program("", kernel + generic))).toMatchObject({ findings: [], summary: { pairs: 0 } });
  });

  test.each([
    ["1.4.0", ["error argument-mismatch"]],
    ["[1.5.1]", ["error argument-mismatch"]],
    ["1.5.2", []],
    ["1.*", []],
  ])("version %s decides the parameters' offsets", (version, expected) => {
    expect(findings(program("a.LoadAutoGroupedStreamKernel<Index1D, Int128>(K);", "", version))).toEqual(expected);
  });

  test("a named version beats the project's, and another device leaves ILGPU out", () => {
    const project = program("a.LoadAutoGroupedStreamKernel<Index1D, Int128>(K);");
    expect(check(project, { devices: ["ilgpu@1.5.1"] }).findings[0].message).toContain(
      "offset 16 on dotnet-x64 but at offset 8 on ilgpu@1.5.1",
    );
    expect(findings(program("a.Allocate1D(given);"), { devices: ["opencl64"] })).toEqual([]);
  });

  test.each([
    ["bool", "error unportable-type"],
    ["ArrayView<char>", "error unportable-type"],
    ["Timed", "error unportable-type P.Timed.When"],
    ["ArrayView<Maybe>", "error unportable-type P.Maybe.Value"],
  ])("refuses %s", (type, expected) => {
    const members = "struct Timed { DateTime When; } struct Maybe { int? Value; }";
    expect(findings(program(`a.LoadStreamKernel<${type}>(K);`, members))).toEqual([expected]);
  });

  test("blames an inline array, not the struct that holds it", () => {
    const members =
      "[System.Runtime.CompilerServices.InlineArray(4)] struct Four { float e; } struct Holder { Four f; int id; }";
    expect(findings(program("a.Allocate1D<Holder>(1);", members))).toEqual(["error layout-mismatch P.Four.e"]);
  });
});

describe("kernels launched from C#", () => {
  const opencl =
    "typedef struct { int id; float4 at; } body; __kernel void step(__global body *b, float dt) { b[get_global_id(0)].at.x += dt; }";
  const host = (name, body) => `using Cloo; using System.Numerics;
    struct ${name} { public int Id; public Vector4 At; }
    class P { void Run(ComputeProgram p, ComputeBuffer<${name}> b) { var k = p.CreateKernel("step"); ${body} } }`;

  test("get a struct of any name as an argument", () => {
    expect(findings({ "k.cl": opencl, "A.cs": host("Planet", "k.SetMemoryArgument(0, b);") })).toEqual([
      "error layout-mismatch Planet.At",
    ]);
  });

  test("may be written in a header", () => {
    const project = { "k.cl": '#include "k.h"', "k.h": opencl, "A.cs": host("Planet", "k.SetMemoryArgument(0, b);") };
    expect(findings(project)).toEqual(["error layout-mismatch Planet.At"]);
  });

  test("pair with a struct of a like name, in a file that names the kernel", () => {
    expect(twins({ "k.cl": opencl, "A.cs": host("Body", "") })).toEqual(["Body ~ body: diverge"]);
    expect(twins({ "k.cl": opencl, "A.cs": host("Body", "").replace("step", "other") })).toEqual([]);
  });

  test.each([
    ["verbatim", `@"\n${opencl}"`],
    ["raw", `"""\n${opencl}\n"""`],
    ["joined", `"${opencl.replace("; }", ';\\n" +\n"}')}"`],
  ])("may be in a %s string", (_name, literal) => {
    const [finding] = check({ "A.cs": host("Body", `var source = ${literal};`) }).findings;
    expect(finding).toMatchObject({ code: "layout-mismatch", member: "At", related: [{ file: "A.cs" }] });
  });

  test.each([
    ["float3", "Vector3", ["error argument-mismatch"]],
    ["float4", "Vector4", []],
    ["float4", "float", []],
    ["float", "Vector3", []],
    ["float", "double", ["error argument-mismatch"]],
    ["long", "int", ["warning argument-mismatch"]],
    ["uchar4", "uint", []],
    ["float4", "Vector3", ["error argument-mismatch"]],
    ["float4", "Matrix4x4", []],
    ["uchar", "bool", ["warning argument-mismatch"]],
  ])("that read %s get a buffer of %s", (device, element, expected) => {
    const source = host("Unused", "k.SetMemoryArgument(0, b);").replace(
      "ComputeBuffer<Unused>",
      `ComputeBuffer<${element}>`,
    );
    expect(findings({ "k.cl": `__kernel void step(__global ${device} *b) { }`, "A.cs": source })).toEqual(expected);
  });

  test.each([
    ["int i = 0; k.SetMemoryArgument(i++, other); k.SetValueArgument(i++, 0.5);", ["error argument-mismatch"]],
    ["int i = 0; if (x) k.SetMemoryArgument(i++, other); k.SetValueArgument(i++, 0.5);", []],
    ["k.SetValueArgument(1, (int)n);", ["error argument-mismatch"]],
    ["k.SetValueArgument(1, (int)n * 0.5f);", []],
    ["Handle h; clSetKernelArg(k, 0, 8, ref h);", []],
  ])("get their arguments from %s", (body, expected) => {
    const source = `${host("Unused", body)} struct Handle { nint Value; }`;
    expect(findings({ "k.cl": opencl, "A.cs": source })).toEqual(expected);
  });

  test.each([
    ["0", []],
    ["get_global_id(0)", ["error argument-mismatch"]],
  ])("may get longer vectors than they read, if they take only the first: b[%s]", (index, expected) => {
    const source = host("Unused", "k.SetMemoryArgument(0, b);").replace("Buffer<Unused>", "Buffer<Vector3>");
    const kernel = `__kernel void step(__global float2 *b) { b[${index}] = 0; }`;
    expect(findings({ "k.cl": kernel, "A.cs": source })).toEqual(expected);
  });

  test("pair with the struct that is made for the device, where there are two of a like name", () => {
    const source = `${host("Body", "")} struct GpuBody { int Id, a, b, c; Vector4 At; }`;
    expect(twins({ "k.cl": opencl, "A.cs": source })).toEqual(["GpuBody ~ body: agree"]);
  });

  test("take a value's bytes as they are", () => {
    const cuda = (args, name = "scale") => ({
      "k.cu": 'extern "C" __global__ void scale(float *v, int n, float by) { }',
      "A.cs": `class P { void Run(long n) { var k = context.LoadKernel("k.ptx", "${name}"); k.Run(${args}); } }`,
    });
    expect(findings(cuda("v.DevicePointer, n, 0.5f"))).toEqual(["info argument-mismatch"]);
    expect(findings(cuda("v.DevicePointer, 4, 0.5"))).toEqual(["error argument-mismatch"]);
    expect(findings(cuda("new object[] { v, 4, 0.5 }", "_Z5scalePfif"))).toEqual(["error argument-mismatch"]);
  });
});
