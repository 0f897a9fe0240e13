import { expect, test } from "vitest";
import { findings } from "../support/project";

/** The device's V has `uv` at 16, and the host's has it at 12. */
const project = (body, { top = "", file = "h.c", others = "" } = {}) => `
//- k.cl
typedef struct { float3 position; float2 uv; uint bone; } V;
kernel void skin(global V *v) { v[get_global_id(0)].bone = 1; }
//- v.h
#include <stdlib.h>
#include <string.h>
typedef struct V { float position[3]; float uv[2]; unsigned bone; } V;
//- ${file}
#include <CL/cl.h>
#include "v.h"
void send(cl_mem, const void *, size_t);
${top}
void run(cl_context c, cl_command_queue q, cl_program p, size_t n, size_t stride, char *d) {
  cl_mem m = clCreateBuffer(c, 0, n * stride, 0, 0);
  ${body}
  clSetKernelArg(clCreateKernel(p, "skin", 0), 0, sizeof m, &m);
}
${others}`;
const ALL = "V *v = malloc(n * sizeof(V));";
const INIT = "void init(V *s) { s->bone = 0; }";
const vector = { top: "#include <vector>", file: "h.cpp" };
const elsewhere = (code) => ({ others: `//- cpu.c\n#include <CL/cl.h>\n#include "v.h"\n${code}\n` });

test.each([
  ["another file fills it", "", elsewhere("void init(V *p) { *p = (V){ {1, 1, 1}, {0, 0}, 1 }; }")],
  [
    "another file allocates it",
    "",
    elsewhere("V *make(int n) { V *p = (V *)calloc(n, sizeof *p); if (!p) return 0; return p; }"),
  ],
  [
    "a scene holds it",
    "",
    elsewhere("struct Scene { V *all; int n; };\nvoid step(struct Scene *s) { s->all[s->n].bone++; }"),
  ],
  [
    "its members are copied by their sizes",
    `${ALL} memcpy(d + 16, v[1].uv, sizeof v[1].uv); memcpy(d + 24, &v->bone, 4); send(m, d, n); free(v);`,
  ],
  [
    "its members are stored in a mapped buffer",
    `${ALL} float *f = clEnqueueMapBuffer(q, m, 1, 0, 0, n, 0, 0, 0, 0); f[4] = v->uv[0]; f[6] = v->bone;`,
  ],
  ["it is passed to a function that declares it", `${ALL} init(&v[1]);`, { top: INIT }],
  [
    "a vector of it is serialised",
    "std::vector<V> v(n); for (auto &e : v) memcpy(d + 16, e.uv, sizeof(e.uv)); send(m, d, v.size());",
    vector,
  ],
])("a look-alike stays on the host where %s", (_name, body, options) => {
  expect(findings(project(body, options))).toEqual(["info layout-mismatch V.uv"]);
});

test.each([
  ["it is written to the buffer", `${ALL} clEnqueueWriteBuffer(q, m, 1, 0, n * stride, v, 0, 0, 0);`],
  ["a wrapper is given it", `${ALL} send(m, v, n * stride);`],
  ["a wrapper is given its first member", `${ALL} send(m, v->position, n * stride);`],
  ["a wrapper is given a member's address", `${ALL} send(m, &v[0].position[0], n * stride);`],
  ["it is copied whole", `${ALL} memcpy(d, &v[1], 24);`],
  ["more than a member is copied", `${ALL} memcpy(d, v->position, 20);`],
  ["it is cast", `${ALL} d = (char *)v;`],
  ["it becomes a void pointer", `${ALL} void *raw = v; send(m, raw, n);`],
  ["it points into a mapped buffer", "V *v = clEnqueueMapBuffer(q, m, 1, 0, 0, n, 0, 0, 0, 0); v->bone = 1;"],
  ["bytes are cast to it", "((V *)d)->bone = 1;"],
  ["its function is given a mapped buffer", "init(clEnqueueMapBuffer(q, m, 1, 0, 0, n, 0, 0, 0, 0));", { top: INIT }],
  ["its size is a stride", `${ALL} stride = sizeof *v;`],
  ["a skipped branch sends it", `${ALL}\n#ifdef SEND\nsend(m, v, n);\n#endif\n`],
  ["another file sends it", "", elsewhere("void put(cl_mem m, V *a) { send(m, a, 240); }")],
  ["another file returns it as bytes", "", elsewhere("V all[4];\nvoid *bytes(void) { return all; }")],
  [
    "its holder is sent",
    "",
    elsewhere("struct Two { V a, b; };\nvoid put(cl_mem m, struct Two *t) { send(m, t, 48); }"),
  ],
  ["an alias of it is sent", "", elsewhere("typedef V *Ref;\nvoid put(cl_mem m, Ref r) { send(m, r, 48); }")],
  [
    "it points into its holder's bytes",
    "",
    elsewhere("struct S { V one; void *raw; };\nvoid f(struct S *s) { V *v = s->raw; v->bone = 1; }"),
  ],
  ["a template wraps it", "Mapped<V> v(m); v[0].bone = 1;", vector],
  ["a local holder is sent", "struct { V one; } s; send(m, &s, 24);"],
  ["a vector of it is sent", "std::vector<V> v(n); send(m, v.data(), n);", vector],
  ["an element is sent through auto", "std::vector<V> v(n); for (auto &e : v) send(m, &e, 24);", vector],
])("a look-alike crosses where %s", (_name, body, options) => {
  expect(findings(project(body, options))).toEqual(["error layout-mismatch V.uv"]);
});
