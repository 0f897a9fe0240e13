import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith, run, write } from "./support/folder";
import { repository } from "./support/project";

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
