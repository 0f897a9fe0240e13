// Installs the package outside the checkout, as users do. A git URL makes npm fetch the build's tools.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { listFiles, PackageManager } from "@vscode/vsce";
import { afterAll, beforeAll, expect, test } from "vitest";
import manifest from "../../package.json";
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

const inDist = (...names) => names.map((name) => `dist/${name}`);
const withoutManual = (files) => files.filter((file) => !/^docs\/[a-z/-]+\.(md|png)$/.test(file)).sort();
const IN_BOTH = [
  "LICENSE",
  "package.json",
  ...inDist("NOTICES.txt", "cli.js", "engine.js", "program.js", "protocol.js", "server.js"),
  ...inDist("structlens.schema.json", "view.css", "view.js"),
  ...["tree-sitter-c.wasm", "tree-sitter-c_sharp.wasm", "web-tree-sitter.wasm"].map((name) => `grammars/${name}`),
];

test("the package holds only what it needs", () => {
  const library = inDist("index.js", "index.d.ts", "api.d.ts", "workspace/input-error.d.ts");
  expect(withoutManual(packed.files.map(({ path }) => path))).toEqual([...IN_BOTH, "README.md", ...library].sort());
});

test("the extension holds only what it needs", async () => {
  const files = await listFiles({
    cwd: repository,
    packageManager: PackageManager.None,
    readmePath: manifest.vsce.readmePath,
  });
  const client = ["README.md", "icon.png", "languages/opencl.json", "languages/opencl.tmLanguage.json"];
  // A rule's page links to the rest of the manual.
  expect(files).toEqual(expect.arrayContaining(["docs/rules/layout-mismatch.md", "docs/pairing.md"]));
  expect(withoutManual(files)).toEqual(
    [...IN_BOTH, "dist/extension.js", ...client.map((name) => `client/${name}`)].sort(),
  );
});

const PROGRAM = `import { check, layout } from "structlens";
const { findings } = await check({ paths: ["lights"] });
const { layouts } = await layout({ paths: ["a.cs"], targets: ["dotnet-x64"] });
console.log(findings[0]?.code, layouts[0]?.name);`;

/** Every name that the types have ever exported. */
const COMMONJS_PROGRAM = `import type {
  CheckOptions, CheckReport, Definition, Field, Finding, FixOptions, FixReport, Layout, LayoutOptions, LayoutReport,
  Options, PairsOptions, PairsReport, Place, Report, TypeOnTarget,
} from "structlens";
import { check, fix, InputError, layout, pairs } from "structlens";
// @ts-expect-error
const wrong: CheckOptions = { paths: 1 };
pairs({ paths: ["missing"] }).catch((error) => console.log(error instanceof InputError));`;

test.each([
  ["npm pack", () => path.join(scratch, packed.filename)],
  ["a git URL", gitUrl],
])("installed from %s, the command and the library work", (_from, source) => {
  const folder = folderWith({
    "package.json": "{}",
    "main.mts": PROGRAM,
    "required.cts": COMMONJS_PROGRAM,
    "a.cs": "struct A { long n; }",
  });
  cpSync(path.join(repository, "examples/lights"), path.join(folder, "lights"), { recursive: true });
  output(folder, "npm", "install", "--no-audit", "--no-fund", source());
  expect(readdirSync(path.join(folder, "node_modules")).filter((name) => name[0] !== ".")).toEqual(["structlens"]);

  const run = (...args) =>
    spawnSync(path.join(folder, "node_modules/.bin/structlens"), args, { cwd: folder, encoding: "utf8" });
  expect(run("check", "lights")).toMatchObject({ status: 1, stdout: expect.stringContaining("layout-mismatch") });
  expect(run("explain", "layout-mismatch").status).toBe(0);
  expect(run("layout", "a.cs", "--format", "html").stdout).toContain("<style");

  const tsc = path.join(repository, "node_modules/.bin/tsc");
  output(folder, tsc, "--strict", "--module", "nodenext", "main.mts", "required.cts");
  expect(output(folder, process.execPath, "required.cjs")).toBe("true\n");
  expect(output(folder, process.execPath, "main.mjs")).toBe("layout-mismatch A\n");
  expect([run("check", "lights", "--fix").status, run("check", "lights").status]).toEqual([0, 0]);
});
