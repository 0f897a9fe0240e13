import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import type { Target } from "../../targets/target";
import { InputError, suggestion } from "../input-error";
import { basename, extensionOf } from "../paths";
import { c, cpp, cuda, hip, opencl } from "./c-family";
import { csharp } from "./csharp";
import { glsl } from "./glsl";
import { hlsl } from "./hlsl";
import type { FileKind, LanguageFamily, SourceLanguage } from "./language";

/** Where several recognise a file's text, the last has it. */
export const LANGUAGES: readonly SourceLanguage[] = [c, cpp, opencl, cuda, hip, csharp, glsl, hlsl];

const KINDS = new Map<string, FileKind>(
  LANGUAGES.flatMap((language) => [
    ...language.extensions.map((each) => [each, { language, isHeader: false }] as const),
    ...language.headerExtensions.map((each) => [each, { language, isHeader: true }] as const),
  ]),
);

/** `main.cpp.OpenCL` is the C++ for one back end, which the build links or copies to `main.cpp`. */
export const BACK_END_SUFFIX = /(?<=\.(c|cc|cpp|h|hpp))\.(opencl|cuda)$/i;

const BUILD_SCRIPT_NAMES =
  /^((gnu)?makefile(\..*)?|cmakelists\.txt|meson\.build|sconstruct|sconscript|premake\d?\.lua|compile_commands\.json|compile_flags\.txt|build\.sh)$/i;
const BUILD_SCRIPT_EXTENSIONS = /^\.(mk|mak|cmake|in|ac|am|m4|vcxproj|props|pro|pri|bazel|bzl|gyp|gn|ninja)$/;

const CROSSING_WORDS = new RegExp(LANGUAGES.flatMap(({ crossingWords }) => crossingWords?.source ?? []).join("|"));

export function languageWithId(id: string): SourceLanguage {
  const language = LANGUAGES.find((each) => each.id === id);
  if (language) return language;
  const ids = LANGUAGES.map((each) => each.id);
  throw new InputError(`Unknown language '${id}'.${suggestion(id, ids)}`);
}

/** The language that a target compiles. Where there are several, they are of one family. */
export function languageFor(target: Target): SourceLanguage {
  return LANGUAGES.find((language) => language.isCompiledFor(target)) as SourceLanguage;
}

export function targetsOf(family: LanguageFamily, among: readonly Target[]): Target[] {
  return among.filter((target) => languageFor(target).family === family);
}

/** Undefined for a name that is no source's. */
export function kindOf(path: string): FileKind | undefined {
  const kind = KINDS.get(extensionOf(path.replace(BACK_END_SUFFIX, "")));
  return kind && !BUILD_SCRIPT_NAMES.test(basename(path)) ? kind : undefined;
}

export function isBuildScript(path: string): boolean {
  return BUILD_SCRIPT_NAMES.test(basename(path)) || BUILD_SCRIPT_EXTENSIONS.test(extensionOf(path));
}

const guesses = new WeakMap<Source, SourceLanguage>();

/** By a file's text and name. One that shows nothing is C, as an included file of any name is. */
export function guessLanguage(source: Source): SourceLanguage {
  return cached(guesses, source, () => {
    const byName = kindOf(source.file.path);
    return LANGUAGES.findLast((language) => language.recognises?.(source, byName)) ?? byName?.language ?? c;
  });
}

/** Whether a text has the words with which code defines a kernel, launches one, or calls a native library. */
export function mentionsCrossing(text: string): boolean {
  return CROSSING_WORDS.test(text);
}
