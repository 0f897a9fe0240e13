// Asks gcc for record layouts, by reading the annotated debugging information in the assembly that it writes.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";

/** The cross compilers have Debian's names. */
const COMMANDS = {
  "x86_64-linux": ["x86_64-linux-gnu-gcc"],
  "i386-linux": ["x86_64-linux-gnu-gcc", "-m32"],
  "aarch64-linux": ["aarch64-linux-gnu-gcc"],
  "armhf-linux": ["arm-linux-gnueabihf-gcc"],
  "riscv64-linux": ["riscv64-linux-gnu-gcc"],
  "ppc64le-linux": ["powerpc64le-linux-gnu-gcc"],
  "x86_64-mingw": ["x86_64-w64-mingw32-gcc"],
};

const DEBUG_FLAGS = "-gdwarf-5 -dA -fno-eliminate-unused-debug-types -fno-merge-debug-strings".split(" ");

/** A cross compiler may be installed for C alone. */
export function hasGcc({ name }, language) {
  return name in COMMANDS && spawnSync(COMMANDS[name][0], ["-E", "-x", language, "-"], { input: "" }).status === 0;
}

/** For each record's name: its size, its alignment, and each member as `name@bit offset`, those of bases too. */
export function gccLayouts(target, language, flags, source, records, folder) {
  // A record's alignment is where it lands behind a char, unless a flag packs the probe too.
  const isPacked = flags.some((flag) => flag.startsWith("-fpack-struct"));
  const probes = records.map(
    ({ name, type }) =>
      `struct probe_${name} { char lead[${isPacked ? `__alignof__(${type})` : 1}]; ${isPacked ? "char" : type} probed; };`,
  );
  const classDump = path.join(folder, "classes.txt");
  const classFlags = language === "c++" ? ["-femit-class-debug-always", `-fdump-lang-class=${classDump}`] : [];
  const [command, ...targetFlags] = COMMANDS[target.name];
  const assembly = execFileSync(
    command,
    [...targetFlags, ...flags, ...DEBUG_FLAGS, ...classFlags, "-w", "-Wno-psabi", "-S", "-o", "-", "-x", language, "-"],
    { input: `${source}\n${probes.join("\n")}\n`, encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" },
  );
  const entries = readEntries(assembly);
  const definitions = [...entries.values()].filter(({ tag, byte_size }) => tag !== "member" && byte_size !== undefined);
  const named = new Map(definitions.map((entry) => [entry.name, entry]));
  const virtualBases = language === "c++" ? readVirtualBases(readFileSync(classDump, "utf8")) : new Map();

  const placesIn = (entry, startBits) =>
    entry.children.flatMap((child) => {
      if (child.virtuality || !/^(member|inheritance)$/.test(child.tag)) return [];
      const bits = startBits + (child.data_bit_offset ?? (child.data_member_location ?? 0) * 8);
      if (child.name === undefined) return placesIn(entries.get(child.type), bits);
      return /^m\d/.test(child.name) ? [`${child.name}@${bits}`] : [];
    });
  return new Map(
    records.map(({ name }) => {
      const parts = [[name, 0], ...(virtualBases.get(name) ?? [])];
      const probed = named.get(`probe_${name}`).children.find((child) => child.name === "probed");
      const places = parts.flatMap(([part, offset]) => placesIn(named.get(part), offset * 8));
      return [name, { size: named.get(name).byte_size, align: probed.data_member_location, places }];
    }),
  );
}

/** Debugging entries by their offset, each with its attributes, less `DW_AT_`, and its children. */
function readEntries(assembly) {
  const entries = new Map();
  const isParent = /^(structure_type|union_type|class_type|subprogram|subroutine_type)$/;
  const open = [];
  let entry;
  for (const line of assembly.split("\n")) {
    if (entry && /^\s*\.section/.test(line)) break;
    const [, offset, tag] = /\(DIE \((\w+)\) DW_TAG_(\w+)\)/.exec(line) ?? [];
    const [, ended] = /end of children of DIE (\w+)/.exec(line) ?? [];
    const [, value, attribute] = /^\s*(?:\.\w+\s+(\S+))?.*?DW_AT_(\w+)/.exec(line) ?? [];
    if (tag) {
      entry = { tag, offset: Number(offset), children: [] };
      entries.set(entry.offset, entry);
      open.push(entry);
    } else if (ended) {
      const parent = entries.get(Number(ended));
      const children = open.splice(open.lastIndexOf(parent) + 1);
      if (isParent.test(parent.tag)) parent.children = children;
    } else if (entry && attribute === "name") entry.name = /"(.*?)(?:\\0)?"/.exec(line)?.[1];
    // A value that all entries of a kind share is written only in the comment.
    else if (entry && attribute) entry[attribute] = Number(value ?? /\((\w+)\)/.exec(line)?.[1] ?? 1);
  }
  return entries;
}

/** For each class, its virtual bases with their offsets, which the debugging information leaves to run time. */
function readVirtualBases(dump) {
  return new Map(
    dump.split("\n\n").map((block) => {
      const bases = [...block.matchAll(/^\s*(r\d+) \(\w+\) (\d+) .*\bvirtual$/gm)];
      return [/^Class (\w+)$/m.exec(block)?.[1], bases.map(([, name, offset]) => [name, Number(offset)])];
    }),
  );
}
