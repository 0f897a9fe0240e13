import { expect, test } from "vitest";
import { LIGHTS, sharedEditor } from "../support/shared-editor";

const editor = await sharedEditor();
const BOTH_SIDES = ["render.c: colour: layout-mismatch", "shade.cl: colour: layout-mismatch"];
const faults = () =>
  editor.problems().filter((each) => /: [a-z]+-[a-z]+$/.test(each) && !each.endsWith("wasted-padding"));
const messages = () => [...editor.published.values()].flat().map(({ message }) => message);
const lens = async (name) => (await editor.lenses(name)).map(({ command }) => command.title).join();
const statuses = async () =>
  (await editor.request("structlens/overview")).entries.map(({ name, status }) => `${name} ${status}`);
const picture = (name, snippet) => editor.request("structlens/layout", editor.at(name, snippet));

/** Types in front of some text, and after each character's check yields what has been typed. */
async function* typing(name, next, text) {
  await editor.open(name);
  for (let length = 1; length <= text.length; length++) {
    const { position } = editor.at(name, `$0${next}`);
    await editor.change(name, [{ range: { start: position, end: position }, text: text[length - 1] }]);
    await editor.checked();
    yield text.slice(0, length);
  }
}

test.each([
  ["a host's last member", "render.c", "\n} Light", "\n cl_float ex[2];"],
  ["a host's member in front of the fault", "render.c", "\n    cl_float colour", "\n float b;"],
  ["a kernel's member", "shade.cl", "\n} Light", "\n struct { int x; } y;"],
  ["a declaration in front", "render.c", "\ntypedef struct", "\nvoid f(int x) { g(); }"],
  ["a comment in front", "shade.cl", "typedef struct", "/* a */\n"],
  ["an include", "render.c", "\ntypedef struct", "\n#include <stdio.h>"],
  ["a kernel's parameter", "shade.cl", ") { use", ", global int *n"],
  ["a kernel in front", "shade.cl", "\nkernel void shade", "\nkernel void k() {}"],
])("an error, its lenses, its mark and its picture stay while %s is typed", async (_what, name, next, text) => {
  await editor.load(LIGHTS);
  const other = name === "render.c" ? "shade.cl" : "render.c";
  await picture(name, "$0 kind");
  for await (const typed of typing(name, next, text)) {
    const { verdict, sides } = (await picture(name, "$0 kind")) ?? {};
    const lenses = [await lens(name), await lens(other)];
    expect([typed, await statuses()]).toEqual([typed, expect.arrayContaining(["Light differ"])]);
    const isMarked = (await editor.withInlays(other)).includes("«≠");
    expect({ typed, faults: faults(), lenses, isMarked, verdict: verdict?.text, sides: sides?.length }).toEqual({
      typed,
      faults: BOTH_SIDES,
      lenses: [
        expect.stringMatching(/^\d+ bytes · differs[^,]*$/),
        expect.stringMatching(/^\d+ bytes · differs[^,]*$/),
      ],
      isMarked: true,
      verdict: expect.stringContaining("'colour'"),
      sides: 2,
    });
  }
  expect([...messages(), await lens(name)].join()).not.toMatch(/stale/i);
});

test("what is kept says so, offers no fix, and goes when the typing has stopped", async () => {
  await editor.load(LIGHTS);
  await editor.replace("render.c", "cl_int kind;", "cl_int kind;\n    fl");
  await editor.checked();
  expect(messages()).toEqual(Array(2).fill(expect.stringMatching(/\(Stale: from before the last edits\.\)$/)));
  expect(await lens("shade.cl")).toBe("32 bytes · differs from render.c on 4 hosts · stale");
  expect((await editor.request("structlens/overview")).isStale).toBe(true);
  const { isStale, notes, sides } = await picture("shade.cl", "$0 kind");
  expect([isStale, notes, sides[0].records[0][1].place.line]).toEqual([true, [], 5]);
  expect(await editor.actions("shade.cl", "$0colour;", { only: ["quickfix"] })).toEqual([]);

  await editor.configure({ keepStaleFor: 1 });
  await editor.replace("render.c", " fl\n", " flo\n");
  await expect.poll(faults, { timeout: 50_000 }).toEqual(["render.c: struct: unresolved-layout"]);
  expect(await lens("shade.cl")).toBe("not checked against render.c");
  expect(await statuses()).toContain("Light unchecked");
});

test.each([
  ["mended", "cl_float colour", "_Alignas(16) cl_float colour"],
  ["deleted", /typedef[\s\S]*\[8\];/, ""],
  ["commented out", /typedef[\s\S]*\[8\];/, "/* $& */"],
])("an error goes at once when its type is %s", async (_what, before, after) => {
  await editor.load(LIGHTS);
  await editor.change("render.c", [{ text: LIGHTS["render.c"].replace(before, after) }]);
  await editor.checked();
  expect(faults()).toEqual([]);
});

test("an error goes at once when its fix is made on both sides of an unresolved type", async () => {
  const host = LIGHTS["render.c"].replace("typedef", "struct U { Missing m; };\ntypedef");
  await editor.load({ ...LIGHTS, "render.c": host });
  await editor.change("render.c", [
    { text: `#include <stdalign.h>\n${host.replace("cl_float", "alignas(16) cl_float")}` },
  ]);
  await editor.checked();
  expect(faults()).toEqual([]);
});

test("a type that is renamed letter by letter keeps one error and one lens", async () => {
  await editor.load(
    {
      "s.h": "struct Node { char c; size_t n; };",
      "a.c": '#include <stddef.h>\n#include "s.h"\nstruct Node all[2];',
      "a.cl": '#include "s.h"\nkernel void k(global struct Node *p) { p[1].n = 0; }',
    },
    { settings: { hosts: ["i386-linux"] } },
  );
  const before = faults();
  expect(before.join()).toContain("layout-mismatch");
  for await (const typed of typing("s.h", " { char", "List"))
    expect([typed, faults(), (await editor.lenses("s.h")).length]).toEqual([typed, before, 1]);

  await editor.load(LIGHTS);
  for await (const typed of typing("render.c", ";\nLight lights", "Data"))
    expect([typed, faults(), (await editor.lenses("render.c")).length]).toEqual([typed, BOTH_SIDES, 1]);
});

test("a shader's block keeps its picture while a member is typed", async () => {
  await editor.load({ "a.comp": "#version 450\nlayout(std430, binding = 0) buffer B { int kind; vec4 colour;\n};\n" });
  await picture("a.comp", "$0 kind");
  for await (const typed of typing("a.comp", "\n};", " float r;"))
    expect([typed, (await picture("a.comp", "$0 kind"))?.sides.length]).toEqual([typed, 1]);
});

test("other types are still checked while one is half typed", async () => {
  await editor.load({ ...LIGHTS, "a.c": '_Static_assert(sizeof(int) == 4, "");' });
  await editor.open("a.c");
  await editor.replace("render.c", "cl_int kind;", "cl_int kind; fl");
  await editor.checked();
  await editor.replace("a.c", "4", "2");
  await editor.checked();
  expect(faults()).toEqual(["a.c: _Static_assert: assertion-failed", ...BOTH_SIDES]);
  await editor.replace("a.c", "2", "4");
  await editor.checked();
  expect(faults()).toEqual(BOTH_SIDES);
});

test("a type with no twin keeps its picture and its false assertion", async () => {
  await editor.load({ "a.c": 'struct S {\n  char a;\n  int b;\n};\n_Static_assert(sizeof(struct S) == 1, "");\n' });
  await picture("a.c", "$0 a;");
  for await (const typed of typing("a.c", "\n  int b", "\n union { float f; };")) {
    const { name, sides } = await picture("a.c", "$0\n  int b");
    expect([typed, name, sides.length, faults()]).toEqual([typed, "S", 1, ["a.c: _Static_assert: assertion-failed"]]);
  }
});

test("a wrong argument stays while a statement is typed beside it", async () => {
  await editor.load({
    "k.cl": "kernel void k(ulong n) {}",
    "a.c": `#include <CL/cl.h>
void run(cl_program p, cl_int n) {
  cl_kernel k = clCreateKernel(p, "k", 0);
  clSetKernelArg(k, 0, sizeof n, &n);
}`,
  });
  const before = faults();
  expect(before.join()).toContain("argument-mismatch");
  for await (const typed of typing("a.c", "\n  clSetKernelArg", '\n if (n) puts("a");'))
    expect([typed, faults(), await statuses()]).toEqual([typed, before, ["k differ"]]);
  await editor.replace("a.c", "cl_int n", "cl_ulong n");
  await editor.checked();
  expect([faults(), await statuses()]).toEqual([[], ["k agree"]]);
});

test("a C# struct's error stays while a field is typed", async () => {
  await editor.load({
    "a.cs": `struct S {\n    public int a;\n    public int b;\n}
static class Native { [System.Runtime.InteropServices.DllImport("n")] static extern void use(ref S s); }`,
    "n.h": "typedef struct { int a; double b; } S;\nvoid use(S *s);",
  });
  const before = faults();
  expect(before).toEqual(["a.cs: b: layout-mismatch", "n.h: b: layout-mismatch"]);
  for await (const typed of typing("a.cs", "\n}\nstatic", "\n    public long c;"))
    expect([typed, faults()]).toEqual([typed, before]);
});
