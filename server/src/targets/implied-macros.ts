import type { Target } from "./target";

type Rule = readonly [needs: string, macros: string];

/** With no flags, a compiler that defines all the names on the left defines the macros on the right. `!` negates. */
const RULES: readonly Rule[] = [
  [
    "__GNUC__",
    `__ATOMIC_RELAXED=0 __ATOMIC_CONSUME=1 __ATOMIC_ACQUIRE=2 __ATOMIC_RELEASE=3 __ATOMIC_ACQ_REL=4 __ATOMIC_SEQ_CST=5
     __GCC_HAVE_SYNC_COMPARE_AND_SWAP_4 __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8 __GCC_ATOMIC_INT_LOCK_FREE=2
     __GCC_ATOMIC_LONG_LOCK_FREE=2 __GCC_ATOMIC_LLONG_LOCK_FREE=2 __GCC_ATOMIC_POINTER_LOCK_FREE=2
     __STDC_UTF_16__ __STDC_UTF_32__`,
  ],
  ["__GNUC__ !__clang__", "__FLOAT_WORD_ORDER__=__ORDER_LITTLE_ENDIAN__"],
  ["__clang__", "__LITTLE_ENDIAN__ __llvm__ __clang_minor__=1"],
  ["__linux__", "__STDC_IEC_559__ __STDC_IEC_559_COMPLEX__ __STDC_ISO_10646__=201706L"],
  ["__x86_64__", "__FXSR__ __SSE_MATH__ __SSE2_MATH__ __FLT_EVAL_METHOD__=0"],
  ["__x86_64__ !__clang__", "__SIZEOF_FLOAT80__=16 __k8 __k8__ __GCC_CONSTRUCTIVE_SIZE=64 __GCC_DESTRUCTIVE_SIZE=64"],
  ["__x86_64__ __APPLE__", "__SSE3__ __SSSE3__ __SSE4_1__ __GCC_HAVE_SYNC_COMPARE_AND_SWAP_16"],
  ["__i386__", "__i686 __pentiumpro __pentiumpro__ __SIZEOF_FLOAT80__=12 __FLT_EVAL_METHOD__=2"],
  [
    "__aarch64__",
    `__ARM_ARCH_ISA_A64 __ARM_ARCH_PROFILE=65 __ARM_FP=14 __ARM_FP16_ARGS __ARM_FP16_FORMAT_IEEE __ARM_FEATURE_CLZ
     __ARM_FEATURE_FMA __ARM_FEATURE_IDIV __ARM_FEATURE_NUMERIC_MAXMIN __ARM_FEATURE_UNALIGNED __ARM_PCS_AAPCS64
     __ARM_SIZEOF_MINIMAL_ENUM=4 __ARM_SIZEOF_WCHAR_T=4 __GCC_HAVE_SYNC_COMPARE_AND_SWAP_16`,
  ],
  [
    "__aarch64__ __APPLE__",
    `__ARM_NEON__ __ARM64_ARCH_8__ __AARCH64_SIMD__ __ARM_FEATURE_AES __ARM_FEATURE_ATOMICS __ARM_FEATURE_COMPLEX
     __ARM_FEATURE_CRC32 __ARM_FEATURE_CRYPTO __ARM_FEATURE_DOTPROD __ARM_FEATURE_FP16_FML __ARM_FEATURE_QRDMX
     __ARM_FEATURE_FP16_SCALAR_ARITHMETIC __ARM_FEATURE_FP16_VECTOR_ARITHMETIC __ARM_FEATURE_SHA2 __ARM_FEATURE_SHA3
     __ARM_FEATURE_SHA512`,
  ],
  [
    "__arm__",
    `__ARM_ARCH_7A__ __ARM_ARCH_ISA_ARM __ARM_ARCH_ISA_THUMB=2 __ARM_ARCH_PROFILE=65 __ARM_FP=12 __ARM_FEATURE_CLZ
     __ARM_FEATURE_DSP __ARM_FEATURE_SAT __ARM_FEATURE_SIMD32 __ARM_FEATURE_UNALIGNED __ARM_SIZEOF_MINIMAL_ENUM=4
     __ARM_SIZEOF_WCHAR_T=4 __VFP_FP__`,
  ],
  ["__riscv", "__riscv_atomic __riscv_compressed __riscv_div __riscv_fdiv __riscv_fsqrt __riscv_mul __riscv_muldiv"],
  [
    "__powerpc64__",
    `_LITTLE_ENDIAN __LITTLE_ENDIAN__ _CALL_LINUX _ARCH_PWR4 _ARCH_PWR5 _ARCH_PWR6 _ARCH_PWR7 _ARCH_PWR8 __ALTIVEC__ __VSX__
     __VEC__=10206 __POWER8_VECTOR__ __LONG_DOUBLE_128__ __LONG_DOUBLE_IBM128__`,
  ],
  [
    "__APPLE__",
    `__BLOCKS__ __STDC_NO_THREADS__ TARGET_OS_MAC TARGET_OS_OSX TARGET_OS_IPHONE=0 TARGET_OS_IOS=0 TARGET_OS_TV=0
     TARGET_OS_WATCH=0 TARGET_OS_VISION=0 TARGET_OS_MACCATALYST=0 TARGET_OS_SIMULATOR=0 TARGET_IPHONE_SIMULATOR=0
     TARGET_OS_EMBEDDED=0`,
  ],
  ["__MINGW64__", "__WINNT __WINNT__ __SEH__ _INTEGRAL_MAX_BITS=64"],
  ["__wasm__", "__FLOAT128__"],
  ["_MSC_VER", "_MT _MSVC_TRADITIONAL"],
  ["_M_IX86", "_M_IX86_FP=2"],
];

/** The lesser macros that follow from a target's compiler, processor and system. */
export function impliedMacros({ macros }: Target): Record<string, string> {
  const holds = (need: string): boolean => (need.startsWith("!") ? !(need.slice(1) in macros) : need in macros);
  const definitions = RULES.filter(([needs]) => needs.split(" ").every(holds)).flatMap(([, list]) => list.split(/\s+/));
  return Object.fromEntries(
    definitions.map((definition) => {
      const [name = "", value = "1"] = definition.split("=");
      return [name, value];
    }),
  );
}
