import { describe, expect, test } from "vitest";
import { folderWith, run, write } from "../support/folder";
import { check, findings, fixed, pairs, twins } from "../support/project";
import { host, project, push, shader, unchecked, uniform, versus } from "../support/shaders";

describe("members", () => {
  test.each([
    ["float n; float w[4];", "float n; float w[4];", "under std140 'float[4]' aligns to 16"],
    ["vec4 c; float w[4]; char more[64];", "vec4 c; float w[4];", "under std140 each element of 'w' takes 16 bytes"],
    ["vec4 c; mat3 m; vec4 more;", "vec4 c; mat3 m;", "under std140 each column of 'm' takes 16 bytes"],
    ["mat4 model, view;", "mat4 view; mat4 model;", "the members are in another order"],
    ["mat4 view, model;", "mat4 uModel; mat4 uView;", "the members are in another order"],
    ["mat4 m, n; vec3 eye, sun;", "mat4 m; mat4 n; vec3 camera; vec3 light;", "'sun' is at offset 140"],
    ["vec4 c; int count;", "vec4 c; float count;", "'int' on the host and 'float' on the shader"],
    ["vec4 c; float a;", "vec4 c; float a; float b;", "The shader reads past the end of the host's struct"],
  ])("%s differs from %s", (ours, theirs, cause) => {
    expect(check(versus(ours, theirs)).findings).toMatchObject([
      { severity: "error", message: expect.stringContaining(cause) },
    ]);
  });

  test.each([
    ["vec4 c; vec4 w[4];", "vec4 c; float w[4];"],
    ["vec4 c; float w[16];", "vec4 c; float w[4];"],
    ["vec4 c; mat4 normal;", "vec4 c; mat3 normal;"],
    ["vec4 a, b;", "vec3 a; vec3 b;"],
    ["vec4 c; float x, y, z, w; vec4 d;", "vec4 c; float x; vec4 d;"],
    ["mat4 m; float time, p, q, r, gain;", "mat4 m; float time; layout(offset = 80) float level;"],
    ["vec4 c; bool on; char pad[3]; float f;", "vec4 c; bool on; float f;"],
    ["vec4 c; float a;", "vec4 c; float a; float pad0; vec2 pad1;"],
    ["vec4 c; uint64_t address; float more;", "vec4 c; uvec2 address;"],
    ["vec4 c; vec4 lights[8];", "vec4 c; vec4 lights[4];"],
  ])("%s agrees with %s", (ours, theirs) => {
    expect(twins(versus(ours, theirs))).toEqual(["S ~ U: agree"]);
  });

  test.each([
    ["vec4 c; bool on; float f;", "vec4 c; bool on; float f;", "warning layout-mismatch S.on"],
    ["vec4 c; vec4 lights[4];", "vec4 c; vec4 lights[8];", "warning layout-mismatch S.lights"],
  ])("%s may work for %s", (ours, theirs, finding) => {
    expect(findings(versus(ours, theirs))).toEqual([finding]);
  });

  test("a member that no shader uses draws a note", () => {
    const files = { ...versus("vec3 a, b;", "vec3 a;"), "a.comp": shader(uniform("vec3 a; vec3 b;"), "a") };
    expect(findings(files)).toEqual(["info layout-mismatch S.b"]);
  });

  test("of two members that are exchanged, either may be the one that is used", () => {
    const using = (name) =>
      findings({ ...versus("vec4 tint, at;", "vec4 at;"), "a.comp": shader(uniform("vec4 at; vec4 tint;"), name) });
    expect([using("at"), using("tint")]).toEqual([["error layout-mismatch S.tint"], ["error layout-mismatch S.tint"]]);
  });

  test("a host may add an element's tail padding to its size", () => {
    const node = "struct Node { vec4 colour; float depth; };";
    const adding = (bytes) =>
      findings(
        project(node, `${node} layout(binding = 0) buffer B { Node nodes[]; };`, `upload(sizeof(Node) + ${bytes});`),
      );
    expect([adding(12), adding(4)]).toEqual([["info layout-mismatch Node"], ["error layout-mismatch Node"]]);
  });

  test("a struct's padding is no fault of a single member, and is one of an array's", () => {
    const inner = "struct T { float x; float y; };";
    const files = (bound) =>
      project(`${inner} struct S { vec4 c; T t${bound}; };`, inner + uniform(`vec4 c; T t${bound};`));
    expect([findings(files("")), findings(files("[2]"))]).toEqual([[], ["error layout-mismatch T"]]);
  });

  test("a header and the elements after it each have a twin", () => {
    const item = "struct Item { vec4 at; vec4 colour; };";
    const files = project(
      `${item} struct Head { uint32_t count, limit; };`,
      `${item} layout(set = 0, binding = 0) buffer B { uint count; uint limit; Item items[]; };`,
      "upload(sizeof(Head), sizeof(Item));",
    );
    expect(twins(files).sort()).toEqual(["Head ~ B: agree", "Item ~ Item: agree"]);
  });
});

describe("the choice of a twin", () => {
  const [WRONG, BLOCK] = ["struct S { vec3 eye, sun; };", uniform("vec3 eye; vec3 sun;")];

  test.each([
    ["S s; upload(&s, sizeof s);", ""],
    ["auto *s = static_cast<S *>(mapped);", ""],
    ["S s; int size = used(); upload(&s, size);", ""],
    ["BufferTools::create<S>(all());", ""],
    ["S s; writeBuffer(s);", "template <class T> void writeBuffer(const T &value) {}"],
    [
      "std::vector<S> all; lightBuffer.emplace(std::span(all));",
      "\n#include <vector>\n#include <span>\nLibrary lightBuffer;",
    ],
    ["std::vector<S> all; uploadBuffer(all.data(), 64);", "\n#include <vector>\n"],
    ["", "template <class T> struct UniformBuffer {}; UniformBuffer<S> frame;"],
  ])("%s%s hands the bytes over", (body, more) => {
    expect(findings(project(WRONG + more, BLOCK, body))).toEqual(["error layout-mismatch S.sun"]);
  });

  test("a look-alike that is converted first is named, and is no twin", () => {
    const files = project(`${WRONG} void updateUniforms(const S &s) {}`, BLOCK, "S s; updateUniforms(s);");
    expect(findings(files)).toEqual([]);
    expect(unchecked(files)).toEqual([expect.stringContaining("'S' at a.cpp:5 has like members")]);
  });

  test("a struct that is named for a shader is a twin though its upload is out of sight", () => {
    const block = "layout(binding = 0) uniform Sky { vec3 eye; vec3 sun; float time; };";
    const named = (name, type = "vec3") =>
      findings(project(`struct ${name} { ${type} eye, sun; int time; };`, block, `${name} sky;`));
    // The last holds where each uniform lies.
    expect([named("SkyUBO"), named("Sky"), named("SkyUniforms", "int")]).toEqual([
      ["error layout-mismatch SkyUBO.sun"],
      [],
      [],
    ]);
  });

  test("the names of a vector's lanes do not make a twin, and a struct's own name does", () => {
    const files = project(
      "struct Triangle { int x, y, z, mesh; };",
      `struct Point { float x; float y; float z; }; struct Triangle { uvec3 corners; uint owner; };
      layout(binding = 0) buffer A { Point points[]; }; layout(binding = 1) buffer B { Triangle triangles[]; };`,
      "upload(sizeof(Triangle));",
    );
    expect(twins(files)).toEqual(["Triangle ~ Triangle: agree"]);
  });

  test.each([
    "S s; memset(&s, 0, sizeof(S));",
    "S *s = (S *)malloc(2 * sizeof *s);",
    "S all[2]; count(sizeof all / sizeof all[0]);",
    "auto *s = static_cast<S *>(getUserPointer());",
  ])("%s hands nothing over", (body) => {
    expect(findings(project(WRONG, BLOCK, body))).toEqual([]);
  });

  test("a size that is given with a shader is that of its push constants, and not of its buffers", () => {
    const files = project(
      "struct Cull { vec4 plane; uint32_t pass, count; }; struct Draw { vec4 at; uint32_t mesh, pass; };",
      `struct Draw { vec4 at; uint mesh; uint pass; }; ${push("vec4 plane; uint pass; uint count;")}
      layout(scalar, binding = 0) buffer B { Draw draws[]; };`,
      'program("a.comp", sizeof(Cull)); upload(sizeof(Draw));',
    );
    expect(twins(files).sort()).toEqual(["Cull ~ P: agree", "Draw ~ Draw: agree"]);
  });

  test("a header is found though its names have words added, and it lacks the array", () => {
    const files = project(
      "struct Head { mat4 matViewProj; vec3 eye; vec4 fog; float dither; };",
      "layout(binding = 0) buffer B { mat4 viewProj; vec3 eye; vec4 fog; float screenDither; vec4 items[]; };",
      "upload(sizeof(Head));",
    );
    expect(findings({ ...files, "a.cpp": files["a.cpp"].replace("a.comp.spv", "") })).toEqual([
      "error layout-mismatch Head.fog",
    ]);
  });

  test("a renderer that the build switches on is read", () => {
    const files = project(WRONG, BLOCK);
    const behind = (macro) => findings({ ...files, "a.cpp": `#ifdef ${macro}\n${files["a.cpp"]}\n#endif` });
    expect([behind("ENABLE_VULKAN"), behind("OLD_CODE")]).toEqual([["error layout-mismatch S.sun"], []]);
  });

  test("the only struct in sight stays the twin of a prefix when it gains a first member", () => {
    const files = (first) =>
      project(`struct S { ${first} mat4 lens, world; vec4 a, b, c; };`, uniform("mat4 lens; mat4 model;"));
    expect([twins(files("")), findings(files("float added;"))]).toEqual([
      ["S ~ U: agree"],
      ["warning layout-mismatch S.lens"],
    ]);
  });

  test("the size of a nested struct is not that of the struct around it", () => {
    const files = project(
      "struct U { struct Inner { float added, gloss, glow; } inner; };",
      uniform("float gloss; float glow;"),
      "upload(sizeof(U::Inner));",
    );
    expect(twins(files)).toEqual(["U::Inner ~ U: diverge"]);
  });

  test("a global is uploaded by a file that does not name its type", () => {
    const files = {
      "frame.h": `#include <glm/glm.hpp>\nusing namespace glm;\n${WRONG} extern S frame;`,
      "load.cpp": host('#include "frame.h"', ""),
      "draw.cpp": '#include "frame.h"\nvoid draw() { upload(&frame, sizeof(frame)); }',
      "a.comp": shader(BLOCK),
    };
    expect(findings(files)).toEqual(["error layout-mismatch S.sun"]);
  });

  test("a faulty struct is held against its own block, and not against one with two of its names", () => {
    const files = project(
      "struct S { vec3 eye; mat4 lens, view; uint32_t width, height; };",
      `${uniform("vec4 eye; mat4 lens; mat4 view; uint width; uint height;")}
      layout(push_constant) uniform P { uint width; uint height; } p;`,
    );
    expect(twins(files)).toEqual(["S ~ U: diverge"]);
  });

  test("the form for the device wins over the host's own", () => {
    const files = project(`${WRONG} struct Gpu { vec4 eye, sun; };`, BLOCK, "upload(sizeof(Gpu), sizeof(S));");
    expect(twins(files)).toEqual(["Gpu ~ U: agree"]);
  });

  test("a struct with no name, or inside a method, is a twin", () => {
    const nameless = "struct App { struct { vec3 eye, sun; } frame; void f() { upload(sizeof(frame)); } };";
    const local = "struct App { void f() { struct L { vec3 eye, sun; } l; upload(sizeof(l)); } };";
    expect(twins(project(nameless, BLOCK, ""))).toEqual(["App::frame ~ U: diverge"]);
    expect(twins(project(local, BLOCK, ""))).toEqual([expect.stringMatching(/L ~ U: diverge/)]);
  });

  test("another block's twin is not held against a block that is filled from bare matrices", () => {
    const files = project(
      "struct S { mat4 projection, view, model; };",
      `${uniform("mat4 projection; mat4 view; mat4 model;")} ${push("mat4 projection; mat4 model;")}`,
    );
    expect(twins(files)).toEqual(["S ~ U: agree"]);
  });

  test("a struct in a file that does not name the shader is found by its members", () => {
    const files = {
      "load.cpp": host("", ""),
      "frame.cpp": host("struct Frame { vec3 eye, sun; float time; };", "upload(sizeof(Frame));", ""),
      "a.comp": shader(uniform("vec3 eye; vec3 sun; float time;")),
    };
    expect(findings(files)).toEqual(["error layout-mismatch Frame.sun"]);
  });

  test("with no tie, two members are enough only for a struct that is named for a shader", () => {
    const named = (name) =>
      twins({
        "a.cpp": host(`struct ${name} { int textured; mat4 model; };`, `upload(sizeof(${name}));`, ""),
        "a.comp": shader(uniform("mat4 model; int textured;")),
      });
    expect([named("MeshUbo"), named("Mesh")]).toEqual([["MeshUbo ~ U: diverge"], []]);
  });

  test("a struct that is nested twice is a part of the twin, and no twin itself", () => {
    const files = project(
      `struct Terms { vec4 a, b, c, d; }; struct Sun { vec4 colour; Terms terms; }; struct S { vec4 eye; Sun sun; };`,
      uniform("vec4 eye; vec4 colour; vec4 a; vec4 b; vec4 c; vec4 d;"),
    );
    expect(twins(files)).toEqual(["S ~ U: agree"]);
  });

  test("a class that holds the twin, and has the missing name by chance, hides no fault", () => {
    const files = project(
      "struct S { vec4 a, b, c; float last; }; struct Manager { S s; float added; };",
      uniform("vec4 a; vec4 b; vec4 c; vec4 added; float last;"),
    );
    expect(findings(files)).toEqual(["error layout-mismatch S.last"]);
  });

  test.each(["", "a"])("another back end that names '%s' gives way to a struct with every member", (name) => {
    const files = {
      "a.cpp": host("struct Own { int n, m, a, b, c, d; };", "upload<Own>();", ""),
      "metal.cpp": `struct Other { int a, b, c, d, e, f; }; void encode() { setBytes("${name}", sizeof(Other)); }`,
      "a.comp": shader(push("int n; int m; int a; int b; int c; int d;")),
    };
    expect(findings(files)).toEqual([]);
  });

  test("a comment or the configuration names a twin that has nothing in common", () => {
    const files = project("struct Other { float p, q; };", BLOCK, "");
    const commented = { ...files, "a.comp": shader(`// structlens: pair Other\n${BLOCK}`) };
    const configured = { ...files, "structlens.json": '{ "pairs": [{ "host": "Other", "device": "U" }] }' };
    for (const each of [commented, configured])
      expect([twins(each), unchecked(each)]).toEqual([["Other ~ U: diverge"], []]);
  });

  test.each(["shaders/a.comp", "a_comp.spv", "comp.spv", "a"])("'%s' ties the host to a.comp", (name) => {
    const files = { ...project("", BLOCK), "a.cpp": host(WRONG, undefined, name) };
    expect(pairs(files).pairs[0].evidence).toContain("names the shader's file");
  });
});

describe("macros and joined texts", () => {
  const block = uniform("vec4 a;\n#ifdef FOG\nvec4 fog;\n#endif\nvec4 b;");

  test("a build that a script names may have the twin, and one that nothing names may not", () => {
    const files = project("struct S { vec4 a, fog, b; };", block);
    expect(findings(files)).toEqual(["error layout-mismatch S.b"]);
    expect(twins({ ...files, "build.sh": "glslc -DFOG a.comp" })).toEqual(["S ~ U: agree"]);
  });

  test("a length that the host computes leaves the block unchecked, unless no length would do", () => {
    const theirs = `#ifndef N\n#define N 2\n#endif\n${uniform("vec4 c; vec4 all[N]; vec4 last;")}`;
    const files = (first) =>
      project(`struct S { ${first} c; vec4 all[9]; vec4 last; };`, theirs, 'define("N", count()); upload(sizeof(S));');
    expect(twins(files("vec4"))).toEqual(["S ~ U: unresolved"]);
    expect(twins(files("ivec4"))).toEqual(["S ~ U: diverge"]);
  });

  test("a block of one stage of several is found, and one that no macro switches on is listed", () => {
    const inStage = (test) => project("struct S { vec3 a, b; };", `#if ${test}\n${uniform("vec3 a; vec3 b;")}\n#endif`);
    expect(findings(inStage("defined(VERTEX)"))).toEqual(["error layout-mismatch S.b"]);
    expect(unchecked(inStage("A && B"))).toEqual(["U: the block is in a branch that no known build takes"]);
  });

  test("a struct from a file that the host joins in front is read", () => {
    const files = project("struct Lamp { vec3 at, colour; };", uniform("Lamp lamps[2];"), "upload(sizeof(Lamp));");
    expect(findings({ ...files, "lamp.glsl": "struct Lamp { vec3 at; vec3 colour; };" })).toEqual([
      "error layout-mismatch Lamp.colour",
    ]);
  });

  test("a directive of the host's own includes a block, which the including shader uses", () => {
    const files = {
      "a.cpp": host("struct Sky { vec3 eye, sun; };", "upload(sizeof(Sky));"),
      "a.comp": "#version 450\nAppInclude(blocks.glsl)\nvoid main() { use(sun); }",
      "blocks.glsl": "AppInclude(lib/types.glsl)\nlayout(std140) uniform Sky { vec3 eye; vec3 sun; };",
    };
    expect(findings(files)).toEqual(["error layout-mismatch Sky.sun"]);
  });

  test("another library's missing header is not taken to align glm, and a header of settings may", () => {
    const after = (header) =>
      twins({
        "a.cpp": `#include "${header}"\n${host("struct S { vec3 a, b; };")}`,
        "a.comp": shader(uniform("vec3 a; vec3 b;")),
      });
    expect([after("imgui.h"), after("engine/config.h")]).toEqual([["S ~ U: diverge"], ["S ~ U: unresolved"]]);
  });

  test("a macro of the resource compiler's excuses nothing", () => {
    const types =
      '#include "missing.h"\n#ifndef RC_INVOKED\ntypedef float point[3];\n#endif\nstruct S { point a, b; };';
    expect(findings(project(types, uniform("vec3 a; vec3 b;")))).toEqual(["error layout-mismatch S.b"]);
  });

  test("a stringising macro holds a shader", () => {
    const text = `#include <GL/gl.h>\n#define TEXT(...) #__VA_ARGS__\ntypedef struct { float a, b[2]; } S;
      const char *s = TEXT(layout(std140) uniform U { float a; vec2 b; }; void main() { use(a, b); });
      void f(S *s) { glBufferData(GL_UNIFORM_BUFFER, sizeof *s, s, 0); }`;
    expect(findings({ "a.c": text })).toEqual(["error layout-mismatch S.b"]);
  });
});

test("C# hands an array to OpenTK, and holds the shader in a string", () => {
  const text = `using OpenTK.Graphics.OpenGL4; using OpenTK.Mathematics;
    struct Lamp { public Vector3 At; public Vector3 Colour; }
    class Scene {
      const string Text = @"struct Lamp { vec3 at; vec3 colour; };
        layout(std430) buffer Lamps { Lamp lamps[]; }; void main() { use(lamps[0].colour); }";
      void Send(Lamp[] lamps, int size) { GL.BufferData(BufferTarget.ShaderStorageBuffer, size, lamps, 0); }
    }`;
  expect(findings({ "Scene.cs": text })).toEqual(["error layout-mismatch Lamp.Colour"]);
});

test("a struct of another C# project is no twin of a shader that this one loads", () => {
  const csproj = '<Project Sdk="Microsoft.NET.Sdk"></Project>';
  const frame = `using System.Numerics; struct Frame { public Vector3 Eye, Sun; public float Time; }
    unsafe class Sender { void Send() { Upload(sizeof(Frame)); } }`;
  const files = (folder) => ({
    "one/One.csproj": csproj,
    "two/Two.csproj": csproj,
    "one/Load.cs": 'class Loader { void Run() { Load("a.comp.spv"); } }',
    "one/a.comp": shader("layout(binding = 0) uniform Frame { vec3 eye; vec3 sun; float time; };"),
    [`${folder}/Frame.cs`]: frame,
  });
  expect([twins(files("one")), twins(files("two"))]).toEqual([["Frame ~ Frame: diverge"], []]);
});

test("a fix is safe for a copy to mapped memory, and not for one to other memory", () => {
  const files = (to) =>
    project(
      "struct S { vec3 a; vec3 b; }; void *file;",
      uniform("vec3 a; vec3 b;"),
      `S s; memcpy(${to}, &s, sizeof s);`,
    );
  expect(String(fixed(files("mapped"))["a.cpp"])).toContain("alignas(16) vec3 b;");
  expect(fixed(files("file"))).toEqual({});
});

test("the lock holds a block, though both sides change alike", () => {
  const folder = folderWith(versus("vec4 tint; float gain;", "vec4 tint; float gain;"));
  expect(run("lock", folder).status).toBe(0);
  write(folder, versus("vec4 tint; float bias, gain;", "vec4 tint; float bias; float gain;"));
  const { findings } = JSON.parse(run("check --format json", folder).stdout);
  expect(findings.map(({ code, file }) => `${code} ${file}`)).toEqual([
    "layout-changed a.comp",
    "layout-changed a.cpp",
  ]);
});

test.each(["VkPushConstantRange range{}; range.size = sizeof(S);", "VkPushConstantRange range{1, 0, sizeof(S)};"])(
  "a fix is safe beside %s",
  (range) => {
    const body = `S s; ${range} vkCmdPushConstants(c, l, 0, 0, sizeof s, &s);`;
    const files = project("struct S { vec3 a; vec3 b; };", push("vec3 a; vec3 b;"), body);
    expect(String(fixed(files)["a.cpp"])).toContain("alignas(16) vec3 b;");
  },
);

test("a fix in C# is safe for a storage buffer that is sized by sizeof, and for no other", () => {
  const isFixed = (target, size) =>
    "Scene.cs" in
    fixed({
      "a.comp": shader("struct Lamp { vec3 at; vec3 colour; }; layout(std430) buffer B { Lamp lamps[]; };"),
      "Scene.cs": `using System.Numerics;
        struct Lamp { public Vector3 At; public Vector3 Colour; }
        unsafe class Scene {
          void Send(Lamp[] lamps) { Load("a.comp"); GL.BufferData(BufferTarget.${target}, lamps.Length * ${size}, lamps, 0); }
        }`,
    });
  expect([
    isFixed("ShaderStorageBuffer", "sizeof(Lamp)"),
    isFixed("ShaderStorageBuffer", "24"),
    isFixed("ArrayBuffer", "sizeof(Lamp)"),
  ]).toEqual([true, false, false]);
});
