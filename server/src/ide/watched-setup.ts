import { createHash } from "node:crypto";
import { Setup } from "../policy/setup";
import { databaseNear, FLAGS_NAME } from "../workspace/build/compile-commands";
import type { FileSystem } from "../workspace/file-system";
import { FileError } from "../workspace/json-file";
import { basename, resolvePath } from "../workspace/paths";

/** A folder's configuration, lock and baseline. While one of them is wrong, the last good ones stay. */
export class WatchedSetup {
  setup: Setup;
  error: FileError | undefined;
  private signature = "";

  constructor(
    private readonly folder: string,
    private readonly fs: FileSystem,
  ) {
    this.setup = Setup.none(folder, fs);
    this.reread();
  }

  mayDependOn(path: string): boolean {
    const name = basename(path);
    return name.endsWith(".json") || name === FLAGS_NAME || path === this.setup.baselinePath;
  }

  /** Whether a project that is opened now would differ. */
  reread(): boolean {
    const { folder, fs, signature } = this;
    try {
      const setup = Setup.find({ cwd: folder, paths: [] }, fs);
      const { configuration, lock, baseline } = setup;
      const { compileCommands } = configuration.written;
      const database = compileCommands ? configuration.resolve(compileCommands) : databaseNear(folder, fs);
      const hash = createHash("sha1").update(JSON.stringify([configuration.path, configuration.written]));
      for (const path of [lock.path, baseline?.path, database, resolvePath(folder, FLAGS_NAME)])
        hash.update(path && fs.stat(path)?.kind === "file" ? fs.read(path) : "\0");
      [this.setup, this.error, this.signature] = [setup, undefined, hash.digest("hex")];
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      this.error = error;
    }
    return this.signature !== signature;
  }
}
