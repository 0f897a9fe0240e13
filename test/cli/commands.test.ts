import { createHash } from "node:crypto";
import { chmodSync, cpSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { writeChanges } from "../../server/src/cli/changes";
import { coloursFor, progressLine } from "../../server/src/cli/terminal";
import { Service } from "../../server/src/service";
import { diskFileSystem } from "../../server/src/workspace/file-system";
import { folderWith, run } from "../support/folder";
import { grammars, repository } from "../support/project";

const lastLine = ({ stdout }) => stdout.trimEnd().split("\n").at(-1);

describe("the manual shows real output", () => {
  const transcripts = ["README.md", "docs/commands.md"].flatMap((page) =>
    Array.from(
      readFileSync(`${repository}/${page}`, "utf8").matchAll(
        /```console\n\$ (?:npm ci && )?npx structlens (.*)\n([^`]*)```/g,
      ),
      ([, args, output]) => [page, args, output],
    ),
  );
  test.each(transcripts)("%s: %s", (_page, args, output) => {
    expect(run(args).stdout).toBe(output);
  });
});

test.each([
  ["examples/lights", "colour"],
  ["examples/embedded-kernel", "first"],
  ["examples/build-option", "gain"],
  ["examples/32-bit-host --host i386-linux", "microjoules"],
])("check %s finds its fault and exits 1", (args, member) => {
  const { status, stdout } = run(`check ${args} --format json`);
  expect([status, JSON.parse(stdout).findings]).toMatchObject([1, [{ severity: "error", member }]]);
});

test("check examples/unity-stride finds its stride", () => {
  const { status, stdout } = run("check examples/unity-stride --format json");
  expect([status, JSON.parse(stdout).findings]).toMatchObject([1, [{ code: "argument-mismatch", line: 21 }]]);
});

test("--fail-on sets the least severity that fails", () => {
  const folder = folderWith({ "k.cl": "typedef struct { long long a; } S; kernel void k(global S *s) {}" });
  expect([run("check", folder).status, run("check --fail-on warning", folder).status]).toEqual([0, 1]);
  expect(run("check examples/lights --fail-on never").status).toBe(0);
});

test.each([
  ["check exampels/lights", "'exampels/lights' does not exist. Did you mean 'examples/lights'?"],
  ["check examples --host x86-linux", "Unknown target 'x86-linux'. Did you mean 'i386-linux'?"],
  ["layout examples --target opencl-64", "Unknown target 'opencl-64'. Did you mean 'opencl64'?"],
  ["check examples --device wasm32", "'wasm32' is a host target, not a device."],
  ["layout examples --type Ligth", "No struct or union is called 'Ligth'. Did you mean 'Light'?"],
  ["check examples -D 1=2", "-D needs NAME or NAME=VALUE, not '1=2'."],
  ["check --formt json", "Did you mean --format?"],
  ["chekc", "Did you mean check?"],
])("%s exits 2", (args, message) => {
  expect(run(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("--help gives examples", () => {
  expect(run("check --help")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Examples:\n  structlens check"),
  });
});

test.each([
  [{ "a.c": "struct S { int a; };" }, "Nothing was checked: found no kernel or import in 1 file."],
  [{ "k.cl": "kernel void k(global int *n) {}" }, "Checked 0 of 1 kernel in 1 file."],
  [
    { "k.cl": "struct S { int a; }; kernel void k(struct S s, T t) {}" },
    "Checked 0 of 2 types and 0 of 1 kernel in 1 file.",
  ],
])("the last line never lets an empty result read as a clean one (%#)", (files, line) => {
  expect(lastLine(run("check", folderWith(files)))).toEqual(line);
});

test("--fail-on unchecked fails on what was not checked, unless the configuration accepts it", () => {
  const files = { "k.cu": "__global__ void a(int n) {} __global__ void b(int n) {} void run() { a<<<1, 1>>>(1); }" };
  const folder = folderWith(files);
  expect(run("check --fail-on warning", folder).status).toBe(0);
  const failed = run("check --fail-on unchecked", folder);
  expect([failed.status, lastLine(failed)]).toEqual([
    1,
    "No mismatch in what was checked. Checked 1 of 2 kernels in 1 file.",
  ]);
  expect(run("check --format github --fail-on unchecked", folder).stdout).toMatch(
    /^::notice file=k.cu,line=1.*::Not checked: 1 kernel \('b'\)/,
  );
  const accepted = run(
    "check --fail-on unchecked",
    folderWith({ ...files, "structlens.json": '{ "acceptUnchecked": ["b"] }' }),
  );
  expect(accepted).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^No mismatch in .* accepts 1 as unchecked.\n$/),
  });
});

test("hundreds of unchecked kernels take a few lines", () => {
  const kernels = Array.from({ length: 300 }, (_, index) => `kernel void k${index}(int n) {}`).join("\n");
  const lines = run("check", folderWith({ "k.cl": kernels })).stdout.split("\n");
  expect(lines).toContain("     and 297 more, which --format json lists");
  expect(lines.length).toBeLessThan(10);
});

test("discovery honours .gitignore at every level, and survives a link that loops", () => {
  const type = (name) => `struct ${name} { int a; };`;
  const folder = folderWith({
    ".git/HEAD": "",
    ".gitignore": "build/\n*.gen.c\n",
    "src/.gitignore": "!kept.gen.c\nlocal.c\n",
    "src/main.c": type("Main"),
    "src/kept.gen.c": type("Kept"),
    "src/other.gen.c": type("Other"),
    "src/local.c": type("Local"),
    "build/out.c": type("Out"),
  });
  symlinkSync(folder, path.join(folder, "src/loop"));
  const names = (args) =>
    JSON.parse(run(`layout ${args} --target wasm32 --format json`, folder).stdout).layouts.map(({ name }) => name);
  expect(names(".")).toEqual(["Kept", "Main"]);
  expect(names("build src/local.c")).toEqual(["Out", "Local"]);
});

test("control characters in a source do not reach the terminal", () => {
  const folder = folderWith({ "a.c": '_Static_assert(sizeof(int) == 2, "\x1b[2J");' });
  expect(run("check", folder).stdout).toContain('"\ufffd[2J"');
});

test("colour and progress are for a terminal only", () => {
  const [noColour, term] = [process.env.NO_COLOR, process.env.TERM];
  onTestFinished(() => Object.assign(process.env, { NO_COLOR: noColour ?? "", TERM: term ?? "" }));
  Object.assign(process.env, { NO_COLOR: "", TERM: "xterm" });
  expect([coloursFor({ isTTY: true }).red("x"), coloursFor({}).red("x")]).toEqual(["\x1b[31mx\x1b[39m", "x"]);
  process.env.NO_COLOR = "1";
  expect(coloursFor({ isTTY: true }).red("x")).toBe("x");

  const drawnOn = (isTTY) => {
    const written = [];
    progressLine({ isTTY, write: (text) => written.push(text) }, 0).report("Pairing", 1, 2);
    return written;
  };
  expect([drawnOn(true), drawnOn(false)]).toEqual([["\rPairing: 1 of 2\x1b[K"], []]);
});

describe("--fix", () => {
  function copyOfExample() {
    const folder = folderWith({});
    cpSync(`${repository}/examples/lights`, folder, { recursive: true });
    return { folder, file: path.join(folder, "render.c"), before: readFileSync(path.join(folder, "render.c"), "utf8") };
  }

  test("mends the file, keeps its mode, and changes nothing the second time", () => {
    const { folder, file, before } = copyOfExample();
    chmodSync(file, 0o750);
    expect(run("check --fix", folder)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("fixed render.c:7: align 'colour' to 16"),
    });
    expect(JSON.parse(run("check --fix --format json", folder).stdout)).toMatchObject({ findings: [], fixed: [] });
    expect(readFileSync(file, "utf8")).toBe(before.replace("cl_float colour", "_Alignas(16) cl_float colour"));
    expect(statSync(file).mode & 0o777).toBe(0o750);
  });

  test("leaves a file alone that was edited during the run", async () => {
    const { folder, file, before } = copyOfExample();
    const service = await Service.start(diskFileSystem, grammars);
    const edited = `// saved meanwhile\n${before}`;
    const { changes } = service.fix({ cwd: folder, paths: ["."], progress: () => writeFileSync(file, edited) });
    await expect(writeChanges(changes, folder)).rejects.toThrow("it was edited during the run");
    expect(readFileSync(file, "utf8")).toBe(edited);
  });

  test("writes nothing under --diff, or to a read-only file", () => {
    const { folder, file, before } = copyOfExample();
    expect(run("check --diff", folder)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("+    _Alignas(16) cl_float colour[4];"),
    });
    chmodSync(file, 0o444);
    expect(run("check --fix", folder)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("render.c, which is unchanged: it is read-only"),
    });
    expect(readFileSync(file, "utf8")).toBe(before);
  });
});

describe("layout --format html", () => {
  test("draws a pair once, in a page whose policy allows only its own script and style", () => {
    const page = run("layout examples/lights --format html").stdout;
    expect(page.match(/<section /g)).toHaveLength(1);
    expect(page.match(/class="piece colour1 diverges [^"]*"/g)).toEqual([
      'class="piece colour1 diverges from32 to64 lane0 lanes1 continues"',
      'class="piece colour1 diverges from0 to64 lane0 lanes1 continued continues"',
      'class="piece colour1 diverges from0 to32 lane0 lanes1 continued"',
      'class="piece colour1 diverges from0 to64 lane0 lanes1 continues"',
      'class="piece colour1 diverges from0 to64 lane0 lanes1 continued"',
    ]);
    const hashOf = (tag) =>
      createHash("sha256")
        .update(page.split(new RegExp(`</?${tag}>`))[1])
        .digest("base64");
    expect(page).toContain(
      `default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-${hashOf("style")}'; script-src 'sha256-${hashOf("script")}'`,
    );
    expect(page).not.toMatch(/ (style|src|href)=/);
  });

  test("lays a union in lanes, folds a long array, and keeps the user's text as text", () => {
    const folder = folderWith({
      "<i>.c": 'struct S { union { int a; typeof("<b>") b; }; int bit : 3; char big[1 << 30]; };',
    });
    const page = run("layout . --format html", folder).stdout;
    expect(page.match(/from\d+ to\d+ lane\d+ lanes\d+/g).slice(0, 3)).toEqual([
      "from0 to32 lane0 lanes1",
      "from0 to32 lane1 lanes1",
      "from32 to35 lane0 lanes2",
    ]);
    expect(page.match(/<th scope="row"/g).length).toBeLessThan(8);
    expect(page).toContain('<tr class="cache-line"><th scope="row" class="offset">64</th>');
    expect(page).toContain("&#60;i&#62;.c:1");
    expect(page).toContain("typeof(&#34;&#60;b&#62;&#34;)");
  });
});

test("--wasted-padding adds a hint, which neither fails the run nor is fixed", () => {
  const type = "typedef struct { char a; double b; char c; } S;\n";
  const folder = folderWith({ "k.c": `${type}S all[2];`, "k.cl": `${type}kernel void k(global S *s) { use(s[1]); }` });
  const codes = (args) =>
    JSON.parse(run(`check --format json ${args}`, folder).stdout).findings.map(({ code }) => code);
  expect(["--fix", "--wasted-padding 9", "--wasted-padding 8 --fix"].map(codes)).toEqual([[], [], ["wasted-padding"]]);
  expect(run("check --wasted-padding 8 --fail-on warning", folder)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("'S' would take 16 bytes, not 24"),
  });
  expect(run("check --wasted-padding much", folder).status).toBe(2);
});
