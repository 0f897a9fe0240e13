import { describe, expect, test } from "vitest";
import { largeProject } from "../../scripts/bench/large-project.mjs";
import { randomSource } from "../../scripts/compare/random-records.mjs";
import { LIGHTS, sharedEditor } from "../support/shared-editor";

/** For a wider search: SEED=7 STEPS=200 npx vitest run test/lsp/large-projects.test.ts */
const SEED = Number(process.env.SEED ?? 1);
const STEPS = Number(process.env.STEPS ?? 8);

const [editor, cold] = [await sharedEditor(), await sharedEditor()];

/** It makes a project too large for a hover to wait for its check. */
const BALLAST = { "ballast.h": "// Nothing.\n".repeat(12_000) };

const suspendChecks = () =>
  editor.notify("workspace/didChangeConfiguration", {
    settings: { structlens: { keepStaleFor: 0, diagnostics: { delay: 600_000 } } },
  });

async function loadAndSuspend(project, ...names) {
  await editor.load({ ...project, ...BALLAST });
  for (const name of names) await editor.open(name);
  await editor.checked();
  await suspendChecks();
  // An edit that overtakes the checker's word on the new settings leaves the last check's twins unused.
  await editor.request("structlens/targets");
}

describe("in a large project whose check is out of date", () => {
  test("a hover has the new numbers, and links to where the twin is now, with no verdict", async () => {
    await loadAndSuspend(LIGHTS, "render.c", "shade.cl");
    await editor.replace("shade.cl", "typedef", "\n\n\ntypedef");
    await editor.replace("render.c", "cl_int kind;", "cl_int kind, more;");
    const hover = await editor.hover("render.c", "} $0Light");
    expect(hover).toContain("size 24");
    expect(hover).toMatch(/^Device twin \[`Light` in shade\.cl:4\]\(\/shade\.cl#L4,9\)$/m);
    await editor.checked();
    expect(await editor.hover("render.c", "} $0Light")).toMatch(/^Device twin .*differs/m);
  });

  test("a kernel keeps its host's build options, and so does one in a string", async () => {
    const kernel = "typedef struct { REAL x; } P; kernel void k(global P *p) {}";
    const build = 'void f(void) { clBuildProgram(0, 0, 0, "-DREAL=double", 0, 0); clCreateKernel(0, "k", 0); }';
    const project = {
      "a/k.cl": kernel,
      "a/host.c": `#include <CL/cl.h>\nconst char *file = "k.cl";\n${build}`,
      "b/host.c": `#include <CL/cl.h>\nconst char *source = "${kernel}";\n${build}`,
    };
    await loadAndSuspend(project, "a/k.cl", "b/host.c");
    await editor.replace("a/k.cl", "REAL x;", "REAL x, y;");
    expect(await editor.hover("a/k.cl", "} $0P")).toContain("size 16");
    expect(await editor.hover("b/host.c", "} $0P")).toContain("size 8");
  });

  test("a header is read through the file that has come to include it", async () => {
    await loadAndSuspend({ "s.h": "struct S { char a[N]; };", "a.c": "#define N 3\n" }, "s.h", "a.c");
    await editor.replace("s.h", "char", "short");
    expect(await editor.hover("s.h", "struct $0S")).toContain("Unresolved");
    await editor.replace("a.c", "3\n", '3\n#include "s.h"\n');
    expect(await editor.hover("s.h", "struct $0S")).toContain("size 6");
  });

  test("a change on the disk counts at once", async () => {
    await loadAndSuspend({ "n.h": "#define N 3", "a.c": '#include "n.h"\nstruct S { char a[N]; };' }, "a.c");
    editor.write("n.h", "#define N 5");
    await editor.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: editor.uri("n.h"), type: 2 }] });
    expect(await editor.hover("a.c", "struct $0S")).toContain("size 5");
  });
});

test("opening a file in a large project loses no verdict", async () => {
  await loadAndSuspend(LIGHTS);
  await editor.open("render.c");
  expect(await editor.hover("render.c", "} $0Light")).toMatch(/^Device twin .*differs/m);
});

test("after any edits, the server answers as after a cold start, before its check and after", async () => {
  const random = randomSource(SEED);
  const files = { ...largeProject(900), ...BALLAST };
  const names = ["types.h", "types.h", "types.h", "host.c", "steps.cl"];
  const INSERTIONS = [
    "char added;",
    "long wide;\n",
    "bool local;\n",
    "#define member1 renamed[2]\n",
    "#undef member1\n",
    "#define float double\n",
    "#pragma pack(2)\n",
    "#pragma pack()\n",
    '#include "types.h"\n',
    "#define FIELD(name) double name##_field;\n",
    "FIELD(x)",
    "void f(void) { struct Local { char c; long n; } l; l.n = 0; }\n",
    "/* 😀\n\n */",
  ];
  const hovers = (server, snippets) => Promise.all(snippets.map((snippet) => server.hover("types.h", snippet)));
  const withoutTwins = (hover) => hover?.replace(/\n\n(Shared with|\w+ twin|And \d+ more twin).*/g, "");
  const checkedAnswers = async (server) => [
    server.problems(),
    (await server.lenses("types.h")).map(({ range, command }) => [range, command.title]),
  ];

  await loadAndSuspend(files, ...new Set(names));
  for (let step = 0; step < STEPS; step++) {
    const name = random.pick(names);
    const line = random.below(editor.document(name).lineCount);
    const removes = random.chance(0.2);
    const range = { start: { line, character: 0 }, end: { line: line + Number(removes), character: 0 } };
    await editor.change(name, [{ range, text: removes ? "" : random.pick(INSERTIONS) }]);
    const ends = editor.text("types.h").match(/member\d;\n\} \w+|^typedef struct \w+/gm);
    const snippets = Array.from({ length: 8 }, () => random.pick(ends).replace(/\w+$|^member/, "$$0$&"));
    const early = await hovers(editor, snippets);
    if (step % 4 !== 3) continue;

    await cold.load({ ...BALLAST, ...Object.fromEntries(names.map((each) => [each, editor.text(each)])) });
    for (const each of new Set(names)) await cold.open(each);
    await Promise.all([cold.checked(), editor.checked()]);
    const expected = await hovers(cold, snippets);
    expect(early.map(withoutTwins)).toEqual(expected.map(withoutTwins));
    expect(await hovers(editor, snippets)).toEqual(expected);
    expect(await checkedAnswers(editor)).toEqual(await checkedAnswers(cold));
    await suspendChecks();
  }
});
