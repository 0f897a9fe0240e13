import type { Dialect, Language } from "../../model/syntax";
import type { Define } from "../../preprocessor/preprocessor";
import { resolvePath } from "../paths";
import { type Driver, driverOf, namesForeignMachine } from "./driver";
import { architectureFlagsIn } from "./gpu-architectures";
import { isModeFlag } from "./mode-flags";
import { standardIn } from "./standards";

/** By their options: `-iquote`, `-I`, `-isystem` and `-idirafter`. */
export type FolderKind = "quoted" | "ordinary" | "system" | "last";

/** The flags of a compiler's command line that bear on layouts. */
export interface CompileFlags {
  readonly driver: Driver;
  readonly defines: Define[];
  readonly folders: { readonly kind: FolderKind; readonly path: string }[];
  /** As written; each is looked for in `directory` and then as an `#include` would. */
  readonly forcedIncludes: string[];
  readonly directory: string;
  readonly modeFlags: string[];
  /** It builds for a machine that is no host. */
  readonly isForeign: boolean;
  /** Where the command does not leave it to the file's extension. */
  language: Language | Dialect | undefined;
}

type Reader = (value: string, flags: CompileFlags) => void;
type Options = readonly (readonly [RegExp, Reader])[];

const define: Reader = (text, { defines }) => {
  const [, name, value = "1"] = /^([A-Za-z_$][\w$]*(?:\([^)]*\))?)(?:[=#](.*))?$/s.exec(text) ?? [];
  if (name) defines.push({ name, value });
};
const undefine: Reader = (name, { defines }) => void defines.push({ name, value: undefined });
const search =
  (kind: FolderKind): Reader =>
  (path, flags) =>
    void flags.folders.push({ kind, path: commandPath(flags.directory, path) });
const force: Reader = (path, flags) => void flags.forcedIncludes.push(path.replaceAll("\\", "/"));
const standard: Reader = (name, flags) => void flags.modeFlags.push(`-std=${name}`);
const architecture: Reader = (value, flags) => void flags.modeFlags.push(...architectureFlagsIn(value));
const ignore: Reader = () => {};

const LANGUAGES = new Map<string, Language | Dialect>([
  ["c", "c"],
  ["c++", "cpp"],
  ["cl", "opencl"],
  ["cu", "cuda"],
  ["cuda", "cuda"],
  ["hip", "hip"],
]);
const language: Reader = (name, flags) => {
  flags.language = LANGUAGES.get(name.replace(/^objective-|-header$/g, ""));
};

/** Options with a value, which is joined to them or is the next argument. The first that fits counts. */
const GNU_OPTIONS: Options = [
  [/^(-include-pch|-isysroot|-MF|-MT|-MQ|-o|-Xlinker|-ccbin)$/, ignore],
  [/^(-D|--define-macro=?)/, define],
  [/^(-U|--undefine-macro=?)/, undefine],
  [/^-iquote/, search("quoted")],
  [/^(-idirafter|--include-directory-after=?)/, search("last")],
  [/^(-isystem=?|--system-include=?)/, search("system")],
  [/^(-I|--include-(?:path|directory)=?)/, search("ordinary")],
  [/^(-include=?|-imacros|--include=?|--pre-include=?)/, force],
  [/^--?std(?:=|$)/, standard],
  [
    /^(-arch|-gencode|--gpu-architecture|--generate-code|--offload-arch|--cuda-gpu-arch|--amdgpu-target)(=|$)/,
    architecture,
  ],
  // Intel's compilers name processors with `-xHost` and its like.
  [/^(-x(=|$|(?=[a-z]))|--(x|language)(=|$))/, language],
];

const MSVC_OPTIONS: Options = [
  [/^[-/]D/, define],
  [/^[-/]U/, undefine],
  [/^[-/](external:I|imsvc)/, search("system")],
  [/^[-/]I/, search("ordinary")],
  [/^[-/]FI/, force],
  [/^[-/]std:/, standard],
];

/** `args` starts with the compiler and names the `file`, unless it is the list of a compile_flags.txt. */
export function readCommandLine(args: readonly string[], directory: string, file?: string): CompileFlags {
  const driver = driverOf(args);
  const flags: CompileFlags = {
    driver,
    defines: [],
    folders: [],
    forcedIncludes: [],
    directory,
    modeFlags: [],
    isForeign: namesForeignMachine([driver.name, ...args.filter((each) => !/^-[DIio]|^[^-].*\//.test(each))].join(" ")),
    language: undefined,
  };
  readOptions(args, flags, driver.syntax === "msvc" ? MSVC_OPTIONS : GNU_OPTIONS, file);
  if (driver.syntax === "msvc") {
    // Both default to C++14, and clang-cl's `__cplusplus` says so.
    if (!standardIn(flags.modeFlags, "cpp")) flags.modeFlags.push("-std=c++14");
    flags.modeFlags.unshift(driver.compiler === "msvc" ? "/Zc:__cplusplus-" : "/Zc:__cplusplus");
  }
  flags.language ??= languageByDriver(flags, file ?? "");
  return flags;
}

function languageByDriver({ driver, modeFlags }: CompileFlags, file: string): CompileFlags["language"] {
  if (driver.name === "hipcc" && /\.(cpp|cxx|cc|cu)$/.test(file)) return "hip";
  if (driver.syntax === "gnu" && (file.endsWith(".C") || (driver.isCpp && /\.[ch]$/.test(file)))) return "cpp";
  return modeFlags.some((flag) => flag.startsWith("-cl-std")) ? "opencl" : undefined;
}

function readOptions(all: readonly string[], flags: CompileFlags, options: Options, file: string | undefined): void {
  const { syntax } = flags.driver;
  const args = all
    .flatMap((each) => (each.startsWith("-Wp,") ? each.split(",").slice(1) : each))
    .filter((each) => !/^-X(clang|preprocessor)$/.test(each));
  let isPastFile = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    const valueAfter = (option: string): string => arg.slice(option.length) || (args[++index] ?? "");
    const passedOn = /^(-Xcompiler|--compiler-options)(=|$)/.exec(arg)?.[0];
    const [pattern, read] = options.find(([each]) => each.test(arg)) ?? [];
    if (passedOn) {
      const inner = valueAfter(passedOn)
        .replace(/^"|"$/g, "")
        .split(/[\s,]+/);
      readOptions(inner, flags, [...GNU_OPTIONS, ...MSVC_OPTIONS], undefined);
    } else if (pattern && read) {
      const value = valueAfter(pattern.exec(arg)?.[0] ?? "");
      // nvcc takes lists, and a comma in a value only after a backslash or in quotes.
      const isList = syntax === "nvcc" && read !== architecture && !value.includes('"');
      const values = isList ? value.split(/(?<!\\),/).map((each) => each.replaceAll("\\,", ",")) : [value];
      // The `-x` of gcc and clang holds for the files that follow it.
      if (read !== language || !isPastFile) for (const each of values) read(each, flags);
    } else if (syntax === "msvc" && /^[-/]T([CP]$|[cp])/.test(arg)) {
      flags.language = /^.Tc/i.test(arg) ? "c" : "cpp";
    } else if (arg === "-ansi") {
      flags.modeFlags.push("-std=c89", "-std=c++98");
    } else if (isModeFlag(arg)) {
      flags.modeFlags.push(arg);
    } else {
      isPastFile ||= syntax === "gnu" && !arg.startsWith("-") && commandPath(flags.directory, arg) === file;
    }
  }
}

export function commandPath(from: string, path: string): string {
  const forward = path.replaceAll("\\", "/");
  // A path with a drive is absolute on every system, for the sake of a database that was written on Windows.
  return process.platform !== "win32" && /^[A-Za-z]:\//.test(forward)
    ? resolvePath("/", forward)
    : resolvePath(from, forward);
}
