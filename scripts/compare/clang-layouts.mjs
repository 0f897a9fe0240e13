// Asks clang for record layouts, by reading the dump that it prints for each record whose size is taken.
import { execFileSync } from "node:child_process";

export const CLANG_TRIPLES = {
  "x86_64-linux": "x86_64-linux-gnu",
  "i386-linux": "i386-linux-gnu",
  "aarch64-linux": "aarch64-linux-gnu",
  "armhf-linux": "arm-linux-gnueabihf",
  "riscv64-linux": "riscv64-linux-gnu",
  "ppc64le-linux": "powerpc64le-linux-gnu",
  "x86_64-macos": "x86_64-apple-macos",
  "aarch64-macos": "arm64-apple-macos",
  "x86_64-windows": "x86_64-pc-windows-msvc",
  "i386-windows": "i386-pc-windows-msvc",
  "aarch64-windows": "aarch64-pc-windows-msvc",
  "x86_64-mingw": "x86_64-w64-mingw32",
  wasm32: "wasm32",
  opencl64: "spir64",
  opencl32: "spir",
};

const HIP_FLAGS = "-x hip --cuda-device-only --offload-arch=gfx906 -nogpulib -nogpuinc".split(" ");

const MEMBER_LINE = /^\s*(\d+)(?::(\d+)-\d+|:-)? \|( +)(.*)$/;

/** For each record's name: its size, its alignment, and each member as `name@bit offset`, those of bases too. */
export function clangLayouts(clang, target, language, moreFlags, source, records) {
  const uses = records.map(({ type }, index) => `typedef char use${index}[sizeof(${type}) + 1];`).join("\n");
  const flags =
    target.name === "hip"
      ? HIP_FLAGS
      : ["-target", CLANG_TRIPLES[target.name], "-x", target.side === "device" ? "cl" : language];
  const dump = execFileSync(
    clang,
    [
      ...flags,
      ...moreFlags,
      "-w",
      "-Wno-incompatible-ms-struct",
      "-fsyntax-only",
      "-Xclang",
      "-fdump-record-layouts",
      "-",
    ],
    {
      input: `${source}\n${uses}\n`,
      encoding: "utf8",
      maxBuffer: 1 << 30,
    },
  );
  const layouts = new Map();
  for (const block of dump.split("*** Dumping AST Record Layout\n")) {
    const [heading = "", ...lines] = block.split("\n");
    const name = /\| (?:struct|union) (r\d+)(?: \(empty\))?$/.exec(heading)?.[1];
    const [, size, align] = /\[sizeof=(\d+),.*?\balign=(\d+)/s.exec(block) ?? [];
    if (name) layouts.set(name, { size: Number(size), align: Number(align), places: memberPlaces(lines) });
  }
  return layouts;
}

/** The dump also opens up named members, whose insides cannot be named directly. */
function memberPlaces(lines) {
  const places = [];
  let skipDeeperThan = Number.POSITIVE_INFINITY;
  for (const line of lines) {
    const [, bytes, bit = "0", indent, declaration] = MEMBER_LINE.exec(line) ?? [];
    if (!declaration || indent.length > skipDeeperThan) continue;
    const name = / (m\d+(?:_\d+)?)(?: \(empty\))?$/.exec(declaration)?.[1];
    skipDeeperThan = name ? indent.length : Number.POSITIVE_INFINITY;
    if (name) places.push(`${name}@${Number(bytes) * 8 + Number(bit)}`);
  }
  return places;
}
