import { Unresolved } from "../model/certainty";
import { cached } from "../model/collections";
import type { RecordLayout } from "../model/layout";
import { isSystemsOwn } from "../targets/omitted-macros";
import type { Files } from "./files";

/** Where this machine keeps the headers of libraries. They are only offered, and never read unasked. */

const USUAL_FOLDERS = [
  "/usr/local/include",
  "/usr/include",
  "/opt/homebrew/include",
  "/opt/local/include",
  "/usr/local/cuda/include",
  "/opt/rocm/include",
  "C:/vcpkg/installed/x64-windows/include",
  "C:/msys64/ucrt64/include",
];

/** Libraries whose headers lie one folder down, as in `/usr/include/opencv4/opencv2/core.hpp`. */
const OWN_FOLDER = /\d$|^(cairo|harfbuzz|libdrm|OpenEXR|Imath|jsoncpp|suitesparse|postgresql|mysql|mariadb)$/;

export interface InstalledHeader {
  readonly header: string;
  readonly folder: string;
}

const foldersByFiles = new WeakMap<Files, readonly string[]>();

/** The first of the missing headers behind an unresolved layout that is installed here. */
export function installedHeaderFor(why: RecordLayout | Unresolved, files: Files): InstalledHeader | undefined {
  const headers = why instanceof Unresolved ? why.missingHeaders : [];
  // This machine's own system headers say nothing of another target's.
  for (const header of headers.filter((name) => !isSystemsOwn(name) && !/^[./]|\.\./.test(name))) {
    const folders = cached(foldersByFiles, files, () =>
      USUAL_FOLDERS.flatMap((folder) => withSubfolders(folder, files)),
    );
    const folder = folders.find((each) => files.isFile(`${each}/${header}`));
    if (folder) return { header, folder };
  }
  return undefined;
}

function withSubfolders(folder: string, files: Files): string[] {
  const inner = files.namesIn(folder)?.filter((name) => OWN_FOLDER.test(name));
  return inner ? [folder, ...inner.sort().map((name) => `${folder}/${name}`)] : [];
}

export function describeInstalled({ header, folder }: InstalledHeader): string {
  return `${header} is installed in ${folder}`;
}
