import { libraryFeaturesOf } from "./cpp-features";
import { cppLibrary } from "./cpp-library";

/** The C and C++ library's headers, cut down to what can shape a layout. Predefined macros fit them to a target. */

const WIDTHS = [8, 16, 32, 64];

const stddef = `
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#ifndef __cplusplus
typedef __WCHAR_TYPE__ wchar_t;
#endif
#if defined(_MSC_VER)
typedef double max_align_t;
#elif defined(__APPLE__)
typedef long double max_align_t;
#elif !defined(__i386__) /* where gcc makes it 48 bytes and clang 24 */
typedef struct { long long integer; long double real; } max_align_t;
#endif
#define NULL ((void *)0)
#define offsetof(type, member) __builtin_offsetof(type, member)
`;

const exactWidth = (stem: string, bits: number | string, as: number | string): string => `
typedef __INT${as}_TYPE__ int${stem}${bits}_t;
typedef __UINT${as}_TYPE__ uint${stem}${bits}_t;
#define INT${`${stem}${bits}`.toUpperCase()}_MAX __INT${as}_MAX__
#define INT${`${stem}${bits}`.toUpperCase()}_MIN (-__INT${as}_MAX__ - 1)
#define UINT${`${stem}${bits}`.toUpperCase()}_MAX __UINT${as}_MAX__`;

const wcharLimits = "#define WCHAR_MAX __WCHAR_MAX__\n#define WCHAR_MIN __WCHAR_MIN__\n";

const stdint = `
${WIDTHS.map((bits) => exactWidth("", bits, bits) + exactWidth("_least", bits, bits)).join("")}
${exactWidth("", "ptr", "PTR")}
${exactWidth("", "max", "MAX")}
${exactWidth("_fast", 8, 8)}
${exactWidth("_fast", 64, 64)}
#if defined(__linux__)
${exactWidth("_fast", 16, "PTR")}
${exactWidth("_fast", 32, "PTR")}
#elif defined(_MSC_VER)
${exactWidth("_fast", 16, 32)}
${exactWidth("_fast", 32, 32)}
#elif defined(__APPLE__) || defined(__MINGW32__)
${exactWidth("_fast", 16, 16)}
${exactWidth("_fast", 32, 32)}
#endif
${[...WIDTHS, "MAX"].map((bits) => `#define INT${bits}_C(n) __INT${bits}_C(n)\n#define UINT${bits}_C(n) __UINT${bits}_C(n)`).join("\n")}
#define SIZE_MAX __SIZE_MAX__
#define PTRDIFF_MAX __PTRDIFF_MAX__
#define PTRDIFF_MIN (-__PTRDIFF_MAX__ - 1)
${wcharLimits}
#include <features.h>
`;

export const integerLimits = `
#define CHAR_BIT 8
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define UCHAR_MAX 255
#ifdef __CHAR_UNSIGNED__
#define CHAR_MIN 0
#define CHAR_MAX 255
#else
#define CHAR_MIN (-128)
#define CHAR_MAX 127
#endif
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-2147483647 - 1)
#define UINT_MAX 4294967295U
#define LONG_MAX __LONG_MAX__
#define LONG_MIN (-__LONG_MAX__ - 1L)
#define ULONG_MAX (__LONG_MAX__ * 2UL + 1UL)
`;

const limits = `
#include <features.h>
${integerLimits}
#define LLONG_MAX __LONG_LONG_MAX__
#define LLONG_MIN (-__LONG_LONG_MAX__ - 1LL)
#define ULLONG_MAX (__LONG_LONG_MAX__ * 2ULL + 1ULL)
#if defined(__linux__) || defined(__APPLE__)
#define SSIZE_MAX __PTRDIFF_MAX__
#endif
#if defined(__linux__)
#define PATH_MAX 4096
#define NAME_MAX 255
#define HOST_NAME_MAX 64
#define LOGIN_NAME_MAX 256
#define PIPE_BUF 4096
#define MB_LEN_MAX 16
#define LINE_MAX 2048
#elif defined(__MINGW32__)
#define PATH_MAX 260
#elif defined(__APPLE__)
#define PATH_MAX 1024
#define NAME_MAX 255
#endif
`;

/** Code tests whether these are defined. The strings differ between libraries, so they stay unknown. */
const inttypes = `#include <stdint.h>
${["d", "i", "u", "o", "x", "X"]
  .flatMap((letter) => [...WIDTHS, "PTR", "MAX"].map((width) => `#define PRI${letter}${width} PRI${letter}${width}`))
  .join("\n")}
`;

const ATOMIC_SPELLINGS: Readonly<Record<string, string>> = {
  bool: "_Bool",
  char: "char",
  schar: "signed char",
  uchar: "unsigned char",
  short: "short",
  ushort: "unsigned short",
  int: "int",
  uint: "unsigned",
  long: "long",
  ulong: "unsigned long",
  llong: "long long",
  ullong: "unsigned long long",
  char16_t: "unsigned short",
  char32_t: "unsigned",
};

const fixedWidthNames = ["", "_least", "_fast"]
  .flatMap((stem) => WIDTHS.map((bits) => `${stem}${bits}`))
  .concat("ptr", "max")
  .flatMap((width) => [`int${width}_t`, `uint${width}_t`]);

const stdatomic = `
#include <stddef.h>
#include <stdint.h>
${Object.entries(ATOMIC_SPELLINGS)
  .map(([name, type]) => `typedef _Atomic(${type}) atomic_${name};`)
  .join("\n")}
${[...fixedWidthNames, "size_t", "ptrdiff_t", "wchar_t"].map((name) => `typedef _Atomic(${name}) atomic_${name};`).join("\n")}
typedef struct { atomic_bool value; } atomic_flag;
typedef enum { memory_order_relaxed, memory_order_consume, memory_order_acquire, memory_order_release,
               memory_order_acq_rel, memory_order_seq_cst } memory_order;
`;

const inStd = (names: readonly string[]): string =>
  `namespace std {\n${names.map((name) => `using ::${name};`).join("\n")}\n}\n`;

const withStddef = "#include <features.h>\n#include <stddef.h>\n";

const float = `
#define FLT_RADIX 2
#ifdef __FLT_EVAL_METHOD__
#define FLT_EVAL_METHOD __FLT_EVAL_METHOD__
#endif
${["FLT", "DBL", "LDBL"].flatMap((type) => ["MANT_DIG", "DIG", "MAX_EXP", "MAX_10_EXP", "MIN_EXP", "MIN_10_EXP"].map((limit) => `#define ${type}_${limit} __${type}_${limit}__`)).join("\n")}
#define FLT_MAX 3.40282347e+38F
#define FLT_EPSILON 1.19209290e-7F
#define DBL_MAX 1.7976931348623157e+308
#define DBL_EPSILON 2.2204460492503131e-16
`;

const stdio = `${withStddef}
#define EOF (-1)
#if defined(__linux__)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#elif defined(_WIN32)
#define BUFSIZ 512
#define FILENAME_MAX 260
#else
#define BUFSIZ 1024
#endif
`;

// The real libraries bring the BSD integer names along with it, and programs lean on that.
const stdlib = `
#include <sys/types.h>
#ifdef _WIN32
#define RAND_MAX 0x7fff
#else
#define RAND_MAX 2147483647
#endif
`;

const plainHeaders = "ctype errno fenv locale math setjmp signal string time wctype".split(" ");

const cppHeaders = `algorithm any array atomic bit bitset charconv chrono codecvt compare complex concepts
  condition_variable deque exception execution filesystem format forward_list fstream functional future initializer_list
  iomanip ios iosfwd iostream istream iterator limits list locale map memory mutex new numbers numeric optional ostream
  queue random ranges ratio regex set shared_mutex span sstream stack stdexcept streambuf string string_view
  system_error thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector
  version`.split(/\s+/);

const cHeaders: Record<string, string> = {
  ...Object.fromEntries(plainHeaders.map((name) => [`${name}.h`, withStddef])),
  "float.h": float,
  "stdio.h": stdio,
  "stdlib.h": stdlib,
  "stddef.h": stddef,
  "stdint.h": stdint,
  "inttypes.h": inttypes,
  "limits.h": limits,
  "stdatomic.h": stdatomic,
  "stdarg.h": "",
  "tgmath.h": "#include <complex.h>\n",
  "threads.h": "",
  "stdnoreturn.h": "#define noreturn _Noreturn\n",
  "assert.h":
    "#define assert(...) ((void)(__VA_ARGS__))\n#ifndef __cplusplus\n#define static_assert _Static_assert\n#endif\n",
  "wchar.h": `${withStddef}${wcharLimits}typedef __WINT_TYPE__ wint_t;\n`,
  "uchar.h": "#ifndef __cplusplus\ntypedef __CHAR16_TYPE__ char16_t;\ntypedef __CHAR32_TYPE__ char32_t;\n#endif\n",
  "complex.h": "#ifndef __cplusplus\n#define complex _Complex\n#endif\n",
  "stdalign.h": "#ifndef __cplusplus\n#define alignas _Alignas\n#define alignof _Alignof\n#endif\n",
  "stdbool.h": `#define __bool_true_false_are_defined 1
#ifndef __cplusplus\n#define bool _Bool\n#define true 1\n#define false 0\n#endif\n`,
  "iso646.h": Object.entries({
    and: "&&",
    or: "||",
    not: "!",
    bitand: "&",
    bitor: "|",
    xor: "^",
    compl: "~",
    not_eq: "!=",
  })
    .map(([word, operator]) => `#define ${word} ${operator}\n`)
    .join(""),
};

export const cLibraryHeaders: Readonly<Record<string, string>> = {
  ...cHeaders,
  ...Object.fromEntries(Object.keys(cHeaders).map((name) => [`c${name.slice(0, -2)}`, `#include <${name}>\n`])),
  ...Object.fromEntries(cppHeaders.map((name) => [name, `#include <bits/stdc++.h>\n${libraryFeaturesOf(name)}`])),
  // Standard headers include one another freely, so each is taken to declare everything.
  "bits/stdc++.h": cppLibrary,
  cstdint: `#include <stdint.h>\n${inStd(fixedWidthNames)}`,
  cstddef: `${withStddef}${libraryFeaturesOf("cstddef")}${inStd(["size_t", "ptrdiff_t", "max_align_t"])}namespace std { enum class byte : unsigned char {}; }\n`,
};
