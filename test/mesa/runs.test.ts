import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";

// This needs a C++ compiler, and OSMesa, which is Mesa's software OpenGL with no window.
const repository = fileURLToPath(new URL("../..", import.meta.url));

test("a vec3 after a vec3 gives the wrong colour, until the fix aligns it", () => {
  const cwd = mkdtempSync(path.join(tmpdir(), "structlens-mesa-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  cpSync(path.join(repository, "examples/uniform-block"), cwd, { recursive: true });
  const env = { ...process.env, MESA_SHADER_CACHE_DISABLE: "true" };
  const run = (command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8", env });
  const drawn = () => {
    run("c++", "draw.cpp", "-lOSMesa", "-o", "draw");
    return run("./draw").trim();
  };
  const errors = (...flags) => {
    const cli = path.join(repository, "dist/cli.js");
    const { findings } = JSON.parse(run(process.execPath, cli, "check", "--format=json", "--fail-on=never", ...flags));
    return findings.filter(({ severity }) => severity === "error").map(({ code, member }) => `${code} ${member}`);
  };

  const orange = "255 153 51";
  expect(errors()).toEqual(["layout-mismatch colour"]);
  expect(drawn()).not.toBe(orange);
  expect(errors("--fix")).toEqual([]);
  expect(drawn()).toBe(orange);
});
