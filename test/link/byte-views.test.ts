import { expect, test } from "vitest";
import { findings } from "../support/project";

/** A host that passes an array of `S`, and a kernel that takes one as `s`. */
function pair(hostTypes: string, deviceTypes: string, body: string, hostCode = "", hostFile = "host.c"): string {
  return `
//- ${hostFile}
#include <CL/cl.h>
#include <string.h>
${hostTypes}
void upload(cl_context c, cl_program p, S *s, size_t n) {
  ${hostCode}
  cl_kernel k = clCreateKernel(p, "run", 0);
  cl_mem b = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, n * sizeof(S), s, 0);
  clSetKernelArg(k, 0, sizeof b, &b);
}
//- k.cl
${deviceTypes}
kernel void run(global S *s, global float *o) { int i = get_global_id(0); ${body} }
`;
}

const struct = (members: string): string => `typedef struct { ${members} } S;`;
const slots = (host: string, device: string, body: string, hostCode = ""): string =>
  pair(struct(host), struct(device), body, hostCode);

/** A host that passes one `Host` by value, or in a buffer, to a kernel that takes a `Device`. */
function single(hostTypes: string, deviceTypes: string, body: string, hostFile = "host.c"): string {
  return `
//- ${hostFile}
#include <CL/cl.h>
${hostTypes}
void upload(cl_context c, cl_program p, Host *h) {
  cl_kernel k = clCreateKernel(p, "run", 0);
  cl_mem b = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, sizeof(Host), h, 0);
  clSetKernelArg(k, 0, sizeof b, &b);
}
//- k.cl
${deviceTypes}
kernel void run(global const Device *d, global float *o) { int i = get_global_id(0); ${body} }
`;
}

const CORRECT: Record<string, string> = {
  "a float slot read with as_int": slots("float x; int id;", "float x; float id;", "o[i] = s[i].x + as_int(s[i].id);"),
  "a word read with as_float": slots("float x; float y;", "float x; uint y;", "o[i] = as_float((s + i)->y);"),
  "a slot written with as_float": slots("float x; int id;", "float x; float id;", "s[i].id = as_float(i);"),
  "a slot read through a cast of its address": slots(
    "float x; int id;",
    "float x; float id;",
    "o[i] = *(global int *)&s[i].id;",
  ),
  "a slot read in a macro and a helper": pair(
    struct("float x; int id;"),
    `${struct("float x; float id;")}\n#define ID(n) as_int((n).id)\nint id_of(global S *n) { return ID(*n); }`,
    "o[i] = id_of(s + i);",
  ),
  "a slot that is kept in a local first": slots(
    "float x; int id;",
    "float x; float id;",
    "float raw = s[i].id; o[i] = as_int(raw);",
  ),
  "a slot whose name another record has too": pair(
    struct("float x; int id;"),
    `${struct("float x; float id;")}\ntypedef struct { float id; } Hit;`,
    "Hit hit; hit.id = 2; o[as_int(s[i].id)] = hit.id;",
  ),
  "a vector that is kept in a local first": slots(
    "float x, y; int left, right;",
    "float4 data;",
    "float4 d = s[i].data; o[as_int(d.z)] = d.x + d.y;",
  ),
  "a slot that a method fills with bit_cast": pair(
    "struct S { float x; float id; void set(int n) { id = std::bit_cast<float>(n); } };",
    struct("float x; int id;"),
    "o[s[i].id] = s[i].x;",
    "",
    "host.cpp",
  ),
  "a slot that is also copied to its like": slots(
    "float x; int id;",
    "float x; float id;",
    "s[0].id = s[i].id; o[i] = as_int(s[i].id);",
  ),
  "a slot that the host fills with memcpy": slots(
    "float x; float id;",
    "float x; int id;",
    "o[s[i].id] = s[i].x;",
    "int id = 3; memcpy(&s[0].id, &id, 4);",
  ),
  "a slot that the host fills with a function that keeps the bits": pair(
    `${struct("float x; float id;")}\nstatic float bits(int i) { union { int i; float f; } u; u.i = i; return u.f; }`,
    struct("float x; int id;"),
    "o[s[i].id] = s[i].x;",
    "s[0].id = bits(3);",
  ),
  "a lane read with as_int": slots(
    "float x, y; int left, right;",
    "float4 data;",
    "o[i] = s[i].data.x + as_int(s[i].data.z) + as_int(s[i].data.w);",
  ),
  "a vector read with as_int4": slots("cl_int4 v;", "float4 v;", "o[i] = as_int4(s[i].v).x;"),
  "an array of words read with as_float": slots(
    "int n; float a, b;",
    "uint words[3];",
    "o[i] = s[i].words[0] + as_float(s[i].words[1]);",
  ),
  "a host that keeps the record as words": slots("cl_uint words[3];", "int n; float a, b;", "o[i] = s[i].a * s[i].n;"),
  "bytes against fields": slots("unsigned char raw[8];", "int n; float a;", "o[i] = s[i].a * s[i].n;"),
  "a nested slot": pair(
    `typedef struct { float x; int id; } In;\n${struct("In in[2];")}`,
    `typedef struct { float x; float id; } In;\n${struct("In in[2];")}`,
    "o[i] = as_int(s[i].in[1].id);",
  ),
  "a packed colour": slots("float x; cl_uchar r, g, b, a;", "float x; uint colour;", "o[i] = s[i].colour >> 8;"),
  "a colour as uchar4": slots("float x; cl_uint colour;", "float x; uchar4 colour;", "o[i] = s[i].colour.x;"),
  "a colour as a struct of the same name": pair(
    `typedef struct { cl_uchar r, g, b, a; } Rgba;\n${struct("float x; Rgba colour;")}`,
    struct("float x; uint colour;"),
    "o[i] = s[i].colour >> 8;",
  ),
  "a 64-bit number as two words": slots("cl_ulong seed;", "uint2 seed;", "o[i] = s[i].seed.x;"),
  "two halves in a word": slots("cl_half uv[2];", "uint uv;", "o[i] = s[i].uv & 0xffff;"),
  "a double as two words": slots("double v;", "uint2 v;", "o[i] = as_double(s[i].v);"),
  "bit-fields against a word": slots("unsigned lo : 4, hi : 28; float x;", "uint bits; float x;", "o[i] = s[i].bits;"),
  "a bit-field with the name of its word": slots(
    "unsigned kind : 4, index : 28; float x;",
    "uint index; float x;",
    "o[i] = s[i].index >> 4;",
  ),
  "a flag and padding against a word": slots(
    "cl_uchar on, mode; cl_ushort count; float x;",
    "uint count; float x;",
    "o[i] = s[i].count >> 16;",
  ),
  "filler under names of its own": slots(
    "float x; int _0; float y; int gap;",
    "float x, _p, y, hole;",
    "o[i] = s[i].x;",
  ),
  "a float3 and the number after it, against a float4": slots(
    "float pos[3]; int kind;",
    "float4 pos;",
    "o[i] = s[i].pos.x + as_int(s[i].pos.w);",
  ),
  "a union against one of its alternatives": slots(
    "int kind; union { float radius; int index; };",
    "int kind; int index;",
    "o[i] = s[i].index;",
  ),
  "named unions with alternatives in another order": pair(
    `typedef union { float f[2]; int i; } V;\n${struct("int kind; V v;")}`,
    `typedef union { int i; float f[2]; } V;\n${struct("int kind; V v;")}`,
    "o[i] = s[i].v.i;",
  ),
  "a union of records against a payload of floats": pair(
    `typedef struct { float r; } Ball; typedef struct { float w, h; } Box;\n${struct("int kind; union { Ball ball; Box box; } shape;")}`,
    struct("int kind; float shape[2];"),
    "o[i] = s[i].shape[0];",
  ),
  "a union whose alternatives name other offsets": slots(
    "union { struct { float x, y; }; struct { float w, h; }; };",
    "float w, h;",
    "o[i] = s[i].h;",
  ),
  "a matrix by rows and by elements": slots("float m[4][4];", "float4 m[4];", "o[i] = s[i].m[1].x;"),
  "a host's pointer that the kernel carries as a number": slots(
    "void *user; cl_long n;",
    "ulong user; long n;",
    "o[i] = s[i].n;",
  ),
  "a vector's fourth lane as a member": slots(
    "float pos[3]; float pad; cl_float4 v;",
    "float3 pos; float4 v;",
    "o[i] = s[i].pos.x;",
  ),
  "a number in the unused lane of a float3": slots(
    "float pos[3]; int hostOnly; cl_float4 v;",
    "float3 pos; float4 v;",
    "o[i] = s[i].pos.x;",
  ),
  "vectors as a class with other names": pair(
    `struct Vec { float x, y, z, w; };\n${struct("Vec pos; float x, y, z, w;")}`,
    struct("float4 pos; float4 rot;"),
    "o[i] = s[i].rot.x;",
    "",
    "host.cpp",
  ),
  "a bool and its padding against a byte": slots("_Bool on; float x;", "uchar on; float x;", "o[i] = s[i].on;"),
  "a host with more after the prefix": single(
    "typedef struct { int n; float gain; char *label; void *owner; } Host;",
    "typedef struct { int n; float gain; } Device;",
    "o[i] = d->gain * d->n;",
  ),
  "a prefix that is handed to a helper": single(
    "typedef struct { cl_uint size; float gain; float later[4]; } Host;",
    "typedef struct { uint size; float gain; } Device;\nfloat gain(global const Device *p) { return p->gain; }",
    "Device copy = *d; o[i] = gain(d) + copy.size;",
  ),
  "a size-prefixed record whose newer member is read only if it is there": single(
    "typedef struct { cl_uint size; float gain; } Host;",
    "typedef struct { uint size; float gain; float bias; } Device;",
    "o[i] = d->gain; if (d->size >= sizeof(Device)) o[i] += d->bias;",
  ),
  "a header with data after it": single(
    "typedef struct { int n; float data[64]; } Host;",
    "typedef struct { int n; } Device;",
    "global const float *data = (global const float *)(d + 1); o[i] = data[i % d->n];",
  ),
  "a flexible last array": single(
    "typedef struct { int n; float data[64]; } Host;",
    "typedef struct { int n; float data[]; } Device;",
    "o[i] = d->data[i % d->n];",
  ),
  "a base class that the kernel knows": single(
    "struct Base { int n; float gain; }; struct Host : Base { double hostOnly; };",
    "typedef struct { int n; float gain; } Device;",
    "o[i] = d[0].gain;",
    "host.cpp",
  ),
  "a CUDA slot read with __float_as_int": `
//- host.cpp
#include <cuda.h>
struct Node { float lo; int child; };
void go(CUmodule m, Node node) {
  CUfunction f; cuModuleGetFunction(&f, m, "walk");
  void *args[] = { &node };
  cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, 0, args, 0);
}
//- walk.cu
struct Node { float lo; float child; };
__device__ int sink;
extern "C" __global__ void walk(Node node) { sink = __float_as_int(node.child); }
`,
  "a slot in a record that is passed by value": `
//- host.c
#include <CL/cl.h>
typedef struct { float lo; int child; } Node;
void go(cl_program p, Node node) { cl_kernel k = clCreateKernel(p, "walk", 0); clSetKernelArg(k, 0, sizeof node, &node); }
//- k.cl
typedef struct { float lo; float child; } Node;
kernel void walk(Node node, global int *o) { o[0] = as_int(node.child); }
`,
  "a namesake that the host converts before it uploads": `
//- host.c
#include <CL/cl.h>
typedef struct { double x, y; int id; } Point;
typedef struct { float x, y; int id; } Staged;
void send(cl_command_queue q, cl_mem b, const Point *points, Staged *staged, size_t n) {
  for (size_t i = 0; i < n; i++) staged[i] = (Staged){ points[i].x, points[i].y, points[i].id };
  clEnqueueWriteBuffer(q, b, 1, 0, n * sizeof(Staged), staged, 0, 0, 0);
}
Point *make(size_t n) { return malloc(n * sizeof(Point)); }
cl_kernel load(cl_program p) { return clCreateKernel(p, "run", 0); }
//- k.cl
typedef struct { float x, y; int id; } Point;
kernel void run(global Point *p) { p[get_global_id(0)].x += 1; }
`,
  "a namesake that the host flattens into floats": `
//- host.c
#include <CL/cl.h>
typedef struct { double x, y; } Point;
void send(cl_context c, cl_program p, const Point *points, float *flat, size_t n) {
  for (size_t i = 0; i < n; i++) { flat[2 * i] = points[i].x; flat[2 * i + 1] = points[i].y; }
  cl_mem b = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, 2 * n * sizeof(float), flat, 0);
  cl_kernel k = clCreateKernel(p, "run", 0);
  clSetKernelArg(k, 0, sizeof b, &b);
}
//- k.cl
typedef struct { float x, y; } Point;
kernel void run(global Point *p) { p[get_global_id(0)].x += 1; }
`,
  "a namesake that is only a host's own class": `
//- host.cpp
#include <CL/cl.h>
#include <vector>
struct Sphere { double radius; float centre[3]; int material; };
struct PackedBall { cl_float c[3], r; cl_int m, unused[3]; };
void send(cl_command_queue q, cl_program p, cl_mem b, const std::vector<Sphere> &scene) {
  std::vector<PackedBall> packed(scene.size());
  clEnqueueWriteBuffer(q, b, 1, 0, packed.size() * sizeof(packed[0]), packed.data(), 0, 0, 0);
  clSetKernelArg(clCreateKernel(p, "run", 0), 0, sizeof b, &b);
}
//- k.cl
typedef struct { float centre[3]; float radius; int material; int pad[3]; } Sphere;
kernel void run(global Sphere *s) { s[get_global_id(0)].radius += 1; }
`,
  "a namesake that the host writes out byte by byte": `
//- host.c
#include <CL/cl.h>
#include <string.h>
typedef struct { char kind; float pos[4]; } Light;
void send(cl_context c, cl_program p, const Light *lights, unsigned char *bytes, size_t n) {
  for (size_t i = 0; i < n; i++) { bytes[32 * i] = lights[i].kind; memcpy(bytes + 32 * i + 16, lights[i].pos, 16); }
  cl_mem b = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, 32 * n, bytes, 0);
  cl_kernel k = clCreateKernel(p, "run", 0);
  clSetKernelArg(k, 0, sizeof b, &b);
}
//- k.cl
typedef struct { char kind; float4 pos; } Light;
kernel void run(global Light *l) { l[get_global_id(0)].pos.x += 1; }
`,
  "one name for two types in two programs of one host": `
//- host.cpp
#include <CL/cl.h>
namespace blur { struct Params { int radius; float sigma; }; }
namespace tone { struct Params { float sigma; float gain; int radius; }; }
void a(cl_program p, blur::Params v) { cl_kernel k = clCreateKernel(p, "blur", 0); clSetKernelArg(k, 0, sizeof v, &v); }
void b(cl_program p, tone::Params v) { cl_kernel k = clCreateKernel(p, "tone", 0); clSetKernelArg(k, 0, sizeof v, &v); }
//- blur.cl
typedef struct { int radius; float sigma; } Params;
kernel void blur(Params p) {}
//- tone.cl
typedef struct { float sigma; float gain; int radius; } Params;
kernel void tone(Params p) {}
`,
  "a union that the host passes for one of its records": single(
    "typedef struct { int kind; float r; } Ball; typedef struct { int kind; int w; float h; } Box;\ntypedef union { Box box; Ball ball; } Host;",
    "typedef struct { int kind; float r; } Device;",
    "o[i] = d->r;",
  ),
  "a union with a view as words": slots(
    "union { struct { float x; int id; } parts; cl_uint words[2]; } u;",
    "float x; int id;",
    "o[i] = s[i].x;",
  ),
  "a union that only pads a record to a size": slots(
    "union { float gain; char room[16]; };",
    "float gain; float later[3];",
    "o[i] = s[i].gain;",
  ),
  "a complex number against a float2": slots("float _Complex z;", "float2 z;", "o[i] = s[i].z.x;"),
  "a 64-bit handle as two named words": slots("cl_uint lo, hi;", "ulong id;", "o[i] = s[i].id;"),
  "an alignment macro that the kernel gets at run time": pair(
    "#define WIDE __attribute__((aligned(16)))\ntypedef struct WIDE { float a, b; } S;",
    "typedef struct WIDE { float a, b; } S;",
    "o[i] = s[i].a;",
  ),
  "a near name that another file converts to a shared member": `
//- shared.h
typedef struct { float gain, bias; } ToneCl;
typedef struct { ToneCl tone; int n; } Job;
//- tone.h
typedef struct { double gain, bias; } Tone;
//- pack.c
#include "shared.h"
#include "tone.h"
void pack(void *to, Tone t) { Job job = { { t.gain, t.bias }, 1 }; memcpy(to, &job, sizeof(Job)); }
//- host.c
#include <CL/cl.h>
#include "tone.h"
cl_kernel start(cl_program p, void *to) { Tone t = { 1, 0 }; pack(to, t); return clCreateKernel(p, "run", 0); }
//- k.cl
#include "shared.h"
kernel void run(global Job *job, global float *o) { o[0] = job->tone.gain; }
`,
  "a host record that holds an array of the kernel's": single(
    "typedef struct { float x, y; } Item; typedef struct { Item items[8]; int used; } Host;",
    "typedef struct { float x, y; } Device;",
    "o[i] = d[i].x;",
  ),
};

const FAULTY: Record<string, string> = {
  "a float slot read as a number": slots("float x; int id;", "float x; float id;", "o[i] = s[i].id;"),
  "a slot that is once read as a number": slots(
    "float x; int id;",
    "float x; float id;",
    "o[as_int(s[i].id)] = s[i].id;",
  ),
  "a slot that is converted": slots(
    "float x; int id;",
    "float x; float id;",
    "o[convert_int(s[i].id)] = (int)s[i].id;",
  ),
  "a sum that is reinterpreted": slots("float x; int id;", "float x; float id;", "o[i] = as_int(s[i].x + s[i].id);"),
  "a local that is read as a number": slots(
    "float x; int id;",
    "float x; float id;",
    "float raw = s[i].id; o[i] = raw;",
  ),
  "a slot that is reinterpreted as its own kind": slots(
    "float x; float y;",
    "float x; int y;",
    "o[i] = as_uint(s[i].y);",
  ),
  "a slot of the same name that nothing reads": slots("float x; int id;", "float x; float id;", "o[i] = s[i].x;"),
  "a renamed slot that a list fills": slots("float x; int id;", "float x; float key;", "s[i] = (S){ s[0].x, 2 };"),
  "a local of the other kind": slots("float x; int id;", "float x; float id;", "int n = s[i].id; o[i] = as_uint(n);"),
  "a word that is not taken apart": slots("unsigned kind : 4, index : 28;", "uint index;", "o[s[i].index] = 1;"),
  "data that does not start where the header ends": single(
    "typedef struct { int n; double data[64]; } Host;",
    "typedef struct { int n; } Device;",
    "global const double *data = (global const double *)(d + 1); o[i] = data[i % d->n];",
  ),
  "a slot that both sides reinterpret": slots(
    "float x; float id;",
    "float x; int id;",
    "o[i] = as_float(s[i].id);",
    "int id = 3; memcpy(&s[0].id, &id, 4);",
  ),
  "a record that is cast to bytes for the upload": `
//- host.c
#include <CL/cl.h>
typedef struct { char kind; float pos[4]; } Light;
void send(cl_context c, cl_program p, const Light *lights, size_t n) {
  char *bytes = (char *)lights;
  cl_mem b = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, n * sizeof *lights, bytes, 0);
  clSetKernelArg(clCreateKernel(p, "run", 0), 0, sizeof b, &b);
}
//- k.cl
typedef struct { char kind; float4 pos; } Light;
kernel void run(global Light *l) { l[get_global_id(0)].pos.x += 1; }
`,
  "a record that is copied whole into bytes": `
//- host.c
#include <CL/cl.h>
typedef struct { char kind; float pos[4]; } Light;
void send(cl_context c, cl_program p, const Light *lights, char *bytes, size_t n) {
  memcpy(bytes, lights, n * sizeof *lights);
  cl_mem b = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, 4096, bytes, 0);
  clSetKernelArg(clCreateKernel(p, "run", 0), 0, sizeof b, &b);
}
//- k.cl
typedef struct { char kind; float4 pos; } Light;
kernel void run(global Light *l) { l[get_global_id(0)].pos.x += 1; }
`,
  "a renamed slot that is read": slots("float x; int id;", "float x; float key;", "o[i] = s[i].key;"),
  "another lane than the one that is reinterpreted": slots(
    "float x; int left, right; float w;",
    "float4 data;",
    "o[i] = s[i].data.y + as_int(s[i].data.z);",
  ),
  "a reinterpreted slot that has moved": slots(
    "int id; float x;",
    "float x; float id;",
    "o[i] = s[i].x + as_int(s[i].id);",
  ),
  "a fault after a reinterpreted slot": slots("int id; int n;", "float id; float n;", "o[as_int(s[i].id)] = s[i].n;"),
  "a reinterpreted slot of another width": slots(
    "double v; int n, m;",
    "float v; int k, n, m;",
    "o[i] = as_int(s[i].v);",
  ),
  "a number that the host assigns": slots("float x; float id;", "float x; int id;", "o[s[i].id] = 1;", "s[0].id = 3;"),
  "a number that a host's function converts": pair(
    `${struct("float x; float id;")}\nstatic float number(int i) { return (float)i; }`,
    struct("float x; int id;"),
    "o[s[i].id] = s[i].x;",
    "s[0].id = number(3);",
  ),
  "floats that the host copies into an array of floats": slots(
    "float v[3]; float k;",
    "int v[3]; float k;",
    "o[i] = s[i].v[0];",
    "float from[3] = {0}; memcpy(s[0].v, from, sizeof from);",
  ),
  "an array of integers against floats of the same name": slots("cl_uint v[3];", "float v[3];", "o[i] = s[i].v[1];"),
  "words that are too few": slots("cl_uint words[2];", "int n; float a, b;", "o[i] = s[i].a * s[i].n;"),
  "a bit-field that has swapped places": slots(
    "unsigned a : 4; unsigned : 28; unsigned b;",
    "uint b; uint a;",
    "o[i] = s[i].a;",
  ),
  "a member that is read whatever the size says": single(
    "typedef struct { cl_uint size; float gain; } Host;",
    "typedef struct { uint size; float gain; float bias; } Device;",
    "o[i] = d->gain * d->size + d->bias;",
  ),
  "an array of a record that the host has made longer": slots("float x, y, z, w;", "float x, y;", "o[i] = s[i].x;"),
};

const errorsIn = (project: string): string[] => findings(project).filter((each) => /^(error|warning)/.test(each));

test.each(Object.keys(CORRECT))("correct: %s", (name) => {
  expect(errorsIn(CORRECT[name] as string)).toEqual([]);
});

test.each(Object.keys(FAULTY))("faulty: %s", (name) => {
  expect(errorsIn(FAULTY[name] as string)).toContainEqual(expect.stringMatching(/^error layout-mismatch/));
});
