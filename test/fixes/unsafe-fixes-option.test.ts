import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { folderWith, run } from "../support/folder";
import { repository } from "../support/project";

const PROJECT = {
  "host.c": `#include <stdio.h>
typedef struct { int kind; float colour[4]; } Light;
const char *path = "k.cl";
void load(Light *all, FILE *file) { fread(all, sizeof(Light), 2, file); }
`,
  "k.cl": "typedef struct { int kind; float4 colour; } Light;\nkernel void k(global Light *all) { all[1] = all[0]; }\n",
};
const NAMES_THE_USE = expect.stringMatching(/--unsafe-fixes would align 'colour' to 16, but .*host\.c:4/);

test.each([
  ["--fix", "stdout"],
  ["--diff", "stderr"],
  ["--fix --format github", "stderr"],
])("%s holds an unsafe edit back, and names the use on %s", (args, stream) => {
  const folder = folderWith(PROJECT);
  expect(run(`check ${args}`, folder)[stream]).toEqual(NAMES_THE_USE);
  expect(readFileSync(`${folder}/host.c`, "utf8")).toBe(PROJECT["host.c"]);
});

test("the library's fix takes an unsafe edit only if it is asked to, and writes nothing", async () => {
  const { fix } = createRequire(import.meta.url)(`${repository}/dist/index.js`);
  const cwd = folderWith(PROJECT);
  const reason = expect.stringContaining("host.c:4");
  expect(await fix({ cwd })).toMatchObject({ changes: [], findings: [{ fixable: false, unsafeFix: { reason } }] });
  const forced = await fix({ cwd, unsafeFixes: true });
  expect(forced).toMatchObject({ findings: [], fixed: [{ unsafe: reason }], changes: [{ file: "host.c" }] });
  expect(Buffer.from(forced.changes[0].content).toString()).toContain("_Alignas(16)");
  expect(readFileSync(`${cwd}/host.c`, "utf8")).toBe(PROJECT["host.c"]);
});
