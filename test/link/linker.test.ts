import { describe, expect, test } from "vitest";
import { check, findings } from "../support/project";

const ERROR = ["error argument-mismatch"];
const KERNELS = `
  kernel void scale(global float *data, int count, float factor) {}
  kernel void shift(global float *data, ulong offset) {}`;
const HEAD = "#include <CL/cl.h>\n#include <map>\n#include <memory>\n#include <string>\n#include <vector>\n";

/** Each `T` is the type that goes to the float of `scale`. */
function project(files, type) {
  const hosts = Object.entries(files).map(([name, text]) => [name, HEAD + text.replaceAll(/\bT\b/g, type)]);
  return { ...Object.fromEntries(hosts), "k.cl": KERNELS };
}

const TASK = `class Task { public: Task(cl_program p, const char *name); void set(int i, size_t n, const void *v);
  template <class V> void set(int i, const V &v) { set(i, sizeof v, &v); } cl_kernel k; };`;
const TASK_CODE = `#include "task.h"
  Task::Task(cl_program p, const char *name) { k = clCreateKernel(p, name, 0); }
  void Task::set(int i, size_t n, const void *v) { clSetKernelArg(k, i, n, v); }`;
const withTask = (host) => ({ "task.h": TASK, "task.cpp": TASK_CODE, "main.cpp": `#include "task.h"\n${host}` });

describe.each([
  ["float", []],
  ["double", ERROR],
])("with a %s, a kernel is followed", (type, expected) => {
  test.each([
    [
      "through smart pointers to two objects of one class",
      withTask(`struct App { std::unique_ptr<Task> a; std::shared_ptr<Task> b; void open(cl_program p); void go(T v, cl_ulong n); };
        void App::open(cl_program p) { a.reset(new Task(p, "scale")); b = std::make_shared<Task>(p, "shift"); }
        void App::go(T v, cl_ulong n) { a->set(2, v); b->set(1, n); }`),
    ],
    [
      "through a map",
      withTask(`std::map<std::string, Task *> tasks;
        void open(cl_program p) { tasks["fast"] = new Task(p, "scale"); tasks["slow"] = new Task(p, "shift"); }
        void go(T v) { tasks.at("fast")->set(2, v); }`),
    ],
    [
      "into a subclass, beside another",
      withTask(`struct A : Task { A(cl_program p) : Task(p, "scale") {} void go(T v) { set(2, v); } };
        struct B : Task { B(cl_program p) : Task(p, "shift") {} void go(cl_ulong n) { set(1, n); } };`),
    ],
    [
      "from a name that an object keeps",
      {
        "main.cpp": `struct Lazy { Lazy(const char *n) : name(n) {} void build(cl_program p) { k = clCreateKernel(p, name.c_str(), 0); }
            std::string name; cl_kernel k; };
          struct App { App() : a("scale"), b("shift") {} Lazy a, b; void go(T v) { clSetKernelArg(a.k, 2, sizeof v, &v); } };`,
      },
    ],
    [
      "from a name that is put together",
      {
        "main.cpp":
          'void go(cl_program p, T v) { load("k.cl"); std::string s = "sca"; s += "le"; clSetKernelArg(clCreateKernel(p, s.c_str(), 0), 2, sizeof v, &v); }',
      },
    ],
    [
      "out of a parameter, through a conversion",
      {
        "main.cpp": `struct Handle { cl_kernel raw; operator cl_kernel() const { return raw; } };
          void get(cl_program p, const char *name, Handle *out) { out->raw = clCreateKernel(p, name, 0); }
          void go(cl_program p, T v) { Handle a, b; get(p, "scale", &a); get(p, "shift", &b); clSetKernelArg(a, 2, sizeof v, &v); }`,
      },
    ],
    [
      "through a union with a tag",
      {
        "main.cpp": `struct Any { Any(float x) : f(x) { tag = 0; } Any(double x) : d(x) { tag = 1; } int tag; union { float f; double d; };
            void to(cl_kernel k, int i) { switch (tag) { case 0: clSetKernelArg(k, i, 4, &f); break; case 1: clSetKernelArg(k, i, 8, &d); } } };
          void put(cl_kernel k, int i, Any value) { value.to(k, i); }
          void go(cl_program p, T v) { put(clCreateKernel(p, "scale", 0), 2, v); }`,
      },
    ],
    [
      "with a counter that is passed by reference",
      {
        "main.cpp": `template <class V> void next(cl_kernel k, int &i, V v) { clSetKernelArg(k, i++, sizeof(V), &v); }
          void go(cl_program p, cl_mem m, T v) { cl_kernel k = clCreateKernel(p, "scale", 0); int i = 0; next(k, i, m); next(k, i, 1); next(k, i, v); }`,
      },
    ],
    [
      "through a global that each of two files fills and uses",
      {
        "state.h": "extern cl_kernel current;",
        "a.c":
          '#include "state.h"\nvoid make_a(cl_program p) { current = clCreateKernel(p, "scale", 0); } void a(T v) { clSetKernelArg(current, 2, sizeof v, &v); }',
        "b.c":
          '#include "state.h"\nvoid make_b(cl_program p) { current = clCreateKernel(p, "shift", 0); } void b(cl_ulong v) { clSetKernelArg(current, 1, sizeof v, &v); }',
      },
    ],
  ])("%s", (_how, files) => {
    expect(findings(project(files, type))).toEqual(expected);
  });
});

test.each([
  ["another file may replace it", { "other.cpp": '#include "task.h"\nvoid swap(Task &t) { t.k = fetch(); }' }],
  [
    "another file may make it another",
    { "other.cpp": '#include "task.h"\nvoid remake(Task &t, cl_program p) { t.k = clCreateKernel(p, "scale", 0); }' },
  ],
])("a member's kernel is not blamed where %s", (_why, others) => {
  const files = withTask(
    'struct App { App(cl_program p) : t(p, "shift") {} Task t; void go(int n) { t.set(1, n); } };',
  );
  expect(findings(project(files, ""))).toEqual(ERROR);
  expect(findings(project({ ...files, ...others }, ""))).toEqual([]);
});

describe("an argument that nothing sets", () => {
  const app = (rest) =>
    withTask(
      `struct App { App(cl_program p) : t(p, "shift") {} Task t; void go(cl_command_queue q, cl_mem m) { t.set(0, m); clEnqueueTask(q, t.k, 0, 0, 0); } ${rest} };`,
    );

  test("is an error", () => expect(findings(project(app(""), ""))).toEqual(ERROR));

  test.each([
    ["another method sets it", "void more(cl_ulong n) { t.set(1, n); }"],
    ["its index is not known", "void more(cl_ulong n) { t.set(slot(), n); }"],
    ["its type is a template's", "template <class V> void more(V v) { t.set(1, v); }"],
    ["a macro that is out of sight may set it", "void more() { SET_REST(t.k); }"],
  ])("is none where %s", (_why, rest) => expect(findings(project(app(rest), ""))).toEqual([]));

  test("is none where a pack of a template's types holds the rest", () => {
    const host = `template <class... A> void all(Task &t, A... a) { int i = 0; (t.set(i++, a), ...); }
      void run(Task &t, cl_command_queue q) { clEnqueueTask(q, t.k, 0, 0, 0); }
      template <class V> void go(cl_program p, cl_command_queue q, cl_mem m, V v) { Task t(p, "shift"); all(t, m, v); run(t, q); }`;
    expect(findings(project(withTask(host), ""))).toEqual([]);
  });

  test("is none where the callers of a library set them all", () => {
    const host = `class Shift { cl_kernel k; public: Shift(cl_program p) : k(clCreateKernel(p, "shift", 0)) {}
      void set(int i, size_t n, void *v) { clSetKernelArg(k, i, n, v); } void run(cl_command_queue q) { clEnqueueTask(q, k, 0, 0, 0); } };`;
    expect(findings(project({ "main.cpp": host }, ""))).toEqual([]);
  });
});

test("a fault is shown where the argument is chosen, however many callers hand the kernel down", () => {
  const host = `void fill(cl_kernel k, double v) {\n clSetKernelArg(k, 2, sizeof v, &v); }
    void a(cl_program p) { fill(clCreateKernel(p, "scale", 0), 1); }
    void b(cl_program p) { fill(clCreateKernel(p, "scale", 0), 2); }`;
  expect(check(project({ "main.cpp": host }, "")).findings).toMatchObject([{ line: 7 }]);
});

test.each([
  ["lower(values)...", []],
  ["values...", ["error layout-mismatch Box.x"]],
])("a launcher that packs %s shows the twin", (passed, expected) => {
  const files = {
    "k.cu": 'struct Box { float x, y; }; extern "C" __global__ void wrap(Box b) { use(b.y); }',
    "h.cpp": `#include <cuda.h>\nstruct Box { double x, y; }; struct Narrow { float a, b; }; Narrow lower(Box b) { return {1, 2}; }
      template <class... A> void go(CUfunction f, A... a) { void *p[] = {&a...}; cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, 0, p, 0); }
      template <class... A> void launch(CUfunction f, A... values) { go(f, ${passed}); }
      void run(CUmodule m, Box box) { CUfunction f; cuModuleGetFunction(&f, m, "wrap"); launch(f, box); }`,
  };
  expect(findings(files)).toEqual(expected);
});

test.each([
  ["cuts it at a member", "void go(Box *b) { send(b, offsetof(Box, own)); }", ["info layout-mismatch Box.own"]],
  [
    "copies it with a pitch",
    "void go(Box *b) { clEnqueueWriteBufferRect(q, m, 1, o, o, r, 8, 0, sizeof(Box), 0, b, 0, 0, 0); }",
    ["warning layout-mismatch Box.own"],
  ],
  ["only asserts an offset", 'static_assert(offsetof(Box, own) == 8, ""); Box b;', ["error layout-mismatch Box.own"]],
  ["takes all of it", "void go(Box *b) { send(b, sizeof(Box)); }", ["error layout-mismatch Box.own"]],
  [
    "has a form of it for the device",
    "struct BoxF { float x, y; }; BoxF lower(Box b); void go(Box b) { send(lower(b)); }",
    [],
  ],
])("where no launch can be followed, a host with a longer look-alike %s", (_what, code, expected) => {
  const files = {
    "k.cl": "typedef struct { float x, y; } Box; kernel void wrap(Box b) {}",
    "h.cpp": `#include <stddef.h>\nconst char *path = "k.cl"; struct Box { float x, y; double own; }; ${code}`,
  };
  expect(findings(files)).toEqual(expected);
});

test.each([
  ["offsetof(Table, own)", ["info layout-mismatch Table.own"]],
  ["sizeof *t", ["error layout-mismatch Table.own"]],
])("%s bytes of a longer record are passed", (size, expected) => {
  const files = {
    "k.cl": "typedef struct { ulong seed; uint mask, most; } Table; kernel void probe(Table t) {}",
    "h.c": `#include <CL/cl.h>\n#include <stddef.h>\ntypedef struct { cl_ulong seed; cl_uint mask, most; cl_mem own; } Table;
      void go(cl_program p, const Table *t) { clSetKernelArg(clCreateKernel(p, "probe", 0), 0, ${size}, t); }`,
  };
  expect(findings(files)).toEqual(expected);
});

test("an overload that nothing calls is not held against the kernels of its class", () => {
  const host = `struct Pair { cl_kernel k; Pair(cl_program p) : k(clCreateKernel(p, "shift", 0)) {}
    template <class V> void third(V v) { clSetKernelArg(k, 2, sizeof v, &v); } };`;
  expect(findings(project({ "main.cpp": host }, ""))).toEqual([]);
});

test("the parameters after one that cannot be read have no known places", () => {
  const files = {
    "k.cl": "kernel void f(int n, MORE_PARAMETERS(3), float last) {}",
    "h.c": `#include <CL/cl.h>\nvoid go(cl_program p, int n, double wide) { cl_kernel k = clCreateKernel(p, "f", 0);
      clSetKernelArg(k, 0, sizeof wide, &wide); clSetKernelArg(k, 2, sizeof n, &n); clSetKernelArg(k, 4, sizeof n, &n); }`,
  };
  const faults = check(files).findings.filter(({ code }) => code === "argument-mismatch");
  expect(faults).toMatchObject([{ message: expect.stringContaining("argument 0") }]);
});
