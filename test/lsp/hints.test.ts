import { describe, expect, test } from "vitest";
import { LIGHTS, sharedEditor } from "../support/shared-editor";

const editor = await sharedEditor();
const inlays = async (text, settings = {}) =>
  (await editor.load({ "a.c": `$0${text}` }, { settings })).withInlays("a.c");

describe("inlay hints", () => {
  test.each([
    "struct S { char a;«7 bytes of padding» double b; short c[3];«2 bytes of tail padding» /* end */ };",
    "struct S { char a,«7 bytes of padding» *pointer; };",
    "struct S { char a;«7 | 3 bytes of padding» long n; };",
    "struct S { int a;«4 bytes of padding on Linux and macOS» long n; };",
    "typedef struct { struct { char c;«3 bytes of padding» int n; } inner; } T; typedef T Again;",
    "union U { char text[5]; int n;«3 bytes of tail padding» };",
    "void f(void) { struct L { int a; char b;«3 bytes of tail padding» } l; }",
    "struct Tight { int a, b; }; struct Unknown { char c; Missing m; };",
  ])("%s", async (expected) => {
    expect(await inlays(expected.replace(/«.*?»/g, ""))).toBe(expected);
  });

  test("show a hole after a base once, and never a table pointer as one", async () => {
    const expected =
      "struct B { virtual void f(); int n, m; };\nstruct C { char c; };\nstruct D : C { «3 bytes of padding»int n; };";
    await editor.load({ "a.cpp": `$0${expected.replace(/«.*?»/g, "")}` });
    expect(await editor.withInlays("a.cpp")).toBe(expected);
  });

  test("show offsets and sizes by a setting, and padding can be turned off", async () => {
    expect(await inlays("struct S { char a; long n; };", { inlayHints: { offsets: true, padding: false } })).toBe(
      "struct S { char a;«offset 0, size 1» long n;«offset 8 | 4, size 8 | 4» };",
    );
  });

  test("mark where host and device part, on both sides", async () => {
    await editor.load(LIGHTS);
    expect(await editor.withInlays("render.c")).toContain("cl_float colour[4];«≠ offset 16 on opencl64»\n");
    expect(await editor.withInlays("shade.cl")).toContain("float4 colour;«≠ offset 4 on 64-bit hosts»\n");
    await editor.configure({ inlayHints: { divergence: false } });
    expect(await editor.withInlays("render.c")).not.toContain("«");
  });

  test.each([
    ["a member", "\n  short c;", "\n  float extra[2];"],
    ["a member with a brace", "\n  short c;", "\n  struct { int x; } y;"],
    ["a declaration in front", "struct S", "typedef int number;\n"],
    ["a function in front", "struct S", "void f(int x) { if (x) { g(); } }\n"],
  ])("stay in place while %s is typed", async (_what, next, typed) => {
    await inlays("struct S {\n  char a;\n  double b;\n  short c;\n};\nstruct T { char d; int e; };\n");
    for (const character of typed) {
      const { position } = editor.at("a.c", `$0${next}`);
      await editor.change("a.c", [{ range: { start: position, end: position }, text: character }]);
      expect(await editor.withInlays("a.c")).toMatch(/char a;«7 bytes of padding»[\s\S]*char d;«3 bytes of padding»/);
    }
  });

  test("follow a finished edit, and leave with their type", async () => {
    await inlays("struct S { char a; double b; };");
    await editor.replace("a.c", "double", "short");
    expect(await editor.withInlays("a.c")).toContain("char a;«1 byte of padding»");
    await editor.replace("a.c", "struct", "// struct");
    expect(await editor.inlayHints("a.c")).toEqual([]);
  });
});

describe("a code lens", () => {
  const titles = async (name) => (await editor.lenses(name)).map(({ command }) => command.title);

  test("stands over each crossing type, and jumps to the twin", async () => {
    await editor.load({ ...LIGHTS, "render.c": `${LIGHTS["render.c"]}struct Private { int n; };` });
    const [{ command, range }, ...others] = await editor.lenses("render.c");
    expect([command.title, range.start.line, others]).toEqual(["20 bytes · differs from shade.cl on 4 hosts", 1, []]);
    const shown = editor.next("window/showDocument");
    await editor.request("workspace/executeCommand", command);
    expect(await shown).toMatchObject({ uri: editor.uri("shade.cl"), selection: { start: { line: 0 } } });

    await editor.replace("render.c", "cl_float colour", "_Alignas(16) cl_float colour");
    await editor.checked();
    expect(await titles("shade.cl")).toEqual(["32 bytes · matches render.c on 4 hosts"]);
    expect(editor.heard.map(([method]) => method)).toEqual(
      expect.arrayContaining(["workspace/codeLens/refresh", "workspace/inlayHint/refresh"]),
    );
    await editor.configure({ codeLens: { enabled: false } });
    expect(await titles("shade.cl")).toEqual([]);
  });

  test("leads nowhere in a file that is its own other side", async () => {
    await editor.load({ "a.cu": "struct $0B { float m; };\n__global__ void step(B *b) { b[1].m = 0; }" });
    expect((await editor.lenses("a.cu"))[0].command).toEqual({
      title: "4 bytes · host and device agree on 2 hosts",
      command: "",
    });
    expect(await editor.hover()).toContain("\nShared by host and device · matches");
  });

  test("says what was not checked", async () => {
    await editor.load({ "shade.cl": LIGHTS["shade.cl"] });
    expect(await titles("shade.cl")).toEqual(["no twin found, so not checked · pick one"]);
    await editor.load({ ...LIGHTS, "render.c": LIGHTS["render.c"].replace("cl_int", "Missing") });
    expect(await titles("render.c")).toEqual(["not checked against shade.cl"]);
  });
});

describe("the layout request", () => {
  test("gives both sides, with the first divergence and the place of each member", async () => {
    await editor.load(LIGHTS);
    const { verdict, sides } = await editor.request("structlens/layout", editor.at("render.c", "$0lights[8]"));
    expect(verdict).toEqual({ agrees: false, text: expect.stringContaining("'colour' is at offset 4") });
    expect(sides.map(({ role, size }) => [role, size])).toEqual([
      ["host", 20],
      ["device", 32],
    ]);
    expect(sides[1].records[0]).toMatchObject([
      { name: "kind", offsetBits: 0, sizeBits: 32 },
      { offsetBits: 32, sizeBits: 96 },
      { name: "colour", diverges: true, place: { uri: editor.uri("shade.cl"), line: 3, column: 12 } },
    ]);
  });

  test("never says that a partly checked pair agrees", async () => {
    const members = "\n#ifdef _WIN32\nMissing kind;\n#else\ncl_int kind, pad[3];\n#endif\n";
    await editor.load({ ...LIGHTS, "render.c": LIGHTS["render.c"].replace("cl_int kind;", members) });
    const { verdict } = await editor.request("structlens/layout", editor.at("shade.cl", "} $0Light"));
    expect(verdict).toEqual({ agrees: false, isPartial: true, text: "Checked only in part: not on x86_64-windows." });
    expect((await editor.lenses("shade.cl"))[0].command.title).toBe("32 bytes · only partly checked against render.c");
  });

  test("heads the sides of an import as its messages do", async () => {
    await editor.load({
      "a.cs": `struct S { public int a; }
static class Native { [System.Runtime.InteropServices.DllImport("n")] static extern void use(ref S s); }`,
      "n.h": "typedef struct { int $0a; } S;\nvoid use(S *s);",
    });
    const { verdict, sides } = await editor.request("structlens/layout", editor.at());
    expect([verdict.text, ...sides.map(({ heading }) => heading)]).toEqual(["C# and native agree.", "C#", "native"]);
  });

  test("takes the innermost type around the cursor, and lists a held record once", async () => {
    await editor.load({ "a.c": "$0struct O { struct I { char c;  int n; } a, b[2];  char z; };\n\n" });
    const at = (snippet) => editor.request("structlens/layout", editor.at("a.c", snippet));
    expect((await at("c; $0 int")).name).toBe("I");
    const [{ records }] = (await at("]; $0 char")).sides;
    expect(records.map((boxes) => boxes.map(({ name, holds }) => [name, holds].join()))).toEqual([
      ["a,1", "b,1", "z,", ","],
      ["c,", ",", "n,"],
    ]);
    expect(await at("\n$0\n")).toBeNull();
  });
});
