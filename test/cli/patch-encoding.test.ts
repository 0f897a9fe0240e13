import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith, run, write } from "../support/folder";
import { repository } from "../support/project";

const HOST = `typedef struct { /* größe */ int kind; float colour[4]; } Light;\nconst char *path = "k.cl";\nLight *all;\n`;
const KERNEL =
  "typedef struct { int kind; float4 colour; } Light;\nkernel void k(global Light *all) { all[1] = all[0]; }\n";

test.each([
  ["Latin-1", Buffer.from(HOST, "latin1")],
  ["UTF-8 with a mark", Buffer.from(`\ufeff${HOST}`)],
])("the patch for a file in %s does what --fix does", (_name, host) => {
  const files = { "höst.c": host, "k.cl": KERNEL };
  const folder = folderWith(files);
  const patch = spawnSync(process.execPath, [`${repository}/dist/cli.js`, "check", "--diff"], { cwd: folder }).stdout;
  expect(spawnSync("git", ["-c", "core.autocrlf=false", "apply"], { cwd: folder, input: patch }).status).toBe(0);
  const patched = readFileSync(`${folder}/höst.c`);

  write(folder, files);
  run("check --fix", folder);
  expect(readFileSync(`${folder}/höst.c`)).toEqual(patched);
});

const READERS = [
  ["git", "-c", "core.autocrlf=false", "apply"],
  ["patch", "--batch", "-p1"],
].filter(([program]) => spawnSync(program, ["--version"]).status === 0);
const ODD_NAMES = process.platform === "win32" ? [] : ['a"b\\c.c', "tab\there.c", "new\nline .c"];

test.each(["my src/höst 1.c", ...ODD_NAMES])("a patch for %j applies with each reader", (name) => {
  for (const [program, ...args] of READERS) {
    const folder = folderWith({ [name]: HOST.replaceAll("\n", "\r\n").trimEnd(), "k.cl": KERNEL });
    expect(spawnSync(program, args, { cwd: folder, input: run("check --diff", folder).stdout }).status).toBe(0);
    expect(readFileSync(`${folder}/${name}`, "utf8")).toContain("_Alignas(16)");
  }
});

test("a patch for files outside the working directory starts at the folder that holds both", () => {
  const folder = folderWith({ "src/host.c": HOST, "src/k.cl": KERNEL, "work/.keep": "" });
  expect(run("check ../src --diff", `${folder}/work`)).toMatchObject({
    stdout: expect.stringMatching(/^--- a\/src\/host\.c\n/),
    stderr: `structlens: Apply the patch in ${folder}.\n`,
  });
});
