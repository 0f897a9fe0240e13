import type { Define } from "../../preprocessor/preprocessor";
import type { AbiOptions } from "../../targets/abi-options";
import type { Target } from "../../targets/target";
import { basename } from "../paths";

/** What the name of a compiler's program says of how it reads its arguments and its files. */
export interface Driver {
  readonly syntax: "gnu" | "msvc" | "nvcc";
  readonly compiler: AbiOptions["compiler"];
  /** In lower case, without its folder and its version. */
  readonly name: string;
  /** Such as `g++`, which takes a `.c` file for C++. */
  readonly isCpp: boolean;
}

const LAUNCHER = /^(ccache|sccache|distcc|icecc|buildcache|gomacc|xcrun|env)$/;

/** The compiler at the start of a command, or after the launchers there. */
export function driverOf(args: readonly string[]): Driver {
  const name = args.map(programName).find((each) => !LAUNCHER.test(each) && !/^\w+=/.test(each)) ?? "";
  const mode = args.findLast((each) => each.startsWith("--driver-mode="))?.replace(/.*=/, "");
  if (name === "nvcc") {
    const host = /(?:^|\n)(?:-ccbin|--compiler-bindir)[=\n](.*)/.exec(args.join("\n"))?.[1];
    return { name, syntax: "nvcc", compiler: compilerNamed(programName(host ?? ""), args), isCpp: false };
  }
  const isMsvc = mode ? mode === "cl" : /^(cl|clang-cl|icx-cl)$/.test(name);
  return {
    name,
    syntax: isMsvc ? "msvc" : "gnu",
    compiler: compilerNamed(name, args),
    isCpp: mode ? mode === "g++" : /(\+\+|^icp[cx])$/.test(name),
  };
}

/** `x86_64-w64-mingw32-g++` for `/usr/bin/x86_64-w64-mingw32-g++-12-posix.exe`. */
function programName(path: string): string {
  return basename(path.replaceAll("\\", "/"))
    .toLowerCase()
    .replace(/(-[\d.]+)?(-posix|-win32)?(\.exe|\.bat)?$/, "");
}

function compilerNamed(name: string, args: readonly string[]): Driver["compiler"] {
  if (name === "cl") return "msvc";
  if (/clang(\+\+|-cl)?$|^(icx|icpx|icx-cl|hipcc|emcc|em\+\+)$/.test(name)) return "clang";
  // On macOS, `gcc` is usually another name for clang.
  const isApple = args.some((each) => each === "-arch" || /\.sdk\/?$|^-mmacosx-version-min/.test(each));
  return /(^|-)(gcc|g\+\+)$/.test(name) && !isApple ? "gcc" : undefined;
}

/** What tells clang from the compiler that a target usually has. On Windows, only clang-cl stands in for MSVC. */
export function compilerDefines(driver: Driver | undefined, target: Target): Define[] {
  const isClang = driver?.compiler === "clang" && (driver.syntax === "msvc") === (target.family === "microsoft");
  return isClang
    ? [
        { name: "__clang__", value: "1" },
        { name: "__clang_major__", value: "19" },
      ]
    : [];
}

const FOREIGN_MACHINE =
  /(^|[\s=/"'(])(avr-g|(arm|thumb|aarch64|riscv)\w*-(none|unknown-elf|zephyr|esp|eabi)|(xtensa|msp430|mips\w*|m68k)-\w|xc(8|16|32)-|(sdcc|armcc|armclang|iccarm)\b|-mmcu=|-mcpu=cortex-[mr]|--?target[= ](avr|bpf|thumb|msp430))/;

/** Whether a command or a script builds for a machine that is no host, such as a microcontroller. */
export function namesForeignMachine(text: string): boolean {
  return FOREIGN_MACHINE.test(text);
}
