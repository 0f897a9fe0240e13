import { groupBy } from "../../model/collections";
import type { Target } from "../../targets/target";
import { architectureNeededBy, architectureOf } from "../build/cpu-features";
import { holdsOn } from "../build/script-conditions";
import type { BuildScript, ScriptStatement } from "../build-scripts";
import { basename, dirname, isUnder, stemOf } from "../paths";

/** Whether a compiler for a target takes some flags. */
export function takesFlags(flags: readonly string[], target: Target): boolean {
  const architecture = architectureOf(target);
  if (flags.findLast((flag) => /^-m(32|64)$/.test(flag)) === "-m32") return target.name === "i386-linux";
  // MSVC has nothing like these, so code that needs them is not for it.
  if (target.family === "microsoft" && flags.some((flag) => /^-f(short-enums|short-wchar)$/.test(flag))) return false;
  return flags.every((flag) => (architectureNeededBy(flag) ?? architecture) === architecture);
}

/** Whether any of a file's build systems may build it for a target. */
export function scriptsBuild(path: string, scripts: readonly BuildScript[], target: Target): boolean {
  const systems = groupBy(scripts, ({ syntax }) => syntax);
  if (systems.size === 0) return true;
  return [...systems].some(([syntax, own]) => {
    if (syntax === "msbuild") return visualStudioBuilds(path, own, target);
    return (
      !believedOn(own, target).some((script) => refuses(script, target)) &&
      listsFile(path, own, target) &&
      takesFlags(certainFlags(path, own, target), target)
    );
  });
}

const REFUSAL = /^(message\s*\(\s*(FATAL|SEND)_ERROR|\s*\$\(error\s|\s*error\s*\()/i;

const STARTS_BUILD = /^(cmakelists\.txt|(gnu)?makefile|meson\.build)$/i;
const INCLUDES = /^\s*include[\s(]/i;

/** The scripts that a build starts from, and the fragments that these are sure to include on a target. */
function believedOn(scripts: readonly BuildScript[], target: Target): BuildScript[] {
  const believed = new Set(scripts.filter(({ path }) => STARTS_BUILD.test(basename(path))));
  for (const { naming } of believed)
    for (const fragment of scripts) {
      const name = basename(fragment.path);
      const statements = [name, name.replace(/\.cmake$/, "")].flatMap((each) => naming.get(each) ?? []);
      if (statements.some(({ text, conditions }) => INCLUDES.test(text) && holdsOn(conditions, target)))
        believed.add(fragment);
    }
  return [...believed];
}

function refuses(script: BuildScript, target: Target): boolean {
  const stops = ({ text, conditions }: ScriptStatement): boolean =>
    conditions.length > 0 && REFUSAL.test(text) && holdsOn(conditions, target) === true;
  return script.statements.some(stops);
}

const LEAVES_OUT = /REMOVE_ITEM|FILTER|filter-out|PROPERTIES/i;
const GATHERS = /\bGLOB|aux_source_directory|\$\((wildcard|shell find)/;
const ENTERS_FOLDER = /^\s*(add_subdirectory|subdir)\s*\(/i;

/** False where the file, or a folder above it, is added only on other platforms. */
function listsFile(path: string, scripts: readonly BuildScript[], target: Target): boolean {
  const mayRun = (statements: readonly ScriptStatement[]): boolean =>
    statements.length === 0 || statements.some(({ conditions }) => holdsOn(conditions, target) !== false);
  const own = scripts.flatMap((script) => statementsNaming(path, script)).filter(({ text }) => !LEAVES_OUT.test(text));
  const entering = (folder: string): ScriptStatement[] =>
    scripts
      .filter((script) => isUnder(dirname(script.path), dirname(folder)))
      .flatMap(({ naming }) => naming.get(basename(folder)) ?? [])
      .filter(({ text }) => ENTERS_FOLDER.test(text));
  const isNamedAbove = (folder: string): boolean =>
    scripts.some((script) => !isUnder(folder, script.path) && statementsNaming(path, script).length > 0);
  const folders = scripts.map((script) => dirname(script.path)).filter((folder) => isUnder(folder, path));
  const isGathered = (): boolean => scripts.some(({ statements }) => statements.some(({ text }) => GATHERS.test(text)));
  return (mayRun(own) || isGathered()) && folders.every((folder) => mayRun(entering(folder)) || isNamedAbove(folder));
}

function statementsNaming(path: string, { naming }: BuildScript): ScriptStatement[] {
  return [basename(path), `${stemOf(path)}.o`].flatMap((name) => naming.get(name) ?? []);
}

const MAKES_LIBRARY = /^\s*(add_library|(\w+\s*=\s*)?(shared_|static_)?library)\s*\(/i;

/** Whether each library that a file is part of also has a file whose name passes a test. */
export function isAlwaysListedWith(
  path: string,
  isOther: (name: string) => boolean,
  scripts: readonly BuildScript[],
): boolean {
  const own = scripts.flatMap((script) => statementsNaming(path, script));
  const hasOne = ({ text }: ScriptStatement): boolean =>
    MAKES_LIBRARY.test(text) && !text.includes("$<") && text.split(/[^\w.+-]+/).some(isOther);
  return own.length > 0 && own.every(hasOne);
}

const FOR_ALL_FILES =
  /^\s*(add_(compile_options|definitions|(project|global)_arguments)\b|(set\s*\(|string\s*\(\s*APPEND)\s*CMAKE_(C|CXX)_FLAGS\s|(override\s+)?(CC|CXX|C(XX|PP)?FLAGS)\s*[:+?]?=)/i;
const CMAKE_TARGET = /^\w+\s*\(\s*([^\s)]+)/;

/** Those that the file is sure to get: given to all files, beside its name, or to a CMake target that lists it. */
function certainFlags(path: string, scripts: readonly BuildScript[], target: Target): string[] {
  return believedOn(scripts, target).flatMap((script) => {
    const own = statementsNaming(path, script);
    const ownTargets = own.filter(({ text }) => /^add_/i.test(text)).map(({ text }) => CMAKE_TARGET.exec(text)?.[1]);
    const reaches = (statement: ScriptStatement): boolean =>
      FOR_ALL_FILES.test(statement.text) ||
      (own.length <= 2 && own.includes(statement)) ||
      (ownTargets.length === 1 && ownTargets[0] === CMAKE_TARGET.exec(statement.text)?.[1]);
    return script.statements
      .filter((each) => each.flags.length > 0 && !each.text.includes("$<$") && reaches(each))
      .flatMap(({ flags, conditions }) => (holdsOn(conditions, target) ? flags : []));
  });
}

const VISUAL_STUDIO_PLATFORMS: Readonly<Record<string, string>> = {
  "i386-windows": "Win32",
  "x86_64-windows": "x64",
  "aarch64-windows": "ARM64",
};

function visualStudioBuilds(path: string, scripts: readonly BuildScript[], target: Target): boolean {
  const projects = scripts.filter(({ naming }) => naming.has(basename(path)));
  // Visual Studio builds for Linux and Android too, in projects that say so.
  if (projects.length === 0 || projects.some(({ naming }) => naming.has("ApplicationType"))) return true;
  const platform = VISUAL_STUDIO_PLATFORMS[target.name];
  const builds = ({ naming }: BuildScript, name: string): boolean =>
    naming.has(name) || !naming.has("ProjectConfiguration");
  return platform !== undefined && projects.some((project) => builds(project, platform));
}
