import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { folderWith, run } from "../support/folder";
import { repository } from "../support/project";

const CLI = `${repository}/dist/cli.js`;

function lights() {
  const folder = folderWith({});
  cpSync(`${repository}/examples/lights`, folder, { recursive: true });
  return folder;
}

/** Runs `--fix`, which signals itself when it first calls a function of `fs`. */
function fixUntil(step, signal, folder) {
  const hook = `const fs = require("fs"), real = fs.${step};
    fs.${step} = (...args) => { process.kill(process.pid, "${signal}"); return real(...args); };`;
  const preload = `${folderWith({ "hook.cjs": hook })}/hook.cjs`;
  return spawnSync(process.execPath, ["--require", preload, CLI, "check", "--fix"], { cwd: folder }).signal;
}

describe.skipIf(process.platform === "win32")("an interrupted --fix", () => {
  test.each([
    ["SIGINT", "fsyncSync", false],
    ["SIGHUP", "fsyncSync", false],
    ["SIGTERM", "renameSync", true],
  ])("ends by its %s at %s, and leaves no file behind", (signal, step, isFixed) => {
    const folder = lights();
    const names = readdirSync(folder);
    expect([fixUntil(step, signal, folder), readdirSync(folder)]).toEqual([signal, names]);
    expect(readFileSync(`${folder}/render.c`, "utf8").includes("_Alignas")).toBe(isFixed);
  });

  test("that is killed outright is cleared up by the next", () => {
    const folder = lights();
    const names = readdirSync(folder);
    fixUntil("fsyncSync", "SIGKILL", folder);
    expect(readdirSync(folder)).toHaveLength(names.length + 1);
    expect([run("check --fix", folder).status, readdirSync(folder)]).toEqual([0, names]);
  });
});

test.runIf(process.platform === "linux")("under a cap on address space, a check runs or says what to do", () => {
  const capped = ["-c", 'ulimit -v 8000000 && exec "$@"', "sh", process.execPath, CLI, "check"];
  const { status, stderr } = spawnSync("sh", capped, { cwd: lights(), encoding: "utf8" });
  expect(`${status} ${stderr}`).toMatch(/^1 $|^2 structlens: There is too little address space.*ulimit -v.*\n$/);
});
