import { describe, expect, test } from "vitest";
import { check, findings } from "../support/project";

const INDEXES = "kernel void k(global S *s) { use(s[get_global_id(0)]); }";
const FILLS = "void f(S *s) { upload(s, sizeof(S)); }";

const project = (host, device, { kernel = INDEXES, use = FILLS, hostTypes = "", deviceTypes = "" } = {}) => ({
  "k.c": `#include <CL/cl.h>\n${hostTypes}\n// structlens: pair S\ntypedef struct { ${host} } S;\n${use}`,
  "k.cl": `${deviceTypes}\ntypedef struct { ${device} } S;\n${kernel}`,
});
const onLinux = { hosts: ["x86_64-linux"] };

describe("these agree:", () => {
  test.each([
    ["an array and vectors", "float m[12];", "float4 a, b, c;"],
    ["two members and an array", "int min, max;", "int pos[2];"],
    ["a 16-bit integer and a half", "uint16_t h; short s;", "half h; short s;"],
    ["spelled and implied padding", "int a; int pad0; cl_long b;", "int a; long b;"],
    ["three floats with padding and a float3", "float p[3]; float _pad; cl_float4 v;", "float3 p; float4 v;"],
    ["a byte array and words", "unsigned char key[16];", "uint key[4];"],
    ["channels and a packed colour", "unsigned char r, g, b, a; int n;", "uint rgba; int n;"],
    ["a union and one of its members", "union { float f; int i; } v;", "int v;"],
    ["a union's whole and a part of that name", "union { struct { short d, dmin; }; int dm; };", "short d, dm;"],
    ["bit-fields and a word", "unsigned a : 3, b : 5; int n;", "uint flags; int n;"],
    ["an integer and the spare lane of a vector", "float p[3]; int material;", "float4 p;"],
    ["another alignment alone", "float v[4];", "float4 v;"],
    [
      "a nested member and a flat one whose name recurs",
      "struct { int rounds, salt; } base; int salt;",
      "int rounds, salt, extra;",
    ],
  ])("%s", (_what, host, device) => {
    expect(check(project(host, device), onLinux)).toMatchObject({ findings: [], summary: { pairs: 1, unresolved: 0 } });
  });
});

describe("a message names the member, both places, the targets and the cause:", () => {
  test.each([
    [
      "int a; cl_long b;",
      "int a; long b;",
      "'b' is at offset 4 on i386-linux but 8 on opencl64: 'cl_long' aligns to 4 on the host, and 'long' aligns to 8 on the device.",
    ],
    [
      "char a; int b __attribute__((packed));",
      "char a; int b;",
      "'b' is at offset 1 on i386-linux but 4 on opencl64: it is packed on the host, and 'int' aligns to 4 on the device.",
    ],
    ["int a, b;", "int b, a;", "'a' is at offset 0 on i386-linux but 4 on opencl64: the members are in another order."],
    [
      "int a; float added; int b;",
      "int a, b;",
      "'b' is at offset 8 on i386-linux but 4 on opencl64: only the host has 'added' before it.",
    ],
    [
      "float p[3]; float r;",
      "float3 p; float r;",
      "'r' is at offset 12 on i386-linux but 16 on opencl64: 'p' takes 12 bytes as 'float[3]' on the host and 16 bytes as 'float3' on the device, and comes before it.",
    ],
    [
      "short n; int m;",
      "int n; int m;",
      "'n' is at offset 0 on both sides, and takes 2 bytes on i386-linux but 4 on opencl64: it is 'short' on the host and 'int' on the device.",
    ],
    [
      "int x;",
      "float x;",
      "'x' has a 4-byte integer at offset 0 on i386-linux but a 4-byte float at offset 0 on opencl64: it is 'int' on the host and 'float' on the device.",
    ],
  ])("%s", (host, device, message) => {
    expect(check(project(host, device), { hosts: ["i386-linux"] }).findings).toMatchObject([
      { severity: "error", message },
    ]);
  });
});

describe("severity follows harm:", () => {
  const [long, short] = ["int a, b, c;", "int a, b;"];
  const single = "kernel void k(global S *s) { use(s->a); }";
  const scratch = "void f() { allocate(9 * sizeof(S)); }";
  const helper = (body) =>
    `void g(global S *p) { ${body} } kernel void k(global S *s) { global S *copy = s; g(copy); }`;
  test.each([
    ["another stride", "error", long, short, {}],
    ["an unread tail of a single record", "info", long, short, { kernel: single }],
    ["a read past the host's record", "error", short, long, { kernel: "kernel void k(global S *s) { use(s->c); }" }],
    ["a tail that a helper indexes", "error", long, short, { kernel: helper("p[2].a = 0;") }],
    ["a tail that a helper leaves alone", "info", long, short, { kernel: helper("p->a = 0;") }],
    [
      "a tail behind a pointer that we lose",
      "warning",
      long,
      short,
      { kernel: "kernel void k(global S *s) { unknown(s); }" },
    ],
    ["another size by value", "error", long, short, { kernel: "kernel void k(S s) { use(s.a); }" }],
    [
      "a type that the kernel never reads",
      "info",
      "int a, b;",
      "int b, a;",
      { kernel: "kernel void k(global S *s) { use(1); }" },
    ],
    ["scratch memory that is too large", "info", long, short, { use: scratch }],
    [
      "a buffer that is sized and then written",
      "error",
      long,
      short,
      { use: "void f() { m = clCreateBuffer(c, 0, sizeof(S), 0, 0); clEnqueueWriteBuffer(q, m, 1, 0, n, data); }" },
    ],
    [
      "a buffer that is made from host memory",
      "error",
      long,
      short,
      { use: "void f() { m = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, sizeof(S), all(), 0); }" },
    ],
    [
      "a whole record stored over a shorter one",
      "error",
      short,
      long,
      { kernel: "kernel void k(global S *s) { S r; *s = r; }" },
    ],
    ["scratch memory that is too small", "error", short, long, { use: scratch }],
    [
      "a shorter text buffer at the end",
      "info",
      "int n; char text[8];",
      "int n; char text[64];",
      { kernel: "kernel void k(global S *s) { use(s->text); }" },
    ],
  ])("%s is %s", (_what, severity, host, device, how) => {
    expect(check(project(host, device, how), onLinux).findings).toMatchObject([{ code: "layout-mismatch", severity }]);
  });
});

test("a type that is wrong only through a member's type is related to that type's finding", () => {
  const files = project("int id; Inner inner;", "int id; Inner inner;", {
    hostTypes: "typedef struct { int a; float v[4]; } Inner;",
    deviceTypes: "typedef struct { int a; float4 v; } Inner;",
  });
  expect(check(files).findings).toMatchObject([
    {
      severity: "error",
      type: "Inner",
      member: "v",
      related: [{ file: "k.cl" }, { message: "'S' holds it, and so differs too" }],
    },
  ]);
});

test("copies of one faulty type are one finding", () => {
  const copy = `typedef struct { int b, a; } S; ${INDEXES}`;
  const host = `typedef struct { int a, b; } S; ${FILLS} void g() { load("one.cl"); load("two.cl"); }`;
  expect(check({ "main.c": host, "one.cl": copy, "two.cl": copy })).toMatchObject({
    findings: [{ file: "main.c", related: [{ file: "one.cl" }, { file: "two.cl" }] }],
    summary: { files: 3, types: 3, pairs: 2 },
  });
});

test("only the hosts that differ are named", () => {
  expect(check(project("cl_int a; cl_float4 v;", "int a; float4 v;")).findings).toMatchObject([
    { targets: ["x86_64-windows", "opencl64"] },
  ]);
});

test("a pair with an unresolved side says what is missing", () => {
  expect(findings(project("Vertex v;", "float4 v;"))).toEqual(["info unresolved-layout S"]);
});

test("records that each hold the one before twice are compared level by level", () => {
  const levels = Array.from({ length: 30 }, (_, n) => `typedef struct { T${n} a, b; } T${n + 1};`).join("\n");
  const hostTypes = `typedef struct { int x, y; } T0;\n${levels}`;
  const deviceTypes = `typedef struct { int y, x; } T0;\n${levels}`;
  expect(findings(project("T30 top;", "T30 top;", { hostTypes, deviceTypes }), onLinux)).toEqual([
    "error layout-mismatch T0.x",
  ]);
});

test("a member that has moved is named, though the other side calls it something else", () => {
  expect(findings(project("float weight; float where[4];", "float m; float4 pos;"))).toEqual([
    "error layout-mismatch S.where",
  ]);
});
