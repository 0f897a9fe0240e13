import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";

// These need a C compiler, OpenCL's headers and loader, and PoCL.
const repository = fileURLToPath(new URL("../..", import.meta.url));

function copyOf(name) {
  const cwd = mkdtempSync(path.join(tmpdir(), "structlens-pocl-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  cpSync(path.join(repository, "test/cases/check", name), cwd, { recursive: true });
  const run = (command, ...args) =>
    execFileSync(command, args, {
      cwd,
      encoding: "utf8",
      env: { ...process.env, POCL_CACHE_DIR: path.join(cwd, ".cache") },
    });
  return {
    output(host) {
      run("cc", host, "-o", "program", "-lOpenCL");
      return run("./program").trim();
    },
    check(...flags) {
      const report = run(
        process.execPath,
        path.join(repository, "dist/cli.js"),
        "check",
        "--format=json",
        "--fail-on=never",
        ...flags,
      );
      return JSON.parse(report)
        .findings.filter(({ severity }) => severity === "error")
        .map(({ code }) => code);
    },
  };
}

test("an integer that is passed for a float gives wrong data, and the right type the right data", () => {
  const [faulty, mended] = [copyOf("opencl-argument-type"), copyOf("opencl-argument-type-ok")];
  expect([faulty.check(), faulty.output("fade.c")]).toEqual([["argument-mismatch"], "inf inf"]);
  expect([mended.check(), mended.output("fade.c")]).toEqual([[], "5 10"]);
});

test("a heap's objects lie off their alignment until the fix pads its header", () => {
  const heap = copyOf("seed-heap-offset");
  expect([heap.check(), heap.output("host.c")]).toEqual([["misaligned-access"], "12 28 44"]);
  expect([heap.check("--fix", "--unsafe-fixes"), heap.output("host.c")]).toEqual([[], "16 32 48"]);
});
