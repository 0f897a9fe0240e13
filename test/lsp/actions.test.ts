import { describe, expect, test } from "vitest";
import { LIGHTS, sharedEditor } from "../support/shared-editor";

const editor = await sharedEditor();
const AUTOMATIC = { triggerKind: 2 };
const titlesOf = (actions) => actions.map(({ title }) => title);
const find = async (start, ...place) => (await editor.actions(...place)).find(({ title }) => title.startsWith(start));

describe("quick-fixes", () => {
  const project = {
    ...LIGHTS,
    "render.c": `${LIGHTS["render.c"]}void dim(Light *l) { l->colour[0] = lights[1].colour[2]; }\n`,
  };

  test("are offered on both sides, the attribute first", async () => {
    await editor.load(project);
    for (const [name, snippet, where] of [
      ["render.c", "$0colour[4]", ""],
      ["shade.cl", "$0colour;", ", in render.c"],
    ]) {
      const actions = await editor.actions(name, snippet, AUTOMATIC);
      expect(titlesOf(actions)).toEqual([
        `Align 'colour' to 16${where}`,
        `Pad before 'colour'${where}`,
        `Make 'colour' a cl_float4, aligned for Windows too${where}`,
      ]);
      expect(actions[0]).toMatchObject({
        kind: "quickfix",
        isPreferred: true,
        diagnostics: [{ code: "layout-mismatch" }],
      });
    }
    expect(await editor.actions("render.c", "$0lights[8]", AUTOMATIC)).toEqual([]);
  });

  test.each([
    ["Align", "    _Alignas(16) cl_float colour[4];\n"],
    ["Pad", "    char colour_pad[12];\n    cl_float colour[4];\n"],
    ["Make", "l->colour.s[0] = lights[1].colour.s[2];"],
  ])("'%s' clears the problem", async (title, text) => {
    await editor.load(project);
    await editor.apply(await find(title, "render.c", "$0colour[4]"));
    await editor.checked();
    expect(editor.text("render.c")).toContain(text);
    expect(editor.problems()).toEqual([]);
  });

  test("show the host's file, when they are taken from the kernel", async () => {
    await editor.load(LIGHTS);
    expect((await find("Align", "render.c", "$0colour[4]")).command).toBeUndefined();
    const action = await find("Align", "shade.cl", "$0colour;");
    await editor.apply(action);
    const shown = editor.next("window/showDocument");
    await editor.request("workspace/executeCommand", action.command);
    expect(await shown).toMatchObject({
      uri: editor.uri("render.c"),
      selection: { start: editor.at("render.c", "$0_Alignas").position },
    });
  });

  test.each([
    ["it is packed", (text) => `#pragma pack(1)\n${text}`],
    [
      "no padding or alignment on the host",
      (text) => text.replace("cl_int kind;", "").replace("[4];", "[4]; cl_int kind;"),
    ],
    ["an assertion would break", (text) => `${text}_Static_assert(sizeof(Light) == 20, "");`],
  ])("say why there is none: %s", async (reason, changed) => {
    await editor.load({ ...LIGHTS, "render.c": changed(LIGHTS["render.c"]) });
    const [{ title, edit, command }, ...others] = await editor.actions("render.c", "$0colour[4]", AUTOMATIC);
    expect([edit, others]).toEqual([undefined, []]);
    expect(title).toMatch(new RegExp(`^Cannot .*${reason}`));
    const told = editor.next("window/showMessage");
    await editor.request("workspace/executeCommand", command);
    expect((await told).message).toContain(title);
  });

  test("edit the unsaved text, in its version and with its line ends", async () => {
    await editor.load(LIGHTS);
    await editor.change("render.c", [{ text: `/* 😀 */\r\n${LIGHTS["render.c"].replaceAll("\n", "\r\n")}` }]);
    const action = await find("Pad", "render.c", "$0colour[4]");
    expect(action.edit.documentChanges[0].textDocument.version).toBe(2);
    await editor.apply(action);
    expect(editor.text("render.c")).toContain("kind;\r\n    char colour_pad[12];\r\n    cl_float colour");
  });

  test("swap in a vector only where every use of the name is understood", async () => {
    const swap = (more) =>
      editor
        .load({ ...LIGHTS, "render.c": LIGHTS["render.c"] + more }, { settings: { hosts: ["x86_64-linux"] } })
        .then(() => find("Make", "render.c", "$0colour[4]"));
    await editor.apply(await swap("struct Other { int colour; } o; int f(void) { return o.colour; }"));
    expect(editor.text("render.c")).toMatch(/ {4}cl_float4 colour;\n[\s\S]*return o\.colour;/);
    expect(await swap("#define RED(l) (l).colour[0]\n")).toBeUndefined();
    expect(await swap("int n = sizeof lights[0].colour;")).toBeUndefined();
    expect(await swap("Light sun = { 1, 2, 3, 4, 5 };")).toBeUndefined();
    expect(await swap("int n = offsetof(Light, colour[1]);")).toBeUndefined();
    expect(await swap("#define COUNT(a) (sizeof a / sizeof *a)\nint n = COUNT(lights->colour);")).toBeUndefined();
    await editor.apply(await swap("void f(float *colour) { memcpy(lights->colour, colour, 16); }"));
    expect(editor.text("render.c")).toContain("memcpy(lights->colour.s, colour, 16)");
  });
});

describe("reordering members", () => {
  const members = (wide) => `\n  // the kind\n  char a;\n  ${wide} b; /* Größe */\n  char c, d; // two\n`;
  const twins = (more = "") => ({
    "k.c": `typedef $0struct {${members("double")}} S;\nS all[2];\nint table[] = { 1, 2 };\n${more}`,
    "k.cl": `typedef struct {${members("double").replace(", d", "; char d")}} S;\nkernel void k(global S *s) { s[1].b = 0; }`,
  });

  test("is hinted at from the threshold up", async () => {
    await editor.load(twins());
    expect(editor.published.get(editor.uri("k.c"))).toMatchObject([
      {
        code: "wasted-padding",
        severity: 4,
        message: expect.stringMatching(/would take 16 bytes, not 24, .*: b, a, c, d\.$/),
      },
    ]);
    await editor.configure({ wastedPadding: { threshold: 9 } });
    expect(editor.problems()).toEqual([]);
    expect(await find("Reorder")).toMatchObject({ kind: "refactor.rewrite" });
  });

  test("changes both twins, and comments go with their members", async () => {
    await editor.load(twins("S named = { .b = 1 }, cleared = { 0 };"));
    const [action] = await editor.actions(undefined, undefined, AUTOMATIC);
    expect(action.title).toBe("Reorder the members on both sides to save 8 bytes, in this file and k.cl");
    await editor.apply(action);
    await editor.checked();
    expect(editor.text("k.c")).toContain(
      "{\n  double b; /* Größe */\n  // the kind\n  char a;\n  char c, d; // two\n}",
    );
    expect(editor.text("k.cl")).toContain(
      "{\n  double b; /* Größe */\n  // the kind\n  char a;\n  char c; char d; // two\n}",
    );
    expect(editor.problems()).toEqual([]);
    expect((await editor.lenses("k.c"))[0].command.title).toBe("16 bytes · matches k.cl on 4 hosts");
  });

  test("leaves a record at the start there", async () => {
    await editor.load({ "a.c": "struct B { int t; }; struct $0S { struct B base; double b; int c; };" });
    expect(editor.published.get(editor.uri("a.c"))[0].message).toMatch(/order: base, c, b\.$/);
  });

  test("is offered beside other types' lists, as a refactoring too, and keeps a continued comment whole", async () => {
    const others =
      '#define N 2\nint t[N] = { 1, 2 };\nenum E { A, B };\nextern "C" { void f() {} }\nS make(int a, int b);\n';
    await editor.load({
      "a.cpp": `struct $0S {\n  char a{}; // one\n            // two\n  double b = 1;\n  char c;\n};\n${others}`,
    });
    await editor.apply(await find("Reorder", undefined, undefined, { only: ["refactor"] }));
    expect(editor.text("a.cpp")).toContain("{\n  double b = 1;\n  char a{}; // one\n            // two\n  char c;\n}");
  });

  test.each([
    "S s = { 1, 2.0 };",
    "S s = { 1 };",
    "S named = { .a = 1 }, other = { 1, 2.0 };",
    "typedef S Alias; Alias s[] = { { 1, 2.0 } };",
    "struct Outer { int n; S s; }; struct Outer o = { .s = { 1, 2.0 } };",
    "void f(void) { all[0] = (S){ 1, 2.0 }; }",
    "#define INIT { 1, 2.0 }",
    "struct Holder { S s; } const held = { 1, 2.0 };",
    'char *k = "typedef struct { char a; double b; char c, d; } S; kernel void j(global S *s) { S q = { 1, 2 }; }";',
  ])("is declined for %s", async (initialiser) => {
    await editor.load(twins(initialiser));
    const [{ edit, kind, title }] = await editor.actions(undefined, undefined, AUTOMATIC);
    expect([edit, kind]).toEqual([undefined, "quickfix"]);
    expect(title).toMatch(/^Cannot reorder the members .*: k\.c:9 may initialise it in the members' order$/);
  });

  test.each([
    "S f() { return { 1, 2.0 }; }",
    "void g(S); void f() { g({ 1, 2.0 }); }",
    "S s{ 1, 2.0 };",
    "S s = { .a = 1, .b = 2.0 };",
    "void f(S s) { auto const &[a, b, c] = s; }",
    "void f(S s) { if (s.a) return; else s = { 1, 2.0 }; }",
    "namespace n { S g; } void f(int i) { switch (i) { case 1: n::g = { 1, 2.0 }; } }",
    "S s(1, 2.0, 3);",
    "void f(std::vector<S> &v) { v.emplace_back(1, 2.0, 3); }",
  ])("is declined in C++ for %s", async (use) => {
    await editor.load({ "a.cpp": `struct $0S { char a; double b; char c; };\n${use}` });
    expect((await find("Cannot reorder")).title).toContain("a.cpp:2");
  });

  test.each([
    ["an assertion", 'struct $0S { char a; double b; char c; };\n_Static_assert(sizeof(struct S) == 24, "");'],
    ["a conditional", "struct $0S { char a;\n#if 1\ndouble b;\n#endif\nchar c; };"],
    ["a comment that would swallow code", "struct $0S { char a; // first\n double b; char c; };"],
    ["a default that reads another member", "struct $0S { char a = 3; double b = a * 2; char c; };"],
    ["a type that is defined in a member", "struct $0S { enum { A, N } kind; double w[N]; char c; };"],
    ["a union that holds it", "struct $0S { int type; double b; int c; };\nunion U { int type; S s; };"],
  ])("is declined for %s", async (_what, text) => {
    await editor.load({ "a.cpp": text });
    expect(await find("Cannot reorder")).not.toHaveProperty("edit");
  });

  test.each([
    ["a constructor", { "a.cpp": "struct $0S { char a; double b; char c; S() : a(7), b(a) {} };" }],
    ["bit-fields", { "a.c": "struct $0S { char a; double b; int c : 1; };" }],
    ["explicit padding", { "a.c": "struct $0S { char a, pad[7]; double b; char c; };" }],
    ["a kernel's type with no twin", { "k.cl": twins()["k.cl"].replace("struct", "$0struct") }],
    ["twins that differ", { ...twins(), "k.cl": twins()["k.cl"].replace("double", "float") }],
  ])("is not suggested for %s", async (_what, project) => {
    await editor.load(project);
    expect(editor.problems().join()).not.toContain("wasted-padding");
    expect(await find("Reorder")).toBeUndefined();
  });
});

describe("pinning a layout", () => {
  const pinned = async (project, title = "Pin") => {
    await editor.load(project);
    await editor.apply(await find(title));
    await editor.checked();
    return editor.text([...editor.cursors.keys()][0]).replaceAll(/, "the layout of \w+ has changed"/g, "");
  };

  test("writes assertions that hold, and fail once the type changes", async () => {
    expect(await pinned({ "a.c": "#include <stdio.h>\nstruct $0S { char a; int b; int c : 1; }; // note\n" })).toBe(
      `#include <stdio.h>
#include <stddef.h>
struct S { char a; int b; int c : 1; }; // note
_Static_assert(sizeof(struct S) == 12);
_Static_assert(_Alignof(struct S) == 4);
_Static_assert(offsetof(struct S, a) == 0);
_Static_assert(offsetof(struct S, b) == 4);
`,
    );
    expect(editor.problems()).toEqual([]);
    expect(await find("Pin", "a.c", "struct $0S")).toBeUndefined();
    await editor.replace("a.c", "char a;", "char a[5];");
    await editor.checked();
    expect(editor.problems()).toHaveLength(2);
  });

  test.each([
    ["C++", { "a.cpp": "namespace n { struct $0S { int a; }; }" }, "\nstatic_assert(alignof(S) == 4);"],
    ["a nested class", { "a.cpp": "struct O { struct S; };\nstruct O::S { int $0a; };" }, "sizeof(O::S) == 4"],
    ["a type that a variable hides", { "a.cpp": "struct S { int $0a; } S;" }, "sizeof(struct S) == 4"],
    [
      "a file with a licence and an include inside braces",
      { "a.c": '// Licence\nint t[] = {\n#include "t.inc"\n};\nstruct S { int $0a; };', "t.inc": "1" },
      "// Licence\n#include <stddef.h>\nint t[]",
    ],
    ["OpenCL C", { "a.cl": "typedef struct { int $0a; } S;" }, "\n_Static_assert(__builtin_offsetof(S, a) == 0);"],
    [
      "a header that a kernel shares",
      { "s.h": "typedef struct { int $0a; } S;", "a.c": '#include "s.h"', "a.cl": '#include "s.h"' },
      "S;\n#ifndef __OPENCL_VERSION__\n_Static_assert(sizeof(S) == 4);",
    ],
  ])("is spelled for %s", async (_what, project, text) => {
    expect(await pinned(project)).toContain(text);
  });

  test.each([
    ["as it was written", (text) => text],
    ["after a formatter", (text) => text.replaceAll(', "the', ',\n    "the')],
    ["with CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ])("again replaces the earlier assertions, %s", async (_what, reshaped) => {
    const after =
      '\nstruct Stem { int a; };\n_Static_assert(sizeof(struct Stem) == 4, "the layout of Stem has changed");\n';
    const fresh = await pinned({ "a.c": `struct $0S { char a[160]; int c; };${after}` });
    await pinned({ "a.c": `struct $0S { char a[12]; int b; };${after}` });
    await editor.change("a.c", [{ text: reshaped(editor.text("a.c").replace("12]; int b", "160]; int c")) }]);
    await editor.checked();
    const action = await find("Pin", "a.c", "struct $0S");
    expect((await find("Pin", "a.c", "$0_Static_assert", AUTOMATIC)).edit).toEqual(action.edit);
    await editor.apply(action);
    await editor.checked();
    expect(editor.text("a.c").replace(/,\s+"the layout of \w+ has changed"|\r/g, "")).toBe(fresh);
    expect(editor.problems()).toEqual([]);
  });

  test("again keeps a shared header's guard, and leaves a namesake's assertions alone", async () => {
    await pinned({ "s.h": "typedef struct { int $0a; } S;", "a.c": '#include "s.h"', "a.cl": '#include "s.h"' });
    await editor.replace("s.h", "int a;", "int a, b;");
    await editor.apply(await find("Pin", "s.h", "int $0a"));
    expect(editor.text("s.h")).toMatch(
      /S;\n#ifndef __OPENCL_VERSION__\n_Static_assert\(sizeof\(S\) == 8(.*\n){4}#endif$/,
    );

    const other =
      'namespace m { struct S { char a; };\nstatic_assert(sizeof(S) == 1, "the layout of S has changed"); }';
    expect(await pinned({ "a.cpp": `namespace n { struct $0S { int a; }; }\n${other}` })).toContain("sizeof(S) == 1");
  });

  test("is declined where each platform has assertions of its own", async () => {
    const pin = (size) => `_Static_assert(sizeof(struct S) == ${size}, "the layout of S has changed");`;
    await editor.load({ "a.c": `struct $0S { long n; };\n#ifdef _WIN32\n${pin(4)}\n#else\n${pin(8)}\n#endif\n` });
    expect(titlesOf(await editor.actions())).toEqual([expect.stringMatching(/^Cannot pin .*several branches/)]);
  });

  test("offers each layout where the targets differ", async () => {
    const title = "Pin the layout of 'S' with static assertions, as it is on x86_64-windows";
    expect(await pinned({ "a.c": "struct $0S { long n; };" }, title)).toContain("sizeof(struct S) == 4");
  });
});

test("a C# struct, and the twin of one, are not rewritten as C", async () => {
  const members = "public byte a; public double b; public byte c; public double d;";
  await editor.load({
    "a.cs": `using System.Runtime.InteropServices;
struct S { ${members} }
static class Native { [DllImport("n")] static extern void use(ref S s); }`,
    "n.h": "typedef struct { unsigned char a; double b; unsigned char c; double d; } S;\nvoid use(S *s);",
  });
  expect(await editor.actions("a.cs", "struct $0S")).toEqual([]);
  expect((await find("Reorder", "n.h", "char $0a"))?.edit).toBeUndefined();
  expect(editor.problems()).toEqual([]);
});
