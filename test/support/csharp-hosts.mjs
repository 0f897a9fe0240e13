// Whole C# programs whose binding disagrees with its library. `risk` is what must hold a plain `--fix` back.
// `scripts/run-fixed-csharp.mjs` compiles and runs them: standard output is the program's own work, which no safe fix
// may change, and standard error is `native` once the binding is right.

const USINGS = ["System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Text"]
  .concat("System.Runtime.CompilerServices", "System.Runtime.InteropServices")
  .map((name) => `using ${name};`)
  .join(" ");

const project = (properties, items = "") =>
  `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework>${properties}</PropertyGroup>${items}</Project>`;

/** Each function is a prototype and a body. */
function library(types, functions) {
  return {
    "lib.h": `#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n${types}\n${functions.map(([head]) => `${head};`).join("\n")}\n`,
    "lib.c": `#include "lib.h"\n${functions.map(([head, body]) => `${head} { ${body} }`).join("\n")}\n`,
  };
}

function program({ types, imports, main, beside = "" }) {
  const declared = imports.map((each) => `  [DllImport("lib")] public static extern ${each};`).join("\n");
  return `${USINGS}\n${types}\nstatic unsafe class Native {\n${declared}\n}\nstatic unsafe class Program {\n${beside}\nstatic void Main() {\n${main}\n}\n}\n`;
}

/** Makes hosts that share a library. What a host gives is added to the base, but for `own`, which replaces its struct. */
function hostsOf(base) {
  return (name, main, { risk, own = base.own, types = "", imports = [], beside, native, files, ...c } = {}) => ({
    name,
    risk,
    native: native ?? base.native,
    files: {
      ...library(`${c.twin ?? base.twin}\n${c.cTypes ?? ""}`, [...base.functions, ...(c.functions ?? [])]),
      "A.cs": program({
        types: `${own}\n${types}`,
        imports: [...base.imports, ...imports],
        main: `${main}\n${native === undefined ? base.call : ""}`,
        beside,
      }),
      ...files,
    },
  });
}

const LIGHT_FIELDS = "public byte Kind; public int Power; public short Range;";
const PACKED = "[StructLayout(LayoutKind.Sequential, Pack = 1)]";
const ONE = "var one = new Light { Kind = 1, Power = 20, Range = 300 };";
const SAVED = "byte[] saved = { 1, 20, 0, 0, 0, 44, 1, 9, 9, 9, 9, 9 };";

/** The C# is 7 bytes, and the library's 12. */
const light = hostsOf({
  own: `${PACKED} struct Light { ${LIGHT_FIELDS} }`,
  twin: "typedef struct { uint8_t kind; int32_t power; int16_t range; } Light;",
  functions: [["int light_sum(const Light *l)", "return l->kind + l->power + l->range;"]],
  imports: ["int light_sum(ref Light l)"],
  call: "var probe = new Light { Kind = 1, Power = 20, Range = 300 }; Console.Error.Write(Native.light_sum(ref probe));",
  native: "321",
});
const TOTAL = ["int total(const Light *l, int n)", "int t = 0; while (n--) t += l++->power; return t;"];
const FIRST = ["const Light *first(void)", "static Light l = { 1, 20, 300 }; return &l;"];

const nodeWith = (members) => `struct Node { public int Id; public IntPtr Next; public IntPtr Last; ${members} }`;

/** Only padding fields mend this one, since it holds addresses. */
const node = hostsOf({
  own: nodeWith(""),
  twin: "typedef struct { int id; _Alignas(16) void *next; void *last; } Node;",
  functions: [
    ["int node_next(const Node *n)", "return (int)(intptr_t)n->next;"],
    ["void node_dirty(Node *n)", "((char *)n)[5] = 7;"],
  ],
  imports: ["int node_next(ref Node n)", "void node_dirty(ref Node n)"],
  call: "var probe = new Node { Next = (IntPtr)5 }; Console.Error.Write(Native.node_next(ref probe));",
  native: "5",
});

const valsOf = (count) =>
  `struct Vals { [MarshalAs(UnmanagedType.ByValArray, SizeConst = ${count})] public int[] V; public int Id; }`;
const vals = hostsOf({
  own: valsOf(8),
  twin: "typedef struct { int v[4]; int id; } Vals;",
  functions: [["void get(Vals *f)", "for (int i = 0; i < 4; i++) f->v[i] = i; f->id = 9;"]],
  imports: ["void get(ref Vals f)"],
  call: "var probe = new Vals(); Native.get(ref probe); Console.Error.Write(probe.Id);",
  native: "9",
});
const GOT = "var got = new Vals(); Native.get(ref got);";

const text = hostsOf({ own: "", twin: "", functions: [], imports: [], call: "" });
const WIDE = "[MarshalAs(UnmanagedType.LPWStr)] string";
const HASH = {
  functions: [["int hash(const char *data, int n)", "int h = 0; while (n--) h = h * 3 + *data++; return h;"]],
  imports: [`int hash(${WIDE} data, int n)`],
  risk: "'hash' may be given the length of 'data' in its old bytes",
};

const EVERYDAY = [
  light(
    "made, filled, read and printed",
    `${ONE} Light two = default, three = one; two.Power = three.Range + 1; Console.Write($"{two.Power} {one} {one.Kind:x}" + three);`,
  ),
  light(
    "in arrays and lists",
    `var all = new List<Light>(); for (int i = 0; i < 3; i++) all.Add(new Light { Power = i + 1 });
     Light[] some = all.Where(l => l.Power > 1).ToArray(); foreach (var each in some) Console.Write(each.Power);
     var byName = new Dictionary<string, Light> { ["a"] = some[0] }; if (byName.TryGetValue("a", out var found)) Console.Write(found.Power);
     Console.Write(all.Sum(l => l.Power)); Console.Error.Write(Native.total(some, some.Length));`,
    { functions: [TOTAL], imports: ["int total([In] Light[] l, int n)"], native: "5" },
  ),
  light(
    "measured to allocate",
    `${ONE} int size = Marshal.SizeOf(typeof(Light)); IntPtr room = Marshal.AllocHGlobal(size * 4);
     try { for (int i = 0; i < 2; i++) Marshal.StructureToPtr(one, room + i * size, false);
       Console.Error.Write(Native.total(room, 2)); Console.Write(Marshal.PtrToStructure<Light>(IntPtr.Add(room, size)).Range);
     } finally { Marshal.FreeHGlobal(room); }`,
    { functions: [TOTAL], imports: ["int total(IntPtr l, int n)"], native: "40" },
  ),
  light(
    "lent by the library",
    `IntPtr p = Native.first(); if (p == IntPtr.Zero) return; var got = (Light)Marshal.PtrToStructure(p, typeof(Light));
     Console.Write(got.Kind); Console.Error.Write(Load<Light>(Native.first()).Power);`,
    {
      functions: [FIRST],
      imports: ["IntPtr first()"],
      beside: "static T Load<T>(IntPtr at) where T : struct => Marshal.PtrToStructure<T>(at);",
      native: "20",
    },
  ),
  light(
    "behind typed pointers",
    `var all = new Light[4]; all[1].Power = 6; Light* few = stackalloc Light[2]; few[0] = all[1]; Console.Write(few->Power);
     fixed (Light* p = all) { (p + 1)->Power++; Console.Error.Write(Native.total(p, 2)); }`,
    { functions: [TOTAL], imports: ["int total(Light* l, int n)"], native: "7" },
  ),
  light(
    "pinned",
    `var all = new Light[4]; all[1].Power = 6; var pin = GCHandle.Alloc(all, GCHandleType.Pinned);
     Console.Error.Write(Native.total(pin.AddrOfPinnedObject(), 2)); pin.Free();`,
    { functions: [TOTAL], imports: ["int total(IntPtr l, int n)"], native: "6" },
  ),
  light(
    "kept by a class and passed through methods",
    "var lamp = new Lamp(Lamp.Make(4)); lamp.Brighten(); Console.Write(lamp.State.Power + lamp.State.Twice());",
    {
      own: `${PACKED} struct Light { ${LIGHT_FIELDS} public Light With(int p) { var c = this; c.Power = p; return c; } public override string ToString() => $"{Kind}"; }`,
      types: `static class More { public static int Twice(this Light l) => l.Power * 2; }
      class Lamp { Light state; public Lamp(Light first) { state = first; } public Light State => state;
        public static Light Make(int p) { return p > 0 ? new Light { Power = p } : default; }
        public void Brighten() { this.state = state.With(state.Power + 1); } }`,
    },
  ),
  light(
    "held by a struct that is bound too",
    "var s = new Scene { Sun = new Light { Power = 2 }, Id = 8 }; Console.Write(s.Sun.Power); Console.Error.Write(Native.scene_id(ref s));",
    {
      types: "struct Scene { public Light Sun; public int Id; }",
      cTypes: "typedef struct { Light sun; int id; } Scene;",
      functions: [["int scene_id(const Scene *s)", "return s->id;"]],
      imports: ["int scene_id(ref Scene s)"],
      native: "8",
    },
  ),
  light("handed to a callback", "Native.visit((ref Light l) => Console.Error.Write(l.Power));", {
    types: "delegate void Visitor(ref Light l);",
    functions: [["void visit(void (*f)(Light *l))", "Light l = { 1, 20, 300 }; f(&l);"]],
    imports: ["void visit(Visitor f)"],
    native: "20",
  }),
  light(
    "telling the library its own size",
    "var l = new Light { Kind = (byte)Marshal.SizeOf<Light>() }; Console.Error.Write(Native.light_sum(ref l));",
    { native: "12" },
  ),
  light(
    "beside another type of its name",
    "var l = new Ui.Light(); Console.Write(Marshal.SizeOf(l)); Console.Write(Theme.Light);",
    {
      types: "namespace Ui { struct Light { public long Glow; } } enum Theme { Dark, Light }",
    },
  ),
  node("padded, where warnings are errors", "var n = new Node(3); Node m; m = n; m.Id++; Console.Write(m.Id);", {
    own: nodeWith("public Node(int id) : this() { Id = id; Last = IntPtr.Zero; }"),
    files: { "A.csproj": project("<LangVersion>7.3</LangVersion><TreatWarningsAsErrors>true</TreatWarningsAsErrors>") },
  }),
  light("in a file where a new using would clash", "Console.Write(Light.Built);", {
    own: "",
    twin: "#pragma pack(1)\ntypedef struct { uint8_t kind; int32_t power; int16_t range; } Light;",
    types: "namespace Town { enum Architecture { Gothic } }",
    files: {
      "B.cs": `using Town;\nstruct Light { ${LIGHT_FIELDS} public const Architecture Built = Architecture.Gothic; }`,
    },
  }),
  vals(
    "a shorter array that is read within its bounds",
    `${GOT} Console.Write(got.V[3]); for (int i = 0; i < got.V.Length; i++) if (got.V[i] == 2) Console.Write(i);`,
  ),
  text(
    "padded, where offsets would make characters overlap",
    "var k = new Keys { A = 'a', B = 'b' }; Console.Write((int)k.A); k.Id = 4; Console.Error.Write(Native.keys_id(ref k));",
    {
      own: "struct Keys { public char A; public char B; public int Id; }",
      twin: "typedef struct { char a, b; _Alignas(16) int id; } Keys;",
      functions: [["int keys_id(const Keys *k)", "return k->id;"]],
      imports: ["int keys_id(ref Keys k)"],
      native: "4",
    },
  ),
  text(
    "padded, where offsets would misalign a reference",
    "var r = new Row { V = new int[2], X = 6 }; Console.Write(r.X); Console.Error.Write(Native.row_x(ref r));",
    {
      own: "struct Row { public int Id; [MarshalAs(UnmanagedType.ByValArray, SizeConst = 2)] public int[] V; public int X; }",
      twin: "typedef struct { int id; int v[2]; _Alignas(16) int x; } Row;",
      functions: [["int row_x(const Row *r)", "return r->x;"]],
      imports: ["int row_x(ref Row r)"],
      native: "6",
    },
  ),
  text("passed by value in registers", "Console.Error.Write(Native.second(new Two { A = 1, B = 2 }));", {
    own: "struct Two { public float A; public float B; }",
    twin: "typedef struct { float a; _Alignas(8) float b; } Two;",
    functions: [["int second(Two t)", "return (int)t.b;"]],
    imports: ["int second(Two t)"],
    native: "2",
  }),
  text("text with a flag", 'Console.Error.Write(Native.count("abc", 0));', {
    functions: [["int count(const char *s, int from)", "while (s[from]) from++; return from;"]],
    imports: [`int count(${WIDE} s, int from)`],
    native: "3",
  }),
];

const AWKWARD = [
  light(
    "read from a file",
    `${SAVED} File.WriteAllBytes("l.bin", saved); Console.Write(MemoryMarshal.Read<Light>(File.ReadAllBytes("l.bin")).Power);`,
    { risk: "passed to 'MemoryMarshal.Read'" },
  ),
  light(
    "written to a stream",
    `${ONE} var all = new[] { one }; var s = new MemoryStream(); s.Write(MemoryMarshal.AsBytes(all.AsSpan())); Console.Write(s.Length);`,
    { risk: "passed to 'MemoryMarshal.AsBytes'" },
  ),
  light(
    "read through a pinned byte array",
    `${SAVED} var pin = GCHandle.Alloc(saved, GCHandleType.Pinned); Console.Write(Marshal.PtrToStructure<Light>(pin.AddrOfPinnedObject()).Power);`,
    { risk: "bytes that are laid out elsewhere" },
  ),
  light(
    "copied out of native memory",
    `${ONE} var p = Marshal.AllocHGlobal(Marshal.SizeOf(one)); Marshal.StructureToPtr(one, p, false); Console.Write(Marshal.ReadInt16(p, 5));`,
    { risk: "passed to 'Marshal.ReadInt16'" },
  ),
  light("cast from bytes", `${SAVED} fixed (byte* p = saved) Console.Write(((Light*)p)->Power);`, {
    risk: "bytes that are laid out elsewhere",
  }),
  light("cast to bytes", `${ONE} Console.Write(((byte*)&one)[5]);`, { risk: "cast to 'byte*'" }),
  light("cast by way of void*", `${ONE} void* v = &one; Console.Write(*(short*)((byte*)v + 5));`, {
    risk: "cast to 'short*'",
  }),
  light("viewed by Unsafe.As", `${ONE} Console.Write(Unsafe.Add(ref Unsafe.As<Light, byte>(ref one), 5));`, {
    risk: "passed to 'Unsafe.As'",
  }),
  light("reached from its first field", `${ONE} Console.Write(MemoryMarshal.CreateSpan(ref one.Kind, 7)[5]);`, {
    risk: "the address of 'Kind'",
  }),
  light("reached from inside", `${ONE} Console.Write(one.At(5));`, {
    own: `${PACKED} unsafe struct Light { ${LIGHT_FIELDS} public byte At(int i) { fixed (byte* p = &Kind) return p[i]; } }`,
    risk: "the address of 'Kind'",
  }),
  light("overlaid", `${ONE} Console.Write(new View { L = one }.Range);`, {
    types:
      "[StructLayout(LayoutKind.Explicit)] struct View { [FieldOffset(0)] public Light L; [FieldOffset(5)] public short Range; }",
    risk: "held by 'View'",
  }),
  light(
    "in a holder that is saved",
    "var all = new Record[2]; Console.Write(MemoryMarshal.Cast<Record, byte>(all).Length);",
    {
      types: "struct Pair { public Light A, B; } struct Record { public Pair P; }",
      risk: "passed to 'MemoryMarshal.Cast'",
    },
  ),
  light("saved by a generic helper", `${ONE} Console.Write(Bytes(one).Length);`, {
    beside:
      "static byte[] Bytes<T>(T value) where T : unmanaged { var b = new byte[sizeof(T)]; fixed (byte* p = b) *(T*)p = value; return b; }",
    risk: "measured for an array of bytes",
  }),
  light("saved by a generic class", "Console.Write(new Store<Light>().Stride);", {
    types: "class Store<T> { public string Stride => Unsafe.SizeOf<T>().ToString(); }",
    risk: "known by its size to 'ToString'",
  }),
  light("boxed, and measured elsewhere", `${ONE} object boxed = one; Show(boxed);`, {
    beside: "static void Show(object o) => Console.Write(Marshal.SizeOf(o));",
    risk: "its size is printed",
  }),
  light("reached by a lambda", `${ONE} new List<Light> { one }.ForEach(l => Console.Write(Marshal.SizeOf(l)));`, {
    risk: "its size is printed",
  }),
  light("reached by out var", "Make(out var made); Console.Write(((byte*)&made)[1]);", {
    beside: "static void Make(out Light l) => l = new Light { Power = 9 };",
    risk: "cast to 'byte*'",
  }),
  light("given back by a property", "var got = Shelf.Top; Console.Write(Marshal.SizeOf(got) == 7);", {
    types: "static class Shelf { public static Light Top { get; set; } }",
    risk: "its size is compared",
  }),
  light("under an alias", "Console.Write(Other.Size());", {
    files: {
      "B.cs": "using Lamp = Light;\nstatic unsafe class Other { public static bool Size() => sizeof(Lamp) != 7; }",
    },
    risk: "its size is compared or divided, at B.cs:2",
  }),
  light(
    "in room of a fixed size",
    `${ONE} byte* room = stackalloc byte[14]; room[8] = 5; Marshal.StructureToPtr(one, (IntPtr)room, false); Console.Write(room[8]);`,
    { risk: "'Light' is also" },
  ),
  light(
    "at a literal stride",
    `${ONE} var p = Marshal.AllocHGlobal(3 * Marshal.SizeOf(one)); Marshal.StructureToPtr(one, p, false); Marshal.StructureToPtr(one, p + 7, false); Console.Write(Marshal.PtrToStructure<Light>(p).Range);`,
    { risk: "offset of '7' bytes" },
  ),
  light(
    "with its size as a number",
    "const int Bytes = 7; var l = new Light(); Console.Write(Native.fits(ref l, Bytes));",
    {
      functions: [["int fits(Light *l, int size)", "return size;"]],
      imports: ["int fits(ref Light l, int size)"],
      risk: "the old size of 'Light' is written as a number",
    },
  ),
  light("asked for an offset", 'Console.Write(Marshal.OffsetOf<Light>("Range"));', {
    risk: "passed to 'Marshal.OffsetOf'",
  }),
  light("given to a function that takes bytes", `${ONE} Console.Write(Native.peek(ref one, 5));`, {
    functions: [["int peek(const void *p, int i)", "return ((const char *)p)[i];"]],
    imports: ["int peek(ref Light p, int i)"],
    risk: "passed to 'peek', which is not known to use the new layout",
  }),
  light(
    "given to a function with no header",
    `${ONE} var b = new byte[7]; memcpy(b, ref one, (IntPtr)b.Length); Console.Write(b[5]);`,
    {
      beside: '[DllImport("libc")] static extern IntPtr memcpy(byte[] to, ref Light from, IntPtr n);',
      risk: "passed to 'memcpy'",
    },
  ),
  light(
    "used in another build",
    `${ONE}\n#if TRACE_BYTES\nConsole.Write(((byte*)&one)[5]);\n#endif\nConsole.Write(one.Kind);`,
    { risk: "named in code that #if leaves out" },
  ),
  light("defined in another build", "", {
    own: `#if WIDE_RANGE\nstruct Light { public byte Kind; public int Power, Range; }\n#else\n${PACKED} struct Light { ${LIGHT_FIELDS} }\n#endif`,
    risk: "in code that #if leaves out",
  }),
  light("saved by its other part", `${ONE} Console.Write(one.Save().Length);`, {
    own: `${PACKED} partial struct Light { ${LIGHT_FIELDS} }`,
    files: {
      "B.cs": `${USINGS}\npartial struct Light { public byte[] Save() => MemoryMarshal.AsBytes(new Span<Light>(ref this)).ToArray(); }`,
    },
    risk: "passed to 'MemoryMarshal.AsBytes', at B.cs:2",
  }),
  light("copied in another project", "", {
    files: {
      "A.csproj": project(""),
      "viewer/V.csproj": project(""),
      "viewer/V.cs": `${USINGS}\n${PACKED} struct Light { ${LIGHT_FIELDS} }`,
    },
    risk: "'Light' has a second definition, at V.cs:2",
  }),
  light("listed by reflection", "Console.Write(typeof(Light).StructLayoutAttribute.Pack);", {
    risk: "looked at through reflection",
  }),
  light("a union whose parts would come apart", "var u = new Light { Kind = 3 }; Console.Write(u.Range);", {
    own: "[StructLayout(LayoutKind.Explicit)] struct Light { [FieldOffset(0)] public byte Kind; [FieldOffset(4)] public int Power; [FieldOffset(0)] public short Range; }",
    risk: "'Kind' and 'Range' would overlap in another way",
  }),
  node("padded, but filled field by field", "Node n; n.Id = 1; n.Next = n.Last = IntPtr.Zero; Console.Write(n);", {
    risk: "filled field by field",
  }),
  node("padded, but made by an old constructor", "Console.Write(new Node(1).Id);", {
    own: nodeWith("public Node(int id) { Id = id; Next = Last = IntPtr.Zero; }"),
    files: { "A.csproj": project("<LangVersion>10</LangVersion>") },
    risk: "before C# 11 a constructor would have to assign the padding",
  }),
  node(
    "padded, but compared as a record",
    "Node a = new(), b = new(); Native.node_dirty(ref a); Console.Write(a == b);",
    { own: `record ${nodeWith("")}`, risk: "'Node' is also compared" },
  ),
  vals("a shorter array that is indexed", `${GOT} Console.Write(got.V[7] * 0);`, { risk: "may need its 8 elements" }),
  vals("a shorter array that is handed on", `${GOT} var copy = got.V; Console.Write(copy[7] * 0);`, {
    risk: "may need its 8 elements",
  }),
  vals(
    "a shorter array that is assigned",
    "var v = new Vals { V = new int[8] }; Native.get(ref v); Console.Write(v.V.Length);",
    { risk: "may need its 8 elements" },
  ),
  vals(
    "a longer array that is assigned",
    "var v = new Vals { V = new[] { 1, 2, 3 } }; Marshal.StructureToPtr(v, Marshal.AllocHGlobal(Marshal.SizeOf(v)), false);",
    { own: valsOf(3), risk: "may need its 3 elements" },
  ),
  text("UTF-16 with its count of bytes", 'var s = "abc"; Console.Write(Native.hash(s, s.Length + s.Length));', HASH),
  text("UTF-16 with that count as a number", 'Console.Write(Native.hash("abc", 6));', HASH),
  text("UTF-16 with a count from the caller", 'Console.Write(Hash("abc", 6));', {
    ...HASH,
    beside: "static int Hash(string s, int n) => Native.hash(s, n);",
  }),
];

export const HOSTS = [...EVERYDAY, ...AWKWARD];
