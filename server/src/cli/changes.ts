import fs from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { FileChange } from "../request";
import { InputError } from "../workspace/input-error";
import { displayPath } from "../workspace/paths";
import { replaceFiles } from "./replace-files";

export function patchOf(changes: readonly FileChange[], cwd: string): string {
  const patches = changes.map(({ path, before, after }) => {
    const name = displayPath(path, cwd).replace(/^\//, "");
    const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
    return createTwoFilesPatch(
      `a/${name}`,
      `b/${name}`,
      legacyHookDecode(before),
      legacyHookDecode(after),
      undefined,
      undefined,
      options,
    );
  });
  return patches.join("");
}

/** Replaces each file in one step, keeping its mode. Nothing is written unless every file can be. */
export function writeChanges(changes: readonly FileChange[], cwd: string): void {
  const failure = (path: string, { message }: Error): Error =>
    new InputError(`Cannot fix ${displayPath(path, cwd)}, which is unchanged: ${message}`);
  for (const { path, before } of changes) {
    try {
      // A rename would replace a read-only file too, and its owner does not want that.
      if ((fs.statSync(path).mode & 0o222) === 0) throw new Error("it is read-only");
      if (!fs.readFileSync(path).equals(before)) throw new Error("it was edited during the run");
    } catch (error) {
      throw failure(path, error as Error);
    }
  }
  replaceFiles(changes, failure);
}
