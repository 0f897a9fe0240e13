import { describe, expect, test } from "vitest";
import { check, sizes } from "../support/project";

const aligned = (bytes) => `__attribute__((aligned(${bytes})))`;
const packed = "__attribute__((packed))";
const pack = (bytes, text) => `\n#pragma pack(${bytes})\n${text}\n#pragma pack()\n`;

/** The size and alignment of `S`, or the reason why it has none. */
function answer(text, { file = "a.c", target = "x86_64-linux", command = undefined } = {}) {
  const database = JSON.stringify([{ directory: "/project", file, command: `${command} -c ${file}` }]);
  return sizes(text, { file, target, others: command ? { "compile_commands.json": database } : {} }).S;
}

describe("where gcc 12 and clang 19 disagree, the build's compiler decides, and without one nothing does", () => {
  const cpp = { file: "a.cpp" };
  const mingw = { target: "x86_64-mingw" };
  const base = (members) => `struct B { ${members} int n; char c; }; struct S : B { char d; };`;
  test.each([
    [`typedef short wide ${aligned(8)}; struct S { char c; wide b : 3; };`, {}, "16/8", "8/8"],
    [pack(2, `struct S { char a : 2; char b : 2 ${aligned(8)}; };`), {}, "4/2", "2/2"],
    ["struct T { char a[6]; }; struct S { _Atomic struct T t; };", {}, "6/1", "8/8"],
    ["struct T { char a[4]; }; struct S { _Atomic struct T t[2]; };", {}, "8/1", "8/4"],
    ["struct S { _Atomic long long n; };", { target: "i386-linux" }, "8/4", "8/8"],
    [`enum ${aligned(16)} E { A }; struct S { enum E e; };`, {}, "4/4", "16/16"],
    [`struct ${aligned(64)} S { char c; } ${aligned(2)};`, {}, "2/2", "64/64"],
    ["typedef float V __attribute__((aligned(4), vector_size(16))); struct S { V v; };", {}, "16/16", "16/4"],
    ["struct __attribute__((ms_struct)) S { char a : 1; int b : 1; };", { target: "aarch64-linux" }, "4/4", "8/4"],
    ["#pragma ms_struct on\nstruct S { char a : 1; int b : 1; };", {}, "4/4", "8/4"],
    ["union S { short a : 3; char b; };", mingw, "2/2", "2/1"],
    [`struct ${packed} S { char c; int b : 9; };`, mingw, "5/1", "8/4"],
    ["struct __attribute__((gcc_struct)) S { char a : 1; int b : 1; };", mingw, "4/4", "8/4"],
    ["struct T { int n; }; struct S { char c; struct T; };", mingw, "8/4", "1/1"],
    [`struct N { ~N(); short s; }; struct ${packed} S { char c; N n[3]; };`, cpp, "8/2", "7/1"],
    [`struct ${packed} S { char c; int &r; };`, cpp, "16/8", "9/1"],
    [base("[[no_unique_address]] int o;"), cpp, "12/4", "16/4"],
    [base("private: int : 3; public:"), cpp, "12/4", "16/4"],
    [base("B() = default;"), { ...cpp, flags: "-std=c++20" }, "8/4", "12/4"],
    [base("explicit B() = default;"), cpp, "8/4", "12/4"],
    [`#define BYTES 1${pack("BYTES", "struct S { char c; int n; };")}`, {}, "8/4", "5/1"],
    ["#pragma pack(push, 1)\n#pragma pack(pop, other)\nstruct S { char c; int n; };", {}, "8/4", "5/1"],
  ])("%s", (text, { flags = "", ...options }, gcc, clang) => {
    expect(answer(text, { ...options, command: `gcc ${flags}` })).toBe(gcc);
    expect(answer(text, { ...options, command: `clang ${flags}` })).toBe(clang);
    expect(answer(text, options)).toMatch(/^gcc .*, but clang .*, and the build does not say which is used$/);
  });

  test("the reason gives both answers", () => {
    const bits = `typedef int wide ${aligned(8)}; struct S { char c; wide b : 3; char rest[5]; double d[0]; } ${aligned(32)};`;
    expect(answer(bits)).toMatch(/^gcc puts 'b' of 'S' at offset 8, but clang puts it at offset 1,/);
    expect(answer("typedef char V __attribute__((vector_size(64))); struct S { V v; };")).toMatch(
      /^gcc gives 'S' size 64 and alignment 16, but clang gives it size 64 and alignment 64,/,
    );
  });

  test("they agree on a defaulted constructor before C++20", () => {
    expect(answer(base("B() = default;"), { ...cpp, command: "c++ -std=c++17" })).toBe("12/4");
  });

  test("a target with one compiler has no doubt, whatever the build names", () => {
    const text = "struct T { char a[6]; }; struct S { _Atomic struct T t; };";
    for (const target of ["aarch64-macos", "wasm32"]) expect(answer(text, { target, command: "gcc" })).toBe("8/8");
  });

  test("a record whose own layout is agreed on is still compared, though a part's alignment is not", () => {
    const project = {
      "host.c": `#include <CL/cl.h>
        union Bits { short a : 3; char b; }; struct S { cl_int n; union Bits bits; cl_int last; };`,
      "k.cl": "struct S { int n; short bits; short last; }; kernel void k(global struct S *s) {}",
    };
    const { findings } = check(project, { hosts: ["x86_64-mingw"] });
    expect(findings).toMatchObject([{ code: "layout-mismatch" }]);
  });

  test.each([
    `typedef int T ${aligned(8)}; struct S { __typeof__((T)1) t; };`,
    `struct S { __typeof__(int ${aligned(8)}) t; };`,
    `enum __attribute__((packed, aligned(2))) E { A }; struct S { enum E e; };`,
    `struct S { char c; int *${aligned(2)} p; };`,
    `struct S { char c; int *${aligned(16)} *p; };`,
    `struct ${packed} S { char c; int *${aligned(16)} p; };`,
    `typedef volatile int T ${aligned(2)}; struct S { T t[2]; };`,
  ])("%s is unresolved", (text) => expect(answer(text)).toMatch(/gcc.*clang/));
});

describe("Windows means Microsoft's compiler", () => {
  const align = (bytes) => `__declspec(align(${bytes}))`;
  test.each([
    [`struct ${align(4)} T { double d; };${pack(2, "struct S { char c; struct T t; };")}`, "12/4"],
    [`typedef ${align(16)} short A; typedef ${align(4)} A B; struct S { B b; };`, "16/16"],
    [`typedef ${align(2)} double D; struct S { char c; D d[2]; };`, "24/8"],
    [`typedef ${align(16)} float V[3]; struct S { V v[1]; int n; };`, "16/16"],
    [pack(2, `struct S { ${align(16)} short b : 5; };`), "2/16"],
    ["union S { short none[0]; };", "2/2"],
    [`enum ${align(16)} E { A };${pack(1, "struct S { char c; enum E e; };")}`, "32/16"],
  ])("%s", (text, expected) => {
    for (const target of ["x86_64-windows", "i386-windows", "aarch64-windows"])
      expect(answer(text, { target, command: "clang" })).toBe(expected);
  });

  test("a record with a GNU attribute, which only clang accepts, is laid out as clang does", () => {
    const text = `struct ${aligned(4)} T { double d; };${pack(2, "struct S { char c; struct T t; };")}`;
    expect(answer(text, { target: "x86_64-windows" })).toBe("16/8");
  });

  test("on Arm64, the padding of an aligned base stays free through the classes that derive from it", () => {
    const text = "struct alignas(32) A { double d; }; struct B : A {}; struct S : B { double e; };";
    expect(answer(text, { file: "a.cpp", target: "aarch64-windows" })).toBe("32/32");
    expect(answer(text, { file: "a.cpp", target: "x86_64-windows" })).toBe("64/32");
  });
});

describe("a pointer into an address space that a typedef hides", () => {
  const space = (number) => `__attribute__((address_space(${number})))`;
  const onHip = (text) => answer(text, { file: "a.hip", target: "hip" });
  test.each([
    `typedef ${space(3)} int L; typedef L Row[4]; struct S { const Row *p; };`,
    `typedef ${space(5)} int P; struct S { P &r; };`,
    `template <class T> using Local = T ${space(3)}; struct S { Local<float> *p; };`,
    `typedef ${space(3)} int L; template <class T> struct Box { T *p; }; struct S { Box<L> b; };`,
  ])("is unresolved on hip: %s", (text) => expect(onHip(text)).toMatch(/address_space/));

  test("is unresolved on a CPU where the space sets the width", () => {
    expect(answer(`typedef ${space(270)} int N; struct S { N *p; };`)).toMatch(/address_space/);
  });

  test("keeps its layout in the global space", () => {
    expect(onHip(`typedef ${space(1)} int G; struct S { G *p; };`)).toBe("8/8");
  });
});

test("nvcc has rules of its own for an aligned bit-field", () => {
  const text = pack(1, `struct S { int a : 19 ${aligned(4)}; int b; };`);
  expect(answer(text, { file: "a.cu", target: "cuda-linux" })).toMatch(/^nvcc may lay out 'S'/);
});
