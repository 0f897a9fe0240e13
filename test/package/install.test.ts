// Installs the package outside the checkout, as users do. A git URL makes npm fetch the build's tools.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { folderWith } from "../support/folder";

const repository = fileURLToPath(new URL("../..", import.meta.url));
const scratch = mkdtempSync(path.join(tmpdir(), "structlens-package-"));
const output = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8" });
let packed = null;

/** A repository of the working tree, so that what is not yet committed is tested too. */
function gitUrl() {
  const copy = path.join(scratch, "repository");
  const isSource = (file) => !["node_modules", ".git"].includes(path.basename(file));
  cpSync(repository, copy, { recursive: true, filter: isSource });
  output(copy, "git", "init", "--quiet");
  output(copy, "git", "add", ".");
  output(copy, "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-qm", "All");
  return `git+${pathToFileURL(copy)}`;
}

beforeAll(() => {
  const flags = ["--json", "--foreground-scripts=false", "--pack-destination", scratch];
  [packed] = JSON.parse(output(repository, "npm", "pack", ...flags));
});
afterAll(() => rmSync(scratch, { recursive: true }));

test("the package holds only what it needs", () => {
  const files = packed.files.map(({ path }) => path);
  expect(files.filter((file) => !/^docs\/rules\/[a-z-]+\.md$/.test(file)).sort()).toEqual([
    "LICENSE",
    "README.md",
    ...["NOTICES.txt", "checker.bytecode", "cli.js", "engine.js", "hoverer.bytecode", "index.d.ts", "index.js"]
      .concat("program.bytecode", "program.js", "protocol.js", "server.js", "structlens.schema.json", "thread.js")
      .concat("view.css", "view.js")
      .map((name) => `dist/${name}`),
    ...["tree-sitter-c.wasm", "tree-sitter-c_sharp.wasm", "web-tree-sitter.wasm"].map((name) => `grammars/${name}`),
    "package.json",
  ]);
});

const PROGRAM = `import { check, layout } from "structlens";
const { findings } = await check({ paths: ["lights"] });
const { layouts } = await layout({ paths: ["a.cs"], targets: ["dotnet-x64"] });
console.log(findings[0]?.code, layouts[0]?.name);`;

test.each([
  ["npm pack", () => path.join(scratch, packed.filename)],
  ["a git URL", gitUrl],
])("installed from %s, the command and the library work", (_from, source) => {
  const folder = folderWith({ "package.json": "{}", "main.mts": PROGRAM, "a.cs": "struct A { long n; }" });
  cpSync(path.join(repository, "examples/lights"), path.join(folder, "lights"), { recursive: true });
  output(folder, "npm", "install", "--no-audit", "--no-fund", source());
  expect(readdirSync(path.join(folder, "node_modules")).filter((name) => name[0] !== ".")).toEqual(["structlens"]);

  const run = (...args) =>
    spawnSync(path.join(folder, "node_modules/.bin/structlens"), args, { cwd: folder, encoding: "utf8" });
  expect(run("check", "lights")).toMatchObject({ status: 1, stdout: expect.stringContaining("layout-mismatch") });
  expect(run("explain", "layout-mismatch").status).toBe(0);
  expect(run("layout", "a.cs", "--format", "html").stdout).toContain("<style");

  output(folder, path.join(repository, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "main.mts");
  expect(output(folder, process.execPath, "main.mjs")).toBe("layout-mismatch A\n");
  expect([run("check", "lights", "--fix").status, run("check", "lights").status]).toEqual([0, 0]);
});
