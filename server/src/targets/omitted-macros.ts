import type { Target } from "./target";

/**
 * The macros that real compilers and headers define, and that the built-in ones may leave out.
 * One of these that a view finds undefined is not known to be so.
 */

const anyOf = (patterns: string): RegExp =>
  new RegExp(`^(${patterns.trim().split(/\s+/).join("|").replaceAll("*", "\\w*")})$`);

const OF_GCC_AND_CLANG =
  anyOf(`__(FLT|DBL|LDBL|DEC|BFLT|DECIMAL)[\\d_]* __GCC_(ATOMIC|IEC|ASM|CONSTRUCTIVE|DESTRUCTIVE)_*
  __GCC_HAVE_(SYNC_COMPARE_AND_SWAP_[12]|DWARF2_CFI_ASM) __GXX_ABI_VERSION __GNUC_(STDC_INLINE__|*CHARSET_NAME)
  __U?INT_(LEAST|FAST)* __SIG_ATOMIC_* __WINT_MIN__ __STDC_IEC_60559_* __GLIBCX+_*_INT_N_0 __VERSION__ __FP_FAST_FMA*
  __(pic|PIC|pie|PIE|USER_LABEL_PREFIX|FINITE_MATH_ONLY|NO_INLINE)__ __SEG_[FG]S __DEPRECATED
  __ATOMIC_HLE_* __code_model_* __(MMX_WITH_SSE|REGISTER_PREFIX)__ __HAVE_SPECULATION_SAFE_VALUE
  __PRAGMA_REDEFINE_EXTNAME _STDC_PREDEF_H __cpp_(rvalue_reference|runtime_arrays)`);
const OF_CLANG = anyOf(`__clang_* __CLANG_ATOMIC_* __*_(C_SUFFIX|FMT.)__ __(BITINT_MAX|BOOL_|LLONG_)WIDTH__
  __apple_build_version__ __ENVIRONMENT_*`);
const OF_MSVC = anyOf("_MSC_BUILD _MSVC_EXECUTION_CHARACTER_SET __STDC_NO_* _M_FP_PRECISE");
/** Each vendor's compiler has some of these. */
const OF_OPENCL = anyOf(`__clang_* __(llvm|SPIR|SPIRV|SPIR32|SPIR64|AMD|AMDGCN|AMDGPU|GPU|CPU|NVPTX|EMBEDDED_PROFILE)__
  __NV_CL_C_VERSION FP_FAST_FMA*`);
const OF_CUDA = anyOf("__CUDACC_VER_BUILD__ __CUDA_API_VER_* __NVCC_DIAG_PRAGMA_SUPPORT__");
const OF_HIP = anyOf("__AMDGCN_WAVEFRONT_SIZE* __gfx* __GFX* __HIP_(ARCH_|MEMORY_SCOPE_)* HIP_VERSION*");

const ERRNO = `E(2BIG|ACCES|ADDR*|AFNOSUPPORT|AGAIN|ALREADY|BAD*|BUSY|CANCELED|CHILD|CONN*|DEADL*|DOM|DQUOT|EXIST|FAULT|FBIG)
  E(HOST*|IDRM|ILSEQ|INPROGRESS|INTR|INVAL|IO|IS(CONN|DIR)|LOOP|[MN]FILE|MLINK|MSGSIZE|NAMETOOLONG|NET*|NO[A-Z]+|NXIO)
  E(OPNOTSUPP|OVERFLOW|OWNERDEAD|PERM|PIPE|PROTO*|RANGE|ROFS|SHUTDOWN|SPIPE|SRCH|STALE|TIME|TIMEDOUT|WOULDBLOCK|XDEV) errno
  E(ADV|BFONT|CHRNG|COMM|DESTADDRREQ|DOTDOT|HWPOISON|ISNAM|KEY*|L[23]*|LIB*|LNRNG|MEDIUMTYPE|MULTIHOP|NAVAIL|PFNOSUPPORT)
  E(REM(CHG|OTE*)|RESTART|RFKILL|SOCKTNOSUPPORT|SRMNT|STRPIPE|TOOMANYREFS|TXTBSY|UCLEAN|UNATCH|USERS|XFULL)`;
const SIGNALS = `SIG(ABRT|ALRM|BUS|CHLD|CONT|FPE|HUP|ILL|INT|IO|KILL|PIPE|PROF|PWR|QUIT|RTM..|SEGV|STKSZ|STOP|SYS|TERM|TRAP)
  SIG(TSTP|TTIN|TTOU|URG|USR.|VTALRM|WINCH|XCPU|XFSZ|EV_*|_*) MINSIGSTKSZ _?NSIG SA_* NGREG
  SIG(CLD|POLL|IOT|STKFLT) (SEGV|FPE|ILL|CLD)_* BUS_(ADR|OBJ|MCE)* SS_(ONSTACK|DISABLE) SI_(USER|QUEUE|TIMER|TKILL|KERNEL)
  (si|sa|sigev)_* SI_(DETHREAD|SIGIO|MESGQ|ASYNC*) POLL_(IN|OUT|MSG|ERR|PRI|HUP) FP_XSTATE_* sigmask`;
const CLOCKS = "CLOCKS_PER_SEC CLOCK_(REALTIME|MONOTONIC|BOOTTIME|TAI|*CPUTIME)* TIME_UTC TIMER_ABSTIME";
const THREADS = `PTHREAD_* __SIZEOF_PTHREAD_* SCHED_* CPU_(SETSIZE|SET|ZERO|COUNT|ISSET|CLR|ALLOC*) CLONE_* ${CLOCKS}
  pthread_cleanup_* sched_priority`;
const POSIX_LIMITS = `_POSIX2?_* _XOPEN_* (PATH|NAME|LINE|IOV|SSIZE|NGROUPS|(HOST|LOGIN|TTY)_NAME|SEM_VALUE|XATTR_*)_MAX PIPE_BUF
  MAX_(CANON|INPUT) PTHREAD_* (LONG|WORD)_BIT U?LONG_LONG_M..
  (RE_DUP|MQ_PRIO|COLL_WEIGHTS|RTSIG|DELAYTIMER|AIO_PRIO_DELTA|EXPR_NEST|CHARCLASS_NAME|BC_*)_MAX`;
const SOCKETS = `(AF|PF|SO|SOL|SOCK|SCM|SHUT|CMSG|IPPROTO|IPV6|INADDR|IN6|MCAST|AI|NI|EAI)_* SOMAXCONN INET6?_ADDRSTRLEN
  MSG_(NOSIGNAL|DONTWAIT|MORE|PEEK|OOB|WAITALL|C?TRUNC|ERRQUEUE|FASTOPEN|ZEROCOPY|CMSG_CLOEXEC)
  MSG_(FIN|SYN|RST|PROXY|DONTROUTE|WAITFORONE|CONFIRM|BATCH|EOR) (SIOC|FIO[GS]ET|IN6ADDR_|s6_addr)*
  IP_(TOS|TTL|MINTTL|PKT*|HDRINCL|FREEBIND|TRANSPARENT|(RECV|MULTICAST|UNICAST|MTU|PMTU|ADD|DROP|BIND|DEFAULT_MULTICAST)*)`;
const ACCESS = "[RWXF]_OK SEEK_* F_([UT]?LOCK|TEST)";
const FILE_STATUS = "_?S_(I*|TYPEIS*|BLKSIZE) _STATBUF_* UTIME_* st_[amc]time (ACCESS|ALL)PERMS DEFFILEMODE";
const BYTE_ORDER =
  "_{0,2}(BYTE_ORDER|(LITTLE|BIG|PDP)_ENDIAN) (hto[bl]e\\d+|[bl]e\\d+toh) FD_(SETSIZE|SET|ZERO|CLR|ISSET) NFDBITS";
const WIDTHS = "(U?(INT|LONG|LLONG|SHRT|CHAR)|SCHAR|BOOL)_WIDTH";

/** For each header, what it defines wherever it exists. A `*` stands for any letters. */
const OF_HEADERS = Object.entries({
  "stdint.h": `U?INT(\\d+|_LEAST\\d+|_FAST\\d+|PTR|MAX)_(MIN|MAX|WIDTH) (WINT|SIG_ATOMIC)_M.. (SIZE|PTRDIFF|W(CHAR|INT)|SIG_ATOMIC)_WIDTH`,
  "inttypes.h": "(PRI|SCN)[diouxX](\\d|LEAST|FAST|PTR|MAX)*",
  "limits.h": "MB_LEN_MAX",
  "linux/limits.h": "(ARG|LINK)_MAX NR_OPEN",
  "float.h": "(FLT|DBL|LDBL)_(MIN|MAX|EPSILON|TRUE_MIN|DECIMAL_DIG|HAS_SUBNORM|EVAL_METHOD|ROUNDS) DECIMAL_DIG",
  "stdio.h":
    "EOF BUFSIZ SEEK_(SET|CUR|END) (FILENAME|FOPEN|TMP)_MAX L_(tmpnam|ctermid) P_tmpdir _IO[FLN]BF std(in|out|err)",
  "stdlib.h": "EXIT_(SUCCESS|FAILURE) (MB_CUR|RAND)_MAX NULL offsetof",
  "stdarg.h": "va_(start|end|arg|copy)",
  "stdalign.h": "__align(as|of)_is_defined",
  "stdatomic.h": "ATOMIC_*_(LOCK_FREE|INIT)",
  "complex.h": "I _Complex_I CMPLX[FL]?",
  "errno.h": ERRNO,
  "fenv.h": "FE_*",
  "locale.h": "LC_*",
  "math.h": `M_(E|PI|PI_[24]|[12]_PI|2_SQRTPI|SQRT*|LN\\d+|LOG\\d+E)(l|f*)? HUGE_VAL* INFINITY NAN is(nan|inf|finite|normal)
    FP_(NAN|INFINITE|ZERO|SUBNORMAL|NORMAL|[IL]LOGB*|FAST_FMA*|INT_*) MATH_ERR* math_errhandling signbit fpclassify
    is(less*|greater*|unordered|subnormal|zero) MAXFLOAT SNAN*`,
  "signal.h": SIGNALS,
  "time.h": CLOCKS,
  "wchar.h": "WEOF",
  "fcntl.h": `_?O_* LOCK_(SH|EX|NB|UN) F_([GS]ET*|DUPFD*|OFD_*|*LCK) AT_(FDCWD|SYMLINK*|EMPTY_PATH|REMOVEDIR|EACCESS)
    FD_CLOEXEC POSIX_FADV_* F(NONBLOCK|NDELAY|ASYNC|FSYNC|APPEND) ${ACCESS} ${FILE_STATUS}`,
  "sys/stat.h": FILE_STATUS,
  "bits/stdc++.h": `ATOMIC_*_(LOCK_FREE|INIT) ${ERRNO} ${CLOCKS} LC_* SEEK_*`,
  cstddef: "__cpp_lib_*",
  "unistd.h": `_(POSIX2?|XOPEN|SC|PC|CS|LFS|LFS64)_* TEMP_FAILURE_RETRY L_(SET|INCR|XTND) ${ACCESS}`,
  "endian.h": BYTE_ORDER,
  "pthread.h": THREADS,
  "sched.h": THREADS,
  "semaphore.h": "SEM_FAILED",
  "dirent.h": `DT_* MAXNAMLEN _DIRENT_HAVE_* ${POSIX_LIMITS}`,
  "dlfcn.h": "RTLD_*",
  "poll.h": "POLL[A-Z]+",
  "syslog.h": "LOG_(EMERG|ALERT|CRIT|ERR|WARNING|NOTICE|INFO|DEBUG|PID|PERROR|USER|DAEMON|AUTH*|LOCAL\\d)",
  "termios.h": "B\\d+ NCCS CRTSCTS CBAUD* TCSA* _HAVE_STRUCT_TERMIOS_*",
  "netdb.h": SOCKETS,
  "arpa/inet.h": SOCKETS,
  "netinet/in.h": SOCKETS,
  "sys/socket.h": SOCKETS,
  "sys/file.h": "LOCK_(SH|EX|NB|UN) O_*",
  "sys/ioctl.h": "(TIOC|SIOC|FION|_IO)* TC[GS]ET*",
  "sys/mman.h": `MAP_(ANON*|SHARED*|PRIVATE|FIXED*|FAILED|FILE|HUGE*|POPULATE|LOCKED|NORESERVE|STACK|32BIT|JIT|SYNC)
    MAP_(EXECUTABLE|DENYWRITE|GROWSDOWN|NONBLOCK) (PROT|MADV|MCL|MREMAP|MFD|POSIX_MADV)_* MS_(A?SYNC|INVALIDATE)`,
  "sys/param.h": `MIN MAX NBBY HZ NOFILE MAXSYMLINKS EXEC_PAGESIZE DEV_BSIZE BSD roundup howmany
    NGROUPS NOGROUP NCARGS NODEV CANBSIZ powerof2 (set|clr)bit is(set|clr) ${SIGNALS}`,
  "sys/resource.h": "(RLIMIT|RLIM|RUSAGE|PRIO)_*",
  "sys/time.h": "ITIMER_* timer(add|sub|cmp)",
  "sys/uio.h": "UIO_MAXIOV",
  "sys/wait.h": `W(NOHANG|UNTRACED|COREDUMP|CONTINUED|IF*) ${SIGNALS}`,
  "sys/epoll.h": "EPOLL*",
  "sys/prctl.h": "PR_[GS]ET_*",
  "linux/version.h": "LINUX_VERSION_* KERNEL_VERSION",
  "linux/types.h": "__BITS_PER_LONG __aligned_[ubl]e?64",
  "TargetConditionals.h": "TARGET_(OS|CPU|RT)_*",
  "CL/cl_platform.h":
    "CL_HAS_*_VECTOR_FIELDS __CL_(HAS_ANON_STRUCT|ANON_STRUCT|[A-Z]+\\d+)__ CL_(FLT|DBL|HALF|M|U?LONG)_*",
  "CL/cl.h": "CL_(DEVICE|PLATFORM|CONTEXT|QUEUE|MEM|MAP|PROGRAM|KERNEL|EVENT|INVALID|NAME_VERSION)_*",
  "CL/cl_ext.h": "cl_(khr|ext|intel|amd|nv|arm|img|qcom)_*",
  "CL/cl.hpp": "CL_HPP_(TARGET|MINIMUM)_OPENCL_VERSION",
  "cuda.h": "CU_(IPC|LAUNCH|MEMHOST|STREAM|TRSF|TRSA)_*",
  "cuda_runtime.h": "CUDA_IPC_HANDLE_SIZE cuda(Host|Event|Stream|Device|Array|Mem)[A-Z]*",
  "hip/hip_runtime.h": "HIP_VERSION* HIP_IPC_HANDLE_SIZE",
  "glm/glm.hpp": "GLM_(VERSION*|COMPILER*|PLATFORM*|ARCH*|LANG*|HAS_*|CONFIG_*|SETUP_INCLUDED)",
  "Eigen/Core": "EIGEN_(*_VERSION|VERSION_AT_LEAST|(COMP|ARCH|OS|HAS)_*|VECTORIZE*|CORE_H)",
  "glib.h": "GLIB_(SIZEOF_*|*_VERSION|CHECK_VERSION) G_(OS_*|BYTE_ORDER|*_ENDIAN|M(AX|IN)*|HAVE_*)",
}).map(([header, patterns]) => ({ header: `<${header}>`, pattern: anyOf(patterns) }));

/** What headers define beyond the standard, on the systems that pass the test. */
const OF_SYSTEMS: readonly { isFor: (target: Target) => boolean; header: RegExp; pattern: RegExp }[] = [
  { isFor: isPosix, header: /^<limits\.h>$/, pattern: anyOf(`${POSIX_LIMITS} ${WIDTHS}`) },
  {
    isFor: isPosix,
    header: /^<sys\/types\.h>$/,
    pattern: anyOf(
      `${BYTE_ORDER} W(NOHANG|NOWAIT|UNTRACED|CONTINUED|EXIT*|STOP*|TERMSIG|IF[A-Z]+) alloca _STRUCT_TIMESPEC`,
    ),
  },
  {
    isFor: ({ macros }) => "__GNUC__" in macros,
    header: /^<(stddef|stdarg)\.h>$/,
    pattern: anyOf("_(BSD_|GCC_)?(SIZE|PTRDIFF|WCHAR|WINT)_T(_DEFINED|_DECLARED)?_? _VA_LIST* __GNUC_VA_LIST"),
  },
  { isFor: isPosix, header: /^<(bits\/stdc\+\+|ctype)\.h>$/, pattern: anyOf(`${BYTE_ORDER} ${THREADS}`) },
  {
    isFor: ({ system }) => system === "linux",
    header: /^<features\.h>$/,
    pattern: anyOf(`__USE_(MISC|GNU|ATFILE|ISOC*|POSIX*|XOPEN*|UNIX98|LARGEFILE*) __GLIBC_USE* __TIMESIZE __WORDSIZE_*
      _(DEFAULT|POSIX|POSIX_C|ATFILE|XOPEN|LARGEFILE(64)?|ISOC\\w+)_SOURCE _(FEATURES|SYS_CDEFS|SYS_TYPES|BITS_*)_H
      _(STD(IO|LIB|INT|DEF)|STRING|UNISTD|TIME|MATH|INTTYPES|PTHREAD)_H __*_defined __(THROW|P|CONCAT|STRING)
      __HAVE_(DISTINCT_)?FLOAT* __*_T_(TYPE|MATCHES_*) __SYSCALL_* __(attribute|glibc)_*[a-z] __attribute_*__
      __(always_inline|nonnull|wur|flexarr)`),
  },
  {
    isFor: ({ macros }) => "__GNUC__" in macros && !("__clang__" in macros),
    header: /^<cstddef>$/,
    pattern: anyOf("__GLIBCXX__ _GLIBCXX(?!_(DEBUG|ASSERTIONS|PARALLEL))* __GTHREADS* _PSTL_*"),
  },
  {
    isFor: ({ system }) => system === "macos" || system === "wasm",
    header: /^<(cstddef|features\.h)>$/,
    pattern: anyOf("_LIBCPP_(VERSION|STD_VER|ABI_VERSION) __DARWIN_* _{0,2}MAC_* _*_T"),
  },
  {
    isFor: ({ system }) => system === "windows",
    header: /^<(cstddef|stddef\.h|features\.h)>$/,
    pattern: anyOf(`_(CPPLIB_VER|MSVC_STL_*|HAS_(CXX\\d+|STD_BYTE|EXCEPTIONS)|ITERATOR_DEBUG_LEVEL|CRT_PACKING|UCRT)
      _*_T_DEFINED _MAX_(PATH|DIR|FNAME|EXT|DRIVE) _U?I\\d+_M.. __MINGW(32|64)_*VERSION*`),
  },
  {
    isFor: ({ system }) => system === "windows",
    header: /^<(windows|windef|winsock2)\.h>$/i,
    pattern: anyOf(`WINVER _WIN32_(WINNT|IE)* NTDDI_* WINAPI_* _(AMD64|X86|ARM64|WINDEF|WINNT|WINBASE|WINSOCK2?API)_
      _INC_WINDOWS GUID_DEFINED TRUE FALSE INFINITE INVALID_(HANDLE_VALUE|SOCKET) MAX_COMPUTERNAME_LENGTH ANYSIZE_ARRAY
      MEMORY_ALLOCATION_ALIGNMENT SYSTEM_CACHE_ALIGNMENT_SIZE DECLSPEC_* min max`),
  },
];

function isPosix({ system }: Target): boolean {
  return system === "linux" || system === "macos";
}

/** Whether the compiler may define a macro. `sources` are the paths of what the view has read, its preludes too. */
function isOfCompiler(macro: string, { macros, system }: Target, sources: readonly string[]): boolean {
  if (system === "opencl") return OF_OPENCL.test(macro);
  if (sources.includes("<CUDA>") && OF_CUDA.test(macro)) return true;
  if (sources.includes("<HIP>") && (OF_HIP.test(macro) || OF_CLANG.test(macro))) return true;
  if ("_MSC_VER" in macros) return OF_MSVC.test(macro);
  return OF_GCC_AND_CLANG.test(macro) || ("__clang__" in macros && OF_CLANG.test(macro));
}

/** The headers that a real one may include, where the built-in one does not. */
const BROUGHT_ALONG: readonly { by: RegExp; headers: readonly string[] }[] = [
  { by: /^<(immintrin\.h|cmath)>$/, headers: ["stdlib.h", "sys/types.h"] },
  // The C++ library's own headers, which have no extension and are not C's under another name.
  {
    by: /^<(?!c(std|math|type|assert|errno|float|limits|string|time))[a-z_]+>$/,
    headers: ["stdio.h", "stdlib.h", "errno.h", "wchar.h", "locale.h", "time.h", "sys/types.h", "ctype.h"],
  },
];

function withThoseBroughtAlong(sources: readonly string[]): string[] {
  const brought = BROUGHT_ALONG.filter(({ by }) => sources.some((path) => by.test(path)));
  return [...sources, ...brought.flatMap(({ headers }) => headers.map((name) => `<${name}>`))];
}

/** What may define a macro that is not built in: "the compiler", or a header among the built-in `sources`. */
export function omittedBy(macro: string, target: Target, sources: readonly string[]): string | undefined {
  if (isOfCompiler(macro, target, sources)) return "the compiler";
  const headers = withThoseBroughtAlong(sources);
  const own = OF_HEADERS.find(({ header, pattern }) => headers.includes(header) && pattern.test(macro));
  if (own) return own.header;
  const isBeyondStandard = OF_SYSTEMS.some(
    ({ isFor, header, pattern }) => isFor(target) && pattern.test(macro) && headers.some((path) => header.test(path)),
  );
  return isBeyondStandard ? "a system header" : undefined;
}

const SYSTEM_FOLDER = /^(sys|linux|asm|asm-generic|bits|net|netinet|machine|mach|libkern)\//;
const OF_ANY_SYSTEM_HEADER =
  anyOf(`${BYTE_ORDER} ${SOCKETS} ${POSIX_LIMITS} __(BITS_PER_LONG|UAPI_DEF_*|NR_*) SYS_[a-z]*
  PAGE_?SIZE IFNAMSIZ IF_NAMESIZE (IFF|ETH|ETHER|TCP|UDP|HWCAP2?)_* UNIX_PATH_MAX`);

/** Whether a header that was not found is likely to define a macro: a library's macros start with its name. */
export function mayComeFrom(header: string, macro: string): boolean {
  if (SYSTEM_FOLDER.test(header) && OF_ANY_SYSTEM_HEADER.test(macro)) return true;
  const stems = header
    .replace(SYSTEM_FOLDER, "")
    .replace(/\.\w+$/, "")
    .toUpperCase()
    .split("/");
  const [firstWord] = macro.replace(/^_+/, "").split("_");
  return stems.some((stem) => stem.replace(/\d*([_-].*)?$/, "") === firstWord);
}

/** The C library's headers that lie in no folder and are not built in, and the commonest of Windows. */
const RARE_SYSTEM_HEADER =
  anyOf(`(aio|ar|argp|cpio|elf|err|error|fmtmsg|fnmatch|fts|ftw|glob|grp|iconv|ifaddrs|langinfo|link|mntent|mqueue)\\.h
  (nl_types|paths|pty|pwd|regex|resolv|search|shadow|spawn|syscall|sysexits|tar|ucontext|ulimit|utmpx?|wordexp)\\.h
  (win(base|user|nt|sock|error|reg|http|inet|crypt|ioctl|ternl)|ws2\\w+|mmsystem|shl(obj|wapi)|shellapi|ntddk)\\.h
  (arpa|netpacket|scsi|rpc|mach-o|sound|drm)/.+`);
/** A system's macros are reserved names, or come in families with a short prefix, as `ET_DYN` and `V4L2_CAP_AUDIO` do. */
const SYSTEM_FAMILY = /^(_+[A-Za-z]|[A-Z][A-Z\d]{0,5}_\w)/;
/** The macros of other systems, and of a kernel's own build. */
const OF_OTHER_SYSTEM = /^_+(KERNEL|WINDOWS|HAIKU|BEOS|OS2|VMS|AMIGA|MINIX|VXWORKS|EMSCRIPTEN|\w*BSD|DragonFly)_*$/i;
const PROJECT_SWITCH =
  /^_*(USE|USING|HAVE|HAS|IS|NO|DO|WITH|ENABLE|FORCE|BUILD|CONFIG|CFG|N?DEBUG|TEST|MAX|MIN|NUM)(_|$)|_H(PP)?_*$/;

/** Whether a header that is not built in comes with an operating system or its C library. */
export function isSystemsOwn(header: string): boolean {
  return SYSTEM_FOLDER.test(header) || RARE_SYSTEM_HEADER.test(header);
}

/** Whether a header that was not found is the system's, and a macro is named as those of such headers are. */
export function isOfSystemKind(header: string, macro: string): boolean {
  if (!isSystemsOwn(header) || OF_OTHER_SYSTEM.test(macro)) return false;
  const stem = header.replace(/^.*\/|\.\w+$/g, "").toUpperCase();
  return (SYSTEM_FAMILY.test(macro) || macro.startsWith(stem)) && !PROJECT_SWITCH.test(macro);
}
