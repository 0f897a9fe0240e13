import { expect, test } from "vitest";
import { sizes } from "../support/project";

test.each([
  ["an attribute macro after the brace", "struct S { char a; int b; } __packed;", /'__packed' looks like a macro/],
  ["an attribute call after the brace", "struct S { char a; } ALIGNED(16);", /'ALIGNED' looks like a macro/],
  ["a macro before a typedef's name", "typedef struct { char a; int b; } PACKED S;", /'PACKED' looks like a macro/],
  ["a macro in front of the definition", "PACK_BEGIN struct S { char a; int b; };", /'PACK_BEGIN' looks like a macro/],
  [
    "a name after the brace while a header is missing",
    '#include "gone.h"\nstruct S { char a; int b; } WIRE;',
    /'WIRE' may set its packing/,
  ],
  [
    "a macro as the pack's value",
    "#pragma pack(push, WIRE_PACKING)\nstruct S { char a; int b; };",
    /'WIRE_PACKING' may set its packing/,
  ],
  [
    "a missing header that starts packing",
    '#include "pack_begin.h"\nstruct S { char a; int b; };',
    /pack_begin\.h may set its packing/,
  ],
  ["Apple's alignment pragma", "#pragma options align=packed\nstruct S { char a; int b; };", /options align/],
  ["a macro that stands for members", "struct S { HEADER; int b; };", /unknown type 'HEADER'/],
  ["a macro call that looks like a pointer", "struct S { FIELD(*p); };", /'FIELD' looks like a macro/],
  ["members from a missing file", 'struct S { int a;\n#include "gone.def"\n};', /gone\.def/],
  ["a pack that changes inside", "struct S { char a;\n#pragma pack(1)\nint b; };", /compilers disagree/],
  [
    "an attribute on a forward declaration",
    "struct __attribute__((packed)) S;\nstruct S { char a; int b; };",
    /away from its definition/,
  ],
  ["__declspec outside MSVC", "struct __declspec(align(16)) S { char a; };", /only Microsoft's compiler/],
  ["an enumerator with an unknown value", "enum E { A = LIMIT };\nstruct S { enum E e; };", /unknown name 'LIMIT'/],
  ["two different typedefs", "typedef int T;\ntypedef long T;\nstruct S { T a; };", /defined more than once/],
  ["a length that is a variable", "int n = 3;\nstruct S { char a[n]; };", /'n' is not a constant/],
  ["a negative length", "struct S { char a[sizeof(int) == 2 ? 1 : -1]; };", /is -1 on x86_64-linux/],
  ["a bit-field wider than its type", "struct S { char a : 9; };", /cannot be 9 bits wide/],
  ["a record that holds itself", "struct S { struct S inner; };", /itself/],
  ["a size past 2^53 bits", "struct S { char a[1LL << 40][1LL << 20]; };", /2\^53/],
])("%s makes a record unresolved", (_what, text, reason) => {
  expect(sizes(text).S).toMatch(reason);
});

test("OpenCL's reserved types and bit-fields have no layout", () => {
  expect(sizes("struct A { long long a; };\nstruct B { int b : 3; };", { file: "k.cl", target: "opencl64" })).toEqual({
    A: "'long long' has no fixed size on opencl64",
    B: "opencl64 has no bit-fields",
  });
});

test("what cannot change a layout is let through", () => {
  const text = `struct Callback { char a; void (WINAPI *call)(IN HANDLE h); };
    struct WithVariable { char a; int b; } INSTANCE;
    #include "generated.h"
    struct WellKnown { cl_int a; guint64 b; uint8_t c; };`;
  expect(sizes(text)).toMatchObject({ Callback: "16/8", WellKnown: "24/8" });
  expect(sizes("struct WithVariable { char a; int b; } INSTANCE;")).toEqual({ WithVariable: "8/4" });
});

test("records after an unclosed brace survive", () => {
  expect(sizes("struct Typing { int a;\nstruct Next { short b; };\ntypedef struct { char c; } Last;")).toEqual({
    Typing: "its closing brace is missing",
    Next: "2/2",
    Last: "1/1",
  });
});

test("a C++ class is refused only for what is unknown in it", () => {
  const text = `namespace gfx {
    constexpr int kLanes = 3;
    class Plain { public: Plain() : a{1}, b{} {} float length() const { return 0; } static int count; char a; double b[kLanes]; };
    struct Derived : Plain { int c; };
    struct Virtual { virtual void run(); };
    struct Holder { std::vector<int> items; };
    struct Hidden { Q_OBJECT void run(); int a; };
    using Alias = Plain;
  }`;
  expect(sizes(text, { file: "a.cpp" })).toEqual({
    "gfx::Plain": "32/8",
    "gfx::Alias": "32/8",
    "gfx::Derived": "40/8",
    "gfx::Virtual": "8/8",
    "gfx::Holder": expect.stringMatching(/std::vector<int>/),
    "gfx::Hidden": expect.stringMatching(/Q_OBJECT/),
  });
});

test("unknown packing ends with the header or pragma that ends it", () => {
  const text =
    '#include "pack_begin.h"\n#include "pack_end.h"\n#pragma options align=packed\n#pragma options align=reset';
  expect(sizes(`${text}\nstruct S { char a; int b; };`)).toEqual({ S: "8/4" });
});

test("an attribute that may change a size from elsewhere is not passed over", () => {
  const text = `template <class T> struct __attribute__((packed)) Early;
    template <class T> struct Early { char c; T t; };
    struct Holder { Early<int> early; };
    struct Narrow { int __attribute__((address_space(270))) *p; };
    struct Shared { __attribute__((address_space(3))) int *p; };`;
  expect(sizes(text, { file: "a.cpp" })).toEqual({
    Holder: expect.stringMatching(/away from its definition/),
    Narrow: expect.stringMatching(/address_space/),
    Shared: "8/8",
  });
  expect(sizes(text, { file: "a.cpp", target: "hip" }).Shared).toMatch(/address_space/);
});
