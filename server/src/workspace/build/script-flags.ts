import { type Standard, standardNamed, standardNumbered } from "./standards";

/** What the text of a build script shows. Any of it may hold under some conditions only, or for some files. */
export interface ScriptFlags {
  readonly macros: readonly string[];
  readonly standards: readonly Standard[];
}

const SETS_MACROS = [
  /[-/]D ?([A-Za-z_]\w*)/g,
  /#\s*(?:cmakedefine(?:01)?|mesondefine|undef|define)\s+(\w+)/g,
  /(?:compile_definitions|COMPILE_DEFINITIONS|AC_DEFINE\w*)\s*\(?([^)]*)/g,
  /(?:<PreprocessorDefinitions>|\b(?:DEFINES|defines)\b)([^<\n]*)/g,
];

/** As a compiler, meson, premake and qmake spell it. */
const NAMES_STANDARD =
  /(?:[-/]std[=: ]|\bc(?:pp|uda)?_std['"]?\s*[=:]|\bc(?:pp)?dialect|\bCONFIG\s*\+=[^\n]*?(?=c\+\+))[\s('"]*([\w+:]+)/g;
/** As CMake, MSBuild and autoconf spell it: the language, and then the number. */
const NUMBERS_STANDARD = [
  /(?:\b|_)(C|CXX|CUDA|HIP)_STANDARD(?::\w+)?[\s="]+(\d+)/g,
  /\b(c|cxx|cuda|hip)_std_(\d+)/g,
  /<LanguageStandard(?:_C)?\b[^>]*>std(cpp|c)(\w+)/g,
  /\bAX_(CXX)_COMPILE_STDCXX[_([ ]+(\d+)/g,
];

export function readScript(text: string): ScriptFlags {
  const macros = SETS_MACROS.flatMap((pattern) =>
    [...text.matchAll(pattern)].flatMap(([, names = ""]) => names.split(/\W+/)),
  );
  return { macros, standards: standardsIn(withoutComments(text)) };
}

function withoutComments(text: string): string {
  return text.replace(/#\[\[[\s\S]*?\]\]|<!--[\s\S]*?-->|(^|\s)#.*/g, " ");
}

function standardsIn(code: string): Standard[] {
  const named = [...code.matchAll(NAMES_STANDARD)].map(([, name = ""]) => standardNamed(name));
  const numbered = NUMBERS_STANDARD.flatMap((pattern) => [...code.matchAll(pattern)]).map(
    ([, language = "", number = ""]) => standardNumbered(language.toLowerCase() === "c" ? "c" : "cpp", number),
  );
  const ansi = /\s-ansi\b/.test(code) ? [standardNamed("c89"), standardNamed("c++98")] : [];
  return [...named, ...numbered, ...ansi].filter((each) => each !== undefined);
}
