import { expect, test } from "vitest";
import { findings, twins } from "../support/project";

// The two types share no name, so only the launch can pair them.
const project = (launch, kernel = "kernel void step(global item *items) { items[1].b = 0; }") => ({
  "main.cpp": `#include <vector>\ntypedef struct { int id; double x; } Body;\nvoid f(Body *bodies, int n) { ${launch} }`,
  "k.cl": `typedef struct { int a; float b; } item;\n${kernel}`,
});
const KERNEL = 'cl_kernel k = clCreateKernel(p, "step", 0);';
const PASS = "clSetKernelArg(k, 0, sizeof m, &m);";

test.each([
  [
    "a size in a variable",
    `${KERNEL} size_t bytes = n * sizeof(Body); cl_mem m = clCreateBuffer(c, 0, bytes, 0, 0); ${PASS}`,
  ],
  [
    "a size that outlives a call",
    `${KERNEL} static size_t bytes; bytes = n * sizeof(Body); pause(); cl_mem m = clCreateBuffer(c, 0, bytes, 0, 0); ${PASS}`,
  ],
  ["a typed host pointer", `${KERNEL} cl_mem m = clCreateBuffer(c, 0, n, bodies, 0); ${PASS}`],
  [
    "a later copy",
    `${KERNEL} cl_mem m = clCreateBuffer(c, 0, n, 0, 0); clEnqueueWriteBuffer(q, m, 1, 0, n, bodies, 0, 0, 0); ${PASS}`,
  ],
  ["shared virtual memory", `${KERNEL} clSetKernelArgSVMPointer(k, 0, bodies);`],
  ["the C++ bindings", 'cl::Kernel k(p, "step"); cl::Buffer m(c, 0, n * sizeof(Body)); k.setArg(0, m);'],
  [
    "a container's iterators",
    'std::vector<Body> v(n); cl::Kernel k(p, "step"); cl::Buffer m(c, v.begin(), v.end(), true); k.setArg(0, m);',
  ],
])("a twin is followed through %s", (_what, launch) => {
  expect(twins(project(launch))).toEqual(["Body ~ item: diverge"]);
});

test.each([
  ["a size that is a sum", `${KERNEL} cl_mem m = clCreateBuffer(c, 0, sizeof(Body) + 4 * n, 0, 0); ${PASS}`],
  [
    "a buffer that one branch replaces",
    `${KERNEL} cl_mem m = other(); if (n) m = clCreateBuffer(c, 0, sizeof(Body), 0, 0); ${PASS}`,
  ],
  ["a record that is passed in place of a buffer", `${KERNEL} Body m; ${PASS}`],
])("%s pairs nothing", (_what, launch) => {
  expect(twins(project(launch))).toEqual([]);
});

test("a handle that is reused makes a pair that is less than sure", () => {
  const launch = `${KERNEL} cl_mem m = clCreateBuffer(c, 0, sizeof(Body), 0, 0); k = next(); ${PASS}`;
  expect(findings(project(launch))).toEqual(["warning layout-mismatch Body.x"]);
});

test("a host type that is flattened into floats does not cross", () => {
  const host = `typedef struct { double x, y; } P; void f(P *ps) { ${KERNEL} cl_mem m = clCreateBuffer(c, 0, 2 * sizeof(float), 0, 0); ${PASS} }`;
  expect(
    findings({
      "main.c": host,
      "k.cl": "typedef struct { float x, y; } P; kernel void step(global P *p) { p[1].x = 0; }",
    }),
  ).toEqual([]);
});

test("a kernel may group the records that the host counts one by one", () => {
  const host = `typedef struct { float x, y, z; } Vertex; void f(Vertex *v) { ${KERNEL} cl_mem m = clCreateBuffer(c, 0, 9 * sizeof(Vertex), v, 0); ${PASS} }`;
  const device =
    "typedef struct { float x, y, z; } V; typedef struct { V a, b, c; } Tri; kernel void step(global Tri *t) { t[1].a.x = 0; }";
  expect(twins({ "main.c": host, "k.cl": device })).toEqual(["Vertex ~ V: agree"]);
});

test.each([
  [
    "in a helper",
    "void g(global void *raw) { ((global Body *)raw)[1].x = 0; } kernel void step(global char *bytes) { g(bytes); }",
  ],
  [
    "after a header",
    "struct H { long n; }; kernel void step(global void *raw) { global struct H *h = raw; global Body *b = (global Body *)(h + 1); b[1].x = 0; }",
  ],
])("a buffer that is cast %s crosses", (_where, kernel) => {
  const files = project(KERNEL, `typedef struct { int id; float x; } Body;\n${kernel}`);
  expect(findings(files)).toEqual(["error layout-mismatch Body.x"]);
});

test("a twin is followed from a file that the launching one does not see", () => {
  const files = (members: string) => ({
    "k.cl": "typedef struct { int a; float b; } Item; kernel void step(global Item *items) { items[1].b = 0; }",
    "state.h": "#include <CL/cl.h>\nextern cl_mem bodies;",
    "upload.c": `#include "state.h"\ncl_mem bodies; typedef struct { ${members} } Body;
      void upload(Body *all, int n) { bodies = clCreateBuffer(c, 0, n * sizeof(Body), all, 0); }`,
    // This namesake never leaves the host.
    "launch.c": `#include "state.h"\ntypedef struct { int a; double b; } Item; Item shown[2];
      void launch() { ${KERNEL} clSetKernelArg(k, 0, sizeof bodies, &bodies); }`,
  });
  expect(twins(files("int id; float x;"))).toEqual(["Body ~ Item: agree"]);
  expect(findings(files("int id; double x;"))).toEqual(["error layout-mismatch Body.x"]);
});

test("a kernel that keeps a buffer in a program's variable shares it with the others", () => {
  const launch = `${KERNEL} cl_mem m = clCreateBuffer(c, 0, n * sizeof(Body), bodies, 0); ${PASS}`;
  const files = (walk: string) => ({
    "main.cpp": `typedef struct { int a; float b; int more; } Body; void f(Body *bodies, int n) { ${launch} }`,
    "k.cl": `typedef struct { int a; float b; } item; global item *kept;
      kernel void step(global item *items) { kept = items; }
      kernel void walk(${walk}) { float b = kept[get_global_id(0)].b; }`,
  });
  expect(findings(files(""))).toEqual(["error layout-mismatch Body.more"]);
  expect(findings(files("local float2 *kept"))).toEqual(["info layout-mismatch Body.more"]);
});

test.each([
  ["float x, y, z;", ["warning argument-mismatch"]],
  ["double x, y, z, w;", ["warning argument-mismatch"]],
  ["float x, y, z, w;", []],
  ["float x, y, z; int kind;", []],
  ["float at[4], speed[4];", []],
])("a buffer that is sized in structs of %s, and read as vectors", (members, expected) => {
  const host = `typedef struct { ${members} } Point;
    void f(int n) { ${KERNEL} cl_mem m = clCreateBuffer(c, 0, n * sizeof(Point), 0, 0); ${PASS} }`;
  const device = "kernel void step(global float4 *points) { points[get_global_id(0)].x++; }";
  expect(findings({ "main.c": host, "k.cl": device })).toEqual(expected);
});
