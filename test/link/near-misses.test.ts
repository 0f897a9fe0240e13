import { expect, test } from "vitest";
import { launchProject } from "../support/launch-project";
import { check, findings } from "../support/project";
import { versionOf } from "../support/versions";

const WARNING = ["warning argument-mismatch"];
const project = (kernels, host, index = 1) => ({
  ...launchProject("c", versionOf(host, index)),
  "k.cl": versionOf(kernels, index),
});
const THREE = "SET(k, 0, mem); SET(k, 1, n); SET(k, 2, f); RUN(k);";
const ADD = "kernel void add(global float *a, int n, float f) {}";

test.each([
  [
    "one of two kernels that share their calls gains a parameter",
    `${ADD} kernel void sub(global float *a, int n, float f[[|, int more]]) {}`,
    `void go(int n, float f) { cl_kernel k = MAKE(n ? "add" : "sub"); ${THREE} }`,
    "In kernel 'sub', the argument list is short of argument 3 ('more')",
  ],
  [
    "one of them has another type",
    `${ADD} kernel void sub(global float *a, [[int|long]] n, float f) {}`,
    `void go(int n, float f) { cl_kernel k = MAKE(n ? "add" : "sub"); ${THREE} }`,
    "In kernel 'sub', argument 1 ('n')",
  ],
  [
    "each argument suits one of two kernels, and together they suit neither",
    `${ADD} kernel void sub(global float *a, float f, float g, int n) {}`,
    `void go(int n, float f) { cl_kernel k = MAKE(n ? "add" : "sub"); SET(k, 0, mem);
      if (n) { SET(k, 1, n); SET(k, 2, f); } else { SET(k, 1, f); SET(k, 2, f); SET(k, 3, n); } }
     void again(int n, float f) { cl_kernel k = MAKE(n ? "add" : "sub"); SET(k, 0, mem); SET(k, 1, n); SET(k, 2, f); [[|SET(k, 3, n);]] }`,
    "together suit none",
  ],
  [
    "a kernel whose launch is not seen gains a parameter",
    "kernel void add(global float *a, int n, float f[[|, int more]]) {}",
    'void go(int n, float f) { cl_kernel k = MAKE("add"); SET(k, 0, mem); SET(k, 1, n); SET(k, 2, f); }',
    "short of argument 3 ('more')",
  ],
  [
    "the handle is not traced, and the kernel gains a parameter in the middle",
    "kernel void add(global float *a, [[|global int *b, ]]int n, float f) {} kernel void other(float4 v) {}",
    `void go(int n, float f) { cl_kernel k = MAKE(getenv("KERNEL")); ${THREE} }`,
    "In kernel 'add', argument 1 ('b')",
  ],
  [
    "an argument is dropped for a kernel that is also kept out of sight",
    ADD,
    `typedef struct { cl_kernel k; } Own; void make(void *task) { Own *own = ownOf(task); own->k = MAKE("add"); keep(own->k); }
     void go(void *task, int n, float f) { Own *own = ownOf(task); SET(own->k, 0, mem); SET(own->k, 1, n); [[SET(own->k, 2, f);|]] RUN(own->k); }`,
    "short of argument 2 ('f')",
  ],
  [
    "the function's callers are out of sight",
    ADD,
    `void go(cl_kernel k, int n, [[float|double]] f) { ${THREE} }`,
    "In kernel 'add', argument 2 ('f')",
  ],
  [
    "the handle is not traced, and an index is given twice",
    "kernel void add(global float *a, int n, int m, float f) {}",
    "void go(int n, float f) { cl_kernel k = pick(); SET(k, 0, mem); SET(k, 1, n); SET(k, [[2|1]], n); SET(k, 3, f); RUN(k); }",
    "short of argument 2 ('m')",
  ],
  [
    "the handle is not traced, and two arguments are swapped",
    ADD,
    "void go(int n, float f) { cl_kernel k = pick(); SET(k, 0, mem); SET(k, [[1|2]], n); SET(k, [[2|1]], f); RUN(k); }",
    "The handle was not traced",
  ],
  [
    "one branch passes what a kernel that has one build cannot take",
    ADD,
    'void go(int n, long wide) { cl_kernel k = MAKE("add"); if (n) SET(k, 1, n); else SET(k, 1, [[n|wide]]); }',
    "argument 1 ('n') is an 8-byte integer",
  ],
  [
    "the kernel lies in a branch that no build takes",
    `kernel void other(int n) {}\n#if MODE == 3\nkernel void add(global real *a, [[int|long]] n, float f) {}\n#endif`,
    `void go(int n, float f) { cl_kernel k = MAKE("add"); ${THREE} }`,
    "In kernel 'add', argument 1 ('n')",
  ],
])("a warning where %s", (_name, kernels, host, words) => {
  expect(findings(project(kernels, host))).toEqual([]);
  const found = check(project(kernels, host, 2), { hosts: ["x86_64-linux"] }).findings;
  expect(found.map(({ severity, code }) => `${severity} ${code}`)).toEqual(WARNING);
  expect(found[0].message).toContain(words);
});

test("an entry of which nothing is known is not missing from an array of addresses", () => {
  const code = 'void go(int n, void *last) { void *all[] = {&data, &n, find(last)}; LAUNCH(get("scale"), all); }';
  expect(findings(launchProject("cu", code))).toEqual([]);
});

test("a call behind a switch of the build is checked, unless the kernel may follow that switch", () => {
  const host = `void go(int n, [[float|double]] f) { cl_kernel k = MAKE("add");\n#ifdef FAST\n${THREE}\n#endif\n}`;
  const faultsWith = (kernels, index) =>
    findings({
      ...project(kernels, host, index),
      "CMakeLists.txt": "if (WANTED)\nadd_compile_definitions(FAST)\nendif()",
    });
  expect(faultsWith(ADD, 1)).toEqual([]);
  expect(faultsWith(ADD, 2)).toEqual(WARNING);
  const twoHeads = `#ifdef FAST\nkernel void add(global float *a, int n, double f)\n#else\n${ADD.slice(0, -2)}\n#endif\n{}`;
  expect(faultsWith(twoHeads, 2)).toEqual([]);
  expect(findings(project(ADD, `//#define FAST\n#undef FAST\n${host}`, 2))).toEqual(WARNING);
  expect(faultsWith(`#ifdef FAST\n#define float double\n#endif\n${ADD}`, 2)).toEqual([]);
});

test.each([
  [
    "a branch sets the argument that only one kernel has",
    `${ADD} kernel void sub(global float *a, int n, float f, int more) {}`,
    'void go(int n, float f) { cl_kernel k = MAKE(n ? "add" : "sub"); if (!n) SET(k, 3, n); SET(k, 0, mem); SET(k, 1, n); SET(k, 2, f); RUN(k); }',
  ],
  [
    "another function sets the last argument of a handle that is not traced",
    "kernel void add(global float *a, int n, float f, int turn) {}",
    `cl_kernel k; void make(void) { k = pick(); } void step(int turn) { SET(k, 3, turn); RUN(k); }
     void go(int n, float f) { SET(k, 0, mem); SET(k, 1, n); SET(k, 2, f); }`,
  ],
  [
    "a kernel that nothing launches is like one that is launched",
    `${ADD} kernel void old(global float *a, int n, float f, int more) {}`,
    `void go(int n, float f) { cl_kernel k = pick(); ${THREE} }`,
  ],
  [
    "one variable holds two kernels in turn",
    `${ADD} kernel void sub(global float *a, float f, int n, int more) {}`,
    `void go(int n, float f) { cl_kernel k = pick(); ${THREE} k = pick(); SET(k, 0, mem); SET(k, 1, f); SET(k, 2, n); SET(k, 3, n); RUN(k); }`,
  ],
  [
    "a wrapper takes one of two ways by what it is given",
    "kernel void add(local float *tile) {}",
    `void put(cl_kernel k, void *at, int size) { if (size) clSetKernelArg(k, 0, size, at); else SET(k, 0, at); }
     void go(int n) { put(MAKE("add"), 0, n); }`,
  ],
  [
    "another function sets an argument in the middle, through a handle of another name",
    "kernel void add(global float *a, int n, int turn, float f) {}",
    `void step(int turn) { cl_kernel current = pick(); SET(current, 2, turn); RUN(current); }
     void go(int n, float f) { cl_kernel k = pick(); SET(k, 0, mem); SET(k, 1, n); SET(k, 3, f); }`,
  ],
  [
    "the kernel goes to code that is out of sight",
    "kernel void add(global float *a, int n, float f, int more) {}",
    'void go(int n, float f) { cl_kernel k = MAKE("add"); SET(k, 0, mem); SET(k, 1, n); SET(k, 2, f); finish(k); }',
  ],
  [
    "a kernel that is in no build has a macro for some parameters",
    "kernel void other(int n) {}\n#if MODE == 3\nkernel void add(global float *a, REST) {}\n#endif",
    `void go(int n, float f) { cl_kernel k = MAKE("add"); ${THREE} }`,
  ],
  [
    "a kernel that is in no build has a conditional parameter",
    "kernel void other(int n) {}\n#if MODE == 3\nkernel void add(global float *a,\n#if WIDE\nlong n,\n#else\nint n,\n#endif\nfloat f) {}\n#endif",
    `void go(int n, float f) { cl_kernel k = MAKE("add"); ${THREE} }`,
  ],
])("no fault where %s", (_name, kernels, host) => expect(findings(project(kernels, host))).toEqual([]));
