import { cached } from "../../model/collections";
import { systemsWithHeader } from "../../targets/headers/system";
import type { Target } from "../../targets/target";
import { architectureOf } from "../build/cpu-features";
import type { Files } from "../files";
import { basename } from "../paths";

/** Whether something can be built for a target. */
type Limit = (target: Target) => boolean;

const on =
  (...systems: readonly Target["system"][]): Limit =>
  ({ system }) =>
    systems.includes(system);

/** Beside the headers that are built in, which know their systems. */
const LIMITS: readonly (readonly [RegExp, Limit])[] = [
  [/^([a-z]?mmintrin|immintrin|x86intrin|cpuid)\.h$/, (target) => architectureOf(target) === "x86"],
  [/^arm_(neon|sve|acle|fp16)\.h$/, (target) => architectureOf(target) === "arm"],
  [/^intrin\.h$/, on("windows")],
  [
    /^(sys\/(inotify|fanotify|eventfd|signalfd|timerfd|sendfile|auxv|vfs|statfs|io|personality|sysmacros|capability)|mntent|numa|liburing|libaio|libudev|vmlinux|xf86drm\w*)\.h$|^(alsa|systemd|android|bpf|libdrm|drm|netpacket|bits|gnu)\/(?!stdc)/,
    on("linux"),
  ],
  [
    /^(sys\/(un|shm|ipc|msg|sem|syscall|statvfs|mount|poll|ptrace|xattr|errno)|execinfo|fnmatch|ifaddrs|langinfo|utmpx|wordexp|ucontext)\.h$|^(netinet|arpa|net)\//,
    on("linux", "macos"),
  ],
  [
    /^(d3d\w*|dxgi\w*|d2d1\w*|dwrite\w*|dsound|dinput|xinput|xaudio2|win(base|user|nt|sock|error|reg|http|inet|crypt|ioctl)|windowsx|obj(base|idl)|combaseapi|com(def|mctrl|mdlg)|atl(base|comcli|str)|afx\w*|shl(obj|wapi)|shellapi|psapi|tlhelp32|mmsystem|mfapi|setupapi|sdkddkver|wrl|ntddk|wdm|wdf)\.h$|^(wrl|winrt)\//i,
    on("windows"),
  ],
  [
    /^(Cocoa|AppKit|Foundation|Metal\w*|IOKit|IOSurface|Carbon|Core(Services|Graphics|Video|Audio)|ApplicationServices|libkern|dispatch)\/|^sys\/event\.h$/,
    on("macos"),
  ],
  [/^emscripten(\.h$|\/)/, on("wasm")],
];

/** The platforms that have a header which the project does not supply. Undefined where any may. */
function limitOfHeader(name: string): Limit | undefined {
  // Windows ignores case, and its headers are spelled in many ways.
  const systems = systemsWithHeader(name) ?? (/^win/i.test(name) ? systemsWithHeader(name.toLowerCase()) : undefined);
  return LIMITS.find(([pattern]) => pattern.test(name))?.[1] ?? (systems && on(...systems));
}

const limits = new Map<string, Limit | null>();

/** Whether a target has no such header, and the project no stand-in for it, as many have for `<dirent.h>` on Windows. */
export function lacksHeader(target: Target, name: string, files: Files): boolean {
  const limit = cached(limits, name, () => limitOfHeader(name) ?? null);
  return limit?.(target) === false && !files.withName(basename(name)).some((path) => path.endsWith(`/${name}`));
}

const FOREIGN =
  /^(arduino|mbed|freertos|xc|msp430\w*|stm(32|8)\w*|nrfx?\w*|esp_\w+|sam[\dd]\w*|lpc\d\w*|gd32\w*|ch32\w*|fsl_\w+|cmsis\w*|core_cm\d\w*|em_device|rtthread|zephyr|vmlinux|8051|reg5[12]|efi|uefi)\.h$|^(avr|pico|zephyr|freertos|libopencm3|nuttx|driverlib)\/|^bpf\/bpf_/i;

/** Whether it belongs to firmware, or to other code that runs on no host. */
export function isForeignHeader(name: string): boolean {
  return FOREIGN.test(name);
}
