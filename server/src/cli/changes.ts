import fs from "node:fs";

import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { FileChange } from "../request";
import { InputError } from "../workspace/input-error";
import { displayPath } from "../workspace/paths";
import { replaceFiles } from "./replace-files";

/** One character for each byte. */
const asBytes = (content: Uint8Array | string): string => Buffer.from(content).toString("latin1");

/** The patch keeps each file's own encoding, or it would not apply. */
export function patchOf(changes: readonly FileChange[], cwd: string): Buffer {
  const patches = changes.map(({ path, before, after }) => {
    const name = asBytes(displayPath(path, cwd).replace(/^\//, ""));
    const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
    return createTwoFilesPatch(
      `a/${name}`,
      `b/${name}`,
      asBytes(before),
      asBytes(after),
      undefined,
      undefined,
      options,
    );
  });
  return Buffer.from(patches.join(""), "latin1");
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
