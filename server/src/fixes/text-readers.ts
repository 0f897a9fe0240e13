import { createHash } from "node:crypto";
import picomatch from "picomatch";
import type { Source, SourceFile } from "../model/source";
import { kindOf } from "../workspace/languages/registry";
import { basename, dirname, extensionOf, isUnder, resolvePath } from "../workspace/paths";
import { scanText } from "../workspace/text-scan";
import { type Step, wordsOf } from "./build-steps";
import { roleOf } from "./file-roles";
import type { ProjectSources } from "./project-sources";

/** Files that may rest on the very text of a source: generators, scrapers, patches and checksums. */

/** A baseline or a report of this tool names files too. */
const OWN_OUTPUT = /^\s*\{[^[]*"findings"\s*:/;
const PATCH = /\.(patch|diff)$/;
const TEST_FOLDER = /\/(tests?|spec|__tests__)\//;
const DIGESTS = ["md5", "sha1", "sha256", "sha512"];

/** The first file that may do more with a source than compile it. */
export function readerOfText(file: SourceFile, project: ProjectSources): Source | undefined {
  const { others } = project;
  const { path } = file;
  const extension = extensionOf(path);
  const namesIt = (source: Source): boolean =>
    source.text.includes(basename(path)) || source.text.includes(`*${extension}`)
      ? wordsOf(source.text).some((word) => word.endsWith(extension) && mayName(word, path))
      : false;
  // A comment in one C# file may point to another.
  const strangers = others.withRole("program", "data").filter((each) => extensionOf(each.file.path) !== extension);
  // Tests and tools all over a repository name the files that are compiled, so a far one must give the file's path.
  const isCompiled = roleOf(path) === "source" && !kindOf(path)?.isHeader;
  const counts = (other: Source): boolean =>
    !OWN_OUTPUT.test(other.text) &&
    (!isCompiled || roleOf(other.file.path) === "data" || PATCH.test(other.file.path) || leadsTo(other, path, project));
  // The examples of a manual may be cut out and compiled.
  const manuals = others.withRole("prose").filter((each) => /#\s*include/.test(each.text) && namesIt(each));
  return (
    stepReading(path, others.steps)?.script ??
    strangers.find((each) => namesIt(each) && counts(each)) ??
    manuals.find((each) => stepReading(each.file.path, others.steps)) ??
    holderOfChecksum(path, project)
  );
}

/** Whether a program lies around a file, or has a path that leads there from its own folder or from one above. */
function leadsTo({ file, text }: Source, path: string, { workspace }: ProjectSources): boolean {
  const home = dirname(file.path);
  if (isUnder(home, path)) return true;
  const root = workspace.files.roots.find((each) => isUnder(each, file.path)) ?? home;
  const starts = [home];
  // A test names the files that it gives to the program under test by their paths from the top.
  if (!TEST_FOLDER.test(file.path.slice(root.length)))
    for (let folder = home; folder.length > root.length; folder = dirname(folder)) starts.push(dirname(folder));
  return wordsOf(text)
    .filter((word) => basename(word) === basename(path))
    .map((word) => word.replace(/^(\$?[({]\w+[)}]|\$\w+)?\//, ""))
    .some((word) => starts.some((start) => resolvePath(start, word) === path));
}

/** A host that has a header's name in a string, and so may open it. */
export function hostNaming({ path }: SourceFile, { all }: ProjectSources): Source | undefined {
  const name = basename(path);
  return all.find((each) => each.text.includes(name) && scanText(each).strings.some((text) => basename(text) === name));
}

/** Whether a word is the file's name, or a pattern that may match it. */
function mayName(word: string, path: string): boolean {
  const last = basename(word)
    .replace(/^\*\*+/, "*")
    .replaceAll("%", "*");
  if (!last.includes("*")) return last === basename(path);
  if (last.includes("$") || !picomatch.isMatch(basename(path), last)) return false;
  const folder = word.split("/").at(-2) ?? ".";
  return /[*$]|^\.+$/.test(folder) || folder === basename(dirname(path));
}

/** The first step that is not known to be harmless and is given the file, by name, by pattern or by variable. */
function stepReading(path: string, steps: readonly Step[]): Step | undefined {
  const variables = new Set<string>();
  // A star alone reaches no further than the script's own folder.
  const isGiven = ({ words, script }: Step): boolean =>
    words
      .filter((word) => word !== "*" || dirname(script.file.path) === dirname(path))
      .some((word) => mayName(word, path) || variables.has(/\$[({]?(\w+)[)}]?$/.exec(word)?.[1] ?? ""));
  for (let known = -1; known < variables.size; ) {
    known = variables.size;
    for (const step of steps)
      if (step.variable && !variables.has(step.variable) && isGiven(step)) variables.add(step.variable);
  }
  return steps.find((step) => !step.isHarmless && (isGiven(step) || isGivenFolder(step, path)));
}

function isGivenFolder({ script, words }: Step, path: string): boolean {
  // What a search is told to look for says more than where it looks.
  if (words.some((word) => /^-i?name$/.test(word))) return false;
  const home = dirname(script.file.path);
  // A variable in front most often stands for the script's own folder.
  const folders = words.map((word) => word.replace(/^\$[({]?\w+[)}]?\//, ""));
  return folders.some((word) => /^(?!\.\.)[\w.][\w./-]*$/.test(word) && isUnder(resolvePath(home, word), path));
}

function holderOfChecksum(path: string, { workspace, others }: ProjectSources): Source | undefined {
  const bytes = workspace.files.bytes(path);
  const sums = DIGESTS.map((name) => createHash(name).update(bytes).digest());
  const spellings = sums.flatMap((sum) => [
    sum.toString("hex"),
    sum.toString("hex").toUpperCase(),
    sum.toString("base64"),
  ]);
  return others
    .withRole("make", "shell", "cmake", "list", "data", "program")
    .find(({ text }) => spellings.some((each) => text.includes(each)));
}
