import fs from "node:fs";
import type { FileChange } from "../request";
import { InputError } from "../workspace/input-error";
import { displayPath } from "../workspace/paths";
import { replaceFiles } from "./replace-files";

/** Replaces each file in one step, keeping its mode. Nothing is written unless every file can be. */
export async function writeChanges(changes: readonly FileChange[], cwd: string): Promise<void> {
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
  if (changes.length > 0) await replaceFiles(changes, failure);
}
