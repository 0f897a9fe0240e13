import { describe, expect, test } from "vitest";
import { check, findings } from "../support/project";

const USINGS = "using System; using System.Collections.Generic; using System.Runtime.InteropServices; using Cloo;\n";
const SCALE = "__kernel void scale(__global float *v, float by) { v[get_global_id(0)] *= by; }";
const ERROR = ["error argument-mismatch"];

/** `VALUE` is a float in one run and a double in the other, and only the second may have a finding. */
function expectFollowed(files, kernels = { "k.cl": SCALE }) {
  const given = (value) =>
    Object.fromEntries(Object.entries(files).map(([name, text]) => [name, USINGS + text.replaceAll("VALUE", value)]));
  expect(findings({ ...kernels, ...given("0.5f") })).toEqual([]);
  expect(findings({ ...kernels, ...given("0.5") })).toEqual(ERROR);
}

const main = (body, members = "") =>
  `unsafe class P { ${members} void Run(ComputeProgram p, ComputeCommandQueue q, ComputeBuffer<float> b, bool on) { ${body} } }`;
const withKernel = (body, members) => main(`var k = p.CreateKernel("scale"); ${body}`, members);

describe("an argument is followed through", () => {
  test.each([
    [
      "a generic helper",
      "Put(k, 1, VALUE);",
      "static void Put<T>(ComputeKernel k, int i, T v) where T : struct => k.SetValueArgument(i, v);",
    ],
    [
      "overloads",
      "Put(k, VALUE);",
      "void Put(ComputeKernel k, float v) { k.SetValueArgument(1, v); } void Put(ComputeKernel k, double v) { Put(k, v, 1); } void Put(ComputeKernel k, double v, int i) { k.SetValueArgument(i, v); }",
    ],
    [
      "named and default arguments",
      "Put(v: VALUE, k: k);",
      "void Put<T>(ComputeKernel k, T v, int i = 1) where T : struct { k.SetValueArgument(i, v); }",
    ],
    [
      "a counter by reference",
      "int i = 0; Put(k, ref i, b); Put(k, ref i, VALUE);",
      "void Put(ComputeKernel k, ref int i, ComputeMemory m) => k.SetMemoryArgument(i++, m); void Put<T>(ComputeKernel k, ref int i, T v) where T : struct => k.SetValueArgument(i++, v);",
    ],
    ["a local function", "int i = 1; Put(VALUE); void Put<T>(T v) where T : struct => k.SetValueArgument(i++, v);", ""],
    ["a lambda", "System.Threading.Tasks.Task.Run(() => k.SetValueArgument(1, VALUE));", ""],
    ["an event's handler", "Clicked += (s, e) => { k.SetValueArgument(1, VALUE); };", "event EventHandler Clicked;"],
    [
      "try and using",
      "try { using (k) { k.SetValueArgument(1, VALUE); } } catch (Exception e) { throw; } finally { k.Dispose(); }",
      "",
    ],
    ["a constant index", "k.SetValueArgument((int)Slot.By, VALUE);", "enum Slot { V, By }"],
    [
      "a list of objects and a switch on their types",
      "Put(k, b, VALUE); q.Execute(k, null, null, null, null);",
      `void Put(ComputeKernel k, params object[] all) { for (int i = 0; i < all.Length; i++) switch (all[i]) {
         case ComputeMemory m: k.SetMemoryArgument(i, m); break; case bool f: k.SetValueArgument(i, f ? 1 : 0); break;
         case float f: k.SetValueArgument(i, f); break; case double d: k.SetValueArgument(i, d); break; } }`,
    ],
    [
      "a list of objects and tests of their types",
      "Put(k, b, VALUE);",
      `void Put(ComputeKernel k, params object[] all) { int i = 0; foreach (var a in all) {
         if (a is ComputeMemory) k.SetMemoryArgument(i, (ComputeMemory)a); if (a is bool f) k.SetValueArgument(i, f ? 1 : 0);
         if (a is float) k.SetValueArgument(i, (float)a); if (a is double d) k.SetValueArgument(i, d); i++; } }`,
    ],
    [
      "a pinned value",
      "var v = VALUE; var h = GCHandle.Alloc(v, GCHandleType.Pinned); k.SetArgument(1, new IntPtr(Marshal.SizeOf(v)), h.AddrOfPinnedObject());",
      "",
    ],
  ])("%s", (_name, body, members) => {
    expectFollowed({ "A.cs": withKernel(body, members) });
  });

  test("helpers in other files, and extension methods", () => {
    expectFollowed({
      "A.cs": main('Kernels.Load(p, "scale").With(0, b).With(1, VALUE);'),
      "B.cs":
        "static class Kernels { public static ComputeKernel Load(ComputeProgram p, string name) => p.CreateKernel(name); }",
      "C.cs": `static class Extensions {
        public static ComputeKernel With(this ComputeKernel k, int i, ComputeMemory m) { k.SetMemoryArgument(i, m); return k; }
        public static ComputeKernel With<T>(this ComputeKernel k, int i, T v) where T : struct { k.SetValueArgument(i, v); return k; } }`,
    });
  });

  test("top-level statements", () => {
    expectFollowed({ "A.cs": 'using var k = Open().CreateKernel("scale"); k.SetValueArgument(1, VALUE);' });
  });
});

describe("a kernel is followed through", () => {
  test.each([
    ["a field", 'ComputeKernel k; P(ComputeProgram p) { k = p.CreateKernel("scale"); }', "k"],
    [
      "a static field's initialiser",
      'static readonly ComputeKernel k = Gpu.Program.CreateKernel(Name); const string Name = "scale";',
      "k",
    ],
    [
      "a property",
      'ComputeKernel K { get; set; } void Load(ComputeProgram p) { this.K = p.CreateKernel("scale"); }',
      "K",
    ],
    [
      "a lazy property",
      'ComputeKernel k; ComputeProgram made; ComputeKernel K => k ??= made.CreateKernel("scale");',
      "K",
    ],
    [
      "a dictionary",
      'Dictionary<string, ComputeKernel> all = new(); void Load(ComputeProgram p) { foreach (var n in new[] { "scale", "other" }) all[n] = p.CreateKernel(n); }',
      'all["scale"]',
    ],
    [
      "a dictionary of all kernels",
      "Dictionary<string, ComputeKernel> all = new(); void Load(ComputeProgram p) { foreach (var k in p.CreateAllKernels()) all.Add(k.FunctionName, k); }",
      'all["scale"]',
    ],
    [
      "a cache",
      `Dictionary<string, ComputeKernel> all = new(); ComputeProgram made;
       ComputeKernel Get(string n) { if (!all.TryGetValue(n, out var k)) { k = made.CreateKernel(n); all[n] = k; } return k; }`,
      'Get("scale")',
    ],
    [
      "a name that is put together",
      'ComputeKernel Get(ComputeProgram p, string n) => p.CreateKernel($"s{n}" + "le"); const string File = "k.cl";',
      'Get(p, "ca")',
    ],
    [
      "an object's initialiser",
      'class Set { public ComputeKernel A, B; } Set s; void Load(ComputeProgram p) { s = new Set { A = p.CreateKernel("scale"), B = p.CreateKernel("other") }; }',
      "s.A",
    ],
  ])("%s", (_name, members, kernel) => {
    const kernels = { "k.cl": `${SCALE} __kernel void other(__global float *v, double by) { }` };
    expectFollowed({ "A.cs": main(`${kernel}.SetValueArgument(1, VALUE);`, members) }, kernels);
  });

  const wrapper = `class Op { readonly ComputeKernel kernel; int next;
    public Op(ComputeProgram p, string name) { kernel = p.CreateKernel(name); }
    public Op Add<T>(T v) where T : struct { kernel.SetValueArgument(next++, v); return this; }
    public Op Add(ComputeMemory m) { kernel.SetMemoryArgument(next++, m); return this; }
    public void Set<T>(int i, T v) where T : struct => kernel.SetValueArgument(i, v);
    public object this[int i] { set { kernel.SetValueArgument(i, (dynamic)value); } } }`;

  test.each([
    ["a wrapper class", main('new Op(p, "scale").Set(1, VALUE); new Op(p, "other").Set(1, 0.5);')],
    ["a wrapper that counts", main('var op = new Op(p, "scale"); op.Add(b).Add(VALUE);')],
    ["a wrapper's indexer", main('var op = new Op(p, "scale"); op[1] = VALUE;')],
    [
      "wrappers in fields",
      main(
        "a.Set(1, VALUE); c.Set(1, 0.5);",
        'Op a, c; P(ComputeProgram p) { a = new(p, "scale"); c = new(p, "other"); }',
      ),
    ],
    [
      "a wrapper that is handed on",
      main('Go(new Op(p, "scale")); new Op(p, "other").Set(1, 0.5);', "void Go(Op op) { op.Set(1, VALUE); }"),
    ],
    [
      "a subclass",
      'class Scale : Op { public Scale(ComputeProgram p) : base(p, "scale") { } public void Go() => Set(1, VALUE); }',
    ],
    ["a primary constructor", 'class Scale(ComputeProgram p) : Op(p, "scale") { public void Go() { Set(1, VALUE); } }'],
  ])("%s", (_name, host) => {
    const kernels = { "k.cl": `${SCALE} __kernel void other(__global float *v, double by) { }` };
    expectFollowed({ "A.cs": host, "Op.cs": wrapper }, kernels);
  });
});

describe("the bindings that follow the C API", () => {
  const imports = `[DllImport("OpenCL")] static extern IntPtr clCreateKernel(IntPtr p, string name, out int error);
    [DllImport("OpenCL", EntryPoint = "clSetKernelArg")] static extern int Arg(IntPtr k, uint i, nuint size, void* value);`;

  test.each([
    ['var k = Cl.CreateKernel(p, "scale", out var e); Cl.SetKernelArg(k, 1, VALUE);', ""],
    [
      'var k = Cl.CreateKernel(p, "scale", out _); var v = VALUE; Cl.SetKernelArg(k, 1, (IntPtr)Marshal.SizeOf(v), v);',
      "",
    ],
    [
      "var v = VALUE; cl.SetKernelArg(k, 0, (nuint)sizeof(nint), in buffer); cl.SetKernelArg(k, 1, 4, &v);",
      'CL cl; nint k, buffer; P() { k = cl.CreateKernel(0, "scale", null); }',
    ],
    [
      'Put(clCreateKernel(IntPtr.Zero, "scale", out _), 1, VALUE);',
      `${imports} void Put<T>(IntPtr k, uint i, T v) where T : unmanaged => Arg(k, i, (nuint)sizeof(T), &v);`,
    ],
  ])("%s", (body, members) => {
    expectFollowed({ "A.cs": main(body, members) });
  });
});

describe("ManagedCuda", () => {
  const kernels = { "k.cu": 'extern "C" __global__ void scale(float *v, float by) { }' };
  const host = (body, rest = "") =>
    `using ManagedCuda; class P { void Go(CudaContext c, CudaDeviceVariable<float> v) { ${body} } } ${rest}`;

  test.each([
    ['c.LoadKernelPTX("k.ptx", "scale").RunAsync(stream, v.DevicePointer + 4, VALUE);', ""],
    [
      'H.Launch(new CudaKernel("scale", module, c), 64, v.DevicePointer, VALUE);',
      "static class H { public static void Launch(CudaKernel k, int n, params object[] args) { k.GridDimensions = n; k.Run(args); } }",
    ],
    [
      "",
      'class Scale : CudaKernel { Scale(CUmodule m) : base("scale", m) { } void Go(CudaDeviceVariable<float> v) { base.Run(v.DevicePointer, VALUE); } }',
    ],
  ])("%s %s", (body, rest) => {
    expectFollowed({ "A.cs": host(body, rest) }, kernels);
  });

  test.each([
    ["v.DevicePointer", ERROR],
    ["Arguments()", []],
    ["v.DevicePointer, 1f, 2", ["warning argument-mismatch"]],
  ])("counts the arguments in Run(%s)", (args, expected) => {
    expect(findings({ ...kernels, "A.cs": host(`c.LoadKernel("k.ptx", "scale").Run(${args});`) })).toEqual(expected);
  });
});

describe("an argument that is never set", () => {
  const launch = "k.SetMemoryArgument(0, b); q.Execute(k, null, null, null, null);";

  test.each([
    ["", "", ERROR],
    ["Other.Prepare(k);", "", []],
    ["Prepare(k);", "void Prepare(ComputeKernel k) { if (on) k.SetValueArgument(1, 1f); }", []],
    ["Prepare(k);", "void Prepare(ComputeKernel k) { k.SetValueArgument(1, 1f + ); }", ["warning unread-source"]],
  ])("is reported unless code may set it: %s %s", (body, members, expected) => {
    expect(findings({ "k.cl": SCALE, "A.cs": USINGS + withKernel(body + launch, members) })).toEqual(expected);
  });
});

test.each([
  ["k.SetValueArgument<float>(1, 1);", ""],
  ["k.SetValueArgument(1, 0);", ""],
  [
    "Put(k, b, 0.5);",
    `void Narrow(object[] all) { for (int i = 0; i < all.Length; i++) if (all[i] is double d) all[i] = (float)d; }
     void Put(ComputeKernel k, params object[] all) { Narrow(all); k.SetValueArgument(1, (float)all[1]); }`,
  ],
  ["Put(k, 1);", "void Put(ComputeKernel k, float v) => k.SetValueArgument(1, v);"],
  ["Put(k, 1, 2);", "void Put(ComputeKernel k, params float[] v) => k.SetValueArgument(1, v[0]);"],
  ["Put(k, true);", "void Put(ComputeKernel k, bool on) => k.SetValueArgument(1, on ? 1 : 0.5f);"],
  ["object o = 1; o = 1f; k.SetValueArgument(1, (float)o);", ""],
  ["int i = 0; Next(ref i); k.SetValueArgument(i, 1f);", "void Next(ref int i) { i++; }"],
  ["int i = 0; Other.Next(out i); k.SetValueArgument(i, 1f);", ""],
  ["int i = 0, j = 1; (i, j) = (j, i); k.SetValueArgument(i, 1f);", ""],
  ["int i = 0; Action next = () => i++; next(); k.SetValueArgument(i, 1f);", ""],
  ["k.SetValueArgument(data: 1f, index: 1);", ""],
  ["k = Other.Get(); k.SetValueArgument(1, 0.5);", ""],
])("no finding for %s", (body, members) => {
  expect(findings({ "k.cl": SCALE, "A.cs": USINGS + withKernel(body, members) })).toEqual([]);
});

test("a finding lies at the call that chose the value, and names what the marshaller counts", () => {
  const source = withKernel(
    "bool flag = on;\nPut(k, flag);",
    "void Put<T>(ComputeKernel k, T v) where T : struct => k.SetValueArgument(0, v);",
  );
  const [finding] = check({ "k.cl": "__kernel void scale(uchar on) { }", "A.cs": USINGS + source }).findings;
  expect(finding).toMatchObject({
    file: "A.cs",
    line: 3,
    message: expect.stringContaining("counted as 4 bytes ('flag')"),
  });
});
