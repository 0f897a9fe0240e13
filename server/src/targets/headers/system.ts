import type { System } from "../target";

/** Headers of operating systems and compilers, cut down to their scalar types. */

const sysTypes = `
#include <stddef.h>
#ifndef _MSC_VER
#include <stdint.h>
typedef __PTRDIFF_TYPE__ ssize_t;
#endif
#if defined(__linux__) || defined(__APPLE__)
typedef unsigned char u_char;
typedef unsigned short u_short, ushort;
typedef unsigned int u_int, uint, uid_t, gid_t;
typedef unsigned long u_long;
typedef int pid_t;
${[8, 16, 32, 64].map((bits) => `typedef uint${bits}_t u_int${bits}_t;`).join("\n")}
#include <sys/cdefs.h>
#include <endian.h>
#endif
#ifdef __linux__
typedef unsigned long ulong;
#endif
/* On a 32-bit system these two follow the build's settings. */
#ifdef __LP64__
typedef long off_t, time_t;
#endif
#if defined(__linux__) || defined(_WIN32)
typedef long clock_t;
#endif
`;

const features = `
#ifdef __linux__
#define __GLIBC__ 2
#define __GLIBC_MINOR__ 36
#define __GLIBC_PREREQ(major, minor) ((__GLIBC__ << 16) + __GLIBC_MINOR__ >= ((major) << 16) + (minor))
#define __GNUC_PREREQ(major, minor) ((__GNUC__ << 16) + __GNUC_MINOR__ >= ((major) << 16) + (minor))
#define __GNU_LIBRARY__ 6
#endif
#if defined(__linux__) || defined(__APPLE__)
#define __WORDSIZE (__SIZEOF_POINTER__ * 8)
#endif
`;

const cdefs = `
#include <features.h>
#ifdef __cplusplus
#define __BEGIN_DECLS extern "C" {
#define __END_DECLS }
#else
#define __BEGIN_DECLS
#define __END_DECLS
#endif
`;

const endian = `
#ifdef __linux__
#define __LITTLE_ENDIAN 1234
#define __BIG_ENDIAN 4321
#define __BYTE_ORDER __LITTLE_ENDIAN
#define __FLOAT_WORD_ORDER __LITTLE_ENDIAN
#endif
#define LITTLE_ENDIAN 1234
#define BIG_ENDIAN 4321
#define BYTE_ORDER LITTLE_ENDIAN
`;

const linuxTypes = Object.entries({ 8: "char", 16: "short", 32: "int", 64: "long long" })
  .map(
    ([bits, type]) =>
      `typedef signed ${type} __s${bits};\ntypedef unsigned ${type} __u${bits}, __le${bits}, __be${bits};\n`,
  )
  .join("");

/** Microsoft's source annotations, which only its analyser reads. */
const annotations = [
  "_Check_return_ _Must_inspect_result_ _Use_decl_annotations_ _Printf_format_string_ _Reserved_ _Null_terminated_",
  "_In_ _In_opt_ _In_z_ _In_opt_z_ _Out_ _Out_opt_ _Inout_ _Inout_opt_ _Outptr_ _Outptr_opt_ _COM_Outptr_",
  "_Ret_maybenull_ _Ret_notnull_ _Ret_z_ _Field_z_ _Success_(...) _When_(...) _Field_size_(...) _Field_size_bytes_(...)",
  "_In_reads_(...) _In_reads_opt_(...) _In_reads_bytes_(...) _Out_writes_(...) _Out_writes_bytes_(...) _Inout_updates_(...)",
  // The older forms are ordinary words elsewhere, so they count only with Microsoft's headers.
  ...["in", "out", "inout", "deref_out", "field"].flatMap((way) => [
    ...(way === "field" ? [] : [`__${way} __${way}_opt __${way}_z`]),
    ...["ecount", "bcount"].map((count) =>
      ["", "_opt", "_full", "_part"].map((end) => `__${way}_${count}${end}(...)`).join(" "),
    ),
  ]),
  "__checkReturn __nullterminated __override __success(...)",
]
  .flatMap((line) => line.split(" "))
  .map((name) => `#define ${name}\n`)
  .join("");

const windows = `
#include <sal.h>
#include <stddef.h>
#define _WINDOWS_
#ifndef WIN32
#define WIN32
#endif
#define WINAPI
#define APIENTRY
#define CALLBACK
#define MAX_PATH 260
#define STDMETHODCALLTYPE
#define STDMETHODIMP HRESULT
#define STDMETHODIMP_(type) type
#ifdef __cplusplus
#define STDMETHOD(method) virtual HRESULT method
#define STDMETHOD_(type, method) virtual type method
#define IFACEMETHOD STDMETHOD
#define IFACEMETHOD_ STDMETHOD_
#define IFACEMETHODIMP STDMETHODIMP
#define IFACEMETHODIMP_ STDMETHODIMP_
#endif
typedef char CHAR;
typedef signed char INT8;
typedef unsigned char BYTE, UCHAR, BOOLEAN, UINT8;
typedef short SHORT, INT16;
typedef unsigned short WORD, USHORT, WCHAR, UINT16;
typedef int INT, BOOL, INT32;
typedef unsigned UINT, UINT32, DWORD32;
typedef long LONG, HRESULT;
typedef unsigned long DWORD, ULONG;
typedef long long LONGLONG, LONG64, INT64;
typedef unsigned long long ULONGLONG, ULONG64, UINT64, DWORD64;
typedef float FLOAT;
typedef __INTPTR_TYPE__ INT_PTR, LONG_PTR, SSIZE_T;
typedef __UINTPTR_TYPE__ UINT_PTR, ULONG_PTR, DWORD_PTR, SIZE_T;
typedef void *HANDLE, *HMODULE, *HINSTANCE, *HWND, *PVOID, *LPVOID;
`;

const simdType = (name: string, element: string, bytes: number): string =>
  `typedef ${element} ${name} __attribute__((vector_size(${bytes}), aligned(${bytes})));\n`;

const x86Intrinsics =
  simdType("__m64", "long long", 8) +
  [128, 256, 512]
    .flatMap((bits) =>
      Object.entries({ "": "float", d: "double", i: "long long" }).map(([suffix, element]) =>
        simdType(`__m${bits}${suffix}`, element, bits / 8),
      ),
    )
    .join("");

const each = (names: string, text: string): Record<string, string> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [`${name}.h`, text]));

const WITH_SYS_TYPES = "#include <sys/types.h>\n";

const sysParam = `${WITH_SYS_TYPES}#include <limits.h>
#define MAXPATHLEN PATH_MAX
#ifdef __linux__
#define MAXHOSTNAMELEN 64
#else
#define MAXHOSTNAMELEN 256
#endif
`;

const unistd = `${WITH_SYS_TYPES}
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#if defined(__linux__)
${["VERSION", "THREADS", "TIMERS", "MAPPED_FILES", "SEMAPHORES", "BARRIERS", "SPIN_LOCKS", "READER_WRITER_LOCKS"]
  .map((option) => `#define _POSIX_${option} 200809L`)
  .join("\n")}
#elif defined(__APPLE__)
#define _POSIX_VERSION 200112L
#define _POSIX_THREADS 200112L
#endif
`;

const internet = `${WITH_SYS_TYPES}#define INET_ADDRSTRLEN 16\n#define INET6_ADDRSTRLEN 46\n`;

const byteorder = `#include <linux/types.h>
#define __LITTLE_ENDIAN 1234
#define __LITTLE_ENDIAN_BITFIELD
`;

const posixHeaders = {
  ...each(
    `pthread semaphore dlfcn getopt libgen poll pwd grp sched spawn strings syslog termios netdb alloca
   sys/file sys/ioctl sys/mman sys/resource sys/select sys/socket sys/time sys/times
   sys/uio sys/utsname sys/wait`,
    WITH_SYS_TYPES,
  ),
  ...each("arpa/inet netinet/in", internet),
  "unistd.h": unistd,
  "sys/param.h": sysParam,
  "dirent.h": `${WITH_SYS_TYPES}#ifdef __linux__\n#define NAME_MAX 255\n#define PATH_MAX 4096\n#endif\n`,
};
const linuxHeaders = {
  ...each("byteswap sys/epoll sys/prctl sys/sysinfo linux/version", ""),
  "asm/byteorder.h": byteorder,
  "asm/types.h": "#include <linux/types.h>\n",
  "endian.h": endian,
  "features.h": features,
  "linux/types.h": linuxTypes,
  "linux/limits.h": "#include <limits.h>\n",
};
const windowsHeaders = {
  ...each("windows Windows windef basetsd BaseTsd winsock2", windows),
  "sal.h": annotations,
  ...each("conio crtdbg direct io process tchar ws2tcpip", ""),
};

export const systemHeaders: Readonly<Record<string, string>> = {
  ...posixHeaders,
  ...linuxHeaders,
  ...windowsHeaders,
  ...each("fcntl malloc memory sys/stat sys/timeb", WITH_SYS_TYPES),
  ...each(
    "mmintrin xmmintrin emmintrin pmmintrin tmmintrin smmintrin nmmintrin x86intrin intrin",
    "#include <immintrin.h>\n",
  ),
  ...each("omp TargetConditionals", ""),
  "immintrin.h": x86Intrinsics,
  "sys/types.h": sysTypes,
  "sys/cdefs.h": cdefs,
};

/** These change the packing each time they are included, so they have no guard. */
export const packingHeaders: Readonly<Record<string, string>> = {
  ...Object.fromEntries([1, 2, 4, 8].map((bytes) => [`pshpack${bytes}.h`, `#pragma pack(push, ${bytes})\n`])),
  "poppack.h": "#pragma pack(pop)\n",
};

/** The systems that have a header, or undefined where any may. */
export function systemsWithHeader(name: string): readonly System[] | undefined {
  if (Object.hasOwn(windowsHeaders, name)) return ["windows"];
  if (Object.hasOwn(posixHeaders, name)) return ["linux", "macos"];
  if (Object.hasOwn(linuxHeaders, name) || /^(linux|asm)\//.test(name)) return ["linux"];
  if (/^(OpenCL|OpenGL|GLUT|mach|mach-o|CoreFoundation|Accelerate)\//.test(name)) return ["macos"];
  return undefined;
}
