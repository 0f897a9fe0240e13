import { describe, expect, test } from "vitest";
import { check, findings, pairs, twins } from "../support/project";

const USINGS = "using System; using System.Runtime.InteropServices; using System.Text;\n";
const HEADERS = "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n";

const NET8 =
  '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>';

/** The declaration lacks its attribute and modifiers, unless it starts with an attribute. */
function binding(native, declaration, types = "") {
  const head = declaration.startsWith("[") ? "" : '[DllImport("lib")] static extern ';
  return { "lib.h": HEADERS + native, "A.cs": `${USINGS}${types}\nunsafe partial class N { ${head}${declaration}; }` };
}

describe("a signature", () => {
  test.each([
    ["bool f(void);", "bool f()", "error"],
    ["int f(void);", "long f()", "error"],
    ["long f(void);", "long f()", "error"],
    ["void *f(void);", "int f()", "error"],
    ["size_t f(void);", "int f()", "warning"],
    ["void f(void);", "int f()", "warning"],
    ["void f(size_t n);", "void f(int n)", "warning"],
    ["void f(float x);", "void f(double x)", "error"],
    ["void f(float x);", "void f(int x)", "error"],
    ["void f(uint16_t c);", "void f(char c)", "warning"],
    ["void f(uint16_t *text);", "void f(char[] text)", "error"],
    ["void f(const char *text);", "void f(char* text)", "warning"],
    ["void f(int x);", "void f(in int x)", "error"],
    ["void f(int a, int b);", "void f(int a)", "error"],
    ["void f(bool *flags);", "void f(bool[] flags)", "error"],
    ["void f(long *n);", "void f(out long n)", "warning"],
    ["void f(double m[16]);", "void f(float* m)", "error"],
    ["void f(const wchar_t *s);", "void f([MarshalAs(UnmanagedType.LPWStr)] string s)", "error"],
    ["void f(const char *s);", '[DllImport("lib", CharSet = CharSet.Unicode)] static extern void f(string s)', "error"],
    ["void f(__int128 x);", "void f(Int128 x)", "error"],
    ["typedef struct { int a, b, c; } T; void f(T t);", "void f(ref System.Numerics.Vector3 t)", "error"],
    ["EXPORT bool CALL f(void);", "bool f()", "error"],
    ["bool g(void);", '[DllImport("lib", EntryPoint = "g")] static extern bool f()', "error"],
  ])("%s is not %s", (native, declaration, severity) => {
    expect(findings(binding(native, declaration))).toEqual([`${severity} argument-mismatch`]);
  });

  test.each([
    ["bool f(bool on);", '[DllImport("lib")] [return: MarshalAs(UnmanagedType.I1)] static extern bool f(bool on)'],
    ["int f(void);", "bool f()"],
    ["const char *f(void);", "char* f()"],
    ["char f(int c, char *text);", "char f(char c, char[] text)"],
    ["int f(void);", "void f()"],
    ["long f(unsigned long n);", "CLong f(CULong n)"],
    ["void f(bool *on);", "void f(out bool on)"],
    ["void f(void *p, uint32_t *q, char *r);", "void f(int[] p, byte[] q, StringBuilder r)"],
    [
      "typedef struct h h; void f(h **out, h *in);",
      "void f(out IntPtr a, Microsoft.Win32.SafeHandles.SafeFileHandle b)",
    ],
    ["void f(const float *v);", "void f(in System.Numerics.Vector3 v)"],
    ["typedef struct { uint8_t r, g, b, a; } C; void f(C c);", "void f(uint c)"],
    ["int f(const char *format, ...);", "int f(string format, double x)"],
    ["int f(int a, double *b);", '[DllImport("lib", PreserveSig = false)] static extern double f(int a)'],
    [
      "void f(const uint16_t *s);",
      '[LibraryImport("lib", StringMarshalling = StringMarshalling.Utf16)] static partial void f(string s)',
    ],
    ["void f(char *s);", '[LibraryImport("lib")] static partial void f([MarshalUsing(typeof(M))] long[] s)'],
    ["long f(void);", '[DllImport("lib.so")] static extern long f()'],
    ["long f(void);", '[DllImport("lib"), SupportedOSPlatform("windows")] static extern int f()'],
    [
      "long f(void);",
      '[DllImport("lib", EntryPoint = "f")] static extern int A(); [DllImport("lib", EntryPoint = "f")] static extern long B()',
    ],
  ])("%s is %s", (native, declaration) => {
    expect(check(binding(native, declaration))).toMatchObject({ findings: [], summary: { unmatchedImports: 0 } });
  });

  test("says what each side has, and where", () => {
    expect(check(binding("void f(size_t *n);", "void f(out int n)"), { hosts: ["dotnet-x64"] }).findings).toMatchObject(
      [
        {
          message:
            "In 'f', parameter 'n' is a pointer to a 4-byte integer ('out int') on marshal-x64 but a pointer to an 8-byte " +
            "integer ('size_t *') on x86_64-linux. Native code reaches past the end of the variable.",
          related: [{ file: "lib.h", line: 4 }],
        },
      ],
    );
  });

  test("is checked on a 32-bit host only when that is named", () => {
    const project = binding("int64_t f(int64_t *n);", "long f(out nint n)");
    expect(findings(project)).toEqual([]);
    expect(findings(project, { hosts: ["i386-windows"] })).toEqual(["error argument-mismatch"]);
  });
});

describe("a callback", () => {
  const event = "typedef struct { bool on; uint8_t level; } Event;";
  test.each([
    ["typedef void (*cb)(double x); void f(cb c);", "void Cb(float x)", ["error argument-mismatch"]],
    ["typedef void cb(size_t n); void f(cb *c);", "void Cb(nuint n)", []],
    ["void f(int (*c)(bool on));", "int Cb(bool on)", ["error argument-mismatch"]],
    ["void f(bool (*c)(void *user, int n));", "bool Cb(IntPtr user)", []],
    [`${event} void f(void (*c)(const Event *e));`, "void Cb(in Event e)", ["error layout-mismatch Event.On"]],
  ])("%s against %s", (native, signature, expected) => {
    expect(
      findings(binding(native, "void f(Cb c)", `delegate ${signature}; struct Event { bool On; byte Level; }`)),
    ).toEqual(expected);
  });
});

describe("the native function", () => {
  test("is not a static one, nor the namesake of one in a system library", () => {
    const project = binding(
      "static bool f(void) { return 1; } bool read(void);",
      'bool f(); [DllImport("libc")] static extern bool read()',
    );
    expect(pairs(project).unmatchedImports.map(({ name }) => name)).toEqual(["f", "read"]);
  });

  test("is the one of the library that the import names", () => {
    const { "lib.h": _, ...project } = binding("", "int f()");
    expect(findings({ ...project, "a/other.h": "char f(void);", "b/lib.h": "int f(void);" })).toEqual([]);
  });

  test("may be defined in C++", () => {
    const { "lib.h": _, ...project } = binding("", "void f(ref int n)");
    expect(findings({ ...project, "lib.cpp": 'namespace n { extern "C" void f(double &n) { n = 1; } }' })).toEqual([
      "error argument-mismatch",
    ]);
  });

  test("proves nothing where the build may change its type", () => {
    const native = "#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\nvoid f(real x);";
    const project = binding(native, "void f(double x)");
    expect(findings(project)).toEqual(["error argument-mismatch"]);
    expect(findings({ ...project, Makefile: "CFLAGS += -DWIDE" })).toEqual([]);
  });
});

describe("a struct", () => {
  const native = "typedef struct { bool on; uint8_t level; } Flags; void f(Flags *flags);";
  const flags = "struct Flags { bool On; byte Level; }";

  test("is marshalled by reference, and not behind a pointer or with marshalling disabled", () => {
    expect(findings(binding(native, "void f(ref Flags flags)", flags))).toEqual(["error layout-mismatch Flags.On"]);
    expect(twins(binding(native, "void f(Flags* flags)", flags))).toEqual(["Flags ~ Flags: agree"]);
    const disabled = { "Info.cs": "[assembly: System.Runtime.CompilerServices.DisableRuntimeMarshalling]" };
    expect(twins({ ...binding(native, "void f(ref Flags flags)", flags), ...disabled })).toEqual([
      "Flags ~ Flags: agree",
    ]);
  });

  test("may be a class with a layout", () => {
    const type = "[StructLayout(LayoutKind.Sequential)] class Flags { bool On; byte Level; }";
    expect(findings(binding(native, "void f(Flags flags)", type))).toEqual(["error layout-mismatch Flags.On"]);
  });

  test("behind an IntPtr is paired by its name, where it is marshalled", () => {
    const use = "class U { object Read(IntPtr p) => Marshal.PtrToStructure<Flags>(p); }";
    expect(findings(binding(native, "void f(IntPtr p)", flags + use))).toEqual(["warning layout-mismatch Flags.On"]);
    expect(twins(binding(native, "void f(IntPtr p)", flags))).toEqual([]);
  });

  test("that a member points to is paired too", () => {
    const list = "typedef struct { long long id; } Item; typedef struct { Item *items; } List; void f(List *list);";
    const types = "struct Item { int Id; } unsafe struct List { Item* Items; }";
    expect(findings(binding(list, "void f(ref List list)", types))).toEqual(["error layout-mismatch Item.Id"]);
  });

  test.each([
    ["struct Flags { byte[] On; }", "ref Flags flags", "Flags.On"],
    ["[StructLayout(LayoutKind.Auto)] struct Flags { byte On, Level; }", "ref Flags flags", "Flags"],
    ["class Flags { byte On, Level; }", "Flags flags", "Flags"],
  ])("that the marshaller throws on is an error: %s", (type, parameter, subject) => {
    const project = { ...binding(native, `void f(${parameter})`, type), "A.csproj": NET8 };
    expect(findings(project, { hosts: ["x86_64-linux"] })).toEqual([`error unportable-type ${subject}`]);
  });

  test("is not what a class with an unknown base is", () => {
    const project = {
      ...binding(native, "void f(Flags flags)", "class Flags : Vendor.Handle { bool owns; }"),
      "A.csproj": NET8,
    };
    expect(findings(project)).toEqual(["info unresolved-layout Flags"]);
  });

  test.each([
    ["char name[6]; int id;", "[InlineArray(6)] struct Name { sbyte e0; } struct S { Name name; int id; }"],
    ["struct { int x, y; } at[2];", "struct P { int x, y; } struct Buffer { P e0, e1; } struct S { Buffer at; }"],
    ["struct { int x, y; } at[2];", "struct P { int x, y; } struct S { P at_0, at_1; }"],
    [
      "int kind; union { float f; void *p; };",
      "[StructLayout(LayoutKind.Explicit)] struct U { [FieldOffset(0)] float f; [FieldOffset(0)] IntPtr p; } struct S { int kind; U Anonymous; }",
    ],
    ["uint32_t a : 3, b : 5; int c;", "struct S { uint _bitfield; int c; }"],
    ["int count; int items[];", "struct S { int Count; }"],
    ["struct { uint32_t a; uint16_t b, c; uint8_t d[8]; } id; int on;", "struct S { Guid Id; bool On; }"],
  ])("agrees where C has { %s }", (members, types) => {
    expect(twins(binding(`typedef struct { ${members} } S; void f(S *s);`, "void f(ref S s)", types))).toContain(
      "S ~ S: agree",
    );
  });

  test("that is empty stands for an opaque type", () => {
    expect(twins(binding(native, "void f(Flags* flags)", "struct Flags { }"))).toEqual([]);
  });

  const longer = "typedef struct { int a, b; } S; void f(S *s); S *g(void); void h(S s);";
  test.each([
    ["int A;", "void f(out S s)", "error"],
    ["int A;", "S* g()", "info"],
    ["int A, B; IntPtr Extra;", "void f(ref S s)", "info"],
    ["int A, B; IntPtr Extra;", "void f(out S s)", "warning"],
    ["int A, B; IntPtr Extra;", "void f(S[] s)", "error"],
    ["int A, B; IntPtr Extra;", "void h(S s)", "error"],
  ])("of another size, { %s } in %s, is graded %s", (members, declaration, severity) => {
    const found = check(binding(longer, declaration, `struct S { ${members} }`)).findings;
    expect(found).toMatchObject([{ code: "layout-mismatch", severity }]);
  });

  test("gives way to another declaration where the library has two builds", () => {
    const header =
      "typedef struct { float x; } F; typedef struct { double x; } D;\n#ifdef WIDE\ntypedef D R;\n#else\ntypedef F R;\n#endif\nvoid f(R *r);";
    const types = "struct Narrow { float X; } struct Wide { double X; }";
    expect(
      findings(binding(header, 'void f(Narrow* r); [DllImport("lib")] static extern void f(Wide* r)', types)),
    ).toEqual([]);
    expect(findings(binding(header, "void f(Wide* r)", types))).toEqual(["error layout-mismatch Wide.X"]);
  });

  test("proves nothing where another platform's symbol changes it", () => {
    const type = "struct S {\n#if WINDOWS\nint A;\n#else\nlong A;\n#endif\n}";
    const project = binding("typedef struct { long a; } S; void f(S *s);", "void f(ref S s)", type);
    expect(findings(project)).toEqual(["info unresolved-layout S"]);
  });
});

describe("a record behind an address", () => {
  const native = "typedef struct { int id; float w; } T; typedef struct { float x, y, z, w; } V4;";
  const types = `using System.Numerics; struct T { int Id; float W; }
    [StructLayout(LayoutKind.Sequential)] class C { int Id; float W; }`;

  test.each([
    ["T *t", "ref C t", true],
    ["T **t", "out T t", true],
    ["V4 *v", "Vector3[] v", true],
    ["V4 *v", "out Vector3 v", true],
    ["double *v", "ref Vector3 v", true],
    ["T *t", "C t", false],
    ["T **t", "ref C t", false],
    ["T **t", "out T* t", false],
    ["V4 *v", "Matrix4x4[] v", false],
    ["float *v", "ref Vector3 v", false],
  ])("%s given %s is a fault: %s", (theirs, ours, isFault) => {
    const found = findings(binding(`${native} void f(${theirs});`, `void f(${ours})`, types));
    expect(found).toEqual(isFault ? ["error argument-mismatch"] : []);
  });
});

describe("a project", () => {
  const within = (property, files) => ({ ...files, "A.csproj": NET8.replace("</Prop", `${property}</Prop`) });
  const X86 = "<PlatformTarget>x86</PlatformTarget>";

  test("that is built for x86 alone is checked there, and on no other default host", () => {
    expect(findings(within(X86, binding("void f(size_t *n);", "void f(out uint n)")))).toEqual([]);
    const [finding] = check(within(X86, binding("void f(double *n);", "void f(out float n)"))).findings;
    expect(finding.message).toContain("marshal-x86");
  });

  test("may define a symbol on some machines alone", () => {
    const types = "#if LP\nusing L = System.Int64;\n#else\nusing L = System.Int32;\n#endif\n";
    const files = binding("long f(void);", "L f()", types);
    const defining = (condition) => within(`<DefineConstants Condition="${condition}">LP</DefineConstants>`, files);
    expect(findings(defining("'$(OS)' != 'Windows_NT'"))).toEqual([]);
    expect(findings(defining("'$(TargetFramework)' == 'net8.0'"))).toEqual(["error argument-mismatch"]);
  });
});

test("a pointer in a comment does not say that a struct crosses unmarshalled", () => {
  const types = `[StructLayout(LayoutKind.Sequential)] struct Event {
    public int id; [MarshalAs(UnmanagedType.ByValArray, SizeConst = 4)] public float[] at; }
    /// Event*`;
  const project = binding("struct Event { int id; float at[4]; }; void f(void *p);", "void f(IntPtr p)", types);
  expect([twins(project), findings(project)]).toEqual([["Event ~ Event: agree"], []]);
});
