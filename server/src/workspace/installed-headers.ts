import { Unresolved } from "../model/certainty";
import { cached } from "../model/collections";
import type { RecordLayout } from "../model/layout";
import { withoutComments } from "../model/text";
import { builtInHeader } from "../targets/headers/built-in";
import { isSystemsOwn } from "../targets/omitted-macros";
import type { Files } from "./files";
import { dirname } from "./paths";

/** Where this machine keeps the headers of libraries. They are only offered, and shape no layout unasked. */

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

/** How many files, from a header down through its includes, are searched for a name. */
const MOST_SEARCHED = 200;

const machines = new WeakMap<Files, Machine>();

/** Of the missing headers behind an unresolved layout, the first that is installed here and has the missing name. */
export function installedHeaderFor(why: RecordLayout | Unresolved, files: Files): InstalledHeader | undefined {
  if (!(why instanceof Unresolved) || !why.missingName) return undefined;
  for (const header of why.missingHeaders.filter(isOfLibrary)) {
    const folder = cached(machines, files, () => new Machine(files)).folderOf(header, why.missingName);
    if (folder) return { header, folder };
  }
  return undefined;
}

/** This machine's own system headers say nothing of another target's. */
function isOfLibrary(header: string): boolean {
  return !isSystemsOwn(header) && !builtInHeader(header) && !/^[./]|\.\./.test(header);
}

class Machine {
  private readonly folders: readonly string[];
  private readonly words = new Map<string, ReadonlySet<string>>();

  constructor(private readonly files: Files) {
    this.folders = USUAL_FOLDERS.flatMap((folder) => {
      const inner = files.namesIn(folder)?.filter((name) => OWN_FOLDER.test(name));
      return inner ? [folder, ...inner.sort().map((name) => `${folder}/${name}`)] : [];
    });
  }

  folderOf(header: string, name: string): string | undefined {
    return this.folders.find((folder) =>
      cached(this.words, `${folder}/${header}`, () => this.wordsOf(header, folder)).has(name),
    );
  }

  /** Every word in a header, and in those of the same library that it includes. */
  private wordsOf(header: string, folder: string): ReadonlySet<string> {
    const words = new Set<string>();
    const paths = new Set([`${folder}/${header}`]);
    let searched = 0;
    for (const path of paths) {
      const written = this.files.peek(path);
      if (written === undefined) continue;
      if (++searched > MOST_SEARCHED) break;
      const text = withoutComments(written);
      for (const word of text.match(/\w+/g) ?? []) words.add(word);
      for (const [, name = ""] of text.matchAll(/^\s*#\s*include\s*[<"]([^>"\n]+)/gm)) {
        if (isOfLibrary(name)) paths.add(`${dirname(path)}/${name}`).add(`${folder}/${name}`);
      }
    }
    return words;
  }
}

export function describeInstalled({ header, folder }: InstalledHeader): string {
  return `${header} is installed in ${folder}`;
}
