import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { withSignalsHeld } from "./signals";

export interface Replacement {
  readonly path: string;
  readonly after: Uint8Array | string;
}

/**
 * Writes every new content beside its file, and only then renames them into place, so a full disk changes nothing.
 * An interruption leaves either all the files replaced or none.
 * `write-file-atomic` will not do: it takes a short write for a whole one. `failure` gives the error to throw.
 */
export async function replaceFiles(
  replacements: readonly Replacement[],
  failure: (path: string, cause: Error) => Error,
): Promise<void> {
  const staged = replacements.map(({ path: given, after }) => {
    const file = fs.existsSync(given) ? fs.realpathSync(given) : given;
    return {
      given,
      file,
      after,
      temporary: path.join(path.dirname(file), `.structlens-${process.pid}-${randomUUID()}`),
    };
  });
  const discard = (): void => {
    for (const { temporary } of staged) if (fs.existsSync(temporary)) fs.rmSync(temporary);
  };
  const forEach = (action: (each: (typeof staged)[number]) => void): void => {
    for (const each of staged) {
      try {
        action(each);
      } catch (error) {
        discard();
        throw failure(each.given, error as Error);
      }
    }
  };
  // Renaming would replace a file that is read-only, or another user's.
  forEach(({ file }) => fs.existsSync(file) && fs.accessSync(file, fs.constants.W_OK));
  for (const folder of new Set(staged.map(({ file }) => path.dirname(file)))) removeLeftovers(folder);
  await withSignalsHeld(async (wasSignalled) => {
    forEach(({ file, temporary, after }) => writeLike(fs.statSync(file, { throwIfNoEntry: false }), temporary, after));
    if (await wasSignalled()) discard();
    else forEach(({ file, temporary }) => fs.renameSync(temporary, file));
  });
}

/** A run that was killed outright had no chance to remove its own. */
function removeLeftovers(folder: string): void {
  try {
    for (const name of fs.readdirSync(folder)) {
      const owner = /^\.structlens-(\d+)-[\da-f-]{36}$/.exec(name)?.[1];
      if (owner && !isAnotherProcess(Number(owner))) fs.rmSync(path.join(folder, name));
    }
  } catch {
    // If the folder is at fault, writing to it will say so.
  }
}

function isAnotherProcess(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process is there.
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function writeLike(old: fs.Stats | undefined, file: string, content: Uint8Array | string): void {
  if (old && !old.isFile()) throw new Error("it is not a regular file");
  const descriptor = fs.openSync(file, "wx", old?.mode);
  try {
    fs.writeFileSync(descriptor, content);
    fs.fsyncSync(descriptor);
    if (old) keepAccess(old, descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function keepAccess({ uid, gid, mode }: fs.Stats, descriptor: number): void {
  for (const keep of [() => fs.fchownSync(descriptor, uid, gid), () => fs.fchmodSync(descriptor, mode)]) {
    try {
      keep();
    } catch {
      // Only root can give a file away, and some file systems have neither owners nor modes.
    }
  }
}
