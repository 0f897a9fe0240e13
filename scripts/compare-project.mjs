// Counts how many of a project's records resolve with no set-up, and gives clang each answer for x86_64-linux as a
// static_assert, at the end of a source file that has the record. The arguments are the project's folders to count.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { repository } from "./bundled.mjs";

const { values: options, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    clang: { type: "string", default: "clang-19" },
    // Only clang gets these, and the folders as include paths
    "clang-flag": { type: "string", multiple: true, default: [] },
  },
});

const TARGETS = ["x86_64-linux", "x86_64-windows", "aarch64-macos"];
const scratch = mkdtempSync(path.join(tmpdir(), "structlens-project-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
// It lies deep enough for a name such as "../config.h".
const standIns = path.join(scratch, "a/b");
mkdirSync(standIns, { recursive: true });

function ourReport() {
  const targets = TARGETS.flatMap((target) => ["--target", target]);
  const args = [path.join(repository, "dist/cli.js"), "layout", ...folders, ...targets, "--format", "json"];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8", maxBuffer: 1 << 30 }));
}

/** A record counts once for each line that names it, and is resolved only if all the names on that line are. */
function shareOn(target, report) {
  const placesOf = (list) => new Set(list.filter((each) => each.target === target).map(placeOf));
  const unresolved = placesOf(report.unresolved);
  const resolved = [...placesOf(report.layouts)].filter((place) => !unresolved.has(place));
  return `${resolved.length} of ${resolved.length + unresolved.size} resolve on ${target}`;
}

const placeOf = ({ file, line }) => `${file}:${line}`;

function clang(source, flags, input) {
  const language = source.endsWith(".c") ? ["-x", "c"] : ["-x", "c++", "-std=c++20"];
  const paths = [...folders.map((folder) => `-I${folder}`), `-idirafter${standIns}`];
  const args = [...language, ...paths, ...options["clang-flag"], "-w", "-fno-spell-checking", ...flags, "-"];
  return spawnSync(options.clang, args, {
    input: `#include "${source}"\n${input}`,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
}

/** The project's files that a source reads. A header that is missing, such as a generated one, gets an empty stand-in. */
function filesReadBy(source) {
  for (;;) {
    const { stdout, stderr } = clang(source, ["-MM"], "");
    const missing = /fatal error: '((\.\.\/){0,2}\w[\w/-]*(\.\w+)*)' file not found/.exec(stderr)?.[1];
    // Where an #error is reached, clang still lists the files that it reads.
    if (!missing) return new Set(stdout.split(/\s+/).map((file) => path.normalize(file)));
    mkdirSync(path.dirname(path.join(standIns, missing)), { recursive: true });
    writeFileSync(path.join(standIns, missing), "", { flag: "wx" });
  }
}

/**
 * The first is false, so that its error shows that clang has the type. The cast keeps a variable of its name from
 * answering. A record with an error in it gets one byte.
 */
function assertionsOn(type, { size, align, fields }) {
  const places = fields.filter(({ name, bitWidth }) => /^\w+$/.test(name) && bitWidth === undefined);
  return [
    `_Static_assert(sizeof(*(${type} *)0) < 0, "known");`,
    `_Static_assert(sizeof(*(${type} *)0) > 1 || ${size} == 1, "broken");`,
    `_Static_assert(sizeof(*(${type} *)0) == ${size} && _Alignof(${type}) == ${align}, "wrong");`,
    ...places.map(({ name, offset }) => `_Static_assert(__builtin_offsetof(${type}, ${name}) == ${offset}, "wrong");`),
  ];
}

/** For each layout that clang has an answer to, its complaint or an empty string. */
function verdictsIn(source, layouts) {
  // The report does not say whether a name in C is a tag or a typedef.
  const keywords = source.endsWith(".c") ? ["", "struct", "union"] : [""];
  const sections = layouts.map((layout, index) => {
    const assertions = keywords.flatMap((keyword) => assertionsOn(`${keyword} ${layout.name}`, layout));
    return `#line 1 "record${index}"\n${assertions.join("\n")}\n`;
  });
  const flags = [
    "-fsyntax-only",
    "-fno-access-control",
    "-Wno-invalid-offsetof",
    "-ferror-limit=0",
    "-fno-caret-diagnostics",
  ];
  const { stderr } = clang(source, flags, sections.join(""));
  const failures = [...stderr.matchAll(/^record(\d+):.*?error: static assertion failed(.*): (known|broken|wrong)$/gm)];
  const hasErrors = /^(?!record\d).*error: /m.test(stderr);
  const verdicts = new Map();
  for (const [, index, message, kind] of failures) {
    const isBroken = hasErrors && failures.some((other) => other[1] === index && other[3] === "broken");
    if (!isBroken && !verdicts.get(layouts[index])) verdicts.set(layouts[index], kind === "known" ? "" : message);
  }
  return verdicts;
}

const report = ourReport();
for (const target of TARGETS) console.log(shareOn(target, report));

const sources = folders
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name)))
  .filter((file) => /\.(c|cc|cpp|cxx)$/.test(file))
  .sort();
const pending = new Set(report.layouts.filter(({ target }) => target === TARGETS[0]));
const total = pending.size;
/** A header whose records clang cannot name or compile is given up after this many sources. */
const MOST_TRIES = 2;
const tries = new Map();
let wrong = 0;
for (const source of sources) {
  const files = filesReadBy(source);
  const layouts = [...pending].filter(({ file }) => files.has(file) && (tries.get(file) ?? 0) < MOST_TRIES);
  if (layouts.length === 0) continue;
  for (const file of files) tries.set(file, (tries.get(file) ?? 0) + 1);
  for (const [layout, complaint] of verdictsIn(source, layouts)) {
    pending.delete(layout);
    if (!complaint) continue;
    wrong++;
    console.log(
      `  ${layout.name} at ${placeOf(layout)}, in ${source}:${complaint}; assumed: ${layout.assumed ?? "nothing"}`,
    );
  }
}
console.log(`Of ${total} names on ${TARGETS[0]}, clang compiled ${total - pending.size}, and differs on ${wrong}.`);
process.exitCode = wrong > 0 ? 1 : 0;
