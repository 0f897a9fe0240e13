import type { IntegerName, ScalarName } from "../model/types";
import { languageFeatureNames } from "./headers/cpp-features";
import { impliedMacros } from "./implied-macros";
import { allTargets } from "./registry";
import { isShaderTarget } from "./shaders";
import { flags, type Target } from "./target";

const LITERAL_SUFFIX: Partial<Record<IntegerName, string>> = { long: "L", "long long": "LL" };

const SIZE_MACROS: Readonly<Record<string, ScalarName>> = {
  SHORT: "short",
  INT: "int",
  LONG: "long",
  LONG_LONG: "long long",
  FLOAT: "float",
  DOUBLE: "double",
  LONG_DOUBLE: "long double",
  INT128: "__int128",
  FLOAT128: "__float128",
};

const CPP_MACROS = {
  __cplusplus: "201703L",
  __cpp_exceptions: "199711L",
  __cpp_rtti: "199711L",
  __STDCPP_THREADS__: "1",
};

const MSVC_CPP_MACROS = {
  // Under any /std, unless /Zc:__cplusplus is given.
  __cplusplus: "199711L",
  _MSVC_LANG: "201402L",
  ...flags("_CPPUNWIND _CPPRTTI _NATIVE_WCHAR_T_DEFINED _WCHAR_T_DEFINED __BOOL_DEFINED"),
};

/** The macros that a compiler for the target defines before it reads anything. */
export function predefinedMacros(target: Target, cpp: boolean): Record<string, string> {
  if (isShaderTarget(target)) return { ...target.macros };
  const isMsvc = "_MSC_VER" in target.macros;
  const macros: Record<string, string> = {
    __STDC_HOSTED__: "1",
    __DATE__: '"Jan  1 1970"',
    __TIME__: '"00:00:00"',
    ...(isMsvc ? {} : gnuMacros(target)),
    ...impliedMacros(target),
    ...target.macros,
  };
  if (!cpp) {
    // MSVC names no standard unless /std does.
    if (!isMsvc) macros.__STDC_VERSION__ = target.system === "opencl" ? "199901L" : "201710L";
    return macros;
  }
  Object.assign(macros, CPP_MACROS, isMsvc ? MSVC_CPP_MACROS : flags("__EXCEPTIONS __GXX_RTTI __GXX_WEAK__"));
  if (macros.__GNUC__) macros.__GNUG__ = macros.__GNUC__;
  if (macros.__linux__) macros._GNU_SOURCE = "1";
  macros.__STDCPP_DEFAULT_NEW_ALIGNMENT__ = String(isMsvc ? target.pointerBits / 4 : target.defaultAlignBits / 8);
  return macros;
}

/** Under MSVC, the macros of gcc by which the built-in headers fit themselves to a target. */
export function standInMacros(target: Target): Record<string, string> {
  return "_MSC_VER" in target.macros ? gnuMacros(target) : {};
}

/** What gcc and clang derive from an ABI. */
function gnuMacros(target: Target): Record<string, string> {
  const macros: Record<string, string> = {
    __CHAR_BIT__: "8",
    __ORDER_LITTLE_ENDIAN__: "1234",
    __ORDER_BIG_ENDIAN__: "4321",
    __ORDER_PDP_ENDIAN__: "3412",
    __BYTE_ORDER__: "__ORDER_LITTLE_ENDIAN__",
    __BIGGEST_ALIGNMENT__: String(target.defaultAlignBits / 8),
    __FLT_RADIX__: "2",
    ...floatMacros("FLT", 24),
    ...floatMacros("DBL", 53),
    ...floatMacros("LDBL", target.longDoubleDigits),
    ...sizeMacros(target),
    ...integerMacros(target),
  };
  if (!target.charIsSigned) macros.__CHAR_UNSIGNED__ = "1";
  const longBits = target.scalars.long?.sizeBits;
  if (longBits === 64 && target.pointerBits === 64) Object.assign(macros, flags("__LP64__ _LP64"));
  if (longBits === 32 && target.family === "itanium" && target.pointerBits === 32)
    Object.assign(macros, flags("__ILP32__ _ILP32"));
  if (target.macros.__clang__) macros.__POINTER_WIDTH__ = String(target.pointerBits);
  return macros;
}

/** For each precision in bits, the least and the greatest binary exponent. POWER's 106 bits are a pair of doubles. */
const EXPONENTS: Readonly<Record<number, readonly [number, number]>> = {
  24: [-125, 128],
  53: [-1021, 1024],
  64: [-16381, 16384],
  106: [-968, 1024],
  113: [-16381, 16384],
};

function floatMacros(stem: string, digits: number): Record<string, string> {
  const [least, most] = EXPONENTS[digits] ?? [0, 0];
  const decimal = (bits: number): number => Math.trunc(bits * Math.log10(2));
  return {
    [`__${stem}_MANT_DIG__`]: String(digits),
    [`__${stem}_DIG__`]: String(decimal(digits - 1)),
    [`__${stem}_MAX_EXP__`]: String(most),
    [`__${stem}_MAX_10_EXP__`]: String(decimal(most)),
    [`__${stem}_MIN_EXP__`]: `(${least})`,
    [`__${stem}_MIN_10_EXP__`]: `(${decimal(least - 1)})`,
  };
}

function sizeMacros(target: Target): Record<string, string> {
  const bits: Record<string, number | undefined> = {
    POINTER: target.pointerBits,
    SIZE_T: target.pointerBits,
    PTRDIFF_T: target.pointerBits,
    WCHAR_T: target.scalars[target.wchar.name]?.sizeBits,
    WINT_T: target.scalars[target.wchar.name]?.sizeBits,
  };
  for (const [macro, scalar] of Object.entries(SIZE_MACROS)) bits[macro] = target.scalars[scalar]?.sizeBits;
  return Object.fromEntries(
    Object.entries(bits).flatMap(([name, n]) => (n ? [[`__SIZEOF_${name}__`, `${n / 8}`]] : [])),
  );
}

function integerMacros(target: Target): Record<string, string> {
  const macros: Record<string, string> = {};
  const define = (stem: string, name: IntegerName, signed: boolean): void => {
    const bits = target.scalars[name]?.sizeBits;
    if (!bits) return;
    const suffix = (signed || bits < 32 ? "" : "U") + (LITERAL_SUFFIX[name] ?? "");
    macros[`__${stem}_TYPE__`] = `${signed ? "signed" : "unsigned"} ${name}`;
    macros[`__${stem}_MAX__`] = `${(1n << BigInt(signed ? bits - 1 : bits)) - 1n}${suffix}`;
    macros[`__${stem}_WIDTH__`] = String(bits);
    macros[`__${stem}_C(value)`] = suffix ? `value##${suffix}` : "value";
  };
  const both = { 8: "char", 16: "short", 32: "int", 64: target.int64Type, PTR: target.sizeType, MAX: target.int64Type };
  for (const [width, name] of Object.entries(both) as [string, IntegerName][]) {
    define(`INT${width}`, name, true);
    define(`UINT${width}`, name, false);
  }
  const signed = { SCHAR: "char", SHRT: "short", INT: "int", LONG: "long", LONG_LONG: "long long" } as const;
  for (const [stem, name] of Object.entries(signed)) define(stem, name, true);
  define("SIZE", target.sizeType, false);
  define("PTRDIFF", target.sizeType, true);
  define("WCHAR", target.wchar.name, target.wchar.signed);
  macros.__WCHAR_MIN__ = target.wchar.signed ? "(-__WCHAR_MAX__ - 1)" : "0";
  define("WINT", target.wchar.name, target.wchar.signed && target.system !== "linux");
  define("CHAR16", "short", false);
  define("CHAR32", "int", false);
  return macros;
}

let compilerMacroNames: ReadonlySet<string> | undefined;

/** Whether compilers decide this macro. Testing one that is undefined assumes nothing about the project. */
export function isCompilerMacro(name: string): boolean {
  compilerMacroNames ??= new Set([
    // A host may well have a `VULKAN` of its own.
    ...allTargets.flatMap((target) => (isShaderTarget(target) ? [] : Object.keys(target.macros))),
    ...allTargets.flatMap((target) => Object.keys(gnuMacros(target))),
    ...Object.keys({ ...CPP_MACROS, ...MSVC_CPP_MACROS }),
    ...languageFeatureNames,
    // Systems and compilers that no target has.
    ..."__SYMBIAN32__ __QNX__ __hpux __sun _AIX __MVS__ __native_client__ __BORLANDC__ __IBMCPP__ __SUNPRO_CC __HP_aCC".split(
      " ",
    ),
    ..."__STDC_VERSION__ __SIZEOF_INT128__ __GNUG__".split(" "),
    ..."__CUDACC__ __CUDACC_RTC__ __NVCC__ __CUDA__ __HIPCC__ __HIPCC_RTC__ __HIP__ __METAL_VERSION__ __CYGWIN__ __FreeBSD__ __ANDROID__".split(
      " ",
    ),
  ]);
  return compilerMacroNames.has(name);
}
