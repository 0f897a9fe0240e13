import { describe, expect, test } from "vitest";
import { findings, twins } from "../support/project";

// On every default host `colour` is at 4, and on the device at 16 (clang 19).
const HOST = "{ int kind; float colour[4]; }";
const DEVICE = "{ int kind; float4 colour; }";
const SHADE = "kernel void shade(global Light *lights) { lights[get_global_id(0)].kind = 1; }";
const FAULT = ["error layout-mismatch Light.colour"];
const fills = (type) => `void fill(${type} *all) { upload(all, sizeof(${type})); }`;

describe("a pair gets one grade, whether a comment or the configuration names it:", () => {
  test.each([
    ["an unread tail", "use(r->a);", "info"],
    ["another stride", "use(r[1].a);", "error"],
    ["a pointer that is lost", "unknown(r);", "warning"],
  ])("%s", (_what, body, severity) => {
    const project = (comment, tie) => ({
      "k.cl": `typedef struct { int a, b; } Ray;\nkernel void trace(global Ray *r) { ${body} }`,
      "main.c": `${comment}\ntypedef struct { int a, b, c; } Beam;\n${fills("Beam")} ${tie}`,
    });
    const tie = 'void f() { load("k.cl"); }';
    const configuration = { "structlens.json": '{ "pairs": [{ "host": "Beam", "device": "Ray" }] }' };
    const expected = [`${severity} layout-mismatch Beam.c`];
    expect(findings(project("// structlens: pair Ray", tie))).toEqual(expected);
    expect(findings({ ...project("", tie), ...configuration })).toEqual(expected);
    expect(findings({ ...project("", ""), ...configuration })).toEqual(expected);
  });
});

test("a comment names a twin in C# too", () => {
  const host = `class A { string file = "k.cl"; }
    // structlens: pair Light
    struct Lamp { int kind; System.Numerics.Vector4 colour; }`;
  expect(twins({ "k.cl": `typedef struct ${DEVICE} Light; ${SHADE}`, "A.cs": host })).toEqual([
    "Lamp ~ Light: diverge",
  ]);
});

test("prose in a comment makes no pair", () => {
  const host = `// Unlike a Light, this stays here.\ntypedef struct { int kind; char glow; } Bulb; ${fills("Bulb")}`;
  expect(twins({ "k.cl": `typedef struct ${DEVICE} Light; ${SHADE}`, "k.c": host })).toEqual([]);
});

test("each type that a host passes for one crossing type is compared", () => {
  const pass = (kernel, type) =>
    `void ${kernel}(cl_program p, ${type} v) { cl_kernel k = clCreateKernel(p, "${kernel}", 0); clSetKernelArg(k, 0, sizeof v, &v); }`;
  const project = {
    "k.cl": `typedef struct ${DEVICE} Light; kernel void a(Light l) { use(l.kind); } kernel void b(Light l) { use(l.kind); }`,
    "main.c": `#include <CL/cl.h>
      typedef struct { int kind; cl_float4 colour; } Good; typedef struct ${HOST} Bad;
      ${pass("a", "Good")} ${pass("b", "Bad")}`,
  };
  expect(twins(project, { hosts: ["x86_64-linux"] }).sort()).toEqual(["Bad ~ Light: diverge", "Good ~ Light: agree"]);
});

describe("a buffer is followed to the record that it is cast to, through", () => {
  test.each([
    ["a typedef of the pointer", "typedef global Light *Lights;", "Lights all = (Lights)bytes; all[1].kind = 1;"],
    ["a helper's parameter", "void set(global Light *all) { all[1].kind = 1; }", "set((global Light *)(bytes + 16));"],
    ["a macro", "\n#define AS(T, p) ((global T *)(p))\n", "AS(Light, bytes)[1].kind = 1;"],
    ["a choice", "", "global Light *all = (global Light *)(bytes ? &bytes[16] : 0); all[1].kind = 1;"],
  ])("%s", (_how, before, body) => {
    const kernel = `typedef struct ${DEVICE} Light; ${before} kernel void shade(global char *bytes) { ${body} }`;
    expect(findings({ "k.cl": kernel, "k.c": `typedef struct ${HOST} Light; ${fills("Light")}` })).toEqual(FAULT);
  });
});

describe("memory is scratch by what meets it, and not by what a helper is called:", () => {
  test.each([
    ["cl_mem m = write_only(9 * sizeof(S));", "info"],
    ["size_t n = 9 * sizeof(S); cl_mem m = reserve(n); bind(0, &m);", "info"],
    ["float flat[27]; cl_mem m = make_buffer(9 * sizeof(S), flat);", "error"],
    ["float flat[27]; cl_mem m = make_buffer(9 * sizeof(S)); check_buffer(m, flat);", "error"],
    ["float *flat = allocate(9 * sizeof(S));", "error"],
  ])("%s is %s", (body, severity) => {
    const project = {
      "k.cl": "typedef struct { int a, b; } S; kernel void k(global S *s) { use(s[1].a); }",
      "k.c": `#include <CL/cl.h>\ntypedef struct { int a, b, c; } S; void f() { ${body} }`,
    };
    expect(findings(project)).toEqual([`${severity} layout-mismatch S.c`]);
  });
});

describe("a kernel's name ties it to its host, where it is marked by", () => {
  const tied = (kernel) => {
    const host = (folder) => `typedef struct ${HOST} Light; ${fills("Light")} // ${folder}\n`;
    return findings({
      "gpu/k.cl": `typedef struct ${DEVICE} Light;\n${kernel}`,
      "a/main.c": `${host("a")} void f() { clCreateKernel(p, "shade", 0); }`,
      "b/other.c": host("b"),
    });
  };
  test("a macro of any name", () => {
    expect(tied(`#define ENTRY __kernel\n${SHADE.replace("kernel", "ENTRY")}`)).toEqual(FAULT);
  });
  test("a keyword with a long comment after it", () => {
    expect(tied(SHADE.replace("kernel", `kernel /* ${"so; ".repeat(99)} */`))).toEqual(FAULT);
  });
  test("nothing but code", () => {
    expect(tied(`// kernel void shade(void) was here.\n${SHADE.replace("shade", "tint")}`)).toEqual([]);
  });
});

test("a shell script's list of files supplies what a kernel file lacks", () => {
  expect(
    findings(`
      //- join.sh
      SIZES=common/sizes.h
      cat $SIZES "device/k.cl" > program.txt
      //- common/sizes.h
      #define LANES 4
      //- device/k.cl
      typedef struct { int kind; float4 colour; int rest[LANES]; } Light; ${SHADE}
      //- host/k.c
      typedef struct { int kind; float colour[4]; int rest[4]; } Light; ${fills("Light")}`),
  ).toEqual(FAULT);
});

test("a device's variable crosses where host code names it, through a wrapper of any name", () => {
  const project = (use) => ({
    "k.cu": `struct P { int a; }; __device__ P p; __global__ void k() { p.a = 1; } void f() { ${use} }`,
  });
  expect(twins(project("send(p);"))).toEqual(["P ~ P: agree"]);
  expect(twins(project("int p = 0; send(p);"))).toEqual([]);
});
