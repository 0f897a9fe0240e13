// Checks the built-in library types against their real headers. The built structlens lays out structs that hold each
// type, and clang is given every answer as a static_assert. A type that structlens leaves unresolved is not compared.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { bundled, repository } from "./bundled.mjs";
import { CLANG_TRIPLES } from "./compare/clang-layouts.mjs";
import { clangFlagsFor } from "./compare-libraries/toolchains.mjs";

const { values: options } = parseArgs({
  options: {
    clang: { type: "string", default: "clang-19" },
    target: { type: "string", multiple: true, default: Object.keys(CLANG_TRIPLES).filter((name) => /-/.test(name)) },
    suite: { type: "string", multiple: true },
    // Where Debian's packages are installed or unpacked
    root: { type: "string", default: "" },
    // Folders of headers: libc++'s; Apple's C library's; Microsoft's, with its C++ library first; any others
    libcxx: { type: "string" },
    macos: { type: "string" },
    msvc: { type: "string", multiple: true, default: [] },
    include: { type: "string", multiple: true, default: [] },
    // Tries none of the settings that change a library
    plain: { type: "boolean" },
    // Fails where headers are missing, and does not pass over that target
    strict: { type: "boolean" },
    // Lists the types that are unresolved
    verbose: { type: "boolean" },
  },
});

const { SUITES, typesOf } = await import(bundled("scripts/compare-libraries/probes.ts"));
const folder = mkdtempSync(path.join(tmpdir(), "structlens-libraries-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** Structs that show all that a type can do to a layout: as a member, packed, as a base, overlapping, and in a base. */
function probesOf(type, index, isCpp) {
  const held = [
    `typedef ${type} T${index};`,
    `struct Held${index} { char before; T${index} value; char after; };`,
    `#pragma pack(push, 1)\nstruct Packed${index} { char before; T${index} value; };\n#pragma pack(pop)`,
    `struct Signed${index} { char sign[1 + ((T${index})-1 < 0) + 2 * ((T${index})1 / 2 > 0)]; };`,
  ];
  const inherited = [
    `struct Base${index} : T${index} { char after; };`,
    `struct Virtual${index} : T${index} { virtual void probe(); char after; };`,
    `struct Shared${index} { [[no_unique_address]] T${index} value; char after; };`,
    `struct Tail${index} : Held${index} { char last; };`,
  ];
  return [...held, ...(isCpp ? inherited : [])];
}

function ourLayouts(source, isCpp, target, flags) {
  const file = isCpp ? "probes.cpp" : "probes.c";
  writeFileSync(path.join(folder, file), source);
  const command = [target.endsWith("windows") ? "cl" : "cc", ...flags, file];
  writeFileSync(
    path.join(folder, "compile_commands.json"),
    JSON.stringify([{ directory: folder, file, arguments: command }]),
  );
  const args = [path.join(repository, "dist/cli.js"), "layout", file, "--target", target, "--format", "json"];
  const report = JSON.parse(
    execFileSync(process.execPath, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 }),
  );
  return new Map(report.layouts.map((layout) => [layout.name, layout]));
}

/** A C struct's own members are public, so their places are compared too. */
function assertionsOn({ name, size, align, fields }, isCpp) {
  const type = name.startsWith("T") && !name.startsWith("Tail") ? name : `struct ${name}`;
  const isNamed = (field) => /^(before|value|after|last)$/.test(field.name) && /^(Held|Packed|Tail)/.test(name);
  const isPublic = (field) => !isCpp && !field.name.startsWith("_") && field.bitWidth === undefined;
  const places = fields.filter((field) => field.name === "after" || isNamed(field) || isPublic(field));
  return [
    `sizeof(${type}) == ${size}`,
    `_Alignof(${type}) == ${align}`,
    ...places.flatMap((field) => [
      `__builtin_offsetof(${type}, ${field.name}) == ${field.offset}`,
      ...(field.size > 0 ? [`sizeof(((${type} *)0)->${field.name}) == ${field.size}`] : []),
    ]),
  ].map((condition) => `_Static_assert(${condition}, "");`);
}

/** The types on which clang disagrees, or undefined if the headers are missing. */
function compare(suite, target, flags) {
  const { isCpp, defines, prelude = "" } = suite;
  const clangFlags = clangFlagsFor(target, isCpp, flags, options);
  if (!clangFlags) return undefined;
  const includes = suite
    .headers(target)
    .split(/\s+/)
    .map((header) => `#include <${header}>\n`);
  const head = `${defines?.replace(/\w+ ?/g, "#define $&\n") ?? ""}${includes.join("")}${prelude}\n`;
  const types = typesOf(suite);
  const probes = types.map((type, index) => probesOf(type, index, isCpp));
  const ours = ourLayouts(head + probes.flat().join("\n"), isCpp, target, flags);
  const isResolved = (type) => ours.has(`Held${types.indexOf(type)}`);
  const isRepeat = (type) => type.startsWith("struct ") && isResolved(type.replace("struct ", ""));
  const resolved = [...types.keys()].filter((index) => isResolved(types[index]) && !isRepeat(types[index]));
  // Each type's lines stand under a file name of their own, so that an error tells which it is about.
  const sections = resolved.map((index) => {
    const lines = probes[index].flatMap((probe) => {
      const layout = ours.get(/\b[A-Z][a-z]*\d+(?= [{:]|;$)/.exec(probe)[0]);
      if (layout) return [probe, ...assertionsOn(layout, isCpp)];
      return probe.startsWith("typedef") ? [probe] : [];
    });
    return `#line 1 "type${index}"\n${lines.join("\n")}\n`;
  });
  const diagnostics = ["-w", "-Wno-invalid-offsetof", "-ferror-limit=0", "-fno-caret-diagnostics", "-fsyntax-only"];
  const { stderr } = spawnSync(options.clang, [...clangFlags, ...diagnostics, "-fno-access-control", "-"], {
    input: head + sections.join(""),
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (/^<stdin>.*file not found/m.test(stderr)) return undefined;
  const wrong = new Map();
  for (const [, place, index, message] of stderr.matchAll(/^(type(\d+)|\S+?):.*?error: (.*)$/gm)) {
    const subject = types[index] ?? place;
    if (!wrong.has(subject)) wrong.set(subject, message.replace(/.*due to requirement /, "not "));
  }
  const unresolved = types.filter(
    (type) => !/^struct /.test(type) && !isResolved(type) && !isResolved(`struct ${type}`),
  );
  return { count: resolved.length, wrong, unresolved };
}

let [compared, failures] = [0, 0];
for (const suite of SUITES.filter(({ name }) => options.suite?.includes(name) ?? true)) {
  for (const target of options.target.filter((each) => suite.targets?.test(each) ?? true)) {
    const variants = (suite.variants ?? []).filter(([targets]) => !options.plain && targets.test(target));
    for (const flags of [[], ...variants.map(([, each]) => each.split(" "))]) {
      const result = compare(suite, target, flags);
      const title = [suite.name, "on", target, ...flags].join(" ");
      console.log(`${title}: ${result ? `${result.count} types, ${result.wrong.size} wrong` : "no headers"}`);
      for (const [type, message] of result?.wrong ?? []) console.log(`  ${type}: ${message}`);
      if (options.verbose && result) console.log(`  unresolved: ${result.unresolved.join("; ")}`);
      compared += result?.count ?? 0;
      failures += result?.wrong.size ?? Number(options.strict === true);
    }
  }
}
console.log(`${compared} compared, ${failures} wrong.`);
process.exitCode = failures > 0 ? 1 : 0;
