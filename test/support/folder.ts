import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const repository = fileURLToPath(new URL("../..", import.meta.url));

/** Runs the built command line. Its arguments are a list, or a string with spaces between them. */
export const run = (args, cwd = repository) =>
  spawnSync(process.execPath, [`${repository}/dist/cli.js`, ...(Array.isArray(args) ? args : args.split(" "))], {
    cwd,
    encoding: "utf8",
  });

export function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
}

/** A folder on the disk, for the length of one test. */
export function folderWith(files) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "structlens tést ")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  write(folder, files);
  return folder;
}
