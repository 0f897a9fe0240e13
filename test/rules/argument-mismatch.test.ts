import { describe, expect, test } from "vitest";
import { check, findings, twins } from "../support/project";

const ERROR = ["error argument-mismatch"];
const KERNELS = `
  kernel void scale(global float *data, int count, float factor) {}
  kernel void shift(global float *data, ulong offset) {}
  kernel void reduce(global float *data, local float *scratch, float4 bias) {}`;
const project = (host, kernels = KERNELS, file = "main.cpp") => ({
  [file]: `#include <CL/opencl.hpp>\nconst char *path = "k.cl";\n${host}`,
  "k.cl": kernels,
});
const launching = (name, code) =>
  project(`void run(cl_program p, cl_mem m, int n, float f, double d, size_t size, float *host, bool flag) {
    cl_kernel k = clCreateKernel(p, "${name}", 0); ${code} }`);

describe("clSetKernelArg", () => {
  test.each([
    ["an index past the last", "scale", "clSetKernelArg(k, 3, sizeof n, &n);"],
    ["a wider integer", "scale", "clSetKernelArg(k, 1, sizeof size, &size);"],
    ["a double for a float", "scale", "clSetKernelArg(k, 2, sizeof d, &d);"],
    ["half of a double", "scale", "clSetKernelArg(k, 2, sizeof(float), &d);"],
    ["a float for an integer", "scale", "clSetKernelArg(k, 1, sizeof f, (void *)&f);"],
    ["more than the variable holds", "shift", "clSetKernelArg(k, 1, sizeof(cl_ulong), &n);"],
    ["a buffer for a value", "shift", "clSetKernelArg(k, 1, sizeof m, &m);"],
    ["a value for a buffer", "scale", "clSetKernelArg(k, 0, sizeof size, &size);"],
    ["a host pointer for a buffer", "scale", "clSetKernelArg(k, 0, sizeof host, &host);"],
    ["a buffer without its address", "scale", "clSetKernelArg(k, 0, sizeof m, m);"],
    ["a buffer's length as its size", "scale", "clSetKernelArg(k, 0, 16 * sizeof(float), &m);"],
    ["a buffer for local memory", "reduce", "clSetKernelArg(k, 1, sizeof m, &m);"],
    ["local memory for a buffer", "reduce", "clSetKernelArg(k, 0, 256, NULL);"],
    ["three floats for a float4", "reduce", "float v[3]; clSetKernelArg(k, 2, sizeof v, v);"],
    ["integers for a float4", "reduce", "cl_int4 v; clSetKernelArg(k, 2, sizeof v, &v);"],
    [
      "a counted index",
      "scale",
      "int i = 0; clSetKernelArg(k, i++, sizeof m, &m); clSetKernelArg(k, i++, sizeof f, &f);",
    ],
    ["an enumerator", "scale", "enum { DATA, COUNT }; clSetKernelArg(k, COUNT, sizeof f, &f);"],
    ["a loop", "scale", "cl_mem all[2]; for (int i = 0; i < 2; i++) clSetKernelArg(k, i, sizeof(cl_mem), &all[i]);"],
    [
      "a lambda",
      "scale",
      "int i = 1; auto set = [&](auto v) { clSetKernelArg(k, i++, sizeof v, &v); }; set(n); set(d);",
    ],
    [
      "one that is never set",
      "shift",
      "clSetKernelArg(k, 0, sizeof m, &m); clEnqueueNDRangeKernel(q, k, 1, 0, &size, 0, 0, 0, 0);",
    ],
  ])("reports %s", (_what, name, code) => {
    expect(findings(launching(name, code))).toEqual(ERROR);
  });

  test.each([
    ["an unsigned for a signed", "scale", "cl_uint u = 1; clSetKernelArg(k, 1, sizeof u, &u);"],
    ["a null buffer", "scale", "clSetKernelArg(k, 0, sizeof(cl_mem), NULL);"],
    ["local memory", "reduce", "clSetKernelArg(k, 1, n * sizeof(float), NULL);"],
    ["an array for a vector", "reduce", "float v[4]; clSetKernelArg(k, 2, sizeof v, v);"],
    [
      "members for a vector",
      "reduce",
      "struct { float x, y, z, w; } v; clSetKernelArg(k, 2, sizeof(cl_float4), &v.x);",
    ],
    ["a run of members", "reduce", "struct { float r, g, b, a; } v; clSetKernelArg(k, 2, 4 * sizeof(float), &v.r);"],
    [
      "handles that are swapped",
      "scale",
      'cl_kernel o = clCreateKernel(p, "shift", 0); std::swap(k, o); clSetKernelArg(k, 1, sizeof size, &size);',
    ],
    ["a reference to a converted copy", "scale", "const float &r = d; clSetKernelArg(k, 2, sizeof r, &r);"],
    ["a name that a condition hides", "scale", "if (float d = f) clSetKernelArg(k, 2, sizeof d, &d);"],
    ["a name that a binding hides", "scale", "{ auto [d, e] = both(); clSetKernelArg(k, 2, sizeof d, &d); }"],
    [
      "a handle that is reused",
      "scale",
      'k = clCreateKernel(p, "shift", 0); clSetKernelArg(k, 1, sizeof size, &size);',
    ],
    [
      "a handle that may be another",
      "scale",
      'if (flag) k = clCreateKernel(p, "shift", 0); if (flag) clSetKernelArg(k, 1, sizeof size, &size);',
    ],
    ["a handle that is replaced out of sight", "scale", "replace(&k); clSetKernelArg(k, 1, sizeof size, &size);"],
    ["an index that a branch moves", "scale", "int i = 1; if (flag) i++; clSetKernelArg(k, i, sizeof f, &f);"],
    [
      "a branch for each build",
      "scale",
      "if (flag) clSetKernelArg(k, 2, sizeof d, &d); else clSetKernelArg(k, 2, sizeof f, &f);",
    ],
    [
      "a test of the runtime",
      "scale",
      "int e = clSetKernelArg(k, 9, sizeof n, &n); expect(e == CL_INVALID_ARG_INDEX);",
    ],
    [
      "arguments that are set out of sight",
      "shift",
      "prepare(k); clEnqueueNDRangeKernel(q, k, 1, 0, &size, 0, 0, 0, 0);",
    ],
  ])("accepts %s", (_what, name, code) => {
    expect(findings(launching(name, code))).toEqual([]);
  });

  test("the low part of a wider integer is a note", () => {
    expect(findings(launching("scale", "clSetKernelArg(k, 1, sizeof(int), &size);"))).toEqual([
      "info argument-mismatch",
    ]);
  });

  test("an over-read needs no kernel", () => {
    const host = "void set(cl_kernel k, int n) { clSetKernelArg(k, 0, sizeof(cl_ulong), &n); }";
    expect(check(project(host)).findings[0].message).toMatch(/reads 8 bytes from a 4-byte integer \('n'\)/);
  });

  test("doubles in a buffer of floats are a warning", () => {
    const code = "double all[4]; m = clCreateBuffer(c, 0, sizeof all, all, 0); clSetKernelArg(k, 0, sizeof m, &m);";
    expect(findings(launching("scale", code))).toEqual(["warning argument-mismatch"]);
  });

  test("a parameter that the build may add is not held against the host", () => {
    const host = `void run(cl_program p, int n, bool wide) { clBuildProgram(p, 0, 0, wide ? "-DWIDE" : "", 0, 0);
      cl_kernel k = clCreateKernel(p, "f", 0); if (wide) clSetKernelArg(k, 1, sizeof n, &n); }`;
    expect(findings(project(host, "kernel void f(global int *a\n#ifdef WIDE\n, int b\n#endif\n) {}"))).toEqual([]);
  });
});

describe.each([
  ["float", []],
  ["double", ERROR],
])("with a %s, a handle is followed", (type, expected) => {
  test.each([
    [
      "through a member",
      `struct App { cl_kernel a, b; };
       void open(App *app, cl_program p) { app->a = clCreateKernel(p, "scale", 0); app->b = clCreateKernel(p, "shift", 0); }
       void run(App *app, T v) { cl_kernel k = app->a; clSetKernelArg(k, 2, sizeof v, &v); }`,
    ],
    [
      "through a global array",
      `static cl_kernel all[2];
       void open(cl_program p) { all[0] = clCreateKernel(p, "shift", 0); all[1] = clCreateKernel(p, "scale", 0); }
       void run(T v) { clSetKernelArg(all[1], 2, sizeof v, &v); }`,
    ],
    [
      "through wrappers",
      `static cl_kernel make(cl_program p, const char *name) { cl_kernel k = clCreateKernel(p, name, 0); if (!k) exit(1); return k; }
       static void set(cl_kernel k, int i, size_t size, const void *v) { check(clSetKernelArg(k, i, size, v)); }
       void run(cl_program p, T v) { set(make(p, "scale"), 2, sizeof v, &v); }`,
    ],
    [
      "through a recursive template",
      `inline void setAll(cl_kernel, int) {}
       template <class A, class... R> void setAll(cl_kernel k, int i, const A &a, const R &...r) { clSetKernelArg(k, i, sizeof(A), &a); setAll(k, i + 1, r...); }
       void run(cl_program p, cl_mem m, T v) { cl_kernel k = clCreateKernel(p, "scale", 0); setAll(k, 0, m, 3, v); }`,
    ],
    [
      "through a fold",
      `template <class... A> void setAll(cl::Kernel &k, A &&...a) { int i = 0; (k.setArg(i++, a), ...); }
       void run(cl::Program p, cl::Buffer m, T v) { cl::Kernel k(p, "scale"); setAll(k, m, 3, v); }`,
    ],
    [
      "through a class of the project's own",
      `class Task { public: Task(cl_program p, const char *name) : k(clCreateKernel(p, name, 0)) {}
         template <class V> void set(int i, V v) { clSetKernelArg(k, i, sizeof(V), &v); } private: cl_kernel k; };
       void run(cl_program p, T v) { Task a(p, "scale"), b(p, "shift"); a.set(2, v); }`,
    ],
    [
      "from a constructor to a method",
      `class Filter { cl::Kernel k; T factor; public: Filter(cl::Program &p) : k(p, "scale") {} void run(); };
       void Filter::run() { k.setArg(2, factor); }`,
    ],
    ["into a functor", 'void run(cl::Program p) { cl::KernelFunctor<cl::Buffer, int, T> f(p, "scale"); }'],
    [
      "into a functor that is made from a kernel",
      'void run(cl::Program p) { auto f = cl::make_kernel<cl::Buffer &, int, T>(cl::Kernel(p, "scale")); }',
    ],
  ])("%s", (_how, host) => {
    expect(findings(project(`typedef ${type} T;\n${host}`))).toEqual(expected);
  });

  test("through a wrapper in another file", () => {
    const host = `void run(cl_program p, ${type} v) { cl_kernel k = clCreateKernel(p, "scale", 0); set_arg(k, 2, sizeof v, &v); }`;
    const wrapper =
      "#include <CL/cl.h>\nint set_arg(cl_kernel k, int i, size_t n, void *v) { return clSetKernelArg(k, i, n, v); }";
    expect(findings({ ...project(host), "util.cpp": wrapper })).toEqual(expected);
  });
});

test("a kernel is found in literals that part after its keyword", () => {
  const host = `#include <CL/cl.h>
    const char *text = "kernel \\n" "void f(int n) {}";
    void run(cl_program p, float v) { clSetKernelArg(clCreateKernel(p, "f", 0), 0, sizeof v, &v); }`;
  expect(findings({ "main.c": host })).toEqual(ERROR);
});

test("a functor needs a type for each parameter", () => {
  expect(findings(project('void run(cl::Program p) { cl::KernelFunctor<cl::Buffer, int> f(p, "scale"); }'))).toEqual(
    ERROR,
  );
});

test("a type is paired through a member and a wrapper", () => {
  const host = `struct Body { int id; double x; }; struct App { cl_kernel k; cl_mem bodies; };
    void open(App &app, cl_program p, int n) { app.k = clCreateKernel(p, "step", 0); app.bodies = clCreateBuffer(c, 0, n * sizeof(Body), 0, 0); }
    static void pass(cl_kernel k, int i, cl_mem m) { clSetKernelArg(k, i, sizeof m, &m); }
    void run(App &app) { pass(app.k, 0, app.bodies); }`;
  const kernel = "typedef struct { int a; float b; } item; kernel void step(global item *items) { items[1].b = 0; }";
  expect(twins(project(host, kernel))).toEqual(["Body ~ item: diverge"]);
});

describe("CUDA", () => {
  const KERNEL = 'extern "C" __global__ void axpy(float a, float *x, size_t n) {}';
  const driving = (code) => ({
    "k.cu": KERNEL,
    "main.cpp": `#include <cuda.h>\n#include <vector>
      void run(CUmodule m, float a, double wide, CUdeviceptr x, size_t n, int small) {
        CUfunction f; cuModuleGetFunction(&f, m, "axpy"); void **extra = 0; ${code}
        cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, 0, ARGS, extra); }`.replace(
      "ARGS",
      code.includes("vector") ? "args.data()" : "args",
    ),
  });

  test.each([
    ["void *args[] = {&a, &x, &n};", []],
    ["void *args[] = {&a, &x, &n, NULL};", []],
    ["void *args[] = {&wide, &x, &n};", ERROR],
    ["void *args[] = {&a, &small, &n};", ERROR],
    ["void *args[] = {&a, &x};", ERROR],
    ["float *data = find(); void *args[] = {&a, data, &n};", ERROR],
    ["void *args[] = {&a, &x, &n, &n};", ["warning argument-mismatch"]],
    ["void *args[3]; args[0] = &a; args[1] = &x; args[2] = &small;", ERROR],
    ["std::vector<void *> args = {&a, &x, &small};", ERROR],
    ["std::vector<void *> args = {&a, &x}; args.push_back(&n);", []],
    ["cuMemAlloc(&x, 64); void *args[] = {&a, (void *)x, &n};", ERROR],
    [
      "void **args = 0; struct { float a; CUdeviceptr x; size_t n; } all; void *list[] = {P, &all, S, &n, E}; extra = list;",
      [],
    ],
    [
      "void **args = 0; struct { float a; CUdeviceptr x; int n; } all; void *list[] = {P, &all, S, &n, E}; extra = list;",
      ERROR,
    ],
  ])("%s", (code, expected) => {
    expect(findings(driving(code))).toEqual(expected);
  });

  test.each([
    ["float", []],
    ["double", ERROR],
  ])("a template is launched as <%s>", (type, expected) => {
    const file = `template <class T> __global__ void fill(T *out, T value) {}
      void run(void *out, float value) { void *args[] = {&out, &value}; cudaLaunchKernel((void *)fill<${type}>, 1, 1, args, 0, 0); }`;
    expect(findings({ "k.cu": file })).toEqual(expected);
  });
});

test("setArg converts to the type that it is told", () => {
  const project = (call) => ({
    "k.cl": "kernel void k(float a) {}",
    "h.cpp": `#include <CL/opencl.hpp>\nvoid f(cl::Program p) { cl::Kernel k(p, "k"); k.${call}; }`,
  });
  expect(findings(project("setArg<float>(0, 1)"))).toEqual([]);
  expect(findings(project("setArg<double>(0, 1.f)"))).toEqual(["error argument-mismatch"]);
});

test.each(["Params p", "float *x, int2 size"])("a packed block may be grouped as (%s)", (parameters) => {
  const types = "struct Params { float *x; int w, h; };";
  const project = {
    "k.cu": `${types} extern "C" __global__ void k(${parameters}) {}`,
    "h.cpp": `#include <cuda.h>\n${types} void f(CUmodule m, Params p, size_t n) {
      CUfunction k; cuModuleGetFunction(&k, m, "k");
      void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &p, CU_LAUNCH_PARAM_BUFFER_SIZE, &n, CU_LAUNCH_PARAM_END};
      cuLaunchKernel(k, 1, 1, 1, 1, 1, 1, 0, 0, 0, extra); }`,
  };
  expect(findings(project)).toEqual([]);
});
