import { expect, test } from "vitest";
import { check, layout, sizes } from "../support/project";

const HOST =
  "// caf\u00e9\n#define LENGTH \\\n  4\ntypedef struct {\n  int kind;\n  float colour[LENGTH];\n} Light;\nLight all[2];\n";
const KERNEL =
  "typedef struct {\n  int kind;\n  float4 colour;\n} Light;\nkernel void k(global Light *l) { l[1].kind = 0; }\n";

test.each([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["CR", (text) => text.replaceAll("\n", "\r")],
  ["a UTF-8 byte order mark", (text) => `\ufeff${text}`],
  ["UTF-16LE", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ["Latin-1 in a comment", (text) => Buffer.from(text, "latin1")],
  ["no last line end", (text) => text.trimEnd()],
])("a file saved with %s gives the same result", (_how, save) => {
  const clean = check({ "k.c": HOST, "k.cl": KERNEL });
  expect(clean.findings).toHaveLength(1);
  expect(check({ "k.c": save(HOST), "k.cl": save(KERNEL) })).toEqual(clean);
});

test("extensions may be in upper case", () => {
  expect(check({ "K.C": HOST, "K.CL": KERNEL }).findings).toMatchObject([{ file: "K.C", member: "colour" }]);
});

const nested = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth);
const doublings = Array.from({ length: 40 }, (_, n) => `#define M${n + 1} M${n} M${n}`).join("\n");

test.each([
  ["includes itself", '#include "bad.c"\n#include "bad.c"', /includes nest more than 200 deep/],
  ["expands without end", `#define M0 x\n${doublings}\nM40`, /'M40' expands to more than/],
  [
    "nests macro calls",
    `#define F(x) x\n${"F(".repeat(400)}1${")".repeat(400)}`,
    /macro calls nest more than 256 deep/,
  ],
  [
    "doubles a word",
    `#define C(a) a##a\n#define D(a) C(a)\n${nested("D(", "x", ")", 40)}`,
    /'D' makes a token of more/,
  ],
  [
    "doubles a string",
    `#define C(a) #a\n#define D(a) C(a)\n${nested("D(", "x", ")", 40)}`,
    /'D' makes a token of more/,
  ],
  ["repeats an argument", `#define W(a) ${"a ".repeat(2100)}\nW(W(x))`, /'W' expands to more than/],
  ["nests conditionals", nested("#ifndef A\n", "", "#endif\n", 300), /#if nests more than 256 deep/],
  ["nests linkage blocks", nested('extern "C" {', "", "}", 300), /namespaces nest more than 256 deep/],
  ["is binary", "\u007fELF\0\0\0", /NUL bytes/],
  ["leaves an #if open", "#if 1\n", /an #if has no #endif/],
  ["divides by a macro that its build sets", "#if 64 / LOOPS\n#endif\n", /by zero \(LOOPS is not defined\)/],
  ["leaves a function open", "void f() {", /never closed/],
])("a file that %s is named, and the others are still read", (_what, bad, reason) => {
  const { layouts, problems } = layout({ "bad.c": bad, "good.c": "struct Good { int a; };" });
  expect(layouts).toMatchObject([{ name: "Good", size: 4 }]);
  expect(problems).toEqual([{ file: "bad.c", reason: expect.stringMatching(reason) }]);
});

test("headers that each include the next twice are refused, though each is read only once", () => {
  const headers = Array.from({ length: 40 }, (_, n) => [`${n}.h`, `#include "${n + 1}.h"\n`.repeat(2)]);
  const project = { "bad.c": '#include "0.h"', ...Object.fromEntries(headers), "40.h": "#define X 1" };
  expect(layout(project, { paths: ["bad.c"] }).problems).toEqual([
    { file: "bad.c", reason: "it includes files more than 200000 times" },
  ]);
});

test.each([
  ["records", `struct S { ${"struct { ".repeat(1000)}int a;${" };".repeat(1000)} };`],
  ["a bound", `struct S { char a[${"(".repeat(1000)}1${")".repeat(1000)}]; };`],
  ["a declarator", `struct S { char ${"(".repeat(1000)}a${")".repeat(1000)}; };`],
])("nesting past the limit in %s is refused", (_where, text) => {
  expect(sizes(`${text}\nstruct Next { short a; };`)).toEqual({ S: expect.stringMatching(/256 deep/), Next: "2/2" });
});

const chain = (length, link) => Array.from({ length }, (_, n) => link(n)).join("\n");

test.each([
  ["holds itself", "struct B; struct S { struct B b; }; struct B { S s; };", /defined in terms of itself/],
  ["has an array past 2^53 bits", "struct S { char a[1ull << 51]; };", /limit of 2\^53 bits/],
  ["adds up to 2^53 bits", "struct S { char a[1ull << 49], b[1ull << 49], c[1]; };", /limit of 2\^53 bits/],
  ["instantiates without end", "template <int N> struct T { T<N + 1> a; }; struct S { T<0> a; };", /256 deep/],
  [
    "doubles a pack without end",
    "template <class... A> struct T { T<A..., A...> a; }; struct S { T<int> a; };",
    /more than 4096 arguments/,
  ],
  [
    "doubles its bases",
    `struct B0 { int a; };
     ${chain(20, (n) => `struct L${n} : B${n} {}; struct R${n} : B${n} {}; struct B${n + 1} : L${n}, R${n} {};`)}
     struct S : B20 {};`,
    /more than 4096 base classes/,
  ],
  ["calls a loop without end", "constexpr int f() { for (;;) {} } struct S { char a[f()]; };", /20000 steps/],
])("a C++ type that %s is refused, and the next is laid out", (_what, text, reason) => {
  expect(sizes(`${text}\nstruct Next { short a; };`, { file: "a.cpp" })).toMatchObject({
    S: expect.stringMatching(reason),
    Next: "2/2",
  });
});

test.each([
  ["before", "struct S { char a[T<int>]; }; struct Next { T<int> t; };"],
  ["after", "struct Next { T<int> t; }; struct S { char a[T<int>]; };"],
])("a class template that is used as a value, %s its use as a type, spoils only that use", (_order, text) => {
  expect(sizes(`template <class A> struct T { short a; }; ${text}`, { file: "a.cpp" })).toMatchObject({
    S: expect.stringMatching(/is a type, not a value/),
    Next: "2/2",
  });
});

test("a macro that defines a record twice in one broken declaration spoils only that declaration", () => {
  const text = `#define TWICE(x) (x) (x)
    #define RECORD struct { int a; }
    struct S { int TWICE(RECORD) x; };
    struct Next { short a; };`;
  expect(sizes(text)).toEqual({ S: expect.stringMatching(/cannot read|unknown/), Next: "2/2" });
});

test("after many constexpr calls without end, long calls are cut short and short ones still run", () => {
  const text = `constexpr int endless(int n) { for (;;) {} }
    constexpr int twice(int n) { return 2 * n; }
    ${chain(9, (n) => `struct T${n} { char a[endless(${n})]; };`)}
    struct Next { char a[twice(3)]; };`;
  expect(sizes(text, { file: "a.cpp" })).toMatchObject({
    T7: expect.stringMatching(/20000 steps$/),
    T8: expect.stringMatching(/500 steps, the limit once 8 have run out/),
    Next: "6/1",
  });
});

test.each([
  ["holds itself", "struct B { S s; } struct S { B b; }", /contains itself/],
  ["instantiates without end", "struct G<T> { G<G<T>> a; } struct S { G<int> a; }", /nest more than 32 deep/],
  [
    "rests on a long chain of constants",
    `unsafe struct S { fixed int a[A0]; ${chain(300, (n) => `const int A${n} = A${n + 1};`)} const int A300 = 1; }`,
    /256 deep/,
  ],
])("a C# type that %s is refused, and the next is laid out", (_what, text, reason) => {
  expect(sizes(`${text}\nstruct Next { short a; }`, { file: "a.cs", target: "dotnet-x64" })).toMatchObject({
    S: expect.stringMatching(reason),
    Next: "2/2",
  });
});
