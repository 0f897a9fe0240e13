import { expect, test } from "vitest";
import { launchProject } from "../support/launch-project";
import { check, findings } from "../support/project";
import { versionOf } from "../support/versions";

test.each([
  [
    "a table of names and handles that one loop fills",
    "c",
    `static struct { int id; const char *name; cl_kernel k; } all[] = {{0, "scale", NULL}, {1, "shift", NULL}};
      void make(int from, int to) { for (int i = from; i < to; i++) all[i].k = MAKE(all[i].name); }
      void go(cl_ulong n) { SET(all[ [[1|0]] ].k, 1, n); }`,
  ],
  [
    "a table with designators",
    "c",
    `enum { SCALE, SHIFT }; static const struct { int id; const char *name; } names[] = {[SHIFT] = {.name = "shift"}, [SCALE] = {.name = "scale"}};
      static cl_kernel all[2]; void make(int n) { for (int i = 0; i < n; i++) all[i] = MAKE(names[i].name); }
      void go(cl_ulong n) { SET(all[ [[SHIFT|SCALE]] ], 1, n); }`,
  ],
  [
    "a vector that a loop over the names appends to",
    "cpp",
    `std::string names[] = {"scale", "shift"}; int total = 2; std::vector<cl_kernel> all;
      void make() { for (int i = 0; i < total; i++) all.push_back(MAKE(names[i].c_str())); }
      void go(cl_ulong n) { SET(all[ [[1|0]] ], 1, n); }`,
  ],
  [
    "a loop over a list of kernels",
    "cpp",
    'void go(cl_ulong n) { for (cl_kernel k : {MAKE("shift"), MAKE([["shift"|"scale"]])}) SET(k, 1, n); }',
  ],
  [
    "an array that is allocated on some ways only",
    "c",
    `cl_kernel *all; static void make(const char *name, cl_kernel *to) { *to = MAKE(name); }
      void open(int id) { if (id == 0) all = calloc(8, sizeof *all); make("shift", &all[id]); }
      void go(int id, [[cl_ulong|int]] n) { SET(all[id], 1, n); }`,
  ],
  [
    "a name that a function gives",
    "cpp",
    `static std::string nameOf(int mode) { switch (mode) { case 0: return ""; default: return "shift"; } }
      void go(int mode, [[cl_ulong|int]] n) { SET(MAKE(nameOf(mode).c_str()), 1, n); }`,
  ],
  [
    "a name that is formatted",
    "c",
    'void go([[cl_ulong|int]] n) { char name[32]; snprintf(name, sizeof name, "sh%s", "ift"); SET(MAKE(name), 1, n); }',
  ],
  [
    "a name that is joined from a member",
    "cpp",
    `struct Job { Job() : stem("sh") {} std::string stem; void go([[cl_ulong|int]] n) { SET(MAKE((stem + "ift").c_str()), 1, n); } };`,
  ],
  [
    "an index that a template counts up",
    "cpp",
    `template <int at> void each(cl_kernel) {}
      template <int at, class V, class... Rest> void each(cl_kernel k, V v, Rest... rest) { SET(k, at, v); each<at + 1>(k, rest...); }
      void go([[cl_ulong|int]] n) { each<0>(MAKE("shift"), mem, n); }`,
  ],
  [
    "a map whose keys are constants",
    "cpp",
    `static const std::string SHIFT = "shift", SCALE = "scale"; std::map<std::string, cl_kernel> all;
      void make() { all[SHIFT] = MAKE("shift"); all[SCALE] = MAKE("scale"); } void go(cl_ulong n) { SET(all[ [[SHIFT|SCALE]] ], 1, n); }`,
  ],
  [
    "a table whose names are also printed",
    "c",
    `static struct { char name[16]; cl_kernel k; } all[] = {{"scale"}, {"shift"}};
      void make(int n) { for (int i = 0; i < n; i++) { note("making %s", all[i].name); all[i].k = MAKE(all[i].name); } }
      void go(cl_ulong n) { SET(all[ [[1|0]] ].k, 1, n); }`,
  ],
  [
    "a factory whose default argument is in its prototype",
    "cpp",
    `//- task.h
      struct Task { Task(const char *name, int flags = 0); cl_kernel k; }; struct Pool { Task *make(int id, int flags = 0); };
      //- task.cpp
      #include "task.h"
      Task::Task(const char *name, int flags) { k = MAKE(name); } Task *Pool::make(int id, int flags) { return new Task(id ? "shift" : "scale"); }
      //- main.cpp
      #include "task.h"
      void go(Pool &pool, [[cl_ulong|int]] n) { Task *quad = pool.make(0, 1), *task = pool.make(1); SET(task->k, 1, n); }`,
  ],
  [
    "a kernel that is allocated",
    "cpp",
    `#include <CL/cl.hpp>
      struct Job { cl::Kernel *k; void make(cl::Program p) { k = new cl::Kernel(p, "shift"); } void go([[cl_ulong|int]] n) { k->setArg(1, n); } };`,
  ],
  [
    "a list of pairs",
    "cpp",
    `typedef std::vector<std::pair<size_t, const void *>> Arguments;
      void call(cl_kernel k, const Arguments &all) { for (size_t i = 0; i < all.size(); i++) clSetKernelArg(k, i, all[i].first, all[i].second); }
      void go([[cl_ulong|int]] n) { Arguments all; all.push_back(std::make_pair(sizeof mem, &mem)); all.push_back({sizeof n, &n}); call(MAKE("shift"), all); }`,
  ],
  [
    "a braced list of objects that keep a size and an address",
    "cpp",
    `struct Any { size_t size; const void *at; template <class V> Any(const V &v) : size(sizeof v), at(&v) {} };
      void call(cl_kernel k, std::initializer_list<Any> all) { int i = 0; for (auto &each : all) clSetKernelArg(k, i++, each.size, each.at); }
      void go([[cl_ulong|int]] n) { call(MAKE("shift"), {mem, n}); }`,
  ],
  [
    "a member that its declaration names",
    "cpp",
    `struct Task { Task(const char *name) { k = MAKE(name); } cl_kernel k; };
      struct App { Task a{"shift"}, b{"scale"}; void go([[cl_ulong|int]] n) { SET(a.k, 1, n); } };`,
  ],
  [
    "Boost.Compute",
    "cpp",
    `#include <boost/compute.hpp>
      void go(boost::compute::program p, boost::compute::buffer b, [[cl_ulong|int]] n) { p.create_kernel("shift").set_args(b, n); }`,
  ],
  [
    "a block of bytes that a template packs",
    "cu",
    `struct Task { CUfunction k; char block[64]; void open(const char *name) { k = get(name); }
        int pack(int at) { return at; }
        template <class V, class... Rest> int pack(int at, V v, Rest... rest) {
          at = (at + alignof(V) - 1) / alignof(V) * alignof(V); memcpy(block + at, &v, sizeof v); return pack(at + sizeof v, rest...); }
        template <class... All> void call(All... all) { send(pack(0, all...)); }
        void send(size_t size) { void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, block, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
          cuLaunchKernel(k, 1, 1, 1, 1, 1, 1, 0, 0, 0, extra); } };
      struct App { Task a, b; void open() { a.open("scale"); b.open("shift"); } void go(int n, float f) { a.call(data, n[[, f|]]); } };`,
  ],
  [
    "an allocated array of addresses",
    "cu",
    `void go([[size_t|int]] n) { void **all = (void **)malloc(16); all[0] = &data; all[1] = &n; LAUNCH(get("shift"), all); }`,
  ],
  [
    "several calls of one faulty wrapper",
    "c",
    `static void put(cl_kernel k, int i, cl_mem m) { clSetKernelArg(k, i, sizeof([[cl_mem|int]]), &m); }
      void go(void) { put(MAKE("shift"), 0, mem); put(MAKE("scale"), 0, mem); }`,
  ],
  [
    "a member that one function appends to",
    "cpp",
    `struct App { std::vector<cl_kernel> all; void make() { all.push_back(MAKE("scale")); all.push_back(MAKE("shift")); }
      void go(cl_ulong n) { SET(all[ [[1|0]] ], 1, n); } };`,
  ],
  [
    "a table of names and addresses",
    "c",
    `cl_kernel a, b; static struct { cl_kernel *at; const char *name; } all[] = {{&a, "scale"}, {&b, "shift"}};
      void make(void) { for (int i = 0; i < 2; i++) *all[i].at = MAKE(all[i].name); } void go(cl_ulong n) { SET([[b|a]], 1, n); }`,
  ],
  [
    "a getter in another file",
    "c",
    `//- a.c
      void go([[cl_ulong|int]] n) { cl_kernel k = last(); SET(k, 1, n); }
      //- b.c
      static cl_kernel made; cl_kernel last(void) { return made; } void make(void) { made = MAKE("shift"); }`,
  ],
  [
    "variable arguments with a count",
    "c",
    `#include <stdarg.h>
      void call(cl_kernel k, int count, ...) { va_list list; va_start(list, count);
        for (int i = 0; i < count; i++) { void *at = va_arg(list, void *); size_t size = va_arg(list, size_t); clSetKernelArg(k, i, size, at); }
        va_end(list); RUN(k); }
      void go([[cl_ulong|int]] n) { call(MAKE("shift"), 2, &mem, sizeof mem, &n, sizeof n); }`,
  ],
  [
    "variable arguments that end in a null pointer",
    "c",
    `static void each(cl_kernel k, va_list list) { int i = 0;
        for (;;) { void *at = va_arg(list, void *); if (at == NULL) break; clSetKernelArg(k, i++, va_arg(list, size_t), at); } }
      void call(cl_kernel k, ...) { va_list list; va_start(list, k); each(k, list); va_end(list); RUN(k); }
      void go(cl_ulong n) { call(MAKE("shift"), &mem, sizeof mem, [[&n, sizeof n,|]] NULL); }`,
  ],
  [
    "an entry point whose name is kept in a constant",
    "cpp",
    `static const char *kSet = "clSetKernelArg"; static cl_int (*pSet)(cl_kernel, cl_uint, size_t, const void *);
      #define LOAD(x) lookUp(library, k##x, reinterpret_cast<void **>(&p##x))
      void load() { LOAD(Set); } void go([[cl_ulong|int]] n) { pSet(MAKE("shift"), 1, sizeof n, &n); }`,
  ],
  [
    "arguments that are streamed into an object",
    "cpp",
    `struct Call { Call(cl_kernel k) : k(k), next(0) {} cl_kernel k; int next;
        template <class V> Call &operator<<(const V &v) { SET(k, next++, v); return *this; } };
      void go([[cl_ulong|int]] n) { Call(MAKE("shift")) << mem << n; }`,
  ],
  [
    "a tagged union that is made before the call",
    "cpp",
    `struct Any { Any(int x) : i(x) { tag = 0; } Any(cl_ulong x) : u(x) { tag = 1; } void to(cl_kernel k, int at); int tag; union { int i; cl_ulong u; }; };
      void Any::to(cl_kernel k, int at) { if (tag == 0) SET(k, at, i); else SET(k, at, u); }
      void go([[cl_ulong|int]] n) { Any(n).to(MAKE("shift"), 1); }`,
  ],
  [
    "a class whose base is out of sight",
    "cpp",
    `#include <QObject>
      struct Args; struct Window : QObject { void go(Args &args); };
      struct Args { [[cl_ulong|int]] n; }; void Window::go(Args &args) { SET(MAKE("shift"), 1, args.n); }`,
  ],
  [
    "a holder that is the context of a callback",
    "cpp",
    `struct Device { cl_kernel k; }; static void done(void *context) {}
      void make(Device &d) { d.k = MAKE("shift"); } void wait(Device &d) { later(done, &d); RUN(d.k); }
      void go(Device &d, cl_ulong n) { SET(d.k, 0, mem); [[SET(d.k, 1, n);|]] RUN(d.k); }`,
  ],
  [
    "a function of the project's own that is named like the API's",
    "c",
    `static cl_kernel clGetKernel(int wide) { return MAKE("shift"); } void go([[cl_ulong|int]] n) { SET(clGetKernel(1), 1, n); }`,
  ],
  [
    "one argument too many, whose result alone is not tested",
    "c",
    `void go(cl_ulong n) { cl_kernel k = MAKE("shift"); if (SET(k, 0, mem)) exit(1); if (SET(k, 1, n)) exit(1);
      [[SET(k, 2, n);|if (SET(k, 2, n)) exit(1);]] }`,
  ],
])("%s", (_name, kind, code) => {
  expect(findings(launchProject(kind, versionOf(code, 1)))).toEqual([]);
  expect(findings(launchProject(kind, versionOf(code, 2)))).toEqual(["error argument-mismatch"]);
});

test.each([
  [
    "a loop that appends only some kernels",
    `std::string names[] = {"scale", "shift"}; std::vector<cl_kernel> all;
      void make(int total) { for (int i = 0; i < total; i++) if (wanted(i)) all.push_back(MAKE(names[i].c_str())); }
      void go(cl_ulong n) { SET(all[0], 1, n); }`,
  ],
  [
    "a vector that something else appends to",
    `std::string names[] = {"scale", "scale"}; std::vector<cl_kernel> all;
      void make(int total) { all.push_back(MAKE("shift")); for (int i = 0; i < total; i++) all.push_back(MAKE(names[i].c_str())); }
      void go(cl_ulong n) { SET(all[0], 1, n); }`,
  ],
  [
    "a member that two functions append to",
    `struct App { std::vector<cl_kernel> all; void first() { all.push_back(MAKE("shift")); }
      void then() { all.push_back(MAKE("scale")); all.push_back(MAKE("scale")); } void go(cl_ulong n) { SET(all[0], 1, n); } };`,
  ],
  [
    "a table that is filled one place on",
    `const char *names[] = {"shift", "scale"}; cl_kernel all[3];
      void make(int total) { for (int i = 0; i < total; i++) all[i + 1] = MAKE(names[i]); }
      void go(cl_ulong n) { SET(all[1], 1, n); }`,
  ],
  [
    "a loop over kernels that sets an argument of only some",
    'void go(cl_ulong n) { for (cl_kernel k : {MAKE("shift"), MAKE("scale")}) if (isWide(k)) SET(k, 1, n); }',
  ],
])("no fault: %s", (_name, code) => expect(findings(launchProject("cpp", code))).toEqual([]));

test("a wrapper is blamed only where all its calls are at fault", () => {
  const linesOf = (calls) =>
    check(
      launchProject("c", `static void put(cl_kernel k, int i, int n) { SET(k, i, n); }\nvoid go(void) { ${calls} }`),
    ).findings.map(({ line }) => line);
  const wrong = 'put(MAKE("shift"), 1, 7); put(MAKE("shift"), 1, 8);';
  expect(linesOf(wrong)).toEqual([7]);
  expect(linesOf(`${wrong} put(MAKE("scale"), 1, 9);`)).toEqual([8, 8]);
});

test("a fault names each kernel that the handle may be", () => {
  const code = 'void go(int wide, char c) { SET(MAKE(wide ? "shift" : "scale"), 1, c); }';
  const [{ related }] = check(launchProject("c", code)).findings;
  expect(related.map(({ message }) => message)).toEqual([
    "the other side of kernel 'shift' and 1 other",
    "the other side of kernel 'scale'",
  ]);
});
