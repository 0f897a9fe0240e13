import { readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { LIGHTS, sharedEditor } from "../support/shared-editor";

const editor = await sharedEditor();
const BOTH_SIDES = ["render.c: colour: layout-mismatch", "shade.cl: colour: layout-mismatch"];
const problems = () => editor.checked().then(() => editor.problems());
const IN_HEADER = {
  "light.h": "typedef struct { int kind; float colour[4]; } Light;",
  "render.c": '#include "light.h"\nLight lights[8];\nconst char *program = "shade.cl";',
  "shade.cl": LIGHTS["shade.cl"],
};

test("a mismatch is marked on both sides with no file open, each leading to the other and to the rule's page", async () => {
  await editor.load(LIGHTS);
  expect(editor.problems()).toEqual(BOTH_SIDES);
  for (const [name, other, line] of [
    ["render.c", "shade.cl", 2],
    ["shade.cl", "render.c", 3],
  ]) {
    const [diagnostic] = editor.published.get(editor.uri(name));
    expect(diagnostic).toMatchObject({
      severity: 1,
      source: "structlens",
      relatedInformation: [{ location: { uri: editor.uri(other), range: { start: { line } } } }],
    });
    expect(readFileSync(fileURLToPath(diagnostic.codeDescription.href), "utf8")).toMatch(/^# layout-mismatch\n/);
  }
});

test("unsaved edits to the twin count, until it is closed", async () => {
  await editor.load(LIGHTS);
  await editor.replace("shade.cl", "float4 colour", "float colour[4]");
  expect(await problems()).toEqual([]);
  await editor.close("shade.cl");
  expect(await problems()).toEqual(BOTH_SIDES);
});

test("unsaved edits to a header reach the files that include it", async () => {
  await editor.load({
    ...IN_HEADER,
    "render.c": '#include "all.h"\nLight l[8]; char *p = "shade.cl";',
    "all.h": '#include "light.h"',
  });
  expect(editor.problems()).toContain("light.h: colour: layout-mismatch");
  await editor.replace("light.h", "float colour", "_Alignas(16) float colour");
  expect(await problems()).toEqual([]);
});

test("files that are changed, deleted, created and renamed on disk are followed", async () => {
  await editor.load(IN_HEADER);
  editor.write("light.h", "typedef struct { int kind, pad[3]; float colour[4]; } Light;");
  await editor.noticed({ "light.h": "changed" });
  expect(editor.problems()).toEqual([]);

  rmSync(`${editor.root}/light.h`);
  await editor.noticed({ "light.h": "deleted" });
  expect(editor.problems()).toEqual([]);
  editor.write("include/light.h", IN_HEADER["light.h"]);
  await editor.noticed({ include: "created" });
  expect(editor.problems()).toContain("include/light.h: colour: layout-mismatch");

  renameSync(`${editor.root}/include`, `${editor.root}/inc`);
  await editor.noticed({ include: "deleted", inc: "created" });
  expect(editor.problems()).toEqual(["inc/light.h: colour: layout-mismatch", BOTH_SIDES[1]]);

  editor.write(".gitignore", "*.cl");
  await editor.noticed({ ".gitignore": "created" });
  expect(editor.problems()).toEqual([]);
});

test("a file that is not saved yet takes part", async () => {
  await editor.load({ "render.c": LIGHTS["render.c"] });
  await editor.open("new/shade.cl", LIGHTS["shade.cl"]);
  expect(await problems()).toEqual(["new/shade.cl: colour: layout-mismatch", BOTH_SIDES[0]]);
});

test("a host and a kernel pair across workspace folders, which can come and go", async () => {
  await editor.load({ "app/render.c": LIGHTS["render.c"], "gpu/shade.cl": LIGHTS["shade.cl"] }, { folders: ["app"] });
  expect(editor.problems()).toEqual([]);
  await editor.setFolders(["app", "gpu"]);
  expect(await problems()).toEqual([`app/${BOTH_SIDES[0]}`, `gpu/${BOTH_SIDES[1]}`]);
  await editor.setFolders(["gpu"]);
  expect(await problems()).toEqual([]);
});

test("a lone file finds the kernel beside it, and its neighbours' own faults stay quiet", async () => {
  await editor.load({ ...LIGHTS, "other.c": '_Static_assert(sizeof(int) == 2, "");' }, { folders: [] });
  await editor.open("render.c");
  expect(await problems()).toEqual(BOTH_SIDES);
  await editor.close("render.c");
  expect(await problems()).toEqual([]);
});

test("an untitled text, and a file of an unknown extension, are read in the editor's language", async () => {
  await editor.load({ "shade.kernel": LIGHTS["shade.cl"] });
  await editor.open("untitled:Untitled-1", 'struct s { int a; };\n_Static_assert(sizeof(struct s) == 8, "");', "c");
  await editor.open("shade.kernel", undefined, "opencl");
  expect(await problems()).toEqual(["untitled:Untitled-1: _Static_assert: assertion-failed"]);
  expect(await editor.hover("shade.kernel", "} $0Light")).toContain("size 32");
});

test("a file to which the configuration gives a language is read once, with its unsaved text", async () => {
  const languages = '{ "languages": { "*.kernel": "opencl" } }';
  const host = LIGHTS["render.c"].replace("shade.cl", "shade.kernel");
  await editor.load({ "render.c": host, "shade.kernel": LIGHTS["shade.cl"], "structlens.json": languages });
  await editor.open("shade.kernel", undefined, "c");
  expect(await problems()).toEqual([BOTH_SIDES[0], "shade.kernel: colour: layout-mismatch"]);
  await editor.replace("shade.kernel", "float4 colour", "float colour[4]");
  expect(await problems()).toEqual([]);
});

test("a folder that is reached through a link is named as the editor names it", async () => {
  await editor.load({ "real/render.c": LIGHTS["render.c"], "real/shade.cl": LIGHTS["shade.cl"] }, { folders: [] });
  symlinkSync("real", `${editor.root}/link`);
  await editor.setFolders(["link"]);
  expect(await problems()).toEqual(BOTH_SIDES.map((each) => `link/${each}`));
  await editor.open("real/shade.cl");
  await editor.replace("link/shade.cl", "float4 colour", "float colour[4]");
  await editor.close("real/shade.cl");
  expect(await problems()).toEqual([]);
});

test("a closed file in UTF-16, with CRLF, is marked at the right place", async () => {
  const text = `\ufeff/* 😀 */ ${LIGHTS["shade.cl"].replace("{\n    int kind;\n", "{ int kind;").replaceAll("\n", "\r\n")}`;
  await editor.load({ ...LIGHTS, "shade.cl": Buffer.from(text, "utf16le") });
  const [{ range }] = editor.published.get(editor.uri("shade.cl"));
  expect(range.start).toEqual({ line: 0, character: text.indexOf("colour") - 1 });
});

test("settings change the targets, the include paths and whether anything is reported", async () => {
  const project = {
    "a.c": '#include <n.h>\n_Static_assert(sizeof(void *) == N, "");',
    "x/n.h": "#define N 8",
    "y/n.h": "#define N 4",
  };
  await editor.load(project, { settings: { includePaths: ["x"] } });
  expect(editor.problems()).toEqual([]);
  await editor.configure({ hosts: ["i386-linux"] });
  expect(editor.problems()).toEqual(["a.c: _Static_assert: assertion-failed"]);
  await editor.configure({ diagnostics: { enabled: false, delay: 0 } });
  expect(editor.problems()).toEqual([]);
  await editor.configure({ diagnostics: { delay: 0 }, includePaths: ["y"] });
  expect(editor.problems()).toEqual([]);
});

test("a wrong setting is named, and costs only itself", async () => {
  await editor.load(LIGHTS);
  await editor.configure({
    hosts: ["x86_64-linus"],
    numbers: "octal",
    devices: ["opencl32"],
    inlayHints: { padding: "yes", offsets: true },
  });
  expect(await editor.withInlays("shade.cl")).toContain("«offset 0, size 4»");
  const messages = editor.heard.filter(([method]) => method === "window/showMessage").map(([, { message }]) => message);
  expect(messages).toEqual([
    expect.stringContaining("structlens.numbers is ignored"),
    expect.stringContaining("structlens.inlayHints.padding is ignored"),
    expect.stringContaining("structlens.hosts is ignored. Unknown target 'x86_64-linus'. Did you mean 'x86_64-linux'?"),
  ]);
  expect(editor.published.get(editor.uri("render.c"))[0].message).toContain("16 on opencl32");
});

test("a file that cannot be read says so, and the rest is still checked", async () => {
  await editor.load(LIGHTS);
  await editor.open("binary.c", "\0\0\0\0");
  await editor.checked();
  expect(editor.published.get(editor.uri("binary.c"))).toMatchObject([
    { message: expect.stringContaining("NUL bytes") },
  ]);
  expect(editor.problems()).toEqual(expect.arrayContaining(BOTH_SIDES));
});

test("structlens.json applies as it is typed, and while it is wrong the last good one stays", async () => {
  await editor.load({ ...LIGHTS, "structlens.json": "{}" });
  await editor.open("structlens.json", undefined, "jsonc");
  await editor.replace("structlens.json", "{}", '{ "rules": { "layout-mismatch": "off" } }');
  expect(await problems()).toEqual([]);
  await editor.replace("structlens.json", "rules", "rulez");
  expect(await problems()).toEqual(['structlens.json: "rulez": undefined']);
  expect(editor.published.get(editor.uri("structlens.json"))[0].message).toContain("Did you mean 'rules'?");
  await editor.close("structlens.json");
  expect(await problems()).toEqual(BOTH_SIDES);
});

test("a compilation database is followed on disk", async () => {
  await editor.load({ "a.c": '_Static_assert(sizeof(char[N]) == 1, "");' });
  editor.write(
    "build/compile_commands.json",
    JSON.stringify([{ directory: editor.root, file: "a.c", command: "cc -DN=2" }]),
  );
  await editor.noticed({ "build/compile_commands.json": "created" });
  expect(editor.problems()).toEqual(["a.c: _Static_assert: assertion-failed"]);
});

test("a kernel that is not read in full, and a declared pair that is lost, are marked until they are mended", async () => {
  await editor.load({ ...LIGHTS, "structlens.json": '{ "pairs": [{ "host": "Light", "device": "Light" }] }' });
  await editor.configure({ keepStaleFor: 0 });
  // It counts as half typed until the typing has stopped.
  const marked = editor.next("textDocument/publishDiagnostics", ({ uri }) => uri === editor.uri("structlens.json"));
  await editor.replace("shade.cl", "typedef", "/* typedef");
  await marked;
  const codes = (name) => editor.published.get(editor.uri(name)).map(({ code }) => code);
  await editor.checked();
  expect([codes("shade.cl"), codes("structlens.json")]).toEqual([["unread-source"], ["unchecked-pair"]]);
  await editor.replace("shade.cl", "/* typedef", "typedef");
  expect(await problems()).toEqual(BOTH_SIDES);
});
