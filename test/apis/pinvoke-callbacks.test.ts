import { describe, expect, test } from "vitest";
import { check, fixed } from "../support/project";

const DLL = '[DllImport("lib")] static extern';

const binding = (native, members, types = "") => ({
  "lib.h": `#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n${native}`,
  "A.cs": `using System; using System.Runtime.InteropServices;\n${types}\nunsafe class N { ${members} }`,
});

const messages = (...args: Parameters<typeof binding>) =>
  check(binding(...args))
    .findings.filter(({ severity }) => severity !== "info")
    .map(({ message }) => message);

describe("a delegate*", () => {
  const native = "typedef float (*visit_fn)(void *user, uint32_t cell); void f(visit_fn visit);";

  test.each([
    ["nint, uint, float", []],
    ["void*, int, float", []],
    ["nint, float", []],
    ["nint, uint*, float", ["parameter 'cell' is"]],
    ["nint, uint, double", ["the result is"]],
    ["nint, uint, int, float", ["the parameter list"]],
    ["uint, float", ["the parameter list"]],
  ])("<%s> is compared with its function", (signature, expected) => {
    const found = messages(native, `${DLL} void f(delegate* unmanaged[Cdecl]<${signature}> visit);`);
    expect(found).toEqual(expected.map((text) => expect.stringContaining(text)));
  });

  test("has a number for a parameter that neither side names", () => {
    const found = messages("void f(void (*g)(int, float));", `${DLL} void f(delegate* unmanaged<int, int, void> g);`);
    expect(found).toEqual([expect.stringContaining("In 'g', parameter 2 is")]);
  });

  test.each([
    ["typedef int (*fn)(int a, int b); fn f(void);", "delegate* unmanaged<int, int> f()"],
    ["typedef int fn(int a, int b); void f(fn **g);", "void f(out delegate* unmanaged<int, int> g)"],
  ])("that is handed back needs every parameter: %s", (header, declaration) => {
    expect(messages(header, `${DLL} ${declaration};`)).toEqual([expect.stringContaining("1 parameter long")]);
  });
});

describe("a callback in a struct", () => {
  const native = `typedef struct { int berth, flags; } ship;
    typedef struct { void *user; int (*on_arrival)(void *user, const ship *s); } hooks;
    typedef struct { int version; hooks inner; } options; typedef struct { const hooks *hooks; } table;
    void f(const hooks *h); void g(options *o); void h(table *t);`;
  const types = (member) => `struct Ship { int Berth, Flags; } unsafe struct Hooks { IntPtr User; ${member} }
    struct Options { int Version; Hooks Inner; } unsafe struct Table { Hooks* Hooks; }
    delegate int Right(IntPtr user, in Ship s); delegate int ByValue(IntPtr user, Ship s); delegate int Skips(in Ship s);`;

  test.each([
    ["Right OnArrival;", "f(in Hooks h)", 0],
    ["IntPtr OnArrival;", "f(in Hooks h)", 0],
    ["ByValue OnArrival;", "f(in Hooks h)", 1],
    ["ByValue Renamed;", "f(in Hooks h)", 1],
    ["Skips OnArrival;", "f(in Hooks h)", 1],
    ["ByValue OnArrival;", "g(ref Options o)", 1],
    ["delegate* unmanaged<nint, Ship*, int> OnArrival;", "h(Table* t)", 0],
    ["delegate* unmanaged<nint, Ship*, float> OnArrival;", "h(Table* t)", 1],
  ])("%s through %s", (member, declaration, count) => {
    expect(messages(native, `${DLL} void ${declaration};`, types(member))).toHaveLength(count);
  });

  test("is reported once, however many imports pass it", () => {
    const imports = `${DLL} void f(in Hooks h); ${DLL} void g(ref Options o);`;
    expect(messages(native, imports, types("ByValue OnArrival;"))).toHaveLength(1);
  });

  test("draws only what is wrong whichever side calls it", () => {
    const header = "typedef struct { void (*set)(bool on); } table; void f(table *t);";
    const type = "delegate void Set(bool on); struct Table { Set Set; }";
    expect(messages(header, `${DLL} void f(out Table t);`, type)).toEqual([]);
  });

  test("is excused by a macro that its type rests on", () => {
    const header = `#include "config.h"\n#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif
      typedef struct { void (*step)(real dt); } hooks; void f(hooks *h);`;
    const type = "delegate void Step(double dt); struct Hooks { Step Step; }";
    expect(messages(header, `${DLL} void f(in Hooks h);`, type)).toEqual([]);
    expect(messages(header.replace('#include "config.h"', ""), `${DLL} void f(in Hooks h);`, type)).toHaveLength(1);
  });
});

describe("one import", () => {
  test("is one finding, led by its gravest fault", () => {
    const [finding, ...others] = check(
      binding("void f(size_t n, double x);", `${DLL} void f(int n, float x);`),
    ).findings;
    expect(others).toEqual([]);
    expect(finding.message).toMatch(/parameter 'x' .* has 1 more difference\.$/);
    expect(finding.related.at(-1).message).toContain("parameter 'n'");
  });

  test("is still mended where its first fault has no fix", () => {
    const after = fixed(binding("bool f(double x);", `${DLL} bool f(float x);`));
    expect(String(after["A.cs"])).toContain("return: MarshalAs(UnmanagedType.I1)");
  });
});

describe("a function behind an IntPtr", () => {
  const native = `typedef void (*step_fn)(void *user, double dt); typedef struct { int id; step_fn step; } hooks;
    void on_step(step_fn step); void set_hooks(hooks *h); void set_user(void *user);`;
  const imports = `${DLL} void on_step(IntPtr step); ${DLL} void set_hooks(ref Hooks h); ${DLL} void set_user(IntPtr user);`;

  test.each([
    ["on_step(Marshal.GetFunctionPointerForDelegate(s));", 1],
    ["var p = s == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(s); on_step(p);", 1],
    ["on_step((nint)(delegate* unmanaged<nint, REAL, void>)&Run);", 1],
    ["delegate* unmanaged<nint, REAL, void> p = &Run; on_step((nint)p);", 1],
    ["var h = new Hooks { Step = Marshal.GetFunctionPointerForDelegate(s) };", 1],
    ["Hooks h; h.Step = Marshal.GetFunctionPointerForDelegate(s);", 1],
    ["var o = new Other { Step = Marshal.GetFunctionPointerForDelegate(s) };", 0],
    ["set_user(Marshal.GetFunctionPointerForDelegate(s));", 0],
  ])("is followed in: %s", (statements, count) => {
    const types = `delegate void Step(IntPtr user, REAL dt);
      struct Hooks { public int Id; public IntPtr Step; } struct Other { public IntPtr Step; }`;
    const withReal = (real) =>
      messages(
        native,
        `${imports} void Use(Step s) { ${statements.replace("REAL", real)} }`,
        types.replace("REAL", real),
      );
    expect(withReal("double")).toEqual([]);
    expect(withReal("float")).toHaveLength(count);
  });

  test("is found in a struct that is paired by its name, less the library's prefix", () => {
    const header =
      "typedef struct { int64_t (*read)(void *data); void *user; } sfStream; void sfSound_open(sfStream *s);";
    const types = (result) => `delegate ${result} Read(IntPtr data);
      [StructLayout(LayoutKind.Sequential)] struct Stream { Read Read; IntPtr User; }`;
    expect(messages(header, `${DLL} void sfSound_open(IntPtr s);`, types("long"))).toEqual([]);
    expect(messages(header, `${DLL} void sfSound_open(IntPtr s);`, types("int"))).toHaveLength(1);
  });
});

describe("a function that is loaded by its name", () => {
  const loader =
    "static T Load<T>(string name) => Marshal.GetDelegateForFunctionPointer<T>(NativeLibrary.GetExport(0, name));";

  test.each([
    ['static Scale s = Load<Scale>("scale");', 1],
    ["static Scale scale = Load<Scale>(nameof(scale));", 1],
    ['object s = Marshal.GetDelegateForFunctionPointer(NativeLibrary.GetExport(0, "scale"), typeof(Scale));', 1],
    ['void* p = (delegate* unmanaged<REAL, void>)NativeLibrary.GetExport(0, "scale");', 1],
    ["[UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate void scale(REAL by);", 1],
    ['void Use() { Register<Scale>("scale", by => {}); }', 0],
    ['static Scale s = Load<Scale>("other");', 0],
  ])("%s", (member, count) => {
    const withReal = (real) =>
      messages("void scale(double by);", loader + member.replace("REAL", real), `delegate void Scale(${real} by);`);
    expect(withReal("double")).toEqual([]);
    expect(withReal("float")).toHaveLength(count);
  });
});

test.each([
  ["void *user", 0],
  ["const char *name", 0],
  ["const int *values", 0],
  ["int *height", 1],
])("a callback that leaves out a last '%s'", (last, count) => {
  const native = `void f(void (*load)(int id, ${last}));`;
  expect(messages(native, `${DLL} void f(Load load);`, "delegate void Load(int id);")).toHaveLength(count);
});
