import {
  C_BUILTINS,
  C_FEATURES,
  CLANG_ATTRIBUTES,
  COMMON_ATTRIBUTES,
  COMMON_BUILTIN,
  COMMON_FEATURES,
  CPP_BUILTINS,
  CPP_FEATURES,
  EXTENSIONS,
  GCC_ATTRIBUTES,
  GCC_CPP_ATTRIBUTES,
  X86_ATTRIBUTES,
} from "../targets/compiler-features";

/** Answers to `__has_attribute` and its kind. */

/** Tells compilers and languages apart by their macros, which the build may have changed. */
export type HasMacro = (name: string) => boolean;

interface FeatureTest {
  /** Whether the compiler has the test itself, which code asks with `#ifdef`. */
  exists(has: HasMacro): boolean;
  /** Undefined where the answer is not known. */
  answer(name: string, has: HasMacro): boolean | number | undefined;
}

/** Each with the date of its wording, which code compares with. */
const CPP_ATTRIBUTES = new Map(
  Object.entries({
    deprecated: 201309,
    fallthrough: 201603,
    likely: 201803,
    maybe_unused: 201603,
    nodiscard: 201907,
    noreturn: 200809,
    unlikely: 201803,
  }),
);
const C_ATTRIBUTES = new Map(
  Object.entries({ deprecated: 201904, fallthrough: 201904, maybe_unused: 201904, nodiscard: 202003 }),
);
const NO_UNIQUE_ADDRESS = 201803;
const DECLSPEC = /^(align|deprecated|dllexport|dllimport|empty_bases|noinline|noreturn|nothrow|novtable|thread)$/;
/** The build turns these on, or they belong to languages that have no table here. */
const UNLISTED = /sanitizer|objc|swift|^(ns|cf|os|arc)_|^(blocks|modules)$/;
const LINUX_HEADER = /^<((sys|net|netinet|linux|asm|asm-generic|bits)\/|(elf|execinfo|ifaddrs|link|ucontext)\.h>)/;
const MACOS_HEADER = /^<((sys|net|netinet|mach|mach-o|machine|libkern|os)\/|(execinfo|ifaddrs)\.h>)/;

export const INCLUDE_TESTS: ReadonlySet<string> = new Set(["__has_include", "__has_include_next"]);

export function bareAttributeName(name: string): string {
  return name.replace(/^(?:__)?(?:gnu|clang)(?:__)?::/, "").replace(/^__(\w+)__$/, "$1");
}

/** OpenCL's compilers are built on clang, whether or not they say so. */
const isClang = (has: HasMacro): boolean => has("__clang__") || has("__OPENCL_VERSION__");
export const isMsvc = (has: HasMacro): boolean => has("_MSC_VER") && !has("__clang__");
const isGcc = (has: HasMacro): boolean => !isClang(has) && !isMsvc(has);
const isGccOrClang = (has: HasMacro): boolean => !isMsvc(has);

function hasGnuAttribute(written: string, has: HasMacro): boolean | undefined {
  const name = bareAttributeName(written);
  if (COMMON_ATTRIBUTES.has(name)) return true;
  if (X86_ATTRIBUTES.has(name)) return has("__x86_64__") || has("__i386__") ? undefined : false;
  if (!isClang(has)) return GCC_ATTRIBUTES.has(name) || (has("__cplusplus") && GCC_CPP_ATTRIBUTES.has(name));
  return CLANG_ATTRIBUTES.has(name) || (UNLISTED.test(name) ? undefined : false);
}

function hasBracketed(name: string, dates: ReadonlyMap<string, number>, has: HasMacro): boolean | number | undefined {
  if (/^_*gnu_*::/.test(name)) return isGccOrClang(has) && hasGnuAttribute(name, has);
  if (/^_*clang_*::/i.test(name)) return isClang(has) ? undefined : false;
  if (name.startsWith("msvc::")) return has("_MSC_VER") ? undefined : false;
  // gcc answers for its own attributes here too, and later standards have added some.
  const isListed = isGcc(has) && hasGnuAttribute(name, has) !== false;
  const mayExist = isListed || /^(assume|carries_dependency|reproducible|unsequenced|noreturn)$/.test(name);
  return dates.get(bareAttributeName(name)) ?? (mayExist ? undefined : 0);
}

function hasCppAttribute(name: string, has: HasMacro): boolean | number | undefined {
  if (!has("__cplusplus")) return hasBracketed(name, C_ATTRIBUTES, has);
  const noUniqueAddress = has("_MSC_VER") ? "msvc::no_unique_address" : "no_unique_address";
  return bareAttributeName(name) === noUniqueAddress ? NO_UNIQUE_ADDRESS : hasBracketed(name, CPP_ATTRIBUTES, has);
}

function hasBuiltin(name: string, has: HasMacro): boolean | undefined {
  if (COMMON_BUILTIN.test(name)) return true;
  const [own, other] = has("__cplusplus") ? [CPP_BUILTINS, C_BUILTINS] : [C_BUILTINS, CPP_BUILTINS];
  if (own.has(name)) return true;
  // clang lends some of one language's to the other.
  return other.has(name) && isGcc(has) ? false : undefined;
}

function hasFeature(written: string, has: HasMacro): boolean | undefined {
  const name = bareAttributeName(written);
  if (COMMON_FEATURES.has(name) || (has("__cplusplus") ? CPP_FEATURES : C_FEATURES).has(name)) return true;
  // A sanitizer is off unless the build asks for it.
  return UNLISTED.test(name) && !name.includes("sanitizer") ? undefined : false;
}

function hasExtension(name: string, has: HasMacro): boolean | undefined {
  if (EXTENSIONS.has(name) || C_FEATURES.has(name)) return true;
  return hasFeature(name, has) || (name.startsWith("cxx_") && !has("__cplusplus") ? false : undefined);
}

export const FEATURE_TESTS: ReadonlyMap<string, FeatureTest> = new Map<string, FeatureTest>([
  ["__has_attribute", { exists: isGccOrClang, answer: hasGnuAttribute }],
  ["__has_builtin", { exists: isGccOrClang, answer: hasBuiltin }],
  [
    "__has_c_attribute",
    {
      exists: (has) => !has("__cplusplus") && isGccOrClang(has),
      answer: (name, has) => hasBracketed(name, C_ATTRIBUTES, has),
    },
  ],
  ["__has_cpp_attribute", { exists: (has) => has("__cplusplus") || isGcc(has), answer: hasCppAttribute }],
  [
    "__has_declspec_attribute",
    { exists: isClang, answer: (name, has) => has("_WIN32") && (DECLSPEC.test(name) || undefined) },
  ],
  ["__has_feature", { exists: isClang, answer: hasFeature }],
  ["__has_extension", { exists: isClang, answer: hasExtension }],
  ["__has_warning", { exists: isClang, answer: () => undefined }],
]);

/** Whether a name is a whole question, such as `__has_builtin(__builtin_x)`. An option may give its answer. */
export function isFeatureQuestion(name: string): boolean {
  const test = name.slice(0, name.indexOf("("));
  return name.endsWith(")") && (FEATURE_TESTS.has(test) || INCLUDE_TESTS.has(test));
}

/** Whether the system may well have a header, spelled with its brackets, that is not built in. */
export function mayBeOnSystem(header: string, has: HasMacro): boolean {
  if (LINUX_HEADER.test(header) && has("__linux__")) return true;
  return MACOS_HEADER.test(header) && has("__APPLE__");
}
