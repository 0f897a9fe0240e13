import { describe, expect, test } from "vitest";
import { check, findings, fixed, pairs, sizes, twins } from "../support/project";

const ARCH_MEMBER = `
#ifdef __CUDA_ARCH__
  int cursor;
#endif
  float gain;`;
const loud = (project, options) => findings(project, options).filter((each) => !each.startsWith("info"));
const inCu = (text, options) => loud({ "a.cu": text }, options);

describe("the two passes over a file are compared where a type crosses", () => {
  const type = `struct S { ${ARCH_MEMBER} };\n`;
  test.each([
    ["by value", "__global__ void k(S s, float *out) { *out = s.gain; }"],
    ["by a default argument's side", "__global__ void k(const S *s, int n = 2) { use(s[n]); }"],
    ["in a namespace", "namespace n { static __global__ void __launch_bounds__(64) k(S s) { use(s); } }"],
    ["as a constant", "__constant__ S table[4];"],
    ["as a managed variable", "__device__ __managed__ S shared;"],
    [
      "as a variable that the host copies to",
      "__device__ S one; void set(S s) { cudaMemcpyToSymbol(one, &s, sizeof s); }",
    ],
    ["inside std::array", "__global__ void k(std::array<S, 2> s) { use(s); }"],
    [
      "behind a member's pointer",
      "struct All { S *items; }; __global__ void k(All a) {} int bytes() { return sizeof(S); }",
    ],
    [
      "by a cast",
      "__global__ void k(void *p) { use(static_cast<S *>(p)[1]); } void run(void **p) { cudaMalloc(p, 2 * sizeof(S)); }",
    ],
    [
      "by a template's launch",
      "template <class T> __global__ void k(T t) { use(t); } void run(S s) { k<<<1, 1>>>(s); }",
    ],
    [
      "by a launch with template arguments",
      "template <class T, int N> __global__ void k(T *t) { use(t[N]); } void run(S *s) { k<S, 2><<<1, 1>>>(s); }",
    ],
  ])("%s", (_how, text) => {
    expect(inCu(type + text)).toEqual(["error layout-mismatch S.gain"]);
  });

  test.each([
    ["a local of a kernel", "__global__ void k(float *out) { S s; *out = s.gain; }"],
    ["a variable that only kernels touch", "__device__ S state; __global__ void k() { state.gain = 1; }"],
    [
      "memory that only kernels allocate",
      "struct All { S *items; }; __global__ void k(All *a) { a->items = new S[4]; }",
    ],
    ["a device function's parameter", "__device__ float f(S s) { return s.gain; }"],
  ])("and not for %s", (_what, text) => {
    expect(inCu(type + text)).toEqual([]);
  });

  test("an instance is matched by its place, though the passes name it differently", () => {
    const text = `
      #ifdef __CUDA_ARCH__
      typedef float real;
      #else
      typedef double real;
      #endif
      template <class T> struct Vec { T x, y; };
      __global__ void k(Vec<real> v) { use(v); }`;
    expect(inCu(text)).toEqual(["error layout-mismatch Vec<double>.x"]);
  });

  test("launches that one macro makes are not taken for each other", () => {
    const text = `
      struct A { int a; }; struct B { double x, y; };
      template <class T> __global__ void k(T t) { use(t); }
      #define BOTH(x, y) k<<<1, 1>>>(x); k<<<1, 1>>>(y);
      void run(A a, B b) { BOTH(a, b) }`;
    expect(twins({ "a.cu": text })).toEqual(["A ~ A: agree", "B ~ B: agree"]);
  });

  test("nor are overloads that one macro defines", () => {
    const text = `
      struct A { int a; }; struct B { double x, y; };
      #define BOTH(X, Y) __global__ void k(X v) { use(v); } __global__ void k(Y v) { use(v); }
      BOTH(A, B)`;
    expect(twins({ "a.cu": text })).toEqual(["A ~ A: agree", "B ~ B: agree"]);
  });

  describe("a bare T that a template launches", () => {
    const start = `struct S { ${ARCH_MEMBER} };
      template <class T> __global__ void k(T t) { use(t); }
      template <int N, class T> void run(const T *p) { T copy = *p; k<<<N, 1>>>(copy); }\n`;
    test.each([
      ["deduced", "void go() { S all[2]; run<1>(all); }"],
      ["written out", "void go() { run<1, S>(nullptr); }"],
      ["through another template", "template <class U> void outer(U &&u) { run<2>(&u); } void go(S s) { outer(s); }"],
      ["in an explicit instantiation", "template void run<1, S>(const S *);"],
    ])("is followed when it is %s", (_how, rest) => {
      expect(inCu(start + rest)).toEqual(["error layout-mismatch S.gain"]);
    });

    test.each([
      ["nothing calls it", "S unused;"],
      ["an overload takes the call", "template <int N> void run(S *) {} void go(S s) { run<1>(&s); }"],
      [
        "if constexpr keeps the type away",
        "template <class U> void outer(U u) { if constexpr (sizeof u > 64) run<1>(&u); } void go(S s) { outer(s); }",
      ],
    ])("is left alone when %s", (_how, rest) => {
      expect(inCu(start + rest)).toEqual([]);
    });
  });

  test("a kernel that only templates launch gets the instances that the file uses", () => {
    const text = `
      template <class T> struct P { ${ARCH_MEMBER} T scale; };
      template <class T> __global__ void k(P<T> p) { use(p); }
      template <class T> void run(P<T> p) { k<<<1, 1>>>(p); }
      template void run<float>(P<float>);`;
    expect(inCu(text)).toEqual(["error layout-mismatch P<float>.gain"]);
  });

  test("nvcc's device pass exempts an aligned member from #pragma pack", () => {
    const text = "#pragma pack(2)\nstruct S { char a; alignas(8) int b; };\n__global__ void k(S s) { use(s); }";
    expect(check({ "a.cu": text }).findings).toMatchObject([
      { severity: "error", member: "b", targets: ["x86_64-linux", "cuda-linux"] },
    ]);
  });
});

describe("what nvcc leaves open is a warning and no number", () => {
  test.each([
    ["several empty bases", "struct A {}; struct B {}; struct S : A, B { float x; };", "cuda-windows"],
    ["[[no_unique_address]]", "struct A {}; struct S { [[no_unique_address]] A a; int *p; };", "cuda-windows"],
    ["a virtual base", "struct A { int a; }; struct S : virtual A { int b; };", "cuda-windows"],
    ["packed with a base", "struct A { int a; }; struct __attribute__((packed)) S : A { char c; };", "cuda-linux"],
  ])("%s", (_what, types, target) => {
    const text = `${types}\n__global__ void k(S s) { use(s); }`;
    expect(check({ "a.cu": text }).findings).toMatchObject([
      { code: "unportable-type", severity: "warning", type: "S", targets: [target] },
    ]);
    expect(sizes(text, { file: "a.cu", target }).S).toMatch(/nvcc may lay out/);
  });

  // nvcc 13 gives 320 bytes to this one, and clang 336.
  test("a virtual base beside empty classes", () => {
    const text = `struct alignas(16) E { E(int); E() = default; }; struct I { int i; }; struct F : E {};
      struct A : E, I { unsigned b : 30; float f; }; struct V : E { virtual void f(); };
      struct B : E { E e; char c; I i; double d; }; struct M : virtual B, virtual I { A a; bool b; F f; void *p[2]; };
      struct S : virtual A, virtual V { M m[2]; };`;
    expect(sizes(text, { file: "a.cu", target: "cuda-linux" }).S).toMatch(/nvcc may lay out/);
  });

  // nvcc 13 gives it 38 bytes, and clang 64.
  test("a packed class with a member that is more aligned than the class", () => {
    const text = "struct __attribute__((aligned(2), packed)) S { int a; int b __attribute__((aligned(32))); char c; };";
    expect(sizes(text, { file: "a.cu", target: "cuda-linux" }).S).toMatch(/nvcc may lay out/);
  });

  // nvcc 13 puts `v` at 96, on top of the first base, and clang at 128.
  test("an empty base that is moved from offset 0", () => {
    const text = `struct alignas(32) E {}; struct V : E { virtual void f(); }; struct B : V { char c[54]; };
      struct S : E, B { char d; V v[1]; };`;
    expect(sizes(text, { file: "a.cu", target: "cuda-linux" }).S).toMatch(/nvcc may lay out/);
  });

  test.each([
    ["one empty base", "struct A {}; struct S : A { float x; }; __global__ void k(S s) {}"],
    [
      "objects that kernels make",
      "struct S { __device__ virtual void f(); alignas(16) int a; }; __global__ void k(S **s) {}",
    ],
  ])("but %s is fine", (_what, text) => {
    expect(inCu(text)).toEqual([]);
  });

  test("long double", () => {
    expect(inCu("struct S { long double x; }; __global__ void k(S s) {}")).toEqual(["warning unportable-type S.x"]);
  });
});

describe("other host files", () => {
  const device = (signature) => `
    struct Camera { float x, y, zoom; };
    __global__ void draw(Camera c) { use(c); }
    void render(${signature}) {}`;
  const host = (call) => `struct Camera { double x, y, zoom; };\nvoid go(Camera c) { ${call}; }`;

  test("a copy that is passed to the .cu file is compared", () => {
    const project = { "a.cu": device("const Camera &c"), "main.cpp": host("render(c)") };
    expect(loud(project)).toEqual(["error layout-mismatch Camera.x"]);
  });

  test("a namesake that is never passed is not", () => {
    expect(loud({ "a.cu": device("float x"), "main.cpp": host("render(c.x)") })).toEqual([]);
  });

  test("nor is one that goes to a nearer function of that name", () => {
    const project = {
      "gpu/a.cu": device("const Camera &c"),
      "cpu/main.cpp": host("render(c)"),
      "cpu/render.cpp": "void render(const Camera &c) {}",
    };
    expect(loud(project)).toEqual([]);
  });

  test("a host of the driver's API is tied by the kernel's name", () => {
    const project = {
      "a.cu": device(""),
      "main.cpp": host('cuModuleGetFunction(&f, m, "draw"); launch(&c, sizeof(Camera))'),
    };
    expect(loud(project)).toEqual(["error layout-mismatch Camera.x"]);
  });

  test("with C linkage, the caller's prototype names the twin", () => {
    const project = {
      "a.cu": device("Camera *c").replace("void render", 'extern "C" void render'),
      "main.c":
        "struct lens { float left, top; double power; }; void render(struct lens *); void go(struct lens l) { render(&l); }",
    };
    expect(loud(project)).toEqual(["error layout-mismatch lens.power"]);
  });

  test.each([
    ["by value", "Camera c", "void *args[] = {(void *)&lens};"],
    [
      "in a buffer",
      "Camera *c",
      "CUdeviceptr d; cuMemAlloc(&d, 4 * sizeof(Lens)); cuMemcpyHtoD(d, &lens, 1); void *args[1] = {&d};",
    ],
  ])("what cuLaunchKernel passes %s is the twin", (_how, parameter, setUp) => {
    const project = {
      "a.cu": `struct Camera { float x, y, zoom; }; extern "C" __global__ void draw(${parameter}) { use(c); }`,
      "main.cpp": `#include <cuda.h>
        struct Lens { float left, top; double power; };
        void go(Lens lens) { cuModuleGetFunction(&f, m, "draw"); ${setUp} cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, 0, args, 0); }`,
    };
    expect(loud(project)).toEqual(["error layout-mismatch Lens.power"]);
  });

  test("a file that NVRTC compiles gets its host's options", () => {
    const project = {
      "k.cu":
        "#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\nstruct P { real x, y; }; __global__ void k(P p) { use(p); }",
      "main.cpp":
        'struct P { double x, y; }; void go(P p) { load("k.cu"); const char *o[] = {"-DWIDE"}; nvrtcCompileProgram(g, 1, o); }',
    };
    expect(twins(project)).toEqual(["P ~ P: agree"]);
  });

  test("a CUDA file is no host of the OpenCL kernel that shares its name", () => {
    const project = {
      "draw.cu": device(""),
      "draw.cl": "struct Camera { half x, y, zoom; }; kernel void draw(struct Camera c) {}",
    };
    expect(twins(project)).toEqual(["Camera ~ Camera: agree"]);
  });

  test("a string for NVRTC is read with the options that the host passes", () => {
    const text = (count) => `
      struct Taps { float w[5]; int n; };
      const char *source = "struct Taps { float w[COUNT]; int n; }; __global__ void k(Taps t) { use(t); }";
      void build(Taps t) { const char *options[] = {"-DCOUNT=${count}"}; nvrtcCompileProgram(p, 1, options); }`;
    expect(twins({ "a.cpp": text(5) })).toEqual(["Taps ~ Taps: agree"]);
    expect(loud({ "a.cpp": text(3) })).toEqual(["error layout-mismatch Taps.n"]);
  });

  test("a fix in a header that only nvcc reads keeps to its spelling", () => {
    const project = {
      "a.cu": "struct S { int n; float2 at; }; __global__ void k(S s) { use(s); } void run(S s) {}",
      "b.cu": "struct __align__(4) S { int n; float at[2]; }; void go(S s) { run(s); }",
    };
    expect(String(fixed(project, { unsafeFixes: true })["b.cu"])).toContain("int n; __align__(8) float at[2];");
  });
});

describe("HIP", () => {
  const text = `#include <hip/hip_runtime.h>
    struct S {
    #ifdef __HIP_DEVICE_COMPILE__
      int cursor;
    #endif
      float gain; };
    __global__ void k(S s) { use(s); }`;

  test.each(["a.hip", "a.cpp"])("%s is checked against the hip target with no option", (file) => {
    expect(check({ [file]: text }).findings).toMatchObject([{ member: "gain", targets: ["x86_64-linux", "hip"] }]);
  });

  test.each(["k", "(k<S, 2>)", "HIP_KERNEL_NAME(k<S, 2>)"])("hipLaunchKernelGGL(%s, ...) is a launch", (kernel) => {
    const templated = text.replace("__global__ void k(S s)", "template <class T, int N = 1> __global__ void k(T s)");
    const launch = `void run(S s) { hipLaunchKernelGGL(${kernel}, dim3(1, 1), 1, 0, 0, s); }`;
    expect(loud({ "a.hip": templated + launch })).toEqual(["error layout-mismatch S.gain"]);
  });

  test("--device hip reads a .cu file as hipcc does", () => {
    const project = { "a.cu": text.replace(/#include.*/, "") };
    expect(pairs(project).pairs).toMatchObject([{ status: "agree" }]);
    expect(pairs(project, { devices: ["hip"] }).pairs).toMatchObject([{ status: "diverge" }]);
  });

  // From clang 19 with the headers of HIP 5.2, and from nvcc 13.
  test("double4 is aligned to its size, where CUDA stops at 16", () => {
    const types = "struct S { char c; double4 d; }; struct T { char c; float3 f; };";
    expect(sizes(types, { file: "a.hip", target: "hip" })).toEqual({ S: "64/32", T: "16/4" });
    expect(sizes(types, { file: "a.cu", target: "cuda-linux" })).toEqual({ S: "48/16", T: "16/4" });
  });
});
