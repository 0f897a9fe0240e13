import { describe, expect, test } from "vitest";
import { HOSTS, LIGHTS, sharedEditor } from "../support/shared-editor";

// The figures are clang's.
const editor = await sharedEditor();
const hover = async (project, settings = {}) => (await editor.load(project, { settings })).hover();
const headline = async (project, settings = {}) => (await hover(project, settings))?.split(/ *\n/)[0];

test("a type shows its members, holes and tail, and why they are there", async () => {
  expect(await hover({ "a.c": "struct Par$0ticle { char tag; double mass; short id; };" })).toBe(
    `**\`Particle\`** · size 24 · align 8 · padding 13  
*on ${HOSTS}*

\`\`\`c
                        offset  size
char            tag          0     1
(hole)                       1     7
double          mass         8     8
short           id          16     2
(tail padding)              18     6
\`\`\`

- 7 bytes before \`mass\`: \`double\` aligns to 8
- 6 bytes at the end: the size is rounded up to the alignment, 8, set by \`mass\``,
  );
});

test("targets that differ get a column for each group", async () => {
  const text = await hover({ "a.c": "struct S { char c; long $0n; };" });
  expect(text).toContain(`
         x86_64-linux  x86_64-windows
        aarch64-linux
        aarch64-macos
offset              8               4
size                8               4
align               8               4
`);
  expect(text).toContain("- 3 bytes before `n` on x86_64-windows: `long` aligns to 4");
  expect(await editor.hover("a.c", "struct $0S")).toMatch(/\nsize +16 +8\nalignment +8 +4\npadding +7 +3\n/);
});

describe("a use is followed to its type or member:", () => {
  const types = `#include <stddef.h>
    typedef struct In { char c; int z; } In;
    typedef struct { char tag; In in[2]; union { short s; float f; }; unsigned a : 3, b : 5; } Out;
    struct Other { double z; };\n`;
  const [OUT, Z] = ["**`Out`** · size 28 · align 4 · padding 6", "**`z`** in `In` · offset 4 · size 4 · align 4"];
  test.each([
    ["O$0ut all;", OUT],
    ["Out o$0ne;", OUT],
    ["Out one$0;", OUT],
    ["Out a$0ll[3];", "**`Out[3]`** · size 84 · align 4"],
    ["int f(Out *$0p) { return 0; }", `Points to ${OUT}`],
    ["int f(const O$0ut *p);", OUT],
    ["In p; int f(int n, const Out *$0p);", `Points to ${OUT}`],
    ["int n = size$0of(Out);", OUT],
    ["int f(Out *p) { return $0sizeof *p; }", OUT],
    ["int f(Out *p) { return p->in[f(p) + 1].$0z; }", Z],
    ["int f(void *p) { return ((struct In *)p)->$0z; }", Z],
    ["int f(In p) { struct Other q; { In q = p; return q.$0z; } }", Z],
    ["#define GET(x) (x)\nint f(In p) { return GET(p.$0z); }", Z],
    ["int n = offsetof(Out, in[1].$0z);", Z],
    ["Out o = { .in = { { .$0z = 1 } } };", Z],
    ["int f(Out o) { return o.$0f; }", "**`f`** in `Out` · offset 20 · size 4 · align 4"],
    ["void f(void) { struct L { char a; short $0b; } l; }", "**`b`** in `L` · offset 2 · size 2 · align 2"],
    ["int f(void *p) { if (p) ((In *)p)->$0z = 1; }", Z],
    ["int f(void *p) { return (int)((In *)p)->$0z; }", Z],
    ["int f(Out *p) { return $0sizeof(p); }", "**`p`** · size 8 · align 8"],
    ["size$0_t n;", "**`size_t`** · size 8 · align 8"],
    ["int f(int $0i) { return i; }", undefined],
    ["// O$0ut", undefined],
    ['char *s = "O$0ut";', undefined],
    ["#if 0\nstruct I$0n { double d; };\n#endif", undefined],
    ["int f(Unknown *p) { return p->$0z; }", undefined],
  ])("%s", async (use, expected) => {
    expect(await headline({ "a.c": types + use })).toBe(expected);
  });
});

test("C++ names are looked up from where they stand", async () => {
  await editor.load({
    "a.cpp": `$0struct P { char c; };
      namespace geo { struct P { short x, y; }; int area(const P &p); }
      struct Shape {
        struct P { double d; };
        P corner;
        int pad;
        int f(geo::P corner) { return corner.y + pad; }
        int g();
      };
      int Shape::g() { return sizeof(corner) + this->pad; }`,
  });
  const line = async (snippet) => (await editor.hover("a.cpp", snippet)).split(/ *\n/)[0];
  expect(await line("const $0P &p")).toBe("**`geo::P`** · size 4 · align 2 · padding 0");
  expect(await line("  $0P corner;")).toBe("**`Shape::P`** · size 8 · align 8 · padding 0");
  expect(await line("corner.$0y")).toBe("**`y`** in `geo::P` · offset 2 · size 2 · align 2");
  expect(await line("+ $0pad")).toMatch(/^\*\*`pad`\*\* in `Shape` · offset 8 /);
  expect(await line("sizeof($0corner)")).toMatch(/^\*\*`corner`\*\* in `Shape` · offset 0 · size 8/);
  expect(await line("this->$0pad")).toMatch(/^\*\*`pad`\*\* in `Shape` · offset 8 /);
});

test("an instance of a template is laid out, and the template lists those that its includers use", async () => {
  await editor.load({
    "vec.hpp": "template <class T, int N> struct $0Vec { char tag; T lanes[N]; };",
    "a.cpp": '#include "vec.hpp"\nVec<float, 3> position;',
    "b.cpp": '#include "vec.hpp"\nvoid f() { Vec<long, 1> count; }',
  });
  expect(await editor.hover()).toBe(`Template **\`Vec\`** · 2 instances in use

\`\`\`c
               size  align  padding
Vec<float, 3>    16      4        3
Vec<long, 1>     16      8        7  x86_64-linux, aarch64-linux, aarch64-macos
Vec<long, 1>      8      4        3  x86_64-windows
\`\`\``);
  expect(await editor.hover("vec.hpp", "$0lanes")).toMatch(/offset +size\nVec<float, 3> +4 +12\n/);
  expect(await editor.hover("vec.hpp", "$0T lanes")).toBeUndefined();
  expect(await editor.hover("a.cpp", "$0Vec<")).toContain("**`Vec<float, 3>`** · size 16 · align 4 · padding 3");
});

test("a CUDA file is shown in its host and device passes", async () => {
  const types = "struct $0S { char c;\n#ifdef __CUDA_ARCH__\nint extra;\n#endif\nfloat4 v; };";
  const passes = /x86_64-linux +cuda-linux\n +x86_64-windows +cuda-windows\n/;
  expect(await hover({ "k.cu": types })).toMatch(passes);
  expect(await hover({ "k.cu": `${types} __global__ void k(S *s) { s->c = 0; }` })).toMatch(passes);
});

test("a C# struct is shown as the runtime and the marshaller have it", async () => {
  const text = await hover({ "a.cs": "struct $0Flags { public bool On; public byte Level; }" });
  expect(text).toMatch(/dotnet-x64 +marshal-x64\n/);
  expect(text).toMatch(/\nsize +2 +8\n/);
  expect(await editor.withInlays("a.cs")).toContain("Level;«3 bytes of tail padding on marshal-x64»");
});

test("a kernel's parameter shows the device's layout, and links to the twin", async () => {
  await editor.load(LIGHTS);
  await editor.open("shade.cl");
  const text = await editor.hover("shade.cl", "*$0lights");
  expect(text).toContain("Points to **`Light`** · size 32 · align 16 · padding 12  \n*on opencl64*");
  expect(text).toContain(
    "Host twin [`Light` in render.c:2](/render.c#L2,9) · **differs** at `colour`: offset 4 on 64-bit hosts, offset 16 on opencl64",
  );
  expect(await editor.hover("shade.cl", "$0eye")).toBe("**`float3`** · size 16 · align 16  \n*on opencl64*");
  expect(await editor.hover("shade.cl", "].$0colour")).toContain(
    `[\`Light.colour\` in render.c:4](/render.c#L4,14) · **differs**: offset 4, size 16 on ${HOSTS}`,
  );
});

test("a kernel is read with its host's options, in a file or in a string", async () => {
  const kernel = "typedef struct { REAL a[N]; } V$0ec; kernel void k(global Vec *v) {}";
  const host = 'void f(void) { load("k.cl"); clBuildProgram(p, 0, 0, "-DREAL=double -DN=3", 0, 0); }';
  expect(await headline({ "k.cl": kernel, "k.c": host })).toBe("**`Vec`** · size 24 · align 8 · padding 0");
  const embedded =
    'const char *source = "typedef struct { char c; long $0n; } S;\\n"\n "kernel void k(global S *s) {}";';
  expect(await hover({ "k.c": embedded })).toContain("offset 8 · size 8 · align 8  \n*on opencl64*");
});

test("a header is read through its includers, on both sides", async () => {
  const text = await hover({
    "s.h": "typedef struct { char c; long n; } $0S;",
    "k.c": '#pragma pack(2)\n#include "s.h"\nS s;',
    "k.cl": '#include "s.h"\nkernel void k(global S *s) { s[1].n = 0; }',
  });
  expect(text).toMatch(/x86_64-linux +x86_64-windows +opencl64\n/);
  expect(text).toMatch(/\nsize +10 +6 +16\n/);
  expect(text).toContain(`\`n\` on ${HOSTS}: \\#pragma pack caps its alignment at 2`);
  expect(text).toContain("Shared with [k.cl](/k.cl#L1,1) · **differs**");
});

test("what was assumed and what is missing are said", async () => {
  expect(await hover({ "a.c": "struct $0S {\n#ifdef WIDE\nint a;\n#endif\nchar b; };" })).toContain(
    "Assumes that `WIDE` is not defined.",
  );
  expect(await hover({ "a.c": '#include "mesh.h"\nstruct S { int $0n; Vertex v; };' })).toBe(
    `**\`n\`** in \`S\` · offset 0 · size 4 · align 4  \n*on ${HOSTS}*\n\n**Unresolved** on ${HOSTS}: unknown type \`Vertex\` (mesh.h was not found).`,
  );
});

test("settings choose the numbers, the targets and the macros, at once", async () => {
  await editor.load(
    { "a.c": "struct S { char a[N]; double $0d; };", "inc/n.h": "" },
    { settings: { defines: ["N=20"] } },
  );
  const line = async (settings) => (await editor.configure(settings).then(() => editor.hover())).split(/ *\n/)[0];
  expect(await line({ numbers: "hex" })).toBe("**`d`** in `S` · offset 0x18 · size 0x8 · align 0x8");
  expect(await line({ numbers: "both" })).toBe("**`d`** in `S` · offset 24 (0x18) · size 8 · align 8");
  expect(await line({ numbers: "decimal", hosts: ["i386-linux"] })).toBe(
    "**`d`** in `S` · offset 20 · size 8 · align 4",
  );
  await editor.configure({ hover: { enabled: false } });
  expect(await editor.hover()).toBeUndefined();
});

test("the user's text stays text", async () => {
  const project = '#include "[x](http://a.b) <b>*.h"\nstruct $0S { Missing m; };\nstruct T { typeof("```") s; };';
  expect(await hover({ "a.c": project })).toContain("(\\[x\\](http\\://a.b) \\<b\\>\\*.h was not found)");
  expect(await editor.hover("a.c", "struct $0T")).toMatch(/\n````c\n.*\ntypeof\("```"\) +s .*\n````$/);
});

test("positions count UTF-16 units, and survive CRLF and continued lines", async () => {
  await editor.load({ "a.c": "#define A \\\r\n 1\r\n/* é 😀 漢 */ struct S { char c; /* 😀 */ int $0n; };\r\n" });
  const { range, contents } = await editor.request("textDocument/hover", editor.at());
  expect(contents.value).toContain("offset 4");
  expect(range).toEqual({ start: { line: 2, character: 45 }, end: { line: 2, character: 46 } });
  expect(await editor.withInlays("a.c")).toContain("char c;«3 bytes of padding» /* 😀 */");
});

describe("a kernel's name shows", () => {
  // nvcc's PTX gives the parameters these sizes and alignments.
  test("its parameter block in CUDA", async () => {
    const text = await hover({ "k.cu": "__global__ void st$0ep(char mode, float4 by, float *all, int n) {}" });
    expect(text).toMatch(/^Parameters of \*\*`step`\*\* · size 44/);
    expect(text).toMatch(/mode +0 +1\n\(hole\) +1 +15\nfloat4 +by +16 +16\nfloat \* +all +32 +8\nint +n +40 +4\n```/);
  });

  test("what each argument must be in OpenCL", async () => {
    const text = await hover({ "k.cl": "kernel void st$0ep(global int *all, local int *t, float3 by, Lost x) {}" });
    expect(text).toMatch(/0 .* all +buffer\n1 .* t +local memory\n2 +float3 +by +16 bytes\n3 +Lost +x +unresolved/);
  });

  test("no number for a template's parameters, and nothing for another function", async () => {
    expect(await hover({ "k.cu": "template <class T> __global__ void st$0ep(T by, int n) {}" })).toContain(
      "Unresolved",
    );
    expect(await hover({ "k.cu": "__device__ void st$0ep(int n) {}" })).toBeFalsy();
  });
});
