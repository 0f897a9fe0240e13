import { describe, expect, test } from "vitest";
import { check, twins } from "../support/project";

const OPENCL = "kernel void scale(global float *data, int count) {}";
const CUDA = 'extern "C" __global__ void scale(float *data, int count) {}';
const configured = (functions, rest = {}) => ({ "structlens.json": JSON.stringify({ functions, ...rest }) });
const outcome = (project) => {
  const { findings, summary } = check(project);
  return [`${summary.kernelsChecked} of ${summary.kernels}`, ...findings.map(({ code }) => code)];
};

const MAKE = { name: "gpu_kernel", makesKernel: { name: 1 } };
const SET = { name: "gpu_set", setsArgument: { kernel: 0, index: 1, size: 2, address: 3 } };
const C_API = `typedef struct gpu_k *gpu_k; typedef struct gpu_b *gpu_b;
  gpu_k gpu_kernel(void *gpu, const char *name); int gpu_set(gpu_k, int, unsigned long, const void *);\n`;

/** Each host gives `count` the type `COUNT`, through code that is out of sight. */
const HOSTS = {
  "C functions": {
    functions: [MAKE, SET],
    "a.c": `${C_API} void run(void *gpu, gpu_b data) { COUNT n = 3; gpu_k k = gpu_kernel(gpu, "scale");
      gpu_set(k, 0, sizeof data, &data); gpu_set(k, 1, sizeof n, &n); }`,
  },
  "a kernel in a member, and a wrapper of the project's own": {
    functions: [MAKE, SET],
    "a.c": `${C_API} struct App { gpu_k k; gpu_b data; };
      void open_app(struct App *app) { app->k = gpu_kernel(0, "scale"); }
      static void put(gpu_k k, int i, unsigned long size, const void *p) { gpu_set(k, i, size, p); }
      void run(struct App *app) { COUNT n = 3; put(app->k, 0, sizeof app->data, &app->data); put(app->k, 1, sizeof n, &n); }`,
  },
  "a kernel behind an address, in a header that is missing": {
    functions: [{ name: "gpu_kernel", makesKernel: { name: 0, kernel: 1 } }, SET],
    "a.c": `#include <gpu.h>\nvoid run(void *data) { COUNT n = 3; gpu_k k; gpu_kernel("scale", &k);
      gpu_set(k, 0, sizeof data, &data); gpu_set(k, 1, sizeof n, &n); }`,
  },
  "a kernel that is a number": {
    functions: [MAKE, SET],
    "a.c": `void run(void *data) { COUNT n = 3; int k = gpu_kernel(0, "scale");
      gpu_set(k, 0, sizeof data, &data); gpu_set(k, 1, sizeof n, &n); }`,
  },
  "a name that is computed": {
    functions: [{ name: "gpu_kernel", makesKernel: { name: "scale" } }, SET],
    "a.c": `${C_API} void run(char *name, gpu_b data) { COUNT n = 3; gpu_k k = gpu_kernel(0, name);
      gpu_set(k, 0, sizeof data, &data); gpu_set(k, 1, sizeof n, &n); }`,
  },
  "a class whose methods are only declared": {
    functions: [
      { name: "Task::Task", makesKernel: { name: 0 } },
      { name: "Task::set", setsArgument: { kernel: "this", index: 0, value: 1 } },
    ],
    "a.cpp": `struct Task { Task(const char *); template <class T> Task &set(int, const T &); };
      struct Table { void set(int, double); };
      void run(void *data, Table &table) { COUNT n = 3; Task task("scale"); task.set(0, data).set(1, n); table.set(1, 2.0); }`,
  },
  "a library's class in a member": {
    functions: [
      { name: "gpu::Task", makesKernel: { name: 0 } },
      { name: "Task::set", setsArgument: { kernel: "this", index: 0, value: 1 } },
    ],
    "a.cpp": `#include <gpu.hpp>\nstruct App { gpu::Task task; App() : task("scale") {}
      void run(void *data) { COUNT n = 3; task.set(0, data); task.set(1, n); } };`,
  },
  "one call with the name and all the arguments": {
    functions: [{ name: "launch", setsArguments: { kernel: 0, from: 2 } }],
    "a.cpp": `#include <gpu.hpp>\nvoid run(float *data) { COUNT n = 3; launch("scale", 64, data, n); }`,
  },
  "C# methods": {
    functions: [
      { name: "Device.Build", makesKernel: { name: 0 } },
      { name: "Put", setsArgument: { kernel: "this", index: 0, value: 1 } },
    ],
    "a.cs": `using Gpu; class App { Job job; void Open(Device device) { job = device.Build("scale"); }
      void Run(System.IntPtr data) { COUNT n = 3; job.Put(0, data); job.Put(1, n); } }`,
  },
  "a C# method with a list of objects": {
    functions: [{ name: "Runner.Go", setsArguments: { kernel: 0, from: 1 } }],
    "a.cs": `interface Runner { void Go(string name, params object[] args); }
      class App { void Run(Runner runner, System.IntPtr data) { COUNT n = 3; runner.Go("scale", data, n); } }`,
  },
};

describe.each([
  ["k.cl", OPENCL],
  ["k.cu", CUDA],
])("beside %s", (file, kernel) => {
  test.each(Object.entries(HOSTS))("the configuration rescues %s", (_, { functions, ...host }) => {
    const [[name, text]] = Object.entries(host);
    const project = (type) => ({ [file]: kernel, [name]: text.replace("COUNT", type) });
    expect(outcome(project("float"))).toEqual(["0 of 1"]);
    expect(outcome({ ...project("int"), ...configured(functions) })).toEqual(["1 of 1"]);
    expect(outcome({ ...project("float"), ...configured(functions) })).toEqual(["1 of 1", "argument-mismatch"]);
  });
});

test("a call that gives all the arguments may give too few", () => {
  const functions = [{ name: "launch", setsArguments: { kernel: 0, from: 1 } }];
  const project = {
    "k.cl": OPENCL,
    "a.c": 'void run(void *data) { launch("scale", data); }',
    ...configured(functions),
  };
  expect(check(project).findings.map(({ message }) => message)).toEqual([expect.stringContaining("1 ('count')")]);
});

test("argumentCount tells overloads apart, and api keeps a function to its own kernels", () => {
  const launch = { name: "launch", setsArguments: { kernel: 0, from: 1 } };
  const project = { "k.cl": OPENCL, "a.cpp": 'void run(void *data) { launch("scale", 64, data, 3); }' };
  const second = { name: "launch", setsArguments: { kernel: 0, from: 2 } };
  expect(outcome({ ...project, ...configured([{ ...launch, argumentCount: 3 }, second]) })).toEqual(["1 of 1"]);
  expect(outcome({ ...project, ...configured([{ ...second, api: "cuda" }]) })).toEqual(["0 of 1"]);
});

describe("an upload shows the twin of a type that nothing else would", () => {
  const kernel = "typedef struct { int id; float4 at; } Ray; kernel void trace(global Ray *rays) {}";
  const launch = { name: "launch", setsArguments: { kernel: 0, from: 1 } };
  const type = "struct Beam { int tag; float x, y, z, w; };";

  test.each([
    [{ data: 0, size: 1 }, "a.c", `${type} void run(struct Beam *b) { void *m = upload(b, 80); launch("trace", m); }`],
    [{ data: 1, buffer: 0 }, "a.c", `${type} void run(struct Beam *b) { void *m; upload(&m, b); launch("trace", m); }`],
    [
      { data: 0, buffer: "this" },
      "a.cpp",
      `#include <vector>\n${type} void run(std::vector<Beam> &b) { gpu::Memory m; m.upload(b); launch("trace", m); }`,
    ],
    [
      { data: 0 },
      "a.cs",
      `struct Beam { int tag; float x, y, z, w; }
       class App { void Run(Beam[] b) { var m = Gpu.upload(b); Gpu.launch("trace", m); } }`,
    ],
  ])("with %j in %s", (uploadsBuffer, name, text) => {
    const project = { "k.cl": kernel, [name]: text };
    expect(twins({ ...project, ...configured([launch]) })).toEqual([]);
    expect(twins({ ...project, ...configured([launch, { name: "upload", uploadsBuffer }]) })).toEqual([
      "Beam ~ Ray: diverge",
    ]);
  });
});

test.each([
  [{ functions: [{ name: "f" }] }, "It must have one of makesKernel"],
  [{ functions: [{ name: "f()", makesKernel: { name: 0 } }] }, "it must be a name such as"],
  [{ functions: [{ name: "f", makesKernel: { name: -1 } }] }, "the position of an argument"],
  [{ functions: [{ name: "f", makesKernel: { name: 0, kernel: "self" } }] }, '"this" or "result"'],
  [{ functions: [{ name: "f", setsArgument: { kernel: 0, index: 1 } }] }, 'either "value" or "address"'],
  [{ functions: [{ name: "f", makeKernel: { name: 0 } }] }, "makesKernel"],
  [{ languages: { "*.k": "opencl-c" } }, "opencl"],
  [{ loads: { "a.c": ["gone.cl"] } }, "gone.cl"],
])("%j is refused", (written, message) => {
  expect(() => check({ "structlens.json": JSON.stringify(written) })).toThrow(message);
});

describe("languages", () => {
  const host = `#include <CL/cl.h>
    void run(cl_program p, cl_mem m) { float n = 1; const char *path = "scale.kernel"; cl_kernel k = clCreateKernel(p, "scale", 0);
      clSetKernelArg(k, 0, sizeof m, &m); clSetKernelArg(k, 1, sizeof n, &n); }`;
  const withLanguages = (languages) => ({ "structlens.json": JSON.stringify({ languages }) });

  test("has files of any extension read, and a later pattern wins", () => {
    const project = { "scale.kernel": OPENCL, "a.host": host };
    expect(check(project).summary.files).toBe(0);
    const languages = { "*.host": "csharp", "*.kernel": "opencl", "a.host": "c" };
    expect(outcome({ ...project, ...withLanguages(languages) })).toEqual(["1 of 1", "argument-mismatch"]);
  });

  test("overrules an extension", () => {
    const project = { "k.cl": `${CUDA} void run() { scale<<<1, 1>>>(0, 1); }` };
    expect(outcome({ ...project, ...withLanguages({ "*.cl": "cuda" }) })).toEqual(["1 of 1"]);
  });
});
