import { expect, test } from "vitest";
import { HOSTS } from "../support/csharp-hosts.mjs";
import { check } from "../support/project";

/** For each finding that has an edit, "safe" or what stands in its way. */
function verdicts(project) {
  const all = check(project).findings.flatMap(({ fixable, unsafeFix }) =>
    fixable ? "safe" : (unsafeFix?.reason ?? []),
  );
  return [...new Set(all)];
}

const USINGS =
  "using System; using System.Collections.Generic; using System.IO; using System.Linq; using System.Text; using System.Runtime.CompilerServices; using System.Runtime.InteropServices;\n";
const imports = (...heads) =>
  `static unsafe class N { ${heads.map((head) => `[DllImport("lib")] public static extern ${head};`).join(" ")} }\n`;

/** A packed `Light` against a native one that is not. `members` go into the struct, and `types` beside it. */
function lightHost(main, types = "", members = "") {
  return {
    "lib.h": `#include <stdint.h>
      typedef struct { uint8_t kind; int32_t power; int16_t range; } Light;
      int sum(const Light *l); void get(Light *l); Light make(void); int total(const Light *l, uintptr_t n);
      int raw(const Light *l); void list(Light **all, int *n); const Light *first(void); void keep(void *p);`,
    "A.cs": `${USINGS}unsafe { ${main} }
      [StructLayout(LayoutKind.Sequential, Pack = 1)]
      unsafe struct Light { public byte Kind; public int Power; public short Range; ${members} }
      ${imports("int sum(ref Light l)", "void get(out Light l)", "Light make()", "int total(Light[] l, nuint n)", "int raw(IntPtr l)", "void list(out IntPtr all, out int n)", "IntPtr first()", "void keep(IntPtr p)")}${types}`,
  };
}

test.each(HOSTS)("the verdict on a host: $name", ({ files, risk = "safe" }) => {
  expect(verdicts(files)).toEqual([expect.stringContaining(risk)]);
});

test.each([
  ['var l = N.make(); Console.WriteLine($"{N.sum(ref l)}: {l.Power}");'],
  ["var l = N.make(); if (l.Power > 3 && l.Kind == 1) Console.WriteLine(l.Power * 2);"],
  [
    'N.get(out var l); N.get(out Light m); N.get(out _); N.get(out l); Console.WriteLine(string.Format("{0}", m.Range));',
  ],
  [
    "Light[] a = { new() { Kind = 1 }, new Light() }; N.total(a, (nuint)a.Length); Light[] b = [a[0], ..a]; Array.Sort(b, (x, y) => x.Power - y.Power);",
  ],
  [
    'var a = Enumerable.Range(0, 3).Select(i => new Light { Power = i }).ToArray(); N.total(a, 3); Console.WriteLine(string.Join(",", a.Select(x => x.Power)));',
  ],
  [
    "N.list(out var p, out int n); for (int i = 0; i < n; i++) Console.WriteLine(Marshal.PtrToStructure<Light>(p + i * Marshal.SizeOf<Light>()).Power);",
  ],
  [
    "N.list(out IntPtr p, out int n); var r = new Light[n]; var size = Marshal.SizeOf<Light>(); for (int i = 0; i < n; i++) { r[i] = Marshal.PtrToStructure<Light>(p); p += size; }",
  ],
  [
    "N.list(out IntPtr p, out int n); var s = new ReadOnlySpan<Light>((void*)p, n); foreach (ref readonly var l in s) Console.WriteLine(l.Kind);",
  ],
  [
    "IntPtr p = IntPtr.Zero; try { p = Marshal.AllocCoTaskMem(Light.Size); Marshal.StructureToPtr(new Light(), p, false); N.raw(p); } finally { if (p != IntPtr.Zero) Marshal.FreeCoTaskMem(p); }",
    "",
    "public static readonly int Size = Marshal.SizeOf<Light>();",
  ],
  [
    "Light* p = (Light*)NativeMemory.Alloc((nuint)sizeof(Light)); p->Power = 1; *p = default; N.raw((IntPtr)p); NativeMemory.Free(p);",
  ],
  [
    "Light l = new(1); l.Power += 2; N.raw((nint)(&l)); Light? m = l; if (m.HasValue) Console.WriteLine(m.Value.Power + m?.Kind); var z = m ?? l;",
    "",
    "public Light(int p) { this.Power = p; }",
  ],
  [
    "if (W.TryGet(out var l)) W.Show(l); ref Light r = ref W.All[0]; r.Power = 1; N.sum(ref W.All[1]);",
    'static class W { public static Light[] All = new Light[2]; public static bool TryGet(out Light l) { N.get(out l); return l.Power > 0; } public static void Show(in Light l) => Console.WriteLine($"{l.Kind,3} {l.Power:F2}"); }',
  ],
  [
    "var d = new Dev(); d.Apply(new Light { Power = 2 }); Console.WriteLine(d.Current.Power);",
    'class Dev : IDisposable { private readonly IntPtr buf = Marshal.AllocHGlobal(Marshal.SizeOf<Light>()); public Light Current { get { return Marshal.PtrToStructure<Light>(buf); } } public void Apply(Light l) { Marshal.StructureToPtr(l, buf, false); if (N.raw(buf) != 0) throw new Exception($"bad {l.Power}"); } public void Dispose() => Marshal.FreeHGlobal(buf); }',
  ],
  [
    "Light a = default, b = a; Console.WriteLine(a == b); var c = a with { Power = 2 };",
    "",
    "public bool Equals(Light o) => Power == o.Power; public override bool Equals(object o) => o is Light l && Equals(l); public override int GetHashCode() => HashCode.Combine(Kind, Power); public static bool operator ==(Light a, Light b) => a.Equals(b); public static bool operator !=(Light a, Light b) => !(a == b); public static Light Off => new Light();",
  ],
  [
    "static Light Mk(int p) => new() { Power = p }; var l = Mk(2); N.sum(ref l); int k = 1; var m = k switch { 1 => Mk(1), _ => l }; var t = k > 0 ? l : m;",
  ],
  [
    'var a = new Light[3]; for (int i = 0; i < a.Length; i++) { a[i].Kind = (byte)i; a[i].Power = i * 10; } long t = 0; foreach (Light l in a) t += l.Power; Console.WriteLine("t " + t + a[0].Kind);',
  ],
  [
    "var l = new Light(); int r = N.sum(ref l); Console.WriteLine(r); switch (l.Kind) { case 1: N.sum(ref l); break; default: l = N.make(); break; } while (N.sum(ref l) > 0) l.Power--;",
  ],
  [
    "var d = new D(N.make()); Console.WriteLine(d.All.Count);",
    "class B { protected Light l; public B(Light x) { l = x; } } class D : B { public List<Light> All { get; } = new List<Light>(); public D(Light y) : base(y) { All.Add(l); } public D() : this(default(Light)) {} }",
  ],
  [
    'var l = new Light { Kind = 1, Power = 7, Range = 3 }; Console.WriteLine("a={0}", l.Kind); System.Diagnostics.Debug.Assert(l.Power == 7); var arr = new[] { l, l }; Console.WriteLine(N.total(arr, 2)); Console.WriteLine(nameof(Light) + nameof(Light.Kind));',
  ],
  ["var l = N.make(); if (l is { Power: > 3 }) Console.WriteLine(1);"],
  [
    'var l = N.make(); int.TryParse("1", out l.Power); Console.WriteLine(Math.Max(l.Power, 1).ToString("x")); l.Kind |= 2; l.Power = l.Power << 2 >> 1; var q = l.Power & l.Kind;',
  ],
  [
    "var t = System.Threading.Tasks.Task.Run(async () => { var l = await W.G(); Console.WriteLine(l.Kind); });",
    "static class W { public static async System.Threading.Tasks.Task<Light> G() { await System.Threading.Tasks.Task.Yield(); return N.make(); } }",
  ],
  [
    "Span<Light> s = stackalloc Light[4]; s[0].Kind = 1; s[1..].Clear(); fixed (Light* p = s) N.raw((IntPtr)p); N.sum(ref s[^1]);",
  ],
  [
    "int size = Marshal.SizeOf<Light>(); var p = Marshal.AllocHGlobal(size * 2); long a = p.ToInt64(); for (int i = 0; i < 2; i++) { Marshal.StructureToPtr(new Light(), new IntPtr(a), false); a += size; } N.raw(p); var l = (Light)Marshal.PtrToStructure(new IntPtr(p.ToInt64() + size), typeof(Light))!;",
  ],
  ["var all = new Light[7]; N.total(all, 7);"],
  ["var l = N.make(); if (l.Kind is 1 or 2) l = l.Power > 0 ? l : default; do { N.sum(ref l); } while (l.Kind-- > 0);"],
  [
    "var s = new Store(); s.Add(N.make()); foreach (var l in s.All()) Console.WriteLine(l.Kind);",
    "class Store { readonly Queue<Light> items = new(); public void Add(Light l) { lock (items) items.Enqueue(l); } public IEnumerable<Light> All() { while (items.Count > 0) yield return items.Dequeue(); } }",
  ],
  [
    "var l = N.make(); Console.WriteLine(l.Scaled(.5f).Power);",
    "",
    "public readonly Light Scaled(float by) => this with { Power = (int)(Power * by) };",
  ],
])("a new layout is safe beside %s", (...parts) => {
  expect(verdicts(lightHost(...parts))).toEqual(["safe"]);
});

test.each([
  ["Console.WriteLine(W.F());", "static class W { public static int F() { int h = 4 + sizeof(Light); return h; } }"],
  [
    "var l = new Light(); var b = new byte[9]; W.Put(b, l); ",
    "static class W { public static void Put(byte[] b, params object[] all) { foreach (var o in all) Marshal.StructureToPtr(o, Marshal.UnsafeAddrOfPinnedArrayElement(b, 0), false); } }",
  ],
  [
    "var b = new byte[9]; var h = GCHandle.Alloc(b, GCHandleType.Pinned); var a = new Light[1]; h = GCHandle.Alloc(a); h = GCHandle.Alloc(b); Marshal.PtrToStructure<Light>(h.AddrOfPinnedObject());",
  ],
  ["var l = new Light(); Console.WriteLine(System.Text.Json.JsonSerializer.Serialize(l));"],
  ["var l = new Light(); void* v = &l; byte* b = (byte*)v; Console.WriteLine(b[3]);"],
  ["var l = new Light(); var p = (int*)&l.Kind;"],
  ["var a = new Light[1]; fixed (byte* p = &a[0].Kind) Console.WriteLine(p[5]);"],
  ["var l = new Light(); N.sum(ref Unsafe.As<byte, Light>(ref (new byte[9])[0]));"],
  ["var b = new byte[9]; fixed (byte* p = b) N.raw((IntPtr)(Light*)(p + 1));"],
  ["var l = new Light(); var bw = new BinaryWriter(new MemoryStream()); bw.Write(sizeof(Light));"],
  ["var l = Unsafe.BitCast<W7, Light>(default);", "struct W7 { byte a; }"],

  ["var l = new Light(); N.keep((IntPtr)(&l));"],
  ["var b = new byte[12]; fixed (byte* p = b) { var l = Marshal.PtrToStructure<Light>((IntPtr)p); }"],
  ["var b = new byte[12]; fixed (void* p = &b[0]) { var l = *(Light*)p; }"],
  ["var p = Marshal.AllocHGlobal(7); Marshal.StructureToPtr(new Light(), p, false);"],
  [
    "var p = Marshal.AllocHGlobal(sizeof(Light)); Marshal.Copy(new byte[7], 0, p, 7); var l = Marshal.PtrToStructure<Light>(p);",
  ],
  ['var s = File.OpenRead("x"); long n = s.Length / Marshal.SizeOf<Light>();'],
  ['var s = File.OpenRead("x"); s.Position = 3 * Marshal.SizeOf<Light>();'],
  ["var l = new Light(); var s = new Span<byte>(&l, 7);"],
  [
    "var l = new Light(); var v = System.IO.MemoryMappedFiles.MemoryMappedFile.CreateNew(null, 9).CreateViewAccessor(); v.Write(0, ref l);",
  ],
  [
    "var v = System.IO.MemoryMappedFiles.MemoryMappedFile.CreateNew(null, 9).CreateViewAccessor(); v.Read(0, out Light l);",
  ],
  [
    "var v = System.IO.MemoryMappedFiles.MemoryMappedFile.CreateNew(null, 9).CreateViewAccessor(); Light l; v.Read(0, out l);",
  ],
  [
    "var l = new Light(); W.Write(new byte[9], l);",
    "static class W { public static void Write(Span<byte> b, Light l) => MemoryMarshal.Write(b, in l); }",
  ],
  [
    "IS s = new S(); s.Put(new Light());",
    "interface IS { void Put(object o); } class S : IS { void IS.Put(object o) { Marshal.StructureToPtr(o, Marshal.AllocHGlobal(7), false); } }",
  ],
  [
    "var l = new Light(); l.Bytes();",
    "static class E { public static byte[] Bytes<T>(this T v) where T : struct => MemoryMarshal.AsBytes(new[] { v }.AsSpan()).ToArray(); }",
  ],
  ["var t = (new Light(), 1); Marshal.SizeOf(t.Item1);"],
  ["var a = new { L = new Light() }; Console.WriteLine(Marshal.SizeOf(a.L));"],
  ["var f = () => new Light(); Console.WriteLine(Marshal.SizeOf(f()));"],
  ["var l = new Light(); Light a = l, b = l; Console.WriteLine(((byte*)&b)[1]);"],
  ["var l = new Light(); int* p = &l.Power; Console.WriteLine(p[1]);"],
  ["var l = new Light(); var p = &l; Console.WriteLine(*(long*)p);"],
  ["var l = new Light(); long a = (long)&l; Console.WriteLine(*(byte*)(a + 5));"],
  ["Light l = Unsafe.ReadUnaligned<Light>(ref (new byte[9])[0]);"],
  ["var o = new List<object>(); o.Add(new Light()); Console.WriteLine(Marshal.SizeOf(o[0]));"],
  [
    "var h = new H(); Console.WriteLine(Marshal.SizeOf(h.Get().Item[0]));",
    "class G { public Light[] Item = new Light[1]; } class H { public G Get() => new G(); }",
  ],
  ["var h = new H(); Console.WriteLine(Marshal.SizeOf(h[0]));", "class H { public Light this[int i] => default; }"],
  [
    "var h = new H(); h.Got += l => Console.WriteLine(Marshal.SizeOf(l));",
    "class H { public event Action<Light> Got; }",
  ],
  [
    "Console.WriteLine(Marshal.SizeOf<D>());",
    "[StructLayout(LayoutKind.Sequential)] class B { public Light L; } [StructLayout(LayoutKind.Sequential)] class D : B { int x; }",
  ],
  ["Console.WriteLine(Marshal.SizeOf(new H().L));", "record H(Light L = default);"],
  ["Console.WriteLine(Marshal.SizeOf(new H().Light));", "class H { public Light Light; }"],
  ["Console.WriteLine(new H().F());", "class H { public Light Light; public int F() => Marshal.SizeOf(Light); }"],
  ["Console.WriteLine(new H().F());", "class H { public Light Light; public int F() => Marshal.SizeOf<Light>(); }"],
  ['Console.WriteLine(Marshal.SizeOf(Type.GetType("Light")));'],
  ["System.Diagnostics.Debug.Assert(Marshal.SizeOf<Light>() == 7);"],
  ["switch (sizeof(Light)) { case 7: break; }"],
  [
    "var l = new Light(); var p = Marshal.AllocHGlobal(Marshal.SizeOf(l)); Marshal.StructureToPtr(l, p, false); var w = Marshal.PtrToStructure<Wire>(p);",
    "struct Wire { public long A; }",
  ],
  [
    "var p = Marshal.AllocHGlobal(Marshal.SizeOf<Light>()); Marshal.StructureToPtr(1L, p, false); var w = Marshal.PtrToStructure<Light>(p);",
  ],
  ["var w = new Wire(); var l = *(Light*)&w;", "struct Wire { public long A; }"],
  [
    "var l = W.From(Marshal.AllocHGlobal(7));",
    "static class W { public static Light From(IntPtr p) => Marshal.PtrToStructure<Light>(p); }",
  ],
  [
    "var b = new byte[7]; var l = (Light)b;",
    "",
    "public static explicit operator Light(byte[] b) { fixed (byte* p = b) return *(Light*)p; }",
  ],
  ["var l = new Light(); var m = l; Action a = () => { var z = m; Console.WriteLine(Marshal.SizeOf(z)); };"],
  [
    "var a = new Light[2]; var b = new byte[14]; fixed (Light* p = a) fixed (byte* q = b) Buffer.MemoryCopy(p, q, 14, 14);",
  ],
  ["var a = new Light[2]; foreach (var l in a) if (l.Kind > 0) { } else Console.WriteLine(Marshal.SizeOf(l));"],
  ["object o = new Light(); if (o is ValueType v) Console.WriteLine(Marshal.SizeOf(v));"],
  ["Console.WriteLine(Unsafe.SizeOf<(Light, int)>());"],
  ["Console.WriteLine(sizeof(Light?));"],
  [
    "Console.WriteLine(Marshal.SizeOf(W.All().First()));",
    "static class W { public static IEnumerable<object> All() { yield return new Light(); } }",
  ],
  ["var p = N.first(); var l = Marshal.PtrToStructure<Light>(p); Console.WriteLine(Marshal.ReadInt16(p + 5));"],
  ["var p = Marshal.AllocHGlobal(Math.Min(7, sizeof(Light))); Marshal.StructureToPtr(new Light(), p, false);"],
  ["int n = sizeof(Light); n = 7; var p = Marshal.AllocHGlobal(n); Marshal.StructureToPtr(new Light(), p, false);"],
  [
    "var l = new Light(); dynamic d = l; W.F(d);",
    "static class W { public static void F<T>(T t) => Console.WriteLine(Unsafe.SizeOf<T>()); }",
  ],
  ["Console.WriteLine(new D().Size);", "class B<T> { public int Size => Unsafe.SizeOf<T>(); } class D : B<Light> {}"],
  [
    "var l = new Light(); Console.WriteLine(l.F());",
    "",
    "public int F() { fixed (Light* p = &this) return ((byte*)p)[5]; }",
  ],
  [
    "var l = new Light(); var w = new W(l);",
    "class W { public W(object o) { Console.WriteLine(Marshal.SizeOf(o)); } }",
  ],
  [
    "var l = new Light(); W w = new(l);",
    "class W { object k; public W(object o) { k = o; } int F() => Marshal.SizeOf(k) - 7; }",
  ],
  [
    "var w = new W { O = new Light() }; Console.WriteLine(Marshal.SizeOf(w.O));",
    "class W { public object O { get; set; } }",
  ],
  ["var all = new Light[3]; N.total(all, 21);"],
  ["var all = new Light[3]; N.total(all, (nuint)(all.Length * 7));"],
  ["var l = new Light { Kind = 7 }; N.sum(ref l);"],
  ["", "[ComImport] interface ILamp { void Set(ref Light l); }"],
  ["", 'unsafe class Exports { [UnmanagedCallersOnly(EntryPoint = "on")] static void On(Light* l) { } }'],
  ["var set = Marshal.GetDelegateForFunctionPointer<Set>(N.first());", "delegate void Set(ref Light l);"],
  ["var set = (delegate* unmanaged<Light*, void>)N.first();"],
  ["var set = (Set)Marshal.GetDelegateForFunctionPointer(N.first(), typeof(Set));", "delegate void Set(ref Light l);"],
  ["var h = new Frame(); h.Data = Marshal.AllocHGlobal(sizeof(Light));", "struct Frame { public IntPtr Data; }"],
  ["var f = new Frame();", "[StructLayout(LayoutKind.Sequential, Size = 8)] struct Frame { public Light L; }"],
  ["var s = new Span<byte>(Unsafe.AsPointer(ref (new Light[1])[0]), 7);"],
  [
    "var l = N.make(); Console.WriteLine(Convert.ToHexString(MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref l, 1))));",
  ],
])("a new layout is held back by %s", (...parts) => {
  expect(verdicts(lightHost(...parts))).toEqual([expect.stringMatching(/, at A\.cs:\d+$/)]);
});

test("a file that is not read may use the struct", () => {
  expect(verdicts({ ...lightHost(""), "Page.razor": "@code { Light l; }" })).toEqual([
    "'Light' is also named in a file that is not read, at Page.razor:1",
  ]);
});

test.each([
  ["in view", "Console.Write(buffer.GetAsArray1D()[1].Y);", "safe"],
  ["cast to bytes", "var bytes = buffer.View.Cast<byte>();", "passed to 'View.Cast'"],
])("an ILGPU buffer %s", (_, use, verdict) => {
  const project = {
    "A.csproj":
      '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="ILGPU" Version="1.5.3" /></ItemGroup></Project>',
    "A.cs": `using System; using ILGPU; using ILGPU.Runtime;
      struct S { public long X; public UInt128 Y; }
      class P {
        static void Fill(Index1D i, ArrayView<S> all) => all[i].X = i.X;
        void Run(Accelerator gpu) {
          using var buffer = gpu.Allocate1D<S>(8);
          var fill = gpu.LoadAutoGroupedStreamKernel((Action<Index1D, ArrayView<S>>)Fill);
          fill((int)buffer.Length, buffer.View);
          ${use}
        }
      }`,
  };
  expect(verdicts(project)).toEqual([expect.stringContaining(verdict)]);
});

test.each([
  ["its twin", "", "safe"],
  [
    "floats",
    'var flat = program.CreateKernel("flat"); flat.SetMemoryArgument(0, buffer);',
    "passed to 'flat.SetMemoryArgument'",
  ],
])("a buffer for a kernel that takes %s", (_, use, verdict) => {
  const project = {
    "k.cl": `typedef struct { float3 centre; float radius; } Sphere;
      kernel void first(global Sphere *s) { s->radius = 1; }
      kernel void flat(global float *f) { f[3] = 1; }`,
    "A.cs": `using Cloo;
      struct Sphere { public System.Numerics.Vector3 Centre; public float Radius; }
      class P { void Run(ComputeContext context, ComputeProgram program) {
        var buffer = new ComputeBuffer<Sphere>(context, 0, new Sphere[2]);
        var first = program.CreateKernel("first"); first.SetMemoryArgument(0, buffer); ${use}
      } }`,
  };
  expect(verdicts(project)).toEqual([expect.stringContaining(verdict)]);
});

const WIDE = "[MarshalAs(UnmanagedType.LPWStr)]";

test.each([
  ["const char *s", `${WIDE} string s`, 'N.f("a");', "safe"],
  ["const char *s", "[MarshalAs(UnmanagedType.BStr)] string s", "", "would no longer be a BStr"],
  ["int level, const char *s", `int level, ${WIDE} string s`, "N.f(3, Console.ReadLine());", "safe"],
  [
    "int n, const char *s",
    `int n, ${WIDE} string s`,
    "var s = Console.ReadLine(); N.f(s.Length + s.Length, s);",
    "old bytes",
  ],
  ["const char *s, int n", `${WIDE} string s, int n`, "", "old bytes"],
  ["const char *s, int n", `${WIDE} string s, int n`, "Action<string, int> f = N.f;", "old bytes"],
  ["const uint16_t *s, int n", "string s, int n", "var s = Console.ReadLine(); N.f(s, s.Length);", "safe"],
  [
    "const uint16_t *s, int n",
    "string s, int n",
    "var s = Console.ReadLine(); N.f(s, Encoding.UTF8.GetByteCount(s));",
    "old bytes",
  ],
  [
    "char *s, int n",
    `${WIDE} StringBuilder s, int n`,
    "var s = new StringBuilder(64); N.f(s, 64); N.f(s, s.Capacity);",
    "safe",
  ],
  ["char *s, int n", `${WIDE} StringBuilder s, int n`, "var s = new StringBuilder(64); N.f(s, 128);", "old bytes"],
  ["const _Bool *b, int n", "bool[] b, int n", "var b = new bool[4]; N.f(b, b.Length);", "safe"],
  ["const _Bool *b, int n", "bool[] b, int n", "var b = new bool[4]; N.f(b, b.Length * 4);", "old bytes"],
])("f(%s) as f(%s), with %s", (theirs, ours, main, verdict) => {
  const project = {
    "lib.h": `#include <stdint.h>\nvoid f(${theirs});`,
    "A.cs": `${USINGS}${main}\n${imports(`void f(${ours})`)}`,
  };
  expect(verdicts(project)).toEqual([expect.stringContaining(verdict)]);
});

test("a new CharSet must suit the strings behind addresses too", () => {
  const project = {
    "lib.h": "#include <stdint.h>\ntypedef struct { const void *path; uint16_t label[8]; int id; } S; void f(S *s);",
    "A.cs": `${USINGS}struct S { string Path; [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 8)] string Label; int Id; }
      ${imports("void f(ref S s)")}`,
  };
  expect(verdicts(project)).toEqual(["'Path' would change its encoding too, at A.cs:2"]);
});

test.each([
  ["s.Data[1] = 1; var text = new string((sbyte*)s.Data);", "safe"],
  ["var n = s.Data[3];", "may reach the fields after it"],
  ["byte* p = s.Data;", "may reach the fields after it"],
])("a fixed buffer whose neighbour moves, with %s", (main, verdict) => {
  const project = {
    "lib.h": "typedef struct { unsigned char data[3]; int id; } S; void f(S *s);",
    "A.cs": `${USINGS}unsafe { var s = new S(); ${main} }
      [StructLayout(LayoutKind.Sequential, Pack = 1)] unsafe struct S { public fixed byte Data[3]; public int Id; }
      ${imports("void f(S* s)")}`,
  };
  expect(verdicts(project)).toEqual([expect.stringContaining(verdict)]);
});
