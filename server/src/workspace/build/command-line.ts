import type { Define } from "../../preprocessor/preprocessor";
import type { AbiOptions } from "../../targets/abi-options";
import { resolvePath } from "../paths";
import { driverOf } from "./driver";
import { type Standard, standardNamed } from "./standards";

/** The flags of a compiler's command line that bear on layouts. */
export interface CompileFlags {
  readonly defines: Define[];
  readonly includeDirectories: string[];
  /** As written; each is looked for in `directory` and then as an `#include` would. */
  readonly forcedIncludes: string[];
  readonly directory: string;
  readonly standards: Partial<Record<Standard["language"], Standard>>;
  abi: AbiOptions;
  isOpencl: boolean;
}

type Reader = (value: string, flags: CompileFlags) => void;

const setAbi = (flags: CompileFlags, change: AbiOptions): void => {
  flags.abi = { ...flags.abi, ...change };
};
const define: Reader = (text, { defines }) => {
  const [, name, value = "1"] = /^([A-Za-z_$][\w$]*(?:\([^)]*\))?)(?:[=#](.*))?$/s.exec(text) ?? [];
  if (name) defines.push({ name, value });
};
const undefine: Reader = (name, { defines }) => void defines.push({ name, value: undefined });
const search: Reader = (path, flags) => void flags.includeDirectories.push(commandPath(flags.directory, path));
const force: Reader = (path, flags) => void flags.forcedIncludes.push(path.replaceAll("\\", "/"));
const ignore: Reader = () => {};

const standard =
  (cppMacro: string): Reader =>
  (name, flags) => {
    const found = standardNamed(name);
    if (!found) return;
    flags.standards[found.language] = found;
    flags.defines.push({ name: found.language === "cpp" ? cppMacro : "__STDC_VERSION__", value: found.version });
  };

/** Options with a value, which is joined to them or is the next argument. The first that fits counts. */
const GNU_OPTIONS: readonly (readonly [RegExp, Reader])[] = [
  [/^(-include-pch|-isysroot|-MF|-MT|-MQ|-o|-Xlinker|-ccbin)$/, ignore],
  [/^(-D|--define-macro=?)/, define],
  [/^(-U|--undefine-macro=?)/, undefine],
  [/^(-I|-isystem=?|-iquote|-idirafter|--include-(?:path|directory)=?|--system-include=?)/, search],
  [/^(-include=?|-imacros|--include=?|--pre-include=?)/, force],
  [/^--?std(?:=|$)/, standard("__cplusplus")],
];

const MSVC_OPTIONS: readonly (readonly [RegExp, Reader])[] = [
  [/^[-/]D/, define],
  [/^[-/]U/, undefine],
  [/^[-/](I|external:I|imsvc)/, search],
  [/^[-/]FI/, force],
  // `__cplusplus` stays at 199711L there.
  [/^[-/]std:/, standard("_MSVC_LANG")],
];

const UNMODELLED =
  /^(-fshort-wchar|-mlong-double-\d+|-m(96|128)bit-long-double|-mx32|-mabi=(ilp32\w*|ms|apcs-gnu|atpcs|ieeelongdouble)|-mstructure-size-boundary=.*|-malign-(int|natural|power|mac68k)|-fsso-struct=.*|-fno-bitfield-type-align|-frandomize-layout-seed.*|-fabi-version=([1-9]|1[01])|-fclang-abi-compat=\d(\.\d)?|[-/]vm[gsmv]|[-/]vd[02])$/;

/** `args` starts with the compiler, unless it is the list of a compile_flags.txt. */
export function readCommandLine(args: readonly string[], directory: string): CompileFlags {
  const { syntax, compiler } = driverOf(args);
  const flags: CompileFlags = {
    defines: [],
    includeDirectories: [],
    forcedIncludes: [],
    directory,
    abi: { compiler },
    standards: {},
    isOpencl: false,
  };
  readOptions(args, flags, syntax === "msvc" ? MSVC_OPTIONS : GNU_OPTIONS, syntax === "nvcc");
  return flags;
}

function readOptions(all: readonly string[], flags: CompileFlags, options: typeof GNU_OPTIONS, isNvcc: boolean): void {
  const args = all
    .flatMap((each) => (each.startsWith("-Wp,") ? each.split(",").slice(1) : each))
    .filter((each) => !/^-X(clang|preprocessor)$/.test(each));
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    const valueAfter = (option: string): string => arg.slice(option.length) || (args[++index] ?? "");
    const passedOn = isNvcc ? /^(-Xcompiler|--compiler-options)(=|$)/.exec(arg)?.[0] : undefined;
    const [pattern, read] = options.find(([each]) => each.test(arg)) ?? [];
    if (passedOn) {
      const inner = valueAfter(passedOn)
        .replace(/^"|"$/g, "")
        .split(/[\s,]+/);
      readOptions(inner, flags, [...GNU_OPTIONS, ...MSVC_OPTIONS], false);
    } else if (pattern && read) {
      const value = valueAfter(pattern.exec(arg)?.[0] ?? "");
      // nvcc takes lists, and a comma in a value only after a backslash or in quotes.
      const values =
        isNvcc && !value.includes('"') ? value.split(/(?<!\\),/).map((each) => each.replaceAll("\\,", ",")) : [value];
      for (const each of values) read(each, flags);
    } else if (arg === "-ansi") {
      Object.assign(flags.standards, { c: standardNamed("c89"), cpp: standardNamed("c++98") });
    } else {
      flags.isOpencl ||= arg === "-xcl" || arg.startsWith("-cl-std") || (arg === "-x" && args[index + 1] === "cl");
      setAbi(flags, abiChangeOf(arg));
    }
  }
}

function abiChangeOf(arg: string): AbiOptions {
  const [, packing, bytes] = /^(-fpack-struct|[-/]Zp)(?:=?(1|2|4|8|16))?$/.exec(arg) ?? [];
  if (packing) return { packBits: Number(bytes ?? 1) * 8, packsByAttribute: packing === "-fpack-struct" && !bytes };
  if (arg === "-fno-pack-struct") return { packBits: undefined, packsByAttribute: false };
  if (UNMODELLED.test(arg) || arg.startsWith("-fpack-struct=")) return { unmodelled: arg };
  if (/^[-/]J$/.test(arg)) return { charIsSigned: false };
  const [, negation, name] = /^-[fm](no-)?(.*)$/.exec(arg) ?? [];
  const isOn = !negation;
  if (name === "short-enums") return { shortEnums: isOn };
  if (name === "align-double") return { alignsDouble: isOn };
  if (name === "ms-bitfields") return { msBitFields: isOn };
  return name === "signed-char" || name === "unsigned-char" ? { charIsSigned: isOn === (name === "signed-char") } : {};
}

export function commandPath(from: string, path: string): string {
  const forward = path.replaceAll("\\", "/");
  // A path with a drive is absolute on every system, for the sake of a database that was written on Windows.
  return process.platform !== "win32" && /^[A-Za-z]:\//.test(forward)
    ? resolvePath("/", forward)
    : resolvePath(from, forward);
}
