import { describe, expect, test } from "vitest";
import { check, findings, fixed } from "../support/project";

const [ERROR, WARNING] = [["error misaligned-access"], ["warning misaligned-access"]];
const opencl = (code, before = "") => ({
  "k.cl": `${before}\nkernel void k(global uchar *bytes, global float *floats, local float *scratch, int n, ulong offset) {
    int i = get_global_id(0); ${code} }`,
});
const cuda = (code, rest = "") => ({
  "k.cu": `__global__ void k(float *floats, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; ${code} }\n${rest}`,
});

test.each([
  "if (tile.thread_rank() == 0) *(float4 *)(floats + threadIdx.x) = float4();",
  "if (tile.thread_rank() % 4 == 0) *(float4 *)(floats + threadIdx.x) = float4();",
  'int own; asm("mov.u32 %0, %laneid;" : "=r"(own)); if (!own) *(float4 *)(floats + threadIdx.x) = float4();',
  "int c = 0; for (int j = 0; j < n; j++) if (++c == 4) { *(float4 *)(floats + j - 3) = float4(); c = 0; }",
])("an access that only some turns make is not reported: %s", (code) => {
  expect(findings(cuda(code))).toEqual([]);
});

describe("offsets", () => {
  test.each([
    ["*(global uint *)(bytes + 2) = 0;", ERROR],
    ["*(global float4 *)&floats[4 * i + 1] = 0;", ERROR],
    ["*(global float4 *)(floats + 4 * n + 2) = 0;", ERROR],
    ["global uchar *p = bytes; p += sizeof(int); *(global ulong *)p = 0;", ERROR],
    ["*(global double *)((((ulong)bytes + n + 7) & ~7UL) + 4) = 0;", ERROR],
    ["global void *p = bytes + 1; global int *q = p; *q = 0;", ERROR],
    ["*(global float4 *)(floats + i) = 0;", WARNING],
    ["*(global float4 *)(floats + n + 6 * i) = 0;", WARNING],
    ["for (int j = 0; j < n; j += 2) *(global float4 *)(floats + j) = 0;", WARNING],
    ["for (int j = 0; j < n; j++) { *(global uint *)bytes = 0; bytes += 6; }", WARNING],
    ["*(local double *)(scratch + n) = 0;", WARNING],
    ["local float tile[64]; *(local double *)(tile + 33) = 0;", WARNING],
  ])("%s is reported", (code, expected) => {
    expect(findings(opencl(code))).toEqual(expected);
  });

  test.each([
    "*(global float4 *)(bytes + offset) = 0;",
    "*(global float4 *)(floats + i * n) = 0;",
    "*(global float4 *)(floats + (i << 2)) = 0;",
    "*(global float4 *)(floats + (i & ~3)) = 0;",
    "*(global float4 *)(floats + i - i % 4) = 0;",
    "*(global float4 *)(floats + (4 * i) % 32) = 0;",
    "if (i % 4 == 0) *(global float4 *)(floats + i) = 0;",
    "if (i & 3) return; *(global float4 *)(floats + i) = 0;",
    "if (i == 0) *(global float4 *)(floats + i) = 0;",
    "global float *p = floats + i; if ((size_t)p % 16 == 0) *(global float4 *)p = 0;",
    "for (int j = 0; j < 1; j++) *(global float4 *)(floats + j) = 0;",
    "for (int j = 0; j < n; j++) { *(global uint *)bytes = 0; bytes += 1; bytes += 3; }",
    "for (int j = 4 * i; j < n; j += 4 * get_global_size(0)) *(global float4 *)(floats + j) = 0;",
    "if (get_local_id(0) == 0) *(global float4 *)(floats + i) = 0;",
    "if (n != 64 && n != 128) return; *(local double *)(scratch + n) = 0;",
    "_mm_loadu_si128((global int4 *)(bytes + i));",
    "float4 v = vload4(0, floats + 1);",
    "size_t size = sizeof(*(global float4 *)(floats + 1));",
    "local double all[64]; *(local double *)((local float *)all + (n + 1) / 2 * 2) = 0;",
    "*(local double *)(scratch + get_local_size(0)) = 0;",
    "local uchar raw[64] __attribute__((aligned(8))); *(local double *)raw = 0;",
    "if (sizeof(int) == 8) *(global ulong *)(bytes + 4) = 0;",
    "typedef uint loose __attribute__((aligned(1))); *(global loose *)(bytes + 1) = 0;",
  ])("%s is not", (code) => {
    expect(findings(opencl(code))).toEqual([]);
  });

  test("the message gives the arithmetic", () => {
    expect(check(opencl("*(global ulong *)(bytes + 12 + 8 * i) = 0;")).findings[0].message).toContain(
      "offset 12 + 8·get_global_id(0) from a 64-aligned base ('bytes'); 'ulong' needs 8",
    );
  });
});

describe("packed records", () => {
  const RECORD = "typedef struct __attribute__((packed)) { uchar tag; uint value; float rest[2]; uchar end[3]; } R;";
  test.each([
    ["atomic_inc(&r->value);", ERROR],
    ["global uint *p = &r[i].value; *p = 1;", ERROR],
    ["global float *p = r->rest; p[1] = 1;", ERROR],
    ["r[i].value = r->rest[1];", []],
    ["global uchar *p = (global uchar *)&r->value; *p = 1;", []],
  ])("%s", (code, expected) => {
    expect(findings({ "k.cl": `${RECORD} kernel void k(global R *r) { int i = get_global_id(0); ${code} }` })).toEqual(
      expected,
    );
  });
});

describe("callers", () => {
  const CARVE = "extern __shared__ float all[]; double *rest = (double *)&all[n]; rest[i] = 0;";
  test.each([
    ["any count", cuda(CARVE), WARNING],
    ["an even count", cuda(CARVE, "void run(float *p, int n) { k<<<1, 1>>>(p, 2 * n); }"), []],
    [
      "a count that is asserted",
      cuda(CARVE, "#include <assert.h>\nvoid run(float *p, int n) { assert(n % 2 == 0); k<<<1, 1>>>(p, n); }"),
      [],
    ],
    [
      "a count that a macro out of sight asserts",
      cuda(CARVE, "void run(float *p, int n) { REQUIRE(n, 2); k<<<1, 1>>>(p, n); }"),
      [],
    ],
    ["an odd count", cuda(CARVE, "void run(float *p) { k<<<1, 1>>>(p, 33); }"), WARNING],
    ["no launch in sight", cuda("*(float4 *)(floats + 1) = {};"), WARNING],
    [
      "a launch that makes up for it",
      cuda("*(float4 *)(floats + 1) = {};", "void run() { float *p; cudaMalloc(&p, 64); k<<<1, 1>>>(p + 3, 1); }"),
      [],
    ],
    [
      "a launch at an odd offset",
      cuda("((float4 *)floats)[i] = {};", "void run() { float *p; cudaMalloc(&p, 64); k<<<1, 1>>>(p + 1, 1); }"),
      ERROR,
    ],
    [
      "an allocation that is asserted to be aligned",
      cuda(
        "*(float4 *)(floats + 1) = {};",
        "void run() { float *p; cudaMalloc(&p, 64); check((size_t)p % 128 == 0); k<<<1, 1>>>(p, 1); }",
      ),
      ERROR,
    ],
    [
      "a template's argument",
      cuda(
        "",
        "template <int N> __global__ void t() { extern __shared__ int all[]; *(double *)(all + N) = 0; } void run() { t<33><<<1, 1>>>(); }",
      ),
      WARNING,
    ],
    [
      "an allocator",
      opencl(
        "global ulong *p = alloc(bytes, 5); *p = 1;",
        "global void *alloc(global uchar *h, uint size) { return h + 4 + atomic_add((global uint *)h, (size + 7) & ~7); }",
      ),
      WARNING,
    ],
    ["a reference cast", cuda("reinterpret_cast<float4 &>(floats[2 * i]) = {};"), WARNING],
    ["a helper", opencl("put(bytes + 4);", "void put(global uchar *p) { *(global ulong *)p = 0; }"), ERROR],
    [
      "a helper that is given the rest",
      opencl("put(bytes + 4);", "void put(global uchar *p) { *(global ulong *)(p + 4) = 0; }"),
      [],
    ],
  ])("%s", (_what, project, expected) => {
    expect(findings(project)).toEqual(expected);
  });
});

describe("a heap's header", () => {
  const heap = (bytes) => ({
    "k.cl": `struct page { global struct page *next; uint used; uchar data[${bytes}]; };
      kernel void k(global struct page *page) { *(global ulong *)page->data = 0; }`,
  });
  const devices = ["opencl32", "opencl64"];

  test("is at fault on one address width", () => {
    expect(check(heap(64), { devices }).findings).toContainEqual(
      expect.objectContaining({ code: "misaligned-access", targets: ["opencl64"] }),
    );
  });

  test("is padded by an expression", () => {
    expect(String(fixed(heap(64), { devices })["k.cl"])).toContain(
      "__attribute__((aligned(__alignof__(ulong)))) uchar data[64];",
    );
  });

  test("is left alone where the page would outgrow its size", () => {
    expect(findings(heap(4084))).toContain(ERROR[0]);
    expect(fixed(heap(4084))).toEqual({});
  });
});

describe("a variable that is declared with less alignment than its cast needs", () => {
  const STORE = "__device__ void store(float *to) { *(float4 *)to = {}; }";
  const kernel = (code, before = STORE) => ({
    "k.cu": `struct Quad { float all[4]; };\n${before}\n__global__ void k(float *floats) { ${code} }`,
  });

  test.each([
    ["OpenCL's local bytes", opencl("local uchar raw[64]; *(local double *)raw = 0;")],
    ["a local parameter", opencl("((local float4 *)scratch)[i] = 0;")],
    [
      "a local parameter behind a typedef",
      { "k.cl": "typedef local float *room; kernel void k(room r) { *(local float4 *)r = 0; }" },
    ],
    ["shared memory beside an odd array", kernel("__shared__ float sums[3], tile[64]; store(tile);")],
    ["a record that a helper widens", kernel("Quad own; store(own.all);")],
    ["constant memory", kernel("float4 v = *(float4 *)table;", "__constant__ float table[8];")],
  ])("is reported: %s", (_what, project) => {
    expect(findings(project)).toEqual(WARNING);
  });

  test.each([
    ["shared memory with no odd neighbour", kernel("__shared__ float a[64], b[64]; store(a); store(b);")],
    ["dynamic shared memory", kernel("__shared__ int n; extern __shared__ float all[]; store(all);")],
    ["a record that is widened where it is declared", kernel("Quad own; *(float4 *)&own = {};")],
    ["words in local bytes", opencl("local uchar raw[64]; *(local uint *)raw = 0;")],
    ["a private array", kernel("float own[4]; store(own);")],
    ["a helper that is always inlined", kernel("Quad own; store(own.all);", `__forceinline__ ${STORE}`)],
    ["an attribute", kernel("__align__(16) Quad own; store(own.all);")],
    ["an aligned typedef", kernel("typedef Quad quads[2] __attribute__((aligned(16))); quads own; store(own[0].all);")],
    ["an attribute that is out of sight", kernel("Quad own ALIGNED(16); store(own.all);")],
    ["a union", kernel("union { float all[4]; float4 whole; } own; store(own.all);")],
    ["a test", opencl("if ((size_t)scratch % 16 == 0) *(local float4 *)scratch = 0;")],
  ])("is not reported: %s", (_what, project) => {
    expect(findings(project)).toEqual([]);
  });

  test("is one finding for all its casts, and points to the declaration", () => {
    const found = check(opencl("*(local float4 *)scratch = 0; *(local float4 *)(scratch + 4) = 0;")).findings;
    expect(found).toHaveLength(1);
    expect(found[0].related[0].message).toBe("this declaration does not ask for 16");
  });
});

describe("rows", () => {
  const rows = (tail, launch = "") =>
    cuda(
      `float *row = floats + blockIdx.x * n; int j = 0; for (; j + 3 < n; j += 4) *(float4 *)(row + j) = {}; ${tail}`,
      launch && `void run(float *p, int n) { ${launch} }`,
    );
  const TAIL = "for (; j < n; j++) row[j] = 0;";

  test.each([
    TAIL,
    "for (int t = n / 4 * 4; t < n; t++) row[t] = 0;",
    "if (threadIdx.x < n % 4) row[n - n % 4 + threadIdx.x] = 0;",
    "if (n & 1) floats[blockIdx.x * n + n - 1] = 0;",
  ])("may have any length, given %s", (tail) => {
    expect(findings(rows(tail))).toEqual(WARNING);
  });

  test.each([
    ["no tail", rows("")],
    [
      "a flag that chooses the wide path",
      {
        "k.cu": `__global__ void k(float *rows, int n, bool wide) { float *row = rows + blockIdx.x * n; int j = 0;
          if (wide) for (; j + 3 < n; j += 4) *(float4 *)(row + j) = {}; ${TAIL} }`,
      },
    ],
    ["a look at the last element", rows("row[n - 1] = 0;")],
    ["a second pass", rows("for (int t = 0; t < n; t++) row[t] = 0;")],
    ["a launch with whole vectors", rows(TAIL, "k<<<8, 1>>>(p, 4 * n);")],
    ["a launch that tests the length", rows(TAIL, "if (n % 4 == 0) k<<<8, 1>>>(p, n);")],
  ])("are taken to be aligned, given %s", (_what, project) => {
    expect(findings(project)).toEqual([]);
  });
});

describe("an offset in blockDim", () => {
  const carve = (axis, block) =>
    cuda(
      `extern __shared__ float all[]; *(float4 *)(all + blockDim.${axis}) = {};`,
      block && `void run(float *p, int n) { k<<<1, ${block}>>>(p, n); }`,
    );

  test.each([
    ["x", "", []],
    ["x", "n", []],
    ["x", "256", []],
    ["x", "33", WARNING],
    ["y", "", WARNING],
    ["y", "dim3(32, n)", WARNING],
    ["y", "dim3(32, 4 * n)", []],
    ["y", "dim3(32, 8)", []],
  ])("blockDim.%s after a launch with '%s'", (axis, block, expected) => {
    expect(findings(carve(axis, block))).toEqual(expected);
  });
});

describe("spelling decides nothing", () => {
  test.each(["n", "pitch", "offset", "aligned_size"])("a count named %s", (name) => {
    const code = `__global__ void k(int ${name}) { extern __shared__ float all[]; *(double *)(all + ${name}) = 0; }`;
    expect(findings({ "k.cu": code })).toEqual(WARNING);
  });

  test.each(["n", "size"])("a number of bytes named %s", (name) => {
    const code = `__global__ void k(int ${name}) { extern __shared__ char all[]; *(double *)(all + ${name}) = 0; }`;
    expect(findings({ "k.cu": code })).toEqual([]);
  });

  test.each([
    ["int lane = floats[i]; if (lane > 2)", WARNING],
    ["if (unseen() == 0)", []],
  ])("%s", (condition, expected) => {
    expect(findings(cuda(`${condition} *(float4 *)(floats + i) = {};`))).toEqual(expected);
  });

  test.each([
    ["a typedef", "typedef global float4 *quads;", "*(quads)(bytes + 4) = 0;"],
    ["a macro for the type", "#define QUADS global float4 *", "*(QUADS)(bytes + 4) = 0;"],
    ["a macro in a macro", "#define AS(T, p) ((T)(p))\n#define AT(p) *AS(global float4 *, p)", "AT(bytes + 4) = 0;"],
    ["a comment", "", "*(global float4 /* ) */ * /* wide */)(bytes + 4) = 0;"],
  ])("a cast through %s", (_what, before, code) => {
    expect(check(opencl(code, before)).findings.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^This pointer to 'float4' is misaligned/),
    ]);
  });
});

test("a search of callers that runs out of steps says so", () => {
  const calls = Array.from({ length: 3000 }, (_, index) => `put(floats + ${4 * index});`).join("\n");
  const { problems } = check(opencl(calls, "void put(global float *p) { *(global float4 *)p = 0; }"));
  expect(problems).toMatchObject([{ reason: expect.stringContaining("the casts in 'put' were checked only in part") }]);
});
