import { expect, test } from "vitest";
import { findings } from "../support/project";

/** Each program is correct, and has a fault once the first text is replaced with the second. */
test.each([
  [
    "one helper builds a kernel with two sets of options",
    `
//- k.cl
#ifdef WIDE
typedef double real;
#else
typedef float real;
#endif
kernel void scale(global real *x, real a) {}
//- h.c
#include <CL/cl.h>
cl_program load(const char *);
static cl_program make(const char *o) { cl_program p = load("k.cl"); clBuildProgram(p, 0, 0, o, 0, 0); return p; }
void run(cl_mem m) { float a = 1; double b = 1;
  cl_kernel k = clCreateKernel(make(NULL), "scale", 0), l = clCreateKernel(make("-DWIDE"), "scale", 0);
  clSetKernelArg(k, 1, sizeof a, &a); clSetKernelArg(l, 1, sizeof b, &b); }
`,
    'make(NULL), "scale", 0), l = clCreateKernel(make("-DWIDE"), "scale", 0)',
    'make("-DWIDE"), "scale", 0), l = k',
  ],
  [
    "a table holds the options",
    `
//- k.cl
#ifdef WIDE
typedef double real;
#else
typedef float real;
#endif
typedef struct { real x, y; } P;
kernel void scale(global P *x) { x[1].x = 1; }
//- h.c
#include <CL/cl.h>
typedef struct { float x, y; } P; P all[4];
void run(cl_program p, int i) { const char *f = "k.cl"; static const char *o[] = {"", "-DWIDE"}; clBuildProgram(p, 0, 0, o[i], 0, 0); }
`,
    '{"", "-DWIDE"}; clBuildProgram(p, 0, 0, o[i]',
    '{"-DWIDE"}; clBuildProgram(p, 0, 0, *o',
  ],
  [
    "a message tells of an option",
    `
//- k.cl
#ifdef WIDE
typedef double real;
#else
typedef float real;
#endif
typedef struct { real x, y; } P;
kernel void scale(global P *x) { x[1].x = 1; }
//- h.c
#include <CL/cl.h>
#include <stdio.h>
typedef struct { float x, y; } P; P all[4];
void usage(void) { puts("rebuild with -DWIDE for doubles"); }
void run(cl_program p) { const char *f = "k.cl"; clBuildProgram(p, 0, 0, "-cl-mad-enable", 0, 0); }
`,
    '"-cl-mad-enable"',
    '"-DWIDE"',
  ],
  [
    "a function chooses the options",
    `
//- k.cl
#ifdef WIDE
typedef double real;
#else
typedef float real;
#endif
kernel void scale(global real *x, real a) { x[1] = a; }
//- h.c
#include <CL/cl.h>
static const char *options(int wide) { if (!wide) return ""; return "-DWIDE"; }
void run(cl_program p) { const char *f = "k.cl"; float a; clBuildProgram(p, 0, 0, options(0), 0, 0); clSetKernelArg(clCreateKernel(p, "scale", 0), 1, sizeof a, &a); }
`,
    'if (!wide) return ""; ',
    "",
  ],
  [
    "the options may be overwritten",
    `
//- k.cl
#ifdef WIDE
typedef double real;
#else
typedef float real;
#endif
kernel void scale(global real *x, real a) { x[1] = a; }
//- h.c
#include <CL/cl.h>
void run(cl_program p, int fp64) { const char *f = "k.cl"; const char *o = "-DWIDE"; if (!fp64) o = ""; float a; clBuildProgram(p, 0, 0, o, 0, 0);
 cl_kernel k = clCreateKernel(p, "scale", 0); if (fp64) return; clSetKernelArg(k, 1, sizeof a, &a); }
`,
    ' if (!fp64) o = "";',
    "",
  ],
  [
    "a list of flags allows pointers in an argument",
    `
//- k.cl
typedef struct { global float *p; int n; } Span;
kernel void scale(Span s) { s.p[0] = s.n; }
//- compile_flags.txt
-xcl
-cl-std=CL2.0
`,
    "CL2.0",
    "CL1.2",
  ],
  [
    "a Makefile compiles the kernel",
    `
//- k.cl
#if __OPENCL_C_VERSION__ >= 200
typedef struct { int a; long n; } C;
#else
typedef struct { int a; int n; } C;
#endif
kernel void s(global C *l) { l[1].n = l[0].a; }
//- h.c
#include <CL/cl.h>
typedef struct { cl_int a; cl_long n; } C; C all[2];
void run(cl_program p) { clCreateKernel(p, "s", 0); }
//- Makefile
k.spv: k.cl
	clang -cl-std=CL2.0 --target=spirv64 -c k.cl -o k.spv
`,
    "CL2.0",
    "CL1.2",
  ],
  [
    "an #error refuses the default architecture",
    `
//- k.cu
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#error needs Ampere
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
typedef short w_t;
#else
typedef float w_t;
#endif
struct Edge { w_t w; short to; };
static_assert(sizeof(Edge) == 4, "");
__global__ void k(Edge *e) { e[threadIdx.x].to = 1; }
void run(Edge *e, Edge *h) { cudaMemcpy(e, h, 8 * sizeof(Edge), cudaMemcpyHostToDevice); k<<<1, 8>>>(e); }
`,
    ">= 800",
    ">= 900",
  ],
  [
    "a class is linked with code for Linux",
    `
//- k.cl
typedef struct { long t; int v; } Sample;
kernel void sum(global Sample *y) { y[1].v = y[0].t; }
//- src/gpu.hpp
#include <CL/cl.h>
namespace app { struct Sample { long t; int v; }; class Gpu { public: void up(Sample *); cl_context c; cl_program p; }; }
//- src/gpu.cpp
#include "gpu.hpp"
namespace app {
  void
  Gpu::up(Sample *l) {
    cl_kernel k = clCreateKernel(p, "sum", 0); cl_mem b = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, 2 * sizeof(Sample), l, 0); clSetKernelArg(k, 0, sizeof b, &b); }
}
//- src/main.cpp
#include "gpu.hpp"
#include <sys/timerfd.h>
int main() { app::Gpu g; g.up(0); }
`,
    "sys/timerfd.h",
    "stdio.h",
  ],
  [
    "a library holds code for Linux",
    `
//- k.cl
typedef struct { long t; int v; } Sample;
kernel void sum(global Sample *y) { y[1].v = y[0].t; }
//- gpu.c
#include <CL/cl.h>
typedef struct { long t; int v; } Sample;
void up(cl_context c, cl_program p, Sample *l) { cl_kernel k = clCreateKernel(p, "sum", 0); cl_mem b = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, 2 * sizeof(Sample), l, 0); clSetKernelArg(k, 0, sizeof b, &b); }
//- io.c
#include <sys/epoll.h>
int wait_io(void) { return 0; }
//- CMakeLists.txt
add_library(x SHARED gpu.c io.c)
`,
    "gpu.c io.c",
    "gpu.c",
  ],
  [
    "a function asserts the data model",
    `
//- k.cl
typedef struct { long t; int v; } Sample;
kernel void sum(global Sample *y) { y[1].v = y[0].t; }
//- gpu.c
#include <CL/cl.h>
typedef struct { long t; int v; } Sample; Sample all[2]; const char *f = "k.cl";
int main(void) { _Static_assert(sizeof(long) == sizeof(cl_long), "LP64 only"); }
`,
    "sizeof(long) ==",
    "sizeof(long long) ==",
  ],
  [
    "an assertion is in code that MSVC refuses",
    `
//- a.c
#include <stdint.h>
struct __attribute__((packed)) H { uint8_t a : 4; uint16_t b : 12; uint32_t c; };
_Static_assert(sizeof(struct H) == 6, "wire");
`,
    "== 6",
    "== 5",
  ],
  [
    "a Windows header is spelled in another case",
    `
//- a.c
#pragma comment(lib, "ws2_32.lib")
#include <WinSock2.h>
struct H { unsigned long a; wchar_t b[2]; };
_Static_assert(sizeof(struct H) == 8, "wire");
`,
    "WinSock2",
    "stddef",
  ],
  [
    "a handle is replaced through a reference",
    `
//- k.cl
kernel void a(global int *x, int n) {}
kernel void b(global int *x, float n) {}
//- h.cpp
#include <CL/cl.h>
#include <utility>
const char *f = "k.cl"; void remake(cl_kernel *k, const char *n); void remake2(cl_kernel &k);
void run(cl_program p) { cl_kernel k = clCreateKernel(p, "a", 0), l = clCreateKernel(p, "b", 0); float x = 1; int n = 1;
  std::swap(k, l); clSetKernelArg(k, 1, 4, &x); clSetKernelArg(l, 1, 4, &n);
  cl_kernel m = clCreateKernel(p, "a", 0); remake(&m, "b"); clSetKernelArg(m, 1, 4, &x);
  cl_kernel o = clCreateKernel(p, "a", 0); remake2(o); clSetKernelArg(o, 1, 4, &x); }
`,
    "cl_kernel &k",
    "cl_kernel k",
  ],
  [
    "kernels share an array of arguments",
    `
//- k.cu
#include <cuda_runtime.h>
__global__ void one(float *x) {}
__global__ void two(float *x, int n) {}
__global__ void three(float *x, float v) {}
void run(float *x) { int n = 1; float v = 2; void *args[] = {&x, &n}; cudaLaunchKernel((void *)two, 1, 1, args, 0, 0); cudaLaunchKernel((void *)one, 1, 1, args, 0, 0);
  args[1] = &v; cudaLaunchKernel((void *)three, 1, 1, args, 0, 0); }
`,
    ", int n) {}\n__global__ void three(float *x, float v)",
    ") {}\n__global__ void three(float *x)",
  ],
  [
    "a float's bits are passed on purpose",
    `
//- k.cl
kernel void fill(global uint *x, uint pattern) { x[0] = pattern; }
kernel void seed(global float *x, uint word) { x[0] = as_float(word); }
//- h.c
#include <CL/cl.h>
const char *f = "k.cl";
void run(cl_program p) { float v = 1; clSetKernelArg(clCreateKernel(p, "seed", 0), 1, sizeof v, &v); clSetKernelArg(clCreateKernel(p, "fill", 0), 1, sizeof(cl_uint), (const cl_uint *)&v); }
`,
    "as_float(word)",
    "word",
  ],
  [
    "a buffer is kept in a pointer to its elements",
    `
//- k.cl
kernel void a(global int *x, global int *y) {}
//- h.c
#include <CL/cl.h>
#include <stdint.h>
const char *f = "k.cl";
void run(cl_program p, cl_mem m, int64_t fromJava) { cl_kernel k = clCreateKernel(p, "a", 0); uintptr_t v = (uintptr_t)m; float *d = (float *)m;
  clSetKernelArg(k, 0, sizeof v, &v); clSetKernelArg(k, 1, sizeof(cl_mem), &d); }
`,
    "(float *)m",
    "malloc(4)",
  ],
  [
    "a variable has a template's type",
    `
//- k.cu
template <class T> __global__ void gate(T *x, float least) {}
template <class T> void run(T *x) { T least = 0; void *args[] = {&x, &least}; cudaLaunchKernel((void *)gate<T>, 1, 1, args, 0, 0); }
`,
    "T least = 0",
    "auto least = 1",
  ],
])("%s", (_name, project, right, wrong) => {
  const alarms = (text) => findings(text).filter((finding) => /^(error|warning)/.test(finding));
  expect(alarms(project)).toEqual([]);
  expect(alarms(project.replace(right, wrong))).not.toEqual([]);
});
