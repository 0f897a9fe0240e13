/** Small hosts whose `Light` differs from the kernel's. Each prints something that a harmless fix leaves as it is. */

const LIGHT = "typedef struct { int kind; float colour[4]; } Light;";
const WIDE = { light: "typedef struct { int kind; double colour[4]; } Light;", device: "int kind; double4 colour;" };
const LONG = { light: "typedef struct { long kind; int n; } Light;", device: "long kind; int n;" };

/** A stand-in for OpenCL whose buffers are plain memory. It lies outside the project, as the real header does. */
export const OPENCL_HEADER = `#pragma once
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
typedef long long cl_long;
typedef void *cl_context, *cl_program, *cl_kernel, *cl_mem, *cl_command_queue;
typedef union { float s[4]; } __attribute__((aligned(16))) cl_float4;
typedef union { double s[4]; } __attribute__((aligned(32))) cl_double4;
static cl_kernel clCreateKernel(cl_program p, const char *name, int *e) { return 0; }
static int clSetKernelArg(cl_kernel k, int i, size_t n, const void *value) { return 0; }
static cl_mem clCreateBuffer(cl_context c, int flags, size_t n, void *data, int *e) {
  return data ? memcpy(malloc(n), data, n) : calloc(1, n);
}
static int clEnqueueWriteBuffer(cl_command_queue q, cl_mem b, int wait, size_t at, size_t n, const void *from, int c, void *l, void *e) {
  return !memcpy((char *)b + at, from, n);
}
static int clEnqueueReadBuffer(cl_command_queue q, cl_mem b, int wait, size_t at, size_t n, void *to, int c, void *l, void *e) {
  return !memcpy(to, (char *)b + at, n);
}
`;

function project(extension, body, { light = LIGHT, device = "int kind; float4 colour;", top = "", files = {} } = {}) {
  return {
    "shade.cl": `typedef struct { ${device} } Light;\nkernel void shade(global Light *l) { use(l[1]); }\n`,
    "light.h": `#pragma once\n#include <CL/cl.h>\n${light}\n`,
    [`host.${extension}`]: `#include <stdio.h>
#include "light.h"
${top}
cl_mem upload(Light *lights, size_t count) {
  cl_mem buffer = clCreateBuffer(0, 0, count * sizeof(Light), lights, NULL);
  clSetKernelArg(clCreateKernel(0, "shade", NULL), 0, sizeof buffer, &buffer);
  return buffer;
}
int main(void) {
${body}
  return 0;
}
`,
    ...files,
  };
}

const TWO = "Light l[2] = { { 1, { 2, 3, 4, 5 } }, { 6, { 7, 8, 9, 10 } } };";
const SHOW = 'printf("%d %g\\n", l[1].kind, (double)l[1].colour[2]);';
export const c = (body, options) => project("c", body, options);
export const cpp = (body, options) => project("cpp", body, options);

export const ORDINARY = [
  ["an array that is filled and read", c(`${TWO} upload(l, sizeof l / sizeof l[0]); ${SHOW}`)],
  [
    "memory from malloc, copied and read back",
    c(`${TWO} size_t bytes = 2 * sizeof(Light); Light *copy = malloc(bytes); if (!copy) return 1;
      memset(copy, 0, bytes); memcpy(copy, l, bytes); cl_mem b = upload(copy, 2); free(copy);
      clEnqueueReadBuffer(0, b, 1, 1 * sizeof(Light), sizeof *l, &l[0], 0, NULL, NULL); ${SHOW}`),
  ],
  [
    "wrappers in another file that take a void pointer and a size",
    c(
      `${TWO} Light *more = allocate(2, sizeof *more); download(upload(l, 2), more, 2 * sizeof *more);
      float f[2]; download(clCreateBuffer(0, 0, sizeof f, NULL, NULL), f, sizeof f); printf("%d\\n", more[1].kind);`,
      {
        top: '#include "gpu.h"',
        files: {
          "gpu.h":
            "#include <CL/cl.h>\nvoid *allocate(size_t n, size_t each);\nvoid download(cl_mem from, void *to, size_t bytes);\n",
          "gpu.c": `#include <stdio.h>\n#include "gpu.h"
          void *allocate(size_t n, size_t each) { void *p = calloc(n, each); if (!p) fprintf(stderr, "%zu", n * each); return p; }
          void download(cl_mem from, void *to, size_t bytes) { clEnqueueReadBuffer(0, from, 1, 0, bytes, to, 0, NULL, NULL); }\n`,
        },
      },
    ),
  ],
  [
    "macros, a sort, and a helper that takes one member",
    c(
      `${TWO} Light *one = NEW(Light, 1); *one = l[0]; qsort(l, COUNT(l), sizeof l[0], byKind); scale(l[1].colour, 4);
      memcpy(one->colour, l[0].colour, sizeof one->colour); memcpy(one->colour, l[1].colour, 4 * sizeof(float)); ${SHOW}`,
      {
        top: `#define COUNT(a) (sizeof(a) / sizeof((a)[0]))\n#define NEW(T, n) ((T *)calloc(n, sizeof(T)))
        static int byKind(const void *a, const void *b) { return ((const Light *)b)->kind - ((const Light *)a)->kind; }
        static void scale(float *v, int n) { for (int i = 0; i < n; i++) v[i] *= 2; }`,
      },
    ),
  ],
  [
    "a holder and a growing list",
    c(
      `Scene s = { .name = "s" }; List list = { 0 }; s.lights[1] = (Light){ .kind = 4 }; add(&list, s.lights[1]);
      upload(list.items, list.count); printf("%s %d\\n", s.name, list.items[0].kind);`,
      {
        top: `typedef struct { char name[8]; Light lights[2]; } Scene; typedef struct { Light *items; size_t count; } List;
        static void add(List *list, Light l) { list->items = realloc(list->items, ++list->count * sizeof *list->items); list->items[list->count - 1] = l; }`,
      },
    ),
  ],
  [
    "a vector, algorithms and a function template",
    cpp(
      `std::vector<Light> l(1); l.push_back({ 6, { 7, 8, 9, 10 } }); for (auto &each : l) std::fill(each.colour, each.colour + 2, 1.f);
      std::sort(l.begin(), l.end(), [](const auto &a, const Light &b) { return a.kind < b.kind; }); send(l); upload(l.data(), l.size()); ${SHOW}`,
      {
        top: `#include <algorithm>\n#include <vector>
        template <class T> cl_mem send(std::vector<T> &all) { return clCreateBuffer(0, 0, all.size() * sizeof(T), all.data(), nullptr); }`,
      },
    ),
  ],
  [
    "a class template around a buffer",
    cpp(`${TWO} Buffer<Light> b(2); Buffer<float> f(1); float one = 1; b.write(l); f.write(&one); ${SHOW}`, {
      top: `template <typename T> class Buffer { public: explicit Buffer(size_t n) : n_(n), mem_(clCreateBuffer(0, 0, n * sizeof(T), nullptr, nullptr)) {}
        void write(const T *from); private: size_t n_; cl_mem mem_; };
        template <typename U> void Buffer<U>::write(const U *from) { clEnqueueWriteBuffer(0, mem_, 1, 0, n_ * sizeof(U), from, 0, nullptr, nullptr); }`,
    }),
  ],
  [
    "methods and constructors",
    cpp(`Light *l = new Light[2]; l[1] = Light(3); upload(l, 2); printf("%g\\n", l[1].sum()); delete[] l;`, {
      light: `struct Light { int kind; float colour[4]; Light(int k = 0) : kind(k), colour() {}
        float sum() const { float s = kind; for (int i = 0; i < 4; ++i) s += colour[i]; return s; } };`,
    }),
  ],
  ["an alignment that malloc lacks, as padding", c(`Light *l = calloc(2, sizeof *l); l[1].kind = 3; ${SHOW}`, WIDE)],
  [
    "padding beside members with defaults",
    cpp('const Light l; printf("%d\\n", l.kind);', {
      ...WIDE,
      light: "struct Light { int kind = 1; double colour[4] = {}; };",
    }),
  ],
  [
    "a constant that a constructor makes",
    cpp('constexpr Light l(2); printf("%d\\n", l.kind);', {
      ...WIDE,
      light: "struct Light { int kind; double colour[4]; constexpr Light(int k) : kind(k), colour() {} };",
    }),
  ],
  [
    "a long that is only counted with",
    c('Light l = { 1, 2 }; l.kind += l.n; printf("%lld\\n", (long long)l.kind);', LONG),
  ],
  ["a build in C++98", cpp(`Light l[2] = {}; ${SHOW}`, { files: { "compile_flags.txt": "-std=c++98\n" } })],
];

/** Each with the reason that holds its fix back. Where the third item is false, the harm does not show on this system. */
export const AWKWARD = [
  [
    "is also read from a file, at host.c:10",
    c(
      'Light l[2]; FILE *f = tmpfile(); fprintf(f, "%40d", 1); rewind(f); printf("%zu\\n", fread(l, sizeof *l, 2, f));',
    ),
  ],
  [
    "is also written to a file",
    c(`${TWO} FILE *f = tmpfile(); save(f, l, sizeof l); printf("%ld\\n", ftell(f));`, {
      top: "static void save(FILE *f, const void *p, size_t n) { fwrite(p, 1, n, f); }",
    }),
  ],
  [
    "'Scene', which shares its bytes with 'Light', is also written",
    c('Scene s = { 0 }; FILE *f = tmpfile(); fwrite(&s, sizeof s, 1, f); printf("%ld\\n", ftell(f));', {
      top: "typedef struct { Light sun; } Scene;",
    }),
  ],
  ["is also viewed as 'const float *'", c(`${TWO} printf("%g\\n", ((const float *)l)[6]);`)],
  ["is also viewed as 'float *'", c(`${TWO} void *raw = l; float *flat = raw; printf("%g\\n", flat[6]);`)],
  [
    "is also viewed as 'float *'",
    c(`${TWO} printf("%g\\n", FLAT(l)[6]);`, {
      top: "#ifdef SAFE\nfloat none[9];\n#define FLAT(p) none\n#else\n#define FLAT(p) ((float *)(p))\n#endif",
    }),
  ],
  ["is also viewed as 'char *'", c(`${TWO}\n#ifdef _WIN32\n((char *)l)[20] = 0;\n#endif\n${SHOW}`), false],
  [
    "is also part of a union",
    c('union { Light l; float f[5]; } u = { { 1, { 2, 3, 4, 5 } } }; printf("%g\\n", u.f[1]);'),
  ],
  [
    "is also copied to or from other memory",
    c(`${TWO} float f[16] = { 0 }; memcpy(f, l, sizeof l); printf("%g\\n", f[6]);`),
  ],
  [
    "is also copied to or from other memory",
    c(`${TWO} float f[7]; clEnqueueReadBuffer(0, upload(l, 2), 1, 0, sizeof f, f, 0, 0, 0); printf("%g\\n", f[6]);`),
  ],
  ["with a size that does not come from sizeof", c(`${TWO} memset(l, 0, 40); ${SHOW}`)],
  [
    "with an offset that does not come from sizeof",
    c(`${TWO} clEnqueueReadBuffer(0, upload(l, 2), 1, 20, sizeof *l, l, 0, 0, 0); printf("%d\\n", l->kind);`),
  ],
  [
    "is put in a buffer whose size does not come from sizeof",
    c(
      `${TWO} cl_mem b = clCreateBuffer(0, 0, 40, NULL, NULL); clEnqueueWriteBuffer(0, b, 1, 0, sizeof l, l, 0, 0, 0); ${SHOW}`,
    ),
    false,
  ],
  ["is also made from memory whose size", c(`Light *l = calloc(2, 20); l[1].kind = 3; ${SHOW}`), false],
  [
    "is also made from other memory by a cast",
    c(`_Alignas(16) float f[16] = { 0, 0, 0, 0, 0, 0, 0, 0, 9 }; Light *l = (Light *)f; ${SHOW}`),
  ],
  ["has its size compared with another number", c("assert(sizeof(Light) == 20);", { top: "#include <assert.h>" })],
  ["has its size put into other sums", c('printf("%d\\n", (int)(4096 / sizeof(Light)));')],
  [
    "has the offset of a member taken",
    c('printf("%d\\n", (int)offsetof(Light, colour));', { top: "#include <stddef.h>" }),
  ],
  [
    "may be read past its member 'kind'",
    c(`${TWO} int words[2]; memcpy(words, &l[0].kind, 8); printf("%x\\n", words[1]);`),
  ],
  [
    "may be read past its member 'colour'",
    c(`${TWO} printf("%g\\n", sum(l[0].colour, 7));`, {
      top: "static float sum(const float *v, int n) { float s = 0; for (int i = 0; i < n; i++) s += v[i]; return s; }",
    }),
  ],
  ["is also compared byte by byte", c(`${TWO} printf("%d\\n", memcmp(l, l + 1, sizeof *l) < 0);`), false],
  [
    "is defined a second time, at scene.c:1",
    c(`${TWO} dim(l + 1); ${SHOW}`, {
      top: "void dim(Light *l);",
      files: { "scene.c": `${LIGHT}\nvoid dim(Light *l) { l->colour[2] = 0; }\n` },
    }),
  ],
  [
    "is also viewed as 'Lamp *'",
    c(`${TWO} dim(l + 1); ${SHOW}`, {
      top: "void dim(Light *l);",
      files: { "scene.c": `${LIGHT.replace("Light", "Lamp")}\nvoid dim(Lamp *l) { l->colour[2] = 0; }\n` },
    }),
  ],
  [
    "is also passed to 'perror', which cannot be followed",
    c(`${TWO} if (!l[0].kind) perror((void *)l); ${SHOW}`),
    false,
  ],
  [
    "is also used from another language, at view.py:1",
    c(`${TWO} ${SHOW}`, { files: { "view.py": "class Light(ctypes.Structure): pass\n" } }),
    false,
  ],
  [
    "'malloc', which may not align it to 32",
    c(`Light first = { 1, { 2 } }, *l = malloc(2 * sizeof *l); l[1] = first; ${SHOW}`, WIDE),
    false,
  ],
  [
    "the heap, which before C++17 may not align it to 32",
    cpp(`Light *l = new Light[2]; l[0] = Light{ 1, { 2 } }; ${SHOW}`, WIDE),
    false,
  ],
  [
    "has the address of 'kind' taken",
    cpp('Light l; now(&l.kind); printf("%d\\n", (int)l.kind);', {
      ...LONG,
      top: "static void now(long *out) { *out = 1; }",
    }),
  ],
  [
    "has the type of 'kind' relied on",
    cpp("Light l = {}; show(l.kind);", {
      ...LONG,
      top: 'static void show(long) { puts("long"); } static void show(long long) { puts("long long"); }',
    }),
  ],
  ["has the type of 'kind' relied on by 'printf'", c('Light l = { 1, 2 }; printf("%ld\\n", l.kind);', LONG), false],
  [
    "is also viewed as 'const char *'",
    cpp('Light l = {}; printf("%d\\n", count(l));', {
      top: "template <class T> int count(const T &t) { int n = 0; for (auto p = reinterpret_cast<const char *>(&t); p < reinterpret_cast<const char *>(&t + 1); ++p) n++; return n; }",
    }),
  ],
  [
    "may be read past its member 'x'",
    cpp('Light l = { 1, 2, { 3 } }; printf("%g\\n", l[2]);', {
      light: "struct Light { float x, y, colour[4]; float operator[](int i) const { return (&x)[i]; } };",
      device: "float x, y; float4 colour;",
    }),
  ],
  [
    "is used in a way that cannot be followed",
    cpp(`alignas(16) char room[99]; Light *l = new (room + 4) Light(); printf("%d\\n", l->kind);`, {
      top: "#include <new>",
    }),
    false,
  ],
  [
    "is also given to the kernel 'flat' as plain numbers",
    c(
      `${TWO} cl_mem b = upload(l, 2); cl_kernel k = clCreateKernel(0, "flat", NULL); clSetKernelArg(k, 0, sizeof b, &b);`,
      { files: { "flat.cl": "kernel void flat(global float *f) { f[5] = 0; }" } },
    ),
    false,
  ],
  [
    "has another number in place of its size",
    c(`${TWO} size_t each = sizeof *l; if (l->kind) each = 20; memset(l, 0, 2 * each); ${SHOW}`),
  ],
  [
    "may be made from other memory",
    c(`static int pool[99]; Light *l = pool[0] ? malloc(sizeof *l) : (void *)(pool + 1); ${SHOW}`),
    false,
  ],
  [
    "is also used by 'load', which the project does not define",
    c(`${TWO} ${SHOW}`, { top: "void load(Light *l);" }),
    false,
  ],
  [
    "is also part of a library's interface",
    c("", { top: '__attribute__((visibility("default"))) void dim(Light *l) {}' }),
    false,
  ],
  [
    "the project's own 'operator new' may not align it",
    cpp(`Light *l = new Light[2]; l[0] = { 1, { 2 } };`, {
      top: "void *operator new[](size_t n) { return (char *)malloc(n + 8) + 8; }",
    }),
    false,
  ],
  [
    "is also used from another language, at call.py:1",
    c("", { files: { "call.py": "lib.upload(byref(lamp), 1)\n" } }),
    false,
  ],
  [
    "is also part of a library's interface, at host.c:4",
    c("", { files: { Makefile: "lib.so: host.c\n\tcc -shared host.c\n" } }),
    false,
  ],
  [
    "is also copied into a lambda",
    cpp(`Light l = {}; std::vector<Task> all; all.push_back([=] { return l.kind; });`, {
      top: '#include <vector>\nstruct Task { template <class F> Task(F f) { printf("%d\\n", sizeof f <= 24); } };',
    }),
  ],
];
