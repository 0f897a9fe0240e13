import { integer } from "../model/types";
import { commonScalars, extent, flags, type Target } from "./target";

const gcc = { __GNUC__: "12", __GNUC_MINOR__: "2", __GNUC_PATCHLEVEL__: "0", __STDC__: "1" };
const clang = { ...gcc, __GNUC__: "4", __GNUC_PATCHLEVEL__: "1", __clang__: "1", __clang_major__: "19" };
const linux = { ...gcc, ...flags("__linux__ __linux linux __gnu_linux__ __unix__ __unix unix __ELF__") };
const macos = { ...clang, ...flags("__APPLE__ __MACH__"), __APPLE_CC__: "6000" };
const sizedIntegers = { __int8: "char", __int16: "short", __int32: "int", __int64: "long long", _int64: "long long" };
// Microsoft's compiler defines neither __x86_64__ nor __SSE__, though clang does for the same ABI.
const msvc = {
  ...sizedIntegers,
  ...flags("_WIN32 _MSC_EXTENSIONS"),
  _MSC_VER: "1933",
  _MSC_FULL_VER: "193300000",
  _INTEGRAL_MAX_BITS: "64",
};
const x86_64 = flags("__x86_64__ __x86_64 __amd64__ __amd64 __MMX__ __SSE__ __SSE2__");
const aarch64 = { ...flags("__aarch64__ __AARCH64EL__ __ARM_NEON __ARM_64BIT_STATE"), __ARM_ARCH: "8" };

const lp64 = {
  side: "host",
  family: "itanium",
  compilers: ["clang", "gcc"],
  pointerBits: 64,
  scalars: {
    ...commonScalars,
    long: extent(8),
    "long long": extent(8),
    "long double": extent(16),
    __int128: extent(16),
  },
  longDoubleDigits: 113,
  charIsSigned: true,
  wchar: integer("int", true),
  sizeType: "long",
  int64Type: "long",
  defaultAlignBits: 128,
  maxAtomicBits: 128,
  maxBitIntAlignBits: 64,
} as const;

const ilp32 = {
  ...lp64,
  longDoubleDigits: 53,
  pointerBits: 32,
  scalars: { ...commonScalars, long: extent(4), "long long": extent(8), "long double": extent(8) },
  sizeType: "int",
  int64Type: "long long",
  maxAtomicBits: 64,
} as const;

const llp64 = {
  ...lp64,
  longDoubleDigits: 53,
  system: "windows",
  scalars: { ...lp64.scalars, long: extent(4), "long double": extent(8) },
  wchar: integer("short", false),
  sizeType: "long long",
  int64Type: "long long",
} as const;

const armLinux = {
  system: "linux",
  charIsSigned: false,
  wchar: integer("int", false),
  unnamedBitFieldsAlignRecord: true,
} as const;

export const cpuTargets: readonly Target[] = [
  {
    ...lp64,
    name: "x86_64-linux",
    description: "64-bit x86 Linux (System V)",
    gccReadsMsStruct: true,
    longDoubleDigits: 64,
    system: "linux",
    scalars: { ...lp64.scalars, __float128: extent(16) },
    macros: { ...linux, ...x86_64 },
  },
  {
    ...ilp32,
    name: "i386-linux",
    description: "32-bit x86 Linux (System V)",
    gccReadsMsStruct: true,
    longDoubleDigits: 64,
    system: "linux",
    scalars: {
      ...ilp32.scalars,
      // Inside a record, this ABI aligns 8-byte scalars to 4.
      "long long": extent(8, 4),
      double: extent(8, 4),
      "long double": extent(12, 4),
      __float128: extent(16),
    },
    maxBitIntAlignBits: 32,
    macros: { ...linux, ...flags("__i386__ __i386 i386 __i686__") },
  },
  {
    ...lp64,
    ...armLinux,
    name: "aarch64-linux",
    description: "64-bit Arm Linux",
    maxVectorAlignBits: 128,
    maxBitIntAlignBits: 128,
    macros: { ...linux, ...aarch64 },
  },
  {
    ...ilp32,
    ...armLinux,
    name: "armhf-linux",
    description: "32-bit Arm Linux, hard float",
    defaultAlignBits: 64,
    maxVectorAlignBits: 64,
    macros: { ...linux, ...flags("__arm__ __ARMEL__ __ARM_EABI__ __ARM_PCS_VFP __ARM_32BIT_STATE"), __ARM_ARCH: "7" },
  },
  {
    ...lp64,
    name: "riscv64-linux",
    description: "64-bit RISC-V Linux",
    system: "linux",
    charIsSigned: false,
    macros: { ...linux, ...flags("__riscv __riscv_float_abi_double"), __riscv_xlen: "64", __riscv_flen: "64" },
  },
  {
    ...lp64,
    name: "ppc64le-linux",
    description: "64-bit little-endian POWER Linux",
    gccReadsMsStruct: true,
    longDoubleDigits: 106,
    system: "linux",
    charIsSigned: false,
    macros: { ...linux, ...flags("__powerpc__ __powerpc64__ __PPC__ __PPC64__ _ARCH_PPC _ARCH_PPC64"), _CALL_ELF: "2" },
  },
  {
    ...lp64,
    name: "x86_64-macos",
    description: "macOS on Intel",
    longDoubleDigits: 64,
    system: "macos",
    compilers: ["clang"],
    int64Type: "long long",
    maxVectorAlignBits: 128,
    macros: { ...macos, ...x86_64 },
  },
  {
    ...lp64,
    name: "aarch64-macos",
    description: "macOS on Apple silicon",
    cpp11PlainData: true,
    longDoubleDigits: 53,
    system: "macos",
    compilers: ["clang"],
    scalars: { ...lp64.scalars, "long double": extent(8) },
    int64Type: "long long",
    maxVectorAlignBits: 128,
    maxBitIntAlignBits: 128,
    macros: { ...macos, ...aarch64, ...flags("__arm64__ __arm64"), __BIGGEST_ALIGNMENT__: "8" },
  },
  {
    ...llp64,
    name: "x86_64-windows",
    description: "64-bit x86 Windows (MSVC)",
    family: "microsoft",
    compilers: ["msvc"],
    macros: { ...msvc, _WIN64: "1", _M_X64: "100", _M_AMD64: "100" },
  },
  {
    ...ilp32,
    name: "i386-windows",
    description: "32-bit x86 Windows (MSVC)",
    system: "windows",
    family: "microsoft",
    compilers: ["msvc"],
    wchar: llp64.wchar,
    macros: { ...msvc, _M_IX86: "600" },
  },
  {
    ...llp64,
    name: "aarch64-windows",
    description: "64-bit Arm Windows (MSVC)",
    isMsvcForArm64: true,
    family: "microsoft",
    compilers: ["msvc"],
    maxVectorAlignBits: 128,
    maxBitIntAlignBits: 128,
    macros: { ...msvc, _WIN64: "1", _M_ARM64: "1" },
  },
  {
    ...llp64,
    name: "x86_64-mingw",
    description: "64-bit x86 Windows (MinGW)",
    gccReadsMsStruct: true,
    longDoubleDigits: 64,
    scalars: { ...llp64.scalars, "long double": extent(16), __float128: extent(16) },
    msBitFields: true,
    macros: {
      ...gcc,
      ...x86_64,
      ...sizedIntegers,
      ...flags(
        "_WIN32 _WIN64 WIN32 WIN64 WINNT __WIN32 __WIN32__ __WIN64 __WIN64__ __MINGW32__ __MINGW64__ __MSVCRT__",
      ),
      "__declspec(attribute)": "__attribute__((attribute))",
    },
  },
  {
    ...ilp32,
    name: "wasm32",
    description: "32-bit WebAssembly",
    longDoubleDigits: 113,
    system: "wasm",
    compilers: ["clang"],
    cpp11PlainData: true,
    scalars: { ...ilp32.scalars, "long double": extent(16), __int128: extent(16), __float128: extent(16) },
    sizeType: "long",
    macros: { ...clang, ...flags("__wasm__ __wasm __wasm32__ __wasm32") },
  },
];
