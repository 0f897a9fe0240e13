import { expect, test } from "vitest";
import { layout, sizes } from "../support/project";

// The sizes in this file are those that clang 19 gives.

test("a macro's arguments may hold directives", () => {
  const text = "#define BODY(x) x\nstruct S { BODY(\n#ifdef A\nchar a;\n#else\nint a;\n#endif\nshort b;) };";
  expect(sizes(text)).toEqual({ S: "8/4" });
});

test("a macro that opens a brace does not hide the records after a function", () => {
  const text = "#define LOOP for (;;) {\nvoid f(void) { LOOP break; } }\nstruct S { char a; int b; };";
  expect(sizes(text)).toEqual({ S: "8/4" });
});

test("a function's record uses the macros and packing in force there", () => {
  const text = `#define N 2
    #pragma pack(1)
    void f(void) { struct First { char a; int b[N]; } x;
    #undef N
    #define N 3
    struct Second { char a; int b[N]; } y; }
    #pragma pack()
    #undef N`;
  expect(sizes(text)).toEqual({ First: "9/1", Second: "13/1" });
});

test("#line moves __LINE__ and not the reported line", () => {
  const { layouts } = layout({ "a.c": "#line 40\nstruct S { char a[__LINE__]; };" });
  expect(layouts).toMatchObject([{ size: 40, line: 2 }]);
});

test("#include_next goes on in the next folder", () => {
  const others = { "one/t.h": "#include_next <t.h>\ntypedef inner outer[2];", "two/t.h": "typedef short inner;" };
  expect(sizes("#include <t.h>\nstruct S { outer a; };", { others, includeDirectories: ["one", "two"] })).toEqual({
    S: "4/2",
  });
});

test("a header's result is not reused where a macro or a type that it consulted differs", () => {
  const { layouts } = layout(`
    //- shared.h
    #ifdef WIDE
    typedef struct { double x; real y; } Point;
    #else
    typedef struct { char x; real y; } Point;
    #endif
    //- a.c
    typedef char real;
    #include "shared.h"
    struct A { Point p; };
    //- b.c
    typedef short real;
    #include "shared.h"
    struct B { Point p; };
    //- c.c
    #define WIDE
    typedef short real;
    #include "shared.h"
    struct C { Point p; };
  `);
  expect(layouts.filter(({ name }) => name !== "Point").map(({ size }) => size)).toEqual([2, 4, 16]);
});

test("a layout lists what it assumed, but not include guards or the compiler's macros", () => {
  const text = `#ifndef A_H
    #define A_H
    #ifndef TILE
    #define TILE 4
    #endif
    struct Plain {
    #ifdef _WIN32
    int w;
    #endif
    int a; };
    struct Tiled { int a[TILE]; };
    struct Holder { struct Tiled t; };
    #endif`;
  expect(layout({ "a.h": text }).layouts.map(({ assumed }) => assumed)).toEqual([
    undefined,
    ["TILE is not defined"],
    ["TILE is not defined"],
  ]);
});

test("a header is found by its path's ending, and a tie between different files is unresolved", () => {
  const text = '#include "lib/t.h"\nstruct S { T a; };';
  expect(sizes(text, { others: { "x/lib/t.h": "typedef int T;", "y/deep/lib/t.h": "typedef char T;" } })).toEqual({
    S: "4/4",
  });
  expect(sizes(text, { others: { "x/lib/t.h": "typedef int T;", "y/lib/t.h": "typedef char T;" } })).toEqual({
    S: "unknown type 'T' (several files could be lib/t.h)",
  });
});

test("a vendored OpenCL header wins over the built-in one, and a stray stdint.h does not", () => {
  const others = {
    "deps/CL/cl.h": "typedef long long cl_long __attribute__((aligned(8)));",
    "msvc/stdint.h": "#error",
  };
  const text = "#include <stdint.h>\n#include <CL/cl.h>\nstruct S { int32_t a; cl_long b; };";
  expect(sizes(text, { others, target: "i386-linux" })).toEqual({ S: "16/8" });
});

test("a computed include falls back on its file name", () => {
  expect(sizes("#include STR(DIR/t.h)\nstruct S { T a; };", { others: { "inc/t.h": "typedef short T;" } })).toEqual({
    S: "2/2",
  });
});

test("a header is read through the file that includes it", () => {
  const others = { "main.c": '#define REAL double\n#include "p.h"' };
  expect(sizes("struct P { REAL x; };", { file: "p.h", others })).toEqual({ P: "8/8" });
});

test("OpenCL C's own macros are defined", () => {
  const text =
    "#if defined(FLT_MAX) && defined(M_PI_F) && defined(CLK_LOCAL_MEM_FENCE)\nstruct S { char a[FLT_DIG]; };\n#endif";
  expect(sizes(text, { file: "k.cl", target: "opencl64" })).toEqual({ S: "6/1" });
});

test("ms_struct aligns a long long to its size on i386, and compilers differ on an enum of that size", () => {
  const text = `enum wide { W = 0x100000000 };
    struct __attribute__((ms_struct)) A { char c; long long v; };
    struct __attribute__((ms_struct)) B { char c; enum wide v; };`;
  expect(sizes(text, { target: "i386-linux" })).toEqual({
    A: "16/8",
    B: expect.stringContaining("but clang gives it size 12"),
  });
});

test.each([
  [
    "an array whose length is declared apart",
    "extern int n[10]; int n[] = { 1, 2 };\nstruct S { char a[sizeof n]; };",
    "40/1",
  ],
  ["an array of vectors", "struct S { char c; float __attribute__((vector_size(16))) v[2]; };", "48/16"],
  ["a hexadecimal pack", "#pragma pack(push, 0x1)\nstruct S { char c; int i; };", "5/1"],
  ["a pack that a function sets", 'void f(void) { _Pragma("pack(1)") }\nstruct S { char c; int i; };', "5/1"],
  [
    "a counter that a function uses",
    "void f(void) { int x = __COUNTER__; }\nstruct S { char c[__COUNTER__ + 1]; };",
    "2/1",
  ],
  [
    "the byte order",
    "#include <stdlib.h>\nstruct S {\n#if BYTE_ORDER == BIG_ENDIAN\nint big;\n#endif\nchar c; };",
    "1/1",
  ],
  [
    "the library's limits",
    "#include <float.h>\n#include <stdio.h>\nstruct S { char c[BUFSIZ + DBL_MANT_DIG + LDBL_MANT_DIG + __WORDSIZE]; };",
    "8373/1",
  ],
  ["an enumerator that builds on a wide one", "enum E { A = 1UL << 31, B = A << 1 };\nstruct S { enum E e; };", "8/8"],
  [
    "an array with an attribute",
    "static int tab[4] __attribute__((unused));\nstruct S { char c[sizeof tab]; };",
    "16/1",
  ],
])("%s", (_what, text, size) => {
  expect(sizes(text).S).toBe(size);
});
