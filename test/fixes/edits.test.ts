import { describe, expect, test } from "vitest";
import { check, fixed } from "../support/project";

const kernel = (members) => `typedef struct { ${members} } S;\nkernel void k(global S *s) { use(s[1]); }`;
const host = (members, rest = "") => `#include <CL/cl.h>\ntypedef struct {${members}} S;\nS all[2];${rest}`;
const textOf = (files) => Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, bytes.toString()]));
const VECTOR = "int a; float4 v;";

test.each([
  ["a member", " int a; float v[4]; ", VECTOR, " int a; _Alignas(16) float v[4]; "],
  [
    "the member after three floats",
    " float p[3]; float r; ",
    "float3 p; float r;",
    " float p[3]; _Alignas(16) float r; ",
  ],
  ["an extension", " int a; __extension__ float v[4]; ", VECTOR, " int a; __extension__ _Alignas(16) float v[4]; "],
  ["the end", " float v[4]; int n; ", "float4 v; int n;", " _Alignas(16) float v[4]; int n; "],
  [
    "one of several declarators",
    "\n  float a, v[4], z;\n",
    "float a; float4 v; float z;",
    "\n  float a;\n  _Alignas(16) float v[4];\n  float z;\n",
  ],
  [
    "two declarators in a row",
    " float a, u[2], w, v[4]; ",
    "float a; float2 u; float w; float4 v;",
    " float a; _Alignas(8) float u[2]; float w; _Alignas(16) float v[4]; ",
  ],
  [
    "a type that follows the platform",
    " unsigned long n; const long m; ",
    "ulong n; long m;",
    " cl_ulong n; const cl_long m; ",
  ],
  [
    "an alignment that malloc lacks",
    "\n  int a; // id\n  float v[8]; int z; // last\n",
    "int a; float8 v; int z;",
    "\n  int a; // id\n  char v_pad[28];\n  float v[8]; int z; char tail_pad[28]; // last\n",
  ],
])("a fix for %s", (_what, before, device, after) => {
  const files = { "k.c": host(before), "k.cl": kernel(device) };
  const result = textOf(fixed(files));
  expect(result).toEqual({ "k.c": host(after) });
  expect(check({ ...files, ...result }).findings).toEqual([]);
});

describe("the attribute is spelled for the file's compilers:", () => {
  const header = "typedef struct { int a; float v[4]; } S;";
  const includer = '#include "s.h"\nS all[2] = { { 1, { 2, 3 } } };';
  test.each([
    ["C++", { "k.cpp": includer }, [], "alignas(16)"],
    ["C", { "k.c": includer }, [], "_Alignas(16)"],
    ["C and C++ on Linux", { "k.c": includer, "more.cpp": includer }, ["x86_64-linux"], "__attribute__((aligned(16)))"],
    ["C and C++ on Windows", { "k.c": includer, "more.cpp": includer }, ["x86_64-windows"], "__declspec(align(16))"],
  ])("%s", (_readers, readers, hosts, attribute) => {
    const files = { "s.h": header, "k.cl": kernel(VECTOR), ...readers };
    expect(textOf(fixed(files, { hosts }))).toEqual({ "s.h": header.replace("float", `${attribute} float`) });
  });
});

test("a shared header that no one attribute suits is padded", () => {
  const header =
    "#ifndef __OPENCL_VERSION__\ntypedef cl_float4 float4;\n#endif\ntypedef struct { int a; float4 v; } S;";
  const files = {
    "s.h": header,
    "k.cpp": '#include <CL/cl.h>\n#include "s.h"\nS s;',
    "k.cl": '#include "s.h"\nkernel void k(S s) {}',
  };
  expect(textOf(fixed(files))).toEqual({ "s.h": header.replace("float4 v", "char v_pad[12]; float4 v") });
  expect(fixed({ ...files, "k.cpp": files["k.cpp"].replace("S s;", "S s = { 1, v };") })).toEqual({});
});

test("an inner type and then its holder are mended in one run", () => {
  const types = (vector) => `typedef struct { int a; ${vector} } In; typedef struct { In in; int n; ${vector} } S;`;
  const files = { "k.c": `${types("float v[4];")} S s;`, "k.cl": `${types("float4 v;")} kernel void k(S s) {}` };
  expect(textOf(fixed(files))).toEqual({ "k.c": `${types("_Alignas(16) float v[4];")} S s;` });
});

test.each([
  ["members are reordered", { "k.c": host(" int b, a; "), "k.cl": kernel("int a, b;") }],
  ["a member is missing", { "k.c": host(" int a, c; "), "k.cl": kernel("int a, b, c;") }],
  ["the host is packed", { "k.c": `#pragma pack(1)\n${host(" int a; float v[4]; ")}`, "k.cl": kernel(VECTOR) }],
  ["the member is in a macro", { "k.c": `#define V float v[4];\n${host(" int a; V ")}`, "k.cl": kernel(VECTOR) }],
  [
    "an assertion would fail",
    { "k.c": host(" int a; float v[4]; ", ' _Static_assert(sizeof(S) == 20, "");'), "k.cl": kernel(VECTOR) },
  ],
  ...[
    "typedef char check[sizeof(S) == 20 ? 1 : -1];",
    "extern char check[1 - 2 * (sizeof(S) != 20)];",
    "struct check { int fits : sizeof(S) <= 20 ? 1 : -1; };",
  ].map((line) => [`${line} would fail`, { "k.c": host(" int a; float v[4]; ", line), "k.cl": kernel(VECTOR) }]),
  [
    "another kernel would break",
    {
      "k.c": host(" int a; float v[4]; ", ' char *f[] = { "k.cl" }, *g = "j.cl";'),
      "k.cl": kernel(VECTOR),
      "j.cl": kernel("int a; float v[4];"),
    },
  ],
])("there is no fix where %s", (_why, files) => {
  expect(check(files).findings).toMatchObject([{ severity: "error", fixable: false }]);
  expect(fixed(files)).toEqual({});
});

test.each([
  ["CRLF", (text) => Buffer.from(text.replaceAll("\n", "\r\n"))],
  ["a UTF-8 byte order mark", (text) => Buffer.from(`\ufeff${text}`)],
  ["UTF-16LE", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ["Latin-1", (text) => Buffer.from(text, "latin1")],
])("a fix keeps %s", (_encoding, save) => {
  const file = (members) => save(`// d\u00e9j\u00e0 \u00e9\u00e9\n${host(members)}// \u00fc\n`);
  const files = { "k.c": file("\n\tfloat a, v[4];\n"), "k.cl": kernel("float a; float4 v;") };
  expect(fixed(files)).toEqual({ "k.c": file("\n\tfloat a;\n\t_Alignas(16) float v[4];\n") });
});

test.each([
  ["#ifdef GPU\n#include <CL/cl.h>\n#endif\n#include <stdint.h>\n", "int64_t"],
  ["#ifdef __APPLE__\n#include <OpenCL/opencl.h>\n#else\n#include <CL/cl.h>\n#endif\n", "cl_long"],
  ["", undefined],
])("a new type is one that every build has at that place (%#)", (includes, type) => {
  const text = `${includes}typedef struct { long n; } S;\n#include <stdint.h>\nS all[2];`;
  expect(textOf(fixed({ "k.c": text, "k.cl": kernel("long n;") }))["k.c"]).toBe(type && text.replace("long", type));
});

test("padding is not offered where C++ assigns a list with no type in sight", () => {
  const text = "struct S { float m; float v[8]; };\nvoid f(S &s) { if (s.m) return; else s = { 1, { 2, 3 } }; }";
  const files = { "k.cpp": text, "k.cl": kernel("float m; float8 v;") };
  expect(textOf(fixed(files))).toEqual({ "k.cpp": text.replace("float v", "alignas(32) float v") });
});

test.each(["PROPERTY(float, v, [4])", "PROPERTY(float, v, [4]);"])("no fix edits the arguments of %s", (member) => {
  const macro = "#define PROPERTY(T, name, bound) T name bound; T first_##name() const { return name[0]; }";
  const files = { "k.cpp": `${macro}\n${host(`int a; ${member}`)}`, "k.cl": kernel(VECTOR) };
  expect(check(files).findings).toHaveLength(1);
  expect(fixed(files)).toEqual({});
});
