import { Unresolved } from "../../model/certainty";
import {
  bytes,
  type Declarations,
  hasUsualLibraries,
  type Library,
  opaque,
  type Platform,
  per,
  pick,
  type Spelling,
  sized,
  struct,
  systemName,
  typedef,
} from "./library";

/** The types of C and POSIX in each system's usual library: glibc, Apple's, Microsoft's UCRT and MinGW's. */

const anonymous = (members: string): string => `typedef struct { ${members} } $;`;
const arrayOfOne = (members: string): string => `typedef struct { ${members} } $[1];`;
const onUnix = (spelling: Spelling): Spelling => per({ linux: spelling, macos: spelling });
const scalar = (types: Readonly<Record<string, string>>): Spelling =>
  per(Object.fromEntries(Object.entries(types).map(([targets, type]) => [targets, typedef(type)])));

const hasLargeFiles = ({ setting }: Platform): boolean => setting("_FILE_OFFSET_BITS") === "64";
const hasWideTime = ({ setting }: Platform): boolean => setting("_TIME_BITS") === "64";

/** For 32-bit glibc and MinGW, where `_FILE_OFFSET_BITS` widens it. */
const fileSized =
  (sign: string): Spelling =>
  (platform) =>
    typedef(`${sign} ${hasLargeFiles(platform) ? "long long" : "long"}`);

/** On 32-bit glibc: by default, with large files, and with 64-bit time as well. Each is for i386 and then for Arm. */
function bySettings(declare: (members: string) => string, ...extents: [string, string, string]): Spelling {
  return (platform) => {
    let chosen = extents[0];
    if (hasLargeFiles(platform)) chosen = hasWideTime(platform) ? extents[2] : extents[1];
    return declare(bytes(chosen.split(" ").at(platform.processor === "i386" ? 0 : -1) as string));
  };
}

function refuseNarrowTime({ setting, is64Bit }: Platform): void {
  if (!is64Bit && setting("_USE_32BIT_TIME_T") !== undefined)
    throw new Unresolved("structlens does not follow _USE_32BIT_TIME_T");
}

const withWindowsTime =
  (text: string): Spelling =>
  (platform) => {
    refuseNarrowTime(platform);
    return text;
  };

/** Seconds, and a fraction that 32-bit glibc pads out or widens along with them. */
const instant = (fraction: string, whenWide: string): Spelling =>
  per({
    linux32: (platform) => struct(`time_t tv_sec; ${hasWideTime(platform) ? whenWide : `long ${fraction};`}`),
    any: struct(`time_t tv_sec; ${fraction === "tv_usec" ? "suseconds_t" : "long"} ${fraction};`),
  });

const CALENDAR = "int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;";

const time = (): Declarations => ({
  time_t: per({
    linux32: (platform) => typedef(hasWideTime(platform) ? "long long" : "long"),
    windows: withWindowsTime(typedef("long long")),
    any: typedef("long"),
  }),
  clock_t: scalar({ macos: "unsigned long", any: "long" }),
  clockid_t: scalar({ linux: "int", macos: "unsigned", mingw: "int" }),
  timer_t: scalar({ linux: "void *" }),
  useconds_t: onUnix(typedef("unsigned")),
  suseconds_t: scalar({ linux64: "long", macos: "int" }),
  timespec: instant("tv_nsec", "long tv_nsec, _padding;"),
  timeval: per({ windows: struct("long tv_sec, tv_usec;"), any: instant("tv_usec", "long long tv_usec;") }),
  itimerval: onUnix(struct("struct timeval it_interval, it_value;")),
  itimerspec: per({ linux: struct("struct timespec it_interval, it_value;") }),
  timezone: onUnix(struct("int tz_minuteswest, tz_dsttime;")),
  tm: per({ windows: struct(CALENDAR), any: struct(`${CALENDAR} long tm_gmtoff; const char *tm_zone;`) }),
  tms: onUnix(struct("clock_t tms_utime, tms_stime, tms_cutime, tms_cstime;")),
  timeb: per({ macos: undefined, any: struct("time_t time; unsigned short millitm; short timezone, dstflag;") }),
});

const MUTEX = { "aarch64-linux": "48/8", linux64: "40/8", linux32: "24/4" };
const CONDITION = { "i386-linux": "48/4", linux: "48/8" };
const SMALL_ATTRIBUTES = { "aarch64-linux": "8/4", linux: "4/4", macos: "16/8", mingw: "4/4" };

const threads = (): Declarations => ({
  pthread_t: scalar({ linux: "unsigned long", macos: "void *", mingw: "uintptr_t" }),
  pthread_key_t: scalar({ linux: "unsigned", macos: "unsigned long", mingw: "unsigned" }),
  pthread_once_t: per({ linux: typedef("int"), macos: anonymous(bytes("16/8")), mingw: typedef("long") }),
  pthread_spinlock_t: scalar({ linux: "int", mingw: "intptr_t" }),
  pthread_mutex_t: sized(anonymous, { ...MUTEX, macos: "64/8", mingw: "8/8" }),
  pthread_cond_t: sized(anonymous, { ...CONDITION, macos: "48/8", mingw: "8/8" }),
  pthread_rwlock_t: sized(anonymous, { linux64: "56/8", linux32: "32/4", macos: "200/8", mingw: "8/8" }),
  pthread_barrier_t: sized(anonymous, { linux64: "32/8", linux32: "20/4", mingw: "8/8" }),
  pthread_attr_t: sized(anonymous, {
    "aarch64-linux": "64/8",
    linux64: "56/8",
    linux32: "36/4",
    macos: "64/8",
    mingw: "32/8",
  }),
  "pthread_mutexattr_t pthread_condattr_t": sized(anonymous, SMALL_ATTRIBUTES),
  pthread_rwlockattr_t: sized(anonymous, { linux64: "8/8", linux32: "8/4", macos: "24/8", mingw: "4/4" }),
  sem_t: sized(anonymous, { linux64: "32/8", linux32: "16/4", macos: "4/4", mingw: "8/8" }),
  sched_param: per({ linux: struct("int sched_priority;"), macos: struct("int sched_priority; char _opaque[4];") }),
  cpu_set_t: sized(anonymous, { linux64: "128/8", linux32: "128/4" }),
});

const JUMP_BUFFER = {
  "x86_64-linux": "200/8",
  "aarch64-linux": "312/8",
  "riscv64-linux": "344/8",
  "ppc64le-linux": "656/16",
  "i386-linux": "156/4",
  "armhf-linux": "392/8",
};

const processes = (): Declarations => ({
  id_t: onUnix(typedef("unsigned")),
  key_t: onUnix(typedef("int")),
  sig_atomic_t: typedef("int"),
  errno_t: scalar({ windows: "int", macos: "int" }),
  sigset_t: sized(anonymous, { linux64: "128/8", linux32: "128/4", macos: "4/4" }),
  sigaction: sized(struct, { linux64: "152/8", linux32: "140/4", macos: "16/8" }),
  siginfo_t: sized(anonymous, { linux64: "128/8", linux32: "128/4", macos: "104/8" }),
  sigevent: sized(struct, { linux64: "64/8", linux32: "64/4", macos: "32/8" }),
  posix_spawnattr_t: sized(anonymous, { linux64: "336/8", linux32: "336/4", macos: "8/8" }),
  posix_spawn_file_actions_t: sized(anonymous, { linux64: "80/8", linux32: "76/4", macos: "8/8" }),
  passwd: sized(struct, { linux64: "48/8", linux32: "28/4", macos: "72/8" }),
  "locale_t iconv_t": onUnix(typedef("void *")),
  _locale_t: scalar({ windows: "void *" }),
  jmp_buf: sized(arrayOfOne, {
    ...JUMP_BUFFER,
    "x86_64-macos": "148/4",
    "aarch64-macos": "192/4",
    "x86_64-windows": "256/16",
    "i386-windows": "64/4",
    "aarch64-windows": "192/8",
  }),
  sigjmp_buf: sized(arrayOfOne, { ...JUMP_BUFFER, "x86_64-macos": "152/4", "aarch64-macos": "196/4" }),
  va_list: per({
    "x86_64-linux": arrayOfOne(bytes("24/8")),
    "x86_64-macos": arrayOfOne(bytes("24/8")),
    "aarch64-linux": anonymous(bytes("32/8")),
    any: typedef("char *"),
  }),
  rlim_t: per({ linux32: fileSized("unsigned"), linux: typedef("unsigned long"), macos: typedef("uint64_t") }),
  rlimit: onUnix(struct("rlim_t rlim_cur, rlim_max;")),
  rusage: onUnix(struct(`struct timeval ru_utime, ru_stime; ${opaque("long", 14)}`)),
  utsname: sized(struct, { linux: "390/1", macos: "1280/1" }),
  mbstate_t: sized(anonymous, { linux: "8/4", macos: "128/8", msvc: "8/4" }),
});

const TERMINAL_WORD = scalar({ linux: "unsigned", macos: "unsigned long" });

const files = (): Declarations => ({
  off_t: per({ linux32: fileSized(""), mingw: fileSized(""), macos: typedef("long long"), any: typedef("long") }),
  "off64_t loff_t": scalar({ linux: "int64_t" }),
  ino_t: per({ linux32: fileSized("unsigned"), windows: typedef("unsigned short"), any: typedef("uint64_t") }),
  blkcnt_t: per({ linux32: fileSized(""), linux: typedef("long"), macos: typedef("long long") }),
  dev_t: scalar({ linux: "uint64_t", macos: "int", windows: "unsigned" }),
  mode_t: scalar({ linux: "unsigned", macos: "unsigned short", mingw: "unsigned short" }),
  nlink_t: scalar({
    "x86_64-linux": "unsigned long",
    "ppc64le-linux": "unsigned long",
    linux: "unsigned",
    macos: "unsigned short",
  }),
  blksize_t: scalar({ "aarch64-linux": "int", "riscv64-linux": "int", linux: "long", macos: "int" }),
  caddr_t: onUnix(typedef("char *")),
  fpos_t: per({
    linux32: bySettings(anonymous, "12/4", "16/4 16/8", "16/4 16/8"),
    linux: anonymous(bytes("16/8")),
    any: typedef("long long"),
  }),
  stat: per({
    linux32: bySettings(struct, "88/4 88/8", "96/4 104/8", "108/4 112/8"),
    mingw: (platform) => (hasLargeFiles(platform) ? undefined : struct(bytes("48/8"))),
    msvc: withWindowsTime(struct(bytes("48/8"))),
    any: sized(struct, { "aarch64-linux": "128/8", "riscv64-linux": "128/8", any: "144/8" }),
  }),
  dirent: per({
    linux32: bySettings(struct, "268/4", "276/4 280/8", "276/4 280/8"),
    any: sized(struct, { linux: "280/8", macos: "1048/8" }),
  }),
  flock: per({
    linux32: bySettings(struct, "16/4", "24/4 32/8", "24/4 32/8"),
    any: sized(struct, { linux: "32/8", macos: "24/8" }),
  }),
  statvfs: sized(struct, { linux64: "112/8", macos: "64/8" }),
  aiocb: sized(struct, { linux64: "168/8", macos: "80/8" }),
  utimbuf: onUnix(struct("time_t actime, modtime;")),
  tcflag_t: TERMINAL_WORD,
  cc_t: onUnix(typedef("unsigned char")),
  nfds_t: scalar({ linux: "unsigned long", macos: "unsigned" }),
  fd_set: (platform) => {
    const count = platform.setting("FD_SETSIZE");
    if (count !== undefined) throw new Unresolved("structlens does not follow FD_SETSIZE");
    const members = {
      linux64: bytes("128/8"),
      any: bytes("128/4"),
      windows: "unsigned fd_count; uintptr_t fd_array[64];",
    };
    return `typedef struct $ { ${pick(members, platform)} } $;`;
  },
  msghdr: sized(struct, { linux64: "56/8", linux32: "28/4", macos: "48/8" }),
  cmsghdr: per({
    linux: struct("size_t cmsg_len; int cmsg_level, cmsg_type;"),
    macos: struct("unsigned cmsg_len; int cmsg_level, cmsg_type;"),
  }),
});

/** The names under which a library knows its own types, and which portable code borrows. */
function reservedNames(): Declarations {
  const all: Record<string, Spelling> = {
    __time64_t: scalar({ windows: "long long" }),
    "__time32_t _off_t": scalar({ windows: "long" }),
    _dev_t: scalar({ windows: "unsigned" }),
    _ino_t: scalar({ windows: "unsigned short" }),
    _stat64: sized(struct, { windows: "56/8" }),
    __off64_t: scalar({ linux: "int64_t" }),
  };
  for (const bits of [8, 16, 32, 64]) {
    for (const name of [`int${bits}_t`, `uint${bits}_t`]) all[`__${name}`] = onUnix(typedef(name));
  }
  return all;
}

/** Linux's own code has a `dev_t` and a `sigset_t` too, of other sizes. Programs do not include these headers. */
const INSIDE_KERNEL =
  /^(linux\/(module|init|slab|device|cdev|mutex|spinlock|list|mm|uaccess|interrupt|skbuff|workqueue|export|printk)|vmlinux)\.h$/;

const NAMES = { linux: "glibc", macos: "Apple's", mingw: "mingw-w64's", msvc: "Microsoft's" };

const part = (declarations: Library["declarations"]): Library => ({
  namespace: "",
  isOn: hasUsualLibraries,
  rival: INSIDE_KERNEL,
  assumption: (platform) => `the C library is ${pick(NAMES, platform)} on ${systemName(platform)}`,
  declarations,
});

/** For names that programs and other libraries use for types of their own. */
const onlyWith = (header: RegExp, declarations: Declarations): Library => ({ ...part(() => declarations), header });

export const cLibraries: readonly Library[] = [
  part(() => ({ ...time(), ...threads(), ...processes(), ...files(), ...reservedNames() })),
  onlyWith(/^(signal\.h|csignal|ucontext\.h)$/, {
    stack_t: sized(anonymous, { linux64: "24/8", linux32: "12/4", macos: "24/8" }),
  }),
  onlyWith(/^getopt\.h$/, { option: onUnix(struct("const char *name; int has_arg; int *flag; int val;")) }),
  onlyWith(/^regex\.h$/, {
    regex_t: sized(anonymous, { linux64: "64/8", linux32: "32/4", macos: "32/8" }),
    regmatch_t: per({ linux: anonymous("int rm_so, rm_eo;"), macos: anonymous("long long rm_so, rm_eo;") }),
  }),
  onlyWith(/^glob\.h$/, { glob_t: sized(anonymous, { linux64: "72/8", linux32: "36/4", macos: "88/8" }) }),
  onlyWith(/^((sys\/)?termios|pty)\.h$/, {
    termios: sized(struct, { linux: "60/4", macos: "72/8" }),
    speed_t: TERMINAL_WORD,
  }),
  onlyWith(/^threads\.h$/, {
    mtx_t: sized(anonymous, MUTEX),
    cnd_t: sized(anonymous, CONDITION),
    thrd_t: scalar({ linux: "unsigned long" }),
    tss_t: scalar({ linux: "unsigned" }),
  }),
];
