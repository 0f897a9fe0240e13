import { kindOf } from "../languages/registry";
import { architectureFlagsIn } from "./gpu-architectures";
import { isModeFlag } from "./mode-flags";

/** What the text of a build script shows of a compiler's flags, in whichever way its build system spells them. */

const SETS_MACROS = [
  /[-/]D ?([A-Za-z_]\w*)/g,
  /#\s*(?:cmakedefine(?:01)?|mesondefine|undef|define)\s+(\w+)/g,
  /(?:compile_definitions|COMPILE_DEFINITIONS|AC_DEFINE\w*)\s*\(?([^)]*)/g,
  /(?:<PreprocessorDefinitions\b[^>]*>|<Defines>|\bDEFINES\b)([^<\n]*)/g,
  /\b(?:local_|add_)?defines\b[\s=+:]*(?:[[{(]([^\]})]{0,2000})|([^\n]*))/g,
  /\b(?:conf\w*|cdata)\.set(?:10|_quoted)?\(\s*'(\w+)/g,
];

/** Autoconf sets these without naming them, and Meson sets the first in every project. */
const IMPLIES_MACROS: readonly (readonly [RegExp, string])[] = [
  [/\bAC_SYS_(LARGEFILE|YEAR2038)|^project\(\s*'/m, "_FILE_OFFSET_BITS"],
  [/\bAC_SYS_YEAR2038/, "_TIME_BITS"],
];

export function macrosIn(script: string): string[] {
  const named = SETS_MACROS.flatMap((pattern) =>
    [...script.matchAll(pattern)].flatMap(([, list, line]) => (list ?? line ?? "").split(/\W+/)),
  );
  return [...named, ...IMPLIES_MACROS.flatMap(([pattern, macro]) => (pattern.test(script) ? macro : []))];
}

/** `${NAME}`, `$(NAME)`, `$NAME`, `@NAME@`, and the holes of a format. */
const VARIABLE = /\$?\{\w*\}|\$\(\w+\)|\$\w+|@\w+@|%s/g;
/** A `-D` whose name is added later: `"-D" + name`, `$(addprefix -D,$(NAMES))`. */
const OPEN_OPTION = /(?<![\w-])(-D\w*)(?=["']\s*\+|,)/g;

/** A name of more parts is cut, so that matching it stays quick. */
const MOST_PARTS = 4;

/** The names of macros that a script puts together, as the fixed parts between its variables: `USE_${NAME}`. */
export function computedMacrosIn(script: string): string[][] {
  // The mark is a word, so that the patterns for plain names take it in.
  const mark = "_0variable0_";
  const marked = script.replace(VARIABLE, mark).replace(OPEN_OPTION, `$1${mark}`);
  return macrosIn(marked).flatMap((name) =>
    name.includes(mark) ? [name.split(new RegExp(`(?:${mark})+`), MOST_PARTS)] : [],
  );
}

const FORCES_HEADERS =
  /(?<![\w-])(?:-include|-imacros|--pre-include|[-/]FI)[\s"',;=]*([^\s"',;]+)|\btarget_precompile_headers\s*\(([^)]*)|<ForcedIncludeFiles\b[^>]*>([^<]*)/g;
const HEADER_NAME = /[\w+-]+(?:\.[\w+-]+)+/g;

/** The file names that a statement may have the compiler read before each source. */
export function forcedHeadersIn(statement: string): string[] {
  return [...statement.matchAll(FORCES_HEADERS)]
    .flatMap(([, ...lists]) => lists.join(" ").match(HEADER_NAME) ?? [])
    .filter((name) => kindOf(name)?.isHeader);
}

/** The file names in the values that a statement gives a macro, however they are quoted. */
export function headersGivenTo(macro: string, statement: string): string[] {
  return [...statement.matchAll(/(\w+)=(\S+)/g)]
    .filter(([, name]) => name === macro || name === `D${macro}`)
    .flatMap(([, , value = ""]) => value.match(HEADER_NAME) ?? []);
}

type Spelling = readonly [RegExp, (...groups: string[]) => string | string[]];

const standard = (language: string, number: string): string => `-std=gnu${/^c$/i.test(language) ? "" : "++"}${number}`;
const architectures = (list: string): string[] =>
  list.split(/[\s;"']+/).flatMap((each) => architectureFlagsIn(each.replace(/^(\d+)\.?(\d).*/, "sm_$1$2")));

const SPELLINGS: readonly Spelling[] = [
  // A compiler's own, meson's, premake's and qmake's.
  [
    /(?:[-/]std[=: ]|\bc(?:pp|uda)?_std['"]?\s*[=:]|\bc(?:pp)?dialect)[\s('"]*([\w+:]+)/g,
    (name) => `-std=${name.toLowerCase()}`,
  ],
  [/\bCONFIG\s*\+=.{0,200}?\bc\+\+(\w+)/g, (number) => standard("cpp", number)],
  [/\s-ansi\b/g, () => ["-std=c89", "-std=c++98"]],
  // CMake's and autoconf's.
  [/(?:\b|_)(C|CXX|CUDA|HIP)_STANDARD(?::\w+)?[\s="]+(\d+)/g, standard],
  [/\b(c|cxx|cuda|hip)_std_(\d+)/g, standard],
  [/\bAX_(CXX)_COMPILE_STDCXX[_([ ]+(\d+)/g, standard],
  [/(?:(?:CUDA|HIP)_ARCHITECTURES|GPU_TARGETS|CUDA_ARCH_LIST)[\s=]([^)]*)/g, architectures],
  [/\b((?:sm|compute)_\d+|gfx\d\w+)/g, architectures],
  // An architecture that a variable completes may be any.
  [/(?:(?:sm|compute)_|-arch[= ])(?:\$|native|all\b)/g, () => architectureFlagsIn("native")],
  [/\bOpenMP::|\bOpenMP_\w+_FLAGS/g, () => "-fopenmp"],
  // MSBuild's.
  [/<LanguageStandard(?:_C)?\b[^>]*>std(cpp|c)(\w+)/g, standard],
  [/<StructMemberAlignment\b[^>]*>(\d+)Byte/g, (bytes) => `/Zp${bytes}`],
  [/<EnableEnhancedInstructionSet\b[^>]*>AdvancedVectorExtensions(\d*)/g, (version) => `/arch:AVX${version}`],
];

/** The mode flags in one statement. */
export function modeFlagsIn(statement: string): string[] {
  const spelled = SPELLINGS.flatMap(([pattern, flagsFor]) =>
    [...statement.matchAll(pattern)].flatMap(([, ...groups]) => flagsFor(...groups)),
  );
  const words = statement.match(/(?<![\w./)}-])[-/][a-zA-Z][\w=:+.-]*/g) ?? [];
  // `-J` is also an option of tar and of Fortran's compilers.
  const plain = words.filter((word) => isModeFlag(word) && !/^(-std(?!lib)|-J$|-march=$)/.test(word));
  return [...plain, ...spelled];
}
