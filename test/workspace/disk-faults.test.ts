import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { checkJson } from "../../server/src/cli/json";
import { LIMITS } from "../../server/src/model/limits";
import { Service } from "../../server/src/service";
import { diskFileSystem } from "../../server/src/workspace/file-system";
import { grammars, repository } from "../support/project";

/** A copy of an example that has one mismatch, and a fix for it in render.c. */
function lights() {
  const folder = diskFileSystem.realPath(mkdtempSync(path.join(tmpdir(), "structlens-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(`${repository}/examples/lights`, folder, { recursive: true });
  return folder;
}

async function check(cwd, fs = diskFileSystem) {
  const service = await Service.start(fs, grammars);
  const { findings, problems } = checkJson(service.check({ cwd, paths: ["."] }), cwd);
  expect(findings.filter(({ code }) => code !== "unread-source")).toMatchObject([
    { code: "layout-mismatch", file: "render.c" },
  ]);
  return problems.map(({ file, reason }) => `${file}: ${reason}`).sort();
}

const shell = (script, cwd) =>
  spawnSync("bash", ["-c", `structlens() { "$0" "$CLI" "$@"; }; ${script}`, process.execPath], {
    cwd,
    encoding: "utf8",
    env: { ...process.env, CLI: `${repository}/dist/cli.js` },
  });

test("a file past the size limit is named, and not read", async () => {
  const folder = lights();
  for (const name of ["huge.c", "huge.cs"]) {
    writeFileSync(`${folder}/${name}`, "");
    truncateSync(`${folder}/${name}`, LIMITS.fileBytes + 1);
  }
  expect(await check(folder)).toEqual([
    "huge.c: it is larger than the limit of 64 MiB",
    "huge.cs: it is larger than the limit of 64 MiB",
  ]);
});

test("files that cannot be read are named, and the others are checked", async () => {
  const folder = lights();
  for (const name of ["locked.c", ".gitignore"]) writeFileSync(`${folder}/${name}`, "");
  // Permissions would not stop a test that runs as root.
  const read = (file) => {
    if (/locked|gitignore/.test(file)) throw new Error("permission denied");
    return diskFileSystem.read(file);
  };
  expect(await check(folder, { ...diskFileSystem, read })).toEqual([
    ".gitignore: permission denied",
    "locked.c: permission denied",
  ]);
});

describe.skipIf(process.platform === "win32")("on POSIX", () => {
  test("a FIFO is never opened, and a link to nothing is passed over", async () => {
    const folder = lights();
    shell("mkfifo pipe.c pipe.h pipe.cs pipe.csproj .gitignore CMakeLists.txt", folder);
    symlinkSync("nowhere", `${folder}/dangling.c`);
    appendFileSync(`${folder}/render.c`, '#include "pipe.h"\n');
    expect(await check(folder)).toEqual(
      expect.arrayContaining(["pipe.c", "pipe.cs", "pipe.h"].map((name) => `${name}: it is not a regular file`)),
    );
  });

  test("a write that runs out of room leaves the file whole, and no other behind", () => {
    const folder = lights();
    appendFileSync(`${folder}/render.c`, "// More than the 1 KiB that may be written.\n".repeat(100));
    const before = readFileSync(`${folder}/render.c`, "utf8");
    const { status, stderr } = shell("ulimit -f 1; structlens check --fix", folder);
    expect(readFileSync(`${folder}/render.c`, "utf8")).toBe(before);
    expect(readdirSync(folder).sort()).toEqual(["render.c", "shade.cl"]);
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/^structlens: Cannot fix render.c, which is unchanged: EFBIG/),
    ]);
  });

  test.each([
    ["a link that loops", "ln -s loop.c loop.c; structlens layout loop.c", /'loop.c' is a link that leads nowhere/],
    ["a deleted working directory", "mkdir d; cd d; rmdir ../d; structlens check", /directory no longer exists/],
  ])("%s is a wrong call", (_what, script, message) => {
    expect(shell(script, lights())).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });

  test.runIf(process.platform === "linux")("a pipe in place of a file is a wrong call", () => {
    const { status, stderr } = shell("structlens layout <(true)", lights());
    expect([status, stderr]).toEqual([2, expect.stringMatching(/is not a regular file/)]);
  });

  test("a wrong call has its status though the message cannot be written", () => {
    expect(shell("ulimit -f 0; structlens check nothing 2> log", lights()).status).toBe(2);
  });

  test.skipIf(process.getuid?.() === 0)("a read-only file is not fixed", () => {
    const { status, stderr } = shell("chmod a-w render.c; structlens check --fix", lights());
    expect([status, stderr]).toEqual([2, expect.stringMatching(/Cannot fix render.c, which is unchanged: EACCES/)]);
  });

  test("a closed pipe ends the output quietly, and the status is that of the findings", () => {
    expect(shell("set -o pipefail; structlens check | true", lights())).toMatchObject({ status: 1, stderr: "" });
  });

  test("output that does not fit is an error", () => {
    const { status, stderr } = shell("ulimit -f 1; structlens layout . --format json > out.json", lights());
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^structlens: cannot write the output: EFBIG/)]);
  });
});
