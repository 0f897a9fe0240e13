import { expect, test } from "vitest";
import { LIGHTS, sharedEditor } from "../support/shared-editor";

const editor = await sharedEditor();
async function entriesOf(project) {
  await editor.load(project);
  const { entries, isStale } = await editor.request("structlens/overview");
  expect(isStale).toBe(false);
  return Object.fromEntries(entries.map((entry) => [entry.name, entry]));
}
const at = (name, line) => ({ uri: editor.uri(name), range: { start: { line } } });

test("a pair that differs has its finding and its twin, and an unchecked kernel its reason and next step", async () => {
  const { Light, shade } = await entriesOf(LIGHTS);
  expect(Light).toMatchObject({
    kind: "type",
    status: "differ",
    location: at("shade.cl", 0),
    twins: [{ name: "Light", location: at("render.c", 1) }],
    reason: editor.published.get(editor.uri("render.c"))[0].message,
    problem: at("render.c", 3),
  });
  expect(shade).toMatchObject({ kind: "kernel", status: "unchecked", reason: expect.stringMatching(/^[A-Z].*\.$/) });
  expect(shade.nextStep).toContain("to the workspace");
});

test("a partly checked pair is unchecked, and its next step names no option of the command line", async () => {
  const members = "\n#ifdef _WIN32\nMissing kind;\n#else\ncl_int kind, pad[3];\n#endif\n";
  const { Light } = await entriesOf({ ...LIGHTS, "render.c": LIGHTS["render.c"].replace("cl_int kind;", members) });
  expect(Light).toMatchObject({
    status: "unchecked",
    reason: expect.stringMatching(/^Checked only in part.*x86_64-windows/),
  });
  expect(Light.nextStep).toContain('"includePaths"');
  expect(Light.nextStep).not.toMatch(/ -[ID]/);
});

test("a type with no twin, and one that waits for a macro, each offer the decision", async () => {
  const titles = async (project) => (await entriesOf(project)).Light.commands.map(({ title }) => title);
  expect(await titles({ "shade.cl": LIGHTS["shade.cl"] })).toEqual(["Pick a twin for 'Light' in structlens.json..."]);
  const host = LIGHTS["render.c"].replace("cl_int kind;", "cl_int kind;\n#ifdef WIDE\n cl_int pad[3];\n#endif");
  expect(await titles({ ...LIGHTS, "render.c": host, Makefile: "CFLAGS += -DWIDE" })).toEqual([
    "Settle 'WIDE' in structlens.json...",
  ]);
});

test("kernels and imports are listed with their own findings", async () => {
  const { sieve, good, bad, lost } = await entriesOf({
    "k.cl": "kernel void sieve(ulong n) {}",
    "a.c": `#include <CL/cl.h>
void run(cl_program p, cl_int n) { cl_kernel k = clCreateKernel(p, "sieve", 0); clSetKernelArg(k, 0, sizeof n, &n); }`,
    "a.cs": `using System.Runtime.InteropServices;
static class Native {
  [DllImport("n")] static extern void good(int n);
  [DllImport("n")] static extern void bad(float n);
  [DllImport("n")] static extern void lost(int n);
}`,
    "n.h": "void good(int n);\nvoid bad(int n);",
  });
  expect(sieve).toMatchObject({ status: "differ", problem: at("a.c", 1), reason: expect.stringContaining("8-byte") });
  expect(bad).toMatchObject({ kind: "import", status: "differ", problem: at("a.cs", 3) });
  expect([good.status, good.reason, lost.status]).toEqual(["agree", undefined, "unchecked"]);
});

test("a difference that is switched off still does not agree", async () => {
  const { Light } = await entriesOf({ ...LIGHTS, "structlens.json": '{ "rules": { "layout-mismatch": "off" } }' });
  expect([Light.status, Light.problem]).toEqual(["differ", undefined]);
  expect(Light.reason).toContain("'colour' is at offset 4");
});
