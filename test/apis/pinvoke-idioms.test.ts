import { describe, expect, test } from "vitest";
import { check, findings, pairs } from "../support/project";

const USINGS = "using System; using System.Numerics; using System.Runtime.InteropServices; using System.Text;\n";
const HEADERS = "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n";
const DLL = '[DllImport("lib")] static extern';

const binding = (native, members, types = "") => ({
  "lib.h": HEADERS + native,
  "A.cs": `${USINGS}${types}\nunsafe partial class N { ${members} }`,
});

const severities = (...args: Parameters<typeof binding>) =>
  check(binding(...args)).findings.map(({ severity }) => severity);

describe("a value of the right size in the wrong registers", () => {
  const structs = `typedef struct { float x, y; } P; typedef struct { float v; } M; typedef struct { int a, b; } I;
    typedef struct { float a; double b; } G; typedef union { double d; int64_t l; } U;`;
  const types = `struct M { float v; } struct G { float a; int pad; double b; } struct P { float x, y; }
    [StructLayout(LayoutKind.Explicit)] struct U { [FieldOffset(0)] double d; [FieldOffset(0)] long l; }`;
  const hostsOf = (native, declaration) =>
    check(binding(structs + native, `${DLL} ${declaration};`, types))
      .findings.filter(({ code }) => code === "argument-mismatch")
      .flatMap(({ targets }) => targets.filter((name) => !name.startsWith("marshal")));

  test.each([
    ["void f(P p);", "void f(long p)", ["x86_64-linux", "aarch64-linux", "aarch64-macos"]],
    ["P f(void);", "long f()", ["x86_64-linux", "aarch64-linux", "aarch64-macos"]],
    ["void f(I p);", "void f(Vector2 p)", ["x86_64-linux", "aarch64-linux", "aarch64-macos"]],
    ["void f(P p);", "void f(double p)", ["x86_64-windows", "aarch64-linux", "aarch64-macos"]],
    ["void f(float m);", "void f(M m)", ["x86_64-windows"]],
    ["void f(G g);", "void f(G g)", ["x86_64-linux"]],
    ["void f(P p);", "void f(Vector2 p)", []],
    ["void f(P p, M m, U u);", "void f(P p, M m, U u)", []],
    ["void f(I p, U u);", "void f(long p, long u)", []],
    ["void f(double d);", "void f(NFloat d)", []],
  ])("%s as %s", (native, declaration, hosts) => {
    expect(hostsOf(native, declaration)).toEqual(hosts);
  });
});

describe("text", () => {
  test("as LPTStr is wide", () => {
    const declaration = `${DLL} void f([MarshalAs(UnmanagedType.LPTStr)] string s);`;
    expect(severities("void f(const char *s);", declaration)).toEqual(["error"]);
    expect(severities("void f(const uint16_t *s);", declaration)).toEqual([]);
  });

  test.each([
    ["const char *", "[MarshalAs(UnmanagedType.LPTStr)]", ["error"]],
    ["const uint16_t *", "", ["error"]],
    ["const uint16_t *", "[MarshalAs(UnmanagedType.LPTStr)]", []],
    ["const uint8_t *", "[MarshalAs(UnmanagedType.LPWStr)]", []],
    ["const char *", "", []],
  ])("in a member: %s as %s", (native, attribute, expected) => {
    const [header, type] = [
      `typedef struct { ${native} name; } S; void f(S *s);`,
      `struct S { ${attribute} string Name; }`,
    ];
    expect(severities(header, `${DLL} void f(in S s);`, type)).toEqual(expected);
  });

  test("finds the W function first, on Windows alone", () => {
    const native = "void f(const char *s); void fW(const wchar_t *s);";
    const wide = (library, more = "") =>
      `[DllImport("${library}", CharSet = CharSet.Unicode${more})] static extern void f(string s);`;
    expect(severities(native, wide("lib.dll"))).toEqual([]);
    expect(severities(native, wide("lib.dll", ", ExactSpelling = true"))).toEqual(["error"]);
    expect(severities(native, wide("lib"))).toEqual(["error"]);
    expect(severities("void fW(const wchar_t *s);", wide("lib"))).toEqual([]);
  });

  test.each([
    ["const unsigned char *s, int n", "f(s, s.Length * sizeof(char));", []],
    ["const unsigned char *s, int n", "", []],
    ["const char *s, int n", "int bytes = 2 * s.Length; f(s, bytes);", []],
    ["const unsigned char *s, int n", "f(s, s.Length);", ["error"]],
    ["const char *s, int n", "", ["error"]],
  ])("in UTF-16 may be given as bytes: (%s) and %s", (parameters, call, expected) => {
    const members = `${DLL} void f([MarshalAs(UnmanagedType.LPWStr)] string s, int n); void Run(string s) { ${call} }`;
    expect(severities(`void f(${parameters});`, members)).toEqual(expected);
  });
});

describe("a shorter struct that tells its size", () => {
  const native = "typedef struct { uint32_t cb, flags, more; } S; void f(S *s, uint32_t n);";
  const found = (body, members = "", parameter = "ref S s") =>
    severities(
      native,
      `${DLL} void f(${parameter}, uint n); void Run(S s) { ${body} }`,
      `struct S { public uint Cb, Flags; ${members} } struct T { public uint Cb; }`,
    );

  test.each([
    ["s = new S { Cb = (uint)Marshal.SizeOf<S>() };", "", "info"],
    ["s.Cb = checked((uint)Marshal.SizeOf(s));", "", "info"],
    ["int n = Marshal.SizeOf(typeof(S)); s.Cb = (uint)n;", "", "info"],
    ["s.Cb = S.Bytes;", "public static readonly uint Bytes = (uint)sizeof(S);", "info"],
    ["", "public S() { Cb = (uint)System.Runtime.CompilerServices.Unsafe.SizeOf<S>(); }", "info"],
    ["f(ref s, (uint)sizeof(S));", "", "info"],
    ["s.Cb = (uint)sizeof(S) | (2 << 16);", "", "info"],
    ["s.Cb = S.Of<S>();", "public static uint Of<X>() => (uint)Marshal.SizeOf<X>();", "info"],
    ["s.Cb = 12;", "", "error"],
    ["s.Cb = (uint)sizeof(T);", "", "error"],
    ["s.Cb = (uint)sizeof(S) + 4;", "", "error"],
    ["Marshal.AllocHGlobal(sizeof(S));", "", "error"],
  ])("%s %s", (body, members, severity) => {
    expect(found(body, members)).toEqual([severity]);
  });

  test("is still wrong where a member is cut short, or the library refuses it", () => {
    const members = `${DLL} void f(ref S s); void Run(S s) { s.Cb = (uint)sizeof(S); }`;
    const cut = "unsafe struct S { public uint Cb; fixed byte Name[8]; }";
    expect(severities("typedef struct { uint32_t cb; char name[16]; } S; void f(S *s);", members, cut)).toEqual([
      "error",
    ]);
    const strict = "typedef struct { uint32_t cb, more; } S; void f(S *s) { if (s->cb != sizeof *s) return; }";
    expect(severities(strict, members, "struct S { public uint Cb; }")).toEqual(["error"]);
  });

  test("is still wrong in an array", () => {
    expect(found("s.Cb = (uint)sizeof(S);", "", "S[] s")).toEqual(["error"]);
  });
});

describe("a native integer for an int", () => {
  const run = (argument) => `${DLL} void f(nint file); void Run(SafeHandle h, int fd) { f(${argument}); }`;

  test("is right for a descriptor", () => {
    const either = "#ifdef _WIN32\ntypedef void *file;\n#else\ntypedef int file;\n#endif\nvoid f(file fd);";
    expect(severities(either, `${DLL} void f(nint file);`)).toEqual([]);
    expect(severities("void f(int fd);", `${DLL} void f(Microsoft.Win32.SafeHandles.SafeFileHandle fd);`)).toEqual([]);
    expect(severities("void f(int fd);", run("h.DangerousGetHandle()"))).toEqual([]);
    expect(severities("void f(int fd);", run("(nint)fd"))).toEqual([]);
  });

  test("is wrong for an address, and for a result", () => {
    expect(severities("void f(int fd);", run("Marshal.AllocHGlobal(4)"))).toEqual(["warning"]);
    expect(severities("int f(void);", `${DLL} nint f();`)).toEqual(["warning"]);
  });
});

test.each([
  ["void f(_Float16 *v);", `${DLL} void f(Half* v); ${DLL} void f(ushort[] v);`, []],
  ["void f(uint32_t mask[2]);", `${DLL} void f(out ulong mask);`, []],
  ["void f(uint32_t mask[1]);", `${DLL} void f(out ulong mask);`, ["warning"]],
  ["void f(T *t);", `${DLL} void f(T* t); void Run(nint p) => f((T*)p);`, ["info"]],
  ["void f(T *t);", `${DLL} void f(T* t); void Run(nint p) { f((T*)p); T own; f(&own); }`, ["error"]],
  ["void f(T *t);", `${DLL} void f(ref T t); ${DLL} void f(ref Whole t);`, []],
  ["void f(T t);", '[DllImport("lib.so")] static extern void f(nint p, nint n);', []],
  ["void f(T t);", `${DLL} void f(nint p, nint n);`, ["warning"]],
])("a view of the same bytes: %s as %s", (native, members, expected) => {
  const types = "struct T { int a, b; } struct Whole { int a, b; nint n; }";
  expect(severities(`typedef struct { int a, b; size_t n; } T; ${native}`, members, types)).toEqual(expected);
});

test("the two halves of a partial import share their attributes", () => {
  const halves =
    '[return: MarshalAs(UnmanagedType.U1)] private static partial bool f(); [DllImport("lib")] private static extern partial bool f();';
  expect(severities("bool f(void);", halves)).toEqual([]);
});

describe("a namesake in another program", () => {
  const code = (library) => `${USINGS}class N { [DllImport("${library}")] static extern int process(int n); }`;
  const [definition, main] = ["int process(float a) { return a; }\n", "int main(void) { return process(1); }\n"];

  test.each([
    [{ "tools/a.c": definition + main }],
    [{ "engine/a.cpp": definition }],
    [{ "tools/a.c": definition, "tools/b.c": main }],
    [{ "tools/a.h": "int process(float a);", "tools/a.c": `#include "a.h"\n${definition}${main}` }],
  ])("is not the import's function (%#)", (files) => {
    expect(pairs({ ...files, "A.cs": code("vendor") }).unmatchedImports).toMatchObject([{ name: "process" }]);
  });

  test.each([
    [{ "native/a.c": definition }],
    [{ "native/vendor.c": definition + main }],
    [{ "native/a.cpp": `#include <api/exports.h>\n${definition}` }],
    [{ "native/a.c": definition, "native/b.c": main, "native/CMakeLists.txt": "add_library(vendor SHARED a.c)" }],
    [{ "native/a.h": "int process(float a);", "tests/b.c": `#include "../native/a.h"\n${main}` }],
  ])("is, where it may be the library's (%#)", (files) => {
    expect(findings({ ...files, "A.cs": code("vendor") })).toEqual(["error argument-mismatch"]);
  });
});

describe("a union of events whose tag C# writes once", () => {
  const native = `typedef struct { int type; int code; int scancode; bool alt; } evKey;
    typedef struct { int type; int sensorType; float value; } evSensor;
    typedef union { int type; evKey key; evSensor sensor; } evEvent; void evPoll(evEvent *e);`;
  const types = (key) => `[StructLayout(LayoutKind.Sequential)] struct Key { ${key} byte Alt; }
    [StructLayout(LayoutKind.Sequential)] struct Sensor { int Type; float Value; }
    [StructLayout(LayoutKind.Explicit, Size = 16)] struct Event {
      [FieldOffset(0)] int Type; [FieldOffset(4)] Key Key; [FieldOffset(4)] Sensor Sensor; }`;

  test("is compared from after the tag", () => {
    const findingsWith = (key) => check(binding(native, `${DLL} void evPoll(out Event e);`, types(key))).findings;
    expect(findingsWith("int Code, Scancode;")).toEqual([]);
    expect(findingsWith("int Code;").map(({ message }) => message)).toEqual([
      expect.stringContaining("only the native side has 'scancode' before it"),
    ]);
  });
});

test("a struct that is paired by its name is marshalled, where one generic method reads them all", () => {
  const native = "typedef struct { int lobby; bool locked; int response; } Entered; void next(void *event);";
  const type = "[StructLayout(LayoutKind.Sequential)] struct Entered { int lobby; bool locked; int response; }";
  const withReader = (read) => severities(native, `${DLL} void next(IntPtr e); T Read<T>(IntPtr p) => ${read};`, type);
  expect(withReader("Marshal.PtrToStructure<T>(p)")).toEqual(["warning"]);
  expect(withReader("*(T*)p")).toEqual([]);
});

describe("members without their prefixes", () => {
  const f = `${DLL} void f(out S s);`;

  test.each([
    ["uint8_t bClass, bProtocol, bSize; uint16_t wVendor;"],
    ["uint8_t us_class, us_protocol, us_size; uint16_t us_vendor;"],
  ])("are namesakes: %s", (members) => {
    const native = `typedef struct { ${members} } S; void f(S *s);`;
    expect(severities(native, f, "struct S { byte Class, Protocol, Size; ushort Vendor; }")).toEqual([]);
    expect(severities(native, f, "struct S { byte Protocol, Class, Size; ushort Vendor; }")).toEqual(["error"]);
  });

  test("are not, where one alone looks so", () => {
    const native = "typedef struct { size_t nItems; void *data; } S; void f(S *s);";
    expect(severities(native, f, "struct S { nuint Count; IntPtr Items; }")).toEqual([]);
  });
});

test("a narrow enum with padding after it is a warning", () => {
  const native = "enum Status { DONE }; typedef struct { enum Status status; int length; } S; void f(S *s);";
  const types = "enum Status : byte { Done } struct S { Status status; int length; }";
  expect(severities(native, `${DLL} void f(out S s);`, types)).toEqual(["warning"]);
});

test("an nint for an int is taken as meant where only reflection calls the import", () => {
  const declaration = `${DLL} void f(nint timeout);`;
  expect(severities("void f(int timeout);", declaration)).toEqual(["warning"]);
  expect(severities("void f(int timeout);", `${declaration} object m = typeof(N).GetMethod("f");`)).toEqual([]);
});

test("an overload gives way to another only if some build of the library suits it", () => {
  const native = "#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\nvoid f(real x, int n);";
  const besideTheRightOne = (parameters) =>
    severities(native, `${DLL} void f(float x, int n); ${DLL} void f(${parameters});`);
  expect(besideTheRightOne("double x, int n")).toEqual([]);
  expect(besideTheRightOne("float x")).toEqual(["error"]);
});
